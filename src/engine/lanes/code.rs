//! The last columns of a board as one number, which sorts as the boards do.
//!
//! The rows that a prefix leaves open are numbered afresh, and each column gets a hexadecimal digit.
//! After a prefix that leaves the rows 1, 2, 4, 6 and 7:
//!
//! ```text
//! rows of the last columns    4  7  1  6  2
//! their digits                2  4  0  3  1
//! the code                    0x2403_1fff_????_????
//!                               ╰─┬╯ ╰─┬╯ ...          a lane carries four digits in each item of cargo
//! ```

use crate::search::pipeline::Sink;
use crate::util::Cancelled;

/// The most columns after a prefix: their open rows must fit a lane, and their digits a code.
pub const MAX_COLUMNS: usize = 16;

const DIGITS_PER_ITEM: usize = 4;
pub const CARGO: usize = MAX_COLUMNS / DIGITS_PER_ITEM;

/// Cargo starts as all ones, because the pipeline can only clear its bits.
pub const BLANK: [u16; CARGO] = [u16::MAX; CARGO];

/// The codes of one prefix stay in the second-level cache while they are sorted.
const MAX_BOARDS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code(u64);

impl Code {
    /// The bits that a column's digit clears in its item of cargo.
    pub fn mark(column: usize, digit: usize) -> u16 {
        (0xf - digit as u16) << (12 - 4 * (column % DIGITS_PER_ITEM))
    }

    /// The items of cargo that hold the digits of some first columns.
    #[inline(always)]
    pub fn items_for(columns: usize) -> usize {
        columns.div_ceil(DIGITS_PER_ITEM)
    }

    /// The row of each column.
    #[inline]
    pub fn rows(self, RowPairs(pairs): &RowPairs) -> [u8; MAX_COLUMNS] {
        let pairs = self
            .0
            .to_be_bytes()
            .map(|digits| pairs[usize::from(digits)]);
        pairs
            .as_flattened()
            .try_into()
            .expect("a byte has two digits")
    }
}

/// The rows that each two digits stand for.
pub struct RowPairs([[u8; 2]; 256]);

impl RowPairs {
    /// `rows` has the row of each digit.
    pub fn new(rows: &[u8; MAX_COLUMNS]) -> Self {
        Self(std::array::from_fn(|digits| {
            [rows[digits / 16], rows[digits % 16]]
        }))
    }
}

pub enum Stop {
    Cancelled,
    /// The prefix must be searched again as several longer ones.
    TooManyBoards,
}

impl From<Cancelled> for Stop {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

#[derive(Default)]
pub struct Codes(Vec<Code>);

impl Codes {
    pub fn sorted(mut self) -> Vec<Code> {
        self.0.sort_unstable();
        self.0
    }
}

impl Sink<CARGO> for Codes {
    type Stop = Stop;

    fn take(&mut self, [a, b, c, d]: [&[u16]; CARGO]) -> Result<(), Stop> {
        let code = |items: [&u16; CARGO]| {
            Code(
                items
                    .iter()
                    .fold(0, |code, &&item| code << 16 | u64::from(item)),
            )
        };
        self.0.extend(
            a.iter()
                .zip(b)
                .zip(c)
                .zip(d)
                .map(|(((a, b), c), d)| code([a, b, c, d])),
        );
        if self.0.len() <= MAX_BOARDS {
            Ok(())
        } else {
            Err(Stop::TooManyBoards)
        }
    }
}
