//! Bitmask backtracking. The choices for the first columns are split across the pool.

mod counting;
mod prefixes;
mod search;

pub use counting::PrefixCounter;
pub use prefixes::Weighed;
pub use search::{AtWidth, Backtrack};

use std::collections::VecDeque;

use crate::board::OpenBoard;
use crate::scheme::prefix::{Prefix, Prefixes};
use crate::search::Witness;
use crate::util::{Cancelled, Crew, InOrder, Produced, Producer, Watch};

/// The columns that a prefix fills when tasks must finish in order. What is left then takes around
/// a millisecond on an empty board: short enough to keep the earliest tasks from holding the rest up.
pub fn ordered_depth(columns: usize) -> usize {
    let left = (columns / 2 + 5).min(columns.saturating_sub(1));
    columns - left
}

pub fn first(open: &OpenBoard, crew: Crew, watch: &Watch) -> Result<Option<Witness>, Cancelled> {
    let mut prefixes = Prefixes::new(vec![Prefix::new()], ordered_depth(open.size()));
    let mut finds = InOrder::new(FirstUnder(Backtrack::new(open)), crew, watch);
    // The prefixes that have been handed out. The search is known to have got to the first of them.
    let mut pending = VecDeque::new();
    let report = |prefix: &Prefix| watch.set_frontier(open.start(prefix), 0);
    loop {
        let hand_out = |FirstUnder(search): &FirstUnder| {
            let prefix = prefixes.next(search, watch)?;
            if pending.is_empty() {
                report(&prefix);
            }
            pending.push_back(prefix.clone());
            Some(prefix)
        };
        match finds.next(hand_out)? {
            None => return Ok(None),
            Some(Some(queens)) => return Ok(Some(Witness::checked(open, open.start(&queens)))),
            Some(None) => pending.pop_front(),
        };
        pending.front().into_iter().for_each(report);
    }
}

struct FirstUnder(Backtrack);

impl Producer for FirstUnder {
    type Task = Prefix;
    type Output = Option<Vec<u8>>;

    fn produce(&self, prefix: Prefix, watch: &Watch) -> Result<Produced<Self>, Cancelled> {
        let first = self.0.first(&prefix, watch)?;
        Ok(Produced {
            output: first,
            rest: Vec::new(),
        })
    }
}
