use std::fmt;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::Num;

/// A point or a direction in the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
#[expect(clippy::exhaustive_structs, reason = "a plane has two axes")]
pub struct Vec2 {
    /// To the right.
    pub x: Num,
    /// Upwards.
    pub y: Num,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self { x: Num::ZERO, y: Num::ZERO };

    /// The vector (`x`, `y`).
    #[inline]
    pub fn new(x: impl Into<Num>, y: impl Into<Num>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> Num {
        self.x * other.x + self.y * other.y
    }

    /// The distance from the origin.
    pub fn length(self) -> Num {
        self.x.hypot(self.y)
    }

    /// The same direction at length 1, or zero for zero.
    #[must_use]
    pub fn normalize(self) -> Self {
        let length = self.length();
        Self { x: self.x / length, y: self.y / length }
    }
}

impl fmt::Display for Vec2 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

impl Neg for Vec2 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}

impl Add for Vec2 {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vec2 {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul<Num> for Vec2 {
    type Output = Self;
    #[inline]
    fn mul(self, factor: Num) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl AddAssign for Vec2 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec2 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
