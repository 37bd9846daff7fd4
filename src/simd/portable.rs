//! The back end for any processor: arrays, which the compiler vectorises where it can.

use std::array::from_fn;

use super::packing::{OWN_BIT, PACKING};
use super::transpose::{Zipping, by_zipping};
use super::{ByteOrder, Bytes, Lookup, MAX_BYTES, Simd};

/// With 32 lanes it has the layout of AVX-512, so tests can run that on any processor.
#[derive(Clone, Copy)]
pub(crate) struct Portable<const LANES: usize = 16>;

/// The lanes to drop from each eight.
type Selection = [u8; 4];

#[inline(always)]
fn zero_bits<const LANES: usize>(lanes: [u16; LANES]) -> u32 {
    (0..LANES).fold(0, |bits, i| bits | u32::from(lanes[i] == 0) << i)
}

macro_rules! binary {
    ($($name:ident => $operation:expr,)*) => {$(
        #[inline(always)]
        fn $name(self, a: [u16; LANES], b: [u16; LANES]) -> [u16; LANES] {
            from_fn(|i| $operation(a[i], b[i]))
        }
    )*};
}

impl<const LANES: usize> Simd for Portable<LANES> {
    const LANES: usize = LANES;

    type Vector = [u16; LANES];
    type Selection = Selection;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    binary! {
        and => |a, b| a & b,
        or => |a, b| a | b,
        xor => |a, b| a ^ b,
        without => |a, b: u16| a & !b,
        min => u16::min,
        add => u16::wrapping_add,
        sub => u16::wrapping_sub,
        mul_low => u16::wrapping_mul,
        mul_high => |a, b| ((u32::from(a) * u32::from(b)) >> 16) as u16,
    }

    #[inline(always)]
    fn splat(self, value: u16) -> [u16; LANES] {
        [value; LANES]
    }

    #[inline(always)]
    fn load(self, from: &[u16]) -> [u16; LANES] {
        let from = &from[..LANES];
        from_fn(|i| from[i])
    }

    #[inline(always)]
    fn store(self, vector: [u16; LANES], to: &mut [u16]) {
        to[..LANES].copy_from_slice(&vector);
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self, a: [u16; LANES]) -> [u16; LANES] {
        from_fn(|i| a[i] >> BITS)
    }

    #[inline(always)]
    fn look_up(self, table: &Lookup, index: [u16; LANES]) -> [u16; LANES] {
        from_fn(|i| {
            let index = usize::from(index[i]) % 16;
            u16::from_le_bytes([table.low[index], table.high[index]])
        })
    }

    #[inline(always)]
    fn count_ones(self, a: [u16; LANES]) -> [u16; LANES] {
        from_fn(|i| a[i].count_ones() as u16)
    }

    #[inline(always)]
    fn least(self, a: [u16; LANES]) -> u16 {
        a.into_iter().fold(u16::MAX, u16::min)
    }

    #[inline(always)]
    fn zero_lanes(self, a: [u16; LANES]) -> u32 {
        zero_bits(a)
    }

    #[inline(always)]
    fn lanes_of(self, bits: u32) -> [u16; LANES] {
        from_fn(|i| {
            if (bits >> (i / 16 * 16)) as u16 & OWN_BIT[i % 16] == 0 {
                0
            } else {
                u16::MAX
            }
        })
    }

    #[inline(always)]
    fn select_nonzero(self, a: [u16; LANES]) -> (Selection, usize) {
        let dropped = zero_bits(a);
        (dropped.to_le_bytes(), LANES - dropped.count_ones() as usize)
    }

    #[inline(always)]
    fn store_selected(self, dropped: Selection, vector: [u16; LANES], to: &mut [u16]) {
        let mut start = 0;
        for (eight, &dropped) in vector.as_chunks::<8>().0.iter().zip(&dropped) {
            let shuffle = PACKING.shuffle(dropped);
            for lane in 0..8 {
                to[start + lane] = eight[usize::from(shuffle[2 * lane] / 2 % 8)];
            }
            start += dropped.count_zeros() as usize;
        }
    }
}

#[inline(always)]
fn byte(a: &[u16], index: usize) -> u8 {
    a[index / 2].to_le_bytes()[index % 2]
}

#[inline(always)]
fn bytewise(a: u16, b: u16, operation: impl Fn(u8, u8) -> u8) -> u16 {
    u16::from_le_bytes(from_fn(|i| {
        operation(a.to_le_bytes()[i], b.to_le_bytes()[i])
    }))
}

impl<const LANES: usize> Bytes for Portable<LANES> {
    const PACKET: usize = LANES / 4;
    /// Without an instruction for it, a shuffle costs more than it saves.
    const REACH: usize = if LANES == 16 { 1 } else { 64 };

    binary! {
        add_saturating => u16::saturating_add,
        add_bytes_saturating => |a, b| bytewise(a, b, u8::saturating_add),
        max_bytes => |a, b| bytewise(a, b, u8::max),
    }

    #[inline(always)]
    fn count_in_bytes(self, a: [u16; LANES]) -> [u16; LANES] {
        from_fn(|i| {
            let pairs = a[i] - (a[i] >> 1 & 0x5555);
            let nibbles = (pairs & 0x3333) + (pairs >> 2 & 0x3333);
            if Self::PACKET == 4 {
                nibbles
            } else {
                (nibbles + (nibbles >> 4)) & 0x0f0f
            }
        })
    }

    #[inline(always)]
    fn shuffle_bytes(self, a: [u16; LANES], order: &ByteOrder) -> [u16; LANES] {
        let mut bytes = [[0; 2]; LANES];
        for (bytes, lane) in bytes.iter_mut().zip(a) {
            *bytes = lane.to_le_bytes();
        }
        let chosen = |index: usize| {
            let stretch = index / Self::REACH * Self::REACH;
            bytes.as_flattened()[stretch + usize::from(order.0[index]) % Self::REACH]
        };
        from_fn(|i| u16::from_le_bytes([chosen(2 * i), chosen(2 * i + 1)]))
    }

    #[inline(always)]
    fn transpose(self, words: &[u64], starts: &[u32; MAX_BYTES], bits: usize, planes: &mut [u16]) {
        by_zipping(self, words, starts, bits, planes);
    }
}

impl<const LANES: usize> Zipping for Portable<LANES> {
    #[inline(always)]
    fn load_pairs(self, pairs: [&[u64; 2]; 4]) -> [u16; LANES] {
        from_fn(|i| (pairs[i / 8][i / 4 % 2] >> (16 * (i % 4))) as u16)
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, a: [u16; LANES]) -> [u16; LANES] {
        from_fn(|i| a[i] << BITS)
    }

    #[inline(always)]
    fn zip_bytes(self, a: [u16; LANES], b: [u16; LANES]) -> [[u16; LANES]; 2] {
        let lane = |index: usize| u16::from_le_bytes([byte(&a, index), byte(&b, index)]);
        [
            from_fn(|i| lane(i / 8 * 16 + i % 8)),
            from_fn(|i| lane(i / 8 * 16 + 8 + i % 8)),
        ]
    }
}
