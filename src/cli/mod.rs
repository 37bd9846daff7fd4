//! The commands. Results go to standard output, and all else to standard error.

mod args;
mod batch;
mod bench;
mod check;
mod count;
mod devices;
mod durations;
mod estimate;
mod find;
mod help;
mod hints;
mod input;
mod list;
mod merge;
mod options;
mod progress;
mod sample;
mod saving;
mod signals;
mod sizes;
mod streams;
mod total;
mod trace;

use std::process::ExitCode;

use anyhow::Result;
use args::{Cli, Command};
use clap::CommandFactory;
use queens::Error;
use signals::Signals;
use streams::{FAILED, print, reader_left, say};

pub fn main() -> ExitCode {
    let signals = Signals::start();
    let outcome = Cli::command_given().and_then(|command| run(command, &signals));
    let status = outcome.unwrap_or_else(|error| {
        match (error.downcast_ref(), error.downcast_ref::<clap::Error>()) {
            _ if reader_left(&error) => return ExitCode::SUCCESS,
            (Some(Error::Cancelled), _) => {}
            (_, Some(usage)) => _ = usage.print(),
            (cause, _) => say(format_args!(
                "error: {error:#}{}",
                cause
                    .and_then(|cause| hints::after(cause).or_else(|| devices::get_hint(cause)))
                    .unwrap_or_default()
            )),
        }
        FAILED.into()
    });
    signals.end_if_one_came();
    status
}

fn run(command: Command, signals: &Signals) -> Result<ExitCode> {
    match command {
        Command::Solve(args) => find::solve(&args, signals)?,
        Command::First(args) => find::first(&args, signals)?,
        Command::Count(args) => count::run(&args, signals)?,
        Command::List(args) => list::run(&args, signals)?,
        Command::Sample(args) => sample::run(&args, signals)?,
        Command::Trace(args) => trace::run(&args, signals)?,
        Command::Merge(args) => merge::run(&args, signals)?,
        Command::Devices => devices::run()?,
        Command::Check(args) => return check::run(&args),
        Command::Bench(args) => return bench::run(&args, signals),
        Command::Stopwatch(args) => args.run()?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "queens", &mut script);
            print(help::restored(&script))?;
        }
        Command::Man => print(help::restored(&help::man_page(Cli::command())?))?,
        Command::Show(text) => help::show(&text).map_err(Error::Write)?,
    }
    Ok(ExitCode::SUCCESS)
}
