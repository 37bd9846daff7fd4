//! A count from its start to its result.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::devices::{Gpus, intern_device_names};
use super::pieces;
use super::plan::Plan;
use super::queue::PieceQueue;
use super::saver::{FIRST_SAVE, Saver};
use super::{Audited, Count, audit, self_check};
use crate::board::Problem;
use crate::solver::Solver;
use crate::storage::{
    Checkpoint, Identity, Making, PieceResult, PieceResults, Record, Subtotal, identity_in,
};
use crate::types::{CheckpointError, Engine, Error, Scheme, Shard};
use crate::util::{Crew, Random};

/// A count, or one shard of it, that can keep its progress in a file.
///
/// ```
/// use queens::{Problem, Solver};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("twelve.checkpoint");
/// let problem = Problem::new(12);
/// let mut job = Solver::new().count_job(&problem, None)?;
/// let already_done = job.keep_progress_in(&path, |trouble| eprintln!("{trouble}"))?;
/// assert_eq!((already_done, job.count()?.boards), (0.0, 14_200));
/// # Ok::<(), queens::Error>(())
/// ```
pub struct CountJob<'a> {
    solver: Solver,
    problem: &'a Problem,
    shard: Shard,
    plan: Plan,
    pub(super) gpus: Gpus,
    results: PieceResults,
    recounted_unit_count: u64,
    elapsed: Duration,
    saver: Option<Saver<'a>>,
    audited: Option<Audited>,
}

impl std::fmt::Debug for CountJob<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CountJob")
            .field("side", &self.problem.side())
            .field("scheme", &self.plan.scheme)
            .field("shard", &self.shard)
            .finish_non_exhaustive()
    }
}

impl Solver {
    /// The number of boards. The count of an empty board is checked modulo 8.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] above [`limits::COUNT`](crate::limits::COUNT), [`Error::WrongCount`]
    /// if the count proves wrong, and otherwise as for [`Solver::solve`].
    pub fn count(&self, problem: &Problem) -> Result<Count, Error> {
        self.count_job(problem, None)?.count()
    }

    /// Prepares a count, or one shard of it.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] above [`limits::COUNT`](crate::limits::COUNT), or if the engine, scheme
    /// or kernel can't do this count. [`Error::Device`] if a GPU that the solver names is missing.
    pub fn count_job<'a>(
        &self,
        problem: &'a Problem,
        shard: Option<Shard>,
    ) -> Result<CountJob<'a>, Error> {
        let start = Instant::now();
        Ok(CountJob {
            plan: Plan::new(self, problem)?,
            solver: self.clone(),
            problem,
            shard: shard.unwrap_or(Shard::WHOLE),
            gpus: Gpus::select(self)?,
            results: PieceResults::new(),
            recounted_unit_count: 0,
            elapsed: start.elapsed(),
            saver: None,
            audited: None,
        })
    }
}

impl<'a> CountJob<'a> {
    /// How long a count runs before it first saves.
    pub const FIRST_SAVE: Duration = FIRST_SAVE;

    /// A name for a checkpoint that no other count would choose.
    pub fn file_name(&self) -> String {
        self.identity().file_name()
    }

    /// The file in `folder` for this count: one that has work of it by any scheme that the solver
    /// allows, or else the one with [its own name](CountJob::file_name).
    pub fn file_in(&self, folder: &Path) -> PathBuf {
        let identity = self.identity();
        let path = |scheme: Scheme| folder.join(identity.with_scheme(scheme).file_name());
        let others = Scheme::ALL.iter().copied();
        let mut allowed = [self.plan.scheme]
            .into_iter()
            .chain(others.filter(|&scheme| self.allows(scheme)));
        allowed
            .find_map(|scheme| Some(path(scheme)).filter(|path| path.exists()))
            .unwrap_or(path(self.plan.scheme))
    }

    /// Takes up the work saved in `path`, or starts that file, and returns the share that is done.
    ///
    /// The file is locked until the job is dropped. If saving fails later, `on_trouble` hears of it;
    /// the count goes on, and keeps trying to save.
    ///
    /// # Errors
    ///
    /// [`Error::Checkpoint`] if the file is damaged, in use, of another count, or can't be written.
    pub fn keep_progress_in(
        &mut self,
        path: &Path,
        on_trouble: impl FnMut(CheckpointError) + 'a,
    ) -> Result<f64, Error> {
        // Saved work is worth more than the best engine or scheme.
        if self.results.is_empty()
            && let Some(saved) =
                identity_in(path).filter(|saved| saved.same_board(&self.identity()))
            && let Ok(scheme) = saved.scheme.parse()
            && scheme != self.plan.scheme
            && self.allows(scheme)
        {
            self.plan = Plan::new(&self.solver.clone().scheme(scheme), self.problem)?;
        }
        let (checkpoint, saved) = Checkpoint::open(path, &self.identity(), self.shard)?;
        self.results.extend(saved.results);
        self.elapsed = self.elapsed.saturating_add(saved.elapsed);
        self.saver = Some(Saver::new(checkpoint, on_trouble));
        Ok(self.share_done())
    }

    /// The share of the pieces that are finished, from 0 to 1.
    pub fn share_done(&self) -> f64 {
        self.results.len() as f64 / self.shard.size(self.plan.pieces.count()).max(1) as f64
    }

    /// The checkpoint, if there is one and it holds every piece finished so far.
    pub fn saved_in(&self) -> Option<&Path> {
        let ledger = &self.saver.as_ref()?.ledger;
        ledger.unsaved.is_empty().then(|| ledger.checkpoint.path())
    }

