//! The `matrix` format: an optional heading, and rows of 0 and 1.

use std::io::Read;

use super::cell_rows::{self, Symbols, is_heading};
use super::cursor::Cursor;
use crate::format::parse::parsed::{Notation, ParseOptions, ParsedBoard};
use crate::types::ReadError;

const SYMBOLS: Symbols = Symbols {
    free: b'0',
    queen: *b"11",
    blocked: &[],
    needs_all_queens: false,
};

pub fn starts_board(text: &[u8]) -> bool {
    matches!(text, [b'0' | b'1', _, ..]) || is_heading(text)
}

pub fn parse(
    cursor: &mut Cursor<impl Read>,
    options: &ParseOptions,
) -> Result<Option<ParsedBoard>, ReadError> {
    if is_heading(cursor.text()) {
        // The heading with no rows is the board of size 0.
        if cursor.peek_next()?.is_none_or(is_heading) {
            return Ok(Some(ParsedBoard::new(Notation::Grid, cursor.position(), 0)));
        }
        cursor.advance()?;
    }
    cell_rows::parse(cursor, SYMBOLS, options)
}
