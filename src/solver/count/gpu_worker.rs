//! The thread that feeds one GPU with pieces, and accepts its results once they are [verified](super::verifier).

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use super::devices::{GpuSelection, Gpus};
use super::plan::Plan;
use super::queue::{Consumer, Lease, PieceQueue, UnitRequest};
use super::verifier::Verifier;
use crate::gpu::{Adapter, GpuCounter, UnitResult};
use crate::scheme::Pieces;
use crate::scheme::split::SplitUnits;
use crate::storage::{PieceResult, Subtotal};
use crate::types::{DeviceError, GpuFault};

/// With this many units waiting for the pool, the worker leases no more pieces.
const MAX_REQUEST_COUNT: usize = 1024;

/// How long an idle worker waits for the pool before it looks at the queue again.
const IDLE_TIMEOUT: Duration = Duration::from_millis(2);

/// Runs worker `index` of `gpus` until the count ends or its GPU fails. The pool has `thread_count` threads.
pub fn run(plan: &Plan, queue: &PieceQueue, gpus: &Gpus, index: usize, thread_count: usize) {
    let (adapter, is_required) = match &gpus.selection {
        GpuSelection::None => return,
        GpuSelection::Auto {
            min_remaining_time,
            find_adapter,
        } => {
            let is_long = wait_until_long(queue, *min_remaining_time, thread_count);
            (is_long.then(find_adapter.as_ref()).flatten(), false)
        }
        GpuSelection::Adapters {
            adapters,
            is_required,
        } => (adapters.get(index).cloned(), *is_required),
    };
    let (Some(adapter), Some(units)) = (adapter, &plan.gpu_units) else {
        return;
    };
    let name: Arc<str> = adapter.info().name.as_str().into();
    // wgpu panics on some driver errors. Unwinding drops the leases, which returns their pieces to the queue.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        count_pieces(&*adapter, &name, units, plan.pieces, queue, thread_count)
    }));
    let Err(fault) =
        outcome.unwrap_or_else(|_| Err(GpuFault::Driver("its back end panicked".to_owned())))
    else {
        return;
    };
    let error = DeviceError::Failed {
        index: adapter.info().index,
        name: name.to_string(),
        fault: fault.clone(),
    };
    match fault {
        GpuFault::Mismatch { .. } if is_required => queue.fail(error.into()),
        GpuFault::Unsupported if !is_required => {}
        _ => gpus.report_fault(&error),
    }
}

/// Waits until the pool's pace shows that the count will take `min_remaining_time` more. Returns `false` if the
/// count ends first.
fn wait_until_long(queue: &PieceQueue, min_remaining_time: Duration, thread_count: usize) -> bool {
    let start = Instant::now();
    let (resumed_count, _) = queue.count_pieces();
    while !queue.get_watch().is_cancelled() {
        let (finished_count, unfinished_count) = queue.count_pieces();
        // The pieces in progress count as finished, which gives a lower bound.
        let started_count = finished_count.saturating_sub(resumed_count) + thread_count;
        if start
            .elapsed()
            .mul_f64(unfinished_count as f64 / started_count as f64)
            >= min_remaining_time
        {
            return true;
        }
        queue.wait_for_end();
    }
    false
}

fn count_pieces(
    adapter: &dyn Adapter,
    name: &Arc<str>,
    units: &Arc<SplitUnits>,
    pieces: Pieces,
    queue: &PieceQueue,
    thread_count: usize,
) -> Result<(), GpuFault> {
    if queue.get_watch().is_cancelled() {
        return Ok(());
    }
    let mut counter = adapter.open(units)?;
    let (reply, replies) = channel();
    let mut worker = GpuWorker {
        name,
        units,
        pieces,
        queue,
        counter: &mut *counter,
        verifier: Verifier::new(thread_count),
        open_pieces: BTreeMap::new(),
        complete_pieces: Vec::new(),
        request_count: 0,
        reply,
        replies,
    };
    let outcome = worker.run();
    if let Err(GpuFault::Mismatch { .. }) = outcome {
        queue.revoke(name);
    }
    outcome
}

