//! Walks the starts of the board in order, and asks the oracle only about tight ones.

use super::classes;
use super::oracle::{Oracle, Overview};
use crate::board::OpenBoard;
use crate::search::{self, Boxed, Cost, Effort, Witness};
use crate::util::Mask;

/// What placing a queen and looking for a class cost, for each open square.
const COST_OF_STEP: Cost = Cost(6);

/// The first solution of a board whose side is at most 128.
pub async fn first(open: &OpenBoard, effort: &Effort) -> Option<Witness> {
    let driver = Driver {
        oracle: Oracle::new(effort.threads),
        effort,
    };
    let is_tight_as_whole = matches!(driver.oracle.as_whole(open, effort), Overview::Whole(_));
    if is_tight_as_whole && matches!(driver.oracle.survey(open, effort), Overview::Whole(_)) {
        return driver.settle(&[], open).await;
    }
    let rows = driver.first_after(Vec::new(), open.clone()).await?;
    Some(Witness::checked(open, rows))
}

/// Any solution or none, unless the board is too loose for the sums to help.
pub async fn by_sums(open: &OpenBoard, effort: &Effort) -> Option<Option<Witness>> {
    let oracle = Oracle::new(effort.threads);
    oracle
        .by_sums(open, oracle.survey(open, effort), effort)
        .await
}

struct Driver<'a> {
    oracle: Oracle,
    effort: &'a Effort,
}

impl Driver<'_> {
    /// `board` is what the queens in `start` leave.
    fn first_after(&self, start: Vec<u32>, board: OpenBoard) -> Boxed<'_, Option<Vec<u32>>> {
        Box::pin(async move {
            self.effort.spend(COST_OF_STEP * board.size().pow(2)).await;
            let Some(&column) = board.columns.first() else {
                return Some(Vec::new());
            };
            if !classes::exist(&board) {
                return None;
            }
            let longer = |row: usize| [&start[..], &[board.rows[row]]].concat();
            let mut untried = board.free[0];
            // A greedy queen keeps the board tight, so the oracle need not hear of the loose board before it.
            while column < board.side / 2 && untried != 0 {
                let row = untried.lowest();
                untried = untried.without_lowest();
                if let Some(rest) = self.first_after(longer(row), board.after(row)).await {
                    return Some([&[board.rows[row]], &rest[..]].concat());
                }
                if board.rows[row] > column {
                    break;
                }
            }
            if untried == 0 {
                return None;
            }
            self.effort.watch.set_frontier(longer(untried.lowest()), 0);
            let first = self.settle(&start, &board.starting_in(untried)).await;
            first.map(Witness::into_rows)
        })
    }

    /// The first solution, by asking the oracle alone.
    async fn settle(&self, start: &[u32], board: &OpenBoard) -> Option<Witness> {
        let complete = |question| -> Boxed<_> {
            Box::pin(async move { self.oracle.complete(&question, self.effort).await })
        };
        search::settle(board, start, self.effort, complete).await
    }
}
