//! The schemes `prefix-1` and `prefix-2`. A unit is a prefix, or a share of its descendants.

mod forward_checking;
mod tree;

use std::cmp::Ordering;

use forward_checking::ForwardChecking;
pub use tree::{Prefix, PrefixTree, Prefixes};

use crate::board::{OpenBoard, Problem, Symmetry};
use crate::util::{Mask, Random, Watch};

/// Prefixes grow until there are this many, or only [`MIN_REMAINING_COLUMNS`] columns remain.
const TARGET_PREFIX_COUNT: usize = 30_000;
const MIN_REMAINING_COLUMNS: usize = 6;

/// `prefix-2` assigns each prefix's descendants, this many queens longer, round-robin to several units. It has
/// as many as bring a unit down to [`STATES_PER_UNIT`], about a tenth of a second, up to [`MAX_UNIT_COUNT`].
const SUBDIVISION_DEPTH: usize = 4;
const STATES_PER_UNIT: f64 = 2e7;
const MAX_UNIT_COUNT: usize = 1 << 23;

pub struct PrefixUnits {
    /// The board, with its columns in the order of the prefixes.
    pub board: OpenBoard,
    tree: ForwardChecking,
    /// Each prefix, after the number of solutions that each of its own represents.
    pub prefixes: Vec<(u8, Prefix)>,
    /// 1 in `prefix-1`.
    pub units_per_prefix: usize,
}

/// Puts the columns with the fewest free rows first, and of those the central ones, which attack the most.
pub fn sort_columns_by_domain(open: &OpenBoard) -> OpenBoard {
    let mut order: Vec<usize> = (0..open.size()).collect();
    order.sort_by_key(|&column| {
        (
            open.free[column].size(),
            (2 * column + 1).abs_diff(open.size()),
        )
    });
    open.with_columns(&order)
}

/// Estimates the states that a count of `open` visits. The result is the same on every machine.
pub fn estimate_states(open: &OpenBoard) -> f64 {
    estimate_tree_size(&ForwardChecking::new(&sort_columns_by_domain(open)))
}

fn estimate_tree_size(tree: &ForwardChecking) -> f64 {
    tree.estimate_states(&[], 1000, &mut Random::new(0))
}

impl PrefixUnits {
    /// `is_subdivided` selects `prefix-2`.
    pub fn new(problem: &Problem, open: &OpenBoard, is_subdivided: bool) -> Self {
        let board = sort_columns_by_domain(open);
        let tree = ForwardChecking::new(&board);
        let is_mirror_symmetric = Symmetry::FLIP_ROWS.preserves(problem);
        // Of a solution and its reflection, the one whose first queen off the middle row is above it counts twice.
        let get_weight = |prefix: &Prefix| {
            let mut offsets = prefix
                .iter()
                .map(|&row| (2 * usize::from(row) + 1).cmp(&open.size()));
            match offsets.find(|offset| is_mirror_symmetric && offset.is_ne()) {
                Some(Ordering::Less) => 2,
                Some(_) => 0,
                None => 1,
            }
        };
        let mut prefixes = vec![Prefix::new()];
        for _ in MIN_REMAINING_COLUMNS..open.size() {
            if prefixes.len() < TARGET_PREFIX_COUNT {
                let children = prefixes
                    .iter()
                    .flat_map(|prefix| tree.list_children(prefix));
                prefixes = children.filter(|prefix| get_weight(prefix) > 0).collect();
            }
        }
        let prefixes = prefixes
            .into_iter()
            .map(|prefix| (get_weight(&prefix), prefix))
            .collect();
        let mut units = Self {
            board,
            tree,
            prefixes,
            units_per_prefix: 1,
        };
        if is_subdivided {
            let max = (MAX_UNIT_COUNT / units.prefixes.len().max(1)).max(1);
            units.units_per_prefix =
                ((units.estimate_states_per_prefix() / STATES_PER_UNIT) as usize).clamp(1, max);
        }
        units
    }

    pub fn count(&self) -> u64 {
        (self.prefixes.len() * self.units_per_prefix) as u64
    }

    pub fn estimate_states_per_prefix(&self) -> f64 {
        estimate_tree_size(&self.tree) / self.prefixes.len().max(1) as f64
    }

    /// Returns the weight of `unit`, and the prefixes of its solutions. They end early if `watch` is cancelled.
    pub fn get(&self, unit: u64, watch: &Watch) -> (u8, impl Iterator<Item = Prefix>) {
        let (weight, prefix) = &self.prefixes[unit as usize / self.units_per_prefix];
        let length = match self.units_per_prefix {
            1 => 0,
            _ => prefix.len() + SUBDIVISION_DEPTH,
        };
        let mut descendants = Prefixes::new(vec![prefix.clone()], length);
        let prefixes = std::iter::from_fn(move || descendants.next(&self.tree, watch))
            .skip(unit as usize % self.units_per_prefix)
            .step_by(self.units_per_prefix);
        (*weight, prefixes)
    }
}
