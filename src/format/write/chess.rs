//! The `chess` format: a checkered board for the terminal.

use std::io::{self, Write};

use crate::board::{Board, Problem, TakenLines};
use crate::types::{Direction, FileName, Square};

/// The largest board size whose columns have names of two letters.
pub const MAX_BOARD_SIZE: u32 = 26 * 27;

/// From the terminal's palette of 256. A pair is for a light square and a dark one.
const PLAIN: [u8; 2] = [223, 137];
const ATTACKED: [u8; 2] = [217, 174];
const SAFE: [u8; 2] = [114; 2];
const UNSAFE: [u8; 2] = [160; 2];
const BLOCKED: [u8; 2] = [240; 2];
const BLACK: u8 = 16;
const BLUE: u8 = 20;
const RED: u8 = 124;
const WHITE: u8 = 255;

/// How a square is drawn.
#[derive(Clone, Copy)]
pub enum CellStyle {
    Free,
    Blocked,
    Queen,
    FixedQueen,
    /// With a stroke for the line of attack, or a blank.
    Attacked(char),
    /// The tested square in a trace, by its outcome.
    Placed,
    Rejected,
    Removed,
    /// The queen that attacks the tested square.
    Attacker,
}

impl CellStyle {
    fn render(self, is_dark: bool, color: bool) -> String {
        let (text, foreground, background) = match self {
            Self::Free => (
                if is_dark && !color {
                    "░░░"
                } else {
                    "   "
                }
                .to_owned(),
                BLACK,
                PLAIN,
            ),
            Self::Blocked => (" × ".into(), WHITE, BLOCKED),
            Self::Queen => (" ♛ ".into(), BLACK, PLAIN),
            Self::FixedQueen => ("(♛)".into(), BLUE, PLAIN),
            Self::Attacked(stroke) if color => (format!(" {stroke} "), RED, ATTACKED),
            Self::Attacked(' ') => ("▒▒▒".into(), RED, ATTACKED),
            Self::Attacked(stroke) => (format!("▒{stroke}▒"), RED, ATTACKED),
            Self::Placed => ("[♛]".into(), BLACK, SAFE),
            Self::Rejected => ("[!]".into(), WHITE, UNSAFE),
            Self::Removed => ("[ ]".into(), BLACK, PLAIN),
            Self::Attacker => (">♛<".into(), WHITE, UNSAFE),
        };
        if color {
            format!(
                "\x1b[38;5;{foreground};48;5;{}m{text}",
                background[usize::from(is_dark)]
            )
        } else {
            text
        }
    }
}

/// Returns the width of a board in terminal columns.
pub fn compute_width(board_size: u32) -> usize {
    board_size.to_string().len() + 3 * board_size as usize + 3
}

/// A board drawn once, onto which the queens of each solution are copied.
pub struct Canvas {
    board_size: u32,
    pub text: String,
    /// Where each square's text starts and ends, in reading order.
    spans: Vec<[u32; 2]>,
    /// Indexed by whether the queen is fixed, and then by whether its square is dark.
    queens: [[String; 2]; 2],
}

impl Canvas {
    pub fn new(board_size: u32, color: bool, cell_style: impl Fn(Square) -> CellStyle) -> Self {
        let margin = board_size.to_string().len();
        let edge = "───".repeat(board_size as usize);
        let mut text = format!("{:margin$} ┌{edge}┐\n", "");
        let mut spans = Vec::new();
        for row in 0..board_size {
            text += &format!("{:margin$} │", board_size - row);
            for square in (0..board_size).map(|column| Square::new(row, column)) {
                let start = text.len();
                text += &cell_style(square).render(square.is_dark(board_size), color);
                spans.push([start as u32, text.len() as u32]);
            }
            text += if color { "\x1b[0m│\n" } else { "│\n" };
        }
        let files: String = (0..board_size)
            .map(|column| format!("{:^3}", FileName(column)))
            .collect();
        text += &format!(
            "{:margin$} └{edge}┘\n{}\n",
            "",
            format!("{:margin$}  {files}", "").trim_end()
        );
        let queens = [CellStyle::Queen, CellStyle::FixedQueen]
            .map(|cell_style| [false, true].map(|is_dark| cell_style.render(is_dark, color)));
        Self {
            board_size,
            text,
            spans,
            queens,
        }
    }

    pub fn for_solutions(problem: &Problem, board_size: u32, color: bool) -> Self {
        Self::new(board_size, color, |square| {
            if problem.is_blocked(square) {
                CellStyle::Blocked
            } else {
                CellStyle::Free
            }
        })
    }

    pub fn write_solution(
        &self,
        problem: &Problem,
        board: &Board,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let text = self.text.as_bytes();
        let mut written = 0;
        for (row, column) in board.column_of_each_row().into_iter().enumerate() {
            let square = Square::new(row as u32, column as u32);
            let [start, end] =
                self.spans[row * self.board_size as usize + column].map(|offset| offset as usize);
            let queen = &self.queens[usize::from(problem.has_queen(square))]
                [usize::from(square.is_dark(self.board_size))];
            out.write_all(&text[std::mem::replace(&mut written, end)..start])?;
            out.write_all(queen.as_bytes())?;
        }
        out.write_all(&text[written..])
    }
}

/// A board as it was given. With `attacks`, each attacked square has a stroke for its line or lines.
pub fn render_checked(problem: &Problem, attacks: bool, color: bool) -> String {
    let taken = TakenLines::of(problem);
    let cell_style = |square: Square| match Direction::ALL
        .map(|direction| attacks && taken.has(square, direction))
    {
        _ if problem.has_queen(square) => CellStyle::Queen,
        _ if problem.is_blocked(square) => CellStyle::Blocked,
        [false, false, false, false] => CellStyle::Free,
        [true, false, false, false] => CellStyle::Attacked('─'),
        [false, true, false, false] => CellStyle::Attacked('│'),
        [false, false, true, false] => CellStyle::Attacked('╱'),
        [false, false, false, true] => CellStyle::Attacked('╲'),
        [true, true, false, false] => CellStyle::Attacked('┼'),
        [false, false, true, true] => CellStyle::Attacked('╳'),
        _ => CellStyle::Attacked('*'),
    };
    Canvas::new(problem.side(), color, cell_style).text
}
