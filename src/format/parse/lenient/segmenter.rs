//! Decides where a block ends.
//!
//! Text, a statement or a break always ends it. A blank or ruled line ends it only if it has enough rows for its
//! shape. A row that is a board by itself ends it at once, without lookahead.

use std::io::Read;

use super::block::{Block, RowRange};
use super::header::Titles;
use super::item::{Item, Row};
use super::layout::Layout;
use super::shape::{self, Shape};
use crate::format::parse::parsed::{Notation, ParseOptions};
use crate::format::parse::source::Source;
use crate::types::limits::{BLOCK_BYTES, GIVEN_SIDE};
use crate::types::{Place, ReadError, ReadFault};

/// What is between the last row and the next.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gap {
    None,
    /// A filler that may be a row.
    Filler,
    Rule,
    Blank,
}

/// Reads the next block, which may have no rows. Returns the position of a ruled line that is not part of it.
pub fn read_block(
    layout: &mut Layout,
    source: &mut Source<impl Read>,
    options: &ParseOptions,
    block: &mut Block,
) -> Result<Option<Place>, ReadError> {
    let keeps_header = block.is_continuation && block.has_header;
    block.clear(keeps_header);
    let mut segmenter = Segmenter {
        has_header: keeps_header,
        block,
        shape: None,
        gap: Gap::None,
        fillers: Vec::new(),
        checked_filler_count: 0,
        first_rule: None,
    };
    segmenter.read_rows(layout, source, options)?;
    if segmenter.is_only_carried_header() {
        segmenter.block.rows.clear();
    }
    segmenter.resolve_fillers(options);
    // A ruled line that frames no grid may stand for a missing answer.
    let is_frame = options.allows(Notation::Grid) && !segmenter.block.rows.is_empty();
    Ok(segmenter.first_rule.filter(|_| !is_frame))
}

struct Segmenter<'a> {
    block: &'a mut Block,
    has_header: bool,
    /// Known from the first row that is not a header.
    shape: Option<Shape>,
    gap: Gap,
    /// Rows of only strokes or empty cells, which are ruled lines unless a grid needs them.
    fillers: Vec<RowRange>,
    /// The first `fillers`, which are known to fit the shape.
    checked_filler_count: usize,
    first_rule: Option<Place>,
}

