//! A run of `bench`: each size in turn, in rounds that give every rival one go.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use queens::{Job, Watch};

use super::args::BenchArgs;
use super::judge::{Judge, Verdict};
use super::process::{self, Ended, Launch};
use super::report::{self, Measurement, Outcome, Report};
use super::rival::{self, Rival};
use super::{compare, files, machine, summary};
use crate::cli::signals::Signals;
use crate::cli::streams::{FAILED, FOUND_WRONG, print, say};

/// After a run of this many seconds, warm caches make no difference, so the warm-up counts as a repeat.
const NEEDS_NO_WARM_UP: f64 = 5.0;

pub fn run(args: &BenchArgs, signals: &Signals) -> Result<ExitCode> {
    if let [a, b] = &args.compare[..] {
        return compare::run([a, b], args.output.as_deref()).map(|()| ExitCode::SUCCESS);
    }
    let sizes = args.sizes()?;
    let rivals = rival::all(args)?;
    args.output
        .iter()
        .try_for_each(|folder| files::prepare(folder))?;
    let bar = if args.quiet {
        ProgressBar::hidden()
    } else {
        ProgressBar::new_spinner()
    };
    bar.set_style(ProgressStyle::with_template("timing {elapsed} {wide_msg}")?);
    bar.enable_steady_tick(Duration::from_secs(1));
    let bench = Bench {
        args,
        watch: &signals.watch,
        bar,
    };

    let mut report = Report::new(args, &rivals);
    let mut running = rivals.iter().collect::<Vec<_>>();
    let busy_before = machine::share_taken();
    let bare_starts = [bench.bare_start(false)?, bench.bare_start(true)?];
    let finished = sizes.into_iter().try_for_each(|n| {
        let competitors: Vec<&Rival> = running
            .iter()
            .copied()
            .filter(|rival| rival.accepts_size(n))
            .collect();
        let measurements = bench.measure(n, &competitors)?;
        for measurement in measurements
            .iter()
            .filter(|measurement| !measurement.outcome.is_timed())
        {
            running.retain(|rival| rival.name != measurement.rival);
        }
        report.add(measurements);
        anyhow::Ok(())
    });
    bench.bar.finish_and_clear();
    mark_start_ups(&mut report, bare_starts);
    if let Err(error) = finished {
        say(format_args!(
            "stopped early, with these sizes done:\n{}",
            summary::table(&report).for_terminal()
        ));
        return Err(error);
    }
    report.busy = Some(busy_before.max(machine::share_taken()));

    let table = summary::table(&report);
    let saved = args.output.iter().try_for_each(|folder| {
        let json = serde_json::to_string_pretty(&report)? + "\n";
        let csv = summary::csv(&report)?;
        let markdown = table.markdown();
        let svg = summary::chart(&report).svg();
        let names = ["bench.json", "bench.csv", "bench.md", "bench.svg"].into_iter();
        files::save(
            folder,
            &names
                .zip([json.as_bytes(), &csv, markdown.as_bytes(), svg.as_bytes()])
                .collect::<Vec<_>>(),
        )
    });
    print(table.for_terminal())?;
    table.notes.iter().for_each(say);
    saved?;
    let any_wrong = report
        .results
        .iter()
        .any(|result| result.outcome == Outcome::Wrong);
    let never_ran = |rival: &Rival| {
        let smallest = report.results_of(rival).next();
        smallest.is_some_and(|result| matches!(result.outcome, Outcome::Failed(_)))
    };
    Ok(match any_wrong {
        _ if rivals.iter().any(never_ran) => FAILED.into(),
        true => FOUND_WRONG.into(),
        false => ExitCode::SUCCESS,
    })
}

/// A rival's start takes as long as that of a program that does nothing. If its two smallest sizes
/// take about equally long, as with a slow interpreter, it takes that long.
fn mark_start_ups(report: &mut Report, [ours, outside]: [f64; 2]) {
    const ABOUT_EQUAL: f64 = 1.2;
    for rival in report.rivals.clone() {
        let smallest: Vec<f64> = report
            .results_of(&rival)
            .filter_map(Measurement::median)
            .take(2)
            .collect();
        let start = match smallest[..] {
            // A search for the first board can take as long for one N as for the next.
            [first, second] if report.job != Job::First && second < ABOUT_EQUAL * first => {
                first.min(second)
            }
            _ => 0.0,
        };
        let start = start.max(if rival.outside { outside } else { ours });
        for result in report
            .results
            .iter_mut()
            .filter(|result| result.rival == rival.name)
        {
            result.mostly_start_up = result.median().is_some_and(|median| median < 2.0 * start);
        }
    }
}

