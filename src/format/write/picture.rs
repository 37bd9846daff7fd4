//! One board of an SVG drawing.

use std::io::{self, Write};

use crate::board::{Board, Problem};
use crate::types::{Attack, FileName, Square};

/// The width of a board in the units of the drawing, whatever its size.
pub const WIDTH: u32 = 480;

/// Larger boards are a scatter of dots.
const MAX_CHECKERED_SIZE: u32 = 64;

/// More would only cover the board in red.
const MAX_ATTACKS: usize = 200;

const LIGHT: &str = "#f0dcb8";
const DARK: &str = "#b98a62";
const QUEEN: &str = "#1f1b17";
const FIXED_QUEEN: &str = "#1558c0";
const BLOCKED: &str = "#5c6169";
pub const ATTACK: &str = "#d81e1e";

/// The opacity of that color on an attacked square.
pub const ATTACKED_OPACITY: f64 = 0.3;

/// Returns the SVG definitions that pictures refer to, each one square wide. A fixed queen also has a disc
/// behind it, so that it is distinct without color.
pub fn format_definitions() -> String {
    format!(
        r##"<defs>
<pattern id="checks" width="2" height="2" patternUnits="userSpaceOnUse"><path d="M0 0h2v2H0z" fill="{LIGHT}"/><path d="M1 0h1v1H1zM0 1h1v1H0z" fill="{DARK}"/></pattern>
<g id="crown" transform="scale(.01)"><path d="M27 68 16 32l16 19 1-27 11 25 6-29 6 29 11-25 1 27 16-19-11 36z"/><circle cx="15" cy="29" r="5"/><circle cx="32" cy="21" r="5"/><circle cx="50" cy="17" r="5"/><circle cx="68" cy="21" r="5"/><circle cx="85" cy="29" r="5"/><rect x="26" y="71" width="48" height="5" rx="2"/><rect x="21" y="79" width="58" height="8" rx="3"/></g>
<use id="queen" xlink:href="#crown" fill="{QUEEN}"/>
<g id="fixed"><circle cx=".5" cy=".5" r=".46" fill="{FIXED_QUEEN}"/><use xlink:href="#crown" fill="#fff" transform="translate(.12 .1) scale(.76)"/></g>
<g id="blocked"><path d="M0 0h1v1H0z" fill="{BLOCKED}"/><path d="m.3.3.4.4m0-.4-.4.4" stroke="#e8e8e8" stroke-width=".07" stroke-linecap="round"/></g>
</defs>"##
    )
}

/// The path of the squares that a queen on the square at the origin attacks, up to `board_size` away.
pub fn format_attack_path(board_size: u32) -> String {
    let steps = [(1, 0), (0, 1), (1, 1), (1, -1)]
        .into_iter()
        .flat_map(|(x, y)| [(x, y), (-x, -y)]);
    let squares = steps.flat_map(|(x, y)| {
        (1..i64::from(board_size)).map(move |distance| (x * distance, y * distance))
    });
    squares.map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect()
}

#[derive(Debug)]
pub struct Picture {
    board_size: u32,
    queens: Vec<Square>,
    fixed: Vec<Square>,
    blocked: Vec<Square>,
    attacks: Vec<Attack>,
    is_shaded: bool,
}

impl Picture {
    pub fn solved(problem: &Problem, board: &Board) -> Self {
        let (fixed, queens) = board
            .squares()
            .partition(|&square| problem.has_queen(square));
        Self {
            board_size: board.side(),
            queens,
            fixed,
            ..Self::given(problem)
        }
    }

    /// The problem before any queen is added.
    pub fn given(problem: &Problem) -> Self {
        let fixed = problem.queens().to_vec();
        let blocked = problem.blocked().to_vec();
        Self {
            board_size: problem.side(),
            queens: Vec::new(),
            fixed,
            blocked,
            attacks: Vec::new(),
            is_shaded: false,
        }
    }

    pub fn checked(problem: &Problem) -> Self {
        let given = Self::given(problem);
        let attacks = problem.conflicts().take(MAX_ATTACKS).collect();
        Self {
            queens: given.fixed,
            fixed: Vec::new(),
            attacks,
            ..given
        }
    }

    pub fn shaded(self) -> Self {
        Self {
            is_shaded: true,
            ..self
        }
    }

    /// The number of queens and blocked squares.
    pub fn mark_count(&self) -> usize {
        self.queens.len() + self.fixed.len() + self.blocked.len()
    }

    /// Draws from the origin to [`WIDTH`] each way, with the coordinates just outside.
    pub fn draw(&self, out: &mut impl Write) -> io::Result<()> {
        let board_size = self.board_size.max(1);
        writeln!(
            out,
            r#"<g transform="scale({})">"#,
            f64::from(WIDTH) / f64::from(board_size)
        )?;
        if self.board_size <= MAX_CHECKERED_SIZE {
            self.draw_checkered(out)
        } else {
            self.draw_dots(out)
        }?;
        let thickness = (f64::from(board_size) / 300.0).max(0.07);
        for Attack {
            queens: [from, to], ..
        } in &self.attacks
        {
            writeln!(
                out,
                r#"<line x1="{}.5" y1="{}.5" x2="{}.5" y2="{}.5" stroke="{ATTACK}" stroke-width="{thickness:.2}" stroke-linecap="round"/>"#,
                from.column, from.row, to.column, to.row
            )?;
        }
        writeln!(
            out,
            r#"</g><path d="M0 0h{WIDTH}v{WIDTH}H0z" fill="none" stroke="{QUEEN}" stroke-width="2"/>"#
        )?;
        self.draw_coordinates(out)
    }

