//! An exact search that mostly branches on the line with the fewest free squares.
//!
//! Each square lies on four lines, and no line takes two queens. *Required* lines must take one.
//! *Tracked* lines must be used as one of the *wanted* words says, a bit for each line: the search
//! sifts those words as it goes, drops the lines that none of them has, and treats the lines that
//! all have as required. While many words are left, it weighs the squares by their [odds].
//! With no tracked lines, it can weigh those near the top of the tree by their [pressure].
//!
//! One wrong turn near the root can cost more than all else, so the tree is not walked in order. A
//! task runs for a slice of work, gives its topmost open choices to a new task, and both join a
//! queue. No work is repeated, many corners get an early look, and threads always have tasks.

mod layout;
mod odds;
mod pressure;
mod task;
mod tightness;
mod walk;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use layout::{Candidate, Layout, LineId};
use task::Task;
use walk::Slice;

use super::{Cost, Effort};
use crate::util::map_on;

/// Work is counted in states visited. Sifting this many words costs about as much as one state.
const WORDS_PER_STATE: usize = 48;

/// The first slices are short, so that an easy board is looked at from many sides. They double,
/// triple and so on, each [`SLICES_PER_GROWTH`] slices, as every slice must first walk down its path.
const FIRST_SLICE: u64 = 1_000;
const SLICES_PER_GROWTH: u64 = 64;

/// Some tens of milliseconds, which is how long a cancellation may have to wait.
const LONGEST_SLICE: u64 = 500_000;

/// A slice begins by sifting the words down its path, so it lasts at least this many full sifts.
const SIFTS_PER_SLICE: usize = 24;

/// With this many tasks waiting, they are no longer split, which bounds the memory.
const MAX_TASKS: usize = 1 << 13;

/// A thread that has no slice left waits for the others, so a round has many for each.
const TASKS_PER_THREAD: usize = 16;

/// The ways in which the tracked lines may be used.
pub struct Wanted {
    /// Bit `i` stands for tracked line `i`. Higher bits are the caller's.
    pub words: Vec<u128>,
    /// The lines that must be used if a word has them. The others only may be.
    pub exact: u128,
}

impl Wanted {
    /// For a search that tracks no line.
    pub fn anything() -> Self {
        Self {
            words: vec![0],
            exact: 0,
        }
    }
}

pub struct Solution<'a> {
    pub candidates: &'a [Candidate],
    /// Every wanted word that it meets, and perhaps others.
    pub words: &'a [u128],
}

/// What a search does after a solution.
pub enum Then {
    /// It goes on, and pays this for the visit.
    GoOn(Cost),
    /// Its slice ends, and the later ones of the round need not begin.
    EndRound,
}

pub struct Cover {
    layout: Layout,
    wanted: Wanted,
    tasks: VecDeque<Task>,
    slices: u64,
}

impl Cover {
    pub fn new(layout: Layout, wanted: Wanted) -> Self {
        Self {
            layout,
            wanted,
            tasks: [Task::default()].into(),
            slices: 0,
        }
    }

    /// Lets lines be chosen by [pressure], if the layout tracks none.
    pub fn heed_pressure(&mut self, heeds: bool) {
        self.layout.heeds_pressure = heeds;
    }

    pub fn is_exhausted(&self) -> bool {
        self.tasks.is_empty()
    }

    /// What it took to set the search up.
    pub fn cost_of_start(&self) -> Cost {
        self.layout.cost()
    }

    /// Runs a round of slices, and gives the first solution that `accept` takes.
    pub fn find<T: Send>(
        &mut self,
        allowance: Cost,
        effort: &Effort,
        accept: impl Fn(Solution) -> Option<T> + Sync,
    ) -> Option<T> {
        let finds = self.advance(allowance, effort, |solution, find: &mut Option<T>| {
            *find = accept(solution);
            match find {
                Some(_) => Then::EndRound,
                None => Then::GoOn(Cost(0)),
            }
        });
        finds.into_iter().flatten().next()
    }

    /// Runs a slice of each of the next few tasks, and gives what `visit` gathered in each. Until a round is
    /// ended early, neither the order of the slices nor their cost depends on the number of threads.
    pub fn advance<T: Default + Send>(
        &mut self,
        allowance: Cost,
        effort: &Effort,
        visit: impl Fn(Solution, &mut T) -> Then + Sync,
    ) -> Vec<T> {
        let Effort {
            backend,
            threads,
            watch,
            ..
        } = effort;
        let cost_of_state = self.layout.cost_of_state();
        let work = allowance.0.div_ceil(cost_of_state.0);
        // A slice joins the round only if one thread would come to it before the work ran out.
        let mut round = Vec::new();
        let mut promised = 0;
        while round.len() < TASKS_PER_THREAD * threads
            && promised < work
            && let Some(task) = self.tasks.pop_front()
        {
            let allowed = self.work_in_slice(self.slices);
            self.slices += 1;
            promised += allowed;
            round.push((round.len(), task, allowed));
        }
        let last_needed = AtomicUsize::new(usize::MAX);
        let results = map_on(*threads, round, |(index, mut task, allowed)| {
            let mut haul = T::default();
            if index > last_needed.load(Relaxed) || watch.is_cancelled() {
                return (haul, 0, Some(task));
            }
            let visit = &mut |solution: Solution| {
                let then = visit(solution, &mut haul);
                if matches!(then, Then::EndRound) {
                    last_needed.fetch_min(index, Relaxed);
                }
                then
            };
            let (done, unfinished) = backend.run(Slice {
                layout: &self.layout,
                wanted: &self.wanted,
                task: &mut task,
                allowed,
                visit,
            });
            (haul, done.min(allowed), unfinished.then_some(task))
        });

        let last_needed = last_needed.into_inner();
        let count = results.len();
        let mut hauls = Vec::new();
        let mut spent = 0;
        for (index, (haul, done, task)) in results.into_iter().enumerate() {
            // Whether a later slice ran depends on the threads, so it costs nothing.
            if index <= last_needed {
                spent += done;
            }
            hauls.push(haul);
            if let Some(mut task) = task {
                // Counting the later tasks of this round keeps the queue as one thread would have it.
                if self.tasks.len() + (count - index) < MAX_TASKS {
                    self.tasks.extend(task.split());
                }
                self.tasks.push_back(task);
            }
        }
        effort.charge(cost_of_state * spent as usize);
        hauls
    }

    fn work_in_slice(&self, number: u64) -> u64 {
        let sifts = SIFTS_PER_SLICE * self.wanted.words.len() / WORDS_PER_STATE;
        (FIRST_SLICE * (1 + number / SLICES_PER_GROWTH)).min(LONGEST_SLICE) + sifts as u64
    }
}
