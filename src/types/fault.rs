//! What keeps some queens from being a solution.

use std::fmt;

use super::{Direction, Square};

/// Two queens on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    /// The two queens, from the left.
    pub queens: [Square; 2],
    /// The line that they share.
    pub direction: Direction,
    /// The side of the board, which chess names depend on.
    pub side: u32,
}

/// Why a board is not a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Two queens attack each other.
    Attack(Attack),
    /// The queens are safe but too few. This is the first row and the first column without one.
    Missing(Square),
    /// A position is outside the board, whose size is stated.
    OutOfRange {
        /// The position as it was written.
        value: i64,
        /// The first valid position.
        min: u32,
        /// The last valid position.
        max: u32,
    },
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b] = self
            .queens
            .map(|queen| format!("{} ({queen})", queen.chess_name(self.side)));
        write!(f, "the queens on {a} and {b} share a {}", self.direction)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attack(attack) => attack.fmt(f),
            Self::Missing(Square { row, column }) => {
                write!(f, "column {} and row {} have no queen", column + 1, row + 1)
            }
            Self::OutOfRange { value, min, max } => {
                write!(f, "position {value} is outside the range {min} to {max}")
            }
        }
    }
}
