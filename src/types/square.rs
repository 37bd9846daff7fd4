//! Squares, and the lines along which queens on them meet.

use std::fmt;

/// A square, counted from 0 at the top left. Squares sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square {
    /// From the top.
    pub row: u32,
    /// From the left.
    pub column: u32,
}

/// The four kinds of line along which a queen moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Left to right.
    Row,
    /// Top to bottom.
    Column,
    /// Bottom left to top right.
    Rising,
    /// Top left to bottom right.
    Falling,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Rising, Self::Falling];
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Row => "row",
            Self::Column => "column",
            Self::Rising | Self::Falling => "diagonal",
        })
    }
}

impl Square {
    /// The square in `row` and `column`.
    pub const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// The mirror image in the main diagonal.
    pub const fn transposed(self) -> Self {
        Self::new(self.column, self.row)
    }

    /// Which line of `direction` passes through this square: a number under twice the side.
    #[inline]
    pub(crate) fn line(self, direction: Direction, side: u32) -> usize {
        let row = self.row as usize;
        let column = self.column as usize;
        match direction {
            Direction::Row => row,
            Direction::Column => column,
            Direction::Rising => row + column,
            Direction::Falling => row + (side as usize - 1 - column),
        }
    }

    /// The line that a queen here shares with another square, if there is one.
    pub(crate) fn direction_to(self, other: Self) -> Option<Direction> {
        match (
            self.row.abs_diff(other.row),
            self.column.abs_diff(other.column),
        ) {
            (0, 0) => None,
            (0, _) => Some(Direction::Row),
            (_, 0) => Some(Direction::Column),
            (down, across) if down != across => None,
            _ if (self.row < other.row) == (self.column < other.column) => Some(Direction::Falling),
            _ => Some(Direction::Rising),
        }
    }

    /// As in chess, the square at the bottom left is dark.
    pub(crate) fn is_dark(self, side: u32) -> bool {
        (self.row + self.column + side) % 2 == 1
    }

    /// The chess name on a board of `side`: a1 is at the bottom left, and after `z` comes `aa`.
    pub(crate) fn chess_name(self, side: u32) -> String {
        format!("{}{}", FileName(self.column), side - self.row)
    }
}

/// The letters that chess gives a column.
#[derive(Clone, Copy)]
pub(crate) struct FileName(pub u32);

impl FileName {
    /// Writes the letters at the end of `room`, which seven fill at most.
    pub fn letters(self, room: &mut [u8; 7]) -> &[u8] {
        let mut start = room.len();
        for rest in std::iter::successors(Some(self.0), |rest| (rest / 26).checked_sub(1)) {
            start -= 1;
            room[start] = b'a' + (rest % 26) as u8;
        }
        &room[start..]
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(self.letters(&mut [0; _])))
    }
}

/// For people, so counted from 1.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "row {}, column {}",
            u64::from(self.row) + 1,
            u64::from(self.column) + 1
        )
    }
}
