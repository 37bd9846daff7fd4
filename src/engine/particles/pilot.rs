//! Pilot runs, which find the population scale at which the totals of runs have a target variance.
//!
//! The scale doubles until the measured variance is low enough. The pilot's totals are never part of an
//! estimate, because a mean that decides when to stop is biased.

use std::ops::RangeInclusive;

use super::{Particles, RunRequest};
use crate::search::Cost;
use crate::util::{Cancelled, Moments, Random, Watch};

/// A scale is abandoned after this many runs if its variance is over [`ABANDON_RATIO`] times the target.
const ABANDON_RUN_COUNT: u64 = 6;
const ABANDON_RATIO: f64 = 3.0;

#[derive(Clone)]
pub struct PilotParams {
    pub seed: u64,
    pub initial_scale: usize,
    /// The highest acceptable relative variance of a run's total.
    pub target_variance: f64,
    /// The runs at one scale. Those above the minimum are made only within `scale_budget`.
    pub run_count: RangeInclusive<u64>,
    pub scale_budget: Cost,
    /// The pilot fails at the first run that costs more.
    pub max_run_cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PilotStatus {
    /// The current scale meets the target variance.
    Converged,
    /// The work budget ran out. Another [`Pilot::advance`] resumes.
    Paused,
    /// No permitted scale meets the target variance.
    Failed,
}

pub struct Pilot {
    pub particles: Particles,
    pub scale: usize,
    /// The totals of the runs at `scale`, and their cost.
    pub moments: Moments,
    scale_cost: Cost,
    has_failed: bool,
    params: PilotParams,
    random: Random,
}

impl Pilot {
    pub fn new(particles: Particles, params: PilotParams) -> Self {
        Self {
            scale: params.initial_scale.min(particles.max_scale()),
            particles,
            moments: Moments::default(),
            scale_cost: Cost(0),
            has_failed: false,
            random: Random::new(params.seed),
            params,
        }
    }

    /// Makes runs until the pilot converges or fails, and deducts their cost from `work_budget`. It pauses if
    /// that is spent, or if the remainder can't pay for a measurement of the next scale.
    pub fn advance(
        &mut self,
        work_budget: &mut Cost,
        watch: &Watch,
    ) -> Result<PilotStatus, Cancelled> {
        loop {
            self.measure_scale(work_budget, watch)?;
            if self.has_failed {
                return Ok(PilotStatus::Failed);
            }
            if self.needs_run() {
                return Ok(PilotStatus::Paused);
            }
            if self.moments.relative_variance() <= self.params.target_variance {
                return Ok(PilotStatus::Converged);
            }
            if !self.multiply_scale(2, *work_budget) {
                return Ok(PilotStatus::Paused);
            }
        }
    }

    /// [`Pilot::advance`] with no limit but the parameters.
    pub fn finish(&mut self, watch: &Watch) -> Result<PilotStatus, Cancelled> {
        let mut work_budget = Cost::ENDLESS;
        self.advance(&mut work_budget, watch)
    }

    /// Restarts the measurement at `factor` times the scale, or makes the pilot fail if that takes too much
    /// memory. Returns `false`, and changes nothing, if `work_budget` can't pay for the measurement.
    pub fn multiply_scale(&mut self, factor: usize, work_budget: Cost) -> bool {
        if self.run_cost() * factor * *self.params.run_count.start() as usize > work_budget {
            return false;
        }
        self.has_failed = factor * self.scale > self.particles.max_scale();
        if !self.has_failed {
            self.scale *= factor;
            self.moments = Moments::default();
            self.scale_cost = Cost(0);
        }
        true
    }

    /// The mean cost of a run at the current scale.
    pub fn run_cost(&self) -> Cost {
        self.scale_cost / self.moments.runs.max(1) as usize
    }

    fn measure_scale(&mut self, work_budget: &mut Cost, watch: &Watch) -> Result<(), Cancelled> {
        let mut run = self.particles.create_runner();
        while self.needs_run() && *work_budget > Cost(0) {
            let result = run(RunRequest {
                scale: self.scale,
                witness: None,
                random: &mut self.random,
                watch,
            })?;
            *work_budget = work_budget.less(result.cost);
            self.scale_cost += result.cost;
            self.has_failed = result.cost > self.params.max_run_cost;
            self.moments = self.moments.plus(Moments::of(result.ln_total));
        }
        Ok(())
    }

    fn needs_run(&self) -> bool {
        let params = &self.params;
        let run_count = self.moments.runs;
        let is_abandoned = run_count >= ABANDON_RUN_COUNT
            && self.moments.relative_variance() > ABANDON_RATIO * params.target_variance;
        let is_measured = run_count >= *params.run_count.end()
            || (run_count >= *params.run_count.start() && self.scale_cost >= params.scale_budget);
        !(self.has_failed || is_abandoned || is_measured)
    }
}
