//! Backtracking on a vector of states at a time, with no branch on the data.
//!
//! Each level holds states with the same lines left to fill, as a structure of arrays:
//!
//! ```text
//!                 state 0  1  2  ...
//! cargo                 c  c  c        what the caller wants to know of a finished state
//! free, next line       f  f  f        never empty
//! free, the one after   f  f  f
//! ...
//! ```
//!
//! A pass puts a queen on the lowest free square of each state's next line. Children that still
//! have a free square in every line are packed onto the next level, and parents with squares left
//! to try are packed in place. A level waits until it has a whole batch, and the deepest such level
//! goes first, so lanes are full, memory is fixed and the data stays in cache.

mod level;
mod pass;

use level::{BATCH, Level};
use pass::{Admission, Pass};

use super::Cost;
use crate::simd::{MAX_LANES, Simd};
use crate::util::{Cancelled, Watch};

/// The most lines that a search can fill.
pub const MAX_LINES: usize = 32;

/// Fitted to timings on the AVX2 kernel.
const LINES_PER_COST: usize = 3;

/// What a queen does to the other lines and to the cargo. Lines are numbered in filling order.
pub(crate) trait Rules<L: Simd> {
    /// A function from a queen's square to a mask, worked out once for a whole pass.
    type Effect: Copy;

    /// Whether the lines have just as many bits between them as there are lines, so that a state is
    /// dead once one of those is free in no line.
    const USES_EVERY_BIT: bool = false;

    fn lines(&self) -> usize;

    /// The squares of line `other` that a queen in `line` attacks.
    fn attack(&self, simd: L, line: usize, other: usize) -> Self::Effect;

    /// The bits that a queen in `line` changes in an item of cargo: it flips them in the first
    /// item, and clears them in the others.
    fn mark(&self, simd: L, line: usize, item: usize) -> Self::Effect;

    /// How many items of cargo the first `lines` can change. The others are all ones until then, and
    /// are not carried.
    #[inline(always)]
    fn items_marked(&self, _lines: usize) -> usize {
        usize::MAX
    }

    /// The effect of a queen on the square `bit`.
    fn apply(simd: L, effect: Self::Effect, bit: L::Vector) -> L::Vector;
}

/// Receives the cargo of finished states, a batch at a time.
pub(crate) trait Sink<const CARGO: usize> {
    /// Why the search may end early.
    type Stop: From<Cancelled>;

    fn take(&mut self, cargo: [&[u16]; CARGO]) -> Result<(), Self::Stop>;
}

/// The memory of a search, kept from one search to the next.
#[derive(Default)]
pub struct Pipeline<const CARGO: usize> {
    /// Indexed by the number of lines left.
    levels: Vec<Level>,
}

impl<const CARGO: usize> Pipeline<CARGO> {
    /// Begins a search. States are added to it, and come out completed in every way, in any order.
    pub fn start<'a, L: Simd, R: Rules<L>, S: Sink<CARGO>>(
        &'a mut self,
        simd: L,
        rules: &'a R,
        sink: &'a mut S,
        watch: &'a Watch,
    ) -> Run<'a, L, R, S, CARGO> {
        while self.levels.len() <= rules.lines() {
            self.levels.push(Level::new(CARGO + self.levels.len()));
        }
        let levels = &mut self.levels[..=rules.lines()];
        levels.iter_mut().for_each(|level| level.states = 0);
        Run {
            simd,
            rules,
            sink,
            watch,
            levels,
            lines_moved: 0,
        }
    }
}

pub(crate) struct Run<'a, L, R, S, const CARGO: usize> {
    simd: L,
    rules: &'a R,
    sink: &'a mut S,
    watch: &'a Watch,
    levels: &'a mut [Level],
    /// The sum over all passes of their states' lines.
    lines_moved: usize,
}

impl<L: Simd, R: Rules<L>, S: Sink<CARGO>, const CARGO: usize> Run<'_, L, R, S, CARGO> {
    /// Adds a state with the given free squares in each line.
    pub fn add(&mut self, cargo: [u16; CARGO], free: impl Fn(usize) -> u16) -> Result<(), S::Stop> {
        let lines = self.rules.lines();
        if (0..lines).all(|line| free(line) != 0) {
            self.levels[lines].push(cargo.into_iter().chain((0..lines).map(free)));
        }
        self.run_full_levels(lines, lines)
    }

    /// Completes all the states that are still waiting, and tells what the whole search cost.
    pub fn finish(mut self) -> Result<Cost, S::Stop> {
        for left in (0..self.levels.len()).rev() {
            while self.levels[left].states > 0 {
                self.step(left)?;
                if let Some(below) = left.checked_sub(1) {
                    self.run_full_levels(below, below)?;
                }
            }
        }
        Ok(Cost((self.lines_moved / LINES_PER_COST) as u64))
    }

    /// Runs passes until no level up to `top` has a whole batch. None under `left` has one now.
    #[inline]
    fn run_full_levels(&mut self, mut left: usize, top: usize) -> Result<(), S::Stop> {
        while left <= top {
            if self.levels[left].states >= BATCH {
                self.step(left)?;
                left = left.saturating_sub(1);
            } else {
                left += 1;
            }
        }
        Ok(())
    }

    fn step(&mut self, left: usize) -> Result<(), S::Stop> {
        let (below, above) = self.levels.split_at_mut(left);
        let parents = &mut above[0];
        let Some(children) = below.last_mut() else {
            return self.sink.take(parents.take_all());
        };
        // Passes over the last lines are too frequent to poll in, and never run long without one above.
        if left > 2 {
            self.watch.check()?;
        }
        self.lines_moved += left * parents.states.clamp(MAX_LANES, BATCH);
        Pass::<L, R, CARGO> {
            simd: self.simd,
            rules: self.rules,
            parents,
            children,
        }
        .run(left);
        Ok(())
    }
}

impl<L: Simd, R: Rules<L>, S: Sink<1>> Run<'_, L, R, S, 1> {
    /// Adds those of many states whose cargo is under `limit`. `free` has an array for each line.
    /// All arrays hold a whole number of vectors.
    pub fn add_all(&mut self, cargo: &[u16], limit: u16, free: &[&[u16]]) -> Result<(), S::Stop> {
        let lines = self.rules.lines();
        self.watch.check()?;
        for start in (0..cargo.len()).step_by(BATCH) {
            let states = start..cargo.len().min(start + BATCH);
            let level = &mut self.levels[lines];
            Admission {
                simd: self.simd,
                cargo,
                limit,
                free,
                states,
                level,
            }
            .run();
            self.run_full_levels(lines, lines)?;
        }
        Ok(())
    }
}
