//! N rows of N squares. A row is N cells, or one cell of N characters.

use crate::format::parse::lenient::block::{Block, RowRange};
use crate::format::parse::lenient::shape::holds_rows;
use crate::format::parse::lenient::table::{Consumed, Table};
use crate::format::parse::lenient::value::{Mark, Value};
use crate::format::parse::parsed::{Notation, ParseOptions, ParsedBoard};
use crate::types::limits::{DRAWN_MARKS, DRAWN_SIDE};
use crate::types::{Format, Place, ReadError, ReadFault, Square};

/// More than there are symbols with a fixed meaning.
const MAX_SYMBOLS: usize = 20;

pub fn parse(
    table: &Table,
    options: &ParseOptions,
    boards: &mut Vec<ParsedBoard>,
) -> Option<Result<Consumed, ReadError>> {
    let block = table.block;
    let first = table.first_row();
    let rows: Vec<RowRange> = match table.rows().len() {
        1 if holds_rows(block, &first) => first.map(|cell| cell..cell + 1).collect(),
        // One row of numbers is a list.
        1 if block.values(first).any(|value| value.to_f64().is_some()) => return None,
        _ => table.rows().collect(),
    };
    let symbolic_row_count = rows.iter().filter(|row| is_symbolic(block, row)).count();
    let is_recognized = 2 * symbolic_row_count > rows.len();
    // Any other rows are a grid only if they are a square of two symbols.
    if !is_recognized && count_squares(block, &rows[0]) != rows.len() {
        return None;
    }
    let board = parse_rows(block, &rows, options);
    (is_recognized || board.is_ok()).then(|| {
        let board = board?;
        let column_count = board.size as usize;
        boards.push(board);
        let cell_count = rows.iter().map(RowRange::len).sum();
        Ok(Consumed {
            column_count,
            cell_count,
        })
    })
}

/// Whether `row` has only 0, 1 and empty cells, or mostly cells that no other notation has.
fn is_symbolic(block: &Block, row: &RowRange) -> bool {
    let mut values = block.values(row.clone());
    if row.len() == 1 {
        let value = block.value(row.start);
        let mut is_binary = value.length() > 1;
        value.for_each_character(|square| is_binary &= matches!(square, Value::Number(0 | 1)));
        return is_binary
            || (value.to_f64().is_none() && value.to_any_name().is_none() && !value.is_missing());
    }
    let is_symbol = |value: &Value| {
        value.to_f64().is_none()
            && value.to_any_name().is_none()
            && !value.is_missing()
            && *value != Value::Text("-")
    };
    let has_numbers = values.clone().any(|value| value.to_f64().is_some());
    let has_names = values.clone().any(|value| value.to_any_name().is_some());
    let min_symbol_count = if has_numbers || has_names {
        row.len() / 2 + 1
    } else {
        1
    };
    values.clone().all(|value| {
        value.to_mark().is_some() && (!has_numbers || value.to_symbol_mark().is_none())
    }) || values.by_ref().filter(is_symbol).count() >= min_symbol_count
}

fn count_squares(block: &Block, row: &RowRange) -> usize {
    match row.len() {
        1 => block.value(row.start).length(),
        cell_count => cell_count,
    }
}

fn parse_rows(
    block: &Block,
    rows: &[RowRange],
    options: &ParseOptions,
) -> Result<ParsedBoard, ReadError> {
    let start = block.locate(rows[0].start);
    let width = count_squares(block, &rows[0]);
    if width > DRAWN_SIDE.most as usize {
        return Err(ReadFault::TooLarge(DRAWN_SIDE).at(start));
    }
    let mut symbols = Symbols {
        size: width as u32,
        list: Vec::new(),
        mark_count: 0,
        most_recent: 0,
    };
    for (row, cells) in (0..).zip(rows) {
        let locate = || block.locate(cells.start);
        if row == symbols.size {
            return Err(ReadFault::TooManyRows { width }.at(locate()));
        }
        let found = count_squares(block, cells);
        if found != width {
            return Err(ReadFault::Ragged { found, width }.at(locate()));
        }
        let mut column = 0;
        let mut add = |value| {
            symbols.add(value, Square::new(row, column));
            column += 1;
        };
        match cells.len() {
            1 => block.value(cells.start).for_each_character(add),
            _ => block.values(cells.clone()).for_each(&mut add),
        }
        if symbols.mark_count > DRAWN_MARKS.most as usize {
            return Err(ReadFault::TooLarge(DRAWN_MARKS).at(locate()));
        }
    }
    let locate = |square: Square| match &rows[square.row as usize] {
        cells if cells.len() == 1 => block.locate(cells.start).offset_by(square.column as usize),
        cells => block.locate(cells.start + square.column),
    };
    let is_known = symbols.list.iter().all(|symbol| symbol.mark.is_some());
    if rows.len() < width && (is_known || rows.len() > 1) {
        return Err(ReadFault::TooFewRows {
            rows: rows.len(),
            width,
        }
        .at(block.end));
    }
    if (width == 1 && !block.allows_size_one(options)) || rows.len() < width {
        return Err(ReadFault::NoShape.at(start));
    }
    symbols
        .into_board(options, start)
        .map_err(|(fault, square)| fault.at(locate(square)))
}

