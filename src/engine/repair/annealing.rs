//! Swaps that keep every queen on a usable square, and let her share a diagonal for a while.
//!
//! It starts from a [`Matching`]. A queen that clashes swaps rows with another of her component, if that
//! makes no more clashes. Now and then one more is accepted, or the search would stick.

use crate::board::Vacant;
use crate::search::matching::Matching;
use crate::search::{Cost, Effort};
use crate::types::Direction;
use crate::util::Random;

const SWAPS_PER_STEP: usize = 1 << 10;
const COST_OF_SWAP: Cost = Cost(15);

/// One more clash is accepted once in so many chances. What suits depends on the board, so these take turns.
const RELUCTANCES: [usize; 3] = [4096, 256, 32];

/// How long each lasts, in swaps for each queen.
const SPELL: usize = 4_000;

/// The true row of each open column's queen. It ends only when it has a solution.
pub async fn anneal(
    board: &impl Vacant,
    matching: &Matching,
    seed: u64,
    effort: &Effort,
) -> Vec<u32> {
    let mut queens = Arrangement::new(board, matching, seed);
    let steps_in_spell = (SPELL * matching.rows.len()).div_ceil(SWAPS_PER_STEP);
    let mut step = 0;
    while queens.clashes > 0 {
        effort.spend(COST_OF_SWAP * SWAPS_PER_STEP).await;
        let reluctance = RELUCTANCES[step / steps_in_spell % RELUCTANCES.len()];
        for _ in 0..SWAPS_PER_STEP {
            queens.try_swap(reluctance);
        }
        step += 1;
    }
    queens
        .rows
        .iter()
        .map(|&row| board.rows()[row as usize])
        .collect()
}

struct Arrangement<'a, B> {
    board: &'a B,
    /// The open row of each open column.
    rows: Vec<u32>,
    /// The open columns by component, and where each column's component starts and ends among them.
    by_component: Vec<u32>,
    kin: Vec<[u32; 2]>,
    /// The queens on each rising and each falling diagonal.
    on_diagonal: [Vec<u32>; 2],
    /// The queens on each diagonal after its first, in all.
    clashes: usize,
    /// Each diagonal with a clash has all its queens here but one. Others may be here too.
    suspects: Vec<u32>,
    is_suspect: Vec<bool>,
    random: Random,
}

impl<'a, B: Vacant> Arrangement<'a, B> {
    fn new(board: &'a B, matching: &Matching, seed: u64) -> Self {
        let columns = matching.rows.len();
        let component = |column: &u32| matching.component_of_column[*column as usize];
        let mut by_component: Vec<u32> = (0..columns as u32).collect();
        by_component.sort_by_key(component);
        let mut kin = vec![[0; 2]; columns];
        let mut start = 0;
        for members in by_component.chunk_by(|one, other| component(one) == component(other)) {
            let end = start + members.len() as u32;
            members
                .iter()
                .for_each(|&column| kin[column as usize] = [start, end]);
            start = end;
        }
        let mut queens = Self {
            board,
            rows: matching.rows.clone(),
            suspects: by_component.clone(),
            is_suspect: vec![true; columns],
            by_component,
            kin,
            on_diagonal: [(); 2].map(|()| vec![0; 2 * board.side() as usize]),
            clashes: 0,
            random: Random::new(seed),
        };
        (0..columns).for_each(|column| queens.stand(column));
        queens
    }

    #[inline]
    fn try_swap(&mut self, reluctance: usize) {
        if self.clashes == 0 {
            return;
        }
        let place = self.random.below(self.suspects.len());
        let column = self.suspects[place] as usize;
        let [rising, falling] = self.diagonals(column);
        if self.on_diagonal[0][rising] + self.on_diagonal[1][falling] == 2 {
            self.suspects.swap_remove(place);
            self.is_suspect[column] = false;
            return;
        }
        let [start, end] = self.kin[column].map(|place| place as usize);
        let other = self.by_component[start + self.random.below(end - start)] as usize;
        let can_take =
            |column: usize, from: usize| self.board.is_free(self.rows[from] as usize, column);
        if other == column || !can_take(column, other) || !can_take(other, column) {
            return;
        }
        let before = self.clashes;
        self.swap(column, other);
        let is_accepted = self.clashes <= before
            || (self.clashes == before + 1 && self.random.below(reluctance) == 0);
        if !is_accepted {
            self.swap(column, other);
        } else if !std::mem::replace(&mut self.is_suspect[other], true) {
            self.suspects.push(other as u32);
        }
    }

    #[inline]
    fn swap(&mut self, column: usize, other: usize) {
        self.lift(column);
        self.lift(other);
        self.rows.swap(column, other);
        self.stand(column);
        self.stand(other);
    }

    #[inline]
    fn stand(&mut self, column: usize) {
        for (line, queens) in self
            .diagonals(column)
            .into_iter()
            .zip(&mut self.on_diagonal)
        {
            self.clashes += usize::from(queens[line] > 0);
            queens[line] += 1;
        }
    }

    #[inline]
    fn lift(&mut self, column: usize) {
        for (line, queens) in self
            .diagonals(column)
            .into_iter()
            .zip(&mut self.on_diagonal)
        {
            queens[line] -= 1;
            self.clashes -= usize::from(queens[line] > 0);
        }
    }

    #[inline]
    fn diagonals(&self, column: usize) -> [usize; 2] {
        let square = self.board.square(self.rows[column] as usize, column);
        [Direction::Rising, Direction::Falling]
            .map(|direction| square.line(direction, self.board.side()))
    }
}
