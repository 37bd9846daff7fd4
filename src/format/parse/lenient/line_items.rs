//! Turns the tokens of one line into items: rows of cells, and statements.
//!
//! Brackets and assignment marks divide a line into segments. Each segment is a setting, a map entry, ignorable
//! text or rows, so an atom is dropped only where [`ignorable_text`] allows it.
//!
//! ```text
//! Board 1: array([[0, 1], [1, 0]])       two labels, two rows and a break
//! ```

use super::assignment::{find_value, parse_entry_key, parse_setting};
use super::fields::{Cells, trim_frame};
use super::header::{Header, Titles};
use super::ignorable_text::{self, are_names, is_remark, is_title};
use super::item::{Item, Row};
use super::segment::{LineText, Segment, skip_numbering};
use super::tokenizer::{Delimiter, Kind, Token, atoms};
use crate::format::parse::parsed::Statement;
use crate::types::{Place, ReadError, ReadFault};

/// What a pair of brackets, or a line outside brackets, holds so far.
#[derive(Clone, Copy, Default)]
struct Group {
    row_count: u8,
    entry_count: u8,
    /// Whether it has an atom that is in no entry or leading label.
    has_other: bool,
}

#[derive(Default)]
pub struct LineItems {
    pub items: Vec<(Item, Place)>,
    pub cells: Cells,
    line_group: Group,
    brackets: Vec<Group>,
    /// Whether the last row wraps within brackets, or was split with its line.
    has_open_row: bool,
    /// The number of cells so far in a vector as R prints it, with the index of the first on each line.
    vector_length: Option<usize>,
    follows_entry: bool,
    /// Whether the previous line was a row of two cells.
    follows_pair: bool,
    /// The largest file or rank in the preceding rows, if each of them is one name.
    name_column_size: u32,
    /// Whether the line has had text since its last row.
    follows_text: bool,
}

impl LineItems {
    pub fn depth(&self) -> usize {
        self.brackets.len()
    }

    /// Whether the next line can be parsed without knowing the previous ones.
    pub fn is_between_structures(&self) -> bool {
        self.brackets.is_empty() && !self.has_open_row && self.vector_length.is_none()
    }

    /// Forgets the line that was parsed last, which must have started between structures.
    pub fn reset(&mut self) {
        self.items.clear();
        self.brackets.clear();
        self.line_group = Group::default();
        self.has_open_row = false;
        self.vector_length = None;
    }

    /// Checks that the input does not end within brackets that hold rows.
    pub fn finish(&self, end: Place) -> Result<(), ReadError> {
        if self.brackets.iter().any(|group| group.row_count > 0) {
            return Err(ReadFault::UnmatchedBracket.at(end));
        }
        Ok(())
    }

    /// Replaces the items with those of `line`.
    pub fn parse(&mut self, line: &LineText) -> Result<(), ReadError> {
        self.items.clear();
        self.cells.tokens.clear();
        let initial_depth = self.depth();
        let is_line_start = line.start.column == 1;
        self.follows_text &= !is_line_start;
        let (mut tokens, vector_index) = if is_line_start && initial_depth == 0 {
            skip_numbering(line, self.follows_entry)
        } else {
            (line.tokens, None)
        };
        let mut before = (tokens.len() < line.tokens.len()).then_some(Kind::Assign);
        let vector_length = self
            .vector_length
            .take()
            .filter(|&length| length > 1 && vector_index == Some(length + 1));
        self.has_open_row |= vector_length.is_some();
        loop {
            let length = tokens
                .iter()
                .position(Token::is_boundary)
                .unwrap_or(tokens.len());
            let (inside, rest) = tokens.split_at(length);
            let after = rest.first().map(|token| token.kind);
            let segment = Segment {
                tokens: inside,
                before,
                after,
                rest,
            };
            before = after;
            if let Some(rest) = self.parse_assignment(line, segment)? {
                (tokens, before) = (rest, Some(Kind::Assign));
                continue;
            }
            let is_text = self.parse_segment(line, segment)?;
            let Some((boundary, rest)) = rest.split_first() else {
                // A title may leave a bracket open.
                if is_text && !line.is_partial && self.items.is_empty() {
                    self.brackets.truncate(initial_depth);
                }
                break;
            };
            self.pass_boundary(line, boundary)?;
            tokens = rest;
        }
        if let (Some(_), [(Item::Row(row), _)]) = (vector_index, &mut self.items[..]) {
            row.is_open = true;
            self.vector_length = Some(vector_length.unwrap_or(0) + row.cell_range().len());
        }
        if !line.is_partial {
            self.end_line(line, initial_depth);
        }
        Ok(())
    }

