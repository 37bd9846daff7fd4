//! What a row's cells imply about the rows that belong with it, before any notation is chosen.

use super::block::{Block, RowRange};
use super::header::Header;
use super::ignorable_text::{has_word, is_stroke, is_word_among_strokes};
use super::value::{Mark, Value, find_majority, is_sequence};
use crate::format::parse::positions::is_self_contained;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Map entries, of which there may be any number.
    Entries,
    /// One queen in each row, as a pair or a name. There are as many rows as the largest coordinate.
    Coordinates { max: u32, width: usize },
    /// There are as many rows as a row has squares, some of which may be an index.
    Square { width: usize },
}

impl Shape {
    pub fn of(block: &Block, row: &RowRange, is_entry: bool) -> Self {
        match find_max_coordinate(block, row) {
            _ if is_entry => Self::Entries,
            Some(max) => Self::Coordinates {
                max,
                width: row.len(),
            },
            None => Self::Square {
                width: count_squares(block, row),
            },
        }
    }

    /// The shape with one more row.
    pub fn extend(self, block: &Block, row: &RowRange) -> Self {
        let Self::Coordinates { max, width } = self else {
            return self;
        };
        match find_max_coordinate(block, row) {
            Some(other) => Self::Coordinates {
                max: max.max(other),
                width,
            },
            None if row.len() == 1 && block.value(row.start).is_square_run() => {
                Self::of(block, row, false)
            }
            None => self,
        }
    }

    pub fn min_row_count(self, block: &Block, body: &[RowRange]) -> usize {
        match self {
            Self::Entries => 0,
            // One cell is a board only at the end of the input.
            Self::Square { width: 1 } => 2,
            Self::Coordinates {
                max: ..=1,
                width: width @ 2..,
            } => width,
            Self::Coordinates { max, width } => (max as usize).max(width + 1),
            Self::Square { width } if body[0].len() < width => width,
            Self::Square { width } => width.saturating_sub(count_index_columns(block, body)),
        }
    }

    /// Whether `body` has too many rows to be one board, even with a footer.
    pub fn is_too_tall(self, block: &Block, body: &[RowRange]) -> bool {
        let width = match self {
            Self::Coordinates {
                max: ..=1,
                width: width @ 2..,
            }
            | Self::Square { width } => width,
            Self::Coordinates { width: 3, .. } if count_index_columns(block, body) == 0 => 3,
            _ => return false,
        };
        body.len() > width + 2
    }
}

/// Accepts a name, or a pair of numbers with or without an index.
fn find_max_coordinate(block: &Block, row: &RowRange) -> Option<u32> {
    let mut values = block.values(row.clone());
    match row.len() {
        1 => Some(values.next()?.to_any_name()?.min_board_size()),
        2 | 3 => values.try_fold(0, |max, value| {
            let has_leading_zero = value
                .as_text()
                .is_some_and(|text| text.starts_with("00") || text.starts_with("01"));
            Some(
                u32::try_from(value.to_integer().filter(|_| !has_leading_zero)?)
                    .ok()?
                    .max(max),
            )
        }),
        _ => None,
    }
}

/// Counts the edge columns whose first three cells are a sequence.
fn count_index_columns(block: &Block, body: &[RowRange]) -> usize {
    let Some(rows) = body.first_chunk::<3>() else {
        return 0;
    };
    let rows = rows.each_ref().map(|row| trim_padding(block, row));
    let edges = [
        rows.each_ref().map(|row| row.start),
        rows.each_ref().map(|row| row.end - 1),
    ];
    edges
        .into_iter()
        .filter(|cells| is_index(cells.iter().map(|&index| block.value(index))))
        .count()
}

/// Whether `values` count up or down by one.
pub fn is_index<'a>(values: impl Iterator<Item = Value<'a>> + Clone) -> bool {
    is_sequence(values.clone(), 1) || is_sequence(values, -1)
}

/// Returns `row` without the empty cells at its ends, unless all are empty.
pub fn trim_padding(block: &Block, row: &RowRange) -> RowRange {
    let is_filled = |&index: &u32| block.value(index) != Value::Empty;
    match (row.clone().find(is_filled), row.clone().rfind(is_filled)) {
        (Some(first), Some(last)) => first..last + 1,
        _ => row.clone(),
    }
}

/// Counts the characters of a row without separators, such as `4 ..Q.`, and otherwise its cells. Empty cells at
/// the ends are padding if the row has another symbol for a free square.
fn count_squares(block: &Block, row: &RowRange) -> usize {
    let trimmed = trim_padding(block, row);
    let values = block.values(trimmed.clone());
    let is_run = |value: &Value| row.len() == 1 || (value.length() > 2 && value.is_square_run());
    if let Some(run) = values.clone().find(is_run).filter(|run| {
        trimmed.len() <= 3 && values.clone().filter(|value| value == run).count() == 1
    }) {
        return run.length();
    }
    let is_background =
        |value: &Value| !matches!(value.to_mark(), Some(Mark::Queen | Mark::Blocked));
    let is_padded = trimmed.len() < row.len()
        && values.clone().all(|value| value != Value::Empty)
        && values.filter(is_background).count() > 1;
    if is_padded { trimmed.len() } else { row.len() }
}

pub fn parse_header(block: &Block, row: &RowRange) -> Option<Header> {
    // Only a row that is aligned with the next reaches a block as words without a corner.
    Header::parse(
        row.len(),
        |index| block.value(row.start + index as u32),
        true,
    )
}

/// Parses a board size alone in a row: `8`, or rows and columns as in `8 8`.
pub fn parse_size(block: &Block, row: &RowRange) -> Option<f64> {
    let first = block.value(row.start);
    match row.len() {
        1 => first.to_f64(),
        2 => first
            .to_f64()
            .filter(|&size| size > 2.0 && block.value(row.start + 1) == first),
        _ => None,
    }
}

