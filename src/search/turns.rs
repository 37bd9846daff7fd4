//! The scheduler. Which search will settle a question can't be foreseen, so the candidates take turns,
//! and the question takes only a few times as long as the best of them needs.
//!
//! Turns are themselves a search that can pause, so they nest: the searches of a board, the classes of
//! `triangles`, and the searches of one class all go through here. The turns of a round run side by side
//! on the pool. What each is given depends on counted work alone, so the same search wins on any machine.

use std::collections::VecDeque;
use std::task::Poll;

use super::{Cost, Effort, Search};
use crate::util::map_on;

/// What one share is given in the first rounds.
const SHORTEST_TURN: Cost = Cost::micros(20);

/// Later turns are this part of all before, so that long ones keep the threads busy and little is lost
/// by the last.
const TURNS_TO_DOUBLE: usize = 16;

struct Entrant<'a, T> {
    shares: usize,
    search: Search<'a, T>,
}

pub struct Turns<'a, T> {
    effort: &'a Effort,
    entrants: Vec<Entrant<'a, T>>,
    answers: VecDeque<T>,
    /// What one share has been given so far.
    given: Cost,
}

impl<'a, T: Send> Turns<'a, T> {
    pub fn new(effort: &'a Effort) -> Self {
        Self {
            effort,
            entrants: Vec::new(),
            answers: VecDeque::new(),
            given: Cost(0),
        }
    }

    /// Enters a search, whose turns will be in proportion to its `shares`.
    pub fn enter<F: Future<Output = T> + Send + 'a>(
        &mut self,
        shares: usize,
        search: impl FnOnce(Effort) -> F,
    ) {
        let search = self.effort.search(search);
        self.entrants.push(Entrant { shares, search });
    }

    /// The searches whose answers have not been taken.
    pub fn waiting(&self) -> usize {
        self.entrants.len() + self.answers.len()
    }

    /// The answer of the next search to end. Of those that end in one round, the first entered comes first.
    pub async fn next(&mut self) -> Option<T> {
        while self.answers.is_empty() && !self.entrants.is_empty() {
            self.effort.turn().await;
            self.play_round();
        }
        self.answers.pop_front()
    }

    fn play_round(&mut self) {
        let turn = SHORTEST_TURN.max(self.given / TURNS_TO_DOUBLE);
        self.given += turn;
        let mut playing = Vec::new();
        for (index, Entrant { shares, search }) in self.entrants.iter_mut().enumerate() {
            if search.allow(turn * *shares) {
                playing.push((index, search));
            }
        }
        let played = map_on(self.effort.threads, playing, |(index, search)| {
            let before = search.spent();
            (index, search.resume(), search.spent().less(before))
        });
        let mut ended = 0;
        for (index, answer, cost) in played {
            self.effort.charge(cost);
            if let Poll::Ready(answer) = answer {
                self.entrants.remove(index - ended);
                self.answers.push_back(answer);
                ended += 1;
            }
        }
    }
}

impl<T: Send> Turns<'_, Option<T>> {
    /// The first answer, where a search that gives `None` has only dropped out.
    pub async fn winner(mut self) -> Option<T> {
        while let Some(answer) = self.next().await {
            if answer.is_some() {
                return answer;
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Backend;
    use crate::util::{Cancelled, Watch};

    async fn after(steps: u64, answer: Option<u32>, effort: Effort) -> Option<u32> {
        for _ in 0..steps {
            effort.spend(Cost::micros(10)).await;
        }
        answer
    }

    /// An endless search, one that drops out, and two nested ones with an answer.
    async fn race(effort: Effort) -> Option<u32> {
        let mut turns = Turns::new(&effort);
        turns.enter(1, |effort| after(u64::MAX, Some(0), effort));
        turns.enter(1, |effort| after(5, None, effort));
        turns.enter(2, async |effort| {
            let mut turns = Turns::new(&effort);
            turns.enter(1, |effort| after(1000, Some(1), effort));
            turns.enter(3, |effort| after(1500, Some(2), effort));
            turns.winner().await
        });
        turns.winner().await
    }

    #[test]
    fn shares_decide_the_winner_and_bound_the_work_on_any_threads() {
        for threads in [1, 3] {
            let mut search = Effort::new(Backend::Portable, threads, &Watch::new()).search(race);
            assert_eq!(search.advance(Cost::millis(20)), Ok(Poll::Pending));
            assert_eq!(search.advance(Cost::millis(15)), Ok(Poll::Ready(Some(2))));
        }
    }

    #[test]
    fn a_cancelled_search_gives_no_answer() {
        let watch = Watch::new();
        let mut search = Effort::new(Backend::Portable, 1, &watch).search(race);
        assert_eq!(search.advance(Cost::millis(1)), Ok(Poll::Pending));
        watch.cancel();
        assert_eq!(search.finish(), Err(Cancelled));
    }
}
