//! The options of `bench`, and their defaults.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use queens::{Device, Engine, Job, Kernel, limits};
use regex_lite::Regex;

use crate::cli::options::{one_of, parse_seconds, threads};
use crate::cli::sizes::Sizes;

const MAX_SIZES: usize = 1000;

#[derive(Args)]
pub struct BenchArgs {
    /// What to time
    #[arg(long, default_value_t = Job::Count, value_parser = one_of(Job::ALL), ignore_case = true)]
    pub job: Job,
    /// Values of N, such as 12..18 (both ends included) or 8,12,16
    #[arg(long, value_delimiter = ',')]
    sizes: Vec<Sizes>,
    /// Our engines to time [default: those worth comparing on the job]
    #[arg(long, alias = "engine", value_delimiter = ',', value_parser = one_of(Engine::ALL), ignore_case = true)]
    engines: Vec<Engine>,
    /// Kernels for the vector engines [default: the best that the CPU has]
    #[arg(long, alias = "kernel", value_delimiter = ',', value_parser = one_of(Kernel::ALL), ignore_case = true)]
    pub kernels: Vec<Kernel>,
    /// Devices for counts by the split engine: cpu, gpu or gpu:I. A GPU is timed from N = 12 [default: cpu]
    #[arg(long, alias = "device", value_delimiter = ',')]
    pub devices: Vec<Device>,
    /// Thread counts for our engines [default: all cores]
    #[arg(short = 'j', long, value_delimiter = ',', value_parser = threads())]
    pub threads: Vec<u32>,
    /// An outside program, run by the shell. N takes the place of {#}, or without that comes on
    /// standard input; may be given several times
    #[arg(long, value_name = "NAME=COMMAND", value_parser = parse_rival)]
    pub against: Vec<(String, String)>,
    /// Where that program's answer is: the first group of the last match; may be given several times
    #[arg(long, value_name = "NAME=REGEX", value_parser = parse_answer)]
    pub answer: Vec<(String, Regex)>,
    /// Give an engine or an outside program no larger N than this; may be given several times
    #[arg(long, value_name = "NAME=N", value_parser = parse_bound)]
    pub up_to: Vec<(String, u32)>,
    /// Timed runs of each rival on each size, after one to warm up
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    pub repeats: u32,
    /// End a run after this long, and give that rival no larger N [default: 10; 2 if no sizes are given]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// A name for this machine, in the tables, the charts and bench.json
    #[arg(long, value_name = "TEXT")]
    pub label: Option<String>,
    /// Set two saved runs side by side, and time nothing
    #[arg(long, num_args = 2, value_names = ["A.json", "B.json"], action = clap::ArgAction::Set)]
    #[arg(conflicts_with_all = ["job", "sizes", "engines", "kernels", "devices", "threads", "against", "answer", "up_to", "repeats", "time_limit", "label"])]
    pub compare: Vec<PathBuf>,
    /// Also write bench.json, bench.csv, bench.md and bench.svg in this folder; with --compare,
    /// compare.md and compare.svg
    #[arg(long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Show no progress
    #[arg(short, long)]
    pub quiet: bool,
}

impl BenchArgs {
    pub fn sizes(&self) -> Result<BTreeSet<u32>> {
        let (limit, usual) = match self.job {
            Job::Count => (limits::COUNT, (10..=20).collect()),
            Job::First => (limits::FIRST, (16..=64).step_by(4).collect()),
            Job::List => (limits::LIST, (8..=15).collect()),
            _ => (
                limits::GIVEN_SIDE,
                (3..=7).map(|power| 10_u32.pow(power)).collect(),
            ),
        };
        let ranges = self
            .sizes
            .iter()
            .map(|sizes| sizes.within(limit))
            .collect::<Result<Vec<_>, _>>()?;
        let asked: BTreeSet<u32> = ranges
            .into_iter()
            .flat_map(|range| range.take(MAX_SIZES + 1))
            .collect();
        ensure!(
            asked.len() <= MAX_SIZES,
            "a run takes at most {MAX_SIZES} sizes"
        );
        Ok(if asked.is_empty() { usual } else { asked })
    }

    pub fn engines(&self) -> &[Engine] {
        if self.engines.is_empty() {
            self.job.engines()
        } else {
            &self.engines
        }
    }

    pub fn largest_size_for(&self, name: &str) -> Option<u32> {
        self.up_to
            .iter()
            .filter(|(bounded, _)| bounded == name)
            .map(|&(_, n)| n)
            .min()
    }

    pub fn pattern_for(&self, name: &str) -> Option<&Regex> {
        self.answer
            .iter()
            .find(|(rival, _)| rival == name)
            .map(|(_, pattern)| pattern)
    }

    pub fn time_limit(&self) -> Duration {
        self.time_limit
            .unwrap_or(Duration::from_secs(if self.sizes.is_empty() {
                2
            } else {
                10
            }))
    }
}

fn parse_answer(text: &str) -> Result<(String, Regex), String> {
    let (name, pattern) = text
        .split_once('=')
        .ok_or(r"write a name and a pattern, as in 'mine=total: (\d+)'")?;
    Ok((
        name.trim().to_owned(),
        Regex::new(&format!("(?mR){pattern}")).map_err(|error| error.to_string())?,
    ))
}

fn parse_rival(text: &str) -> Result<(String, String), &'static str> {
    match text
        .split_once('=')
        .map(|(name, command)| (name.trim(), command.trim()))
    {
        Some((name, _)) if name.contains(char::is_control) => {
            Err("a name can't hold control characters")
        }
        Some((name, command)) if !name.is_empty() && !command.is_empty() => {
            Ok((name.to_owned(), command.to_owned()))
        }
        _ => Err("write a name and a command, as in 'mine=./my-counter {n}'"),
    }
}

fn parse_bound(text: &str) -> Result<(String, u32), &'static str> {
    let bound = text
        .split_once('=')
        .and_then(|(name, n)| Some((name.trim().to_owned(), n.trim().parse().ok()?)));
    bound.ok_or("write a name and a size, as in textbook=13")
}
