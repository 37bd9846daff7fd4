//! Every engine and kernel, through the library, against published values and the textbook search.

use std::ops::ControlFlow;

use crate::common::{COUNTS, UNIQUE};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queens::{Board, Engine, Error, Kernel, Listing, Order, Problem, Solver, Square};
use sha2::{Digest, Sha256};

fn on_every_kernel(engine: Engine) -> impl Iterator<Item = Solver> {
    Kernel::available().map(move |kernel| Solver::new().engine(engine).kernel(kernel))
}

fn list(solver: &Solver, problem: &Problem, listing: Listing) -> Vec<Board> {
    let mut boards = Vec::new();
    let keep = |board: &Board| {
        boards.push(board.clone());
        ControlFlow::Continue(())
    };
    solver.list(problem, listing, keep).unwrap();
    boards
}

/// Checks by the definition, with none of the library's help.
#[track_caller]
fn assert_solves(problem: &Problem, board: &Board) {
    let side = problem.side() as usize;
    let mut taken = vec![[false; 4]; 2 * side];
    for Square { row, column } in board.squares() {
        let row = row as usize;
        let column = column as usize;
        assert!(row < side && column < side);
        for (family, line) in [row, column, row + column, row + side - column]
            .into_iter()
            .enumerate()
        {
            assert!(
                !std::mem::replace(&mut taken[line][family], true),
                "an attack on a board of {side}"
            );
        }
    }
    assert_eq!(board.side(), problem.side());
    assert_eq!(
        board
            .squares()
            .filter(|&square| problem.has_queen(square))
            .count(),
        problem.queens().len()
    );
    assert!(!board.squares().any(|square| problem.is_blocked(square)));
}

fn board(side: u32, queens: &[(u32, u32)], blocked: &[(u32, u32)]) -> Problem {
    let squares = |pairs: &[(u32, u32)]| {
        pairs
            .iter()
            .map(|&(row, column)| Square::new(row, column))
            .collect::<Vec<_>>()
    };
    Problem::new(side)
        .with_queens(squares(queens))
        .unwrap()
        .with_blocked(squares(blocked))
        .unwrap()
}

#[test]
fn counts_match_the_published_ones() {
    let plain = [
        (Engine::Textbook, 12),
        (Engine::Backtrack, 15),
        (Engine::Auto, 16),
    ];
    let plain = plain.map(|(engine, most)| (Solver::new().engine(engine), most));
    for (solver, most) in on_every_kernel(Engine::Split)
        .map(|solver| (solver, 16))
        .chain(plain)
    {
        for n in 0..=most {
            let count = solver.count(&Problem::new(n as u32)).unwrap();
            assert_eq!(
                (count.boards, count.unique),
                (COUNTS[n], Some(UNIQUE[n])),
                "N = {n}, {solver:?}"
            );
        }
    }
}

#[test]
fn first_boards_to_61_are_the_published_table() {
    for solver in on_every_kernel(Engine::Triangles).chain([Solver::new().threads(64)]) {
        let positions = (1..=61).flat_map(|n| match solver.first(&Problem::new(n)).unwrap() {
            Some(board) => board.positions().map(|position| position + 1).collect(),
            None => vec![0; n as usize],
        });
        let b_file: String = (1..)
            .zip(positions)
            .map(|(index, value)| format!("{index} {value}\n"))
            .collect();
        let digest: String = Sha256::digest(b_file)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        assert_eq!(
            digest, "883c716b48815b2f8f9edcd10d033d7d4800267083f60bffd3b837be03fe4d2c",
            "{solver:?}"
        );
    }
}

