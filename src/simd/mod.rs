//! Vectors of `u16` lanes behind one small trait, and the run-time choice of its back end.
//!
//! Searches are written once over [`Simd`]. A back end adds only the trait's methods, and holding
//! its value proves that the CPU has the instructions. This is the only module with `unsafe`.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bytes;
mod kernel;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod packing;
mod portable;
#[cfg(test)]
mod tests;
mod transpose;

use std::hint::select_unpredictable;

pub(crate) use bytes::{ByteOrder, Bytes, MAX_BYTES, MAX_PACKET};
pub(crate) use kernel::{Backend, SimdTask};
#[cfg(test)]
pub(crate) use portable::Portable;

/// The most lanes that any back end has.
pub(crate) const MAX_LANES: usize = 32;

/// Sixteen `u16` values for [`Simd::look_up`], as byte shuffles want them: low and high bytes apart.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Lookup {
    low: [u8; 16],
    high: [u8; 16],
}

impl Lookup {
    pub fn set(&mut self, index: usize, value: u16) {
        [self.low[index], self.high[index]] = value.to_le_bytes();
    }
}

/// The words that [`Simd::sift`] kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sifted {
    pub kept: usize,
    /// The bits that all of them have, and that any has.
    pub all: u128,
    pub any: u128,
}

impl Sifted {
    const NOTHING: Self = Self {
        kept: 0,
        all: u128::MAX,
        any: 0,
    };

    /// Sifts more words, one at a time and with no branch on them.
    #[inline(always)]
    fn and_then(mut self, from: &[u128], mask: u128, wanted: u128, to: &mut [u128]) -> Self {
        for &word in from {
            let keeps = (word ^ wanted) & mask == 0;
            to[self.kept] = word;
            self.kept += usize::from(keeps);
            self.all &= select_unpredictable(keeps, word, u128::MAX);
            self.any |= select_unpredictable(keeps, word, 0);
        }
        self
    }
}

/// Lane-wise operations. Callers must be `#[inline(always)]` up to a call of [`Simd::enter`], or
/// each operation becomes a function call.
pub(crate) trait Simd: Copy {
    /// The number of lanes, which divides [`MAX_LANES`]. Slices must hold at least as many values.
    const LANES: usize;

    type Vector: Copy;
    /// A choice of lanes, ready for [`Simd::store_selected`].
    type Selection: Copy;

    /// Runs `work` in a function compiled for this back end's instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, value: u16) -> Self::Vector;
    fn load(self, from: &[u16]) -> Self::Vector;
    fn store(self, vector: Self::Vector, to: &mut [u16]);

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a & !b`.
    fn without(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a + b`, wrapping.
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a - b`, wrapping.
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The low half of the 32-bit product.
    fn mul_low(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The high half of the 32-bit product.
    fn mul_high(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a >> BITS`, for `BITS` from 1 to 15.
    fn shift_right<const BITS: i32>(self, a: Self::Vector) -> Self::Vector;
    /// `table[index]`, for indices under 16.
    fn look_up(self, table: &Lookup, index: Self::Vector) -> Self::Vector;
    fn count_ones(self, a: Self::Vector) -> Self::Vector;

    /// The least of the lanes.
    fn least(self, a: Self::Vector) -> u16;
    /// Bit `i` tells whether lane `i` is zero.
    fn zero_lanes(self, a: Self::Vector) -> u32;
    /// Lane `i` is all ones if `bits` has bit `i`, and else zero.
    fn lanes_of(self, bits: u32) -> Self::Vector;

    /// Selects the lanes that are not zero, and counts them.
    fn select_nonzero(self, a: Self::Vector) -> (Self::Selection, usize);
    /// Packs the selected lanes at the start of `to`, in order. The other lanes are arbitrary.
    fn store_selected(self, selection: Self::Selection, vector: Self::Vector, to: &mut [u16]);

    /// Copies to the start of `to`, which is as long as `from`, the words that equal `wanted` in the
    /// bits of `mask`.
    #[inline(always)]
    fn sift(self, from: &[u128], mask: u128, wanted: u128, to: &mut [u128]) -> Sifted {
        Sifted::NOTHING.and_then(from, mask, wanted, to)
    }

    #[inline(always)]
    fn lowest_bit(self, a: Self::Vector) -> Self::Vector {
        self.and(a, self.sub(self.splat(0), a))
    }
}
