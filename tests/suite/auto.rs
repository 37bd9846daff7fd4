//! The automatic choices, on boards unlike those that they were made for. Stalls are bounded by counted
//! work beside the engines' code, and `cargo bench --bench auto` measures how near the best they come.

use std::collections::HashSet;

use crate::common::{Dice, blocked_where, start_of_solution};
use queens::{Engine, Problem, Shard, Solver};

#[test]
fn auto_and_fewest_find_the_same_first_solution_after_a_block_of_fixed_queens() {
    for (side, left, seed) in
        (0..24).map(|seed| ([40, 64, 128][seed % 3], 18 + seed % 5, seed as u64))
    {
        let problem = start_of_solution(side, side as usize - left, seed);
        let expected = Solver::new()
            .engine(Engine::Fewest)
            .first(&problem)
            .unwrap();
        assert!(expected.is_some());
        assert_eq!(Solver::new().first(&problem).unwrap(), expected);
        assert_eq!(Solver::new().solutions(&problem).unwrap().next(), expected);
    }
}

#[test]
fn a_greedy_start_gives_one_solution_on_any_number_of_threads() {
    let first = queens::first(56).unwrap().unwrap();
    for columns in [1, 20, 24] {
        let problem = Problem::new(56)
            .with_queens(first.squares().take(columns))
            .unwrap();
        assert_eq!(
            Solver::new().first(&problem).unwrap().as_ref(),
            Some(&first)
        );
        let any = [1, 2, 7].map(|threads| {
            Solver::new()
                .threads(threads)
                .solve(&problem)
                .unwrap()
                .unwrap()
        });
        assert!(any[0] == any[1] && any[0] == any[2]);
    }
}

#[test]
fn a_list_that_skips_to_its_first_board_goes_on_as_backtracking_does() {
    for problem in [
        Problem::new(18),
        Problem::new(23),
        start_of_solution(40, 21, 3),
        start_of_solution(70, 52, 4),
    ] {
        let start = |engine| {
            Solver::new()
                .engine(engine)
                .solutions(&problem)
                .unwrap()
                .take(300)
                .collect::<Vec<_>>()
        };
        assert_eq!(start(Engine::Auto), start(Engine::Backtrack));
    }
}

