//! Listing with the vector [pipeline](crate::search::pipeline), which fills the last columns of a board.
//!
//! The boards under a prefix come out in any order, each as a [`Code`]. Sorting the codes
//! restores the order.

mod code;
mod ending;

use std::cell::RefCell;
use std::ops::ControlFlow::{self, Break, Continue};

pub use code::MAX_COLUMNS;
use code::{CARGO, Code, Codes, RowPairs, Stop};
use ending::Ending;

use super::backtrack::Backtrack;
use crate::scheme::prefix::PrefixTree;
use crate::search::Cost;
use crate::search::pipeline::{Pipeline, Sink};
use crate::simd::{Backend, Simd, SimdTask};
use crate::util::{Cancelled, Watch};

/// The most open columns of a whole board.
const MAX_OPEN: usize = 32;

thread_local! {
    static PIPELINE: RefCell<Pipeline<CARGO>> = RefCell::default();
}

/// What setting up the lanes costs, for each square of each pair of columns.
const COST_OF_ATTACK: Cost = Cost(1);

/// Visits the solutions that start with `prefix` in order, until `visit` breaks. Otherwise it tells the cost.
pub fn visit(
    search: &Backtrack,
    backend: Backend,
    prefix: &[u8],
    watch: &Watch,
    visit_board: &mut impl FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<ControlFlow<(), Cost>, Cancelled> {
    if search.column_count() - prefix.len() <= MAX_COLUMNS {
        let ending = Ending::new(search, prefix);
        let mut codes = Codes::default();
        match backend.run(Completing {
            ending: &ending,
            sink: &mut codes,
            watch,
        }) {
            Ok(cost) => {
                return Ok(visit_codes(&codes.sorted(), prefix, &ending, visit_board)
                    .map_continue(|()| cost));
            }
            Err(Stop::Cancelled) => return Err(Cancelled),
            Err(Stop::TooManyBoards) => {}
        }
    }
    watch.check()?;
    let mut total = Cost(0);
    for child in search.list_children(prefix) {
        match visit(search, backend, &child, watch, visit_board)? {
            Continue(cost) => total += cost,
            Break(()) => return Ok(Break(())),
        }
    }
    Ok(Continue(total))
}

/// The number of solutions that start with a prefix that leaves at most 16 columns, and the cost.
pub fn count(
    search: &Backtrack,
    backend: Backend,
    prefix: &[u8],
    watch: &Watch,
) -> Result<(u64, Cost), Cancelled> {
    let mut counter = Counter(0);
    let ending = &Ending::new(search, prefix);
    let cost = backend.run(Completing {
        ending,
        sink: &mut counter,
        watch,
    })?;
    Ok((counter.0, cost))
}

struct Counter(u64);

impl Sink<CARGO> for Counter {
    type Stop = Cancelled;

    fn take(&mut self, [boards, ..]: [&[u16]; CARGO]) -> Result<(), Cancelled> {
        self.0 += boards.len() as u64;
        Ok(())
    }
}

fn visit_codes(
    codes: &[Code],
    prefix: &[u8],
    ending: &Ending,
    visit_board: &mut impl FnMut(&[u8]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let pairs = RowPairs::new(&ending.rows);
    let columns = prefix.len() + ending.free.len();
    let mut queens = [0; MAX_OPEN + MAX_COLUMNS];
    queens[..prefix.len()].copy_from_slice(prefix);
    codes.iter().try_for_each(|code| {
        queens[prefix.len()..][..MAX_COLUMNS].copy_from_slice(&code.rows(&pairs));
        visit_board(&queens[..columns])
    })
}

struct Completing<'a, S> {
    ending: &'a Ending,
    sink: &'a mut S,
    watch: &'a Watch,
}

impl<S: Sink<CARGO>> SimdTask for Completing<'_, S> {
    type Output = Result<Cost, S::Stop>;

    fn run<L: Simd>(self, simd: L) -> Self::Output {
        PIPELINE.with_borrow_mut(|pipeline| {
            let mut run = pipeline.start(simd, &self.ending, self.sink, self.watch);
            run.add(code::BLANK, |line| self.ending.free[line])?;
            Ok(COST_OF_ATTACK * self.ending.free.len().pow(3) + run.finish()?)
        })
    }
}
