//! The AVX2 back end: one 256-bit register holds the sixteen lanes.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::packing::{OWN_BIT, PACKING, Packing, WORD_PACKING};
use super::transpose::{Zipping, by_zipping};
use super::{ByteOrder, Bytes, Lookup, MAX_BYTES, Sifted, Simd};

/// Proof that the CPU has AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// Folds the two words of `all` and of `any`.
    #[inline(always)]
    pub(super) fn sifted(self, kept: usize, all: __m256i, any: __m256i) -> Sifted {
        // SAFETY: any 32 bytes are two words.
        let [all, any] = unsafe { transmute::<[__m256i; 2], [[u128; 2]; 2]>([all, any]) };
        Sifted {
            kept,
            all: all[0] & all[1],
            any: any[0] | any[1],
        }
    }

    #[inline(always)]
    fn in_both_halves(self, bytes: &[u8; 16]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the unaligned load reads the 16 bytes of `bytes`.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.as_ptr().cast())) }
    }
}

/// Byte shuffles stay within a half of the register, so each half has its own. Joining them before
/// the store beats storing each, because unaligned stores are what limits the searches.
#[derive(Clone, Copy)]
pub(crate) struct Selection {
    from_low_half: __m128i,
    /// Moved up past the lanes kept from the low half.
    from_high_half: __m256i,
}

/// The shuffle that exchanges the halves of each 128-bit word.
pub const SWAP_HALVES: i32 = 0b01_00_11_10;

macro_rules! binary {
    ($($name:ident => $intrinsic:ident,)*) => {$(
        #[inline(always)]
        fn $name(self, a: __m256i, b: __m256i) -> __m256i {
            // SAFETY: `self` proves AVX2.
            unsafe { $intrinsic(a, b) }
        }
    )*};
}

