//! The name of a cell in a row set's table.
//!
//! Both colours must arrive at the same cell when they fit together, so a key speaks of white's
//! columns, whichever colour is placed. At N = 10, with five odd columns:
//!
//! ```text
//! key    0 0 0 0 0 0 0 0 0 0 1 0   1 0 0 1
//!        ╰─────────┬───────────╯   9 7 5 3    white has the odd columns 9 and 3
//!        the third set of even columns in the batch
//! ```
//!
//! Column 1 needs no bit, as the number of white odd columns is known. That halves the table. A queen
//! flips the bit of her odd column: white starts with no bits and gains them, and black starts with
//! all open columns and leaves the rest to white.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u16);

impl Key {
    /// Over every limit, for lanes that hold no state.
    pub const PADDING: Self = Self(u16::MAX);

    /// The number of keys that one set of even columns has.
    pub fn per_set(side: u32) -> usize {
        1 << (side / 2).saturating_sub(1)
    }

    /// The least key of the `nth` set of even columns, which also bounds the keys of the sets before.
    pub fn start_of_set(nth: usize, per_set: usize) -> Self {
        Self((nth * per_set) as u16)
    }

    /// Bit `i` of `odd_columns` is column `2i + 1`.
    pub fn with_odd_columns(self, odd_columns: u16) -> Self {
        Self(self.0 | odd_columns >> 1)
    }

    /// As a lane holds it.
    pub fn bits(self) -> u16 {
        self.0
    }

    pub fn cell(self) -> usize {
        self.0.into()
    }
}
