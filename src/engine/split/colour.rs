//! All placements of one colour's queens, for several row sets that differ only in outer rows.
//!
//! The *trunk* fills what the row sets share: the rows on even columns, and the central rows on odd
//! columns. Its states are stocked, and each *branch* takes them on through its own outer rows.
//!
//! ```text
//! rows on even columns ─► central rows on odd columns ─► stock ─┬─► outer rows 1 and 3 ─► table A
//! ╰─────────────────── the trunk, done once ──────────────────╯ ├─► outer rows 1 and 17 ─► table B
//!                                                               ╰─► outer rows 3 and 17 ─► table C
//! ```

use super::key::Key;
use super::rules::RowRules;
use crate::scheme::split::ParityMasks;
use crate::scheme::split::{ColumnSet, OUTER_ROW_COUNT};
use crate::search::pipeline::{Pipeline, Sink};
use crate::simd::Simd;
use crate::util::{Cancelled, Mask, Watch};

/// A trunk state: its key, and the free squares of each outer row.
const CARGO: usize = 1 + OUTER_ROW_COUNT;

/// Trunk states that are collected before the branches run: enough to fill their lanes, and few
/// enough to stay in the second-level cache.
const STOCK: usize = 1 << 13;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    White,
    Black,
}

/// The board as one colour sees it.
pub struct ColourBoard {
    pub colour: Colour,
    open_rows: ParityMasks,
    pub open_columns: ParityMasks,
    /// The free squares of each row.
    pub free: Vec<ParityMasks>,
    /// Each list is centre first: those rows are attacked most, so they have the fewest choices.
    rows_on_even_columns: Vec<u32>,
    central_rows_on_odd_columns: Vec<u32>,
    outer_rows_on_odd_columns: Vec<u32>,
}

/// One row set's share of a search.
pub struct RowSetBranch<S> {
    pub white_rows: ParityMasks,
    /// It needs only the states with keys under this.
    pub key_limit: Key,
    pub sink: S,
}

#[derive(Default)]
pub struct SearchMemory {
    trunk: Pipeline<CARGO>,
    branch: Pipeline<1>,
    stock: [Vec<u16>; CARGO],
}

impl ColourBoard {
    pub fn new(
        colour: Colour,
        open: [ParityMasks; 2],
        outer_rows: ParityMasks,
        free: &[ParityMasks],
    ) -> Self {
        let [open_rows, open_columns] = open;
        let [even, odd] = open_rows.split_by_parity();
        let (on_even, on_odd) = if colour == Colour::White {
            (even, odd)
        } else {
            (odd, even)
        };
        let side = free.len() as u32;
        Self {
            colour,
            open_rows,
            open_columns,
            free: free.to_vec(),
            rows_on_even_columns: on_even.list_center_first(side),
            central_rows_on_odd_columns: outer_rows.complement_in(on_odd).list_center_first(side),
            outer_rows_on_odd_columns: outer_rows.intersection(on_odd).list_center_first(side),
        }
    }

    /// What row sets must have in common to share a trunk.
    pub fn trunk_of(&self, white_rows: ParityMasks) -> u16 {
        if self.colour == Colour::White {
            white_rows.even
        } else {
            white_rows.odd
        }
    }

    pub fn own_rows(&self, white_rows: ParityMasks) -> ParityMasks {
        if self.colour == Colour::White {
            white_rows
        } else {
            white_rows.complement_in(self.open_rows)
        }
    }

    pub fn own_even_columns(&self, white: u16) -> u16 {
        if self.colour == Colour::White {
            white
        } else {
            self.open_columns.even ^ white
        }
    }

    pub fn queens_on_odd_columns(&self, white_rows: ParityMasks) -> usize {
        let own = self.own_rows(white_rows);
        if self.colour == Colour::White {
            own.odd
        } else {
            own.even
        }
        .size()
    }

    /// The rows on even columns, the central ones on odd columns, and the outer ones.
    pub fn rows_by_kind(&self) -> [&[u32]; 3] {
        [
            &self.rows_on_even_columns,
            &self.central_rows_on_odd_columns,
            &self.outer_rows_on_odd_columns,
        ]
    }

