//! Buffered input as UTF-8 bytes, with lookahead by lines.

use std::io::{self, Read};
use std::ops::Range;

use crate::types::{Place, ReadError, ReadFault};
use crate::util::{Decoded, decoded};

/// A longer line is split between two tokens. The longest row of a grid fits.
const MAX_LINE_BYTES: usize = 1 << 18;

/// Input is rejected after this many bytes without board data.
const MAX_IDLE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    Newline,
    /// The line is too long, and its next part follows.
    Split,
    EndOfInput,
}

/// A line or a part of one. Its offsets are relative to the first unconsumed byte.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub start: usize,
    pub end: usize,
    /// The offset after the line terminator.
    pub next: usize,
    pub ending: LineEnd,
}

impl Line {
    pub fn is_end_of_input(self) -> bool {
        self.start == self.next
    }
}

pub struct Source<R> {
    input: Decoded<R>,
    buffer: Vec<u8>,
    /// The unconsumed bytes of `buffer`.
    unread: Range<usize>,
    is_exhausted: bool,
    /// A range of `buffer` without line terminators, so that a long line is searched only once.
    searched: Range<usize>,
    /// The number of bytes consumed since the last board data.
    idle_bytes: u64,
    position: Place,
}

impl<R: Read> Source<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: decoded(input),
            buffer: vec![0; 1 << 16],
            unread: 0..0,
            is_exhausted: false,
            searched: 0..0,
            idle_bytes: 0,
            position: Place { line: 1, column: 1 },
        }
    }

    /// The position of the first unconsumed byte.
    pub fn position(&self) -> Place {
        self.position
    }

    #[inline]
    pub fn text(&self, line: Line) -> &[u8] {
        &self.buffer[self.unread.start + line.start..self.unread.start + line.end]
    }

    /// Returns the line that starts at `offset`. It never waits for input after that line.
    #[inline]
    pub fn peek_line(&mut self, offset: usize) -> Result<Line, ReadError> {
        loop {
            let start = self.unread.start + offset;
            if start < self.searched.start || start > self.searched.end {
                self.searched = start..start;
            }
            let limit = self.unread.end.min(start + MAX_LINE_BYTES);
            let unsearched = &self.buffer[self.searched.end.min(limit)..limit];
            self.searched.end += find_byte(unsearched, is_line_terminator);
            let end = self.searched.end.min(limit);
            let line = |length, terminator_length, ending| Line {
                start: offset,
                end: offset + length,
                next: offset + length + terminator_length,
                ending,
            };
            let length = end - start;
            match self.buffer[end..self.unread.end] {
                _ if length == MAX_LINE_BYTES => {
                    let length = self.find_split(start..end)?;
                    return Ok(line(length, 0, LineEnd::Split));
                }
                [b'\r', b'\n', ..] => return Ok(line(length, 2, LineEnd::Newline)),
                [] | [b'\r'] if !self.is_exhausted => self.fill_buffer()?,
                [] => return Ok(line(length, 0, LineEnd::EndOfInput)),
                _ => return Ok(line(length, 1, LineEnd::Newline)),
            }
        }
    }

    /// Returns the length of a part of `range` that ends with the outermost separator near its end.
    #[cold]
    fn find_split(&self, range: Range<usize>) -> Result<usize, ReadError> {
        let text = &self.buffer[range];
        let find_last = |separators: &[u8], window: usize| {
            let mut bytes = text.iter().rev().take(window);
            let distance = bytes.position(|byte| separators.contains(byte))?;
            Some(text.len() - distance)
        };
        let mut separators = [&b"])}"[..], b";|", b",", b"\t"].into_iter();
        separators
            .find_map(|separators| find_last(separators, MAX_LINE_BYTES / 2))
            .or_else(|| find_last(b" ", MAX_LINE_BYTES))
            // A JSON string may be longer than any other token.
            .or_else(|| find_last(b"\"", MAX_LINE_BYTES))
            .ok_or_else(|| {
                let max_bytes = MAX_LINE_BYTES;
                ReadFault::TokenTooLong { max_bytes }.at(self.position)
            })
    }

    /// The unconsumed bytes that have been read so far.
    #[inline]
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.unread.clone()]
    }

    /// Consumes one byte of board data, unless the input has ended.
    #[inline(always)]
    pub fn take_byte(&mut self) -> Result<Option<u8>, ReadError> {
        while self.unread.is_empty() {
            if self.is_exhausted {
                return Ok(None);
            }
            self.reset_idle_bytes();
            self.fill_buffer()?;
        }
        let byte = self.buffer[self.unread.start];
        match byte {
            b' '..=b'~' => self.consume_to(1, self.position.offset_by(1)),
            _ => self.consume(1),
        }
        Ok(Some(byte))
    }

    /// Consumes `byte_count` bytes, after which the text is at `position`.
    #[inline]
    pub fn consume_to(&mut self, byte_count: usize, position: Place) {
        self.unread.start += byte_count;
        self.idle_bytes += byte_count as u64;
        self.position = position;
    }

    /// Consumes `byte_count` bytes of any text.
    pub fn consume(&mut self, byte_count: usize) {
        let mut position = self.position;
        let text = &self.buffer[self.unread.clone()];
        for (index, &byte) in text[..byte_count].iter().enumerate() {
            if byte == b'\r' && text.get(index + 1).is_none_or(|&next| next == b'\n') {
                continue;
            }
            position = if is_line_terminator(byte) {
                position.next_line()
            } else {
                position.offset_by(usize::from(!is_utf8_continuation(byte)))
            };
        }
        self.consume_to(byte_count, position);
    }

    /// Consumes `line`, which must start at offset 0.
    #[inline]
    pub fn consume_line(&mut self, line: Line) {
        match line.ending {
            LineEnd::Newline => self.consume_to(line.next, self.position.next_line()),
            LineEnd::Split | LineEnd::EndOfInput => self.consume(line.next),
        }
    }

    /// Records that the consumed text held board data.
    pub fn reset_idle_bytes(&mut self) {
        self.idle_bytes = 0;
    }

    #[cold]
    fn fill_buffer(&mut self) -> Result<(), ReadError> {
        if self.idle_bytes > MAX_IDLE_BYTES {
            let bytes = MAX_IDLE_BYTES;
            return Err(ReadFault::Endless { bytes }.at(self.position));
        }
        if self.unread.end == self.buffer.len() {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
            self.searched = 0..0;
            let length = self.buffer.len().max(2 * self.unread.end);
            self.buffer.resize(length, 0);
        }
        match self.input.read(&mut self.buffer[self.unread.end..]) {
            Ok(0) => self.is_exhausted = true,
            Ok(byte_count) => self.unread.end += byte_count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(ReadFault::Io(error).at(self.position)),
        }
        Ok(())
    }
}

#[inline]
fn is_line_terminator(byte: u8) -> bool {
    (byte == b'\n') | (byte == b'\r')
}

pub fn is_utf8_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// Returns the index of the first byte that `matches`, or the length of `text`. The chunk loop vectorizes.
#[inline]
pub fn find_byte(text: &[u8], matches: impl Fn(u8) -> bool) -> usize {
    const CHUNK: usize = 16;
    let has_match =
        |chunk: &[u8; CHUNK]| chunk.iter().fold(false, |any, &byte| any | matches(byte));
    let chunks = text.as_chunks().0.iter();
    let skipped = CHUNK * chunks.take_while(|chunk| !has_match(chunk)).count();
    let rest = text[skipped..].iter();
    skipped + rest.take_while(|&&byte| !matches(byte)).count()
}
