//! Tasks that run in parallel, with their outputs taken one by one in the tasks' order.
//!
//! ```text
//!           front                                      the window ends
//! slots:    done   running   done   running   waiting   waiting | ...
//! ```
//!
//! The consumer takes the front slot, and runs a waiting task itself while that is not done. Helpers
//! run waiting tasks and leave when the window has none. So no helper ever blocks, a consumer that
//! pauses holds no thread, and the work goes on even if the pool never gets round to a helper.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::{Cancelled, Crew, Watch, lock};

/// Two tasks for each thread and these few more keep all busy behind one that is slow.
const SPARE_SLOTS: usize = 6;

/// Bounds the outputs that wait in memory. One consumer can't keep up with more threads anyway.
const MAX_WINDOW: usize = 128;

pub(crate) trait Producer: Send + Sync + 'static {
    type Task: Send;
    type Output: Send;

    fn produce(&self, task: Self::Task, watch: &Watch) -> Result<Produced<Self>, Cancelled>;
}

pub(crate) struct Produced<P: Producer + ?Sized> {
    pub output: P::Output,
    /// A task whose output would be too large stops early. These tasks do the rest, and come next.
    pub rest: Vec<P::Task>,
}

enum Berth<P: Producer> {
    Waiting(P::Task),
    /// With a ticket, as slots move while they run.
    Running(u64),
    /// A panic waits here for the consumer, as it would abort the process from a helper.
    Done(std::thread::Result<Result<Produced<P>, Cancelled>>),
}

struct Queue<P: Producer> {
    slots: VecDeque<Berth<P>>,
    tickets: u64,
    helpers: usize,
}

impl<P: Producer> Queue<P> {
    fn put_first(&mut self, tasks: Vec<P::Task>) {
        for task in tasks.into_iter().rev() {
            self.slots.push_front(Berth::Waiting(task));
        }
    }
}

struct Shared<P: Producer> {
    producer: P,
    watch: Watch,
    window: usize,
    queue: Mutex<Queue<P>>,
    finished: Condvar,
}

/// Dropping it stops the work.
pub(crate) struct InOrder<P: Producer> {
    shared: Arc<Shared<P>>,
    crew: Crew,
    most_helpers: usize,
}

impl<P: Producer> InOrder<P> {
    pub fn new(producer: P, crew: Crew, watch: &Watch) -> Self {
        let threads = crew.threads();
        let window = if threads == 1 {
            1
        } else {
            (2 * threads + SPARE_SLOTS).min(MAX_WINDOW)
        };
        let queue = Mutex::new(Queue {
            slots: VecDeque::new(),
            tickets: 0,
            helpers: 0,
        });
        let shared = Shared {
            producer,
            watch: watch.child(),
            window,
            queue,
            finished: Condvar::new(),
        };
        Self {
            shared: Arc::new(shared),
            crew,
            most_helpers: threads.min(window) - 1,
        }
    }

    pub fn producer(&self) -> &P {
        &self.shared.producer
    }

    pub fn crew(&self) -> &Crew {
        &self.crew
    }

    /// Puts tasks ahead of all others.
    pub fn put_first(&mut self, tasks: Vec<P::Task>) {
        lock(&self.shared.queue).put_first(tasks);
    }

    /// The next output. `more` gives the tasks, one for each call, until it has none.
    pub fn next(
        &mut self,
        mut more: impl FnMut(&P) -> Option<P::Task>,
    ) -> Result<Option<P::Output>, Cancelled> {
        let shared = &*self.shared;
        let room = shared
            .window
            .saturating_sub(lock(&shared.queue).slots.len());
        let tasks: Vec<_> = std::iter::from_fn(|| more(&shared.producer))
            .take(room)
            .collect();
        // Tasks that a cancellation cut short must not pass for all of them.
        shared.watch.check()?;

        let mut queue = lock(&shared.queue);
        queue.slots.extend(tasks.into_iter().map(Berth::Waiting));
        self.call_helpers(&mut queue);
        loop {
            match queue.slots.pop_front() {
                None => return Ok(None),
                Some(Berth::Done(produced)) => {
                    let Produced { output, rest } =
                        produced.unwrap_or_else(|panic| resume_unwind(panic))?;
                    queue.put_first(rest);
                    return Ok(Some(output));
                }
                Some(unfinished) => queue.slots.push_front(unfinished),
            }
            queue = shared.run_one(queue).unwrap_or_else(|queue| {
                shared
                    .finished
                    .wait(queue)
                    .unwrap_or_else(PoisonError::into_inner)
            });
        }
    }

