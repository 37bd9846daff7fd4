//! One slice of one task: depth first, with all the lines of a state in vector lanes.
//!
//! Each depth has a state, a frame and a stretch of one shared array of wanted words. Going down
//! clears the new queen's lines from the state, and then sifts the words. With tracked lines p, q
//! and r, all exact:
//!
//! ```text
//! depth   what has happened               words that are left    so
//! 0                                       pq  pr  qr
//! 1       a queen stands on p             pq  pr
//! 2       q has lost its last square      pr                     r is required
//! 3       so has r                        none                   the state is dead
//!
//! the array:   | pq pr qr | pq pr | pr |      each depth's words follow its parent's
//! ```

// Vectors must stay out of closures, which would be compiled without the back end's instructions.
#![allow(clippy::needless_range_loop)]

use std::cell::RefCell;

use super::layout::{Block, Candidate, Layout};
use super::pressure::{self, Pressure};
use super::task::{Choice, Task};
use super::tightness::{Tightness, closed_lines, free_squares, vectors_of_block};
use super::{Solution, Then, WORDS_PER_STATE, Wanted, odds};
use crate::simd::{Simd, SimdTask};
use crate::util::Mask;

/// A list of words longer than this is kept for the next depth only if sifting took a quarter off it.
/// Otherwise that depth sifts its parent's list again.
const LONG_LIST: usize = 1 << 10;

/// So the long lists of a path add up to 1 + 3/4 + 9/16 + ... = 4 times the first. Another first
/// list is the root's, and a last is room to sift into.
const LONG_LISTS_ON_A_PATH: usize = 6;

/// Where a depth's words lie in the array.
#[derive(Clone, Copy, Default)]
struct Stretch {
    start: usize,
    end: usize,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    choice: Choice,
    /// The tracked lines with a queen.
    used: u128,
    words: Stretch,
}

/// Kept from slice to slice, as a slice is too short to allocate for.
#[derive(Default)]
struct Memory {
    states: Vec<Block>,
    words: Vec<u128>,
    pressure: Pressure,
}

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

pub struct Slice<'a> {
    pub layout: &'a Layout,
    pub wanted: &'a Wanted,
    pub task: &'a mut Task,
    /// In states.
    pub allowed: u64,
    pub visit: &'a mut dyn FnMut(Solution) -> Then,
}

impl SimdTask for Slice<'_> {
    /// The work done, and whether the task has more.
    type Output = (u64, bool);

    fn run<L: Simd>(self, simd: L) -> (u64, bool) {
        let Self {
            layout,
            wanted,
            task,
            allowed,
            visit,
        } = self;
        MEMORY.with_borrow_mut(
            |Memory {
                 states,
                 words,
                 pressure,
             }| {
                let depths = layout.queens + 1;
                let all_words = wanted.words.len();
                states.resize(
                    states.len().max(depths * layout.start.len()),
                    Block::default(),
                );
                states[..layout.start.len()].copy_from_slice(&layout.start);
                let room = LONG_LISTS_ON_A_PATH * all_words + depths * all_words.min(LONG_LIST);
                if words.len() < room {
                    *words = vec![0; room];
                }
                words[..all_words].copy_from_slice(&wanted.words);
                let frames = &mut vec![Frame::default(); depths];
                let queens = &mut vec![Candidate::default(); depths];
                let mut walk = Walk {
                    simd,
                    layout,
                    exact: wanted.exact,
                    states,
                    words,
                    frames,
                    queens,
                    pressure,
                    chosen: 0,
                    work: 0,
                };
                let unfinished = simd.enter(
                    #[inline(always)]
                    || {
                        walk.run(
                            task,
                            Stretch {
                                start: 0,
                                end: all_words,
                            },
                            allowed,
                            visit,
                        )
                    },
                );
                (walk.work, unfinished)
            },
        )
    }
}

struct Walk<'a, L> {
    simd: L,
    layout: &'a Layout,
    exact: u128,
    /// These three go by depth.
    states: &'a mut [Block],
    frames: &'a mut [Frame],
    queens: &'a mut [Candidate],
    words: &'a mut [u128],
    pressure: &'a mut Pressure,
    /// The depths whose lines the task's path has chosen already, while it is walked again.
    chosen: usize,
    work: u64,
}

