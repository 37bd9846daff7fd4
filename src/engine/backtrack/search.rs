//! The search under one prefix.
//!
//! A state is the free rows of every column, as masks. Placing a queen clears a row of a table from
//! all of them at once, and a state dies as soon as any column is left with no row.

use std::ops::ControlFlow::{self, Break, Continue};
use std::task::Poll;

use crate::board::OpenBoard;
use crate::scheme::prefix::PrefixTree;
use crate::util::{Cancelled, Mask, Watch};

/// A state of up to this many columns fits a few registers, so working on all of it is cheaper than
/// a loop over the later columns.
const NARROW: usize = 32;

/// A fraction of a millisecond.
const STEPS_BETWEEN_POLLS: u64 = 1 << 16;

/// A search whose masks are as narrow as the board allows.
pub enum Backtrack {
    Tiny(AtWidth<u16, 16>),
    Small(AtWidth<u32, 32>),
    Large(AtWidth<u64, 64>),
    Huge(AtWidth<u128, 128>),
}

macro_rules! at_its_width {
    ($self:ident, $search:ident => $work:expr) => {
        match $self {
            Self::Tiny($search) => $work,
            Self::Small($search) => $work,
            Self::Large($search) => $work,
            Self::Huge($search) => $work,
        }
    };
}

impl Backtrack {
    pub fn new(open: &OpenBoard) -> Self {
        match open.size() {
            0..=16 => Self::Tiny(AtWidth::new(open)),
            17..=32 => Self::Small(AtWidth::new(open)),
            33..=64 => Self::Large(AtWidth::new(open)),
            _ => Self::Huge(AtWidth::new(open)),
        }
    }

    /// The rows of a later column that a prefix leaves free.
    #[allow(
        clippy::useless_conversion,
        reason = "only the widest search has these 128 bits already"
    )]
    pub fn free_rows(&self, prefix: &[u8], column: usize) -> u128 {
        at_its_width!(self, search => search.after(prefix)[column].into())
    }

    /// The open rows of the column `later` that a queen takes.
    pub fn attacked(&self, column: usize, row: usize, later: usize) -> u128 {
        at_its_width!(self, search => search.attacked(column, row, later))
    }

    /// Visits the solutions that start with `prefix` in order, until `visit` breaks.
    pub fn visit(
        &self,
        prefix: &[u8],
        watch: &Watch,
        mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Cancelled> {
        let _ = at_its_width!(self, search => search.visit(prefix, &mut || !watch.is_cancelled(), &mut visit));
        watch.check()
    }

    /// The first solution, if this many steps are enough to find it or to see that there is none.
    pub fn first_within(&self, steps: u64) -> Poll<Option<Vec<u8>>> {
        let mut polls = steps / STEPS_BETWEEN_POLLS;
        let mut first = None;
        let mut goes_on = || {
            polls = polls.saturating_sub(1);
            polls > 0
        };
        let mut keep = |queens: &[u8]| {
            first = Some(queens.to_vec());
            Break(())
        };
        let flow = at_its_width!(self, search => search.visit(&[], &mut goes_on, &mut keep));
        if first.is_some() || flow.is_continue() {
            Poll::Ready(first)
        } else {
            Poll::Pending
        }
    }

    pub fn first(&self, prefix: &[u8], watch: &Watch) -> Result<Option<Vec<u8>>, Cancelled> {
        let mut first = None;
        self.visit(prefix, watch, |queens| {
            first = Some(queens.to_vec());
            Break(())
        })?;
        Ok(first)
    }

    pub fn count(&self, prefix: &[u8], watch: &Watch) -> Result<u128, Cancelled> {
        let mut boards = 0;
        self.visit(prefix, watch, |_| {
            boards += 1;
            Continue(())
        })?;
        Ok(boards)
    }
}

impl PrefixTree for Backtrack {
    fn column_count(&self) -> usize {
        at_its_width!(self, search => search.columns)
    }

    /// The rows in which the next queen leaves every later column a free row.
    fn get_choices(&self, prefix: &[u8]) -> u128 {
        at_its_width!(self, search => search . choices(prefix))
    }
}

pub struct AtWidth<M, const WIDTH: usize> {
    columns: usize,
    /// Columns past the end are full, so that they never look dead.
    free: Box<[M; WIDTH]>,
    /// By column and row: the rows that a queen there takes from each later column.
    attacks: Vec<[M; WIDTH]>,
}

