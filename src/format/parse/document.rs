//! The rules that span a file. It has one notation and, outside the strict formats, one board size unless each
//! board states its own. What its text states is obeyed or rejected.

use super::parsed::{Notation, ParseOptions, ParsedBoard, Statement};
use crate::types::{Place, ReadError, ReadFault};

#[derive(Debug, Default)]
pub struct Document {
    pub options: ParseOptions,
    /// The size that the caller requires of every board.
    required_size: Option<u32>,
    previous: Option<BoardSummary>,
    /// The statements since the previous board.
    size: Option<(u32, Place)>,
    number: Option<(u64, Place)>,
    blocked_label: Option<Place>,
}

#[derive(Clone, Copy, Debug)]
struct BoardSummary {
    notation: Notation,
    size: u32,
    is_plain: bool,
    has_blocked: bool,
}

impl Document {
    pub fn require_size(&mut self, size: Option<u32>) {
        self.required_size = size;
        self.options.stated_size = size;
    }

    pub fn add_statement(&mut self, statement: Statement, start: Place) -> Result<(), ReadError> {
        let options = &mut self.options;
        let has_boards = options.board_count > 0;
        let conflict = |key| Err(ReadFault::ConflictingSetting { key }.at(start));
        match statement {
            Statement::Size(size) => {
                check_size(self.next_size(), size, start)?;
                self.size = Some((size, start));
            }
            Statement::Number(_) if let Some((_, first)) = self.number => {
                return Err(ReadFault::LoneNumber.at(first));
            }
            Statement::Number(number) => self.number = Some((number, start)),
            Statement::Base(base) => {
                let is_fixed = has_boards || options.base.is_some();
                if is_fixed && base != options.base.unwrap_or_default() {
                    return conflict("base");
                }
                options.base = Some(base);
            }
            Statement::Order(order) => {
                if has_boards && order != options.order {
                    return conflict("by");
                }
                options.order = order;
            }
            Statement::BlockedLabel => self.blocked_label = Some(start),
            Statement::IgnorableText => {
                if let Some(format) = options.format.filter(|_| has_boards) {
                    return Err(ReadFault::NotInFormat(format).at(start));
                }
            }
        }
        self.options.stated_size = self.next_size().or(self.options.stated_size);
        Ok(())
    }

    /// The size that is stated for the next board itself.
    fn next_size(&self) -> Option<u32> {
        let size = self.size.map(|(size, _)| size);
        self.required_size.or(size).or(self.number_as_size())
    }

    fn number_as_size(&self) -> Option<u32> {
        let (number, _) = self.number?;
        Some(number.try_into().unwrap_or(u32::MAX))
    }

    /// Checks `board` against the preceding text. An out-of-range position is an error unless the size is stated.
    #[inline]
    pub fn add_board(&mut self, board: &ParsedBoard) -> Result<(), ReadError> {
        let start = board.start;
        let has_blocked = !board.blocked.is_empty();
        if self.blocked_label.take().is_some() && !has_blocked {
            return Err(ReadFault::BlockedInWords.at(start));
        }
        check_size(self.next_size(), board.size, start)?;
        check_size(self.number_as_size(), board.size, start)?;
        let is_size_stated = board.states_size || self.options.stated_size == Some(board.size);
        if let Some(previous) = self.previous {
            if previous.notation != board.notation {
                let expected = previous.notation.description();
                let found = board.notation.description();
                return Err(ReadFault::MixedNotations { expected, found }.at(start));
            }
            let may_differ = is_size_stated || (previous.is_plain && board.is_plain);
            if previous.size != board.size && !may_differ {
                let (expected, found) = (previous.size, board.size);
                return Err(ReadFault::MixedSizes { expected, found }.at(start));
            }
        }
        if let Some(out_of_range) = &board.out_of_range
            && !is_size_stated
        {
            return Err(out_of_range.to_error());
        }
        self.previous = Some(BoardSummary {
            notation: board.notation,
            size: board.size,
            is_plain: board.is_plain,
            has_blocked,
        });
        self.size = None;
        self.number = None;
        self.options.board_count += 1;
        self.options.previous_size = Some(board.size);
        Ok(())
    }

    /// Checks the statements after the last board, which can only describe that board.
    pub fn finish(&self, end: Place) -> Result<(), ReadError> {
        if let Some((number, start)) = self.number {
            let board_count = self.options.board_count;
            let is_total = board_count > 0 && (number == board_count || !may_be_board(number));
            match self.options.format {
                _ if !is_total => return Err(ReadFault::LoneNumber.at(start)),
                Some(format) => return Err(ReadFault::NotInFormat(format).at(start)),
                None => {}
            }
        }
        let last = self.previous.ok_or(ReadFault::NoBoard.at(end))?;
        if let Some(start) = self.blocked_label.filter(|_| !last.has_blocked) {
            return Err(ReadFault::BlockedInWords.at(start));
        }
        self.size.map_or(Ok(()), |(size, start)| {
            check_size(Some(size), last.size, start)
        })
    }
}

#[inline]
fn check_size(stated: Option<u32>, found: u32, position: Place) -> Result<(), ReadError> {
    match stated {
        Some(stated) if stated != found => Err(ReadFault::OtherSide { stated, found }.at(position)),
        _ => Ok(()),
    }
}

/// Whether `number` may be a list with one digit for each queen, as 2413 may.
fn may_be_board(number: u64) -> bool {
    let mut digits = number.to_string().into_bytes();
    let length = digits.len();
    digits.sort_unstable();
    digits.dedup();
    let fits = |&digit: &u8| usize::from(digit - b'0') <= length;
    length > 3 && digits.iter().all(fits) && digits.len() + 1 >= length
}
