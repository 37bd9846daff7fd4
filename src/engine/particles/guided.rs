//! A particle as the rows and diagonals that it has taken, guided by the [mean field](super::mean_field).
//!
//! Taking a line costs the later columns the queens that they were expected to put on it. The field says
//! how much that is, for each line and step. A square's odds fall with the cost of its lines, and a
//! particle's completion estimate with the cost of all that it has taken.

use super::exact_completion::ExactCompletion;
use super::mean_field::MeanField;
use super::run::ParticleModel;
use super::weighted_popcount::WeightedPopcount;
use crate::board::Vacant;
use crate::search::Cost;
use crate::types::Direction;
use crate::util::{Cancelled, Watch, WideSet};

/// A row's cost is kept over this, so that no free square's odds are infinite.
const MIN_DEMAND: f32 = 0.02;

/// Costs are logarithms, stored in this unit. The greatest that matters is then about 4.
const COST_UNIT: f32 = 1.0 / 256.0;

/// `WORDS` hold a bit for each row.
#[derive(Clone, Copy)]
pub struct UsedLines<const WORDS: usize> {
    rows: [u64; WORDS],
    /// The antidiagonals, and the diagonals.
    diagonals: [[[u64; WORDS]; 2]; 2],
}

struct ColumnGuide<const WORDS: usize> {
    free: [u64; WORDS],
    /// The antidiagonal and the diagonal through the column's top square.
    first_diagonals: [usize; 2],
    odds: [WeightedPopcount; WORDS],
    /// The logarithm of each line's value to the later columns, over the lowest such value.
    row_weights: [WeightedPopcount; WORDS],
    diagonal_weights: [[[WeightedPopcount; WORDS]; 2]; 2],
}

pub struct Guided<const WORDS: usize> {
    board_size: usize,
    columns: Vec<u32>,
    open_rows: WideSet<WORDS>,
    steps: Vec<ColumnGuide<WORDS>>,
}

const DIRECTIONS: [Direction; 3] = [Direction::Row, Direction::Rising, Direction::Falling];

impl<const WORDS: usize> Guided<WORDS> {
    pub fn new(board: &impl Vacant, watch: &Watch) -> Result<Self, Cancelled> {
        let field = MeanField::new(board, watch)?;
        let board_size = field.board_size;
        let mut steps = Vec::new();
        let open_rows = WideSet::<WORDS>::of(field.open_rows.iter().map(|&row| row as usize));
        // What the later columns would put on each line, if its own factor were 1.
        let mut demands = [(); 3].map(|()| vec![0.0; 2 * board_size]);
        for step in (0..field.columns.len()).rev() {
            watch.check()?;
            let firsts = DIRECTIONS.map(|direction| field.first_line(step, direction));
            let mean = demands[0].iter().sum::<f32>() / (field.open_rows.len() as f32);
            let get_line_value = |direction_index: usize, line: usize| match direction_index {
                0 if mean > 0.0 => (demands[0][line] / mean).max(MIN_DEMAND),
                0 => 1.0,
                _ => 1.0 + demands[direction_index][line],
            };
            let is_free = |row: usize| row < board_size && field.free[step][row] > 0.0;
            let odds = |row: usize| {
                (0..3)
                    .map(|direction_index| {
                        1.0 / get_line_value(direction_index, firsts[direction_index] + row)
                    })
                    .product::<f32>()
            };
            let best = (0..board_size)
                .filter(|&row| is_free(row))
                .map(odds)
                .fold(0.0, f32::max);
            let row_costs: Vec<f32> = (0..board_size)
                .map(|row| libm::logf(get_line_value(0, row) / MIN_DEMAND))
                .collect();
            let min_cost = field
                .open_rows
                .iter()
                .map(|&row| row_costs[row as usize])
                .fold(f32::INFINITY, f32::min);
            let diagonal_cost = |direction_index, line| {
                (line < 2 * board_size)
                    .then(|| libm::logf(get_line_value(direction_index, line)) / COST_UNIT)
            };
            steps.push(ColumnGuide {
                free: WideSet::of((0..board_size).filter(|&row| is_free(row))).0,
                first_diagonals: [firsts[1], firsts[2]],
                odds: build_weights(0, |row| {
                    is_free(row).then(|| odds(row) / best * WeightedPopcount::MAX_WEIGHT)
                }),
                row_weights: build_weights(0, |row| {
                    open_rows
                        .has(row)
                        .then(|| (row_costs[row] - min_cost) / COST_UNIT)
                }),
                diagonal_weights: [1, 2].map(|direction_index| {
                    [0, 64 * WORDS].map(|first| {
                        build_weights(first, |line| diagonal_cost(direction_index, line))
                    })
                }),
            });

            for (direction_index, direction) in DIRECTIONS.into_iter().enumerate() {
                let lines = demands[direction_index][firsts[direction_index]..]
                    .iter_mut()
                    .zip(&field.factors[direction as usize][firsts[direction_index]..]);
                lines
                    .zip(field.compute_marginals(step))
                    .for_each(|((demand, factor), marginal)| *demand += marginal / factor);
            }
        }
        steps.reverse();
        Ok(Self {
            board_size,
            open_rows,
            columns: field.columns,
            steps,
        })
    }
}

/// The 64 bits from `first` on.
#[inline(always)]
fn extract_word(words: &[u64], first: usize) -> u64 {
    ((u128::from(words[first / 64 + 1]) << 64 | u128::from(words[first / 64])) >> (first % 64))
        as u64
}

