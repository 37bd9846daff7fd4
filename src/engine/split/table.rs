//! Where the colours meet: one is tallied by its columns, and the other looks its complement up.

use std::cell::Cell;

use super::key::Key;
use crate::scheme::split::ColumnSet;
use crate::scheme::split::{Rank, get_comparison_factor};
use crate::search::pipeline::Sink;
use crate::util::Cancelled;

/// The greatest tally that still fits a cell when the column factors multiply it by 4.
const MAX_TALLY: u32 = u32::MAX / 4;

/// Keys handled in one turn of a loop.
const GROUP: usize = 8;

const KEYS: usize = 1 << u16::BITS;

/// Memory for tables.
#[derive(Default)]
pub struct Tables(Vec<u32>);

impl Tables {
    /// Tables of the given sizes, end to end, with any contents.
    pub fn carve(
        &mut self,
        sizes: impl Iterator<Item = usize> + Clone,
    ) -> impl Iterator<Item = Table<'_>> {
        let needed = sizes.clone().sum::<usize>() + KEYS;
        if self.0.len() < needed {
            self.0 = vec![0; needed];
        }
        let mut rest = Cell::from_mut(&mut self.0[..]).as_slice_of_cells();
        sizes.map(move |size| {
            let window = rest.first_chunk().expect("a window's worth of slack");
            rest = &rest[size..];
            Table { window, size }
        })
    }
}

/// The first `size` cells of a window that any key can index without a bounds check.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    window: &'a [Cell<u32>; KEYS],
    size: usize,
}

impl Table<'_> {
    pub fn size(self) -> usize {
        self.size
    }

    #[inline(always)]
    pub fn clear(self) {
        self.cells().iter().for_each(|cell| cell.set(0));
    }

    #[inline(always)]
    pub fn set(self, key: Key, count: u32) {
        debug_assert!(key.cell() < self.size);
        self.window[key.cell()].set(count);
    }

    fn cells(&self) -> &[Cell<u32>] {
        &self.window[..self.size]
    }

    /// Multiplies each cell by its column factors.
    #[inline(always)]
    pub fn weigh(self, even_columns: &[ColumnSet], cell_ranks: &[Rank], row_rank: Rank) {
        for (cells, &columns) in self
            .cells()
            .chunks_exact(cell_ranks.len())
            .zip(even_columns)
        {
            let mirror_factor = columns.mirror_factor as u16;
            for (cell, &rank) in cells.iter().zip(cell_ranks) {
                let weight =
                    mirror_factor * get_comparison_factor(rank.max(columns.rank), row_rank) as u16;
                cell.set(cell.get() * u32::from(weight));
            }
        }
    }
}

/// Counts keys in a table.
pub struct KeyCounter<'a> {
    table: Table<'a>,
    pub keys: u64,
}

impl<'a> KeyCounter<'a> {
    pub fn new(table: Table<'a>) -> Self {
        table.cells().iter().for_each(|cell| cell.set(0));
        Self { table, keys: 0 }
    }

    /// Whether no cell has wrapped round, or will when it is weighed. Few keys can do neither.
    pub fn fits(&self) -> bool {
        let cells = self.table.cells().iter().map(Cell::get);
        self.keys <= u64::from(MAX_TALLY)
            || (cells.clone().all(|cell| cell <= MAX_TALLY)
                && cells.map(u64::from).sum::<u64>() == self.keys)
    }
}

impl Sink<1> for KeyCounter<'_> {
    type Stop = Cancelled;

    fn take(&mut self, [keys]: [&[u16]; 1]) -> Result<(), Cancelled> {
        self.keys += keys.len() as u64;
        let window = self.table.window;
        let add = |&key: &u16| window[usize::from(key)].update(|tally| tally.wrapping_add(1));
        let (groups, rest) = keys.as_chunks::<GROUP>();
        groups.iter().for_each(|group| group.iter().for_each(add));
        rest.iter().for_each(add);
        Ok(())
    }
}

/// Adds up the cells that keys name.
pub struct Probe<'a> {
    pub table: Table<'a>,
    pub sum: u128,
}

impl Sink<1> for Probe<'_> {
    type Stop = Cancelled;

    fn take(&mut self, [keys]: [&[u16]; 1]) -> Result<(), Cancelled> {
        let window = self.table.window;
        let sum = |keys: &[u16]| {
            keys.iter()
                .map(|&key| u64::from(window[usize::from(key)].get()))
                .sum::<u64>()
        };
        let (groups, rest) = keys.as_chunks::<GROUP>();
        self.sum += u128::from(groups.iter().map(|group| sum(group)).sum::<u64>() + sum(rest));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_that_wrapped_or_is_too_large_to_add_up_is_noticed() {
        let fits = |cells: [u32; 2], keys| {
            let mut tables = Tables::default();
            let table = tables.carve([2].into_iter()).next().unwrap();
            table
                .cells()
                .iter()
                .zip(cells)
                .for_each(|(cell, tally)| cell.set(tally));
            KeyCounter { table, keys }.fits()
        };
        let most = u64::from(MAX_TALLY);
        assert!(fits([MAX_TALLY, MAX_TALLY], 2 * most));
        assert!(!fits([MAX_TALLY + 1, 5], most + 6));
        assert!(!fits([7, 5], (1 << 32) + 12));
    }
}
