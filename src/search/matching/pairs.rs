//! Bipartite matching.

use crate::util::{Cancelled, Watch};

/// A pair that a search for an augmenting path has reached.
struct Reached {
    pair: usize,
    /// The entry from whose line it was reached; `None` is the line that needs a partner.
    from: Option<usize>,
}

/// So many pairs of a number under `ones` and one under `others`, if there are so many.
///
/// It is Kuhn's method. Pairs are tested as they are needed, so a loose board takes linear time.
pub fn pair_off(
    wanted: usize,
    ones: usize,
    others: usize,
    can_pair: impl Fn(usize, usize) -> bool,
    watch: &Watch,
) -> Result<Option<Vec<(u32, u32)>>, Cancelled> {
    let can_pair = |one: u32, other: u32| can_pair(one as usize, other as usize);
    let mut pairs: Vec<(u32, u32)> = Vec::new();
    let mut unpaired: Vec<u32> = (0..others as u32).collect();
    for newcomer in 0..ones as u32 {
        if pairs.len() == wanted || pairs.len() + (ones - newcomer as usize) < wanted {
            break;
        }
        let mut reached = Vec::<Reached>::new();
        let mut unreached = None;
        let mut at: Option<usize> = None;
        while at.is_none_or(|at| at < reached.len()) {
            watch.check()?;
            let line = at.map_or(newcomer, |at| pairs[reached[at].pair].0);
            if let Some(found) = unpaired.iter().rposition(|&other| can_pair(line, other)) {
                // Each line on the path takes the partner that the one after it gives up.
                let mut partner = unpaired.swap_remove(found);
                while let Some(Reached { pair, from }) = at.map(|at| &reached[at]) {
                    partner = std::mem::replace(&mut pairs[*pair].1, partner);
                    at = *from;
                }
                pairs.push((newcomer, partner));
                break;
            }
            let unreached = unreached.get_or_insert_with(|| (0..pairs.len()).collect::<Vec<_>>());
            let near = unreached.extract_if(.., |&mut pair| can_pair(line, pairs[pair].1));
            reached.extend(near.map(|pair| Reached { pair, from: at }));
            at = Some(at.map_or(0, |at| at + 1));
        }
    }
    Ok((pairs.len() == wanted).then_some(pairs))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::Random;

    #[test]
    fn it_finds_as_many_pairs_as_trying_every_way() {
        fn most_pairs(partners: &[u32], used: u32) -> u32 {
            let [first, rest @ ..] = partners else {
                return 0;
            };
            let with = (0..7).filter(|bit| (first & !used) >> bit & 1 == 1);
            with.map(|bit| 1 + most_pairs(rest, used | 1 << bit))
                .fold(most_pairs(rest, used), u32::max)
        }
        let mut random = Random::new(6);
        for _ in 0..2000 {
            let partners: Vec<u32> = (0..7)
                .map(|_| (random.below(128) & random.below(128)) as u32)
                .collect();
            let can_pair = |one: usize, other: usize| partners[one] >> other & 1 == 1;
            let has = |wanted| {
                pair_off(wanted, 7, 7, can_pair, &Watch::new())
                    .unwrap()
                    .is_some()
            };
            let most = most_pairs(&partners, 0) as usize;
            assert!(has(most) && !has(most + 1), "{partners:?}");
        }
    }
}
