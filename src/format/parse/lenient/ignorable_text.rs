//! Decides which text may be skipped: only text that can't be part of a board in any notation, known or not.

use super::tokenizer::{Delimiter, Kind, Token, atoms};
use super::value::{Mark, Value, find_majority, find_mark, is_symbol_run};
use crate::format::parse::names::MAX_SHORT_FILE;

/// Whether the segment `tokens` is a title or a label: it has a word or a date, and no board data. If
/// its context `expects_row`, as brackets do, even one number in a field of its own is board data.
pub fn is_title(line: &str, tokens: &[Token], expects_row: bool) -> bool {
    let is_marker = |token: &Token| {
        let text = token.text(line);
        token.kind == Kind::Text && (has_word(text) || measure_date(text).is_some())
    };
    tokens.iter().any(is_marker) && {
        let counts = Counts::of(line, tokens);
        counts.longest_number_run <= 2
            && counts.numbers <= counts.words + usize::from(counts.words > 0)
            && counts.number_fields <= usize::from(!expects_row)
            && !holds_squares(line, tokens, expects_row)
    }
}

/// Whether the segment is several square names, or one with a file up to `max_file`, even if they look like words.
pub fn are_names(line: &str, tokens: &[Token], max_file: u32) -> bool {
    let is_single = atoms(tokens).nth(1).is_none();
    let is_name = |token: &Token| {
        token
            .value(line)
            .to_name()
            .is_some_and(|name| !is_single || name.file <= max_file)
    };
    atoms(tokens).all(is_name)
}

/// Whether a segment that follows text is its value, as in `time: 0.5 s` and `array1d(1..4,`.
pub fn is_remark(line: &str, tokens: &[Token]) -> bool {
    let is_row = |token: &Token| {
        let text = token.text(line);
        (text.starts_with('0') && is_binary_row(text))
            || (text.len() > 3 && is_symbol_run(text) && !text.chars().all(is_stroke))
    };
    let max_numbers = if atoms(tokens).count() == 1 { 2 } else { 1 };
    let values = atoms(tokens).map(|token| token.value(line));
    let is_repeated = values
        .clone()
        .all(|value| Some(value) == values.clone().next());
    let is_list = values.clone().filter(|value| value.is_missing()).count() > 1
        || (values.clone().count() > 2 && !is_repeated);
    Counts::of(line, tokens).numbers <= max_numbers
        && !is_list
        && !atoms(tokens).any(is_row)
        && !holds_squares(line, tokens, false)
}

/// Whether `text` may be a row of a matrix without separators, as `0100` may.
pub fn is_binary_row(text: &str) -> bool {
    text.len() > 3 && text.bytes().all(|byte| b"01".contains(&byte))
}

/// Whether `text` has letters that are not mostly the same, as those of a row such as `OOQO` are.
pub fn has_word(text: &str) -> bool {
    let is_word = |letters: &str| {
        letters.chars().nth(1).is_some()
            && !is_symbol_run(letters)
            && find_majority(letters.chars()).is_none()
    };
    text.len() > 1
        && text
            .split(|character: char| !character.is_alphabetic())
            .any(is_word)
        && !Value::Text(text).is_missing()
}

/// Whether `character` may draw a ruled line or a frame.
pub fn is_stroke(character: char) -> bool {
    (character.is_ascii_punctuation() && character != '.')
        || matches!(character, '\u{2010}'..='\u{2027}' | '\u{2500}'..='\u{257f}')
}

/// Whether the segment has a square name, a queen among other symbols, or mostly one symbol or rows such as `OXOO`.
fn holds_squares(line: &str, tokens: &[Token], expects_row: bool) -> bool {
    let values = atoms(tokens).map(|token| token.value(line));
    let is_name = |value: Value| {
        value
            .to_any_name()
            .is_some_and(|name| name.file <= MAX_SHORT_FILE)
    };
    let is_queen_field = |field: &[Token]| {
        let mut values = atoms(field).map(|token| token.value(line).to_symbol_mark());
        field.len() < tokens.len()
            && (values.next(), values.next()) == (Some(Some(Mark::Queen)), None)
    };
    let runs = values
        .clone()
        .filter_map(Value::as_text)
        .filter(|text| is_symbol_run(text));
    let mut symbols = runs.flat_map(str::chars);
    let has_index = [values.clone().next(), values.clone().next_back()]
        .iter()
        .any(|value| matches!(value, Some(Value::Number(_))));
    // Strokes around a title are decoration, unless an index or the context shows that the line is a row.
    let is_background = |(value, count): (Value, usize)| {
        let is_decoration = value
            .as_text()
            .is_some_and(|text| text.chars().all(is_stroke));
        count > 2 && (has_index || expects_row || !is_decoration)
    };
    let squares = values
        .clone()
        .filter(|value| !has_index || !matches!(value, Value::Number(_)));
    let is_row = |value: &Value| {
        let is_pattern = |text: &str| !has_word(text) && !text.chars().all(is_stroke);
        value.length() > 2
            && value.to_f64().is_none()
            && value.is_square_run()
            && value.as_text().is_some_and(is_pattern)
    };
    values.clone().any(is_name)
        || 2 * values.clone().filter(is_row).count() > values.clone().count()
        || tokens.split(Token::is_delimiter).any(is_queen_field)
        || (symbols.clone().nth(2).is_some()
            && symbols.any(|symbol| find_mark(symbol) == Some(Mark::Queen)))
        || find_majority(squares).is_some_and(is_background)
}

