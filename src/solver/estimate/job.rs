//! One estimate within its time limit: the sampling strategy, the forecast of the count's time, then the runs.

use std::time::{Duration, Instant};

use super::Estimate;
use super::forecast::CountTimer;
use super::runs::sum_runs;
use super::strategy::{SamplingStrategy, StrategyOptions};
use crate::board::{Problem, WideBoard};
use crate::engine::particles::{Particles, Pilot, PilotParams};
use crate::search::Cost;
use crate::solver::count::MIN_TIME_FOR_GPU;
use crate::solver::{Count, Solver, choice};
use crate::types::{Engine, Error, limits};
use crate::util::{Moments, Watch};

/// Fractions of the time limit. The strategy's work budget is nominal time, so its timeout is longer.
const STRATEGY_BUDGET: f64 = 0.6;
const STRATEGY_TIMEOUT: f64 = 0.9;
const FIRST_FORECAST: f64 = 0.02;
const MAX_PILOT_RUN: f64 = 0.002;
/// The runs get this much even if the earlier steps have used all the time.
const MIN_RUN_PHASE: f64 = 0.15;
/// Whatever is still in progress at this point is cancelled.
const TIMEOUT: f64 = 1.15;

/// Fractions of the remaining time: the highest forecast at which the exact count is tried, and the usual and
/// the longest duration of the full forecast.
const MAX_EXACT_COUNT: f64 = 0.7;
const FORECAST_DURATION: f64 = 0.3;
const FORECAST_TIMEOUT: f64 = 0.9;

/// A count of this many queens ends before it could be timed.
const MAX_INSTANT_QUEENS: u32 = 12;

/// With a run count, there is no time limit, and the pilot and the forecast are sized for this one.
const NOMINAL_TIME: Duration = Duration::from_secs(5);

const PROGRESS_STEPS: u64 = 10_000;

#[derive(Clone, Copy)]
pub enum EstimateLimit {
    Time(Duration),
    RunCount(u64),
}

pub struct EstimateJob<'a> {
    solver: &'a Solver,
    problem: &'a Problem,
    seed: u64,
    start: Instant,
    time: Duration,
    run_count: Option<u64>,
}

impl<'a> EstimateJob<'a> {
    pub fn new(solver: &'a Solver, problem: &'a Problem, limit: EstimateLimit, seed: u64) -> Self {
        let (time, run_count) = match limit {
            EstimateLimit::Time(time) => (time.max(Duration::from_millis(1)), None),
            EstimateLimit::RunCount(run_count) => (NOMINAL_TIME, Some(run_count)),
        };
        Self {
            solver,
            problem,
            seed,
            start: Instant::now(),
            time,
            run_count,
        }
    }

    pub fn run(&self) -> Result<Estimate, Error> {
        let engine = if self.problem.queens_left() <= limits::COUNT.most {
            Engine::Auto
        } else {
            self.solver.engine
        };
        choice::admit_to_particles(engine, self.problem, "count so many queens")?;
        self.solver.backend()?;
        self.solver.watch.start(PROGRESS_STEPS, 0);
        // Each step gets a child watch, because its progress is not the job's.
        let create_solver = |watch: &Watch| self.solver.clone().watch(watch);
        if self.problem.queens_left() <= MAX_INSTANT_QUEENS {
            let count = create_solver(&self.solver.watch.child()).count(self.problem)?;
            return Ok(Estimate::from_count(count));
        }
        let run_steps = |watch: &Watch| self.run_steps(&create_solver(watch));
        let estimate = (self.solver.watch).for_at_most(self.get_timeout(TIMEOUT), run_steps)?;
        let min_variance = self.problem.is_empty().then_some(0.0);
        let without_runs = || Estimate::from_runs(Moments::default(), min_variance, self.solver);
        Ok(estimate.unwrap_or_else(without_runs))
    }

    fn run_steps(&self, solver: &Solver) -> Result<Estimate, Error> {
        let strategy = if self.problem.is_empty() {
            SamplingStrategy::Verified {
                pilot: self.run_empty_board_pilot(solver)?,
                min_variance: 0.0,
            }
        } else {
            solver.select_strategy(self.problem, self.build_strategy_options())?
        };
        let (pilot, min_variance) = match strategy {
            SamplingStrategy::Exact(all) => {
                let count = solver.plain_count(all.solutions, Engine::Fewest, self.start);
                return Ok(Estimate::from_count(count));
            }
            SamplingStrategy::Verified {
                pilot,
                min_variance,
            } => (pilot, Some(min_variance)),
            SamplingStrategy::Unverified(pilot) => (pilot, None),
        };

        let estimate_total = || {
            Ok(Estimate::from_runs(
                self.make_runs(solver, &pilot)?,
                min_variance,
                solver,
            ))
        };
        if !CountTimer::fits_in(self.problem, self.time) {
            return estimate_total();
        }
        let mut timer = CountTimer::new(solver, self.problem, self.seed)?;
        let mut gpu_timer = timer.create_gpu_timer()?;
        if let Some(count) = self.count_if_fast(solver, &mut timer)? {
            return Ok(Estimate::from_count(count));
        }
        // A GPU's start-up can't be cancelled, so it must fit in the time limit, as well as pay for the count.
        let repays_start_up =
            self.time >= MIN_TIME_FOR_GPU && !timer.is_faster_than(MIN_TIME_FOR_GPU);
        let mut estimate = gpu_timer.time_during(repays_start_up, self.seed, || {
            let [duration, timeout] = [FORECAST_DURATION, FORECAST_TIMEOUT]
                .map(|fraction| self.get_remaining_time(fraction));
            timer.time_parts(duration, timeout, &|| self.report_progress(0))?;
            estimate_total()
        })?;
        timer.write_forecast(&gpu_timer, &mut estimate);
        Ok(estimate)
    }

