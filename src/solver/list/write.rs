//! A list as text.

use std::io::Write;
use std::ops::ControlFlow::{Break, Continue};

use super::chunks::Chunks;
use super::{Listing, solutions};
use crate::board::{Board, Problem};
use crate::format::{Pen, Sheet, Style};
use crate::solver::Solver;
use crate::types::{Engine, Error, Format};

impl Solver {
    /// Writes the boards in order as they are found, and returns their number. If there is no
    /// solution, it writes what the format says for that.
    ///
    /// # Errors
    ///
    /// [`Error::Write`] if `out` fails, an error if the format can't hold the boards, and otherwise
    /// as for [`Solver::list`].
    pub fn write_list(
        &self,
        problem: &Problem,
        listing: Listing,
        style: Style,
        out: &mut impl Write,
    ) -> Result<u64, Error> {
        let lister = solutions::admit(self, problem, listing)?;
        let mut boards = 0;
        style.admit(problem.side())?;
        let mut write = |text: &[u8]| {
            out.write_all(text)
                .and_then(|()| out.flush())
                .map_err(Error::Write)
        };
        if style.format == Format::Svg {
            Sheet::admit_list(problem, listing.limit)?;
            let mut sheet = Sheet::default();
            self.try_list(problem, listing, |board| sheet.add(problem, board))?;
            boards = sheet.write(out)?;
        } else if problem.side() <= Pen::MAX_SIDE && lister.engine != Engine::Textbook {
            // The workers make the text of small boards, and so share its cost.
            let pen = Pen::new(style, problem, self.order);
            let mut chunks = Chunks::new(
                self,
                &problem.by_columns(self.order),
                lister,
                listing,
                Some(pen),
            )?;
            while let Some(chunk) = chunks.next()? {
                write(
                    &chunk.bytes[if boards == 0 {
                        style.separator().len()
                    } else {
                        0
                    }..],
                )?;
                boards += chunk.boards() as u64;
            }
        } else {
            self.try_list(problem, listing, |board| {
                let separator = if boards == 0 { "" } else { style.separator() };
                boards += 1;
                let written = out
                    .write_all(separator.as_bytes())
                    .and_then(|()| style.put(problem, board, out));
                written.and_then(|()| out.flush()).map_err(Error::Write)
            })?;
        }
        if boards == 0 && listing.limit != Some(0) {
            style.write_none(problem, self.order, out)?;
        }
        out.flush().map_err(Error::Write)?;
        Ok(boards)
    }

    fn try_list(
        &self,
        problem: &Problem,
        listing: Listing,
        mut visit: impl FnMut(&Board) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.list(problem, listing, |board| {
            outcome = visit(board);
            if outcome.is_ok() {
                Continue(())
            } else {
                Break(())
            }
        })?;
        outcome
    }
}
