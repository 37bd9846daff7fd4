//! [`Bytes::transpose`] for a back end that has no instruction to transpose bits.

// Vectors must stay out of closures, which would be compiled without the back end's instructions.
#![allow(clippy::needless_range_loop)]

use super::{Bytes, MAX_BYTES, MAX_PACKET};

/// The operations that it takes.
pub trait Zipping: Bytes {
    /// Two words for each sixteen bytes of a vector. Any further pairs are not read.
    fn load_pairs(self, pairs: [&[u64; 2]; MAX_BYTES / 16]) -> Self::Vector;
    /// `a << BITS`, for `BITS` from 1 to 15.
    fn shift_left<const BITS: i32>(self, a: Self::Vector) -> Self::Vector;
    /// The bytes of `a` and `b` by turns: the first eight of each sixteen, and the last eight.
    fn zip_bytes(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
}

/// A packet, as pairs of words.
type Packet<'a> = &'a [[u64; 2]; MAX_PACKET / 2];

#[inline(always)]
pub fn by_zipping<B: Zipping>(
    simd: B,
    words: &[u64],
    starts: &[u32; MAX_BYTES],
    bits: usize,
    planes: &mut [u16],
) {
    let mut packets: [Packet; MAX_BYTES] = [&[[0; 2]; _]; _];
    for (packet, &start) in packets.iter_mut().zip(&starts[..B::BYTES]) {
        let pairs = words[start as usize..][..MAX_PACKET].as_chunks().0;
        *packet = pairs.try_into().expect("the length is right");
    }
    let mut by_word = [[simd.splat(0); 8]; MAX_PACKET];
    for pair in 0..B::PACKET / 2 {
        [by_word[2 * pair], by_word[2 * pair + 1]] = gather_bytes(simd, &packets, pair);
    }

    let planes = &mut planes[..64 * B::LANES];
    let in_use = simd.splat(if B::PACKET == 8 { 0xffff } else { 0x0f0f });
    for byte in 0..bits.div_ceil(8).min(8) {
        let mut rows = [simd.splat(0); 8];
        for word in 0..B::PACKET {
            rows[word] = by_word[word][byte];
        }
        swap_corners::<B, 1>(simd, &mut rows, 0x5555);
        swap_corners::<B, 2>(simd, &mut rows, 0x3333);
        if B::PACKET == 8 {
            swap_corners::<B, 4>(simd, &mut rows, 0x0f0f);
        } else {
            for bit in 0..4 {
                rows[4 + bit] = simd.shift_right::<4>(rows[bit]);
            }
        }
        for bit in 0..8 {
            let plane = &mut planes[(8 * byte + bit) * B::LANES..];
            simd.store(simd.without(in_use, rows[bit]), plane);
        }
    }
}

/// For each word of a pair, eight vectors: the first byte of that word in all packets, and so on.
///
/// Four rounds of zipping transpose sixteen vectors of sixteen bytes. The first parts the two words.
#[inline(always)]
fn gather_bytes<B: Zipping>(
    simd: B,
    packets: &[Packet; MAX_BYTES],
    pair: usize,
) -> [[B::Vector; 8]; 2] {
    let pairs = |first: usize| std::array::from_fn(|nth| &packets[first + 16 * nth][pair]);
    let mut words = [[simd.splat(0); 8]; 2];
    for i in 0..8 {
        let a = simd.load_pairs(pairs(i));
        let b = simd.load_pairs(pairs(i + 8));
        [words[0][i], words[1][i]] = simd.zip_bytes(a, b);
    }
    for word in &mut words {
        *word = zipped(simd, zipped(simd, zipped(simd, *word)));
    }
    words
}

#[inline(always)]
fn zipped<B: Zipping>(simd: B, vectors: [B::Vector; 8]) -> [B::Vector; 8] {
    let mut zipped = vectors;
    for i in 0..4 {
        [zipped[2 * i], zipped[2 * i + 1]] = simd.zip_bytes(vectors[i], vectors[i + 4]);
    }
    zipped
}

/// In each square of bits whose side is twice `SIDE`, swaps the two corners off the diagonal.
#[inline(always)]
fn swap_corners<B: Zipping, const SIDE: i32>(simd: B, rows: &mut [B::Vector; 8], low_bits: u16) {
    for upper in 0..B::PACKET {
        if upper & SIDE as usize == 0 {
            let lower = upper + SIDE as usize;
            let differing = simd.xor(simd.shift_right::<SIDE>(rows[upper]), rows[lower]);
            let differing = simd.and(differing, simd.splat(low_bits));
            rows[upper] = simd.xor(rows[upper], simd.shift_left::<SIDE>(differing));
            rows[lower] = simd.xor(rows[lower], differing);
        }
    }
}
