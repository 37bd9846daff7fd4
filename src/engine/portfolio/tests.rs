//! Every goal on boards that stall one engine or another, and on all their images. A stall is bounded by
//! counted work.

use super::*;
use crate::board::{OpenBoard, Problem, Symmetry};
use crate::engine::backtrack::Backtrack;
use crate::engine::fewest::Wish;
use crate::engine::fixtures::{finish, shuffled_solution, within};
use crate::engine::triangles;
use crate::scheme::fewest::FewestUnits;
use crate::search::{Cost, CountingEngine};
use crate::simd::Backend;
use crate::types::Square;
use crate::util::{Random, Watch};

const NO_STALL: Cost = Cost::millis(300);

fn blocked_where(side: u32, mut is_blocked: impl FnMut(Square) -> bool) -> Problem {
    let squares = (0..side * side).map(|square| Square::new(square / side, square % side));
    Problem::new(side)
        .with_blocked(squares.filter(|&square| is_blocked(square)))
        .unwrap()
}

fn images(problem: &Problem) -> impl Iterator<Item = OpenBoard> {
    Symmetry::all().map(|symmetry| OpenBoard::new(&problem.image(symmetry)))
}

/// The first columns of the first board, and the same with the last of those queens on an earlier free row.
fn greedy_starts(side: u32) -> (Problem, Problem) {
    let empty = OpenBoard::new(&Problem::new(side));
    let first = finish(Backend::available()[0], 1, async |effort| {
        triangles::first(&empty, &effort).await
    })
    .unwrap();
    let with = |rows: &[u32]| {
        Problem::new(side)
            .with_queens(
                (0..)
                    .zip(rows)
                    .map(|(column, &row)| Square::new(row, column)),
            )
            .unwrap()
    };
    let earlier = |column: usize| (0..first[column]).map(move |row| (column, row));
    let mut starts = (0..first.len())
        .flat_map(earlier)
        .map(|(column, row)| with(&[&first[..column], &[row]].concat()));
    let dead = starts.find(|start| start.conflict().is_none()).unwrap();
    (with(&first[..dead.queens().len()]), dead)
}

#[test]
fn no_image_of_a_board_without_a_solution_stalls_any_goal() {
    // The last two rows need the middle columns, which leaves the others squares of one colour.
    let odd = blocked_where(30, |Square { row, column }| {
        let is_middle = (14..16).contains(&column);
        if row >= 28 {
            !is_middle
        } else {
            (row + column) % 2 == 1 && !is_middle
        }
    });
    let wish = Wish {
        enough: 1,
        cheap: Cost(0),
        keeps_boards: false,
    };
    for open in images(&greedy_starts(61).1).chain(images(&odd)) {
        assert_eq!(
            within(NO_STALL, 1, async |effort| any(&open, &effort).await),
            Some(None)
        );
        assert_eq!(
            within(NO_STALL, 1, async |effort| seeded(&open, 1, &effort).await),
            Some(None)
        );
        assert_eq!(
            within(NO_STALL, 1, async |effort| first(&open, &effort).await),
            Some(None)
        );
        let harvest = within(NO_STALL, 1, async |effort| all(&open, wish, &effort).await).unwrap();
        assert!(harvest.is_complete && harvest.solutions == 0);
    }
}

#[test]
fn the_first_solution_after_a_block_of_fixed_queens_has_a_bounded_cost() {
    let mut random = Random::new(4);
    let mut problems: Vec<Problem> = (0..24)
        .map(|round| {
            let board_size = [40, 64, 128][round % 3];
            let mut queens = shuffled_solution(&mut random, board_size);
            queens.retain(|queen| queen.column + 18 + (round as u32 % 5) < board_size);
            Problem::new(board_size).with_queens(queens).unwrap()
        })
        .collect();
    let greedy_start = greedy_starts(56).0;
    let take_queens = |count| {
        Problem::new(56)
            .with_queens(greedy_start.queens().iter().copied().take(count))
            .unwrap()
    };
    problems.extend([1, 20, 56].map(take_queens));
    for problem in problems {
        let open = OpenBoard::new(&problem);
        let answer = within(NO_STALL, 1, async |effort| first(&open, &effort).await);
        assert!(answer.flatten().is_some(), "{problem:?}");
    }
}

#[test]
fn no_image_of_a_tight_board_stalls_and_its_answers_are_the_same_on_any_threads() {
    let centre = blocked_where(64, |square| {
        (16..48).contains(&square.row) && (16..48).contains(&square.column)
    });
    for open in images(&greedy_starts(50).0).chain([OpenBoard::new(&centre)]) {
        let [one, three] = [1, 3].map(|threads| {
            let unseeded = within(NO_STALL, threads, async |effort| any(&open, &effort).await);
            let seeded = within(NO_STALL * 3, threads, async |effort| {
                seeded(&open, 5, &effort).await
            });
            [unseeded, seeded].map(|answer| answer.unwrap().unwrap())
        });
        assert_eq!(one, three);
    }
}

#[test]
fn every_unit_and_every_branch_has_the_solutions_that_backtracking_finds() {
    let mut random = Random::new(3);
    let watch = Watch::new();
    let mut total = 0;
    for (round, &backend) in (0..24).zip(Backend::available().iter().cycle()) {
        let (side, left, percent) = [
            (21, 21, 68),
            (40, 19, 20),
            (19, 19, 58),
            (12, 12, 0),
            (70, 20, 35),
            (9, 0, 0),
        ][round % 6];
        let mut queens = shuffled_solution(&mut random, side);
        let problem = blocked_where(side, |square| {
            random.below(100) < percent && !queens.contains(&square)
        });
        let open = OpenBoard::new(&problem.with_queens(queens.split_off(left)).unwrap());
        let expected = Backtrack::new(&open).count(&[], &watch).unwrap();
        assert_eq!(
            Walker::new(open.clone(), backend).count(&watch),
            Ok(expected)
        );

        let units = FewestUnits::with_min_count(5 * round, &open, &watch).unwrap();
        let engine = FewestCounter { units, backend };
        let units = &engine.units;
        let mut count = engine.create_counter();
        let mut sum = 0;
        for unit in 0..units.count() {
            let subtotal = count(unit, &watch).unwrap();
            assert_eq!(
                Backtrack::new(&units.get_board(unit)).count(&[], &watch),
                Ok(subtotal)
            );
            sum += subtotal;
        }
        assert_eq!(sum, expected);
        total += sum;
    }
    assert!(total > 10_000);
}
