//! Chooses the notation of a block. Each one consumes the body of a table whole or not at all, and none imports
//! another.

mod grid;
mod list;
mod map;
mod names;
mod pairs;

use std::collections::VecDeque;

use super::block::{Block, RowRange};
use super::header::Titles;
use super::shape::{parse_header, parse_size, trim_padding};
use super::table::{Consumed, Table};
use crate::format::parse::parsed::{Event, Notation, ParseOptions, ParsedBoard, Statement};
use crate::types::{ReadError, ReadFault};

/// Appends the boards of a table. It returns `None` if the table is not in its notation, and an error if it is
/// but is malformed.
type Parser =
    fn(&Table, &ParseOptions, &mut Vec<ParsedBoard>) -> Option<Result<Consumed, ReadError>>;

/// From the most specific. The list comes last, as any row of numbers is one.
const PARSERS: [(Notation, Parser); 5] = [
    (Notation::Map, map::parse),
    (Notation::Grid, grid::parse),
    (Notation::Pairs, pairs::parse),
    (Notation::Names, names::parse),
    (Notation::List, list::parse),
];

/// Appends the events of `block`, and notes in it whether the next block continues its table.
pub fn parse_block(
    block: &mut Block,
    options: &ParseOptions,
    events: &mut VecDeque<Event>,
) -> Result<(), ReadError> {
    let is_continuation = std::mem::take(&mut block.is_continuation);
    if let Some(statement) = parse_statement(block, options)? {
        events.push_back(Event::Statement(
            statement,
            block.locate(block.rows[0].start),
        ));
        return Ok(());
    }
    if block.rows.is_empty() {
        return Ok(());
    }
    check_short_label(block, options)?;
    let mut tables = Vec::new();
    Table::list_candidates(block, &mut tables);
    let mut boards = Vec::new();
    let table = choose_notation(&tables, options, is_continuation, &mut boards)?;
    let is_one_board_per_row = boards.len() == table.rows().len();
    let has_header = table.header.is_some();
    let is_continued = is_one_board_per_row && (has_header || block.syntax.is_truncated);
    let is_plain = table.is_plain();
    events.extend(
        boards
            .into_iter()
            .map(|board| Event::Board(ParsedBoard { is_plain, ..board })),
    );
    block.is_continuation = is_continued;
    block.has_header = has_header;
    Ok(())
}

/// Parses a block of one row that is not a board: a number, a header without a table, or a lone `key: value`.
fn parse_statement(block: &Block, options: &ParseOptions) -> Result<Option<Statement>, ReadError> {
    let [row] = &block.rows[..] else {
        return Ok(None);
    };
    if block.syntax.has_entries {
        // `run 1: 5` and `(t = 5)` are text, but `{1: 5}` is a map.
        let key = block.value(row.start).to_excerpt();
        let is_letter = key.parse::<char>().is_ok_and(char::is_alphabetic);
        let is_map = block.syntax.is_decorated && !key.contains(' ') && !is_letter;
        return Ok((!is_map).then_some(Statement::IgnorableText));
    }
    let Some(number) = parse_size(block, row) else {
        let has_text = block
            .values(row.clone())
            .any(|value| value.as_text().is_some());
        let is_words = has_text
            && parse_header(block, row)
                .is_some_and(|header| matches!(header.titles, Titles::Labels | Titles::Words));
        return Ok(is_words.then_some(Statement::IgnorableText));
    };
    let is_row_of_digits = block
        .value(row.start)
        .as_text()
        .is_some_and(|text| text.starts_with('0'));
    let fault = match number {
        -1.0 => ReadFault::NoSolution,
        0.0 | 1.0 if block.allows_size_one(options) => return Ok(None),
        0.0.. if number.fract() == 0.0 && !block.syntax.follows_row && !is_row_of_digits => {
            return Ok(Some(Statement::Number(number as u64)));
        }
        _ => ReadFault::LoneNumber,
    };
    Err(fault.at(block.locate(row.start)))
}

/// Rejects one name, such as `Q1`, that is followed by anything but more names or the end of the input. With a
/// stated size it may be a board by itself.
fn check_short_label(block: &Block, options: &ParseOptions) -> Result<(), ReadError> {
    let find_single_cell = |row: &RowRange| {
        let row = trim_padding(block, row);
        (row.len() == 1).then(|| block.value(row.start))
    };
    let Some(name) = find_single_cell(&block.rows[0]).filter(|cell| cell.to_any_name().is_some())
    else {
        return Ok(());
    };
    let may_be_label = match block.rows.get(1) {
        Some(row) => find_single_cell(row)
            .is_none_or(|cell| cell.to_any_name().is_none() && cell.length() != name.length()),
        None => !block.syntax.is_last && options.stated_size.is_none(),
    };
    if may_be_label {
        return Err(ReadFault::LabelOrName(name.to_excerpt()).at(block.locate(block.rows[0].start)));
    }
    Ok(())
}

/// Sets `boards` to the reading of the first notation that recognizes a table, and returns that table.
fn choose_notation<'a>(
    tables: &'a [Table<'a>],
    options: &ParseOptions,
    is_continuation: bool,
    boards: &mut Vec<ParsedBoard>,
) -> Result<&'a Table<'a>, ReadError> {
    let is_allowed = |notation| {
        options.allows(notation)
            && (!is_continuation || matches!(notation, Notation::Names | Notation::List))
    };
    for (notation, parser) in PARSERS
        .into_iter()
        .filter(|&(notation, _)| is_allowed(notation))
    {
        let Some((table, result)) = parse_tables(parser, tables, options, boards) else {
            continue;
        };
        // In a file of puzzles, what looks like an index may be the first position of each list.
        let is_index_guessed = table.has_index() && table.header.or(table.footer).is_none();
        if is_index_guessed
            && !options.expects_solutions
            && is_allowed(Notation::List)
            && notation == Notation::Grid
        {
            let mut lists = Vec::new();
            if let Some((list_table, Ok(()))) =
                parse_tables(list::parse, tables, options, &mut lists)
            {
                if result.is_ok() {
                    let [first, second] = [notation, Notation::List].map(Notation::description);
                    return Err(
                        ReadFault::AmbiguousNotation { first, second }.at(list_table.start())
                    );
                }
                *boards = lists;
                return Ok(list_table);
            }
        }
        return result.map(|()| table);
    }
    let fault = options
        .format
        .map_or(ReadFault::NoShape, ReadFault::NotInFormat);
    Err(fault.at(tables[tables.len() - 1].start()))
}

/// Returns the first table that `parser` reads without an error or, failing that, the first that it recognizes.
fn parse_tables<'a>(
    parser: Parser,
    tables: &'a [Table<'a>],
    options: &ParseOptions,
    boards: &mut Vec<ParsedBoard>,
) -> Option<(&'a Table<'a>, Result<(), ReadError>)> {
    let mut first_failure = None;
    for table in tables {
        boards.clear();
        let Some(result) = parser(table, options, boards) else {
            continue;
        };
        match result.and_then(|consumed| table.verify(consumed, boards.len())) {
            Ok(()) => return Some((table, Ok(()))),
            failure => _ = first_failure.get_or_insert((table, failure)),
        }
    }
    first_failure
}
