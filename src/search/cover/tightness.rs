//! Finds the line with the fewest free squares, in all lanes at once.
//!
//! Each lane makes one number of its free squares and its rank, so one minimum finds the line too:
//!
//! ```text
//! line         ones in its lane   free squares   rank   tightness
//! column a     3                  2              7      2 × 512 + 7
//! row 5        2                  1              9      1 × 512 + 9     the least
//! row 2        0, as it has a queen: -1          4      wraps round to over all others
//! ```

// Vectors must stay out of closures, which would be compiled without the back end's instructions.
#![allow(clippy::needless_range_loop)]

use super::layout::{Block, Group, Layout};
use crate::simd::{MAX_LANES, Simd};

/// The ranks take the low bits.
const PER_SQUARE: u16 = Layout::MAX_LINES as u16;

/// Lines with more ones count as equal, so that none reaches the tightness of a line with a queen.
const ROOMY: u16 = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tightness(u16);

impl Tightness {
    /// Whether the line needs a queen and has no square for one.
    #[inline(always)]
    pub fn is_dead(self) -> bool {
        self.0 < PER_SQUARE
    }

    #[inline(always)]
    pub fn leaves_a_choice(self) -> bool {
        self.0 >= 2 * PER_SQUARE
    }

    #[inline(always)]
    pub fn lane(self, layout: &Layout) -> usize {
        layout.lanes_by_rank[usize::from(self.0 % PER_SQUARE)].into()
    }

    #[inline(always)]
    pub fn of_required<L: Simd>(simd: L, layout: &Layout, state: &[Block]) -> Self {
        let mut least = simd.splat(u16::MAX);
        for group in layout.tracked_groups..layout.groups.len() {
            for at in vectors_of_block::<L>() {
                least = simd.min(least, of_lanes(simd, layout, state, group, at));
            }
        }
        Self(simd.least(least))
    }

    /// Of those tracked lines that are `needed`.
    #[inline(always)]
    pub fn of_tracked<L: Simd>(simd: L, layout: &Layout, state: &[Block], needed: u128) -> Self {
        let mut least = simd.splat(u16::MAX);
        let mut spare = !needed;
        for group in 0..layout.tracked_groups {
            for at in vectors_of_block::<L>() {
                let tightness = simd.or(
                    of_lanes(simd, layout, state, group, at),
                    simd.lanes_of(spare as u32),
                );
                least = simd.min(least, tightness);
                spare >>= L::LANES;
            }
        }
        Self(simd.least(least))
    }
}

/// The lane at which each of a block's vectors starts.
#[inline(always)]
pub fn vectors_of_block<L: Simd>() -> impl Iterator<Item = usize> {
    (0..MAX_LANES / L::LANES).map(|vector| vector * L::LANES)
}

/// The tracked lines with no free square, whether or not they have a queen.
#[inline(always)]
pub fn closed_lines<L: Simd>(simd: L, layout: &Layout, state: &[Block]) -> u128 {
    const GROUPS: usize = u128::BITS as usize / MAX_LANES;
    let mut closed = [0; GROUPS];
    for group in 0..layout.tracked_groups {
        for at in vectors_of_block::<L>() {
            // Halving takes both 0 and 1 ones to zero.
            let pairs = simd.shift_right::<1>(ones(simd, state, layout.groups[group], at));
            closed[group % GROUPS] |= simd.zero_lanes(pairs) << at;
        }
    }
    closed
        .iter()
        .rfold(0, |lines, &group| lines << MAX_LANES | u128::from(group))
        & layout.tracked
}

/// How many squares are free, if the rows and columns have the only lanes.
#[inline(always)]
pub fn free_squares<L: Simd>(simd: L, state: &[Block], queens_left: usize) -> usize {
    let mut ones = simd.splat(0);
    let mut by_lane = Block::default();
    for block in state {
        for at in vectors_of_block::<L>() {
            ones = simd.add(ones, simd.count_ones(simd.load(&block.0[at..])));
        }
    }
    simd.store(ones, &mut by_lane.0);
    by_lane.0[..L::LANES]
        .iter()
        .map(|&ones| usize::from(ones))
        .sum::<usize>()
        / 2
        - queens_left
}

#[inline(always)]
fn of_lanes<L: Simd>(
    simd: L,
    layout: &Layout,
    state: &[Block],
    group: usize,
    at: usize,
) -> L::Vector {
    let ones = simd.min(
        ones(simd, state, layout.groups[group], at),
        simd.splat(ROOMY),
    );
    let squares = simd.sub(ones, simd.splat(1));
    simd.or(
        simd.mul_low(squares, simd.splat(PER_SQUARE)),
        simd.load(&layout.ranks[group].0[at..]),
    )
}

/// For each line, 0 if it has a queen, and else one more than its free squares.
#[inline(always)]
fn ones<L: Simd>(simd: L, state: &[Block], group: Group, at: usize) -> L::Vector {
    let mut ones = simd.count_ones(simd.load(&state[group.first_block].0[at..]));
    for block in 1..group.blocks {
        ones = simd.add(
            ones,
            simd.count_ones(simd.load(&state[group.first_block + block].0[at..])),
        );
    }
    ones
}
