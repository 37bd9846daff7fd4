//! An open device: its shaders, its buffers and its errors.

use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::types::GpuFault;

/// Binding 0 is a dispatch's list of groups, and `common.wgsl` declares the others.
pub const BINDING_COUNT: u32 = 7;
const FIRST_WRITABLE_BINDING: u32 = 3;

pub struct Context {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    bind_group_layout: wgpu::BindGroupLayout,
    /// wgpu reports errors through callbacks. The first is the cause of any others.
    first_fault: Arc<OnceLock<GpuFault>>,
}

impl Context {
    pub fn new(adapter: &wgpu::Adapter) -> Result<Self, GpuFault> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(GpuFault::from_driver)?;
        let first_fault = Arc::new(OnceLock::new());
        let fault = Arc::clone(&first_fault);
        device.on_uncaptured_error(Arc::new(move |error| {
            _ = fault.set(GpuFault::from_driver(error))
        }));
        let fault = Arc::clone(&first_fault);
        device.set_device_lost_callback(move |_, message| {
            _ = fault.set(GpuFault::from_driver(format!(
                "the device was lost. {message}"
            )));
        });

        let describe_binding = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage {
                    read_only: binding < FIRST_WRITABLE_BINDING,
                },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let entries: Vec<_> = (0..BINDING_COUNT).map(describe_binding).collect();
        let bind_group_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        Ok(Self {
            device,
            queue,
            bind_group_layout,
            first_fault,
        })
    }

    /// Returns the first error of any earlier call on this device.
    pub fn check(&self) -> Result<(), GpuFault> {
        self.first_fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Runs the callbacks of finished work, without waiting.
    pub fn poll(&self) -> Result<(), GpuFault> {
        // `wgpu::Device::poll` panics if the device is lost, where its core returns an error.
        if let Some(device) = self.device.as_core() {
            device
                .poll(wgpu::wgt::PollType::Poll)
                .map_err(GpuFault::from_driver)?;
        }
        self.check()
    }

    pub fn create_pipeline(&self, source: &str) -> wgpu::ComputePipeline {
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        };
        #[allow(unsafe_code, reason = "wgpu's run-time checks slow the search")]
        // SAFETY: `source` is one of this directory's shaders. Their loops end, as each consumes a finite set of tasks
        // or columns. They index buffers by the offsets of a `Batch`, which also sizes those buffers, and `placements` after
        // a check of its length. `TableLayout` sizes the table for the greatest index of a leaf. No divisor is 0.
        let module = unsafe {
            self.device
                .create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked())
        };
        let layout = self
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&self.bind_group_layout)],
                ..Default::default()
            });
        self.device
            .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: Some(&layout),
                module: &module,
                entry_point: Some("main"),
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
    }

    /// Returns a buffer of `size` zero bytes.
    pub fn create_buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn upload<T: Pod>(&self, values: &[T]) -> wgpu::Buffer {
        let buffer = self.create_buffer(
            size_of_val(values) as u64,
            BufferUsages::STORAGE | BufferUsages::COPY_DST,
        );
        self.queue
            .write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        buffer
    }

    pub fn create_bind_group(
        &self,
        buffers: [&wgpu::Buffer; BINDING_COUNT as usize],
    ) -> wgpu::BindGroup {
        let bind = |(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::Buffer::as_entire_binding(buffer),
        };
        let entries: Vec<_> = (0..).zip(buffers).map(bind).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.bind_group_layout,
            entries: &entries,
        })
    }
}
