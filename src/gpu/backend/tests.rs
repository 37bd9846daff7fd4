//! Validates the shaders without a device, and provides real devices to the tests of `solver::count`.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Arc, LazyLock};

use wgpu::naga;

use super::adapter::{WgpuAdapter, enumerate_adapters};
use super::class::{UnitClass, generate_placement_source};
use super::context::Context;
use super::counter::BatchCounter;
use super::parameters::Parameters;
use crate::board::{OpenBoard, Problem};
use crate::gpu::{Adapter, GpuCounter, UnitResult};
use crate::scheme::split::{Slicing, SplitUnits, Unit};
use crate::types::{AdapterInfo, GpuFault, Square};
use crate::util::Watch;

/// Returns the first usable adapter. Without one, it names the skipped test, or fails if `QUEENS_TEST_GPU` is set.
pub fn find_test_adapter() -> Option<WgpuAdapter> {
    static ADAPTERS: LazyLock<Vec<WgpuAdapter>> = LazyLock::new(enumerate_adapters);
    let adapter = ADAPTERS
        .iter()
        .find(|adapter| adapter.info().unusable_reason.is_none());
    if adapter.is_none() {
        assert!(
            std::env::var_os("QUEENS_TEST_GPU").is_none(),
            "QUEENS_TEST_GPU is set, and there is no adapter"
        );
        // The test harness captures `eprintln!`, but not this.
        let test = std::thread::current();
        _ = writeln!(
            std::io::stderr(),
            "skipped, as there is no GPU adapter: {}",
            test.name().unwrap_or_default()
        );
    }
    adapter.cloned()
}

/// Gives a software adapter the workgroup sizes and schedules of a real GPU, which it compiles slowly.
pub fn use_hardware_shaders(adapter: &mut WgpuAdapter) {
    let batch_timeout = adapter.parameters.batch_timeout;
    adapter.parameters = Parameters {
        batch_timeout,
        ..Parameters::new(&adapter.adapter.limits(), false)
    };
}

pub fn create_units(problem: &Problem) -> Arc<SplitUnits> {
    Arc::new(SplitUnits::new(
        problem,
        &OpenBoard::new(problem),
        Slicing::Coarse,
    ))
}

/// Returns the subtotal of each of `parts` that a shader accepts, by its index.
pub fn count_parts(
    counter: &mut dyn GpuCounter,
    parts: impl IntoIterator<Item = (u64, Unit)>,
) -> BTreeMap<u64, Option<u128>> {
    parts
        .into_iter()
        .for_each(|(index, unit)| _ = counter.push(index, unit));
    let mut subtotals = BTreeMap::new();
    while !counter.is_idle() {
        for result in counter.advance(&Watch::new()).unwrap() {
            assert_eq!(subtotals.insert(result.index, result.subtotal), None);
        }
    }
    subtotals
}

/// Makes the device fail for real, through wgpu.
#[derive(Clone, Copy, Debug)]
pub enum DriverFault {
    LostDevice,
    FailedAllocation,
    InvalidShader,
}

/// An adapter whose device suffers `fault` once it has returned `unit_count` units.
pub struct FaultyAdapter {
    pub adapter: WgpuAdapter,
    pub fault: DriverFault,
    pub unit_count: usize,
}

struct FaultyCounter {
    counter: BatchCounter,
    fault: DriverFault,
    remaining_unit_count: usize,
}

impl Adapter for FaultyAdapter {
    fn info(&self) -> &AdapterInfo {
        self.adapter.info()
    }

    fn open(&self, units: &Arc<SplitUnits>) -> Result<Box<dyn GpuCounter>, GpuFault> {
        let counter = BatchCounter::new(
            Context::new(&self.adapter.adapter)?,
            units,
            &self.adapter.parameters,
        )?;
        Ok(Box::new(FaultyCounter {
            counter,
            fault: self.fault,
            remaining_unit_count: self.unit_count,
        }))
    }
}

