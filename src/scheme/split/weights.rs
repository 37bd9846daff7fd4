//! How many solutions each counted solution represents.
//!
//! A solution's weight depends only on the rows R and the columns C of its white queens:
//!
//! ```text
//! weight = row factor (R) × mirror factor (C) × transposition factor (R, C)
//! ```
//!
//! Over the orbit of any solution under the problem's symmetries, the weights average 1.

use super::halves::{ParityMasks, reverse_low_bits};
use crate::board::{Problem, Symmetry};

/// A value of half a line set that the symmetries leave alone.
pub type Rank = u16;

/// Ranks for rows, or for columns.
#[derive(Clone)]
pub struct Axis {
    board_size: u32,
    pub open: ParityMasks,
    /// Each even half as a number whose top bit is the most central line. Comparisons are then
    /// mostly settled by the central lines, which the row sets of one unit share.
    values: Vec<u16>,
}

impl Axis {
    fn new(board_size: u32, open: ParityMasks) -> Self {
        let even_lines =
            ParityMasks::from_lines((0..board_size).step_by(2)).list_center_first(board_size);
        let value = |half: usize| {
            even_lines
                .iter()
                .fold(0, |value, line| value << 1 | half >> (line / 2) & 1)
        };
        Self {
            board_size,
            open,
            values: (0..1 << even_lines.len())
                .map(|half| value(half) as u16)
                .collect(),
        }
    }

    fn value(&self, half: u16) -> u16 {
        self.values[usize::from(half)]
    }

    /// On an even board, a flip exchanges colors and so takes a half to its complement. On an odd
    /// board it only reverses it.
    pub fn get_even_rank(&self, half: u16) -> Rank {
        let image = match self.board_size % 2 {
            0 => self.open.even & !half,
            _ => reverse_low_bits(half, self.board_size.div_ceil(2)),
        };
        self.value(half).min(self.value(image))
    }

    /// On an even board, the rank of the even half that a flip makes of it.
    pub fn get_odd_rank(&self, half: u16) -> Rank {
        let value = |half| self.value(reverse_low_bits(half, self.board_size / 2));
        match self.board_size % 2 {
            0 => value(half).min(value(self.open.odd & !half)),
            _ => 0,
        }
    }
}

pub struct Weights {
    board_size: u32,
    pub rows: Axis,
    pub columns: Axis,
    /// The problem's symmetries that take rows to rows.
    flips: Vec<Symmetry>,
    transposes: bool,
    mirrors_columns: bool,
}

impl Weights {
    pub fn new(problem: &Problem, open_rows: ParityMasks, open_columns: ParityMasks) -> Self {
        let board_size = problem.side();
        let (transposing, flips): (Vec<_>, Vec<_>) = Symmetry::all()
            .filter(|symmetry| symmetry.preserves(problem))
            .partition(|symmetry| symmetry.transposes);
        Self {
            board_size,
            rows: Axis::new(board_size, open_rows),
            columns: Axis::new(board_size, open_columns),
            transposes: !transposing.is_empty(),
            mirrors_columns: board_size % 2 == 1 && flips.contains(&Symmetry::FLIP_COLUMNS),
            flips,
        }
    }

    /// The number of images of the white rows if they are the greatest of them, else 0.
    pub fn get_row_factor(&self, white: ParityMasks) -> u32 {
        let rows = &self.rows;
        let key = |ParityMasks { even, odd }| {
            (
                rows.get_even_rank(even),
                rows.get_odd_rank(odd),
                rows.value(even),
                odd,
            )
        };
        let mut stabilizer_size = 0;
        for flip in &self.flips {
            let moved = if flip.flips_rows {
                white.flipped(self.board_size)
            } else {
                white
            };
            let swaps_colors =
                self.board_size.is_multiple_of(2) && flip.flips_rows != flip.flips_columns;
            let image = if swaps_colors {
                moved.complement_in(self.rows.open)
            } else {
                moved
            };
            if key(image) > key(white) {
                return 0;
            }
            stabilizer_size += u32::from(image == white);
        }
        self.flips.len() as u32 / stabilizer_size
    }

    /// On an odd board, the left-right mirror keeps the rows, so it is settled on the even columns.
    pub fn get_mirror_factor(&self, even_columns: u16) -> u32 {
        match self.mirrors_columns {
            true => get_comparison_factor(
                reverse_low_bits(even_columns, self.board_size.div_ceil(2)),
                even_columns,
            ),
            false => 1,
        }
    }

    /// What transposition compares. It is 0 throughout if the problem has no such symmetry.
    pub fn get_row_rank(&self, white: ParityMasks) -> Rank {
        self.if_transposing(
            self.rows
                .get_even_rank(white.even)
                .max(self.rows.get_odd_rank(white.odd)),
        )
    }

    pub fn get_even_column_rank(&self, half: u16) -> Rank {
        self.if_transposing(self.columns.get_even_rank(half))
    }

    pub fn get_odd_column_rank(&self, half: u16) -> Rank {
        self.if_transposing(self.columns.get_odd_rank(half))
    }

    fn if_transposing(&self, rank: Rank) -> Rank {
        if self.transposes { rank } else { 0 }
    }
}

/// For two values that a symmetry exchanges: 2, 1 or 0 as `value` is under, at or over `limit`.
#[inline(always)]
pub fn get_comparison_factor(value: u16, limit: u16) -> u32 {
    u32::from(value < limit) + u32::from(value <= limit)
}
