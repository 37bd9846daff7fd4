//! A list of positions in each row.

use crate::format::parse::lenient::block::{Block, RowRange};
use crate::format::parse::lenient::header::{Header, Titles};
use crate::format::parse::lenient::ignorable_text::has_word;
use crate::format::parse::lenient::shape::trim_padding;
use crate::format::parse::lenient::table::{Consumed, Table};
use crate::format::parse::lenient::value::Value;
use crate::format::parse::parsed::{ParseOptions, ParsedBoard};
use crate::format::parse::positions::{self, Position};
use crate::types::limits::GIVEN_SIDE;
use crate::types::{Base, ReadError, ReadFault};

/// A smaller board has no solution, but for size 1.
const MIN_SOLVABLE_SIZE: usize = 4;

pub fn parse(
    table: &Table,
    options: &ParseOptions,
    boards: &mut Vec<ParsedBoard>,
) -> Option<Result<Consumed, ReadError>> {
    let margins = [table.header, table.footer].into_iter().flatten();
    let has_own_margins = margins
        .clone()
        .all(|header| is_certain(header, table, options))
        && (table.header.is_some() || !table.has_index())
        && (table.padding == [0; 2] || is_padding(table, options));
    if !has_own_margins || table.block.syntax.has_entries {
        return None;
    }
    let column_count = table.first_row().len();
    let mut cell_count = 0;
    for row in table.rows() {
        let board = match parse_row(table, &row, options) {
            Ok(board) => board,
            Err(error) => return Some(Err(error)),
        };
        if margins.clone().next().is_some() && row.len() != column_count {
            let fault = ReadFault::Ragged {
                found: row.len(),
                width: column_count,
            };
            return Some(Err(fault.at(board.start)));
        }
        cell_count += board.size as usize;
        boards.push(board);
    }
    Some(Ok(Consumed {
        column_count,
        cell_count,
    }))
}

/// Whether `header` is not a list itself, as `1 2 3 4` may be.
fn is_certain(header: Header, table: &Table, options: &ParseOptions) -> bool {
    let Titles::Numbers(first) = header.titles else {
        return true;
    };

    let is_from_zero = first == 0 && options.base != Some(Base::Zero) && options.format.is_none();
    match table.has_index() {
        true => header.corners.contains(&true) || table.is_header_indented(),
        false => table.footer.is_none() && is_from_zero && table.block.syntax.is_delimited,
    }
}

/// Whether the empty cells at the ends of the rows are certainly not gaps.
fn is_padding(table: &Table, options: &ParseOptions) -> bool {
    let width = table.first_row().len();
    let padded_width = width + table.padding.iter().sum::<u32>() as usize;
    let stated_width = table
        .header
        .map(|header| header.title_count)
        .or(options.stated_size.map(|size| size as usize));
    // Some programs end each line with a delimiter, and a sheet with empty rows has empty columns too.
    let has_terminator = table.padding == [0, 1]
        && (options.expects_solutions
            || table.rows().len() > 1
            || options.previous_size == Some(width as u32));
    let has_empty_row = table.block.syntax.empty_row_width == Some(padded_width);
    match stated_width {
        Some(stated) if stated == width || stated == padded_width => stated == width,
        _ => {
            (has_terminator || has_empty_row)
                && table.rows().all(|row| may_be_whole(table.block, &row))
        }
    }
}

/// Whether `row` has no empty cell, and is long enough for its largest position.
fn may_be_whole(block: &Block, row: &RowRange) -> bool {
    let fits = |value: Value| {
        value != Value::Empty
            && value
                .to_integer()
                .is_none_or(|position| position <= row.len() as i64)
    };
    row.len() >= MIN_SOLVABLE_SIZE && block.values(row.clone()).all(fits)
}

#[inline]
fn to_position(value: Value) -> Option<Position> {
    match value.to_integer() {
        Some(position) => Some(Position::At(position)),
        None if value == Value::Text("-") => Some(Position::Dash),
        None => value.is_missing().then_some(Position::Missing),
    }
}

fn parse_row(
    table: &Table,
    row: &RowRange,
    options: &ParseOptions,
) -> Result<ParsedBoard, ReadError> {
    let block = table.block;
    let start = block.locate(row.start);
    let is_stray = |value: Value| value.as_text().is_some() && to_position(value).is_none();
    if let Some(index) = row.clone().find(|&index| is_stray(block.value(index))) {
        return Err(describe_stray_cell(block.value(index)).at(block.locate(index)));
    }
    if let Some(fault) = find_ambiguity(table, row, options) {
        return Err(fault.at(start));
    }
    let positions = block
        .values(row.clone())
        .map(|value| to_position(value).unwrap_or(Position::Missing));
    let board = positions::build_board(positions, options, start, |index| {
        block.locate(row.start + index as u32)
    })?;
    let may_wrap = table.rows().len() > 1 && block.value(row.end - 1) == Value::Empty;
    let is_misfit = board.out_of_range.is_some() || row.len() != table.first_row().len();
    if may_wrap && is_misfit && options.stated_size != Some(board.size) {
        return Err(ReadFault::WrappedList.at(start));
    }
    Ok(board)
}

/// Returns what else `row` may be.
#[inline]
fn find_ambiguity(table: &Table, row: &RowRange, options: &ParseOptions) -> Option<ReadFault> {
    let block = table.block;
    let length = row.len();
    if length == 1
        && (!block.allows_size_one(options) || block.value(row.start).to_integer().is_none())
    {
        return Some(if block.value(row.start).is_missing() {
            ReadFault::NoSolution
        } else {
            ReadFault::LoneNumber
        });
    }
    if options.format.is_some() {
        return None;
    }
    if length == 2 && block.syntax.is_decorated && options.stated_size != Some(2) {
        return Some(ReadFault::Pairs);
    }
    let trimmed = trim_padding(block, row);
    let is_width_known = table.header.is_some() || options.stated_size == Some(length as u32);
    if trimmed.len() < length && !is_width_known && may_be_whole(block, &trimmed) {
        return Some(ReadFault::EmptyCell);
    }
    let numbers = block.values(row.clone()).filter_map(Value::to_integer);
    // Two ones would share a row, but may be the queens of a matrix that has lost its line ends.
    let is_flat_matrix = length > MIN_SOLVABLE_SIZE
        && length.isqrt().pow(2) == length
        && numbers.clone().all(|number| number <= 1)
        && numbers.clone().sum::<i64>() > 1;
    let are_rows = |width: usize| {
        width > 1
            && length.is_multiple_of(width)
            && numbers.clone().all(|number| number <= width as i64)
    };
    (is_flat_matrix || block.syntax.wrap_width.is_some_and(are_rows)).then_some(ReadFault::FlatRows)
}

fn describe_stray_cell(value: Value) -> ReadFault {
    let text = value.to_excerpt();
    match (value.to_f64(), text.parse()) {
        (Some(number), _) if number.fract() == 0.0 => ReadFault::TooLarge(GIVEN_SIDE),
        (Some(_), _) => ReadFault::Mixed {
            character: '.',
            kind: "integers",
        },
        (None, Ok(character)) if value.to_mark().is_some() => ReadFault::Mixed {
            character,
            kind: "numbers",
        },
        (None, Ok(character)) => ReadFault::UnknownCharacter(character),
        _ if value.to_name().is_some() => ReadFault::MixedKinds,
        _ if has_word(&text) => ReadFault::Word(text),
        _ if text.contains([' ', '\t', ',', ';']) => ReadFault::MixedSeparators,
        _ => ReadFault::NotAnInteger(text),
    }
}
