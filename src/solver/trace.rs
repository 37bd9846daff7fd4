//! The tutorial's search, step by step.

use std::ops::ControlFlow;

use super::{Solver, choice};
use crate::board::{Problem, Step};
use crate::engine::textbook::Textbook;
use crate::types::{Engine, Error, Square, limits};

impl Solver {
    /// Tells `hear` of each step that the `textbook` engine takes, until it breaks. The search goes
    /// on past a solution, to the last. It takes no step in a line that has a fixed queen.
    ///
    /// ```
    /// use std::ops::ControlFlow::{Break, Continue};
    /// use queens::{Problem, Solver, Step, Tally};
    ///
    /// let mut tally = Tally::default();
    /// Solver::new().trace(&Problem::new(8), |step| {
    ///     tally.add(step);
    ///     if let Step::Solution(_) = step { Break(()) } else { Continue(()) }
    /// })?;
    /// assert_eq!((tally.tried, tally.placed), (876, 113));
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] above [`limits::TRACE`](crate::limits::TRACE), [`Error::EngineCannot`]
    /// for another engine than `textbook`, or [`Error::Cancelled`].
    pub fn trace(
        &self,
        problem: &Problem,
        mut hear: impl FnMut(Step) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        limits::TRACE.admit(problem.side())?;
        if !matches!(self.engine, Engine::Auto | Engine::Textbook) {
            return Err(choice::cannot(self.engine, "show its steps"));
        }
        self.watch.start(0, 0);
        let true_square = |square: Square| self.order.square(square.column, square.row);
        let problem = problem.by_columns(self.order);
        let is_fixed = |square: Square| {
            problem
                .queens()
                .iter()
                .any(|queen| queen.column == square.column)
        };
        Ok(Textbook::new(&problem).trace(&self.watch, |step| {
            hear(match step {
                Step::Place(square) | Step::Remove(square) if is_fixed(square) => {
                    return ControlFlow::Continue(());
                }
                // A fixed queen is rejected only if another attacks her, which is worth telling.
                Step::Reject { square, .. } if is_fixed(square) && !problem.has_queen(square) => {
                    return ControlFlow::Continue(());
                }
                Step::Place(square) => Step::Place(true_square(square)),
                Step::Reject { square, by } => Step::Reject {
                    square: true_square(square),
                    by: by.map(true_square),
                },
                Step::Remove(square) => Step::Remove(true_square(square)),
                Step::Solution(_) => step,
            })
        })?)
    }
}
