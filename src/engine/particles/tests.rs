//! Runs and their samples, compared with exact counts and lists.

use std::collections::HashMap;

use super::*;
use crate::board::{Problem, WideBoard};
use crate::engine::backtrack::Backtrack;
use crate::engine::fixtures::{random_square, shuffled_solution};
use crate::engine::split::{Method, Split};
use crate::engine::textbook;
use crate::scheme::split::{Slicing, SplitUnits};
use crate::search::{Cost, CountingEngine};
use crate::types::Square;
use crate::util::{Moments, Random, Watch};

fn create_light_particles(problem: &Problem) -> Particles {
    Particles::light(
        &WideBoard::new(problem),
        Backend::available()[0],
        &Watch::new(),
    )
    .unwrap()
}

/// The particles that only larger boards get.
fn create_guided_particles(problem: &Problem) -> Particles {
    Particles::by_columns(Guided::<2>::new(&WideBoard::new(problem), &Watch::new()).unwrap())
}

/// Belief-guided particles are left out: on a small board, they find every solution in each run.
fn create_both_particles(problem: &Problem) -> [Particles; 2] {
    [create_light_particles, create_guided_particles].map(|create| create(problem))
}

fn run_pilot(particles: Particles) -> (RejectionParams, Particles) {
    let params = PilotParams::for_rejection(particles.columns().len());
    let mut pilot = Pilot::new(particles, params);
    assert_eq!(pilot.finish(&Watch::new()), Ok(PilotStatus::Converged));
    (RejectionParams::new(&pilot, 0.0), pilot.particles)
}

fn run_once(run: &mut Runner, scale: usize, random: &mut Random) -> RunResult {
    run(RunRequest {
        scale,
        witness: None,
        random,
        watch: &Watch::new(),
    })
    .unwrap()
}

fn generate_partial_problem(
    random: &mut Random,
    board_size: u32,
    queen_count: usize,
    blocked_count: usize,
) -> Problem {
    let mut queens = shuffled_solution(random, board_size);
    let blocked: Vec<Square> = (0..blocked_count)
        .map(|_| random_square(random, board_size))
        .filter(|square| !queens.contains(square))
        .collect();
    Problem::from_parts(board_size, queens.split_off(queen_count), blocked).unwrap()
}

fn count_solutions(problem: &Problem) -> f64 {
    Backtrack::new(&OpenBoard::new(problem))
        .count(&[], &Watch::new())
        .unwrap() as f64
}

fn draw_solutions(problem: &Problem, particles: Particles, count: usize) -> Vec<Vec<u32>> {
    let watch = Watch::new();
    let mut random = Random::new(1);
    let (rejection, particles) = run_pilot(particles);
    let mut run = particles.create_runner();
    let draw = |_| {
        let rows = rejection
            .draw_solution(&mut run, &mut random, &watch)
            .unwrap();
        problem.completed(particles.columns(), rows)
    };
    (0..count).map(draw).collect()
}

/// Fails if chi-square is more than four of its standard deviations too large.
fn assert_fits(cells: impl Iterator<Item = (f64, f64)>, problem: &Problem) {
    let terms: Vec<f64> = cells
        .map(|(observed, expected)| (observed - expected).powi(2) / expected)
        .collect();
    let chi_square = terms.iter().sum::<f64>();
    let freedom = terms.len() as f64 - 1.0;
    println!(
        "size {}: chi-square {chi_square:.0} on {freedom} degrees of freedom",
        problem.side()
    );
    assert!(
        chi_square < freedom + 4.0 * (2.0 * freedom).sqrt() + 2.0,
        "{chi_square} on {freedom} for {problem:?}"
    );
}

fn assert_uniform(problem: &Problem, draws_per_solution: usize) {
    let solutions = textbook::solutions(problem);
    for particles in create_both_particles(problem) {
        let mut observed: HashMap<Vec<u32>, f64> = solutions
            .iter()
            .map(|solution| (solution.clone(), 0.0))
            .collect();
        draw_solutions(problem, particles, draws_per_solution * solutions.len())
            .into_iter()
            .for_each(|solution| *observed.get_mut(&solution).unwrap() += 1.0);
        assert_fits(
            observed
                .into_values()
                .map(|observed| (observed, draws_per_solution as f64)),
            problem,
        );
    }
}

/// Returns the fraction of confidence intervals that contain the exact count.
fn measure_coverage(problems: &[(Problem, f64)], estimates: u64) -> f64 {
    let mut hit_count = 0;
    let mut interval_count = 0;
    for (problem, expected) in problems {
        let (rejection, particles) = run_pilot(create_light_particles(problem));
        let mut run = particles.create_runner();
        let scale = rejection.scale.div_ceil(8);
        for seed in 0..estimates {
            let mut random = Random::new(seed);
            let totals =
                (0..150).map(|_| Moments::of(run_once(&mut run, scale, &mut random).ln_total));
            let moments = totals.fold(Moments::default(), Moments::plus);
            if let Some(error) = moments.relative_error() {
                hit_count += u32::from(
                    (expected / moments.ln_mean().exp() - 1.0).abs() <= 3.0 * error + 1e-9,
                );
                interval_count += 1;
            }
        }
    }
    println!("{hit_count} of {interval_count} confidence intervals contain the exact count");
    assert!(f64::from(interval_count) > 0.9 * (problems.len() as u64 * estimates) as f64);
    f64::from(hit_count) / f64::from(interval_count)
}