/// `_mm256_mulhi_epu16`, spelled out: when one operand is the same throughout a loop, the compiler
/// turns the intrinsic into several 32-bit multiplications.
#[target_feature(enable = "avx2")]
#[inline]
fn high_half_of_product(a: __m256i, b: __m256i) -> __m256i {
    let product;
    // SAFETY: one AVX2 instruction, which touches only the registers named.
    unsafe {
        std::arch::asm!(
            "vpmulhuw {product}, {a}, {b}",
            product = lateout(ymm_reg) product,
            a = in(ymm_reg) a,
            b = in(ymm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

/// Spelled out because the compiler would pick `vpermq`, which takes twice as long on AMD's Zen.
#[target_feature(enable = "avx2")]
#[inline]
fn high_half_twice(a: __m256i) -> __m256i {
    let twice;
    // SAFETY: one AVX2 instruction, which touches only the registers named.
    unsafe {
        std::arch::asm!(
            "vperm2i128 {twice}, {a}, {a}, 0x11",
            twice = lateout(ymm_reg) twice,
            a = in(ymm_reg) a,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    twice
}

impl Simd for Avx2 {
    const LANES: usize = 16;

    type Vector = __m256i;
    type Selection = Selection;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found each of these features before it made `self`.
        unsafe { with_avx2(work) }
    }

    binary! {
        and => _mm256_and_si256,
        or => _mm256_or_si256,
        xor => _mm256_xor_si256,
        min => _mm256_min_epu16,
        add => _mm256_add_epi16,
        sub => _mm256_sub_epi16,
        mul_low => _mm256_mullo_epi16,
        mul_high => high_half_of_product,
    }

    #[inline(always)]
    fn splat(self, value: u16) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set1_epi16(value.cast_signed()) }
    }

    #[inline(always)]
    fn load(self, from: &[u16]) -> __m256i {
        // SAFETY: `self` proves AVX2, and the unaligned load reads the 16 values sliced.
        unsafe { _mm256_loadu_si256(from[..16].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m256i, to: &mut [u16]) {
        // SAFETY: `self` proves AVX2, and the unaligned store writes the 16 values sliced.
        unsafe { _mm256_storeu_si256(to[..16].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn without(self, a: __m256i, b: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_andnot_si256(b, a) }
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self, a: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_srli_epi16::<BITS>(a) }
    }

    #[inline(always)]
    fn look_up(self, table: &Lookup, index: __m256i) -> __m256i {
        // A shuffle index with its top bit set gives zero, which blanks the lane's other byte.
        // SAFETY: `self` proves AVX2.
        unsafe {
            let in_low_byte = self.or(index, self.splat(0x8000));
            let in_high_byte = self.or(_mm256_slli_epi16::<8>(index), self.splat(0x0080));
            self.or(
                _mm256_shuffle_epi8(self.in_both_halves(&table.low), in_low_byte),
                _mm256_shuffle_epi8(self.in_both_halves(&table.high), in_high_byte),
            )
        }
    }

    #[inline(always)]
    fn count_ones(self, a: __m256i) -> __m256i {
        let low = self.and(a, self.splat(0x0f0f));
        let high = self.and(self.shift_right::<4>(a), self.splat(0x0f0f));
        let by_byte = self.add(self.count_in_bytes(low), self.count_in_bytes(high));
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_maddubs_epi16(by_byte, self.splat(0x0101)) }
    }

    #[inline(always)]
    fn least(self, a: __m256i) -> u16 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let half = _mm_min_epu16(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a));
            _mm_cvtsi128_si32(_mm_minpos_epu16(half)) as u16
        }
    }

    #[inline(always)]
    fn zero_lanes(self, a: __m256i) -> u32 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let zeros = _mm256_cmpeq_epi16(a, self.splat(0));
            let bytes = _mm_packs_epi16(
                _mm256_castsi256_si128(zeros),
                _mm256_extracti128_si256::<1>(zeros),
            );
            _mm_movemask_epi8(bytes).cast_unsigned()
        }
    }

    #[inline(always)]
    fn lanes_of(self, bits: u32) -> __m256i {
        let own_bit = self.load(&OWN_BIT);
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_cmpeq_epi16(self.and(self.splat(bits as u16), own_bit), own_bit) }
    }

    #[inline(always)]
    fn sift(self, from: &[u128], mask: u128, wanted: u128, to: &mut [u128]) -> Sifted {
        let (pairs, rest) = from.as_chunks::<2>();
        let to = &mut to[..from.len()];
        let mut kept = 0;
        let mut all = self.splat(u16::MAX);
        let mut any = self.splat(0);
        // SAFETY: `self` proves AVX2, and any 16 bytes are a word. Each load reads one pair. No more
        // words are kept than were read, so both stores of a pair fit in `to`.
        unsafe {
            let masks = transmute::<[u128; 2], __m256i>([mask; 2]);
            let wanted = transmute::<[u128; 2], __m256i>([wanted & mask; 2]);
            for pair in pairs {
                let words = _mm256_loadu_si256(pair.as_ptr().cast());
                let right = _mm256_cmpeq_epi64(self.and(words, masks), wanted);
                let keeps = self.and(right, _mm256_shuffle_epi32::<SWAP_HALVES>(right));
                let choice = _mm256_movemask_pd(_mm256_castsi256_pd(keeps)) as usize;
                _mm_storeu_si128(
                    to.as_mut_ptr().add(kept).cast(),
                    _mm256_castsi256_si128(words),
                );
                kept += choice & 1;
                _mm_storeu_si128(
                    to.as_mut_ptr().add(kept).cast(),
                    _mm256_extracti128_si256::<1>(words),
                );
                kept += choice >> 3;
                all = self.without(all, self.without(keeps, words));
                any = self.or(any, self.and(keeps, words));
            }
        }
        self.sifted(kept, all, any).and_then(rest, mask, wanted, to)
    }

    #[inline(always)]
    fn select_nonzero(self, a: __m256i) -> (Selection, usize) {
        // SAFETY: `self` proves AVX2. Packing with zeros leaves the mask only bits 0 to 7 and 16 to
        // 23, so both entries are under 256 and `gap` is at most 16: the loads stay in the table,
        // which has 16 bytes to spare.
        unsafe {
            let zero = self.splat(0);
            let dropped = _mm256_packs_epi16(_mm256_cmpeq_epi16(a, zero), zero);
            let dropped = _mm256_movemask_epi8(dropped).cast_unsigned() as usize;
            let low_entry = dropped % 256 * Packing::ENTRY;
            let high_entry = dropped / ((1 << 16) / Packing::ENTRY);
            let gap = 2 * low_entry.count_ones() as usize;
            let table = PACKING.0.as_ptr();
            let selection = Selection {
                from_low_half: _mm_loadu_si128(table.add(low_entry + Packing::LEAD).cast()),
                from_high_half: _mm256_loadu_si256(table.add(high_entry + gap).cast()),
            };
            (selection, 16 - dropped.count_ones() as usize)
        }
    }

    #[inline(always)]
    fn store_selected(self, selection: Selection, vector: __m256i, to: &mut [u16]) {
        // SAFETY: `self` proves AVX2.
        let packed = unsafe {
            let low = _mm_shuffle_epi8(_mm256_castsi256_si128(vector), selection.from_low_half);
            let high = _mm256_shuffle_epi8(high_half_twice(vector), selection.from_high_half);
            self.or(_mm256_zextsi128_si256(low), high)
        };
        self.store(packed, to);
    }
}

