//! Counts units of the split schemes on a GPU. `docs/gpu.md` follows one unit through the shaders.
//!
//! This file is the interface, and `backend` implements it on wgpu if the `gpu` feature is enabled.

#[cfg(feature = "gpu")]
pub(crate) mod backend;

use std::sync::{Arc, LazyLock};

use crate::scheme::split::{SplitUnits, Unit};
use crate::types::{AdapterInfo, GpuFault};
use crate::util::Watch;

/// A GPU that has been found, but not opened.
pub(crate) trait Adapter: Send + Sync {
    fn info(&self) -> &AdapterInfo;

    /// Opens the device, and compiles the shaders for `units`.
    fn open(&self, units: &Arc<SplitUnits>) -> Result<Box<dyn GpuCounter>, GpuFault>;
}

/// A pipelined counter: units go in, and their results come out later, in any order.
pub(crate) trait GpuCounter {
    /// Queues the unit that has `index`. Returns `false` if no shader can count it.
    fn push(&mut self, index: u64, unit: Unit) -> bool;

    /// Whether enough units are queued for a full batch.
    fn is_saturated(&self) -> bool;

    /// Whether every unit that was pushed has had its result returned.
    fn is_idle(&self) -> bool;

    /// Submits a batch, or waits for one, and returns the units that are finished. It returns early if `watch` is
    /// cancelled. After an error, the counter is unusable.
    fn advance(&mut self, watch: &Watch) -> Result<Vec<UnitResult>, GpuFault>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct UnitResult {
    pub index: u64,
    /// Units with the same value were counted by the same shaders.
    pub shader_id: usize,
    /// `None` if a buffer or a table cell overflowed, so that the CPU must count the unit.
    pub subtotal: Option<u128>,
}

/// Returns the adapters in the order of their indices. The first call loads the drivers.
pub(crate) fn list_adapters() -> &'static [Arc<dyn Adapter>] {
    static ADAPTERS: LazyLock<Vec<Arc<dyn Adapter>>> = LazyLock::new(cfg_select! {
        feature = "gpu" => backend::list_adapters,
        _ => Vec::new,
    });
    &ADAPTERS
}
