//! A beam search: of all the ways to place one more queen on some boards, only the most promising go on.

use rustc_hash::FxHashSet;

use super::lines::{WORDS, spot_of};
use crate::engine::triangles::triangle::Spot;
use crate::search::Effort;
use crate::search::belief::Partial;
use crate::util::map_on;

/// A queen changes the chances only a little. More sweeps than this do less good than more boards.
const SWEEPS_PER_QUEEN: usize = 2;

/// The queens of a solution, if one stays among the `width` best boards to the end.
pub async fn search(
    mut beam: Vec<Partial<WORDS>>,
    width: usize,
    effort: &Effort,
) -> Option<Vec<Spot>> {
    while !beam.is_empty() {
        if let Some(finished) = beam.iter().find(|partial| partial.is_finished()) {
            return Some(finished.queens.iter().copied().map(spot_of).collect());
        }
        effort.turn().await;
        // Boards with the same open lines have the same future.
        let mut seen = FxHashSet::default();
        beam.retain(|partial| seen.insert(partial.beliefs.open));
        beam = best_children(&beam, width, effort);
    }
    None
}

fn best_children(beam: &[Partial<WORDS>], width: usize, effort: &Effort) -> Vec<Partial<WORDS>> {
    let mut moves = Vec::new();
    for partial in beam {
        for (share, queen) in &partial.choices {
            moves.push((partial.promise + libm::log((*share).into()), partial, queen));
        }
    }
    moves.sort_by(|(one, ..), (other, ..)| other.total_cmp(one));
    moves.truncate(width);
    effort.charge(
        moves
            .iter()
            .map(|(_, partial, _)| partial.cost_of_queen(SWEEPS_PER_QUEEN))
            .sum(),
    );
    let children = map_on(effort.threads, moves, |(_, partial, &queen)| {
        partial.after(queen, SWEEPS_PER_QUEEN)
    });
    children.into_iter().flatten().collect()
}
