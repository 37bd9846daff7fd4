//! The tuning parameters and resource limits of one adapter. No subtotal depends on them.

use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Parameters {
    pub max_workgroup_size: u32,
    pub max_workgroup_bytes: u32,
    /// The steps of the busiest level in one round of the schedule.
    pub round_length: u32,
    pub max_placement_bytes: u64,
    pub max_table_bytes: u64,
    /// A unit with a higher count in a cell goes to the CPU. Only tests lower it.
    pub max_cell_count: u32,
    /// What a batch of three dispatches should take. A desktop resets a GPU that is busy for about 2 s.
    pub batch_duration: Duration,
    /// A device that takes longer than this for a batch is treated as lost.
    pub batch_timeout: Duration,
}

impl Parameters {
    pub fn new(limits: &wgpu::Limits, is_software: bool) -> Self {
        let max_binding_bytes = limits
            .max_storage_buffer_binding_size
            .min(limits.max_buffer_size);
        let hardware = Self {
            max_workgroup_size: limits
                .max_compute_invocations_per_workgroup
                .min(limits.max_compute_workgroup_size_x),
            max_workgroup_bytes: limits.max_compute_workgroup_storage_size,
            round_length: 12,
            // A buffer and the one that replaces it coexist briefly, and all must stay under 2 GB.
            max_placement_bytes: max_binding_bytes.min(768 << 20),
            max_table_bytes: max_binding_bytes.min(384 << 20),
            max_cell_count: u16::MAX.into(),
            batch_duration: Duration::from_millis(40),
            batch_timeout: Duration::from_secs(30),
        };
        if !is_software {
            return hardware;
        }
        // A software driver compiles a shader during its first batch, in a time that grows with the round.
        Self {
            max_workgroup_size: 16,
            round_length: 3,
            batch_timeout: Duration::from_secs(600),
            ..hardware
        }
    }
}
