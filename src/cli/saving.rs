//! Where a count keeps its progress, and what the user hears of that.

use std::fs::DirBuilder;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use queens::{CheckpointError, CountJob, Error};

use super::options::WorkArgs;
use super::streams::say;

#[derive(Clone, Copy, PartialEq)]
pub enum Saving<'a> {
    Named(&'a Path),
    /// In the user's state folder, until the result has been written.
    Automatic,
    Off,
}

impl Saving<'_> {
    /// Takes up the saved work. If the state folder can't be used, it gives a warning, which is due only
    /// when the first save would be. A file that is there but wrong stops the count, as it may hold days of work.
    pub fn begin(self, job: &mut CountJob) -> Result<Option<String>> {
        let start = Instant::now();
        let warn_if_due = move |trouble| {
            if start.elapsed() >= CountJob::FIRST_SAVE {
                warn(trouble);
            }
        };
        let kept = match self {
            Self::Off => return Ok(None),
            Self::Named(path) => return Ok(job.keep_progress_in(path, warn).map(|_| None)?),
            Self::Automatic => state_folder()
                .and_then(|folder| Ok(job.keep_progress_in(&job.file_in(&folder), warn_if_due)?)),
        };
        kept.map(|_| None).or_else(|error| match error.downcast_ref() {
            None | Some(Error::Checkpoint(CheckpointError::Io { .. } | CheckpointError::InUse(_))) => {
                Ok(Some(format!("warning: counting without saving progress: {error:#}")))
            }
            _ => Err(error.context("can't resume (move the file away, or give --no-checkpoint)")),
        })
    }

    pub fn after_failure(self, error: &Error, job: &mut CountJob, work: &WorkArgs) {
        match (error, job.saved_in()) {
            (Error::Cancelled, Some(_)) if job.share_done() == 0.0 => {
                work.note(
                    "stopped before any piece of the count was finished, so nothing was saved",
                );
                self.finish(job, work);
            }
            (Error::Cancelled, Some(path)) => work.note(format_args!(
                "stopped; progress is saved in {}\nrun the same command again to resume",
                path.display()
            )),
            (Error::Cancelled, None) => work.note("stopped; progress was not saved"),
            (Error::WrongCount { .. }, Some(path)) => {
                say(format_args!("delete {} to count afresh", path.display()))
            }
            _ => {}
        }
    }

    pub fn finish(self, job: &mut CountJob, work: &WorkArgs) {
        if self == Self::Automatic
            && let Err(trouble) = job.remove_checkpoint()
        {
            work.note(format_args!("warning: {:#}", anyhow::Error::from(trouble)));
        }
    }
}

fn state_folder() -> Result<PathBuf> {
    let folder = dirs::state_dir()
        .or_else(|| {
            std::env::var_os("LOCALAPPDATA")
                .filter(|path| cfg!(windows) && !path.is_empty())
                .map(PathBuf::from)
        })
        .or_else(dirs::data_local_dir)
        .context("there is no home folder")?
        .join("queens");
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(&folder)
        .with_context(|| format!("can't make the checkpoint folder {}", folder.display()))?;
    Ok(folder)
}

fn warn(trouble: CheckpointError) {
    say(format_args!(
        "warning: progress is not being saved, but the count goes on: {:#}",
        anyhow::Error::from(trouble)
    ));
}
