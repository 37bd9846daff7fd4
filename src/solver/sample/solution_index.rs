//! Every solution of a problem, by its index in lexicographic order.
//!
//! A long list would take too much memory, so only every `stride`-th solution is stored, and a short search finds
//! those between.

use std::ops::ControlFlow::{Break, Continue};

use crate::board::{OpenBoard, Problem};
use crate::engine::backtrack::Backtrack;
use crate::engine::fewest::Harvest;
use crate::solver::list::{Chunks, Listing};
use crate::solver::{Solver, choice};
use crate::types::Error;
use crate::util::{Cancelled, Random, Watch};

/// That is at most 40 MB.
const MAX_STORED: usize = 1 << 21;

pub struct SolutionIndex {
    open: OpenBoard,
    /// Finds the solutions between the stored ones, if there are any.
    search: Option<Backtrack>,
    /// The open rows of each `stride`-th solution, one after another.
    stored: Vec<u8>,
    stride: usize,
    solution_count: usize,
}

impl SolutionIndex {
    pub fn empty() -> Self {
        Self::from_solutions(OpenBoard::new(&Problem::new(0)), &Harvest::default())
    }

    pub fn from_solutions(open: OpenBoard, all: &Harvest) -> Self {
        Self {
            stored: all.sorted(open.size()),
            open,
            search: None,
            stride: 1,
            solution_count: all.solutions as usize,
        }
    }

    pub fn from_listing(solver: &Solver, problem: &Problem) -> Result<Self, Error> {
        let mut chunks = Chunks::new(
            solver,
            problem,
            choice::lister(solver.engine, problem)?,
            Listing::default(),
            None,
        )?;
        let mut all = Self::from_solutions(chunks.open().clone(), &Harvest::default());
        while let Some(chunk) = chunks.next()? {
            let first = all.solution_count.next_multiple_of(all.stride) - all.solution_count;
            (first..chunk.boards())
                .step_by(all.stride)
                .for_each(|offset| all.stored.extend(chunk.board(offset)));
            all.solution_count += chunk.boards();
            if all.solution_count / all.stride > MAX_STORED {
                all.stored = all
                    .stored
                    .chunks(all.open.size())
                    .step_by(2)
                    .flatten()
                    .copied()
                    .collect();
                all.stride *= 2;
            }
        }
        Ok(Self {
            search: (all.stride > 1).then(|| Backtrack::new(&all.open)),
            ..all
        })
    }

    pub fn is_empty(&self) -> bool {
        self.solution_count == 0
    }

    /// Returns the row of every column's queen.
    pub fn draw_solution(
        &self,
        problem: &Problem,
        random: &mut Random,
        watch: &Watch,
    ) -> Result<Vec<u32>, Cancelled> {
        let queens = self.get_solution(random.below(self.solution_count), watch)?;
        Ok(problem.completed(&self.open.columns, self.open.start(&queens)))
    }

    fn get_solution(&self, index: usize, watch: &Watch) -> Result<Vec<u8>, Cancelled> {
        let size = self.open.size();
        let mut offset = index % self.stride;
        let mut solution = self.stored[index / self.stride * size..][..size].to_vec();
        let Some(search) = self.search.as_ref().filter(|_| offset > 0) else {
            return Ok(solution);
        };
        for prefix in search.after(&solution, 0) {
            search.visit(&prefix, watch, |queens| {
                solution.copy_from_slice(queens);
                offset -= 1;
                if offset == 0 { Break(()) } else { Continue(()) }
            })?;
            if offset == 0 {
                break;
            }
        }
        Ok(solution)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unstored_solution_is_found_by_index() {
        let whole = SolutionIndex::from_listing(&Solver::new(), &Problem::new(9)).unwrap();
        let stored = whole
            .stored
            .chunks(9)
            .step_by(8)
            .flatten()
            .copied()
            .collect();
        let thinned = SolutionIndex {
            search: Some(Backtrack::new(&whole.open)),
            open: whole.open.clone(),
            stored,
            stride: 8,
            solution_count: 352,
        };
        assert!(
            (0..whole.solution_count).all(|index| thinned.get_solution(index, &Watch::new())
                == whole.get_solution(index, &Watch::new()))
        );
        assert_eq!(whole.solution_count, 352);
    }
}
