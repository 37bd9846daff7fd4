//! The exact search for all solutions, run in installments.

use std::task::Poll;

use crate::board::OpenBoard;
use crate::engine::fewest::{Harvest, Wish};
use crate::engine::portfolio;
use crate::search::{Cost, Effort, Search};
use crate::util::Cancelled;

/// About the lowest cost of finding one solution.
const MIN_SOLUTION_COST: Cost = Cost::micros(1);

/// Limits on the stored solutions, which take one byte for each unplaced queen.
const MAX_STORED_BYTES: usize = 1 << 27;
const MAX_STORED_SOLUTIONS: usize = 1 << 22;

pub struct Enumeration<'a> {
    /// `None` once the search has ended, and if there are too many queens for one.
    search: Option<Search<'a, Harvest>>,
    max_solution_count: u64,
}

impl<'a> Enumeration<'a> {
    pub fn new(open: Option<&'a OpenBoard>, stores_solutions: bool, effort: &Effort) -> Self {
        let max_solution_count = match open {
            Some(open) if stores_solutions => {
                MAX_STORED_SOLUTIONS.min(MAX_STORED_BYTES / open.size().max(1)) as u64
            }
            _ => u64::MAX,
        };
        let options = Wish {
            enough: max_solution_count,
            cheap: Cost(0),
            keeps_boards: stores_solutions,
        };
        let start_search =
            |open| effort.search(async move |effort| portfolio::all(open, options, &effort).await);
        Self {
            search: open.map(start_search),
            max_solution_count,
        }
    }

    /// The most solutions that a search of `allowance` could enumerate.
    pub fn estimate_capacity(&self, allowance: Cost) -> f64 {
        self.max_solution_count
            .min(allowance.0 / MIN_SOLUTION_COST.0) as f64
    }

    /// Searches for about `allowance` more, and deducts the cost from `work_budget`. Returns all solutions if
    /// the search has found them.
    pub fn advance(
        &mut self,
        allowance: Cost,
        work_budget: &mut Cost,
    ) -> Result<Option<Harvest>, Cancelled> {
        let Some(search) = &mut self.search else {
            return Ok(None);
        };
        let earlier_cost = search.spent();
        let poll = search.advance(allowance.min(*work_budget))?;
        *work_budget = work_budget.less(search.spent().less(earlier_cost));
        let Poll::Ready(result) = poll else {
            return Ok(None);
        };
        self.search = None;
        Ok(result.is_complete.then_some(result))
    }
}
