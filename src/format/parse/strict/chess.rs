//! The `chess` format without color: a frame, a rank before each row, and the files below.

use std::io::Read;

use super::cursor::Cursor;
use crate::format::parse::parsed::{Notation, ParsedBoard};
use crate::types::{FileName, Format, ReadError, ReadFault, Square};

const CHARACTERS_PER_SQUARE: usize = 3;

pub fn starts_board(text: &[u8]) -> bool {
    parse_border(text, "┌", "┐").is_some()
}

pub fn parse(cursor: &mut Cursor<impl Read>) -> Result<Option<ParsedBoard>, ReadError> {
    let Some(size) = parse_border(cursor.text(), "┌", "┐") else {
        return Ok(None);
    };
    let mut board = ParsedBoard::new(Notation::Grid, cursor.position(), size);
    for row in 0..size {
        cursor.advance()?;
        if parse_row(cursor.text(), row, &mut board).is_none() {
            return cursor.decline(ReadFault::NotInFormat(Format::Chess), 0);
        }
    }
    cursor.advance()?;
    if parse_border(cursor.text(), "└", "┘") != Some(size) {
        return cursor.decline(ReadFault::NotInFormat(Format::Chess), 0);
    }
    let is_footer = |text: &[u8]| {
        let mut titles = text
            .split(|&byte| byte == b' ')
            .filter(|title| !title.is_empty());
        let is_file = |column| titles.next() == Some(FileName(column).letters(&mut [0; _]));
        (0..size).all(is_file) && titles.next().is_none()
    };
    if cursor.peek_next()?.is_some_and(is_footer) {
        cursor.advance()?;
    }
    Ok(Some(board))
}

/// Returns the number of squares between the corners `left` and `right`.
fn parse_border(text: &[u8], left: &str, right: &str) -> Option<u32> {
    const EDGE: &[u8] = "───".as_bytes();
    let inside = text.trim_ascii_start().strip_prefix(left.as_bytes())?;
    let mut edges = inside.strip_suffix(right.as_bytes())?.chunks(EDGE.len());
    let size = edges.len() as u32;
    edges.all(|edge| edge == EDGE).then_some(size)
}

fn parse_row(text: &[u8], row: u32, board: &mut ParsedBoard) -> Option<()> {
    let text = str::from_utf8(text).ok()?.trim_start();
    let (rank, squares) = text.strip_suffix('│')?.split_once(" │")?;
    let mut characters = squares.chars();
    for column in 0..board.size {
        let square = Square::new(row, column);
        let cell: [_; CHARACTERS_PER_SQUARE] = std::array::from_fn(|_| characters.next());
        match cell.map(Option::unwrap_or_default) {
            [' ', ' ' | '.' | '·', ' '] | ['░', '░', '░'] => {}
            ['▒', '▒' | '─' | '│' | '╱' | '╲' | '┼' | '╳' | '*', '▒'] => {}
            [' ' | '(', '♛' | '♕' | 'Q' | 'q', ' ' | ')'] => board.queens.push(square),
            [' ', '×' | 'x' | 'X', ' '] => board.blocked.push(square),
            _ => return None,
        }
    }
    (rank.parse() == Ok(board.size - row) && characters.next().is_none()).then_some(())
}
