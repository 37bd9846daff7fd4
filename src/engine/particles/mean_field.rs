//! A mean-field approximation of where the queens of a random solution stand.
//!
//! It gives each line a factor, and each free square the product of its four lines' factors as its
//! probability of a queen. The factors are scaled in turn until the probabilities in each row and column add up
//! to 1, and those in each diagonal to 1 less its factor, which is its probability of staying empty.

use crate::board::Vacant;
use crate::types::{Direction, Square};
use crate::util::{Cancelled, Watch};

/// The field only guides the proposals, so it need not converge.
const ITERATION_COUNT: usize = 20;

pub struct MeanField {
    pub board_size: usize,
    /// The open columns, from the center outward, as central ones have the fewest choices.
    pub columns: Vec<u32>,
    pub open_rows: Vec<u32>,
    /// For each of those columns and each row: 1 if the square is free, else 0.
    pub free: Vec<Vec<f32>>,
    /// By direction and line.
    pub factors: [Vec<f32>; 4],
}

impl MeanField {
    pub fn new(board: &impl Vacant, watch: &Watch) -> Result<Self, Cancelled> {
        let board_size = board.side();
        let mut order: Vec<usize> = (0..board.columns().len()).collect();
        order.sort_by_key(|&column| (2 * board.columns()[column] + 1).abs_diff(board_size));
        let free_in = |&column: &usize| {
            let mut free = vec![0.0; board_size as usize];
            for (row, &true_row) in board.rows().iter().enumerate() {
                free[true_row as usize] = f32::from(u8::from(board.is_free(row, column)));
            }
            free
        };
        let mut factors = [(); 4].map(|()| vec![1.0; 2 * board_size as usize]);
        factors[Direction::Column as usize].fill(1.0 / board_size as f32);

        let mut field = Self {
            board_size: board_size as usize,
            columns: order
                .iter()
                .map(|&column| board.columns()[column])
                .collect(),
            open_rows: board.rows().to_vec(),
            free: order.iter().map(free_in).collect(),
            factors,
        };
        for direction in [
            Direction::Rising,
            Direction::Falling,
            Direction::Row,
            Direction::Column,
        ]
        .repeat(ITERATION_COUNT)
        {
            watch.check()?;
            field.balance(direction);
        }
        Ok(field)
    }

    /// The probability of a queen in each row of a step's column.
    pub fn compute_marginals(&self, step: usize) -> impl Iterator<Item = f32> {
        let [rows, columns, rising, falling] = &self.factors;
        let rising = &rising[self.first_line(step, Direction::Rising)..];
        let falling = &falling[self.first_line(step, Direction::Falling)..];
        let column = columns[self.columns[step] as usize];
        (self.free[step].iter().zip(rows).zip(rising).zip(falling))
            .map(move |(((free, row), rising), falling)| free * row * column * rising * falling)
    }

    /// The line through the top square of a step's column. Each row down is on the next line.
    #[inline]
    pub fn first_line(&self, step: usize, direction: Direction) -> usize {
        Square::new(0, self.columns[step]).line(direction, self.board_size as u32)
    }

    fn balance(&mut self, direction: Direction) {
        let mut sums = vec![0.0; 2 * self.board_size];
        for step in 0..self.columns.len() {
            let first = self.first_line(step, direction);
            match direction {
                Direction::Column => sums[first] = self.compute_marginals(step).sum(),
                _ => sums[first..]
                    .iter_mut()
                    .zip(self.compute_marginals(step))
                    .for_each(|(sum, marginal)| *sum += marginal),
            }
        }
        let may_stay_empty = matches!(direction, Direction::Rising | Direction::Falling);
        for (factor, sum) in self.factors[direction as usize]
            .iter_mut()
            .zip(sums)
            .filter(|&(_, sum)| sum > 0.0)
        {
            *factor /= sum + if may_stay_empty { *factor } else { 0.0 };
        }
    }
}