    /// Any scale gives an unbiased estimate here. Many small runs give a better confidence interval than a few
    /// large ones, but below the initial scale they spend their time on starting.
    fn run_empty_board_pilot(&self, solver: &Solver) -> Result<Pilot, Error> {
        let board = WideBoard::new(self.problem);
        let particles = Particles::light(&board, solver.backend()?, &solver.watch)?;
        let params = PilotParams {
            seed: self.seed,
            initial_scale: 16,
            target_variance: 0.5,
            run_count: 12..=12,
            scale_budget: Cost::ENDLESS,
            max_run_cost: self.get_work_budget(MAX_PILOT_RUN),
        };
        let mut pilot = Pilot::new(particles, params);
        pilot.finish(&solver.watch)?;
        Ok(pilot)
    }

    fn build_strategy_options(&self) -> StrategyOptions {
        let mut options = StrategyOptions::new(self.problem);
        if self.run_count.is_none() {
            options.work_budget = self.get_work_budget(STRATEGY_BUDGET);
            options.timeout = self.get_timeout(STRATEGY_TIMEOUT);
        }
        options
    }

    /// Returns the exact count if it fits in the remaining time, by a first forecast in `timer`.
    /// Whether it fits depends on the machine, so an estimate with a run count never counts.
    fn count_if_fast(
        &self,
        solver: &Solver,
        timer: &mut CountTimer,
    ) -> Result<Option<Count>, Error> {
        let report_progress = || self.report_progress(0);
        let duration = scale_duration(self.time, FIRST_FORECAST);
        timer.time_parts(duration, duration, &report_progress)?;
        if self.run_count.is_none()
            && timer.is_faster_than(self.get_remaining_time(MAX_EXACT_COUNT))
        {
            let count = |watch: &Watch| solver.clone().watch(watch).count(self.problem);
            return solver
                .watch
                .for_at_most(self.get_remaining_time(1.0), count);
        }
        Ok(None)
    }

    fn make_runs(&self, solver: &Solver, pilot: &Pilot) -> Result<Moments, Error> {
        let end_fraction = (self.get_elapsed_fraction() + MIN_RUN_PHASE).max(1.0);
        let should_continue = |finished_runs| {
            self.report_progress(finished_runs);
            self.run_count.is_some() || self.get_elapsed_fraction() < end_fraction
        };
        Ok(sum_runs(
            pilot,
            self.run_count.unwrap_or(u64::MAX),
            self.seed,
            &solver.crew()?,
            &solver.watch,
            should_continue,
        ))
    }

    fn report_progress(&self, finished_runs: u64) {
        let fraction = match self.run_count {
            Some(run_count) => finished_runs as f64 / run_count as f64,
            None => self.get_elapsed_fraction(),
        };
        (self.solver.watch).advance_to((fraction * PROGRESS_STEPS as f64) as u64);
    }

    fn get_elapsed_fraction(&self) -> f64 {
        self.start.elapsed().div_duration_f64(self.time)
    }

    /// The time from now until `fraction` of the time limit has passed.
    fn get_timeout(&self, fraction: f64) -> Duration {
        match self.run_count {
            Some(_) => Duration::MAX,
            None => scale_duration(self.time, fraction).saturating_sub(self.start.elapsed()),
        }
    }

    /// `fraction` of the time that remains.
    fn get_remaining_time(&self, fraction: f64) -> Duration {
        scale_duration(self.get_timeout(1.0).min(self.time), fraction)
    }

    /// The work that one core does in `fraction` of the time limit.
    fn get_work_budget(&self, fraction: f64) -> Cost {
        Cost((1e9 * self.time.as_secs_f64() * fraction) as u64).min(Cost::ENDLESS)
    }
}

fn scale_duration(duration: Duration, factor: f64) -> Duration {
    Duration::try_from_secs_f64(duration.as_secs_f64() * factor).unwrap_or(Duration::MAX)
}