    fn call_helpers(&self, queue: &mut Queue<P>) {
        while queue.helpers < self.most_helpers.min(queue.slots.len().saturating_sub(1)) {
            let shared = Arc::clone(&self.shared);
            self.crew.spawn(move || shared.help());
            queue.helpers += 1;
        }
    }
}

impl<P: Producer> Drop for InOrder<P> {
    fn drop(&mut self) {
        self.shared.watch.cancel();
        lock(&self.shared.queue).slots.clear();
    }
}

type Locked<'a, P> = MutexGuard<'a, Queue<P>>;

impl<P: Producer> Shared<P> {
    fn help(&self) {
        let mut queue = lock(&self.queue);
        loop {
            match self.run_one(queue) {
                Ok(relocked) => queue = relocked,
                Err(mut queue) => return queue.helpers -= 1,
            }
        }
    }

    /// Runs the first waiting task of the window without the lock. `Err` says that there is none.
    fn run_one<'a>(&'a self, mut queue: Locked<'a, P>) -> Result<Locked<'a, P>, Locked<'a, P>> {
        queue.tickets += 1;
        let ticket = queue.tickets;
        let waiting = queue
            .slots
            .iter_mut()
            .take(self.window)
            .find(|slot| matches!(slot, Berth::Waiting(_)));
        let Some(Berth::Waiting(task)) =
            waiting.map(|slot| std::mem::replace(slot, Berth::Running(ticket)))
        else {
            return Err(queue);
        };
        drop(queue);
        let produced = catch_unwind(AssertUnwindSafe(|| {
            self.producer.produce(task, &self.watch)
        }));

        let mut queue = lock(&self.queue);
        let is_own =
            |slot: &&mut Berth<P>| matches!(slot, Berth::Running(holder) if *holder == ticket);
        if let Some(slot) = queue.slots.iter_mut().find(is_own) {
            *slot = Berth::Done(produced);
        }
        self.finished.notify_one();
        Ok(queue)
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    /// Gives the first number of a range, and leaves the others to two more tasks.
    struct Splitter(AtomicUsize);

    impl Producer for Splitter {
        type Task = Range<usize>;
        type Output = usize;

        fn produce(
            &self,
            Range { start, end }: Range<usize>,
            _: &Watch,
        ) -> Result<Produced<Self>, Cancelled> {
            self.0.fetch_add(1, Relaxed);
            let middle = (start + 1).midpoint(end);
            let rest = [start + 1..middle, middle..end]
                .into_iter()
                .filter(|half| !half.is_empty());
            Ok(Produced {
                output: start,
                rest: rest.collect(),
            })
        }
    }

    /// Panics on a pool thread. On the consumer's, it waits until that has happened.
    struct PanickingHelper(AtomicUsize);

    impl Producer for PanickingHelper {
        type Task = ();
        type Output = ();

        fn produce(&self, (): (), _: &Watch) -> Result<Produced<Self>, Cancelled> {
            if rayon::current_thread_index().is_some() {
                self.0.fetch_add(1, Relaxed);
                panic!("an injected panic");
            }
            while self.0.load(Relaxed) == 0 {
                std::thread::yield_now();
            }
            Ok(Produced {
                output: (),
                rest: Vec::new(),
            })
        }
    }

    #[test]
    fn a_panic_in_a_helper_reaches_the_consumer() {
        let crew = crate::util::Workers::new(2).crew().unwrap();
        let mut outputs = InOrder::new(PanickingHelper(0.into()), crew, &Watch::new());
        let consume = || while outputs.next(|_| Some(())).is_ok() {};
        let panic = catch_unwind(AssertUnwindSafe(consume)).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"an injected panic"));
    }

    #[test]
    fn outputs_arrive_in_order_and_producers_never_run_far_ahead() {
        for threads in [1, 2, 8] {
            let mut tasks = (0..50).map(|task| 100 * task..100 * (task + 1));
            let mut outputs = InOrder::new(
                Splitter(0.into()),
                crate::util::Workers::new(threads).crew().unwrap(),
                &Watch::new(),
            );
            for expected in 0..5000 {
                assert_eq!(outputs.next(|_| tasks.next()), Ok(Some(expected)));
                assert!(outputs.producer().0.load(Relaxed) <= expected + MAX_WINDOW);
            }
            assert_eq!(outputs.next(|_| tasks.next()), Ok(None));
        }
    }
}
