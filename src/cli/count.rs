//! `count`.

use std::io::{IsTerminal, Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use queens::{CountJob, Error, Format, Order, Problem, Scheme, Shard, Solver, limits};

use super::batch;
use super::estimate::{self, EstimateArgs};
use super::input::{self, Boards, Problems};
use super::options::{ProblemArgs, one_of};
use super::progress::Display;
use super::saving::Saving;
use super::signals::Signals;
use super::streams::print;
use super::total::{TotalArgs, audit_note};

/// With fewer queens, every engine is done before a first save would be due.
const WORTH_SAVING_FROM: u32 = 13;

/// In a file of many boards, one with this many queens left gets all the threads, and a checkpoint.
const LONG_FROM: u32 = 19;

/// Unless the count stops at no more boards than this.
const SHORT_LIMIT: u64 = 10_000;

#[derive(Args)]
pub struct CountArgs {
    #[command(flatten)]
    pub problem: ProblemArgs,
    #[command(flatten)]
    pub total: TotalArgs,
    #[command(flatten)]
    pub estimate: EstimateArgs,
    /// Stop at K boards, and print K; it takes up to 128 queens, and saves no progress
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["unique", "estimate", "shard", "scheme", "checkpoint"])]
    pub limit: Option<u64>,
    /// Do share I of M (from 0) and print its record, for merge
    #[arg(long, value_name = "I/M", allow_hyphen_values = true)]
    pub shard: Option<Shard>,
    /// How to cut the count into pieces, to match shards that were begun with that scheme
    #[arg(long, value_name = "NAME", value_parser = one_of(Scheme::ALL), ignore_case = true)]
    pub scheme: Option<Scheme>,
    /// Save progress in this file, and keep it [default: a file in the user's state folder]
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Neither save progress nor resume
    #[arg(long, conflicts_with = "checkpoint")]
    pub no_checkpoint: bool,
}

pub fn run(args: &CountArgs, signals: &Signals) -> Result<()> {
    let work = &args.total.work;
    let lines = &args.problem.lines;
    let problems = input::boards_or_sizes(
        &args.problem,
        if args.estimate.estimate {
            limits::SAMPLE
        } else if args.limit.is_some() {
            limits::COUNT_UP_TO
        } else {
            limits::COUNT
        },
    )?;
    if args.shard.is_some() {
        ensure!(
            !args.total.unique,
            "a shard has no unique count; leave --unique out here, and give it to merge"
        );
        if args.total.format == Some(Format::Line) {
            work.note("note: --format has no effect, as a shard's record is always JSON");
        }
    }
    if args.problem.board.is_none() && (lines.base.is_some() || lines.by != Order::Columns) {
        work.note("note: --by and --base have no effect on a count without --board");
    }
    ensure!(
        matches!(problems, Problems::One(_)) || (args.shard.is_none() && args.checkpoint.is_none()),
        "--shard and --checkpoint are for one count, and this is several"
    );
    let solver = match args.scheme {
        Some(scheme) => work
            .solver_that_runs(scheme.engine(), &signals.watch)
            .scheme(scheme),
        None => work.solver(&signals.watch),
    };
    let counting = CountRun {
        args,
        signals,
        solver: args.total.apply_device(solver),
    };
    match problems {
        Problems::One(problem) => counting.each(&[problem], false),
        Problems::Table(problems) => counting.each(&problems, true),
        Problems::Many(boards) => counting.many(boards),
    }
}

struct CountRun<'a> {
    args: &'a CountArgs,
    signals: &'a Signals,
    solver: Solver,
}

