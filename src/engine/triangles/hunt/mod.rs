//! A quick way to a "yes". It can miss a solution, so it never gives a "no".
//!
//! [Belief propagation](crate::search::belief) over the whole class tells how likely each diagonal is to take a
//! queen. Triples are [drawn](draw) by those chances, and a [beam] search places queens under them. The
//! triples matter: chances know nothing of the exact sums, so without them the beam seldom reaches a
//! solution.

mod beam;
mod draw;
mod lines;
#[cfg(test)]
mod tests;

use lines::{WORDS, crossing_of, falling_line};

use super::budget::Tight;
use super::triangle::{Spot, Triangle};
use crate::search::belief::{Beliefs, FALLING, Partial};
use crate::search::{Cost, Effort};
use crate::util::{Random, map_on};

/// The beam doubles from run to run. The widest takes about 300 MB.
const NARROWEST: usize = 8;
const MOST_DOUBLINGS: u64 = 8;

/// The exact search seldom needs help with a class of fewer squares. So before each run, the hunt stands
/// aside for as long as the squares that are lacking would take on each board of the beam.
const FEWEST_SQUARES: usize = 2_000;
const COST_OF_SQUARE: Cost = Cost(500);

/// The first wait is that of a beam this wide, as most classes are settled meanwhile.
const FIRST_WAIT: usize = 4 * NARROWEST;

/// The chances have settled once so many sweeps move the promise by less than this. They never do if a
/// triangle has hardly a solution, but then they still guide.
const SWEEPS_PER_LOOK: usize = 32;
const SETTLED: f64 = 0.02;
const MOST_LOOKS: usize = 32;

/// Far under the promise of any class that was seen to have a solution.
const HOPELESS: f64 = -25.0;

/// A triple moves the chances more than a queen does.
const SWEEPS_PER_TRIPLE: usize = 8;

/// Runs until it has a solution. It gives up only on a class that looks hopeless.
pub async fn hunt(class: &Tight, effort: &Effort) -> Option<Vec<Spot>> {
    let squares = class.triangles[0].spots.len() + class.triangles[1].spots.len();
    let wait = COST_OF_SQUARE * FEWEST_SQUARES.saturating_sub(squares);
    effort.stand_aside(wait * FIRST_WAIT).await;
    let beliefs = settled_beliefs(class, effort).await?;
    for run in 0.. {
        let width = NARROWEST << u64::min(run, MOST_DOUBLINGS);
        let triples = draw::likely_triples(class, &beliefs, width, Random::new(run));
        let sweeps = SWEEPS_PER_TRIPLE * triples.len();
        effort
            .spend(draw::cost(width) + beliefs.cost_of_sweep() * sweeps)
            .await;
        let boards = map_on(effort.threads, triples, |triple| {
            Partial::new(
                beliefs.using([triple.rising, triple.falling]),
                Vec::new(),
                SWEEPS_PER_TRIPLE,
            )
        });
        let boards = boards.into_iter().flatten().collect();
        if let Some(spots) = beam::search(boards, width, effort).await {
            return Some(spots);
        }
        effort.stand_aside(wait * (2 * width)).await;
    }
    None
}

async fn settled_beliefs(class: &Tight, effort: &Effort) -> Option<Beliefs<WORDS>> {
    let mut beliefs = first_beliefs(class);
    let mut promise = f64::INFINITY;
    for _ in 0..MOST_LOOKS {
        effort
            .spend(beliefs.cost_of_sweep() * SWEEPS_PER_LOOK)
            .await;
        (0..SWEEPS_PER_LOOK).for_each(|_| beliefs.sweep());
        let before = std::mem::replace(&mut promise, beliefs.promise());
        if promise < HOPELESS || (before - promise).abs() < SETTLED {
            break;
        }
    }
    (promise >= HOPELESS).then_some(beliefs)
}

fn first_beliefs(class: &Tight) -> Beliefs<WORDS> {
    let mut squares = Vec::new();
    for Triangle { half, spots, .. } in &class.triangles {
        squares.extend(spots.iter().map(|&spot| crossing_of(spot, *half)));
    }
    // Neighbours on one line would wait for each other's sums.
    Random::new(0).shuffle(&mut squares);
    let mut beliefs = Beliefs::new(&squares);
    for (triangle, falling) in class.triangles.iter().zip(&class.falling) {
        for line in falling.unavoidable() {
            beliefs.require(FALLING, falling_line(line as usize, triangle.half));
        }
    }
    beliefs
}
