//! Uniform samples from runs, by rejection sampling.
//!
//! A run's solution, drawn by the weights, is exactly uniform if the run is accepted with a probability
//! proportional to its total. So a run is accepted with the probability `total / bound`. The only bias comes
//! from runs whose total exceeds the bound, and the population is made large enough for those to be rare.
//!
//! The samples of a seed on an empty board depend on every constant here.

use super::{Pilot, PilotParams, RunRequest, Runner};
use crate::search::Cost;
use crate::util::{Cancelled, Random, Watch};

/// The rejection bound, as a multiple of the mean total. It is also the mean number of runs for a solution.
const REJECTION_BOUND: f64 = 2.5;

/// The relative variance of a run's total at which the bound is nearly four standard deviations above the mean.
const SAMPLING_VARIANCE: f64 = 0.16;

/// The highest relative variance that the pilot runs can measure. The scale is extrapolated from there.
const PILOT_VARIANCE: f64 = 1.0;

/// The highest total of a conditional pilot run, over the mean total, that the largest extrapolated scale brings
/// down to three times the bound.
pub const MAX_RARITY: f64 = 3.0 * REJECTION_BOUND * PILOT_VARIANCE / SAMPLING_VARIANCE;

/// More pilot runs measure better, but on a large board they would take longer than a sample.
const MIN_PILOT_RUNS: u64 = 24;
const MAX_PILOT_RUNS: u64 = 200;
const PILOT_COLUMNS: u64 = 10_000;

impl PilotParams {
    /// The pilot for [`RejectionParams`]. Its seed is fixed, so its result depends only on the board.
    pub fn for_rejection(column_count: usize) -> Self {
        let max_run_count = PILOT_COLUMNS / column_count.max(1) as u64;
        Self {
            seed: 0,
            initial_scale: 4,
            target_variance: PILOT_VARIANCE,
            run_count: MIN_PILOT_RUNS..=max_run_count.clamp(MIN_PILOT_RUNS, MAX_PILOT_RUNS),
            scale_budget: Cost::ENDLESS,
            max_run_cost: Cost::millis(1_000),
        }
    }
}

/// The scale and mean cost of a sampling run, and the logarithm of the total from which one is always accepted.
#[derive(Clone, Copy, Debug)]
pub struct RejectionParams {
    pub scale: usize,
    pub run_cost: Cost,
    pub ln_bound: f64,
}

impl RejectionParams {
    /// Extrapolates from `pilot`, in which at least one run must have found a solution. `min_variance` is a lower
    /// limit for the relative variance of its runs. If the pilot has not converged, no affordable scale gives a
    /// uniform sample, and its own scale is used.
    pub fn new(pilot: &Pilot, min_variance: f64) -> Self {
        let variance = pilot.moments.relative_variance();
        let scale = if variance <= PILOT_VARIANCE {
            let variance = variance.max(min_variance.min(PILOT_VARIANCE));
            let extrapolated = pilot.scale as f64 * (variance / SAMPLING_VARIANCE).max(1.0);
            (extrapolated as usize)
                .max(pilot.particles.min_sampling_scale())
                .min(pilot.particles.max_scale())
        } else {
            pilot.scale
        };
        Self {
            scale,
            run_cost: pilot.run_cost() * scale / pilot.scale,
            ln_bound: pilot.moments.ln_mean() + libm::log(REJECTION_BOUND),
        }
    }

    /// Returns the rows of one solution, by step.
    pub fn draw_solution(
        self,
        run: &mut Runner,
        random: &mut Random,
        watch: &Watch,
    ) -> Result<Vec<u32>, Cancelled> {
        loop {
            let result = run(RunRequest {
                scale: self.scale,
                witness: None,
                random,
                watch,
            })?;
            if let Some(rows) = result.rows
                && random.fraction() < libm::exp(result.ln_total - self.ln_bound)
            {
                return Ok(rows);
            }
        }
    }
}