/// For the bits from `first` on.
fn build_weights<const WORDS: usize>(
    first: usize,
    weight: impl Fn(usize) -> Option<f32>,
) -> [WeightedPopcount; WORDS] {
    std::array::from_fn(|word| WeightedPopcount::new(|bit| weight(first + 64 * word + bit)))
}

#[inline(always)]
fn sum_weights(weights: &[WeightedPopcount], words: &[u64]) -> u32 {
    let mut total = 0;
    for (weights, &word) in weights.iter().zip(words) {
        total += weights.sum(word);
    }
    total
}

impl<const WORDS: usize> ColumnGuide<WORDS> {
    #[inline(always)]
    fn free_rows(&self, taken: &UsedLines<WORDS>) -> [u64; WORDS] {
        // The remainder changes nothing; it lets the compiler drop the bounds checks.
        let rising_at = self.first_diagonals[0] % (64 * WORDS);
        let falling_at = self.first_diagonals[1] % (64 * WORDS);
        let rising = taken.diagonals[0].as_flattened();
        let falling = taken.diagonals[1].as_flattened();
        let mut free = self.free;
        for (word, free) in free.iter_mut().enumerate() {
            *free &= !(taken.rows[word]
                | extract_word(rising, rising_at + 64 * word)
                | extract_word(falling, falling_at + 64 * word));
        }
        free
    }
}

impl<const WORDS: usize> ParticleModel for Guided<WORDS> {
    type State = UsedLines<WORDS>;

    fn columns(&self) -> &[u32] {
        &self.columns
    }

    fn start(&self) -> UsedLines<WORDS> {
        UsedLines {
            rows: [0; _],
            diagonals: [[[0; _]; _]; _],
        }
    }

    #[inline]
    fn total_odds(&self, taken: &UsedLines<WORDS>, step: usize) -> u32 {
        sum_weights(&self.steps[step].odds, &self.steps[step].free_rows(taken))
    }

    #[inline]
    fn pick(&self, taken: &UsedLines<WORDS>, step: usize, at: u32) -> (usize, u32) {
        let odds = &self.steps[step].odds;
        let free = self.steps[step].free_rows(taken);
        let mut word = 0;
        let mut before = 0;
        let mut up_to = 0;
        for next in 1..WORDS {
            up_to += odds[next - 1].sum(free[next - 1]);
            (word, before) = if up_to <= at {
                (next, up_to)
            } else {
                (word, before)
            };
        }
        let (bit, odds) = odds[word].find(free[word], at - before);
        (64 * word + bit, odds)
    }

    #[inline]
    fn place(&self, taken: &mut UsedLines<WORDS>, step: usize, row: usize) {
        taken.rows[row / 64] |= 1 << (row % 64);
        for (diagonals, first) in taken
            .diagonals
            .iter_mut()
            .zip(self.steps[step].first_diagonals)
        {
            diagonals.as_flattened_mut()[(first + row) / 64] |= 1 << ((first + row) % 64);
        }
    }

    type CompletionBuffer = ExactCompletion;

    fn complete(
        &self,
        taken: &UsedLines<WORDS>,
        step: usize,
        completion: &mut ExactCompletion,
        visit: impl FnMut(&dyn Fn() -> Vec<u32>),
    ) {
        let has = |words: &[u64], bit: usize| words[bit / 64] >> (bit % 64) & 1;
        let is_free = |column: usize, row: usize| {
            let ColumnGuide {
                free,
                first_diagonals: [rising, falling],
                ..
            } = &self.steps[step + column];
            let [risings, fallings] = &taken.diagonals;
            has(free, row)
                & !has(risings.as_flattened(), rising + row)
                & !has(fallings.as_flattened(), falling + row)
                == 1
        };
        let open = (self.open_rows & WideSet(taken.rows.map(|word| !word))).members();
        completion.complete(self.board_size, &self.columns[step..], open, is_free, visit);
    }

    fn row(&self, choice: usize) -> u32 {
        choice as u32
    }

    fn get_choice(&self, step: usize, row: u32) -> (usize, u32) {
        let row = row as usize;
        (row, self.steps[step].odds[row / 64].of(row % 64))
    }

    fn cost_of_step(&self) -> Cost {
        Cost(20) + Cost(8) * WORDS
    }

    fn estimate_completions(
        &self,
        states: &[UsedLines<WORDS>],
        step: usize,
        completion_estimates: &mut Vec<f64>,
    ) {
        let ColumnGuide {
            row_weights,
            diagonal_weights,
            ..
        } = &self.steps[step];
        let ln_estimate = |taken: &UsedLines<WORDS>| {
            let diagonals = sum_weights(
                diagonal_weights.as_flattened().as_flattened(),
                taken.diagonals.as_flattened().as_flattened(),
            );
            -f64::from(sum_weights(row_weights, &taken.rows) + diagonals) * f64::from(COST_UNIT)
        };
        completion_estimates.splice(.., states.iter().map(ln_estimate));
        // An estimate of 0 would mean that the particle has no completion.
        const MIN_LN: f64 = -100.0;
        let best = completion_estimates
            .iter()
            .copied()
            .fold(f64::NEG_INFINITY, f64::max);
        completion_estimates
            .iter_mut()
            .for_each(|estimate| *estimate = libm::exp((*estimate - best).max(MIN_LN)));
    }
}
