//! Whether a board can be completed, with a witness if it can.

use super::budget::Tight;
use super::classes::{self, Class};
use super::rounds::{self, ClassBounds, ClassEnd};
use super::triangle::{Spot, Triangle};
use super::triples::Triples;
use crate::board::OpenBoard;
use crate::engine::fewest;
use crate::search::{Boxed, Cost, Effort, Turns, Witness};
use crate::util::map_on;

/// What listing a class costs, and pruning one for each open square.
const COST_OF_CLASS: Cost = Cost(20);
const COST_OF_PRUNING: Cost = Cost(20);

/// Classes are pruned in lots of this many for each thread.
const CLASSES_PER_THREAD: usize = 16;

/// Each class that is searched may hold its full share of memory, so no more than this are at a time.
const MOST_CLASSES_AT_ONCE: usize = 2;

/// What the oracle may hold and try. Together these bound its memory to under 2 GB.
#[derive(Clone, Copy)]
pub struct Oracle {
    /// A board with more classes is too loose for the sums to help.
    pub most_classes: usize,
    /// Unless its budget as a whole is at most this, for its number of queens. An empty board has n³ / 6.
    pub whole_budget: fn(usize) -> i64,
    /// The plain search first gets this much for each class after the first few.
    pub plain_cost_per_class: Cost,
    pub class: ClassBounds,
}

/// How the sums see a board.
pub enum Overview {
    Classes(Vec<Class>),
    /// It has too many classes, but is tight as a whole, or refuted: blocked diagonals make it so.
    Whole(Option<Box<Tight>>),
    Loose,
}

impl Oracle {
    pub fn new(threads: usize) -> Self {
        Self {
            most_classes: 200_000,
            whole_budget: |queens| queens.pow(2) as i64,
            plain_cost_per_class: Cost(15_000),
            class: ClassBounds::new(threads),
        }
    }

    pub fn survey(&self, board: &OpenBoard, effort: &Effort) -> Overview {
        if let Some(classes) = classes::up_to(board, self.most_classes) {
            effort.charge(COST_OF_CLASS * classes.len());
            return Overview::Classes(classes);
        }
        effort.charge(COST_OF_CLASS * self.most_classes);
        self.as_whole(board, effort)
    }

    pub fn as_whole(&self, board: &OpenBoard, effort: &Effort) -> Overview {
        effort.charge(COST_OF_PRUNING * board.size().pow(2));
        match Tight::new(classes::whole(board)) {
            Some(whole)
                if whole.budget > (self.whole_budget)(board.size()) || !Triples::fit(&whole) =>
            {
                Overview::Loose
            }
            whole => Overview::Whole(whole.map(Box::new)),
        }
    }

    /// By the sums where they help, and else by the plain search.
    pub async fn complete(&self, board: &OpenBoard, effort: &Effort) -> Option<Witness> {
        const FEW_CLASSES: usize = 8;
        let survey = self.survey(board, effort);
        let plain_cost = match &survey {
            Overview::Classes(classes) => {
                self.plain_cost_per_class * classes.len().saturating_sub(FEW_CLASSES)
            }
            Overview::Whole(_) => Cost(0),
            Overview::Loose => Cost::ENDLESS,
        };
        if let Some(answer) = fewest::any_within(plain_cost, board, 0, effort).await {
            return answer;
        }
        self.by_sums(board, survey, effort)
            .await
            .expect("the plain search has answered for a loose board")
    }

    /// The answer, unless the board is loose.
    pub async fn by_sums(
        &self,
        board: &OpenBoard,
        survey: Overview,
        effort: &Effort,
    ) -> Option<Option<Witness>> {
        let spots = match survey {
            Overview::Loose => return None,
            Overview::Whole(None) => None,
            Overview::Whole(Some(whole)) => self.solve(&whole, effort).await,
            Overview::Classes(classes) => self.solve_classes(board, &classes, effort).await,
        };
        Some(spots.map(|mut spots| {
            spots.sort_by_key(|spot| spot.column);
            Witness::checked(board, spots.iter().map(|spot| spot.row.into()).collect())
        }))
    }

    async fn solve_classes(
        &self,
        board: &OpenBoard,
        classes: &[Class],
        effort: &Effort,
    ) -> Option<Vec<Spot>> {
        let mut budgets = Vec::new();
        for lot in classes.chunks(CLASSES_PER_THREAD * effort.threads) {
            effort
                .spend(COST_OF_PRUNING * (lot.len() * board.size().pow(2)))
                .await;
            let budget_of =
                |class: Class| Some((Tight::new(class.triangles(board))?.budget, class));
            budgets.extend(
                map_on(effort.threads, lot.to_vec(), budget_of)
                    .into_iter()
                    .flatten(),
            );
        }
        // A larger budget leaves more solutions, so those classes go first.
        budgets.reverse();
        budgets.sort_by_key(|&(budget, _)| budget);

        let mut turns = Turns::new(effort);
        // The first class is the likeliest to have a solution, so it has all the threads.
        let mut at_once = 1;
        loop {
            let refuted = classes.len() - budgets.len() - turns.waiting();
            effort.watch.set_cases(refuted, classes.len());
            while turns.waiting() < at_once
                && let Some((_, class)) = budgets.pop()
            {
                // Each class is pruned again, as all would be too much to hold.
                turns.enter(1, async move |effort| {
                    self.solve_loose(class.triangles(board), &effort).await
                });
            }
            if let Some(spots) = turns.next().await? {
                return Some(spots);
            }
            at_once = effort.threads.min(MOST_CLASSES_AT_ONCE);
        }
    }

    async fn solve(&self, class: &Tight, effort: &Effort) -> Option<Vec<Spot>> {
        match rounds::play(class, &self.class, effort).await {
            ClassEnd::Found(spots) => Some(spots),
            ClassEnd::Refuted => None,
            ClassEnd::Narrowed(triangles) => self.solve_loose(triangles, effort).await,
            ClassEnd::TooLarge => self.split(class, effort).await,
        }
    }

    /// Solves what the sums leave of some triangles.
    fn solve_loose<'a>(
        &'a self,
        triangles: [Triangle; 2],
        effort: &'a Effort,
    ) -> Boxed<'a, Option<Vec<Spot>>> {
        Box::pin(async move {
            let queens = triangles[0].queens() + triangles[1].queens();
            effort.spend(COST_OF_PRUNING * queens.pow(2)).await;
            self.solve(&Tight::new(triangles)?, effort).await
        })
    }

    /// Tries each square of the tightest column, which leaves smaller classes.
    async fn split(&self, class: &Tight, effort: &Effort) -> Option<Vec<Spot>> {
        let mut columns = Vec::new();
        for Triangle { half, spots, .. } in &class.triangles {
            columns.extend(
                spots
                    .chunk_by(|a, b| a.column == b.column)
                    .map(|spots| (*half, spots)),
            );
        }
        let Some(&(half, spots)) = columns.iter().min_by_key(|(_, spots)| spots.len()) else {
            return Some(Vec::new());
        };
        for &queen in spots {
            let smaller = class
                .triangles
                .each_ref()
                .map(|triangle| triangle.after(queen, half));
            if let Some(rest) = self.solve_loose(smaller, effort).await {
                return Some([&rest[..], &[queen]].concat());
            }
        }
        None
    }
}
