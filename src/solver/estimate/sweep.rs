//! Seeded sweeps of partial boards with known counts. `QUEENS_SWEEP_BOARDS` sets the number in each family.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::blocking::tests::measure_blocking;
use super::coverage::{Coverage, CoverageTest};
use super::runs::sum_runs;
use super::strategy::{StrategySelector, Verdict};
use super::sweep_boards::{self, Case, Lattice};
use super::{Estimate, SamplingStrategy, StrategyOptions};
use crate::board::{OpenBoard, Problem, WideBoard};
use crate::engine::fixtures::block_where;
use crate::engine::particles::{Particles, Pilot, PilotParams, PilotStatus, RejectionParams};
use crate::engine::textbook;
use crate::format::Reader;
use crate::search::Cost;
use crate::search::matching::Matching;
use crate::solver::Solver;
use crate::types::Square;
use crate::util::{Random, Watch};

const DRAW_COUNT: usize = 100;
const RUN_COUNT: u64 = 200;
const CONDITIONAL_RUN_COUNT: usize = 10;

/// The modulus, the subboard size, and the number of subboards with fixed queens.
const LATTICE_SHAPES: [(u32, u32, u32); 20] = [
    (11, 5, 0),
    (5, 5, 0),
    (13, 5, 6),
    (7, 5, 0),
    (17, 5, 8),
    (5, 7, 0),
    (11, 5, 3),
    (7, 4, 0),
    (23, 5, 13),
    (5, 8, 0),
    (13, 5, 0),
    (5, 4, 0),
    (11, 7, 5),
    (7, 7, 0),
    (19, 5, 12),
    (11, 4, 0),
    (23, 5, 15),
    (31, 5, 22),
    (47, 5, 37),
    (13, 7, 8),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Finding {
    Exact,
    HeavilyBlocked,
    Rejected,
    Sampled,
    IntervalHolds,
    IntervalMisses,
    /// The sample's chi-square has a probability of under one in a thousand.
    NotUniform,
}

fn get_board_count(default: u64) -> u64 {
    std::env::var("QUEENS_SWEEP_BOARDS").map_or(default, |count| count.parse().unwrap())
}

/// Whether the `observed` draws in each row fit the solution counts. Rare rows are pooled.
fn passes_chi_square(observed: &[f64], solution_counts: &[f64]) -> bool {
    let total: f64 = solution_counts.iter().sum();
    let mut cells = vec![(0.0, 0.0)];
    for (observed, solution_count) in observed.iter().zip(solution_counts) {
        if cells[cells.len() - 1].1 >= 10.0 {
            cells.push((0.0, 0.0));
        }
        let cell = cells.last_mut().unwrap();
        cell.0 += observed;
        cell.1 += solution_count / total * DRAW_COUNT as f64;
    }
    if let Some(last) = cells.pop_if(|last| last.1 < 10.0) {
        let cell = cells.last_mut().unwrap();
        cell.0 += last.0;
        cell.1 += last.1;
    }
    let chi_square: f64 = cells
        .iter()
        .map(|(observed, expected)| (observed - expected).powi(2) / expected)
        .sum();
    // The quantile of Wilson and Hilferty.
    let freedom = (cells.len() - 1).max(1) as f64;
    let variance = 2.0 / (9.0 * freedom);
    chi_square < freedom * (1.0 - variance + 3.1 * variance.sqrt()).powi(3)
}

/// Returns the strategy that the coverage test alone would select, with no exact search and no limit on blocking.
fn select_by_coverage(problem: &Problem) -> SamplingStrategy {
    let solver = &Solver::new();
    let wide = WideBoard::new(problem);
    let matching = Matching::new(&wide, &solver.watch).unwrap().unwrap();
    let board = &matching.usable(&wide);
    let options = StrategyOptions::new(problem);
    let mut selector = StrategySelector::new(solver, problem, board, options).unwrap();
    let open = OpenBoard::of(board);
    match selector.verify_runs(solver, Some(&open), false).unwrap() {
        Verdict::Covered { min_variance } => SamplingStrategy::Verified {
            pilot: selector.pilot,
            min_variance,
        },
        _ => SamplingStrategy::Unverified(selector.pilot),
    }
}

/// `row_counts` has the number of solutions for each row of the case's column.
fn evaluate_strategy(
    strategy: SamplingStrategy,
    case: &Case,
    row_counts: &[f64],
    random: &mut Random,
) -> Vec<Finding> {
    let expected: f64 = row_counts.iter().sum();
    let (pilot, min_variance) = match strategy {
        SamplingStrategy::Exact(all) => {
            assert_eq!(all.solutions as f64, expected);
            return vec![Finding::Exact];
        }
        SamplingStrategy::Unverified(_) if measure_blocking(&case.problem).is_heavy() => {
            return vec![Finding::HeavilyBlocked];
        }
        SamplingStrategy::Unverified(_) => return vec![Finding::Rejected],
        SamplingStrategy::Verified {
            pilot,
            min_variance,
        } => (pilot, min_variance),
    };
    let mut findings = vec![Finding::Sampled];
    let solver = &Solver::new().threads(1);
    let watch = &solver.watch;
    let seed = random.below(usize::MAX) as u64;
    let moments = sum_runs(
        &pilot,
        RUN_COUNT,
        seed,
        &solver.crew().unwrap(),
        watch,
        |_| true,
    );
    let total = Estimate::from_runs(moments, Some(min_variance), solver)
        .boards
        .unwrap();
    findings.extend(total.error.map(|error| {
        match (total.value - expected).abs() <= error + 1e-9 * expected {
            true => Finding::IntervalHolds,
            false => Finding::IntervalMisses,
        }
    }));

    let rejection = RejectionParams::new(&pilot, min_variance);
    let mut run = pilot.particles.create_runner();
    let columns = pilot.particles.columns();
    let step = columns
        .iter()
        .position(|&column| column == case.column)
        .unwrap();
    let mut observed = vec![0.0; row_counts.len()];
    for _ in 0..DRAW_COUNT {
        observed[rejection.draw_solution(&mut run, random, watch).unwrap()[step] as usize] += 1.0;
    }
    findings.extend((!passes_chi_square(&observed, row_counts)).then_some(Finding::NotUniform));
    findings
}

/// The findings for the product's strategy and, on every tenth board, for runs with only the coverage test.
fn evaluate_case(generate: fn(&mut Random) -> Case, seed: u64, index: u64) -> [Vec<Finding>; 2] {
    let random = &mut Random::stream(seed, index);
    let case = generate(random);
    let solver = Solver::new().threads(1);
    let count_with_queen = |row| {
        let problem = case
            .problem
            .clone()
            .with_queens([Square::new(row, case.column)]);
        problem.map_or(0.0, |problem| {
            solver.count_up_to(&problem, u64::MAX).unwrap().boards as f64
        })
    };
    let row_counts: Vec<f64> = (0..case.problem.side()).map(count_with_queen).collect();
    let options = StrategyOptions {
        stores_solutions: true,
        uses_unverified_runs: false,
        ..StrategyOptions::new(&case.problem)
    };
    let product = solver.select_strategy(&case.problem, options).unwrap();
    // The runs take far longer than the exact search on most of these boards.
    let runs_only = index
        .is_multiple_of(10)
        .then(|| select_by_coverage(&case.problem));
    let findings = [Some(product), runs_only].map(|strategy| {
        strategy.map_or(Vec::new(), |strategy| {
            evaluate_strategy(strategy, &case, &row_counts, random)
        })
    });
    println!(
        "board {index}, {} solutions: {findings:?}",
        row_counts.iter().sum::<f64>()
    );
    findings
}

/// Asserts that intervals and samples fail no more often than chance explains, and that few boards are rejected.
fn sweep_family(generate: fn(&mut Random) -> Case, seed: u64) {
    let board_count = get_board_count(5);
    let evaluate = |index| evaluate_case(generate, seed, index);
    let results: Vec<_> = (0..board_count).par_bridge().map(evaluate).collect();
    let [product, runs_only] = [0, 1].map(|mode| {
        let mut counts = BTreeMap::new();
        for &finding in results.iter().flat_map(|findings| &findings[mode]) {
            *counts.entry(finding).or_insert(0) += 1;
        }
        println!("{}: {counts:?}", ["product", "runs only"][mode]);
        move |finding| counts.get(&finding).copied().unwrap_or(0)
    });
    let count_both = |finding| product(finding) + runs_only(finding);
    // Without these two, the next two would hold for a sweep in which every board is exact.
    assert!(count_both(Finding::Sampled) > 0);
    assert!(count_both(Finding::IntervalHolds) > 0);
    assert!(49 * count_both(Finding::IntervalMisses) <= count_both(Finding::IntervalHolds));
    assert!(100 * count_both(Finding::NotUniform) <= count_both(Finding::Sampled));
    assert!(50 * product(Finding::Rejected) <= board_count);
}

#[test]
fn sweep_planted_solutions() {
    sweep_family(sweep_boards::generate_planted_case, 0);
}

#[test]
fn sweep_two_clusters() {
    sweep_family(sweep_boards::generate_two_cluster_case, 1);
}

#[test]
fn sweep_random_boards() {
    sweep_family(sweep_boards::generate_random_case, 2);
}

/// Returns the share of all solutions that the lattice's cluster holds, and the share of the draws that it gets.
///
/// A solution is drawn with a probability proportional to the mean of `min(1, bound / total)` over the runs that
/// find it. So conditional runs measure the bias with far fewer runs than a sample would need.
fn measure_cluster_shares(
    lattice: &Lattice,
    pilot: &Pilot,
    min_variance: f64,
    random: &mut Random,
) -> [f64; 2] {
    let watch = &Watch::new();
    let rejection = RejectionParams::new(pilot, min_variance);
    let measure_acceptance = |_| {
        let solution = lattice.draw_solution(random);
        let result = pilot
            .particles
            .run_conditionally(&solution, rejection.scale, random, watch);
        (rejection.ln_bound - result.unwrap().ln_total)
            .exp()
            .min(1.0)
    };
    let acceptance = (0..CONDITIONAL_RUN_COUNT)
        .map(measure_acceptance)
        .sum::<f64>()
        / CONDITIONAL_RUN_COUNT as f64;
    // In units of the pilot's mean, which includes only the part of the cluster that runs reach.
    let cluster = (lattice.ln_solution_count() - pilot.moments.ln_mean()).exp();
    let remainder = (1.0 - cluster * acceptance).max(0.0);
    [cluster, cluster * acceptance].map(|weight| weight / (weight + remainder))
}

/// Returns whether the board is heavily blocked and, if the runs pass the coverage test, the error in the cluster's share.
fn evaluate_lattice(index: u64) -> (bool, Option<f64>) {
    let (modulus, subboard_size, fixed_count) =
        LATTICE_SHAPES[index as usize % LATTICE_SHAPES.len()];
    let lattice = Lattice::new(modulus, subboard_size, fixed_count);
    let random = &mut Random::stream(3, index);
    let problem = lattice.generate_problem(random);
    let blocking = measure_blocking(&problem);
    let shares = match select_by_coverage(&problem) {
        SamplingStrategy::Verified {
            pilot,
            min_variance,
        } => Some(measure_cluster_shares(
            &lattice,
            &pilot,
            min_variance,
            random,
        )),
        _ => None,
    };
    println!(
        "{modulus} × {subboard_size}, {fixed_count} fixed: {blocking:.3?}, shares {shares:.3?}"
    );
    (
        blocking.is_heavy(),
        shares.map(|[expected, drawn]| expected - drawn),
    )
}

#[test]
fn sweep_lattices() {
    const MAX_SHARE_ERROR: f64 = 0.05;
    let results: Vec<_> = (0..get_board_count(2))
        .par_bridge()
        .map(evaluate_lattice)
        .collect();
    let get_errors = |is_heavily_blocked| {
        let selected = results
            .iter()
            .filter(move |result| result.0 == is_heavily_blocked);
        selected.filter_map(|result| result.1)
    };
    assert!(get_errors(false).max_by(f64::total_cmp).unwrap() < MAX_SHARE_ERROR);
    // The sweep can detect a bias, and the coverage test alone does not prevent one.
    assert!(get_errors(true).any(|error| error > MAX_SHARE_ERROR));
}

/// This board has two solutions. Light runs agree on a total of 1, as they never find the second.
#[test]
fn coverage_test_detects_an_unreached_solution() {
    let text = include_str!("../../../tests/fixtures/two-solutions-40.txt");
    let problem = Reader::new(text.as_bytes()).problem(None).unwrap();
    let solver = &Solver::new();
    let watch = &solver.watch;
    let particles = Particles::light(&WideBoard::new(&problem), solver.backend().unwrap(), watch);
    let mut pilot = Pilot::new(particles.unwrap(), PilotParams::for_rejection(40));
    assert_eq!(pilot.finish(watch), Ok(PilotStatus::Converged));
    let rejection = RejectionParams::new(&pilot, 0.0);
    let mut run = pilot.particles.create_runner();
    let random = &mut Random::new(7);
    let draw = |_| {
        let rows = rejection.draw_solution(&mut run, random, watch).unwrap();
        problem.completed(pilot.particles.columns(), rows)
    };
    let drawn: BTreeSet<Vec<u32>> = (0..DRAW_COUNT).map(draw).collect();
    let solutions = textbook::solutions(&problem);
    assert_eq!([drawn.len(), solutions.len()], [1, 2]);
    for solution in solutions {
        let mut test = CoverageTest::new(solver, &problem, None, Cost(0));
        test.witnesses = vec![solution.clone()];
        let coverage = test.test_runs(&pilot, Cost(0), &mut Cost(0)).unwrap();
        assert_eq!(coverage == Coverage::Failed, !drawn.contains(&solution));
    }
}

/// Belief propagation gives a low probability to many of this board's solutions.
#[test]
fn witnesses_raise_the_variance_limit_when_the_central_quarter_is_blocked() {
    let is_central = |line| (25..75).contains(&line);
    let problem = block_where(100, |square| {
        is_central(square.row) && is_central(square.column)
    });
    let strategy = Solver::new().select_strategy(&problem, StrategyOptions::new(&problem));
    assert!(
        matches!(strategy, Ok(SamplingStrategy::Verified { min_variance, .. }) if min_variance > 0.25)
    );
}
