//! The simulation's only fractional type.

mod math;
mod text;
mod vec2;

use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use fixed::types::I32F32;

pub use text::ParseNumError;
pub use vec2::Vec2;

/// Settled values are multiples of one part in this many.
const PARTS: u64 = 10_000;
const FRACTION: u64 = 0xffff_ffff;

/// A fixed-point number with 32 whole and 32 fractional bits.
///
/// Every operation saturates, and rounds to nearest with ties away from zero. The range is
/// symmetric, so a mirrored computation gives the exactly mirrored result.
///
/// ```
/// use hitstop_core::Num;
///
/// let slowed = Num::from(600) * "0.7".parse::<Num>()?;
/// assert_eq!(slowed.settle(), Num::from(420));
/// # Ok::<(), hitstop_core::ParseNumError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Num(I32F32);

impl Num {
    /// 0.
    pub const ZERO: Self = Self::whole(0);
    /// 1.
    pub const ONE: Self = Self::whole(1);
    /// The largest value, just under 2³¹.
    pub const MAX: Self = Self::from_bits(i64::MAX);
    /// The smallest value, `-MAX`.
    pub const MIN: Self = Self::from_bits(-i64::MAX);

    /// A whole number.
    #[inline]
    pub const fn whole(value: i32) -> Self {
        Self::from_bits((value as i64) << 32)
    }

    /// `numerator / denominator`, rounded to nearest; 0 if the denominator is 0.
    pub const fn ratio(numerator: i32, denominator: i32) -> Self {
        match Self::whole(numerator).checked_div(Self::whole(denominator)) {
            Some(ratio) => ratio,
            None => Self::ZERO,
        }
    }

    /// The number `bits / 2³²`.
    #[inline]
    pub const fn from_bits(bits: i64) -> Self {
        Self(I32F32::from_bits(if bits == i64::MIN { -i64::MAX } else { bits }))
    }

    /// This number times 2³².
    #[inline]
    pub const fn to_bits(self) -> i64 {
        self.0.to_bits()
    }

    /// Rounds to the nearest 0.0001, ties away from zero, which removes the error that binary
    /// fractions add to decimal arithmetic.
    #[inline]
    #[must_use]
    pub const fn settle(self) -> Self {
        if self.is_whole() {
            return self;
        }
        Self::from_parts(self.is_negative(), self.parts())
    }

    /// The greatest whole number not above the settled value.
    #[must_use]
    pub const fn floor(self) -> Self {
        Self::from_bits(self.settle().to_bits() & !(FRACTION as i64))
    }

    /// The least whole number not below the settled value.
    #[must_use]
    pub fn ceil(self) -> Self {
        -(-self).floor()
    }

    /// The whole number nearest to the settled value, ties away from zero.
    #[inline]
    #[must_use]
    pub const fn round(self) -> Self {
        let rounded = (self.settle().magnitude() + (1 << 31)) & !FRACTION;
        Self::signed(self.is_negative(), rounded as u128)
    }

    /// [`round`](Self::round), as an integer.
    #[inline]
    pub const fn to_i32(self) -> i32 {
        (self.round().to_bits() / (1 << 32)) as i32
    }

    /// An approximation for presentation. It must never flow back into a simulation.
    #[expect(clippy::disallowed_types, reason = "the one way out to a renderer")]
    pub fn to_f32(self) -> f32 {
        self.0.to_num()
    }

    /// The distance from zero.
    #[must_use]
    pub const fn abs(self) -> Self {
        Self::signed(false, self.magnitude() as u128)
    }

    /// -1, 0 or 1.
    #[must_use]
    pub const fn signum(self) -> Self {
        Self::whole(self.to_bits().signum() as i32)
    }

    /// Whether there is no fractional part.
    #[inline]
    pub const fn is_whole(self) -> bool {
        self.to_bits() as u64 & FRACTION == 0
    }

    /// Whether this is below zero.
    #[inline]
    pub const fn is_negative(self) -> bool {
        self.to_bits() < 0
    }

    /// The quotient, or `None` if `divisor` is 0.
    #[inline]
    pub const fn checked_div(self, divisor: Self) -> Option<Self> {
        self.mul_div(Self::ONE, divisor)
    }

    /// `self * factor / divisor` with one rounding and no overflow on the way, or `None` if
    /// `divisor` is 0.
    #[inline]
    pub const fn mul_div(self, factor: Self, divisor: Self) -> Option<Self> {
        let by = divisor.magnitude() as u128;
        if by == 0 {
            return None;
        }
        let product = self.magnitude() as u128 * factor.magnitude() as u128;
        let negative = self.is_negative() ^ factor.is_negative() ^ divisor.is_negative();
        Some(Self::signed(negative, (product + by / 2) / by))
    }

    /// The magnitude in ten-thousandths, rounded to nearest.
    #[inline]
    pub(crate) const fn parts(self) -> u64 {
        let bits = self.magnitude();
        (bits >> 32) * PARTS + (((bits & FRACTION) * PARTS + (1 << 31)) >> 32)
    }

    #[inline]
    pub(crate) const fn from_parts(negative: bool, parts: u64) -> Self {
        let fraction = (((parts % PARTS) << 32) + PARTS / 2) / PARTS;
        Self::signed(negative, (((parts / PARTS) as u128) << 32) + fraction as u128)
    }

    #[inline]
    const fn magnitude(self) -> u64 {
        self.to_bits().unsigned_abs()
    }

    #[inline]
    const fn signed(negative: bool, magnitude: u128) -> Self {
        let bits = if magnitude > i64::MAX as u128 { i64::MAX } else { magnitude as i64 };
        Self(I32F32::from_bits(if negative { -bits } else { bits }))
    }
}

impl From<i32> for Num {
    #[inline]
    fn from(value: i32) -> Self {
        Self::whole(value)
    }
}

impl From<u32> for Num {
    /// Saturates at the largest whole number.
    #[inline]
    fn from(value: u32) -> Self {
        Self::whole(i32::try_from(value).unwrap_or(i32::MAX))
    }
}

impl From<bool> for Num {
    #[inline]
    fn from(value: bool) -> Self {
        Self::whole(value.into())
    }
}

impl Neg for Num {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Add for Num {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::from_bits(self.0.saturating_add(other.0).to_bits())
    }
}

impl Sub for Num {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::from_bits(self.0.saturating_sub(other.0).to_bits())
    }
}

impl Mul for Num {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let product = u128::from(self.magnitude()) * u128::from(other.magnitude());
        Self::signed(self.is_negative() != other.is_negative(), (product + (1 << 31)) >> 32)
    }
}

impl Div for Num {
    type Output = Self;
    /// Dividing by 0 gives 0; [`Num::checked_div`] tells the case apart.
    #[inline]
    fn div(self, divisor: Self) -> Self {
        self.checked_div(divisor).unwrap_or(Self::ZERO)
    }
}

impl AddAssign for Num {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Num {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign for Num {
    #[inline]
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}
