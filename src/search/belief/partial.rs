//! A board on its way to a solution, with its next choices.

use super::{Belief, Beliefs, ByLine, Crossing, DIRECTIONS};
use crate::search::Cost;

/// What placing a queen costs besides, in sweeps.
const UPKEEP: usize = 2;

#[derive(Clone)]
pub struct Partial<const WORDS: usize> {
    pub beliefs: Beliefs<WORDS>,
    pub queens: Vec<Crossing<WORDS>>,
    /// The logarithm of the estimated number of completions.
    pub promise: f64,
    /// The free squares of the line with the fewest, each with its share of the line's chances. A finished
    /// board has none.
    pub choices: Vec<(f32, Belief<WORDS>)>,
}

impl<const WORDS: usize> Partial<WORDS> {
    /// `None` if some line is left with no square.
    pub fn new(
        mut beliefs: Beliefs<WORDS>,
        mut queens: Vec<Crossing<WORDS>>,
        sweeps: usize,
    ) -> Option<Self> {
        let (direction, line) = place_forced(&mut beliefs, &mut queens)?;
        (0..sweeps).for_each(|_| beliefs.sweep());
        let on_line = beliefs
            .free
            .iter()
            .filter(|belief| belief.square.line(direction) == line);
        let total: f32 = on_line.clone().map(Belief::chance).sum();
        Some(Self {
            choices: on_line
                .map(|&queen| (queen.chance() / total, queen))
                .collect(),
            promise: beliefs.promise(),
            beliefs,
            queens,
        })
    }

    pub fn after(&self, queen: Belief<WORDS>, sweeps: usize) -> Option<Self> {
        let mut beliefs = self.beliefs.clone();
        beliefs.place(queen);
        let queens = [&self.queens[..], &[queen.square]].concat();
        Self::new(beliefs, queens, sweeps)
    }

    pub fn cost_of_queen(&self, sweeps: usize) -> Cost {
        self.beliefs.cost_of_sweep() * (sweeps + UPKEEP)
    }

    pub fn is_finished(&self) -> bool {
        self.choices.is_empty()
    }
}

/// Gives each required line with one free square its queen, until there is no such line. Then it tells the
/// direction and number of the line with the fewest, unless that has none. On a finished board any will do.
fn place_forced<const WORDS: usize>(
    beliefs: &mut Beliefs<WORDS>,
    queens: &mut Vec<Crossing<WORDS>>,
) -> Option<(usize, usize)> {
    let required = 0..beliefs.required_directions();
    loop {
        beliefs.drop_attacked();
        let mut squares = [ByLine::<u16, WORDS>::all(0); DIRECTIONS];
        for Belief { square, .. } in &beliefs.free {
            (0..DIRECTIONS).for_each(|direction| squares[direction][square.line(direction)] += 1);
        }
        let open_in = |direction: usize| {
            beliefs.open[direction]
                .members()
                .map(move |line| (direction, line))
        };
        let lines = required.clone().flat_map(open_in);
        let Some((direction, line)) =
            lines.min_by_key(|&(direction, line)| squares[direction][line])
        else {
            return Some((0, 0));
        };
        match squares[direction][line] {
            0 => return None,
            1 => {}
            _ => return Some((direction, line)),
        }
        for index in 0..beliefs.free.len() {
            let belief = beliefs.free[index];
            let is_alone_in =
                |direction: usize| squares[direction][belief.square.line(direction)] == 1;
            if required.clone().any(is_alone_in) {
                beliefs.place(belief).then(|| queens.push(belief.square))?;
            }
        }
    }
}
