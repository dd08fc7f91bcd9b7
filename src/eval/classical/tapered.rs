//! A value with one half for the middlegame and one for the endgame.

use std::ops::{Add, AddAssign, Mul, Sub};

/// The phase of the starting position. Bare kings and pawns are phase 0.
pub const OPENING_PHASE: i32 = 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tapered(pub i32, pub i32);

impl Tapered {
    #[inline(always)]
    pub fn blend(self, phase: i32) -> i32 {
        (self.0 * phase + self.1 * (OPENING_PHASE - phase)) / OPENING_PHASE
    }
}

impl Add for Tapered {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Tapered {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Tapered {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

impl Mul<i32> for Tapered {
    type Output = Self;

    #[inline(always)]
    fn mul(self, count: i32) -> Self {
        Self(self.0 * count, self.1 * count)
    }
}
