//! The pieces of one count, which the pool and each GPU lease and finish.
//!
//! ```text
//! pending ─► leased ─► finished
//!    ▲         │          │
//!    ╰─ the lease is dropped, or the device's results are revoked
//! ```
//!
//! When the pool and a GPU share the pieces and none is pending, each also leases those that the other holds. The
//! first to finish cancels the other, so the slower device never delays the end of the count.

use std::collections::{BTreeMap, VecDeque};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::devices::intern_device_names;
use crate::scheme::Pieces;
use crate::storage::{PieceResult, PieceResults, Subtotal};
use crate::types::Error;
use crate::util::{Watch, lock};

/// Cancellation wakes no thread, so one that waits checks for it this often.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consumer {
    Pool,
    Gpu,
}

/// A unit that a GPU worker needs the pool to count. `reply` gets its index and subtotal.
pub struct UnitRequest {
    pub unit: u64,
    pub reply: Sender<(u64, u128)>,
}

/// What a checkpoint must do to catch up: first discard the results of `revoked_gpus`, and then add `finished`.
#[derive(Default)]
pub struct Changes {
    pub revoked_gpus: Vec<Arc<str>>,
    pub finished: Vec<(u64, PieceResult)>,
}

impl Changes {
    pub fn revoke(&mut self, gpu: Arc<str>) {
        self.finished
            .retain(|(_, result)| result.gpu.as_ref() != Some(&gpu));
        self.revoked_gpus.push(gpu);
    }

    pub fn is_empty(&self) -> bool {
        self.revoked_gpus.is_empty() && self.finished.is_empty()
    }
}

/// What the holders of one piece share.
struct LeaseState {
    /// Cancelled once the piece is finished, or the count ends.
    watch: Watch,
    /// The units that are already in the count's progress.
    reported_unit_count: AtomicU64,
}

struct State {
    /// Cancels the count. It is the job's, or a child of that.
    parent_watch: Watch,
    /// Cancelled when the count ends, for any reason.
    watch: Watch,
    pending: VecDeque<u64>,
    leased: BTreeMap<u64, (Vec<Consumer>, Arc<LeaseState>)>,
    results: PieceResults,
    total: u128,
    changes: Changes,
    revoked_gpus: Vec<Arc<str>>,
    requests: VecDeque<UnitRequest>,
    gpu_worker_count: usize,
    /// Whether the pool leaves all pieces to the GPU workers, as long as there are any.
    is_reserved_for_gpus: bool,
    /// Why the count has ended. The first error overrides a success.
    outcome: Option<Result<(), Error>>,
}

pub struct PieceQueue {
    pieces: Pieces,
    unit_count: u64,
    /// The count ends once it has this many solutions.
    limit: Option<u64>,
    /// The job's, for progress.
    job_watch: Watch,
    state: Mutex<State>,
    has_changed: Condvar,
    /// Lets the pool skip the lock between units.
    has_requests: AtomicBool,
    recounted_unit_count: AtomicU64,
}

/// The right to count a piece. Dropping it returns the piece to the queue, unless that is finished.
pub struct Lease<'a> {
    pub piece: u64,
    queue: &'a PieceQueue,
    consumer: Consumer,
    shared: Arc<LeaseState>,
}

impl PieceQueue {
    /// `results` has the pieces of earlier runs. `watch` advances by one for each unit.
    pub fn new(pieces: Pieces, pending: Vec<u64>, results: PieceResults, watch: &Watch) -> Self {
        let state = State {
            parent_watch: watch.clone(),
            watch: watch.child(),
            total: Subtotal::sum(results.values().map(|result| result.subtotal)),
            pending: pending.into(),
            leased: BTreeMap::new(),
            results,
            changes: Changes::default(),
            revoked_gpus: Vec::new(),
            requests: VecDeque::new(),
            gpu_worker_count: 0,
            is_reserved_for_gpus: false,
            outcome: None,
        };
        Self {
            pieces,
            unit_count: pieces.count_units(state.pending.iter().chain(state.results.keys())),
            limit: None,
            job_watch: watch.clone(),
            state: Mutex::new(state),
            has_changed: Condvar::new(),
            has_requests: AtomicBool::new(false),
            recounted_unit_count: AtomicU64::new(0),
        }
    }

    pub fn with_limit(self, limit: u64) -> Self {
        Self {
            limit: Some(limit),
            ..self
        }
    }

    /// Lets `watch` cancel the next consumers. Their progress still goes to the job's watch.
    pub fn set_parent_watch(&self, watch: &Watch) {
        let mut state = lock(&self.state);
        state.parent_watch = watch.clone();
        state.watch = watch.child();
    }

