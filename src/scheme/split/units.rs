//! The numbering of the units.
//!
//! The open rows of each parity are *outer* (the five farthest from the middle) or *central*. A unit
//! fixes which central rows hold white queens, how many outer even rows do, and one slice of the
//! possible sets of white even columns.

use super::halves::{ParityMasks, list_subsets, list_subsets_of_size};
use super::slicing::{MAX_SLICE_COUNT, Slicing};
use super::weights::{Rank, Weights};
use crate::board::{OpenBoard, Problem};
use crate::util::Mask;

/// Outer rows of each parity. More let more row sets share a search prefix, but make that prefix shorter.
pub const OUTER_ROW_COUNT: usize = 5;

/// A choice of the rows that hold white queens.
#[derive(Clone, Copy, Debug)]
pub struct RowSet {
    pub white: ParityMasks,
    pub factor: u32,
    pub rank: Rank,
}

impl RowSet {
    /// Returns how many of `column_sets`, which are sorted by rank, have a nonzero weight with these rows.
    pub fn count_weighted_sets(&self, column_sets: &[ColumnSet]) -> usize {
        column_sets.partition_point(|set| set.rank <= self.rank)
    }
}

/// A choice of the even columns that hold white queens.
#[derive(Clone, Copy, Debug)]
pub struct ColumnSet {
    pub white: u16,
    pub rank: Rank,
    pub mirror_factor: u32,
}

/// The solutions whose white rows are one of `row_sets`, and whose white even columns are one of `column_sets`.
/// Neither list is empty, and neither has a set whose weights are all 0.
#[derive(Clone, Debug)]
pub struct Unit {
    /// They differ only in outer rows, and have the same number of each parity.
    pub row_sets: Vec<RowSet>,
    /// Sorted by rank.
    pub column_sets: Vec<ColumnSet>,
}

/// What all solutions with the same number of white queens have in common.
struct CardinalityClass {
    white_odd_row_count: usize,
    /// Those with a nonzero mirror factor, by rank and then by value.
    column_sets: Vec<ColumnSet>,
}

/// The units that differ only in their slice.
struct Tile<'a> {
    /// The index of `central` among all choices of central rows.
    central_index: usize,
    /// The white rows: which central ones, and how many outer ones.
    central: ParityMasks,
    outer_even_count: usize,
    outer_odd_count: usize,
    class: &'a CardinalityClass,
}

pub struct SplitUnits {
    pub board_size: u32,
    /// The free columns of each row. A row with a fixed queen has none.
    pub free_columns: Vec<ParityMasks>,
    pub weights: Weights,
    pub outer_rows: ParityMasks,
    central_even_subsets: Vec<u16>,
    central_odd_subsets: Vec<u16>,
    slice_count: usize,
    /// The tiles in the order of their units' indices. It is empty if that is their natural order.
    tile_order: Vec<u32>,
    /// By the number of white queens in even rows.
    classes: Vec<Option<CardinalityClass>>,
}

impl SplitUnits {
    /// The largest board whose columns of one parity fit 16 bits.
    pub const MAX_BOARD_SIZE: u32 = 32;

    pub fn new(problem: &Problem, open: &OpenBoard, slicing: Slicing) -> Self {
        let board_size = open.side;
        let mut free_columns = vec![ParityMasks::default(); board_size as usize];
        for (index, &row) in open.rows.iter().enumerate() {
            let columns = open
                .columns
                .iter()
                .zip(&open.free)
                .filter(|(_, rows)| rows.has(index));
            free_columns[row as usize] =
                ParityMasks::from_lines(columns.map(|(&column, _)| column));
        }
        let [open_rows, open_columns] =
            [&open.rows, &open.columns].map(|lines| ParityMasks::from_lines(lines.iter().copied()));
        let weights = Weights::new(problem, open_rows, open_columns);
        let list_outermost = |half: ParityMasks| {
            half.list_center_first(board_size)
                .into_iter()
                .rev()
                .take(OUTER_ROW_COUNT)
        };
        let outer_rows = ParityMasks::from_lines(
            open_rows
                .split_by_parity()
                .into_iter()
                .flat_map(list_outermost),
        );
        let central_rows = outer_rows.complement_in(open_rows);
        let mut units = Self {
            board_size,
            free_columns,
            outer_rows,
            central_even_subsets: list_subsets(central_rows.even).collect(),
            central_odd_subsets: list_subsets(central_rows.odd).collect(),
            slice_count: slicing.get_slice_count(open_rows.size()),
            tile_order: Vec::new(),
            classes: (0..=open_rows.even.size())
                .map(|count| CardinalityClass::new(&weights, count))
                .collect(),
            weights,
        };
        // Tiles differ widely in cost, and with few slices a shard no longer gets a part of each. So similar
        // tiles become neighbors, which go to different shards.
        if slicing == Slicing::Coarse && units.slice_count < MAX_SLICE_COUNT {
            let mut tiles: Vec<u32> =
                (0..units.count() as u32 / units.slice_count as u32).collect();
            tiles.sort_by_cached_key(|&tile| units.get_cost_key(tile as usize));
            units.tile_order = tiles;
        }
        units
    }

