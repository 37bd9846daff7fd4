//! Selects the units of a GPU that the pool recounts, and compares the two subtotals.

use std::collections::{BTreeMap, BTreeSet};

use crate::types::GpuFault;
use crate::util::Random;

/// After the first units of each shader, one unit in this many is recounted. The pool never spends more than this
/// share of the time that the GPU saves it.
const SAMPLING_INTERVAL: usize = 64;

struct Recount {
    gpu_subtotal: u128,
    /// Whether all results wait for it.
    is_mandatory: bool,
}

pub struct Verifier {
    /// The shaders that have had a unit recounted, and whether it had solutions. A subtotal of 0 tests little, so
    /// the first other one is recounted too.
    selected_shaders: BTreeSet<(usize, bool)>,
    /// By unit.
    outstanding: BTreeMap<u64, Recount>,
    /// With this many outstanding, the pool is saturated, and no more units are sampled.
    max_outstanding_count: usize,
}

impl Verifier {
    pub fn new(max_outstanding_count: usize) -> Self {
        Self {
            selected_shaders: BTreeSet::new(),
            outstanding: BTreeMap::new(),
            max_outstanding_count,
        }
    }

    /// Returns whether the pool must recount `unit`.
    pub fn select_for_recount(&mut self, unit: u64, shader_id: usize, gpu_subtotal: u128) -> bool {
        let is_mandatory = self.selected_shaders.insert((shader_id, gpu_subtotal > 0));
        let is_sampled = self.outstanding.len() < self.max_outstanding_count
            && Random::new(unit).below(SAMPLING_INTERVAL) == 0;
        if is_mandatory || is_sampled {
            self.outstanding.insert(
                unit,
                Recount {
                    gpu_subtotal,
                    is_mandatory,
                },
            );
        }
        is_mandatory || is_sampled
    }

    /// Compares the pool's subtotal of `unit` with the GPU's. Returns `None` if the unit was not selected.
    pub fn compare(&mut self, unit: u64, cpu_subtotal: u128) -> Option<Result<(), GpuFault>> {
        let Recount { gpu_subtotal, .. } = self.outstanding.remove(&unit)?;
        let mismatch = GpuFault::Mismatch {
            unit,
            gpu_subtotal,
            cpu_subtotal,
        };
        Some(if gpu_subtotal == cpu_subtotal {
            Ok(())
        } else {
            Err(mismatch)
        })
    }

    /// Whether every shader that has returned a result has passed its mandatory recounts.
    pub fn are_shaders_verified(&self) -> bool {
        !self
            .outstanding
            .values()
            .any(|recount| recount.is_mandatory)
    }
}
