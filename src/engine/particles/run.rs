//! One run: a population of partial boards, filled a column at a time.
//!
//! Each particle draws a free square by the model's odds, and its weight is divided by the probability of
//! that draw. The weights then sum to an unbiased estimate, whatever the odds are. Periodically the particles
//! are *resampled*: each is replaced by copies, in proportion to its weight and its completion estimate.
//!
//! A column with few free squares adds the most variance. So the population starts small and grows as
//! the columns run out. The last few, where most particles die, are counted exactly.
//!
//! ```text
//! columns left    100    50    20    11    10 to 1
//! particles       10     18    39    65    every completion of each
//! ```

use super::exact_completion;
use crate::search::Cost;
use crate::util::{Cancelled, Random, Watch};

/// A particle with at least this fraction of the mean completion estimate always has its completions counted.
const CERTAIN_COMPLETION_RATIO: f64 = 0.7;

/// What counting a particle's completions costs, on average over those that are dropped too.
const COST_OF_COMPLETION: Cost = Cost(800);

/// The population is proportional to the columns left to the power of minus this. It was tuned for the lowest
/// error in a given time, from N = 30 to 1000.
const GROWTH_EXPONENT: f64 = 0.85;

/// A resampling adds some noise itself, so the next comes once the columns left, divided by this, are filled.
const RESAMPLING_DIVISOR: usize = 8;

/// How a partial board is held. A *step* is the filling of one column.
pub trait ParticleModel: Send + Sync {
    type State: Copy + Send;

    /// The open columns, in the order of filling.
    fn columns(&self) -> &[u32];
    fn start(&self) -> Self::State;
    /// The sum of the odds of the free squares in the step's column. Each has at least 1.
    fn total_odds(&self, state: &Self::State, step: usize) -> u32;
    /// With those odds laid end to end, the square at `at` as a choice, and its odds.
    fn pick(&self, state: &Self::State, step: usize, at: u32) -> (usize, u32);
    fn place(&self, state: &mut Self::State, step: usize, choice: usize);
    fn row(&self, choice: usize) -> u32;
    /// What [`ParticleModel::pick`] gives for the free square in a true row.
    fn get_choice(&self, step: usize, row: u32) -> (usize, u32);
    /// What a step of one particle costs.
    fn cost_of_step(&self) -> Cost;

    type CompletionBuffer: Default + Send;
    /// Visits every way to fill the columns from `step` on, with a function that gives its rows.
    fn complete(
        &self,
        state: &Self::State,
        step: usize,
        buffer: &mut Self::CompletionBuffer,
        visit: impl FnMut(&dyn Fn() -> Vec<u32>),
    );
    /// Estimates each state's completions, over the sum of its odds, up to a common factor. An estimate may
    /// be 0 only for a state with none.
    fn estimate_completions(
        &self,
        states: &[Self::State],
        step: usize,
        completion_estimates: &mut Vec<f64>,
    );
}

/// What one run is to do.
pub struct RunRequest<'a> {
    /// The size of its population.
    pub scale: usize,
    /// A solution, as its row at each step. The run is then conditional on finding it.
    pub witness: Option<&'a [u32]>,
    pub random: &'a mut Random,
    pub watch: &'a Watch,
}

pub struct RunResult {
    /// Of the estimate; minus infinity if every particle died.
    pub ln_total: f64,
    /// The row at each step of one solution, drawn by the weights.
    pub rows: Option<Vec<u32>>,
    pub cost: Cost,
}

impl RunResult {
    pub const NONE: Self = Self {
        ln_total: f64::NEG_INFINITY,
        rows: None,
        cost: Cost(0),
    };
}

/// Systematic resampling lays the `widths` end to end, and takes points one apart. Returns how far the start is
/// past a point: at random, but so that a point falls on the width with the index `reference`.
pub fn draw_resampling_offset(
    widths: impl Iterator<Item = f64> + Clone,
    reference: Option<usize>,
    random: &mut Random,
) -> f64 {
    let fraction = random.fraction();
    let Some(reference) = reference else {
        return fraction;
    };
    let before: f64 = widths.clone().take(reference).sum();
    let own: f64 = widths.skip(reference).take(1).sum();
    (-before - fraction * own).rem_euclid(1.0)
}

/// How a particle came from one of the step before.
#[derive(Clone, Copy)]
struct Ancestry {
    parent: u32,
    choice: u32,
}

