//! Each set of even columns has a *lane*: a byte in each plane, and a count in each cell.

use crate::simd::Bytes;

/// A *cell* for each set of odd columns, end to end. A cell has a count for each lane.
pub type CellCounts = [u16];

/// Sets take turns among the stretches that a shuffle can reach, so those fill evenly.
#[inline(always)]
pub fn lane_of<B: Bytes>(set: usize) -> usize {
    let stretches = B::BYTES / B::REACH;
    set % stretches * B::REACH + set / stretches
}

/// Where a cell has a set's count. The even lanes come first, as [`Bytes::widen`] gives them.
#[inline(always)]
pub fn place_in_cell<B: Bytes>(set: usize) -> usize {
    let lane = lane_of::<B>(set);
    lane % 2 * B::LANES + lane / 2
}
