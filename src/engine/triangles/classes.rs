//! The ways of sharing the rows and columns out between the triangles.
//!
//! The lines that a triangle owns fix the sum of its queens' falling lines. That sum must reach the
//! sum of its innermost live falling lines, one for each queen; what is over is its *excess*. Both
//! excesses are greatest when the lower triangle has the earliest columns and the latest rows, and
//! each step away from that lowers both by one. So a tight board has few classes.

use std::ops::ControlFlow::{self, Break, Continue};

use super::triangle::{Half, Spot, Triangle, sum};
use crate::board::OpenBoard;
use crate::util::Mask;

/// The lines that the lower triangle owns. The upper one has the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    pub columns: u128,
    pub rows: u128,
}

impl Class {
    pub fn triangles(self, board: &OpenBoard) -> [Triangle; 2] {
        debug_assert_eq!(
            self.columns.size(),
            self.rows.size(),
            "a queen takes a column and a row"
        );
        let [all_columns, all_rows] = [&board.columns, &board.rows].map(|lines| set_of(lines));
        let owned = [
            (all_columns & !self.columns, all_rows & !self.rows),
            (self.columns, self.rows),
        ];
        Half::BOTH.map(|half| {
            let (columns, rows) = owned[half as usize];
            let own_columns = free_rows(board).filter(|&(column, _)| columns.has(column));
            let spots = own_columns.flat_map(|(column, free)| {
                let spot = move |row: usize| Spot {
                    column: column as u8,
                    row: row as u8,
                };
                (free & rows & half.rows_in(column)).members().map(spot)
            });
            Triangle {
                half,
                columns,
                rows,
                spots: spots.collect(),
            }
        })
    }
}

/// The board as one triangle, and an empty one.
pub fn whole(board: &OpenBoard) -> [Triangle; 2] {
    let spots = free_rows(board).flat_map(|(column, rows)| {
        rows.members().map(move |row| Spot {
            column: column as u8,
            row: row as u8,
        })
    });
    let [columns, rows] = [&board.columns, &board.rows].map(|lines| set_of(lines));
    [
        Triangle {
            half: Half::Whole,
            columns,
            rows,
            spots: spots.collect(),
        },
        Triangle {
            half: Half::Lower,
            columns: 0,
            rows: 0,
            spots: Vec::new(),
        },
    ]
}

/// Whether the board has any class. Without one, it has no solution.
pub fn exist(board: &OpenBoard) -> bool {
    visit(board, &mut |_| Break(())).is_break()
}

/// All the classes, unless there are more than `most`.
pub fn up_to(board: &OpenBoard, most: usize) -> Option<Vec<Class>> {
    let mut classes = Vec::new();
    let mut keep = |class| {
        classes.push(class);
        if classes.len() <= most {
            Continue(())
        } else {
            Break(())
        }
    };
    visit(board, &mut keep).is_continue().then_some(classes)
}

/// The lines on which one triangle has a free square.
#[derive(Clone, Copy, Default)]
struct Reach {
    columns: u128,
    rows: u128,
    falling: u128,
}

fn visit(board: &OpenBoard, visit: &mut dyn FnMut(Class) -> ControlFlow<()>) -> ControlFlow<()> {
    let mut reach = [Reach::default(); 2];
    for (column, free) in free_rows(board) {
        for (half, reach) in Half::BOTH.into_iter().zip(&mut reach) {
            let rows = free & half.rows_in(column);
            reach.columns |= u128::from(rows != 0) << column;
            reach.rows |= rows;
            reach.falling |= half.falling_lines(column, rows);
        }
    }
    let [upper, lower] = reach;
    let queens = board.size();
    let all_columns = upper.columns | lower.columns;
    let all_rows = upper.rows | lower.rows;
    if all_columns.size() < queens || all_rows.size() < queens {
        return Continue(());
    }
    let sure = Class {
        columns: lower.columns & !upper.columns,
        rows: lower.rows & !upper.rows,
    };
    let shared_columns: Vec<usize> = (upper.columns & lower.columns).members().collect();
    let mut shared_rows: Vec<usize> = (upper.rows & lower.rows).members().collect();
    shared_rows.reverse();

    for in_lower in 0..=queens {
        let best = || {
            let columns = shared_columns.get(..in_lower.checked_sub(sure.columns.size())?)?;
            let rows = shared_rows.get(..in_lower.checked_sub(sure.rows.size())?)?;
            let lower_sum = sum(sure.rows | u128::of(rows.to_vec()))
                - sum(sure.columns | u128::of(columns.to_vec()));
            let upper_sum = lower_sum + sum(all_columns) - sum(all_rows);
            let upper_excess = upper_sum - innermost(upper.falling, queens - in_lower)?;
            let excess = upper_excess.min(lower_sum - innermost(lower.falling, in_lower)?);
            Some((columns.len(), rows.len(), usize::try_from(excess).ok()?))
        };
        let Some((columns, rows, excess)) = best() else {
            continue;
        };
        choose(
            &shared_columns,
            columns,
            excess,
            sure.columns,
            &mut |columns, excess| {
                choose(&shared_rows, rows, excess, sure.rows, &mut |rows, _| {
                    visit(Class { columns, rows })
                })
            },
        )?;
    }
    Continue(())
}

/// Visits each choice of `count` more `lines` that lies within `slack` steps of the first ones, with
/// the slack that it leaves.
fn choose(
    lines: &[usize],
    count: usize,
    slack: usize,
    chosen: u128,
    visit: &mut dyn FnMut(u128, usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if count == 0 {
        return visit(chosen, slack);
    }
    choose(&lines[1..], count - 1, slack, chosen | 1 << lines[0], visit)?;
    // Passing over the first line brings in the one after the block.
    match lines
        .get(count)
        .and_then(|next| slack.checked_sub(next.abs_diff(lines[0])))
    {
        Some(slack) => choose(&lines[1..], count, slack, chosen, visit),
        None => Continue(()),
    }
}

/// The sum of the `count` least lines, if there are that many.
fn innermost(lines: u128, count: usize) -> Option<i64> {
    (count <= lines.size()).then(|| lines.members().take(count).sum::<usize>() as i64)
}

/// Each open column, and the true rows of its free squares.
fn free_rows(board: &OpenBoard) -> impl Iterator<Item = (usize, u128)> {
    let true_rows = |free: &u128| u128::of(free.members().map(|row| board.rows[row] as usize));
    board
        .columns
        .iter()
        .zip(&board.free)
        .map(move |(&column, free)| (column as usize, true_rows(free)))
}

fn set_of(lines: &[u32]) -> u128 {
    u128::of(lines.iter().map(|&line| line as usize))
}
