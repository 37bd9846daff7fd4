//! Into how many slices the sets of even columns are divided.

/// Slices keep a unit of a large count short, at the price of emptier SIMD lanes.
pub const MAX_SLICE_COUNT: usize = 16;

/// How soon the slice count grows with the number of queens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slicing {
    /// That of `split-1`.
    Fine,
    /// That of `split-2`, which leaves a unit enough column sets to fill the bit planes.
    Coarse,
}

impl Slicing {
    pub fn get_slice_count(self, queen_count: usize) -> usize {
        let max_unsliced_half = match self {
            Self::Fine => 6,
            Self::Coarse => 10,
        };
        (1 << (queen_count / 2).saturating_sub(max_unsliced_half)).min(MAX_SLICE_COUNT)
    }

    /// Pieces take about as long under either slicing.
    pub fn get_units_per_piece(self, queen_count: usize) -> u64 {
        (64 * self.get_slice_count(queen_count) / Self::Fine.get_slice_count(queen_count)).max(8)
            as u64
    }
}
