//! The scheme `fewest-1`.
//!
//! A unit is the residual board after a few queens. A queue starts with the whole board. Its first board is
//! replaced, at the back, by one for each free square on its most constrained line, until there are enough.

use std::collections::VecDeque;

use crate::board::OpenBoard;
use crate::util::{Cancelled, Mask, Random, Watch};

/// The estimated search states in a unit, which take some milliseconds.
const STATES_PER_UNIT: f64 = 200_000.0;
const MAX_UNIT_COUNT: f64 = (1 << 18) as f64;
const PROBE_COUNT: u32 = 64;

/// The open row and open column of each queen, on the board that the earlier queens leave.
type Path = Vec<(u8, u8)>;

pub struct FewestUnits {
    pub root: OpenBoard,
    paths: Vec<Path>,
}

impl FewestUnits {
    pub fn new(open: &OpenBoard, watch: &Watch) -> Result<Self, Cancelled> {
        let min_count = (estimate_states(open) / STATES_PER_UNIT).min(MAX_UNIT_COUNT) as usize;
        Self::with_min_count(min_count, open, watch)
    }

    /// Expands the queue until it has `min_count` units, or its first path is a solution.
    pub fn with_min_count(
        min_count: usize,
        open: &OpenBoard,
        watch: &Watch,
    ) -> Result<Self, Cancelled> {
        let mut queue = VecDeque::from([Path::new()]);
        while queue.len() < min_count
            && let Some(path) = queue.pop_front_if(|path| path.len() < open.size())
        {
            watch.check()?;
            let squares = list_branch_squares(&apply_path(open, &path));
            queue.extend(
                squares
                    .into_iter()
                    .map(|square| [&path[..], &[square]].concat()),
            );
        }
        Ok(Self {
            root: open.clone(),
            paths: queue.into(),
        })
    }

    pub fn count(&self) -> u64 {
        self.paths.len() as u64
    }

    pub fn get_board(&self, unit: u64) -> OpenBoard {
        apply_path(&self.root, &self.paths[unit as usize])
    }
}

fn apply_path(open: &OpenBoard, path: &Path) -> OpenBoard {
    let place_queen =
        |board: OpenBoard, &(row, column): &(u8, u8)| board.with_queen(row.into(), column.into());
    path.iter().fold(open.clone(), place_queen)
}

/// Returns the free squares of the line with the fewest. Ties go to a column, and then to the lower index.
fn list_branch_squares(board: &OpenBoard) -> Vec<(u8, u8)> {
    let lines = 0..board.size();
    let mut free_counts = vec![0; board.size()];
    board
        .free
        .iter()
        .flat_map(|rows| rows.members())
        .for_each(|row| free_counts[row] += 1);
    let column = lines
        .clone()
        .min_by_key(|&column| board.free[column].size());
    let row = lines.clone().min_by_key(|&row| free_counts[row]);
    match row.zip(column) {
        None => Vec::new(),
        Some((row, column)) if board.free[column].size() <= free_counts[row] => board.free[column]
            .members()
            .map(|row| (row as u8, column as u8))
            .collect(),
        Some((row, _)) => {
            let columns = lines.filter(|&column| board.free[column].has(row));
            columns.map(|column| (row as u8, column as u8)).collect()
        }
    }
}

/// Places a random queen on the most constrained line. Returns the number of choices, unless it is 0.
pub fn place_random_queen(board: &mut OpenBoard, random: &mut Random) -> Option<f64> {
    let squares = list_branch_squares(board);
    let &(row, column) = squares.get(random.below(squares.len()))?;
    *board = board.with_queen(row.into(), column.into());
    Some(squares.len() as f64)
}

/// Knuth's estimate of the size of the search tree, with a fixed seed.
fn estimate_states(open: &OpenBoard) -> f64 {
    let mut random = Random::new(0);
    let mut states = 0.0;
    for _ in 0..PROBE_COUNT {
        let mut board = open.clone();
        let mut width = 1.0;
        while let Some(choice_count) = place_random_queen(&mut board, &mut random) {
            width *= choice_count;
            states += width;
        }
    }
    states / f64::from(PROBE_COUNT)
}
