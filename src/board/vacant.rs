//! The open rows and columns of a board of any size.

use super::{OpenBoard, Problem, TakenLines};
use crate::types::{Direction, Square, limits};
use crate::util::Mask;

/// Open rows and columns, numbered afresh from 0, and which of their crossings are free.
pub(crate) trait Vacant: Sync {
    fn side(&self) -> u32;
    /// The true coordinate of each open row.
    fn rows(&self) -> &[u32];
    fn columns(&self) -> &[u32];
    fn is_free(&self, row: usize, column: usize) -> bool;

    #[inline]
    fn square(&self, row: usize, column: usize) -> Square {
        Square::new(self.rows()[row], self.columns()[column])
    }
}

impl Vacant for OpenBoard {
    fn side(&self) -> u32 {
        self.side
    }

    fn rows(&self) -> &[u32] {
        &self.rows
    }

    fn columns(&self) -> &[u32] {
        &self.columns
    }

    #[inline]
    fn is_free(&self, row: usize, column: usize) -> bool {
        self.free[column].has(row)
    }
}

/// What is left of a problem that may have too many queens left for an [`OpenBoard`].
pub(crate) struct WideBoard<'a> {
    problem: &'a Problem,
    taken: TakenLines,
    rows: Vec<u32>,
    columns: Vec<u32>,
    /// A bit for each square, if the blocked ones are many. Searching their list would miss the cache.
    blocked: Option<Vec<u64>>,
}

impl<'a> WideBoard<'a> {
    /// The fixed queens must not attack each other.
    pub fn new(problem: &'a Problem) -> Self {
        let taken = TakenLines::of(problem);
        let side = problem.side() as usize;
        let pays = problem.side() <= limits::DRAWN_SIDE.most && problem.blocked().len() >= side;
        let blocked = pays.then(|| {
            let mut words = vec![0; (side * side).div_ceil(64)];
            for &square in problem.blocked() {
                let bit = bit_of(square, side);
                words[bit / 64] |= 1 << (bit % 64);
            }
            words
        });
        Self {
            problem,
            rows: taken.empty(Direction::Row).collect(),
            columns: taken.empty(Direction::Column).collect(),
            taken,
            blocked,
        }
    }
}

#[inline]
fn bit_of(square: Square, side: usize) -> usize {
    square.column as usize * side + square.row as usize
}

impl Vacant for WideBoard<'_> {
    fn side(&self) -> u32 {
        self.problem.side()
    }

    fn rows(&self) -> &[u32] {
        &self.rows
    }

    fn columns(&self) -> &[u32] {
        &self.columns
    }

    #[inline]
    fn is_free(&self, row: usize, column: usize) -> bool {
        let square = self.square(row, column);
        let is_blocked = match &self.blocked {
            Some(words) => {
                let bit = bit_of(square, self.side() as usize);
                words[bit / 64].has(bit % 64)
            }
            None => self.problem.is_blocked(square),
        };
        !is_blocked && (self.problem.queens().is_empty() || !self.taken.attack(square))
    }
}
