//! Operations for bit planes, which see a vector as bytes. `docs/planes.md` explains the words used.

use super::{MAX_LANES, Simd};

/// The most bytes that any back end's vector has.
pub(crate) const MAX_BYTES: usize = 2 * MAX_LANES;

/// The most words that any back end's packet has.
pub(crate) const MAX_PACKET: usize = 8;

/// For each byte of a vector, the byte that [`Bytes::shuffle_bytes`] puts there.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct ByteOrder(pub [u8; MAX_BYTES]);

/// A back end's operations on bytes, and on *packets* of 64-bit words.
pub(crate) trait Bytes: Simd {
    /// The bytes of a vector.
    const BYTES: usize = 2 * Self::LANES;
    /// The words of a packet, and so the bits of a byte that a plane uses: 4 or 8.
    const PACKET: usize;
    /// A shuffle moves bytes only within stretches of this length.
    const REACH: usize;

    fn add_saturating(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add_bytes_saturating(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max_bytes(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The ones in each byte, for bytes of [`Bytes::PACKET`] bits.
    fn count_in_bytes(self, a: Self::Vector) -> Self::Vector;
    /// Each index is under [`Bytes::REACH`], and counts from the start of its own stretch.
    fn shuffle_bytes(self, a: Self::Vector, order: &ByteOrder) -> Self::Vector;

    /// The even bytes and the odd bytes, each as lanes.
    #[inline(always)]
    fn widen(self, a: Self::Vector) -> [Self::Vector; 2] {
        [self.and(a, self.splat(0x00ff)), self.shift_right::<8>(a)]
    }

    /// Puts `word | bits` at the start of `to` for each word of a packet that has none of `bits`,
    /// and counts them. `to` must have room for a whole packet.
    #[inline(always)]
    fn join_disjoint(self, packet: &[u64], bits: u64, to: &mut [u64]) -> usize {
        let to = &mut to[..Self::PACKET];
        let mut kept = 0;
        for &word in &packet[..Self::PACKET] {
            to[kept] = word | bits;
            kept += usize::from(word & bits == 0);
        }
        kept
    }

    /// Makes a vector in `planes` for each of the low `bits` of a word. Byte `i` of it has a one
    /// for each word that lacks this bit, in the packet that starts at `words[starts[i]]`.
    ///
    /// Each start must have [`MAX_PACKET`] words from it on, and `planes` room for 64 vectors.
    fn transpose(self, words: &[u64], starts: &[u32; MAX_BYTES], bits: usize, planes: &mut [u16]);
}
