//! Where the solutions of a sample come from: an enumeration of all, or runs.

use std::ops::Range;

use super::Fairness;
use super::solution_index::SolutionIndex;
use crate::board::{OpenBoard, Problem, WideBoard};
use crate::engine::particles::{Particles, Pilot, PilotParams, PilotStatus, RejectionParams};
use crate::search::Cost;
use crate::solver::estimate::{SamplingStrategy, StrategyOptions};
use crate::solver::{Solver, choice};
use crate::types::Error;
use crate::util::{Cancelled, Produced, Producer, Random, Watch};

/// Each of these makes a task of a few milliseconds: columns copied from an index, or the cost of runs.
const TASK_COLUMNS: u64 = 4_000;
const TASK_COST: Cost = Cost::millis(2);

pub enum SampleSource {
    Index(SolutionIndex),
    Runs {
        particles: Particles,
        rejection: RejectionParams,
        fairness: Fairness,
    },
}

impl SampleSource {
    pub fn select(
        solver: &Solver,
        problem: &Problem,
        allows_approximate: bool,
    ) -> Result<Self, Error> {
        if choice::is_quick_to_list(problem) {
            return SolutionIndex::from_listing(solver, problem).map(Self::Index);
        }
        let strategy = if problem.is_empty() {
            run_empty_board_pilot(solver, problem)?
        } else {
            let options = StrategyOptions {
                stores_solutions: true,
                uses_unverified_runs: allows_approximate,
                ..StrategyOptions::new(problem)
            };
            solver.select_strategy(problem, options)?
        };
        let (pilot, min_variance, fairness) = match strategy {
            SamplingStrategy::Exact(all) if all.solutions == 0 => {
                return Ok(Self::Index(SolutionIndex::empty()));
            }
            SamplingStrategy::Exact(all) => {
                return Ok(Self::Index(SolutionIndex::from_solutions(
                    OpenBoard::new(problem),
                    &all,
                )));
            }
            SamplingStrategy::Verified {
                pilot,
                min_variance,
            } => (pilot, min_variance, Fairness::Nearly),
            SamplingStrategy::Unverified(_) if !allows_approximate => {
                return Err(Error::NoFairSample);
            }
            SamplingStrategy::Unverified(pilot) if pilot.moments.survivors == 0 => {
                return Err(Error::NoApproximateSample);
            }
            SamplingStrategy::Unverified(pilot) => (pilot, 0.0, Fairness::Approximate),
        };
        Ok(Self::Runs {
            rejection: RejectionParams::new(&pilot, min_variance),
            particles: pilot.particles,
            fairness,
        })
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Index(index) if index.is_empty())
    }

    pub fn fairness(&self) -> Fairness {
        match self {
            Self::Index(_) => Fairness::Exact,
            Self::Runs { fairness, .. } => *fairness,
        }
    }
}

/// Runs on an empty board need no coverage test.
fn run_empty_board_pilot(solver: &Solver, problem: &Problem) -> Result<SamplingStrategy, Error> {
    let particles = Particles::light(&WideBoard::new(problem), solver.backend()?, &solver.watch)?;
    let mut pilot = Pilot::new(
        particles,
        PilotParams::for_rejection(problem.side() as usize),
    );
    Ok(match pilot.finish(&solver.watch)? {
        PilotStatus::Converged => SamplingStrategy::Verified {
            pilot,
            min_variance: 0.0,
        },
        _ => SamplingStrategy::Unverified(pilot),
    })
}

pub struct SampleProducer {
    /// By columns.
    pub problem: Problem,
    pub source: SampleSource,
    pub seed: u64,
}

impl SampleProducer {
    /// The number of solutions in one task.
    pub fn compute_task_size(&self) -> u64 {
        let size = match &self.source {
            SampleSource::Index(_) => TASK_COLUMNS / u64::from(self.problem.side().max(1)),
            SampleSource::Runs { rejection, .. } => TASK_COST.0 / rejection.run_cost.0.max(1),
        };
        size.max(1)
    }
}

impl Producer for SampleProducer {
    /// Indices in the sample.
    type Task = Range<u64>;
    type Output = Vec<Vec<u32>>;

    fn produce(&self, indices: Range<u64>, watch: &Watch) -> Result<Produced<Self>, Cancelled> {
        // Each solution has its own random stream, so it does not depend on how the work is divided.
        let streams = indices.map(|index| Random::stream(self.seed, index));
        let solutions: Result<_, _> = match &self.source {
            SampleSource::Index(index) => streams
                .map(|mut random| index.draw_solution(&self.problem, &mut random, watch))
                .collect(),
            SampleSource::Runs {
                particles,
                rejection,
                ..
            } => {
                let mut run = particles.create_runner();
                streams
                    .map(|mut random| {
                        let rows = rejection.draw_solution(&mut run, &mut random, watch)?;
                        Ok(self.problem.completed(particles.columns(), rows))
                    })
                    .collect()
            }
        };
        Ok(Produced {
            output: solutions?,
            rest: Vec::new(),
        })
    }
}
