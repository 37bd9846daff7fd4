//! One run as a table, as a chart and as CSV.

use std::io;

use super::chart::{Chart, Point, Scale, Series};
use super::report::{Measurement, Outcome, Report};
use super::rival::Rival;
use super::table::{self, TextTable};

/// Other work that takes this share of the cores shows in the figures.
const BUSY: f64 = 0.15;

/// A run of a tenth of a second or more seldom varies this much on a quiet machine.
const WIDE_SPREAD: f64 = 0.25;

pub fn table(report: &Report) -> TextTable {
    let has_speed_up = report
        .results
        .iter()
        .any(|result| scaling(report, result).is_some());
    let mut headings = vec!["N", "rival", "median", "spread", "ratio", "CPU", "memory"];
    headings.extend(
        ["speed-up", "efficiency"]
            .into_iter()
            .filter(|_| has_speed_up),
    );
    headings.push("note");
    let row = |result: &Measurement| {
        let mut row = vec![result.n.to_string(), result.rival.clone()];
        if let Some(summary) = result.summary {
            row.extend([
                crate::cli::durations::time(summary.median_seconds),
                result
                    .spread()
                    .map(|spread| format!("{:.0}%", 100.0 * spread))
                    .unwrap_or_default(),
                summary.ratio.map(table::ratio).unwrap_or_default(),
                result
                    .cpu_seconds
                    .map(crate::cli::durations::time)
                    .unwrap_or_default(),
                result
                    .peak_bytes
                    .map(|bytes| format!("{:.0} MB", bytes as f64 / 1e6))
                    .unwrap_or_default(),
            ]);
            let scaling = scaling(report, result).into_iter();
            row.extend(scaling.flat_map(|(speed_up, efficiency)| {
                [
                    table::ratio(speed_up),
                    format!("{:.0}%", 100.0 * efficiency),
                ]
            }));
        }
        row.resize(headings.len() - 1, String::new());
        let verdict = (result.outcome != Outcome::Right).then(|| result.outcome.name());
        row.push(
            verdict
                .into_iter()
                .chain(result.mostly_start_up.then_some("start-up"))
                .collect::<Vec<_>>()
                .join(", "),
        );
        row
    };
    let rows = [headings.iter().map(ToString::to_string).collect()]
        .into_iter()
        .chain(report.results.iter().map(row));
    let captions = vec![format!("{}: {}", report.job, report.caption())];
    TextTable {
        title: format!("Time to {}", report.phrase()),
        captions,
        rows: rows.collect(),
        notes: notes(report),
    }
}

/// The speed-up over the same engine on its fewest threads, and that for each time as many threads.
fn scaling(report: &Report, result: &Measurement) -> Option<(f64, f64)> {
    let (series, threads) = report.rival(&result.rival)?.series()?;
    if threads > report.cores {
        return None;
    }
    let threads_of = |other: &Measurement| {
        report
            .rival(&other.rival)?
            .series()
            .filter(|(own, _)| *own == series)
            .map(|(_, threads)| threads)
    };
    let kin = report.results.iter().filter(|other| other.n == result.n);
    let kin: Vec<(u32, f64)> = kin
        .filter_map(|other| Some((threads_of(other)?, other.median()?)))
        .collect();
    let &(fewest, base) = kin
        .iter()
        .min_by_key(|(threads, _)| threads)
        .filter(|_| kin.len() > 1)?;
    let speed_up = base / result.median()?;
    Some((speed_up, speed_up * f64::from(fewest) / f64::from(threads)))
}

/// A sentence for each rival that dropped out or went unchecked, and for what weakens the figures.
pub fn notes(report: &Report) -> Vec<String> {
    let trouble = |Measurement {
                       n,
                       rival,
                       outcome,
                       reason,
                       ..
                   }: &Measurement| {
        let reason = reason.as_deref().unwrap_or("no reason was saved");
        match outcome {
            Outcome::Right => None,
            Outcome::Unchecked => Some(format!(
                "{rival} is unchecked at N = {n}: {reason}; --answer can say where its answer is"
            )),
            Outcome::Wrong => Some(format!("{rival} gave a WRONG answer at N = {n}: {reason}")),
            Outcome::Failed(cause) => Some(format!("{rival} failed at N = {n} ({cause})")),
            Outcome::TooSlow => Some(format!(
                "{rival} was stopped at N = {n}: it hung or passed the time limit of {} s",
                report.time_limit_seconds
            )),
        }
    };
    let first_of_each_kind = |rival| {
        let mut results: Vec<&Measurement> = report
            .results_of(rival)
            .filter(|result| result.outcome != Outcome::Right)
            .collect();
        results.dedup_by_key(|result| result.outcome.name());
        results
    };
    let mut notes: Vec<String> = report
        .rivals
        .iter()
        .flat_map(first_of_each_kind)
        .filter_map(trouble)
        .collect();
    if report.results.iter().any(|result| result.mostly_start_up) {
        notes.push(
            "figures marked start-up are mostly the time that the program takes to start"
                .to_owned(),
        );
    }
    if let Some(most) = report
        .rivals
        .iter()
        .filter_map(Rival::series)
        .map(|(_, threads)| threads)
        .max()
        && most > report.cores
    {
        notes.push(format!("{most} threads are more than the {} usable cores, so runs on more than those get no speed-up", report.cores));
    }
    notes.extend(busy_note(report));
    notes
}

