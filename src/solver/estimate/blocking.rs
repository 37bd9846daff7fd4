//! Whether a board is too heavily blocked for runs to be trusted.
//!
//! Where lines have few usable squares, the solutions can form clusters that share few squares. A cluster may
//! hold most solutions and still be missed by every run and every witness, so no test can rule one out. The
//! cluster needs only its own lines to be sparse, so the rule looks at the sparsest lines and not at the mean.

use crate::board::{Problem, TakenLines, Vacant};

/// The number of rows, or of columns, that are judged together.
const LINE_COUNT: usize = 32;

/// A board is heavily blocked if it exceeds both limits. `sweep.rs` measures their margin.
const MAX_UNUSABLE_FRACTION: f64 = 2.0 / 3.0;
const MAX_BLOCKED_FRACTION: f64 = 0.5;

/// Means over the [`LINE_COUNT`] open rows, or columns, that have the highest values. The two are equal on a board
/// with no fixed queens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Blocking {
    /// The fraction of a line's open squares that can't be used.
    unusable_fraction: f64,
    /// The same for the squares that no fixed queen attacks. Fixed queens alone were not seen to hide a cluster.
    blocked_fraction: f64,
}

/// Numbers of squares on one open line.
#[derive(Clone, Copy, Default)]
struct LineCounts {
    unattacked: u32,
    usable: u32,
}

impl Blocking {
    /// `usable` is the presolved `problem`, so squares that are in no matching count as blocked.
    pub fn new(problem: &Problem, usable: &impl Vacant) -> Self {
        if problem.blocked().is_empty() {
            return Self::default();
        }
        let taken = TakenLines::of(problem);
        let queen_count = usable.columns().len();
        let mut rows = vec![LineCounts::default(); queen_count];
        let mut columns = rows.clone();
        for (column, column_counts) in columns.iter_mut().enumerate() {
            for (row, row_counts) in rows.iter_mut().enumerate() {
                let is_usable = usable.is_free(row, column);
                let is_unattacked = is_usable || !taken.attack(usable.square(row, column));
                for counts in [&mut *column_counts, row_counts] {
                    counts.unattacked += u32::from(is_unattacked);
                    counts.usable += u32::from(is_usable);
                }
            }
        }
        let compute_fraction = |get_total: &dyn Fn(&LineCounts) -> u32| {
            let get_fraction =
                |line: &LineCounts| 1.0 - f64::from(line.usable) / f64::from(get_total(line));
            let [by_rows, by_columns] = [&rows, &columns]
                .map(|lines| average_highest(lines.iter().map(get_fraction).collect()));
            by_rows.max(by_columns)
        };
        Self {
            unusable_fraction: compute_fraction(&|_| queen_count as u32),
            blocked_fraction: compute_fraction(&|line| line.unattacked),
        }
    }

    pub fn is_heavy(self) -> bool {
        self.unusable_fraction > MAX_UNUSABLE_FRACTION
            && self.blocked_fraction > MAX_BLOCKED_FRACTION
    }
}

fn average_highest(mut values: Vec<f64>) -> f64 {
    values.sort_by(|one, other| other.total_cmp(one));
    values.truncate(LINE_COUNT);
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::board::WideBoard;
    use crate::engine::fixtures::{block_where, shuffled_solution};
    use crate::search::matching::Matching;
    use crate::util::{Random, Watch};

    pub fn measure_blocking(problem: &Problem) -> Blocking {
        let board = WideBoard::new(problem);
        let matching = Matching::new(&board, &Watch::new()).unwrap().unwrap();
        Blocking::new(problem, &matching.usable(&board))
    }

    #[test]
    fn fixed_queens_lower_the_limit_on_blocked_squares() {
        let random = &mut Random::new(1);
        let queens = shuffled_solution(random, 200).split_off(80);
        let mut is_heavy = |percent, queens: &[_]| {
            let problem = block_where(200, |square| {
                random.below(100) < percent && !queens.contains(&square)
            });
            measure_blocking(&problem.with_queens(queens.to_vec()).unwrap()).is_heavy()
        };
        assert_eq!(
            [0, 25, 55].map(|percent| is_heavy(percent, &queens)),
            [false, false, true]
        );
        assert_eq!(
            [55, 70].map(|percent| is_heavy(percent, &[])),
            [false, true]
        );
    }

    #[test]
    fn squares_in_no_matching_count_as_blocked() {
        let triangle = block_where(20, |square| square.row / 5 > square.column / 5);
        assert_eq!(measure_blocking(&triangle).blocked_fraction, 0.75);
    }

    #[test]
    fn sparse_lines_are_not_diluted_by_free_lines() {
        let is_blocked = |line: u32, index: u32| line < 40 && !(line + index).is_multiple_of(8);
        for problem in [
            block_where(400, |square| is_blocked(square.row, square.column)),
            block_where(400, |square| is_blocked(square.column, square.row)),
        ] {
            assert_eq!(measure_blocking(&problem).blocked_fraction, 0.875);
        }
    }
}
