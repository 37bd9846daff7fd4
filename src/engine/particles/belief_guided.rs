//! Runs in which each particle has [beliefs](crate::search::belief) of its own.
//!
//! On a highly constrained board, a heuristic that all particles share is too coarse, and nearly all die. Here each
//! particle branches on its own most constrained line, and belief propagation weighs every choice. That costs a
//! hundred times as much for a particle, and needs thousands of times fewer.
//!
//! Of all the particles' choices, the heaviest are always kept. Each other is kept with a probability in
//! proportion to its mass, and its weight is divided by that probability (Fearnhead and Clifford). So the weights of
//! the solutions sum to an unbiased total, and no two particles are the same.

use super::run::{RunRequest, RunResult};
use super::{Runner, RunnerFactory};
use crate::board::Vacant;
use crate::search::Cost;
use crate::search::belief::{Belief, Beliefs, COLUMN, Crossing, Partial, ROW};
use crate::types::Direction;
use crate::util::{Cancelled, Random, Watch};

/// Nearly all the variance comes late, where a particle is cheap. So a board with this many free squares has
/// as many particles as the scale. The population grows as the inverse square of that number, down to the minimum.
const SQUARES_AT_SCALE: usize = 1_000;
const MIN_SQUARES: usize = 140;

/// One thread's population then takes about 150 MB with its parents.
const MAX_SCALE_TIMES_WORDS: usize = 1 << 10;

const INITIAL_SWEEPS: usize = 200;

/// Beliefs can be confident and wrong, and some solutions would then be found too seldom. So no message falls
/// below a floor, a share is spread uniformly over a line's probabilities, and the logarithm of a particle's
/// completion estimate is clamped to a range around the median. All were tuned for the lowest totals of
/// conditional runs on boards with a central hole or blocked diagonals.
const SWEEPS_PER_QUEEN: usize = 3;
const MIN_MESSAGE: f32 = 0.2;
const UNIFORM_SHARE: f64 = 0.1;
const MAX_LN_DEVIATION: f64 = 10.0;

/// What a particle's tables of lines cost, for each word of them.
const COST_OF_TABLES: Cost = Cost(800);

pub struct BeliefGuided<const WORDS: usize> {
    columns: Vec<u32>,
    /// `None` if the forced queens leave a line with no square.
    start: Option<Partial<WORDS>>,
}

#[derive(Clone)]
struct Particle<const WORDS: usize> {
    board: Partial<WORDS>,
    ln_weight: f64,
    /// Whether all its queens are the witness's.
    is_reference: bool,
}

struct Move<'a, const WORDS: usize> {
    parent: &'a Particle<WORDS>,
    queen: Belief<WORDS>,
    /// In proportion to the solutions that it is expected to stand for; then its probability of being kept.
    mass: f64,
    is_reference: bool,
}

impl<const WORDS: usize> BeliefGuided<WORDS> {
    /// Each open row and column has a free square, and the board size is at most 32 times `WORDS`.
    pub fn new(board: &impl Vacant, watch: &Watch) -> Result<Self, Cancelled> {
        let queens = board.columns().len();
        let mut squares = Vec::new();
        for column in 0..queens {
            for row in (0..queens).filter(|&row| board.is_free(row, column)) {
                let square = board.square(row, column);
                let [rising, falling] = [Direction::Rising, Direction::Falling]
                    .map(|way| square.line(way, board.side()));
                squares.push(Crossing::new([
                    column,
                    square.row as usize,
                    rising,
                    falling,
                ]));
            }
        }
        // Consecutive squares of one line would form a dependency chain in the sums.
        Random::new(0).shuffle_watched(&mut squares, watch)?;
        let beliefs = Beliefs::new(&squares).with_min_message(MIN_MESSAGE);
        let mut start = Partial::new(beliefs, Vec::new(), 0);
        for _ in 0..INITIAL_SWEEPS / SWEEPS_PER_QUEEN {
            watch.check()?;
            start =
                start.and_then(|board| Partial::new(board.beliefs, board.queens, SWEEPS_PER_QUEEN));
        }
        Ok(Self {
            columns: board.columns().to_vec(),
            start,
        })
    }

    fn run(&self, request: RunRequest) -> Result<RunResult, Cancelled> {
        let RunRequest {
            scale,
            witness,
            random,
            watch,
        } = request;
        let mut result = RunResult::NONE;
        let mut particles = Vec::from_iter(self.start.clone().map(|board| Particle {
            board,
            ln_weight: 0.0,
            is_reference: witness.is_some(),
        }));
        loop {
            watch.check()?;
            for finished in particles.extract_if(.., |particle| particle.board.is_finished()) {
                self.add_solution(&finished, &mut result, random);
            }
            if particles.is_empty() {
                return Ok(result);
            }
            let squares: usize = particles
                .iter()
                .map(|particle| particle.board.beliefs.free.len())
                .sum();
            let squares = MIN_SQUARES.max(squares / particles.len());
            let size = scale * SQUARES_AT_SCALE.pow(2) / squares.pow(2);
            let mut moves = list_moves(&particles, witness);
            set_keep_probabilities(&mut moves, size.max(1));
            let mut children = Vec::new();
            for &Move {
                parent,
                queen,
                mass,
                is_reference,
            } in select_moves(&moves, random)
            {
                watch.check()?;
                result.cost +=
                    parent.board.cost_of_queen(SWEEPS_PER_QUEEN) + COST_OF_TABLES * WORDS;
                children.extend(parent.board.after(queen, SWEEPS_PER_QUEEN).map(|board| {
                    Particle {
                        board,
                        ln_weight: parent.ln_weight - libm::log(mass),
                        is_reference,
                    }
                }));
            }
            particles = children;
        }
    }

