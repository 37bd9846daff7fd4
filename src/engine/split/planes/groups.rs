//! Sorts row sets by their heads. The outermost rows on odd columns are the tail, and the others the head.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lanes::CellCounts;
use super::orders::{Orders, TailRow};

use crate::engine::split::colour::ColourBoard;
use crate::scheme::split::RowSet;
use crate::util::Mask;

/// One row set's share of the work.
pub struct Member<'a> {
    /// The first two rows of its tail.
    pub pair: [TailRow; 2],
    /// By the tail's set of columns.
    pub orders: Rc<[Orders]>,
    /// Only the cells that have weight.
    pub counts: &'a mut CellCounts,
}

/// Row sets with the same heads.
pub struct HeadGroup<'a> {
    /// Centre first.
    pub head_rows: Vec<u8>,
    /// Those of any member.
    pub tail_rows: Vec<TailRow>,
    pub tail_length: usize,
    /// Those with the same pair are neighbours.
    pub members: Vec<Member<'a>>,
}

#[derive(Default)]
pub struct Grouper {
    /// By the rows of a tail.
    orders: FxHashMap<Vec<TailRow>, Rc<[Orders]>>,
}

impl Grouper {
    /// `tails` has the sets of odd columns that a tail may take.
    pub fn groups<'a>(
        &mut self,
        board: &ColourBoard,
        tails: &[u16],
        row_sets: &'a mut [(&RowSet, &mut CellCounts)],
    ) -> Vec<HeadGroup<'a>> {
        let [_, central, outer] = board.rows_by_kind();
        let tail_length = tails[0].size();
        let mut groups = Vec::<HeadGroup>::new();
        let mut rows = Vec::new();
        for (RowSet { white, .. }, counts) in row_sets {
            let own = board.own_rows(*white);
            let inward = outer
                .iter()
                .rev()
                .chain(central.iter().rev().filter(|&&row| own.contains(row)));
            let own_rows = (0..).zip(inward).filter(|&(_, &row)| own.contains(row));
            rows.splice(
                ..,
                own_rows.map(|(from_edge, &row)| TailRow {
                    from_edge,
                    number: row as u8,
                }),
            );
            let (tail_rows, head_rows) = rows.split_at_mut(tail_length);
            // Of any three outer rows, two are the outermost two or are both among the others. So four
            // pairs serve all ten tails.
            if tail_rows.len() == 3 && tail_rows[1].from_edge > 1 {
                tail_rows.rotate_left(1);
            }
            let head_rows = head_rows.iter().rev().map(|row| row.number);
            let index = groups
                .iter()
                .position(|group| head_rows.clone().eq(group.head_rows.iter().copied()));
            let index = index.unwrap_or_else(|| {
                groups.push(HeadGroup {
                    head_rows: head_rows.collect(),
                    tail_rows: Vec::new(),
                    tail_length,
                    members: Vec::new(),
                });
                groups.len() - 1
            });
            let pair = [tail_rows[0], tail_rows[1]];
            let orders = self.orders_of(tail_rows, tails);
            groups[index].tail_rows.extend(&*tail_rows);
            groups[index].members.push(Member {
                pair,
                orders,
                counts,
            });
        }
        for group in &mut groups {
            group.members.sort_unstable_by_key(|member| member.pair);
            group.tail_rows.sort_unstable();
            group.tail_rows.dedup();
        }
        groups
    }

    fn orders_of(&mut self, rows: &[TailRow], tails: &[u16]) -> Rc<[Orders]> {
        if !self.orders.contains_key(rows) {
            self.orders.insert(
                rows.to_vec(),
                tails
                    .iter()
                    .map(|&columns| Orders::new(rows, columns))
                    .collect(),
            );
        }
        self.orders[rows].clone()
    }
}
