//! The steps of the tutorial's search.

use crate::types::Square;

/// One step of [`Solver::trace`](crate::Solver::trace).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step<'a> {
    /// The square is safe, and gets a queen.
    Place(Square),
    /// The square can't have a queen.
    Reject {
        /// The square that was tried.
        square: Square,
        /// A queen that attacks it, or `None` if it is blocked.
        by: Option<Square>,
    },
    /// The search is done with this queen, and takes her back.
    Remove(Square),
    /// The board is full. These are its [positions](crate::Board::positions).
    Solution(&'a [u32]),
}

/// How much a search has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The squares that were placed on or rejected.
    pub tried: u64,
    /// The queens placed.
    pub placed: u64,
    /// The full boards.
    pub solutions: u64,
}

impl Tally {
    /// Counts one more step.
    pub fn add(&mut self, step: Step) {
        self.tried += u64::from(matches!(step, Step::Place(_) | Step::Reject { .. }));
        self.placed += u64::from(matches!(step, Step::Place(_)));
        self.solutions += u64::from(matches!(step, Step::Solution(_)));
    }
}
