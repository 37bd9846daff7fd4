//! The keys that describe a board, in a JSON object or in a line such as `base: 0`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Size,
    Order,
    Base,
    Queens,
    Blocked,
}

impl Key {
    const ALL: [Self; 5] = [
        Self::Size,
        Self::Order,
        Self::Base,
        Self::Queens,
        Self::Blocked,
    ];

    /// The spelling in the `json` format.
    pub fn name(self) -> &'static str {
        match self {
            Self::Size => "n",
            Self::Order => "by",
            Self::Base => "base",
            Self::Queens => "queens",
            Self::Blocked => "blocked",
        }
    }

    /// Accepts either letter case, and `size` or `side` for `n`.
    pub fn parse(text: &str) -> Option<Self> {
        let equals = |name: &str| name.eq_ignore_ascii_case(text);
        let key = Self::ALL.into_iter().find(|key| equals(key.name()));
        key.or_else(|| (equals("size") || equals("side")).then_some(Self::Size))
    }

    /// Returns the key of which the unknown key `text` is probably a misspelling or a synonym.
    pub fn find_similar(text: &str) -> Option<Self> {
        if mentions_blocked_squares(text) {
            return Some(Self::Blocked);
        }
        if split_words(text).any(|word| ["base", "based"].contains(&&*word.to_lowercase())) {
            return Some(Self::Base);
        }
        let text = text.trim().to_lowercase();
        let text = text.as_bytes();
        Self::ALL.into_iter().find(|key| {
            let name = key.name().as_bytes();
            // The shorter a key is, the more words are near it: `no`, `id`, `case`.
            match name.len() {
                ..=2 => {
                    text.iter().all(|byte| name.contains(byte))
                        && name.iter().all(|byte| text.contains(byte))
                }
                3..=4 => text.first() == name.first() && is_within_edits(text, name, 1),
                _ => is_within_edits(text, name, 2),
            }
        })
    }
}

pub fn mentions_blocked_squares(text: &str) -> bool {
    const STEMS: [&str; 10] = [
        "blocked",
        "blocker",
        "forbid",
        "hole",
        "obstacle",
        "banned",
        "exclude",
        "prohibit",
        "disallow",
        "unavailable",
    ];
    // Among other words, as in `threads per block`, a block is something else.
    let is_block = ["block", "blocks"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text));
    is_block
        || split_words(text).any(|word| {
            STEMS.iter().any(|stem| {
                let prefix = word.get(..stem.len());
                prefix.is_some_and(|prefix| prefix.eq_ignore_ascii_case(stem))
            })
        })
}

fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic())
}

/// Whether at most `max_edits` insertions, deletions, substitutions and transpositions turn `left` into `right`.
fn is_within_edits(left: &[u8], right: &[u8], max_edits: u32) -> bool {
    let common = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    let (left, right) = (&left[common..], &right[common..]);
    if left.is_empty() || right.is_empty() || max_edits == 0 {
        return left.len().max(right.len()) <= max_edits as usize;
    }
    let is_within = |left_skip: usize, right_skip: usize| {
        is_within_edits(&left[left_skip..], &right[right_skip..], max_edits - 1)
    };
    let is_transposed = matches!((left, right), ([a, b, ..], [c, d, ..]) if a == d && b == c);
    is_within(1, 0) || is_within(0, 1) || is_within(1, 1) || (is_transposed && is_within(2, 2))
}
