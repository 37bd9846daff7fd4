//! A finished board: one queen in every line.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Index;

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::pages::Pages;
use super::{Problem, Symmetry, formula};
use crate::types::{Error, Order, Square, limits};

/// A solution. Two boards with the same squares are equal, whatever their [`Order`].
///
/// ```
/// # fn main() -> Result<(), queens::Error> {
/// // . . Q .
/// // Q . . .
/// // . . . Q
/// // . Q . .
/// let board = queens::first(4)?.expect("four queens fit");
/// assert_eq!(board.positions().collect::<Vec<_>>(), [1, 3, 0, 2]);
/// assert_eq!((board[1], board.to_string()), (3, "2 4 1 3".to_owned()));
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    order: Order,
    queens: Queens,
}

#[derive(Clone, Debug)]
enum Queens {
    Stored(Vec<u32>),
    /// Worked out on demand, so that a billion queens take no memory.
    Constructed {
        side: u32,
        /// Indexing hands out references, so it alone has to store positions.
        indexed: Pages,
    },
}

impl Board {
    /// The board with these 0-based [positions](Board::positions), if they are a solution.
    ///
    /// ```
    /// use queens::{Board, Order};
    ///
    /// assert_eq!(Board::from_positions(Order::Columns, [1, 3, 0, 2]).ok(), queens::first(4)?);
    /// assert!(Board::from_positions(Order::Columns, [0, 1, 2, 3]).is_err());
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NotASolution`] with the [`Fault`](crate::Fault), or [`Error::OffBoard`] if a
    /// position is too large.
    pub fn from_positions(
        order: Order,
        positions: impl IntoIterator<Item = u32>,
    ) -> Result<Self, Error> {
        let positions: Vec<u32> = positions
            .into_iter()
            .take(limits::GIVEN_SIDE.most as usize + 1)
            .collect();
        let side = limits::GIVEN_SIDE.admit(positions.len() as u64)?;
        let board = Self::new(order, positions);
        match Problem::new(side).with_queens(board.squares())?.fault() {
            Some(fault) => Err(Error::NotASolution(fault)),
            None => Ok(board),
        }
    }

    /// The fixed queens of a problem, if they are a solution.
    pub(crate) fn of(problem: &Problem, order: Order) -> Result<Self, Error> {
        match problem.fault() {
            Some(fault) => Err(Error::NotASolution(fault)),
            None => Ok(Self::new(order, problem.by_columns(order).fixed_rows())),
        }
    }

    pub(crate) fn new(order: Order, positions: Vec<u32>) -> Self {
        Self {
            order,
            queens: Queens::Stored(positions),
        }
    }

    pub(crate) fn constructed(order: Order, side: u32) -> Option<Self> {
        let queens = Queens::Constructed {
            side,
            indexed: Pages::default(),
        };
        formula::has_board(side).then_some(Self { order, queens })
    }

    /// The number of rows, of columns and of queens.
    pub fn side(&self) -> u32 {
        match &self.queens {
            Queens::Stored(positions) => positions.len() as u32,
            Queens::Constructed { side, .. } => *side,
        }
    }

    /// Whether [`Board::positions`] goes by columns or by rows.
    pub fn order(&self) -> Order {
        self.order
    }

    /// The 0-based row of each column's queen or, by [`Order::Rows`], the column of each row's.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = u32> + Clone + '_ {
        (0..self.side()).map(|line| self.position(line))
    }

    /// One of the [positions](Board::positions), unless the board is too small for `line`.
    pub fn get(&self, line: usize) -> Option<u32> {
        (line < self.side() as usize).then(|| self.position(line as u32))
    }

    #[inline]
    fn position(&self, line: u32) -> u32 {
        match &self.queens {
            Queens::Stored(positions) => positions[line as usize],
            Queens::Constructed { side, .. } => formula::position(*side, line),
        }
    }

    /// The squares of the queens.
    pub fn squares(&self) -> impl Iterator<Item = Square> + Clone + '_ {
        (0..)
            .zip(self.positions())
            .map(|(line, position)| self.order.square(line, position))
    }

    /// The board under each of the eight rotations and reflections, beginning with the board itself.
    /// A symmetric board has some of them more than once.
    ///
    /// ```
    /// let board: queens::Board = "2 4 1 3".parse()?;
    /// assert_eq!(board.images().max().unwrap().to_string(), "3 1 4 2");
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn images(&self) -> impl Iterator<Item = Self> + '_ {
        Symmetry::all().map(|symmetry| {
            let squares = self
                .squares()
                .map(|square| symmetry.apply(square, self.side()));
            Self::new(self.order, positions(squares, self.side(), self.order))
        })
    }

    pub(crate) fn column_of_each_row(&self) -> Vec<usize> {
        let columns = positions(self.squares(), self.side(), Order::Rows);
        columns.into_iter().map(|column| column as usize).collect()
    }

    /// For engines that write board after board into one buffer.
    pub(crate) fn stored_mut(&mut self) -> &mut [u32] {
        match &mut self.queens {
            Queens::Stored(positions) => positions,
            Queens::Constructed { .. } => &mut [],
        }
    }
}

/// Those of a queen in each line.
fn positions(squares: impl Iterator<Item = Square>, side: u32, order: Order) -> Vec<u32> {
    let mut positions = vec![0; side as usize];
    for Square { row, column } in squares {
        match order {
            Order::Columns => positions[column as usize] = row,
            Order::Rows => positions[row as usize] = column,
        }
    }
    positions
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        if self.order == other.order {
            return self.positions().eq(other.positions());
        }
        let is_shared = |(line, position)| other.position(position) == line;
        self.side() == other.side() && (0..).zip(self.positions()).all(is_shared)
    }
}

impl Eq for Board {}

/// Smaller boards come first, and those of one side go as a list by columns has them.
impl Ord for Board {
    fn cmp(&self, other: &Self) -> Ordering {
        let rows = |board: &Self| positions(board.squares(), board.side(), Order::Columns);
        self.side()
            .cmp(&other.side())
            .then_with(|| match (self.order, other.order) {
                (Order::Columns, Order::Columns) => self.positions().cmp(other.positions()),
                _ => rows(self).cmp(&rows(other)),
            })
    }
}

impl PartialOrd for Board {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // A sum does not depend on the order of the squares.
        let scrambled = |Square { row, column }| {
            SplitMix64::seed_from_u64(u64::from(row) << 32 | u64::from(column)).next_u64()
        };
        self.squares()
            .map(scrambled)
            .fold(0, u64::wrapping_add)
            .hash(state);
    }
}

/// Panics past the end, as a slice does. Indexing lends a number, so a board built by formula keeps
/// the few hundred positions around each that it has lent. [`Board::get`] keeps none.
impl Index<usize> for Board {
    type Output = u32;

    fn index(&self, line: usize) -> &u32 {
        match &self.queens {
            Queens::Stored(positions) => &positions[line],
            Queens::Constructed { side, indexed } => {
                assert!(
                    line < *side as usize,
                    "a board of side {side} has no line {line}"
                );
                indexed.lend(line as u32, |line| self.get(line as usize).unwrap_or(0))
            }
        }
    }
}

/// The 1-based positions, as in the `line` format.
impl std::fmt::Display for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.positions()
            .enumerate()
            .try_for_each(|(line, position)| {
                write!(f, "{}{}", if line == 0 { "" } else { " " }, position + 1)
            })
    }
}
