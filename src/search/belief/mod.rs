//! Belief propagation, which guides the hunt of `triangles` and the particles on a tight board.
//!
//! A square is known only by its four lines. The lines of each direction have numbers under 64 times `WORDS`.

mod beliefs;
mod partial;

pub use beliefs::{Belief, Beliefs, ByLine};
pub use partial::Partial;

/// Columns, rows, rising lines and falling lines.
pub const DIRECTIONS: usize = 4;
pub const COLUMN: usize = 0;
pub const ROW: usize = 1;
pub const RISING: usize = 2;
pub const FALLING: usize = 3;

/// A square, as its line in each direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing<const WORDS: usize>([u16; DIRECTIONS]);

impl<const WORDS: usize> Crossing<WORDS> {
    pub fn new(lines: [usize; DIRECTIONS]) -> Self {
        debug_assert!(lines.iter().all(|&line| line < 64 * WORDS));
        Self(lines.map(|line| line as u16))
    }

    /// The remainder changes nothing; it lets the compiler drop the bounds checks.
    #[inline(always)]
    pub fn line(self, direction: usize) -> usize {
        usize::from(self.0[direction]) % (64 * WORDS)
    }
}
