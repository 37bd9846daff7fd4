//! Every board, in order.

mod chunks;
mod maker;
mod solutions;
mod write;

use std::ops::ControlFlow;

pub(super) use chunks::Chunks;
pub use solutions::{Solutions, TrySolutions};

use super::Solver;
use crate::board::{Board, Problem};
use crate::types::Error;

/// Which boards a list holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// Only the first of each class under rotation and reflection.
    pub unique: bool,
    /// At most this many.
    pub limit: Option<u64>,
}

impl Solver {
    /// Visits the boards in order, on the calling thread, until `visit` breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use queens::{Listing, Problem, Solver};
    ///
    /// let mut boards = Vec::new();
    /// Solver::new().list(&Problem::new(5), Listing { unique: true, limit: None }, |board| {
    ///     boards.push(board.to_string());
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(boards, ["1 3 5 2 4", "2 5 3 1 4"]);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] above [`limits::LIST`](crate::limits::LIST),
    /// [`Error::UniqueNeedsEmptyBoard`], and otherwise as for [`Solver::solve`].
    pub fn list(
        &self,
        problem: &Problem,
        listing: Listing,
        mut visit: impl FnMut(&Board) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        Solutions::new(self, problem, listing)?.visit(&mut visit)
    }

    /// The boards in order. Work begins with the first call of `next`, stays a little ahead of it, and
    /// stops when the iterator is dropped.
    ///
    /// If the solver has a [`Watch`](crate::Watch) that may be cancelled, use [`Solver::try_solutions`].
    ///
    /// ```
    /// use queens::{Problem, Solver};
    ///
    /// let mut boards = Solver::new().solutions(&Problem::new(30))?;
    /// assert_eq!(boards.next(), queens::first(30)?);
    /// assert_eq!(Solver::new().solutions(&Problem::new(8))?.filter(|board| board[0] == 0).count(), 4);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::list`].
    pub fn solutions(&self, problem: &Problem) -> Result<Solutions, Error> {
        Solutions::new(self, problem, Listing::default())
    }

    /// As [`Solver::solutions`], for any [`Listing`]. If the job is cancelled, the last item is
    /// [`Error::Cancelled`], so a list that was cut short can't pass for a whole one.
    ///
    /// ```
    /// use queens::{Board, Listing, Problem, Solver};
    ///
    /// let unique = Listing { unique: true, limit: None };
    /// let boards = Solver::new().try_solutions(&Problem::new(8), unique)?;
    /// assert_eq!(boards.collect::<Result<Vec<Board>, _>>()?.len(), 12);
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::list`].
    pub fn try_solutions(
        &self,
        problem: &Problem,
        listing: Listing,
    ) -> Result<TrySolutions, Error> {
        Ok(TrySolutions(Solutions::new(self, problem, listing)?))
    }
}
