//! The fixed schedule of a search pipeline: each level gets steps according to its expected node count.

use super::class::{Color, SearchShape};
use crate::scheme::split::{ParityMasks, SplitUnits};
use crate::util::{Mask, Random};

const PROBE_COUNT: u32 = 2000;

/// With fewer viable tasks for each thread, too many threads are idle while the last tasks finish.
const MIN_TASKS_PER_THREAD: f64 = 5.0;

/// A step tallies a leaf of each tail, so it waits for the tail with more.
const LEAF_DEMAND_FACTOR: f64 = 1.15;

/// A starved level stalls all below it, so levels with few nodes get more than their proportional share of steps.
const DEMAND_EXPONENT: f64 = 0.7;

/// Expected counts for one row set and one set of even columns.
pub struct NodeCounts {
    /// The nodes on even columns, which only the placement shader visits.
    pub even_node_count: f64,
    pub placement_count: f64,
    /// The candidates of each level of the pipeline, from the leaves up.
    pub by_level: Vec<f64>,
}

impl NodeCounts {
    /// Knuth's estimate, over random rows and even columns of every color that can have `shape`.
    pub fn estimate(units: &SplitUnits, shape: SearchShape) -> Self {
        let mut random = Random::new(0);
        let colors: Vec<Color> = Color::BOTH
            .into_iter()
            .filter(|&color| shape.is_possible(units, color))
            .collect();
        let mut totals = vec![0.0; shape.even_row_count + shape.odd_row_count];
        for &color in colors.iter().cycle().take(PROBE_COUNT as usize) {
            let mut width = 1.0 / f64::from(PROBE_COUNT);
            for (total, choice_count) in
                totals
                    .iter_mut()
                    .zip(descend_at_random(units, shape, color, &mut random))
            {
                width *= choice_count as f64;
                *total += width;
            }
        }
        let (even_levels, odd_levels) = totals.split_at(shape.even_row_count);
        Self {
            even_node_count: even_levels.iter().sum(),
            placement_count: even_levels.last().copied().unwrap_or(1.0),
            by_level: odd_levels.iter().rev().copied().collect(),
        }
    }

    pub fn total(&self) -> f64 {
        self.even_node_count + self.by_level.iter().sum::<f64>()
    }
}

/// Returns the number of choices in each row of one random path, up to the first row that has none.
fn descend_at_random(
    units: &SplitUnits,
    shape: SearchShape,
    color: Color,
    random: &mut Random,
) -> Vec<usize> {
    let open_columns = units.weights.columns.open;
    let [rows_on_even, rows_on_odd] = color.split_rows(units.weights.rows.open);
    let mut draw_rows = |rows: ParityMasks, count| {
        let rows = ParityMasks {
            even: draw_subset(rows.even, count, random),
            odd: draw_subset(rows.odd, count, random),
        };
        rows.list_center_first(units.board_size)
    };
    let even_rows = draw_rows(rows_on_even, shape.even_row_count)
        .into_iter()
        .map(|row| (row, 0));
    let odd_rows = draw_rows(rows_on_odd, shape.odd_row_count)
        .into_iter()
        .map(|row| (row, 1));
    let mut columns = [
        draw_subset(open_columns.even, shape.even_row_count, random),
        open_columns.odd,
    ];
    let [mut antidiagonals, mut diagonals] = [0_u32; 2];
    let place_queen = |(row, parity): (u32, u32)| {
        let shifts = [(row + parity) / 2, (31 + parity - row) / 2];
        let unblocked = units.free_columns[row as usize].get_half(parity);
        let attacked = (antidiagonals >> shifts[0] | diagonals >> shifts[1]) as u16;
        let free = columns[parity as usize] & unblocked & !attacked;
        let bit = free.members().nth(random.below(free.size()))?;
        columns[parity as usize] ^= u16::single(bit);
        antidiagonals |= u32::single(bit) << shifts[0];
        diagonals |= u32::single(bit) << shifts[1];
        Some(free.size())
    };
    even_rows.chain(odd_rows).map_while(place_queen).collect()
}

/// Returns `size` random members of `set`, or all of them if it has fewer.
fn draw_subset(set: u16, size: usize, random: &mut Random) -> u16 {
    let mut members: Vec<usize> = set.members().collect();
    random.shuffle(&mut members);
    u16::of(members.into_iter().take(size))
}

pub struct Schedule {
    /// The tasks for each candidate of the top level: 1, 2 or 4.
    pub part_count: u32,
    /// The steps in one round for each level, from the leaves up. Those of the top level fetch a task.
    step_counts: Vec<u32>,
}

impl Schedule {
    pub fn new(
        nodes: &NodeCounts,
        odd_column_count: u32,
        workgroup_size: u32,
        round_length: u32,
    ) -> Self {
        let top_level = nodes.by_level.len() - 1;
        let min_task_count = MIN_TASKS_PER_THREAD * f64::from(workgroup_size);
        let is_enough =
            |&part_count: &u32| nodes.by_level[top_level] * f64::from(part_count) >= min_task_count;
        let part_count = [1, 2].into_iter().find(is_enough).unwrap_or(4);

        let mut demands = nodes.by_level.clone();
        demands[0] *= LEAF_DEMAND_FACTOR;
        demands[top_level] = nodes.placement_count * f64::from(odd_column_count * part_count);
        let max_demand = demands.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let count_steps = |demand: f64| {
            (libm::pow(demand / max_demand, DEMAND_EXPONENT) * f64::from(round_length)).round()
                as u32
        };
        let step_counts: Vec<u32> = demands
            .into_iter()
            .map(|demand| count_steps(demand).max(1))
            .collect();
        Self {
            part_count,
            step_counts,
        }
    }

    /// Returns WGSL for `init_levels` and `run_round`, which spreads each level's steps evenly over the round.
    pub fn generate_source(&self) -> String {
        let level_count = self.step_counts.len();
        let round_length = self.step_counts.iter().copied().fold(1, u32::max);
        let mut steps = String::new();
        for tick in 0..round_length {
            for (level, &step_count) in self.step_counts.iter().enumerate().rev() {
                if tick * step_count % round_length < step_count {
                    steps += &match level {
                        0 => "tally_leaves();\n".to_owned(),
                        _ if level + 1 == level_count => "fetch_task();\n".to_owned(),
                        _ => format!("advance({level});\n"),
                    };
                }
            }
        }
        let initializers: String = (1..level_count)
            .map(|level| format!("init_level({level}, row_groups[group].rows[{level}], one);\n"))
            .collect();
        let candidates: String = (1..level_count - 1)
            .map(|level| format!(" | candidates[{level}]"))
            .collect();
        format!(
            "fn init_levels(group: u32, one: u32) {{\n{initializers}}}\n\
             fn run_round() -> bool {{\n{steps}return has_tasks | ((leaves.x | leaves.y{candidates}) != 0);\n}}\n"
        )
    }
}
