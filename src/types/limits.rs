//! The largest input that each job takes. Anything larger is refused before work starts.

use super::Error;

/// An upper bound on one measure of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// The greatest value allowed.
    pub most: u32,
    /// What is bounded, as a message names it.
    pub measure: &'static str,
}

impl Limit {
    const fn new(most: u32, measure: &'static str) -> Self {
        Self { most, measure }
    }

    /// Passes `value` on if it is within the limit.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if it is not.
    pub fn admit(self, value: impl Into<u64>) -> Result<u32, Error> {
        let value = value.into();
        let admitted = u32::try_from(value)
            .ok()
            .filter(|&value| value <= self.most);
        admitted.ok_or(Error::TooLarge { value, limit: self })
    }
}

/// The side of an empty board to solve.
pub const SOLVE: Limit = Limit::new(1_000_000_000, "N");
/// The side of a random board.
pub const RANDOM: Limit = Limit::new(100_000_000, "N with a seed");
/// The side of a board with fixed queens or blocked squares, or of one to check.
pub const GIVEN_SIDE: Limit = Limit::new(100_000_000, "the side of a given board");
/// The side of a board that is written or read square by square, as a `matrix` or a `grid`.
pub const DRAWN_SIDE: Limit = Limit::new(20_000, "the side of a matrix or grid");
/// The queens and blocked squares of one `matrix` or `grid` that is read. They take 240 MB.
pub const DRAWN_MARKS: Limit = Limit::new(
    30_000_000,
    "the number of queens and blocked squares in a matrix or grid",
);
/// The elements of `blocked` in one JSON object. They take 240 MB.
pub const JSON_BLOCKED: Limit =
    Limit::new(30_000_000, "the number of blocked squares in a JSON object");
/// The bytes of one JSON object before, between or after the elements of `queens` and `blocked`.
pub const JSON_TEXT: Limit = Limit::new(
    16 << 20,
    "the length in bytes of a JSON object's keys and other fields",
);
/// The memory for the cells of one board that is not in a strict format: 4 bytes for a number, 8 more for a row,
/// and 8 plus its length for any other cell.
pub const BLOCK_BYTES: Limit = Limit::new(
    512 << 20,
    "the memory in bytes for a board in another program's notation",
);
/// The queens left to place in a search for the first board.
pub const FIRST: Limit = Limit::new(128, "the number of queens to place for a first board");
/// The queens left to place in a count.
pub const COUNT: Limit = Limit::new(32, "the number of queens to place in a count");
/// The same for a count that stops at a limit.
pub const COUNT_UP_TO: Limit =
    Limit::new(128, "the number of queens to place in a count with a limit");
/// The queens left to place in a list.
pub const LIST: Limit = Limit::new(32, "the number of queens to place in a list");
/// The side of a board whose search is traced.
pub const TRACE: Limit = Limit::new(32, "the side of a traced board");
/// The queens left to place in an estimate or a uniform sample.
pub const SAMPLE: Limit = Limit::new(
    1000,
    "the number of queens to place in an estimate or a sample",
);
/// The same, on a board with a side over 1,024.
pub const SAMPLE_SCATTERED: Limit = Limit::new(
    128,
    "the number of queens to place in an estimate or a sample on a side over 1024",
);
/// Worker threads.
pub const THREADS: Limit = Limit::new(4096, "the number of threads");

/// Up to this side, solving an empty board gives the first one.
pub const SOLVE_GIVES_FIRST: u32 = 64;
