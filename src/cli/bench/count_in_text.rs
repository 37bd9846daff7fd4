//! What a program's output says of its count, and how surely. `docs/bench.md` states the rule.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex_lite::Regex;

/// A whole number with or without marks between its thousands, or a decimal or a time of day; a word;
/// or a sign that ends a label or a clause.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let grouped =
        r"(?P<grouped>[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:_\d{3})+|(?:'\d{3})+)\b)";
    let others = r"(?P<other>\d+(?:\.\d+)+(?:[eE][-+]?\d+)?|\d+(?::\d\d){2}[.\d]*)|(?P<whole>\d+)";
    Regex::new(&format!(
        r"{grouped}|{others}|(?P<word>[a-zA-Zµ%_]+\d*)|[:=,;\n]"
    ))
    .expect("a fixed pattern")
});

/// A number with one of these beside it is the count. With one of the next it is only if they are its whole label,
/// as `total` is not in `total calls`.
const SOLUTIONS: &str = "solutions boards placements arrangements ways answer";
const TOTAL: &str = "total count result found computed";
const FILLER: &str = "the of in all is are number final";

/// A number with one of these in its label is never the count.
const NOT_OURS: &str =
    "expected expect known should reference published oeis unique fundamental distinct";

/// Words that make a number a size, a time or a setting.
const OTHER_AFTER: &str = "s sec secs second seconds ms msec millis milliseconds us µs microseconds ns nanoseconds \
    m min minutes h % kb mb gb x thread threads core cores workers queen queens nodes unique fundamental";
const OTHER_BEFORE: &str =
    "n q x size side time elapsed took seconds ms threads cores workers nodes version code status";

#[derive(PartialEq)]
enum Token {
    Whole(u128),
    Word(String),
    /// `:` or `=`.
    Colon,
    Other,
}

/// The numbers that may be the count.
#[derive(Debug, Default, PartialEq)]
pub struct Counts {
    pub numbers: BTreeSet<u128>,
    /// Whether they are the whole output or labelled as the count, so that a wrong one is a wrong answer.
    pub are_sure: bool,
}

impl Counts {
    pub fn sure(number: Option<u128>) -> Self {
        Self {
            numbers: number.into_iter().collect(),
            are_sure: true,
        }
    }

    /// Those with the clearest label, and with none all that nothing explains away.
    pub fn in_text(text: &str, n: u32) -> Self {
        if let Some(number) = whole_number(text) {
            return Self::sure(Some(number));
        }
        let tokens = tokens(text);
        let mut by_label: [BTreeSet<u128>; 3] = Default::default();
        for (at, token) in tokens.iter().enumerate() {
            if let &Token::Whole(number) = token
                && let Some(label) = label_at(&tokens, at)
            {
                by_label[label as usize].insert(number);
            }
        }
        let [solutions, totals, mut plain] = by_label;
        // Many programs repeat N.
        if plain.len() > 1 {
            plain.remove(&n.into());
        }
        match [solutions, totals]
            .into_iter()
            .find(|numbers| !numbers.is_empty())
        {
            Some(numbers) => Self {
                numbers,
                are_sure: true,
            },
            None => Self {
                numbers: plain,
                are_sure: false,
            },
        }
    }
}

enum Label {
    Solutions,
    Total,
    None,
}

