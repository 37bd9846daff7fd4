//! The coverage test: whether runs reach the witnesses of the seeded search, which is independent of their
//! proposal distribution.
//!
//! For each witness, a conditional run is made: one of the runs that happen to find it, however rare those are.
//! The *rarity* of the witness is that run's total over the mean total. It is high if runs seldom find it.
//!
//! The rarities also calibrate the confidence interval. Runs that seldom find some solution cluster agree with
//! each other until one finds it. But the mean rarity of all solutions is 1 plus the true relative variance of
//! a run, and the seeded search finds rare solutions more often than a uniform sample would.

use std::task::Poll;

use crate::board::{OpenBoard, Problem};
use crate::engine::particles::{MAX_RARITY, Pilot};
use crate::engine::portfolio;
use crate::search::{Cost, Effort};
use crate::solver::Solver;
use crate::types::Error;
use crate::util::Random;

/// The number of conditional runs. If the witnesses are fewer than the minimum, they are reused.
const MIN_RUN_COUNT: usize = 8;
const MAX_RUN_COUNT: usize = 64;

#[derive(Debug, PartialEq)]
pub enum Coverage {
    /// A run at the pilot's scale has at least this relative variance, however well some runs agree.
    Passed {
        min_variance: f64,
    },
    Failed,
    /// No witness was found within the budget.
    Inconclusive,
}

pub struct CoverageTest<'a> {
    solver: &'a Solver,
    problem: &'a Problem,
    /// `None` if too many queens are left for an exact search.
    open: Option<&'a OpenBoard>,
    /// The row of every column's queen in each witness.
    pub(super) witnesses: Vec<Vec<u32>>,
    /// What the search for more witnesses may still spend.
    search_budget: Cost,
}

impl<'a> CoverageTest<'a> {
    pub fn new(
        solver: &'a Solver,
        problem: &'a Problem,
        open: Option<&'a OpenBoard>,
        search_budget: Cost,
    ) -> Self {
        Self {
            solver,
            problem,
            open,
            witnesses: Vec::new(),
            search_budget,
        }
    }

    /// Tests the runs of a converged `pilot`, and deducts the cost from `work_budget`. It uses the witnesses of
    /// earlier calls, and adds more while it has too few or has spent less than `target_cost`.
    pub fn test_runs(
        &mut self,
        pilot: &Pilot,
        target_cost: Cost,
        work_budget: &mut Cost,
    ) -> Result<Coverage, Error> {
        let random = &mut Random::new(pilot.scale as u64);
        let reserved_budget = work_budget.less(target_cost);
        let mut rarities = Vec::new();
        for index in 0..MAX_RUN_COUNT {
            let needs_run = index < MIN_RUN_COUNT;
            if index == self.witnesses.len() && (needs_run || *work_budget > reserved_budget) {
                self.add_witness(work_budget)?;
            }
            if self.witnesses.is_empty() {
                return Ok(Coverage::Inconclusive);
            }
            if index >= self.witnesses.len() && !needs_run {
                break;
            }
            let result = pilot.particles.run_conditionally(
                &self.witnesses[index % self.witnesses.len()],
                pilot.scale,
                random,
                &self.solver.watch,
            )?;
            *work_budget = work_budget.less(result.cost);
            let rarity = libm::exp(result.ln_total - pilot.moments.ln_mean());
            if rarity >= MAX_RARITY {
                return Ok(Coverage::Failed);
            }
            rarities.push(rarity);
        }
        let mean_rarity = rarities.iter().sum::<f64>() / rarities.len() as f64;
        Ok(Coverage::Passed {
            min_variance: (mean_rarity - 1.0).max(0.0),
        })
    }

    /// Adds a witness if one is found within the budgets.
    fn add_witness(&mut self, work_budget: &mut Cost) -> Result<(), Error> {
        let seed = self.witnesses.len() as u64;
        let witness = match self.open {
            _ if self.search_budget.min(*work_budget) == Cost(0) => None,
            Some(open) => self.search_witness(open, seed, work_budget)?,
            None => match self.solver.by_local_search(self.problem, seed) {
                Err(Error::Undecided { .. }) => None,
                result => result?,
            },
        };
        self.witnesses.extend(witness);
        Ok(())
    }

    /// The first witness may come from any search, so that one is found wherever `solve` is fast. Later ones come
    /// only from the seeded searches, as the others would find the same solution again.
    fn search_witness(
        &mut self,
        open: &OpenBoard,
        seed: u64,
        work_budget: &mut Cost,
    ) -> Result<Option<Vec<u32>>, Error> {
        let effort = Effort::new(self.solver.backend()?, 1, &self.solver.watch);
        let mut search = effort.search(async |effort| match seed {
            0 => portfolio::seeded(open, seed, &effort).await,
            _ => portfolio::seeded_alone(open, seed, &effort).await,
        });
        let poll = search.advance(self.search_budget.min(*work_budget))?;
        self.search_budget = self.search_budget.less(search.spent());
        *work_budget = work_budget.less(search.spent());
        Ok(match poll {
            Poll::Ready(Some(witness)) => {
                Some(self.problem.completed(&open.columns, witness.into_rows()))
            }
            _ => None,
        })
    }
}