pub fn busy_note(report: &Report) -> Option<String> {
    let long_runs = report
        .results
        .iter()
        .filter(|result| result.median() > Some(0.1));
    let spread = long_runs
        .filter_map(Measurement::spread)
        .fold(0.0, f64::max);
    let sign = match (report.busy, spread) {
        (Some(busy @ BUSY..), _) => format!("other work took {:.0}% of its cores", 100.0 * busy),
        (_, WIDE_SPREAD..) => format!("runs of one job differ by {:.0}%", 100.0 * spread),
        _ => return None,
    };
    Some(format!("the machine seems busy: {sign}"))
}

/// Time against N or, for one N on several numbers of threads, against those.
pub fn chart(report: &Report) -> Chart {
    let one_size = report
        .results
        .first()
        .map(|first| first.n)
        .filter(|&n| report.results.iter().all(|result| result.n == n));
    let has_series = |rival: &Rival| {
        let is_kin = |other: &&Rival| {
            other
                .series()
                .zip(rival.series())
                .is_some_and(|(one, other)| one.0 == other.0)
        };
        report.rivals.iter().filter(is_kin).count() > 1
    };
    let by_threads = one_size.filter(|_| report.rivals.iter().any(has_series));
    let mut all: Vec<Series> = Vec::new();
    for rival in &report.rivals {
        let mut own = series(report, rival, all.len());
        match (by_threads, rival.series()) {
            (Some(_), Some((name, threads))) => {
                own.points.iter_mut().for_each(|point| point.x = threads);
                match all.iter_mut().find(|series| series.name == name) {
                    Some(series) => series.points.extend(own.points),
                    None => all.push(Series {
                        name: name.to_owned(),
                        ..own
                    }),
                }
            }
            // The threads of an outside program are not known.
            (Some(_), None) => all.push(Series {
                is_level: true,
                ..own
            }),
            _ => all.push(own),
        }
    }
    let (at, x_name) = by_threads.map_or((String::new(), "N"), |n| {
        (format!(" at N = {n}"), "threads")
    });
    let scale = if by_threads.is_some() {
        Scale::Logarithmic
    } else {
        Scale::for_sizes(report.results.iter().map(|result| result.n))
    };
    Chart {
        title: format!("Time to {}{at}", report.phrase()),
        captions: vec![report.caption()],
        notes: busy_note(report).into_iter().collect(),
        x_name,
        scale,
        series: all,
    }
}

pub fn series(report: &Report, rival: &Rival, colour: usize) -> Series {
    let is_unchecked = report
        .results_of(rival)
        .any(|result| result.outcome == Outcome::Unchecked);
    Series {
        name: format!(
            "{}{}",
            rival.name,
            if is_unchecked { " (unchecked)" } else { "" }
        ),
        points: report
            .results_of(rival)
            .filter_map(|result| {
                Some(Point {
                    x: result.n,
                    seconds: result.median()?,
                    range: result.spread().map(|_| result.range()),
                })
            })
            .collect(),
        colour,
        is_dashed: rival.outside,
        is_level: false,
    }
}

pub fn csv(report: &Report) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record([
        "job",
        "n",
        "rival",
        "outcome",
        "median_seconds",
        "spread",
        "ratio",
        "cpu_seconds",
        "peak_bytes",
    ])?;
    for result in &report.results {
        let Measurement {
            n,
            rival,
            outcome,
            cpu_seconds,
            peak_bytes,
            ..
        } = result;
        // A spreadsheet would run such a name as a formula.
        let guard = if rival.starts_with(['=', '+', '-', '@']) {
            "'"
        } else {
            ""
        };
        let ratio = result.summary.and_then(|summary| summary.ratio);
        let figures = [result.median(), result.spread(), ratio, *cpu_seconds]
            .map(|figure| figure.map(|figure| format!("{figure:.6}")));
        table.serialize((
            report.job,
            n,
            format!("{guard}{rival}"),
            outcome.name(),
            figures,
            peak_bytes,
        ))?;
    }
    table.into_inner().map_err(csv::IntoInnerError::into_error)
}
