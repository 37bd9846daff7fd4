//! A particle as the free rows of every open column, as backtracking holds a state.
//!
//! Its size depends on the queens left and not on the board size. It also shows how constrained every later
//! column is, which gives a good completion estimate on any board.

use std::ops::ControlFlow::Continue;

use super::run::ParticleModel;
use crate::board::OpenBoard;
use crate::engine::backtrack::AtWidth;
use crate::scheme::prefix::sort_columns_by_domain;
use crate::search::Cost;
use crate::simd::Backend;
use crate::util::Mask;

pub struct Masks<M, const WIDTH: usize> {
    open: OpenBoard,
    search: AtWidth<M, WIDTH>,
    backend: Backend,
}

impl<M: Mask, const WIDTH: usize> Masks<M, WIDTH> {
    pub fn new(open: &OpenBoard, backend: Backend) -> Self {
        let open = sort_columns_by_domain(open);
        Self {
            search: AtWidth::new(&open),
            open,
            backend,
        }
    }
}

impl<M: Mask, const WIDTH: usize> ParticleModel for Masks<M, WIDTH> {
    type State = [M; WIDTH];

    fn columns(&self) -> &[u32] {
        &self.open.columns
    }

    fn start(&self) -> Self::State {
        self.search.after(&[])
    }

    #[inline]
    fn total_odds(&self, free: &Self::State, step: usize) -> u32 {
        free[step].size() as u32
    }

    #[inline]
    fn pick(&self, free: &Self::State, step: usize, at: u32) -> (usize, u32) {
        (
            (0..at)
                .fold(free[step], |rows, _| rows.without_lowest())
                .lowest(),
            1,
        )
    }

    #[inline]
    fn place(&self, free: &mut Self::State, step: usize, row: usize) {
        self.search.place(free, step, row);
    }

    type CompletionBuffer = ();

    fn complete(
        &self,
        free: &Self::State,
        step: usize,
        (): &mut (),
        mut visit: impl FnMut(&dyn Fn() -> Vec<u32>),
    ) {
        let _ = self
            .search
            .visit_from(*free, &[0; WIDTH][..step], &mut || true, &mut |queens| {
                visit(&|| self.open.start(&queens[step..]));
                Continue(())
            });
    }

    fn row(&self, choice: usize) -> u32 {
        self.open.rows[choice]
    }

    fn get_choice(&self, _: usize, row: u32) -> (usize, u32) {
        (self.open.open_rows(&[row])[0].into(), 1)
    }

    fn cost_of_step(&self) -> Cost {
        Cost(30) + Cost(size_of::<Self::State>() as u64 / 8)
    }

    /// If the later columns did not interfere, the completions would be the product of their free rows.
    /// A row that no column can take any more leaves none.
    fn estimate_completions(
        &self,
        states: &[Self::State],
        step: usize,
        completion_estimates: &mut Vec<f64>,
    ) {
        let columns = self.open.size();
        completion_estimates.clear();
        // Only for the instruction that counts ones. The products are the same on every kernel.
        self.backend.enter(
            #[inline(always)]
            || {
                for free in states {
                    let mut rows = free[step];
                    let mut product = 1.0;
                    for &later in &free[step + 1..columns] {
                        rows |= later;
                        product *= f64::from(later.size() as u32);
                    }
                    completion_estimates.push(if rows.size() < columns - step {
                        0.0
                    } else {
                        product
                    });
                }
            },
        );
    }
}
