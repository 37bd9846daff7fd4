//! Recognizes `key: value` where it has a meaning: a setting such as `N = 8`, or a map entry such as `q_1 = 4`.

use super::tokenizer::{Kind, Token, atoms};
use super::value::Value;
use crate::format::parse::keys::Key;
use crate::format::parse::parsed::Statement;
use crate::types::ReadFault;

/// Joins each subscripted key, such as `q[1] =`, into one token.
pub fn join_subscripts(tokens: &mut Vec<Token>) {
    let mut length = 0;
    for index in 0..tokens.len() {
        if tokens[index].kind == Kind::Assign
            && let [.., name, open, subscript, close] = tokens[..length]
            && matches!(
                [name.kind, open.kind, subscript.kind, close.kind],
                [Kind::Text, Kind::Open, Kind::Number(_), Kind::Close]
            )
            && name.is_adjacent_to(&open)
        {
            length -= 3;
            tokens[length - 1] = name.join(close);
        }
        tokens[length] = tokens[index];
        length += 1;
    }
    tokens.truncate(length);
}

/// Returns the first atom of `tokens`, if only a quote precedes it, and the number of tokens that it spans.
pub fn find_value(tokens: &[Token]) -> Option<(Token, usize)> {
    match *tokens {
        [atom, ..] if atom.is_atom() => Some((atom, 1)),
        [open, atom, close, ..]
            if open.kind == Kind::Quote && atom.is_atom() && close.kind == Kind::Quote =>
        {
            Some((atom, 3))
        }
        _ => None,
    }
}

/// Parses a setting from the tokens of its `key` and its `value`. `rest` is the remainder of the value's segment.
/// With one of the JSON format's keys, a value that can't be obeyed is an error.
pub fn parse_setting(
    line: &str,
    key: &[Token],
    value: Token,
    rest: &[Token],
) -> Result<Option<Statement>, ReadFault> {
    let texts = atoms(key).map(|token| token.text(line));
    let mut words = texts.filter(|text| text.contains(char::is_alphanumeric));
    let Some(last_word) = words.next_back() else {
        return Ok(None);
    };
    let is_whole_key = words.next().is_none();
    let text = value.text(line).trim_end_matches('.');
    let size = || {
        let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let size = Value::Text(rows).to_integer().filter(|_| rows == columns)?;
        Some(Statement::Size(size.try_into().ok()?))
    };
    let (key, statement) = match Key::parse(last_word) {
        Some(key @ Key::Base) => (key, text.parse().ok().map(Statement::Base)),
        Some(key @ Key::Order) => (key, text.parse().ok().map(Statement::Order)),
        Some(key @ Key::Size) if is_whole_key => (key, size()),
        // Before a list, `queens` is a label.
        Some(Key::Queens) if is_whole_key && atoms(rest).next().is_none() => {
            return match value.value(line) {
                Value::Number(size) => Ok(Some(Statement::Size(size))),
                other if other.is_missing() => Err(ReadFault::NoSolution),
                _ => Ok(None),
            };
        }
        _ => return Ok(None),
    };
    if statement.is_none() && is_whole_key && last_word.eq_ignore_ascii_case(key.name()) {
        let value = value.value(line).to_excerpt();
        return Err(ReadFault::InvalidSetting {
            key: key.name(),
            value,
        });
    }
    Ok(statement)
}

/// Returns the key of a map entry as one cell: one or two atoms that end in a number, or in brackets
/// a letter. `rest` is the
/// remainder of the value's segment, which may only be the next key if it `ends_with_assignment`.
pub fn parse_entry_key(
    line: &str,
    key: &[Token],
    rest: &[Token],
    ends_with_assignment: bool,
    is_in_brackets: bool,
) -> Option<Token> {
    let max_following = if ends_with_assignment { 2 } else { 0 };
    let cell = atoms(key).next()?.join(*atoms(key).next_back()?);
    let text = cell.text(line);
    let has_digit = text.contains(|character: char| character.is_ascii_digit());
    let has_index =
        (has_digit || (is_in_brackets && text.len() == 1)) && cell.value(line).to_term().is_some();
    (has_index && atoms(key).count() <= 2 && atoms(rest).nth(max_following).is_none())
        .then_some(cell)
}
