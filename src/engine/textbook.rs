//! The tutorial's algorithm, as plain as it can be: a matrix, columns from the left, rows from the
//! top, and a scan of the row and both diagonals. It shares no search code with the other engines,
//! which are tested against it.

use std::ops::ControlFlow::{self, Break, Continue};

use crate::board::{Problem, Step};
use crate::scheme::textbook::TextbookUnits;
use crate::search::{CountingEngine, Sample, Sampler, UnitCounter};
use crate::types::Square;
use crate::util::{Cancelled, Watch};

/// The columns by whose queens progress is reported.
const LEADING_COLUMNS: usize = 3;

#[derive(Clone)]
pub struct Textbook {
    problem: Problem,
    /// The columns to fill.
    columns: usize,
    /// Whether the problem lets a queen stand on each square, by row and column.
    allowed: Vec<Vec<bool>>,
    has_queen: Vec<Vec<bool>>,
    rows: Vec<u32>,
    has_begun: bool,
}

impl Textbook {
    /// The largest side, which bounds the matrix and the depth of the recursion.
    pub const MAX_SIDE: u32 = 128;

    pub fn new(problem: &Problem) -> Self {
        let side = problem.side() as usize;
        let is_allowed =
            |square| !problem.is_blocked(square) && fixed_attacker(problem, square).is_none();
        let row = |row| {
            (0..problem.side())
                .map(|column| is_allowed(Square::new(row, column)))
                .collect()
        };
        let allowed = (0..problem.side()).map(row).collect();
        let has_queen = vec![vec![false; side]; side];
        Self {
            problem: problem.clone(),
            columns: side,
            allowed,
            has_queen,
            rows: Vec::new(),
            has_begun: false,
        }
    }

    /// Tells `hear` of every step of the search, until it breaks.
    pub fn trace(
        mut self,
        watch: &Watch,
        mut hear: impl FnMut(Step) -> ControlFlow<()>,
    ) -> Result<(), Cancelled> {
        let _ = self.fill::<true>(0, watch, &mut hear);
        watch.check()
    }

    /// Goes on to the next solution, and gives the row of each column's queen. `placed` hears of each
    /// queen on the way.
    pub fn next(
        &mut self,
        watch: &Watch,
        mut placed: impl FnMut(Square),
    ) -> Result<Option<&[u32]>, Cancelled> {
        let mut hear = |step: Step| match step {
            Step::Solution(_) => Break(()),
            Step::Place(queen) => {
                placed(queen);
                Continue(())
            }
            _ => Continue(()),
        };
        let mut is_found = !std::mem::replace(&mut self.has_begun, true)
            && self.fill::<false>(0, watch, &mut hear).is_break();
        while !is_found && let Some(row) = self.remove() {
            is_found = self.fill::<false>(row + 1, watch, &mut hear).is_break();
        }
        watch.check()?;
        Ok(is_found.then_some(&self.rows))
    }

    /// The first solution, with the leading queens reported as the frontier.
    pub fn first(mut self, watch: &Watch) -> Result<Option<Vec<u32>>, Cancelled> {
        let leading = LEADING_COLUMNS.max(self.columns / 3);
        let mut start = Vec::new();
        let report = |Square { row, column }| {
            if (column as usize) < leading {
                start.splice(column as usize.., [row]);
                watch.set_frontier(start.clone(), 0);
            }
        };
        Ok(self.next(watch, report)?.map(<[u32]>::to_vec))
    }

    /// Starts the watch on a list, in which each start of a board counts as an equal share of the work.
    pub fn start_list(&self, watch: &Watch) -> Result<(), Cancelled> {
        let mut starts = Self {
            columns: self.columns.min(LEADING_COLUMNS),
            ..self.clone()
        };
        watch.start(starts.count(watch)? as u64 + 1, 0);
        Ok(())
    }

    pub fn next_in_list(&mut self, watch: &Watch) -> Result<Option<&[u32]>, Cancelled> {
        self.next(watch, |queen| {
            if queen.column as usize + 1 == LEADING_COLUMNS {
                watch.advance(1);
            }
        })
    }

