//! Consecutive rows that belong together, stored in about four bytes for each cell.

use std::ops::Range;

use super::value::Value;
use crate::format::parse::parsed::ParseOptions;
use crate::types::Place;

/// Text positions are kept for this many cells, and then for the first cell of each row until as many again.
const MAX_LOCATED_CELLS: usize = 1 << 16;

/// A cell's code is its number, this value for an empty cell, or more than this for an index in `text_ends`.
const EMPTY: u32 = 1 << 31;

/// The indexes of a row's cells.
pub type RowRange = Range<u32>;

#[derive(Default)]
pub struct Block {
    codes: Vec<u32>,
    texts: String,
    text_ends: Vec<u32>,
    /// Cell indexes in increasing order, with their text positions.
    positions: Vec<(u32, Place)>,
    pub rows: Vec<RowRange>,
    pub syntax: Syntax,
    /// The position of the item after the last row.
    pub end: Place,
    /// Whether it continues a table of one board to a row.
    pub is_continuation: bool,
    /// Whether that table has a header, which the block keeps as its first row.
    pub has_header: bool,
}

/// How the rows of a block were written.
#[derive(Clone, Copy, Default)]
pub struct Syntax {
    /// Whether the rows are the entries of a map.
    pub has_entries: bool,
    /// Whether a row has brackets or a label, or shares its line.
    pub is_decorated: bool,
    pub is_delimited: bool,
    /// Whether the first row follows another on its line.
    pub follows_row: bool,
    /// Whether a blank or ruled line is between two rows.
    pub has_inner_gap: bool,
    /// Whether it ends before the table does, as the table is not a grid.
    pub is_truncated: bool,
    /// Whether the input ends after it.
    pub is_last: bool,
    /// The number of cells on the first line of a row that wraps.
    pub wrap_width: Option<usize>,
    /// The number of cells in an all-empty row that was dropped.
    pub empty_row_width: Option<usize>,
}

impl Block {
    /// Removes all rows but, if `keeps_header`, the first.
    pub fn clear(&mut self, keeps_header: bool) {
        self.rows.truncate(keeps_header.into());
        let cell_count = self.rows.first().map_or(0, |header| header.end);
        self.codes.truncate(cell_count as usize);
        let text_count = self.codes.iter().filter(|&&code| code > EMPTY).count();
        self.text_ends.truncate(text_count);
        self.texts
            .truncate(self.text_ends.last().map_or(0, |&end| end as usize));
        let located = self
            .positions
            .partition_point(|&(index, _)| index < cell_count);
        self.positions.truncate(located);
        self.syntax = Syntax::default();
    }

    /// Stores `cells`, and returns their indexes. The caller decides whether they are a row.
    #[inline]
    pub fn push_cells<'a>(&mut self, cells: impl Iterator<Item = (Value<'a>, Place)>) -> RowRange {
        let start = self.codes.len() as u32;
        for (value, position) in cells {
            let index = self.codes.len() as u32;
            let max_positions = MAX_LOCATED_CELLS << usize::from(index == start);
            if self.positions.len() < max_positions {
                self.positions.push((index, position));
            }
            let code = match value {
                Value::Number(number) => number,
                Value::Empty => EMPTY,
                Value::Text(text) => {
                    self.texts.push_str(text);
                    self.text_ends.push(self.texts.len() as u32);
                    EMPTY + self.text_ends.len() as u32
                }
            };
            self.codes.push(code);
        }
        start..self.codes.len() as u32
    }

    #[inline(always)]
    pub fn value(&self, index: u32) -> Value<'_> {
        match self.codes[index as usize] {
            number @ ..EMPTY => Value::Number(number),
            EMPTY => Value::Empty,
            code => Value::Text(self.text((code - EMPTY) as usize)),
        }
    }

    /// The text with `number`, counted from 1.
    fn text(&self, number: usize) -> &str {
        let ends = &self.text_ends[..number];
        let [start, end] = ends.last_chunk().copied().unwrap_or([0, ends[0]]);
        &self.texts[start as usize..end as usize]
    }

    #[inline]
    pub fn values(
        &self,
        row: RowRange,
    ) -> impl ExactSizeIterator<Item = Value<'_>> + DoubleEndedIterator + Clone {
        row.map(|index| self.value(index))
    }

    /// The text position of the cell `index` or, in a very large block, of an earlier one.
    pub fn locate(&self, index: u32) -> Place {
        let count = self.positions.partition_point(|&(other, _)| other <= index);
        self.positions[count.saturating_sub(1)].1
    }

    /// Whether a single cell is a board. It is only if that size is stated, or if the input has nothing else.
    pub fn allows_size_one(&self, options: &ParseOptions) -> bool {
        options.stated_size == Some(1) || (self.syntax.is_last && options.board_count == 0)
    }

    pub fn byte_count(&self) -> usize {
        size_of_val(&self.codes[..])
            + self.texts.len()
            + size_of_val(&self.text_ends[..])
            + size_of_val(&self.rows[..])
    }
}
