//! Whether queens attack each other, in time linear in their number.

use super::Problem;
use crate::types::{Attack, Direction, Fault, Square};

/// The lines that hold a queen, a bit each, so that large boards stay in cache.
pub(crate) struct TakenLines {
    side: u32,
    words_per_direction: usize,
    taken: Vec<u64>,
}

impl TakenLines {
    pub fn new(side: u32) -> Self {
        let words_per_direction = (2 * side as usize).div_ceil(64);
        Self {
            side,
            words_per_direction,
            taken: vec![0; 4 * words_per_direction],
        }
    }

    /// The lines of the fixed queens.
    pub fn of(problem: &Problem) -> Self {
        let mut lines = Self::new(problem.side());
        for &queen in problem.queens() {
            for direction in Direction::ALL {
                lines.take(queen, direction);
            }
        }
        lines
    }

    #[inline]
    fn locate(&self, direction: Direction, line: usize) -> (usize, u64) {
        (
            direction as usize * self.words_per_direction + line / 64,
            1 << (line % 64),
        )
    }

    /// Marks a line, and tells whether it was already taken.
    #[inline]
    fn take(&mut self, square: Square, direction: Direction) -> bool {
        let (word, bit) = self.locate(direction, square.line(direction, self.side));
        let before = self.taken[word];
        self.taken[word] |= bit;
        before & bit != 0
    }

    fn is_taken(&self, direction: Direction, line: usize) -> bool {
        let (word, bit) = self.locate(direction, line);
        self.taken[word] & bit != 0
    }

    pub fn has(&self, square: Square, direction: Direction) -> bool {
        self.is_taken(direction, square.line(direction, self.side))
    }

    pub fn attack(&self, square: Square) -> bool {
        Direction::ALL
            .iter()
            .any(|&direction| self.has(square, direction))
    }

    /// The lines with no queen.
    pub fn empty(&self, direction: Direction) -> impl Iterator<Item = u32> + Clone + '_ {
        let is_diagonal = matches!(direction, Direction::Rising | Direction::Falling);
        let lines = if is_diagonal {
            (2 * self.side).saturating_sub(1)
        } else {
            self.side
        };
        (0..lines).filter(move |&line| !self.is_taken(direction, line as usize))
    }
}

pub(super) fn attacks(problem: &Problem) -> impl Iterator<Item = Attack> + '_ {
    let side = problem.side();
    let queens = problem.queens();
    let mut lines = TakenLines::new(if queens.is_empty() { 0 } else { side });
    let clashes = queens
        .iter()
        .enumerate()
        .filter_map(move |(index, &queen)| {
            let taken = Direction::ALL.map(|direction| lines.take(queen, direction));
            taken.contains(&true).then_some((index, taken))
        });
    clashes.flat_map(move |(index, taken)| {
        let later = queens[index];
        Direction::ALL
            .into_iter()
            .filter(move |&way| taken[way as usize])
            .filter_map(move |direction| {
                let shares =
                    |queen: &&Square| queen.line(direction, side) == later.line(direction, side);
                let &earlier = queens[..index].iter().rfind(shares)?;
                Some(Attack {
                    queens: [earlier, later],
                    direction,
                    side,
                })
            })
    })
}

pub(super) fn fault(problem: &Problem) -> Option<Fault> {
    if let Some(attack) = problem.conflict() {
        return Some(Fault::Attack(attack));
    }
    if problem.queens_left() == 0 {
        return None;
    }
    let lines = TakenLines::of(problem);
    let row = lines.empty(Direction::Row).next()?;
    let column = lines.empty(Direction::Column).next()?;
    Some(Fault::Missing(Square::new(row, column)))
}
