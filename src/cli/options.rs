//! The options that several commands share.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Args, value_parser};
use queens::{Base, Engine, Error, Format, Job, Kernel, Order, Solver, Style, Watch, limits};

use super::sizes::Sizes;
use super::streams::{output_takes_colour, say, screen};

const READABLE: &[Format] = &[
    Format::Matrix,
    Format::Line,
    Format::Grid,
    Format::Squares,
    Format::Json,
];

/// A parser for some of the library's named choices, which help and completions can list.
pub fn one_of<T>(choices: &[T]) -> impl TypedValueParser<Value = T>
where
    T: Clone + Display + FromStr<Err = Error> + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.iter().map(T::to_string)).try_map(|name| name.parse())
}

/// Offers only the engines that can do a job. The others are still taken, to be told why they can't.
pub fn engines_for(job: Job) -> impl FnOnce(Arg) -> Arg {
    let choice = move |engine: &Engine| PossibleValue::new(engine.name()).hide(!engine.can(job));
    let names = PossibleValuesParser::new(Engine::ALL.iter().map(choice));
    |arg| arg.value_parser(names.try_map(|name| name.parse::<Engine>()))
}

pub fn threads() -> impl TypedValueParser<Value = u32> {
    value_parser!(u32).range(1..=i64::from(limits::THREADS.most))
}

pub fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
}

/// Seconds, or a time with its unit.
pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .or_else(|| humantime::parse_duration(text).ok())
        .ok_or("write a number of seconds, or a time such as 50ms or 2min")
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    Some(parse_time(text)?)
        .filter(|time| !time.is_zero())
        .ok_or("write a number of seconds above 0")
}

#[derive(Args)]
pub struct ProblemArgs {
    /// The side of the board, or for count and first a range such as 1..18; read from standard input
    /// if neither it nor --board is given
    #[arg(allow_negative_numbers = true)]
    pub n: Option<Sizes>,
    /// A board with fixed queens or blocked squares, in place of N; - is standard input
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    #[command(flatten)]
    pub lines: LineArgs,
}

#[derive(Args)]
pub struct LineArgs {
    /// Place queens column by column, or row by row
    #[arg(long, value_name = "LINES", default_value_t, value_parser = one_of(Order::ALL), ignore_case = true)]
    pub by: Order,
    /// What the numbers of the line and json formats count from, in input and output [default: 1]
    #[arg(long, value_parser = one_of(Base::ALL))]
    pub base: Option<Base>,
    /// The format of the boards that are read; after the first board, any other line is an error
    /// [default: by their notation]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(READABLE), ignore_case = true)]
    pub from: Option<Format>,
}

impl LineArgs {
    pub fn style(&self, format: Format) -> Style {
        let mut style = Style::new(format);
        style.base = self.base.unwrap_or_default();
        style.colour = output_takes_colour();
        style
    }
}

/// Refuses a board that the format can't draw, or that would wrap at this terminal.
pub fn admit(style: Style, side: u32) -> Result<()> {
    style.admit(side)?;
    if let Some(needed) = style.width(side)
        && let Some((columns, _)) = screen()
    {
        ensure!(
            needed <= columns,
            "a chess board of side {side} needs {needed} columns, and the terminal has {columns}; \
             widen it, use -f grid or -f svg, or pipe the board to a pager"
        );
    }
    Ok(())
}

#[derive(Args)]
pub struct WorkArgs {
    /// Worker threads [default: all cores]
    #[arg(short = 'j', long, value_name = "T", value_parser = threads(), allow_negative_numbers = true)]
    pub threads: Option<u32>,
    /// The algorithm
    #[arg(long, value_name = "NAME", default_value_t, value_parser = one_of(Engine::ALL), ignore_case = true)]
    pub engine: Engine,
    /// The vector instructions [default: the best that the CPU has]
    #[arg(long, value_name = "NAME", value_parser = one_of(Kernel::ALL), ignore_case = true)]
    pub kernel: Option<Kernel>,
    /// Show no progress and no notes
    #[arg(short, long)]
    pub quiet: bool,
}

impl WorkArgs {
    /// Also says which of these options can have no effect.
    pub fn solver(&self, watch: &Watch) -> Solver {
        self.solver_that_runs(self.engine, watch)
    }

    /// The same, where another option has settled the engine.
    pub fn solver_that_runs(&self, engine: Engine, watch: &Watch) -> Solver {
        let Self {
            kernel, threads, ..
        } = *self;
        let solver = Solver::new()
            .engine(self.engine)
            .threads(threads.unwrap_or_else(cores) as usize)
            .watch(watch);
        if kernel.is_some() && !engine.uses_kernel() {
            self.note(format_args!(
                "note: --kernel has no effect, as the {engine} engine has no vector code"
            ));
        }
        match threads.map(|threads| threads as usize) {
            Some(2..) if !engine.uses_threads() => {
                self.note(format_args!(
                    "note: --threads has no effect, as the {engine} engine uses one"
                ));
            }
            Some(asked) if asked > solver.thread_count() => {
                self.note(format_args!(
                    "note: more than {} threads would gain nothing here",
                    solver.thread_count()
                ));
            }
            _ => {}
        }
        kernel.into_iter().fold(solver, Solver::kernel)
    }

    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            say(message);
        }
    }
}

#[derive(Args)]
pub struct BoardArgs {
    #[command(flatten)]
    pub problem: ProblemArgs,
    /// How to write boards [default: matrix for solve and first of one board up to N = 1000, else line]
    #[arg(short, long, value_parser = one_of(Format::ALL), ignore_case = true)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub work: WorkArgs,
}

impl BoardArgs {
    pub fn solver(&self, watch: &Watch) -> Solver {
        self.work.solver(watch).order(self.problem.lines.by)
    }

    pub fn style(&self, usual: Format) -> Style {
        let format = self.format.unwrap_or(usual);
        let ProblemArgs { board, lines, .. } = &self.problem;
        if lines.base.is_some() && board.is_none() && !matches!(format, Format::Line | Format::Json)
        {
            self.work.note(format_args!(
                "note: --base has no effect on the {format} format; try -f line"
            ));
        }
        lines.style(format)
    }

    /// For a format that writes nothing then. Fixed queens that attack each other were named already.
    pub fn note_no_solution(&self, problem: &queens::Problem, style: Style) {
        if !style.format.can_say_none() && problem.conflict().is_none() {
            self.work.note("no solution");
        }
    }
}