/// The numbers and words of a segment, without its dates and times.
#[derive(Default)]
struct Counts {
    numbers: usize,
    words: usize,
    /// The most numbers with no letter between them.
    longest_number_run: usize,
    number_run: usize,
    /// The delimited fields that hold only a number below 1000. A greater one may be a year.
    number_fields: usize,
}

impl Counts {
    fn of(line: &str, tokens: &[Token]) -> Self {
        let mut counts = Self::default();
        for (index, token) in tokens.iter().enumerate() {
            if !token.is_atom() || is_thousands_group(line, &tokens[..=index]) {
                continue;
            }
            counts.add_atom(token.text(line));
            let is_field_edge =
                |neighbor: Option<&Token>| neighbor.is_none_or(|token| !token.is_atom());
            counts.number_fields += usize::from(
                matches!(token.kind, Kind::Number(..1000))
                    && is_field_edge(tokens[..index].last())
                    && is_field_edge(tokens.get(index + 1)),
            );
        }
        counts
    }

    fn add_atom(&mut self, mut text: &str) {
        while let Some(first) = text.chars().next() {
            let length = if let Some(length) = measure_date(text) {
                self.number_run = 0;
                length
            } else if first.is_ascii_digit() {
                self.numbers += 1;
                self.number_run += 1;
                self.longest_number_run = self.longest_number_run.max(self.number_run);
                let length = count_digits(text);
                length + measure_decimals(&text[length..])
            } else if first.is_alphabetic() {
                let rest = text.trim_start_matches(char::is_alphabetic);
                self.words += 1;
                self.number_run = 0;
                text.len() - rest.len()
            } else {
                first.len_utf8()
            };
            text = &text[length..];
        }
    }
}

/// Whether the last of `tokens` continues a number, as 772 does in `14,772`.
fn is_thousands_group(line: &str, tokens: &[Token]) -> bool {
    let [.., before, comma, group] = tokens else {
        return false;
    };
    comma.kind == Kind::Delimiter(Delimiter::Comma)
        && before.is_adjacent_to(comma)
        && comma.is_adjacent_to(group)
        && before
            .text(line)
            .ends_with(|last: char| last.is_ascii_digit())
        && count_digits(group.text(line)) == 3
}

/// Returns the length of the date or time at the start of `text`.
fn measure_date(text: &str) -> Option<usize> {
    let mut lengths = Vec::new();
    let mut end = count_digits(text);
    let separator = text[end..]
        .chars()
        .next()
        .filter(|mark| end > 0 && "-/.:".contains(*mark))?;
    lengths.push(end);
    while let Some(rest) = text[end..].strip_prefix(separator)
        && let length @ 1.. = count_digits(rest)
        && lengths.len() < 4
    {
        lengths.push(length);
        end += 1 + length;
    }
    let is_date = match (separator, &lengths[..]) {
        (':', lengths) => matches!(lengths, [1 | 2, 2] | [1 | 2, 2, 2]),
        (_, lengths) => matches!(lengths, [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 4] | [2, 2, 2]),
    };
    is_date.then(|| end + measure_decimals(&text[end..]))
}

fn measure_decimals(text: &str) -> usize {
    text.strip_prefix('.')
        .map_or(0, |decimals| 1 + count_digits(decimals))
}

fn count_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// Whether `cells` are one word among repeats of a stroke or of an empty cell. That is a title, as in `Title,,,`,
/// unless the rows around it have the same form.
pub fn is_word_among_strokes<'a>(cells: impl ExactSizeIterator<Item = Value<'a>> + Clone) -> bool {
    let is_background = |value: Value| match value {
        Value::Text(text) => value.length() == 1 && text.chars().all(is_stroke),
        _ => value == Value::Empty,
    };
    let is_word = |value: Value| value.as_text().is_some_and(has_word);
    cells.clone().any(is_word)
        && find_majority(cells.clone()).is_some_and(|(value, count)| {
            count > 2 && count + 1 == cells.len() && is_background(value)
        })
}