impl Segmenter<'_> {
    fn read_rows(
        &mut self,
        layout: &mut Layout,
        source: &mut Source<impl Read>,
        options: &ParseOptions,
    ) -> Result<(), ReadError> {
        // With a stated format, grids may follow each other without a gap.
        let are_grids_stacked = options.format.is_some() && options.allows(Notation::Grid);
        loop {
            let (item, position) = layout.peek(source, options)?;
            self.block.end = position;
            self.block.syntax.is_last = matches!(item, Item::End);
            let row = match item {
                Item::Row(row) => row,
                Item::Blank if !self.block.rows.is_empty() && !self.is_complete(Gap::Blank) => {
                    self.gap = Gap::Blank;
                    layout.advance();
                    continue;
                }
                _ => return Ok(()),
            };
            let cells = self.block.push_cells(layout.cells(row));
            if row.is_whole_line && shape::is_filler(self.block, &cells) {
                if self.first_rule.is_some() && !options.allows(Notation::Grid)
                    || self.defers_filler(&cells, options)
                {
                    return Ok(());
                }
                layout.advance();
                self.push_filler(cells, position);
                continue;
            }
            let gap = if are_grids_stacked && self.gap == Gap::None {
                Gap::Rule
            } else {
                self.gap
            };
            if !self.accepts(row, &cells, gap) {
                return Ok(());
            }
            layout.advance();
            let cells = self.read_continuations(row, cells, layout, source, options)?;
            self.check_size(source, position)?;
            if self.push_row(row, cells) {
                return Ok(());
            }
        }
    }

    /// Whether a ruled line must wait for the next block, so that it is reported after the boards of this one.
    fn defers_filler(&self, cells: &RowRange, options: &ParseOptions) -> bool {
        !options.allows(Notation::Grid)
            && self.shape.is_some()
            && !shape::is_empty(self.block, cells)
    }

    /// Appends the parts of `row` that are on later lines.
    fn read_continuations(
        &mut self,
        mut row: Row,
        mut cells: RowRange,
        layout: &mut Layout,
        source: &mut Source<impl Read>,
        options: &ParseOptions,
    ) -> Result<RowRange, ReadError> {
        let start = self.block.locate(cells.start);
        while row.is_open
            && let (Item::Row(next), position) = layout.peek(source, options)?
            && next.is_continuation
        {
            if position.line != start.line {
                self.block.syntax.wrap_width.get_or_insert(cells.len());
            }
            let part = self.block.push_cells(layout.cells(next));
            layout.advance();
            (row, cells.end) = (next, part.end);
            if cells.len() > GIVEN_SIDE.most as usize {
                return Err(ReadFault::TooLarge(GIVEN_SIDE).at(start));
            }
            self.check_size(source, start)?;
        }
        Ok(cells)
    }

    /// A large block counts as board data, and has its own limit.
    fn check_size(&self, source: &mut Source<impl Read>, position: Place) -> Result<(), ReadError> {
        const LARGE_BYTES: usize = 1 << 12;
        let byte_count = self.block.byte_count();
        if byte_count > BLOCK_BYTES.most as usize {
            return Err(ReadFault::TooLarge(BLOCK_BYTES).at(position));
        }
        if byte_count > LARGE_BYTES {
            source.reset_idle_bytes();
        }
        Ok(())
    }

    fn body(&self) -> &[RowRange] {
        &self.block.rows[self.has_header.into()..]
    }

    /// Whether the block has enough rows to end at `gap`.
    fn is_complete(&self, gap: Gap) -> bool {
        let filler_count = if gap > Gap::Filler {
            self.checked_filler_count
        } else {
            0
        };
        self.shape.is_some_and(|shape| {
            self.body().len() + filler_count >= shape.min_row_count(self.block, self.body())
        })
    }

    fn is_only_carried_header(&self) -> bool {
        self.block.is_continuation && self.has_header && self.body().is_empty()
    }

    /// Whether `cells` are a header that can't be a list.
    fn starts_table(&self, cells: &RowRange) -> bool {
        shape::parse_header(self.block, cells).is_some_and(|header| {
            header.corners != [false; 2] || !matches!(header.titles, Titles::Numbers(_))
        })
    }

    fn accepts(&self, row: Row, cells: &RowRange, gap: Gap) -> bool {
        let block = &*self.block;
        let Some(last) = block.rows.last() else {
            return true;
        };
        if row.is_entry || block.syntax.has_entries {
            return row.is_entry && block.syntax.has_entries;
        }
        if (gap == Gap::Blank || self.is_only_carried_header())
            && self.has_header
            && self.starts_table(cells)
        {
            return false;
        }
        if gap > Gap::None && self.is_complete(gap) {
            let is_footer = gap < Gap::Blank && shape::parse_header(block, cells).is_some();
            return is_footer && shape::parse_header(block, last).is_none();
        }
        // A size or a total is not a row of the board next to it.
        let are_alike = shape::are_alike(block, last, cells);
        let follows_size = block.rows.len() == 1 && shape::parse_size(block, last).is_some();
        let is_total = cells.len() == 1
            && row.is_whole_line
            && block.value(cells.start).to_f64().is_some()
            && match self.shape {
                // It may be a pair or a name that has lost a part.
                Some(Shape::Coordinates { width: 1, .. }) => self.is_complete(Gap::Blank),
                Some(Shape::Coordinates { width: 2, .. }) => false,
                _ => true,
            };
        are_alike || !(follows_size || is_total)
    }

    /// Adds a row, and tells whether that ends the block.
    fn push_row(&mut self, row: Row, cells: RowRange) -> bool {
        let block = &mut *self.block;
        let is_first = block.rows.is_empty();
        let syntax = &mut block.syntax;
        syntax.has_entries = row.is_entry;
        syntax.is_decorated |= !row.is_whole_line;
        syntax.is_delimited |= row.is_delimited;
        syntax.follows_row |= is_first && row.follows_row;
        syntax.has_inner_gap |= self.shape.is_some() && self.gap > Gap::None;
        block.rows.push(cells.clone());
        self.gap = Gap::None;
        if is_first && !row.is_entry {
            if shape::is_whole_board(block, &cells) {
                return true;
            }
            self.has_header = shape::parse_header(block, &cells).is_some();
            if self.has_header {
                return false;
            }
        }
        let shape = match self.shape {
            Some(shape) => shape.extend(block, &cells),
            None => Shape::of(block, &cells, row.is_entry),
        };
        self.shape = Some(shape);
        self.check_fillers();
        // Three rows show whether a table of lists has an index.
        let is_list_table =
            self.has_header && self.body().len() >= 3 && shape::is_whole_board(self.block, &cells);
        self.block.syntax.is_truncated =
            is_list_table || shape.is_too_tall(self.block, self.body());
        self.block.syntax.is_truncated
    }

    fn push_filler(&mut self, cells: RowRange, position: Place) {
        if shape::is_empty(self.block, &cells) {
            self.block.syntax.empty_row_width = Some(cells.len());
        } else {
            self.first_rule.get_or_insert(position);
        }
        self.fillers.push(cells);
        let filler_count = self.fillers.len();
        self.check_fillers();
        let gap = if self.fillers.len() == filler_count {
            Gap::Filler
        } else {
            Gap::Rule
        };
        if gap > self.gap {
            self.gap = gap;
        }
    }

    /// Drops the fillers that can't be rows of a grid with the first row of the body.
    fn check_fillers(&mut self) {
        let Some(first) = self.body().first().cloned() else {
            return;
        };
        let unchecked = self.checked_filler_count..;
        let is_rule = |filler: &mut RowRange| !shape::fits_grid(self.block, filler, &first);
        self.fillers.extract_if(unchecked, is_rule).for_each(drop);
        self.checked_filler_count = self.fillers.len();
    }

    /// Makes rows of the fillers if the block is too short without them.
    fn resolve_fillers(&mut self, options: &ParseOptions) {
        if self.fillers.is_empty() || !options.allows(Notation::Grid) {
            return;
        }
        match self.shape {
            None => shape::retain_grid(
                self.block,
                &mut self.fillers,
                options.board_count == 0 || !options.expects_solutions,
            ),
            Some(_) if self.is_complete(Gap::Filler) => return,
            // Trailing fillers are surplus, unless leading ones make the first row ambiguous.
            Some(shape) if self.fillers[0].start > self.body()[0].start => {
                let missing = shape.min_row_count(self.block, self.body()) - self.body().len();
                let last_start = self.body()[self.body().len() - 1].start;
                let inner = self
                    .fillers
                    .partition_point(|filler| filler.start < last_start);
                self.fillers.truncate(missing.max(inner));
            }
            Some(_) => {}
        }
        self.block.rows.append(&mut self.fillers);
        self.block.rows.sort_by_key(|row| row.start);
    }
}
