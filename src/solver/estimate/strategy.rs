//! Selects how the solutions of a partial board are sampled or their number is estimated.
//!
//! 1. A short exact search.
//! 2. Pilot runs, with belief propagation if light particles don't converge.
//! 3. A longer exact search, if the pilot suggests few solutions.
//! 4. The [coverage test](super::coverage). After a failure, the pilot resumes with a larger population.
//!
//! All steps share one budget of counted work on one thread, so without a timeout the result is the same on
//! every machine.

use std::time::Duration;

use super::blocking::Blocking;
use super::coverage::{Coverage, CoverageTest};
use super::enumeration::Enumeration;
use crate::board::{OpenBoard, Problem, Vacant, WideBoard};
use crate::engine::fewest::Harvest;
use crate::engine::particles::{Particles, Pilot, PilotParams, PilotStatus};
use crate::search::matching::Matching;
use crate::search::{Cost, Effort};
use crate::solver::Solver;
use crate::types::Error;
use crate::util::{Cancelled, Moments, Watch};

/// The work budget for up to [`BUDGET_QUEEN_COUNT`] unplaced queens. It grows in proportion above that.
const DEFAULT_WORK_BUDGET: Cost = Cost::millis(6_000);
const BUDGET_QUEEN_COUNT: usize = 100;

/// Shares of the work budget, as divisors.
const SHORT_SEARCH_DIVISOR: usize = 100;
const PILOT_SCALE_DIVISOR: usize = 60;
const FIRST_PILOT_DIVISOR: usize = 24;
const WITNESS_SEARCH_DIVISOR: usize = 4;
const COVERAGE_DIVISOR: usize = 24;
/// Few solutions tend to form distant clusters, so they get a longer coverage test.
const THOROUGH_COVERAGE_DIVISOR: usize = 6;

/// Belief propagation is faster than light runs that cost more than this for each pair of open columns.
const MAX_LIGHT_RUN_COST: Cost = Cost(1_000);

/// The pilot's scale grows by this factor after a failed coverage test.
const COVERAGE_SCALE_FACTOR: usize = 4;

pub enum SamplingStrategy {
    /// The exact search has found all solutions.
    Exact(Harvest),
    /// The runs have passed the coverage test, which gave a lower limit for their relative variance.
    Verified { pilot: Pilot, min_variance: f64 },
    /// The runs are unbiased, but they may miss solution clusters, so their variance is unknown.
    Unverified(Pilot),
}

#[derive(Clone, Copy)]
pub struct StrategyOptions {
    pub work_budget: Cost,
    /// After this time, the runs are unverified.
    pub timeout: Duration,
    pub stores_solutions: bool,
    /// If not, no work is spent on tuning runs that can't be verified.
    pub uses_unverified_runs: bool,
}

impl StrategyOptions {
    /// The options for a job with no time limit. They can't depend on the size of a sample, because a longer
    /// one must start with the solutions of a shorter one.
    pub fn new(problem: &Problem) -> Self {
        let queen_count = BUDGET_QUEEN_COUNT.max(problem.queens_left() as usize);
        Self {
            work_budget: DEFAULT_WORK_BUDGET * queen_count / BUDGET_QUEEN_COUNT,
            timeout: Duration::MAX,
            stores_solutions: false,
            uses_unverified_runs: true,
        }
    }
}

impl Solver {
    pub(in crate::solver) fn select_strategy(
        &self,
        problem: &Problem,
        options: StrategyOptions,
    ) -> Result<SamplingStrategy, Error> {
        let infeasible = SamplingStrategy::Exact(Harvest {
            is_complete: true,
            ..Harvest::default()
        });
        if problem.conflict().is_some() {
            return Ok(infeasible);
        }
        let wide = WideBoard::new(problem);
        let matching = match Matching::new(&wide, &self.watch)? {
            Some(matching) if !matching.lacks_diagonals(&wide, &self.watch)? => matching,
            _ => return Ok(infeasible),
        };
        let board = matching.usable(&wide);
        let mut selector = StrategySelector::new(self, problem, &board, options)?;
        let run_steps = |watch: &Watch| selector.run_steps(&self.clone().watch(watch));
        let verdict = self.watch.for_at_most(options.timeout, run_steps)?;
        Ok(match verdict {
            Some(Verdict::Exact(solutions)) => SamplingStrategy::Exact(solutions),
            Some(Verdict::Covered { min_variance }) if !selector.is_heavily_blocked => {
                SamplingStrategy::Verified {
                    pilot: selector.pilot,
                    min_variance,
                }
            }
            _ => SamplingStrategy::Unverified(selector.pilot),
        })
    }
}

pub(super) enum Verdict {
    Exact(Harvest),
    Covered { min_variance: f64 },
    Unknown,
}

pub(super) struct StrategySelector<'a, B> {
    problem: &'a Problem,
    /// The problem with only its usable squares free.
    board: &'a B,
    options: StrategyOptions,
    is_heavily_blocked: bool,
    remaining_budget: Cost,
    pub pilot: Pilot,
    can_switch_to_beliefs: bool,
}

