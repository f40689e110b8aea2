//! Angles and trigonometry, by interpolating the tables that `build.rs` makes.

use std::ops::{Add, Sub};

use bytemuck::{Pod, Zeroable};

use super::{Fx, Vec2};
use crate::codec::{Decode, Encode};

include!(concat!(env!("OUT_DIR"), "/tables.rs"));

/// A direction in 65,536ths of a turn: 0 points along +x and a quarter turn along +y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Angle(pub u16);

const QUARTER: u16 = 1 << 14;
const HALF: u16 = 1 << 15;

/// Reads a table at `position / 2^shift` steps and rounds its 24 fractional bits to 16.
fn look_up(table: &[i32; 1026], position: u32, shift: u32) -> i32 {
    let step = (position >> shift) as usize;
    let between = (position & ((1 << shift) - 1)) as i32;
    let value = table[step] + (((table[step + 1] - table[step]) * between) >> shift);
    (value + 128) >> 8
}

impl Angle {
    /// `numerator / denominator` of a whole turn.
    pub(crate) const fn of_turn(numerator: i32, denominator: i32) -> Self {
        Self((((numerator as i64) << 16) / denominator as i64) as u16)
    }

    /// The way of a sunflower's seed with this number: any run of them spreads evenly all round.
    pub(crate) const fn of_seed(number: u16) -> Self {
        const GOLDEN_ANGLE: u16 = 25_033;
        Self(number.wrapping_mul(GOLDEN_ANGLE))
    }

    pub(crate) fn sin(self) -> Fx {
        let within_half = self.0 % HALF;
        let size = look_up(&QUARTER_SINE, u32::from(within_half.min(HALF - within_half)), 4);
        Fx::from_bits(if self.0 < HALF { size } else { -size })
    }

    pub(crate) fn cos(self) -> Fx {
        (self + Self(QUARTER)).sin()
    }

    /// The offset of length 1 that points this way.
    pub(crate) fn direction(self) -> Vec2 {
        Vec2::new(self.cos(), self.sin())
    }

    /// The direction of the offset `(x, y)`; 0 for the zero offset.
    pub(crate) fn atan2(y: Fx, x: Fx) -> Self {
        let across = u64::from(x.to_bits().unsigned_abs());
        let down = u64::from(y.to_bits().unsigned_abs());
        let slope = (across.min(down) << 20) / across.max(down).max(1);
        let octant = look_up(&OCTANT_ARCTANGENT, slope as u32, 10) as u16;
        let quadrant = if down > across { QUARTER - octant } else { octant };
        let half = if x < Fx::ZERO { HALF - quadrant } else { quadrant };
        Self(if y < Fx::ZERO { half.wrapping_neg() } else { half })
    }

    /// The shorter turn that leads to `other`, signed.
    pub(crate) fn turn_to(self, other: Self) -> i32 {
        i32::from((other - self).0 as i16)
    }

    /// Turns the shorter way towards `other`, by `most` at most.
    pub(crate) fn turned_towards(self, other: Self, most: i32) -> Self {
        self + Self(self.turn_to(other).min(most).max(-most) as u16)
    }
}

impl Add for Angle {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}
