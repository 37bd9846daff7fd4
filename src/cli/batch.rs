//! One answer for each board of a file, in order, with a board to a thread.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use queens::{Error, Problem, Progress, Solver};
use rayon::prelude::*;

use super::progress::Display;
use super::streams::{Output, output};

/// Rounds grow until they last this long. The threads then seldom wait, and answers still come soon.
const ROUND: Duration = Duration::from_millis(50);

/// A round ends once it has this many lines of boards, which bounds its memory.
const MAX_LINES: u64 = 1 << 20;

/// `answer` runs in the pool, with a solver for one thread. `write` runs on the caller's, in order.
pub fn run<T: Send>(
    mut boards: impl Iterator<Item = Result<Problem>>,
    solver: &Solver,
    display: &Display,
    answer: impl Fn(&Solver, &Problem) -> Result<T, Error> + Sync,
    mut write: impl FnMut(&Problem, T, &mut Output) -> Result<()>,
) -> Result<()> {
    let threads = solver.thread_count();
    let alone = solver.clone().threads(1);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .context("can't start the worker threads")?;
    let done = AtomicU64::new(0);
    let mut out = output();
    let mut size = threads;
    let progress = || {
        let mut progress = Progress::default();
        progress.boards = done.load(Relaxed);
        progress
    };
    display.following(progress, || {
        loop {
            let mut round = Vec::new();
            let mut lines = 0;
            let mut failure = None;
            let start = Instant::now();
            while round.len() < size && lines < MAX_LINES && failure.is_none() {
                match boards.next() {
                    Some(Ok(board)) => {
                        lines += u64::from(board.side()) + board.blocked().len() as u64;
                        round.push(board);
                    }
                    Some(Err(error)) => failure = Some(error),
                    None => break,
                }
            }
            let answers: Vec<_> = pool.install(|| {
                round
                    .par_iter()
                    .map(|board| answer(&alone, board))
                    .collect()
            });
            for (board, answer) in round.iter().zip(answers) {
                let number = done.fetch_add(1, Relaxed) + 1;
                write(
                    board,
                    answer.with_context(|| format!("board {number}"))?,
                    &mut out,
                )?;
            }
            out.flush().map_err(Error::Write)?;
            if round.is_empty() || failure.is_some() {
                return failure.map_or(Ok(()), Err);
            }
            size = if start.elapsed() < ROUND {
                2 * round.len().max(threads)
            } else {
                size
            };
        }
    })
}
