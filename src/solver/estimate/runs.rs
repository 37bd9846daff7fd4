//! Many independent runs, summed in the same order on any number of threads.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::particles::{Pilot, RunRequest};
use crate::search::Cost;
use crate::util::{Cancelled, Crew, Moments, Random, Watch, lock};

/// A worker takes runs in blocks of about this cost.
const BLOCK_COST: Cost = Cost::millis(1);

/// The sum of the blocks before the first unfinished one. Later blocks wait, so that a timeout can't favor
/// short runs, which have low totals.
#[derive(Default)]
struct OrderedSum {
    moments: Moments,
    block_count: u64,
    pending: BTreeMap<u64, Moments>,
}

impl OrderedSum {
    fn add_block(&mut self, block: u64, moments: Moments) {
        self.pending.insert(block, moments);
        while let Some(next) = self.pending.remove(&self.block_count) {
            self.moments = self.moments.plus(next);
            self.block_count += 1;
        }
    }
}

/// Makes up to `run_count` runs at the scale of `pilot`, and returns those that finished before any cancellation.
/// After each block, `should_continue` gets the number of runs up to its end.
pub fn sum_runs(
    pilot: &Pilot,
    run_count: u64,
    seed: u64,
    crew: &Crew,
    watch: &Watch,
    should_continue: impl Fn(u64) -> bool + Sync,
) -> Moments {
    let block_size = match pilot.run_cost() {
        Cost(0) => 1,
        run_cost => (BLOCK_COST.0 / run_cost.0).max(1),
    };
    let next_block = AtomicU64::new(0);
    let sum = Mutex::new(OrderedSum::default());
    let run_blocks = || -> Result<(), Cancelled> {
        let mut run = pilot.particles.create_runner();
        loop {
            let block = next_block.fetch_add(1, Relaxed);
            let first_run = block.saturating_mul(block_size);
            if first_run >= run_count {
                return Ok(());
            }
            let random = &mut Random::stream(seed, 1 + block);
            let mut moments = Moments::default();
            for _ in 0..block_size.min(run_count - first_run) {
                let result = run(RunRequest {
                    scale: pilot.scale,
                    witness: None,
                    random,
                    watch,
                })?;
                moments = moments.plus(Moments::of(result.ln_total));
            }
            lock(&sum).add_block(block, moments);
            if !should_continue(first_run + block_size) {
                return Ok(());
            }
        }
    };
    let work = || _ = run_blocks();
    crew.share(usize::MAX, &work, work);
    lock(&sum).moments
}