impl<M: Mask, const WIDTH: usize> AtWidth<M, WIDTH> {
    pub fn new(open: &OpenBoard) -> Self {
        let columns = open.size();
        let narrow = |rows: u128| M::of(rows.members());
        let free = std::array::from_fn(|column| {
            open.free
                .get(column)
                .map_or(!M::EMPTY, |&rows| narrow(rows))
        });
        let mut attacks = vec![[M::EMPTY; WIDTH]; columns * WIDTH];
        for column in 0..columns {
            let by_row = &mut attacks[column * WIDTH..][..columns];
            for later in column + 1..columns {
                by_row
                    .iter_mut()
                    .enumerate()
                    .for_each(|(row, taken)| taken[later] = M::single(row));
                for (upper, lower) in open.diagonal_pairs(column, later) {
                    by_row[upper][later] |= M::single(lower);
                    by_row[lower][later] |= M::single(upper);
                }
            }
        }
        Self {
            columns,
            free: Box::new(free),
            attacks,
        }
    }

    fn attacked(&self, column: usize, row: usize, later: usize) -> u128 {
        self.attacks[column * WIDTH + row][later].into()
    }

    /// Turns a state into the one after a queen, and tells whether it lives.
    #[inline(always)]
    pub fn place(&self, free: &mut [M; WIDTH], column: usize, row: usize) -> bool {
        let attacks = &self.attacks[column * WIDTH + row];
        let later = if WIDTH <= NARROW {
            0..WIDTH
        } else {
            column + 1..self.columns.min(WIDTH)
        };
        later
            .clone()
            .for_each(|other| free[other] &= !attacks[other]);
        !free[later]
            .iter()
            .fold(false, |dead, &rows| dead | (rows == M::EMPTY))
    }

    pub fn after(&self, prefix: &[u8]) -> [M; WIDTH] {
        let mut free = *self.free;
        for (column, &row) in prefix.iter().enumerate() {
            self.place(&mut free, column, row.into());
        }
        free
    }

    fn choices(&self, prefix: &[u8]) -> u128 {
        let free = self.after(prefix);
        let column = prefix.len();
        u128::of(
            free[column]
                .members()
                .filter(|&row| self.place(&mut free.clone(), column, row)),
        )
    }

    fn visit(
        &self,
        prefix: &[u8],
        goes_on: &mut dyn FnMut() -> bool,
        visit: &mut impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.visit_from(self.after(prefix), prefix, goes_on, visit)
    }

    /// The stack holds only states with rows left to try. Moving its top by arithmetic spares the
    /// branches that a processor can't predict.
    #[inline(never)]
    pub fn visit_from(
        &self,
        free: [M; WIDTH],
        prefix: &[u8],
        goes_on: &mut dyn FnMut() -> bool,
        visit: &mut impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if prefix.len() == self.columns {
            return visit(prefix);
        }
        let mut queens = [0; WIDTH];
        queens[..prefix.len()].copy_from_slice(prefix);
        let root = Rung {
            free,
            column: prefix.len(),
            untried: free[prefix.len()],
        };
        let mut stack = vec![root; self.columns - prefix.len() + 1];
        let mut height = usize::from(root.untried != M::EMPTY);
        let mut steps = 0;
        while height > 0 {
            steps += 1;
            if steps % STEPS_BETWEEN_POLLS == 0 && !goes_on() {
                return Break(());
            }
            let parent = height - 1;
            let top = &mut stack[parent];
            let column = top.column % WIDTH;
            let row = top.untried.lowest();
            top.untried = top.untried.without_lowest();
            height -= usize::from(top.untried == M::EMPTY);
            queens[column] = row as u8;
            if column + 1 == self.columns {
                visit(&queens[..self.columns])?;
                continue;
            }
            let next = (column + 1) % WIDTH;
            let untried = top.free[next] & !self.attacks[column * WIDTH + row][next];
            let lives = if WIDTH <= NARROW {
                let mut free = top.free;
                let lives = self.place(&mut free, column, row);
                stack[height].free = free;
                lives
            } else {
                if let Ok([parent, child]) = stack.get_disjoint_mut([parent, height]) {
                    child.free[next..self.columns]
                        .copy_from_slice(&parent.free[next..self.columns]);
                }
                self.place(&mut stack[height].free, column, row)
            };
            stack[height].column = next;
            stack[height].untried = untried;
            height += usize::from(lives);
        }
        Continue(())
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rung<M, const WIDTH: usize> {
    free: [M; WIDTH],
    column: usize,
    untried: M,
}