    fn end_line(&mut self, line: &LineText, initial_depth: usize) {
        let is_data =
            |(item, _): &(Item, Place)| !matches!(item, Item::Statement(Statement::BlockedLabel));
        let item = if self.depth() > 0 && (self.depth() > initial_depth || !self.follows_text) {
            return;
        } else if self.line_group.row_count > 2 {
            Some(Item::Break)
        } else if self.items.iter().any(is_data) || line.start.column > 1 {
            None
        } else if self.follows_text || (initial_depth == 0 && !line.tokens.is_empty()) {
            Some(Item::Statement(Statement::IgnorableText))
        } else {
            Some(Item::Blank)
        };
        self.items.extend(item.map(|item| (item, line.start)));
        self.follows_pair &= item.is_none();
        self.line_group = Group::default();
        self.has_open_row &= self.depth() > 0;
    }

    fn group(&mut self) -> &mut Group {
        self.brackets.last_mut().unwrap_or(&mut self.line_group)
    }

    fn pass_boundary(&mut self, line: &LineText, boundary: &Token) -> Result<(), ReadError> {
        self.has_open_row = false;
        match boundary.kind {
            Kind::Open => self.brackets.push(Group::default()),
            Kind::Close => match self.brackets.pop() {
                Some(group) if group.row_count > 1 => self.push(line, boundary, Item::Break),
                Some(group) => self.count_rows(group.row_count),
                None if self.line_group.row_count > 0 => {
                    return Err(ReadFault::UnmatchedBracket.at(line.locate(boundary)));
                }
                None => {}
            },
            _ => {}
        }
        Ok(())
    }

    fn count_rows(&mut self, row_count: u8) {
        let group = self.group();
        group.row_count = group.row_count.saturating_add(row_count);
    }