fn list_known_counts() -> Vec<(Problem, f64)> {
    let mut random = Random::new(2);
    let partial = [(14, 12, 20), (40, 15, 0), (100, 14, 500)].map(
        |(board_size, queen_count, blocked_count)| {
            generate_partial_problem(&mut random, board_size, queen_count, blocked_count)
        },
    );
    let empty = [
        (12, 14_200.0),
        (20, 39_029_188_884.0),
        (27, 234_907_967_154_122_528.0),
    ];
    partial
        .into_iter()
        .map(|problem| (problem.clone(), count_solutions(&problem)))
        .chain(empty.map(|(n, solutions)| (Problem::new(n), solutions)))
        .collect()
}

#[test]
fn confidence_interval_contains_the_exact_count() {
    assert!(measure_coverage(&list_known_counts(), 35) >= 0.98);
}

#[test]
fn guided_runs_average_to_known_counts() {
    for (problem, expected) in list_known_counts() {
        let guided = create_guided_particles(&problem);
        let mut random = Random::new(3);
        let mut run = guided.create_runner();
        let totals = (0..1600).map(|_| Moments::of(run_once(&mut run, 160, &mut random).ln_total));
        let moments = totals.fold(Moments::default(), Moments::plus);
        let error = moments.relative_error().unwrap();
        let deviation = expected / moments.ln_mean().exp() - 1.0;
        assert!(
            error < 0.06 && deviation.abs() < 3.5 * error,
            "size {}: {deviation} ± {error}",
            problem.side()
        );
    }
}

#[test]
fn every_solution_is_drawn_equally_often() {
    let mut random = Random::new(4);
    for problem in [
        Problem::new(8),
        Problem::new(9),
        generate_partial_problem(&mut random, 12, 10, 8),
        generate_partial_problem(&mut random, 70, 11, 0),
    ] {
        assert_uniform(&problem, 15);
    }
}

#[test]
fn runs_give_valid_solutions_at_every_word_count() {
    let mut random = Random::new(5);
    let empty = [33, 64, 65, 128, 129, 257].map(Problem::new);
    for problem in empty.into_iter().chain([
        generate_partial_problem(&mut random, 1024, 40, 9000),
        generate_partial_problem(&mut random, 3000, 36, 0),
    ]) {
        let particles = create_light_particles(&problem);
        let mut run = particles.create_runner();
        let rows = (0..100)
            .find_map(|_| run_once(&mut run, 30, &mut random).rows)
            .unwrap();
        let queens = (0..)
            .zip(problem.completed(particles.columns(), rows))
            .map(|(column, row)| Square::new(row, column));
        assert_eq!(problem.with_queens(queens).unwrap().fault(), None);
    }
}

#[test]
#[ignore = "takes half a minute"]
fn large_samples_are_uniform_and_intervals_are_calibrated() {
    assert!(measure_coverage(&list_known_counts(), 100) >= 0.98);
    [10, 11]
        .into_iter()
        .for_each(|n| assert_uniform(&Problem::new(n), 20));

    // The queen of one column, against the exact counts with it fixed.
    let problem = Problem::new(18);
    let total = 666_090_624.0;
    let with_queen = |row| {
        let fixed = problem.clone().with_queens([Square::new(row, 2)]).unwrap();
        let units = SplitUnits::new(&fixed, &OpenBoard::new(&fixed), Slicing::Fine);
        let unit_count = units.count();
        let split = Split::new(units.into(), Backend::available()[0], Method::SEARCH);
        let mut count = split.create_counter();
        (0..unit_count)
            .map(|unit| count(unit, &Watch::new()).unwrap() as f64)
            .sum::<f64>()
    };
    let exact: Vec<f64> = (0..9).map(with_queen).collect();
    for particles in create_both_particles(&problem) {
        let mut observed = [0.0; 18];
        draw_solutions(&problem, particles, 20_000)
            .into_iter()
            .for_each(|solution| observed[solution[2] as usize] += 1.0);
        assert_fits(
            (0..18).map(|row| (observed[row], 20_000.0 * exact[row.min(17 - row)] / total)),
            &problem,
        );
    }
}

/// The excess over the rejection bound limits the error in any event's probability.
#[test]
#[ignore = "takes over a minute"]
fn under_one_percent_of_the_total_exceeds_the_rejection_bound() {
    for (n, runs) in [
        (17, 20_000),
        (30, 10_000),
        (50, 5_000),
        (100, 2_000),
        (170, 500),
        (300, 300),
        (1000, 60),
    ] {
        let (rejection, particles) = run_pilot(create_light_particles(&Problem::new(n)));
        let mut random = Random::new(6);
        let mut run = particles.create_runner();
        let totals: Vec<f64> = (0..runs)
            .map(|_| {
                (run_once(&mut run, rejection.scale, &mut random).ln_total - rejection.ln_bound)
                    .exp()
            })
            .collect();
        let excess = totals
            .iter()
            .map(|total| (total - 1.0).max(0.0))
            .sum::<f64>()
            / totals.iter().sum::<f64>();
        println!(
            "N = {n}: scale {}, {runs} runs, {:.3}% above the bound",
            rejection.scale,
            100.0 * excess
        );
        assert!(excess < 0.01);
    }
}

#[test]
fn paused_pilot_resumes_to_the_same_result() {
    let problem = Problem::new(40);
    let (expected, particles) = run_pilot(create_light_particles(&problem));
    let mut pilot = Pilot::new(particles, PilotParams::for_rejection(40));
    let watch = &Watch::new();
    let mut work_budget = Cost::micros(500);
    assert_eq!(
        pilot.advance(&mut work_budget, watch),
        Ok(PilotStatus::Paused)
    );
    assert!(work_budget < Cost::micros(500));
    assert_eq!(pilot.finish(watch), Ok(PilotStatus::Converged));
    let resumed = RejectionParams::new(&pilot, 0.0);
    assert_eq!(
        (resumed.scale, resumed.ln_bound),
        (expected.scale, expected.ln_bound)
    );
}
