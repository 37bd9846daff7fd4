//! The schemes `split-1` and `split-2`. `docs/counting.md` has the color split that they are based on.

mod halves;
mod slicing;
#[cfg(test)]
pub mod tests;
mod units;
mod weights;

pub use halves::{ParityMasks, list_subsets, list_subsets_of_size};
pub use slicing::Slicing;
pub use units::{ColumnSet, OUTER_ROW_COUNT, RowSet, SplitUnits, Unit};
pub use weights::{Rank, Weights, get_comparison_factor};
