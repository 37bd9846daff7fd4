//! Belief propagation: a guess at each square's chance of a queen, and at the number of solutions.
//!
//! A line asks its squares for their odds without its own last word, and scales those so that they add up
//! to one queen. The directions do that in turn until the chances settle:
//!
//! ```text
//! odds     × message   = weight    chance    new message  new odds
//! 1.0      0.6         0.6         0.75      0.25         3.0
//! 0.5      0.4         0.2         0.25      0.75         0.33
//!                      0.8, the line's total
//! ```
//!
//! The product of all the totals so far, and of the messages, is Bethe's estimate of the number of solutions.
//! Only chances are held, so no number can run away however tight the class is.

use std::ops::{Index, IndexMut};

use super::{Crossing, DIRECTIONS, RISING};
use crate::search::Cost;
use crate::util::WideSet;

/// No chance reaches 0 or 1, so that a board with no solution still has finite odds.
const LEAST_CHANCE: f32 = 1e-12;
const MIN_MESSAGE: f32 = 1e-4;

/// So many totals or messages can be multiplied without leaving the range of an `f64`.
const FACTORS_PER_LOGARITHM: usize = 16;

const COST_OF_SWEEP: Cost = Cost(6);

/// Something for each line of one direction.
#[derive(Clone, Copy)]
pub struct ByLine<T, const WORDS: usize>([[T; 64]; WORDS]);

impl<T: Copy, const WORDS: usize> ByLine<T, WORDS> {
    #[inline(always)]
    pub fn all(value: T) -> Self {
        Self([[value; 64]; WORDS])
    }

    pub fn map<U>(self, map: impl Fn(T) -> U) -> ByLine<U, WORDS> {
        ByLine(self.0.map(|word| word.map(&map)))
    }
}

impl<T, const WORDS: usize> Index<usize> for ByLine<T, WORDS> {
    type Output = T;

    #[inline(always)]
    fn index(&self, line: usize) -> &T {
        &self.0.as_flattened()[line]
    }
}

impl<T, const WORDS: usize> IndexMut<usize> for ByLine<T, WORDS> {
    #[inline(always)]
    fn index_mut(&mut self, line: usize) -> &mut T {
        &mut self.0.as_flattened_mut()[line]
    }
}

#[derive(Clone, Copy)]
pub struct Belief<const WORDS: usize> {
    pub square: Crossing<WORDS>,
    odds: f32,
    /// The chance of no queen here, as each of the square's lines last saw it.
    messages: [f32; DIRECTIONS],
}

impl<const WORDS: usize> Belief<WORDS> {
    pub fn chance(&self) -> f32 {
        self.odds / (1.0 + self.odds)
    }

    #[inline(always)]
    fn weight(&self, direction: usize) -> f32 {
        self.odds * self.messages[direction]
    }
}

#[derive(Clone)]
pub struct Beliefs<const WORDS: usize> {
    pub free: Vec<Belief<WORDS>>,
    /// The lines with no queen yet.
    pub open: [WideSet<WORDS>; DIRECTIONS],
    /// The chance of each rising and each falling line to stay empty. Without it, all must take a queen.
    vacancies: Option<Box<[ByLine<f32, WORDS>; 2]>>,
    /// The logarithm of the product of the open lines' totals.
    log_totals: f64,
    min_message: f32,
}

impl<const WORDS: usize> Beliefs<WORDS> {
    /// Each row and column with a square needs a queen, and a diagonal may stay empty.
    pub fn new(squares: &[Crossing<WORDS>]) -> Self {
        let lines = |direction| WideSet::of(squares.iter().map(|square| square.line(direction)));
        let belief = |&square| Belief {
            square,
            odds: 1.0,
            messages: [1.0; DIRECTIONS],
        };
        Self {
            free: squares.iter().map(belief).collect(),
            open: std::array::from_fn(lines),
            vacancies: Some(Box::new([ByLine::all(1.0); 2])),
            log_totals: 0.0,
            min_message: MIN_MESSAGE,
        }
    }

    /// Raises the lower limit of the messages. That makes the fixed point less exact, but the sweeps no longer
    /// oscillate between confident and wrong beliefs on a board with few solutions.
    pub fn with_min_message(self, min_message: f32) -> Self {
        Self {
            min_message,
            ..self
        }
    }

    /// How many of the first directions need a queen on every open line.
    pub fn required_directions(&self) -> usize {
        match self.vacancies {
            Some(_) => RISING,
            None => DIRECTIONS,
        }
    }

    /// The chance of each diagonal in this direction to stay empty.
    pub fn vacancies(&self, direction: usize) -> ByLine<f32, WORDS> {
        self.vacancies
            .as_ref()
            .map_or(ByLine::all(0.0), |both| both[direction - RISING])
    }

    /// Makes a diagonal take a queen, before the first sweep.
    pub fn require(&mut self, direction: usize, line: usize) {
        if let Some(both) = &mut self.vacancies {
            both[direction - RISING][line] = 0.0;
        }
    }

    /// The board on which just these rising and falling lines take queens.
    pub fn using(&self, diagonals: [WideSet<WORDS>; 2]) -> Self {
        let mut beliefs = Self {
            free: self.free.clone(),
            vacancies: None,
            ..*self
        };
        for (direction, used) in (RISING..).zip(diagonals) {
            let vacancies = self.vacancies(direction);
            for line in self.open[direction]
                .members()
                .filter(|&line| !used.has(line))
            {
                beliefs.open[direction].remove(line);
                beliefs.log_totals += libm::log(vacancies[line].into());
            }
        }
        beliefs
    }

