//! The two passes, and their shaders, for all units with the same number of white queens.

use super::parameters::Parameters;
use super::schedule::{NodeCounts, Schedule};
use super::table::TableLayout;
use crate::scheme::split::{ParityMasks, SplitUnits, Unit};
use crate::util::Mask;

/// Units with fewer are a tiny share of a large count, and not worth their shaders, so the CPU counts them.
const MIN_ODD_ROW_COUNT: usize = 3;

/// The placement shader reads one of its 16 rows beyond the last.
const MAX_EVEN_ROW_COUNT: usize = 15;

const MIN_WORKGROUP_SIZE: u32 = 64;

const COMMON_SOURCE: &str = include_str!("shaders/common.wgsl");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Color {
    White,
    Black,
}

impl Color {
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    /// Returns those of `rows` in which this color has the even columns, and those in which it has the odd ones.
    pub fn split_rows(self, rows: ParityMasks) -> [ParityMasks; 2] {
        let [even, odd] = rows.split_by_parity();
        match self {
            Self::White => [even, odd],
            Self::Black => [odd, even],
        }
    }

    /// Returns this color's rows on even columns and on odd columns, when white has `white_rows`.
    pub fn get_rows(self, units: &SplitUnits, white_rows: ParityMasks) -> [ParityMasks; 2] {
        self.split_rows(match self {
            Self::White => white_rows,
            Self::Black => white_rows.complement_in(units.weights.rows.open),
        })
    }
}

/// The numbers of one color's queens on even columns and on odd columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SearchShape {
    pub even_row_count: usize,
    pub odd_row_count: usize,
}

impl SearchShape {
    /// Returns the shape of `color` when it has `even_row_count` queens on even columns, if that is feasible.
    fn new(units: &SplitUnits, color: Color, even_row_count: usize) -> Option<Self> {
        let [rows_on_even, rows_on_odd] = color
            .split_rows(units.weights.rows.open)
            .map(ParityMasks::size);
        // The other color fills the remaining even columns, from the rows in which this one has the odd columns.
        let other_even_row_count = units
            .weights
            .columns
            .open
            .even
            .size()
            .checked_sub(even_row_count)?;
        let odd_row_count = rows_on_odd.checked_sub(other_even_row_count)?;
        (even_row_count <= rows_on_even).then_some(Self {
            even_row_count,
            odd_row_count,
        })
    }

    pub fn is_possible(self, units: &SplitUnits, color: Color) -> bool {
        Self::new(units, color, self.even_row_count) == Some(self)
    }
}

pub struct Pass {
    pub color: Color,
    pub nodes: NodeCounts,
    pub source: String,
}

pub struct UnitClass {
    /// The first pass stores its tables, and the second multiplies its own by them.
    pub passes: [Pass; 2],
    pub table: TableLayout,
}

impl UnitClass {
    /// Returns the number of white queens on even columns, which identifies the class of `unit`.
    pub fn get_id(unit: &Unit) -> usize {
        unit.row_sets[0].white.even.size()
    }

    /// Returns the class that has `id`, unless it has no units or the shaders can't count them.
    pub fn new(units: &SplitUnits, id: usize, parameters: &Parameters) -> Option<Self> {
        let black_even_row_count = units.weights.columns.open.even.size().checked_sub(id)?;
        let mut searches = [
            (Color::White, SearchShape::new(units, Color::White, id)?),
            (
                Color::Black,
                SearchShape::new(units, Color::Black, black_even_row_count)?,
            ),
        ];
        let is_supported = |shape: &SearchShape| {
            shape.odd_row_count >= MIN_ODD_ROW_COUNT && shape.even_row_count <= MAX_EVEN_ROW_COUNT
        };
        if !searches.iter().all(|(_, shape)| is_supported(shape)) {
            return None;
        }
        // With the larger color first, two classes of an even board have the same shaders.
        searches.sort_by_key(|(_, shape)| {
            std::cmp::Reverse(shape.even_row_count + shape.odd_row_count)
        });
        let (first_color, first_shape) = searches[0];
        let table = TableLayout::new(
            units,
            first_color,
            first_shape.odd_row_count,
            parameters.max_workgroup_bytes,
        )?;
        let passes = [0, 1].map(|pass_index| {
            let (color, shape) = searches[pass_index];
            let nodes = NodeCounts::estimate(units, shape);
            let source = generate_search_source(units, pass_index, &nodes, &table, parameters);
            Pass {
                color,
                nodes,
                source,
            }
        });
        Some(Self { passes, table })
    }
}

pub fn generate_placement_source(parameters: &Parameters) -> String {
    let workgroup_size = parameters.max_workgroup_size.min(MIN_WORKGROUP_SIZE);
    let constants = format!("const WORKGROUP_SIZE = {workgroup_size}u;\n");
    [
        &constants,
        COMMON_SOURCE,
        include_str!("shaders/placements.wgsl"),
    ]
    .concat()
}

fn generate_search_source(
    units: &SplitUnits,
    pass_index: usize,
    nodes: &NodeCounts,
    table: &TableLayout,
    parameters: &Parameters,
) -> String {
    // A larger table leaves room for fewer workgroups, which then need more threads to occupy the GPU.
    let workgroup_size = ((table.word_mask + 1) / 32)
        .max(MIN_WORKGROUP_SIZE)
        .min(parameters.max_workgroup_size);
    let odd_column_count = units.board_size / 2;
    let schedule = Schedule::new(
        nodes,
        odd_column_count,
        workgroup_size,
        parameters.round_length,
    );
    let [open_rows, open_columns] = [units.weights.rows.open, units.weights.columns.open];
    let is_blocked = |row: u32| {
        open_rows.contains(row) && units.free_columns[row as usize].odd != open_columns.odd
    };
    let numbers = [
        ("WORKGROUP_SIZE", workgroup_size),
        ("LEVEL_COUNT", nodes.by_level.len() as u32),
        ("PART_COUNT", schedule.part_count),
        ("TAIL_COUNT", table.tail_count),
        ("WORD_MASK", table.word_mask),
        ("TABLE_LENGTH", table.lengths[pass_index]),
        ("STORED_WORD_COUNT", table.stored_words.len() as u32),
        ("ODD_COLUMN_COUNT", odd_column_count),
        ("ODD_COLUMNS", open_columns.odd.into()),
        ("MAX_CELL_COUNT", parameters.max_cell_count),
    ];
    let constants = numbers
        .map(|(name, value)| format!("const {name} = {value}u;\n"))
        .concat();
    let has_blocked_squares = (0..units.board_size).any(is_blocked);
    [
        &constants,
        &format!("const HAS_BLOCKED_SQUARES = {has_blocked_squares};\n"),
        &schedule.generate_source(),
        COMMON_SOURCE,
        include_str!("shaders/search.wgsl"),
        include_str!("shaders/tally.wgsl"),
        [
            include_str!("shaders/store.wgsl"),
            include_str!("shaders/multiply.wgsl"),
        ][pass_index],
    ]
    .concat()
}
