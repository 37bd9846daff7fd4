//! The content of a cell, and the meanings that it may have.

use crate::format::parse::names::{Name, parse_letters};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    Empty,
    Number(u32),
    Text(&'a str),
}

/// The fixed meaning of a symbol in a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Free,
    Queen,
    Blocked,
}

impl<'a> Value<'a> {
    /// Whether it is empty, or what a program writes for a missing value.
    pub fn is_missing(self) -> bool {
        const NAMES: [&str; 7] = ["na", "n/a", "#n/a", "<na>", "nan", "null", "none"];
        match self {
            Self::Empty => true,
            Self::Number(_) => false,
            Self::Text(text) => NAMES.iter().any(|name| name.eq_ignore_ascii_case(text)),
        }
    }

    /// Accepts `5`, `-5`, `5.`, `5.0` and `5e+00`.
    #[inline]
    pub fn to_f64(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number.into()),
            Self::Text(text)
                if matches!(
                    text.as_bytes(),
                    [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..]
                ) =>
            {
                text.parse().ok()
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn to_integer(self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(number.into()),
            _ => self.parse_integer(),
        }
    }

    fn parse_integer(self) -> Option<i64> {
        let number = self.to_f64()?;
        let is_exact = number.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64;
        (is_exact && number as i64 as f64 == number).then_some(number as i64)
    }

    pub fn as_text(self) -> Option<&'a str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn to_name(self) -> Option<Name> {
        Name::parse(self.as_text()?)
    }

    /// Parses a name that follows a piece letter, as in `Qb4`.
    pub fn to_piece_name(self) -> Option<Name> {
        let is_queen = |piece| find_mark(piece) == Some(Mark::Queen);
        Name::parse(self.as_text()?.strip_prefix(is_queen)?)
    }

    /// Parses a name, with or without a piece letter.
    pub fn to_any_name(self) -> Option<Name> {
        self.to_piece_name().or_else(|| self.to_name())
    }

    /// The meaning of a symbol of the `grid` format.
    pub fn to_symbol_mark(self) -> Option<Mark> {
        let mut characters = self.as_text()?.chars();
        let character = characters.next()?;
        find_mark(character).filter(|_| characters.next().is_none())
    }

    /// The meaning of a symbol, of 0 or 1, or of a missing value.
    pub fn to_mark(self) -> Option<Mark> {
        match self.to_integer() {
            Some(0) => Some(Mark::Free),
            Some(1) => Some(Mark::Queen),
            Some(_) => None,
            None => self
                .to_symbol_mark()
                .or_else(|| self.is_missing().then_some(Mark::Free)),
        }
    }

    /// The number of characters.
    pub fn length(self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Number(number) => number.checked_ilog10().map_or(1, |log| log as usize + 1),
            Self::Text(text) => text.chars().count(),
        }
    }

    /// Calls `visit` with each character as a value of its own: `..Q.` has four.
    #[inline]
    pub fn for_each_character(self, mut visit: impl FnMut(Value<'a>)) {
        match self {
            Self::Empty => {}
            Self::Number(number) => {
                for digit in itoa::Buffer::new().format(number).bytes() {
                    visit(Self::Number((digit - b'0').into()));
                }
            }
            Self::Text(text) => {
                for (start, character) in text.char_indices() {
                    visit(match character.to_digit(10) {
                        Some(digit) => Self::Number(digit),
                        None => Self::Text(&text[start..start + character.len_utf8()]),
                    });
                }
            }
        }
    }

    /// Whether it may be a row of a grid without separators: it has only fixed symbols, or at most two symbols.
    pub fn is_square_run(self) -> bool {
        let text = match self {
            Self::Number(number) => &*number.to_string(),
            _ => self.as_text().unwrap_or_default(),
        };
        let first = text.chars().next();
        let mut others = text.chars().filter(|&character| Some(character) != first);
        let second = others.next();
        text.chars().nth(1).is_some()
            && (others.all(|character| Some(character) == second) || is_symbol_run(text))
    }

    /// Returns the stem and the index of a term of a sequence: `q_2` is `("q_", 2)`, and `b` is `("a", 2)`.
    pub fn to_term(self) -> Option<(&'a str, u32)> {
        if let Some(integer) = self.to_integer() {
            return Some(("", integer.try_into().ok()?));
        }
        let text = self.as_text()?.trim_end_matches([']', ')']);
        let stem = text.trim_end_matches(|character: char| character.is_ascii_digit());
        match parse_letters(text.as_bytes()) {
            Some((index, [])) if text.len() <= 2 => Some(("a", index)),
            _ if stem.contains(char::is_alphabetic) => {
                Some((stem, text[stem.len()..].parse().ok()?))
            }
            _ => None,
        }
    }

    /// Returns up to 30 characters, for an error message.
    pub fn to_excerpt(self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            _ => self
                .as_text()
                .unwrap_or_default()
                .chars()
                .take(30)
                .collect(),
        }
    }
}

pub fn find_mark(character: char) -> Option<Mark> {
    match character {
        '.' | '·' | '-' | '_' => Some(Mark::Free),
        'Q' | 'q' | '♛' | '♕' => Some(Mark::Queen),
        'x' | 'X' | '×' | '#' | '*' => Some(Mark::Blocked),
        _ => None,
    }
}

/// Whether every character is a symbol of the `grid` format.
pub fn is_symbol_run(text: &str) -> bool {
    text.chars().all(|character| find_mark(character).is_some())
}

/// Whether `values` are terms of one sequence, each `step` after the last.
pub fn is_sequence<'a>(mut values: impl Iterator<Item = Value<'a>>, step: i32) -> bool {
    let Some((stem, mut index)) = values.next().and_then(Value::to_term) else {
        return false;
    };
    values.all(|value| {
        index = index.wrapping_add_signed(step);
        value.to_term() == Some((stem, index))
    })
}

/// Returns the item that is more than half of `items`, if there is one, and its count.
pub fn find_majority<T: PartialEq + Copy>(
    items: impl Iterator<Item = T> + Clone,
) -> Option<(T, usize)> {
    // The Boyer–Moore majority vote.
    let mut candidate = None;
    let mut lead = 0;
    let mut total = 0;
    for item in items.clone() {
        if lead == 0 {
            candidate = Some(item);
        }
        lead += if candidate == Some(item) { 1 } else { -1 };
        total += 1;
    }
    let candidate = candidate?;
    let count = items.filter(|&item| item == candidate).count();
    (2 * count > total).then_some((candidate, count))
}
