//! The NEON back end: two 128-bit registers hold the sixteen lanes.

use std::arch::aarch64::*;

use super::packing::{OWN_BIT, PACKING};
use super::transpose::{Zipping, by_zipping};
use super::{ByteOrder, Bytes, Lookup, MAX_BYTES, Simd};

/// Proof that the CPU has NEON.
#[derive(Clone, Copy)]
pub(crate) struct Neon(());

type Pair = [uint16x8_t; 2];

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    /// Bit `i` tells whether lane `i` is zero.
    #[inline(always)]
    fn zero_bits(self, half: uint16x8_t) -> u8 {
        // SAFETY: `self` proves NEON.
        unsafe { vaddvq_u16(vandq_u16(vceqzq_u16(half), self.load(&OWN_BIT)[0])) as u8 }
    }

    #[inline(always)]
    fn load_bytes(self, bytes: &[u8; 16]) -> uint8x16_t {
        // SAFETY: `self` proves NEON, and the load reads the 16 bytes of `bytes`.
        unsafe { vld1q_u8(bytes.as_ptr()) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Selection {
    shuffles: [uint8x16_t; 2],
    /// At most 8.
    kept_in_low_half: usize,
}

macro_rules! binary {
    ($($name:ident => $intrinsic:ident,)*) => {$(
        #[inline(always)]
        fn $name(self, a: Pair, b: Pair) -> Pair {
            // SAFETY: `self` proves NEON.
            unsafe { [$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])] }
        }
    )*};
}

#[target_feature(enable = "neon")]
#[inline]
fn high_half_of_product(a: uint16x8_t, b: uint16x8_t) -> uint16x8_t {
    let first = vreinterpretq_u16_u32(vmull_u16(vget_low_u16(a), vget_low_u16(b)));
    vuzp2q_u16(first, vreinterpretq_u16_u32(vmull_high_u16(a, b)))
}

impl Simd for Neon {
    const LANES: usize = 16;

    type Vector = Pair;
    type Selection = Selection;

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    binary! {
        and => vandq_u16,
        or => vorrq_u16,
        xor => veorq_u16,
        without => vbicq_u16,
        min => vminq_u16,
        add => vaddq_u16,
        sub => vsubq_u16,
        mul_low => vmulq_u16,
        mul_high => high_half_of_product,
    }

    #[inline(always)]
    fn splat(self, value: u16) -> Pair {
        // SAFETY: `self` proves NEON.
        unsafe { [vdupq_n_u16(value); 2] }
    }

    #[inline(always)]
    fn load(self, from: &[u16]) -> Pair {
        // SAFETY: `self` proves NEON, and each load reads the 8 values sliced.
        unsafe {
            [
                vld1q_u16(from[..8].as_ptr()),
                vld1q_u16(from[8..16].as_ptr()),
            ]
        }
    }

    #[inline(always)]
    fn store(self, vector: Pair, to: &mut [u16]) {
        // SAFETY: `self` proves NEON, and each store writes the 8 values sliced.
        unsafe {
            vst1q_u16(to[..8].as_mut_ptr(), vector[0]);
            vst1q_u16(to[8..16].as_mut_ptr(), vector[1]);
        }
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self, a: Pair) -> Pair {
        // SAFETY: `self` proves NEON.
        unsafe { [vshrq_n_u16::<BITS>(a[0]), vshrq_n_u16::<BITS>(a[1])] }
    }

    #[inline(always)]
    fn look_up(self, table: &Lookup, index: Pair) -> Pair {
        let bytes = uint8x16x2_t(self.load_bytes(&table.low), self.load_bytes(&table.high));
        // Each lane asks for byte `index` and, above it, byte `16 + index`.
        let wanted = self.or(self.mul_low(index, self.splat(0x0101)), self.splat(0x1000));
        // SAFETY: `self` proves NEON.
        wanted.map(|half| unsafe {
            vreinterpretq_u16_u8(vqtbl2q_u8(bytes, vreinterpretq_u8_u16(half)))
        })
    }

