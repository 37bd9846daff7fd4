//! What is left of a problem once its fixed queens have taken their lines.

use super::{Problem, Vacant, WideBoard};
use crate::util::Mask;

/// The rows and columns without a queen, numbered afresh from 0. Searches work on this, so their
/// cost depends on the queens left and not on the side.
#[derive(Clone, Debug)]
pub(crate) struct OpenBoard {
    pub side: u32,
    /// The true coordinate of each open row, ascending.
    pub rows: Vec<u32>,
    /// The true coordinate of each open column, in the order of filling: from the left at first.
    pub columns: Vec<u32>,
    /// For each open column, the open rows in which a queen may stand.
    pub free: Vec<u128>,
}

impl OpenBoard {
    /// The most queens left.
    pub const CAPACITY: u32 = u128::BITS;

    /// The problem must have at most [`Self::CAPACITY`] queens left.
    pub fn new(problem: &Problem) -> Self {
        if problem.conflict().is_none() {
            return Self::of(&WideBoard::new(problem));
        }
        // One line with no free square: every search finds nothing, with no case of its own.
        Self {
            side: problem.side(),
            rows: vec![0],
            columns: vec![0],
            free: vec![0],
        }
    }

    pub fn of(board: &impl Vacant) -> Self {
        let lines = 0..board.columns().len();
        let free_in = |column| u128::of(lines.clone().filter(|&row| board.is_free(row, column)));
        Self {
            side: board.side(),
            rows: board.rows().to_vec(),
            columns: board.columns().to_vec(),
            free: lines.clone().map(free_in).collect(),
        }
    }

    /// The same board, to be filled in another order.
    pub fn with_columns(&self, order: &[usize]) -> Self {
        let columns = order.iter().map(|&column| self.columns[column]).collect();
        Self {
            columns,
            free: order.iter().map(|&column| self.free[column]).collect(),
            ..self.clone()
        }
    }

    /// The same board, to be filled from the left.
    pub fn with_columns_sorted(&self) -> Self {
        let mut order: Vec<usize> = (0..self.size()).collect();
        order.sort_by_key(|&column| self.columns[column]);
        self.with_columns(&order)
    }

    /// What is left once the first open column has a queen in the open row `row`.
    pub fn after(&self, row: usize) -> Self {
        let without_row = |rows: u128| rows & u128::below(row) | rows >> 1 & !u128::below(row);
        let free = (1..self.size())
            .map(|other| without_row(self.free[other] & !self.attacked(0, row, other)));
        let rows = [&self.rows[..row], &self.rows[row + 1..]].concat();
        Self {
            side: self.side,
            rows,
            columns: self.columns[1..].to_vec(),
            free: free.collect(),
        }
    }

    /// What is left once any open column has a queen. The other columns keep their order.
    pub fn with_queen(&self, row: usize, column: usize) -> Self {
        let mut order: Vec<usize> = (0..self.size()).collect();
        order[..=column].rotate_right(1);
        self.with_columns(&order).after(row)
    }

    /// The same board upside down.
    pub fn flipped(&self) -> Self {
        let flip = |&free: &u128| free.reverse_bits() >> (Self::CAPACITY as usize - self.size());
        Self {
            rows: self
                .rows
                .iter()
                .rev()
                .map(|row| self.side - 1 - row)
                .collect(),
            free: self.free.iter().map(flip).collect(),
            ..self.clone()
        }
    }

    pub fn free_squares(&self) -> usize {
        self.free.iter().map(|rows| rows.size()).sum()
    }

    /// The same board, with its first open column kept to some of its rows.
    pub fn starting_in(&self, rows: u128) -> Self {
        let mut board = self.clone();
        board.free[0] &= rows;
        board
    }

    /// The true rows of some open rows.
    pub fn start(&self, queens: &[u8]) -> Vec<u32> {
        queens
            .iter()
            .map(|&row| self.rows[usize::from(row)])
            .collect()
    }

    /// The open rows of some true rows.
    pub fn open_rows(&self, rows: &[u32]) -> Vec<u8> {
        rows.iter()
            .map(|row| self.rows.partition_point(|other| other < row) as u8)
            .collect()
    }

    /// The number of queens left.
    pub fn size(&self) -> usize {
        self.columns.len()
    }

    /// The open rows of the column `other` that a queen attacks.
    pub fn attacked(&self, column: usize, row: usize, other: usize) -> u128 {
        let distance = self.columns[column].abs_diff(self.columns[other]);
        let diagonals = [
            self.rows[row].checked_sub(distance),
            Some(self.rows[row] + distance),
        ];
        let hit = diagonals
            .into_iter()
            .flatten()
            .filter_map(|row| self.rows.binary_search(&row).ok());
        u128::of(hit.chain([row]))
    }

    /// The pairs of open rows, upper and lower, whose squares share a diagonal across two columns.
    /// It gives all that [`Self::attacked`] does for those columns, in one pass.
    pub fn diagonal_pairs(
        &self,
        column: usize,
        other: usize,
    ) -> impl Iterator<Item = (usize, usize)> {
        let distance = self.columns[column].abs_diff(self.columns[other]);
        let mut lower = 0;
        (0..self.rows.len()).filter_map(move |upper| {
            let wanted = self.rows[upper] + distance;
            while self.rows.get(lower).is_some_and(|&row| row < wanted) {
                lower += 1;
            }
            (self.rows.get(lower) == Some(&wanted)).then_some((upper, lower))
        })
    }

    /// Writes queens, given as the open row of each of the first open columns, onto a whole board.
    #[inline]
    pub fn fill(&self, queens: &[u8], board: &mut [u32]) {
        for (&column, &row) in self.columns.iter().zip(queens) {
            board[column as usize] = self.rows[usize::from(row)];
        }
    }
}

impl Problem {
    /// The row of each column's fixed queen, and 0 for the open columns.
    pub(crate) fn fixed_rows(&self) -> Vec<u32> {
        let mut rows = vec![0; self.side() as usize];
        for queen in self.queens() {
            rows[queen.column as usize] = queen.row;
        }
        rows
    }

    /// The row of every column's queen, given that of each open column's.
    pub(crate) fn completed(&self, open_columns: &[u32], rows: Vec<u32>) -> Vec<u32> {
        // With every column open and in order, a large board need not be held twice.
        if self.queens().is_empty() && open_columns.is_sorted() {
            return rows;
        }
        let mut board = self.fixed_rows();
        open_columns
            .iter()
            .zip(rows)
            .for_each(|(&column, row)| board[column as usize] = row);
        board
    }
}