struct Bench<'a> {
    args: &'a BenchArgs,
    watch: &'a Watch,
    bar: ProgressBar,
}

impl Bench<'_> {
    /// The seconds of this program on the smallest job, or of a shell that does nothing.
    fn bare_start(&self, in_shell: bool) -> Result<f64> {
        let line = if in_shell { "exit 0" } else { "first 1" };
        let launch = Launch {
            line: line.to_owned(),
            in_shell,
            input: String::new(),
        };
        let mut seconds = Vec::new();
        for _ in 0..3 {
            if let Ended::<()>::Done { reading, .. } =
                process::run(&launch, None, Duration::from_secs(10), self.watch)?
            {
                seconds.push(reading.seconds);
            }
        }
        Ok(report::median(&seconds).unwrap_or(0.0))
    }

    /// Each round runs every rival once, so that a slow spell of the machine hits them alike.
    fn measure(&self, n: u32, rivals: &[&Rival]) -> Result<Vec<Measurement>> {
        let &BenchArgs { job, repeats, .. } = self.args;
        let mut judge = Judge::new(self.args.job, n, self.watch);
        let mut runs: Vec<_> = rivals
            .iter()
            .map(|rival| (Measurement::new(n, &rival.name), Vec::new()))
            .collect();
        // Reading many queens takes longer than placing them, so those are read only in the warm-up.
        let is_long = matches!(job, Job::List | Job::Solve);
        for round in 0..=repeats {
            for (rival, (measurement, cpu_seconds)) in rivals.iter().zip(&mut runs) {
                if !measurement.outcome.is_timed() || measurement.seconds.len() == repeats as usize
                {
                    continue;
                }
                self.bar.set_message(format!(
                    "N = {n}, round {round} of {repeats}: {}",
                    rival.name
                ));
                let reader = (round == 0 || !is_long)
                    .then(|| judge.reader(self.args.pattern_for(&rival.name)));
                match process::run(&rival.launch(n), reader, self.args.time_limit(), self.watch)? {
                    Ended::TooSlow => measurement.outcome = Outcome::TooSlow,
                    Ended::Failed { mut cause, output } => {
                        if let Some(Verdict::Right) =
                            output.map(|output| judge.verdict(output)).transpose()?
                            && judge.has_solutions()
                        {
                            cause =
                                format!("it printed the right answer, but then ended with {cause}");
                        }
                        measurement.outcome = Outcome::Failed(cause);
                    }
                    Ended::Done {
                        reading,
                        output,
                        complaint,
                    } => {
                        if let Some(output) = output {
                            let has_no_answer = output.is_empty();
                            measurement.hear(
                                judge.verdict(output)?,
                                has_no_answer,
                                complaint.as_deref(),
                            );
                        }
                        if measurement.outcome.is_timed()
                            && (round > 0 || (reading.seconds >= NEEDS_NO_WARM_UP && !is_long))
                        {
                            measurement.seconds.push(reading.seconds);
                            cpu_seconds.push(reading.cpu_seconds);
                            measurement.cpu_seconds = report::median(cpu_seconds);
                            measurement.peak_bytes = measurement.peak_bytes.max(reading.peak_bytes);
                        }
                    }
                }
            }
        }
        Ok(runs
            .into_iter()
            .map(|(measurement, _)| measurement)
            .collect())
    }
}

impl Measurement {
    /// `complaint` is the last line of standard error, where an answer that is missing may have gone.
    fn hear(&mut self, verdict: Verdict, has_no_answer: bool, complaint: Option<&str>) {
        let has_number = |line: &str| line.contains(|sign: char| sign.is_ascii_digit());
        let (outcome, reason) = match verdict {
            Verdict::Right => return,
            Verdict::Wrong(reason) => (Outcome::Wrong, reason),
            Verdict::Unchecked(reason) if has_no_answer && complaint.is_some_and(has_number) => (
                Outcome::Unchecked,
                format!(
                    "{reason}, but its standard error has a number, so try 2>&1 in its command"
                ),
            ),
            Verdict::Unchecked(reason) => (Outcome::Unchecked, reason),
        };
        self.outcome = outcome;
        self.reason = Some(reason);
    }
}
