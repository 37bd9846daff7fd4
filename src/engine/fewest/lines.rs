//! A board as the cover search takes it.

use rustc_hash::FxHashMap;

use crate::board::{OpenBoard, Vacant};
use crate::search::cover::{Candidate, Cover, Layout, LineId, Wanted};
use crate::types::Direction;
use crate::util::{Mask, Random};

/// The seed shuffles the squares.
pub fn cover_of(open: &OpenBoard, seed: u64) -> Cover {
    let size = open.size();
    let squares = || {
        open.free
            .iter()
            .enumerate()
            .flat_map(|(column, rows)| rows.members().map(move |row| (column, row)))
    };
    let diagonals = |(column, row): (usize, usize)| {
        let square = open.square(row, column);
        [Direction::Rising, Direction::Falling].map(|way| (way as u8, square.line(way, open.side)))
    };
    // On a large board most diagonals have one open square, and those need no line of their own.
    let mut shared = FxHashMap::default();
    let mut lines = 2 * size;
    for diagonal in squares().flat_map(diagonals) {
        shared
            .entry(diagonal)
            .and_modify(|line: &mut Option<usize>| {
                lines += usize::from(line.is_none());
                line.get_or_insert(lines - 1);
            })
            .or_default();
    }
    let candidate = |(column, row): (usize, usize)| {
        let [rising, falling] =
            diagonals((column, row)).map(|diagonal| shared[&diagonal].unwrap_or(column));
        let lines = [column, size + row, rising, falling].map(LineId::new);
        Candidate {
            column: column as u8,
            row: row as u8,
            lines,
        }
    };
    let mut candidates: Vec<Candidate> = squares().map(candidate).collect();
    // Squares tried from the top crowd the queens into one corner, from which a loose board has no way out.
    Random::new(seed).shuffle(&mut candidates);
    let required: Vec<LineId> = (0..2 * size).map(LineId::new).collect();
    let layout = Layout::new(&candidates, size, &required, &[]);
    let mut cover = Cover::new(layout, Wanted::anything());
    cover.heed_pressure(true);
    cover
}
