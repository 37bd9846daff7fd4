//! Recognizes a row of column titles, such as `a b c d`, `,0,1,2,3` and `id,first,second,third`.

use super::ignorable_text::has_word;
use super::value::{Value, is_sequence};

/// The titles of an index column.
const CORNER_WORDS: [&str; 5] = ["id", "index", "no", "board", "solution"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Header {
    /// Without the titles of index columns.
    pub title_count: usize,
    pub titles: Titles,
    /// Whether there is a title, or an empty cell, above an index column on the left and on the right.
    pub corners: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Titles {
    /// A sequence from this number, which may also be a list of positions.
    Numbers(u32),
    /// A sequence such as `c1 c2 c3`, which may also be square names.
    Names,
    /// Any other sequence, such as `a b c` or `col1 col2 col3`.
    Labels,
    /// Distinct words.
    Words,
}

impl Header {
    /// Parses a row of `length` cells. Its titles must be a sequence, or else distinct words that have a corner
    /// or are aligned with the next row.
    pub fn parse<'a>(
        length: usize,
        cell: impl Fn(usize) -> Value<'a>,
        is_aligned: bool,
    ) -> Option<Self> {
        let start = (0..length).find(|&index| cell(index) != Value::Empty)?;
        let end = (0..length).rfind(|&index| cell(index) != Value::Empty)? + 1;
        let has_empty_corner = start > 0;
        let list_titles = |[left, right]: [bool; 2]| {
            (start + usize::from(left)..end - usize::from(right)).map(&cell)
        };
        let build = |corners @ [left, right]: [bool; 2], titles| Self {
            title_count: list_titles(corners).len(),
            titles,
            corners: [left || has_empty_corner, right],
        };
        let edges = [cell(start), cell(end - 1)];
        let [may_be_left, may_be_right] = edges.map(|edge| edge.to_f64().is_none());
        let sequence = [[false, false], [may_be_left, false], [false, may_be_right]]
            .into_iter()
            .find_map(|corners| Some(build(corners, parse_sequence(list_titles(corners))?)));
        sequence.or_else(|| {
            let [left, right] = edges.map(is_corner_word);
            let corners = [left, right && !left];
            let has_corner = left || right || has_empty_corner;
            ((has_corner || is_aligned) && are_distinct_words(list_titles(corners)))
                .then(|| build(corners, Titles::Words))
        })
    }
}

fn is_corner_word(value: Value) -> bool {
    let text = value.as_text().unwrap_or_default();
    CORNER_WORDS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
}

fn parse_sequence<'a>(titles: impl ExactSizeIterator<Item = Value<'a>> + Clone) -> Option<Titles> {
    let first = titles.clone().next()?;
    let (kind, min_count) = match first.to_term()? {
        (_, 2..) => return None,
        ("", index) => (Titles::Numbers(index), 3),
        _ if first.to_name().is_some() => (Titles::Names, 2),
        _ => (Titles::Labels, 2),
    };
    (titles.len() >= min_count && is_sequence(titles, 1)).then_some(kind)
}

fn are_distinct_words<'a>(titles: impl ExactSizeIterator<Item = Value<'a>> + Clone) -> bool {
    let is_word = |title: Value| title.as_text().is_some_and(has_word);
    let first = titles.clone().next();
    let mut neighbors = titles.clone().zip(titles.clone().skip(1));
    titles.len() > 1
        && titles.clone().all(is_word)
        && titles.clone().any(|title| title.to_any_name().is_none())
        && neighbors.all(|(previous, title)| title != previous && Some(title) != first)
}
