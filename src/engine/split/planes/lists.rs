//! Grows seeds into *heads*: the placements of a colour that lack only their last few rows.
//!
//! Each set of odd columns gets a *list* of its placements, made from those with one column less:
//!
//! ```text
//! list of {1, 5, 7}  =  list of {5, 7} with a queen in column 1 of the third row
//!                    +  list of {1, 7} with one in column 5
//!                    +  list of {1, 5} with one in column 7
//! ```
//!
//! The queen is the same for a whole list, so adding her is one test and one OR for each packet.

use super::piles::{DEAD, PACKETS_AT_A_TIME, Piles};
use super::squares::Squares;
use crate::simd::Bytes;
use crate::util::{Aligned, Mask};

/// With more words than this in all, the seeds are taken in smaller portions. Tests get there sooner.
const MAX_WORDS: usize = if cfg!(test) { 1 << 12 } else { 1 << 22 };

/// So they are with a deeper pile than this, as every lane gets room for the deepest.
const MAX_DEPTH: usize = 256;

#[derive(Clone, Copy, Default)]
struct ListSpan {
    first_packet: u32,
    packets: u32,
    /// The packets of its fullest lane.
    depth: u32,
}

#[derive(Default)]
pub struct Lists {
    /// The packets of all lists, end to end, and the lane of each.
    words: Aligned<u64>,
    lanes: Aligned<u8>,
    packets: usize,
    deepest: usize,
    /// By set of odd columns.
    lists: Vec<ListSpan>,
}

impl Lists {
    /// Forgets all lists. Their sets of columns lie within `open`.
    pub fn clear(&mut self, open: u16) {
        self.lists
            .resize(usize::from(open) + 1, ListSpan::default());
        self.packets = 0;
        self.deepest = 0;
    }

    pub fn are_too_large<B: Bytes>(&self) -> bool {
        self.packets * B::PACKET > MAX_WORDS || self.deepest > MAX_DEPTH
    }

    /// Piles up the placements on some columns whose last queen stands in `row`.
    #[inline(always)]
    pub fn pile_up<B: Bytes>(
        &self,
        simd: B,
        squares: &Squares,
        row: u8,
        columns: u16,
        piles: &mut Piles,
    ) {
        let without = |column: usize| self.lists[usize::from(columns ^ 1 << column)];
        let depths = columns.members().map(|column| without(column).depth);
        piles.open::<B>(depths.sum::<u32>() as usize);
        for column in columns.members() {
            if let Some(queen) = squares.queen(row, column) {
                let list = without(column);
                let first = list.first_packet as usize;
                let end = first + list.packets as usize;
                let packets = &self.words[first * B::PACKET..end * B::PACKET];
                piles.add(simd, packets, &self.lanes[first..end], queen);
            }
        }
        piles.close(simd);
    }

    /// Keeps the piles as the list of some columns. It goes depth by depth, so that a packet seldom
    /// has to wait for the one before it to reach the same pile.
    #[inline(always)]
    pub fn keep<B: Bytes>(&mut self, columns: u16, piles: &Piles) {
        let live: usize = piles.occupied().iter().map(|lanes| lanes.size()).sum();
        let packets = live.next_multiple_of(PACKETS_AT_A_TIME);
        let depth = piles.occupied().len();
        let first = self.packets;
        self.lists[usize::from(columns)] = ListSpan {
            first_packet: first as u32,
            packets: packets as u32,
            depth: depth as u32,
        };
        self.packets += packets;
        self.deepest = self.deepest.max(depth);
        self.words.make_room(self.packets * B::PACKET);
        self.lanes.make_room(self.packets);

        let from = piles.words();
        let words = &mut self.words[first * B::PACKET..self.packets * B::PACKET];
        let mut places = words
            .chunks_exact_mut(B::PACKET)
            .zip(&mut self.lanes[first..]);
        for (depth, &lanes) in piles.occupied().iter().enumerate() {
            for (lane, (packet, its_lane)) in lanes.members().zip(&mut places) {
                let start = piles.start::<B>(lane, depth) as usize;
                packet.copy_from_slice(&from[start..start + B::PACKET]);
                *its_lane = lane as u8;
            }
        }
        for (packet, its_lane) in places {
            packet.fill(DEAD);
            *its_lane = 0;
        }
    }
}
