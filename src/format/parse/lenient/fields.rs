//! Splits a segment into rows of cells.
//!
//! ```text
//! 2, 4, 1, 3        one row
//! 0 1; 1 0          two rows, as each field has several atoms
//! ```

use super::tokenizer::{Delimiter, Kind, Token, atoms};

/// Rows of cells, each of which is an atom.
#[derive(Default)]
pub struct Cells {
    pub tokens: Vec<Token>,
    /// For the last segment, the index in `tokens` after each row.
    pub row_ends: Vec<usize>,
}

impl Cells {
    /// Appends the cells of `segment`, and tells whether its fields are rows. If they aren't, a field of several
    /// atoms becomes one cell, which only a header accepts.
    #[inline]
    pub fn split(&mut self, segment: &[Token], may_nest: bool) -> bool {
        self.row_ends.clear();
        let start = self.tokens.len();
        let delimiter = find_delimiter(segment);
        let sizes = self.push_fields(segment, delimiter);
        let is_nested = may_nest && sizes.compound > 0 && sizes.single == 0;
        if is_nested {
            self.tokens.truncate(start);
            for_each_field(segment, delimiter, |field, _| {
                let field = trim_quotes(field);
                if atoms(field).next().is_some() {
                    self.push_fields(field, find_delimiter(field));
                    self.row_ends.push(self.tokens.len());
                }
            });
            return true;
        }
        if may_nest && sizes.compound > 0 && is_spacing(segment, delimiter, sizes) {
            self.tokens.truncate(start);
            self.tokens.extend(atoms(segment));
        }
        self.row_ends.push(self.tokens.len());
        false
    }

    #[inline]
    fn push_fields(&mut self, segment: &[Token], delimiter: Option<Delimiter>) -> FieldCounts {
        let mut counts = FieldCounts::default();
        for_each_field(segment, delimiter, |field, neighbor| {
            let mut atoms = atoms(field);
            self.tokens.push(match (atoms.next(), atoms.next_back()) {
                (None, _) => neighbor.to_empty(),
                (Some(&atom), None) => {
                    counts.single += 1;
                    atom
                }
                (Some(first), Some(&last)) => {
                    counts.compound += 1;
                    first.join(last)
                }
            });
        });
        counts
    }
}

/// The numbers of fields with one atom, and with several.
#[derive(Clone, Copy, Default)]
struct FieldCounts {
    single: usize,
    compound: usize,
}

/// Whether a tab or a bar among spaces is only more spacing, as in `4 | . Q . .`. In `1 | 2 4 1 3` it is not, as
/// the number before it may be an index.
fn is_spacing(segment: &[Token], delimiter: Option<Delimiter>, counts: FieldCounts) -> bool {
    let positions = atoms(segment).filter(|atom| matches!(atom.kind, Kind::Number(2..)));
    let may_be_indexed_list = counts.compound == 1 && counts.single == 1 && positions.count() > 1;
    let has_other_delimiter =
        |token: &Token| matches!(token.kind, Kind::Delimiter(other) if Some(other) != delimiter);
    matches!(delimiter, Some(Delimiter::Tab | Delimiter::Bar))
        && !may_be_indexed_list
        && !segment.iter().any(has_other_delimiter)
}

/// Returns the delimiter of highest precedence outside quotes.
#[inline]
fn find_delimiter(segment: &[Token]) -> Option<Delimiter> {
    let mut is_quoted = false;
    let mut found = None;
    for token in segment {
        match token.kind {
            Kind::Delimiter(delimiter) if !is_quoted => found = found.max(Some(delimiter)),
            Kind::Quote => is_quoted = !is_quoted,
            _ => {}
        }
    }
    found
}

/// Calls `visit` with each field, and a token next to it. Without a delimiter, a field is an atom or a quoted
/// string.
#[inline(always)]
fn for_each_field(
    segment: &[Token],
    delimiter: Option<Delimiter>,
    mut visit: impl FnMut(&[Token], Token),
) {
    let Some(&last) = segment.last() else { return };
    let mut is_quoted = false;
    let mut start = 0;
    for (index, &token) in segment.iter().enumerate() {
        is_quoted ^= token.kind == Kind::Quote;
        match delimiter {
            _ if is_quoted => continue,
            Some(delimiter) if token.kind != Kind::Delimiter(delimiter) => continue,
            Some(_) => visit(&segment[start..index], token),
            None => visit(&segment[start..=index], token),
        }
        start = index + 1;
    }
    if delimiter.is_some() || is_quoted {
        visit(&segment[start..], last);
    }
}

fn trim_quotes(field: &[Token]) -> &[Token] {
    match field {
        [open, inside @ .., close] if open.kind == Kind::Quote && close.kind == Kind::Quote => {
            inside
        }
        _ => field,
    }
}

/// Removes the bars that frame a row, as in `| . | Q |` and `4 | . | Q |`.
pub fn trim_frame(segment: &[Token]) -> &[Token] {
    let is_bar = |token: &Token| token.kind == Kind::Delimiter(Delimiter::Bar);
    let positions = segment
        .iter()
        .filter(|token| matches!(token.kind, Kind::Number(2..)));
    let is_index =
        |token: &Token| matches!(token.kind, Kind::Number(_)) && positions.clone().nth(1).is_none();
    match segment {
        [first, inside @ .., last] if is_bar(first) && is_bar(last) => inside,
        [index, bar, .., last]
            if is_index(index) && is_bar(bar) && is_bar(last) && !index.is_adjacent_to(bar) =>
        {
            &segment[..segment.len() - 1]
        }
        [first, .., bar, index]
            if is_bar(first) && is_bar(bar) && is_index(index) && !bar.is_adjacent_to(index) =>
        {
            &segment[1..]
        }
        _ => segment,
    }
}
