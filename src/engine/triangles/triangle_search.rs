//! Sets up the [cover](crate::search::cover) search of one triangle, led by sets of
//! [diagonals](super::diagonals).

use super::budget::Tight;
use super::diagonals::{ALL_RISING, Diagonal, Diagonals, Tracked};
use super::triangle::{Spot, Triangle};
use crate::search::cover::{Candidate, Cover, Layout, LineId, Wanted};
use crate::util::Mask;

/// How many sets are looked at to see which diagonals vary most. Only a rough order is needed.
const SAMPLE: usize = 256;

/// The most sets in a search [`Numbered::within`] them. A set's index is the top of its word, so
/// more sets would leave fewer bits for diagonals.
pub const MAX_SETS: usize = 1 << 18;
const INDEX_SHIFT: usize = (u128::BITS - MAX_SETS.ilog2()) as usize;

pub fn index_in(word: u128) -> usize {
    (word >> INDEX_SHIFT) as usize
}

pub fn spots_of(candidates: &[Candidate]) -> impl Iterator<Item = Spot> {
    candidates
        .iter()
        .map(|&Candidate { column, row, .. }| Spot { column, row })
}

/// One triangle, with its lines numbered for a cover: the columns, the rows, and then the diagonals.
pub struct Numbered {
    queens: usize,
    candidates: Vec<Candidate>,
    unavoidable: Vec<LineId>,
}

impl Numbered {
    pub fn new(class: &Tight, half: usize) -> Self {
        let Triangle {
            columns,
            rows,
            spots,
            ..
        } = &class.triangles[half];
        let falling = &class.falling[half];
        let queens = columns.size();
        let rank = |lines: u128, line: u8| (lines & u128::below(line.into())).size();
        let falling_line =
            |value: i64| Diagonal::falling(falling, value, &class.rising).line(queens);
        let candidate = |&spot: &Spot| {
            let Spot { column, row } = spot;
            let lines = [
                LineId::new(rank(*columns, column)),
                LineId::new(queens + rank(*rows, row)),
                Diagonal::rising(&class.rising, spot.rising() as i64).line(queens),
                falling_line(spot.falling(class.triangles[half].half) as i64),
            ];
            Candidate { column, row, lines }
        };
        let unavoidable = falling.unavoidable().map(falling_line).collect();
        Self {
            queens,
            candidates: spots.iter().map(candidate).collect(),
            unavoidable,
        }
    }

    pub fn queens(&self) -> usize {
        self.queens
    }

    /// The search of this triangle as if there were no other.
    pub fn alone(&self) -> Cover {
        let required: Vec<LineId> = self
            .rows_and_columns()
            .chain(self.unavoidable.iter().copied())
            .collect();
        Cover::new(
            Layout::new(&self.candidates, self.queens, &required, &[]),
            Wanted::anything(),
        )
    }

    /// A search that finds every solution that can share one of `sets` with `other`, and may find
    /// more. Such a solution has the set's falling lines, and some of its rising lines, among them
    /// all that `other` can't reach. [`index_in`] gives the set that a word came from.
    pub fn within(&self, sets: &[Diagonals], other: &Self) -> Cover {
        debug_assert!(sets.len() <= MAX_SETS, "an index must fit its word");
        let reached = other.diagonals_of(&other.candidates);
        let exact = Diagonals::FULL.without(reached & ALL_RISING);
        let (layout, tracked) = self.layout(sets.iter().copied(), exact, INDEX_SHIFT);
        let words = (0..)
            .zip(sets)
            .map(|(index, &set): (u128, _)| tracked.word(set) | index << INDEX_SHIFT);
        Cover::new(
            layout,
            Wanted {
                words: words.collect(),
                exact: tracked.word(exact),
            },
        )
    }

    /// A search that finds every solution on exactly one of `sets`, and may find others.
    pub fn exactly(&self, sets: impl Iterator<Item = Diagonals> + Clone, threads: usize) -> Cover {
        let (layout, tracked) = self.layout(sets.clone(), Diagonals::FULL, u128::BITS as usize);
        let mut words: Vec<u128> = sets.map(|set| tracked.word(set)).collect();
        match threads {
            1 => words.sort_unstable(),
            _ => rayon::slice::ParallelSliceMut::par_sort_unstable(&mut words[..]),
        }
        words.dedup();
        Cover::new(
            layout,
            Wanted {
                words,
                exact: tracked.word(Diagonals::FULL),
            },
        )
    }

    pub fn diagonals_of(&self, candidates: &[Candidate]) -> Diagonals {
        Diagonals::of(
            candidates
                .iter()
                .flat_map(|candidate| self.through(candidate))
                .map(Diagonal::index),
        )
    }

    fn rows_and_columns(&self) -> impl Iterator<Item = LineId> + use<> {
        (0..2 * self.queens).map(LineId::new)
    }

    fn through(&self, candidate: &Candidate) -> [Diagonal; 2] {
        let [_, _, rising, falling] = candidate.lines;
        [rising, falling].map(|line| Diagonal::of_line(line, self.queens))
    }

    /// Diagonals in no set lose their squares, and `exact` ones in every set are required. Of the
    /// others, the `most` that are nearest to either are tracked, as those prune the most.
    fn layout(
        &self,
        sets: impl Iterator<Item = Diagonals> + Clone,
        exact: Diagonals,
        most: usize,
    ) -> (Layout, Tracked) {
        let start = (Diagonals::FULL, Diagonals::default(), 0);
        let (all, any, count) = sets.clone().fold(start, |(all, any, count), set| {
            (all & set, any | set, count + 1)
        });
        let is_wanted = |candidate: &&Candidate| {
            self.through(candidate)
                .iter()
                .all(|&line| any.has(line.index()))
        };
        let candidates: Vec<Candidate> =
            self.candidates.iter().filter(is_wanted).copied().collect();
        let mut squares = [0; Diagonal::COUNT];
        for diagonal in candidates
            .iter()
            .flat_map(|candidate| self.through(candidate))
        {
            squares[diagonal.index()] += 1;
        }

        let line = |diagonal: Diagonal| diagonal.line(self.queens);
        let forced =
            Diagonal::all().filter(|&diagonal| (all & exact).has(diagonal.index()) && count > 0);
        let required: Vec<LineId> = self.rows_and_columns().chain(forced.map(line)).collect();
        let tells_apart = |diagonal: &Diagonal| {
            let index = diagonal.index();
            any.without(all).has(index) && (exact.has(index) || squares[index] > 0)
        };
        let mut varying: Vec<Diagonal> = Diagonal::all().filter(tells_apart).collect();
        if varying.len() > most {
            let sample: Vec<Diagonals> = sets.step_by(count / SAMPLE + 1).collect();
            let with = |diagonal: Diagonal| {
                sample
                    .iter()
                    .filter(|set| set.has(diagonal.index()))
                    .count()
            };
            varying.sort_by_cached_key(|&diagonal| {
                std::cmp::Reverse((2 * with(diagonal)).abs_diff(sample.len()))
            });
            varying.truncate(most);
        }
        varying.sort_by_key(|diagonal| squares[diagonal.index()]);
        let tracked: Vec<LineId> = varying.iter().copied().map(line).collect();
        (
            Layout::new(&candidates, self.queens, &required, &tracked),
            Tracked::new(&varying),
        )
    }
}
