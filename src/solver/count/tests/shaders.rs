//! The shaders against the bit planes and plain search, unit by unit, and the faults of a real device.

use std::assert_matches;
use std::ops::ControlFlow::Continue;

use super::*;
use crate::board::OpenBoard;
use crate::engine::backtrack::Backtrack;
use crate::engine::fixtures::{random_square, shuffled_solution};
use crate::gpu::backend::tests::{
    DriverFault, FaultyAdapter, count_parts, create_units, find_test_adapter, use_hardware_shaders,
};
use crate::scheme::split::tests::ReferenceSubtotals;
use crate::types::Square;
use crate::util::Random;

fn create_engine(units: &Arc<SplitUnits>, method: Method) -> Split {
    Split::new(Arc::clone(units), Backend::available()[0], method)
}

fn list_units(units: &SplitUnits) -> impl Iterator<Item = (u64, Unit)> {
    (0..units.count()).filter_map(|index| Some((index, units.get(index)?)))
}

/// Compares the GPU and the planes with the weights of the solutions that backtracking finds.
fn assert_all_units_match(adapter: &dyn Adapter, problem: &Problem) {
    let units = create_units(problem);
    let open = OpenBoard::new(problem);
    let mut reference = ReferenceSubtotals::default();
    let mut solution = problem.fixed_rows();
    let add_solution = |queens: &[u8]| {
        open.fill(queens, &mut solution);
        reference.add_solution(&units, &solution);
        Continue(())
    };
    Backtrack::new(&open)
        .visit(&[], &Watch::new(), add_solution)
        .unwrap();
    let expected = reference.list(&units);

    let subtotals = count_parts(&mut *adapter.open(&units).unwrap(), list_units(&units));
    let planes = create_engine(&units, Method::SEARCH.opposite());
    for (&index, &subtotal) in &subtotals {
        let by_planes = planes.count_unit(units.get(index).unwrap());
        assert_eq!(
            [subtotal, Some(by_planes)],
            [Some(expected[index as usize]); 2],
            "unit {index} of {problem:?}"
        );
    }
    assert!(
        subtotals.values().any(|&subtotal| subtotal > Some(0)),
        "{problem:?}"
    );
}

#[test]
fn units_of_empty_boards_match_with_one_tail_and_with_two() {
    let Some(mut adapter) = find_test_adapter() else {
        return;
    };
    (13..=15).for_each(|board_size| assert_all_units_match(&adapter, &Problem::new(board_size)));
    // With two tails, the table of these sizes has 256 bytes.
    adapter.parameters.max_workgroup_bytes = 160;
    (14..=15).for_each(|board_size| assert_all_units_match(&adapter, &Problem::new(board_size)));
}

#[test]
fn units_match_with_blocked_squares_and_fixed_queens() {
    let Some(adapter) = find_test_adapter() else {
        return;
    };
    let mut random = Random::new(1);
    for board_size in [14, 15] {
        let squares: Vec<Square> = (0..12)
            .map(|_| random_square(&mut random, board_size))
            .collect();
        let transposed = squares
            .iter()
            .map(|square| Square::new(square.column, square.row));
        let asymmetric = Problem::new(board_size)
            .with_blocked(squares.clone())
            .unwrap();
        assert_all_units_match(&adapter, &asymmetric);
        assert_all_units_match(&adapter, &asymmetric.with_blocked(transposed).unwrap());
    }
    assert_all_units_match(
        &adapter,
        &Problem::new(15).with_queens([Square::new(7, 7)]).unwrap(),
    );
    // The largest boards use the top bits of every mask, and a table with one tail.
    for board_size in [16, 17, 24, 30, 31] {
        // Some queens of each parity of row and column are removed, so the shaders can count the original solution.
        let mut removed_counts = [[0; 2]; 2];
        let mut queens = shuffled_solution(&mut random, board_size);
        queens.retain(|queen| {
            let removed_count =
                &mut removed_counts[queen.row as usize % 2][queen.column as usize % 2];
            *removed_count += 1;
            *removed_count > if board_size < 20 { 3 } else { 4 }
        });
        assert_all_units_match(
            &adapter,
            &Problem::new(board_size).with_queens(queens).unwrap(),
        );
    }
}

