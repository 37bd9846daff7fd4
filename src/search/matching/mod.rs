//! What the rows and columns alone say of a board.
//!
//! The queens of a solution pair each open column with an open row, on a free square. Whether that can be
//! done is a question of bipartite matching, which is easy where the search is not. A square that is in no
//! such matching can hold no queen, and the others fall into *components* (Dulmage and Mendelsohn):
//!
//! ```text
//! - a a -      With the centre blocked, the middle columns need both outer rows.
//! b x x b      So the corners are free, but not *usable*,
//! b x x b      and a queen on a can swap rows only with another on a.
//! - a a -
//! ```

mod components;
mod diagonals;
mod pairs;

use crate::board::{OpenBoard, Vacant};
use crate::util::{Cancelled, Mask, Watch};

pub struct Matching {
    /// The open row of each open column.
    pub rows: Vec<u32>,
    pub component_of_column: Vec<u32>,
    component_of_row: Vec<u32>,
}

impl Matching {
    /// `None` if there is no matching, and so no solution.
    pub fn new(board: &impl Vacant, watch: &Watch) -> Result<Option<Self>, Cancelled> {
        let queens = board.columns().len();
        let can_pair = |column, row| board.is_free(row, column);
        let Some(pairs) = pairs::pair_off(queens, queens, queens, can_pair, watch)? else {
            return Ok(None);
        };
        // Every column has found a partner, so the pairs are in the columns' order.
        let rows: Vec<u32> = pairs.iter().map(|&(_, row)| row).collect();
        let can_take_row_of = |column, other: usize| board.is_free(rows[other] as usize, column);
        let component_of_column = components::components(queens, can_take_row_of, watch)?;
        let mut component_of_row = vec![0; queens];
        for (&row, &component) in rows.iter().zip(&component_of_column) {
            component_of_row[row as usize] = component;
        }
        Ok(Some(Self {
            rows,
            component_of_column,
            component_of_row,
        }))
    }

    /// Whether some matching has this square.
    pub fn can_use(&self, board: &impl Vacant, row: usize, column: usize) -> bool {
        self.component_of_row[row] == self.component_of_column[column] && board.is_free(row, column)
    }

    /// Any board, with only its usable squares free.
    pub fn usable<'a>(&'a self, board: &'a impl Vacant) -> impl Vacant {
        Usable {
            board,
            matching: self,
        }
    }

    /// The same as a board of its own.
    pub fn narrow(&self, open: &OpenBoard) -> OpenBoard {
        let usable = |column: usize| {
            u128::of(
                open.free[column]
                    .members()
                    .filter(|&row| self.can_use(open, row, column)),
            )
        };
        OpenBoard {
            free: (0..open.size()).map(usable).collect(),
            ..open.clone()
        }
    }
}

struct Usable<'a, B> {
    board: &'a B,
    matching: &'a Matching,
}

impl<B: Vacant> Vacant for Usable<'_, B> {
    fn side(&self) -> u32 {
        self.board.side()
    }

    fn rows(&self) -> &[u32] {
        self.board.rows()
    }

    fn columns(&self) -> &[u32] {
        self.board.columns()
    }

    fn is_free(&self, row: usize, column: usize) -> bool {
        self.matching.can_use(self.board, row, column)
    }
}

/// Whether the free squares are too few or too crowded. `false` proves nothing.
pub fn is_hopeless(board: &impl Vacant, watch: &Watch) -> Result<bool, Cancelled> {
    Matching::new(board, watch)?.map_or(Ok(true), |matching| matching.lacks_diagonals(board, watch))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;
    use crate::util::Random;

    /// Marks the squares of every matching that starts with `rows`.
    fn mark_all(open: &OpenBoard, rows: &mut Vec<usize>, usable: &mut [u128]) {
        let Some(free) = open.free.get(rows.len()) else {
            return rows
                .iter()
                .zip(usable)
                .for_each(|(row, usable)| *usable |= 1 << row);
        };
        for row in (free & !u128::of(rows.iter().copied())).members() {
            rows.push(row);
            mark_all(open, rows, usable);
            rows.pop();
        }
    }

    #[test]
    fn the_usable_squares_are_those_of_all_matchings() {
        let mut random = Random::new(1);
        let mut narrowed = 0;
        for _ in 0..1000 {
            let mut open = OpenBoard::new(&Problem::new(7));
            open.free
                .fill_with(|| u128::of((0..7).filter(|_| random.below(5) < 2)));
            let mut usable = vec![0; 7];
            mark_all(&open, &mut Vec::new(), &mut usable);
            let matching = Matching::new(&open, &Watch::new()).unwrap();
            assert_eq!(
                matching.map_or(vec![0; 7], |matching| matching.narrow(&open).free),
                usable
            );
            narrowed += usize::from(usable[0] != 0 && usable != open.free);
        }
        assert!(narrowed > 200, "{narrowed}");
    }
}
