//! The one currency in which all searches are given their turns.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul};

/// Work, priced at about a nanosecond of one core. No clock is read, so searches that take turns by
/// it end the same way on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost(pub u64);

impl Cost {
    /// Over a century, and still far from overflowing a signed balance.
    pub const ENDLESS: Self = Self(1 << 62);

    pub const fn micros(micros: u64) -> Self {
        Self(1_000 * micros)
    }

    pub const fn millis(millis: u64) -> Self {
        Self(1_000_000 * millis)
    }

    pub fn less(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0)).min(Self::ENDLESS)
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<usize> for Cost {
    type Output = Self;

    fn mul(self, times: usize) -> Self {
        Self(self.0.saturating_mul(times as u64)).min(Self::ENDLESS)
    }
}

impl Div<usize> for Cost {
    type Output = Self;

    fn div(self, parts: usize) -> Self {
        Self(self.0 / parts as u64)
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self(0), Add::add)
    }
}