    fn draw_checkered(&self, out: &mut impl Write) -> io::Result<()> {
        // The pattern moves with the square that it fills, which keeps a1 dark on an odd board.
        let board_size = self.board_size;
        let shift = self.board_size % 2;
        writeln!(
            out,
            r#"<rect x="{shift}" width="{board_size}" height="{board_size}" transform="translate(-{shift})" fill="url(#checks)"/>"#
        )?;
        self.draw_attacked_squares(out)?;
        for (shape, squares) in [
            ("blocked", &self.blocked),
            ("queen", &self.queens),
            ("fixed", &self.fixed),
        ] {
            for Square { row, column } in squares {
                writeln!(
                    out,
                    r##"<use xlink:href="#{shape}" x="{column}" y="{row}"/>"##
                )?;
            }
        }
        Ok(())
    }

    /// Each queen's four lines and, where squares can be seen, the squares on them.
    fn draw_attacked_squares(&self, out: &mut impl Write) -> io::Result<()> {
        if !self.is_shaded {
            return Ok(());
        }
        let board_size = self.board_size;
        writeln!(out, r#"<svg width="{board_size}" height="{board_size}">"#)?;
        if board_size <= MAX_CHECKERED_SIZE {
            let squares = (0..board_size * board_size)
                .map(|square| Square::new(square / board_size, square % board_size));
            let attacked = squares.filter(|&square| {
                self.queens
                    .iter()
                    .any(|queen| queen.direction_to(square).is_some())
            });
            let path: String = attacked
                .map(|Square { row, column }| format!("M{column} {row}h1v1h-1z"))
                .collect();
            writeln!(
                out,
                r#"<path class="attacked" fill="{ATTACK}" opacity="{ATTACKED_OPACITY}" d="{path}"/>"#
            )?;
        }
        let width = (f64::from(board_size) / 600.0).max(0.025);
        let extent = board_size;
        let span = 2 * board_size;
        for Square { row, column } in &self.queens {
            writeln!(
                out,
                r#"<path transform="translate({column}.5 {row}.5)" stroke="{ATTACK}" stroke-width="{width:.3}" d="M-{extent} 0h{span}M0-{extent}v{span}M-{extent}-{extent}l{span} {span}M-{extent} {extent}l{span}-{span}"/>"#
            )?;
        }
        writeln!(out, "</svg>")
    }

    fn draw_dots(&self, out: &mut impl Write) -> io::Result<()> {
        /// Some viewers fail on a very long attribute.
        const DOTS_PER_PATH: usize = 5000;
        let board_size = f64::from(self.board_size);
        writeln!(
            out,
            r##"<rect width="{board_size}" height="{board_size}" fill="#fbf5e9"/>"##
        )?;
        self.draw_attacked_squares(out)?;
        // Dots keep about the same share of the area, down to a minimum visible size.
        let dot = (board_size.sqrt() / 7.0).max(board_size / 1200.0);
        let layers = [
            (BLOCKED, "square", dot / 2.0, &self.blocked),
            (QUEEN, "round", dot, &self.queens),
            (
                FIXED_QUEEN,
                "round",
                (1.5 * dot).max(board_size / 120.0),
                &self.fixed,
            ),
        ];
        for (color, cap, width, squares) in layers {
            for squares in squares.chunks(DOTS_PER_PATH) {
                write!(
                    out,
                    r#"<path stroke="{color}" stroke-width="{width:.2}" stroke-linecap="{cap}" d=""#
                )?;
                squares
                    .iter()
                    .try_for_each(|Square { row, column }| write!(out, "M{column}.5 {row}.5h0"))?;
                writeln!(out, r#""/>"#)?;
            }
        }
        Ok(())
    }

    fn draw_coordinates(&self, out: &mut impl Write) -> io::Result<()> {
        let cell = f64::from(WIDTH) / f64::from(self.board_size.max(1));
        let checkered = self.board_size <= MAX_CHECKERED_SIZE;
        let size = if checkered {
            (0.7 * cell).min(18.0)
        } else {
            11.0
        };
        let lines: Vec<u32> = if checkered {
            (0..self.board_size).collect()
        } else {
            vec![0, self.board_size - 1]
        };
        writeln!(out, r##"<g font-size="{size:.1}" fill="#4a4036">"##)?;
        for line in lines {
            let center = (f64::from(line) + 0.5) * cell;
            let file = FileName(line);
            let rank = self.board_size - line;
            let file_y = f64::from(WIDTH) + 5.0 + size;
            let rank_y = center + 0.35 * size;
            write!(
                out,
                r#"<text x="{center:.1}" y="{file_y:.1}" text-anchor="middle">{file}</text>"#
            )?;
            writeln!(
                out,
                r#"<text x="-6" y="{rank_y:.1}" text-anchor="end">{rank}</text>"#
            )?;
        }
        writeln!(out, "</g>")
    }

    /// The margin that the coordinates need around the board.
    pub fn margin(&self) -> u32 {
        (7 * self.board_size.to_string().len() as u32 + 10).max(34)
    }
}
