//! A placement as one word, with a bit for each diagonal that it uses.
//!
//! A colour has only every other diagonal, and one that is a corner square alone needs no bit. So 61
//! bits do at N = 32.

use crate::engine::split::colour::{Colour, ColourBoard};
use crate::types::{Direction, Square};
use crate::util::Mask;

/// The bits of a square's two diagonals. A corner has its one diagonal twice.
pub type DiagonalBits = [u8; 2];

pub struct Squares {
    /// By row and half column. A square that is not free has none.
    diagonals: Vec<[Option<DiagonalBits>; 16]>,
    /// The number of bits that diagonals take.
    pub bits: usize,
}

impl Squares {
    pub fn new(board: &ColourBoard) -> Self {
        let side = board.free.len();
        let parity = usize::from(board.colour == Colour::Black);
        let mut numbered = Vec::new();
        let mut bit_of = |diagonal: (Direction, usize)| {
            let known = numbered.iter().position(|&other| other == diagonal);
            known.unwrap_or_else(|| {
                numbered.push(diagonal);
                numbered.len() - 1
            }) as u8
        };
        let mut diagonals = vec![[None; 16]; side];
        for (row, free) in board.free.iter().enumerate() {
            let is_odd = (row + parity) % 2;
            for half in [free.even, free.odd][is_odd].members() {
                let square = Square::new(row as u32, (2 * half + is_odd) as u32);
                let [rising, falling] = [Direction::Rising, Direction::Falling]
                    .map(|way| (way, square.line(way, side as u32)));
                let is_corner = |(_, line): (Direction, usize)| line == 0 || line == 2 * side - 2;
                let own = |one, other| if is_corner(one) { other } else { one };
                diagonals[row][half] =
                    Some([own(rising, falling), own(falling, rising)].map(&mut bit_of));
            }
        }
        Self {
            diagonals,
            bits: numbered.len(),
        }
    }

    #[inline(always)]
    pub fn diagonals(&self, row: u8, half_column: usize) -> Option<DiagonalBits> {
        self.diagonals[usize::from(row)][half_column % 16]
    }

    /// The word of a queen on the square, if it is free.
    #[inline(always)]
    pub fn queen(&self, row: u8, half_column: usize) -> Option<u64> {
        self.diagonals(row, half_column)
            .map(|[rising, falling]| 1 << rising | 1 << falling)
    }
}
