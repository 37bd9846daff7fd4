//! N rows of N one-byte cells, which the `grid` and `matrix` formats share. The cells are adjacent, or have one
//! separator byte between them.

use std::io::Read;

use super::cursor::Cursor;
use crate::format::HEADING;
use crate::format::parse::parsed::{Notation, ParseOptions, ParsedBoard};
use crate::types::limits::{DRAWN_MARKS, DRAWN_SIDE};
use crate::types::{ReadError, ReadFault, Square};

pub const SEPARATORS: &[u8] = b" ,;\t";

#[derive(Clone, Copy)]
pub struct Symbols {
    pub free: u8,
    /// In either letter case, or twice.
    pub queen: [u8; 2],
    pub blocked: &'static [u8],
    /// Whether `queen` stands for a queen only if it occurs N times.
    pub needs_all_queens: bool,
}

struct RowFormat {
    symbols: Symbols,
    /// The bytes from one cell to the next, as a power of two.
    stride_shift: usize,
    length: usize,
    /// Eight bytes of a row of free squares.
    free_pattern: u64,
}

impl RowFormat {
    fn new(first_row: &[u8], symbols: Symbols) -> Self {
        let separator = first_row.get(1).filter(|byte| SEPARATORS.contains(byte));
        let second = separator.copied().unwrap_or(symbols.free);
        Self {
            symbols,
            stride_shift: separator.is_some().into(),
            length: first_row.len(),
            free_pattern: u64::from_le_bytes(std::array::from_fn(|index| {
                [symbols.free, second][index % 2]
            })),
        }
    }

    /// The number of cells in a row of `length` bytes.
    fn count_cells(&self, length: usize) -> usize {
        (length + self.stride_shift) >> self.stride_shift
    }

    /// Adds the queens and blocked squares of `text` to `board`, or returns the offset of an unexpected byte.
    #[inline(always)]
    fn parse_row(&self, text: &[u8], row: u32, board: &mut ParsedBoard) -> Result<(), usize> {
        for start in (0..text.len()).step_by(64) {
            let mut marks = self.find_marks(&text[start..text.len().min(start + 64)]);
            while marks != 0 {
                let offset = start + marks.trailing_zeros() as usize;
                marks &= marks - 1;
                let square = Square::new(row, (offset >> self.stride_shift) as u32);
                match text[offset] {
                    _ if offset & self.stride_shift != 0 => return Err(offset),
                    byte if self.symbols.queen.contains(&byte) => board.queens.push(square),
                    byte if self.symbols.blocked.contains(&byte) => board.blocked.push(square),
                    _ => return Err(offset),
                }
            }
        }
        Ok(())
    }

    /// Returns a bit for each of up to 64 bytes that differs from a row of free squares. It has no branch that
    /// depends on where the queen is.
    #[inline(always)]
    fn find_marks(&self, text: &[u8]) -> u64 {
        const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
        /// Moves the high bit of each byte to the last byte.
        const GATHER: u64 = 0x0002_0408_1020_4081;
        let compare = |word: &[u8; 8], offset: usize| {
            let pattern = self.free_pattern.rotate_right(8 * (offset as u32 % 2));
            let difference = u64::from_le_bytes(*word) ^ pattern;
            let high_bits = (((difference & LOW_BITS) + LOW_BITS) | difference) & !LOW_BITS;
            high_bits.wrapping_mul(GATHER) >> 56 << offset
        };
        let Some(last) = text.last_chunk() else {
            let bytes = text.iter().zip(self.free_pattern.to_le_bytes()).rev();
            return bytes.fold(0, |marks, (&byte, free)| {
                marks << 1 | u64::from(byte != free)
            });
        };
        let words = text.as_chunks().0.iter().enumerate();
        words.fold(compare(last, text.len() - 8), |marks, (index, word)| {
            marks | compare(word, 8 * index)
        })
    }
}

pub fn is_heading(text: &[u8]) -> bool {
    text.eq_ignore_ascii_case(HEADING.as_bytes())
}

/// Whether the first `row_count` rows of `board` suggest that another symbol stands for the queen.
fn may_have_other_queen(board: &ParsedBoard, row_count: usize) -> bool {
    board.queens.len() > row_count || (board.queens.is_empty() && !board.blocked.is_empty())
}

/// Parses the board whose first row is the current line.
#[inline]
pub fn parse(
    cursor: &mut Cursor<impl Read>,
    symbols: Symbols,
    options: &ParseOptions,
) -> Result<Option<ParsedBoard>, ReadError> {
    let format = RowFormat::new(cursor.text(), symbols);
    let width = format.count_cells(format.length);
    let ends_with_cell = format.length & 1 >= format.stride_shift;
    if !(1..=DRAWN_SIDE.most as usize).contains(&width) || !ends_with_cell {
        return Ok(None);
    }
    let mut board = ParsedBoard::new(Notation::Grid, cursor.position(), width as u32);
    board.queens = Vec::with_capacity(width);
    for row in 0..board.size {
        if row == 0 || !cursor.advance_to_same_length(format.length) {
            if row > 0 {
                cursor.advance()?;
            }
            let length = cursor.text().len();
            if length != format.length || cursor.is_split() || cursor.has_trailing_tab() {
                let rows = row as usize;
                let fault = match format.count_cells(length) {
                    _ if cursor.is_at_end() => ReadFault::TooFewRows { rows, width },
                    found => ReadFault::Ragged { found, width },
                };
                return cursor.decline(fault, 0);
            }
        }
        let text = cursor.prefix(format.length);
        if let Err(offset) = format.parse_row(text, row, &mut board) {
            let bytes = &text[offset..text.len().min(offset + char::MAX_LEN_UTF8)];
            let character = String::from_utf8_lossy(bytes)
                .chars()
                .next()
                .unwrap_or_default();
            return cursor.decline(ReadFault::UnknownCharacter(character), offset);
        }

        if row == 0 && options.expects_solutions && may_have_other_queen(&board, 1) {
            return Ok(None);
        }
        if board.queens.len() + board.blocked.len() > DRAWN_MARKS.most as usize {
            return Err(ReadFault::TooLarge(DRAWN_MARKS).at(cursor.position()));
        }
    }
    if symbols.needs_all_queens && board.queens.len() != width {
        return cursor.decline(ReadFault::UnknownCharacter(symbols.queen[0].into()), 0);
    }
    if options.expects_solutions && may_have_other_queen(&board, width) && cursor.can_decline() {
        return Ok(None);
    }
    let next_start = cursor.position().next_line();
    let can_decline = cursor.can_decline();
    // A footer or another row would be at least as long as the board is wide.
    let may_belong = |next: &&[u8]| next.len() > width / 2 && !is_heading(next);
    let Some(next) = cursor.peek_next()?.filter(may_belong) else {
        return Ok(Some(board));
    };
    let mut scratch = ParsedBoard::new(Notation::Grid, next_start, board.size);
    let is_row = next.len() == format.length && format.parse_row(next, 0, &mut scratch).is_ok();
    match (is_row, can_decline) {
        (true, _) if options.format.is_some() => Ok(Some(board)),
        // The next line may be a footer.
        (_, true) => Ok(None),
        (true, false) => Err(ReadFault::TooManyRows { width }.at(next_start)),
        (false, false) => Ok(Some(board)),
    }
}