/// The distinct symbols of a grid, and their squares.
struct Symbols<'a> {
    size: u32,
    list: Vec<Symbol<'a>>,
    /// The number of queens and blocked squares.
    mark_count: usize,
    /// The index in `list` of the last symbol added.
    most_recent: usize,
}

struct Symbol<'a> {
    value: Value<'a>,
    mark: Option<Mark>,
    count: usize,
    /// All its squares if it is a queen or blocked, and otherwise enough for one in each row.
    squares: Vec<Square>,
}

impl<'a> Symbols<'a> {
    #[inline]
    fn add(&mut self, value: Value<'a>, square: Square) {
        if self
            .list
            .get(self.most_recent)
            .is_none_or(|symbol| symbol.value != value)
        {
            let index = self.list.iter().position(|symbol| symbol.value == value);
            if index.is_none() && self.list.len() == MAX_SYMBOLS {
                // The grid is rejected for one of the earlier symbols.
                self.list[MAX_SYMBOLS - 1].mark = None;
                return;
            }
            self.most_recent = index.unwrap_or_else(|| {
                self.list.push(Symbol {
                    value,
                    mark: value.to_mark(),
                    count: 0,
                    squares: Vec::new(),
                });
                self.list.len() - 1
            });
        }
        let symbol = &mut self.list[self.most_recent];
        let is_mark = matches!(symbol.mark, Some(Mark::Queen | Mark::Blocked));
        symbol.count += 1;
        self.mark_count += usize::from(is_mark);
        if is_mark || symbol.count <= 2 * self.size as usize {
            symbol.squares.push(square);
        }
    }

    /// An error has the square of its cause.
    fn into_board(
        mut self,
        options: &ParseOptions,
        start: Place,
    ) -> Result<ParsedBoard, (ReadFault, Square)> {
        let mut board = ParsedBoard::new(Notation::Grid, start, self.size);
        self.list.sort_by_key(|symbol| symbol.count);
        let find =
            |is_match: &dyn Fn(&Symbol) -> bool| self.list.iter().find(|symbol| is_match(symbol));
        let digit = find(&|symbol| symbol.value.to_f64().is_some());
        let sign = find(&|symbol| symbol.value.to_symbol_mark().is_some());
        let unknown = find(&|symbol| symbol.mark.is_none());
        if let Some(symbol) = sign
            .or(unknown)
            .filter(|_| options.format == Some(Format::Matrix))
        {
            return Err((ReadFault::NotInFormat(Format::Matrix), symbol.squares[0]));
        }
        let is_known = unknown.is_none() && (digit.is_none() || sign.is_none());
        if let [rarer, _] = &self.list[..]
            && options.expects_solutions
            && self.size > 2
            && (rarer.count == self.size as usize
                || (!is_known && rarer.value.to_symbol_mark() == Some(Mark::Queen)))
        {
            board.queens = self.list.swap_remove(0).squares;
            return Ok(board);
        }
        if !is_known {
            let symbol = unknown.unwrap_or(&self.list[0]);
            return Err((describe_stray_symbol(symbol), symbol.squares[0]));
        }
        if let Some(stars) = find(&|symbol| symbol.value == Value::Text("*"))
            && options.expects_solutions
            && find(&|symbol| symbol.mark == Some(Mark::Queen)).is_none()
        {
            return Err((ReadFault::StarsForQueens, stars.squares[0]));
        }
        for mut symbol in self.list {
            match symbol.mark {
                Some(Mark::Queen) => board.queens.append(&mut symbol.squares),
                Some(Mark::Blocked) => board.blocked.append(&mut symbol.squares),
                Some(Mark::Free) | None => {}
            }
        }
        Ok(board)
    }
}

fn describe_stray_symbol(symbol: &Symbol) -> ReadFault {
    let text = symbol.value.to_excerpt();
    match (symbol.mark, symbol.value.to_integer(), text.parse()) {
        (Some(_), ..) => ReadFault::MixedKinds,
        (None, Some(value), _) => ReadFault::OutOfRange {
            value,
            least: 0,
            most: 1,
        },
        (None, None, Ok(character)) => ReadFault::UnknownCharacter(character),
        (None, None, Err(_)) => ReadFault::Word(text),
    }
}
