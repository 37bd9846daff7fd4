//! A map from each column to the row of its queen, in any order: `{0: 1, 1: 3}` or `[q_2 = 4, q_1 = 2]`.

use crate::format::parse::lenient::table::{Consumed, Table};
use crate::format::parse::parsed::{Notation, ParseOptions, ParsedBoard};
use crate::format::parse::positions::{self, Position};
use crate::types::{Base, ReadError, ReadFault};

pub fn parse(
    table: &Table,
    options: &ParseOptions,
    boards: &mut Vec<ParsedBoard>,
) -> Option<Result<Consumed, ReadError>> {
    table.block.syntax.has_entries.then(|| {
        let board = parse_entries(table, options)?;
        let cell_count = 2 * board.size as usize;
        boards.push(board);
        Ok(Consumed {
            column_count: 2,
            cell_count,
        })
    })
}

fn parse_entries(table: &Table, options: &ParseOptions) -> Result<ParsedBoard, ReadError> {
    let block = table.block;
    let start = table.start();
    if table.rows().len() == 1 && !block.allows_size_one(options) {
        return Err(ReadFault::NoShape.at(start));
    }
    let keys = table
        .rows()
        .map(|row| (block.value(row.start).to_term(), row.start));
    let stem = block
        .value(table.first_row().start)
        .to_term()
        .map(|(stem, _)| stem);
    let has_zero_key = keys.clone().any(|(key, _)| matches!(key, Some((_, 0))));
    let key_base = if has_zero_key { Base::Zero } else { Base::One };

    // For each column, the cell that holds its row.
    let mut cells = vec![None; keys.len()];
    for (key, index) in keys {
        let column = key
            .filter(|key| Some(key.0) == stem)
            .map(|(_, key)| key - key_base.first());
        let slot = column.and_then(|column| cells.get_mut(column as usize));
        if slot.is_none_or(|slot| slot.replace(index + 1).is_some()) {
            let key = block.value(index).to_excerpt();
            return Err(ReadFault::MapKey {
                key,
                entry_count: cells.len(),
            }
            .at(block.locate(index)));
        }
    }
    let cells: Vec<u32> = cells.into_iter().flatten().collect();
    let to_position = |&index: &u32| match block.value(index) {
        value if value.is_missing() => Ok(Position::Missing),
        value => value
            .to_integer()
            .map(Position::At)
            .ok_or_else(|| ReadFault::NotAnInteger(value.to_excerpt()).at(block.locate(index))),
    };
    let rows = cells
        .iter()
        .map(to_position)
        .collect::<Result<Vec<_>, _>>()?;

    // The rows count as the keys do, unless one of them shows otherwise.
    let conflicting_row = Position::At(if has_zero_key { rows.len() as i64 } else { 0 });
    let own_row = Position::At(if has_zero_key { 0 } else { rows.len() as i64 });
    if options.base.is_none() && rows.contains(&conflicting_row) && !rows.contains(&own_row) {
        return Err(ReadFault::AmbiguousBase.at(start));
    }
    let options = ParseOptions {
        base: options.base.or(Some(key_base)),
        ..*options
    };
    let board = positions::build_board(rows.into_iter(), &options, start, |column| {
        block.locate(cells[column])
    })?;
    Ok(ParsedBoard {
        notation: Notation::Map,
        ..board
    })
}
