//! Whether the diagonals are enough. The queens of a solution pair off the lines of any two directions, just
//! as they do the rows and columns.

use super::Matching;
use super::pairs::pair_off;
use crate::board::Vacant;
use crate::types::{Direction, Square};
use crate::util::{Cancelled, Watch};

/// Diagonals with no free square take the square of the side to rule out, and a larger board rarely lacks any.
const MAX_SIDE: u32 = 512;

impl Matching {
    /// Whether the usable squares lie on too few diagonals. `false` proves nothing.
    pub fn lacks_diagonals(&self, board: &impl Vacant, watch: &Watch) -> Result<bool, Cancelled> {
        let side = board.side();
        if side > MAX_SIDE {
            return Ok(false);
        }
        let queens = board.columns().len();
        let index = |square: Square| (square.row * side + square.column) as usize;
        let mut is_usable = vec![false; side.pow(2) as usize];
        let mut lines = [(); 4].map(|()| vec![false; 2 * side as usize]);
        for column in 0..queens {
            for row in (0..queens).filter(|&row| self.can_use(board, row, column)) {
                let square = board.square(row, column);
                is_usable[index(square)] = true;
                for direction in Direction::ALL {
                    lines[direction as usize][square.line(direction, side)] = true;
                }
            }
        }
        let lines = lines
            .map(|is_live| Vec::from_iter((0..2 * side).filter(|&line| is_live[line as usize])));

        for other in [Direction::Rising, Direction::Falling] {
            for &one in &Direction::ALL[..other as usize] {
                let ones = &lines[one as usize];
                let others = &lines[other as usize];
                let can_pair = |a: usize, b: usize| {
                    crossing((one, ones[a]), (other, others[b]), side)
                        .is_some_and(|square| is_usable[index(square)])
                };
                if pair_off(queens, ones.len(), others.len(), can_pair, watch)?.is_none() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// The square on two lines, whose directions are in the order of [`Direction::ALL`].
fn crossing(one: (Direction, u32), other: (Direction, u32), side: u32) -> Option<Square> {
    let a = i64::from(one.1);
    let b = i64::from(other.1);
    let last = i64::from(side) - 1;
    let (row, column) = match (one.0, other.0) {
        (Direction::Row, Direction::Column) => (a, b),
        (Direction::Row, Direction::Rising) => (a, b - a),
        (Direction::Row, _) => (a, a + last - b),
        (Direction::Column, Direction::Rising) => (b - a, a),
        (Direction::Column, _) => (b + a - last, a),
        _ if (a + b - last) % 2 == 0 => ((a + b - last) / 2, (a - b + last) / 2),
        _ => return None,
    };
    let is_on_board = |line| (0..=last).contains(&line);
    (is_on_board(row) && is_on_board(column)).then(|| Square::new(row as u32, column as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_cross_where_their_square_is() {
        for square in (0..49).map(|square| Square::new(square / 7, square % 7)) {
            let lines =
                Direction::ALL.map(|direction| (direction, square.line(direction, 7) as u32));
            for (index, &one) in lines.iter().enumerate() {
                assert!(
                    lines[index + 1..]
                        .iter()
                        .all(|&other| crossing(one, other, 7) == Some(square))
                );
            }
        }
    }
}