    /// Makes the job's progress that of this queue.
    pub fn reset_progress(&self) {
        let finished_unit_count = self.pieces.count_units(lock(&self.state).results.keys());
        self.job_watch.start(self.unit_count, finished_unit_count);
    }

    /// Returns the number of pieces that are finished, and of those that are not.
    pub fn count_pieces(&self) -> (usize, usize) {
        let state = lock(&self.state);
        (
            state.results.len(),
            state.pending.len() + state.leased.len(),
        )
    }

    pub fn lease(&self, consumer: Consumer) -> Option<Lease<'_>> {
        let mut state = lock(&self.state);
        if state.watch.is_cancelled() {
            return None;
        }
        let piece = state.find_piece(consumer)?;
        state.pending.pop_front();
        let parent_watch = state.parent_watch.clone();
        let create_entry = || {
            let shared = LeaseState {
                watch: parent_watch.child(),
                reported_unit_count: AtomicU64::new(0),
            };
            (Vec::new(), Arc::new(shared))
        };
        let (holders, shared) = state.leased.entry(piece).or_insert_with(create_entry);
        holders.push(consumer);
        Some(Lease {
            piece,
            queue: self,
            consumer,
            shared: Arc::clone(shared),
        })
    }

    pub fn push_request(&self, request: UnitRequest) {
        let mut state = lock(&self.state);
        state.requests.push_back(request);
        self.has_requests.store(true, Relaxed);
        self.has_changed.notify_all();
    }

    pub fn pop_request(&self) -> Option<UnitRequest> {
        if !self.has_requests.load(Relaxed) {
            return None;
        }
        let mut state = lock(&self.state);
        let request = state.requests.pop_front();
        self.has_requests.store(!state.requests.is_empty(), Relaxed);
        request
    }

    /// Waits briefly for work for the pool. Returns `false` if there will be none.
    pub fn wait_for_pool_work(&self) -> bool {
        let state = lock(&self.state);
        let has_work = !state.requests.is_empty() || state.find_piece(Consumer::Pool).is_some();
        if state.watch.is_cancelled() || (!has_work && state.gpu_worker_count == 0) {
            return false;
        }
        if !has_work {
            drop(self.has_changed.wait_timeout(state, POLL_INTERVAL));
        }
        true
    }

    /// Waits briefly, or until the count ends.
    pub fn wait_for_end(&self) {
        let is_running = |state: &mut State| !state.watch.is_cancelled();
        drop(
            self.has_changed
                .wait_timeout_while(lock(&self.state), POLL_INTERVAL, is_running),
        );
    }

    /// Returns the watch that tells the consumers when the count has ended.
    pub fn get_watch(&self) -> Watch {
        lock(&self.state).watch.clone()
    }

    /// Announces `count` GPU workers, each of which must call [`Self::remove_gpu_worker`] when it ends.
    pub fn add_gpu_workers(&self, count: usize, take_all_pieces: bool) {
        let mut state = lock(&self.state);
        state.gpu_worker_count += count;
        state.is_reserved_for_gpus = take_all_pieces;
    }

    pub fn remove_gpu_worker(&self) {
        lock(&self.state).gpu_worker_count -= 1;
        self.has_changed.notify_all();
    }

    /// Discards every result of the GPUs with this name, those of earlier runs and any later ones included.
    pub fn revoke(&self, gpu: &Arc<str>) {
        let mut state = lock(&self.state);
        let revoked: Vec<_> = state
            .results
            .extract_if(.., |_, result| result.gpu.as_ref() == Some(gpu))
            .collect();
        state.pending.extend(revoked.iter().map(|(piece, _)| piece));
        state.total = Subtotal::sum(state.results.values().map(|result| result.subtotal));
        state.revoked_gpus.push(Arc::clone(gpu));
        state.changes.revoke(Arc::clone(gpu));
        // Another worker may just have finished the last piece.
        if let Some(Ok(())) = state.outcome {
            state.outcome = None;
        }
        drop(state);
        self.reset_progress();
    }

    /// Ends the count with `error`, unless it has already ended with another.
    pub fn fail(&self, error: Error) {
        self.end(&mut lock(&self.state), Err(error));
    }

    /// Stops all consumers, and leaves the outcome as it is.
    pub fn stop(&self) {
        self.cancel_consumers(&lock(&self.state));
    }

    pub fn record_recount(&self) {
        self.recounted_unit_count.fetch_add(1, Relaxed);
    }

    pub fn get_recounted_unit_count(&self) -> u64 {
        self.recounted_unit_count.load(Relaxed)
    }

    pub fn take_changes(&self) -> Changes {
        std::mem::take(&mut lock(&self.state).changes)
    }

    /// Returns why the count ended, once all consumers have stopped. If pieces were revoked after they had, it
    /// returns `None`, and is ready for new consumers.
    pub fn take_outcome(&self) -> Option<Result<(), Error>> {
        let mut state = lock(&self.state);
        state.watch = state.parent_watch.child();
        state.requests.clear();
        match state.outcome.take() {
            None if state.is_complete() => Some(Ok(())),
            None if state.parent_watch.is_cancelled() => Some(Err(Error::Cancelled)),
            outcome => outcome,
        }
    }

    pub fn list_devices(&self) -> &'static [String] {
        intern_device_names(
            lock(&self.state)
                .results
                .values()
                .map(PieceResult::get_device_name),
        )
    }

    pub fn into_results(self) -> PieceResults {
        std::mem::take(&mut lock(&self.state).results)
    }

    fn end(&self, state: &mut State, outcome: Result<(), Error>) {
        if !matches!(state.outcome, Some(Err(_))) {
            state.outcome = Some(outcome);
        }
        self.cancel_consumers(state);
    }

    fn cancel_consumers(&self, state: &State) {
        state.watch.cancel();
        state
            .leased
            .values()
            .for_each(|(_, shared)| shared.watch.cancel());
        self.has_changed.notify_all();
    }

    fn end_if_limit_is_reached(&self, state: &mut State, unfinished_subtotal: u128) {
        if self
            .limit
            .is_some_and(|limit| state.total + unfinished_subtotal >= limit.into())
        {
            state.total += unfinished_subtotal;
            self.end(state, Ok(()));
        }
    }

    /// Returns the solutions so far, which reach the limit if that ended the count.
    pub fn get_total(&self) -> u128 {
        lock(&self.state).total
    }
}

