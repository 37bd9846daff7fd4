//! What any search needs, with no knowledge of queens: bits, random numbers, threads and progress.

mod aligned;
mod bits;
mod decoding;
mod moments;
mod ordered;
mod random;
mod watch;
mod wide_set;
mod workers;

pub(crate) use aligned::Aligned;
pub(crate) use bits::Mask;
pub(crate) use decoding::{Decoded, decoded};
pub(crate) use moments::Moments;
pub(crate) use ordered::{InOrder, Produced, Producer};
pub(crate) use random::Random;
pub(crate) use watch::Cancelled;
pub use watch::{Frontier, Progress, Watch};
pub(crate) use wide_set::WideSet;
pub(crate) use workers::{Crew, Workers, lock, map_on};