impl Bytes for Avx2 {
    /// A shuffle counts the ones of a nibble.
    const PACKET: usize = 4;
    const REACH: usize = 16;

    binary! {
        add_saturating => _mm256_adds_epu16,
        add_bytes_saturating => _mm256_adds_epu8,
        max_bytes => _mm256_max_epu8,
    }

    #[inline(always)]
    fn count_in_bytes(self, a: __m256i) -> __m256i {
        let by_nibble = self.in_both_halves(&[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]);
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_shuffle_epi8(by_nibble, a) }
    }

    #[inline(always)]
    fn shuffle_bytes(self, a: __m256i, order: &ByteOrder) -> __m256i {
        // SAFETY: `self` proves AVX2, and the load reads the first 32 bytes of `order`.
        unsafe { _mm256_shuffle_epi8(a, _mm256_loadu_si256(order.0.as_ptr().cast())) }
    }

    #[inline(always)]
    fn join_disjoint(self, packet: &[u64], bits: u64, to: &mut [u64]) -> usize {
        // SAFETY: `self` proves AVX2. Each load and store covers the array or the four words sliced.
        unsafe {
            let bits = _mm256_set1_epi64x(bits.cast_signed());
            let words = _mm256_loadu_si256(packet[..4].as_ptr().cast());
            let disjoint = _mm256_cmpeq_epi64(self.and(words, bits), self.splat(0));
            let choice = _mm256_movemask_pd(_mm256_castsi256_pd(disjoint)) as usize;
            let order = _mm256_loadu_si256(WORD_PACKING.0[choice].as_ptr().cast());
            let packed = _mm256_permutevar8x32_epi32(self.or(words, bits), order);
            _mm256_storeu_si256(to[..4].as_mut_ptr().cast(), packed);
            choice.count_ones() as usize
        }
    }

    #[inline(always)]
    fn transpose(self, words: &[u64], starts: &[u32; MAX_BYTES], bits: usize, planes: &mut [u16]) {
        by_zipping(self, words, starts, bits, planes);
    }
}

impl Zipping for Avx2 {
    #[inline(always)]
    fn load_pairs(self, [low, high, ..]: [&[u64; 2]; 4]) -> __m256i {
        // SAFETY: `self` proves AVX2, and each unaligned load reads the 16 bytes of one array.
        unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) }
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, a: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_slli_epi16::<BITS>(a) }
    }

    #[inline(always)]
    fn zip_bytes(self, a: __m256i, b: __m256i) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2.
        unsafe { [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)] }
    }
}