impl State {
    fn is_complete(&self) -> bool {
        self.pending.is_empty() && self.leased.is_empty()
    }

    /// Returns the first pending piece, or else one that only the other kind of consumer holds.
    fn find_piece(&self, consumer: Consumer) -> Option<u64> {
        if consumer == Consumer::Pool && self.is_reserved_for_gpus && self.gpu_worker_count > 0 {
            return None;
        }
        let find_leased = || {
            self.leased
                .iter()
                .find(|(_, (holders, _))| !holders.contains(&consumer))
        };
        self.pending
            .front()
            .copied()
            .or_else(|| find_leased().map(|(&piece, _)| piece))
    }
}

impl Lease<'_> {
    /// It is cancelled once the piece needs no more work.
    pub fn watch(&self) -> &Watch {
        &self.shared.watch
    }

    /// Reports that the first `unit_count` units of the piece have `subtotal` solutions.
    pub fn report_progress(&self, unit_count: u64, subtotal: u128) {
        self.advance_progress(unit_count);
        if self.queue.limit.is_some() {
            self.queue
                .end_if_limit_is_reached(&mut lock(&self.queue.state), subtotal);
        }
    }

    /// Stores `result`, unless the other holder was first or its GPU is revoked.
    pub fn finish(self, result: PieceResult) {
        let queue = self.queue;
        let mut state = lock(&queue.state);
        let is_revoked = result
            .gpu
            .as_ref()
            .is_some_and(|gpu| state.revoked_gpus.contains(gpu));
        if !is_revoked && self.is_current(&state) {
            state.leased.remove(&self.piece);
            self.shared.watch.cancel();
            self.advance_progress(queue.pieces.count_units([&self.piece]));
            state.total = state.total.saturating_add(result.subtotal.0);
            state.changes.finished.push((self.piece, result.clone()));
            state.results.insert(self.piece, result);
            queue.end_if_limit_is_reached(&mut state, 0);
            if state.is_complete() {
                queue.end(&mut state, Ok(()));
            }
        }
    }

    fn advance_progress(&self, unit_count: u64) {
        let reported = self
            .shared
            .reported_unit_count
            .fetch_max(unit_count, Relaxed);
        self.queue
            .job_watch
            .advance(unit_count.saturating_sub(reported));
    }

    /// A piece that was finished, revoked and leased again has a new `LeaseState`.
    fn is_current(&self, state: &State) -> bool {
        state
            .leased
            .get(&self.piece)
            .is_some_and(|(_, shared)| Arc::ptr_eq(shared, &self.shared))
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.queue.state);
        if self.is_current(&state)
            && let Some((holders, _)) = state.leased.get_mut(&self.piece)
        {
            holders.retain(|&holder| holder != self.consumer);
            if holders.is_empty() {
                state.leased.remove(&self.piece);
                state.pending.push_front(self.piece);
            }
        }
    }
}
