//! The state of a traced search after each step, as text or as a `chess` board.

use std::io::{self, Write};

use super::chess::{Canvas, CellStyle};
use crate::board::{Problem, Step, Tally};
use crate::types::{Base, Direction, Order, Square};

/// Follows the steps of [`Solver::trace`](crate::Solver::trace).
///
/// ```
/// use std::ops::ControlFlow::Break;
/// use queens::{Order, Problem, Replay, Solver};
///
/// let problem = Problem::new(4);
/// let mut replay = Replay::new(&problem, Order::Columns);
/// Solver::new().trace(&problem, |step| {
///     replay.follow(step);
///     assert_eq!(replay.sentence(step), "a4 (row 1, column 1) is safe, so it gets a queen.");
///     Break(())
/// })?;
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    pub(super) problem: Problem,
    order: Order,
    base: Base,
    /// The queens that the search has placed.
    pub(super) queens: Vec<Square>,
    tally: Tally,
}

impl Replay {
    /// Before the first step of a search in this order.
    pub fn new(problem: &Problem, order: Order) -> Self {
        Self {
            problem: problem.clone(),
            order,
            base: Base::One,
            queens: Vec::new(),
            tally: Tally::default(),
        }
    }

    /// Sets the first index for the positions of a solution, and for all coordinates in JSON.
    #[must_use]
    pub fn base(self, base: Base) -> Self {
        Self { base, ..self }
    }

    /// Takes the next step.
    pub fn follow(&mut self, step: Step) {
        self.tally.add(step);
        match step {
            Step::Place(queen) => self.queens.push(queen),
            Step::Remove(_) => _ = self.queens.pop(),
            _ => {}
        }
    }

    /// The totals so far.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The step that was just followed, in a short sentence.
    pub fn sentence(&self, step: Step) -> String {
        let board_size = self.problem.side();
        // A square of another board has no name on this one.
        let name = |square: Square| square.chess_name(board_size.max(square.row.saturating_add(1)));
        match step {
            Step::Place(square) => {
                format!("{} ({square}) is safe, so it gets a queen.", name(square))
            }
            Step::Reject { square, by: None } => format!("{} ({square}) is blocked.", name(square)),
            Step::Reject {
                square,
                by: Some(queen),
            } => {
                let direction = queen.direction_to(square).unwrap_or(Direction::Rising);
                format!(
                    "{} ({square}) is attacked along a {direction} by {}.",
                    name(square),
                    name(queen)
                )
            }
            Step::Remove(queen) => match self.find_open_line_after(queen) {
                None => format!("Take back {}, to look for another solution.", name(queen)),
                Some(line) => format!(
                    "Nothing is left to try in {} {}, so take back {}.",
                    self.order.name().trim_end_matches('s'),
                    line + 1,
                    name(queen)
                ),
            },
            Step::Solution(positions) => {
                format!(
                    "Solution {}: {}",
                    self.tally.solutions,
                    self.format_positions(positions, " ")
                )
            }
        }
    }

    /// The next line that has no fixed queen.
    fn find_open_line_after(&self, queen: Square) -> Option<u32> {
        let line_of = |square: &Square| match self.order {
            Order::Columns => square.column,
            Order::Rows => square.row,
        };
        let is_open = |&line: &u32| {
            self.problem
                .queens()
                .iter()
                .all(|fixed| line_of(fixed) != line)
        };
        (line_of(&queen).saturating_add(1)..self.problem.side()).find(is_open)
    }

    /// The totals so far, in a sentence.
    pub fn totals(&self) -> String {
        let Tally {
            tried,
            placed,
            solutions,
        } = self.tally;
        format!("Squares tried: {tried}. Queens placed: {placed}. Solutions: {solutions}.")
    }

    /// Writes a step as one JSON object on a line, or with none the totals.
    ///
    /// # Errors
    ///
    /// If `out` fails.
    pub fn write_json(&self, step: Option<Step>, out: &mut impl Write) -> io::Result<()> {
        let Tally {
            tried,
            placed,
            solutions,
        } = self.tally;
        let first = u64::from(self.base.first());
        let numbers =
            |square: Square| [square.row, square.column].map(|line| u64::from(line) + first);
        let mut start = |name, square| {
            let [row, column] = numbers(square);
            write!(out, r#"{{"step":"{name}","row":{row},"column":{column}"#)
        };
        match step {
            Some(Step::Place(square)) => start("place", square),
            Some(Step::Remove(square)) => start("remove", square),
            Some(Step::Reject { square, by }) => {
                start("reject", square)?;
                match by.map(numbers) {
                    Some([row, column]) => write!(out, r#","by":[{row},{column}]"#),
                    None => write!(out, r#","by":null"#),
                }
            }
            Some(Step::Solution(positions)) => {
                write!(
                    out,
                    r#"{{"step":"solution","queens":[{}]"#,
                    self.format_positions(positions, ",")
                )
            }
            None => {
                write!(
                    out,
                    r#"{{"step":"end","tried":{tried},"placed":{placed},"solutions":{solutions}"#
                )
            }
        }?;
        out.write_all(if self.base == Base::Zero {
            b",\"base\":0}\n"
        } else {
            b"}\n"
        })
    }

    /// The board after the step that was just followed, with the attacked squares shaded.
    pub fn chess(&self, step: Step, color: bool) -> String {
        let queens = || self.queens.iter().chain(self.problem.queens());
        let cell_style = |square: Square| match step {
            Step::Place(placed) if placed == square => CellStyle::Placed,
            Step::Remove(removed) if removed == square => CellStyle::Removed,
            Step::Reject { square: tried, .. } if tried == square => CellStyle::Rejected,
            Step::Reject {
                by: Some(queen), ..
            } if queen == square => CellStyle::Attacker,
            _ if self.problem.has_queen(square) => CellStyle::FixedQueen,
            _ if self.queens.contains(&square) => CellStyle::Queen,
            _ if self.problem.is_blocked(square) => CellStyle::Blocked,
            Step::Solution(_) => CellStyle::Free,
            _ if queens().any(|queen| queen.direction_to(square).is_some()) => {
                CellStyle::Attacked(' ')
            }
            _ => CellStyle::Free,
        };
        Canvas::new(self.problem.side(), color, cell_style).text
    }

    fn format_positions(&self, positions: &[u32], separator: &str) -> String {
        let number = |&position| (u64::from(position) + u64::from(self.base.first())).to_string();
        positions
            .iter()
            .map(number)
            .collect::<Vec<_>>()
            .join(separator)
    }
}
