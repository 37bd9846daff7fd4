//! Find, count and list solutions of the N-Queens problem, fast.
//!
//! Each job on an empty board is one call, which uses the caller's rayon pool or the global one:
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! assert_eq!(queens::count(8)?, 92);
//! assert_eq!(queens::count_unique(8)?, 12);
//! assert_eq!(queens::first(8)?.unwrap().to_string(), "1 5 8 6 3 7 2 4");
//! assert_eq!(queens::solve(1_000_000)?.unwrap().side(), 1_000_000);
//! assert_eq!(queens::solve(3)?, None);
//! queens::list(6, |board| {
//!     println!("{board}");
//!     ControlFlow::Continue(())
//! })?;
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! Most programs need only these names:
//!
//! | Name | Is |
//! |---|---|
//! | [`Board`] | A solution. It can be printed, parsed, compared, turned and stored with serde. |
//! | [`Problem`] | A board to be filled, with any fixed queens and blocked squares |
//! | [`Solver`] | Every job for any problem, with a choice of [`Engine`], [`Kernel`] and threads |
//! | [`Watch`] | A handle that follows a job from another thread, and stops it |
//! | [`Style`], [`Reader`] | Writing and reading boards as text |
//! | [`Error`] | Why a job gave no answer. "No solution" is an answer, and not an error. |
//!
//! # Speed in a debug build
//!
//! Without optimisation, the searches are about 40 times slower. These lines in your `Cargo.toml`
//! optimise this one dependency, and leave your own code as it is:
//!
//! ```toml
//! [profile.dev.package.queens]
//! opt-level = 3
//! ```
//!
//! The default feature `cli` builds the program. Without it, clap and indicatif are left out. The default
//! feature `gpu` adds wgpu, for counts on a [`Device`] other than the CPU.

mod board;
mod engine;
mod format;
mod gpu;
mod scheme;
mod search;
mod simd;
mod solver;
mod storage;
mod types;
mod util;

use std::ops::ControlFlow;

pub use board::{Board, Problem, Step, Tally};
pub use format::{Animation, Reader, Replay, Sheet, Style, Verdict};
pub use solver::{
    Audited, Count, CountJob, Estimate, Fairness, GpuForecast, Guess, Listing, Merge, Samples,
    Solutions, Solver, TrySolutions,
};
pub use storage::Record;
pub use types::{
    AdapterInfo, AdapterType, Attack, Base, CheckpointError, Device, DeviceError, Direction,
    Engine, Error, Fault, Format, GpuFault, Job, Kernel, Order, Place, ReadError, ReadFault,
    RecordError, Scheme, Shard, Square, limits,
};
pub use util::{Frontier, Progress, Watch};

/// For the charts of the program.
#[doc(hidden)]
pub use format::svg_head;

/// One board, at once: the first up to N = 64, and above that one built by formula.
///
/// # Errors
///
/// [`Error::TooLarge`] above [`limits::SOLVE`], or [`Error::Threads`].
pub fn solve(n: u32) -> Result<Option<Board>, Error> {
    Solver::new().solve(&Problem::new(n))
}

/// The board that a search from the left and from the top completes first.
///
/// # Errors
///
/// [`Error::TooLarge`] above [`limits::FIRST`], or [`Error::Threads`].
pub fn first(n: u32) -> Result<Option<Board>, Error> {
    Solver::new().first(&Problem::new(n))
}

/// The number of boards.
///
/// # Errors
///
/// As for [`Solver::count`].
pub fn count(n: u32) -> Result<u128, Error> {
    Ok(Solver::new().count(&Problem::new(n))?.boards)
}

/// The number of boards up to rotation and reflection.
///
/// # Errors
///
/// As for [`Solver::count`].
pub fn count_unique(n: u32) -> Result<u128, Error> {
    Solver::new()
        .count(&Problem::new(n))?
        .unique
        .ok_or(Error::UniqueNeedsEmptyBoard)
}

/// Visits every board in order, until `visit` breaks.
///
/// # Errors
///
/// [`Error::TooLarge`] above [`limits::LIST`], or [`Error::Threads`].
pub fn list(n: u32, visit: impl FnMut(&Board) -> ControlFlow<()>) -> Result<(), Error> {
    Solver::new().list(&Problem::new(n), Listing::default(), visit)
}

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
