//! Turns a [`Device`] into the adapters that count.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::gpu::{self, Adapter};
use crate::solver::Solver;
use crate::storage::POOL_NAME;
use crate::types::{AdapterInfo, AdapterType, Device, DeviceError};
use crate::util::lock;

/// Loading a driver and compiling the shaders takes about a second, on cores that the pool could use.
pub const MIN_TIME_FOR_GPU: Duration = Duration::from_secs(2);

/// The callback of [`Solver::on_device_fault`].
#[derive(Clone, Default)]
pub struct FaultHandler(pub Option<Arc<FaultCallback>>);

type FaultCallback = dyn Fn(&DeviceError) + Send + Sync;

impl fmt::Debug for FaultHandler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FaultHandler").finish_non_exhaustive()
    }
}

type AdapterSearch = dyn Fn() -> Option<Arc<dyn Adapter>> + Send + Sync;

#[derive(Default)]
pub enum GpuSelection {
    #[default]
    None,
    /// One GPU joins the pool, once the count is known to need `min_remaining_time` more.
    Auto {
        min_remaining_time: Duration,
        find_adapter: Box<AdapterSearch>,
    },
    /// These count all pieces. If they are required, a wrong subtotal ends the count.
    Adapters {
        adapters: Vec<Arc<dyn Adapter>>,
        is_required: bool,
    },
}

impl GpuSelection {
    pub fn count_workers(&self) -> usize {
        match self {
            Self::None => 0,
            Self::Auto { .. } => 1,
            Self::Adapters { adapters, .. } => adapters.len(),
        }
    }
}

/// The GPUs of one job. The default has none.
#[derive(Default)]
pub struct Gpus {
    pub selection: GpuSelection,
    pub on_fault: FaultHandler,
}

impl Gpus {
    /// Loads the drivers only if the solver's device names GPUs.
    pub fn select(solver: &Solver) -> Result<Self, DeviceError> {
        let require = |adapters| GpuSelection::Adapters {
            adapters,
            is_required: true,
        };
        let selection = match &solver.device {
            Device::Cpu => GpuSelection::None,
            Device::Auto => GpuSelection::Auto {
                min_remaining_time: MIN_TIME_FOR_GPU,
                find_adapter: Box::new(find_auto_adapter),
            },
            Device::Gpu => require(select_hardware(get_adapters()?)?),
            Device::Adapters(indices) => require(select_by_index(get_adapters()?, indices)?),
        };
        Ok(Self {
            selection,
            on_fault: solver.on_device_fault.clone(),
        })
    }

    /// Returns the adapters that a long count would use.
    pub fn list_adapters(&self) -> Vec<Arc<dyn Adapter>> {
        match &self.selection {
            GpuSelection::None => Vec::new(),
            GpuSelection::Auto { find_adapter, .. } => find_adapter().into_iter().collect(),
            GpuSelection::Adapters { adapters, .. } => adapters.clone(),
        }
    }

    pub fn report_fault(&self, fault: &DeviceError) {
        self.on_fault.0.iter().for_each(|callback| callback(fault));
    }
}

impl Device {
    /// Loads the GPU drivers, and describes every adapter that they have.
    ///
    /// # Errors
    ///
    /// [`DeviceError::NoBackend`] without the `gpu` feature, and [`DeviceError::NoDriver`] if there is no adapter.
    pub fn list_adapters() -> Result<Vec<AdapterInfo>, DeviceError> {
        Ok(get_adapters()?
            .iter()
            .map(|adapter| adapter.info().clone())
            .collect())
    }
}

fn get_adapters() -> Result<&'static [Arc<dyn Adapter>], DeviceError> {
    match gpu::list_adapters() {
        [] if cfg!(feature = "gpu") => Err(DeviceError::NoDriver),
        [] => Err(DeviceError::NoBackend),
        adapters => Ok(adapters),
    }
}

fn find_auto_adapter() -> Option<Arc<dyn Adapter>> {
    // A cluster's scheduler assigns GPUs by this variable. Vulkan ignores it, and lists those of other jobs too.
    if std::env::var_os("CUDA_VISIBLE_DEVICES").is_some() {
        return None;
    }
    select_fastest(gpu::list_adapters())
}

