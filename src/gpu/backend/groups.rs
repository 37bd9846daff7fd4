//! Groups the row sets of a unit so that they share work.
//!
//! Row sets with the same rows on even columns share their lists of placements there. Two of those that differ in
//! one row on odd columns, the *tail*, share a search.

use std::cmp::Reverse;

use super::class::Color;
use crate::scheme::split::{ParityMasks, SplitUnits, Unit};

pub struct Search {
    pub list_index: usize,
    /// The rows on odd columns before the tail, in the order of the search.
    pub shared_rows: Vec<u32>,
    /// The index of each row set in the unit, and its tail. The first has the highest rank.
    pub tails: Vec<(usize, u32)>,
}

/// The work of one color.
#[derive(Default)]
pub struct Groups {
    /// The rows on even columns, which have a list of placements for each set of even columns.
    pub lists: Vec<ParityMasks>,
    pub searches: Vec<Search>,
}

/// A row set's index in the unit, and one color's rows on odd columns.
type Member = (usize, ParityMasks);

impl Groups {
    pub fn new(units: &SplitUnits, unit: &Unit, color: Color, tail_count: u32) -> Self {
        let mut row_sets: Vec<(ParityMasks, Member)> = (0..)
            .zip(&unit.row_sets)
            .map(|(index, rows)| {
                let [on_even_columns, on_odd_columns] = color.get_rows(units, rows.white);
                (on_even_columns, (index, on_odd_columns))
            })
            .collect();
        row_sets.sort_unstable();
        let mut groups = Self::default();
        for siblings in row_sets.chunk_by(|left, right| left.0 == right.0) {
            let mut unpaired: Vec<Member> = siblings.iter().map(|&(_, member)| member).collect();
            while let Some(mut members) = take_group(&mut unpaired, tail_count) {
                members.sort_by_key(|&(index, _)| Reverse(unit.row_sets[index].rank));
                groups
                    .searches
                    .push(Search::new(groups.lists.len(), &members, units.board_size));
            }
            groups.lists.push(siblings[0].0);
        }
        groups
    }
}

impl Search {
    fn new(list_index: usize, members: &[Member], board_size: u32) -> Self {
        let [(_, first), (_, last)] = [members[0], members[members.len() - 1]];
        let mut shared_rows = first.intersection(last).list_center_first(board_size);
        if members.len() == 1 {
            shared_rows.pop();
        }
        let shared = ParityMasks::from_lines(shared_rows.iter().copied());
        let get_tail = |&(index, rows): &Member| {
            (
                index,
                shared.complement_in(rows).list_center_first(board_size)[0],
            )
        };
        Self {
            list_index,
            shared_rows,
            tails: members.iter().map(get_tail).collect(),
        }
    }
}

/// Removes the member with the fewest partners, and the one of those with the fewest: a greedy matching.
fn take_group(unpaired: &mut Vec<Member>, tail_count: u32) -> Option<Vec<Member>> {
    let list_partners = |(_, rows): Member| {
        let is_partner =
            move |(_, other): &Member| tail_count == 2 && other.complement_in(rows).size() == 1;
        unpaired.iter().copied().filter(is_partner)
    };
    let count_partners = |&member: &Member| list_partners(member).count();
    let first = unpaired.iter().copied().min_by_key(count_partners)?;
    let members: Vec<Member> = std::iter::once(first)
        .chain(list_partners(first).min_by_key(count_partners))
        .collect();
    unpaired.retain(|member| !members.contains(member));
    Some(members)
}
