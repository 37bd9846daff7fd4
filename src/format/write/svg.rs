//! The `svg` format: one board, or a sheet of them.

use std::io::{self, Write};

use super::Style;
use super::picture::{self, Picture, WIDTH};
use crate::board::{Board, Problem};
use crate::types::{Error, Format};

pub const MAX_BOARD_SIZE: u32 = 1_000_000;

const MAX_BOARDS: usize = 5_000;

/// The maximum number of queens and blocked squares on a sheet of several boards.
const MAX_MARKS: usize = 1_000_000;

/// An empty board larger than this is rejected without a search: even its unique boards are too many.
const MAX_FULL_LIST_BOARD_SIZE: u32 = 12;

/// Boards gathered into one SVG drawing.
///
/// ```
/// use queens::{Problem, Sheet, Square};
///
/// let mut sheet = Sheet::default();
/// sheet.add_checked(&Problem::new(4).with_queens([Square::new(0, 0), Square::new(3, 3)])?)?;
/// let mut svg = Vec::new();
/// sheet.write(&mut svg)?;
/// assert!(String::from_utf8_lossy(&svg).contains("<line"));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Sheet {
    pictures: Vec<Picture>,
    mark_count: usize,
}

impl Sheet {
    /// Rejects at once a list that is certain to exceed the limit.
    pub(crate) fn admit_list(problem: &Problem, limit: Option<u64>) -> Result<(), Error> {
        let is_too_long = problem.is_empty()
            && problem.side() > MAX_FULL_LIST_BOARD_SIZE
            && limit.is_none_or(|limit| limit > MAX_BOARDS as u64);
        if is_too_long {
            Err(build_full_error(MAX_BOARDS as u64))
        } else {
            Ok(())
        }
    }

    /// Rejects at once more solutions of a problem than a sheet holds.
    ///
    /// # Errors
    ///
    /// [`Error::Full`] if they are too many.
    pub fn admit(problem: &Problem, boards: u64) -> Result<(), Error> {
        let mark_count = problem.side() as usize + problem.blocked().len();
        let max_boards = (MAX_MARKS / mark_count.max(1)).clamp(1, MAX_BOARDS) as u64;
        if boards <= max_boards {
            Ok(())
        } else {
            Err(build_full_error(max_boards))
        }
    }

    /// Adds a solution, with the problem's fixed queens and blocked squares drawn differently.
    ///
    /// # Errors
    ///
    /// [`Error::Full`] if the sheet is full, or [`Error::DrawingTooLarge`] for too large a
    /// board.
    pub fn add(&mut self, problem: &Problem, board: &Board) -> Result<(), Error> {
        Style::new(Format::Svg).admit(board.side())?;
        self.push(Picture::solved(problem, board))
    }

    /// Adds a board as it was given, with the lines along which its queens attack each other.
    ///
    /// # Errors
    ///
    /// As for [`Sheet::add`].
    pub fn add_checked(&mut self, problem: &Problem) -> Result<(), Error> {
        Style::new(Format::Svg).admit(problem.side())?;
        self.push(Picture::checked(problem))
    }

    /// Like [`Sheet::add_checked`], and also shows every square that a queen attacks, and its lines.
    ///
    /// # Errors
    ///
    /// As for [`Sheet::add`].
    pub fn add_attacks(&mut self, problem: &Problem) -> Result<(), Error> {
        Style::new(Format::Svg).admit(problem.side())?;
        self.push(Picture::checked(problem).shaded())
    }

    /// Writes the drawing and returns its number of boards. With none, it writes nothing.
    ///
    /// # Errors
    ///
    /// [`Error::Write`] if `out` fails.
    pub fn write(&self, out: &mut impl Write) -> Result<u64, Error> {
        if !self.pictures.is_empty() {
            draw(&self.pictures, out).map_err(Error::Write)?;
        }
        Ok(self.pictures.len() as u64)
    }

    fn push(&mut self, picture: Picture) -> Result<(), Error> {
        let boards = self.pictures.len();
        if boards == MAX_BOARDS
            || (boards > 0 && self.mark_count + picture.mark_count() > MAX_MARKS)
        {
            return Err(build_full_error(boards as u64));
        }
        self.mark_count += picture.mark_count();
        self.pictures.push(picture);
        Ok(())
    }
}

fn build_full_error(max_boards: u64) -> Error {
    let items = "boards of this size on a sheet";
    Error::Full {
        most: max_boards,
        items,
    }
}

pub fn draw(pictures: &[Picture], out: &mut impl Write) -> io::Result<()> {
    let boards = pictures.len() as u32;
    // A little wider than high, as a slide is.
    let column_count = (1..boards)
        .find(|column_count| 3 * column_count * column_count >= 4 * boards)
        .unwrap_or(boards);
    let margin = pictures.iter().map(Picture::margin).max().unwrap_or(0);
    let pitch = WIDTH + 2 * margin;
    let width = column_count * pitch;
    let height = boards.div_ceil(column_count) * pitch;
    let shrink = if boards == 1 { 1 } else { 2 };
    let title = if boards == 1 {
        "A board".to_owned()
    } else {
        format!("{boards} boards")
    };
    write_prologue([width, height], shrink, &format!("{title} of queens"), out)?;
    for (index, picture) in (0..).zip(pictures) {
        let x = index % column_count * pitch + margin;
        let y = index / column_count * pitch + margin;
        writeln!(out, r#"<g transform="translate({x} {y})">"#)?;
        if boards > 1 {
            writeln!(
                out,
                r#"<text y="-9" font-size="22" font-weight="bold">{}</text>"#,
                index + 1
            )?;
        }
        picture.draw(out)?;
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

/// Opens a drawing of boards, which is shown smaller by the factor `shrink`.
pub fn write_prologue(
    size: [u32; 2],
    shrink: u32,
    title: &str,
    out: &mut impl Write,
) -> io::Result<()> {
    let head = svg_head(size, shrink, title);
    writeln!(out, "{head}{}", picture::format_definitions())
}

/// The start of any drawing on white. The title must be markup already.
pub fn svg_head([width, height]: [u32; 2], shrink: u32, title: &str) -> String {
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{}" height="{}" viewBox="0 0 {width} {height}" font-family="sans-serif" role="img">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
"##,
        width / shrink,
        height / shrink,
    )
}