/// Returns the first discrete GPU, or else the first other hardware GPU.
fn select_fastest(adapters: &[Arc<dyn Adapter>]) -> Option<Arc<dyn Adapter>> {
    let hardware = select_hardware(adapters).ok()?;
    hardware
        .into_iter()
        .min_by_key(|adapter| adapter.info().adapter_type != AdapterType::Discrete)
}

fn select_hardware(adapters: &[Arc<dyn Adapter>]) -> Result<Vec<Arc<dyn Adapter>>, DeviceError> {
    let hardware: Vec<_> = adapters
        .iter()
        .filter(|adapter| adapter.info().is_usable_hardware())
        .cloned()
        .collect();
    if hardware.is_empty() {
        Err(DeviceError::NoHardwareGpu)
    } else {
        Ok(hardware)
    }
}

fn select_by_index(
    adapters: &[Arc<dyn Adapter>],
    indices: &[usize],
) -> Result<Vec<Arc<dyn Adapter>>, DeviceError> {
    let select = |&index: &usize| {
        let adapter = adapters.get(index).ok_or(DeviceError::NoSuchAdapter {
            index,
            max_index: adapters.len() - 1,
        })?;
        let AdapterInfo {
            name,
            unusable_reason,
            ..
        } = adapter.info().clone();
        unusable_reason.map_or(Ok(Arc::clone(adapter)), |reason| {
            Err(DeviceError::Unusable {
                index,
                name,
                reason,
            })
        })
    };
    BTreeSet::from_iter(indices)
        .into_iter()
        .map(select)
        .collect()
}

/// Returns the distinct `names`, sorted, or that of the pool if there are none. Each distinct list is allocated once
/// and never freed, so that the results that hold one can be `Copy`.
pub fn intern_device_names<'a>(names: impl IntoIterator<Item = &'a str>) -> &'static [String] {
    static LISTS: Mutex<BTreeSet<&'static [String]>> = Mutex::new(BTreeSet::new());
    let mut names: Vec<String> = BTreeSet::from_iter(names)
        .into_iter()
        .map(str::to_owned)
        .collect();
    if names.is_empty() {
        names.push(POOL_NAME.to_owned());
    }
    let mut lists = lock(&LISTS);
    let list = lists
        .get(&names[..])
        .copied()
        .unwrap_or_else(|| names.leak());
    lists.insert(list);
    list
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::count::tests::MockAdapter;

    fn create_adapters(types: &[AdapterType]) -> Vec<Arc<dyn Adapter>> {
        let create = |(index, &adapter_type)| {
            let mut adapter = MockAdapter::default();
            adapter.info.index = index;
            adapter.info.adapter_type = adapter_type;
            adapter.info.unusable_reason =
                (adapter_type == AdapterType::Other).then(|| "too small".to_owned());
            Arc::new(adapter) as _
        };
        types.iter().enumerate().map(create).collect()
    }

    #[test]
    fn only_an_index_selects_a_software_adapter() {
        use AdapterType::{Discrete, Integrated, Other, Software};
        let list_indices = |adapters: Vec<Arc<dyn Adapter>>| {
            Vec::from_iter(adapters.iter().map(|adapter| adapter.info().index))
        };
        let adapters = create_adapters(&[Software, Other, Integrated, Discrete, Discrete]);
        assert_eq!(select_fastest(&adapters).unwrap().info().index, 3);
        assert_eq!(select_fastest(&adapters[..3]).unwrap().info().index, 2);
        assert!(select_fastest(&adapters[..2]).is_none());
        assert_eq!(
            select_hardware(&adapters).map(list_indices),
            Ok(vec![2, 3, 4])
        );
        assert_eq!(
            select_hardware(&adapters[..2]).err(),
            Some(DeviceError::NoHardwareGpu)
        );
        assert_eq!(
            select_by_index(&adapters, &[4, 0, 4]).map(list_indices),
            Ok(vec![0, 4])
        );
        assert_eq!(
            select_by_index(&adapters, &[5]).err(),
            Some(DeviceError::NoSuchAdapter {
                index: 5,
                max_index: 4
            })
        );
        assert!(matches!(
            select_by_index(&adapters, &[1]),
            Err(DeviceError::Unusable { index: 1, .. })
        ));
    }
}