impl CountRun<'_> {
    /// The finished rows of a table keep their checkpoints until the last, so that a rerun has them at once.
    fn each(&self, problems: &[Problem], is_table: bool) -> Result<()> {
        let total = &self.args.total;
        let mut finished = Vec::<(&Problem, String, CountJob)>::new();
        for problem in problems {
            total.admit(problem)?;
            let label = if is_table && !total.is_json() {
                format!("{} ", problem.side())
            } else {
                String::new()
            };
            if self.args.estimate.estimate {
                estimate::run(
                    problem,
                    &label,
                    &self.args.estimate,
                    total,
                    &self.solver,
                    self.signals,
                )?;
            } else if let Some(limit) = self.args.limit {
                let display = Display {
                    doing: "counting",
                    hidden: total.work.quiet,
                    ..Display::default()
                };
                let count = display.during(&self.signals.watch, || {
                    self.solver.count_up_to(problem, limit)
                })?;
                print(label + &total.written(problem, &count))?;
            } else if let Some((_, text, _)) =
                finished.iter().find(|(earlier, ..)| *earlier == problem)
            {
                print(label + text)?;
            } else {
                let mut job = self.solver.count_job(problem, self.args.shard)?;
                let text = self.finish(problem, &mut job)?;
                print(label + &text)?;
                finished.push((problem, text, job));
            }
        }
        for (problem, _, job) in &mut finished {
            self.saving(problem).finish(job, &total.work);
        }
        Ok(())
    }

    fn many(&self, boards: Boards) -> Result<()> {
        let total = &self.args.total;
        let mut boards = boards.peekable();
        let display = Display {
            doing: "counting",
            hidden: total.work.quiet || stdout().is_terminal(),
            ..Display::default()
        };
        let has_short_limit = self.args.limit.is_some_and(|limit| limit <= SHORT_LIMIT);
        let is_short = |board: &Result<Problem>| {
            let is_short = |board: &Problem| has_short_limit || board.queens_left() < LONG_FROM;
            !self.args.estimate.estimate && board.as_ref().is_ok_and(is_short)
        };
        while let Some(board) = boards.peek() {
            if is_short(board) {
                let count = |solver: &Solver, board: &Problem| {
                    total.admit(board)?;
                    match self.args.limit {
                        Some(limit) => solver.count_up_to(board, limit),
                        None => solver.count(board),
                    }
                };
                batch::run(
                    std::iter::from_fn(|| boards.next_if(is_short)),
                    &self.solver,
                    &display,
                    count,
                    |board, count, out| {
                        Ok(out
                            .write_all(total.written(board, &count).as_bytes())
                            .map_err(Error::Write)?)
                    },
                )?;
            } else if let Some(board) = boards.next() {
                self.each(&[board?], false)?;
            }
        }
        Ok(())
    }

    fn saving(&self, problem: &Problem) -> Saving<'_> {
        match &self.args.checkpoint {
            Some(path) => Saving::Named(path),
            None if self.args.no_checkpoint || problem.queens_left() < WORTH_SAVING_FROM => {
                Saving::Off
            }
            None => Saving::Automatic,
        }
    }

    /// The count or the record, as text.
    fn finish(&self, problem: &Problem, job: &mut CountJob) -> Result<String> {
        let total = &self.args.total;
        let saving = self.saving(problem);
        let late_note = saving
            .begin(job)?
            .map(|warning| (CountJob::FIRST_SAVE, warning));
        if let Some(path) = job.saved_in().filter(|_| job.share_done() > 0.0) {
            total.work.note(format_args!(
                "resuming from {}, with {:.1}% done",
                path.display(),
                100.0 * job.share_done()
            ));
        }
        let display = Display {
            doing: "counting",
            hidden: total.work.quiet,
            late_note,
            ..Display::default()
        };
        let result = self.signals.with_time_to_save(|| {
            display.during(&self.signals.watch, || match self.args.shard {
                Some(_) => job.record().map(|record| format!("{record}\n")),
                None => job.count().map(|count| total.written(problem, &count)),
            })
        });
        if result.is_ok() && job.recounted_unit_count() > 0 {
            total.work.note(format_args!(
                "GPU check passed: {} units agree when recounted on the CPU",
                job.recounted_unit_count()
            ));
        }
        if let Some(audited) = job.audited() {
            total.work.note(audit_note(audited));
        }
        Ok(result.inspect_err(|error| saving.after_failure(error, job, &total.work))?)
    }
}
