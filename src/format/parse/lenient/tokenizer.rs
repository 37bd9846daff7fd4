//! Splits one line into tokens. Every character is whitespace or part of a token.

use super::value::Value;
use crate::format::parse::names::parse_digits;
use crate::format::parse::source::is_utf8_continuation;

/// In increasing order of precedence: `;` separates groups of cells that `,` separates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delimiter {
    Tab,
    Comma,
    Semicolon,
    Bar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Up to nine digits, without a leading zero.
    Number(u32),
    /// Any other run of characters without a separator: a word, a symbol, a decimal, a date.
    Text,
    /// An empty cell. Later stages insert it.
    Empty,
    Delimiter(Delimiter),
    Quote,
    Open,
    Close,
    /// `:`, `=`, `:=`, `=>` or `->`.
    Assign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Byte offsets in the line.
    pub start: u32,
    pub end: u32,
    /// The number of characters before it in the line.
    pub column: u32,
}

impl Token {
    /// Whether it is content, and not a separator.
    pub fn is_atom(&self) -> bool {
        matches!(self.kind, Kind::Number(_) | Kind::Text | Kind::Empty)
    }

    pub fn is_delimiter(&self) -> bool {
        matches!(self.kind, Kind::Delimiter(_))
    }

    /// Whether it ends a segment, which is a label or holds rows.
    pub fn is_boundary(&self) -> bool {
        matches!(self.kind, Kind::Open | Kind::Close | Kind::Assign)
    }

    pub fn is_adjacent_to(&self, next: &Self) -> bool {
        self.end == next.start
    }

    pub fn text<'a>(&self, line: &'a str) -> &'a str {
        &line[self.start as usize..self.end as usize]
    }

    #[inline]
    pub fn value<'a>(&self, line: &'a str) -> Value<'a> {
        match self.kind {
            Kind::Number(number) => Value::Number(number),
            Kind::Empty => Value::Empty,
            _ => Value::Text(self.text(line)),
        }
    }

    /// Returns one token for all the text from `self` to `last`.
    pub fn join(self, last: Self) -> Self {
        if self.start == last.start {
            return self;
        }
        Self {
            kind: Kind::Text,
            end: last.end,
            ..self
        }
    }

    /// Returns an empty cell at the same position.
    pub fn to_empty(self) -> Self {
        Self {
            kind: Kind::Empty,
            end: self.start,
            ..self
        }
    }
}

pub fn atoms(tokens: &[Token]) -> impl DoubleEndedIterator<Item = &Token> + Clone {
    tokens.iter().filter(|token| token.is_atom())
}

/// Sets `line` to `bytes` without color codes, and with the ASCII forms of bars, quotes and spaces.
pub fn normalize(bytes: &[u8], line: &mut String) {
    line.clear();
    let is_plain = |all, byte: &u8| all & matches!(byte, b'\t' | b' '..=b'~');
    if let Ok(text) = str::from_utf8(bytes)
        && bytes.iter().fold(true, is_plain)
    {
        return line.push_str(text);
    }
    let text = String::from_utf8_lossy(bytes);
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match character {
            '\x1b' if characters.as_str().starts_with('[') => {
                characters.find(char::is_ascii_alphabetic);
            }
            // Variation selectors only choose how the preceding character is drawn.
            '\u{fe0e}' | '\u{fe0f}' => {}
            '│' | '║' | '┃' => line.push('|'),
            '“' | '”' => line.push('"'),
            '\u{feff}' | '\x1a' => line.push(' '),
            _ if character != '\t' && character.is_whitespace() => line.push(' '),
            _ => line.push(character),
        }
    }
}