impl<L: Simd> Walk<'_, L> {
    /// Tells whether the task has more, and if so leaves its path where the walk stopped.
    #[inline(always)]
    fn run(
        &mut self,
        task: &mut Task,
        words: Stretch,
        allowed: u64,
        visit: &mut dyn FnMut(Solution) -> Then,
    ) -> bool {
        self.chosen = task.path.len();
        if !self.examine(0, 0, words) {
            return false;
        }
        if self.layout.queens == 0 {
            visit(self.solution());
            return false;
        }
        // A task holds no states, so they are made again along its path.
        let mut depth = task.path.len().saturating_sub(1);
        for (level, &choice) in task.path.iter().enumerate() {
            self.frames[level].choice = choice;
            if level < depth {
                let lives = self.descend(level);
                debug_assert!(lives, "a path holds only living states");
            }
        }
        self.chosen = 0;

        let mut deadline = self.work + allowed;
        loop {
            while self.frames[depth].choice.untried == 0 {
                let Some(above) = depth.checked_sub(1) else {
                    return false;
                };
                depth = above;
            }
            if self.work >= deadline {
                task.path = self.frames[..=depth]
                    .iter()
                    .map(|frame| frame.choice)
                    .collect();
                return true;
            }
            let choice = &mut self.frames[depth].choice;
            debug_assert!(
                depth < self.layout.queens,
                "a full board has no choice left"
            );
            choice.taken = choice.untried.lowest();
            choice.untried = choice.untried.without_lowest();
            if !self.descend(depth) {
                continue;
            }
            if depth + 1 < self.layout.queens {
                depth += 1;
            } else {
                match visit(self.solution()) {
                    Then::GoOn(cost) => self.work += cost.0 / self.layout.cost_of_state().0,
                    Then::EndRound => deadline = self.work,
                }
            }
        }
    }

    fn solution(&self) -> Solution<'_> {
        let Stretch { start, end } = self.frames[self.layout.queens].words;
        Solution {
            candidates: &self.queens[..self.layout.queens],
            words: &self.words[start..end],
        }
    }

    /// Places the queen that this depth has taken, and tells whether the next state lives.
    #[inline(always)]
    fn descend(&mut self, depth: usize) -> bool {
        let simd = self.simd;
        let layout = self.layout;
        let frame = &self.frames[depth];
        let slot = &layout.slots[frame.choice.first_slot + frame.choice.taken];
        self.queens[depth] = slot.candidate;
        let blocks = layout.start.len();
        let (parent, child) = self.states[depth * blocks..][..2 * blocks].split_at_mut(blocks);
        let [a, b, c, d] = slot.candidate.lines;
        let a = layout.mask(a);
        let b = layout.mask(b);
        let c = layout.mask(c);
        let d = layout.mask(d);
        for block in 0..blocks {
            for at in vectors_of_block::<L>() {
                let first_two = simd.or(simd.load(&a[block].0[at..]), simd.load(&b[block].0[at..]));
                let last_two = simd.or(simd.load(&c[block].0[at..]), simd.load(&d[block].0[at..]));
                let free = simd.without(
                    simd.load(&parent[block].0[at..]),
                    simd.or(first_two, last_two),
                );
                simd.store(free, &mut child[block].0[at..]);
            }
        }
        self.examine(depth + 1, frame.used | slot.tracked, frame.words)
    }

    /// Tells whether a state lives, and if so fills its frame. `words` are its parent's.
    #[inline(always)]
    fn examine(&mut self, depth: usize, used: u128, mut words: Stretch) -> bool {
        let simd = self.simd;
        let layout = self.layout;
        let state = &mut self.states[depth * layout.start.len()..][..layout.start.len()];
        self.work += 1;
        let mut tightest = Tightness::of_required(simd, layout, state);
        if tightest.is_dead() {
            return false;
        }
        let is_to_choose = (self.chosen..layout.queens).contains(&depth);
        let mut weighed = None;
        if layout.tracked_groups > 0 {
            // A word must have every used line, and no exact line that closed without a queen.
            let closed = closed_lines(simd, layout, state);
            let (earlier, later) = self.words.split_at_mut(words.end);
            let before = &earlier[words.start..];
            let sifted = simd.sift(before, closed & self.exact | used, used, later);
            self.work += (before.len() / WORDS_PER_STATE) as u64;
            if sifted.kept == 0 {
                return false;
            }
            debug_assert!(
                sifted.all & used == used,
                "every word that is kept has the used lines"
            );
            if before.len() <= LONG_LIST || 4 * sifted.kept <= 3 * before.len() {
                words = Stretch {
                    start: words.end,
                    end: words.end + sifted.kept,
                };
            }

            // A line that no word has loses its squares, and one that all have needs a queen.
            let unwanted = layout.tracked & !closed & !sifted.any;
            if unwanted != 0 {
                for lane in unwanted.members() {
                    clear(simd, state, layout.mask(layout.lanes[lane].line));
                }
                tightest = Tightness::of_required(simd, layout, state);
            }
            tightest = tightest.min(Tightness::of_tracked(
                simd,
                layout,
                state,
                sifted.all & self.exact,
            ));
            if tightest.is_dead() {
                return false;
            }
            if sifted.kept >= odds::MANY_WORDS && is_to_choose && tightest.leaves_a_choice() {
                let needed = sifted.all & self.exact & layout.tracked;
                weighed = Some(odds::least(layout, state, &later[..sifted.kept], needed));
                self.work += odds::WORK;
            }
        } else if layout.heeds_pressure
            && is_to_choose
            && tightest.leaves_a_choice()
            && pressure::SQUARES.contains(&free_squares(simd, state, layout.queens - depth))
        {
            let pressure = &mut *self.pressure;
            weighed = simd.enter(
                #[inline(always)]
                || pressure.least(layout, state),
            );
            self.work += pressure::WORK;
        }
        let lane = weighed.unwrap_or(tightest.lane(layout));
        self.frames[depth] = if depth < layout.queens {
            let first_slot = layout.lanes[lane].first_slot as usize;
            let untried = layout.squares(state, lane);
            Frame {
                choice: Choice {
                    first_slot,
                    taken: 0,
                    untried,
                },
                used,
                words,
            }
        } else {
            Frame {
                words,
                ..Frame::default()
            }
        };
        true
    }
}

#[inline(always)]
fn clear<L: Simd>(simd: L, state: &mut [Block], mask: &[Block]) {
    for (block, mask) in state.iter_mut().zip(mask) {
        for at in vectors_of_block::<L>() {
            simd.store(
                simd.without(simd.load(&block.0[at..]), simd.load(&mask.0[at..])),
                &mut block.0[at..],
            );
        }
    }
}
