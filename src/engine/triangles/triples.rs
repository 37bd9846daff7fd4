//! The sets of diagonals that a solution of a class can use: one set from each family, with the right
//! total of squares. A square's two diagonals are both odd or both even, so the rising set also has
//! as many odd lines as the falling sets together. Many classes have no such triple at all.

use std::collections::VecDeque;
use std::sync::Arc;

use super::budget::Tight;
use super::diagonals::{self, Diagonals, MAX_LINES};
use super::line_sets::LineSets;
use super::totals::Totals;
use crate::search::{Effort, Turns};
use crate::util::{Random, map_on};

/// How solutions share the budget out between the families differs from class to class. So the
/// totals of the rising sets come in a shuffled order, and this many take turns.
const TOTALS_IN_PLAY: usize = 1 << 9;
const TRIPLES_PER_TURN: usize = 64;

/// On several threads, more and more have their turns at once, up to so many for each.
const TOTALS_PER_THREAD: usize = 96;

/// The most rising sets that are paired with one pass over the falling sets.
const MAX_BLOCK: usize = 1 << 10;

/// Bit `i` of a set stands for line `i` of its family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Triple {
    pub rising: u128,
    pub falling: [u128; 2],
}

impl Triple {
    /// The rising lines, and the falling ones of one triangle.
    pub fn lines_for(&self, half: usize) -> Diagonals {
        diagonals::joined(self.rising, self.falling[half])
    }
}

pub struct Triples {
    rising: LineSets,
    falling: [LineSets; 2],
    total_squares: i64,
    /// The totals of the rising sets, shuffled.
    order: Vec<Totals>,
}

impl Triples {
    /// Whether the class's sets fit their masks.
    pub fn fit(class: &Tight) -> bool {
        class
            .falling
            .iter()
            .chain([&class.rising])
            .all(|family| family.lines.len() <= MAX_LINES)
    }

    /// `None` if the sets would not fit their masks, or a family would need more than `room` totals.
    pub async fn new(class: &Tight, room: usize, effort: &Effort) -> Option<Self> {
        if !Self::fit(class) {
            return None;
        }
        let mut turns = Turns::new(effort);
        for (index, family) in [&class.rising, &class.falling[0], &class.falling[1]]
            .into_iter()
            .enumerate()
        {
            turns.enter(1, async move |effort| {
                (
                    index,
                    LineSets::new(family, class.budget, room, &effort).await,
                )
            });
        }
        let mut families = [None, None, None];
        while let Some((index, sets)) = turns.next().await {
            families[index] = Some(sets?);
        }
        let [Some(rising), Some(upper), Some(lower)] = families else {
            unreachable!("each family has had its turns");
        };
        let mut order = rising.totals().to_vec();
        Random::new(1).shuffle(&mut order);
        Some(Self {
            rising,
            falling: [upper, lower],
            total_squares: class.sum_of_squares(),
            order,
        })
    }

    /// Every triple, in lots that are made as they are needed. A lot may be empty.
    pub fn in_lots(&self, threads: usize) -> impl Iterator<Item = Vec<Triple>> + Send + '_ {
        let mut waiting = self.order.iter();
        let mut in_play = VecDeque::new();
        let mut at_once = 1;
        std::iter::from_fn(move || {
            let room = TOTALS_IN_PLAY.saturating_sub(in_play.len()).min(at_once);
            let mut playing: Vec<_> = waiting
                .by_ref()
                .take(room)
                .map(|&totals| self.with(totals))
                .collect();
            playing.extend(in_play.drain(..in_play.len().min(at_once - playing.len())));
            if playing.is_empty() {
                return None;
            }
            if threads > 1 {
                at_once = (at_once + 1 + at_once / 8).min(TOTALS_PER_THREAD * threads);
            }
            let mut lot = Vec::new();
            for (turn, rest) in map_on(threads, playing, |mut rest| {
                (Vec::from_iter(rest.by_ref().take(TRIPLES_PER_TURN)), rest)
            }) {
                in_play.extend((turn.len() == TRIPLES_PER_TURN).then_some(rest));
                lot.extend(turn);
            }
            Some(lot)
        })
    }

    /// The triples whose rising set has these totals.
    fn with(&self, totals: Totals) -> impl Iterator<Item = Triple> + Send + '_ {
        // Finding the partners waits for the first triple, and so for a worker.
        std::iter::once(totals).flat_map(|totals| self.with_partners(totals))
    }

    fn with_partners(&self, totals: Totals) -> impl Iterator<Item = Triple> + '_ {
        let partners = self.partners(totals);
        let mut sets =
            self.rising
                .sets(totals)
                .take(if partners.is_empty() { 0 } else { usize::MAX });
        let sizes = std::iter::successors(Some(1), |size| Some(MAX_BLOCK.min(2 * size)));
        let blocks = sizes.map(move |size| sets.by_ref().take(size).collect::<Arc<[u128]>>());
        blocks
            .take_while(|block| !block.is_empty())
            .flat_map(move |block| {
                self.falling_sets(partners.clone())
                    .flat_map(move |falling| {
                        let block = block.clone();
                        (0..block.len()).map(move |index| Triple {
                            rising: block[index],
                            falling,
                        })
                    })
            })
    }

    /// The totals of the falling sets that go with those of a rising set.
    fn partners(&self, rising: Totals) -> Arc<[[Totals; 2]]> {
        let fewer = usize::from(self.falling[1].totals().len() < self.falling[0].totals().len());
        let pair = |&one: &Totals| {
            let squares = self.total_squares - rising.squares() - one.squares();
            let other = self.falling[1 - fewer].find(squares, rising.odd() - one.odd())?;
            Some(if fewer == 0 {
                [one, other]
            } else {
                [other, one]
            })
        };
        self.falling[fewer]
            .totals()
            .iter()
            .filter_map(pair)
            .collect()
    }

    fn falling_sets(&self, partners: Arc<[[Totals; 2]]>) -> impl Iterator<Item = [u128; 2]> + '_ {
        (0..partners.len()).flat_map(move |index| {
            let [upper, lower] = partners[index];
            let with_lower =
                move |upper| self.falling[1].sets(lower).map(move |lower| [upper, lower]);
            self.falling[0].sets(upper).flat_map(with_lower)
        })
    }
}
