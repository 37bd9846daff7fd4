//! What a benchmark measured, as `bench.json` holds it. A field that an older file lacks is optional.

use std::time::SystemTime;

use queens::{Job, Kernel};
use serde::{Deserialize, Serialize};

use super::args::BenchArgs;
use super::machine;
use super::rival::Rival;
use crate::cli::options::cores;

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub version: String,
    pub date: Option<String>,
    pub compiler: Option<String>,
    pub label: Option<String>,
    pub cpu: String,
    pub cpu_model: Option<String>,
    pub cores: u32,
    pub system: String,
    /// The best that the CPU has.
    pub kernel: String,
    pub job: Job,
    pub repeats: u32,
    pub time_limit_seconds: f64,
    /// The greatest share of the cores' time that other work was seen to take.
    pub busy: Option<f64>,
    pub rivals: Vec<Rival>,
    pub results: Vec<Measurement>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Right,
    Unchecked,
    Wrong,
    Failed(String),
    TooSlow,
}

#[derive(Serialize, Deserialize)]
pub struct Measurement {
    pub n: u32,
    pub rival: String,
    pub outcome: Outcome,
    /// Why it is wrong or unchecked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The wall time of each run.
    pub seconds: Vec<f64>,
    /// The median of the runs, and their greatest.
    pub cpu_seconds: Option<f64>,
    pub peak_bytes: Option<u64>,
    /// Whether the program's start takes most of its time.
    #[serde(default)]
    pub mostly_start_up: bool,
    /// Only for a rival that was right or unchecked every time.
    #[serde(flatten)]
    pub summary: Option<Summary>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Summary {
    pub median_seconds: f64,
    /// The slowest run less the quickest, as a share of the median.
    pub spread: f64,
    /// The median over that of the fastest rival that was right, if one was.
    pub ratio: Option<f64>,
}

impl Outcome {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Unchecked => "unchecked",
            Self::Wrong => "WRONG",
            Self::Failed(_) => "failed",
            Self::TooSlow => "too slow",
        }
    }

    pub fn is_timed(&self) -> bool {
        matches!(self, Self::Right | Self::Unchecked)
    }
}

impl Measurement {
    pub fn new(n: u32, rival: &str) -> Self {
        Self {
            n,
            rival: rival.to_owned(),
            outcome: Outcome::Right,
            reason: None,
            seconds: Vec::new(),
            cpu_seconds: None,
            peak_bytes: None,
            mostly_start_up: false,
            summary: None,
        }
    }

    pub fn median(&self) -> Option<f64> {
        self.summary.map(|summary| summary.median_seconds)
    }

    /// One run shows none.
    pub fn spread(&self) -> Option<f64> {
        self.summary
            .filter(|_| self.seconds.len() > 1)
            .map(|summary| summary.spread)
    }

    /// The quickest run and the slowest.
    pub fn range(&self) -> (f64, f64) {
        self.seconds
            .iter()
            .fold((f64::INFINITY, 0.0), |(least, most), &run| {
                (least.min(run), most.max(run))
            })
    }
}

pub fn median(values: &[f64]) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    Some(
        sorted
            .get(sorted.len() / 2)?
            .midpoint(sorted[(sorted.len() - 1) / 2]),
    )
}

impl Report {
    pub fn new(args: &BenchArgs, rivals: &[Rival]) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            compiler: Some(rustc_version_runtime::version_meta().short_version_string),
            label: args.label.clone(),
            cpu: machine::cpu_name(),
            cpu_model: machine::cpu_model(),
            cores: cores(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            kernel: Kernel::best().to_string(),
            job: args.job,
            repeats: args.repeats,
            time_limit_seconds: args.time_limit().as_secs_f64(),
            busy: None,
            rivals: rivals.to_vec(),
            results: Vec::new(),
        }
    }

    /// Adds all the measurements of one size.
    pub fn add(&mut self, mut measurements: Vec<Measurement>) {
        let right = measurements
            .iter()
            .filter(|measurement| measurement.outcome == Outcome::Right);
        let fastest = right
            .filter_map(|measurement| median(&measurement.seconds))
            .reduce(f64::min);
        for measurement in measurements
            .iter_mut()
            .filter(|measurement| measurement.outcome.is_timed())
        {
            let (least, most) = measurement.range();
            measurement.summary = median(&measurement.seconds).map(|median| Summary {
                median_seconds: median,
                spread: (most - least) / median,
                ratio: fastest.map(|fastest| median / fastest),
            });
        }
        self.results.extend(measurements);
    }

    pub fn rival(&self, name: &str) -> Option<&Rival> {
        self.rivals.iter().find(|rival| rival.name == name)
    }

    /// By rising N.
    pub fn results_of<'a>(&'a self, rival: &'a Rival) -> impl Iterator<Item = &'a Measurement> {
        self.results
            .iter()
            .filter(|result| result.rival == rival.name)
    }

    pub fn phrase(&self) -> &'static str {
        match self.job {
            Job::Count => "count all boards",
            Job::First => "find the first board",
            Job::List => "list all boards",
            _ => "find one board",
        }
    }

    pub fn caption(&self) -> String {
        let Self {
            version,
            cpu,
            cores,
            kernel,
            repeats,
            ..
        } = self;
        let label = self
            .label
            .as_ref()
            .map_or(String::new(), |label| format!("{label}: "));
        let model = self
            .cpu_model
            .as_ref()
            .map_or(String::new(), |model| format!("{model}, "));
        let runs = match repeats {
            1 => "one run".to_owned(),
            _ => format!("median of {repeats}"),
        };
        format!(
            "queens {version} on {label}{cpu} ({model}{cores} cores, {kernel}); wall time, {runs}"
        )
    }
}
