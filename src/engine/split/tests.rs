//! Each unit against the boards of a plain search, sorted into units by their definition.

use super::*;
use crate::board::{OpenBoard, Problem, Symmetry};
use crate::engine::backtrack::Backtrack;
use crate::engine::fixtures::{random_square, shuffled_solution};
use crate::scheme::split::Slicing;
use crate::scheme::split::tests::ReferenceSubtotals;
use crate::types::Square;
use crate::util::Random;

fn create_units(problem: &Problem, slicing: Slicing) -> Arc<SplitUnits> {
    Arc::new(SplitUnits::new(problem, &OpenBoard::new(problem), slicing))
}

fn assert_every_unit_is_right(problem: &Problem) {
    let open = OpenBoard::new(problem);
    let mut reference = ReferenceSubtotals::default();
    let mut rows = problem.fixed_rows();
    let fine_units = create_units(problem, Slicing::Fine);
    let add_solution = |queens: &[u8]| {
        open.fill(queens, &mut rows);
        reference.add_solution(&fine_units, &rows);
        std::ops::ControlFlow::Continue(())
    };
    Backtrack::new(&open)
        .visit(&[], &Watch::new(), add_solution)
        .unwrap();
    for units in [fine_units, create_units(problem, Slicing::Coarse)] {
        assert_subtotals_match(&units, &reference.list(&units), problem);
    }
}

fn assert_subtotals_match(units: &Arc<SplitUnits>, expected: &[u128], problem: &Problem) {
    let mixed = Method::planes_up_to(problem.queens_left() as usize / 2);
    let methods = [
        Method::SEARCH,
        Method::SEARCH.opposite(),
        mixed,
        mixed.opposite(),
    ];
    for (backend, method) in Backend::available()
        .into_iter()
        .flat_map(|backend| methods.map(|method| (backend, method)))
    {
        let split = Split::new(units.clone(), backend, method);
        let mut count = split.create_counter();
        for (unit, &expected) in (0..).zip(expected) {
            assert_eq!(
                count(unit, &Watch::new()).unwrap(),
                expected,
                "unit {unit}, {method:?}, {problem:?}"
            );
        }
    }
}

#[test]
fn units_of_empty_boards_match_plain_search() {
    (0..=14).for_each(|side| assert_every_unit_is_right(&Problem::new(side)));
}

#[test]
fn units_match_plain_search_whichever_symmetries_a_board_keeps() {
    let mut random = Random::new(2);
    for round in 0..300 {
        let side = 4 + round % 9;
        let symmetries: Vec<Symmetry> = Symmetry::all().filter(|_| random.below(5) == 0).collect();
        let mut blocked: Vec<Square> = (0..=random.below(3))
            .map(|_| random_square(&mut random, side))
            .collect();
        for &symmetry in symmetries.iter().cycle().take(3 * symmetries.len()) {
            blocked.extend(
                blocked
                    .clone()
                    .iter()
                    .map(|&square| symmetry.apply(square, side)),
            );
            blocked.sort_unstable();
            blocked.dedup();
        }
        let queen = random_square(&mut random, side);
        let queens = match random.below(4) {
            0 => vec![queen],
            1 => vec![Square::new(side / 2, side / 2)],
            2 => vec![
                queen,
                Square::new(side - 1 - queen.row, side - 1 - queen.column),
            ],
            _ => vec![],
        };
        blocked.retain(|square| !queens.contains(square));
        assert_every_unit_is_right(&Problem::from_parts(side, queens, blocked).unwrap());
    }
}

#[test]
fn units_match_plain_search_in_the_top_bits_of_a_lane() {
    let mut random = Random::new(3);
    for side in [17, 24, 29, 30, 31, 32] {
        let mut queens = shuffled_solution(&mut random, side);
        assert_every_unit_is_right(
            &Problem::new(side)
                .with_queens(queens.split_off(13))
                .unwrap(),
        );
    }
}

/// A whole unit of a large board takes too long, so this takes two row sets and a few sets of columns.
fn assert_planes_match_the_search(side: u32, parts: usize, sets: usize) {
    let mut random = Random::new(side.into());
    // Many holes keep the largest boards quick.
    let holes = (0..if side > 24 {
        (side - 22) * side
    } else {
        side % 3
    })
        .map(|_| random_square(&mut random, side))
        .collect::<Vec<_>>();
    let problem = Problem::new(side).with_blocked(holes).unwrap();
    let units = create_units(&problem, Slicing::Coarse);
    let split = |backend, method| Split::new(units.clone(), backend, method);
    let search = split(Backend::available()[0], Method::SEARCH);
    let methods = [
        Method::planes_up_to(side as usize / 2),
        Method::SEARCH.opposite(),
    ];
    let others: Vec<Split> = Backend::available()
        .into_iter()
        .flat_map(|backend| methods.map(|method| split(backend, method)))
        .collect();
    let mut with_boards = 0;
    while with_boards < parts {
        let index = random.below(units.count() as usize) as u64;
        let is_balanced =
            |unit: &Unit| unit.row_sets[0].white.size().abs_diff(side as usize / 2) <= 1;
        let Some(mut unit) = units.get(index).filter(is_balanced) else {
            continue;
        };
        unit.row_sets.truncate(2);
        unit.column_sets.truncate(sets);
        let expected = search.count_unit(unit.clone());
        with_boards += usize::from(expected > 0);
        others.iter().for_each(|other| {
            assert_eq!(
                other.count_unit(unit.clone()),
                expected,
                "unit {index} of {problem:?}"
            )
        });
    }
}

#[test]
fn planes_match_the_search_on_large_boards() {
    (17..=21).for_each(|side| assert_planes_match_the_search(side, 2, 40));
}

#[test]
#[ignore = "takes a minute"]
fn at_length_planes_match_the_search_on_the_largest_boards() {
    (22..=24).for_each(|side| assert_planes_match_the_search(side, 1, 40));
    (25..=32).for_each(|side| assert_planes_match_the_search(side, 1, 2));
}

#[test]
fn a_batch_with_a_full_count_is_searched_instead() {
    let units = create_units(&Problem::new(14), Slicing::Coarse);
    // The first method multiplies the counts of both colours, and the second also probes them.
    let methods = [Method::SEARCH.opposite(), Method::planes_up_to(7)];
    for backend in Backend::available() {
        for method in methods {
            let mut split = Split::new(units.clone(), backend, method);
            split.planes.as_mut().unwrap().full = 12;
            let mut scratch = WorkerMemory::default();
            let mut boards = 0;
            let mut overflowed = Vec::new();
            for unit in (0..units.count()).filter_map(|index| units.get(index)) {
                let work = split.prepare(unit);
                for batch in work.batches() {
                    let product = work.multiply(batch, None, &mut scratch, &Watch::new());
                    overflowed.extend(product.map(|product| product.is_err()));
                    boards += work
                        .count(batch, None, &mut scratch, &Watch::new())
                        .unwrap();
                }
            }
            assert!(overflowed.contains(&true) && overflowed.contains(&false));
            assert_eq!(boards, 365_596);
        }
    }
}
