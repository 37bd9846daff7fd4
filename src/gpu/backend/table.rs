//! The layout of a workgroup's table of 16-bit cells.
//!
//! A cell is indexed by the odd columns that a placement leaves free. With six odd columns, 1 to 11:
//!
//! ```text
//! column       11       9       7 5 3 1
//! two tails    unused   ╰─── word ────╯    the tail selects the half of the word
//! one tail     unused   half    ╰word─╯
//! ```
//!
//! The top column needs no bit, as the number of free columns is known.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use super::class::Color;
use crate::scheme::split::{Rank, SplitUnits, list_subsets_of_size};
use crate::util::Mask;

/// The size of the shaders' `Counters`, and the alignment of each variable in workgroup memory.
const COUNTER_BYTES: u32 = 16;

/// A word that can be nonzero in the first pass. Only these words are stored.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TableWord {
    index: u32,
    /// For each half, the rank of white's odd columns.
    ranks: [Rank; 2],
}

pub struct TableLayout {
    /// The row sets that share a search: 1 or 2.
    pub tail_count: u32,
    pub word_mask: u32,
    /// The table's length in each pass. It ends at the last word in use, which leaves room for the counters.
    pub lengths: [u32; 2],
    pub stored_words: Vec<TableWord>,
}

impl TableLayout {
    /// Returns the layout with the most tails that fits `max_bytes`, when the first color has `odd_row_count` rows
    /// on odd columns.
    pub fn new(
        units: &SplitUnits,
        first_color: Color,
        odd_row_count: usize,
        max_bytes: u32,
    ) -> Option<Self> {
        let create = |tail_count| Self::with_tails(units, first_color, odd_row_count, tail_count);
        let fits = |layout: &Self| {
            layout.lengths.iter().all(|length| {
                (4 * length).next_multiple_of(COUNTER_BYTES) + COUNTER_BYTES <= max_bytes
            })
        };
        [2, 1].into_iter().map(create).find(fits)
    }

    fn with_tails(
        units: &SplitUnits,
        first_color: Color,
        odd_row_count: usize,
        tail_count: u32,
    ) -> Self {
        let open_columns = units.weights.columns.open.odd;
        let index_bit_count = units.board_size / 2 + tail_count - 3;
        let word_mask = u32::below(index_bit_count as usize);
        let mut ranks = BTreeMap::<u32, [Rank; 2]>::new();
        let mut lengths = [0; 2];
        for taken in list_subsets_of_size(open_columns, odd_row_count) {
            let free = open_columns ^ taken;
            let rank = units
                .weights
                .get_odd_column_rank(if first_color == Color::White {
                    taken
                } else {
                    free
                });
            let halves = ranks.entry(u32::from(free) & word_mask).or_default();
            match tail_count {
                1 => halves[usize::from(free.has(index_bit_count as usize))] = rank,
                _ => *halves = [rank; 2],
            }
            // The second color leaves free what the first takes.
            for (length, columns) in lengths.iter_mut().zip([free, taken]) {
                *length = (*length).max((u32::from(columns) & word_mask) + 1);
            }
        }
        let stored_words = ranks
            .into_iter()
            .map(|(index, ranks)| TableWord { index, ranks })
            .collect();
        Self {
            tail_count,
            word_mask,
            lengths,
            stored_words,
        }
    }
}
