//! Parses the notations of people and of other programs, so that no token can be lost.
//!
//! | Stage | Output | Guarantee |
//! |---|---|---|
//! | [`tokenizer`] | Tokens | Every character is whitespace or part of a token. |
//! | [`layout`] | Rows of cells, and statements | A token is a separator, a cell, or part of [`ignorable_text`]. |
//! | [`segmenter`] | A [`block`] of rows | Every row but a ruled line is in a block. |
//! | [`table`] | A role for each cell | A header or index is a run of consecutive values. |
//! | [`notation`] | Boards | One notation consumes every other cell, or the block is rejected. |

mod assignment;
mod block;
mod fields;
mod header;
mod ignorable_text;
mod item;
mod layout;
mod line_items;
mod notation;
mod segment;
mod segmenter;
mod shape;
mod table;
mod tokenizer;
mod value;

use std::collections::VecDeque;
use std::io::Read;

use super::parsed::{Event, Notation, ParseOptions, Statement};
use super::source::Source;
use super::strict::parse_json;
use crate::types::{ReadError, ReadFault};
use block::Block;
use item::Item;
use layout::Layout;

#[derive(Default)]
pub struct LenientParser {
    layout: Layout,
    block: Block,
    /// The events of the last block that have not been returned yet.
    events: VecDeque<Event>,
}

impl LenientParser {
    /// If the parser is between two structures, gives up its lookahead so that another can use `source`, and
    /// returns true.
    #[inline]
    pub fn yield_input(&mut self, source: &mut Source<impl Read>) -> bool {
        self.events.is_empty() && !self.block.is_continuation && self.layout.yield_input(source)
    }

    /// Parses one item or block, which may have no event.
    pub fn parse(
        &mut self,
        source: &mut Source<impl Read>,
        options: &ParseOptions,
    ) -> Result<Option<Event>, ReadError> {
        if let Some(event) = self.events.pop_front() {
            return Ok(Some(event));
        }
        let (item, start) = self.layout.peek(source, options)?;
        if let Item::Row(_) = item {
            return self.parse_block(source, options);
        }
        self.layout.advance();
        self.block.is_continuation &=
            self.block.has_header && matches!(item, Item::Blank | Item::Break);
        Ok(match item {
            Item::Statement(statement) => Some(Event::Statement(statement, start)),
            Item::End => Some(Event::End(start)),
            Item::Json => {
                if let Some(format) = options.format.filter(|_| !options.allows(Notation::Json)) {
                    return Err(ReadFault::NotInFormat(format).at(start));
                }
                self.layout.consume_line(source);
                Some(Event::Board(parse_json(source, options)?))
            }
            Item::Row(_) | Item::Blank | Item::Break => None,
        })
    }

    fn parse_block(
        &mut self,
        source: &mut Source<impl Read>,
        options: &ParseOptions,
    ) -> Result<Option<Event>, ReadError> {
        let rule = segmenter::read_block(&mut self.layout, source, options, &mut self.block)?;
        if let Some(start) = rule {
            let event = Event::Statement(Statement::IgnorableText, start);
            self.events.push_back(event);
        }
        notation::parse_block(&mut self.block, options, &mut self.events)?;
        Ok(self.events.pop_front())
    }
}
