//! Which cells the tails of some heads lead to. It depends only on how many rows they have.

use rustc_hash::FxHashMap;

use crate::scheme::split::Rank;
use crate::scheme::split::list_subsets_of_size;

/// The sets of white odd columns that have some size, in the order of their cells.
pub struct Cells {
    /// Ascending, so the cells that have weight with a row set come first.
    pub ranks: Vec<Rank>,
    pub sets: Vec<u16>,
}

impl Cells {
    pub fn new(open: u16, size: usize, rank: impl Fn(u16) -> Rank) -> Self {
        let mut sets: Vec<u16> = list_subsets_of_size(open, size).collect();
        sets.sort_by_key(|&set| rank(set));
        Self {
            ranks: sets.iter().map(|&set| rank(set)).collect(),
            sets,
        }
    }

    /// How many have a lower rank.
    pub fn under(&self, rank: Rank) -> usize {
        self.ranks.partition_point(|&other| other < rank)
    }

    /// How many have at most this rank.
    pub fn up_to(&self, rank: Rank) -> usize {
        self.ranks.partition_point(|&other| other <= rank)
    }
}

/// A set of columns for a tail, and the cell that it makes with those of the head.
#[derive(Clone, Copy)]
pub struct TailCell {
    /// An index into the sets of odd columns that have the tail's size.
    pub tail: u16,
    pub cell: u16,
}

/// For each set of odd columns that has the head's size, its tails by rising cell.
pub struct Shape(pub Vec<Vec<TailCell>>);

impl Shape {
    /// `white_of` gives the white odd columns when this colour takes some.
    pub fn new(heads: &[u16], tails: &[u16], cells: &Cells, white_of: impl Fn(u16) -> u16) -> Self {
        let by_set: FxHashMap<u16, u16> = cells.sets.iter().copied().zip(0..).collect();
        let tail_cells = |&head: &u16| {
            let fitting = (0..)
                .zip(tails)
                .filter(|&(_, &columns)| columns & head == 0);
            let cell = |columns: u16| by_set[&white_of(head | columns)];
            let mut tail_cells: Vec<_> = fitting
                .map(|(tail, &columns)| TailCell {
                    tail,
                    cell: cell(columns),
                })
                .collect();
            tail_cells.sort_unstable_by_key(|tail_cell| tail_cell.cell);
            tail_cells
        };
        Self(heads.iter().map(tail_cells).collect())
    }
}
