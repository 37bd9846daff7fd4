//! Greedy placement, after Sosič and Gu (1994): place nearly all queens greedily, then fit the rest by
//! swapping rows. A seed's board depends on every step here.
//!
//! Each open column always holds a row of its own. Queens that *stand* attack no other, so one bit
//! is enough for a diagonal, and the diagonals of ten million queens stay in cache.

use crate::board::{Problem, TakenLines};
use crate::types::{Direction, Square};
use crate::util::{Cancelled, Random, Watch};

/// Rows that a column tries before it is left to the repair.
const GREEDY_TRIES: usize = 128;

/// An attempt may make this many swaps for each open column before it starts afresh.
const SWAPS_PER_COLUMN: usize = 200;

const STEPS_BETWEEN_POLLS: usize = 1 << 12;

pub struct Repair<'a> {
    problem: &'a Problem,
    /// The open columns, and the row that each holds.
    columns: Vec<u32>,
    rows: Vec<u32>,
    stands: Vec<bool>,
    /// A bit for each rising diagonal with a standing or fixed queen, and one for each falling one.
    diagonals: [Vec<u64>; 2],
    random: Random,
}

impl<'a> Repair<'a> {
    /// The fixed queens must not attack each other.
    pub fn new(problem: &'a Problem, seed: u64, watch: &Watch) -> Result<Self, Cancelled> {
        let lines = TakenLines::of(problem);
        let open = |direction| {
            let mut open = Vec::with_capacity(problem.queens_left() as usize);
            for line in lines.empty(direction) {
                if open.len() % STEPS_BETWEEN_POLLS == 0 {
                    watch.check()?;
                }
                open.push(line);
            }
            Ok(open)
        };
        let columns = open(Direction::Column)?;
        let rows = open(Direction::Row)?;
        let diagonals = [(); 2].map(|()| vec![0; (2 * problem.side() as usize).div_ceil(64)]);
        let stands = vec![false; rows.len()];
        let mut repair = Self {
            problem,
            columns,
            rows,
            stands,
            diagonals,
            random: Random::new(seed),
        };
        problem
            .queens()
            .iter()
            .for_each(|&queen| repair.toggle_diagonals(queen));
        Ok(repair)
    }

    /// The row of every column's queen, unless `swaps` are not enough to find a board.
    pub fn run(mut self, mut swaps: usize, watch: &Watch) -> Result<Option<Vec<u32>>, Cancelled> {
        loop {
            let loose = self.place_greedily(watch)?;
            let allowed = swaps.min(SWAPS_PER_COLUMN.saturating_mul(self.rows.len()));
            if self.mend(loose, allowed, watch)? {
                return Ok(Some(self.problem.completed(&self.columns, self.rows)));
            }
            swaps -= allowed;
            if swaps == 0 {
                return Ok(None);
            }
            (0..self.rows.len()).for_each(|queen| _ = self.lift(queen));
        }
    }

    /// Returns the queens that found no place.
    fn place_greedily(&mut self, watch: &Watch) -> Result<Vec<usize>, Cancelled> {
        // After one shuffle the next rows are as good as random ones, and reading them misses no cache.
        self.random.shuffle_watched(&mut self.rows, watch)?;
        let mut loose = Vec::new();
        for queen in 0..self.rows.len() {
            if queen % STEPS_BETWEEN_POLLS == 0 {
                watch.check()?;
            }
            let column = self.columns[queen];
            let mut candidates = self.rows[queen..].iter().take(GREEDY_TRIES);
            match candidates.position(|&row| self.is_free(Square::new(row, column))) {
                Some(offset) => {
                    self.rows.swap(queen, queen + offset);
                    self.stand(queen);
                }
                None => loose.push(queen),
            }
        }
        Ok(loose)
    }

    /// Swaps a loose queen's row with any other's, and keeps the swap unless fewer queens stand.
    fn mend(
        &mut self,
        mut loose: Vec<usize>,
        swaps: usize,
        watch: &Watch,
    ) -> Result<bool, Cancelled> {
        for step in 0..swaps {
            if loose.is_empty() {
                break;
            }
            if step % STEPS_BETWEEN_POLLS == 0 {
                watch.check()?;
            }
            let queen = loose.swap_remove(self.random.below(loose.len()));
            if self.stands[queen] {
                continue;
            }
            let other = self.random.below(self.rows.len());
            let other_stood = self.lift(other);
            self.rows.swap(queen, other);
            let any_stands = self.try_to_stand(queen) | self.try_to_stand(other);
            if other_stood && !any_stands {
                self.rows.swap(queen, other);
                self.stand(other);
            }
            loose.extend((!self.stands[queen]).then_some(queen));
            loose.extend((other_stood && !self.stands[other]).then_some(other));
        }
        Ok(loose.iter().all(|&queen| self.stands[queen]))
    }

    fn try_to_stand(&mut self, queen: usize) -> bool {
        let can = !self.stands[queen] && self.is_free(self.square(queen));
        if can {
            self.stand(queen);
        }
        can
    }

    #[inline]
    fn stand(&mut self, queen: usize) {
        self.toggle_diagonals(self.square(queen));
        self.stands[queen] = true;
    }

    /// Tells whether the queen stood.
    fn lift(&mut self, queen: usize) -> bool {
        let stood = std::mem::take(&mut self.stands[queen]);
        if stood {
            self.toggle_diagonals(self.square(queen));
        }
        stood
    }

    #[inline]
    fn square(&self, queen: usize) -> Square {
        Square::new(self.rows[queen], self.columns[queen])
    }

    #[inline]
    fn diagonals_of(&self, square: Square) -> [usize; 2] {
        [Direction::Rising, Direction::Falling]
            .map(|direction| square.line(direction, self.problem.side()))
    }

    #[inline]
    fn is_free(&self, square: Square) -> bool {
        let [rising, falling] = self.diagonals_of(square);
        let bit = |family: usize, line: usize| self.diagonals[family][line / 64] >> (line % 64) & 1;
        bit(0, rising) | bit(1, falling) == 0 && !self.problem.is_blocked(square)
    }

    #[inline]
    fn toggle_diagonals(&mut self, square: Square) {
        for (line, family) in self
            .diagonals_of(square)
            .into_iter()
            .zip(&mut self.diagonals)
        {
            family[line / 64] ^= 1 << (line % 64);
        }
    }
}
