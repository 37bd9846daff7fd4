//! `count --estimate`.

use std::f64::consts::LN_10;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, value_parser};
use queens::{Device, Engine, Estimate, GpuForecast, Guess, Problem, Solver, limits};
use serde_json::json;

use super::durations::unit_of_time;
use super::options::parse_seconds;
use super::progress::Display;
use super::signals::Signals;
use super::streams::print;
use super::total::TotalArgs;

const DEFAULT_TIME: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct EstimateArgs {
    /// Print the expected total, for N up to 1000, and up to N = 32 the expected run time too
    #[arg(long, conflicts_with_all = ["shard", "checkpoint"])]
    pub estimate: bool,
    /// How long the estimate takes; four times as long halves its error [default: 5]
    #[arg(long, requires = "estimate", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Make R runs in place of a time; with the same seed, the total is then the same on any machine
    #[arg(
        long,
        value_name = "R",
        requires = "estimate",
        conflicts_with = "seconds"
    )]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// The seed of the estimate [default: 0]
    #[arg(
        long,
        value_name = "S",
        requires = "estimate",
        allow_negative_numbers = true
    )]
    seed: Option<u64>,
}

pub fn run(
    problem: &Problem,
    label: &str,
    estimate_args: &EstimateArgs,
    args: &TotalArgs,
    solver: &Solver,
    signals: &Signals,
) -> Result<()> {
    let display = Display {
        doing: "estimating",
        hidden: args.work.quiet,
        ..Display::default()
    };
    if args.device.is_some() && problem.queens_left() > limits::COUNT.most {
        args.work
            .note("note: --device has no effect, as no time is forecast for so many queens");
    }
    let seed = estimate_args.seed.unwrap_or(0);
    let mut estimate = display.during(&signals.watch, || match estimate_args.runs {
        Some(runs) => solver.estimate_by_runs(problem, runs, seed),
        None => {
            solver.estimate_with_seed(problem, estimate_args.seconds.unwrap_or(DEFAULT_TIME), seed)
        }
    })?;
    let exact = estimate
        .exact
        .map(|count| count.unique.filter(|_| args.unique).unwrap_or(count.boards));
    if args.unique {
        // A solution has at most eight symmetric variants, and nearly all have eight.
        let variant_count = estimate.exact.zip(exact).map_or(8.0, |(all, unique)| {
            (all.boards as f64 / unique as f64).max(1.0)
        });
        estimate.boards = estimate
            .boards
            .map(|boards| divide_guess(boards, variant_count));
        if let Some(log10) = &mut estimate.log10_boards {
            log10.value -= variant_count.log10();
        }
        if let Some(log10) = &mut estimate.log10_lower_bound {
            *log10 -= variant_count.log10();
        }
    }
    if args.is_json() {
        return Ok(print(format_json(problem, args.unique, &estimate, exact))?);
    }
    let limit_option = if estimate_args.runs.is_some() {
        "--runs"
    } else {
        "--seconds"
    };
    let lines = match exact {
        Some(boards) => vec![
            format!("exact total: {boards}"),
            "that was quicker to count than to estimate".to_owned(),
        ],
        None => [
            Some(format_total(&estimate)),
            estimate.log10_lower_bound.and_then(format_lower_bound),
            estimate.gpu.map(format_gpu_time),
            format_time(&estimate),
            Some(format_basis(&estimate, limit_option)),
        ]
        .into_iter()
        .flatten()
        .collect(),
    };
    Ok(print(String::from_iter(
        lines.iter().map(|line| format!("{label}{line}\n")),
    ))?)
}

/// JSON has `null` for what is unknown or too large.
fn format_json(
    problem: &Problem,
    unique: bool,
    estimate: &Estimate,
    exact: Option<u128>,
) -> String {
    let object = |guess: Guess| json!({ "value": guess.value, "error": guess.error });
    let time_in = |unit: f64| {
        estimate
            .core_seconds
            .map(|seconds| object(divide_guess(seconds, unit)))
    };
    let log10 = estimate
        .log10_boards
        .map_or(json!({ "value": null, "error": null }), object);
    let devices = estimate
        .gpu
        .map(|gpu| gpu.devices)
        .or(estimate.exact.map(|count| count.devices));
    let estimate = json!({
        "n": problem.side(),
        "unique": unique,
        "expected_solutions": estimate.boards.map(object),
        "log10_solutions": log10,
        "lower_bound": estimate.log10_lower_bound.map(|log10| 10_f64.powf(log10).floor()),
        "log10_lower_bound": estimate.log10_lower_bound,
        "exact": exact.is_some(),
        "solutions": exact.map(|boards| boards.to_string()),
        "expected_seconds": estimate.gpu.map_or(time_in(estimate.threads as f64), |gpu| gpu.seconds.map(object)),
    "devices": devices.map_or(json!([Device::Cpu.to_string()]), |devices| json!(devices)),
        "expected_core_hours": time_in(3600.0),
        "samples": estimate.samples,
        "survivors": estimate.survivors,
        "engine": estimate.engine,
        "kernel": estimate.kernel,
        "threads": estimate.threads,
    });
    format!("{estimate}\n")
}

