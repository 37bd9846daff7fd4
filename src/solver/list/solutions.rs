//! A list as boards, one at a time.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use super::Listing;
use super::chunks::Chunks;
use super::maker::Chunk;
use crate::board::{Board, Problem, Symmetry};
use crate::engine::textbook::Textbook;
use crate::solver::Solver;
use crate::solver::choice::{self, Lister};
use crate::types::{Engine, Error};
use crate::util::Watch;

/// The iterator of [`Solver::solutions`].
///
/// It ends early only if the solver's [`Watch`] is cancelled.
/// [`Solutions::finish`] tells whether that happened.
#[must_use]
pub struct Solutions {
    source: Origin,
    board: Board,
}

enum Origin {
    Chunks {
        chunks: Box<Chunks>,
        chunk: Chunk,
        taken: usize,
    },
    Textbook {
        search: Box<Textbook>,
        listing: Listing,
        given: u64,
        watch: Watch,
    },
    Ended(Result<(), Error>),
}

pub fn admit(solver: &Solver, problem: &Problem, listing: Listing) -> Result<Lister, Error> {
    let lister = choice::lister(solver.engine, problem)?;
    solver.backend()?;
    if listing.unique && !problem.is_empty() {
        Err(Error::UniqueNeedsEmptyBoard)
    } else {
        Ok(lister)
    }
}

impl Solutions {
    pub(super) fn new(solver: &Solver, problem: &Problem, listing: Listing) -> Result<Self, Error> {
        let lister = admit(solver, problem, listing)?;
        let problem = &*problem.by_columns(solver.order);
        let source = if lister.engine != Engine::Textbook {
            let chunks = Box::new(Chunks::new(solver, problem, lister, listing, None)?);
            Origin::Chunks {
                chunks,
                chunk: Chunk::default(),
                taken: 0,
            }
        } else if solver.is_hopeless(problem)? {
            Origin::Ended(Ok(()))
        } else {
            let search = Box::new(Textbook::new(problem));
            let watch = solver.watch.clone();
            search.start_list(&watch)?;
            Origin::Textbook {
                search,
                listing,
                given: 0,
                watch,
            }
        };
        Ok(Self {
            source,
            board: Board::new(solver.order, problem.fixed_rows()),
        })
    }

    /// Stops the work, and gives the error that ended the boards early, if one did.
    ///
    /// # Errors
    ///
    /// [`Error::Cancelled`] if the list was cut short.
    pub fn finish(self) -> Result<(), Error> {
        if let Origin::Ended(outcome) = self.source {
            outcome
        } else {
            Ok(())
        }
    }

    /// Lends each board, which spares a copy of it.
    pub(super) fn visit(
        mut self,
        visit: &mut impl FnMut(&Board) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        while self.advance()? && visit(&self.board).is_continue() {}
        Ok(())
    }

    /// Tells whether `board` now holds the next one.
    #[inline]
    fn advance(&mut self) -> Result<bool, Error> {
        match &mut self.source {
            Origin::Chunks {
                chunks,
                chunk,
                taken,
            } => {
                if *taken == chunk.boards() {
                    let Some(next) = chunks.next()? else {
                        return Ok(false);
                    };
                    *chunk = next;
                    *taken = 0;
                }
                chunks
                    .open()
                    .fill(chunk.board(*taken), self.board.stored_mut());
                *taken += 1;
                Ok(true)
            }
            Origin::Textbook {
                search,
                listing,
                given,
                watch,
            } => {
                while Some(*given) != listing.limit
                    && let Some(rows) = search.next_in_list(watch)?
                {
                    if !listing.unique || Symmetry::leave_first(rows) {
                        self.board.stored_mut().copy_from_slice(rows);
                        *given += 1;
                        watch.set_boards(*given);
                        return Ok(true);
                    }
                }
                watch.advance_to(u64::MAX);
                Ok(false)
            }
            Origin::Ended(_) => Ok(false),
        }
    }
}

impl Iterator for Solutions {
    type Item = Board;

    fn next(&mut self) -> Option<Board> {
        match self.advance() {
            Ok(true) => return Some(self.board.clone()),
            _ if matches!(self.source, Origin::Ended(_)) => {}
            outcome => self.source = Origin::Ended(outcome.map(drop)),
        }
        None
    }
}

impl FusedIterator for Solutions {}

/// The iterator of [`Solver::try_solutions`]. An error is its last item.
#[derive(Debug)]
#[must_use]
pub struct TrySolutions(pub(super) Solutions);

impl Iterator for TrySolutions {
    type Item = Result<Board, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let Self(solutions) = self;
        let advanced = solutions.advance();
        if let Ok(true) = advanced {
            return Some(Ok(solutions.board.clone()));
        }
        solutions.source = Origin::Ended(Ok(()));
        advanced.err().map(Err)
    }
}

impl FusedIterator for TrySolutions {}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions")
            .field("side", &self.board.side())
            .finish_non_exhaustive()
    }
}
