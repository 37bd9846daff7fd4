//! Assigns a role to every cell of a block: header, footer, index, padding or body.
//!
//! ```text
//!       a b c d         header
//!     4 . Q . . 4       index, body, index
//!       a b c d         footer
//! ```

use super::block::{Block, RowRange};
use super::header::{Header, Titles};
use super::shape::{is_index, parse_header, trim_padding};
use super::value::Value;
use crate::types::{Place, ReadError, ReadFault};

/// One assignment of roles.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub block: &'a Block,
    pub header: Option<Header>,
    pub footer: Option<Header>,
    /// The rows without the header and the footer.
    rows: &'a [RowRange],
    /// The numbers of empty cells on the left and on the right of each row.
    pub padding: [u32; 2],
    /// Whether there is an index column on the left and on the right.
    indexes: [bool; 2],
    /// Whether an index column holds labels, which only its title shows to be no part of the body.
    has_label_column: bool,
}

/// What a notation took from the body.
#[derive(Clone, Copy)]
pub struct Consumed {
    /// The number of columns, which a header must have too.
    pub column_count: usize,
    pub cell_count: usize,
}

impl<'a> Table<'a> {
    /// Appends every assignment of roles that `block` allows, those with the smaller body first.
    pub fn list_candidates(block: &'a Block, tables: &mut Vec<Self>) {
        let whole = Self {
            block,
            header: None,
            footer: None,
            rows: &block.rows,
            padding: [0; 2],
            indexes: [false; 2],
            has_label_column: false,
        };
        let [first, .., last] = &block.rows[..] else {
            return whole.push_with_margins(tables);
        };
        if block.syntax.has_entries {
            return tables.push(whole);
        }
        let header = parse_header(block, first);
        let footer = parse_header(block, last).filter(|_| !block.syntax.is_truncated);
        for header in header.map(Some).into_iter().chain([None]) {
            for footer in footer.map(Some).into_iter().chain([None]) {
                let end = block.rows.len() - usize::from(footer.is_some());
                let rows = &block.rows[header.is_some().into()..end];
                if !rows.is_empty() {
                    Self {
                        header,
                        footer,
                        rows,
                        ..whole
                    }
                    .push_with_margins(tables);
                }
            }
        }
    }

    /// Appends this table with and without its padding and its index columns.
    fn push_with_margins(self, tables: &mut Vec<Self>) {
        let has_margins = self.rows.len() > 1 || self.header.is_some();
        for padding in self.find_padding().into_iter().chain([[0; 2]]) {
            let table = Self { padding, ..self };
            if !has_margins {
                tables.push(table);
                continue;
            }
            let has_corner = |side: usize| self.header.is_some_and(|header| header.corners[side]);
            let is_sequence = [0, 1].map(|side| table.has_index_column(side));
            for indexes in [[true, true], [true, false], [false, true], [false, false]] {
                let index_count = indexes.iter().filter(|&&has_index| has_index).count();
                // An empty corner may be padding.
                let is_allowed = |side: usize| match indexes[side] {
                    true => is_sequence[side] || has_corner(side),
                    false => !has_corner(side) || padding[side] > 0,
                };
                if is_allowed(0) && is_allowed(1) && table.rows().all(|row| row.len() > index_count)
                {
                    let has_label_column = (0..2).any(|side| indexes[side] && !is_sequence[side]);
                    tables.push(Self {
                        indexes,
                        has_label_column,
                        ..table
                    });
                }
            }
        }
    }

    /// Empty cells at the ends of the rows are padding only if they are in the same columns, and no other cell
    /// is empty.
    fn find_padding(&self) -> Option<[u32; 2]> {
        let measure = |row: &RowRange| {
            let trimmed = trim_padding(self.block, row);
            [trimmed.start - row.start, row.end - trimmed.end]
        };
        let padding = Some(measure(&self.rows[0])).filter(|&padding| padding != [0; 2])?;
        let is_filled = |row: &RowRange| {
            self.block
                .values(trim_padding(self.block, row))
                .all(|value| value != Value::Empty)
        };
        self.rows
            .iter()
            .all(|row| measure(row) == padding && is_filled(row))
            .then_some(padding)
    }

    /// Whether the edge column on `side` counts up or down. That takes three rows to show, unless an
    /// indented header leaves room for it.
    fn has_index_column(&self, side: usize) -> bool {
        let edge = |row: RowRange| self.block.value([row.start, row.end - 1][side]);
        let has_room = || side == 0 && self.header.is_some() && self.is_header_indented();
        (self.rows.len() >= 3 || has_room()) && is_index(self.rows().map(edge))
    }

    pub fn is_header_indented(&self) -> bool {
        let locate = |row: &RowRange| self.block.locate(row.start).column;
        locate(&self.block.rows[0]) > locate(&self.rows[0])
    }

    /// The cells of the body, row by row.
    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = RowRange> + Clone + use<'a> {
        let [left, right] = [0, 1].map(|side| self.padding[side] + u32::from(self.indexes[side]));
        self.rows
            .iter()
            .map(move |row| row.start + left..row.end - right)
    }

    pub fn first_row(&self) -> RowRange {
        self.rows().next().unwrap_or_default()
    }

    pub fn has_index(&self) -> bool {
        self.indexes.contains(&true)
    }

    /// Whether the body is the whole block, written as the strict formats are.
    pub fn is_plain(&self) -> bool {
        let syntax = self.block.syntax;
        self.rows.len() == self.block.rows.len()
            && !self.has_index()
            && !syntax.is_decorated
            && !syntax.is_delimited
    }

    /// The position of the first cell of the body.
    pub fn start(&self) -> Place {
        self.block.locate(self.first_row().start)
    }

    /// Checks that no cell lacks a role after a notation has `consumed` the body as `board_count` boards.
    pub fn verify(&self, consumed: Consumed, board_count: usize) -> Result<(), ReadError> {
        let Consumed {
            column_count,
            cell_count,
        } = consumed;
        let block = self.block;
        for (header, row) in [
            (self.header, block.rows.first()),
            (self.footer, block.rows.last()),
        ] {
            if let (Some(header), Some(row)) = (header, row)
                && header.title_count != column_count
            {
                let fault = match header.titles {
                    Titles::Numbers(_) if header.corners == [false; 2] => ReadFault::HeaderOrBoard,
                    _ => ReadFault::HeaderWidth {
                        title_count: header.title_count,
                        column_count,
                    },
                };
                return Err(fault.at(block.locate(row.start)));
            }
        }
        // Labels may name boards, but the rows of one board must be in order.
        if self.has_label_column && board_count < self.rows.len() {
            return Err(ReadFault::IndexOutOfOrder.at(block.locate(self.rows[0].start)));
        }
        if cell_count != self.rows().map(|row| row.len()).sum::<usize>() {
            return Err(ReadFault::NoShape.at(self.start()));
        }
        Ok(())
    }
}