    /// Gives each branch's sink the [`Key`] of each placement. `roots` has the sets of even columns,
    /// each with its least key.
    pub fn search<L: Simd, S: Sink<1, Stop = Cancelled>>(
        &self,
        simd: L,
        roots: impl Iterator<Item = (Key, ColumnSet)>,
        branches: &mut [RowSetBranch<S>],
        scratch: &mut SearchMemory,
        watch: &Watch,
    ) -> Result<(), Cancelled> {
        let Some(key_limit) = branches.iter().map(|branch| branch.key_limit).max() else {
            return Ok(());
        };
        let own = self.own_rows(branches[0].white_rows);
        let [on_even, central] = [
            &self.rows_on_even_columns,
            &self.central_rows_on_odd_columns,
        ]
        .map(|rows| rows.iter().copied().filter(move |&row| own.contains(row)));
        let mut rows = RowRules::new(on_even, central);
        let mut cargo = [0; CARGO];
        for (index, &row) in self.outer_rows_on_odd_columns.iter().enumerate() {
            rows.waiting[index] = row as u8;
            cargo[1 + index] = self.free[row as usize].odd;
        }

        let SearchMemory {
            trunk,
            branch,
            stock,
        } = scratch;
        stock.iter_mut().for_each(Vec::clear);
        let mut fork = Fork {
            simd,
            board: self,
            branches,
            pipeline: branch,
            stock,
            watch,
        };
        let mut search = trunk.start(simd, &rows, &mut fork, watch);
        for (start, columns) in roots.take_while(|&(start, _)| start < key_limit) {
            let key = if self.colour == Colour::White {
                start
            } else {
                start.with_odd_columns(self.open_columns.odd)
            };
            let even_columns = self.own_even_columns(columns.white);
            cargo[0] = key.bits();
            search.add(cargo, |line| {
                let free = self.free[rows.number(line)];
                if rows.is_on_odd_columns(line) {
                    free.odd
                } else {
                    free.even & even_columns
                }
            })?;
        }
        search.finish()?;
        fork.run_branches()
    }
}

/// Takes the trunk's states, and hands them to every branch.
struct Fork<'a, L, S> {
    simd: L,
    board: &'a ColourBoard,
    branches: &'a mut [RowSetBranch<S>],
    pipeline: &'a mut Pipeline<1>,
    stock: &'a mut [Vec<u16>; CARGO],
    watch: &'a Watch,
}

impl<L: Simd, S: Sink<1, Stop = Cancelled>> Sink<CARGO> for Fork<'_, L, S> {
    type Stop = Cancelled;

    fn take(&mut self, cargo: [&[u16]; CARGO]) -> Result<(), Cancelled> {
        for (stock, values) in self.stock.iter_mut().zip(cargo) {
            stock.extend_from_slice(values);
        }
        if self.stock[0].len() < STOCK {
            Ok(())
        } else {
            self.run_branches()
        }
    }
}

impl<L: Simd, S: Sink<1, Stop = Cancelled>> Fork<'_, L, S> {
    fn run_branches(&mut self) -> Result<(), Cancelled> {
        if self.stock[0].is_empty() {
            return Ok(());
        }
        let padded = self.stock[0].len().next_multiple_of(L::LANES);
        self.stock
            .iter_mut()
            .for_each(|stock| stock.resize(padded, Key::PADDING.bits()));
        let [keys, outer @ ..] = self.stock.each_ref().map(Vec::as_slice);

        for branch in self.branches.iter_mut() {
            let own = self.board.own_rows(branch.white_rows);
            let outer_rows = self.board.outer_rows_on_odd_columns.iter().copied();
            let own_outer = outer_rows.zip(outer).filter(|&(row, _)| own.contains(row));
            let rows = RowRules::new(std::iter::empty(), own_outer.clone().map(|(row, _)| row));
            let mut free = [keys; OUTER_ROW_COUNT];
            let lines = free
                .iter_mut()
                .zip(own_outer)
                .map(|(slot, (_, stock))| *slot = stock)
                .count();

            let mut search = self
                .pipeline
                .start(self.simd, &rows, &mut branch.sink, self.watch);
            search.add_all(keys, branch.key_limit.bits(), &free[..lines])?;
            search.finish()?;
        }
        self.stock.iter_mut().for_each(Vec::clear);
        Ok(())
    }
}