#[test]
fn first_boards_past_the_table_are_those_in_the_results() {
    let rows = include_str!("../../results/first-boards.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>());
    for row in rows {
        let n = row[0].parse().unwrap();
        let line = row[row.len() - 1];
        assert_eq!(
            queens::Reader::new(line.as_bytes())
                .problem(Some(n))
                .unwrap()
                .fault(),
            None
        );
        if n <= 66 || [78, 98, 109, 110].contains(&n) {
            assert_eq!(queens::first(n).unwrap().unwrap().to_string(), line);
        }
    }
}

#[test]
fn all_engines_agree_on_the_first_board_on_any_number_of_threads() {
    for (engine, most) in [
        (Engine::Textbook, 19),
        (Engine::Backtrack, 29),
        (Engine::Fewest, 29),
    ] {
        for (n, threads) in (0..=most).zip([1, 3, 64].into_iter().cycle()) {
            let first = Solver::new()
                .engine(engine)
                .threads(threads)
                .first(&Problem::new(n))
                .unwrap();
            assert_eq!(first, queens::first(n).unwrap(), "N = {n}, {engine}");
        }
    }
}

#[test]
fn solving_gives_the_first_board_to_64_and_a_valid_one_above() {
    assert_eq!(queens::solve(64).unwrap(), queens::first(64).unwrap());
    for n in (0..400).chain(999_994..1_000_001) {
        let problem = Problem::new(n);
        let built = Solver::new()
            .engine(Engine::Construct)
            .solve(&problem)
            .unwrap();
        assert_eq!(built.is_none(), n == 2 || n == 3);
        built
            .iter()
            .for_each(|board| assert_solves(&problem, board));
        assert!(n <= 64 || queens::solve(n).unwrap() == built);
    }
}

#[test]
fn lists_match_the_textbook() {
    for (n, threads) in (0..=11).zip([1, 2, 64].into_iter().cycle()) {
        for unique in [false, true] {
            let problem = Problem::new(n);
            let listing = Listing {
                unique,
                limit: None,
            };
            let expected = list(&Solver::new().engine(Engine::Textbook), &problem, listing);
            assert_eq!(
                expected.len() as u128,
                if unique {
                    UNIQUE[n as usize]
                } else {
                    COUNTS[n as usize]
                }
            );
            for solver in
                on_every_kernel(Engine::Lanes).chain([Solver::new().engine(Engine::Backtrack)])
            {
                let solver = solver.threads(threads);
                assert_eq!(list(&solver, &problem, listing), expected);
                let start = list(
                    &solver,
                    &problem,
                    Listing {
                        unique,
                        limit: Some(3),
                    },
                );
                assert_eq!(start, expected[..expected.len().min(3)]);
            }
        }
    }
}

#[test]
fn long_lists_start_alike_in_lanes_and_by_backtracking() {
    for n in [14, 16, 17, 19, 22, 25] {
        let problem = Problem::new(n);
        let listing = Listing {
            unique: false,
            limit: Some(3000),
        };
        let expected = list(&Solver::new().engine(Engine::Backtrack), &problem, listing);
        on_every_kernel(Engine::Lanes)
            .for_each(|solver| assert_eq!(list(&solver, &problem, listing), expected));
    }
}

#[test]
fn boards_that_people_bring_have_their_known_counts() {
    let cases = [
        (board(8, &[], &[(2, 2), (5, 5), (5, 6), (6, 3)]), 65),
        (board(4, &[], &[(0, 1)]), 1),
        (board(8, &[(0, 0)], &[]), 4),
        (board(8, &[(4, 1), (3, 3)], &[]), 2),
        (board(6, &[(0, 0)], &[]), 0),
        (board(4, &[], &[(2, 0), (2, 1), (2, 2), (2, 3)]), 0),
        (board(8, &[(1, 1), (4, 4)], &[]), 0),
    ];
    for (problem, boards) in cases {
        for engine in [
            Engine::Auto,
            Engine::Textbook,
            Engine::Backtrack,
            Engine::Split,
        ] {
            let count = Solver::new().engine(engine).count(&problem).unwrap();
            assert_eq!(
                (count.boards, count.unique),
                (boards, None),
                "{engine}, {problem:?}"
            );
        }
    }
}

#[test]
fn a_large_board_with_holes_keeps_the_colour_split() {
    let counts = [Engine::Auto, Engine::Backtrack].map(|engine| {
        Solver::new()
            .engine(engine)
            .count(&board(14, &[], &[(0, 1), (5, 9), (7, 7)]))
            .unwrap()
    });
    assert_eq!(
        (counts[0].engine, counts[0].boards),
        (Engine::Split, counts[1].boards)
    );
}

#[test]
fn a_large_side_with_few_queens_left_is_counted_listed_and_solved() {
    let whole = queens::solve(5000).unwrap().unwrap();
    let problem = Problem::new(5000)
        .with_queens(whole.squares().filter(|square| square.column % 334 != 7))
        .unwrap();
    let boards = list(&Solver::new(), &problem, Listing::default());
    assert_eq!(
        (
            problem.queens_left(),
            Solver::new().count(&problem).unwrap().boards
        ),
        (15, boards.len() as u128)
    );
    assert!(boards.contains(&whole));
    boards
        .iter()
        .take(20)
        .for_each(|board| assert_solves(&problem, board));
    assert_eq!(
        Solver::new()
            .engine(Engine::Fewest)
            .first(&problem)
            .unwrap()
            .as_ref(),
        boards.first()
    );
}

#[test]
fn random_boards_are_valid_and_fixed_by_their_seed() {
    for (n, seed) in (0..40)
        .chain([1000, 100_000])
        .flat_map(|n| (0..8).map(move |seed| (n, seed)))
    {
        let board = Solver::new().random(&Problem::new(n), seed).unwrap();
        assert_eq!(board.is_none(), n == 2 || n == 3);
        board
            .iter()
            .for_each(|board| assert_solves(&Problem::new(n), board));
    }
    let line = |seed| {
        Solver::new()
            .random(&Problem::new(12), seed)
            .unwrap()
            .unwrap()
            .to_string()
    };
    assert_eq!(line(7), "6 10 5 1 9 4 2 7 12 3 11 8");
    assert_ne!(line(7), line(8));
}

#[test]
fn local_search_completes_a_large_board_and_says_no_only_with_proof() {
    let fixed = Solver::new()
        .random(&Problem::new(100_000), 1)
        .unwrap()
        .unwrap();
    let problem = Problem::new(100_000)
        .with_queens(fixed.squares().step_by(1000))
        .unwrap();
    assert_solves(&problem, &Solver::new().solve(&problem).unwrap().unwrap());

    let row = |row, from| (from..200).map(move |column| Square::new(row, column));
    assert_eq!(
        Solver::new()
            .solve(&Problem::new(200).with_blocked(row(5, 0)).unwrap())
            .unwrap(),
        None
    );
    let crowded = Problem::new(200)
        .with_blocked([5, 50, 90].into_iter().flat_map(|r| row(r, 2)))
        .unwrap();
    assert_eq!(
        Solver::new().solve(&crowded).unwrap(),
        None,
        "three rows have two columns between them"
    );
    // Two rows with two columns between them, on which their queens would share a diagonal.
    let knotted = Problem::new(200)
        .with_blocked([5, 6].into_iter().flat_map(|r| row(r, 2)))
        .unwrap();
    assert!(matches!(
        Solver::new().solve(&knotted),
        Err(Error::Undecided { queens_left: 200 })
    ));
}

#[test]
fn hard_blocked_boards_get_the_same_answer_everywhere() {
    let mut answers = [0; 2];
    for (seed, side) in (0..24).zip([22, 24, 26].into_iter().cycle()) {
        let shuffles = (0..5 + seed % 8).map(|round| {
            Solver::new()
                .random(&Problem::new(side), 20 * seed + round)
                .unwrap()
                .unwrap()
        });
        let free: Vec<Vec<u32>> = shuffles
            .map(|board| board.positions().map(|row| (row * 7 + 3) % side).collect())
            .collect();
        let squares = (0..side * side).map(|square| Square::new(square / side, square % side));
        let is_blocked = |square: &Square| {
            free.iter()
                .all(|rows| rows[square.column as usize] != square.row)
        };
        let problem = Problem::new(side)
            .with_blocked(squares.filter(is_blocked))
            .unwrap();

        let first = Solver::new()
            .engine(Engine::Backtrack)
            .first(&problem)
            .unwrap();
        assert_eq!(Solver::new().first(&problem).unwrap(), first);
        let any = Solver::new().threads(1).solve(&problem).unwrap();
        assert_eq!(any.is_some(), first.is_some());
        any.iter().for_each(|board| assert_solves(&problem, board));
        on_every_kernel(Engine::Auto)
            .for_each(|solver| assert_eq!(solver.threads(5).solve(&problem).unwrap(), any));
        answers[usize::from(any.is_some())] += 1;
    }
    assert!(answers.iter().all(|&boards| boards > 0), "{answers:?}");
}

#[test]
fn the_exact_search_takes_lines_of_every_length() {
    for side in [15, 16, 17, 31, 32, 33, 64, 127, 128] {
        let problem = board(side, &[], &[(1, 0)]);
        on_every_kernel(Engine::Fewest)
            .for_each(|solver| assert_solves(&problem, &solver.solve(&problem).unwrap().unwrap()));
    }
}

fn partial_board() -> impl Strategy<Value = Problem> {
    (1_u32..=10).prop_flat_map(|side| {
        let squares = |most| prop::collection::vec((0..side, 0..side), 0..most);
        (squares(3), squares(2 * side as usize)).prop_map(move |(queens, mut blocked)| {
            blocked.retain(|square| !queens.contains(square));
            board(side, &queens, &blocked)
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_job_on_a_partial_board_matches_the_textbook(problem in partial_board(), by_rows: bool, seed: u64) {
        let solver = |engine| Solver::new().engine(engine).threads(2).order(if by_rows { Order::Rows } else { Order::Columns });
        let expected = list(&solver(Engine::Textbook), &problem, Listing::default());
        expected.iter().for_each(|board| assert_solves(&problem, board));
        for engine in [Engine::Backtrack, Engine::Lanes] {
            prop_assert_eq!(&list(&solver(engine), &problem, Listing::default()), &expected);
        }
        for engine in [Engine::Textbook, Engine::Backtrack, Engine::Split] {
            prop_assert_eq!(solver(engine).count(&problem)?.boards, expected.len() as u128);
        }
        for engine in [Engine::Textbook, Engine::Backtrack, Engine::Triangles, Engine::Fewest] {
            prop_assert_eq!(solver(engine).first(&problem)?, expected.first().cloned());
        }
        let random = solver(Engine::Auto).random(&problem, seed)?;
        prop_assert!(random.map_or(expected.is_empty(), |board| expected.contains(&board)));
    }
}
