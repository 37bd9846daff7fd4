//! Seeded random numbers that are the same on every machine.

use std::ops::Range;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Cancelled, Watch};

#[derive(Clone)]
pub(crate) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// One of many independent streams that a seed has.
    pub fn stream(seed: u64, index: u64) -> Self {
        Self::new(Self::new(seed).0.next_u64() ^ index)
    }

    /// From 0 to under 1.
    #[inline]
    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// A number under `bound`. The mapping is fixed here because a seed's board depends on it.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.shuffle_into(items, 0..items.len());
    }

    /// The same shuffle, for so many items that it may have to be stopped.
    pub fn shuffle_watched<T>(&mut self, items: &mut [T], watch: &Watch) -> Result<(), Cancelled> {
        const BETWEEN_POLLS: usize = 1 << 16;
        for end in (1..=items.len()).rev().step_by(BETWEEN_POLLS) {
            watch.check()?;
            self.shuffle_into(items, end.saturating_sub(BETWEEN_POLLS)..end);
        }
        Ok(())
    }

    /// Gives each of these places, from the last, one of the items up to it.
    fn shuffle_into<T>(&mut self, items: &mut [T], places: Range<usize>) {
        for last in (places.start.max(1)..places.end).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
