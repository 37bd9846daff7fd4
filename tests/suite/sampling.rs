//! Estimates and samples, through the public interface. The method itself is tested beside its code.

use std::collections::HashMap;
use std::time::Duration;

use queens::{Board, Error, Fairness, Kernel, Order, Problem, Solver, Square};
use serde_json::Value;

use crate::common::{Dice, User, blocked_where, start_of_solution};

fn run_estimate(arguments: &str) -> Value {
    serde_json::from_str(
        &User::new()
            .queens(&format!("count --estimate -f json {arguments}"), "")
            .ok(),
    )
    .unwrap()
}

#[test]
fn estimates_agree_with_known_totals_within_a_small_error() {
    // The last is Zhang and Ma's estimate, which is far closer than this one.
    for (n, log10) in [
        (24, 227_514_171_973_736_f64.log10()),
        (27, 234_907_967_154_122_528_f64.log10()),
        (100, 117.3788),
    ] {
        // An interval of three standard errors misses once in 370 times, so one seed of two may.
        let guess = |seed| {
            let estimate = Solver::new().estimate_by_runs(&Problem::new(n), 500, seed);
            let log10 = estimate.unwrap().log10_boards.unwrap();
            assert!(log10.error.unwrap() < 0.05);
            log10
        };
        assert!(
            (0..2)
                .map(guess)
                .any(|guess| (guess.value - log10).abs() <= guess.error.unwrap()),
            "N = {n}"
        );
    }
}

#[test]
fn estimate_has_a_time_up_to_32_and_a_logarithm_at_any_size() {
    let small = run_estimate("23 --runs 10");
    let large = run_estimate("300 --runs 30 --seed 3");
    assert!(
        small["expected_seconds"]["value"].as_f64() > Some(1.0) && small["exact"] == false,
        "{small}"
    );
    assert!(
        large["expected_seconds"].is_null() && large["expected_solutions"].is_null(),
        "{large}"
    );
    assert!(
        (488.0..495.0).contains(&large["log10_solutions"]["value"].as_f64().unwrap()),
        "{large}"
    );
    User::new()
        .queens("count 1001 --estimate", "")
        .assert_refused("at most 1000");
    User::new()
        .queens("count 8 --seconds 1", "")
        .assert_refused("--estimate");
}

#[test]
fn fast_count_is_exact_and_reported_as_exact() {
    assert!(
        User::new()
            .queens("count 6 --estimate --unique", "")
            .ok()
            .starts_with("exact total: 1\n")
    );
    assert_eq!(run_estimate("14 --seconds 60")["solutions"], "365596");
    let blocked_row = blocked_where(60, |row, _| row == 7);
    assert_eq!(
        Solver::new()
            .estimate(&blocked_row, Duration::from_secs(60))
            .unwrap()
            .exact
            .unwrap()
            .boards,
        0
    );
}

/// One solution, and too few other free squares for many more.
fn plant_solution(board_size: u32, percent_free: usize) -> Problem {
    let solution = start_of_solution(board_size, board_size as usize, 1);
    let mut dice = Dice::new(2);
    blocked_where(board_size, |row, column| {
        !solution.has_queen(Square::new(row, column)) && dice.below(100) >= percent_free
    })
}

#[test]
fn sparse_board_is_enumerated_exactly() {
    let problem = plant_solution(60, 10);
    let estimate = Solver::new().estimate_by_runs(&problem, 10, 0).unwrap();
    assert!(
        estimate.exact.is_some_and(|count| count.boards > 0),
        "{estimate:?}"
    );
    let mut solutions = Solver::new().sample(&problem, 2, 0).unwrap();
    assert_eq!(solutions.fairness(), Fairness::Exact);
    assert_solves(&problem, &solutions.next().unwrap());
}

#[test]
fn small_board_is_sampled_exactly_uniformly() {
    let solutions = Solver::new().sample(&Problem::new(8), 46_000, 1).unwrap();
    assert_eq!(solutions.fairness(), Fairness::Exact);
    let mut observed: HashMap<String, f64> = HashMap::new();
    solutions.for_each(|board| *observed.entry(board.to_string()).or_default() += 1.0);
    let chi_square: f64 = observed
        .values()
        .map(|count| (count - 500.0).powi(2) / 500.0)
        .sum();
    assert!(observed.len() == 92 && chi_square < 140.0, "{chi_square}");
}

#[test]
fn seed_gives_the_same_sample_everywhere_and_a_longer_sample_extends_it() {
    for problem in [
        Problem::new(12),
        Problem::new(20),
        Problem::new(40),
        start_of_solution(2000, 1976, 1),
    ] {
        let sample = |solver: Solver, count, seed| {
            solver
                .order(Order::Rows)
                .sample(&problem, count, seed)
                .unwrap()
                .collect::<Vec<Board>>()
        };
        let long = sample(Solver::new().threads(1), 60, 5);
        long.iter()
            .for_each(|solution| assert_solves(&problem, solution));
        assert_eq!(
            sample(Solver::new().threads(3).kernel(Kernel::Portable), 45, 5),
            long[..45]
        );
        assert_ne!(sample(Solver::new(), 5, 6), long[..5]);
    }
    let pinned = |n| User::new().queens(&format!("sample {n} --seed 1"), "").ok();
    assert_eq!(
        [12, 20, 40, 200].map(pinned).concat(),
        include_str!("../fixtures/samples-seed-1.txt")
    );
}

