//! Goes through all solutions in order, each part of the tree by the engine that suits it.
//!
//! Where solutions are dense, the lanes find one in a fraction of what `fewest` takes. Where they are sparse,
//! the lanes spend nearly all their time in dead ends. So the lanes go first, on credit that each solution
//! adds to. When that runs out, the rest is *sparse*, and goes to `fewest`. If that finds solutions cheap,
//! or too many to hold, it splits the branch and hands the parts back.

use std::ops::ControlFlow::{self, Break, Continue};

use super::all;
use crate::board::OpenBoard;
use crate::engine::backtrack::{Backtrack, ordered_depth};
use crate::engine::fewest::{Harvest, Wish};
use crate::engine::lanes;
use crate::scheme::prefix::{Prefix, PrefixTree};
use crate::search::{Cost, Effort};
use crate::simd::Backend;
use crate::util::{Cancelled, Mask, Watch};

const FIRST_CREDIT: Cost = Cost::micros(300);

/// About the least that `fewest` takes for a solution.
const CREDIT_PER_SOLUTION: Cost = Cost(1_000);

/// A rich past must not pay for a long dead end.
const MOST_CREDIT: Cost = Cost::millis(3);

/// If `fewest` takes less than this for a solution, the lanes are likely to take less still.
const CHEAP_SOLUTION: Cost = Cost(1_500);

const COST_OF_PREFIX: Cost = Cost(300);

/// The solutions that start with a prefix, and have their next queen in one of some rows.
#[derive(Clone, Debug)]
pub struct Branch {
    pub prefix: Prefix,
    rows: u128,
    pub is_sparse: bool,
}

impl Branch {
    pub fn under(prefix: Prefix) -> Self {
        Self {
            prefix,
            rows: u128::MAX,
            is_sparse: false,
        }
    }
}

/// What the lanes made of one prefix.
pub struct Stride {
    pub solutions: u64,
    pub cost: Cost,
}

pub struct Walker {
    pub open: OpenBoard,
    pub search: Backtrack,
    pub backend: Backend,
}

impl Walker {
    pub fn new(open: OpenBoard, backend: Backend) -> Self {
        Self {
            search: Backtrack::new(&open),
            open,
            backend,
        }
    }

    /// Walks a branch that is not sparse, and gives what is left of it, in order. `stride` is to run the lanes
    /// on a prefix, or to break with the last board that it took.
    pub fn by_lanes(
        &self,
        branch: &Branch,
        mut stride: impl FnMut(&[u8]) -> Result<ControlFlow<Prefix, Stride>, Cancelled>,
    ) -> Result<Vec<Branch>, Cancelled> {
        let columns = self.open.size();
        let depth = ordered_depth(columns).max(columns.saturating_sub(lanes::MAX_COLUMNS));
        let mut waiting = vec![branch.prefix.clone()];
        let mut credit = FIRST_CREDIT;
        while let Some(prefix) = waiting.pop() {
            credit = credit.less(COST_OF_PREFIX);
            if prefix.len() < depth {
                let first = waiting.len();
                waiting.extend(self.search.list_children(&prefix));
                waiting[first..].reverse();
                if waiting.len() > first {
                    continue;
                }
            } else {
                match stride(&prefix)? {
                    Break(last) => {
                        let rest = self.search.after(&last, branch.prefix.len());
                        return Ok(rest.into_iter().map(Branch::under).collect());
                    }
                    Continue(Stride { solutions, cost }) => {
                        credit += CREDIT_PER_SOLUTION * solutions as usize;
                        credit = credit.less(cost).min(MOST_CREDIT);
                    }
                }
            }
            if credit == Cost(0) {
                return Ok(self.sparse_after(&prefix, branch.prefix.len()));
            }
        }
        Ok(Vec::new())
    }

