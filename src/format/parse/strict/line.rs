//! The `line` format: positions and dashes, separated by spaces.

use std::io::Read;

use super::cursor::Cursor;
use crate::format::parse::names::parse_digits;
use crate::format::parse::parsed::{ParseOptions, ParsedBoard};
use crate::format::parse::positions::{self, Position, PositionList};
use crate::types::limits::GIVEN_SIDE;
use crate::types::{Format, ReadError, ReadFault};

#[inline]
pub fn parse(
    cursor: &mut Cursor<impl Read>,
    list: &mut PositionList,
    options: &ParseOptions,
) -> Result<Option<ParsedBoard>, ReadError> {
    let start = cursor.position();
    // Only the maximum can be reported as out of range.
    let mut max = 0;
    let mut max_position = start;
    list.clear();
    loop {
        let text = cursor.text();
        let mut rest = text;
        while !rest.is_empty() {
            let offset = text.len() - rest.len();
            rest = match (parse_digits(rest), rest) {
                (Some((value, after @ ([] | [b' ', ..]))), [first, ..])
                    if *first != b'0' || after.len() + 1 == rest.len() =>
                {
                    if value > max {
                        max = value;
                        max_position = cursor.position().offset_by(offset);
                    }
                    list.push(Position::At(value.into()));
                    after.get(1..).unwrap_or_default()
                }
                (_, [b' ', after @ ..]) => after,
                (_, [b'-', after @ ..]) if matches!(after, [] | [b' ', ..]) => {
                    list.push(Position::Dash);
                    after
                }
                _ => return cursor.decline(ReadFault::NotInFormat(Format::Line), offset),
            };
        }
        if list.len() > GIVEN_SIDE.most as usize {
            return Err(ReadFault::TooLarge(GIVEN_SIDE).at(start));
        }
        if !cursor.is_split() {
            break;
        }
        if text.is_empty() {
            return cursor.decline(ReadFault::NotInFormat(Format::Line), 0);
        }
        cursor.advance()?;
    }
    let is_board = match list.len() {
        // After one board, 1 is its total.
        1 => {
            max == options.base.unwrap_or_default().first()
                && cursor.text() != b"-"
                && (options.board_count != 1 || options.previous_size == Some(1))
                && cursor.is_single_item_board()?
        }
        length => positions::is_self_contained(length, |index| list.get(index)),
    };
    if !is_board {
        return cursor.decline(ReadFault::NotInFormat(Format::Line), 0);
    }
    positions::build_board(list.iter(), options, start, |_| max_position).map(Some)
}
