//! The lines of both triangles in one numbering, of 256 lines in each direction.

use crate::engine::triangles::triangle::{Half, Spot};
use crate::search::belief::{COLUMN, Crossing, ROW};
use crate::util::WideSet;

pub const WORDS: usize = 4;

/// A set of lines of one direction.
pub type LineSet = WideSet<WORDS>;

pub fn crossing_of(spot: Spot, half: Half) -> Crossing<WORDS> {
    let falling = falling_line(spot.falling(half), half);
    Crossing::new([spot.column.into(), spot.row.into(), spot.rising(), falling])
}

pub fn spot_of(square: Crossing<WORDS>) -> Spot {
    Spot {
        column: square.line(COLUMN) as u8,
        row: square.line(ROW) as u8,
    }
}

/// The lower triangle's falling lines come after the upper one's.
pub fn falling_line(value: usize, half: Half) -> usize {
    value + if half == Half::Lower { 128 } else { 0 }
}