    /// In order, the branches after all that start with `done`, which share its first `kept` queens. Siblings
    /// stay together, as `fewest` may have no need to tell them apart.
    pub fn sparse_after(&self, done: &[u8], kept: usize) -> Vec<Branch> {
        let later = |column: usize| Branch {
            prefix: done[..column].to_vec(),
            rows: self.search.get_choices(&done[..column])
                & !u128::below(usize::from(done[column]) + 1),
            is_sparse: true,
        };
        (kept..done.len())
            .rev()
            .map(later)
            .filter(|branch| branch.rows != 0)
            .collect()
    }

    /// All the solutions of a sparse branch, as whole boards. If they are cheap or `enough`, it gives the
    /// parts of the branch in their place.
    pub fn by_fewest(
        &self,
        branch: &Branch,
        enough: u64,
        keeps_boards: bool,
        watch: &Watch,
    ) -> Result<Result<Harvest, Vec<Branch>>, Cancelled> {
        let mut rest = self.open.clone();
        for &row in &self.open.start(&branch.prefix) {
            rest = rest.after(rest.open_rows(&[row])[0].into());
        }
        let true_rows: Vec<u32> = (branch.rows.members())
            .map(|row| self.open.rows[row])
            .collect();
        let rest = rest.starting_in(u128::of(
            rest.open_rows(&true_rows).into_iter().map(usize::from),
        ));
        // A count fills the columns in any order, but the triangles need them from the left.
        let rest = if keeps_boards {
            rest
        } else {
            rest.with_columns_sorted()
        };
        let wish = Wish {
            enough,
            cheap: CHEAP_SOLUTION,
            keeps_boards,
        };
        let effort = Effort::new(self.backend, 1, watch);
        let mut harvest = effort
            .search(async |effort| all(&rest, wish, &effort).await)
            .finish()?;
        if !harvest.is_complete {
            let part = |row: usize| Branch::under([&branch.prefix[..], &[row as u8]].concat());
            return Ok(Err(branch.rows.members().map(part).collect()));
        }
        let own_rows = self.open.open_rows(&rest.rows);
        let mut boards = Vec::new();
        for ending in harvest.boards.chunks(rest.size()) {
            boards.extend(&branch.prefix);
            boards.extend(ending.iter().map(|&row| own_rows[usize::from(row)]));
        }
        harvest.boards = boards;
        Ok(Ok(harvest))
    }

    /// The number of solutions.
    pub fn count(&self, watch: &Watch) -> Result<u128, Cancelled> {
        let mut total = 0;
        let mut waiting = vec![Branch::under(Prefix::new())];
        while let Some(branch) = waiting.pop() {
            watch.check()?;
            if !branch.is_sparse {
                let (solutions, rest) = self.count_by_lanes(branch, watch)?;
                total += u128::from(solutions);
                waiting.extend(rest);
                continue;
            }
            match self.by_fewest(&branch, u64::MAX, false, watch)? {
                Ok(harvest) => total += u128::from(harvest.solutions),
                Err(parts) => waiting.extend(parts),
            }
        }
        Ok(total)
    }

    /// The solutions that the lanes come to, and what is left of the branch.
    fn count_by_lanes(
        &self,
        branch: Branch,
        watch: &Watch,
    ) -> Result<(u64, Vec<Branch>), Cancelled> {
        let mut total = 0;
        let rest = self.by_lanes(&branch, |prefix| {
            let (solutions, cost) = lanes::count(&self.search, self.backend, prefix, watch)?;
            total += solutions;
            Ok(Continue(Stride { solutions, cost }))
        })?;
        if rest.is_empty() || CREDIT_PER_SOLUTION * total as usize > FIRST_CREDIT {
            return Ok((total, rest));
        }
        // So little is done that `fewest` is quicker with the whole branch than with what is left in parts.
        let whole = Branch {
            rows: self.search.get_choices(&branch.prefix),
            is_sparse: true,
            ..branch
        };
        Ok((0, vec![whole]))
    }
}
