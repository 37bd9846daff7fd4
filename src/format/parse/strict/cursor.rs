//! Lookahead over the lines of one board, which consumes them only when the parser accepts it.

use std::io::Read;

use crate::format::parse::source::{Line, LineEnd, Source};
use crate::types::{Place, ReadError, ReadFault};

/// After this many bytes a parser can no longer decline a board, which bounds the buffer.
const MAX_LOOKAHEAD_BYTES: usize = 8 << 20;

pub struct Cursor<'a, R> {
    source: &'a mut Source<R>,
    line: Line,
    position: Place,
    can_decline: bool,
}

impl<'a, R: Read> Cursor<'a, R> {
    /// `first_line` must start at offset 0 of `source`.
    pub fn new(source: &'a mut Source<R>, first_line: Line) -> Self {
        Self {
            position: source.position(),
            source,
            line: first_line,
            can_decline: true,
        }
    }

    /// The current line, without trailing whitespace.
    #[inline]
    pub fn text(&self) -> &[u8] {
        self.source.text(self.line).trim_ascii_end()
    }

    /// The first `length` bytes of the current line.
    #[inline]
    pub fn prefix(&self, length: usize) -> &[u8] {
        &self.source.buffered()[self.line.start..][..length]
    }

    /// Whether the current line ends with a tab, and so with an empty cell.
    pub fn has_trailing_tab(&self) -> bool {
        self.source.text(self.line)[self.text().len()..].contains(&b'\t')
    }

    /// The position at which the current line starts.
    pub fn position(&self) -> Place {
        self.position
    }

    pub fn is_split(&self) -> bool {
        self.line.ending == LineEnd::Split
    }

    pub fn is_at_end(&self) -> bool {
        self.line.is_end_of_input()
    }

    pub fn can_decline(&self) -> bool {
        self.can_decline
    }

    /// Moves to the next line, or to the next part of a split one.
    #[inline]
    pub fn advance(&mut self) -> Result<(), ReadError> {
        self.position = self.next_position();
        let mut offset = self.line.next;
        if offset > MAX_LOOKAHEAD_BYTES || !self.can_decline {
            self.can_decline = false;
            self.source.consume_to(offset, self.position);
            self.source.reset_idle_bytes();
            offset = 0;
        }
        self.line = self.source.peek_line(offset)?;
        Ok(())
    }

    /// Moves to the next line without searching for its end, if it is buffered and has the same bytes as the
    /// current one from `text_length` on. The caller must reject a line terminator before those.
    #[inline(always)]
    pub fn advance_to_same_length(&mut self, text_length: usize) -> bool {
        let Line {
            start,
            end,
            next,
            ending,
        } = self.line;
        let buffered = self.source.buffered();
        let suffix = &buffered[start + text_length..next];
        let is_same = next <= MAX_LOOKAHEAD_BYTES
            && suffix.last() == Some(&b'\n')
            && buffered
                .get(next + text_length..2 * next - start)
                .is_some_and(|other| other.iter().zip(suffix).all(|(a, b)| a == b));
        if is_same {
            let pitch = next - start;
            self.line = Line {
                start: next,
                end: end + pitch,
                next: next + pitch,
                ending,
            };
            self.position = self.position.next_line();
        }
        is_same
    }

    /// Returns the line after the current one, without trailing whitespace, or `None` at the end of the input.
    pub fn peek_next(&mut self) -> Result<Option<&[u8]>, ReadError> {
        let next = self.source.peek_line(self.line.next)?;
        Ok((!next.is_end_of_input()).then(|| self.source.text(next).trim_ascii_end()))
    }

    /// Whether the current line, which has one item, is a board of size 1. It is if the input ends or continues
    /// in the same format, and otherwise it may be a label or the first of one item to a line.
    pub fn is_single_item_board(&mut self) -> Result<bool, ReadError> {
        let text = self.text().to_vec();
        Ok(self.peek_next()?.is_none_or(|next| {
            let is_same_kind = |byte: &u8| byte.is_ascii_digit() == text[0].is_ascii_digit();
            let is_list = next.contains(&b' ') && next.first().is_some_and(is_same_kind);
            next == text || next == b"-1" || is_list
        }))
    }

    /// Leaves the board to the lenient parser or, if it is too late for that, reports `fault` at byte `offset`
    /// of the current line.
    pub fn decline<T>(&self, fault: ReadFault, offset: usize) -> Result<Option<T>, ReadError> {
        if self.can_decline {
            Ok(None)
        } else {
            Err(fault.at(self.position.offset_by(offset)))
        }
    }

    /// Consumes the input up to the end of the current line.
    #[inline]
    pub fn commit(self) {
        self.source.consume_to(self.line.next, self.next_position());
    }

    #[inline]
    fn next_position(&self) -> Place {
        match self.line.ending {
            LineEnd::Newline => self.position.next_line(),
            _ => self.position.offset_by(self.line.end - self.line.start),
        }
    }
}
