//! Finds the GPUs, and decides which can run the shaders.

use std::sync::Arc;

use super::context::Context;
use super::counter::BatchCounter;
use super::parameters::Parameters;
use crate::gpu::{Adapter, GpuCounter};
use crate::scheme::split::SplitUnits;
use crate::types::{AdapterInfo, AdapterType, GpuFault};

#[derive(Clone)]
pub struct WgpuAdapter {
    pub adapter: wgpu::Adapter,
    pub parameters: Parameters,
    info: AdapterInfo,
}

pub fn list_adapters() -> Vec<Arc<dyn Adapter>> {
    enumerate_adapters()
        .into_iter()
        .map(|adapter| Arc::new(adapter) as _)
        .collect()
}

/// Returns the adapters of one graphics API, so that no GPU is listed twice.
pub fn enumerate_adapters() -> Vec<WgpuAdapter> {
    let backends = cfg_select! {
        windows => wgpu::Backends::DX12,
        target_vendor = "apple" => wgpu::Backends::METAL,
        _ => wgpu::Backends::VULKAN,
    };
    // `Instance::new` panics on a platform for which wgpu has no back end.
    if !wgpu::Instance::enabled_backend_features().contains(backends) {
        return Vec::new();
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapters = pollster::block_on(instance.enumerate_adapters(backends));
    adapters
        .into_iter()
        .enumerate()
        .map(|(index, adapter)| WgpuAdapter::new(index, adapter))
        .collect()
}

impl WgpuAdapter {
    fn new(index: usize, adapter: wgpu::Adapter) -> Self {
        let info = adapter.get_info();
        let adapter_type = match info.device_type {
            wgpu::DeviceType::DiscreteGpu => AdapterType::Discrete,
            wgpu::DeviceType::IntegratedGpu => AdapterType::Integrated,
            wgpu::DeviceType::VirtualGpu => AdapterType::Virtual,
            wgpu::DeviceType::Cpu => AdapterType::Software,
            wgpu::DeviceType::Other => AdapterType::Other,
        };
        Self {
            parameters: Parameters::new(&adapter.limits(), adapter_type == AdapterType::Software),
            info: AdapterInfo {
                index,
                name: info.name,
                driver: format!("{} {} {}", info.backend, info.driver, info.driver_info)
                    .trim()
                    .to_owned(),
                adapter_type,
                unusable_reason: find_missing_limit(&adapter.limits()),
            },
            adapter,
        }
    }
}

/// The shaders need no more than WebGPU's default limits.
fn find_missing_limit(limits: &wgpu::Limits) -> Option<String> {
    let required = wgpu::Limits::default();
    let checks = [
        (
            "storage buffers in a shader",
            limits.max_storage_buffers_per_shader_stage,
            required.max_storage_buffers_per_shader_stage,
        ),
        (
            "bytes of workgroup memory",
            limits.max_compute_workgroup_storage_size,
            required.max_compute_workgroup_storage_size,
        ),
        (
            "workgroups in a dimension",
            limits.max_compute_workgroups_per_dimension,
            required.max_compute_workgroups_per_dimension,
        ),
    ];
    let (name, actual, required) = checks
        .into_iter()
        .find(|(_, actual, required)| actual < required)?;
    Some(format!(
        "it allows {actual} {name}, and {required} are required"
    ))
}

impl Adapter for WgpuAdapter {
    fn info(&self) -> &AdapterInfo {
        &self.info
    }

    fn open(&self, units: &Arc<SplitUnits>) -> Result<Box<dyn GpuCounter>, GpuFault> {
        let context = Context::new(&self.adapter)?;
        Ok(Box::new(BatchCounter::new(
            context,
            units,
            &self.parameters,
        )?))
    }
}
