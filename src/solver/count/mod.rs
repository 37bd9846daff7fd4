//! Counts that can be stopped, resumed and shared out. `docs/long-counts.md` is the user's view.
//!
//! An engine's *scheme* cuts a count into *units*, whose subtotals the mathematics defines. Units
//! differ widely in cost, so they are dealt out into *pieces* of about equal cost. Pieces are what
//! workers take, what checkpoints and records store, and what *shards* are made of.

mod audit;
mod devices;
mod forecast;
mod gpu_forecast;
mod gpu_worker;
mod job;
mod limit;
mod merge;
mod pieces;
mod plan;
mod queue;
mod saver;
mod self_check;
#[cfg(test)]
mod tests;
mod verifier;

use std::time::Duration;

pub use audit::Audited;
pub(super) use devices::{FaultHandler, MIN_TIME_FOR_GPU};
pub(super) use forecast::Forecast;
pub use gpu_forecast::GpuForecast;
pub(super) use gpu_forecast::GpuTimer;
pub use job::CountJob;
pub use merge::Merge;
pub(super) use plan::Plan;

use crate::types::{Engine, Kernel};

/// A finished count, and how it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The number of boards.
    pub boards: u128,
    /// Their number up to rotation and reflection, if the board was empty.
    pub unique: Option<u128>,
    /// The boards that a half turn leaves as they are, if the board was empty.
    pub half_turn: Option<u128>,
    /// The same for a quarter turn.
    pub quarter_turn: Option<u128>,
    /// The engine that ran: never [`Engine::Auto`].
    pub engine: Engine,
    /// The kernel that ran. Engines without vector code report the portable one.
    pub kernel: Kernel,
    /// The number of worker threads.
    pub threads: usize,
    /// The names of the GPUs that counted pieces, and `"cpu"` if the pool did.
    pub devices: &'static [String],
    /// The units of the GPUs that the pool recounted in this run, all with the same subtotal.
    pub recounted_unit_count: u64,
    /// The wall time, with that of the work taken from a checkpoint or from records.
    pub elapsed: Duration,
}