pub struct Population<G: ParticleModel> {
    completion_buffer: G::CompletionBuffer,
    /// The particle whose queens are all the witness's, and the witness.
    reference: Option<(usize, Vec<u32>)>,
    states: Vec<G::State>,
    weights: Vec<f64>,
    /// Of all steps so far, one after another, and where each step's begin.
    ancestry: Vec<Ancestry>,
    starts: Vec<usize>,
    parents: Vec<G::State>,
    parent_weights: Vec<f64>,
    completion_estimates: Vec<f64>,
    total_odds: Vec<u32>,
}

impl<G: ParticleModel> Population<G> {
    pub fn new() -> Self {
        Self {
            completion_buffer: Default::default(),
            reference: None,
            states: Vec::new(),
            weights: Vec::new(),
            ancestry: Vec::new(),
            starts: Vec::new(),
            parents: Vec::new(),
            parent_weights: Vec::new(),
            completion_estimates: Vec::new(),
            total_odds: Vec::new(),
        }
    }
}

/// From this step on, every completion is counted. Even a small board leaves half its columns to the particles.
fn get_completion_step(columns: usize) -> usize {
    columns - exact_completion::COLUMNS.min(columns / 2)
}

fn get_growth_factor(columns: usize, left: usize) -> f64 {
    libm::pow(columns.max(1) as f64 / left.max(1) as f64, GROWTH_EXPONENT)
}

pub fn bytes_per_scale<G: ParticleModel>(model: &G) -> usize {
    let columns = model.columns().len();
    let last_left = columns - get_completion_step(columns);
    let ancestry: f64 = (last_left..=columns)
        .map(|left| get_growth_factor(columns, left))
        .sum();
    (get_growth_factor(columns, last_left) * 2.0 * (size_of::<G::State>() + 16) as f64
        + ancestry * size_of::<Ancestry>() as f64) as usize
}

impl<G: ParticleModel> Population<G> {
    pub fn run(&mut self, model: &G, request: RunRequest) -> Result<RunResult, Cancelled> {
        let RunRequest {
            scale,
            witness,
            random,
            watch,
        } = request;
        self.reference = witness.map(|rows| (0, rows.to_vec()));
        let mut cost = Cost(0);
        self.states.splice(.., [model.start()]);
        self.weights.splice(.., [1.0]);
        self.ancestry.clear();
        self.starts.clear();
        let columns = model.columns().len();
        let mut ln_total = 0.0;
        let mut next_resampling = 0;
        let last = get_completion_step(columns);
        for step in 0..=last {
            watch.check()?;
            let left = columns - step;
            if step < last {
                self.starts.push(self.ancestry.len());
            }
            if step == last {
                cost += COST_OF_COMPLETION * self.states.len();
                self.complete(model, step, random);
            } else if step == next_resampling {
                self.resample(
                    model,
                    step,
                    (scale as f64 * get_growth_factor(columns, left)) as usize,
                    random,
                );
                next_resampling += 1 + left / RESAMPLING_DIVISOR;
            } else {
                self.extend(model, step, random);
            }
            cost += model.cost_of_step() * self.states.len();
            let total: f64 = self.weights.iter().sum();
            if total == 0.0 {
                return Ok(RunResult {
                    cost,
                    ..RunResult::NONE
                });
            }
            // The weights keep a sum of 1, and so stay within the range of `f64`.
            ln_total += libm::log(total);
            self.weights.iter_mut().for_each(|weight| *weight /= total);
        }
        Ok(RunResult {
            ln_total,
            rows: Some(self.draw(model, random)),
            cost,
        })
    }

    /// The particle that follows the witness, and its pick at this step.
    fn get_reference_choice(&self, model: &G, step: usize) -> Option<(usize, (usize, u32))> {
        let (particle, rows) = self.reference.as_ref()?;
        Some((*particle, model.get_choice(step, rows[step])))
    }

    /// Gives each particle one more queen.
    fn extend(&mut self, model: &G, step: usize, random: &mut Random) {
        let reference = self.get_reference_choice(model, step);
        for (parent, (state, weight)) in (0..).zip(self.states.iter_mut().zip(&mut self.weights)) {
            let total_odds = model.total_odds(state, step);
            let mut choice = 0;
            if total_odds > 0 {
                let odds;
                (choice, odds) = match reference {
                    Some((particle, pick)) if particle == parent as usize => pick,
                    _ => model.pick(state, step, random.below(total_odds as usize) as u32),
                };
                model.place(state, step, choice);
                *weight /= f64::from(odds);
            }
            *weight *= f64::from(total_odds);
            self.ancestry.push(Ancestry {
                parent,
                choice: choice as u32,
            });
        }
    }

