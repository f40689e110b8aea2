//! Points and offsets on the ground plane, in tiles.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};

use super::{Angle, Fx, Tile};
use crate::codec::{Decode, Encode};

/// A point or an offset, in tiles. `y` grows down the rows of a map file.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Pod, Zeroable,
)]
#[repr(C)]
#[expect(clippy::exhaustive_structs, reason = "it is two numbers for good")]
pub struct Vec2 {
    /// Along a row of the map.
    pub x: Fx,
    /// Down a column of the map.
    pub y: Fx,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(Fx::ZERO, Fx::ZERO);

    /// The point with these coordinates.
    pub const fn new(x: Fx, y: Fx) -> Self {
        Self { x, y }
    }

    /// The tile that holds this point.
    pub(crate) const fn tile(self) -> Tile {
        Tile::new(self.x.floor(), self.y.floor())
    }

    /// Exact, with 32 fractional bits; compare it with [`Fx::squared`].
    pub(crate) const fn length_squared(self) -> u64 {
        self.x.squared() + self.y.squared()
    }

    /// Rounded down.
    pub(crate) fn length(self) -> Fx {
        Fx::from_wide_bits(self.length_squared().isqrt() as i64)
    }

    pub(crate) fn distance(self, other: Self) -> Fx {
        (other - self).length()
    }

    pub(crate) fn is_within(self, distance: Fx, of: Self) -> bool {
        (of - self).length_squared() <= distance.squared()
    }

    /// The offset with this direction and the given length; zero stays zero.
    pub(crate) fn with_length(self, length: Fx) -> Self {
        let own = (self.length_squared().isqrt() as i64).max(1);
        let scale = |part: Fx| {
            Fx::from_wide_bits(i64::from(part.to_bits()) * i64::from(length.to_bits()) / own)
        };
        Self::new(scale(self.x), scale(self.y))
    }

    /// The nearest point of the straight line from `start` to `end`.
    pub(crate) fn nearest_between(self, start: Self, end: Self) -> Self {
        let (way, offset) = ((end - start).with_length(Fx::ONE), self - start);
        start + way * (way.x * offset.x + way.y * offset.y).max(Fx::ZERO).min(start.distance(end))
    }

    pub(crate) fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<Fx> for Vec2 {
    type Output = Self;
    fn mul(self, factor: Fx) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Div<i32> for Vec2 {
    type Output = Self;
    fn div(self, divisor: i32) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
