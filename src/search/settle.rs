//! From any solution to the first, by asking whether boards can be completed.

use super::{Boxed, Effort, Witness};
use crate::board::OpenBoard;
use crate::util::Mask;

/// The first solution of `open`, which `complete` is asked about first. `before` has the queens that led
/// to it, for the progress report.
///
/// Each column in turn asks about its rows above the witness's, from the top. A "yes" brings a better
/// witness, and the column is settled on the row that the witness then has.
pub async fn settle<'a>(
    open: &OpenBoard,
    before: &[u32],
    effort: &Effort,
    complete: impl Fn(OpenBoard) -> Boxed<'a, Option<Witness>>,
) -> Option<Witness> {
    let mut rows = complete(open.clone()).await?.into_rows();
    let mut board = open.clone();
    for column in 0..open.size() {
        for row in board.free[0].members() {
            let rest = board.after(row);
            if board.rows[row] < rows[column] {
                let queens = [before, &rows[..column], &[board.rows[row]]].concat();
                effort.watch.set_frontier(queens, before.len() + column);
                let Some(completion) = complete(rest.clone()).await else {
                    continue;
                };
                rows[column] = board.rows[row];
                rows[column + 1..].copy_from_slice(&completion);
            }
            board = rest;
            break;
        }
    }
    Some(Witness::checked(open, rows))
}