impl GpuCounter for FaultyCounter {
    fn push(&mut self, index: u64, unit: Unit) -> bool {
        self.counter.push(index, unit)
    }

    fn is_saturated(&self) -> bool {
        self.counter.is_saturated()
    }

    fn is_idle(&self) -> bool {
        self.counter.is_idle()
    }

    fn advance(&mut self, watch: &Watch) -> Result<Vec<UnitResult>, GpuFault> {
        let context = &self.counter.executor.context;
        match self.fault {
            _ if self.remaining_unit_count > 0 => {}
            DriverFault::LostDevice => context.device.destroy(),
            DriverFault::FailedAllocation => {
                _ = context.create_buffer(1 << 60, wgpu::BufferUsages::STORAGE)
            }
            DriverFault::InvalidShader => _ = context.create_pipeline("not WGSL"),
        }
        let results = self.counter.advance(watch)?;
        self.remaining_unit_count = self.remaining_unit_count.saturating_sub(results.len());
        Ok(results)
    }
}

fn create_parameters(max_workgroup_bytes: u32, is_software: bool) -> Parameters {
    Parameters::new(
        &wgpu::Limits {
            max_compute_workgroup_storage_size: max_workgroup_bytes,
            ..Default::default()
        },
        is_software,
    )
}

fn validate_shader(source: &str, max_workgroup_bytes: u32) {
    let module = naga::front::wgsl::parse_str(source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator = naga::valid::Validator::new(
        naga::valid::ValidationFlags::all(),
        naga::valid::Capabilities::empty(),
    );
    validator.validate(&module).unwrap();
    let variables = module
        .global_variables
        .iter()
        .filter(|(_, variable)| variable.space == naga::AddressSpace::WorkGroup);
    let sizes = variables.map(|(_, variable)| {
        module.types[variable.ty]
            .inner
            .size(module.to_ctx())
            .next_multiple_of(16)
    });
    assert!(sizes.sum::<u32>() <= max_workgroup_bytes);
}

#[test]
fn every_generated_shader_is_valid_and_fits_the_workgroup_memory() {
    let blocked = Problem::new(23).with_blocked([Square::new(2, 5)]).unwrap();
    let fixed = Problem::new(32)
        .with_queens([Square::new(0, 1), Square::new(5, 31)])
        .unwrap();
    let mut validated = std::collections::BTreeSet::new();
    for problem in (12..=32).map(Problem::new).chain([blocked, fixed]) {
        let units = create_units(&problem);
        for parameters in [
            create_parameters(32 << 10, false),
            create_parameters(48 << 10, false),
        ] {
            let classes: Vec<UnitClass> = (0..=16)
                .filter_map(|id| UnitClass::new(&units, id, &parameters))
                .collect();
            assert!(!classes.is_empty() || problem.side() == 32, "{problem:?}");
            let sources = classes
                .into_iter()
                .flat_map(|class| class.passes)
                .map(|pass| pass.source);
            for source in sources.chain([generate_placement_source(&parameters)]) {
                if validated.insert(source.clone()) {
                    validate_shader(&source, parameters.max_workgroup_bytes);
                }
            }
        }
    }
}

#[test]
fn a_table_loses_its_second_tail_and_then_its_class_as_memory_shrinks() {
    let get_tail_count = |board_size, kilobytes: u32| {
        let class = UnitClass::new(
            &create_units(&Problem::new(board_size)),
            8,
            &create_parameters(kilobytes << 10, false),
        );
        class.map(|class| class.table.tail_count)
    };
    assert_eq!(
        [28, 29, 30, 31, 32].map(|size| get_tail_count(size, 32)),
        [Some(2), Some(2), Some(1), Some(1), None]
    );
    assert_eq!(
        [26, 28, 30].map(|size| get_tail_count(size, 16)),
        [Some(2), Some(1), None]
    );
}
