//! The jobs that end with one board.

use std::task::Poll;

use super::Solver;
use super::choice::{self, Finder};
use crate::board::{Board, OpenBoard, Problem, Vacant, WideBoard};
use crate::engine::repair::{self, Repair};
use crate::engine::textbook::Textbook;
use crate::engine::{backtrack, fewest, portfolio, triangles};
use crate::search::matching::Matching;
use crate::search::{Effort, Witness};
use crate::types::{Error, limits};

impl Solver {
    /// One board, as soon as possible, or `None` if it is proved that there is none.
    ///
    /// For an empty board up to N = 64 it is the first board, and above that one built by formula.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] above a [limit](crate::limits), and [`Error::Undecided`] if a large
    /// partial board defeats local search. Like every job, it also fails with
    /// [`Error::EngineCannot`], [`Error::KernelUnavailable`], [`Error::Threads`] or
    /// [`Error::Cancelled`].
    pub fn solve(&self, problem: &Problem) -> Result<Option<Board>, Error> {
        limits::SOLVE.admit(problem.side())?;
        self.find(problem, choice::finder_for_any(self.engine, problem)?)
    }

    /// A random board, the same for the same seed on any machine. Boards are not equally likely:
    /// for that there is [`Solver::sample`].
    ///
    /// ```
    /// use queens::{Problem, Solver};
    ///
    /// let board = Solver::new().random(&Problem::new(1000), 7)?.unwrap();
    /// assert_eq!(Problem::new(1000).with_queens(board.squares())?.fault(), None);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::solve`], with the limit [`limits::RANDOM`](crate::limits::RANDOM).
    pub fn random(&self, problem: &Problem, seed: u64) -> Result<Option<Board>, Error> {
        self.find(
            problem,
            choice::finder_for_seed(self.engine, problem, seed)?,
        )
    }

    /// Exactly the first board, however long that takes.
    ///
    /// # Errors
    ///
    /// As for [`Solver::solve`], with the limit [`limits::FIRST`](crate::limits::FIRST).
    pub fn first(&self, problem: &Problem) -> Result<Option<Board>, Error> {
        self.find(problem, choice::finder_for_first(self.engine, problem)?)
    }

    fn find(&self, problem: &Problem, finder: Finder) -> Result<Option<Board>, Error> {
        self.backend()?;
        self.watch.start(0, 0);
        let formula = Board::constructed(self.order, problem.side());
        if matches!(finder, Finder::Formula) || (problem.is_empty() && formula.is_none()) {
            return Ok(formula);
        }
        let problem = &*problem.by_columns(self.order);
        if problem.conflict().is_some() || (finder.is_alone() && self.is_hopeless(problem)?) {
            return Ok(None);
        }
        let rows = match finder {
            Finder::Textbook => Textbook::new(problem).first(&self.watch)?,
            Finder::Any | Finder::Seeded(_)
                if problem.is_empty() || problem.queens_left() > OpenBoard::CAPACITY =>
            {
                self.by_local_search(problem, finder.seed())?
            }
            _ => self.by_exact_search(finder, problem)?,
        };
        Ok(rows.map(|rows| Board::new(self.order, rows)))
    }

    /// The row of every column's queen. The fixed queens don't attack each other.
    pub(super) fn by_local_search(
        &self,
        problem: &Problem,
        seed: u64,
    ) -> Result<Option<Vec<u32>>, Error> {
        if let Some(rows) = self.by_greed(problem, seed)? {
            return Ok(Some(rows));
        }
        let board = &WideBoard::new(problem);
        let Some(matching) = &Matching::new(board, &self.watch)? else {
            return Ok(None);
        };
        if matching.lacks_diagonals(board, &self.watch)? {
            return Ok(None);
        }
        let effort = Effort::new(self.backend()?, 1, &self.watch);
        let mut search =
            effort.search(async |effort| repair::anneal(board, matching, seed, &effort).await);
        let queens_left = problem.queens_left();
        match search.advance(choice::patience_of_annealing(queens_left))? {
            Poll::Ready(rows) => Ok(Some(problem.completed(board.columns(), rows))),
            Poll::Pending => Err(Error::Undecided { queens_left }),
        }
    }

    fn by_greed(&self, problem: &Problem, seed: u64) -> Result<Option<Vec<u32>>, Error> {
        Ok(Repair::new(problem, seed, &self.watch)?
            .run(choice::greedy_swaps(problem), &self.watch)?)
    }

    fn by_exact_search(
        &self,
        finder: Finder,
        problem: &Problem,
    ) -> Result<Option<Vec<u32>>, Error> {
        if matches!(finder, Finder::Any | Finder::Seeded(_))
            && let Some(rows) = self.by_greed(problem, finder.seed())?
        {
            return Ok(Some(rows));
        }
        let open = &OpenBoard::new(problem);
        let crew = self.crew_for(self.engine, problem)?;
        let witness = match finder {
            Finder::Backtrack => backtrack::first(open, crew, &self.watch)?,
            _ => self.finish(&crew, async |effort| search(finder, open, &effort).await)?,
        };
        Ok(witness.map(|witness| problem.completed(&open.columns, witness.into_rows())))
    }
}

/// The searches that can pause.
pub(super) async fn search(finder: Finder, open: &OpenBoard, effort: &Effort) -> Option<Witness> {
    match finder {
        Finder::Any => portfolio::any(open, effort).await,
        Finder::Seeded(seed) => portfolio::seeded(open, seed, effort).await,
        Finder::AnyByFewest => fewest::any(open, 0, effort).await,
        Finder::FirstByFewest => portfolio::first_by_fewest(open, effort).await,
        Finder::Triangles => triangles::first(open, effort).await,
        _ => portfolio::first(open, effort).await,
    }
}
