//! The position of a prefix in an ordered search.

use super::Backtrack;
use crate::scheme::prefix::{Prefix, PrefixTree};
use crate::util::{Mask, Random};

impl Backtrack {
    /// In order, prefixes that hold just the boards after `board` that share its first `kept` queens.
    pub fn after(&self, board: &[u8], kept: usize) -> Vec<Prefix> {
        let later = |column: usize| {
            self.list_children(&board[..column])
                .filter(move |child| child[column] > board[column])
        };
        (kept..board.len()).rev().flat_map(later).collect()
    }
}

/// How much of a search in order lies before a prefix. Early rows lead to less work than central
/// ones, so each choice in the first column is weighed by an estimate.
pub struct Weighed {
    /// For each row of the first column, the share of the work before it; then 1.
    before: Vec<f64>,
}

impl Weighed {
    /// The search ends after `last_row` of the first column.
    pub fn new(search: &Backtrack, last_row: usize) -> Self {
        // A short list is over before its bar shows, and sooner than good estimates would be.
        let descents = if search.column_count() < 14 { 1 } else { 100 };
        let mut random = Random::new(0);
        let mut before = vec![0.0];
        let rows = if search.column_count() == 0 {
            0
        } else {
            search.get_choices(&[]) & u128::below(last_row + 1)
        };
        for row in 0..search.column_count() {
            let states = rows
                .has(row)
                .then(|| search.estimate_states(&[row as u8], descents, &mut random));
            before.push(before[row] + states.unwrap_or(0.0));
        }
        let total = before[search.column_count()].max(1.0);
        before.iter_mut().for_each(|states| *states /= total);
        Self { before }
    }

    /// The share that is done once everything under `prefix` is.
    pub fn share_after(&self, search: &Backtrack, prefix: &[u8]) -> f64 {
        let Some(&first) = prefix.first() else {
            return 1.0;
        };
        let mut start = self.before[usize::from(first)];
        let mut width = self.before[usize::from(first) + 1] - start;
        for column in 1..prefix.len() {
            let choices = search.get_choices(&prefix[..column]);
            width /= choices.size() as f64;
            start += width * (choices & u128::below(prefix[column].into())).size() as f64;
        }
        start + width
    }
}
