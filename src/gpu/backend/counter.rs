//! Queues units by class, and cuts them into batches that are bounded in time and memory.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::batch::{Batch, GroupedUnit};
use super::class::UnitClass;
use super::context::Context;
use super::executor::{BatchResult, Executor, PLACEMENT_BYTES, Submission};
use super::parameters::Parameters;
use crate::gpu::{GpuCounter, UnitResult};
use crate::scheme::split::{SplitUnits, Unit};
use crate::types::GpuFault;
use crate::util::{Mask, Watch};

/// The device runs one batch while the host prepares the next.
const MAX_RUNNING_BATCHES: usize = 2;

/// A unit of a rare class waits no longer for a full batch, as its piece can't be saved until it is counted.
const MAX_QUEUE_TIME: Duration = Duration::from_secs(1);

/// The search nodes in the first batch of a class, which take milliseconds on the slowest GPUs.
const INITIAL_NODE_BUDGET: f64 = 1e7;
const MAX_BUDGET_GROWTH: f64 = 4.0;

/// The placement buffer is this many times the expected size at first.
const INITIAL_PLACEMENT_MARGIN: f64 = 2.0;

/// A dispatch has at most 65,535 rows of workgroups, and a unit up to 200.
const MAX_PART_COUNT: u32 = 256;

/// Estimated resources, for work of one class.
#[derive(Clone, Copy, Default)]
struct Load {
    node_count: f64,
    placement_bytes: f64,
    table_bytes: f64,
}

impl Load {
    fn add_scaled(&mut self, other: Self, factor: f64) {
        self.node_count += factor * other.node_count;
        self.placement_bytes += factor * other.placement_bytes;
        self.table_bytes += factor * other.table_bytes;
    }

    /// Returns the greatest share that this takes of any resource in `capacity`.
    fn get_share(self, capacity: Self) -> f64 {
        let shares = [
            self.node_count / capacity.node_count,
            self.placement_bytes / capacity.placement_bytes,
            self.table_bytes / capacity.table_bytes,
        ];
        shares.into_iter().fold(0.0, f64::max)
    }
}

struct QueuedUnit {
    index: u64,
    grouped: GroupedUnit,
    load_per_column_set: Load,
    /// The column sets before this have been submitted.
    next_column_set: usize,
    queued_at: Instant,
}

struct ClassQueue {
    class: UnitClass,
    units: VecDeque<QueuedUnit>,
    /// That of all column sets that have not been submitted.
    load: Load,
    /// That of one batch.
    capacity: Load,
    /// The subtotal so far of the unit whose parts are coming back. They do so in order.
    partial_subtotal: Option<u128>,
}

struct RunningBatch {
    class_id: usize,
    /// The unit of each part, and whether this is its last.
    parts: Vec<(u64, bool)>,
    node_count: f64,
    submitted_at: Instant,
    submission: Submission,
}

pub struct BatchCounter {
    units: Arc<SplitUnits>,
    parameters: Parameters,
    pub executor: Executor,
    queues: BTreeMap<usize, ClassQueue>,
    running: VecDeque<RunningBatch>,
    last_finished_at: Instant,
}

impl BatchCounter {
    pub fn new(
        context: Context,
        units: &Arc<SplitUnits>,
        parameters: &Parameters,
    ) -> Result<Self, GpuFault> {
        let create_queue = |id| {
            Some((
                id,
                ClassQueue::new(UnitClass::new(units, id, parameters)?, parameters),
            ))
        };
        let queues: BTreeMap<_, _> = (0..=units.weights.rows.open.even.size())
            .filter_map(create_queue)
            .collect();
        if queues.is_empty() {
            return Err(GpuFault::Unsupported);
        }
        Ok(Self {
            executor: Executor::new(
                context,
                queues.values().map(|queue| &queue.class),
                parameters,
            )?,
            units: Arc::clone(units),
            parameters: parameters.clone(),
            queues,
            running: VecDeque::new(),
            last_finished_at: Instant::now(),
        })
    }

    /// Returns the class with an overdue unit, or else the one that fills a batch best.
    fn select_class(&self) -> Option<usize> {
        let get_priority = |(&id, queue): (&usize, &ClassQueue)| {
            let queue_time = queue.units.front()?.queued_at.elapsed();
            let overdue_time = queue_time.saturating_sub(MAX_QUEUE_TIME);
            Some((
                overdue_time,
                (1e3 * queue.load.get_share(queue.capacity)) as u64,
                id,
            ))
        };
        self.queues
            .iter()
            .filter_map(get_priority)
            .max()
            .map(|(.., id)| id)
    }

    fn submit_batch(&mut self, class_id: usize) -> Result<(), GpuFault> {
        let queue = self
            .queues
            .get_mut(&class_id)
            .expect("the class was selected from the queues");
        let (batch, parts, load) = queue.take_batch(&self.units);
        let placement_margin =
            self.parameters.max_placement_bytes as f64 / queue.capacity.placement_bytes;
        let submission = self.executor.submit(
            &queue.class,
            &batch,
            (placement_margin * load.placement_bytes) as u64,
        )?;
        self.running.push_back(RunningBatch {
            class_id,
            parts,
            node_count: load.node_count,
            submitted_at: Instant::now(),
            submission,
        });
        Ok(())
    }

