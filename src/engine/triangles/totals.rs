//! What the sums know of a set of lines.

/// The size, sum, sum of squares and number of odd lines of a set, packed so that totals add.
///
/// At most 128 lines under 256 have a sum under 2^16 and a sum of squares under 2^24.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Totals(pub u64);

impl Totals {
    fn new(size: usize, sum: i64, squares: i64, odd: i64) -> Self {
        Self((size as u64) << 48 | (sum as u64) << 32 | (squares as u64) << 8 | odd as u64)
    }

    pub fn of_line(line: i64) -> Self {
        Self::new(1, line, line * line, line % 2)
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    pub fn size_and_sum(self) -> (usize, i64) {
        ((self.0 >> 48) as usize, i64::from((self.0 >> 32) as u16))
    }

    pub fn squares(self) -> i64 {
        i64::from(self.0 as u32 >> 8)
    }

    pub fn odd(self) -> i64 {
        i64::from(self.0 as u8)
    }
}
