//! The AVX-512 back end: thirty-two lanes, and an instruction that packs them.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::avx2::{Avx2, SWAP_HALVES};
use super::{Lookup, Sifted, Simd};

/// Proof that the CPU has AVX-512 with its byte and word instructions, and GFNI.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("gfni");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

/// The byte permutation that moves nothing, two bytes to a lane.
const IDENTITY: [u16; 32] = {
    let mut lanes = [0; _];
    let mut lane = 0;
    while lane < lanes.len() {
        lanes[lane] = u16::from_le_bytes([2 * lane as u8, 2 * lane as u8 + 1]);
        lane += 1;
    }
    lanes
};

macro_rules! binary {
    ($($name:ident => $intrinsic:ident,)*) => {$(
        #[inline(always)]
        fn $name(self, a: __m512i, b: __m512i) -> __m512i {
            // SAFETY: `self` proves AVX-512.
            unsafe { $intrinsic(a, b) }
        }
    )*};
}

// It comes after the macro, which it uses.
mod bytes;

/// `_mm512_mulhi_epu16`, spelled out for the reason given in the AVX2 back end.
#[target_feature(enable = "avx512f,avx512bw")]
#[inline]
fn high_half_of_product(a: __m512i, b: __m512i) -> __m512i {
    let product;
    // SAFETY: one AVX-512 instruction, which touches only the registers named.
    unsafe {
        std::arch::asm!(
            "vpmulhuw {product}, {a}, {b}",
            product = lateout(zmm_reg) product,
            a = in(zmm_reg) a,
            b = in(zmm_reg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    product
}

impl Simd for Avx512 {
    const LANES: usize = 32;

    type Vector = __m512i;
    /// A byte permutation: packing it once and applying it is cheaper than packing each array.
    type Selection = __m512i;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(
            enable = "avx512f,avx512bw,avx512vl,avx512bitalg,avx512vbmi,avx512vbmi2,gfni,bmi1,bmi2,lzcnt,popcnt"
        )]
        #[inline(never)]
        fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found each of these features before it made `self`.
        unsafe { with_avx512(work) }
    }

    binary! {
        and => _mm512_and_si512,
        or => _mm512_or_si512,
        xor => _mm512_xor_si512,
        min => _mm512_min_epu16,
        add => _mm512_add_epi16,
        sub => _mm512_sub_epi16,
        mul_low => _mm512_mullo_epi16,
        mul_high => high_half_of_product,
    }

    #[inline(always)]
    fn splat(self, value: u16) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_set1_epi16(value.cast_signed()) }
    }

    #[inline(always)]
    fn load(self, from: &[u16]) -> __m512i {
        // SAFETY: `self` proves AVX-512, and the unaligned load reads the 32 values sliced.
        unsafe { _mm512_loadu_si512(from[..32].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i, to: &mut [u16]) {
        // SAFETY: `self` proves AVX-512, and the unaligned store writes the 32 values sliced.
        unsafe { _mm512_storeu_si512(to[..32].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn without(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_andnot_si512(b, a) }
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self, a: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_srl_epi16(a, _mm_cvtsi32_si128(BITS)) }
    }

    #[inline(always)]
    fn look_up(self, table: &Lookup, index: __m512i) -> __m512i {
        // Each lane asks for byte `index` and, above it, byte `16 + index`.
        let wanted = self.or(self.mul_low(index, self.splat(0x0101)), self.splat(0x1000));
        // SAFETY: `self` proves AVX-512, and the load reads the 32 bytes of `table`.
        unsafe {
            let bytes = _mm256_loadu_si256(std::ptr::from_ref(table).cast());
            _mm512_permutexvar_epi8(wanted, _mm512_zextsi256_si512(bytes))
        }
    }

    #[inline(always)]
    fn count_ones(self, a: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_popcnt_epi16(a) }
    }

    #[inline(always)]
    fn least(self, a: __m512i) -> u16 {
        // SAFETY: `self` proves AVX-512.
        self.0.least(unsafe {
            _mm256_min_epu16(_mm512_castsi512_si256(a), _mm512_extracti64x4_epi64::<1>(a))
        })
    }

    #[inline(always)]
    fn zero_lanes(self, a: __m512i) -> u32 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_testn_epi16_mask(a, a) }
    }

    #[inline(always)]
    fn lanes_of(self, bits: u32) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_movm_epi16(bits) }
    }

    #[inline(always)]
    fn sift(self, from: &[u128], mask: u128, wanted: u128, to: &mut [u128]) -> Sifted {
        const WORDS: usize = 4;
        let to = &mut to[..from.len()];
        let mut kept = 0;
        // SAFETY: `self` proves AVX-512, and any 16 bytes are a word. Each load and store is masked
        // to the length of its group, and no more words are kept than were read, so that many fit
        // in `to` after those kept.
        unsafe {
            let mask = _mm512_broadcast_i32x4(transmute::<u128, __m128i>(mask));
            let wanted = _mm512_broadcast_i32x4(transmute::<u128, __m128i>(wanted));
            let mut all = self.splat(u16::MAX);
            let mut any = self.splat(0);
            for group in from.chunks(WORDS) {
                // Masks have a bit for each half of a word.
                let present = ((1_u32 << (2 * group.len())) - 1) as u8;
                let words = _mm512_maskz_loadu_epi64(present, group.as_ptr().cast());
                let wrong = self.and(self.xor(words, wanted), mask);
                let wrong = self.or(wrong, _mm512_shuffle_epi32::<SWAP_HALVES>(wrong));
                let keeps = _mm512_mask_testn_epi64_mask(present, wrong, wrong);
                let packed = _mm512_mask_compress_epi64(words, keeps, words);
                _mm512_mask_storeu_epi64(to.as_mut_ptr().add(kept).cast(), present, packed);
                all = _mm512_mask_and_epi64(all, keeps, all, words);
                any = _mm512_mask_or_epi64(any, keeps, any, words);
                kept += keeps.count_ones() as usize / 2;
            }
            let all = _mm256_and_si256(
                _mm512_castsi512_si256(all),
                _mm512_extracti64x4_epi64::<1>(all),
            );
            let any = _mm256_or_si256(
                _mm512_castsi512_si256(any),
                _mm512_extracti64x4_epi64::<1>(any),
            );
            self.0.sifted(kept, all, any)
        }
    }

    #[inline(always)]
    fn select_nonzero(self, a: __m512i) -> (__m512i, usize) {
        let identity = self.load(&IDENTITY);
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let kept = _mm512_test_epi16_mask(a, a);
            // Merging, not zeroing: on AMD's Zen the zeroing form waits for its destination.
            (
                _mm512_mask_compress_epi16(identity, kept, identity),
                kept.count_ones() as usize,
            )
        }
    }

    #[inline(always)]
    fn store_selected(self, selection: __m512i, vector: __m512i, to: &mut [u16]) {
        // SAFETY: `self` proves AVX-512.
        self.store(unsafe { _mm512_permutexvar_epi8(selection, vector) }, to);
    }
}
