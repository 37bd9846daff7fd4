//! The assignment of units to pieces.

/// Piece `p` has the units whose index is `p` modulo the number of pieces.
#[derive(Clone, Copy, Debug)]
pub struct Pieces {
    unit_count: u64,
    /// A prime, so that the units of a piece follow no pattern in their numbering.
    piece_count: u64,
}

impl Pieces {
    pub fn new(unit_count: u64, units_per_piece: u64) -> Self {
        Self {
            unit_count,
            piece_count: find_prime_from(unit_count.div_ceil(units_per_piece)),
        }
    }

    pub fn count(self) -> u64 {
        self.piece_count
    }

    pub fn list_units(self, piece: u64) -> impl Iterator<Item = u64> {
        (piece..self.unit_count).step_by(self.piece_count as usize)
    }

    pub fn get_piece(self, unit: u64) -> u64 {
        unit % self.piece_count
    }

    pub fn count_units<'a>(self, pieces: impl IntoIterator<Item = &'a u64>) -> u64 {
        let count_in = |&piece| {
            self.unit_count
                .saturating_sub(piece)
                .div_ceil(self.piece_count)
        };
        pieces.into_iter().map(count_in).sum()
    }
}

/// Returns the smallest prime that is at least `min`.
fn find_prime_from(min: u64) -> u64 {
    let is_prime =
        |number: &u64| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    (min.max(2)..).find(is_prime).expect("primes are unbounded")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_hold_each_unit_once() {
        for (unit_count, units_per_piece) in [(0, 4), (1, 4), (100, 4), (6144, 8)] {
            let pieces = Pieces::new(unit_count, units_per_piece);
            let all: Vec<u64> = (0..pieces.count()).collect();
            let mut units: Vec<u64> = all
                .iter()
                .flat_map(|&piece| pieces.list_units(piece))
                .collect();
            units.sort_unstable();
            assert_eq!(units, Vec::from_iter(0..unit_count));
            assert_eq!(pieces.count_units(&all), unit_count);
        }
    }
}
