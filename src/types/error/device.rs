//! Errors in the selection and use of a GPU.

use crate::types::Scheme;

/// Why a count can't run on the requested device.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum DeviceError {
    #[error("{0:?} is not a device: write auto, cpu, gpu or gpu:I[,J...]")]
    InvalidName(String),

    #[error("this build has no GPU back end, as its `gpu` feature is disabled")]
    NoBackend,

    #[error("no GPU adapter was found")]
    NoDriver,

    #[error("no adapter is a usable hardware GPU")]
    NoHardwareGpu,

    #[error("there is no adapter {index}: the highest index is {max_index}")]
    NoSuchAdapter { index: usize, max_index: usize },

    #[error("a GPU counts only by the schemes split-1 and split-2, and this count has {0}")]
    UnsupportedScheme(Scheme),

    #[error("adapter {index} ({name}) can't be used: {reason}")]
    Unusable {
        index: usize,
        name: String,
        reason: String,
    },

    #[error("adapter {index} ({name}) {fault}")]
    Failed {
        index: usize,
        name: String,
        fault: GpuFault,
    },
}

/// Why a GPU stopped counting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum GpuFault {
    #[error(
        "can't count this board: it has too few unplaced queens, or its table exceeds the workgroup memory"
    )]
    Unsupported,

    /// A lost device, a failed allocation or a failed shader. Earlier results remain valid.
    #[error("failed: {0}")]
    Driver(String),

    /// All results of the device are discarded, including those in the checkpoint.
    #[error(
        "gave a WRONG subtotal: {gpu_subtotal} for unit {unit}, where the CPU counts {cpu_subtotal}"
    )]
    Mismatch {
        unit: u64,
        gpu_subtotal: u128,
        cpu_subtotal: u128,
    },
}

impl GpuFault {
    /// Puts a driver's message, which may have several lines, on one.
    #[cfg(feature = "gpu")]
    pub(crate) fn from_driver(error: impl ToString) -> Self {
        Self::Driver(
            error
                .to_string()
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        )
    }
}