    /// Adds a solution's weight, and draws it in place of the last with its share of the total.
    fn add_solution(
        &self,
        finished: &Particle<WORDS>,
        result: &mut RunResult,
        random: &mut Random,
    ) {
        let greater = result.ln_total.max(finished.ln_weight);
        let weight = libm::exp(finished.ln_weight - greater);
        let total = weight + libm::exp(result.ln_total - greater);
        result.ln_total = greater + libm::log(total);
        if random.fraction() * total < weight {
            let rows = result.rows.insert(vec![0; self.columns.len()]);
            for queen in &finished.board.queens {
                rows[queen.line(COLUMN)] = queen.line(ROW) as u32;
            }
        }
    }
}

fn list_moves<'a, const WORDS: usize>(
    particles: &'a [Particle<WORDS>],
    witness: Option<&[u32]>,
) -> Vec<Move<'a, WORDS>> {
    // A particle that is expected to have under one completion has none or about one. Keeping it by the root
    // of that expectation gives the lowest variance.
    let get_estimate =
        |particle: &Particle<WORDS>| particle.board.promise.max(particle.board.promise / 2.0);
    let mut completion_estimates: Vec<f64> = particles.iter().map(get_estimate).collect();
    let (_, median, _) =
        completion_estimates.select_nth_unstable_by(particles.len() / 2, f64::total_cmp);
    let typical = median.max(0.0);
    let ln_mass = |particle: &Particle<WORDS>| {
        particle.ln_weight
            + (get_estimate(particle) - typical).clamp(-MAX_LN_DEVIATION, MAX_LN_DEVIATION)
    };
    let greatest = particles
        .iter()
        .map(ln_mass)
        .fold(f64::NEG_INFINITY, f64::max);
    let is_in_witness = |square: Crossing<WORDS>| {
        witness.is_some_and(|rows| rows[square.line(COLUMN)] as usize == square.line(ROW))
    };
    let mut moves = Vec::new();
    for parent in particles {
        // A mass of 0 would say that the particle has no completion.
        let mass = libm::exp((ln_mass(parent) - greatest).max(-100.0));
        let even = UNIFORM_SHARE / parent.board.choices.len() as f64;
        moves.extend(parent.board.choices.iter().map(|&(share, queen)| Move {
            parent,
            queen,
            mass: mass * (f64::from(share) + even),
            is_reference: parent.is_reference && is_in_witness(queen.square),
        }));
    }
    moves
}

/// Scales the masses to probabilities of at most 1 that add up to `size`.
fn set_keep_probabilities<const WORDS: usize>(moves: &mut [Move<WORDS>], size: usize) {
    let mut masses: Vec<f64> = moves.iter().map(|choice| choice.mass).collect();
    masses.sort_by(f64::total_cmp);
    // The lightest moves share the slots that the others, which are certain, leave.
    let mut threshold = 0.0;
    let mut light = 0.0;
    for (index, &mass) in masses.iter().enumerate() {
        light += mass;
        let slots = size.saturating_sub(masses.len() - 1 - index);
        if slots > 0 && mass * slots as f64 <= light {
            threshold = light / slots as f64;
        }
    }
    for choice in moves {
        choice.mass = (choice.mass / threshold).min(1.0);
    }
}

/// With the probabilities laid end to end, those moves are kept that points one apart fall on.
fn select_moves<'a, 'b, const WORDS: usize>(
    moves: &'b [Move<'a, WORDS>],
    random: &mut Random,
) -> Vec<&'b Move<'a, WORDS>> {
    let reference = moves.iter().position(|choice| choice.is_reference);
    let mut offset_sum = super::run::draw_resampling_offset(
        moves.iter().map(|choice| choice.mass),
        reference,
        random,
    );
    let is_kept = |choice: &&Move<WORDS>| {
        offset_sum += choice.mass;
        let is_selected = offset_sum >= 1.0;
        offset_sum -= f64::from(u8::from(is_selected));
        is_selected || choice.is_reference
    };
    moves.iter().filter(is_kept).collect()
}

impl<const WORDS: usize> RunnerFactory for BeliefGuided<WORDS> {
    fn columns(&self) -> &[u32] {
        &self.columns
    }

    fn create_runner(&self) -> Runner<'_> {
        Box::new(|request| self.run(request))
    }

    fn max_scale(&self) -> usize {
        MAX_SCALE_TIMES_WORDS / WORDS
    }

    fn min_sampling_scale(&self) -> usize {
        1
    }
}
