//! The inner loops: each moves one batch of states onto a level.

// Index loops over parallel arrays unroll fully, and keep vectors out of closures, which would be
// compiled without the back end's instructions.
#![allow(clippy::needless_range_loop)]

use std::ops::Range;

use super::level::{BATCH, Level};
use super::{MAX_LINES, Rules};
use crate::simd::Simd;

/// Gives each small number of lines a copy of a loop, unrolled and with its state in registers.
macro_rules! unrolled {
    ($simd:expr, $lines:ident in [$($constant:literal)*], $function:ident($work:expr)) => {
        match $lines {
            $($constant => $simd.enter(
                #[inline(always)] move || Self::$function::<$constant>($work, $constant)
            ),)*
            _ => $simd.enter(
                #[inline(always)] move || Self::$function::<MAX_LINES>($work, $lines)
            ),
        }
    };
}

/// One more queen for each state in the last batch of a level.
pub struct Pass<'a, L, R, const CARGO: usize> {
    pub simd: L,
    pub rules: &'a R,
    pub parents: &'a mut Level,
    pub children: &'a mut Level,
}

impl<L: Simd, R: Rules<L>, const CARGO: usize> Pass<'_, L, R, CARGO> {
    #[inline(always)]
    pub fn run(self, left: usize) {
        let simd = self.simd;
        unrolled!(simd, left in [1 2 3 4 5 6 7 8], expand(self));
    }

    #[inline(always)]
    fn expand<const MOST: usize>(self, left: usize) {
        let Self {
            simd,
            rules,
            parents,
            children,
        } = self;
        let line = rules.lines() - left;
        let mut marks = [rules.mark(simd, line, 0); CARGO];
        for item in 1..CARGO {
            marks[item] = rules.mark(simd, line, item);
        }
        let mut attacks = [marks[0]; MOST];
        for i in 1..left {
            attacks[i] = rules.attack(simd, line, line + i);
        }

        let parent_items = rules.items_marked(line);
        let child_items = rules.items_marked(line + 1);
        let zero = simd.splat(0);
        let (parent_cargo, parent_free) = parents.arrays[..CARGO + left].split_at_mut(CARGO);
        let (child_cargo, child_free) = children.arrays[..CARGO + left - 1].split_at_mut(CARGO);
        let end = parents.states;
        let start = end.saturating_sub(BATCH);
        if end < BATCH {
            // Lanes past the end get no free square, so they have no children and don't survive.
            simd.store(zero, parent_free[0].block(end));
        }

        let mut cargo = [zero; CARGO];
        let mut marked = [zero; CARGO];
        let mut free = [zero; MOST];
        let mut attacked = [zero; MOST];
        let mut at = start;
        let mut kept = start;
        let mut born = children.states;
        while at < end {
            let choices = simd.load(parent_free[0].block(at));
            let queen = simd.lowest_bit(choices);
            free[0] = simd.xor(choices, queen);
            for item in 0..CARGO {
                cargo[item] = match item < parent_items {
                    true => simd.load(parent_cargo[item].block(at)),
                    false => simd.splat(u16::MAX),
                };
                let mark = R::apply(simd, marks[item], queen);
                marked[item] = match item {
                    0 => simd.xor(cargo[item], mark),
                    _ => simd.without(cargo[item], mark),
                };
            }
            let mut tightest = queen;
            let mut reached = zero;
            for i in 1..left {
                free[i] = simd.load(parent_free[i].block(at));
                attacked[i] = simd.without(free[i], R::apply(simd, attacks[i], queen));
                tightest = simd.min(tightest, attacked[i]);
                reached = simd.or(reached, attacked[i]);
            }
            if R::USES_EVERY_BIT && left > 2 {
                let one_short = simd.splat(left as u16 - 2);
                let count = simd.count_ones(reached);
                tightest = simd.min(tightest, simd.xor(count, simd.min(count, one_short)));
            }

            if left == 1 {
                // Nothing is left to attack, so every child lives.
                for item in 0..CARGO {
                    simd.store(marked[item], child_cargo[item].block(born));
                }
                born += L::LANES.min(end - at);
            } else {
                let (alive, count) = simd.select_nonzero(tightest);
                for item in 0..CARGO {
                    if item < child_items {
                        simd.store_selected(alive, marked[item], child_cargo[item].block(born));
                    }
                }
                for i in 1..left {
                    simd.store_selected(alive, attacked[i], child_free[i - 1].block(born));
                }
                born += count;
            }

            let (unfinished, count) = simd.select_nonzero(free[0]);
            for item in 0..CARGO {
                if item < parent_items {
                    simd.store_selected(unfinished, cargo[item], parent_cargo[item].block(kept));
                }
            }
            for i in 0..left {
                simd.store_selected(unfinished, free[i], parent_free[i].block(kept));
            }
            kept += count;
            at += L::LANES;
        }
        parents.states = kept;
        children.states = born;
    }
}

/// Copies onto a level the states with cargo under `limit` and a free square in every line.
pub struct Admission<'a, L> {
    pub simd: L,
    pub cargo: &'a [u16],
    pub limit: u16,
    pub free: &'a [&'a [u16]],
    pub states: Range<usize>,
    pub level: &'a mut Level,
}

impl<L: Simd> Admission<'_, L> {
    #[inline(always)]
    pub fn run(self) {
        let simd = self.simd;
        let lines = self.free.len();
        unrolled!(simd, lines in [1 2 3 4 5], admit(self));
    }

    #[inline(always)]
    fn admit<const MOST: usize>(self, lines: usize) {
        let Self {
            simd,
            cargo,
            limit,
            free,
            states,
            level,
        } = self;
        let cargo = &cargo[states.clone()];
        let mut sources = [cargo; MOST];
        for i in 0..lines {
            sources[i] = &free[i][states.start..][..cargo.len()];
        }
        let (to_cargo, to_free) = level.arrays[..1 + lines].split_at_mut(1);
        let limit = simd.splat(limit);
        let mut free = [limit; MOST];
        let mut born = level.states;
        for at in (0..cargo.len() / L::LANES).map(|vector| vector * L::LANES) {
            let cargo = simd.load(&cargo[at..]);
            let mut tightest = simd.xor(simd.min(cargo, limit), limit);
            for i in 0..lines {
                free[i] = simd.load(&sources[i][at..]);
                tightest = simd.min(tightest, free[i]);
            }
            let (alive, count) = simd.select_nonzero(tightest);
            simd.store_selected(alive, cargo, to_cargo[0].block(born));
            for i in 0..lines {
                simd.store_selected(alive, free[i], to_free[i].block(born));
            }
            born += count;
        }
        level.states = born;
    }
}