    fn count(&mut self, watch: &Watch) -> Result<u128, Cancelled> {
        let mut boards = 0;
        let _ = self.fill::<false>(0, watch, &mut |step| {
            boards += u128::from(matches!(step, Step::Solution(_)));
            Continue(())
        });
        watch.check().map(|()| boards)
    }

    /// Naming an attacker takes longer than finding a square unsafe, so only a trace hears of rejects.
    fn fill<const REJECTS: bool>(
        &mut self,
        from_row: usize,
        watch: &Watch,
        hear: &mut impl FnMut(Step) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if watch.is_cancelled() {
            return Break(());
        }
        let column = self.rows.len();
        if column == self.columns {
            return hear(Step::Solution(&self.rows));
        }
        for row in from_row..self.allowed.len() {
            let square = Square::new(row as u32, column as u32);
            if self.allowed[row][column] && self.placed_attacker(row, column).is_none() {
                self.place(row);
                hear(Step::Place(square))?;
                self.fill::<REJECTS>(0, watch, hear)?;
                self.remove();
                hear(Step::Remove(square))?;
            } else if REJECTS {
                hear(Step::Reject {
                    square,
                    by: self.attacker(square),
                })?;
            }
        }
        Continue(())
    }

    fn place(&mut self, row: usize) {
        self.has_queen[row][self.rows.len()] = true;
        self.rows.push(row as u32);
    }

    fn remove(&mut self) -> Option<usize> {
        let row = self.rows.pop()? as usize;
        self.has_queen[row][self.rows.len()] = false;
        Some(row)
    }

    /// Queens stand only in the columns to the left, so only those are scanned.
    #[inline]
    fn placed_attacker(&self, row: usize, column: usize) -> Option<(usize, usize)> {
        let leftwards = || (0..column).rev();
        let has_queen = |&(r, c): &(usize, usize)| self.has_queen[r][c];
        (leftwards().map(|c| (row, c)).find(has_queen))
            .or_else(|| (0..row).rev().zip(leftwards()).find(has_queen))
            .or_else(|| {
                (row + 1..self.allowed.len())
                    .zip(leftwards())
                    .find(has_queen)
            })
    }

    fn attacker(&self, square: Square) -> Option<Square> {
        let placed = self.placed_attacker(square.row as usize, square.column as usize);
        let placed = placed.map(|(row, column)| Square::new(row as u32, column as u32));
        placed
            .or_else(|| fixed_attacker(&self.problem, square))
            .filter(|_| !self.problem.is_blocked(square))
    }
}

fn fixed_attacker(problem: &Problem, square: Square) -> Option<Square> {
    problem.queens().iter().copied().find(|&queen| {
        let down = queen.row.abs_diff(square.row);
        let across = queen.column.abs_diff(square.column);
        queen != square && (down == 0 || across == 0 || down == across)
    })
}

impl CountingEngine for Textbook {
    fn create_counter(&self) -> UnitCounter<'_> {
        let units = TextbookUnits {
            board_size: self.columns,
        };
        let mut board = self.clone();
        Box::new(move |unit, watch| {
            while board.remove().is_some() {}
            for (column, row) in units.list_rows(unit).enumerate() {
                if !board.allowed[row][column] || board.placed_attacker(row, column).is_some() {
                    return Ok(0);
                }
                board.place(row);
            }
            Ok(board.count(watch)?)
        })
    }

    fn create_sampler(&self) -> Sampler<'_> {
        let unit_count = TextbookUnits {
            board_size: self.columns,
        }
        .count();
        let mut count_unit = self.create_counter();
        Box::new(move |random, watch| {
            let subtotal = count_unit(random.below(unit_count as usize) as u64, watch)?;
            Ok(Sample {
                has_work: subtotal > 0,
                weight: unit_count as f64,
            })
        })
    }
}

/// Every solution, as the row of each column's queen.
#[cfg(test)]
pub fn solutions(problem: &Problem) -> Vec<Vec<u32>> {
    let mut search = Textbook::new(problem);
    let watch = Watch::new();
    std::iter::from_fn(|| search.next(&watch, drop).unwrap().map(<[u32]>::to_vec)).collect()
}
