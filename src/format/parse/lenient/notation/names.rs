//! Square names: a board in each row, or one name in each row. Each may have the piece letter, as in `Qb4`.

use crate::format::parse::lenient::block::RowRange;
use crate::format::parse::lenient::header::Titles;
use crate::format::parse::lenient::shape::parse_header;
use crate::format::parse::lenient::table::{Consumed, Table};
use crate::format::parse::lenient::value::Value;
use crate::format::parse::names;
use crate::format::parse::parsed::{Notation, ParseOptions, ParsedBoard};
use crate::types::{ReadError, ReadFault};

/// The file `qa`. On a board that has it, a leading `q` may be part of a file's name.
const FIRST_FILE_WITH_Q: u32 = 17 * 26 + 1;

pub fn parse(
    table: &Table,
    options: &ParseOptions,
    boards: &mut Vec<ParsedBoard>,
) -> Option<Result<Consumed, ReadError>> {
    let block = table.block;
    let is_name = |value: &Value| value.to_any_name().is_some();
    // A first row such as `c1 c2 c3` may be the header of another notation.
    let may_be_header = table.header.is_none() && parse_header(block, &block.rows[0]).is_some();
    let sample = table.rows().take(1 + usize::from(may_be_header)).last()?;
    let filled = block.values(sample).filter(|&value| value != Value::Empty);
    // A sequence such as `a1 a2 a3` is a board, unless an index shows that it is a header.
    let has_own_margins = table.footer.is_none()
        && match table.header {
            Some(header) => header.titles != Titles::Names || table.has_index(),
            None => !table.has_index() || table.first_row().len() == 1,
        };
    if !filled.clone().any(|value| is_name(&value))
        || 2 * filled.clone().filter(is_name).count() < filled.clone().count()
        || !has_own_margins
    {
        return None;
    }
    let is_one_per_row = filled.count() == 1;
    let mut parse_boards = || {
        if is_one_per_row {
            boards.push(parse_column(table, options)?);
        } else {
            for row in table.rows() {
                boards.push(parse_names(table, [row].into_iter(), options)?);
            }
        }
        let cell_count = table.rows().map(|row| row.len()).sum();
        Ok(Consumed {
            column_count: table.first_row().len(),
            cell_count,
        })
    };
    Some(parse_boards())
}

/// Parses one name in each row.
fn parse_column(table: &Table, options: &ParseOptions) -> Result<ParsedBoard, ReadError> {
    let block = table.block;
    let count_names = |row: &RowRange| {
        block
            .values(row.clone())
            .filter(|&value| value != Value::Empty)
            .count()
    };
    let mut board = parse_names(table, table.rows(), options)?;
    if let Some(row) = table.rows().find(|row| count_names(row) != 1) {
        let found = count_names(&row);
        return Err(ReadFault::Ragged { found, width: 1 }.at(block.locate(row.start)));
    }
    if table.rows().len() > 1 {
        board.notation = Notation::NameColumn;
    }
    if block.syntax.has_inner_gap && table.rows().len() != board.size as usize {
        return Err(ReadFault::AmbiguousGap.at(board.start));
    }
    Ok(board)
}

fn parse_names(
    table: &Table,
    rows: impl Iterator<Item = RowRange> + Clone,
    options: &ParseOptions,
) -> Result<ParsedBoard, ReadError> {
    let block = table.block;
    let cells = rows
        .flatten()
        .filter(|&index| block.value(index) != Value::Empty);
    let start = cells
        .clone()
        .next()
        .map_or(table.start(), |index| block.locate(index));
    let has_pieces = options
        .stated_size
        .is_none_or(|size| size < FIRST_FILE_WITH_Q)
        && cells
            .clone()
            .all(|index| block.value(index).to_piece_name().is_some());
    let to_name = |index| {
        let value = block.value(index);
        let name = if has_pieces {
            value.to_piece_name()
        } else {
            value.to_name()
        };
        name.ok_or_else(|| {
            let fault = match value.to_f64() {
                Some(_) => ReadFault::MixedKinds,
                None => ReadFault::Word(value.to_excerpt()),
            };
            fault.at(block.locate(index))
        })
    };
    names::build_board(
        cells.map(to_name).collect::<Result<_, _>>()?,
        options,
        start,
    )
}
