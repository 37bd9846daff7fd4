//! Searches that can pause.
//!
//! A search is an `async` function that pays for its work through an [`Effort`]. When its balance runs
//! out, it pauses at the next `await`, and a [`Search`] holds it until it is given more. A cancelled
//! watch pauses it too, and it is then dropped. So a search has no way to end but with its answer: neither
//! a spent budget nor a cancellation can be mistaken for "no".

use std::future::{pending, poll_fn};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll, Waker};

use super::Cost;
use crate::simd::Backend;
use crate::util::{Cancelled, Watch};

/// A recursive search needs its type written out.
pub type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

#[derive(Default)]
struct Account {
    /// Work is done in steps, so it may run into debt. The next turns pay that off.
    balance: AtomicI64,
    spent: AtomicU64,
}

/// What one search may use, and the account of what it has used.
#[derive(Clone)]
pub struct Effort {
    pub backend: Backend,
    /// With more than one, the search runs on the current pool.
    pub threads: usize,
    pub watch: Watch,
    account: Arc<Account>,
}

impl Effort {
    pub fn new(backend: Backend, threads: usize, watch: &Watch) -> Self {
        Self {
            backend,
            threads,
            watch: watch.clone(),
            account: Arc::default(),
        }
    }

    /// For a search whose path would otherwise depend on the number of threads.
    pub fn on_one_thread(self) -> Self {
        Self { threads: 1, ..self }
    }

    /// Sets up a search with these means and an account of its own.
    pub fn search<'a, F: Future + Send + 'a>(
        &self,
        search: impl FnOnce(Self) -> F,
    ) -> Search<'a, F::Output> {
        let effort = Self::new(self.backend, self.threads, &self.watch);
        Search {
            future: Box::pin(search(effort.clone())),
            effort,
        }
    }

    pub fn spent(&self) -> Cost {
        Cost(self.account.spent.load(Relaxed))
    }

    /// What is left of this turn.
    pub fn balance(&self) -> Cost {
        Cost(self.account.balance.load(Relaxed).max(0) as u64)
    }

    /// Pays for work without pausing.
    pub fn charge(&self, cost: Cost) {
        self.account.spent.fetch_add(cost.0, Relaxed);
        self.waive(cost);
    }

    /// Gives up so much of the coming turns, and does no work for it.
    pub fn waive(&self, cost: Cost) {
        self.account.balance.fetch_sub(cost.0 as i64, Relaxed);
    }

    /// Waits until the search has a turn.
    pub async fn turn(&self) {
        poll_fn(|_| {
            if self.balance() > Cost(0) && !self.watch.is_cancelled() {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
        .await;
    }

    /// The result of work that polls the watch by itself. If that was cancelled, the search never goes on.
    pub async fn unless_cancelled<T>(&self, result: Result<T, Cancelled>) -> T {
        match result {
            Ok(value) => value,
            Err(Cancelled) => pending().await,
        }
    }

    pub async fn spend(&self, cost: Cost) {
        self.charge(cost);
        self.turn().await;
    }

    /// Lets the rivals have a head start.
    pub async fn stand_aside(&self, cost: Cost) {
        self.waive(cost);
        self.turn().await;
    }
}

/// A search that has not given its answer yet.
pub struct Search<'a, T> {
    future: Boxed<'a, T>,
    effort: Effort,
}

impl<T> Search<'_, T> {
    pub fn spent(&self) -> Cost {
        self.effort.spent()
    }

    /// Adds to its balance, and tells whether it is out of debt.
    pub(super) fn allow(&mut self, allowance: Cost) -> bool {
        let room = Cost::ENDLESS.less(self.effort.balance());
        let balance = &self.effort.account.balance;
        balance.fetch_add(allowance.min(room).0 as i64, Relaxed);
        self.effort.balance() > Cost(0)
    }

    pub(super) fn resume(&mut self) -> Poll<T> {
        self.future
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
    }

    /// Goes on for about `allowance` more. It must not be called again once it is ready.
    pub fn advance(&mut self, allowance: Cost) -> Result<Poll<T>, Cancelled> {
        self.allow(allowance);
        let answer = self.resume();
        self.effort.watch.check().map(|()| answer)
    }

    pub fn finish(mut self) -> Result<T, Cancelled> {
        loop {
            if let Poll::Ready(answer) = self.advance(Cost::ENDLESS)? {
                return Ok(answer);
            }
        }
    }
}