impl<'a, B: Vacant> StrategySelector<'a, B> {
    pub fn new(
        solver: &Solver,
        problem: &'a Problem,
        board: &'a B,
        options: StrategyOptions,
    ) -> Result<Self, Error> {
        let queen_count = board.columns().len();
        let can_switch_to_beliefs = board.side() <= Particles::MAX_SIDE;
        let mut params = build_pilot_params(queen_count, options);
        if can_switch_to_beliefs {
            params.max_run_cost = MAX_LIGHT_RUN_COST * queen_count.pow(2);
        }
        let particles = Particles::light(board, solver.backend()?, &solver.watch)?;
        Ok(Self {
            problem,
            board,
            options,
            is_heavily_blocked: Blocking::new(problem, board).is_heavy(),
            remaining_budget: options.work_budget,
            pilot: Pilot::new(particles, params),
            can_switch_to_beliefs,
        })
    }

    fn run_steps(&mut self, solver: &Solver) -> Result<Verdict, Error> {
        let work_budget = self.options.work_budget;
        let has_exact_search = self.problem.queens_left() <= OpenBoard::CAPACITY;
        let open = has_exact_search.then(|| OpenBoard::of(self.board));
        let effort = Effort::new(solver.backend()?, 1, &solver.watch);
        let mut enumeration =
            Enumeration::new(open.as_ref(), self.options.stores_solutions, &effort);

        let short_search = work_budget / SHORT_SEARCH_DIVISOR;
        if let Some(solutions) = enumeration.advance(short_search, &mut self.remaining_budget)? {
            return Ok(Verdict::Exact(solutions));
        }

        self.start_pilot(&solver.watch)?;

        let long_search = match self.is_heavily_blocked {
            true => work_budget * 3 / 4,
            false => work_budget / 2,
        };
        let are_few = is_mean_below(
            self.pilot.moments,
            enumeration.estimate_capacity(long_search),
        );
        if are_few
            && let Some(solutions) = enumeration.advance(long_search, &mut self.remaining_budget)?
        {
            return Ok(Verdict::Exact(solutions));
        }
        drop(enumeration);

        if self.is_heavily_blocked && !self.options.uses_unverified_runs {
            return Ok(Verdict::Unknown);
        }
        self.verify_runs(solver, open.as_ref(), are_few)
    }

    /// Runs the pilot far enough to suggest the number of solutions. Light runs that can be replaced have a low
    /// cost limit, so their pilot is short.
    fn start_pilot(&mut self, watch: &Watch) -> Result<(), Cancelled> {
        if self.can_switch_to_beliefs
            && self.pilot.advance(&mut self.remaining_budget, watch)? == PilotStatus::Failed
        {
            self.switch_to_beliefs(watch)?;
        }
        let allowance = self.remaining_budget / FIRST_PILOT_DIVISOR;
        let mut unspent = allowance;
        self.pilot.advance(&mut unspent, watch)?;
        self.remaining_budget = self.remaining_budget.less(allowance) + unspent;
        Ok(())
    }

    /// Finishes the pilot, and enlarges its population until the runs pass the coverage test.
    pub fn verify_runs(
        &mut self,
        solver: &Solver,
        open: Option<&OpenBoard>,
        are_solutions_few: bool,
    ) -> Result<Verdict, Error> {
        let watch = &solver.watch;
        let search_budget = self.options.work_budget / WITNESS_SEARCH_DIVISOR;
        let mut test = CoverageTest::new(solver, self.problem, open, search_budget);
        let target_cost = match are_solutions_few {
            true => self.options.work_budget / THOROUGH_COVERAGE_DIVISOR,
            false => self.options.work_budget / COVERAGE_DIVISOR,
        };
        loop {
            let budget = &mut self.remaining_budget;
            match self.pilot.advance(budget, watch)? {
                PilotStatus::Converged => match test.test_runs(&self.pilot, target_cost, budget)? {
                    Coverage::Passed { min_variance } => {
                        return Ok(Verdict::Covered { min_variance });
                    }
                    Coverage::Failed
                        if self.pilot.multiply_scale(COVERAGE_SCALE_FACTOR, *budget) => {}
                    _ => return Ok(Verdict::Unknown),
                },
                PilotStatus::Failed if self.switch_to_beliefs(watch)? => {}
                _ => return Ok(Verdict::Unknown),
            }
        }
    }

    /// Restarts the pilot with belief-guided particles. Returns `false` if it has them already or can't have them.
    fn switch_to_beliefs(&mut self, watch: &Watch) -> Result<bool, Cancelled> {
        if !std::mem::take(&mut self.can_switch_to_beliefs) {
            return Ok(false);
        }
        let params = PilotParams {
            initial_scale: 2,
            ..build_pilot_params(self.board.columns().len(), self.options)
        };
        self.pilot = Pilot::new(Particles::belief_guided(self.board, watch)?, params);
        Ok(true)
    }
}

fn build_pilot_params(queen_count: usize, options: StrategyOptions) -> PilotParams {
    PilotParams {
        scale_budget: options.work_budget.min(DEFAULT_WORK_BUDGET) / PILOT_SCALE_DIVISOR,
        max_run_cost: Cost::ENDLESS,
        ..PilotParams::for_rejection(queen_count)
    }
}

/// Runs that found no solution have a mean of 0.
fn is_mean_below(moments: Moments, limit: f64) -> bool {
    moments.survivors == 0 || moments.ln_mean() < libm::log(limit)
}
