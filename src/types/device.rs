//! Where a count runs.

use std::fmt;
use std::str::FromStr;

use super::names::named_enum;
use super::{DeviceError, Error};

/// The devices that may count. No subtotal depends on the device.
///
/// ```
/// use queens::Device;
///
/// assert_eq!("gpu:0,2".parse::<Device>()?, Device::Adapters(vec![0, 2]));
/// assert_eq!(Device::default().to_string(), "cpu");
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// The thread pool, joined by one hardware GPU if the count is long enough to repay its start-up. It takes no
    /// GPU if `CUDA_VISIBLE_DEVICES` is set.
    Auto,
    /// The thread pool. No driver is loaded.
    #[default]
    Cpu,
    /// Every hardware GPU. The thread pool verifies their results.
    Gpu,
    /// The adapters with these [indices](AdapterInfo::index), which may be software adapters.
    Adapters(Vec<usize>),
}

impl Device {
    /// Whether it names GPUs, so that it is an error if they are missing.
    pub fn is_explicit_gpu(&self) -> bool {
        matches!(self, Self::Gpu | Self::Adapters(_))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.pad("auto"),
            Self::Cpu => f.pad("cpu"),
            Self::Gpu => f.pad("gpu"),
            Self::Adapters(indices) => {
                let indices: Vec<String> = indices.iter().map(usize::to_string).collect();
                f.pad(&format!("gpu:{}", indices.join(",")))
            }
        }
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let parse_indices = |list: &str| {
            list.split(',')
                .map(|index| index.trim().parse().ok())
                .collect()
        };
        let device = match name.to_ascii_lowercase().as_str() {
            "auto" => Some(Self::Auto),
            "cpu" => Some(Self::Cpu),
            "gpu" => Some(Self::Gpu),
            other => other
                .strip_prefix("gpu:")
                .and_then(parse_indices)
                .map(Self::Adapters),
        };
        Ok(device.ok_or_else(|| DeviceError::InvalidName(name.to_owned()))?)
    }
}

named_enum! {
    /// What an adapter is, as its driver reports it.
    #[non_exhaustive]
    pub enum AdapterType ("adapter type") {
        /// A GPU with its own memory.
        Discrete = "discrete",
        /// A GPU that shares the CPU's memory.
        Integrated = "integrated",
        /// A GPU that a hypervisor provides.
        Virtual = "virtual",
        /// Hardware of an unknown type.
        Other = "other",
        /// A driver that runs shaders on the CPU.
        Software = "software",
    }
}

/// A GPU, or a software driver that emulates one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AdapterInfo {
    /// Its position in the driver's list, from 0.
    pub index: usize,
    /// Its model name.
    pub name: String,
    /// The graphics API, and the driver's name and version.
    pub driver: String,
    /// Whether it is hardware, and of which type.
    pub adapter_type: AdapterType,
    /// Why it can't count, if it can't.
    pub unusable_reason: Option<String>,
}

impl AdapterInfo {
    /// Whether [`Device::Auto`] and [`Device::Gpu`] may select it.
    pub fn is_usable_hardware(&self) -> bool {
        self.adapter_type != AdapterType::Software && self.unusable_reason.is_none()
    }
}
