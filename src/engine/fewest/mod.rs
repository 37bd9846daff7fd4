//! Completes any board by the [cover](crate::search::cover) search, with its rows and columns required.
//! Its answers, and what they cost, are the same on any machine and number of threads.

mod lines;
#[cfg(test)]
mod tests;

use lines::cover_of;

use crate::board::OpenBoard;
use crate::search::cover::{Solution, Then};
use crate::search::{Cost, Effort, Witness};

const COST_OF_KEEPING: Cost = Cost(100);

/// So many solutions are enough to tell what one costs.
const TELLING_SOLUTIONS: u64 = 256;

/// Some solution, which the seed picks.
pub async fn any(open: &OpenBoard, seed: u64, effort: &Effort) -> Option<Witness> {
    any_within(Cost::ENDLESS, open, seed, effort)
        .await
        .expect("no search outlasts a century")
}

/// The same, unless it costs more than `most`.
pub async fn any_within(
    most: Cost,
    open: &OpenBoard,
    seed: u64,
    effort: &Effort,
) -> Option<Option<Witness>> {
    if most == Cost(0) {
        return None;
    }
    let end = effort.spent() + most;
    let mut cover = cover_of(open, seed);
    effort.charge(cover.cost_of_start());
    while !cover.is_exhausted() {
        if effort.spent() >= end {
            return None;
        }
        effort.turn().await;
        let allowance = effort.balance().min(end.less(effort.spent()));
        if let Some(queens) = cover.find(allowance, effort, |solution| Some(queens_of(&solution))) {
            return Some(Some(Witness::checked(open, open.start(&queens))));
        }
    }
    Some(None)
}

/// When a search for all solutions stops early, and what it holds.
#[derive(Clone, Copy)]
pub struct Wish {
    /// It stops once it has found so many.
    pub enough: u64,
    /// Or once it sees that a solution costs less than this.
    pub cheap: Cost,
    pub keeps_boards: bool,
}

#[derive(Default)]
pub struct Harvest {
    pub solutions: u64,
    /// The open row of each open column, one board after another in no order, if the wish was to keep them.
    pub boards: Vec<u8>,
    /// Whether those are all that there are.
    pub is_complete: bool,
}

impl Harvest {
    /// The boards in the order of a list.
    pub fn sorted(&self, columns: usize) -> Vec<u8> {
        let mut boards: Vec<&[u8]> = self.boards.chunks(columns.max(1)).collect();
        boards.sort_unstable();
        boards.concat()
    }
}

/// Every solution, as far as the wish goes. `on_solution` hears when there are some.
pub async fn all(open: &OpenBoard, wish: Wish, effort: &Effort, on_solution: impl Fn()) -> Harvest {
    let start = effort.spent();
    let mut cover = cover_of(open, 0);
    effort.charge(cover.cost_of_start());
    let mut all = Harvest::default();
    let gather = |solution: Solution, harvest: &mut Harvest| {
        harvest.solutions += 1;
        if wish.keeps_boards {
            harvest.boards.extend(queens_of(&solution));
        }
        match harvest.solutions {
            solutions if solutions == wish.enough => Then::EndRound,
            _ if wish.keeps_boards => Then::GoOn(COST_OF_KEEPING),
            _ => Then::GoOn(Cost(0)),
        }
    };
    while !cover.is_exhausted() {
        effort.turn().await;
        for harvest in cover.advance(effort.balance(), effort, gather) {
            all.solutions += harvest.solutions;
            all.boards.extend(harvest.boards);
        }
        if all.solutions > 0 {
            on_solution();
        }
        let are_cheap = all.solutions >= TELLING_SOLUTIONS
            && effort.spent().less(start) < wish.cheap * all.solutions as usize;
        if all.solutions >= wish.enough || (are_cheap && !cover.is_exhausted()) {
            return all;
        }
    }
    all.is_complete = true;
    all
}

fn queens_of(solution: &Solution) -> Vec<u8> {
    let mut queens = vec![0; solution.candidates.len()];
    for queen in solution.candidates {
        queens[usize::from(queen.column)] = queen.row;
    }
    queens
}