#[test]
fn every_job_sees_at_once_that_the_free_squares_are_too_few() {
    let hopeless = [
        blocked_where(24, |row, _| row == 23),
        blocked_where(32, |row, column| row > 0 && column >= 30),
        blocked_where(32, |row, column| (row + column) % 2 == 1),
        blocked_where(31, |row, column| (row + column) % 2 == 1),
        blocked_where(30, |row, column| row.abs_diff(column) > 14),
    ];
    for problem in &hopeless {
        for engine in [Engine::Auto, Engine::Backtrack, Engine::Textbook] {
            let solver = Solver::new().engine(engine);
            assert_eq!(
                (
                    solver.solve(problem).unwrap(),
                    solver.first(problem).unwrap()
                ),
                (None, None)
            );
            assert_eq!(
                (
                    solver.count(problem).unwrap().boards,
                    solver.solutions(problem).unwrap().count()
                ),
                (0, 0)
            );
        }
    }
    let shard = Some(Shard::new(5, 1 << 30).unwrap());
    let record = Solver::new()
        .count_job(&hopeless[0], shard)
        .unwrap()
        .record()
        .unwrap();
    assert!(record.to_string().contains(r#""subtotals":["0"]"#));
}

#[test]
fn a_count_is_spared_a_board_that_only_a_search_refutes() {
    let problem = blocked_where(28, |row, column| row >= 26 && !(13..15).contains(&column));
    assert_eq!(Solver::new().count(&problem).unwrap().boards, 0);
}

#[test]
fn the_quick_proofs_never_refute_a_board_that_has_a_solution() {
    let mut dice = Dice::new(1);
    let mut solved = 0;
    for round in 0..300 {
        let problem = blocked_where(11 + round % 8, |_, _| dice.below(100) < 62);
        let first = Solver::new().first(&problem).unwrap();
        let by_search = plain_search(&problem, &mut Vec::new());
        assert_eq!(
            (
                first.is_some(),
                Solver::new().count(&problem).unwrap().boards > 0
            ),
            (by_search, by_search)
        );
        solved += usize::from(by_search);
    }
    assert!((50..250).contains(&solved), "{solved}");
}

fn plain_search(problem: &Problem, rows: &mut Vec<u32>) -> bool {
    let column = rows.len() as u32;
    column == problem.side()
        || (0..problem.side()).any(|row| {
            let is_safe = (0..)
                .zip(&*rows)
                .all(|(other, &taken)| ![0, column - other].contains(&taken.abs_diff(row)));
            rows.push(row);
            let is_solved = is_safe
                && !problem.is_blocked(queens::Square::new(row, column))
                && plain_search(problem, rows);
            rows.pop();
            is_solved
        })
}

#[test]
fn seeds_give_other_boards_where_the_exact_search_takes_over() {
    let mut dice = Dice::new(5);
    let problem = blocked_where(40, |_, _| dice.below(100) < 75);
    let board = |seed, threads| {
        Solver::new()
            .threads(threads)
            .random(&problem, seed)
            .unwrap()
            .unwrap()
            .to_string()
    };
    assert!(
        (0..8)
            .map(|seed| board(seed, 1))
            .collect::<HashSet<_>>()
            .len()
            >= 7
    );
    assert_eq!(board(3, 1), board(3, 4));
}

#[test]
fn a_seed_keeps_its_board_where_the_exact_search_takes_over() {
    let problem = blocked_where(36, |row, column| {
        (7 * row * row + 3 * column.pow(3) + 5 * row * column + row) % 37 >= 10
    });
    assert_eq!(
        Solver::new()
            .random(&problem, 5)
            .unwrap()
            .unwrap()
            .to_string(),
        "2 21 9 24 3 11 33 18 27 14 19 26 6 17 5 28 1 7 34 22 16 35 32 10 36 13 8 20 4 30 25 31 29 12 23 15"
    );
}

#[test]
fn textbook_counts_a_large_side_with_one_queen_left() {
    let count = Solver::new()
        .engine(Engine::Textbook)
        .count(&start_of_solution(100, 99, 1));
    assert_eq!(count.unwrap().boards, 1);
}

#[test]
fn the_sums_refute_a_board_with_blocked_diagonals() {
    const RISING: [i32; 13] = [-24, -21, -20, -12, -4, 0, 2, 3, 8, 13, 20, 23, 26];
    const FALLING: [i32; 18] = [
        -28, -26, -16, -10, -9, -3, -1, 2, 3, 4, 9, 14, 17, 18, 19, 24, 26, 28,
    ];
    let problem = blocked_where(29, |row, column| {
        let row = row as i32;
        let column = column as i32;
        RISING.contains(&(row + column - 28)) || FALLING.contains(&(row - column))
    });
    let solver = Solver::new();
    assert_eq!(
        (
            solver.solve(&problem).unwrap(),
            solver.first(&problem).unwrap()
        ),
        (None, None)
    );
    assert_eq!(solver.count(&problem).unwrap().boards, 0);
}

#[test]
fn a_partial_board_is_listed_and_counted_as_backtracking_does() {
    let mut dice = Dice::new(6);
    let mut boards = 0;
    for percent in [50, 56, 62, 68] {
        let problem = blocked_where(18 + (percent as u32 - 50) / 6, |_, _| {
            dice.below(100) < percent
        });
        let plain = Solver::new().engine(Engine::Backtrack);
        let expected: Vec<_> = plain.solutions(&problem).unwrap().collect();
        for solver in [1, 3].map(|threads| Solver::new().threads(threads)) {
            assert!(
                solver
                    .solutions(&problem)
                    .unwrap()
                    .eq(expected.iter().cloned())
            );
            assert_eq!(
                solver.count(&problem).unwrap().boards,
                expected.len() as u128
            );
        }
        boards += expected.len();
    }
    assert!(boards > 5_000, "{boards}");
}

#[test]
fn a_count_stops_at_its_limit_on_every_engine() {
    for engine in [
        Engine::Auto,
        Engine::Fewest,
        Engine::Split,
        Engine::Backtrack,
        Engine::Textbook,
    ] {
        let count = |n, limit| {
            Solver::new()
                .engine(engine)
                .count_up_to(&Problem::new(n), limit)
                .unwrap()
                .boards
        };
        assert_eq!(
            [0, 1, 91, 92, 93, u64::MAX].map(|limit| count(8, limit)),
            [0, 1, 91, 92, 92, 92]
        );
    }
    assert_eq!(
        Solver::new()
            .count_up_to(&Problem::new(20), 1_000_000)
            .unwrap()
            .boards,
        1_000_000
    );
    // Only enumeration can reach the first limit, and only the full count the second.
    for (board_size, limit, engine) in [
        (32, 100_001, Engine::Fewest),
        (19, 1_000_000_000, Engine::Split),
    ] {
        let count = Solver::new()
            .count_up_to(&Problem::new(board_size), limit)
            .unwrap();
        assert_eq!((count.boards, count.engine), (limit.into(), engine));
    }
    assert_eq!(
        Solver::new()
            .count_up_to(&Problem::new(17), u64::MAX)
            .unwrap()
            .boards,
        95_815_104
    );
    let user = crate::common::User::new();
    let puzzles =
        "0 0 0 0 0 0\n2 0 0 0 0 0\n3 1 0 0 0 0\n".replace("0 0 0 0 0 0", "0 0 0 0 0 0 0 3");
    assert_eq!(
        user.queens("count --limit 2 --board -", &puzzles).ok(),
        "2\n1\n0\n"
    );
    user.queens("count 129 --limit 2", "")
        .assert_refused("at most 128");
}

#[test]
fn local_search_solves_a_large_board_whose_central_quarter_is_blocked() {
    for side in [132, 401] {
        let is_central = |line: u32| (side / 4..side / 4 + side / 2).contains(&line);
        let problem = blocked_where(side, |row, column| is_central(row) && is_central(column));
        let board = Solver::new().solve(&problem).unwrap().unwrap();
        assert_eq!(problem.with_queens(board.squares()).unwrap().fault(), None);
    }
}

/// The sums over triangles settle parts of these counts, whose columns are not filled from the left.
#[test]
fn the_starts_of_first_boards_are_counted_as_backtracking_does() {
    for side in [28, 32, 36, 48] {
        let first = queens::first(side).unwrap().unwrap();
        let start = first.squares().take(side as usize - 18);
        let problem = Problem::new(side).with_queens(start).unwrap();
        let count = |engine| Solver::new().engine(engine).count(&problem).unwrap().boards;
        assert_eq!(
            count(Engine::Fewest),
            count(Engine::Backtrack),
            "side {side}"
        );
    }
}
