//! The *seeds*: the placements of a colour's rows on even columns, for each set of those columns.

use super::squares::Squares;
use crate::util::Mask;

#[derive(Default)]
pub struct Seeds {
    by_set: Vec<Vec<u64>>,
    sets: usize,
    /// Placements that are under way, each with the columns that it has yet to fill.
    partial: Vec<(u64, u16)>,
}

impl Seeds {
    /// `sets` has the even columns that the colour takes in each set.
    #[inline(always)]
    pub fn make(&mut self, squares: &Squares, rows: &[u8], sets: &[u16]) {
        self.sets = sets.len();
        if self.by_set.len() < sets.len() {
            self.by_set.resize(sets.len(), Vec::new());
        }
        let queens =
            |&row: &u8| std::array::from_fn(|column| squares.queen(row, column).unwrap_or(0));
        let queens: Vec<[u64; 16]> = rows.iter().map(queens).collect();
        for (&columns, seeds) in sets.iter().zip(&mut self.by_set) {
            let placed = place_all(&queens, columns, &mut self.partial);
            seeds.clear();
            seeds.extend(placed.iter().map(|&(word, _)| word));
        }
    }

    pub fn by_set(&self) -> &[Vec<u64>] {
        &self.by_set[..self.sets]
    }

    /// The seeds of the set that has most.
    pub fn most(&self) -> usize {
        self.by_set().iter().map(Vec::len).fold(0, usize::max)
    }
}

/// Goes breadth first, so that no branch depends on whether a queen fits. `queens` has the word of
/// each square of each row, or zero if it is not free.
#[inline(always)]
fn place_all<'a>(
    queens: &[[u64; 16]],
    columns: u16,
    partial: &'a mut Vec<(u64, u16)>,
) -> &'a [(u64, u16)] {
    if partial.is_empty() {
        partial.push((0, 0));
    }
    partial[0] = (0, columns);
    let mut level = 0..1;
    for (choices, queens) in (1..=queens.len()).rev().zip(queens) {
        let room = level.end + choices * level.len();
        if partial.len() < room {
            partial.resize(room, (0, 0));
        }
        let (parents, children) = partial.split_at_mut(level.end);
        let mut born = 0;
        for &(word, columns) in &parents[level.clone()] {
            let mut untried = columns;
            for _ in 0..choices {
                let queen = queens[untried.lowest() % 16];
                let rest = untried.without_lowest();
                children[born] = (word | queen, columns ^ untried ^ rest);
                born += usize::from((word & queen == 0) & (queen != 0));
                untried = rest;
            }
        }
        level = level.end..level.end + born;
    }
    &partial[level]
}
