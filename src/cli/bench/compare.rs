//! `bench --compare`: two saved runs side by side.

use std::collections::BTreeSet;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::chart::{Chart, Scale, Series};
use super::report::{Measurement, Outcome, Report};
use super::rival::Rival;
use super::table::{self, TextTable};
use super::{files, summary};
use crate::cli::input;
use crate::cli::streams::{print, say};

const LETTERS: [&str; 2] = ["A", "B"];

/// A rival of A and its like in B. One of them may be missing.
type Matched<'a> = [Option<&'a Rival>; 2];

pub fn run(paths: [&Path; 2], output: Option<&Path>) -> Result<()> {
    let reports = [load(paths[0])?, load(paths[1])?];
    let [a, b] = &reports;
    ensure!(
        a.job == b.job,
        "these runs timed different jobs: {} and {}",
        a.job,
        b.job
    );
    let caption = |side: usize| {
        let Report { date, compiler, .. } = &reports[side];
        let facts: String = [date, compiler]
            .into_iter()
            .flatten()
            .map(|fact| format!("; {}", fact.split(['T', '(']).next().unwrap_or(fact).trim()))
            .collect();
        format!("{}: {}{facts}", LETTERS[side], reports[side].caption())
    };
    let pairs = pairs(a, b);
    let captions = vec![caption(0), caption(1)];
    let title = format!("Time to {}", a.phrase());

    let sizes: BTreeSet<u32> = reports
        .iter()
        .flat_map(|report| &report.results)
        .map(|result| result.n)
        .collect();
    let mut rows = vec![
        ["N", "rival", "A", "B", "B / A", "note"]
            .map(str::to_owned)
            .to_vec(),
    ];
    rows.extend(
        sizes
            .iter()
            .flat_map(|&n| pairs.iter().map(move |pair| (n, pair)))
            .filter_map(|(n, pair)| row(&reports, pair, n)),
    );
    let notes_of = |side: usize| {
        summary::notes(&reports[side])
            .into_iter()
            .map(move |note| format!("{}: {note}", LETTERS[side]))
    };
    let table = TextTable {
        title: title.clone(),
        captions: captions.clone(),
        rows,
        notes: notes_of(0).chain(notes_of(1)).collect(),
    };

    let series = |(colour, pair): (usize, &Matched)| {
        [0, 1].map(|side| {
            let series = summary::series(&reports[side], pair[side]?, colour);
            Some(Series {
                name: format!("{}: {}", LETTERS[side], series.name),
                is_dashed: side == 1,
                ..series
            })
        })
    };
    let (shared, alone): (Vec<&Matched>, Vec<&Matched>) = pairs
        .iter()
        .partition(|pair| pair.iter().all(Option::is_some));
    let series = shared
        .into_iter()
        .enumerate()
        .flat_map(series)
        .flatten()
        .collect();
    let name_of = |pair: &Matched| {
        (0..2).find_map(|side| Some(format!("{} ({})", pair[side]?.name, LETTERS[side])))
    };
    let alone: Vec<String> = alone.into_iter().filter_map(name_of).collect();
    let busy = |side: usize| {
        Some(format!(
            "{}: {}",
            LETTERS[side],
            summary::busy_note(&reports[side])?
        ))
    };
    let mut notes: Vec<String> = (0..2).filter_map(busy).collect();
    notes.extend(
        (!alone.is_empty())
            .then(|| format!("not drawn, as only one run has them: {}", alone.join(", "))),
    );
    let chart = Chart {
        title,
        captions,
        notes,
        x_name: "N",
        scale: Scale::for_sizes(sizes.into_iter()),
        series,
    };
    if let Some(folder) = output {
        files::prepare(folder)?;
        files::save(
            folder,
            &[
                ("compare.md", table.markdown().as_bytes()),
                ("compare.svg", chart.svg().as_bytes()),
            ],
        )?;
    }
    print(table.for_terminal())?;
    table.notes.iter().for_each(|note| say(table::plain(note)));
    Ok(())
}

fn load(path: &Path) -> Result<Report> {
    let text = DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .build(input::open(path)?);
    serde_json::from_reader(BufReader::new(text))
        .with_context(|| format!("{} is no bench.json", input::name(path)))
}

/// Rivals pair off by name. Those left pair off by engine if each run has just one, as two machines
/// differ in their kernels and threads.
fn pairs<'a>(a: &'a Report, b: &'a Report) -> Vec<Matched<'a>> {
    let only_unpaired = |own: &'a Report, other: &Report, like: &Rival| {
        let is_kin = |rival: &&Rival| {
            (rival.family(), rival.outside, &rival.device)
                == (like.family(), like.outside, &like.device)
        };
        let mut kin = own
            .rivals
            .iter()
            .filter(is_kin)
            .filter(|rival| other.rival(&rival.name).is_none());
        kin.next().filter(|_| kin.next().is_none())
    };
    let partner = |rival: &Rival| {
        b.rival(&rival.name)
            .or_else(|| only_unpaired(a, b, rival).and(only_unpaired(b, a, rival)))
    };
    let mut pairs: Vec<Matched> = a
        .rivals
        .iter()
        .map(|rival| [Some(rival), partner(rival)])
        .collect();
    let alone: Vec<Matched> = b
        .rivals
        .iter()
        .filter(|&rival| pairs.iter().all(|pair| pair[1] != Some(rival)))
        .map(|rival| [None, Some(rival)])
        .collect();
    pairs.extend(alone);
    pairs
}

fn row(reports: &[Report; 2], pair: &Matched, n: u32) -> Option<Vec<String>> {
    let [a, b] = [0, 1].map(|side| {
        reports[side]
            .results_of(pair[side]?)
            .find(|result| result.n == n)
    });
    a.or(b)?;
    let mut names: Vec<&str> = pair.iter().flatten().map(|rival| &*rival.name).collect();
    names.dedup();
    let cell = |result: Option<&Measurement>| {
        result.map_or(String::new(), |result| {
            result.median().map_or(
                result.outcome.name().to_owned(),
                crate::cli::durations::time,
            )
        })
    };
    let (ratio, note) = match a
        .zip(b)
        .and_then(|(a, b)| Some((a, b, b.median()? / a.median()?)))
    {
        None => (None, ""),
        Some((a, b, _)) if a.outcome != Outcome::Right || b.outcome != Outcome::Right => {
            (None, "unchecked")
        }
        Some((a, b, ratio)) if a.seconds.len() < 2 || b.seconds.len() < 2 => {
            (Some(ratio), "spread unknown")
        }
        Some((a, b, ratio)) if a.range().0 <= b.range().1 && b.range().0 <= a.range().1 => {
            (Some(ratio), "within spread")
        }
        Some((a, b, ratio)) => (
            Some(ratio),
            if a.mostly_start_up || b.mostly_start_up {
                "start-up"
            } else {
                ""
            },
        ),
    };
    Some(vec![
        n.to_string(),
        names.join(" / "),
        cell(a),
        cell(b),
        ratio.map(table::ratio).unwrap_or_default(),
        note.to_owned(),
    ])
}
