//! Gathers the placements on one set of odd columns, in a *pile* for each lane.
//!
//! A pile is read in *packets* of four or eight placements. Dead words fill its last packet.
//!
//! ```text
//! lane         0      1      2     ...
//! depth 0    hhhh   hh..   hhhh
//! depth 1    hhh.          h...
//! ```

use std::ops::Range;

use super::lanes::lane_of;
use super::seeds::Seeds;
use crate::simd::{Bytes, MAX_BYTES, MAX_PACKET};
use crate::util::Aligned;

/// A word with which no queen fits.
pub const DEAD: u64 = u64::MAX;

/// The start of a packet that has only dead words.
pub const DEAD_PACKET: u32 = 0;

/// The packets that [`Piles::add`] takes at a time. To read their lanes together is a third faster.
pub const PACKETS_AT_A_TIME: usize = 4;

pub struct Piles {
    words: Aligned<u64>,
    starts: [u32; MAX_BYTES],
    ends: [u32; MAX_BYTES],
    /// For each depth, the lanes that have a packet there.
    occupied: Vec<u64>,
}

impl Default for Piles {
    fn default() -> Self {
        Self {
            words: Aligned::default(),
            starts: [0; _],
            ends: [0; _],
            occupied: Vec::new(),
        }
    }
}

impl Piles {
    /// Empties the piles. None may then get more than `most_packets`.
    #[inline(always)]
    pub fn open<B: Bytes>(&mut self, most_packets: usize) {
        // Each store writes a whole packet. An odd distance spreads the piles over the cache.
        let distance = B::PACKET * ((most_packets + 1) | 1);
        self.words.make_room(2 * MAX_PACKET + B::BYTES * distance);
        self.words[DEAD_PACKET as usize..][..MAX_PACKET].fill(DEAD);
        for (lane, start) in (0..).zip(&mut self.starts[..B::BYTES]) {
            *start = MAX_PACKET as u32 + lane * distance as u32;
        }
        self.ends = self.starts;
    }

    /// Makes the piles of a portion of each set's seeds.
    #[inline(always)]
    pub fn sow<B: Bytes>(&mut self, simd: B, seeds: &Seeds, portion: Range<usize>) {
        self.open::<B>(portion.len().div_ceil(B::PACKET));
        for (set, seeds) in seeds.by_set().iter().enumerate() {
            let seeds = &seeds[portion.start.min(seeds.len())..portion.end.min(seeds.len())];
            let end = &mut self.ends[lane_of::<B>(set)];
            self.words[*end as usize..][..seeds.len()].copy_from_slice(seeds);
            *end += seeds.len() as u32;
        }
        self.close(simd);
    }

    /// Gives a queen to each placement in `packets` that allows her, and puts it on its lane's pile.
    #[inline(always)]
    pub fn add<B: Bytes>(&mut self, simd: B, packets: &[u64], lanes: &[u8], queen: u64) {
        debug_assert!(lanes.len().is_multiple_of(PACKETS_AT_A_TIME));
        debug_assert_eq!(packets.len(), B::PACKET * lanes.len());
        let words = &mut *self.words;
        let packets = packets.chunks_exact(PACKETS_AT_A_TIME * B::PACKET);
        for (packets, &lanes) in packets.zip(lanes.as_chunks::<PACKETS_AT_A_TIME>().0) {
            let lanes = u32::from_le_bytes(lanes);
            for nth in 0..PACKETS_AT_A_TIME {
                let end = &mut self.ends[(lanes >> (8 * nth)) as usize % MAX_BYTES];
                let start = *end as usize;
                let to = &mut words[start..start + B::PACKET];
                let kept = simd.join_disjoint(&packets[nth * B::PACKET..], queen, to);
                *end = (start + kept) as u32;
            }
        }
    }

    /// Fills up each pile's last packet, and notes which lanes reach each depth.
    #[inline(always)]
    pub fn close<B: Bytes>(&mut self, simd: B) {
        let words = &mut *self.words;
        for &end in &self.ends[..B::BYTES] {
            words[end as usize..end as usize + B::PACKET].fill(DEAD);
        }
        let mut packets = [0; MAX_BYTES];
        for (lane, packets) in packets[..B::BYTES].iter_mut().enumerate() {
            let size = self.ends[lane] - self.starts[lane];
            debug_assert!(size < self.starts[1] - self.starts[0]);
            debug_assert!(size / (B::PACKET as u32) < u32::from(u16::MAX));
            *packets = size.div_ceil(B::PACKET as u32) as u16;
        }
        let halves = [simd.load(&packets), simd.load(&packets[B::LANES..])];
        self.occupied.clear();
        loop {
            let depth = simd.splat(self.occupied.len() as u16);
            let mut ended = 0;
            for (nth, half) in halves.into_iter().enumerate() {
                let beyond = simd.sub(half, simd.min(half, depth));
                ended |= u64::from(simd.zero_lanes(beyond)) << (nth * B::LANES);
            }
            match !ended & u64::MAX >> (64 - B::BYTES) {
                0 => break,
                lanes => self.occupied.push(lanes),
            }
        }
    }

    /// For each depth, the lanes that have a packet there.
    #[inline(always)]
    pub fn occupied(&self) -> &[u64] {
        &self.occupied
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Where a lane's packet of some depth starts among the words.
    #[inline(always)]
    pub fn start<B: Bytes>(&self, lane: usize, depth: usize) -> u32 {
        self.starts[lane % MAX_BYTES] + (depth * B::PACKET) as u32
    }

    /// That for each lane, or the dead packet if its pile is not so deep.
    #[inline(always)]
    pub fn starts<B: Bytes>(&self, depth: usize) -> [u32; MAX_BYTES] {
        let mut starts = [DEAD_PACKET; MAX_BYTES];
        for (lane, to) in starts[..B::BYTES].iter_mut().enumerate() {
            let start = self.start::<B>(lane, depth);
            *to = if start < self.ends[lane] {
                start
            } else {
                DEAD_PACKET
            };
        }
        starts
    }
}
