//! Runs the consumers of a [`PieceQueue`]: the pool's workers, and a thread for each GPU.

use std::mem::DropGuard;

use super::devices::{GpuSelection, Gpus};
use super::gpu_worker;
use super::plan::Plan;
use super::queue::{Consumer, Lease, PieceQueue};
use crate::search::UnitCounter;
use crate::storage::PieceResult;
use crate::types::{DeviceError, Error};
use crate::util::{Crew, Watch};

/// Counts the pieces of `queue`. The calling thread takes part, and runs `between_units` as it does.
pub fn count(
    plan: &Plan,
    queue: &PieceQueue,
    crew: &Crew,
    gpus: &Gpus,
    mut between_units: impl FnMut(),
) -> Result<(), Error> {
    run_consumers(plan, queue, crew, gpus, &mut between_units);
    loop {
        match queue.take_outcome() {
            Some(outcome) => return outcome,
            None => run_consumers(plan, queue, crew, &Gpus::default(), &mut between_units),
        }
    }
}

fn run_consumers(
    plan: &Plan,
    queue: &PieceQueue,
    crew: &Crew,
    gpus: &Gpus,
    between_units: &mut dyn FnMut(),
) {
    if plan.is_hopeless {
        while let Some(lease) = queue.lease(Consumer::Pool) {
            lease.finish(PieceResult::from_pool(0));
        }
        return;
    }
    let (_, piece_count) = queue.count_pieces();
    let gpu_worker_count = match (&plan.gpu_units, &gpus.selection) {
        (
            None,
            GpuSelection::Adapters {
                is_required: true, ..
            },
        ) => {
            gpus.report_fault(&DeviceError::UnsupportedScheme(plan.scheme));
            0
        }
        (Some(_), selection) if piece_count > 0 => selection.count_workers(),
        _ => 0,
    };
    queue.add_gpu_workers(
        gpu_worker_count,
        matches!(gpus.selection, GpuSelection::Adapters { .. }),
    );
    let thread_count = crew.threads();
    std::thread::scope(|scope| {
        // The GPU workers must also stop if the pool panics.
        let _stop = DropGuard::new(queue, PieceQueue::stop);
        for index in 0..gpu_worker_count {
            let registration = DropGuard::new(queue, PieceQueue::remove_gpu_worker);
            let run = move || {
                gpu_worker::run(plan, queue, gpus, index, thread_count);
                drop(registration);
            };
            if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, run) {
                queue.fail(Error::Threads(error));
            }
        }
        let work = |between_units: &mut dyn FnMut()| {
            // A worker that panics drops its lease, and the others must not count the rest before the caller hears.
            let _stop = DropGuard::new(queue, |queue| {
                if std::thread::panicking() {
                    queue.stop()
                }
            });
            let worker = PoolWorker {
                plan,
                queue,
                watch: queue.get_watch(),
                count_unit: plan.engine.create_counter(),
                between_units,
            };
            match worker.run() {
                Ok(()) | Err(Error::Cancelled) => {}
                Err(error) => queue.fail(error),
            }
        };
        let max_worker_count = if gpu_worker_count > 0 {
            usize::MAX
        } else {
            piece_count
        };
        crew.share(max_worker_count, &|| work(&mut || ()), || {
            work(between_units)
        });
    });
}

struct PoolWorker<'a> {
    plan: &'a Plan,
    queue: &'a PieceQueue,
    watch: Watch,
    count_unit: UnitCounter<'a>,
    between_units: &'a mut dyn FnMut(),
}

impl PoolWorker<'_> {
    fn run(mut self) -> Result<(), Error> {
        loop {
            self.serve_requests()?;
            match self.queue.lease(Consumer::Pool) {
                Some(lease) => match self.count_piece(&lease) {
                    Ok(subtotal) => lease.finish(PieceResult::from_pool(subtotal)),
                    // A GPU has finished the piece, or the count has ended.
                    Err(Error::Cancelled) => {}
                    Err(error) => return Err(error),
                },
                None if self.queue.wait_for_pool_work() => (self.between_units)(),
                None => return Ok(()),
            }
        }
    }

    fn count_piece(&mut self, lease: &Lease) -> Result<u128, Error> {
        let mut piece_subtotal = 0;
        for (unit_count, unit) in (1..).zip(self.plan.pieces.list_units(lease.piece)) {
            lease.watch().check()?;
            self.serve_requests()?;
            let subtotal = (self.count_unit)(unit, lease.watch())?;
            piece_subtotal += subtotal;
            if subtotal > 0 {
                lease.report_progress(unit_count, piece_subtotal);
            }
            (self.between_units)();
        }
        Ok(piece_subtotal)
    }

    /// The GPUs' requests come first, as their pieces wait for them.
    fn serve_requests(&mut self) -> Result<(), Error> {
        while let Some(request) = self.queue.pop_request() {
            self.watch.check()?;
            let subtotal = (self.count_unit)(request.unit, &self.watch)?;
            // The GPU worker may have ended since.
            _ = request.reply.send((request.unit, subtotal));
        }
        Ok(())
    }
}
