//! The units partition the solutions. Also the reference that the engines' tests compare with.

use std::collections::{HashMap, HashSet};

use super::*;
use crate::board::{OpenBoard, Problem};
use crate::types::Square;
use crate::util::Mask;

/// Subtotals by the definition: each solution adds its weight to the unit that has its white rows and columns.
#[derive(Default)]
pub struct ReferenceSubtotals {
    /// By white rows and white even columns.
    weights: HashMap<(u16, u16, u16), u128>,
    solution_count: u128,
}

impl ReferenceSubtotals {
    /// `solution` has the row of each column's queen.
    pub fn add_solution(&mut self, units: &SplitUnits, solution: &[u32]) {
        let weights = &units.weights;
        let white_queens = (0..)
            .zip(solution)
            .filter(|&(column, row)| (row + column) % 2 == 0);
        let rows = ParityMasks::from_lines(white_queens.clone().map(|(_, &row)| row))
            .intersection(weights.rows.open);
        let columns = ParityMasks::from_lines(white_queens.map(|(column, _)| column))
            .intersection(weights.columns.open);
        let column_rank = weights
            .get_even_column_rank(columns.even)
            .max(weights.get_odd_column_rank(columns.odd));
        let weight = weights.get_row_factor(rows)
            * weights.get_mirror_factor(columns.even)
            * get_comparison_factor(column_rank, weights.get_row_rank(rows));
        *self
            .weights
            .entry((rows.even, rows.odd, columns.even))
            .or_default() += u128::from(weight);
        self.solution_count += 1;
    }

    /// Returns the subtotal of every unit, and asserts that they sum to the number of solutions.
    pub fn list(&self, units: &SplitUnits) -> Vec<u128> {
        let get_subtotal = |index| {
            let Some((row_sets, column_sets)) = units.list_candidates(index) else {
                return 0;
            };
            let column_sets: Vec<ColumnSet> = column_sets.collect();
            let keys = row_sets.flat_map(|rows| {
                column_sets
                    .iter()
                    .map(move |set| (rows.even, rows.odd, set.white))
            });
            keys.filter_map(|key| self.weights.get(&key)).sum()
        };
        let subtotals: Vec<u128> = (0..units.count()).map(get_subtotal).collect();
        assert_eq!(subtotals.iter().sum::<u128>(), self.solution_count);
        subtotals
    }
}

/// Asserts that each pair of white rows and white even columns with a nonzero weight is in exactly one unit.
fn assert_exact_cover(problem: &Problem, slicing: Slicing) {
    let units = SplitUnits::new(problem, &OpenBoard::new(problem), slicing);
    let weights = &units.weights;
    // A sum of 64-bit hashes identifies the multiset of column sets, which is too large to store for each row set.
    let hash = |columns: u16| crate::util::Random::new(columns.into()).below(usize::MAX) as u64;
    let hashes: Vec<u64> = (0..=weights.columns.open.even).map(hash).collect();
    let mut actual = HashMap::<(u16, u16), u64>::new();
    for unit in (0..units.count()).filter_map(|index| units.get(index)) {
        for rows in &unit.row_sets {
            let sets = &unit.column_sets[..rows.count_weighted_sets(&unit.column_sets)];
            let sum = actual.entry((rows.white.even, rows.white.odd)).or_default();
            *sum = sets.iter().fold(*sum, |sum, set| {
                sum.wrapping_add(hashes[usize::from(set.white)])
            });
        }
    }

    let [open_rows, open_columns] = [weights.rows.open, weights.columns.open];
    let mut covered = HashSet::new();
    for even in list_subsets(open_rows.even) {
        let column_sets: Vec<(u16, Rank)> = list_subsets_of_size(open_columns.even, even.size())
            .filter(|&columns| weights.get_mirror_factor(columns) > 0)
            .map(|columns| (columns, weights.get_even_column_rank(columns)))
            .collect();
        // Black queens in odd rows fill the remaining even columns.
        let is_feasible =
            |odd: &u16| (open_rows.odd ^ odd).size() + even.size() == open_columns.even.size();
        for odd in list_subsets(open_rows.odd).filter(is_feasible) {
            let rows = ParityMasks { even, odd };
            if weights.get_row_factor(rows) > 0 {
                let row_rank = weights.get_row_rank(rows);
                let sets = column_sets.iter().filter(|&&(_, rank)| rank <= row_rank);
                let expected = sets.fold(0_u64, |sum, &(set, _)| {
                    sum.wrapping_add(hashes[usize::from(set)])
                });
                assert_eq!(
                    actual.get(&(even, odd)).copied().unwrap_or(0),
                    expected,
                    "{rows:?} of {problem:?}"
                );
                covered.insert((even, odd));
            }
        }
    }
    assert!(!actual.is_empty() && actual.keys().all(|rows| covered.contains(rows)));
}

#[test]
fn sliced_units_cover_each_row_set_and_column_set_once() {
    let blocked = Problem::new(22).with_blocked([Square::new(3, 8)]).unwrap();
    let fixed = Problem::new(23).with_queens([Square::new(4, 9)]).unwrap();
    for problem in [
        Problem::new(22),
        Problem::new(23),
        Problem::new(24),
        blocked,
        fixed,
    ] {
        assert!(Slicing::Coarse.get_slice_count(problem.queens_left() as usize) > 1);
        assert_exact_cover(&problem, Slicing::Coarse);
    }
    for board_size in [14, 17, 20] {
        assert_exact_cover(&Problem::new(board_size), Slicing::Fine);
    }
}
