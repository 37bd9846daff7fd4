//! The public iterator over the boards of a text.

use std::fmt;
use std::io::Read;

use super::document::Document;
use super::lenient::LenientParser;
use super::parsed::{Event, OutOfRange, ParsedBoard};
use super::source::Source;
use super::strict::StrictParser;
use crate::board::Problem;
use crate::types::{Base, Error, Fault, Format, Order, ReadError, ReadFault};

/// Reads the `matrix`, `line`, `grid`, `squares`, `json` and `chess` formats, and the notations of other
/// programs, in UTF-8 or UTF-16.
///
/// As an iterator it yields boards to check, in memory independent of their number, and ends at the first error.
///
/// ```
/// use queens::{Reader, Solver};
///
/// let puzzle = Reader::new(".x..\n....\n....\n....\n".as_bytes()).problem(None)?;
/// assert_eq!(Solver::new().count(&puzzle)?.boards, 1);
///
/// for board in Reader::new("2 4 1 3\n[3, 1, 4, 2]\n".as_bytes()) {
///     assert_eq!(board?.fault(), None);
/// }
/// # Ok::<(), queens::Error>(())
/// ```
pub struct Reader<R> {
    source: Source<R>,
    strict: StrictParser,
    lenient: LenientParser,
    document: Document,
    is_finished: bool,
}

/// The result of checking one board, from [`Reader::verdicts`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The board, without any queen whose position is out of range.
    pub board: Problem,
    /// Why the board is not a solution, or `None` if it is one.
    pub fault: Option<Fault>,
    /// The `id` field of a JSON object, as JSON text.
    pub id: Option<String>,
}

impl<R: Read> Reader<R> {
    /// Reads lists by columns and from 1, and rejects one that may count from 0.
    pub fn new(input: R) -> Self {
        let mut document = Document::default();
        document.options.expects_solutions = true;
        Self {
            source: Source::new(input),
            strict: StrictParser::default(),
            lenient: LenientParser::default(),
            document,
            is_finished: false,
        }
    }

    /// Sets the first index of a `line`, and of a `json` object that has no `base`.
    #[must_use]
    pub fn base(mut self, base: Option<Base>) -> Self {
        self.document.options.base = base;
        self
    }

    /// Sets whether a `line` has a position for each column or for each row.
    #[must_use]
    pub fn order(mut self, order: Order) -> Self {
        self.document.options.order = order;
        self
    }

    /// Sets the format of the boards. After the first board, a line in any other format is an error.
    /// `chess` and `grid` each accept the other.
    #[must_use]
    pub fn format(mut self, format: Option<Format>) -> Self {
        self.document.options.format = format;
        self
    }

    /// Sets the size that every board must have.
    #[must_use]
    pub fn side(mut self, side: Option<u32>) -> Self {
        self.document.require_size(side);
        self
    }

    /// Returns the only board in the input, as a problem to solve. A few square names don't determine the
    /// board size, so they need `side`; any other board must agree with it.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] if the text has no board, an ambiguous one or more than one.
    pub fn problem(self, side: Option<u32>) -> Result<Problem, Error> {
        self.expect_puzzles(side).read_only_board()
    }

    /// Yields each board in the input as a problem to solve, and ends at the first error.
    pub fn problems(self, side: Option<u32>) -> impl Iterator<Item = Result<Problem, Error>> {
        self.expect_puzzles(side)
    }

    /// Checks each board in the input, and ends at the first error. If a board's size is stated, an
    /// out-of-range position is its [`Fault`] and not an error.
    ///
    /// ```
    /// use queens::Reader;
    ///
    /// let text = r#"{"id":"a","n":4,"queens":[2,4,1,9]} {"n":4,"queens":[2,4,1,3]}"#;
    /// let verdicts = Reader::new(text.as_bytes()).verdicts().collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(verdicts[0].id.as_deref(), Some(r#""a""#));
    /// assert!(verdicts[0].fault.is_some() && verdicts[1].fault.is_none());
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn verdicts(mut self) -> impl Iterator<Item = Result<Verdict, Error>> {
        std::iter::from_fn(move || self.convert_next(check_board))
    }

    pub(crate) fn read_only_board(mut self) -> Result<Problem, Error> {
        let no_board = ReadFault::NoBoard.at(self.source.position());
        let problem = self.next().ok_or(no_board)??;
        match self.parse_board()? {
            Some(second) => Err(ReadFault::SecondBoard.at(second.start).into()),
            None => Ok(problem),
        }
    }

    fn expect_puzzles(mut self, size: Option<u32>) -> Self {
        self.document.options.expects_solutions = false;
        if size.is_some() {
            self.document.require_size(size);
        }
        self
    }

    fn convert_next<T>(
        &mut self,
        convert: impl FnOnce(ParsedBoard) -> Result<T, Error>,
    ) -> Option<Result<T, Error>> {
        if self.is_finished {
            return None;
        }
        let board = self.parse_board().transpose();
        let item = board.map(|board| convert(board?));
        self.is_finished = !matches!(item, Some(Ok(_)));
        item
    }

    fn parse_board(&mut self) -> Result<Option<ParsedBoard>, ReadError> {
        loop {
            match self.parse_event()? {
                Event::Board(board) => {
                    self.document.add_board(&board)?;
                    self.source.reset_idle_bytes();
                    return Ok(Some(board));
                }
                Event::Statement(statement, start) => {
                    self.document.add_statement(statement, start)?;
                }
                Event::End(end) => return self.document.finish(end).map(|()| None),
            }
        }
    }

    #[inline]
    fn parse_event(&mut self) -> Result<Event, ReadError> {
        let options = &self.document.options;
        loop {
            if self.lenient.yield_input(&mut self.source)
                && let Some(board) = self.strict.parse(&mut self.source, options)?
            {
                return Ok(Event::Board(board));
            }
            if let Some(event) = self.lenient.parse(&mut self.source, options)? {
                return Ok(event);
            }
        }
    }
}

fn build_problem(board: ParsedBoard) -> Result<Problem, Error> {
    match board.out_of_range {
        Some(out_of_range) => Err(out_of_range.to_error().into()),
        None => Problem::from_parts(board.size, board.queens, board.blocked),
    }
}

fn check_board(parsed: ParsedBoard) -> Result<Verdict, Error> {
    let board = Problem::from_parts(parsed.size, parsed.queens, parsed.blocked)?;
    let fault = match parsed.out_of_range.as_deref() {
        Some(&OutOfRange {
            value, min, max, ..
        }) => Some(Fault::OutOfRange { value, min, max }),
        None => board.fault(),
    };
    let id = parsed.id;
    Ok(Verdict { board, fault, id })
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Problem, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.convert_next(build_problem)
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("options", &self.document.options)
            .finish_non_exhaustive()
    }
}
