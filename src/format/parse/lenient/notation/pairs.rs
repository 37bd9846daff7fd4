//! A row and a column in each of three or more rows. A full board has the same verdict whichever number is the
//! row, and whatever each counts from. A puzzle does not, so it is rejected.

use crate::format::parse::lenient::block::RowRange;
use crate::format::parse::lenient::table::{Consumed, Table};
use crate::format::parse::parsed::{Notation, ParseOptions, ParsedBoard};
use crate::types::{ReadError, ReadFault, Square};

pub fn parse(
    table: &Table,
    options: &ParseOptions,
    boards: &mut Vec<ParsedBoard>,
) -> Option<Result<Consumed, ReadError>> {
    // Three indexed pairs are more likely three lists.
    let min_count = 3 + usize::from(table.has_index() && table.header.is_none());
    let is_pair =
        |row: &RowRange| row.len() == 2 && table.block.value(row.start).to_f64().is_some();
    let row_count = table.rows().len();
    if row_count < min_count || 2 * table.rows().filter(is_pair).count() <= row_count {
        return None;
    }
    Some(parse_pairs(table, options).map(|board| {
        boards.push(board);
        Consumed {
            column_count: 2,
            cell_count: 2 * row_count,
        }
    }))
}

fn parse_pairs(table: &Table, options: &ParseOptions) -> Result<ParsedBoard, ReadError> {
    let block = table.block;
    let mut board = ParsedBoard::new(Notation::Pairs, table.start(), table.rows().len() as u32);
    if !options.expects_solutions {
        return Err(ReadFault::Pairs.at(board.start));
    }
    let mut bases = [1; 2];
    let mut max = 0;
    for row in table.rows() {
        if row.len() != 2 {
            return Err(ReadFault::Ragged {
                found: row.len(),
                width: 2,
            }
            .at(block.locate(row.start)));
        }
        for (base, index) in bases.iter_mut().zip(row) {
            let value = block.value(index);
            let coordinate = value.to_integer().ok_or_else(|| {
                ReadFault::NotAnInteger(value.to_excerpt()).at(block.locate(index))
            })?;
            *base &= u32::from(coordinate != 0);
            max = max.max(coordinate);
        }
    }
    let size = i64::from(board.size);
    if block.syntax.has_inner_gap && max + 1 < size {
        return Err(ReadFault::AmbiguousGap.at(board.start));
    }
    // A first pair such as `8 8` may be the rows and columns of the board.
    if max < size
        && bases == [1; 2]
        && block
            .values(table.first_row())
            .all(|value| value.to_integer() == Some(size - 1))
        && !block.syntax.is_decorated
    {
        return Err(ReadFault::PairOrSize.at(board.start));
    }
    for row in table.rows() {
        let mut read_coordinate = |part: u32| {
            let base = bases[part as usize];
            let value = block.value(row.start + part).to_integer()?;
            let index = u32::try_from(value - i64::from(base))
                .ok()
                .filter(|&index| index < board.size);
            if index.is_none() && board.out_of_range.is_none() {
                board.set_out_of_range(value, base, block.locate(row.start + part));
            }
            index
        };
        if let (Some(row), Some(column)) = (read_coordinate(0), read_coordinate(1)) {
            board.queens.push(Square::new(row, column));
        }
    }
    Ok(board)
}
