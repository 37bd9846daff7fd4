//! Progress and cancellation, shared between a job and whoever waits for it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::lock;

/// A handle for following a job from another thread, and for stopping it. Clones share their state.
///
/// ```
/// use queens::{Error, Problem, Solver, Watch};
///
/// let watch = Watch::new();
/// let solver = Solver::new().watch(&watch);
/// let job = std::thread::spawn(move || solver.count(&Problem::new(24)));
/// println!("{:?}", watch.progress().fraction);
/// watch.cancel();
/// assert!(matches!(job.join().unwrap(), Err(Error::Cancelled)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Watch(Arc<Watched>);

#[derive(Debug, Default)]
struct Watched {
    cancelled: AtomicBool,
    parent: Option<Watch>,
    meter: Meter,
}

/// On cache lines of its own, so that writing it doesn't slow the workers that poll `cancelled`.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Meter {
    total: AtomicU64,
    resumed: AtomicU64,
    done: AtomicU64,
    boards: AtomicU64,
    frontier: Mutex<Frontier>,
}

/// How far a job has come.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. A search for one board has none.
    pub fraction: Option<f64>,
    /// The share that came from a checkpoint.
    pub resumed: f64,
    /// The boards that a list or a sample has given so far.
    pub boards: u64,
    /// Where a search for the first board stands.
    pub frontier: Frontier,
}

/// The start of a board: the 0-based position of the queen in each of the first lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frontier {
    /// The queens now being tried. No earlier start can be completed.
    pub queens: Vec<u32>,
    /// How many of them are proved to belong to the first board.
    pub settled: usize,
    /// The number of cases into which the question about these queens is cut, or 0 if it is not.
    pub cases: usize,
    /// How many of those cases are refuted.
    pub refuted: usize,
}

impl Watch {
    /// A watch on no job yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the job, and any later one with this watch, return [`Error::Cancelled`](crate::Error::Cancelled) soon.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether [`Watch::cancel`] has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed) || self.0.parent.as_ref().is_some_and(Watch::is_cancelled)
    }

    /// A snapshot of the job's progress.
    pub fn progress(&self) -> Progress {
        let meter = &self.0.meter;
        let total = meter.total.load(Relaxed);
        let share = |part: &AtomicU64| (part.load(Relaxed) as f64 / total.max(1) as f64).min(1.0);
        Progress {
            fraction: (total > 0).then(|| share(&meter.done)),
            resumed: share(&meter.resumed),
            boards: meter.boards.load(Relaxed),
            frontier: lock(&meter.frontier).clone(),
        }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() {
            Err(Cancelled)
        } else {
            Ok(())
        }
    }

    /// A watch that is cancelled with this one, but can also be cancelled alone.
    pub(crate) fn child(&self) -> Self {
        Self(Arc::new(Watched {
            parent: Some(self.clone()),
            ..Watched::default()
        }))
    }

    /// Runs `work` with a child of this watch, and stops it once `time` has passed, which gives `None`.
    pub(crate) fn for_at_most<T, E: From<Cancelled>>(
        &self,
        time: Duration,
        work: impl FnOnce(&Self) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        let child = &self.child();
        let (running, ended) = channel::<()>();
        let outcome = std::thread::scope(|scope| {
            let _running = running;
            let timer = move || {
                if ended.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                    child.cancel();
                }
            };
            // With no thread for the timer, the work takes as long as it needs.
            let _ = std::thread::Builder::new().spawn_scoped(scope, timer);
            work(child)
        });
        self.check()?;
        match outcome {
            Err(_) if child.is_cancelled() => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Begins a job of `total` steps, or of unknown length if that is 0.
    pub(crate) fn start(&self, total: u64, resumed: u64) {
        let meter = &self.0.meter;
        meter.done.store(resumed, Relaxed);
        meter.resumed.store(resumed, Relaxed);
        meter.total.store(total, Relaxed);
        meter.boards.store(0, Relaxed);
        self.set_frontier(Vec::new(), 0);
    }

    pub(crate) fn advance(&self, steps: u64) {
        self.0.meter.done.fetch_add(steps, Relaxed);
    }

    pub(crate) fn advance_to(&self, done: u64) {
        self.0.meter.done.fetch_max(done, Relaxed);
    }

    pub(crate) fn set_boards(&self, boards: u64) {
        self.0.meter.boards.store(boards, Relaxed);
    }

    pub(crate) fn set_frontier(&self, queens: Vec<u32>, settled: usize) {
        *lock(&self.0.meter.frontier) = Frontier {
            queens,
            settled,
            ..Frontier::default()
        };
    }

    pub(crate) fn set_cases(&self, refuted: usize, cases: usize) {
        let mut frontier = lock(&self.0.meter.frontier);
        frontier.refuted = refuted;
        frontier.cases = cases;
    }
}

/// Whoever asked for the work has stopped it. It never stands for a spent budget or a lost race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cancelled;
