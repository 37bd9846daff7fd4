//! The interface of an engine that counts the units of a [scheme](crate::scheme).

use crate::types::Error;
use crate::util::{Random, Watch};

/// Returns the subtotal of the unit with the given index. Each worker has its own, which holds its memory.
pub(crate) type UnitCounter<'a> = Box<dyn FnMut(u64, &Watch) -> Result<u128, Error> + 'a>;

/// Counts a small random part of the problem, so that it can be timed.
pub(crate) type Sampler<'a> = Box<dyn FnMut(&mut Random, &Watch) -> Result<Sample, Error> + 'a>;

#[derive(Default)]
pub(crate) struct Sample {
    /// Most parts have no solutions, and take no time.
    pub has_work: bool,
    /// The inverse of the probability that this part was drawn.
    pub weight: f64,
}

pub(crate) trait CountingEngine: Send + Sync {
    fn create_counter(&self) -> UnitCounter<'_>;
    fn create_sampler(&self) -> Sampler<'_>;
}
