//! One solution, or the proof that there is none.

use std::task::Poll;

use super::rivals::{Answer, HEAD_START_OVER_SUMS, Narrowed};
use crate::board::OpenBoard;
use crate::engine::backtrack::Backtrack;
use crate::engine::{fewest, repair, triangles};
use crate::search::{self, Boxed, Cost, Effort, Turns, Witness};
use crate::util::{Mask, Random};

const SHARES_OF_EXACT_SEARCH: usize = 6;
const SHARES_OF_ANNEALING: usize = 1;

/// Annealing counts the queens on every diagonal, which does not pay for a few queens on a larger board.
const MAX_SIDE_TO_ANNEAL: u32 = 1 << 12;

/// A seed's own search has this head start, and then this many shares against those of the search without one.
const HEAD_START_OF_SEED: Cost = Cost::millis(20);
const SHARES_WITH_SEED: usize = 1;
const SHARES_WITHOUT_SEED: usize = 1;

/// A witness that no seed chose is varied so often, each time for no more than this.
const VARIATIONS: usize = 8;
const COST_OF_VARIATION: Cost = Cost::millis(1);

/// For a first board. Work in the triangles is priced a little high, so these shares take about equal times.
const SHARES_OF_SETTLING: usize = 3;
const SHARES_OF_DRIVER: usize = 4;

/// Backtracking needs no set-up, so with few queens left it goes first, for a few milliseconds.
const BACKTRACKING_OPENS: usize = 32;
const OPENING_STEPS: u64 = 1 << 19;
const COST_OF_STEP: Cost = Cost(8);

/// Whichever solution comes first, which is the same on any machine and number of threads.
pub async fn any(open: &OpenBoard, effort: &Effort) -> Answer {
    let board = Narrowed::new(open, effort).await?;
    let mut turns = Turns::new(effort);
    enter_finders(&board, 0, &mut turns);
    board.enter_refuters(SHARES_OF_EXACT_SEARCH, &mut turns);
    turns.winner().await.expect("`fewest` always answers")
}

/// The searches that go by a seed.
fn enter_finders<'a>(board: &'a Narrowed, seed: u64, turns: &mut Turns<'a, Option<Answer>>) {
    let Narrowed { open, matching } = board;
    turns.enter(SHARES_OF_EXACT_SEARCH, async move |effort| {
        Some(fewest::any(open, seed, &effort).await)
    });
    if open.side <= MAX_SIDE_TO_ANNEAL {
        turns.enter(SHARES_OF_ANNEALING, async move |effort| {
            effort.stand_aside(Cost::micros(100)).await;
            let rows = repair::anneal(open, matching, seed, &effort).await;
            Some(Some(Witness::checked(open, rows)))
        });
    }
}

/// The solution that the seed leads to, however long that takes.
pub async fn seeded_alone(open: &OpenBoard, seed: u64, effort: &Effort) -> Answer {
    let board = Narrowed::new(open, effort).await?;
    let mut turns = Turns::new(effort);
    enter_finders(&board, seed, &mut turns);
    turns.winner().await.expect("`fewest` always answers")
}

/// A solution that depends on the seed. The search without a seed takes turns too, so no seed can stall.
pub async fn seeded(open: &OpenBoard, seed: u64, effort: &Effort) -> Answer {
    let mut turns = Turns::new(effort);
    turns.enter(SHARES_WITH_SEED, async |effort| {
        seeded_alone(open, seed, &effort).await
    });
    turns.enter(SHARES_WITHOUT_SEED, async |effort| {
        let effort = effort.on_one_thread();
        effort.stand_aside(HEAD_START_OF_SEED).await;
        let witness = any(open, &effort).await?;
        Some(vary(open, witness, seed, &effort).await)
    });
    turns.next().await.expect("two searches were entered")
}

/// Frees a random half of the queens and places them anew, a few times over.
async fn vary(open: &OpenBoard, mut witness: Witness, seed: u64, effort: &Effort) -> Witness {
    let mut random = Random::new(seed);
    for _ in 0..VARIATIONS {
        let mut near = open.clone();
        for (free, row) in near.free.iter_mut().zip(open.open_rows(&witness)) {
            if random.below(2) == 0 {
                *free = u128::single(row.into());
            }
        }
        let seed = random.below(u32::MAX as usize) as u64;
        if let Some(Some(other)) = fewest::any_within(COST_OF_VARIATION, &near, seed, effort).await
        {
            witness = other;
        }
    }
    witness
}

/// The first solution in the order of a list.
pub async fn first(open: &OpenBoard, effort: &Effort) -> Answer {
    if open.size() <= BACKTRACKING_OPENS {
        if let Poll::Ready(first) = Backtrack::new(open).first_within(OPENING_STEPS) {
            return first.map(|queens| Witness::checked(open, open.start(&queens)));
        }
        effort.charge(COST_OF_STEP * OPENING_STEPS as usize);
    }
    let mut turns = Turns::new(effort);
    turns.enter(SHARES_OF_SETTLING, async |effort| {
        let effort = &effort;
        let complete = |question| -> Boxed<_> {
            Box::pin(async move { beside_driver(&question, effort).await })
        };
        search::settle(open, &[], effort, complete).await
    });
    if open.side <= triangles::MAX_SIDE {
        turns.enter(SHARES_OF_DRIVER, async |effort| {
            effort.stand_aside(HEAD_START_OVER_SUMS).await;
            triangles::first(open, &effort).await
        });
    }
    turns.next().await.expect("a search was entered")
}

/// As [`any`], without the sums that the driver of `triangles` is trying meanwhile.
async fn beside_driver(open: &OpenBoard, effort: &Effort) -> Answer {
    let board = Narrowed::new(open, effort).await?;
    let mut turns = Turns::new(effort);
    enter_finders(&board, 0, &mut turns);
    turns.enter(SHARES_OF_EXACT_SEARCH, async |effort| {
        board.by_diagonals(&effort).await
    });
    turns.enter(SHARES_OF_EXACT_SEARCH, async |effort| {
        board.by_sums(true, &effort).await
    });
    turns.winner().await.expect("`fewest` always answers")
}

/// The first solution, with no rival.
pub async fn first_by_fewest(open: &OpenBoard, effort: &Effort) -> Answer {
    let complete =
        |question| -> Boxed<_> { Box::pin(async move { fewest::any(&question, 0, effort).await }) };
    search::settle(open, &[], effort, complete).await
}
