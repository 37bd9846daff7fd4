//! All solutions of a board that has few.

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::rivals::Narrowed;
use crate::board::OpenBoard;
use crate::engine::fewest::{self, Harvest, Wish};
use crate::search::{Effort, Turns};

/// What `fewest` gathers. Until it has a solution, the searches that may refute the board take turns with it.
pub async fn all(open: &OpenBoard, wish: Wish, effort: &Effort) -> Harvest {
    let none = || Harvest {
        is_complete: true,
        ..Harvest::default()
    };
    let Some(board) = Narrowed::new(open, effort).await else {
        return none();
    };
    let has_solution = AtomicBool::new(false);
    let mut turns = Turns::new(effort);
    turns.enter(1, async |effort| {
        let on_solution = || has_solution.store(true, Relaxed);
        Some(fewest::all(&board.open, wish, &effort, on_solution).await)
    });
    turns.enter(1, async |effort| {
        let mut refuters = Turns::new(&effort);
        board.enter_refuters(1, &mut refuters);
        let mut answer = pin!(refuters.winner());
        let unless_solved = std::future::poll_fn(|context| match has_solution.load(Relaxed) {
            true => std::task::Poll::Ready(None),
            false => answer.as_mut().poll(context),
        });
        unless_solved.await?.is_none().then(none)
    });
    turns.winner().await.expect("`fewest` always answers")
}
