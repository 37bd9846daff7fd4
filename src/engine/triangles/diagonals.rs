//! The diagonals of one triangle, and sets of them.
//!
//! A diagonal has four numbers, each for one purpose. Say that a class has the live rising lines
//! 20, 22 and 23, and that its triangle of 3 queens has the live falling lines 4 and 7:
//!
//! ```text
//!                                                         rising        falling
//! its value, row + column or |row - column|, for sums     20  22  23    4    7
//! a `Diagonal`: its bit in `Diagonals`, for sets          0   1   2     128  129
//! a `LineId`: after the 6 rows and columns, for a cover   6   7   8     134  135
//! its bit in a word, if a search tracks it, for sifting       1              0
//! ```

use super::budget::Family;
use crate::search::cover::LineId;
use crate::util::{Mask, WideSet};

/// The most lines in a family that has sets. The falling ones' bits come after the rising ones'.
pub const MAX_LINES: usize = u128::BITS as usize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Diagonal(usize);

impl Diagonal {
    pub const COUNT: usize = 2 * MAX_LINES;

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT).map(Self)
    }

    pub fn rising(family: &Family, value: i64) -> Self {
        Self(family.index_of(value))
    }

    /// A class with too many rising lines for a set has its falling ones after those, and can only
    /// be searched without sets.
    pub fn falling(family: &Family, value: i64, rising: &Family) -> Self {
        Self(MAX_LINES.max(rising.lines.len()) + family.index_of(value))
    }

    pub fn of_line(line: LineId, queens: usize) -> Self {
        Self(line.index() - 2 * queens)
    }

    pub fn line(self, queens: usize) -> LineId {
        LineId::new(2 * queens + self.0)
    }

    pub fn index(self) -> usize {
        self.0
    }
}

/// Each by its [index](Diagonal::index).
pub type Diagonals = WideSet<4>;

pub const ALL_RISING: Diagonals = joined(u128::MAX, 0);

/// Bit `i` of each set stands for line `i` of its family.
pub const fn joined(rising: u128, falling: u128) -> Diagonals {
    WideSet([
        rising as u64,
        (rising >> u64::BITS) as u64,
        falling as u64,
        (falling >> u64::BITS) as u64,
    ])
}

/// Gathers the tracked diagonals of a set into one word, a byte at a time.
pub struct Tracked(Vec<(usize, [u128; 256])>);

impl Tracked {
    /// Bit `i` of a word will stand for `diagonals[i]`.
    pub fn new(diagonals: &[Diagonal]) -> Self {
        let place_of = |bit: usize| {
            diagonals
                .iter()
                .position(|&tracked| tracked == Diagonal(bit))
        };
        let table = |byte: usize| {
            let mut table = [0; 256];
            for value in 1..256_u16 {
                table[usize::from(value)] = match value.without_lowest() {
                    0 => place_of(8 * byte + value.lowest()).map_or(0, u128::single),
                    rest => table[usize::from(rest)] | table[usize::from(value ^ rest)],
                };
            }
            (byte, table)
        };
        Self(
            (0..Diagonal::COUNT / 8)
                .filter(|&byte| diagonals.iter().any(|Diagonal(bit)| bit / 8 == byte))
                .map(table)
                .collect(),
        )
    }

    pub fn word(&self, set: Diagonals) -> u128 {
        let bytes = set.0.map(u64::to_le_bytes);
        self.0.iter().fold(0, |word, (byte, table)| {
            word | table[usize::from(bytes.as_flattened()[*byte])]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::Random;

    #[test]
    fn a_word_has_the_tracked_diagonals_of_its_set() {
        let mut random = Random::new(1);
        let mut diagonals = Vec::from_iter(Diagonal::all());
        for count in 0..=u128::BITS as usize {
            random.shuffle(&mut diagonals);
            let set = Diagonals::of((0..Diagonal::COUNT).filter(|_| random.below(2) == 0));
            let expected = u128::of((0..count).filter(|&bit| set.has(diagonals[bit].index())));
            assert_eq!(Tracked::new(&diagonals[..count]).word(set), expected);
        }
    }
}
