//! Trees of prefixes: traversal in lexicographic order, and size estimates.

use crate::util::{Mask, Random, Watch};

/// The open row of the queen in each of the first open columns.
pub type Prefix = Vec<u8>;

pub trait PrefixTree {
    fn column_count(&self) -> usize;

    /// Returns the open rows that extend `prefix` by one queen.
    fn get_choices(&self, prefix: &[u8]) -> u128;

    /// Returns the prefixes that are one queen longer, in order.
    fn list_children<'a>(&self, prefix: &'a [u8]) -> impl Iterator<Item = Prefix> + use<'a, Self> {
        let rows = self.get_choices(prefix).members();
        rows.map(move |row| [prefix, &[row as u8]].concat())
    }

    /// Appends a random queen. Returns the number of choices, unless it is 0.
    fn extend_at_random(&self, prefix: &mut Prefix, random: &mut Random) -> Option<usize> {
        let choices = self.get_choices(prefix);
        prefix.push(choices.members().nth(random.below(choices.size()))? as u8);
        Some(choices.size())
    }

    /// Knuth's estimate of the nodes under `prefix`, from `probe_count` random descents.
    fn estimate_states(&self, prefix: &[u8], probe_count: u32, random: &mut Random) -> f64 {
        let mut states = 0.0;
        for _ in 0..probe_count {
            let mut path = prefix.to_vec();
            let mut width = 1.0;
            while path.len() < self.column_count()
                && let Some(choice_count) = self.extend_at_random(&mut path, random)
            {
                width *= choice_count as f64;
                states += width;
            }
        }
        1.0 + states / f64::from(probe_count)
    }
}

/// The prefixes of one length, generated lazily and in order.
pub struct Prefixes {
    length: usize,
    stack: Vec<Prefix>,
}

impl Prefixes {
    /// The descendants of `roots`, which are in order. A root that is longer than `length` is yielded unchanged.
    pub fn new(mut roots: Vec<Prefix>, length: usize) -> Self {
        roots.reverse();
        Self {
            length,
            stack: roots,
        }
    }

    /// Also returns `None` once `watch` is cancelled.
    pub fn next(&mut self, tree: &impl PrefixTree, watch: &Watch) -> Option<Prefix> {
        while !watch.is_cancelled() {
            let prefix = self.stack.pop()?;
            if prefix.len() >= self.length {
                return Some(prefix);
            }
            let first_child = self.stack.len();
            self.stack.extend(tree.list_children(&prefix));
            self.stack[first_child..].reverse();
        }
        None
    }
}
