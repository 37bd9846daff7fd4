//! `sample`.

use std::hash::{BuildHasher, RandomState};
use std::io::{IsTerminal, Write, stdout};
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use queens::{Error, Format, Sheet, limits};

use super::input;
use super::options::{self, BoardArgs};
use super::progress::Display;
use super::signals::Signals;
use super::streams::{output, say};

/// A solution waits in the buffer only if the one before came this recently.
const FLUSH_AFTER: Duration = Duration::from_millis(5);

#[derive(Args)]
pub struct SampleArgs {
    #[command(flatten)]
    board: BoardArgs,
    /// The number of solutions
    #[arg(
        long,
        value_name = "K",
        default_value_t = 1,
        allow_negative_numbers = true
    )]
    count: u64,
    /// The same seed gives the same solutions on any machine [default: a new one, which is shown]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Allow a sample that may not be uniform, on a board that would otherwise be rejected
    #[arg(long)]
    approximate: bool,
}

pub fn run(
    &SampleArgs {
        board: ref args,
        count,
        seed,
        approximate,
    }: &SampleArgs,
    signals: &Signals,
) -> Result<()> {
    let problem = input::problem(&args.problem, limits::SAMPLE)?;
    let style = args.style(Format::Line);
    let solver = args.solver(&signals.watch);
    options::admit(style, problem.side())?;
    if style.format == Format::Svg {
        Sheet::admit(&problem, count)?;
    }
    let seed = seed.unwrap_or_else(|| {
        // Nine digits are easy to copy. The seed is shown even when quiet, as the sample can't be repeated without it.
        let seed = RandomState::new().hash_one(()) % 1_000_000_000;
        say(format_args!("seed: {seed}"));
        seed
    });

    let display = Display {
        doing: "sampling",
        hidden: args.work.quiet || stdout().is_terminal(),
        ..Display::default()
    };
    let mut out = output();
    let mut sheet = Sheet::default();
    let mut written = 0;
    display.during(&signals.watch, || {
        let mut solutions = match approximate {
            true => solver.sample_approximate(&problem, count, seed)?,
            false => solver.sample(&problem, count, seed)?,
        };
        let mut flushed = Instant::now();

        for solution in solutions.by_ref() {
            written += 1;
            if style.format == Format::Svg {
                sheet.add(&problem, &solution)?;
                continue;
            }
            out.write_all(if written > 1 {
                style.separator().as_bytes()
            } else {
                b""
            })
            .map_err(Error::Write)?;
            style.write(&problem, &solution, &mut out)?;
            if flushed.elapsed() >= FLUSH_AFTER {
                out.flush().map_err(Error::Write)?;
                flushed = Instant::now();
            }
        }
        solutions.finish()
    })?;
    sheet.write(&mut out)?;
    if written == 0 && count > 0 {
        style.write_none(&problem, args.problem.lines.by, &mut out)?;
        args.note_no_solution(&problem, style);
    }
    Ok(out.flush().map_err(Error::Write)?)
}
