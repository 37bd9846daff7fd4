//! Draws likely triples.
//!
//! If each diagonal is taken with its own chance of a queen, all the sums come out right less than once in
//! a million draws. So the two parts of a family are drawn apart, and joined where they make its size and
//! sum. The families are then joined where they make the squares, and agree on the odd lines.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::{LineSet, WORDS, falling_line};
use crate::engine::triangles::budget::{Family, Tight};
use crate::engine::triangles::totals::Totals;
use crate::search::Cost;
use crate::search::belief::{Beliefs, ByLine, FALLING, RISING};
use crate::util::Random;

/// The triples that come of some draws grow with the square of their number.
const DRAWS_FOR_ONE_TRIPLE: usize = 1_000;
const COST_OF_DRAW: Cost = Cost(800);

/// This bounds the time that a class with no triple takes.
const SETS_PER_DRAW: usize = 128;

/// For each triple that is wanted, so many are offered, and the likeliest are taken.
const OFFERED: usize = 8;

/// The diagonals that take a queen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Drawn {
    pub rising: LineSet,
    pub falling: LineSet,
}

/// Up to `count` different triples.
pub fn likely_triples(
    class: &Tight,
    beliefs: &Beliefs<WORDS>,
    count: usize,
    mut random: Random,
) -> Vec<Drawn> {
    let draws = draws_for(count);
    let [upper, lower] = [0, 1].map(|half| {
        let line_of = |value| falling_line(value, class.triangles[half].half);
        let parts = Parts::new(
            &class.falling[half],
            line_of,
            &beliefs.vacancies(FALLING),
            draws,
            &mut random,
        );
        parts.joined().take(draws).collect::<Vec<Set>>()
    });
    let mut falling = FxHashMap::<_, Vec<LineSet>>::default();
    let all_squares = class.sum_of_squares();
    for _ in 0..draws.min(upper.len() * lower.len()) {
        let Set { lines, totals } =
            upper[random.below(upper.len())].with(lower[random.below(lower.len())]);
        falling
            .entry((all_squares - totals.squares(), totals.odd()))
            .or_default()
            .push(lines);
    }
    let rising = Parts::new(
        &class.rising,
        |value| value,
        &beliefs.vacancies(RISING),
        draws,
        &mut random,
    );
    let triples =
        rising
            .joined()
            .take(SETS_PER_DRAW * draws)
            .filter_map(|Set { lines, totals }| {
                let partners = falling.get(&(totals.squares(), totals.odd()))?;
                Some(Drawn {
                    rising: lines,
                    falling: partners[random.below(partners.len())],
                })
            });
    likeliest(triples.take(OFFERED * count).collect(), beliefs, count)
}

pub fn cost(count: usize) -> Cost {
    COST_OF_DRAW * draws_for(count)
}

fn draws_for(count: usize) -> usize {
    DRAWS_FOR_ONE_TRIPLE * (OFFERED * count).isqrt()
}

fn likeliest(mut triples: Vec<Drawn>, beliefs: &Beliefs<WORDS>, count: usize) -> Vec<Drawn> {
    // The logarithm of the odds against a queen, in thousandths.
    let surprise = |vacancy: f32| {
        let vacancy = f64::from(vacancy).clamp(1e-9, 1.0 - 1e-9);
        (1000.0 * libm::log(vacancy / (1.0 - vacancy))) as i64
    };
    let [rising, falling] =
        [RISING, FALLING].map(|direction| beliefs.vacancies(direction).map(surprise));
    let sum = |lines: LineSet, surprises: &ByLine<i64, WORDS>| {
        lines.members().map(|line| surprises[line]).sum::<i64>()
    };
    triples
        .sort_by_cached_key(|triple| sum(triple.rising, &rising) + sum(triple.falling, &falling));
    triples.truncate(count);
    triples
}

#[derive(Clone, Copy, Default)]
struct Set {
    lines: LineSet,
    totals: Totals,
}

impl Set {
    fn with(self, other: Self) -> Self {
        Self {
            lines: self.lines | other.lines,
            totals: self.totals.plus(other.totals),
        }
    }
}

/// Different draws from every other line of a family, and from the rest.
struct Parts {
    first: Vec<Set>,
    /// By the size and sum that they lack.
    second: FxHashMap<(usize, i64), Vec<Set>>,
}

impl Parts {
    fn new(
        family: &Family,
        line_of: impl Fn(usize) -> usize,
        vacancies: &ByLine<f32, WORDS>,
        draws: usize,
        random: &mut Random,
    ) -> Self {
        let single = |&value: &i64| {
            let line = line_of(value as usize);
            (
                Set {
                    lines: LineSet::of([line]),
                    totals: Totals::of_line(value),
                },
                f64::from(vacancies[line]),
            )
        };
        let [first, rest] = [0, 1].map(|part| {
            let singles: Vec<(Set, f64)> = family
                .lines
                .iter()
                .skip(part)
                .step_by(2)
                .map(single)
                .collect();
            let draw = |_| {
                let taken = singles
                    .iter()
                    .filter(|(_, vacancy)| random.fraction() >= *vacancy);
                taken.fold(Set::default(), |set, &(single, _)| set.with(single))
            };
            let mut seen = FxHashSet::default();
            (0..draws)
                .map(draw)
                .filter(|set| seen.insert(set.lines))
                .collect::<Vec<Set>>()
        });
        let mut second = FxHashMap::<_, Vec<Set>>::default();
        for set in rest {
            let (size, sum) = set.totals.size_and_sum();
            if let Some(lacking) = family.queens.checked_sub(size) {
                second
                    .entry((lacking, family.sum - sum))
                    .or_default()
                    .push(set);
            }
        }
        Self { first, second }
    }

    /// The sets with the family's size and sum.
    fn joined(&self) -> impl Iterator<Item = Set> {
        self.first.iter().flat_map(|set| {
            self.second
                .get(&set.totals.size_and_sum())
                .into_iter()
                .flatten()
                .map(|&partner| set.with(partner))
        })
    }
}
