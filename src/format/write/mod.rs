//! Writing boards.

mod animation;
mod cells;
mod chess;
mod lists;
mod lookup;
mod pen;
mod picture;
mod replay;
mod svg;

use std::io::{self, Write};

pub use animation::Animation;
pub(crate) use pen::Pen;
pub use replay::Replay;
pub use svg::{Sheet, svg_head};

use crate::board::{Board, Problem};
use crate::types::{Base, Error, Format, Order, limits};

/// Above this board size, a single solution is written as a line by default.
const MAX_DEFAULT_MATRIX_SIZE: u32 = 1000;

impl Format {
    /// The default format for a single solution of this board size.
    pub fn default_for(board_size: u32) -> Self {
        if board_size <= MAX_DEFAULT_MATRIX_SIZE {
            Self::Matrix
        } else {
            Self::Line
        }
    }

    /// Whether the format can express that there is no solution.
    pub fn can_say_none(self) -> bool {
        matches!(self, Self::Matrix | Self::Json)
    }
}

/// A format and its settings.
///
/// ```
/// use queens::{Format, Problem, Style};
///
/// let mut text = Vec::new();
/// Style::new(Format::Grid).write(&Problem::new(4), &queens::first(4)?.unwrap(), &mut text)?;
/// assert_eq!(text, b"..Q.\nQ...\n...Q\n.Q..\n");
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Style {
    /// The format.
    pub format: Format,
    /// What `line` and `json` count from.
    pub base: Base,
    /// Whether `chess` uses terminal colors.
    pub colour: bool,
}

impl Style {
    /// Counts from 1, without color.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            base: Base::One,
            colour: false,
        }
    }

    /// Checks `board_size` against the size limit of the format.
    ///
    /// # Errors
    ///
    /// [`Error::DrawingTooLarge`], which names a format that can take the board.
    pub fn admit(self, board_size: u32) -> Result<(), Error> {
        let (max_size, instead) = match self.format {
            Format::Matrix | Format::Grid => (limits::DRAWN_SIDE.most, Format::Line),
            Format::Chess => (chess::MAX_BOARD_SIZE, Format::Svg),
            Format::Svg => (svg::MAX_BOARD_SIZE, Format::Line),
            Format::Line | Format::Squares | Format::Json => return Ok(()),
        };
        let instead = if board_size > svg::MAX_BOARD_SIZE {
            Format::Line
        } else {
            instead
        };
        if board_size <= max_size {
            Ok(())
        } else {
            Err(Error::DrawingTooLarge {
                format: self.format,
                side: board_size,
                most: max_size,
                instead,
            })
        }
    }

    /// The width in terminal columns of a `chess` board of this board size. Other formats may wrap.
    pub fn width(self, board_size: u32) -> Option<usize> {
        (self.format == Format::Chess).then(|| chess::compute_width(board_size))
    }

    /// Writes a solution of `problem`. A board built by formula takes constant memory as a `line`.
    ///
    /// # Errors
    ///
    /// [`Error::Write`] if `out` fails, and otherwise as for [`Style::admit`].
    pub fn write(
        self,
        problem: &Problem,
        board: &Board,
        out: &mut impl Write,
    ) -> Result<(), Error> {
        self.admit(board.side())?;
        self.put(problem, board, out).map_err(Error::Write)
    }

    /// Draws a board as it was given, in the `chess` format whatever this one is. With `attacks`, it
    /// shades every square that a queen attacks.
    ///
    /// # Errors
    ///
    /// As for [`Style::write`].
    pub fn write_checked(
        self,
        problem: &Problem,
        attacks: bool,
        out: &mut impl Write,
    ) -> Result<(), Error> {
        Self::new(Format::Chess).admit(problem.side())?;
        out.write_all(chess::render_checked(problem, attacks, self.colour).as_bytes())
            .map_err(Error::Write)
    }

    /// Writes that `problem` has no solution, if the format [can say so](Format::can_say_none).
    ///
    /// # Errors
    ///
    /// [`Error::Write`] if `out` fails.
    pub fn write_none(
        self,
        problem: &Problem,
        order: Order,
        out: &mut impl Write,
    ) -> Result<(), Error> {
        match self.format {
            Format::Matrix => writeln!(out, "-1"),
            Format::Json => writeln!(
                out,
                "{}null}}",
                lists::format_json_prefix(problem.side(), order, self.base)
            ),
            _ => Ok(()),
        }
        .map_err(Error::Write)
    }

    pub(crate) fn put(
        self,
        problem: &Problem,
        board: &Board,
        out: &mut impl Write,
    ) -> io::Result<()> {
        match self.format {
            Format::Matrix => cells::write_matrix(board, out),
            Format::Grid => cells::write_grid(problem, board, out),
            Format::Line => lists::write_line(board, self.base, out),
            Format::Squares => lists::write_squares(board, out),
            Format::Json => lists::write_json(board, self.base, out),
            Format::Chess => chess::Canvas::for_solutions(problem, board.side(), self.colour)
                .write_solution(problem, board, out),
            Format::Svg => svg::draw(&[picture::Picture::solved(problem, board)], out),
        }
    }

    /// The text between two solutions of a list.
    pub fn separator(self) -> &'static str {
        if matches!(self.format, Format::Grid | Format::Chess) {
            "\n"
        } else {
            ""
        }
    }
}
