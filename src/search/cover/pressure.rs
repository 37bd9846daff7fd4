//! Chooses the line to branch on near the top of a tight board's tree, where a good choice saves the most.
//!
//! A required line's queen is equally likely on each of its free squares, which gives each square a chance.
//! The *pressure* on a line is the sum of its squares' chances. A queen on lines under high pressure takes
//! squares that others need, and so has a small tree below it. The line whose squares have the least of
//! such trees together is taken, though it may not have the fewest squares.

use std::ops::Range;

use super::layout::{Block, Layout, LineId};
use crate::util::Mask;

/// The free squares for which this pays. With fewer the tree is too small, and with more it is either
/// beyond any search or full of solutions.
pub const SQUARES: Range<usize> = 235..600;

/// What one choice costs, in states.
pub const WORK: u64 = 30;

/// A tree shrinks by about e to the power of this, for each unit of pressure on a queen's lines.
const SHRINKING: f32 = 0.6;

#[derive(Clone, Copy, Default)]
struct Line {
    chance_of_square: f32,
    pressure: f32,
    trees: f32,
}

#[derive(Default)]
pub struct Pressure {
    lines: Vec<Line>,
    squares: Vec<[LineId; 4]>,
}

impl Pressure {
    /// The lane of the required line to branch on. The layout tracks no lines.
    #[inline(always)]
    pub fn least(&mut self, layout: &Layout, state: &[Block]) -> Option<usize> {
        let Self { lines, squares } = self;
        lines.clear();
        lines.resize(layout.lines(), Line::default());
        squares.clear();
        for (index, lane) in layout
            .lanes
            .iter()
            .enumerate()
            .filter(|(_, lane)| lane.squares > 0)
        {
            let free = layout.squares(state, index);
            lines[lane.line.index()].chance_of_square = 1.0 / free.size() as f32;
            // Each square is in one column.
            if lane.line.index() < layout.queens {
                let slots = &layout.slots[lane.first_slot as usize..];
                free.members()
                    .for_each(|square| squares.push(slots[square].candidate.lines));
            }
        }
        for square in &*squares {
            let chance = lines[square[0].index()].chance_of_square
                + lines[square[1].index()].chance_of_square;
            square
                .iter()
                .for_each(|line| lines[line.index()].pressure += chance);
        }
        for square in &*squares {
            let tree = 1.0
                / growth(
                    SHRINKING
                        * square
                            .iter()
                            .map(|line| lines[line.index()].pressure)
                            .sum::<f32>(),
                );
            square[..2]
                .iter()
                .for_each(|line| lines[line.index()].trees += tree);
        }
        let mut best = f32::INFINITY;
        let mut best_lane = None;
        for (index, lane) in layout.lanes.iter().enumerate() {
            let trees = lines[lane.line.index()].trees;
            if lane.squares > 0 && 0.0 < trees && trees < best {
                best = trees;
                best_lane = Some(index);
            }
        }
        best_lane
    }
}

/// Roughly e to the power of `x`, and the same on every machine.
#[inline(always)]
fn growth(x: f32) -> f32 {
    (0..3).fold(1.0 + x / 8.0, |power, _| power * power)
}
