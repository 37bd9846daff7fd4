//! One of the two triangles, with the rows and columns that it owns.
//!
//! A square lies on the *rising* line `row + column` and, within its triangle, on the *falling* line
//! `|row - column|`. The triangles share the rising lines, and have their own falling ones.

use crate::util::Mask;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// On the main diagonal or above it.
    Upper,
    Lower,
    /// The sums hold on any board, so it can also be taken as one triangle that leaves the other empty.
    Whole,
}

/// Keeps the falling lines of a whole board from being negative. It is even, so a square's two lines
/// are still both odd or both even.
const WHOLE_OFFSET: i64 = 128;

impl Half {
    pub const BOTH: [Self; 2] = [Self::Upper, Self::Lower];

    /// Its rows in a column.
    pub fn rows_in(self, column: usize) -> u128 {
        if self == Self::Upper {
            u128::below(column + 1)
        } else {
            !u128::below(column + 1)
        }
    }

    /// The falling lines of some of its squares in a column.
    pub fn falling_lines(self, column: usize, rows: u128) -> u128 {
        if self == Self::Upper {
            (rows << (127 - column)).reverse_bits()
        } else {
            rows >> column
        }
    }

    /// The sum of the falling lines of queens with these sums of rows and of columns.
    pub fn falling_sum(self, queens: usize, rows: i64, columns: i64) -> i64 {
        match self {
            Self::Upper => columns - rows,
            Self::Lower => rows - columns,
            Self::Whole => columns - rows + WHOLE_OFFSET * queens as i64,
        }
    }
}

/// A square of a board whose side is at most 128.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spot {
    pub column: u8,
    pub row: u8,
}

impl Spot {
    pub fn rising(self) -> usize {
        usize::from(self.row) + usize::from(self.column)
    }

    pub fn falling(self, half: Half) -> usize {
        half.falling_sum(1, self.row.into(), self.column.into()) as usize
    }
}

#[derive(Clone, Debug)]
pub struct Triangle {
    pub half: Half,
    pub columns: u128,
    pub rows: u128,
    /// The free squares, by column and then by row.
    pub spots: Vec<Spot>,
}

impl Triangle {
    pub fn queens(&self) -> usize {
        self.columns.size()
    }

    pub fn falling_sum(&self) -> i64 {
        self.half
            .falling_sum(self.queens(), sum(self.rows), sum(self.columns))
    }

    pub fn rising_sum(&self) -> i64 {
        sum(self.rows) + sum(self.columns)
    }

    /// Of the rising and the falling lines together, as (r + c)² + (r - c)² = 2r² + 2c².
    pub fn sum_of_squares(&self) -> i64 {
        let offset = self.half.falling_sum(1, 0, 0);
        let lines = self.rows.members().chain(self.columns.members());
        let from_offset = 2 * offset * self.falling_sum() - offset * offset * self.queens() as i64;
        lines.map(|line| 2 * (line * line) as i64).sum::<i64>() + from_offset
    }

    /// Whether each of its rows and columns has a free square.
    pub fn is_covered(&self) -> bool {
        u128::of(self.spots.iter().map(|spot| spot.row.into())) == self.rows
            && u128::of(self.spots.iter().map(|spot| spot.column.into())) == self.columns
    }

    /// What is left once a queen stands on `queen`, which is in the triangle `half`.
    pub fn after(&self, queen: Spot, half: Half) -> Self {
        let is_safe = |spot: &&Spot| {
            spot.row != queen.row
                && spot.column != queen.column
                && spot.rising() != queen.rising()
                && (half != self.half || spot.falling(half) != queen.falling(half))
        };
        Self {
            half: self.half,
            columns: self.columns & !(1 << queen.column),
            rows: self.rows & !(1 << queen.row),
            spots: self.spots.iter().filter(is_safe).copied().collect(),
        }
    }
}

pub fn sum(lines: u128) -> i64 {
    lines.members().sum::<usize>() as i64
}
