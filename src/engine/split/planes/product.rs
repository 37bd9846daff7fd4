//! The boards of some row sets and a batch of sets of even columns, as a [`Join`](join::Join) has them.
//!
//! One colour's counts are filled for all row sets. The other colour then goes trunk by trunk, and either
//! fills counts of its own to multiply those with, or is searched and [probes](super::probing) them.

use super::fill::{Batch, Stages};
use super::groups::Grouper;
use super::lanes::{CellCounts, place_in_cell};
use super::shape::Cells;
use super::{Planes, probing};
use crate::engine::split::colour::ColourBoard;
use crate::engine::split::join;
use crate::scheme::split::ColumnSet;
use crate::scheme::split::RowSet;
use crate::scheme::split::Weights;
use crate::simd::{Bytes, MAX_BYTES, SimdTask};
use crate::types::Error;
use crate::util::{Aligned, Mask, Watch};

#[derive(Default)]
pub struct ProductMemory {
    grouper: Grouper,
    stages: Stages,
    first_counts: Aligned<u16>,
    /// Those of one trunk.
    second_counts: Aligned<u16>,
}

/// The planes must suit at least one colour.
pub struct Product<'a> {
    pub planes: &'a Planes,
    pub colours: &'a [ColourBoard; 2],
    pub weights: &'a Weights,
    pub row_sets: &'a [RowSet],
    /// By rising rank.
    pub even_columns: &'a [ColumnSet],
    /// For timing: each colour then does just its trunk with this index, and the sum means nothing.
    pub only_trunk: Option<usize>,
    pub memory: &'a mut ProductMemory,
    pub join_memory: &'a mut join::JoinMemory,
    pub watch: &'a Watch,
}

impl SimdTask for Product<'_> {
    /// The sum of the boards' weights, or [`Error::Overflow`] if a count was too large.
    type Output = Result<u128, Error>;

    fn run<B: Bytes>(self, simd: B) -> Self::Output {
        let Self {
            planes,
            colours,
            weights,
            ..
        } = self;
        let sets = self.even_columns;
        debug_assert!(sets.len() <= B::BYTES);
        debug_assert!(sets.is_sorted_by_key(|set| set.rank));
        let has_weight = |rows: &&RowSet| rows.count_weighted_sets(sets) > 0;
        let mut row_sets: Vec<_> = self.row_sets.iter().filter(has_weight).collect();
        let Some(any) = row_sets.first() else {
            return Ok(0);
        };
        let suited = colours.each_ref().map(|board| planes.suit(board, any));
        let [first, second] = if suited[0] { [0, 1] } else { [1, 0] };
        debug_assert!(suited[first]);
        let cells = planes.cells(weights, any.white.odd.size());
        let batch = Batch {
            sets,
            cells,
            full: planes.full,
            watch: self.watch,
        };
        let ProductMemory {
            grouper,
            stages,
            first_counts,
            second_counts,
        } = self.memory;
        let mut fill = |colour: usize, kin: &mut [(&RowSet, &mut CellCounts)]| {
            planes.fillers[colour].fill(simd, &colours[colour], batch, kin, grouper, stages)
        };
        let trunk = |colour: usize, rows: &RowSet| colours[colour].trunk_of(rows.white);
        let is_wanted = |nth: usize| self.only_trunk.is_none_or(|only| only == nth);

        row_sets.sort_by_key(|rows| trunk(first, rows));
        let mut firsts = carve::<B>(first_counts, row_sets.into_iter(), cells);
        let kins = firsts.chunk_by_mut(|a, b| trunk(first, a.0) == trunk(first, b.0));
        for (_, kin) in kins.enumerate().filter(|&(nth, _)| is_wanted(nth)) {
            fill(first, kin)?;
        }

        firsts.sort_by_key(|(rows, _)| trunk(second, rows));
        let kins = firsts.chunk_by(|a, b| trunk(second, a.0) == trunk(second, b.0));
        let mut boards = 0;
        for (_, kin) in kins.enumerate().filter(|&(nth, _)| is_wanted(nth)) {
            if !suited[second] {
                boards += probing::count(simd, &colours[second], kin, batch, self.join_memory)?;
                continue;
            }
            let mut seconds = carve::<B>(second_counts, kin.iter().map(|&(rows, _)| rows), cells);
            fill(second, &mut seconds)?;
            for ((rows, first), (_, second)) in kin.iter().zip(seconds) {
                boards += simd.enter(
                    #[inline(always)]
                    || weighed_product::<B>([first, second], rows, batch),
                )?;
            }
        }
        Ok(boards)
    }
}

/// Each row set gets only the cells that have weight with it. They hold anything until they are filled.
fn carve<'a, 'b, B: Bytes>(
    memory: &'a mut Aligned<u16>,
    row_sets: impl Iterator<Item = &'b RowSet> + Clone,
    cells: &Cells,
) -> Vec<(&'b RowSet, &'a mut CellCounts)> {
    let size = |rows: &RowSet| cells.up_to(rows.rank) * B::BYTES;
    let total = row_sets.clone().map(size).sum();
    memory.make_room(total);
    let mut rest = &mut memory[..total];

    row_sets
        .map(|rows| {
            (
                rows,
                rest.split_off_mut(..size(rows)).expect("room was made"),
            )
        })
        .collect()
}

#[inline(always)]
fn weighed_product<B: Bytes>(
    [first, second]: [&CellCounts; 2],
    rows: &RowSet,
    batch: Batch,
) -> Result<u128, Error> {
    // Cells of a lower rank than the rows have another weight than those of the same rank.
    let lower = batch.cells.under(rows.rank) * B::BYTES;
    let mut boards = 0;
    for (tie, range) in [0..lower, lower..first.len()].into_iter().enumerate() {
        let mut sums = [0_u64; MAX_BYTES];
        let mut greatest = [0; MAX_BYTES];
        let seconds = second[range.clone()].chunks_exact(B::BYTES);
        for (a, b) in first[range].chunks_exact(B::BYTES).zip(seconds) {
            for place in 0..B::BYTES {
                sums[place] += u64::from(u32::from(a[place]) * u32::from(b[place]));
                greatest[place] = greatest[place].max(a[place]).max(b[place]);
            }
        }
        batch.check(greatest.into_iter().fold(0, u16::max), u16::MAX)?;
        for (nth, set) in batch.sets.iter().enumerate() {
            boards += sums[place_in_cell::<B>(nth)] * u64::from(rows.column_factors(set)[tie]);
        }
    }
    Ok(u128::from(boards) * u128::from(rows.factor))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scheme::split::ParityMasks;
    use crate::simd::Portable;

    #[test]
    fn a_count_that_reached_the_top_of_its_lane_is_noticed() {
        let sets = [ColumnSet {
            white: 1,
            rank: 0,
            mirror_factor: 1,
        }];
        let batch = Batch {
            sets: &sets,
            cells: &Cells::new(1, 1, |_| 0),
            full: u16::MAX,
            watch: &Watch::new(),
        };
        let rows = RowSet {
            white: ParityMasks::default(),
            factor: 2,
            rank: 0,
        };
        let product = |first: u16, second: u16| {
            weighed_product::<Portable>([&[first; 32], &[second; 32]], &rows, batch).ok()
        };
        assert_eq!(product(65_534, 65_534), Some(2 * 65_534 * 65_534));
        assert_eq!([product(65_535, 1), product(1, 65_535)], [None; 2]);
    }
}