/// The label of the number at some place, unless that makes it something else than the count.
fn label_at(tokens: &[Token], at: usize) -> Option<Label> {
    let has_colon = at > 0 && tokens[at - 1] == Token::Colon;
    let before: Vec<&str> = tokens[..at - usize::from(has_colon)]
        .iter()
        .rev()
        .map_while(word)
        .flat_map(|word| word.rsplit('_'))
        .collect();
    let mut after: Vec<&str> = tokens[at + 1..].iter().map_while(word).collect();
    // Words that end in a colon are the next number's label.
    if has_colon && tokens.get(at + 1 + after.len()) == Some(&Token::Colon) {
        after.clear();
    }
    let is_in = |known: &str, word: &str| known.split(' ').any(|known| known == word);
    let any_in = |known: &str, words: &[&str]| words.iter().any(|word| is_in(known, word));
    let last = &before[..before.len().min(1)];
    let next = &after[..after.len().min(1)];
    let label = if has_colon {
        &before[..]
    } else {
        &before[..before.len().min(2)]
    };
    let is_ordinal = !has_colon && any_in("solution board answer", last);
    let is_measure = has_colon && any_in("time elapsed nodes", &before);
    let next_two = &after[..after.len().min(2)];
    let is_not_ours =
        any_in(NOT_OURS, label) || any_in(NOT_OURS, if has_colon { next } else { next_two });
    if is_ordinal
        || is_measure
        || is_not_ours
        || any_in(OTHER_BEFORE, last)
        || any_in(OTHER_AFTER, next)
    {
        return None;
    }
    // `boards tried` and `solutions per second` are no counts, so the noun must end the label.
    let head = label
        .iter()
        .find(|word| !is_in(FILLER, word) && !is_in(TOTAL, word));
    let follows = after
        .first()
        .is_some_and(|word| is_in(SOLUTIONS, word) || *word == "solution")
        && !any_in("per tried checked visited", next_two);
    Some(match head {
        Some(word)
            if (is_in(SOLUTIONS, word) || *word == "solution")
                && (has_colon || is_in(TOTAL, last[0])) =>
        {
            Label::Solutions
        }
        _ if follows => Label::Solutions,
        None if any_in(TOTAL, label) && (has_colon || after.is_empty()) => Label::Total,
        _ => Label::None,
    })
}

/// A number alone, with or without marks between its thousands.
pub fn whole_number(text: &str) -> Option<u128> {
    let groups: Vec<&str> = text.trim().split([' ', ',', '.', '_', '\'']).collect();
    let are_thousands = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    let mut marks = text.trim().chars().filter(|sign| !sign.is_ascii_digit());
    let has_one_mark = marks
        .next()
        .is_none_or(|first| marks.all(|mark| mark == first));
    groups
        .concat()
        .parse()
        .ok()
        .filter(|_| groups.len() == 1 || (are_thousands && has_one_mark && groups[0] != "0"))
}

fn word(token: &Token) -> Option<&str> {
    if let Token::Word(word) = token {
        Some(word)
    } else {
        None
    }
}

fn tokens(text: &str) -> Vec<Token> {
    let token = |found: regex_lite::Captures| {
        let all = &found[0];
        let rest = &text[found.get(0).map_or(0, |all| all.end())..];
        let is_decimal = rest
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|sign: char| sign.is_ascii_digit()));
        match all {
            _ if found.name("grouped").or(found.name("whole")).is_some() && !is_decimal => all
                .replace([',', '.', '_', '\''], "")
                .parse()
                .map_or(Token::Other, Token::Whole),
            _ if found.name("word").is_some() => Token::Word(all.to_lowercase()),
            ":" | "=" => Token::Colon,
            _ => Token::Other,
        }
    };
    TOKEN.captures_iter(text).map(token).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_or_labelled_count_is_sure() {
        let texts = [
            "14200",
            "14 200\n",
            "total: 14_200\n",
            "N=12 solutions=14200 time=3ms",
            "Found 14200 solutions for 12 queens in 1.250 s on 4 threads",
            "Total solutions: 14200  Unique solutions: 1787\nTotal time: 15",
            r#"{"n":12,"solutions":"14200","half_turn":"80","threads":2,"seconds":0.25}"#,
            "Solution 14200: 1 3 5\nBoards in all: 14200\n00:00:01.5",
            "Number of solutions: 14200\nTotal recursive calls: 2057\nBoards tried: 5",
            "expected total: 14201\ncomputed 14200",
            "solution_count = 14200, error count: 0",
        ];
        for text in texts {
            assert_eq!(
                Counts::in_text(text, 12),
                Counts::sure(Some(14_200)),
                "{text}"
            );
        }
    }

    #[test]
    fn any_other_number_is_only_a_candidate() {
        let texts: [(&str, &[u128]); 8] = [
            ("Q(12) = 14,200.", &[14_200]),
            ("12,14200,0.5", &[14_200]),
            ("12 14200\n", &[14_200]),
            ("14.200 Lösungen", &[14_200]),
            ("12x12 board: 14200 (1787 unique)", &[14_200]),
            ("14200\nerror count: 0", &[0, 14_200]),
            ("Began Mon Mar  2 10:00:00 2026", &[2, 2026]),
            ("0.14200 s, 14200.5", &[]),
        ];
        for (text, numbers) in texts {
            let numbers = numbers.iter().copied().collect();
            assert_eq!(
                Counts::in_text(text, 12),
                Counts {
                    numbers,
                    are_sure: false
                },
                "{text}"
            );
        }
    }
}
