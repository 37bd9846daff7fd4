//! A count that stops at a limit.
//!
//! Enumeration reaches a small limit at once, where one unit of a full count may take minutes. The full count reaches
//! a large limit far sooner. So the two are interleaved, in time slices that double, and the first to finish answers.

use std::ops::ControlFlow::Continue;
use std::task::Poll;
use std::time::{Duration, Instant};

use super::devices::{Gpus, MIN_TIME_FOR_GPU, intern_device_names};
use super::plan::Plan;
use super::queue::PieceQueue;
use super::{Count, pieces};
use crate::board::{OpenBoard, Problem};
use crate::engine::fewest::Wish;
use crate::engine::portfolio;
use crate::search::{Cost, Effort};
use crate::solver::{Listing, Solver, choice};
use crate::storage::PieceResults;
use crate::types::{Engine, Error, Job, Kernel, limits};
use crate::util::{Crew, Watch};

/// Most limits are reached in this first slice, before the full count is set up.
const FIRST_ENUMERATION_SLICE: Cost = Cost::millis(50);

/// Enumeration takes at least this long for a solution, and typically four times as long. So the full count may
/// first have this much for each solution of the limit, and delays the enumeration little.
const MIN_SOLUTION_TIME: Duration = Duration::from_nanos(250);

impl Solver {
    /// The number of boards, or `limit` if there are so many. It takes up to 128 queens to place if the engine
    /// is `auto` or `fewest`, and saves no progress.
    ///
    /// ```
    /// use queens::{Problem, Solver, Square};
    ///
    /// let puzzle = Problem::new(6).with_queens([Square::new(1, 0)])?;
    /// assert_eq!(Solver::new().count_up_to(&puzzle, 2)?.boards, 1);
    /// assert_eq!(Solver::new().count_up_to(&Problem::new(100), 2)?.boards, 2);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::count`].
    pub fn count_up_to(&self, problem: &Problem, limit: u64) -> Result<Count, Error> {
        let start = Instant::now();
        choice::admit(self.engine, Job::Count, problem)?;
        let gpus = Gpus::select(self)?;
        self.watch.start(0, 0);
        match self.engine {
            Engine::Auto | Engine::Fewest => self.interleave_counts(problem, limit, &gpus),
            // A unit of these may take days, and their solutions come one by one anyway.
            Engine::Textbook | Engine::Backtrack => {
                Ok(self.plain_count(self.by_listing(problem, limit)?, self.engine, start))
            }
            _ => PieceCount::new(self, problem, limit, &self.watch)?.run(
                &self.crew_for(self.engine, problem)?,
                &gpus,
                &self.watch,
                start,
            ),
        }
    }

    fn interleave_counts(
        &self,
        problem: &Problem,
        limit: u64,
        gpus: &Gpus,
    ) -> Result<Count, Error> {
        let start = Instant::now();
        limits::COUNT_UP_TO.admit(problem.queens_left())?;
        let open = OpenBoard::new(problem);
        let crew = self.crew_for(Engine::Fewest, problem)?;
        let wish = Wish {
            enough: limit,
            cheap: Cost(0),
            keeps_boards: false,
        };
        let effort = Effort::new(self.backend()?, crew.threads(), &self.watch);
        let mut enumeration =
            effort.search(async |effort| portfolio::all(&open, wish, &effort).await);
        let mut enumeration_slice = FIRST_ENUMERATION_SLICE;
        let mut min_count_slice = MIN_SOLUTION_TIME.mul_f64(limit as f64 / crew.threads() as f64);
        let mut piece_count = None;
        loop {
            let slice_start = Instant::now();
            if let Poll::Ready(harvest) =
                crew.install(|_| enumeration.advance(enumeration_slice))?
            {
                return Ok(self.plain_count(harvest.solutions.min(limit), Engine::Fewest, start));
            }
            let count_slice = slice_start
                .elapsed()
                .max(std::mem::take(&mut min_count_slice));
            let count_cost =
                Cost(count_slice.as_nanos().try_into().unwrap_or(u64::MAX)) * crew.threads();
            enumeration_slice = enumeration_slice.max(count_cost) * 2;
            if problem.queens_left() > limits::COUNT.most {
                continue;
            }
            let no_gpus = Gpus::default();
            let gpus = if count_slice < MIN_TIME_FOR_GPU {
                &no_gpus
            } else {
                gpus
            };
            // The plan may take long too, so it is made within the slice.
            let count_pieces = |watch: &Watch| {
                let piece_count = match &mut piece_count {
                    Some(piece_count) => piece_count,
                    None => piece_count.insert(PieceCount::new(self, problem, limit, watch)?),
                };
                piece_count.run(&crew, gpus, watch, start)
            };
            if let Some(count) = self.watch.for_at_most(count_slice, count_pieces)? {
                return Ok(count);
            }
        }
    }

    /// A count that no pieces were cut for.
    pub(in crate::solver) fn plain_count(
        &self,
        boards: u64,
        engine: Engine,
        start: Instant,
    ) -> Count {
        Count {
            boards: boards.into(),
            unique: None,
            half_turn: None,
            quarter_turn: None,
            engine,
            kernel: if engine.uses_kernel() {
                self.chosen_kernel()
            } else {
                Kernel::Portable
            },
            threads: if engine.uses_threads() {
                self.thread_count()
            } else {
                1
            },
            devices: intern_device_names([]),
            recounted_unit_count: 0,
            elapsed: start.elapsed(),
        }
    }

    fn by_listing(&self, problem: &Problem, limit: u64) -> Result<u64, Error> {
        let listing = Listing {
            unique: false,
            limit: Some(limit),
        };
        let mut boards = 0;
        self.list(problem, listing, |_| {
            boards += 1;
            Continue(())
        })?;
        Ok(boards)
    }
}

/// A count by pieces that ends at a limit. It keeps its finished pieces when it is cancelled.
struct PieceCount {
    solver: Solver,
    plan: Plan,
    queue: PieceQueue,
    limit: u64,
}

impl PieceCount {
    /// `watch` can cancel the planning.
    fn new(solver: &Solver, problem: &Problem, limit: u64, watch: &Watch) -> Result<Self, Error> {
        let plan = Plan::new(&solver.clone().watch(watch), problem)?;
        let pending = (0..plan.pieces.count()).collect();
        let queue = PieceQueue::new(plan.pieces, pending, PieceResults::new(), &solver.watch)
            .with_limit(limit);
        queue.reset_progress();
        Ok(Self {
            solver: solver.clone(),
            plan,
            queue,
            limit,
        })
    }

    fn run(&self, crew: &Crew, gpus: &Gpus, watch: &Watch, start: Instant) -> Result<Count, Error> {
        self.queue.set_parent_watch(watch);
        pieces::count(&self.plan, &self.queue, crew, gpus, || ())?;
        let total = self.queue.get_total().min(self.limit.into()) as u64;
        Ok(Count {
            devices: self.queue.list_devices(),
            recounted_unit_count: self.queue.get_recounted_unit_count(),
            ..self
                .solver
                .plain_count(total, self.plan.scheme.engine(), start)
        })
    }
}
