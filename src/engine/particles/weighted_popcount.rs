//! The sum of the weights of a word's bits in a few instructions, where adjacent bits cost alike.
//!
//! Each 16 bits share a weight. The four counts of ones stand in the word's quarters, the weights in
//! reverse order, and the top quarter of their product is the sum:
//!
//! ```text
//! counts      c3 c2 c1 c0
//! weights     p0 p1 p2 p3      product: (c0 p0 + c1 p1 + c2 p2 + c3 p3) ...
//! ```

use crate::util::Mask;

const QUARTER: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct WeightedPopcount(u64);

impl WeightedPopcount {
    /// With no higher weight, the sum for 64 bits fits a quarter.
    pub const MAX_WEIGHT: f32 = 1023.0;

    /// Each quarter gets the mean weight of those of its bits that have one, rounded to at least 1.
    pub fn new(weight: impl Fn(usize) -> Option<f32>) -> Self {
        let mean = |quarter: usize| {
            let weights = (QUARTER * quarter..QUARTER * (quarter + 1)).filter_map(&weight);
            let (sum, count) = weights.fold((0.0, 0.0), |(sum, count), weight| {
                (sum + weight, count + 1.0)
            });
            ((sum / count + 0.5) as u64).clamp(1, Self::MAX_WEIGHT as u64)
        };
        Self((0..4).fold(0, |weights, quarter| weights << QUARTER | mean(quarter)))
    }

    #[inline(always)]
    pub fn sum(self, word: u64) -> u32 {
        (count_quarter_ones(word).wrapping_mul(self.0) >> (3 * QUARTER)) as u32
    }

    #[inline(always)]
    pub fn of(self, bit: usize) -> u32 {
        u32::from((self.0 >> (QUARTER * (3 - bit / QUARTER))) as u16)
    }

    /// With the bits' weights laid end to end, the bit at `at`, and its weight.
    #[inline(always)]
    pub fn find(self, word: u64, at: u32) -> (usize, u32) {
        let counts = count_quarter_ones(word);
        let mut quarter = 0;
        let mut before = 0;
        for end in 1..4 {
            let up_to =
                ((counts & u64::below(QUARTER * end)).wrapping_mul(self.0) >> (3 * QUARTER)) as u32;
            (quarter, before) = if up_to <= at {
                (end, up_to)
            } else {
                (quarter, before)
            };
        }
        let weight = self.of(QUARTER * quarter);
        let bits = (0..(at - before) / weight)
            .fold(word >> (QUARTER * quarter), |bits, _| bits.without_lowest());
        (QUARTER * quarter + bits.lowest(), weight)
    }
}

/// The number of ones in each quarter.
#[inline(always)]
fn count_quarter_ones(word: u64) -> u64 {
    let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
    let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    let bytes = (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f;
    (bytes + (bytes >> 8)) & 0x00ff_00ff_00ff_00ff
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::Random;

    #[test]
    fn sum_and_find_match_a_bit_loop() {
        let mut random = Random::new(1);
        for round in 0..200 {
            let word = if round == 0 {
                u64::MAX
            } else {
                u64::of((0..64).filter(|_| random.below(4) <= round % 4))
            };
            let by_quarter = [(); 4].map(|()| {
                if round == 0 {
                    1023
                } else {
                    1 + random.below(40)
                }
            });
            let weights = WeightedPopcount::new(|bit| Some(by_quarter[bit / 16] as f32));
            let expected: Vec<_> = word
                .members()
                .flat_map(|bit| vec![(bit, by_quarter[bit / 16] as u32); by_quarter[bit / 16]])
                .collect();
            assert!(
                (0..weights.sum(word))
                    .map(|at| weights.find(word, at))
                    .eq(expected)
            );
        }
    }
}
