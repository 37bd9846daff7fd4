//! What the lines of the input hold.

use std::ops::Range;

use crate::format::parse::parsed::Statement;

#[derive(Clone, Copy, Debug)]
pub enum Item {
    Row(Row),
    Statement(Statement),
    Blank,
    /// The end of a bracket group or a line that holds several rows.
    Break,
    /// A JSON object starts here.
    Json,
    End,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// The range of its cells among those of its line.
    pub start: usize,
    pub end: usize,
    /// Whether it is a key and a value.
    pub is_entry: bool,
    /// Whether it has its line to itself, without brackets or labels. An entry only has to be outside brackets.
    pub is_whole_line: bool,
    /// Whether it has delimiters, and not only spaces.
    pub is_delimited: bool,
    /// Whether another row precedes it on its line.
    pub follows_row: bool,
    /// Whether the next line, or the next part of this one, may have more of its cells.
    pub is_open: bool,
    /// Whether it is more of the previous row.
    pub is_continuation: bool,
}

impl Row {
    pub fn cell_range(&self) -> Range<usize> {
        self.start..self.end
    }
}
