//! A board to be filled.

use super::{Symmetry, check};
use crate::types::{Attack, Error, Fault, Order, Square, limits};

/// A square board, with any fixed queens and blocked squares.
///
/// ```
/// use queens::{Problem, Solver, Square};
///
/// let corner = Problem::new(8).with_queens([Square::new(0, 0)])?;
/// assert_eq!(Solver::new().count(&corner)?.boards, 4);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    side: u32,
    /// In order of column, then row; no repeats.
    queens: Vec<Square>,
    /// In reading order; no repeats.
    blocked: Vec<Square>,
}

impl Problem {
    /// An empty board.
    pub fn new(side: u32) -> Self {
        Self {
            side,
            queens: Vec::new(),
            blocked: Vec::new(),
        }
    }

    /// Adds fixed queens. Queens that attack each other are accepted, and leave no solution.
    ///
    /// # Errors
    ///
    /// [`Error::OffBoard`] or [`Error::QueenOnBlockedSquare`] for such a square, and
    /// [`Error::TooLarge`] if the side is over its limit.
    pub fn with_queens(mut self, squares: impl IntoIterator<Item = Square>) -> Result<Self, Error> {
        self.queens = squares.into_iter().chain(self.queens).collect();
        self.validated()
    }

    /// Adds squares on which no queen may stand. Queens still attack across them.
    ///
    /// # Errors
    ///
    /// As for [`Problem::with_queens`].
    pub fn with_blocked(
        mut self,
        squares: impl IntoIterator<Item = Square>,
    ) -> Result<Self, Error> {
        self.blocked = squares.into_iter().chain(self.blocked).collect();
        self.validated()
    }

    /// Takes the vectors as they are, which spares a copy of a very large board.
    pub(crate) fn from_parts(
        side: u32,
        queens: Vec<Square>,
        blocked: Vec<Square>,
    ) -> Result<Self, Error> {
        Self {
            side,
            queens,
            blocked,
        }
        .validated()
    }

    fn validated(self) -> Result<Self, Error> {
        let side = self.side;
        if !self.is_empty() {
            limits::GIVEN_SIDE.admit(side)?;
        }
        let mut squares = self.queens.iter().chain(&self.blocked);
        if let Some(&square) = squares.find(|square| square.row.max(square.column) >= side) {
            return Err(Error::OffBoard { square, side });
        }
        let problem = self.sorted();
        match problem
            .queens
            .iter()
            .find(|&&queen| problem.is_blocked(queen))
        {
            Some(&square) => Err(Error::QueenOnBlockedSquare(square)),
            None => Ok(problem),
        }
    }

    fn sorted(mut self) -> Self {
        self.queens.sort_unstable_by_key(|queen| queen.transposed());
        self.queens.dedup();
        self.blocked.sort_unstable();
        self.blocked.dedup();
        self
    }

    /// The number of rows and of columns.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// The fixed queens, from the left.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// The blocked squares, in reading order.
    pub fn blocked(&self) -> &[Square] {
        &self.blocked
    }

    /// Whether `square` is blocked.
    pub fn is_blocked(&self, square: Square) -> bool {
        self.blocked.binary_search(&square).is_ok()
    }

    /// Whether a fixed queen stands on `square`.
    pub fn has_queen(&self, square: Square) -> bool {
        self.queens
            .binary_search_by_key(&square.transposed(), |queen| queen.transposed())
            .is_ok()
    }

    /// Whether the board has no fixed queen and no blocked square.
    pub fn is_empty(&self) -> bool {
        self.queens.is_empty() && self.blocked.is_empty()
    }

    /// How many queens a solution adds.
    pub fn queens_left(&self) -> u32 {
        (self.side as usize).saturating_sub(self.queens.len()) as u32
    }

    /// Two fixed queens that attack each other, if there are any.
    pub fn conflict(&self) -> Option<Attack> {
        self.conflicts().next()
    }

    /// For each fixed queen and each line on which an earlier one stands, the two queens.
    pub fn conflicts(&self) -> impl Iterator<Item = Attack> + '_ {
        check::attacks(self)
    }

    /// Why the fixed queens are not a whole solution, or `None` if they are. Takes linear time.
    pub fn fault(&self) -> Option<Fault> {
        check::fault(self)
    }

    pub(crate) fn image(&self, symmetry: Symmetry) -> Self {
        let map = |squares: &[Square]| {
            squares
                .iter()
                .map(|&s| symmetry.apply(s, self.side))
                .collect()
        };
        Self {
            side: self.side,
            queens: map(&self.queens),
            blocked: map(&self.blocked),
        }
        .sorted()
    }

    /// The problem whose columns are this one's lines in `order`. Engines only fill columns.
    pub(crate) fn by_columns(&self, order: Order) -> std::borrow::Cow<'_, Self> {
        match order {
            Order::Columns => std::borrow::Cow::Borrowed(self),
            Order::Rows => std::borrow::Cow::Owned(self.image(Symmetry::TRANSPOSE)),
        }
    }
}