struct OpenPiece<'a> {
    lease: Lease<'a>,
    subtotal: u128,
    /// The units that the GPU or the pool has yet to return.
    outstanding_count: usize,
}

struct GpuWorker<'a> {
    name: &'a Arc<str>,
    units: &'a SplitUnits,
    pieces: Pieces,
    queue: &'a PieceQueue,
    counter: &'a mut dyn GpuCounter,
    verifier: Verifier,
    open_pieces: BTreeMap<u64, OpenPiece<'a>>,
    /// They wait for the verifier.
    complete_pieces: Vec<OpenPiece<'a>>,
    /// The requests that the pool has not answered.
    request_count: usize,
    reply: Sender<(u64, u128)>,
    replies: Receiver<(u64, u128)>,
}

impl<'a> GpuWorker<'a> {
    fn run(&mut self) -> Result<(), GpuFault> {
        let watch = self.queue.get_watch();
        while !watch.is_cancelled() {
            while !self.counter.is_saturated()
                && self.request_count < MAX_REQUEST_COUNT
                && let Some(lease) = self.queue.lease(Consumer::Gpu)
            {
                self.start_piece(lease);
            }
            if !self.counter.is_idle() {
                for result in self.counter.advance(&watch)? {
                    self.accept_gpu_result(result);
                }
            } else if let Ok(reply) = self.replies.recv_timeout(IDLE_TIMEOUT) {
                self.accept_pool_result(reply)?;
            }
            while let Ok(reply) = self.replies.try_recv() {
                self.accept_pool_result(reply)?;
            }
            if self.verifier.are_shaders_verified() {
                for piece in self.complete_pieces.drain(..) {
                    piece.lease.finish(PieceResult {
                        subtotal: Subtotal(piece.subtotal),
                        gpu: Some(Arc::clone(self.name)),
                    });
                }
            }
        }
        Ok(())
    }

    fn start_piece(&mut self, lease: Lease<'a>) {
        let mut piece = OpenPiece {
            lease,
            subtotal: 0,
            outstanding_count: 0,
        };
        for index in self.pieces.list_units(piece.lease.piece) {
            if let Some(unit) = self.units.get(index) {
                piece.outstanding_count += 1;
                if !self.counter.push(index, unit) {
                    self.request_unit(index);
                }
            }
        }
        self.store_piece(piece);
    }

    fn store_piece(&mut self, piece: OpenPiece<'a>) {
        if piece.outstanding_count == 0 {
            self.complete_pieces.push(piece);
        } else {
            self.open_pieces.insert(piece.lease.piece, piece);
        }
    }

    fn request_unit(&mut self, unit: u64) {
        self.request_count += 1;
        self.queue.push_request(UnitRequest {
            unit,
            reply: self.reply.clone(),
        });
    }

    fn accept_gpu_result(&mut self, result: UnitResult) {
        let Some(subtotal) = result.subtotal else {
            return self.request_unit(result.index);
        };
        if self
            .verifier
            .select_for_recount(result.index, result.shader_id, subtotal)
        {
            self.request_unit(result.index);
        } else {
            self.add_subtotal(result.index, subtotal);
        }
    }

    fn accept_pool_result(&mut self, (unit, subtotal): (u64, u128)) -> Result<(), GpuFault> {
        self.request_count -= 1;
        if let Some(comparison) = self.verifier.compare(unit, subtotal) {
            comparison?;
            self.queue.record_recount();
        }
        self.add_subtotal(unit, subtotal);
        Ok(())
    }

    fn add_subtotal(&mut self, unit: u64, subtotal: u128) {
        if let Some(mut piece) = self.open_pieces.remove(&self.pieces.get_piece(unit)) {
            piece.subtotal += subtotal;
            piece.outstanding_count -= 1;
            self.store_piece(piece);
        }
    }
}