/// A whole unit of a large board takes too long on a software adapter, so this takes a few row sets and column sets
/// of random units, until `part_count` have had solutions.
fn assert_sampled_units_match(adapter: &dyn Adapter, board_size: u32, part_count: usize) {
    let units = create_units(&Problem::new(board_size));
    let engines =
        [Method::SEARCH, Method::SEARCH.opposite()].map(|method| create_engine(&units, method));
    let mut counter = adapter.open(&units).unwrap();
    let mut random = Random::new(board_size.into());
    let mut nonzero_count = 0;
    while nonzero_count < part_count {
        let index = random.below(units.count() as usize) as u64;
        let Some(mut unit) = units.get(index) else {
            continue;
        };
        unit.row_sets
            .sort_by_key(|rows| std::cmp::Reverse(rows.rank));
        let (row_set_count, column_set_count) = if board_size < 28 { (6, 2) } else { (2, 1) };
        unit.row_sets.truncate(row_set_count);
        unit.column_sets
            .drain(..unit.column_sets.len().saturating_sub(column_set_count));
        if let Some(&subtotal) = count_parts(&mut *counter, [(index, unit.clone())]).get(&index) {
            let expected = engines
                .each_ref()
                .map(|engine| Some(engine.count_unit(unit.clone())));
            assert_eq!([subtotal; 2], expected, "unit {index} of N = {board_size}");
            nonzero_count += usize::from(subtotal > Some(0));
        }
    }
}

#[test]
fn sampled_units_of_large_boards_match() {
    let Some(adapter) = find_test_adapter() else {
        return;
    };
    (22..=23).for_each(|board_size| assert_sampled_units_match(&adapter, board_size, 3));
}

#[test]
#[ignore = "takes half a minute on a software adapter"]
fn at_length_sampled_units_of_the_largest_boards_match() {
    let Some(adapter) = find_test_adapter() else {
        return;
    };
    // The next test has the other sizes.
    for board_size in [25, 26, 27, 29, 31] {
        assert_sampled_units_match(&adapter, board_size, 1);
    }
}

#[test]
#[ignore = "takes half a minute on a software adapter"]
fn at_length_units_match_with_the_shaders_for_hardware() {
    let Some(mut adapter) = find_test_adapter() else {
        return;
    };
    use_hardware_shaders(&mut adapter);
    assert_all_units_match(&adapter, &Problem::new(14));
    for board_size in [24, 28, 30] {
        assert_sampled_units_match(&adapter, board_size, 1);
    }
}

#[test]
fn the_pool_counts_the_units_that_overflow_a_cell_or_the_placement_buffer() {
    let Some(adapter) = find_test_adapter() else {
        return;
    };
    let problem = Problem::new(14);
    let units = create_units(&problem);
    let [mut small_cells, mut small_buffer] = [adapter.clone(), adapter];
    small_cells.parameters.max_cell_count = 10;
    small_buffer.parameters.max_placement_bytes = 600;
    for adapter in [small_cells, small_buffer] {
        let subtotals = count_parts(&mut *adapter.open(&units).unwrap(), list_units(&units));
        assert!(subtotals.values().any(Option::is_none) && subtotals.values().any(Option::is_some));
        let (mut job, faults) = create_job(&problem, require(adapter), &Watch::new());
        assert_eq!(job.count().unwrap().boards, 365_596);
        assert_eq!(*lock(&faults), []);
    }
}

#[test]
fn the_pool_continues_after_a_lost_device_a_failed_allocation_or_an_invalid_shader() {
    let Some(adapter) = find_test_adapter() else {
        return;
    };
    let problem = Problem::new(14);
    for fault in [
        DriverFault::LostDevice,
        DriverFault::FailedAllocation,
        DriverFault::InvalidShader,
    ] {
        for unit_count in [0, 1] {
            let faulty = FaultyAdapter {
                adapter: adapter.clone(),
                fault,
                unit_count,
            };
            let (mut job, faults) = create_job(&problem, require(faulty), &Watch::new());
            assert_eq!(job.count().unwrap().boards, 365_596);
            assert_matches!(
                &lock(&faults)[..],
                [DeviceError::Failed { fault: GpuFault::Driver(message), .. }] if !message.contains("panicked"),
                "{fault:?}"
            );
        }
    }
}
