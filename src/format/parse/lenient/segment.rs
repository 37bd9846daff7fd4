//! A tokenized line, its segments, and the labels that their position identifies.

use super::ignorable_text::{is_binary_row, is_stroke};
use super::tokenizer::{Delimiter, Kind, Token, atoms};
use super::value::{Value, is_symbol_run};
use crate::format::parse::keys::mentions_blocked_squares;
use crate::types::Place;

/// One line, or one part of a long line.
pub struct LineText<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
    pub start: Place,
    /// Whether more of the line follows.
    pub is_partial: bool,
    /// Whether it is indented and ends in the same column as the next line.
    pub is_aligned: bool,
    pub stated_size: Option<u32>,
}

impl LineText<'_> {
    pub fn locate(&self, token: &Token) -> Place {
        self.start.offset_by(token.column as usize)
    }
}

/// The tokens between two boundaries, each of which is `None` at an end of the line.
#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub tokens: &'a [Token],
    pub before: Option<Kind>,
    pub after: Option<Kind>,
    /// The tokens from `after` on.
    pub rest: &'a [Token],
}

impl Segment<'_> {
    pub fn only_atom(&self) -> Option<&Token> {
        let mut atoms = atoms(self.tokens);
        atoms.next().filter(|_| atoms.next().is_none())
    }

    /// Whether it is one atom before an assignment mark, or a function name such as `array(`.
    pub fn is_label(&self, line: &LineText) -> bool {
        self.only_atom().is_some_and(|atom| {
            let text = atom.text(line.text);
            let is_function = self.after == Some(Kind::Open)
                && atom.is_adjacent_to(&self.rest[0])
                && text.contains(char::is_alphabetic);
            let is_row = text.len() > 2 && is_symbol_run(text);
            (self.after == Some(Kind::Assign) || is_function) && !is_row
        })
    }

    /// Whether it is a bullet or a period outside the brackets of a row.
    pub fn is_punctuation(&self, line: &LineText) -> bool {
        self.only_atom().is_some_and(|atom| {
            let text = atom.text(line.text);
            let is_mark = |character| is_stroke(character) || character == '.';
            self.before != Some(Kind::Open) && text.len() <= 2 && text.chars().all(is_mark)
        })
    }

    /// Whether a segment without atoms is a row of empty cells, as `,,,` is. One tab is only whitespace.
    pub fn is_empty_row(&self, is_whole_line: bool) -> bool {
        let is_enclosed = (self.before, self.after) == (Some(Kind::Open), Some(Kind::Close));
        let is_tab =
            matches!(self.tokens, [token] if token.kind == Kind::Delimiter(Delimiter::Tab));
        (is_whole_line || is_enclosed) && !is_tab && self.tokens.iter().any(Token::is_delimiter)
    }

    /// Whether it mentions blocked squares, other than to say that there are none.
    pub fn is_blocked_label(&self, line: &LineText) -> bool {
        let is_none = match self.rest {
            [_, open, close, ..] if open.kind == Kind::Open => close.kind == Kind::Close,
            [_, value, after @ ..] if atoms(after).next().is_none() => {
                let value = value.value(line.text);
                value.is_missing() || value == Value::Number(0)
            }
            _ => false,
        };
        let ends = atoms(self.tokens)
            .next()
            .zip(atoms(self.tokens).next_back());
        !is_none
            && ends.is_some_and(|(first, &last)| {
                mentions_blocked_squares(first.join(last).text(line.text))
            })
    }
}

/// Skips a number such as `3)`, `3.`, `(3)` or `[3]` that starts a line, and R's list index `[[3]]`. Also returns
/// the number in square brackets, which R uses as the index of the next cell.
pub fn skip_numbering<'a>(
    line: &LineText<'a>,
    follows_entry: bool,
) -> (&'a [Token], Option<usize>) {
    use Kind::{Assign, Close, Number, Open, Text};
    let kinds: [_; 5] = std::array::from_fn(|index| line.tokens.get(index).map(|token| token.kind));
    let text = |index: usize| line.tokens[index].text(line.text);
    let (length, vector_index) = match kinds {
        [
            Some(Open),
            Some(Open),
            Some(Number(_)),
            Some(Close),
            Some(Close),
        ] if line.tokens.len() == 5 && line.stated_size != Some(1) => (5, None),
        [Some(Open), Some(Number(index)), Some(Close), Some(_), _]
            if !line.tokens[2].is_adjacent_to(&line.tokens[3]) =>
        {
            (3, (text(0) == "[").then_some(index as usize))
        }
        [Some(Number(_)), Some(Close), ..] => (2, None),
        [Some(Number(_)), Some(Assign), Some(_), None, _]
            if !follows_entry && is_binary_row(text(2)) =>
        {
            (2, None)
        }
        // In `2. 4. 1. 3.` the points belong to the numbers.
        [Some(Text), Some(_), ..]
            if text(0)
                .strip_suffix('.')
                .is_some_and(|digits| digits.parse::<u64>().is_ok())
                && matches!(kinds[1], Some(Number(_) | Open | Text))
                && Value::Text(text(1))
                    .to_f64()
                    .is_none_or(|_| !text(1).contains('.')) =>
        {
            (1, None)
        }
        _ => (0, None),
    };
    (&line.tokens[length..], vector_index)
}
