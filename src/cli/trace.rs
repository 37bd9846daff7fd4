//! `trace`.

use std::io::Write;
use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Args;
use queens::{Animation, Error, Format, Replay, Solver, Step, Watch, limits};

use super::input;
use super::options::{self, ProblemArgs, one_of};
use super::signals::Signals;
use super::streams::{Output, output, screen};

/// Slow enough to follow. N = 8 then takes three minutes.
const USUAL_DELAY: Duration = Duration::from_millis(200);

const TO_CORNER: &str = "\x1b[H";
const ERASE_REST_OF_LINE: &str = "\x1b[K";
const ERASE_REST_OF_SCREEN: &str = "\x1b[J";

#[derive(Args)]
pub struct TraceArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    /// Go on past the first solution, to the end of the search
    #[arg(long)]
    all: bool,
    /// Stop after K steps
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,
    /// A sentence or an object for each step, a board that plays at the terminal, or an animated picture
    #[arg(short, long, default_value = "line", ignore_case = true)]
    #[arg(value_parser = one_of(&[Format::Line, Format::Json, Format::Chess, Format::Svg]))]
    format: Format,
    /// How long each step lasts, such as 0.5 or 50ms [default: 0.2 for a board that plays, else none]
    #[arg(long, value_name = "SECONDS", value_parser = options::parse_time)]
    delay: Option<Duration>,
}

pub fn run(args: &TraceArgs, signals: &Signals) -> Result<()> {
    let problem = input::problem(&args.problem, limits::TRACE)?;
    let lines = &args.problem.lines;
    let style = lines.style(args.format);
    let solver = Solver::new().watch(&signals.watch).order(lines.by);
    options::admit(style, limits::TRACE.admit(problem.side())?)?;
    let search = |show: &mut dyn FnMut(Step) -> Result<(), Error>| {
        let mut left = args.limit.unwrap_or(u64::MAX);
        let mut outcome = Ok(());
        solver.trace(&problem, |step| {
            left = left.checked_sub(1).map_or(Break(()), Continue)?;
            outcome = show(step);
            if outcome.is_err() || (!args.all && matches!(step, Step::Solution(_))) {
                Break(())
            } else {
                Continue(())
            }
        })?;
        outcome
    };

    let replay = Replay::new(&problem, lines.by).base(style.base);
    let mut out = output();
    if args.format == Format::Svg {
        let mut animation = Animation::new(replay);
        search(&mut |step| animation.add(step))?;
        animation.write(args.delay.unwrap_or(USUAL_DELAY), &mut out)?;
        return Ok(out.flush().map_err(Error::Write)?);
    }
    let can_redraw =
        args.format == Format::Chess && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    let screen = screen().filter(|_| can_redraw);
    if let Some((_, rows)) = screen {
        // The edges, the files, two lines of text, and the cursor's.
        let needed = problem.side() as usize + 6;
        ensure!(
            needed <= rows,
            "this board needs {needed} lines to play, and the terminal has {rows}; use -f svg"
        );
    }
    let delay = args.delay.unwrap_or(if screen.is_some() {
        USUAL_DELAY
    } else {
        Duration::ZERO
    });
    let mut stage = Theatre {
        replay,
        format: args.format,
        colour: style.colour,
        screen,
        has_drawn: false,
        out,
    };
    search(&mut |step| {
        stage
            .show(step)
            .map_err(Error::Write)
            .and_then(|()| stage.pause(delay, &signals.watch))
    })?;
    Ok(stage.end().map_err(Error::Write)?)
}

struct Theatre {
    replay: Replay,
    format: Format,
    colour: bool,
    /// The columns and rows of the terminal, if each board is drawn over the last.
    screen: Option<(usize, usize)>,
    has_drawn: bool,
    out: Output,
}

impl Theatre {
    fn show(&mut self, step: Step) -> std::io::Result<()> {
        let Self { replay, out, .. } = self;
        replay.follow(step);
        match (self.format, self.screen) {
            (Format::Json, _) => replay.write_json(Some(step), out),
            (Format::Chess, None) => {
                writeln!(
                    out,
                    "{}{}\n",
                    replay.chess(step, self.colour),
                    replay.sentence(step)
                )
            }
            // Only the cursor is moved, and always back to the foot, so a signal leaves nothing to restore.
            (Format::Chess, Some((columns, rows))) => {
                if !std::mem::replace(&mut self.has_drawn, true) {
                    // What the terminal shows is scrolled away, and not erased.
                    write!(out, "{}", "\n".repeat(rows - 1))?;
                }
                let cut = |line: String| line.chars().take(columns - 1).collect::<String>() + "\n";
                let frame = replay.chess(step, self.colour)
                    + &cut(replay.sentence(step))
                    + &cut(replay.totals());
                // Typing moves the cursor, so each frame starts from the corner.
                write!(out, "{TO_CORNER}")?;
                for line in frame.lines() {
                    writeln!(out, "{line}{ERASE_REST_OF_LINE}")?;
                }
                write!(out, "{ERASE_REST_OF_SCREEN}")?;
                out.flush()
            }
            _ => writeln!(out, "{}", replay.sentence(step)),
        }
    }

    fn pause(&mut self, delay: Duration, watch: &Watch) -> Result<(), Error> {
        const POLL: Duration = Duration::from_millis(20);
        if !delay.is_zero() {
            self.out.flush().map_err(Error::Write)?;
            let start = Instant::now();
            while let Some(left) = delay
                .checked_sub(start.elapsed())
                .filter(|_| !watch.is_cancelled())
            {
                std::thread::sleep(left.min(POLL));
            }
        }
        if watch.is_cancelled() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    fn end(mut self) -> std::io::Result<()> {
        match self.format {
            Format::Json => self.replay.write_json(None, &mut self.out)?,
            _ if self.has_drawn => {}
            _ => writeln!(self.out, "{}", self.replay.totals())?,
        }
        self.out.flush()
    }
}
