//! The items of the input, with one item of lookahead.
//!
//! A line stays in the source until all its items are taken, so a strict parser can still have a line that was
//! only looked at.

use std::io::Read;

use super::assignment::join_subscripts;
use super::item::{Item, Row};
use super::line_items::LineItems;
use super::segment::LineText;
use super::tokenizer::{self, Token};
use super::value::Value;
use crate::format::parse::parsed::ParseOptions;
use crate::format::parse::source::{Line, LineEnd, Source, find_byte};
use crate::format::parse::strict::{is_heading, starts_json_object};
use crate::types::{Place, ReadError};

#[derive(Default)]
pub struct Layout {
    /// The line that `line_items` describes, if it is not consumed yet.
    line: Option<Line>,
    /// Whether that line is independent of the previous ones.
    is_independent: bool,
    text: String,
    start: Place,
    tokens: Vec<Token>,
    line_items: LineItems,
    next_item: usize,
}

impl Layout {
    #[inline]
    pub fn peek(
        &mut self,
        source: &mut Source<impl Read>,
        options: &ParseOptions,
    ) -> Result<(Item, Place), ReadError> {
        while self.next_item == self.line_items.items.len() {
            self.consume_line(source);
            self.read_line(source, options)?;
        }
        Ok(self.line_items.items[self.next_item])
    }

    /// Takes the item that `peek` returned.
    pub fn advance(&mut self) {
        self.next_item += 1;
    }

    /// The cells of the row that `peek` returned.
    #[inline]
    pub fn cells(&self, row: Row) -> impl ExactSizeIterator<Item = (Value<'_>, Place)> + Clone {
        let tokens = self.line_items.cells.tokens[row.cell_range()].iter();
        tokens.map(|token| {
            (
                token.value(&self.text),
                self.start.offset_by(token.column as usize),
            )
        })
    }

    /// Consumes the current line, up to a JSON object if it has one.
    #[inline]
    pub fn consume_line(&mut self, source: &mut Source<impl Read>) {
        if let Some(line) = self.line.take() {
            source.consume_line(line);
        }
    }

    /// Tells whether `source` is now at a line of which no item has been taken, outside any structure.
    #[inline]
    pub fn yield_input(&mut self, source: &mut Source<impl Read>) -> bool {
        if self.next_item == self.line_items.items.len() {
            self.consume_line(source);
            return self.line_items.is_between_structures();
        }
        let can_yield = self.next_item == 0 && self.is_independent;
        if can_yield {
            self.line = None;
            self.line_items.reset();
        }
        can_yield
    }

    fn read_line(
        &mut self,
        source: &mut Source<impl Read>,
        options: &ParseOptions,
    ) -> Result<(), ReadError> {
        self.next_item = 0;
        self.start = source.position();
        self.is_independent = self.start.column == 1 && self.line_items.is_between_structures();
        let mut line = source.peek_line(0)?;
        let bytes = source.text(line);
        if line.is_end_of_input() || is_heading(bytes.trim_ascii()) {
            self.line_items.finish(self.start)?;
            let item = if line.is_end_of_input() {
                Item::End
            } else {
                Item::Break
            };
            self.line_items.items = vec![(item, self.start)];
            self.line = Some(line);
            return Ok(());
        }
        let json_start = find_json_object(bytes);
        if let Some(end) = json_start {
            line = Line {
                start: 0,
                end,
                next: end,
                ending: LineEnd::Split,
            };
        }
        self.line = Some(line);
        tokenizer::normalize(source.text(line), &mut self.text);
        tokenizer::tokenize(&self.text, self.line_items.depth() > 0, &mut self.tokens);
        if self.tokens.iter().any(Token::is_boundary) {
            join_subscripts(&mut self.tokens);
            tokenizer::unwrap_cells(&self.text, &mut self.tokens);
        }
        let is_aligned = self.text.starts_with("  ")
            && line.ending == LineEnd::Newline
            && self.text.contains(char::is_alphabetic)
            && {
                let next = source.peek_line(line.next)?;
                source.text(next).trim_ascii_end().len() == source.text(line).trim_ascii_end().len()
            };
        self.line_items.parse(&LineText {
            text: &self.text,
            tokens: &self.tokens,
            start: self.start,
            is_partial: line.ending == LineEnd::Split,
            is_aligned,
            stated_size: options.stated_size,
        })?;
        if json_start.is_some() {
            let start = self.start.offset_by(self.text.chars().count());
            self.line_items.items.push((Item::Json, start));
        }
        Ok(())
    }
}

fn find_json_object(bytes: &[u8]) -> Option<usize> {
    let mut start = 0;
    loop {
        start += find_byte(bytes.get(start..)?, |byte| byte == b'{');
        if starts_json_object(&bytes[start..]) {
            return Some(start);
        }
        start += 1;
    }
}
