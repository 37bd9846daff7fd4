//! The parsers of the product's own formats.
//!
//! Each takes a whole board or consumes nothing. It declines text that may belong to a larger structure, such
//! as a table, and leaves that to the lenient parser, which also diagnoses errors.

mod cell_rows;
mod chess;
mod cursor;
mod grid;
mod json;
mod line;
mod matrix;
mod squares;

use std::io::Read;

pub use cell_rows::is_heading;
pub use json::{JsonObject, parse as parse_json, starts_object as starts_json_object};

use super::parsed::{Notation, ParseOptions, ParsedBoard};
use super::positions::PositionList;
use super::source::{LineEnd, Source};
use crate::types::{Format, ReadError};
use cursor::Cursor;

#[derive(Default)]
pub struct StrictParser {
    /// Reused between the boards of the `line` format.
    positions: PositionList,
}

impl StrictParser {
    /// Skips blank lines, and parses the next board if it is in a strict format that `options` allows.
    #[inline]
    pub fn parse(
        &mut self,
        source: &mut Source<impl Read>,
        options: &ParseOptions,
    ) -> Result<Option<ParsedBoard>, ReadError> {
        let mut first_line = source.peek_line(0)?;
        while first_line.end == 0 && first_line.ending == LineEnd::Newline {
            source.consume_line(first_line);
            first_line = source.peek_line(0)?;
        }
        let text = source.text(first_line);
        let notations: &[Notation] = match text.first() {
            Some(b'{') if json::starts_object(text) => &[Notation::Json],
            Some(b'0'..=b'9' | b'-') => &[Notation::List, Notation::Grid],
            Some(b'a'..=b'z') => &[Notation::Names, Notation::Grid],
            Some(_) => &[Notation::Grid],
            None => &[],
        };
        for &notation in notations
            .iter()
            .filter(|&&notation| options.allows(notation))
        {
            if notation == Notation::Json {
                return json::parse(source, options).map(Some);
            }
            let mut cursor = Cursor::new(source, first_line);
            let board = match notation {
                Notation::List => line::parse(&mut cursor, &mut self.positions, options),
                Notation::Names => squares::parse(&mut cursor, options),
                _ if matrix::starts_board(cursor.text()) => matrix::parse(&mut cursor, options),
                _ if options.format == Some(Format::Matrix) => Ok(None),
                _ if chess::starts_board(cursor.text()) => chess::parse(&mut cursor),
                _ => grid::parse(&mut cursor, options),
            }?;
            if board.is_some() {
                cursor.commit();
                return Ok(board);
            }
        }
        Ok(None)
    }
}
