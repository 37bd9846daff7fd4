//! Seeded boards for the engines' tests.

use std::task::Poll;

use super::repair::Repair;
use crate::board::Problem;
use crate::search::{Cost, Effort};
use crate::simd::Backend;
use crate::types::Square;
use crate::util::{Random, Watch};

pub fn random_square(random: &mut Random, side: u32) -> Square {
    Square::new(
        random.below(side as usize) as u32,
        random.below(side as usize) as u32,
    )
}

/// A problem with no fixed queens, and the squares blocked for which `is_blocked` holds.
pub fn block_where(board_size: u32, mut is_blocked: impl FnMut(Square) -> bool) -> Problem {
    let squares =
        (0..board_size.pow(2)).map(|index| Square::new(index / board_size, index % board_size));
    Problem::new(board_size)
        .with_blocked(squares.filter(|&square| is_blocked(square)))
        .unwrap()
}

/// The queens of a random solution, in a random order.
pub fn shuffled_solution(random: &mut Random, side: u32) -> Vec<Square> {
    let problem = Problem::new(side);
    let rows = Repair::new(&problem, random.below(1000) as u64, &Watch::new())
        .unwrap()
        .run(usize::MAX, &Watch::new());
    let mut queens: Vec<Square> = (0..)
        .zip(rows.unwrap().unwrap())
        .map(|(column, row)| Square::new(row, column))
        .collect();
    random.shuffle(&mut queens);
    queens
}

/// Runs a search to its end.
pub fn finish<F: Future + Send>(
    backend: Backend,
    threads: usize,
    search: impl FnOnce(Effort) -> F,
) -> F::Output {
    Effort::new(backend, threads, &Watch::new())
        .search(search)
        .finish()
        .unwrap()
}

/// The answer of a search, unless it costs more than `most`. A stall then fails a test, and does not hang it.
pub fn within<F: Future + Send>(
    most: Cost,
    threads: usize,
    search: impl FnOnce(Effort) -> F,
) -> Option<F::Output> {
    let effort = Effort::new(Backend::available()[0], threads, &Watch::new());
    match effort.search(search).advance(most).unwrap() {
        Poll::Ready(answer) => Some(answer),
        Poll::Pending => None,
    }
}
