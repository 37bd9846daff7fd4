//! All the sets of a family's lines that have its size and sum, sorted by their sum of squares.
//!
//! There are too many to hold. But many share their totals, so layer `i` has just the totals that the
//! lines up to `i` can have on the way to a whole set. A set is a path back through the layers.

use super::budget::Family;
use super::totals::Totals;
use crate::search::{Cost, Effort};
use crate::util::Random;

const COST_OF_TOTALS: Cost = Cost(15);

/// Where some totals come from: their index in the layer before, without the line and with it.
type Links = [u32; 2];

const NO_LINK: u32 = u32::MAX;

pub struct LineSets {
    /// For each line.
    layers: Vec<Vec<Links>>,
    /// Those of the last layer, ascending.
    totals: Vec<Totals>,
}

impl LineSets {
    /// The sets whose sum of squares is within `budget` of the floor, unless that takes more than
    /// `room` totals. The family has at most 128 lines.
    pub async fn new(
        family: &Family,
        budget: i64,
        mut room: usize,
        effort: &Effort,
    ) -> Option<Self> {
        let rest = Remainder::new(&family.lines);
        let most_squares = family.floor() + budget;
        let mut layers = Vec::new();
        let mut totals = vec![Totals::default()];
        let mut ways: [Vec<(Totals, u32)>; 2] = Default::default();
        for (index, &line) in family.lines.iter().enumerate() {
            let squares_allowed = |totals: Totals| {
                let (size, sum) = totals.size_and_sum();
                let left = family.queens.checked_sub(size)?;
                Some(most_squares - rest.least_squares(index + 1, left, family.sum - sum)?)
            };
            ways.iter_mut().for_each(Vec::clear);
            let mut start = 0;
            for run in totals.chunk_by(|a, b| a.size_and_sum() == b.size_and_sum()) {
                for (way, added) in ways
                    .iter_mut()
                    .zip([Totals::default(), Totals::of_line(line)])
                {
                    let allowed = squares_allowed(run[0].plus(added)).unwrap_or(-1);
                    let kept = &run
                        [..run.partition_point(|totals| totals.plus(added).squares() <= allowed)];
                    way.extend(
                        kept.iter()
                            .map(|totals| totals.plus(added))
                            .zip(start..start + kept.len() as u32),
                    );
                }
                start += run.len() as u32;
            }
            layers.push(merge(&mut ways, &mut totals));
            debug_assert!(totals.is_sorted_by(|one, next| one < next));
            room = room.checked_sub(totals.len())?;
            effort.spend(COST_OF_TOTALS * totals.len()).await;
        }
        Some(Self { layers, totals })
    }

    /// The totals of the whole sets.
    pub fn totals(&self) -> &[Totals] {
        &self.totals
    }

    pub fn find(&self, squares: i64, odd: i64) -> Option<Totals> {
        let found = self
            .totals
            .binary_search_by_key(&(squares, odd), |totals| (totals.squares(), totals.odd()));
        found.ok().map(|index| self.totals[index])
    }

    /// The sets with some totals, in a shuffled order. Bit `i` stands for the family's line `i`.
    pub fn sets(&self, totals: Totals) -> impl Iterator<Item = u128> + Send + '_ {
        let whole = self
            .totals
            .binary_search(&totals)
            .map(|index| (self.layers.len(), index as u32, 0));
        let mut forks = Vec::from_iter(whole);
        let mut random = Random::new(totals.0);
        std::iter::from_fn(move || {
            let (lines, mut index, mut set) = forks.pop()?;
            for line in (0..lines).rev() {
                let links = self.layers[line][index as usize];
                let mut way = usize::from(links[0] == NO_LINK);
                if !links.contains(&NO_LINK) {
                    way = random.below(2);
                    forks.push((line, links[1 - way], set | (1 - way as u128) << line));
                }
                index = links[way];
                set |= (way as u128) << line;
            }
            Some(set)
        })
    }
}

/// Makes one layer of the ascending totals without a line and with it, each with its index in the layer before.
fn merge(ways: &mut [Vec<(Totals, u32)>; 2], merged: &mut Vec<Totals>) -> Vec<Links> {
    const END: Totals = Totals(u64::MAX);
    let mut links = Vec::with_capacity(ways[0].len() + ways[1].len());
    let mut next = [0, 0];
    ways.iter_mut().for_each(|way| way.push((END, NO_LINK)));
    merged.clear();
    loop {
        let heads = [ways[0][next[0]], ways[1][next[1]]];
        let least = heads[0].0.min(heads[1].0);
        if least == END {
            links.shrink_to_fit();
            return links;
        }
        merged.push(least);
        links.push(heads.map(|(totals, from)| if totals == least { from } else { NO_LINK }));
        next = [0, 1].map(|way| next[way] + usize::from(heads[way].0 == least));
    }
}

/// What the lines from some index on can add.
struct Remainder<'a> {
    lines: &'a [i64],
    /// Of the lines before each index.
    sums: Vec<i64>,
    squares: Vec<i64>,
}

impl<'a> Remainder<'a> {
    fn new(lines: &'a [i64]) -> Self {
        let running = |power: u32| {
            (0..=lines.len())
                .map(|end| lines[..end].iter().map(|line| line.pow(power)).sum())
                .collect()
        };
        Self {
            lines,
            sums: running(1),
            squares: running(2),
        }
    }

    /// A floor under the squares of `size` lines from index `from` on that add up to `sum`, if some
    /// may. It is [`Family::floor`] for those lines.
    fn least_squares(&self, from: usize, size: usize, sum: i64) -> Option<i64> {
        let block = |start: usize| self.sums[start + size] - self.sums[start];
        let mut start = from;
        let mut last = self
            .lines
            .len()
            .checked_sub(size)
            .filter(|&last| from <= last)?;
        if sum < block(start) || sum > block(last) {
            return None;
        }
        while start < last {
            let middle = (start + last).div_ceil(2);
            if block(middle) <= sum {
                start = middle
            } else {
                last = middle - 1
            }
        }
        let slope = self
            .lines
            .get(start + size)
            .map_or(0, |after| self.lines[start] + after);
        Some(self.squares[start + size] - self.squares[start] + (sum - block(start)) * slope)
    }
}
