//! Saves finished pieces from a thread of its own, so that no worker waits for the disk.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use super::queue::{Changes, PieceQueue};
use crate::storage::Checkpoint;
use crate::types::{CheckpointError, Error};

/// A count that is over sooner is not worth waiting for the disk.
pub const FIRST_SAVE: Duration = Duration::from_secs(2);
const BETWEEN_SAVES: Duration = Duration::from_secs(1);

pub struct Saver<'a> {
    pub ledger: Ledger,
    on_trouble: Box<dyn FnMut(CheckpointError) + 'a>,
}

pub struct Ledger {
    pub checkpoint: Checkpoint,
    pub unsaved: Changes,
    in_trouble: bool,
}

impl Ledger {
    /// Gives the first error of each spell of trouble.
    fn save(&mut self, elapsed: Duration, durably: bool) -> Option<CheckpointError> {
        let saved = (!self.unsaved.is_empty()).then(|| self.apply_changes(elapsed, durably))?;
        let was_in_trouble = std::mem::replace(&mut self.in_trouble, saved.is_err());
        saved.err().filter(|_| !was_in_trouble)
    }

    fn apply_changes(&mut self, elapsed: Duration, durably: bool) -> Result<(), CheckpointError> {
        while let Some(gpu) = self.unsaved.revoked_gpus.last() {
            self.checkpoint.discard_gpu(gpu)?;
            self.unsaved.revoked_gpus.pop();
        }
        self.checkpoint
            .append(&self.unsaved.finished, elapsed, durably)?;
        self.unsaved.finished.clear();
        Ok(())
    }
}

impl<'a> Saver<'a> {
    pub fn new(checkpoint: Checkpoint, on_trouble: impl FnMut(CheckpointError) + 'a) -> Self {
        Self {
            ledger: Ledger {
                checkpoint,
                unsaved: Changes::default(),
                in_trouble: false,
            },
            on_trouble: Box::new(on_trouble),
        }
    }

    /// Runs `work`, and saves the changes to `queue`, also after a failure. `before` is the time of
    /// earlier runs. The work is to call its argument often, which passes any trouble on.
    pub fn during(
        &mut self,
        queue: &PieceQueue,
        before: Duration,
        work: impl FnOnce(&mut dyn FnMut()) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Self { ledger, on_trouble } = self;
        let start = Instant::now();
        let (running, ended) = channel::<()>();
        let (trouble, troubles) = channel();
        let keep_saving = move || {
            let mut wait = FIRST_SAVE;
            let mut goes_on = true;
            while goes_on {
                goes_on = ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
                wait = BETWEEN_SAVES;
                let changes = queue.take_changes();
                changes
                    .revoked_gpus
                    .into_iter()
                    .for_each(|gpu| ledger.unsaved.revoke(gpu));
                ledger.unsaved.finished.extend(changes.finished);
                let error = ledger.save(
                    before.saturating_add(start.elapsed()),
                    start.elapsed() >= FIRST_SAVE,
                );
                error.into_iter().for_each(|error| _ = trouble.send(error));
            }
        };
        let mut pass_trouble_on = || troubles.try_iter().for_each(&mut *on_trouble);
        let outcome = std::thread::scope(|scope| {
            let _running = running;
            std::thread::Builder::new()
                .spawn_scoped(scope, keep_saving)
                .map_err(Error::Threads)?;
            work(&mut pass_trouble_on)
        });
        pass_trouble_on();
        outcome
    }
}
