//! The jobs. Each checks its limits, asks [`choice`] for an engine, and runs that on the workers.

mod choice;
mod count;
mod estimate;
mod find;
mod list;
mod sample;
mod trace;

use std::sync::Arc;

use count::FaultHandler;
pub use count::{Audited, Count, CountJob, GpuForecast, Merge};
pub use estimate::{Estimate, Guess};
pub use list::{Listing, Solutions, TrySolutions};
pub use sample::{Fairness, Samples};

use crate::board::{Problem, WideBoard};
use crate::search::{Effort, matching};
use crate::simd::Backend;
use crate::types::{Device, DeviceError, Engine, Error, Kernel, Order, Scheme, limits};
use crate::util::{Crew, Watch, Workers};

/// How to run jobs. No result depends on the kernel, the device or the number of threads.
///
/// ```
/// use queens::{Engine, Order, Problem, Solver};
///
/// let solver = Solver::new().engine(Engine::Backtrack).threads(2).order(Order::Rows);
/// assert_eq!(solver.count(&Problem::new(10))?.boards, 724);
/// assert_eq!(solver.first(&Problem::new(4))?.unwrap().to_string(), "2 4 1 3");
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Solver {
    engine: Engine,
    kernel: Option<Kernel>,
    scheme: Option<Scheme>,
    threads: usize,
    workers: Workers,
    device: Device,
    on_device_fault: FaultHandler,
    order: Order,
    watch: Watch,
}

impl Solver {
    /// The best engine and kernel, on the caller's rayon pool or the global one, by columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the engine. A job that it can't do is an error.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Names the kernel. One that the CPU lacks makes every job an error.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self {
            kernel: Some(kernel),
            ..self
        }
    }

    /// Names the scheme of a count, so that its shards match those that were made by another.
    pub fn scheme(self, scheme: Scheme) -> Self {
        Self {
            scheme: Some(scheme),
            ..self
        }
    }

    /// Gives this solver and its clones a pool of their own, of at most 64 threads or one for each
    /// core. With 1, jobs run on the calling thread. With 0, they run on the caller's rayon pool, or
    /// outside any pool on the global one.
    ///
    /// A job that begins while the pool serves another thread's job starts threads of its own, so that neither
    /// has to wait for the other.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads,
            workers: Workers::new(threads),
            ..self
        }
    }

    /// Sets where counts and audits run. The default is [`Device::Cpu`], and other jobs always run there.
    ///
    /// ```
    /// use queens::{Device, Problem, Solver};
    ///
    /// let count = Solver::new().device(Device::Auto).count(&Problem::new(16))?;
    /// println!("{} solutions, counted by {}", count.boards, count.devices.join(" and "));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Calls `callback`, from any thread, when a GPU can't count or stops counting and the job continues without it.
    pub fn on_device_fault(self, callback: impl Fn(&DeviceError) + Send + Sync + 'static) -> Self {
        Self {
            on_device_fault: FaultHandler(Some(Arc::new(callback))),
            ..self
        }
    }

    /// Sets the lines that are filled one after another.
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Reports progress to `watch`, and stops when it is cancelled.
    pub fn watch(self, watch: &Watch) -> Self {
        Self {
            watch: watch.clone(),
            ..self
        }
    }

    /// The number of threads that a job would use if it began here and now.
    pub fn thread_count(&self) -> usize {
        self.workers.threads()
    }

    fn chosen_kernel(&self) -> Kernel {
        self.kernel.unwrap_or_else(Kernel::best)
    }

    /// Every job starts here, so this also checks the number of threads.
    fn backend(&self) -> Result<Backend, Error> {
        limits::THREADS.admit(self.threads as u64)?;
        Backend::new(self.chosen_kernel())
    }

    fn crew(&self) -> Result<Crew, Error> {
        self.workers.crew().map_err(Error::Threads)
    }

    fn crew_for(&self, engine: Engine, problem: &Problem) -> Result<Crew, Error> {
        if choice::pays_to_share(engine, problem) {
            self.crew()
        } else {
            Workers::new(1).crew().map_err(Error::Threads)
        }
    }

    /// Runs a search to its end.
    fn finish<F>(
        &self,
        crew: &Crew,
        search: impl FnOnce(Effort) -> F + Send,
    ) -> Result<F::Output, Error>
    where
        F: Future<Output: Send> + Send,
    {
        let backend = self.backend()?;
        Ok(crew.install(|threads| {
            Effort::new(backend, threads, &self.watch)
                .search(search)
                .finish()
        })?)
    }

    /// Whether there is a quick proof that the problem has no solution.
    fn is_hopeless(&self, problem: &Problem) -> Result<bool, Error> {
        if problem.is_empty() || !choice::pays_to_match(problem) {
            return Ok(false);
        }
        Ok(problem.conflict().is_some()
            || matching::is_hopeless(&WideBoard::new(problem), &self.watch)?)
    }
}
