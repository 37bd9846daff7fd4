//! The run time that an exact count would have. Only this file of the estimate knows how a count is planned.

use std::time::Duration;

use super::{Estimate, Guess};
use crate::board::{OpenBoard, Problem};
use crate::solver::count::{Forecast, GpuTimer, Plan};
use crate::solver::{Solver, choice};
use crate::types::{Error, limits};

/// Allocating the tables of the largest count takes up to a fifth of this, and can't be cancelled.
const MIN_TIME_AT_LIMIT: Duration = Duration::from_millis(500);

pub struct CountTimer<'a> {
    solver: &'a Solver,
    problem: &'a Problem,
    plan: Plan,
    thread_count: usize,
    seed: u64,
    forecast: Forecast,
}

impl<'a> CountTimer<'a> {
    /// Whether `problem` can be counted at all, and its set-up is short compared to `time`.
    pub fn fits_in(problem: &Problem, time: Duration) -> bool {
        let margin = limits::COUNT.most.checked_sub(problem.queens_left());
        margin.is_some_and(|margin| time >= MIN_TIME_AT_LIMIT / 2_u32.saturating_pow(margin))
    }

    pub fn new(solver: &'a Solver, problem: &'a Problem, seed: u64) -> Result<Self, Error> {
        // With the engine named, a plan does not search for a solution first, which could take any time.
        let open = OpenBoard::new(problem);
        let engine = choice::counter(solver.engine, solver.scheme, problem, &open)?;
        let plan = Plan::new(&solver.clone().engine(engine), problem)?;
        Ok(Self {
            solver,
            problem,
            thread_count: solver.crew_for(plan.scheme.engine(), problem)?.threads(),
            plan,
            seed,
            forecast: Forecast::default(),
        })
    }

    /// Times random parts of the count for `duration`, or up to `timeout` if few of them have solutions.
    pub fn time_parts(
        &mut self,
        duration: Duration,
        timeout: Duration,
        on_progress: &(impl Fn() + Sync),
    ) -> Result<(), Error> {
        self.forecast = self.forecast.improved(
            &self.plan,
            [duration, timeout],
            self.seed,
            &self
                .solver
                .crew_for(self.plan.scheme.engine(), self.problem)?,
            &self.solver.watch,
            on_progress,
        )?;
        Ok(())
    }

    /// Whether the count is expected to take less wall time than `duration`.
    pub fn is_faster_than(&self, duration: Duration) -> bool {
        let available_seconds = duration.as_secs_f64() * self.thread_count as f64;
        let core_seconds = self.forecast.core_seconds();
        core_seconds.is_some_and(|seconds| seconds.value < available_seconds)
    }

    pub fn create_gpu_timer(&self) -> Result<GpuTimer, Error> {
        GpuTimer::new(self.solver, &self.plan)
    }

    pub fn write_forecast(&self, gpu_timer: &GpuTimer, estimate: &mut Estimate) {
        let to_wall_time = |Guess { value, error }| Guess {
            value: value / self.thread_count as f64,
            error: error.map(|error| error / self.thread_count as f64),
        };
        estimate.gpu = gpu_timer.get_forecast(self.forecast.core_seconds().map(to_wall_time));
        estimate.core_seconds = self.forecast.core_seconds();
        estimate.engine = self.plan.scheme.engine();
        estimate.kernel = self.plan.kernel;
        estimate.threads = self.thread_count;
    }
}