/// Whether two rows have as many cells and, if that is one, may be rows of digits in one grid.
pub fn are_alike(block: &Block, first: &RowRange, second: &RowRange) -> bool {
    let [left, right] = [first, second].map(|row| block.value(row.start));
    let is_short_name = right.length() <= 3 && right.to_name().is_some();
    first.len() == second.len()
        && (first.len() > 1
            || (left.length() == right.length() && left.is_square_run() && !is_short_name))
}

/// Whether `row` can't be part of a larger board or table.
#[inline]
pub fn is_whole_board(block: &Block, row: &RowRange) -> bool {
    let value = |index: usize| block.value(row.start + index as u32);
    let (first, last) = (value(0), value(row.len() - 1));
    if first.to_f64().is_some() && last.to_f64().is_some() {
        let number = |index| value(index).to_integer()?.try_into().ok();
        if is_self_contained(row.len(), number) {
            return true;
        }
    }
    let are_names = first.to_any_name().is_some() && last.to_any_name().is_some() && row.len() > 1;
    holds_rows(block, row) || (are_names && parse_header(block, row).is_none())
}

/// Whether each cell of `row` is a row of a grid, as in `[".Q.", "...", "Q.."]`.
pub fn holds_rows(block: &Block, row: &RowRange) -> bool {
    let first = block.value(row.start);
    let is_as_long = |value: Value| value.length() == first.length();
    let is_run = |value: Value| value.is_square_run() && !value.as_text().is_some_and(has_word);
    let min_length = if first.to_f64().is_some() { 4 } else { 2 };
    let mut values = block.values(row.clone());
    row.len() > 1
        && first.length() >= min_length
        && first.length().abs_diff(row.len()) <= 1
        && values.clone().take(2).all(is_as_long)
        && values.all(|value| is_run(value) && value.to_name().is_none_or(|_| value.length() > 3))
}

pub fn is_empty(block: &Block, row: &RowRange) -> bool {
    block.values(row.clone()).all(|value| value == Value::Empty)
}

/// Returns the squares of a row: its cells, or the characters of its only one.
fn list_squares<'a>(block: &'a Block, row: &RowRange) -> Vec<Value<'a>> {
    let mut squares = Vec::new();
    match row.len() {
        1 => block
            .value(row.start)
            .for_each_character(|square| squares.push(square)),
        _ => squares.extend(block.values(row.clone())),
    }
    squares
}

/// Whether `row` is a ruled line, an empty row or a padded title, unless a grid needs it as a row.
#[inline]
pub fn is_filler(block: &Block, row: &RowRange) -> bool {
    let values = block.values(row.clone());
    let is_strokes = |value: Value| {
        value == Value::Empty
            || value
                .as_text()
                .is_some_and(|text| text.chars().all(is_stroke))
    };
    if values.clone().take(2).all(|value| !is_strokes(value)) {
        return false;
    }
    if !values.clone().all(is_strokes) {
        return is_word_among_strokes(values);
    }
    let squares = list_squares(block, row);
    let has_one_queen = squares.iter().all(|square| square.length() <= 1)
        && find_majority(squares.iter())
            .is_some_and(|(_, count)| count > 1 && count + 1 == squares.len());
    let is_list_of_gaps = row.len() > 1 && squares.iter().all(|&square| square == Value::Text("-"));
    !has_one_queen && !is_list_of_gaps
}

/// Whether `filler` may be a row of the same grid as `row`.
pub fn fits_grid(block: &Block, filler: &RowRange, row: &RowRange) -> bool {
    if filler.len() != row.len()
        || (row.len() == 1 && block.value(filler.start).length() != block.value(row.start).length())
    {
        return false;
    }
    let [squares, others] = [filler, row].map(|row| list_squares(block, row));
    let has_free = others
        .iter()
        .any(|other| other.to_mark() == Some(Mark::Free));
    let is_list = others
        .iter()
        .any(|other| matches!(other, Value::Number(2..)));
    let is_padded = is_empty(block, filler) && count_squares(block, row) < others.len();
    let mut symbols = squares;
    symbols.dedup();
    let fits = |symbol: &Value| match symbol.to_mark() {
        Some(Mark::Blocked) => true,
        Some(Mark::Free) if !has_free => true,
        _ => others.contains(symbol),
    };
    !is_list && !is_padded && symbols.iter().all(fits)
}

/// Keeps those of `fillers` that are a grid by themselves: three or more rows of one width, in at most two
/// symbols of which one is a square's or a word. All-empty rows must be a square, and `accepts_empty`.
pub fn retain_grid(block: &Block, fillers: &mut Vec<RowRange>, accepts_empty: bool) {
    let measure = |row: &RowRange| (row.len(), count_squares(block, row));
    let size = measure(&fillers[fillers.len() / 2]);
    fillers.retain(|row| measure(row) == size);
    let filled = fillers.iter().filter(|row| !is_empty(block, row));
    let is_grid = if filled.clone().count() >= 3 {
        let mut symbols = Vec::new();
        for square in filled.flat_map(|row| list_squares(block, row)) {
            if symbols.len() < 4 && !symbols.contains(&square) {
                symbols.push(square);
            }
        }
        let is_word = |symbol: &Value| symbol.as_text().is_some_and(has_word);
        symbols.iter().all(|symbol| symbol.to_mark().is_some())
            || (symbols.len() == 2 && symbols.iter().any(is_word))
    } else {
        fillers.retain(|row| is_empty(block, row));
        accepts_empty && fillers.len() == size.0
    };
    if !is_grid {
        fillers.clear();
    }
}
