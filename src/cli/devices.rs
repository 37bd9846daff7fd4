//! `devices`, and what the other commands say about GPUs.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::Result;
use queens::{AdapterInfo, AdapterType, Device, DeviceError, Error, GpuFault};

use super::streams::{print, say};

const DRIVER_HINT: &str = cfg_select! {
    windows => "install the GPU vendor's DirectX 12 driver",
    target_vendor = "apple" => "counting needs a GPU that supports Metal",
    _ => "install the Vulkan loader (libvulkan1 or vulkan-loader) and the GPU vendor's Vulkan driver; an NVIDIA \
          container also needs NVIDIA_DRIVER_CAPABILITIES=all",
};

pub fn run() -> Result<()> {
    let adapters = Device::list_adapters();
    print(
        adapters
            .iter()
            .flatten()
            .map(format_adapter)
            .collect::<String>(),
    )?;
    match adapters {
        Ok(adapters) if adapters.iter().any(AdapterInfo::is_usable_hardware) => {
            if std::env::var_os("CUDA_VISIBLE_DEVICES").is_some() {
                say(
                    "note: --device auto takes no GPU, as CUDA_VISIBLE_DEVICES is set; use --device gpu:I",
                );
            }
        }
        adapters => {
            let cause = Error::from(adapters.err().unwrap_or(DeviceError::NoHardwareGpu));
            say(format_args!(
                "{cause}{}",
                get_hint(&cause).unwrap_or_default()
            ));
        }
    }
    Ok(())
}

/// Returns a line of tab-separated fields.
fn format_adapter(adapter: &AdapterInfo) -> String {
    let AdapterInfo {
        index,
        name,
        driver,
        adapter_type,
        ..
    } = adapter;
    let restriction = match &adapter.unusable_reason {
        Some(reason) => format!("\tunusable: {reason}"),
        None if *adapter_type == AdapterType::Software => {
            format!("\tused only with --device gpu:{index}, as it runs on the CPU")
        }
        None => String::new(),
    };
    format!("{index}\t{name}\t{driver}\t{adapter_type}{restriction}\n")
}

/// Returns the words that follow the message of a device error.
pub fn get_hint(error: &Error) -> Option<String> {
    let Error::Device(error) = error else {
        return None;
    };
    let hint = match error {
        DeviceError::NoBackend => "install queens with its default features",
        DeviceError::NoDriver | DeviceError::NoHardwareGpu => DRIVER_HINT,
        DeviceError::NoSuchAdapter { .. } | DeviceError::Unusable { .. } => {
            "`queens devices` lists the adapters"
        }
        DeviceError::Failed { .. } => {
            "all its results are discarded, so continue with another --device"
        }
        _ => return None,
    };
    Some(format!("; {hint}"))
}

/// Returns a callback that warns once of each distinct fault, as a file may hold thousands of boards.
pub fn create_fault_reporter() -> impl Fn(&DeviceError) + Send + Sync {
    let reported = Mutex::new(BTreeSet::new());
    move |fault| {
        let consequence = match fault {
            DeviceError::Failed {
                fault: GpuFault::Mismatch { .. },
                ..
            } => "all its results are discarded, and the CPU recounts them",
            DeviceError::Failed { .. } => "the count continues without it",
            _ => "the CPU counts",
        };
        let warning = format!("warning: {fault}; {consequence}");
        if reported
            .lock()
            .is_ok_and(|mut reported| reported.insert(warning.clone()))
        {
            say(warning);
        }
    }
}
