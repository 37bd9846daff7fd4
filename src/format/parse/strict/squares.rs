//! The `squares` format: square names on one line, separated by spaces.

use std::io::Read;

use super::cursor::Cursor;
use crate::format::parse::names::{self, Name};
use crate::format::parse::parsed::{ParseOptions, ParsedBoard};
use crate::types::limits::GIVEN_SIDE;
use crate::types::{Format, ReadError, ReadFault};

pub fn parse(
    cursor: &mut Cursor<impl Read>,
    options: &ParseOptions,
) -> Result<Option<ParsedBoard>, ReadError> {
    let start = cursor.position();
    // A leading `q` may be a piece letter, as in `qa8`.
    if cursor.text().starts_with(b"q") {
        return Ok(None);
    }
    let mut names = Vec::with_capacity(cursor.text().len() / 3 + 1);
    loop {
        let text = cursor.text();
        let mut rest = text;
        loop {
            let offset = text.len() - rest.len();
            let Some((name, after @ ([] | [b' ', ..]))) = Name::parse_prefix(rest) else {
                return cursor.decline(ReadFault::NotInFormat(Format::Squares), offset);
            };
            names.push(name);
            let [_, after @ ..] = after else { break };
            rest = after;
        }
        if names.len() > GIVEN_SIDE.most as usize {
            return Err(ReadFault::TooLarge(GIVEN_SIDE).at(start));
        }
        if !cursor.is_split() || cursor.peek_next()?.is_none_or(<[u8]>::is_empty) {
            break;
        }
        cursor.advance()?;
    }
    // Names in one file may be a header, as in `c1 c2 c3`, and long ones may be words, as in `run1 test2`.
    let is_board = match names[..] {
        [Name { file: 1, rank: 1 }] => {
            options.stated_size.is_none_or(|size| size == 1) && cursor.is_single_item_board()?
        }
        [first, second, _, ..] => first.file != second.file || !cursor.can_decline(),
        _ => false,
    };
    if !is_board {
        return Ok(None);
    }
    names::build_board(names, options, start).map(Some)
}
