//! The eight rotations and reflections of a square.

use super::Problem;
use crate::types::Square;

/// A transposition or none, followed by flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub transposes: bool,
    /// Top and bottom change places.
    pub flips_rows: bool,
    /// Left and right change places.
    pub flips_columns: bool,
}

impl Symmetry {
    pub const TRANSPOSE: Self = Self {
        transposes: true,
        flips_rows: false,
        flips_columns: false,
    };
    pub const FLIP_ROWS: Self = Self {
        transposes: false,
        flips_rows: true,
        flips_columns: false,
    };
    pub const FLIP_COLUMNS: Self = Self {
        transposes: false,
        flips_rows: false,
        flips_columns: true,
    };

    /// All eight, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|i| Self {
            transposes: i & 4 != 0,
            flips_rows: i & 1 != 0,
            flips_columns: i & 2 != 0,
        })
    }

    #[inline]
    pub fn apply(self, square: Square, side: u32) -> Square {
        let Square { row, column } = if self.transposes {
            square.transposed()
        } else {
            square
        };
        let flip = |line: u32, flips: bool| if flips { side - 1 - line } else { line };
        Square::new(flip(row, self.flips_rows), flip(column, self.flips_columns))
    }

    pub fn preserves(self, problem: &Problem) -> bool {
        let image = |square: &Square| self.apply(*square, problem.side());
        problem
            .queens()
            .iter()
            .all(|queen| problem.has_queen(image(queen)))
            && problem
                .blocked()
                .iter()
                .all(|square| problem.is_blocked(image(square)))
    }

    /// Whether the board with these `rows`, one for each column, is the first of its images.
    pub fn leave_first<T: Copy + Into<u32>>(rows: &[T]) -> bool {
        let last = (rows.len() as u32).saturating_sub(1);
        let column_of = |row| {
            rows.iter()
                .position(|&other| other.into() == row)
                .unwrap_or(0) as u32
        };
        Self::all().skip(1).all(|symmetry| {
            // Lazy, because the first column nearly always decides.
            let image = (0..rows.len() as u32).map(|column| {
                let source = if symmetry.flips_columns {
                    last - column
                } else {
                    column
                };
                let row = if symmetry.transposes {
                    column_of(source)
                } else {
                    rows[source as usize].into()
                };
                if symmetry.flips_rows { last - row } else { row }
            });
            rows.iter().map(|&row| row.into()).le(image)
        })
    }
}
