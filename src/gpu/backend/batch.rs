//! The input of one batch: parts of units of one class, in the structs that the shaders declare.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::class::{Color, UnitClass};
use super::groups::Groups;
use crate::scheme::split::{ColumnSet, ParityMasks, SplitUnits, Unit};

/// A row's index, and the mask of its free columns of one parity.
type Row = [u16; 2];

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct ListGroup {
    rows: [Row; 16],
    row_count: u32,
    column_flip: u32,
    first_column_set: u32,
    column_set_count: u32,
    first_list: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Tail {
    row: Row,
    column_set_count: u32,
    first_table: u32,
    table_half: u32,
    rank: u32,
    factor: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct RowGroup {
    rows: [Row; 16],
    tails: [Tail; 2],
    first_list: u32,
    first_column_set: u32,
    subtotal_index: u32,
}

/// A unit, with the groups of the two passes.
pub struct GroupedUnit {
    pub unit: Unit,
    pub groups: [Groups; 2],
}

impl GroupedUnit {
    pub fn new(units: &SplitUnits, class: &UnitClass, unit: Unit) -> Self {
        let groups = class
            .passes
            .each_ref()
            .map(|pass| Groups::new(units, &unit, pass.color, class.table.tail_count));
        Self { unit, groups }
    }
}

/// Each dispatch has a row of workgroups for each group, and a column for each set of even columns.
#[derive(Default)]
pub struct Batch {
    pub list_groups: Vec<ListGroup>,
    /// Those of the first pass, and of the second.
    pub row_groups: [Vec<RowGroup>; 2],
    pub column_sets: Vec<[u32; 3]>,
    /// The most column sets in one part.
    pub width: u32,
    pub list_count: u32,
    pub table_count: u32,
    pub part_count: u32,
}

impl Batch {
    /// Adds the part of `grouped` with the column sets in `range`. It gets the next subtotal.
    pub fn add_part(
        &mut self,
        units: &SplitUnits,
        class: &UnitClass,
        grouped: &GroupedUnit,
        range: Range<usize>,
    ) {
        let column_sets = &grouped.unit.column_sets[range];
        let first_column_set = self.column_sets.len() as u32;
        let encode = |set: &ColumnSet| [set.white.into(), set.rank.into(), set.mirror_factor];
        self.column_sets.extend(column_sets.iter().map(encode));
        self.width = self.width.max(column_sets.len() as u32);

        let mut tails: Vec<Tail> = (grouped.unit.row_sets.iter())
            .map(|rows| Tail {
                column_set_count: rows.count_weighted_sets(column_sets) as u32,
                rank: rows.rank.into(),
                factor: rows.factor,
                ..Zeroable::zeroed()
            })
            .collect();
        for search in &grouped.groups[0].searches {
            for (half, &(row_set, _)) in (0..).zip(&search.tails) {
                tails[row_set].first_table = self.table_count;
                tails[row_set].table_half = half;
            }
            self.table_count += tails[search.tails[0].0].column_set_count;
        }

        for (pass_index, groups) in grouped.groups.iter().enumerate() {
            let color = class.passes[pass_index].color;
            let first_list_group = self.list_groups.len();
            for &rows in &groups.lists {
                let group = create_list_group(units, color, rows);
                self.list_groups.push(ListGroup {
                    first_column_set,
                    first_list: self.list_count,
                    ..group
                });
                self.list_count += column_sets.len() as u32;
            }
            for search in &groups.searches {
                let lists = &mut self.list_groups[first_list_group + search.list_index];
                let mut group = RowGroup {
                    first_list: lists.first_list,
                    first_column_set,
                    subtotal_index: self.part_count,
                    ..Zeroable::zeroed()
                };
                for (slot, &row) in group.rows[1..]
                    .iter_mut()
                    .zip(search.shared_rows.iter().rev())
                {
                    *slot = encode_row(units, row, 1);
                }
                for (slot, &(row_set, row)) in group.tails.iter_mut().zip(&search.tails) {
                    *slot = Tail {
                        row: encode_row(units, row, 1),
                        ..tails[row_set]
                    };
                }
                lists.column_set_count =
                    lists.column_set_count.max(group.tails[0].column_set_count);
                self.row_groups[pass_index].push(group);
            }
        }
        self.part_count += 1;
    }
}

fn create_list_group(units: &SplitUnits, color: Color, rows: ParityMasks) -> ListGroup {
    let open_columns = units.weights.columns.open;
    let even_rows = rows.list_center_first(units.board_size);
    let mut group = ListGroup {
        row_count: even_rows.len() as u32,
        column_flip: if color == Color::White {
            0
        } else {
            open_columns.even.into()
        },
        ..Zeroable::zeroed()
    };
    for (slot, &row) in group.rows.iter_mut().zip(&even_rows) {
        *slot = encode_row(units, row, 0);
    }
    group
}

fn encode_row(units: &SplitUnits, row: u32, column_parity: u32) -> Row {
    [
        row as u16,
        units.free_columns[row as usize].get_half(column_parity),
    ]
}