    /// Replaces the particles with about `size` children, by systematic resampling.
    fn resample(&mut self, model: &G, step: usize, size: usize, random: &mut Random) {
        std::mem::swap(&mut self.states, &mut self.parents);
        std::mem::swap(&mut self.weights, &mut self.parent_weights);
        self.states.clear();
        self.weights.clear();
        model.estimate_completions(&self.parents, step, &mut self.completion_estimates);
        self.total_odds.splice(
            ..,
            self.parents
                .iter()
                .map(|state| model.total_odds(state, step)),
        );
        for ((weight, &total_odds), estimate) in self
            .parent_weights
            .iter_mut()
            .zip(&self.total_odds)
            .zip(&self.completion_estimates)
        {
            *weight *= f64::from(total_odds) * estimate;
        }
        let share = self.parent_weights.iter().sum::<f64>() / size as f64;
        if share == 0.0 {
            return;
        }

        let reference = self.get_reference_choice(model, step);
        let widths = self.parent_weights.iter().map(|weight| weight / share);
        let mut offset_sum =
            draw_resampling_offset(widths, reference.map(|(particle, _)| particle), random);
        for (parent, state) in self.parents.iter().enumerate() {
            offset_sum += self.parent_weights[parent] / share;
            let mut children = offset_sum as u32;
            offset_sum -= f64::from(children);
            let mut reference_pick = None;
            if let Some((_, pick)) = reference.filter(|&(particle, _)| particle == parent) {
                reference_pick = Some(pick);
                children = children.max(1);
                self.reference
                    .iter_mut()
                    .for_each(|(particle, _)| *particle = self.states.len());
            }
            // Siblings are spread evenly over the squares. Their offset must be a fresh number: with
            // the resampling's own, the children of all parents would be correlated.
            let total_odds = self.total_odds[parent];
            let offset = random.below(total_odds as usize) as u64;
            for child in 0..u64::from(children) {
                let at = (child * u64::from(total_odds) + offset) / u64::from(children);
                let (choice, odds) = reference_pick
                    .take()
                    .unwrap_or_else(|| model.pick(state, step, at as u32));
                let index = self.states.len();
                self.states.push(*state);
                model.place(&mut self.states[index], step, choice);
                self.weights
                    .push(share / (self.completion_estimates[parent] * f64::from(odds)));
                self.ancestry.push(Ancestry {
                    parent: parent as u32,
                    choice: choice as u32,
                });
            }
        }
    }

    /// Multiplies each weight by the particle's number of completions. That is the most expensive step, so
    /// those with a low estimate are mostly dropped first, and the others' weights rise to compensate.
    fn complete(&mut self, model: &G, step: usize, random: &mut Random) {
        if step == model.columns().len() {
            return;
        }
        model.estimate_completions(&self.states, step, &mut self.completion_estimates);
        for ((state, weight), estimate) in self
            .states
            .iter()
            .zip(&self.weights)
            .zip(&mut self.completion_estimates)
        {
            *estimate *= weight * f64::from(model.total_odds(state, step));
        }
        let share = CERTAIN_COMPLETION_RATIO * self.completion_estimates.iter().sum::<f64>()
            / self.states.len() as f64;
        let reference = self.reference.as_ref().map(|&(particle, _)| particle);
        for (particle, (state, weight)) in self.states.iter().zip(&mut self.weights).enumerate() {
            let estimate = self.completion_estimates[particle];
            let mut completions = 0_u64;
            if random.fraction() * share < estimate || reference == Some(particle) {
                model.complete(state, step, &mut self.completion_buffer, |_| {
                    completions += 1
                });
            }
            *weight = if completions == 0 {
                0.0
            } else {
                *weight * completions as f64 * (share / estimate).max(1.0)
            };
        }
    }

    fn draw(&mut self, model: &G, random: &mut Random) -> Vec<u32> {
        // Rounding may leave the weights a little short of the draw, and then the last nonzero one is taken.
        let mut left = random.fraction();
        let mut particle = 0;
        for (index, &weight) in self
            .weights
            .iter()
            .enumerate()
            .filter(|&(_, &weight)| weight > 0.0)
        {
            left -= weight;
            particle = index;
            if left < 0.0 {
                break;
            }
        }
        let mut rows = vec![0; self.starts.len()];
        let mut suffix = Vec::new();
        let mut completion_count = 0;
        model.complete(
            &self.states[particle],
            rows.len(),
            &mut self.completion_buffer,
            |rows| {
                completion_count += 1;
                if random.below(completion_count) == 0 {
                    suffix = rows();
                }
            },
        );
        for (row, start) in rows.iter_mut().zip(&self.starts).rev() {
            let ancestor = self.ancestry[start + particle];
            *row = model.row(ancestor.choice as usize);
            particle = ancestor.parent as usize;
        }
        [rows, suffix].concat()
    }
}
