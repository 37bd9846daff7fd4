//! The AVX-512 back end's operations for bit planes: 64 bytes of eight bits each.

// Vectors must stay out of closures, which would be compiled without the back end's instructions.
#![allow(clippy::needless_range_loop)]

use std::arch::x86_64::*;

use super::Avx512;
use crate::simd::{ByteOrder, Bytes, MAX_BYTES, Simd};

/// Transposes a vector as eight words of eight bytes.
const BYTES_TRANSPOSED: ByteOrder = {
    let mut order = [0; _];
    let mut byte = 0;
    while byte < order.len() {
        order[byte] = (byte % 8 * 8 + byte / 8) as u8;
        byte += 1;
    }
    ByteOrder(order)
};

impl Avx512 {
    #[inline(always)]
    fn load_packet(self, words: &[u64]) -> __m512i {
        // SAFETY: `self` proves AVX-512, and the unaligned load reads the eight words sliced.
        unsafe { _mm512_loadu_si512(words[..8].as_ptr().cast()) }
    }

    /// Transposes each word as eight bytes of eight bits, and inverts it. The order of the bits in
    /// each byte of the result is reversed, which no count can tell.
    #[inline(always)]
    fn bits_transposed_and_inverted(self, a: __m512i) -> __m512i {
        const UNIT_MATRIX: u64 = 0x8040_2010_0804_0201;
        // SAFETY: `self` proves AVX-512 and GFNI.
        unsafe {
            let unit = _mm512_set1_epi64(UNIT_MATRIX.cast_signed());
            _mm512_gf2p8affine_epi64_epi8::<0xff>(unit, a)
        }
    }

    /// Transposes eight vectors of eight words.
    #[inline(always)]
    fn words_transposed(self, rows: [__m512i; 8]) -> [__m512i; 8] {
        const EVEN_QUARTERS: i32 = 0b10_00_10_00;
        const ODD_QUARTERS: i32 = 0b11_01_11_01;
        let mut from = rows;
        let mut to = rows;
        // SAFETY: `self` proves AVX-512.
        unsafe {
            for i in 0..4 {
                to[i] = _mm512_unpacklo_epi64(from[2 * i], from[2 * i + 1]);
                to[i + 4] = _mm512_unpackhi_epi64(from[2 * i], from[2 * i + 1]);
            }
            for _ in 0..2 {
                from = to;
                for i in 0..4 {
                    to[i] = _mm512_shuffle_i64x2::<EVEN_QUARTERS>(from[2 * i], from[2 * i + 1]);
                    to[i + 4] = _mm512_shuffle_i64x2::<ODD_QUARTERS>(from[2 * i], from[2 * i + 1]);
                }
            }
        }
        to
    }
}

impl Bytes for Avx512 {
    const PACKET: usize = 8;
    const REACH: usize = 64;

    binary! {
        add_saturating => _mm512_adds_epu16,
        add_bytes_saturating => _mm512_adds_epu8,
        max_bytes => _mm512_max_epu8,
    }

    #[inline(always)]
    fn count_in_bytes(self, a: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_popcnt_epi8(a) }
    }

    #[inline(always)]
    fn shuffle_bytes(self, a: __m512i, order: &ByteOrder) -> __m512i {
        // SAFETY: `self` proves AVX-512, and the load reads the 64 bytes of `order`.
        unsafe { _mm512_permutexvar_epi8(_mm512_loadu_si512(order.0.as_ptr().cast()), a) }
    }

    #[inline(always)]
    fn join_disjoint(self, packet: &[u64], bits: u64, to: &mut [u64]) -> usize {
        let words = self.load_packet(packet);
        // SAFETY: `self` proves AVX-512, and the unaligned store writes the eight words sliced.
        unsafe {
            let bits = _mm512_set1_epi64(bits.cast_signed());
            let disjoint = _mm512_testn_epi64_mask(words, bits);
            let joined = self.or(words, bits);
            let packed = _mm512_mask_compress_epi64(joined, disjoint, joined);
            _mm512_storeu_si512(to[..8].as_mut_ptr().cast(), packed);
            disjoint.count_ones() as usize
        }
    }

    #[inline(always)]
    fn transpose(self, words: &[u64], starts: &[u32; MAX_BYTES], bits: usize, planes: &mut [u16]) {
        // For each byte of a word and each eight packets: a word for each bit, a byte for each packet.
        let mut by_byte = [[self.splat(0); 8]; 8];
        for (eighth, starts) in starts.as_chunks::<8>().0.iter().enumerate() {
            let mut packets = [self.splat(0); 8];
            for i in 0..8 {
                let start = starts[i] as usize;
                let packet = self.load_packet(&words[start..start + 8]);
                packets[i] = self.shuffle_bytes(packet, &BYTES_TRANSPOSED);
            }
            let bytes = self.words_transposed(packets);
            for byte in 0..8 {
                by_byte[byte][eighth] = bytes[byte];
            }
        }
        let planes = &mut planes[..64 * Self::LANES];
        for byte in 0..bits.div_ceil(8).min(8) {
            let mut eighths = by_byte[byte];
            for eighth in &mut eighths {
                let bits = self.bits_transposed_and_inverted(*eighth);
                *eighth = self.shuffle_bytes(bits, &BYTES_TRANSPOSED);
            }
            let by_bit = self.words_transposed(eighths);
            for bit in 0..8 {
                self.store(by_bit[bit], &mut planes[(8 * byte + bit) * Self::LANES..]);
            }
        }
    }
}
