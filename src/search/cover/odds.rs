//! Chooses the line to branch on while many words are left.
//!
//! A line's count of free squares then misleads: a square on a diagonal that few words have is nearly
//! dead, and a queen there leaves only those few. So each square counts by the share of the words that
//! have its tracked lines, and the line with the least sum is taken:
//!
//! ```text
//! line        its squares' shares      sum
//! column a    1.0  0.9  1.0            2.9      the fewest squares
//! row 2       0.3  0.1  0.2  0.1       0.7      taken
//! ```
//!
//! On the hardest first boards, that makes the tree thousands of times smaller.

use super::layout::{Block, Layout, UNTRACKED};
use crate::simd::MAX_LANES;
use crate::util::Mask;

/// With fewer words, counting squares is about as good, and much quicker.
pub const MANY_WORDS: usize = 8;

/// What one choice costs, in states.
pub const WORK: u64 = 16;

/// The words that are looked at. More made the trees no smaller.
const SAMPLE: usize = 16;

/// The lane of the required or `needed` line whose free squares have the least odds.
#[inline(always)]
pub fn least(layout: &Layout, state: &[Block], words: &[u128], needed: u128) -> usize {
    // In halves of a word, with one half for a line that the sample missed.
    let mut odds = [1_u32; 1 << u8::BITS];
    for word in words.iter().step_by(words.len().div_ceil(SAMPLE)) {
        for (first, half) in [(0, *word as u64), (64, (word >> 64) as u64)] {
            half.members().for_each(|bit| odds[first + bit] += 2);
        }
        odds[usize::from(UNTRACKED)] += 2;
    }
    let mut best = u32::MAX;
    let mut best_lane = 0;
    for lane in (layout.tracked_groups * MAX_LANES..layout.lanes.len())
        .rev()
        .chain(needed.members())
    {
        let slots = &layout.slots[layout.lanes[lane].first_slot as usize..];
        let mut sum = 0;
        for square in layout.squares(state, lane).members() {
            let [one, other] = slots[square].tracked_lanes;
            sum += odds[usize::from(one)] * odds[usize::from(other)];
            if sum >= best {
                break;
            }
        }
        if (1..best).contains(&sum) {
            best = sum;
            best_lane = lane;
        }
    }
    best_lane
}