#[test]
fn command_prints_its_seed_and_writes_every_format() {
    let user = User::new();
    let ran = user.queens("sample 9 --count 3", "");
    let seed = ran.err.trim().strip_prefix("seed: ").unwrap();
    assert_eq!(
        user.queens(&format!("sample 9 --count 3 --seed {seed}"), "")
            .ok(),
        ran.out
    );
    for format in ["matrix", "grid", "squares", "json", "chess"] {
        let solutions = user
            .queens(&format!("sample 9 --count 3 --seed 1 -f {format}"), "")
            .ok();
        assert_eq!(user.queens("check", &solutions).ok(), "valid\n".repeat(3));
    }
    assert_eq!(user.queens("sample 3 --seed 1 -f matrix", "").ok(), "-1\n");
    user.queens("sample 50 --count 100000 --seed 1 -f svg", "")
        .assert_refused("at most 5000");
    user.queens("sample 1001", "")
        .assert_refused("at most 1000");
}

#[test]
fn estimate_by_runs_is_the_same_on_any_threads_and_kernel() {
    let mut dice = Dice::new(3);
    for problem in [
        Problem::new(60),
        blocked_where(50, |_, _| dice.below(2) == 0),
    ] {
        let total = |solver: Solver| solver.estimate_by_runs(&problem, 70, 9).unwrap();
        let one = total(Solver::new().threads(1));
        let three = total(Solver::new().threads(3).kernel(Kernel::Portable));
        assert_eq!((one.log10_boards, one.samples), (three.log10_boards, 70));
        assert!(one.log10_boards.unwrap().error.is_some());
    }
    assert_eq!(run_estimate("40 --runs 50")["samples"], 50);
    User::new()
        .queens("count 40 --estimate --runs 5 --seconds 1", "")
        .assert_refused("--seconds");
}

fn assert_solves(problem: &Problem, solution: &Board) {
    let completed = problem.clone().with_queens(solution.squares()).unwrap();
    assert_eq!(completed.fault(), None);
}

#[test]
fn ordinary_blocked_boards_are_sampled() {
    let mut dice = Dice::new(4);
    let is_outer = |line: u32| !(20..80).contains(&line);
    let square_offset = |line: u32| (f64::from(line) - 23.5).powi(2);
    for problem in [
        blocked_where(100, |_, _| dice.below(2) == 0),
        blocked_where(100, |row, column| is_outer(row) && is_outer(column)),
        blocked_where(48, |row, column| {
            square_offset(row) + square_offset(column) < 207.0
        }),
    ] {
        let mut solutions = Solver::new().sample(&problem, 1, 1).unwrap();
        assert_eq!(solutions.fairness(), Fairness::Nearly);
        assert_solves(&problem, &solutions.next().unwrap());
    }
}

/// The squares with row ≡ 3 × column (mod 11) are 11 independent boards of size 5, a cluster that runs miss.
#[test]
fn lattice_with_random_extra_squares_is_rejected() {
    let mut dice = Dice::new(5);
    let problem = blocked_where(55, |row, column| {
        row % 11 != 3 * column % 11 && dice.below(10) > 0
    });
    assert!(matches!(
        Solver::new().sample(&problem, 1, 1),
        Err(Error::NoFairSample)
    ));
}

/// It has far too many solutions to enumerate.
fn generate_heavily_blocked_board() -> Problem {
    let mut dice = Dice::new(6);
    blocked_where(50, |_, _| dice.below(10) < 7)
}

#[test]
fn approximate_sample_reports_its_fairness() {
    let problem = generate_heavily_blocked_board();
    let mut solutions = Solver::new().sample_approximate(&problem, 1, 1).unwrap();
    assert_eq!(solutions.fairness(), Fairness::Approximate);
    assert_solves(&problem, &solutions.next().unwrap());
}

#[test]
fn approximate_option_applies_only_to_a_rejected_board() {
    let user = User::new();
    let board = serde_json::to_string(&generate_heavily_blocked_board()).unwrap();
    user.queens("sample --board - --seed 1", &board)
        .assert_refused("a uniform sample is not possible");
    let solution = user
        .queens("sample --board - --seed 1 --approximate", &board)
        .ok();
    assert_eq!(user.queens("check", &solution).ok(), "valid\n");
    assert_eq!(
        user.queens("sample 20 --seed 1 --approximate", "").ok(),
        user.queens("sample 20 --seed 1", "").ok()
    );
}

#[test]
fn heavily_blocked_board_has_a_lower_bound_and_no_error() {
    let board = serde_json::to_string(&generate_heavily_blocked_board()).unwrap();
    let output = User::new()
        .queens("count --board - --estimate --runs 30 -f json", &board)
        .ok();
    let estimate: Value = serde_json::from_str(&output).unwrap();
    let total = &estimate["expected_solutions"];
    let ratio = total["value"].as_f64().unwrap() / estimate["lower_bound"].as_f64().unwrap();
    assert!(
        total["error"].is_null() && ratio.round() == 100.0,
        "{estimate}"
    );
    assert!(run_estimate("40 --runs 200")["lower_bound"].is_null());
}

/// No machine can finish one run of this size in a millisecond, so any result would come from overrunning.
#[test]
fn estimate_cancels_its_work_at_the_time_limit() {
    let estimate = Solver::new().estimate(&Problem::new(1000), Duration::from_millis(1));
    let estimate = estimate.unwrap();
    assert_eq!((estimate.samples, estimate.log10_boards), (0, None));
    assert_eq!(estimate.log10_lower_bound, Some(f64::NEG_INFINITY));
}