    /// If the last field of `segment` is the key of a setting or an entry, returns the tokens after its value.
    fn parse_assignment<'a>(
        &mut self,
        line: &LineText,
        segment: Segment<'a>,
    ) -> Result<Option<&'a [Token]>, ReadError> {
        let (Some(Kind::Assign), [_, rest @ ..]) = (segment.after, segment.rest) else {
            return Ok(None);
        };
        let Some((value, value_length)) = find_value(rest) else {
            return Ok(None);
        };
        let rest = &rest[value_length..];
        let (following, next) = rest.split_at(
            rest.iter()
                .position(Token::is_boundary)
                .unwrap_or(rest.len()),
        );
        let key_start = segment
            .tokens
            .iter()
            .rposition(Token::is_delimiter)
            .map_or(0, |index| index + 1);
        let (prefix, key) = segment.tokens.split_at(key_start);
        let prefix = Segment {
            tokens: prefix,
            after: Some(Kind::Open),
            ..segment
        };

        let setting = parse_setting(line.text, key, value, following);
        if let Some(statement) = setting.map_err(|fault| fault.at(line.locate(&value)))? {
            self.parse_segment(line, prefix)?;
            self.push(line, &value, Item::Statement(statement));
            self.follows_text = true;
            return Ok(Some(rest));
        }
        let is_position = value.value(line.text).to_integer().is_some() || self.follows_entry;
        let ends_with_assignment = next.first().is_some_and(|token| token.kind == Kind::Assign);
        let key = parse_entry_key(
            line.text,
            key,
            following,
            ends_with_assignment,
            self.depth() > 0,
        );
        let Some(key) = key.filter(|_| is_position) else {
            return Ok(None);
        };
        self.parse_segment(line, prefix)?;
        let start = self.cells.tokens.len();
        self.cells.tokens.extend([key, value]);
        let row = Row {
            start,
            end: start + 2,
            is_entry: true,
            is_whole_line: self.depth() == 0,
            ..Row::default()
        };
        self.push_row(line, row);
        let group = self.group();
        group.entry_count = group.entry_count.saturating_add(1);
        self.check_group(line, &key).map(|()| Some(rest))
    }

    /// A map must have its brackets, or its line, to itself.
    fn check_group(&mut self, line: &LineText, token: &Token) -> Result<(), ReadError> {
        let Group {
            row_count,
            entry_count,
            has_other,
        } = *self.group();
        // One entry among text, as in `run 1: 5`, is text too.
        if (entry_count > 1 && has_other) || (entry_count > 0 && row_count > entry_count) {
            return Err(ReadFault::NotAnEntry.at(line.locate(token)));
        }
        Ok(())
    }

    /// Adds the items of `segment`, and tells whether it is ignorable text.
    fn parse_segment(&mut self, line: &LineText, segment: Segment) -> Result<bool, ReadError> {
        let is_whole_line = segment.tokens.len() == line.tokens.len()
            && line.start.column == 1
            && !line.is_partial
            && self.depth() == 0;
        let Some(first) = atoms(segment.tokens).next() else {
            if segment.is_empty_row(is_whole_line) {
                self.push_rows(line, segment, is_whole_line);
            }
            return Ok(false);
        };
        if segment.after != Some(Kind::Assign) || self.depth() > 0 || self.group().entry_count > 0 {
            self.group().has_other = true;
            self.check_group(line, first)?;
        }
        if self.has_open_row || !self.is_ignorable(line, segment, is_whole_line) {
            self.push_rows(line, segment, is_whole_line);
            return self.check_group(line, first).map(|()| false);
        }
        if is_whole_line && self.parse_text_row(line, segment)? {
            return Ok(false);
        }
        if segment.is_blocked_label(line) {
            self.push(line, first, Item::Statement(Statement::BlockedLabel));
        }
        self.follows_text = true;
        self.follows_entry = false;
        Ok(true)
    }

    fn is_ignorable(&self, line: &LineText, segment: Segment, is_whole_line: bool) -> bool {
        let tokens = segment.tokens;
        let is_in_brackets = self.depth() > 0;
        let has_text = tokens.iter().any(|token| token.kind == Kind::Text);
        if segment.is_label(line) || (!is_whole_line && segment.is_punctuation(line)) {
            return true;
        }
        let is_position = |atom: &Token| matches!(atom.kind, Kind::Number(0 | 1));
        if is_in_brackets
            && line.stated_size == Some(1)
            && segment.only_atom().is_some_and(is_position)
        {
            return false;
        }
        let max_file = line
            .stated_size
            .unwrap_or(0)
            .max(self.name_column_size.saturating_mul(26));
        if has_text && are_names(line.text, tokens, max_file) {
            return false;
        }
        let may_wrap = is_in_brackets && segment.after.is_none();
        (has_text && is_title(line.text, tokens, is_in_brackets || self.follows_pair))
            || (self.follows_text && !may_wrap && is_remark(line.text, tokens))
    }

    /// Parses a line of ignorable text that has a role after all, and tells whether it is one: a setting without
    /// an assignment mark, a header, or a word that may be the queen of a row.
    fn parse_text_row(&mut self, line: &LineText, segment: Segment) -> Result<bool, ReadError> {
        let mut atoms = atoms(segment.tokens);
        if let (Some(&key), Some(&value), None) = (atoms.next(), atoms.next(), atoms.next())
            && let Ok(Some(statement)) = parse_setting(line.text, &[key], value, &[])
        {
            self.push(line, &key, Item::Statement(statement));
            return Ok(true);
        }
        self.cells.split(trim_frame(segment.tokens), false);
        let cells = &self.cells.tokens;
        let cell = |index: usize| cells[index].value(line.text);
        let is_delimited = segment.tokens.iter().any(Token::is_delimiter);
        let is_header = Header::parse(cells.len(), cell, line.is_aligned).is_some_and(|header| {
            header.titles != Titles::Words || is_delimited || line.is_aligned
        });
        let is_row = ignorable_text::is_word_among_strokes((0..cells.len()).map(cell));
        if (is_header || is_row) && !segment.is_blocked_label(line) {
            let row = Row {
                end: cells.len(),
                is_whole_line: true,
                is_delimited,
                ..Row::default()
            };
            self.push_row(line, row);
            return Ok(true);
        }
        Ok(false)
    }

    fn push_rows(&mut self, line: &LineText, segment: Segment, is_whole_line: bool) {
        let may_continue = segment.after.is_none() && (line.is_partial || self.depth() > 0);
        let mut tokens = trim_frame(segment.tokens);
        // A delimiter next to a label, a bracket or a line wrap is not beside an empty cell.
        if let (Some(Kind::Assign | Kind::Close), [first, rest @ ..]) = (segment.before, tokens)
            && first.is_delimiter()
        {
            tokens = rest;
        }
        let mut ends_row = false;
        if let [rest @ .., last] = tokens
            && let Kind::Delimiter(delimiter) = last.kind
            && (may_continue || segment.after.is_some())
        {
            ends_row =
                delimiter > Delimiter::Comma && rest.iter().all(|token| token.kind != last.kind);
            tokens = rest;
        }
        let mut start = self.cells.tokens.len();
        let is_nested =
            self.cells.split(tokens, true) || (ends_row && atoms(tokens).nth(1).is_some());
        let is_delimited = segment.tokens.iter().any(|token| !token.is_atom());
        for index in 0..self.cells.row_ends.len() {
            let end = self.cells.row_ends[index];
            let row = Row {
                start,
                end,
                is_entry: false,
                is_whole_line: is_whole_line && !is_nested,
                is_delimited,
                follows_row: self
                    .items
                    .iter()
                    .any(|(item, _)| matches!(item, Item::Row(_))),
                is_open: may_continue && !is_nested,
                is_continuation: self.has_open_row && !is_nested,
            };
            if start < end {
                self.push_row(line, row);
            }
            start = end;
        }
    }

    fn push_row(&mut self, line: &LineText, row: Row) {
        let first = self.cells.tokens[row.start];
        self.push(line, &first, Item::Row(row));
        self.count_rows((!row.is_continuation).into());
        self.has_open_row = row.is_open;
        self.follows_entry = row.is_entry;
        self.follows_pair = row.is_whole_line && row.cell_range().len() == 2;
        self.name_column_size = match first.value(line.text).to_name() {
            Some(name) if row.cell_range().len() == 1 => {
                self.name_column_size.max(name.min_board_size())
            }
            _ => 0,
        };
        self.follows_text = false;
    }

    fn push(&mut self, line: &LineText, token: &Token, item: Item) {
        self.items.push((item, line.locate(token)));
    }
}
