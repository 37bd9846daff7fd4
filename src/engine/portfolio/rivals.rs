//! The searches that go beside `fewest`. Each suits only some boards, and drops out on the others.

use crate::board::OpenBoard;
use crate::engine::triangles;
use crate::search::matching::Matching;
use crate::search::{Cost, Effort, Turns, Witness};

/// Most boards are easy, and `fewest` is done with those before a rival could be set up.
const HEAD_START_OVER_DIAGONALS: Cost = Cost::micros(500);
pub const HEAD_START_OVER_SUMS: Cost = Cost::millis(4);

/// What a matching costs for each open square, and those of the diagonals.
const COST_OF_MATCHING: Cost = Cost(5);
const COST_OF_DIAGONALS: Cost = Cost(100);

/// Whether a board can be completed, and how.
pub type Answer = Option<Witness>;

/// A board with only its usable squares free.
pub struct Narrowed {
    pub open: OpenBoard,
    pub matching: Matching,
}

impl Narrowed {
    /// `None` if the rows and columns can't be matched. The columns must go from the left.
    pub async fn new(open: &OpenBoard, effort: &Effort) -> Option<Self> {
        assert!(open.columns.is_sorted(), "the sums would be wrong");
        effort.charge(COST_OF_MATCHING * open.size().pow(2));
        let matching = effort
            .unless_cancelled(Matching::new(open, &effort.watch))
            .await?;
        Some(Self {
            open: matching.narrow(open),
            matching,
        })
    }

    /// The count of diagonals, which can only refute.
    pub async fn by_diagonals(&self, effort: &Effort) -> Option<Answer> {
        effort.stand_aside(HEAD_START_OVER_DIAGONALS).await;
        effort.charge(COST_OF_DIAGONALS * self.open.size().pow(2));
        let lacks = self.matching.lacks_diagonals(&self.open, &effort.watch);
        effort.unless_cancelled(lacks).await.then_some(None)
    }

    /// The sums over the triangles on either side of the falling diagonal. Half of a board's eight images
    /// have those, and the others have them once they are turned upside down.
    pub async fn by_sums(&self, is_flipped: bool, effort: &Effort) -> Option<Answer> {
        if self.open.side > triangles::MAX_SIDE {
            return None;
        }
        effort.stand_aside(HEAD_START_OVER_SUMS).await;
        if !is_flipped {
            return triangles::by_sums(&self.open, effort).await;
        }
        let answer = triangles::by_sums(&self.open.flipped(), effort).await?;
        let upright =
            |flipped: Witness| flipped.iter().map(|row| self.open.side - 1 - row).collect();
        Some(answer.map(|flipped| Witness::checked(&self.open, upright(flipped))))
    }

    /// Enters all the searches that may refute the board. They keep to one thread, so that neither their
    /// answers nor their costs depend on how many there are.
    pub fn enter_refuters<'a>(&'a self, shares: usize, turns: &mut Turns<'a, Option<Answer>>) {
        turns.enter(shares, async |effort| self.by_diagonals(&effort).await);
        for is_flipped in [false, true] {
            turns.enter(shares, async move |effort| {
                self.by_sums(is_flipped, &effort.on_one_thread()).await
            });
        }
    }
}
