//! The command line.

use std::ffi::OsString;

use anyhow::{Result, bail};
use clap::{CommandFactory, Parser, Subcommand};
use queens::Job;

use super::bench::{BenchArgs, StopwatchArgs};
use super::check::CheckArgs;
use super::count::CountArgs;
use super::find::SolveArgs;
use super::help;
use super::list::ListArgs;
use super::merge::MergeArgs;
use super::options::{BoardArgs, engines_for};
use super::sample::SampleArgs;
use super::trace::TraceArgs;

/// A word with at least this Jaro similarity to a command is a misspelling of it.
const MIN_SIMILARITY: f64 = 0.7;

/// Find, count and list solutions of the N-Queens problem, fast.
///
/// Without a command, it solves: `queens 8` is `queens solve 8`.
#[derive(Parser)]
#[command(name = "queens", version, args_conflicts_with_subcommands = true, after_help = help::QUEENS)]
#[command(mut_arg("engine", engines_for(Job::Solve)))]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: SolveArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print one board at once: the first up to N = 64, and above that one built by formula
    #[command(after_help = help::SOLVE, mut_arg("engine", engines_for(Job::Solve)))]
    Solve(SolveArgs),
    /// Print exactly the first board, however long that takes
    #[command(after_help = help::FIRST, mut_arg("engine", engines_for(Job::First)))]
    First(BoardArgs),
    /// Print the number of boards
    #[command(after_help = help::COUNT, mut_arg("engine", engines_for(Job::Count)))]
    Count(CountArgs),
    /// Print every board, in order
    #[command(after_help = help::LIST, mut_arg("engine", engines_for(Job::List)))]
    List(ListArgs),
    /// Print random boards, each solution equally likely
    #[command(after_help = help::SAMPLE, mut_arg("engine", |engine| engine.hide(true)))]
    Sample(SampleArgs),
    /// Show the tutorial's backtracking, step by step
    #[command(after_help = help::TRACE)]
    Trace(TraceArgs),
    /// Say whether each board in a file is a solution, and if not, why
    #[command(after_help = help::CHECK)]
    Check(CheckArgs),
    /// Time engines, kernels, thread counts and outside programs against each other
    #[command(after_help = help::BENCH)]
    Bench(BenchArgs),
    /// Add up the records written by count --shard
    #[command(after_help = help::MERGE)]
    Merge(MergeArgs),
    /// List the GPU adapters, or say why there is no usable one
    #[command(after_help = help::DEVICES)]
    Devices,
    /// Print a completion script for a shell
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = help::MAN)]
    Man,
    #[command(hide = true)]
    Stopwatch(StopwatchArgs),
    /// Help or the version.
    #[command(skip)]
    Show(clap::Error),
}

impl Cli {
    pub fn command_given() -> Result<Command> {
        let mut words: Vec<OsString> = wild::args_os().collect();
        let lacks_command = move_command_first(&mut words)?;
        match Self::try_parse_from(&words) {
            Ok(Self { command, solve }) => Ok(command.unwrap_or(Command::Solve(solve))),
            Err(text) if !text.use_stderr() => Ok(Command::Show(text)),
            // clap calls any surplus argument a subcommand, unless the command is named.
            Err(error) if lacks_command => {
                words.insert(1, "solve".into());
                Err(Self::try_parse_from(words).err().unwrap_or(error).into())
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// Lets options come before the command, as in `queens -j 2 count 8`. Returns whether the first operand is N.
fn move_command_first(words: &mut [OsString]) -> Result<bool> {
    let cli = Cli::command();
    let is_operand = |&index: &usize| {
        !words[index].as_encoded_bytes().starts_with(b"-")
            && !expects_value(&cli, &words[index - 1].to_string_lossy())
    };
    let Some(index) = (1..words.len()).find(is_operand) else {
        return Ok(false);
    };
    let word = words[index].to_string_lossy().into_owned();
    if word == "help" || cli.find_subcommand(&word).is_some() {
        words[1..=index].rotate_right(1);
        return Ok(false);
    }
    let names = cli
        .get_subcommands()
        .filter(|command| !command.is_hide_set())
        .map(clap::Command::get_name);
    let similarities = names.map(|name| (strsim::jaro(&word.to_lowercase(), name), name));
    match similarities.max_by(|left, right| left.0.total_cmp(&right.0)) {
        Some((MIN_SIMILARITY.., name)) => {
            bail!("there is no command {word:?}; did you mean `queens {name}`?")
        }
        _ if word.starts_with(char::is_alphabetic) && index + 1 < words.len() => {
            bail!("there is no command {word:?}; `queens --help` lists the commands")
        }
        _ => Ok(true),
    }
}

/// Whether the next word is the value of `word`: an option of any command, or a cluster that ends in one, as `-qj`.
fn expects_value(cli: &clap::Command, word: &str) -> bool {
    let options = cli.get_subcommands().flat_map(clap::Command::get_arguments);
    let mut options = options.filter(|option| option.get_action().takes_values());
    if let Some(long) = word.strip_prefix("--") {
        return options.any(|option| option.get_long() == Some(long));
    }
    let shorts: Vec<char> = options.filter_map(clap::Arg::get_short).collect();
    let cluster = word.strip_prefix('-').unwrap_or_default();
    cluster
        .find(&shorts[..])
        .is_some_and(|position| position + 1 == cluster.len())
}
