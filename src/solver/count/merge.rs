//! Adding up the records of shards, and auditing them.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::time::Duration;

use super::audit;
use super::devices::{GpuSelection, Gpus, intern_device_names};
use super::plan::Plan;
use super::{Audited, Count, self_check};
use crate::board::Problem;
use crate::solver::Solver;
use crate::storage::{Making, POOL_NAME, Record, Subtotal, damaged};
use crate::types::{Engine, Error, Kernel, RecordError};
use crate::util::Random;

/// The records of one count, as they are gathered.
///
/// ```
/// use queens::{Merge, Problem, Shard, Solver};
///
/// let (solver, problem, mut merge) = (Solver::new(), Problem::new(12), Merge::new());
/// for index in 0..3 {
///     let record = solver.count_job(&problem, Some(Shard::new(index, 3)?))?.record()?;
///     merge.read("a file's name", record.to_string().as_bytes())?;
/// }
/// assert_eq!(merge.total(&solver)?.boards, 14_200);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Merge {
    /// By shard: the record, and the name of its file.
    records: BTreeMap<u32, (Record, String)>,
    /// The files without a record, and whether each holds anything else.
    files_without: Vec<(String, bool)>,
}

impl Merge {
    /// A merge of no records yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the records in a file. A shard that is given twice counts once.
    ///
    /// # Errors
    ///
    /// [`Error::Record`] if a record is damaged, is of another count, or contradicts an earlier
    /// one.
    pub fn read(&mut self, file: &str, input: impl Read) -> Result<(), Error> {
        let mut has_record = false;
        let other_text = Record::read_all(file, input, |record| {
            has_record = true;
            self.add(file, record)
        })?;
        if !has_record {
            self.files_without.push((file.to_owned(), other_text));
        }
        Ok(())
    }

    /// The problem that the records are of.
    pub fn problem(&self) -> Option<&Problem> {
        self.records
            .values()
            .next()
            .map(|(record, _)| &record.problem)
    }

    /// The distinct kernels that the records name.
    pub fn kernels(&self) -> Vec<&str> {
        let kernels = self
            .records
            .values()
            .map(|(record, _)| record.stored.kernel.as_str());
        BTreeSet::from_iter(kernels).into_iter().collect()
    }

    /// The count, if every shard is there. That of an empty board is checked modulo 8.
    ///
    /// Its kernel and threads are those of shard 0, and its time is that of all the shards together.
    ///
    /// # Errors
    ///
    /// [`Error::Record`] if shards are missing, and [`Error::WrongCount`] if the total proves wrong.
    pub fn total(&self, solver: &Solver) -> Result<Count, Error> {
        let first = self.complete()?;
        let stored = || self.records.values().map(|(record, _)| &record.stored);
        let boards = Subtotal::sum(stored().flat_map(|stored| stored.subtotals.iter().copied()));
        if ![Engine::Auto, first.scheme.engine()].contains(&solver.engine) {
            return Err(Error::SchemeOfOtherEngine {
                scheme: first.scheme,
                engine: solver.engine,
            });
        }
        solver.backend()?;
        let making = Making {
            scheme: first.scheme,
            pieces: first.stored.pieces,
            kernel: first.stored.kernel.parse().unwrap_or(Kernel::Portable),
            threads: first.stored.threads,
            devices: intern_device_names(
                stored()
                    .flat_map(|stored| &stored.devices)
                    .map(String::as_str),
            ),
            recounted_unit_count: stored()
                .fold(0, |sum, stored| stored.recounted_units.saturating_add(sum)),
            elapsed: Duration::try_from_secs_f64(stored().map(|stored| stored.seconds).sum())
                .unwrap_or_default(),
        };
        self_check::checked(
            &first.problem,
            boards,
            making,
            &solver.crew()?,
            &solver.watch,
        )
    }

