//! The search of a triangle as if there were no other. One with no solution refutes the class without
//! any triple, and one with few loses the squares that none of them has.

use super::triangle::Spot;
use super::triangle_search::{Numbered, spots_of};
use crate::search::cover::Then;
use crate::search::{Cost, Effort};

/// So many solutions use nearly every square.
const MANY_SOLUTIONS: usize = 256;

/// A narrowed class starts afresh, which pays only if it is hard. So each solution makes the search wait.
const WAIT_PER_SOLUTION: Cost = Cost::micros(500);

/// All the solutions of a triangle, if they are few.
pub async fn list(numbered: &Numbered, effort: &Effort) -> Option<Vec<Vec<Spot>>> {
    let mut search = numbered.alone();
    effort.charge(search.cost_of_start());
    let mut solutions: Vec<Vec<Spot>> = Vec::new();
    while !search.is_exhausted() {
        effort.turn().await;
        let found = search.advance(
            effort.balance(),
            effort,
            |solution, found: &mut Option<Vec<Spot>>| {
                *found = Some(spots_of(solution.candidates).collect());
                Then::EndRound
            },
        );
        let before = solutions.len();
        solutions.extend(found.into_iter().flatten());
        if solutions.len() > MANY_SOLUTIONS {
            return None;
        }
        effort.waive(WAIT_PER_SOLUTION * (solutions.len() - before));
    }
    if !solutions.is_empty() {
        effort.turn().await;
    }
    Some(solutions)
}