    fn finish_batch(&mut self, batch: RunningBatch, result: BatchResult) -> Vec<UnitResult> {
        let queue = self
            .queues
            .get_mut(&batch.class_id)
            .expect("the batch came from this queue");
        let duration = batch.submitted_at.max(self.last_finished_at).elapsed();
        self.last_finished_at = Instant::now();
        let subtotals = match result {
            BatchResult::Subtotals(subtotals) => {
                queue.adjust_node_budget(
                    batch.node_count,
                    self.parameters.batch_duration.div_duration_f64(duration),
                );
                subtotals
            }
            BatchResult::PlacementBufferFull => {
                queue.capacity.placement_bytes = (queue.capacity.placement_bytes / 2.0).max(1.0);
                vec![None; batch.parts.len()]
            }
        };
        let mut results = Vec::new();
        for (&(index, is_last_part), subtotal) in batch.parts.iter().zip(subtotals) {
            queue.partial_subtotal = queue
                .partial_subtotal
                .zip(subtotal)
                .map(|(sum, part)| sum + part);
            if is_last_part {
                results.push(UnitResult {
                    index,
                    shader_id: batch.class_id,
                    subtotal: queue.partial_subtotal.replace(0),
                });
            }
        }
        results
    }
}

impl ClassQueue {
    fn new(class: UnitClass, parameters: &Parameters) -> Self {
        let capacity = Load {
            node_count: INITIAL_NODE_BUDGET,
            placement_bytes: parameters.max_placement_bytes as f64 / INITIAL_PLACEMENT_MARGIN,
            table_bytes: parameters.max_table_bytes as f64,
        };
        Self {
            class,
            units: VecDeque::new(),
            load: Load::default(),
            capacity,
            partial_subtotal: Some(0),
        }
    }

    fn push(&mut self, index: u64, grouped: GroupedUnit) {
        let mut load = Load {
            table_bytes: (4
                * self.class.table.stored_words.len()
                * grouped.groups[0].searches.len()) as f64,
            ..Load::default()
        };
        for (pass, groups) in self.class.passes.iter().zip(&grouped.groups) {
            load.node_count += pass.nodes.total() * groups.searches.len() as f64;
            load.placement_bytes +=
                pass.nodes.placement_count * (PLACEMENT_BYTES * groups.lists.len() as u64) as f64;
        }
        self.load
            .add_scaled(load, grouped.unit.column_sets.len() as f64);
        self.units.push_back(QueuedUnit {
            index,
            grouped,
            load_per_column_set: load,
            next_column_set: 0,
            queued_at: Instant::now(),
        });
    }

    /// Takes column sets from the front of the queue until the batch reaches its capacity, and at least one.
    fn take_batch(&mut self, units: &SplitUnits) -> (Batch, Vec<(u64, bool)>, Load) {
        let mut batch = Batch::default();
        let mut parts = Vec::new();
        let mut load = Load::default();
        while batch.part_count < MAX_PART_COUNT
            && let Some(queued) = self.units.front_mut()
        {
            let spare_share = 1.0 - load.get_share(self.capacity);
            let fitting_count =
                (spare_share / queued.load_per_column_set.get_share(self.capacity)) as usize;
            let remaining_count = queued.grouped.unit.column_sets.len() - queued.next_column_set;
            let count = fitting_count
                .max(parts.is_empty().into())
                .min(remaining_count);
            if count == 0 {
                break;
            }
            batch.add_part(
                units,
                &self.class,
                &queued.grouped,
                queued.next_column_set..queued.next_column_set + count,
            );
            parts.push((queued.index, count == remaining_count));
            load.add_scaled(queued.load_per_column_set, count as f64);
            queued.next_column_set += count;
            if count < remaining_count {
                break;
            }
            self.units.pop_front();
        }
        self.load.add_scaled(load, -1.0);
        (batch, parts, load)
    }

    /// A batch of `node_count` nodes took its target duration divided by `speed_ratio`.
    fn adjust_node_budget(&mut self, node_count: f64, speed_ratio: f64) {
        let budget = node_count * speed_ratio.min(MAX_BUDGET_GROWTH);
        // A small batch is dominated by latency, so one that was fast enough never lowers the budget.
        if speed_ratio < 1.0 || budget > self.capacity.node_count {
            self.capacity.node_count = budget.max(1.0);
        }
    }
}

impl GpuCounter for BatchCounter {
    fn push(&mut self, index: u64, unit: Unit) -> bool {
        let Some(queue) = self.queues.get_mut(&UnitClass::get_id(&unit)) else {
            return false;
        };
        queue.push(index, GroupedUnit::new(&self.units, &queue.class, unit));
        true
    }

    fn is_saturated(&self) -> bool {
        let is_full = |queue: &ClassQueue| {
            let is_at_capacity =
                !queue.units.is_empty() && queue.load.get_share(queue.capacity) >= 1.0;
            is_at_capacity || queue.units.len() >= MAX_PART_COUNT as usize
        };
        self.queues.values().any(is_full)
    }

    fn is_idle(&self) -> bool {
        self.running.is_empty() && self.queues.values().all(|queue| queue.units.is_empty())
    }

    fn advance(&mut self, watch: &Watch) -> Result<Vec<UnitResult>, GpuFault> {
        if self.running.len() < MAX_RUNNING_BATCHES
            && let Some(class_id) = self.select_class()
        {
            return self.submit_batch(class_id).map(|()| Vec::new());
        }
        if let Some(oldest) = self.running.front()
            && let Some(result) = self.executor.wait(&oldest.submission, watch)?
            && let Some(batch) = self.running.pop_front()
        {
            return Ok(self.finish_batch(batch, result));
        }
        Ok(Vec::new())
    }
}
