//! Roots, logarithms and angles, computed on integers with 62 fractional bits and rounded once.

use super::Num;

const WIDE: u32 = 62;
const WIDE_ONE: i128 = 1 << WIDE;
const WIDE_LN_2: i128 = 0x2c5c_85fd_f473_de6b;
const WIDE_PI: i128 = 0xc90f_daa2_2168_c235;

impl Num {
    /// Half a turn, in radians.
    pub const PI: Self = narrow(WIDE_PI);

    /// The square root, or `None` below zero.
    pub fn sqrt(self) -> Option<Self> {
        (!self.is_negative()).then(|| root(u128::from(self.magnitude()) << 32))
    }

    /// The natural logarithm, or `None` unless this is above zero.
    pub fn ln(self) -> Option<Self> {
        (self > Self::ZERO)
            .then(|| narrow(((log2(self.magnitude()) >> 8) * WIDE_LN_2) >> (WIDE - 8)))
    }

    /// This to a power, or `None` for zero to a negative power and for a negative number to a
    /// fractional one.
    pub fn pow(self, exponent: Self) -> Option<Self> {
        if self == Self::ZERO {
            return (!exponent.is_negative()).then(|| Self::from(exponent == Self::ZERO));
        }
        let exponent = if self.is_negative() { exponent.settle() } else { exponent };
        if self.is_negative() && !exponent.is_whole() {
            return None;
        }
        let power = log2(self.magnitude()).saturating_mul(exponent.to_bits().into()) >> 32;
        let odd = exponent.magnitude() >> 32 & 1 == 1;
        Some(Self::signed(self.is_negative() && odd, exp2(power)))
    }

    /// The sine of this many radians.
    #[must_use]
    pub fn sin(self) -> Self {
        narrow(sine(widen(self.abs()))) * self.signum()
    }

    /// The cosine of this many radians.
    #[must_use]
    pub fn cos(self) -> Self {
        narrow(sine(widen(self.abs()) + WIDE_PI / 2))
    }

    /// The angle from the positive x axis to the point (`x`, `self`), from -π to π; 0 at the origin.
    #[must_use]
    pub fn atan2(self, x: Self) -> Self {
        let (rise, run) = (i128::from(self.magnitude()), i128::from(x.magnitude()));
        let acute = match (rise, run) {
            (0, _) => 0,
            _ if rise <= run => arctangent((rise << WIDE) / run),
            _ => WIDE_PI / 2 - arctangent((run << WIDE) / rise),
        };
        let angle = if x.is_negative() { WIDE_PI - acute } else { acute };
        narrow(if self.is_negative() { -angle } else { angle })
    }

    /// The length of the vector (`self`, `other`), without overflow on the way.
    pub(super) fn hypot(self, other: Self) -> Self {
        root(u128::from(self.magnitude()).pow(2) + u128::from(other.magnitude()).pow(2))
    }
}

fn widen(value: Num) -> i128 {
    i128::from(value.to_bits()) << (WIDE - 32)
}

const fn narrow(wide: i128) -> Num {
    Num::signed(wide < 0, (wide.unsigned_abs() + (1 << (WIDE - 33))) >> (WIDE - 32))
}

/// The number whose bits are nearest to the root of `square`.
fn root(square: u128) -> Num {
    let below = square.isqrt();
    Num::signed(false, below + u128::from(square - below * below > below))
}

/// The wide base-2 logarithm of nonzero `bits`: each squaring yields one more bit.
fn log2(bits: u64) -> i128 {
    let mut mantissa = u128::from(bits << bits.leading_zeros());
    let mut log = i128::from(bits.ilog2()) - 32;
    for _ in 0..WIDE {
        mantissa = (mantissa * mantissa) >> 63;
        let carry = mantissa >> 64;
        mantissa >>= carry;
        log = log * 2 + carry as i128;
    }
    log
}

/// The bits of 2 to a wide power.
fn exp2(power: i128) -> u128 {
    let whole = (power >> WIDE).clamp(-40, 31);
    let x = ((power & (WIDE_ONE - 1)) * WIDE_LN_2) >> WIDE;
    let sum = (1..=20).rev().fold(WIDE_ONE, |sum, n| WIDE_ONE + ((sum * x) >> WIDE) / n);
    // One bit more than the result needs, to round with.
    let doubled = ((sum as u128) << 2) >> (31 - whole);
    doubled.div_ceil(2)
}

/// The sine of a wide angle that is not negative.
fn sine(angle: i128) -> i128 {
    let within_half_turn = angle % WIDE_PI;
    let x = within_half_turn.min(WIDE_PI - within_half_turn);
    let square = (x * x) >> WIDE;
    let series = (1..=10)
        .rev()
        .fold(WIDE_ONE, |sum, n| WIDE_ONE - ((sum * square) >> WIDE) / (2 * n * (2 * n + 1)));
    let value = (x * series) >> WIDE;
    if (angle / WIDE_PI) % 2 == 0 { value } else { -value }
}

/// The arctangent of a wide ratio from 0 to 1, by Euler's series, whose terms at least halve.
fn arctangent(x: i128) -> i128 {
    let square = (x * x) >> WIDE;
    let ratio = (square << WIDE) / (WIDE_ONE + square);
    let mut term = (x << WIDE) / (WIDE_ONE + square);
    let mut sum = 0;
    for n in 1..=44 {
        sum += term;
        term = ((term * ratio) >> WIDE) * (2 * n) / (2 * n + 1);
    }
    sum
}