    #[inline(always)]
    fn count_ones(self, a: Pair) -> Pair {
        // SAFETY: `self` proves NEON.
        a.map(|half| unsafe { vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u16(half))) })
    }

    #[inline(always)]
    fn least(self, a: Pair) -> u16 {
        // SAFETY: `self` proves NEON.
        unsafe { vminvq_u16(vminq_u16(a[0], a[1])) }
    }

    #[inline(always)]
    fn zero_lanes(self, a: Pair) -> u32 {
        u16::from_le_bytes(a.map(|half| self.zero_bits(half))).into()
    }

    #[inline(always)]
    fn lanes_of(self, bits: u32) -> Pair {
        // SAFETY: `self` proves NEON.
        self.load(&OWN_BIT)
            .map(|own_bit| unsafe { vtstq_u16(vdupq_n_u16(bits as u16), own_bit) })
    }

    #[inline(always)]
    fn select_nonzero(self, a: Pair) -> (Selection, usize) {
        let dropped = a.map(|half| self.zero_bits(half));
        let kept = dropped.map(|bits| bits.count_zeros() as usize);
        let shuffles = dropped.map(|bits| self.load_bytes(PACKING.shuffle(bits)));
        (
            Selection {
                shuffles,
                kept_in_low_half: kept[0],
            },
            kept[0] + kept[1],
        )
    }

    #[inline(always)]
    fn store_selected(self, selection: Selection, vector: Pair, to: &mut [u16]) {
        for (half, start) in [0, selection.kept_in_low_half].into_iter().enumerate() {
            // SAFETY: `self` proves NEON. The store writes 8 lanes, from lane 8 at the latest, so
            // it stays within the 16 sliced.
            unsafe {
                let packed =
                    vqtbl1q_u8(vreinterpretq_u8_u16(vector[half]), selection.shuffles[half]);
                vst1q_u16(
                    to[..16].as_mut_ptr().add(start),
                    vreinterpretq_u16_u8(packed),
                );
            }
        }
    }
}

#[target_feature(enable = "neon")]
#[inline]
fn zipped_bytes(a: uint16x8_t, b: uint16x8_t) -> [uint16x8_t; 2] {
    let a = vreinterpretq_u8_u16(a);
    let b = vreinterpretq_u8_u16(b);
    [
        vreinterpretq_u16_u8(vzip1q_u8(a, b)),
        vreinterpretq_u16_u8(vzip2q_u8(a, b)),
    ]
}

/// An operation on the bytes of each half.
macro_rules! bytewise {
    ($($name:ident => $intrinsic:ident,)*) => {$(
        #[inline(always)]
        fn $name(self, a: Pair, b: Pair) -> Pair {
            // SAFETY: `self` proves NEON.
            [0, 1].map(|half| unsafe {
                let [a, b] = [a[half], b[half]].map(|lanes| vreinterpretq_u8_u16(lanes));
                vreinterpretq_u16_u8($intrinsic(a, b))
            })
        }
    )*};
}

impl Bytes for Neon {
    const PACKET: usize = 8;
    const REACH: usize = 16;

    binary! {
        add_saturating => vqaddq_u16,
    }

    bytewise! {
        add_bytes_saturating => vqaddq_u8,
        max_bytes => vmaxq_u8,
    }

    #[inline(always)]
    fn count_in_bytes(self, a: Pair) -> Pair {
        // SAFETY: `self` proves NEON.
        a.map(|half| unsafe { vreinterpretq_u16_u8(vcntq_u8(vreinterpretq_u8_u16(half))) })
    }

    #[inline(always)]
    fn shuffle_bytes(self, a: Pair, order: &ByteOrder) -> Pair {
        [0, 1].map(|half| {
            let order = self.load_bytes(&order.0.as_chunks().0[half]);
            // SAFETY: `self` proves NEON.
            unsafe { vreinterpretq_u16_u8(vqtbl1q_u8(vreinterpretq_u8_u16(a[half]), order)) }
        })
    }

    #[inline(always)]
    fn transpose(self, words: &[u64], starts: &[u32; MAX_BYTES], bits: usize, planes: &mut [u16]) {
        by_zipping(self, words, starts, bits, planes);
    }
}

impl Zipping for Neon {
    #[inline(always)]
    fn load_pairs(self, [low, high, ..]: [&[u64; 2]; 4]) -> Pair {
        // SAFETY: `self` proves NEON, and each load reads the two words of one array.
        [low, high].map(|words| unsafe { vreinterpretq_u16_u64(vld1q_u64(words.as_ptr())) })
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, a: Pair) -> Pair {
        // SAFETY: `self` proves NEON.
        unsafe { [vshlq_n_u16::<BITS>(a[0]), vshlq_n_u16::<BITS>(a[1])] }
    }

    #[inline(always)]
    fn zip_bytes(self, a: Pair, b: Pair) -> [Pair; 2] {
        // SAFETY: `self` proves NEON.
        let (low, high) = unsafe { (zipped_bytes(a[0], b[0]), zipped_bytes(a[1], b[1])) };
        [[low[0], high[0]], [low[1], high[1]]]
    }
}
