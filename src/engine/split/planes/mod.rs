//! Counts the placements of a colour without making them. `docs/planes.md` follows an example.
//!
//! [Seeds](seeds) grow through [lists] into heads, which lack only their last rows. Those are gathered
//! in [piles], and transposed into [layers] of bit planes. One AND of planes then tests a [tail](tails)
//! against up to 512 heads. Each row set gets counts for each colour, and its boards are their [product].

mod fill;
mod groups;
mod lanes;
mod layers;
mod lists;
mod orders;
mod piles;
mod probing;
mod product;
mod seeds;
mod shape;
mod squares;
mod tails;

use std::sync::OnceLock;

use fill::{Filler, SHORTEST_TAIL};
pub use product::{Product, ProductMemory};
use shape::Cells;

use super::colour::ColourBoard;
use super::join;
use super::method::Method;
use crate::scheme::split::ColumnSet;
use crate::scheme::split::RowSet;
use crate::scheme::split::Weights;
use crate::simd::Backend;
use crate::util::Mask;

/// The most rows on even columns, and on odd ones. All seeds of a batch are held at once, and so
/// are all heads that one seed has on one set of columns.
const MAX_ROWS_OF_A_KIND: usize = 9;

pub struct Planes {
    method: Method,
    fillers: [Filler; 2],
    /// The sets of even columns that are counted together, one in each lane.
    pub lanes: usize,
    /// A count that reaches this sends its batch to the search. Only tests lower it.
    pub full: u16,
    /// By the number of white odd columns.
    cells: Vec<OnceLock<Cells>>,
}

impl Planes {
    pub fn new(colours: &[ColourBoard; 2], method: Method, backend: Backend) -> Self {
        Self {
            method,
            fillers: colours.each_ref().map(Filler::new),
            lanes: backend.bytes(),
            full: u16::MAX,
            cells: (0..=u16::BITS).map(|_| OnceLock::new()).collect(),
        }
    }

    /// Whether the colour is counted in planes when white has these rows.
    pub fn suit(&self, board: &ColourBoard, rows: &RowSet) -> bool {
        let queens = board.own_rows(rows.white).size();
        let on_odd_columns = board.queens_on_odd_columns(rows.white);
        self.method.has_planes_for(queens)
            && (SHORTEST_TAIL..=MAX_ROWS_OF_A_KIND).contains(&on_odd_columns)
            && queens - on_odd_columns <= MAX_ROWS_OF_A_KIND
    }

    /// The fullest lanes set the work, so sets with about as many placements go into the same batch.
    /// Each batch still goes by rising rank.
    pub fn arrange(&self, sets: &mut [ColumnSet], board_size: u32) {
        // The columns' distance from the middle predicts the number of placements.
        let get_squared_distance = |bit: usize| (4 * bit as u32 + 1).abs_diff(board_size).pow(2);
        sets.sort_by_cached_key(|set| set.white.members().map(get_squared_distance).sum::<u32>());
        let size = join::batches(sets, self.lanes).next().map_or(1, <[_]>::len);

        for batch in sets.chunks_mut(size) {
            batch.sort_unstable_by_key(|set| set.rank);
        }
    }

    fn cells(&self, weights: &Weights, white_odd_columns: usize) -> &Cells {
        let rank = |set| weights.get_odd_column_rank(set);
        self.cells[white_odd_columns]
            .get_or_init(|| Cells::new(weights.columns.open.odd, white_odd_columns, rank))
    }
}
