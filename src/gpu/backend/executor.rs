//! Runs batches on a device: three dispatches each, whose results are read back asynchronously.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages;

use super::batch::Batch;
use super::class::{UnitClass, generate_placement_source};
use super::context::Context;
use super::parameters::Parameters;
use crate::types::GpuFault;
use crate::util::Watch;

/// The size of an element of the shaders' `placements`.
pub const PLACEMENT_BYTES: u64 = 8;

const MIN_SCRATCH_BYTES: u64 = 1 << 20;

/// Sleeping leaves the core to the pool, where some drivers' own wait spins.
const POLL_INTERVAL: Duration = Duration::from_micros(500);

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct ResultsHeader {
    placement_count: u32,
    is_placement_buffer_full: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Subtotal {
    low: u32,
    high: u32,
    has_overflow: u32,
}

pub enum BatchResult {
    /// For each part, its subtotal, unless a table cell overflowed.
    Subtotals(Vec<Option<u128>>),
    PlacementBufferFull,
}

pub struct Submission {
    readback: wgpu::Buffer,
    mapping: Receiver<Result<(), wgpu::BufferAsyncError>>,
}

pub struct Executor {
    pub context: Context,
    parameters: Parameters,
    placement_pipeline: wgpu::ComputePipeline,
    /// By source. On an even board, two classes have the same shaders with the colors exchanged.
    search_pipelines: BTreeMap<String, wgpu::ComputePipeline>,
    /// Batches run one after another, so all share these two buffers, which grow as needed.
    placements: wgpu::Buffer,
    tables: wgpu::Buffer,
}

impl Executor {
    /// Compiles the shaders of `classes`, in parallel where threads can be started.
    pub fn new<'a>(
        context: Context,
        classes: impl Iterator<Item = &'a UnitClass>,
        parameters: &Parameters,
    ) -> Result<Self, GpuFault> {
        let mut sources: Vec<&str> = classes
            .flat_map(|class| &class.passes)
            .map(|pass| pass.source.as_str())
            .collect();
        sources.sort_unstable();
        sources.dedup();
        let (placement_pipeline, search_pipelines) = std::thread::scope(|scope| {
            let context = &context;
            let spawn = |&source| {
                std::thread::Builder::new()
                    .spawn_scoped(scope, move || context.create_pipeline(source))
            };
            let threads: Vec<_> = sources.iter().map(spawn).collect();
            let placement_pipeline =
                context.create_pipeline(&generate_placement_source(parameters));
            let pipelines = sources.iter().zip(threads).map(|(&source, thread)| {
                let pipeline = thread.ok().and_then(|thread| thread.join().ok());
                (
                    source.to_owned(),
                    pipeline.unwrap_or_else(|| context.create_pipeline(source)),
                )
            });
            (placement_pipeline, pipelines.collect())
        });
        let [placements, tables] = [parameters.max_placement_bytes, parameters.max_table_bytes]
            .map(|max_bytes| {
                context.create_buffer(MIN_SCRATCH_BYTES.min(max_bytes), BufferUsages::STORAGE)
            });
        context.check()?;
        Ok(Self {
            context,
            parameters: parameters.clone(),
            placement_pipeline,
            search_pipelines,
            placements,
            tables,
        })
    }

    /// `placement_bytes` is an estimate. If the placements need more, the result is [`BatchResult::PlacementBufferFull`].
    pub fn submit(
        &mut self,
        class: &UnitClass,
        batch: &Batch,
        placement_bytes: u64,
    ) -> Result<Submission, GpuFault> {
        let context = &self.context;
        let table_bytes = 4 * u64::from(batch.table_count) * class.table.stored_words.len() as u64;
        grow_buffer(
            context,
            &mut self.placements,
            placement_bytes.min(self.parameters.max_placement_bytes),
            self.parameters.max_placement_bytes,
        );
        grow_buffer(
            context,
            &mut self.tables,
            table_bytes,
            self.parameters.max_table_bytes,
        );
        let result_bytes =
            (size_of::<ResultsHeader>() + size_of::<Subtotal>() * batch.part_count as usize) as u64;
        let results =
            context.create_buffer(result_bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let readback = context.create_buffer(
            result_bytes,
            BufferUsages::MAP_READ | BufferUsages::COPY_DST,
        );
        let column_sets = context.upload(&batch.column_sets);
        let table_words = context.upload(&class.table.stored_words);
        let list_ranges =
            context.create_buffer(8 * u64::from(batch.list_count), BufferUsages::STORAGE);

        let mut encoder = context.device.create_command_encoder(&Default::default());
        let mut dispatch = |pipeline, groups: wgpu::Buffer, group_count: usize| {
            let buffers = [
                &groups,
                &column_sets,
                &table_words,
                &list_ranges,
                &self.placements,
                &self.tables,
                &results,
            ];
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &context.create_bind_group(buffers), &[]);
            pass.dispatch_workgroups(batch.width, group_count as u32, 1);
        };
        dispatch(
            &self.placement_pipeline,
            context.upload(&batch.list_groups),
            batch.list_groups.len(),
        );
        for (pass, groups) in class.passes.iter().zip(&batch.row_groups) {
            dispatch(
                &self.search_pipelines[&pass.source],
                context.upload(groups),
                groups.len(),
            );
        }
        encoder.copy_buffer_to_buffer(&results, 0, &readback, 0, result_bytes);
        context.queue.submit([encoder.finish()]);

        let (sender, mapping) = channel();
        readback.map_async(wgpu::MapMode::Read, .., move |result| {
            _ = sender.send(result)
        });
        context.check()?;
        Ok(Submission { readback, mapping })
    }

    /// Waits for `submission`. Returns `None` if `watch` is cancelled first.
    pub fn wait(
        &self,
        submission: &Submission,
        watch: &Watch,
    ) -> Result<Option<BatchResult>, GpuFault> {
        let start = Instant::now();
        loop {
            self.context.poll()?;
            match submission.mapping.recv_timeout(POLL_INTERVAL) {
                Ok(mapping) => break mapping.map_err(GpuFault::from_driver)?,
                Err(RecvTimeoutError::Timeout) if watch.is_cancelled() => return Ok(None),
                Err(RecvTimeoutError::Timeout)
                    if start.elapsed() < self.parameters.batch_timeout => {}
                Err(_) => {
                    return Err(GpuFault::from_driver(format!(
                        "a batch gave no result after {:.0?}",
                        start.elapsed()
                    )));
                }
            }
        }
        let bytes = submission
            .readback
            .get_mapped_range(..)
            .map_err(GpuFault::from_driver)?;
        let (header, subtotals) = bytes.split_at(size_of::<ResultsHeader>());
        if bytemuck::from_bytes::<ResultsHeader>(header).is_placement_buffer_full != 0 {
            return Ok(Some(BatchResult::PlacementBufferFull));
        }
        let decode = |subtotal: &Subtotal| {
            (subtotal.has_overflow == 0)
                .then(|| u128::from(subtotal.high) << 32 | u128::from(subtotal.low))
        };
        Ok(Some(BatchResult::Subtotals(
            bytemuck::cast_slice(subtotals).iter().map(decode).collect(),
        )))
    }
}

/// Replaces `buffer` if it is smaller than `min_bytes`. The new one has room to spare, up to `max_bytes`.
fn grow_buffer(context: &Context, buffer: &mut wgpu::Buffer, min_bytes: u64, max_bytes: u64) {
    if buffer.size() < min_bytes {
        let bytes = (4 * buffer.size())
            .min(max_bytes)
            .max(min_bytes.next_multiple_of(4));
        *buffer = context.create_buffer(bytes, BufferUsages::STORAGE);
    }
}
