//! The meaning of a list of positions: one for each column or row, so that its length is the board size.

use super::parsed::{Notation, ParseOptions, ParsedBoard};
use crate::types::limits::{DRAWN_SIDE, GIVEN_SIDE};
use crate::types::{Place, ReadError, ReadFault};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    At(i64),
    /// A gap written as `null`, `NA` or an empty cell.
    Missing,
    /// The gap of a list that counts from 0.
    Dash,
}

/// Positions in four bytes each, so that the longest list takes 400 MB.
#[derive(Default)]
pub struct PositionList {
    codes: Vec<u32>,
    /// The last value that no board can hold.
    outlier: i64,
}

impl PositionList {
    const OUTLIER: u32 = u32::MAX - 2;
    const MISSING: u32 = u32::MAX - 1;
    const DASH: u32 = u32::MAX;

    pub fn clear(&mut self) {
        self.codes.clear();
    }

    #[inline]
    pub fn push(&mut self, position: Position) {
        let code = match position {
            Position::At(value) if (0..Self::OUTLIER.into()).contains(&value) => value as u32,
            Position::At(value) => {
                self.outlier = value;
                Self::OUTLIER
            }
            Position::Missing => Self::MISSING,
            Position::Dash => Self::DASH,
        };
        self.codes.push(code);
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// Returns the number at `index`, or `None` for a gap.
    #[inline]
    pub fn get(&self, index: usize) -> Option<u32> {
        Some(self.codes[index]).filter(|&code| code < Self::OUTLIER)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Position> + Clone {
        self.codes.iter().map(|&code| match code {
            ..Self::OUTLIER => Position::At(code.into()),
            Self::OUTLIER => Position::At(self.outlier),
            Self::MISSING => Position::Missing,
            Self::DASH => Position::Dash,
        })
    }
}

/// Whether a list of `length` items can be parsed without reading the next line. It can't if it may be a pair,
/// a table's header, or a row of a grid, each with or without an index.
#[inline]
pub fn is_self_contained(length: usize, item: impl Fn(usize) -> Option<u32>) -> bool {
    if length <= 3 || length > DRAWN_SIDE.most as usize + 2 {
        return length > 3;
    }
    let has_three_values = |start: usize, end: usize| {
        let mut others = (start + 1..end)
            .map(&item)
            .filter(|&other| other != item(start));
        let second = others.next();
        others.any(|other| Some(other) != second)
    };
    let is_binary = |index| matches!(item(index), Some(0 | 1));
    let may_have_two_indexes = item(0) == item(length - 1) || (1..length - 1).all(is_binary);
    let is_varied = if may_have_two_indexes && length > 5 {
        has_three_values(1, length - 1)
    } else {
        has_three_values(1, length) && has_three_values(0, length - 1)
    };
    let follows = |index| item(index) == item(index - 1).map(|value| value + 1);
    is_varied && !(matches!(item(0), Some(0 | 1)) && (1..length).all(follows))
}

/// Builds the board that starts at `start`. `locate` gives the text position of the item with an index.
#[inline]
pub fn build_board(
    positions: impl ExactSizeIterator<Item = Position>,
    options: &ParseOptions,
    start: Place,
    locate: impl Fn(usize) -> Place,
) -> Result<ParsedBoard, ReadError> {
    let size = GIVEN_SIDE
        .admit(positions.len() as u64)
        .map_err(|_| ReadFault::TooLarge(GIVEN_SIDE).at(start))?;
    let first = options.base.unwrap_or_default().first();
    let mut board = ParsedBoard::new(Notation::List, start, size);
    board.queens.reserve_exact(size as usize);
    let mut gaps = GapCounts::default();
    let mut outlier: Option<(i64, usize)> = None;
    for (line, position) in (0..).zip(positions) {
        match position {
            Position::At(value) if (first.into()..(first + size).into()).contains(&value) => {
                let square = options.order.square(line, value as u32 - first);
                board.queens.push(square);
            }
            Position::At(0) => gaps.zeros += 1,
            Position::At(value) if outlier.is_some_and(|(max, _)| value <= max) => {}
            Position::At(value) => outlier = Some((value, line as usize)),
            Position::Missing => gaps.missing += 1,
            Position::Dash => gaps.dashes += 1,
        }
    }
    if options.base.is_none() && gaps.suggest_base_zero(&board, options) {
        return Err(ReadFault::AmbiguousBase.at(start));
    }
    if let Some((value, index)) = outlier {
        board.set_out_of_range(value, first, locate(index));
    }
    Ok(board)
}

#[derive(Default)]
struct GapCounts {
    zeros: u32,
    missing: u32,
    dashes: u32,
}

impl GapCounts {
    /// Whether the list that gave `board` when counted from 1 may count from 0: it has a dash, or a 0 beside
    /// another gap marker, or it is a permutation of 0 to N − 1.
    fn suggest_base_zero(&self, board: &ParsedBoard, options: &ParseOptions) -> bool {
        if self.dashes > 0 || self.zeros == 0 {
            return self.dashes > 0;
        }
        let is_one_short = board.queens.len() + 1 == board.size as usize;
        if self.missing == 0 && !is_one_short {
            return false;
        }
        let mut is_used = vec![false; board.size as usize];
        let mut has_repeat = false;
        for queen in &board.queens {
            // `Order::square` is its own inverse.
            let position = options.order.square(queen.column, queen.row).row;
            has_repeat |= std::mem::replace(&mut is_used[position as usize], true);
        }
        is_used.last() == Some(&false) && (self.missing > 0 || !has_repeat)
    }
}
