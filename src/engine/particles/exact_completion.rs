//! Every way to fill the last few columns of one particle, on a board of any size.
//!
//! The particle's open rows are numbered afresh, so a column's free rows fit 16 bits. A table gives
//! each true row its bit, or none, so a queen's attack on another column is two look-ups.

use crate::util::Mask;

/// The maximum column count. More would lower the variance, but cost more time than that saves.
pub const COLUMNS: usize = 10;

type Free = [u16; COLUMNS];

#[derive(Default)]
pub struct ExactCompletion {
    /// By true row, with `board_size` entries of padding at each end.
    bit_of_row: Vec<u16>,
}

impl ExactCompletion {
    /// `is_free` takes an index into `columns` and a true row. `visit` gets a way to the rows of each completion.
    #[inline]
    pub fn complete(
        &mut self,
        board_size: usize,
        columns: &[u32],
        open_rows: impl Iterator<Item = usize>,
        is_free: impl Fn(usize, usize) -> bool,
        mut visit: impl FnMut(&dyn Fn() -> Vec<u32>),
    ) {
        let size = columns.len();
        let mut rows = [0; COLUMNS];
        let mut free = [u16::MAX; COLUMNS];
        rows.iter_mut()
            .zip(open_rows)
            .for_each(|(slot, row)| *slot = row);
        for (column, free) in free.iter_mut().enumerate().take(size) {
            *free = (0..size).fold(0, |free, bit| {
                free | u16::from(is_free(column, rows[bit])) << bit
            });
        }
        self.bit_of_row.resize(3 * board_size, 0);
        (0..size).for_each(|bit| self.bit_of_row[board_size + rows[bit]] = 1 << bit);
        let mut search = CompletionSearch {
            bit_of_row: &self.bit_of_row,
            board_size,
            columns,
            rows,
            queens: [0; COLUMNS],
        };
        search.fill(0, &free, &mut visit);
        (0..size).for_each(|bit| self.bit_of_row[board_size + rows[bit]] = 0);
    }
}

struct CompletionSearch<'a> {
    bit_of_row: &'a [u16],
    board_size: usize,
    columns: &'a [u32],
    rows: [usize; COLUMNS],
    queens: [u32; COLUMNS],
}

impl CompletionSearch<'_> {
    fn fill(&mut self, column: usize, free: &Free, visit: &mut impl FnMut(&dyn Fn() -> Vec<u32>)) {
        let size = self.columns.len();
        if column == size {
            return visit(&|| self.queens[..size].to_vec());
        }
        for bit in free[column].members() {
            let row = self.rows[bit];
            let mut rest = *free;
            let mut reached = 0;
            let mut is_dead = false;
            for (later, rest) in rest.iter_mut().enumerate().take(size).skip(column + 1) {
                let distance = self.columns[later].abs_diff(self.columns[column]) as usize;
                *rest &= !(1 << bit
                    | self.bit_of_row[self.board_size + row + distance]
                    | self.bit_of_row[self.board_size + row - distance]);
                reached |= *rest;
                is_dead |= *rest == 0;
            }
            if !is_dead & (reached.size() == size - column - 1) {
                self.queens[column] = row as u32;
                self.fill(column + 1, &rest, visit);
            }
        }
    }
}