    /// The logarithm of the estimated number of solutions, after a sweep. The last direction's messages
    /// cancel against the odds.
    pub fn promise(&self) -> f64 {
        let messages =
            |belief: &Belief<WORDS>| belief.messages[0] * belief.messages[1] * belief.messages[2];
        self.log_totals + log_of_product(self.free.iter().map(messages))
    }

    pub fn cost_of_sweep(&self) -> Cost {
        COST_OF_SWEEP * self.free.len()
    }

    /// Every line has its say once.
    pub fn sweep(&mut self) {
        let mut totals = ByLine::all(0.0);
        for belief in &self.free {
            totals[belief.square.line(0)] += belief.weight(0);
        }
        self.balance::<0>(&mut totals);
        self.balance::<1>(&mut totals);
        self.balance::<2>(&mut totals);
        self.balance::<3>(&mut totals);
    }

    /// Takes the `totals` of one direction's lines, and leaves those of the next.
    fn balance<const DIRECTION: usize>(&mut self, totals: &mut ByLine<f32, WORDS>) {
        let lines = self.open[DIRECTION].members();
        if let Some(family) = DIRECTION.checked_sub(RISING)
            && let Some(both) = &mut self.vacancies
        {
            for line in lines.clone() {
                totals[line] += both[family][line];
                both[family][line] /= totals[line];
            }
        }
        let mut scales = ByLine::<f32, WORDS>::all(0.0);
        self.log_totals += log_of_product(lines.map(|line| {
            scales[line] = 1.0 / totals[line];
            totals[line]
        }));

        let next = (DIRECTION + 1) % DIRECTIONS;
        *totals = ByLine::all(0.0);
        for belief in &mut self.free {
            let chance = belief.weight(DIRECTION) * scales[belief.square.line(DIRECTION)];
            let message = at_least(1.0 - chance, self.min_message);
            belief.odds = at_least(chance, LEAST_CHANCE) / message;
            belief.messages[DIRECTION] = message;
            totals[belief.square.line(next)] += belief.weight(next);
        }
    }

    /// Closes the lines of a square, and tells whether they were all open.
    pub fn place(&mut self, queen: Belief<WORDS>) -> bool {
        let was_free = is_free(&self.open, queen.square);
        for (direction, lines) in self.open.iter_mut().enumerate() {
            lines.remove(queen.square.line(direction));
        }
        self.log_totals += log_of_product(queen.messages.into_iter().chain([queen.odds]));
        was_free
    }

    /// Drops the squares on closed lines.
    pub fn drop_attacked(&mut self) {
        self.free
            .retain(|belief| is_free(&self.open, belief.square));
    }
}

#[inline(always)]
fn is_free<const WORDS: usize>(
    open: &[WideSet<WORDS>; DIRECTIONS],
    square: Crossing<WORDS>,
) -> bool {
    (0..DIRECTIONS).fold(true, |free, direction| {
        free & open[direction].has(square.line(direction))
    })
}

/// One instruction, where `f32::max` takes several to look for NaN.
#[inline(always)]
fn at_least(value: f32, least: f32) -> f32 {
    if value > least { value } else { least }
}

#[inline(always)]
fn log_of_product(factors: impl Iterator<Item = f32>) -> f64 {
    let (log, product) = factors
        .enumerate()
        .fold((0.0, 1.0), |(log, product), (index, factor)| {
            let product = product * f64::from(factor);
            if (index + 1) % FACTORS_PER_LOGARITHM == 0 {
                (log + libm::log(product), 1.0)
            } else {
                (log, product)
            }
        });
    log + libm::log(product)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Belief propagation is exact where the lines make no loop.
    #[test]
    fn two_columns_that_share_one_diagonal_get_their_true_chances_and_count() {
        // Each column and each row has three squares or four, and only the diagonals join the squares.
        let squares = [
            [0, 0, 0],
            [0, 1, 1],
            [0, 2, 2],
            [1, 2, 3],
            [1, 3, 4],
            [1, 4, 5],
            [1, 5, 6],
        ];
        let mut beliefs = Beliefs::<1>::new(
            &squares
                .map(|[column, rising, falling]| Crossing::new([column, column, rising, falling])),
        );
        let assert_settles =
            |beliefs: &mut Beliefs<1>, count: f64, with_a_queen_on_each: &[f32]| {
                for _ in 0..50 {
                    // A row here repeats its column, which would be a loop, so the rows get no say.
                    let mut totals = ByLine::all(0.0);
                    beliefs
                        .free
                        .iter()
                        .for_each(|belief| totals[belief.square.line(0)] += belief.weight(0));
                    beliefs.balance::<0>(&mut totals);
                    totals = ByLine::all(0.0);
                    beliefs
                        .free
                        .iter()
                        .for_each(|belief| totals[belief.square.line(2)] += belief.weight(2));
                    beliefs.balance::<2>(&mut totals);
                    beliefs.balance::<3>(&mut totals);
                }
                let estimate = beliefs.promise().exp();
                assert!((estimate - count).abs() < 0.01, "{estimate}");
                let solutions_with =
                    |belief: &Belief<1>| (count as f32 * belief.chance() * 100.0).round() / 100.0;
                assert_eq!(
                    Vec::from_iter(beliefs.free.iter().map(solutions_with)),
                    with_a_queen_on_each
                );
            };
        assert_settles(&mut beliefs, 11.0, &[4.0, 4.0, 3.0, 2.0, 3.0, 3.0, 3.0]);

        let on_shared_line = beliefs.free[2];
        assert!(beliefs.place(on_shared_line));
        beliefs.drop_attacked();
        assert_settles(&mut beliefs, 3.0, &[1.0; 3]);
        assert!(!beliefs.place(on_shared_line));
    }
}
