//! Random solutions, each equally likely.

mod solution_index;
mod source;

use std::fmt;
use std::ops::Range;

use source::{SampleProducer, SampleSource};

use super::{Solver, choice};
use crate::board::{Board, Problem};
use crate::types::{Error, Order};
use crate::util::{InOrder, Watch};

/// How close a [`Solver::sample`] is to uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fairness {
    /// The solutions are drawn from an enumeration of all.
    Exact,
    /// They come from sequential Monte Carlo, with a bias that is measured to be negligible.
    Nearly,
    /// They come from runs that may miss whole clusters of solutions. Only [`Solver::sample_approximate`] gives this.
    Approximate,
}

/// The iterator of [`Solver::sample`]. It is empty if there is no solution, and ends early only
/// if the solver's [`Watch`] is cancelled, which [`Samples::finish`] tells.
#[must_use]
pub struct Samples {
    tasks: InOrder<SampleProducer>,
    ready: std::vec::IntoIter<Vec<u32>>,
    /// The indices in the sample that no task has yet.
    unassigned: Range<u64>,
    task_size: u64,
    finished_count: u64,
    was_cancelled: bool,
    order: Order,
    watch: Watch,
}

impl Solver {
    /// `count` solutions, drawn uniformly and independently.
    ///
    /// A seed gives the same solutions on any machine, and a longer sample starts with those of a shorter.
    ///
    /// ```
    /// use queens::{Fairness, Problem, Solver};
    ///
    /// let boards = Solver::new().sample(&Problem::new(40), 3, 7)?;
    /// assert_eq!(boards.fairness(), Fairness::Nearly);
    /// assert_eq!(boards.map(|board| board.side()).collect::<Vec<_>>(), [40; 3]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoFairSample`] if a partial board's solutions can't be enumerated, and it is heavily blocked or
    /// its runs fail their coverage test. Otherwise as for [`Solver::solve`], but the limit is
    /// [`limits::SAMPLE`](crate::limits::SAMPLE).
    pub fn sample(&self, problem: &Problem, count: u64, seed: u64) -> Result<Samples, Error> {
        self.start_sample(problem, count, seed, false)
    }

    /// The same solutions as [`Solver::sample`] where that succeeds. Where it rejects the problem, they have
    /// [`Fairness::Approximate`].
    ///
    /// # Errors
    ///
    /// [`Error::NoApproximateSample`] if no run finds a solution. Otherwise as for [`Solver::sample`], but never
    /// [`Error::NoFairSample`].
    pub fn sample_approximate(
        &self,
        problem: &Problem,
        count: u64,
        seed: u64,
    ) -> Result<Samples, Error> {
        self.start_sample(problem, count, seed, true)
    }

    fn start_sample(
        &self,
        problem: &Problem,
        count: u64,
        seed: u64,
        allows_approximate: bool,
    ) -> Result<Samples, Error> {
        choice::admit_to_particles(self.engine, problem, "draw a uniform sample")?;
        self.backend()?;
        self.watch.start(0, 0);
        let problem = problem.by_columns(self.order).into_owned();
        // The searches that select a source are not part of this job's progress.
        let solver = self
            .clone()
            .order(Order::Columns)
            .watch(&self.watch.child());
        let source = SampleSource::select(&solver, &problem, allows_approximate)?;
        let count = if source.is_empty() { 0 } else { count };
        let producer = SampleProducer {
            problem,
            source,
            seed,
        };
        self.watch.start(count, 0);
        Ok(Samples {
            task_size: producer.compute_task_size(),
            tasks: InOrder::new(producer, self.crew()?, &self.watch),
            ready: Vec::new().into_iter(),
            unassigned: 0..count,
            finished_count: 0,
            was_cancelled: false,
            order: self.order,
            watch: self.watch.clone(),
        })
    }
}

impl Samples {
    /// How close the sample is to uniform.
    pub fn fairness(&self) -> Fairness {
        self.tasks.producer().source.fairness()
    }

    /// Stops the work, and returns an error if it was cancelled.
    ///
    /// # Errors
    ///
    /// [`Error::Cancelled`] if cancellation ended the sample early.
    pub fn finish(self) -> Result<(), Error> {
        if self.was_cancelled {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}

impl Iterator for Samples {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        if self.ready.len() == 0 && !self.was_cancelled {
            let Self {
                unassigned,
                task_size,
                ..
            } = self;
            let next_task = |_: &SampleProducer| {
                let end = unassigned
                    .end
                    .min(unassigned.start.saturating_add(*task_size));
                Some(std::mem::replace(&mut unassigned.start, end)..end)
                    .filter(|task| !task.is_empty())
            };
            let solutions = self.tasks.next(next_task);
            self.was_cancelled = solutions.is_err();
            self.ready = solutions.ok()??.into_iter();
            self.finished_count += self.ready.len() as u64;
            self.watch.advance_to(self.finished_count);
            self.watch.set_boards(self.finished_count);
        }
        self.ready.next().map(|rows| Board::new(self.order, rows))
    }
}

impl fmt::Debug for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Samples")
            .field("fairness", &self.fairness())
            .finish_non_exhaustive()
    }
}
