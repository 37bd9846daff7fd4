//! The meeting in the middle. Each solution of the first triangle, with each triple that it fits,
//! names the exact diagonals that the second must use. Those requests are gathered, and one search
//! of the second triangle serves them all.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::diagonals::{ALL_RISING, Diagonals};
use super::triangle::Spot;
use super::triangle_search::{Numbered, index_in, spots_of};
use super::triples::Triple;
use crate::search::cover::{Cover, Solution, Then};
use crate::search::{Cost, Effort};

/// The number of triples in the first batch, and the factor from one batch to the next.
const FIRST_BATCH: usize = 64;
const BATCH_GROWTH: usize = 8;

/// What making a triple and a lot of them cost, what trying one against a solution does, and sorting a request.
const COST_OF_TRIPLE: Cost = Cost(1_200);
const COST_OF_LOT: Cost = Cost(2_000);
const COST_OF_FITTING: Cost = Cost(150);
const COST_OF_REQUEST: Cost = Cost(120);

/// What each triangle gets in the first spell. The spells double.
const FIRST_SPELL: Cost = Cost::micros(600);

/// An order that has come to this many times fewer triples than the other is the slow way to a "no". It
/// may yet find a board by luck, so it goes on, but this many times slower.
const FAR_BEHIND: usize = 6;
const SLOWER_WHEN_BEHIND: usize = 4;

/// The most triples and requests that are held at a time.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub triples: usize,
    pub requests: usize,
}

/// Solutions of the first triangle, and what they ask of the second.
#[derive(Default)]
struct Haul {
    requests: Vec<Diagonals>,
    /// For each solution, the number of requests up to its last.
    ends: Vec<u32>,
    spots: Vec<Spot>,
}

impl Haul {
    fn asking_for(&self, diagonals: Diagonals, queens: usize) -> Option<&[Spot]> {
        let request = self
            .requests
            .iter()
            .position(|&request| request == diagonals)?;
        Some(
            &self.spots[queens * self.ends.partition_point(|&end| end as usize <= request)..]
                [..queens],
        )
    }
}

/// The search of the first triangle under some triples.
struct Gathering {
    triples: Vec<Triple>,
    search: Cover,
}

pub struct Meeting<'a> {
    first: usize,
    triangles: &'a [Numbered; 2],
    lots: Box<dyn Iterator<Item = Vec<Triple>> + Send + 'a>,
    /// Triples that have been made, and are in no batch yet.
    waiting: Vec<Triple>,
    capacity: Capacity,
    batch: Option<Gathering>,
    batch_size: usize,
    all_gathered: bool,
    hauls: Vec<Haul>,
    requests: usize,
    triples_ever: usize,
    /// The search of the second triangle, if it was set up since the last request came.
    second: Option<Cover>,
}

impl<'a> Meeting<'a> {
    pub fn new(
        first: usize,
        triangles: &'a [Numbered; 2],
        lots: impl Iterator<Item = Vec<Triple>> + Send + 'a,
        capacity: Capacity,
    ) -> Self {
        Self {
            first,
            triangles,
            lots: Box::new(lots.fuse()),
            waiting: Vec::new(),
            capacity,
            batch: None,
            batch_size: FIRST_BATCH.min(capacity.triples),
            all_gathered: false,
            hauls: Vec::new(),
            requests: 0,
            triples_ever: 0,
            second: None,
        }
    }

    /// A solution, unless the class has none. `lead` has the most triples that either order has come to.
    ///
    /// The triangles have equal spells. A longer list of requests is cheaper for each, so when new ones have
    /// come, an unfinished search of the second triangle starts afresh.
    pub async fn run(mut self, lead: &AtomicUsize, effort: &Effort) -> Option<Vec<Spot>> {
        let mut spell = FIRST_SPELL;
        loop {
            let mut gathering = spell;
            let mut answering = spell;
            while gathering > Cost(0) && answering > Cost(0) {
                while gathering > Cost(0)
                    && self.requests < self.capacity.requests
                    && !self.all_gathered
                {
                    effort.turn().await;
                    let before = effort.spent();
                    self.gather(gathering, effort);
                    gathering = gathering.less(self.end_step(before, lead, effort));
                }
                while answering > Cost(0) && self.requests > 0 {
                    effort.turn().await;
                    let before = effort.spent();
                    if let Some(spots) = self.answer(answering, effort) {
                        return Some(spots);
                    }
                    answering = answering.less(self.end_step(before, lead, effort));
                }
                if self.requests == 0 && self.all_gathered {
                    return None;
                }
            }
            spell = spell * 2;
        }
    }

