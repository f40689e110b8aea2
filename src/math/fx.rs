//! The fixed-point number.

use std::fmt;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use fixed::types::I16F16;

use crate::codec::{Decode, Encode};

/// A number with 16 whole and 16 fractional bits.
///
/// Every operation saturates, in debug and release alike. Products round down, quotients round
/// towards zero, and dividing by zero gives the limit with the dividend's sign.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Pod, Zeroable)]
#[repr(transparent)]
pub struct Fx(i32);

impl Fx {
    /// 0.
    pub const ZERO: Self = Self(0);
    /// 0.5.
    pub(crate) const HALF: Self = Self(1 << 15);
    /// 1.
    pub const ONE: Self = Self(1 << 16);
    /// Just under 32,768.
    pub const MAX: Self = Self(i32::MAX);

    /// The number `bits / 65536`.
    pub const fn from_bits(bits: i32) -> Self {
        Self(bits)
    }

    /// The number times 65,536.
    pub const fn to_bits(self) -> i32 {
        self.0
    }

    /// A whole number.
    pub const fn from_int(whole: i32) -> Self {
        Self(whole.saturating_mul(Self::ONE.0))
    }

    /// `numerator / denominator`, for a denominator that is not zero.
    pub(crate) const fn ratio(numerator: i32, denominator: i32) -> Self {
        Self::from_wide_bits(((numerator as i64) << 16) / denominator as i64)
    }

    pub(crate) const fn from_wide_bits(bits: i64) -> Self {
        Self(if bits > i32::MAX as i64 {
            i32::MAX
        } else if bits < i32::MIN as i64 {
            i32::MIN
        } else {
            bits as i32
        })
    }

    /// The greatest whole number that is not above this one.
    pub const fn floor(self) -> i32 {
        self.0 >> 16
    }

    pub(crate) const fn abs(self) -> Self {
        Self(self.0.saturating_abs())
    }

    /// The square root, rounded down; zero for a negative number.
    pub(crate) fn sqrt(self) -> Self {
        Self(((self.0.max(0) as u64) << 16).isqrt() as i32)
    }

    /// The exact square with 32 fractional bits, to compare with a squared distance.
    pub(crate) const fn squared(self) -> u64 {
        (self.0 as i64 * self.0 as i64) as u64
    }

    const fn fixed(self) -> I16F16 {
        I16F16::from_bits(self.0)
    }
}

impl Add for Fx {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Fx {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul for Fx {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self(self.fixed().saturating_mul(other.fixed()).to_bits())
    }
}

impl Div for Fx {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        if other == Self::ZERO {
            return Self(self.0.signum() * i32::MAX);
        }
        Self(self.fixed().saturating_div(other.fixed()).to_bits())
    }
}

impl Mul<i32> for Fx {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}

impl Div<i32> for Fx {
    type Output = Self;
    fn div(self, divisor: i32) -> Self {
        if divisor == 0 { self / Self::ZERO } else { Self(self.0.saturating_div(divisor)) }
    }
}

impl Neg for Fx {
    type Output = Self;
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl AddAssign for Fx {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Fx {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Display for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.fixed(), formatter)
    }
}

impl fmt::Debug for Fx {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overflow_saturates_in_every_profile() {
        let big = Fx::from_int(30_000);
        assert_eq!(big + big, Fx::MAX);
        assert_eq!(big * big, Fx::MAX);
        assert_eq!(big * -big, Fx::from_bits(i32::MIN));
        assert_eq!(big / Fx::ratio(1, 4), Fx::MAX);
        assert_eq!(-big / Fx::ZERO, -Fx::MAX);
        assert_eq!(Fx::ZERO / 0, Fx::ZERO);
        assert_eq!(-Fx::from_bits(i32::MIN), Fx::MAX);
    }

    #[test]
    fn products_round_down_and_quotients_towards_zero() {
        assert_eq!(Fx::from_bits(-1) * Fx::HALF, Fx::from_bits(-1));
        assert_eq!(Fx::from_bits(-1) / Fx::from_int(2), Fx::ZERO);
        assert_eq!(Fx::ratio(9, 4).sqrt(), Fx::ratio(3, 2));
        assert_eq!(Fx::from_int(-4).sqrt(), Fx::ZERO);
    }
}
