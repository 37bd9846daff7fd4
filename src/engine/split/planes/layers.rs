//! Turns piles of heads into bit planes.
//!
//! A *plane* has a byte for each lane, with a bit for each head of one packet. A *layer* has a plane
//! for each diagonal, with a one where the head leaves that diagonal free. The packets of one depth
//! make a layer, but the deepest are few, so they share the last one:
//!
//! ```text
//! lane       0  1  2  3  4  5            0  1  2  3  4  5
//! depth 0    a  b  c  d  e  f   layer 0  a  b  c  d  e  f
//! depth 1    g  .  h  .  i  .   layer 1  g  h  i  j  k  .
//! depth 2    j  .  .  .  k  .
//! ```
//!
//! For each depth in it, one shuffle then brings the counts home to their lanes.

use std::ops::Range;

use super::orders::{PLANE, most_layers};
use super::piles::{DEAD_PACKET, Piles};
use crate::simd::{ByteOrder, Bytes, MAX_BYTES};
use crate::util::Mask;

/// The layers that are counted together.
#[repr(C, align(64))]
pub struct Layers {
    /// By layer, and then by diagonal.
    planes: [u16; 64 * PLANE],
    pub count: usize,
    /// The shuffle for each depth in the last layer.
    pub ways_home: Vec<ByteOrder>,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            planes: [0; _],
            count: 0,
            ways_home: Vec::new(),
        }
    }
}

impl Layers {
    /// Transposes the first `bits` of the heads from some depth on, as far as one count can take
    /// them. Gives the depth to go on from.
    #[inline(always)]
    pub fn make<B: Bytes>(&mut self, simd: B, piles: &Piles, first: usize, bits: usize) -> usize {
        let deepest = piles.occupied().len();
        let needed = first_shared_depth::<B>(piles.occupied()) + 1 - first;
        self.count = needed.div_ceil(needed.div_ceil(most_layers::<B>()));
        let last = first + self.count - 1;
        let end = if self.count == needed {
            deepest
        } else {
            last + 1
        };
        for depth in first..=last {
            let starts = if depth < last {
                piles.starts::<B>(depth)
            } else {
                self.share::<B>(piles, last..end)
            };
            let planes = &mut self.planes[(depth - first) * 64 * B::LANES..];
            simd.transpose(piles.words(), &starts, bits, planes);
        }
        end
    }

    #[inline(always)]
    pub fn plane<B: Bytes>(&self, layer: usize, diagonal: u8) -> &[u16] {
        &self.planes[(64 * layer + usize::from(diagonal) % 64) * B::LANES..]
    }

    /// Lays the packets of some depths into one layer, and gives the start of each.
    #[inline(always)]
    fn share<B: Bytes>(&mut self, piles: &Piles, depths: Range<usize>) -> [u32; MAX_BYTES] {
        self.ways_home.clear();
        if depths.len() == 1 {
            let unmoved = const { unmoved(B::REACH) };
            self.ways_home.push(unmoved);
            return piles.starts::<B>(depths.start);
        }
        // The last byte of each stretch stays dead, for the lanes that a depth lacks.
        let nothing = ByteOrder([B::REACH as u8 - 1; _]);
        self.ways_home.resize(depths.len(), nothing);
        let mut starts = [DEAD_PACKET; MAX_BYTES];
        for stretch in (0..B::BYTES).step_by(B::REACH) {
            let mut taken = 0;
            for (depth, way_home) in depths.clone().zip(&mut self.ways_home) {
                for lane in within::<B>(piles.occupied()[depth], stretch).members() {
                    starts[stretch + taken] = piles.start::<B>(lane, depth);
                    way_home.0[lane] = taken as u8;
                    taken += 1;
                }
            }
            debug_assert!(taken < B::REACH);
        }
        starts
    }
}

/// The least depth from which on all packets fit one layer.
#[inline(always)]
fn first_shared_depth<B: Bytes>(occupied: &[u64]) -> usize {
    if B::REACH == 1 {
        return occupied.len() - 1;
    }
    let mut first = 0;
    for stretch in (0..B::BYTES).step_by(B::REACH) {
        let mut packets = 0;
        let overflows = |&lanes: &u64| {
            packets += within::<B>(lanes, stretch).size();
            packets >= B::REACH
        };
        first = first.max(
            occupied
                .iter()
                .rposition(overflows)
                .map_or(0, |depth| depth + 1),
        );
    }
    first.min(occupied.len() - 1)
}

/// Those of some lanes that lie in the stretch with this start.
#[inline(always)]
fn within<B: Bytes>(lanes: u64, stretch: usize) -> u64 {
    lanes & (u64::MAX >> (64 - B::REACH)) << stretch
}

const fn unmoved(reach: usize) -> ByteOrder {
    let mut order = [0; MAX_BYTES];
    let mut byte = 0;
    while byte < MAX_BYTES {
        order[byte] = (byte % reach) as u8;
        byte += 1;
    }
    ByteOrder(order)
}
