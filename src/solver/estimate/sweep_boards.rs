//! Seeded families of partial boards for the [sweep](super::sweep).

use std::collections::BTreeSet;

use crate::board::{Problem, WideBoard};
use crate::engine::fixtures::{block_where, random_square, shuffled_solution};
use crate::engine::particles::{Particles, RunRequest};
use crate::engine::textbook;
use crate::types::Square;
use crate::util::{Random, Watch};

/// A problem whose solutions can be counted, and a column in which they are known or likely to differ.
pub struct Case {
    pub problem: Problem,
    pub column: u32,
}

fn draw_board_size(random: &mut Random) -> u32 {
    20 + random.below(45) as u32
}

/// Two or three solutions, and a few random squares for each line.
pub fn generate_planted_case(random: &mut Random) -> Case {
    let board_size = draw_board_size(random);
    let solutions = (0..2 + random.below(2)).map(|_| shuffled_solution(random, board_size));
    let solutions: Vec<_> = solutions.collect();
    let extra_count = board_size as usize * (1 + random.below(3));
    build_sparse_case(&solutions, BTreeSet::new(), extra_count, random)
}

/// Two clusters, each made of the squares that a walk of row swaps visits.
pub fn generate_two_cluster_case(random: &mut Random) -> Case {
    let board_size = draw_board_size(random);
    let mut free = BTreeSet::new();
    let solutions = [(); 2].map(|()| {
        let mut queens = shuffled_solution(random, board_size);
        let swap_count = 25 + random.below(board_size as usize);
        walk_by_swaps(&mut queens, swap_count, &mut free, random);
        queens
    });
    let extra_count = board_size as usize * random.below(2);
    build_sparse_case(&solutions, free, extra_count, random)
}

/// Adds to `free` the squares of `queens` before and after each of up to `swap_count` valid swaps.
fn walk_by_swaps(
    queens: &mut [Square],
    swap_count: usize,
    free: &mut BTreeSet<Square>,
    random: &mut Random,
) {
    let empty = Problem::new(queens.len() as u32);
    free.extend(queens.iter());
    let mut remaining_swaps = swap_count;
    for _ in 0..300 * swap_count {
        let mut swapped = queens.to_vec();
        let [one, other] = [(); 2].map(|()| random.below(queens.len()));
        swapped[one].row = queens[other].row;
        swapped[other].row = queens[one].row;
        let is_valid = || {
            empty
                .clone()
                .with_queens(swapped.clone())
                .unwrap()
                .fault()
                .is_none()
        };
        if remaining_swaps > 0 && one != other && is_valid() {
            queens.copy_from_slice(&swapped);
            free.extend(swapped);
            remaining_swaps -= 1;
        }
    }
}

/// Blocks all but the squares of `solutions`, `free` and `extra_count` random squares.
fn build_sparse_case(
    solutions: &[Vec<Square>],
    mut free: BTreeSet<Square>,
    extra_count: usize,
    random: &mut Random,
) -> Case {
    let board_size = solutions[0].len() as u32;
    free.extend(solutions.concat());
    free.extend((0..extra_count).map(|_| random_square(random, board_size)));
    let differing = solutions[0]
        .iter()
        .find(|queen| !solutions[1].contains(queen));
    Case {
        problem: block_where(board_size, |square| !free.contains(&square)),
        column: differing.map_or(0, |queen| queen.column),
    }
}

/// Fixed queens from a random solution, and random blocked squares.
pub fn generate_random_case(random: &mut Random) -> Case {
    let board_size = draw_board_size(random);
    let mut queens = shuffled_solution(random, board_size);
    let queen_count = 17 + random.below(board_size.min(34) as usize - 16);
    let percent = compute_blocked_percent(board_size, queen_count) + random.below(8);
    let blocked = block_where(board_size, |square| {
        random.below(100) < percent.min(85) && !queens.contains(&square)
    });
    Case {
        problem: blocked.with_queens(queens.split_off(queen_count)).unwrap(),
        column: queens[0].column,
    }
}