/// Sets `tokens` to those of `line`. Within braces or if `is_nested`, `1:10` is a map entry and not a time.
pub fn tokenize(line: &str, mut is_nested: bool, tokens: &mut Vec<Token>) {
    tokens.clear();
    let bytes = line.as_bytes();
    let mut marks_are_symbols = None;
    let mut continuation_bytes = 0;
    let mut start = 0;
    while let Some(&byte) = bytes.get(start) {
        let column = (start - continuation_bytes) as u32;
        let (kind, length) = match byte {
            b' ' => {
                start += 1;
                continue;
            }
            b'0'..=b'9'
                if let Some((number, rest)) = parse_digits(&bytes[start..])
                    && rest.first().is_none_or(|&next| is_separator(next))
                    && let length = bytes.len() - start - rest.len()
                    && (byte != b'0' || length == 1) =>
            {
                (Kind::Number(number), length)
            }
            b',' => (Kind::Delimiter(Delimiter::Comma), 1),
            b'\t' => (Kind::Delimiter(Delimiter::Tab), 1),
            b';' => (Kind::Delimiter(Delimiter::Semicolon), 1),
            b'|' => (Kind::Delimiter(Delimiter::Bar), 1),
            b'"' | b'\'' | b'`' => (Kind::Quote, 1),
            b'[' | b'(' | b'{' => {
                is_nested |= byte == b'{';
                (Kind::Open, 1)
            }
            b']' | b')' | b'}' => (Kind::Close, 1),
            _ => {
                let mut assignment_length = |index: usize| {
                    let length = measure_assignment(bytes, index, is_nested)?;
                    let are_symbols = marks_are_symbols.get_or_insert_with(|| is_drawing(line));
                    (!*are_symbols).then_some(length)
                };
                if let Some(length) = assignment_length(start) {
                    (Kind::Assign, length)
                } else {
                    let ends_atom = |&index: &usize| {
                        continuation_bytes += usize::from(is_utf8_continuation(bytes[index]));
                        is_separator(bytes[index]) || assignment_length(index).is_some()
                    };
                    let end = (start + 1..bytes.len()).find(ends_atom);
                    let text = &bytes[start..end.unwrap_or(bytes.len())];
                    let kind = match parse_digits(text) {
                        Some((number, [])) if byte != b'0' || text.len() == 1 => {
                            Kind::Number(number)
                        }
                        _ => Kind::Text,
                    };
                    (kind, text.len())
                }
            }
        };
        tokens.push(Token {
            kind,
            start: start as u32,
            end: (start + length) as u32,
            column,
        });
        start += length;
    }
}

#[inline]
fn is_separator(byte: u8) -> bool {
    const IS_SEPARATOR: [bool; 256] = {
        let separators = b" \t,;|\"'`[](){}";
        let mut table = [false; _];
        let mut index = 0;
        while index < separators.len() {
            table[separators[index] as usize] = true;
            index += 1;
        }
        table
    };
    IS_SEPARATOR[usize::from(byte)]
}

/// Returns the length of the assignment mark at `index`, if there is one.
#[inline]
fn measure_assignment(bytes: &[u8], index: usize, is_nested: bool) -> Option<usize> {
    match &bytes[index..] {
        [b'-' | b'=', b'>', ..] | [b':', b'=', ..] => Some(2),
        [b':', after @ ..] => {
            let digits = after
                .iter()
                .take(3)
                .take_while(|byte| byte.is_ascii_digit());
            let is_time = !is_nested
                && bytes[..index].last().is_some_and(u8::is_ascii_digit)
                && digits.count() == 2;
            (!is_time).then_some(1)
        }
        [b'=', ..] => Some(1),
        _ => None,
    }
}

/// Whether the colons and equals signs of `line` are squares or a ruled line, as in `: : Q :`.
fn is_drawing(line: &str) -> bool {
    let mut alphanumerics = line.chars().filter(|character| character.is_alphanumeric());
    alphanumerics.nth(2).is_none() && line.matches([':', '=']).count() > 2
}

/// Removes the brackets around single cells, as in `[Q][ ][ ]`, `. (Q) . .` and R's `[2,] 0 1`. It changes
/// nothing if the line has other brackets, or if they may hold a remark, as in `2 4 1 3 (valid)`.
pub fn unwrap_cells(line: &str, tokens: &mut Vec<Token>) {
    let is_bracket = |token: &Token| matches!(token.kind, Kind::Open | Kind::Close);
    let mut unwrapped = Vec::new();
    let mut group_count = 0;
    let mut has_remark = false;
    let mut rest = &tokens[..];
    while let Some(open) = rest.iter().position(is_bracket) {
        let inside = &rest[open + 1..];
        let close = inside.iter().take(3).position(is_bracket);
        let Some(close) = close
            .filter(|&close| rest[open].kind == Kind::Open && inside[close].kind == Kind::Close)
        else {
            return;
        };
        let cell = match inside[..close] {
            [] => rest[open].to_empty(),
            [cell] if cell.is_atom() => {
                has_remark |= cell.kind != Kind::Text || cell.text(line).chars().nth(1).is_some();
                cell
            }
            [cell, comma] | [comma, cell] if cell.is_atom() && comma.is_delimiter() => cell,
            _ => return,
        };
        group_count += 1;
        unwrapped.extend(&rest[..open]);
        unwrapped.push(cell);
        rest = &inside[close + 1..];
    }
    if group_count == 0 || (has_remark && group_count < 3) {
        return;
    }
    unwrapped.extend(rest);
    if unwrapped.len() > 2 && unwrapped.iter().all(|token| token.kind != Kind::Assign) {
        *tokens = unwrapped;
    }
}
