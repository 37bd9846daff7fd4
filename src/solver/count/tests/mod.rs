//! Counts on GPUs. `scheduling` uses a mock adapter, and `shaders` a real one.

mod scheduling;
#[cfg(feature = "gpu")]
mod shaders;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::CountJob;
use super::devices::GpuSelection;
use crate::board::Problem;
use crate::engine::split::{Method, Split};
use crate::gpu::{Adapter, GpuCounter, UnitResult};
use crate::scheme::split::{SplitUnits, Unit};
use crate::simd::Backend;
use crate::solver::Solver;
use crate::types::{AdapterInfo, AdapterType, DeviceError, GpuFault, Scheme};
use crate::util::{Mask, Watch, lock};

type FaultLog = Arc<Mutex<Vec<DeviceError>>>;

/// Returns a count by `split-2` on `selection`, and the faults that it reports.
fn create_job<'a>(
    problem: &'a Problem,
    selection: GpuSelection,
    watch: &Watch,
) -> (CountJob<'a>, FaultLog) {
    let faults = FaultLog::default();
    let log = Arc::clone(&faults);
    let solver = Solver::new().scheme(Scheme::Split2).threads(2).watch(watch);
    let mut job = solver
        .on_device_fault(move |fault| lock(&log).push(fault.clone()))
        .count_job(problem, None)
        .unwrap();
    job.gpus.selection = selection;
    (job, faults)
}

fn require(adapter: impl Adapter + 'static) -> GpuSelection {
    GpuSelection::Adapters {
        adapters: vec![Arc::new(adapter)],
        is_required: true,
    }
}

/// Gets the number of results so far and the correct next result, and returns what the device does instead.
type Behavior = dyn Fn(usize, UnitResult, &Watch) -> Result<UnitResult, GpuFault> + Send + Sync;

/// A GPU that counts one unit at a time on the CPU.
#[derive(Clone)]
pub struct MockAdapter {
    pub info: AdapterInfo,
    behavior: Arc<Behavior>,
    open_count: Arc<AtomicUsize>,
}

impl MockAdapter {
    fn new(
        behavior: impl Fn(usize, UnitResult, &Watch) -> Result<UnitResult, GpuFault>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let info = AdapterInfo {
            index: 0,
            name: "mock".to_owned(),
            driver: String::new(),
            adapter_type: AdapterType::Discrete,
            unusable_reason: None,
        };
        Self {
            info,
            behavior: Arc::new(behavior),
            open_count: Arc::default(),
        }
    }
}

impl Default for MockAdapter {
    fn default() -> Self {
        Self::new(|_, result, _| Ok(result))
    }
}

impl Adapter for MockAdapter {
    fn info(&self) -> &AdapterInfo {
        &self.info
    }

    fn open(&self, units: &Arc<SplitUnits>) -> Result<Box<dyn GpuCounter>, GpuFault> {
        self.open_count.fetch_add(1, Relaxed);
        Ok(Box::new(MockCounter {
            engine: Split::new(Arc::clone(units), Backend::available()[0], Method::SEARCH),
            behavior: Arc::clone(&self.behavior),
            queued: Vec::new(),
            result_count: 0,
        }))
    }
}

struct MockCounter {
    engine: Split,
    behavior: Arc<Behavior>,
    queued: Vec<(u64, Unit)>,
    result_count: usize,
}

impl GpuCounter for MockCounter {
    fn push(&mut self, index: u64, unit: Unit) -> bool {
        self.queued.push((index, unit));
        true
    }

    fn is_saturated(&self) -> bool {
        !self.is_idle()
    }

    fn is_idle(&self) -> bool {
        self.queued.is_empty()
    }

    fn advance(&mut self, watch: &Watch) -> Result<Vec<UnitResult>, GpuFault> {
        let (index, unit) = self.queued.remove(0);
        let shader_id = unit.row_sets[0].white.even.size();
        let result = UnitResult {
            index,
            shader_id,
            subtotal: Some(self.engine.count_unit(unit)),
        };
        self.result_count += 1;
        (self.behavior)(self.result_count - 1, result, watch).map(|result| vec![result])
    }
}
