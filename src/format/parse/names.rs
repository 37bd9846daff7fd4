//! The meaning of square names, such as `b4`.

use rustc_hash::FxHashSet;

use super::parsed::{Notation, ParseOptions, ParsedBoard};
use crate::types::limits::GIVEN_SIDE;
use crate::types::{Place, ReadError, ReadFault, Square};

/// The last file with a name of two letters. A later one, as in `Sheet1`, is more likely a word.
pub const MAX_SHORT_FILE: u32 = 26 * 27;

/// A file and a rank, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub file: u32,
    pub rank: u32,
}

impl Name {
    /// Parses the name at the start of `text`, and returns the rest.
    #[inline]
    pub fn parse_prefix(text: &[u8]) -> Option<(Self, &[u8])> {
        let (file, rest) = parse_letters(text)?;
        let (rank, rest) = parse_digits(rest)?;
        Some((Self { file, rank }, rest))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (name, rest) = Self::parse_prefix(text.as_bytes())?;
        rest.is_empty().then_some(name)
    }

    /// The size of the smallest board that has this square.
    pub fn min_board_size(self) -> u32 {
        self.file.max(self.rank)
    }
}

/// Parses up to six letters as their index from 1 in the sequence a, b, ... z, aa, ab, and returns the rest.
#[inline]
pub fn parse_letters(text: &[u8]) -> Option<(u32, &[u8])> {
    parse_numeral(text, 6, 26, |byte| {
        let letter = (byte | 0x20).wrapping_sub(b'a');
        (letter < 26).then(|| letter + 1)
    })
}

/// Parses up to nine digits, and returns the rest.
#[inline]
pub fn parse_digits(text: &[u8]) -> Option<(u32, &[u8])> {
    parse_numeral(text, 9, 10, |byte| {
        Some(byte.wrapping_sub(b'0')).filter(|&digit| digit < 10)
    })
}

#[inline]
fn parse_numeral(
    text: &[u8],
    max_length: usize,
    radix: u32,
    to_digit: impl Fn(u8) -> Option<u8>,
) -> Option<(u32, &[u8])> {
    let mut value = u32::from(to_digit(*text.first()?)?);
    let mut length = 1;
    while let Some(digit) = text.get(length).and_then(|&byte| to_digit(byte))
        && length < max_length
    {
        value = value * radix + u32::from(digit);
        length += 1;
    }
    Some((value, &text[length..]))
}

/// Builds the board that starts at `start`. Without a stated size, it is the smallest that has every square.
pub fn build_board(
    names: Vec<Name>,
    options: &ParseOptions,
    start: Place,
) -> Result<ParsedBoard, ReadError> {
    let sizes = names.iter().map(|name| name.min_board_size());
    let min_size = sizes.max().unwrap_or(0);
    let is_full = names.len() >= min_size as usize;
    let size = match options.stated_size {
        Some(stated) if min_size <= stated || !is_full => stated,
        None if !is_full && !options.expects_solutions => {
            return Err(ReadFault::UnknownSide.at(start));
        }
        _ => min_size,
    };
    if size > GIVEN_SIDE.most {
        return Err(ReadFault::TooLarge(GIVEN_SIDE).at(start));
    }
    // A repeat must not hide that there are too many queens.
    if names.len() > size as usize && FxHashSet::from_iter(&names).len() < names.len() {
        return Err(ReadFault::RepeatedSquare.at(start));
    }
    let mut board = ParsedBoard::new(Notation::Names, start, size);
    let mut outlier = None;
    let to_square = |name: Name| {
        if name.rank > 0 && name.min_board_size() <= size {
            return Some(Square::new(size - name.rank, name.file - 1));
        }
        outlier.get_or_insert(if name.file > size {
            name.file
        } else {
            name.rank
        });
        None
    };
    board.queens = names.into_iter().filter_map(to_square).collect();
    if let Some(value) = outlier {
        board.set_out_of_range(value.into(), 1, start);
    }
    Ok(board)
}
