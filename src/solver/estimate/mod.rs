//! Estimates of the number of solutions and of the time of a count. `docs/sampling.md` has the method.
//!
//! [`job`] runs one estimate within its time limit. On a partial board it first calls [`strategy`], as samples do.

mod blocking;
mod coverage;
mod enumeration;
mod forecast;
mod job;
mod result;
mod runs;
mod strategy;
#[cfg(test)]
mod sweep;
#[cfg(test)]
mod sweep_boards;

use std::time::Duration;

use job::{EstimateJob, EstimateLimit};
pub use result::{Estimate, Guess};
pub(super) use strategy::{SamplingStrategy, StrategyOptions};

use super::Solver;
use crate::board::Problem;
use crate::types::Error;

impl Solver {
    /// Estimates the result and the run time of a count with up to 1,000 queens to place. It takes about `time`,
    /// and cancels any work that is still in progress after 1.15 times that.
    ///
    /// ```
    /// use std::time::Duration;
    /// use queens::{Problem, Solver};
    ///
    /// let estimate = Solver::new().estimate(&Problem::new(20), Duration::from_millis(300))?;
    /// if let (Some(boards), Some(seconds)) = (estimate.boards, estimate.core_seconds) {
    ///     println!("{:.1e} solutions in {:.0} s", boards.value, seconds.value);
    /// }
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::count`], but the limit is [`limits::SAMPLE`](crate::limits::SAMPLE).
    pub fn estimate(&self, problem: &Problem, time: Duration) -> Result<Estimate, Error> {
        self.estimate_with_seed(problem, time, 0)
    }

    /// [`Solver::estimate`] with another seed. The result also depends on how many runs fit in the time.
    ///
    /// # Errors
    ///
    /// As for [`Solver::estimate`].
    pub fn estimate_with_seed(
        &self,
        problem: &Problem,
        time: Duration,
        seed: u64,
    ) -> Result<Estimate, Error> {
        EstimateJob::new(self, problem, EstimateLimit::Time(time), seed).run()
    }

    /// [`Solver::estimate`] from a number of runs, with no time limit.
    /// Its total is the same on any machine and number of threads.
    ///
    /// # Errors
    ///
    /// As for [`Solver::estimate`].
    pub fn estimate_by_runs(
        &self,
        problem: &Problem,
        runs: u64,
        seed: u64,
    ) -> Result<Estimate, Error> {
        EstimateJob::new(self, problem, EstimateLimit::RunCount(runs), seed).run()
    }
}