    /// Recomputes some pieces, drawn at random, and fails if one differs. Each is recomputed by the other
    /// method if its scheme has two, and with the solver's kernel if that was named, or else with the
    /// fastest that did not first count it. With [`Device::Auto`](crate::Device::Auto), a hardware GPU recomputes
    /// the pieces of shards that no GPU counted, and the pool the others.
    ///
    /// # Errors
    ///
    /// If a piece comes out differently, shards are missing, or the solver can't count by their
    /// scheme.
    pub fn audit(&self, solver: &Solver, pieces: usize, seed: u64) -> Result<Vec<Audited>, Error> {
        let first = self.complete()?;
        let mut drawn: Vec<u64> = (0..first.stored.pieces).collect();
        Random::new(seed).shuffle(&mut drawn);
        drawn.truncate(pieces);

        let shards = u64::from(first.shard.of());
        let source = |piece: u64| &self.records[&((piece % shards) as u32)];
        let mut batches = Vec::<((Kernel, bool), Vec<u64>)>::new();
        for &piece in &drawn {
            let stored = &source(piece).0.stored;
            let origin = (
                stored.kernel.parse().unwrap_or(Kernel::Portable),
                stored.devices == [POOL_NAME],
            );
            match batches.iter_mut().find(|(other, _)| *other == origin) {
                Some((_, batch)) => batch.push(piece),
                None => batches.push((origin, vec![piece])),
            }
        }
        let other_kernel = |maker| Kernel::available().find(|&kernel| kernel != maker);
        let auditor = |maker| {
            solver
                .kernel
                .or_else(|| other_kernel(maker))
                .unwrap_or(Kernel::Portable)
        };

        let mut audits = Vec::new();
        for ((maker, is_from_pool), batch) in batches {
            let plan = Plan::for_audit(
                &solver.clone().kernel(auditor(maker)),
                &first.problem,
                first.scheme,
            )?;
            if plan.pieces.count() != first.stored.pieces {
                return Err(damaged(
                    &source(batch[0]).1,
                    "its scheme has another number of pieces",
                )
                .into());
            }
            if audits.is_empty() {
                solver.watch.start(plan.pieces.count_units(&drawn), 0);
            }
            let crew = solver.crew_for(first.scheme.engine(), &first.problem)?;
            let stored = |piece| source(piece).0.stored.subtotals[(piece / shards) as usize];
            let mut gpus = Gpus::select(solver)?;
            if let GpuSelection::Auto { .. } = gpus.selection {
                let adapters = if is_from_pool && plan.gpu_units.is_some() {
                    gpus.list_adapters()
                } else {
                    Vec::new()
                };
                gpus.selection = GpuSelection::Adapters {
                    adapters,
                    is_required: false,
                };
            }
            match audit::recompute(&plan, &batch, stored, None, &crew, &gpus, &solver.watch)? {
                Ok(results) => audits.push(Audited::new(&results, &plan, maker)),
                Err(mismatch) => {
                    let (_, file) = source(mismatch.piece);
                    return Err(mismatch.error(file));
                }
            }
        }
        Ok(audits)
    }

    fn add(&mut self, file: &str, record: Record) -> Result<(), RecordError> {
        if let Some((first, first_file)) = self.records.values().next() {
            let differences = [
                (first.problem.side() != record.problem.side(), "N"),
                (
                    first.problem != record.problem,
                    "their fixed queens or blocked squares",
                ),
                (
                    first.scheme == record.scheme && first.stored.pieces != record.stored.pieces,
                    "their number of pieces",
                ),
                (
                    first.shard.of() != record.shard.of(),
                    "the number of shards",
                ),
            ];
            let files = || [first_file.clone(), file.to_owned()];
            if let Some(&(_, what)) = differences.iter().find(|(differs, _)| *differs) {
                return Err(RecordError::Mismatch {
                    files: files(),
                    what,
                });
            }
            if first.scheme != record.scheme {
                return Err(RecordError::OtherScheme {
                    files: files(),
                    schemes: [first.scheme, record.scheme],
                });
            }
        }
        match self.records.entry(record.shard.index()) {
            Entry::Vacant(slot) => _ = slot.insert((record, file.to_owned())),
            Entry::Occupied(known) if known.get().0.stored.subtotals == record.stored.subtotals => {
            }
            Entry::Occupied(known) => {
                let files = [known.get().1.clone(), file.to_owned()];
                return Err(RecordError::Conflict {
                    files,
                    shard: record.shard,
                });
            }
        }
        Ok(())
    }

    /// The record of shard 0, if no shard is missing and no file is in doubt.
    fn complete(&self) -> Result<&Record, RecordError> {
        let doubtful = self
            .files_without
            .iter()
            .find(|(_, other_text)| *other_text);
        let files_without = || {
            self.files_without
                .iter()
                .map(|(file, _)| file.clone())
                .collect()
        };
        let no_record = |(file, _): &(String, bool)| RecordError::NoRecord { file: file.clone() };
        let Some((first, _)) = self.records.values().next() else {
            return Err(match doubtful {
                Some(file) => no_record(file),
                None if self.files_without.is_empty() => RecordError::Nothing,
                None => RecordError::Unfinished {
                    files: files_without(),
                },
            });
        };
        let of = first.shard.of();
        match of - self.records.len() as u32 {
            0 => doubtful.map_or(Ok(first), |file| Err(no_record(file))),
            missing => Err(RecordError::Missing {
                missing,
                of,
                older_scheme: Plan::get_default_scheme(&first.problem)
                    .is_ok_and(|scheme| scheme != first.scheme)
                    .then_some(first.scheme),
                ranges: self.missing_ranges(of),
                files_without: files_without(),
            }),
        }
    }

    /// As Slurm writes them: `0-3,7`.
    fn missing_ranges(&self, of: u32) -> String {
        let starts = std::iter::once(0).chain(self.records.keys().map(|present| present + 1));
        let gaps = starts
            .zip(self.records.keys().copied().chain([of]))
            .filter(|(start, end)| start < end);
        let range = |(start, end): (u32, u32)| match end - start {
            1 => start.to_string(),
            _ => format!("{start}-{}", end - 1),
        };
        gaps.map(range).collect::<Vec<_>>().join(",")
    }
}
