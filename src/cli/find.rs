//! `solve` and `first`.

use std::io::{IsTerminal, Write, stdout};
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use queens::{Board, Error, Format, Problem, Sheet, Solver, Style, limits};

use super::batch;
use super::input::{self, Problems};
use super::options::{self, BoardArgs};
use super::progress::{self, Display};
use super::signals::Signals;
use super::streams::{Output, output};

const HINT_AFTER: Duration = Duration::from_secs(3);

type Find<'a> = &'a (dyn Fn(&Solver, &Problem) -> Result<Option<Board>, Error> + Sync);

#[derive(Args)]
pub struct SolveArgs {
    #[command(flatten)]
    pub board: BoardArgs,
    /// Give a board by random placement, the same for the same seed on any machine. Some boards are
    /// likelier than others: for a uniform sample, use `queens sample`
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub seed: Option<u64>,
}

pub fn solve(args: &SolveArgs, signals: &Signals) -> Result<()> {
    let limit = if args.seed.is_some() {
        limits::RANDOM
    } else {
        limits::SOLVE
    };
    let find: Find = &|solver, problem| match args.seed {
        Some(seed) => solver.random(problem, seed),
        None => solver.solve(problem),
    };
    Finding::new(&args.board, signals, find, false).run(input::boards(&args.board.problem, limit)?)
}

pub fn first(args: &BoardArgs, signals: &Signals) -> Result<()> {
    Finding::new(args, signals, &Solver::first, true)
        .run(input::boards_or_sizes(&args.problem, limits::FIRST)?)
}

struct Finding<'a> {
    args: &'a BoardArgs,
    signals: &'a Signals,
    solver: Solver,
    find: Find<'a>,
    is_first: bool,
}

impl<'a> Finding<'a> {
    fn new(args: &'a BoardArgs, signals: &'a Signals, find: Find<'a>, is_first: bool) -> Self {
        Self {
            args,
            signals,
            solver: args.solver(&signals.watch),
            find,
            is_first,
        }
    }

    fn run(&self, problems: Problems) -> Result<()> {
        let answers = || Answers {
            args: self.args,
            style: self.args.style(Format::Line),
            sheet: Sheet::default(),
            written: 0,
        };
        match problems {
            Problems::One(problem) => self.alone(&problem),
            Problems::Table(problems) => {
                let mut answers = answers();
                let mut out = output();
                problems
                    .iter()
                    .try_for_each(|problem| options::admit(answers.style, problem.side()))?;
                for problem in &problems {
                    answers.write(problem, self.search(problem, answers.style)?, &mut out)?;
                    out.flush().map_err(Error::Write)?;
                }
                answers.finish(out)
            }
            Problems::Many(boards) => {
                let mut answers = answers();
                let hidden = self.args.work.quiet || stdout().is_terminal();
                let display = Display {
                    doing: "solving",
                    hidden,
                    ..Display::default()
                };
                batch::run(
                    boards,
                    &self.solver,
                    &display,
                    self.find,
                    |problem, board, out| answers.write(problem, board, out),
                )?;
                answers.finish(output())
            }
        }
    }

    fn alone(&self, problem: &Problem) -> Result<()> {
        let style = self.args.style(Format::default_for(problem.side()));
        let mut out = output();
        options::admit(style, problem.side())?;
        match self.search(problem, style)? {
            Some(board) => style.write(problem, &board, &mut out)?,
            None => {
                style.write_none(problem, self.args.problem.lines.by, &mut out)?;
                self.args.note_no_solution(problem, style);
            }
        }
        Ok(out.flush().map_err(Error::Write)?)
    }

    fn search(&self, problem: &Problem, style: Style) -> Result<Option<Board>, Error> {
        let quicker = match self.args.problem.board {
            Some(_) => {
                "`queens solve --board` gives any board, which is usually much quicker".to_owned()
            }
            None => format!("`queens solve {}` gives a board at once", problem.side()),
        };
        let hint = format!("note: the first board can take very long; {quicker}");
        let hidden = self.args.work.quiet;
        let lines = (problem.queens_left(), self.args.problem.lines.by.name());
        let late_note = (self.is_first && !hidden).then_some((HINT_AFTER, hint));
        let display = Display {
            doing: "searching",
            lines,
            late_note,
            hidden,
        };
        display
            .during(&self.signals.watch, || (self.find)(&self.solver, problem))
            .inspect_err(|error| {
                if let Error::Cancelled = error {
                    self.note_frontier(style);
                }
            })
    }

    fn note_frontier(&self, style: Style) {
        let frontier = self.signals.watch.progress().frontier;
        let BoardArgs { problem, work, .. } = self.args;
        let written = |queens| progress::positions(queens, style.base.first());
        let lines = format!(
            "{}{}",
            if problem.board.is_some() { "open " } else { "" },
            problem.lines.by
        );
        match frontier.settled {
            _ if frontier.queens.is_empty() => return,
            0 => work.note(format_args!("stopped with no {lines} settled yet")),
            settled => work.note(format_args!(
                "stopped with {settled} {lines} settled: {}",
                written(&frontier.queens[..settled])
            )),
        }
        work.note(format_args!(
            "no board comes before those that start with {}",
            written(&frontier.queens)
        ));
    }
}

/// The answers to several problems. One with no solution keeps its place.
struct Answers<'a> {
    args: &'a BoardArgs,
    style: Style,
    sheet: Sheet,
    written: u64,
}

impl Answers<'_> {
    fn write(&mut self, problem: &Problem, board: Option<Board>, out: &mut Output) -> Result<()> {
        let style = self.style;
        options::admit(style, problem.side())?;
        self.written += 1;
        if self.written > 1 {
            out.write_all(style.separator().as_bytes())
                .map_err(Error::Write)?;
        }
        Ok(match (board, style.format) {
            (Some(board), Format::Svg) => self.sheet.add(problem, &board),
            (None, Format::Svg) => {
                self.args.work.note(format_args!(
                    "board {} has no solution, and is drawn as it was given",
                    self.written
                ));
                self.sheet.add_checked(problem)
            }
            (Some(board), _) => style.write(problem, &board, out),
            (None, format) if format.can_say_none() => {
                style.write_none(problem, self.args.problem.lines.by, out)
            }
            (None, _) => writeln!(out, "-1").map_err(Error::Write),
        }?)
    }

    fn finish(self, mut out: Output) -> Result<()> {
        self.sheet.write(&mut out)?;
        Ok(out.flush().map_err(Error::Write)?)
    }
}
