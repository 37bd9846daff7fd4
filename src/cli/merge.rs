//! `merge`.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use queens::{Error, Merge, RecordError};

use super::input;
use super::progress::Display;
use super::signals::Signals;
use super::streams::print;
use super::total::{self, TotalArgs};

#[derive(Args)]
pub struct MergeArgs {
    /// Files of shard records; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub total: TotalArgs,
    /// Also recompute K pieces, drawn at random, by another method, with another kernel or on another device
    #[arg(long, value_name = "K", value_parser = value_parser!(u32).range(1..))]
    pub audit: Option<u32>,
}

pub fn run(args: &MergeArgs, signals: &Signals) -> Result<()> {
    let mut merge = Merge::new();
    let work = &args.total.work;
    for path in &args.files {
        merge.read(&input::name(path), input::open(path)?)?;
    }
    merge
        .problem()
        .into_iter()
        .try_for_each(|problem| args.total.admit(problem))?;
    let solver = args.total.apply_device(work.solver(&signals.watch));
    if work.kernel.is_some() && args.audit.is_none() {
        work.note("note: --kernel has no effect on a merge without --audit");
    }
    if args.total.device.is_some() && args.audit.is_none() {
        work.note("note: --device has no effect on a merge without --audit");
    }
    let display = |doing| Display {
        doing,
        hidden: work.quiet,
        ..Display::default()
    };

    let count = display("checking modulo 8").during(&signals.watch, || merge.total(&solver))?;
    if let Some(pieces) = args.audit {
        // Whoever made the records must not be able to foresee the draw.
        let seed = RandomState::new().hash_one(());
        let audits = display("auditing").during(&signals.watch, || {
            merge.audit(&solver, pieces as usize, seed)
        })?;
        audits
            .into_iter()
            .for_each(|audited| work.note(total::audit_note(audited)));
    }
    let problem = merge.problem().ok_or(Error::Record(RecordError::Nothing))?;
    Ok(print(args.total.format_with_kernels(
        problem,
        &count,
        &merge.kernels(),
    ))?)
}