fn format_total(estimate: &Estimate) -> String {
    let Some(log10) = estimate.log10_boards else {
        return "expected total: unknown, as no run found a solution; there may still be some"
            .to_owned();
    };
    let total = format_power_of_ten(log10.value, 3);
    let Some(share) = log10.error.map(|error| error * LN_10) else {
        let cause = match estimate.is_trusted {
            true => "too few runs survived",
            false => "the runs may miss whole clusters of solutions",
        };
        return format!("expected total: perhaps {total}, but its error is unknown, as {cause}");
    };
    let error = format_power_of_ten(log10.value + share.log10(), 1);
    format!("expected total: {total} ± {error} ({:.2}%)", 100.0 * share)
}

fn format_lower_bound(log10: f64) -> Option<String> {
    let format_line = || {
        format!(
            "lower bound:    {}, with 99% confidence",
            format_power_of_ten(log10, 3)
        )
    };
    log10.is_finite().then(format_line)
}

fn format_time(estimate: &Estimate) -> Option<String> {
    let &Estimate {
        engine,
        kernel,
        threads,
        ..
    } = estimate;
    let forecast = match estimate.core_seconds {
        None if engine == Engine::Auto => return None,
        None => format!(
            "unknown, as a part of this count takes the {engine} engine too long to be timed"
        ),
        Some(Guess { error: None, .. }) => {
            "unknown, as too few parts were timed; it needs more --seconds".to_owned()
        }
        Some(Guess {
            value,
            error: Some(error),
        }) => {
            let (unit, name) = unit_of_time(value / threads as f64);
            let wall = format_range(value, error, unit * threads as f64);
            let hours = format_range(value, error, 3600.0);
            format!("{wall} {name} with -j {threads} ({hours} core-hours), by {engine} on {kernel}")
        }
    };
    let label = if estimate.gpu.is_some() {
        "CPU alone:"
    } else {
        "expected time:"
    };
    Some(format!("{label:15} {forecast}"))
}

fn format_gpu_time(forecast: GpuForecast) -> String {
    let devices = forecast.devices.join(" and ");
    match forecast.seconds {
        Some(Guess {
            value,
            error: Some(error),
        }) => {
            let (unit, name) = unit_of_time(value);
            format!(
                "expected time:  {} {name} on {devices}",
                format_range(value, error, unit)
            )
        }
        _ => format!(
            "expected time:  unknown on {devices}, as too few units were timed; it needs more --seconds"
        ),
    }
}

fn format_basis(estimate: &Estimate, limit_option: &str) -> String {
    let Estimate {
        samples, survivors, ..
    } = estimate;
    let advice = match estimate.log10_boards.and_then(|log10| log10.error) {
        Some(_) => "errors are 3 standard errors".to_owned(),
        None if estimate.is_trusted => format!("try more {limit_option}"),
        None => "more --seconds give the exact search and the coverage test more time".to_owned(),
    };
    format!("from {samples} runs, of which {survivors} found solutions; {advice}")
}

/// As `{:e}` would write it, if it fitted an `f64`.
fn format_power_of_ten(log10: f64, decimals: usize) -> String {
    let small = format!("{:.decimals$e}", 10_f64.powf(log10 - log10.floor()));
    match small.split_once('e') {
        Some((digits, carry)) => format!(
            "{digits}e{}",
            log10.floor() + f64::from(u8::from(carry != "0"))
        ),
        None => "0".to_owned(),
    }
}

fn divide_guess(guess: Guess, by: f64) -> Guess {
    Guess {
        value: guess.value / by,
        error: guess.error.map(|error| error / by),
    }
}

/// A time is as likely to be some factor too long as too short, so its range is never negative. The ends have
/// two significant figures, or are whole numbers.
fn format_range(value: f64, error: f64, unit: f64) -> String {
    let factor = 1.0 + error / value;
    let low = value / factor / unit;
    let high = value * factor / unit;
    let decimals = (1.0 - low.log10().floor()).clamp(0.0, 12.0) as usize;
    format!("{low:.decimals$} to {high:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_range_is_positive() {
        assert_eq!(format_range(182.0, 150.0, 1.0), "100 to 332");
        assert_eq!(format_range(1.0, 0.25, 3600.0), "0.00022 to 0.00035");
    }
}
