//! The threads that a job runs on: the caller's rayon pool, or one of a chosen size.
//!
//! A rayon thread that waits for others takes on any task of its pool meanwhile. If that belongs to
//! another job, the first is buried under it, and can't return until the other ends. Two rules prevent that:
//!
//! - A pool serves one job of a plain thread at a time. Jobs that come meanwhile start pools of their own.
//! - A job that starts on a thread that is already in one runs on that thread alone, and never waits.

use std::cell::Cell;
use std::error::Error;
use std::io;
use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use rayon::prelude::*;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

/// Threads beyond the cores gain nothing, and idle ones look at each other's queues: a thousand take
/// a second to start. So a pool has no more than this, or than the cores.
const MAX_SPARE_THREADS: usize = 64;

thread_local! {
    static IN_JOB: Cell<bool> = const { Cell::new(false) };
}

/// Which places in the queue for a pool are taken. The job in the first has the pool.
type Seats = Arc<Mutex<Vec<bool>>>;

static GLOBAL_SEATS: LazyLock<Seats> = LazyLock::new(Seats::default);

/// Why the global pool could not start. Rayon panics on any use of it from then on.
static GLOBAL_FAILURE: LazyLock<Option<String>> = LazyLock::new(|| {
    // The error for a pool that is there already has no source.
    let error = ThreadPoolBuilder::new().build_global().err()?;
    error.source().map(ToString::to_string)
});

/// Clones share their pool, which starts when a job first needs it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workers {
    /// `None` stands for the caller's pool.
    size: Option<NonZeroUsize>,
    pool: Arc<OnceLock<Arc<ThreadPool>>>,
    seats: Seats,
}

impl Workers {
    /// 0 stands for the caller's pool, or outside any pool for the global one.
    pub fn new(mut threads: usize) -> Self {
        if threads > MAX_SPARE_THREADS {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            threads = threads.min(cores.max(MAX_SPARE_THREADS));
        }
        Self {
            size: NonZeroUsize::new(threads),
            ..Self::default()
        }
    }

    /// How many threads a job that starts here and now may use.
    pub fn threads(&self) -> usize {
        match self.size {
            _ if IN_JOB.get() => 1,
            Some(size) => size.get(),
            None if self.uses_global_pool() && GLOBAL_FAILURE.is_some() => 1,
            None => rayon::current_num_threads(),
        }
    }

    /// The threads for one job.
    pub fn crew(&self) -> io::Result<Crew> {
        if self.uses_global_pool()
            && let Some(cause) = &*GLOBAL_FAILURE
        {
            return Err(io::Error::other(cause.clone()));
        }
        let mut crew = Crew {
            threads: self.threads(),
            pool: None,
            _seat: None,
        };
        let seat = match self.size {
            _ if crew.threads == 1 => return Ok(crew),
            Some(_) => Seat::take(&self.seats),
            None if self.uses_global_pool() => Seat::take(&GLOBAL_SEATS),
            None => return Ok(crew),
        };
        if seat.number > 0 {
            // The more jobs there are, the fewer threads a newcomer gets.
            crew.threads = crew.threads.div_ceil(seat.number);
            crew.pool = (crew.threads > 1)
                .then(|| start(crew.threads))
                .transpose()?;
        } else if self.size.is_some() {
            crew.pool = Some(self.own_pool(crew.threads)?);
        }
        crew._seat = Some(seat);
        Ok(crew)
    }

    fn uses_global_pool(&self) -> bool {
        self.size.is_none() && rayon::current_thread_index().is_none()
    }

    fn own_pool(&self, threads: usize) -> io::Result<Arc<ThreadPool>> {
        let pool = self
            .pool
            .get()
            .cloned()
            .map_or_else(|| start(threads), Ok)?;
        Ok(Arc::clone(self.pool.get_or_init(|| pool)))
    }
}

fn start(threads: usize) -> io::Result<Arc<ThreadPool>> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map(Arc::new).map_err(io::Error::other)
}

struct Seat {
    seats: Seats,
    number: usize,
}

impl Seat {
    fn take(seats: &Seats) -> Self {
        let mut taken = lock(seats);
        let number = taken.iter().take_while(|&&is_taken| is_taken).count();
        if number == taken.len() {
            taken.push(true);
        }
        taken[number] = true;
        Self {
            seats: Arc::clone(seats),
            number,
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        lock(&self.seats)[self.number] = false;
    }
}

/// The threads of one job, until it is dropped.
pub(crate) struct Crew {
    threads: usize,
    /// `None` stands for the caller's pool.
    pool: Option<Arc<ThreadPool>>,
    _seat: Option<Seat>,
}

impl Crew {
    pub fn threads(&self) -> usize {
        if IN_JOB.get() { 1 } else { self.threads }
    }

    /// Runs `job` in the pool, and tells it the number of threads. With one, it must not use rayon.
    pub fn install<T: Send>(&self, job: impl FnOnce(usize) -> T + Send) -> T {
        let threads = self.threads();
        if threads == 1 {
            return job(1);
        }
        let job = || in_job(|| job(threads));
        in_job(|| match &self.pool {
            Some(pool) => pool.install(job),
            None => rayon::scope(|_| job()),
        })
    }

    /// Runs `own` on the calling thread, and `helper` on as many others as make `most` in all.
    pub fn share<'a, T>(
        &self,
        most: usize,
        helper: &'a (impl Fn() + Sync),
        own: impl FnOnce() -> T,
    ) -> T {
        let threads = self.threads().min(most);
        if threads <= 1 {
            return own();
        }
        let work = |scope: &Scope<'a>| {
            (1..threads).for_each(|_| scope.spawn(move |_| helper()));
            own()
        };
        in_job(|| match &self.pool {
            Some(pool) => pool.in_place_scope(work),
            None => rayon::in_place_scope(work),
        })
    }

    /// Queues work that nobody waits for.
    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        match &self.pool {
            Some(pool) => pool.spawn(work),
            None => rayon::spawn(work),
        }
    }
}

fn in_job<T>(job: impl FnOnce() -> T) -> T {
    /// Also runs when a caller's callback panics.
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IN_JOB.set(self.0);
        }
    }
    let _restore = Restore(IN_JOB.replace(true));
    job()
}

/// Maps each item as a task of its own, within [`Crew::install`].
pub(crate) fn map_on<T: Send, U: Send>(
    threads: usize,
    items: Vec<T>,
    map: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    match threads {
        1 => items.into_iter().map(map).collect(),
        _ => items.into_par_iter().with_max_len(1).map(&map).collect(),
    }
}

/// A panic in a worker reaches the caller through the pool, so poisoning has nothing to add.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_of_plain_threads_never_share_a_thread() {
        let threads_of =
            |crew: &Crew| crew.install(|_| rayon::broadcast(|_| std::thread::current().id()));
        for workers in [Workers::new(2), Workers::new(0)] {
            let crews = [(); 2].map(|()| workers.crew().unwrap());
            if crews.iter().all(|crew| crew.threads() > 1) {
                let [one, other] = crews.each_ref().map(threads_of);
                assert!(one.iter().all(|thread| !other.contains(thread)));
            }
        }
        let workers = Workers::new(2);
        let earlier = threads_of(&workers.crew().unwrap());
        assert_eq!(threads_of(&workers.crew().unwrap()), earlier);
    }
}