/// The percentage of blocked squares that leaves some millions of solutions, or fewer where each takes long to
/// count. The probability that a square is unattacked falls as fixed queens fill the board, and an empty board
/// has about (0.143 N) to the power of N solutions.
fn compute_blocked_percent(board_size: u32, queen_count: usize) -> usize {
    let solution_count = 3e7 / 3_f64.powi(queen_count.saturating_sub(23) as i32);
    let queen_count = queen_count as f64;
    let choices = queen_count * (0.075 + 0.09 * queen_count / f64::from(board_size));
    (100.0 * (1.0 - solution_count.powf(1.0 / queen_count) / choices)).max(0.0) as usize
}

/// The squares with row ≡ 3 × column (mod `modulus`) are `modulus` independent boards of size `subboard_size`,
/// if the modulus is coprime to 6. Their solutions are a cluster of known size.
pub struct Lattice {
    modulus: u32,
    /// The first subboards have fixed queens, from the first of the solutions.
    fixed_count: u32,
    subboard_solutions: Vec<Vec<u32>>,
}

impl Lattice {
    pub fn new(modulus: u32, subboard_size: u32, fixed_count: u32) -> Self {
        Self {
            modulus,
            fixed_count,
            subboard_solutions: textbook::solutions(&Problem::new(subboard_size)),
        }
    }

    pub fn ln_solution_count(&self) -> f64 {
        f64::from(self.modulus - self.fixed_count) * (self.subboard_solutions.len() as f64).ln()
    }

    /// Returns the row of every column's queen in a uniform sample of the cluster.
    pub fn draw_solution(&self, random: &mut Random) -> Vec<u32> {
        let modulus = self.modulus;
        let draw = |subboard| match subboard < self.fixed_count {
            true => &self.subboard_solutions[0],
            false => &self.subboard_solutions[random.below(self.subboard_solutions.len())],
        };
        let subboards: Vec<_> = (0..modulus).map(draw).collect();
        let get_row = |column: u32| {
            let subboard = subboards[(column % modulus) as usize];
            modulus * subboard[(column / modulus) as usize] + 3 * column % modulus
        };
        (0..modulus * subboards[0].len() as u32)
            .map(get_row)
            .collect()
    }

    /// Frees the lattice and, by bisection, so many random squares that the cluster has about a third of the solutions.
    pub fn generate_problem(&self, random: &mut Random) -> Problem {
        let [mut low, mut high] = [0.0, 1.0];
        for _ in 0..9 {
            let middle = (low + high) / 2.0;
            let ln_total = estimate_ln_total(&self.build_problem(middle, random.clone()));
            match ln_total > self.ln_solution_count() + 3_f64.ln() {
                true => high = middle,
                false => low = middle,
            }
        }
        self.build_problem(high, random.clone())
    }

    fn build_problem(&self, free_probability: f64, mut random: Random) -> Problem {
        let solution = self.draw_solution(&mut random);
        let problem = block_where(solution.len() as u32, |square| {
            square.row % self.modulus != 3 * square.column % self.modulus
                && random.fraction() >= free_probability
        });
        let queens = (0..)
            .zip(solution)
            .map(|(column, row)| Square::new(row, column));
        let fixed = queens.filter(|queen| queen.column % self.modulus < self.fixed_count);
        problem.with_queens(fixed).unwrap()
    }
}

/// Returns the logarithm of one run's total.
fn estimate_ln_total(problem: &Problem) -> f64 {
    let watch = &Watch::new();
    let particles = Particles::belief_guided(&WideBoard::new(problem), watch).unwrap();
    let request = RunRequest {
        scale: 2,
        witness: None,
        random: &mut Random::new(0),
        watch,
    };
    particles.create_runner()(request).unwrap().ln_total
}
