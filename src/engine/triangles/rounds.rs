//! The searches of one class, which take turns: the meeting in both orders, the hunt, and each triangle alone.

use std::sync::atomic::AtomicUsize;

use super::budget::Tight;
use super::meet::{Capacity, Meeting};
use super::triangle::{Spot, Triangle};
use super::triangle_search::{MAX_SETS, Numbered};
use super::triples::Triples;
use super::{alone, hunt};
use crate::search::{Cost, Effort, Turns};

/// The hunt wins most of the questions that take longest. On a small class it leaves most of its turns unused.
const SHARES_OF_MEETINGS: usize = 24;
const SHARES_OF_HUNT: usize = 20;
const SHARES_OF_EACH_ALONE: usize = 1;

/// What the hunt gets first on a large class.
const HEAD_START_OF_HUNT: Cost = Cost::millis(100);

/// What the searches of one class may hold and try.
#[derive(Clone, Copy)]
pub struct ClassBounds {
    /// Most classes fall to a glance at each triangle alone, so the other searches wait that long.
    pub glance: Cost,
    /// With so many queens, the hunt mostly has a solution before the triples could be set up.
    pub queens_to_hunt_first: usize,
    /// The most totals in a family.
    pub totals: usize,
    pub capacity: Capacity,
}

impl ClassBounds {
    pub fn new(threads: usize) -> Self {
        // Each thread sifts its own copies of the requests, and may add a batch's worth in one go.
        let threads = threads.max(2);
        let capacity = Capacity {
            triples: (2 * MAX_SETS / threads).max(64),
            requests: (1 << 22) / threads,
        };
        Self {
            glance: Cost::micros(300),
            queens_to_hunt_first: 58,
            totals: 1 << 24,
            capacity,
        }
    }
}

pub enum ClassEnd {
    Found(Vec<Spot>),
    Refuted,
    /// These have fewer squares, and the same solutions.
    Narrowed([Triangle; 2]),
    /// The triples would not fit.
    TooLarge,
}

pub async fn play(class: &Tight, bounds: &ClassBounds, effort: &Effort) -> ClassEnd {
    let numbered = &[0, 1].map(|half| Numbered::new(class, half));
    let mut turns = Turns::new(effort);
    for half in 0..2 {
        turns.enter(SHARES_OF_EACH_ALONE, async move |effort| {
            let used = alone::list(&numbered[half], &effort).await?.concat();
            let mut triangles = class.triangles.clone();
            triangles[half].spots.retain(|spot| used.contains(spot));
            let is_narrower = triangles[half].spots.len() < class.triangles[half].spots.len();
            is_narrower.then_some(ClassEnd::Narrowed(triangles))
        });
    }
    let hunts_first = class.rising.queens >= bounds.queens_to_hunt_first;
    turns.enter(SHARES_OF_HUNT, async |effort| {
        effort.stand_aside(bounds.glance * SHARES_OF_HUNT).await;
        hunt::hunt(class, &effort).await.map(ClassEnd::Found)
    });
    turns.enter(SHARES_OF_MEETINGS, async move |effort| {
        effort.waive(bounds.glance * SHARES_OF_MEETINGS);
        if hunts_first {
            effort.waive(HEAD_START_OF_HUNT * SHARES_OF_MEETINGS / SHARES_OF_HUNT);
        }
        effort.turn().await;
        Some(meet(class, numbered, bounds, &effort).await)
    });
    turns
        .winner()
        .await
        .expect("the meeting always has a verdict")
}

/// Which triangle had better go first can't be foreseen either.
async fn meet(
    class: &Tight,
    numbered: &[Numbered; 2],
    bounds: &ClassBounds,
    effort: &Effort,
) -> ClassEnd {
    let Some(triples) = Triples::new(class, bounds.totals, effort).await else {
        return ClassEnd::TooLarge;
    };
    let tighter = usize::from(class.falling[1].excess() < class.falling[0].excess());
    // After an empty triangle, the other gets every triple as a request: no order beats that.
    let orders = if numbered[tighter].queens() == 0 {
        1
    } else {
        2
    };
    let lead = &AtomicUsize::new(0);
    let mut turns = Turns::new(effort);
    for &first in &[tighter, 1 - tighter][..orders] {
        let meeting = Meeting::new(
            first,
            numbered,
            triples.in_lots(effort.threads),
            bounds.capacity,
        );
        // The order that begins with the tighter triangle wins more often.
        let shares = if first == tighter { 2 } else { 1 };
        turns.enter(shares, async move |effort| meeting.run(lead, &effort).await);
    }
    let found = turns.next().await.expect("a meeting was entered");
    found.map_or(ClassEnd::Refuted, ClassEnd::Found)
}