    /// What the step cost that began when `before` was spent.
    fn end_step(&self, before: Cost, lead: &AtomicUsize, effort: &Effort) -> Cost {
        let cost = effort.spent().less(before);
        if self.triples_ever < lead.fetch_max(self.triples_ever, Relaxed) / FAR_BEHIND {
            effort.waive(cost * (SLOWER_WHEN_BEHIND - 1));
        }
        cost
    }

    /// One step of the search of the first triangle, or towards its next batch.
    fn gather(&mut self, allowance: Cost, effort: &Effort) {
        let Some(Gathering { triples, search }) = &mut self.batch else {
            return self.prepare_batch(effort);
        };
        let first = self.first;
        let triangle = &self.triangles[first];
        let room = self.capacity.requests - self.requests;
        let gathered = AtomicUsize::new(0);
        let hauls = search.advance(
            allowance,
            effort,
            |Solution { candidates, words }, haul: &mut Haul| {
                let used = triangle.diagonals_of(candidates);
                let before = haul.requests.len();
                // The triple has a falling line for each queen, so one that has all the used ones has no other.
                let fits =
                    |triple: &&Triple| used.without(triple.lines_for(first)) == Diagonals::EMPTY;
                let fitting = words
                    .iter()
                    .map(|&word| &triples[index_in(word)])
                    .filter(fits);
                let request =
                    |triple: &Triple| triple.lines_for(1 - first).without(used & ALL_RISING);
                haul.requests.extend(fitting.map(request));
                let added = haul.requests.len() - before;
                if added > 0 {
                    haul.ends.push(haul.requests.len() as u32);
                    haul.spots.extend(spots_of(candidates));
                }
                if gathered.fetch_add(added, Relaxed) + added >= room {
                    return Then::EndRound;
                }
                Then::GoOn(COST_OF_FITTING * words.len())
            },
        );
        if search.is_exhausted() {
            self.batch = None;
        }
        for haul in hauls.into_iter().filter(|haul| !haul.requests.is_empty()) {
            self.requests += haul.requests.len();
            self.hauls.push(haul);
            self.second = None;
        }
    }

    /// Makes one more lot of triples, or starts the batch once there are enough.
    fn prepare_batch(&mut self, effort: &Effort) {
        if self.waiting.len() < self.batch_size
            && let Some(lot) = self.lots.next()
        {
            effort.charge(COST_OF_LOT + COST_OF_TRIPLE * lot.len());
            return self.waiting.extend(lot);
        }
        let later = self
            .waiting
            .split_off(self.batch_size.min(self.waiting.len()));
        let triples = std::mem::replace(&mut self.waiting, later);
        self.batch_size = self.capacity.triples.min(BATCH_GROWTH * self.batch_size);
        self.triples_ever += triples.len();
        self.all_gathered = triples.is_empty();
        if !self.all_gathered {
            let sets: Vec<_> = triples
                .iter()
                .map(|triple| triple.lines_for(self.first))
                .collect();
            let search = self.triangles[self.first].within(&sets, &self.triangles[1 - self.first]);
            effort.charge(search.cost_of_start());
            self.batch = Some(Gathering { triples, search });
        }
    }

    /// One step of the search of the second triangle. It drops the requests once they are refuted.
    fn answer(&mut self, allowance: Cost, effort: &Effort) -> Option<Vec<Spot>> {
        let hauls = &self.hauls;
        debug_assert_eq!(
            self.requests,
            hauls.iter().map(|haul| haul.requests.len()).sum::<usize>()
        );
        let queens = self.triangles[self.first].queens();
        let triangle = &self.triangles[1 - self.first];
        let search = self.second.get_or_insert_with(|| {
            let requests = hauls.iter().flat_map(|haul| &haul.requests).copied();
            let search = triangle.exactly(requests, effort.threads);
            effort.charge(search.cost_of_start() + COST_OF_REQUEST * self.requests);
            search
        });
        let found = search.find(allowance, effort, |Solution { candidates, .. }| {
            let used = triangle.diagonals_of(candidates);
            let others = hauls
                .iter()
                .find_map(|haul| haul.asking_for(used, queens))?;
            Some(spots_of(candidates).chain(others.iter().copied()).collect())
        });
        if search.is_exhausted() {
            self.hauls = Vec::new();
            self.requests = 0;
            self.second = None;
        }
        found
    }
}
