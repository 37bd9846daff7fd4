//! Counts the boards of some row sets and a few sets of even columns.
//!
//! One colour is tallied into a table for each row set, the cells are weighed, and each placement of
//! the other colour adds the cell that its [`Key`] names. With two placements of white and three of
//! black in a cell of weight 2:
//!
//! ```text
//! tally    0 ─► 1 ─► 2        weigh    2 × 2 = 4        probe    4 + 4 + 4 = 12
//! ```

use super::colour::{self, ColourBoard, RowSetBranch};
use super::key::Key;
use super::table::{KeyCounter, Probe, Table, Tables};
use crate::scheme::split::ColumnSet;
use crate::scheme::split::RowSet;
use crate::scheme::split::{Rank, get_comparison_factor};
use crate::simd::{Simd, SimdTask};
use crate::types::Error;
use crate::util::{Cancelled, Watch};

impl RowSet {
    /// A set's column factors with odd columns of a lower rank than these rows, and of the same.
    #[inline(always)]
    pub fn column_factors(&self, set: &ColumnSet) -> [u32; 2] {
        [set.rank, set.rank.max(self.rank)]
            .map(|rank| set.mirror_factor * get_comparison_factor(rank, self.rank))
    }
}

/// More cells in a table keep the lanes fuller; fewer stay in cache.
pub fn sets_at_a_time(cells_per_set: usize) -> usize {
    const CELLS_PER_TABLE: usize = 1 << 13;
    (CELLS_PER_TABLE / cells_per_set).max(1)
}

/// Batches of at most `most` sets, and of about one size.
pub fn batches(sets: &[ColumnSet], most: usize) -> impl Iterator<Item = &[ColumnSet]> {
    sets.chunks(sets.len().div_ceil(sets.len().div_ceil(most)))
}

#[derive(Default)]
pub struct JoinMemory {
    pub search: colour::SearchMemory,
    pub tables: Tables,
}

pub struct Join<'a> {
    pub colours: &'a [ColourBoard; 2],
    /// They differ only in outer rows, and have the same number of them.
    pub row_sets: &'a [RowSet],
    /// By rising rank.
    pub even_columns: &'a [ColumnSet],
    pub cell_ranks: &'a [Rank],
    pub scratch: &'a mut JoinMemory,
    pub watch: &'a Watch,
}

impl SimdTask for Join<'_> {
    /// The sum of the boards' weights.
    type Output = Result<u128, Error>;

    fn run<L: Simd>(self, simd: L) -> Self::Output {
        let Self {
            colours,
            row_sets,
            even_columns,
            cell_ranks,
            scratch,
            watch,
        } = self;
        let Some(any) = row_sets.first() else {
            return Ok(0);
        };
        // The colour with more queens has fewer placements, and tallying is the dearer job.
        let [mut tallied, mut probing] = colours.each_ref();
        if tallied.own_rows(any.white).size() < probing.own_rows(any.white).size() {
            std::mem::swap(&mut tallied, &mut probing);
        }

        // Each row set has a table, with cells for those sets of even columns that have weight with it.
        let per_set = cell_ranks.len();
        let sizes = row_sets
            .iter()
            .map(|rows| rows.count_weighted_sets(even_columns) * per_set);
        let tables = scratch.tables.carve(sizes);
        let mut tables: Vec<_> = row_sets
            .iter()
            .zip(tables)
            .filter(|(_, table)| table.size() > 0)
            .collect();

        let mut filled = Vec::with_capacity(tables.len());
        for kin in sharing_trunks(tallied, &mut tables) {
            let mut branches = branches(kin, |_, table| KeyCounter::new(table));
            tallied.search(
                simd,
                roots(even_columns, tallied),
                &mut branches,
                &mut scratch.search,
                watch,
            )?;
            for (branch, &entry) in branches.iter().zip(kin) {
                if !branch.sink.fits() {
                    return Err(Error::Overflow);
                }
                filled.extend((branch.sink.keys > 0).then_some(entry));
            }
        }

        let weigh = |rows: &RowSet, table: Table| {
            simd.enter(
                #[inline(always)]
                || table.weigh(even_columns, cell_ranks, rows.rank),
            )
        };
        let probe = |kin| {
            probe(
                simd,
                probing,
                kin,
                even_columns,
                weigh,
                &mut scratch.search,
                watch,
            )
        };
        Ok(sharing_trunks(probing, &mut filled)
            .map(probe)
            .sum::<Result<_, _>>()?)
    }
}

/// The boards of row sets that share a trunk, given the other colour's tables.
pub fn probe<L: Simd>(
    simd: L,
    colour: &ColourBoard,
    kin: &[Entry],
    sets: &[ColumnSet],
    prepare: impl Fn(&RowSet, Table),
    scratch: &mut colour::SearchMemory,
    watch: &Watch,
) -> Result<u128, Cancelled> {
    let mut branches = branches(kin, |rows, table| {
        prepare(rows, table);
        Probe { table, sum: 0 }
    });
    colour.search(simd, roots(sets, colour), &mut branches, scratch, watch)?;
    Ok(branches
        .iter()
        .zip(kin)
        .map(|(branch, (rows, _))| branch.sink.sum * u128::from(rows.factor))
        .sum())
}

fn roots(sets: &[ColumnSet], colour: &ColourBoard) -> impl Iterator<Item = (Key, ColumnSet)> {
    let per_set = Key::per_set(colour.free.len() as u32);
    (0..)
        .map(move |nth| Key::start_of_set(nth, per_set))
        .zip(sets.iter().copied())
}

type Entry<'a> = (&'a RowSet, Table<'a>);

fn sharing_trunks<'a, 'b>(
    colour: &ColourBoard,
    entries: &'a mut [Entry<'b>],
) -> impl Iterator<Item = &'a [Entry<'b>]> {
    let trunk = |(rows, _): &Entry| colour.trunk_of(rows.white);
    entries.sort_by_key(trunk);
    entries.chunk_by(move |a, b| trunk(a) == trunk(b))
}

fn branches<'a, S>(
    entries: &[Entry<'a>],
    sink: impl Fn(&RowSet, Table<'a>) -> S,
) -> Vec<RowSetBranch<S>> {
    let branch = |&(rows, table): &Entry<'a>| RowSetBranch {
        white_rows: rows.white,
        key_limit: Key::start_of_set(1, table.size()),
        sink: sink(rows, table),
    };
    entries.iter().map(branch).collect()
}
