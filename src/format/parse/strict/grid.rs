//! The `grid` format: rows of `.`, `Q` and `x` or, for a solution, of any two symbols.

use std::io::Read;

use super::cell_rows::{self, SEPARATORS, Symbols};
use super::cursor::Cursor;
use crate::format::parse::parsed::{ParseOptions, ParsedBoard};
use crate::types::ReadError;

pub fn parse(
    cursor: &mut Cursor<impl Read>,
    options: &ParseOptions,
) -> Result<Option<ParsedBoard>, ReadError> {
    let text = cursor.text();
    // Other than `Q`, one symbol alone is more likely punctuation than a board of size 1.
    let is_punctuation = text.len() == 1 && text != b"Q" && options.stated_size != Some(1);
    if is_punctuation {
        return Ok(None);
    }
    let has_other_symbols = options.expects_solutions && !text.contains(&b'Q');
    let symbols = has_other_symbols.then(|| find_two_symbols(text)).flatten();
    let symbols = symbols.unwrap_or_else(|| {
        let free = text.iter().copied().find(|byte| b"._-".contains(byte));
        Symbols {
            free: free.unwrap_or(b'.'),
            queen: *b"Qq",
            blocked: b"xX#*",
            needs_all_queens: false,
        }
    });
    cell_rows::parse(cursor, symbols, options)
}

/// Returns the symbols of a first row that has no `Q`: the majority of its first three, and the first other one.
fn find_two_symbols(text: &[u8]) -> Option<Symbols> {
    let mut cells = text
        .iter()
        .copied()
        .filter(|byte| !SEPARATORS.contains(byte));
    let [first, second, third] = [cells.next()?, cells.next()?, cells.next()?];
    let free = if first == second { first } else { third };
    let queen = [first, second, third]
        .into_iter()
        .chain(cells)
        .find(|&byte| byte != free)?;
    let is_symbol = |byte: u8| byte.is_ascii_alphabetic() || b"._-#*@+~".contains(&byte);
    let symbols = Symbols {
        free,
        queen: [queen; 2],
        blocked: &[],
        needs_all_queens: true,
    };
    (is_symbol(free) && is_symbol(queen)).then_some(symbols)
}