    pub fn count(&self) -> u64 {
        let central_count = self.central_even_subsets.len() * self.central_odd_subsets.len();
        (central_count * (OUTER_ROW_COUNT + 1) * self.slice_count) as u64
    }

    /// Returns the unit, unless all its weights are 0.
    pub fn get(&self, index: u64) -> Option<Unit> {
        let (row_sets, column_sets) = self.list_candidates(index)?;
        let weigh_rows = |white| {
            let factor = self.weights.get_row_factor(white);
            (factor > 0).then(|| RowSet {
                white,
                factor,
                rank: self.weights.get_row_rank(white),
            })
        };
        let row_sets: Vec<RowSet> = row_sets.filter_map(weigh_rows).collect();
        let max_rank = row_sets.iter().map(|rows| rows.rank).max()?;
        let column_sets: Vec<ColumnSet> =
            column_sets.take_while(|set| set.rank <= max_rank).collect();
        (!column_sets.is_empty()).then_some(Unit {
            row_sets,
            column_sets,
        })
    }

    /// Returns the white rows and the white even columns of a unit, whatever their row factor and rank.
    pub(super) fn list_candidates(
        &self,
        index: u64,
    ) -> Option<(
        impl Iterator<Item = ParityMasks>,
        impl Iterator<Item = ColumnSet>,
    )> {
        let (position, slice) = divide(index as usize, self.slice_count);
        let tile = self.get_tile(
            self.tile_order
                .get(position)
                .map_or(position, |&tile| tile as usize),
        )?;
        // Slices differ in cost, so they are rotated, or a shard would get the same one of every tile.
        let first_set = (slice + tile.central_index + tile.outer_even_count) % self.slice_count;
        let column_sets = tile
            .class
            .column_sets
            .iter()
            .skip(first_set)
            .step_by(self.slice_count);
        Some((self.list_row_sets(&tile), column_sets.copied()))
    }

    fn list_row_sets(&self, tile: &Tile) -> impl Iterator<Item = ParityMasks> + use<> {
        let Tile {
            central,
            outer_odd_count,
            ..
        } = *tile;
        let outer = self.outer_rows;
        list_subsets_of_size(outer.even, tile.outer_even_count).flat_map(move |even| {
            list_subsets_of_size(outer.odd, outer_odd_count).map(move |odd| ParityMasks {
                even: central.even | even,
                odd: central.odd | odd,
            })
        })
    }

    /// Tiles with equal keys cost about the same. One row set decides, as all have the same central rows.
    fn get_cost_key(&self, tile: usize) -> Option<(bool, usize, usize, usize, Rank)> {
        let tile = self.get_tile(tile)?;
        let white = self.list_row_sets(&tile).next()?;
        Some((
            self.weights.get_row_factor(white) > 0,
            white.size(),
            tile.outer_even_count,
            tile.outer_odd_count,
            self.weights.get_row_rank(white),
        ))
    }

    fn get_tile(&self, tile: usize) -> Option<Tile<'_>> {
        let (central_index, outer_even_count) = divide(tile, OUTER_ROW_COUNT + 1);
        let (even, odd) = divide(central_index, self.central_odd_subsets.len());
        let central = ParityMasks {
            even: self.central_even_subsets[even],
            odd: self.central_odd_subsets[odd],
        };
        let class = self
            .classes
            .get(central.even.size() + outer_even_count)?
            .as_ref()?;
        let outer_odd_count = class.white_odd_row_count.checked_sub(central.odd.size())?;
        Some(Tile {
            central_index,
            central,
            outer_even_count,
            outer_odd_count,
            class,
        })
    }
}

impl CardinalityClass {
    fn new(weights: &Weights, white_even_row_count: usize) -> Option<Self> {
        let open_even_columns = weights.columns.open.even;
        // The even columns without a white queen need as many black ones, from odd rows.
        let black_odd_row_count = open_even_columns.size().checked_sub(white_even_row_count)?;
        let white_odd_row_count = weights
            .rows
            .open
            .odd
            .size()
            .checked_sub(black_odd_row_count)?;
        let mut column_sets: Vec<ColumnSet> =
            list_subsets_of_size(open_even_columns, white_even_row_count)
                .map(|white| ColumnSet {
                    white,
                    rank: weights.get_even_column_rank(white),
                    mirror_factor: weights.get_mirror_factor(white),
                })
                .filter(|set| set.mirror_factor > 0)
                .collect();
        column_sets.sort_by_key(|set| set.rank);
        Some(Self {
            white_odd_row_count,
            column_sets,
        })
    }
}

/// Returns the quotient and the remainder.
fn divide(number: usize, radix: usize) -> (usize, usize) {
    (number / radix, number % radix)
}