    /// A job that ran for over a minute ends by recomputing some of its pieces, for at most 1% of its time.
    /// This tells how many.
    pub fn audited(&self) -> Option<Audited> {
        self.audited
    }

    /// The units of the GPUs that the pool has recounted in this job, all with the same subtotal.
    pub fn recounted_unit_count(&self) -> u64 {
        self.recounted_unit_count
    }

    /// Deletes the checkpoint, once the result is safe elsewhere.
    ///
    /// # Errors
    ///
    /// [`Error::Checkpoint`] if the file can't be deleted.
    pub fn remove_checkpoint(&mut self) -> Result<(), Error> {
        Ok(self
            .saver
            .take()
            .map_or(Ok(()), |saver| saver.ledger.checkpoint.remove())?)
    }

    /// Finishes a whole count. One shard of several has only a [`CountJob::record`].
    ///
    /// # Errors
    ///
    /// [`Error::ShardHasNoTotal`] for one shard of several, and otherwise as for [`Solver::count`].
    pub fn count(&mut self) -> Result<Count, Error> {
        if self.shard != Shard::WHOLE {
            return Err(Error::ShardHasNoTotal(self.shard));
        }
        // A hopeless board may have millions of pieces, and the total needs none of them.
        if !self.plan.is_hopeless {
            self.finish_pieces()?;
        }
        let boards = Subtotal::sum(self.results.values().map(|result| result.subtotal));
        self_check::checked(
            self.problem,
            boards,
            self.making(),
            &self.crew()?,
            &self.solver.watch,
        )
    }

    /// Finishes the shard, and gives what a [`Merge`](crate::Merge) needs of it.
    ///
    /// # Errors
    ///
    /// [`Error::WrongCount`] if the shard proves wrong, [`Error::Cancelled`], or [`Error::Threads`].
    pub fn record(&mut self) -> Result<Record, Error> {
        self.finish_pieces()?;
        Ok(Record::new(
            self.problem,
            self.shard,
            self.results
                .values()
                .map(|result| result.subtotal)
                .collect(),
            self.making(),
        ))
    }

    fn allows(&self, scheme: Scheme) -> bool {
        self.solver.scheme.is_none()
            && [Engine::Auto, scheme.engine()].contains(&self.solver.engine)
    }

    fn identity(&self) -> Identity {
        Identity::new(
            self.problem,
            self.plan.scheme,
            self.plan.pieces.count(),
            self.shard,
        )
    }

    fn crew(&self) -> Result<Crew, Error> {
        self.solver
            .crew_for(self.plan.scheme.engine(), self.problem)
    }

    fn making(&self) -> Making {
        let Plan {
            scheme,
            pieces,
            kernel,
            ..
        } = self.plan;
        let threads = if scheme.engine().uses_threads() {
            self.solver.workers.threads()
        } else {
            1
        };
        Making {
            scheme,
            pieces: pieces.count(),
            kernel,
            threads,
            devices: intern_device_names(self.results.values().map(PieceResult::get_device_name)),
            recounted_unit_count: self.recounted_unit_count,
            elapsed: self.elapsed,
        }
    }

    fn finish_pieces(&mut self) -> Result<(), Error> {
        let crew = self.crew()?;
        let start = Instant::now();
        let pieces =
            (0..self.shard.size(self.plan.pieces.count())).map(|index| self.shard.piece(index));
        let mut pending: Vec<u64> = pieces
            .filter(|piece| !self.results.contains_key(piece))
            .collect();
        // In a random order, the pace so far predicts the rest without bias.
        Random::new(0).shuffle(&mut pending);
        let queue = PieceQueue::new(
            self.plan.pieces,
            pending,
            std::mem::take(&mut self.results),
            &self.solver.watch,
        );
        queue.reset_progress();

        let work = |between_units: &mut dyn FnMut()| {
            pieces::count(&self.plan, &queue, &crew, &self.gpus, between_units)
        };
        let outcome = match &mut self.saver {
            Some(saver) => saver.during(&queue, self.elapsed, work),
            None => work(&mut || ()),
        };
        self.recounted_unit_count += queue.get_recounted_unit_count();
        self.results = queue.into_results();
        self.elapsed = self.elapsed.saturating_add(start.elapsed());
        outcome?;
        if self.elapsed > audit::LONG_COUNT && self.audited.is_none() && !self.plan.is_hopeless {
            // With the engine named, the search for a first solution is not made again.
            let solver = self.solver.clone().engine(self.plan.scheme.engine());
            let auditor = Plan::for_audit(&solver, self.problem, self.plan.scheme)?;
            self.audited = Some(audit::run(
                &auditor,
                &self.results,
                self.elapsed,
                &crew,
                &self.solver.watch,
            )?);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_count_audits_itself_and_it_notices_what_passes_modulo_8() {
        let problem = Problem::new(14);
        let mut job = Solver::new().count_job(&problem, None).unwrap();
        assert_eq!(
            (job.count().unwrap().boards, job.audited()),
            (365_596, None)
        );
        job.elapsed = Duration::from_secs(100_000);
        job.results.get_mut(&1).unwrap().subtotal.0 += 8;
        for error in [job.count().unwrap_err(), job.record().unwrap_err()] {
            assert!(
                matches!(error, Error::WrongCount { evidence } if evidence.contains("piece 1 "))
            );
        }
        job.results.get_mut(&1).unwrap().subtotal.0 -= 8;
        assert_eq!(job.count().unwrap().boards, 365_596);
        assert!(
            job.audited()
                .is_some_and(|audited| audited.pieces == 3 && audited.other_method)
        );
    }
}
