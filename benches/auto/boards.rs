//! The partial boards of the sweep.

use queens::{Problem, Solver, Square};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

#[derive(Clone, Copy, Debug)]
enum Fixed {
    Scattered,
    AtLeftEdge,
    AtRightEdge,
    /// The start of the first board, which leaves the tightest boards of all.
    GreedyStart,
}

#[derive(Clone, Copy, Debug)]
enum Blocked {
    Percent(u64),
    /// All but about seven squares in each line.
    Sparse,
    /// All that lie far from the main diagonal.
    OutsideBand,
    /// Those whose row and column are both odd.
    Odd,
}

impl Blocked {
    fn has(self, Square { row, column }: Square, side: u32, random: &mut impl Rng) -> bool {
        match self {
            Self::Percent(percent) => random.next_u64() % 100 < percent,
            Self::Sparse => random.next_u64() % u64::from(side) >= 7,
            Self::OutsideBand => row.abs_diff(column) > 2 * side / 3,
            Self::Odd => row % 2 == 1 && column % 2 == 1,
        }
    }
}

/// Each with its name.
pub fn sweep(seed: u64) -> Vec<(String, Problem)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut boards = Vec::new();
    let mut add = |side, left, fixed, blocked| {
        let name = format!("side {side}, {left} left, {fixed:?}, {blocked:?}");
        let board = board(side, left, fixed, blocked, &mut random);
        boards.extend(board.map(|board| (name, board)));
    };
    for side in [20, 24, 32, 48, 64, 96, 128] {
        for left in [12, 18, 21, 24, 30, side / 2 + 8, side - 2] {
            for fixed in [
                Fixed::Scattered,
                Fixed::AtLeftEdge,
                Fixed::AtRightEdge,
                Fixed::GreedyStart,
            ] {
                for percent in [0, 2, 50] {
                    add(side, left, fixed, Blocked::Percent(percent));
                }
            }
        }
        for left in [side, side - 2] {
            for blocked in [Blocked::Sparse, Blocked::OutsideBand, Blocked::Odd] {
                add(side, left, Fixed::Scattered, blocked);
            }
        }
    }
    boards
}

fn board(
    side: u32,
    left: u32,
    fixed: Fixed,
    blocked: Blocked,
    random: &mut impl Rng,
) -> Option<Problem> {
    let solution = match fixed {
        Fixed::GreedyStart if side > 64 => return None,
        Fixed::GreedyStart => queens::first(side),
        _ => Solver::new().random(&Problem::new(side), random.next_u64()),
    };
    let mut queens: Vec<Square> = solution.ok()??.squares().collect();
    match fixed {
        Fixed::Scattered => queens.sort_by_cached_key(|_| random.next_u64()),
        Fixed::AtRightEdge => queens.reverse(),
        Fixed::AtLeftEdge | Fixed::GreedyStart => {}
    }
    queens.truncate(side.checked_sub(left)? as usize);
    let squares = (0..side * side).map(|square| Square::new(square / side, square % side));
    let squares =
        squares.filter(|&square| blocked.has(square, side, random) && !queens.contains(&square));
    let problem = Problem::new(side).with_blocked(squares).ok()?;
    problem.with_queens(queens).ok()
}

/// The board under each rotation and reflection but the identity.
pub fn other_images(problem: &Problem) -> impl Iterator<Item = Problem> {
    let last = problem.side() - 1;
    (1..8).map(move |image| {
        let flipped = |line: u32, bit: u32| if image & bit == 0 { line } else { last - line };
        let moved = |square: &Square| {
            let row = flipped(square.row, 1);
            let column = flipped(square.column, 2);
            if image & 4 == 0 {
                Square::new(row, column)
            } else {
                Square::new(column, row)
            }
        };
        Problem::new(problem.side())
            .with_blocked(problem.blocked().iter().map(moved))
            .and_then(|image| image.with_queens(problem.queens().iter().map(moved)))
            .expect("an image stays on the board")
    })
}
