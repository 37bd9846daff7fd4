//! Boards, the problems that ask for them, and their symmetries.

mod check;
mod formula;
mod open;
mod pages;
mod placement;
mod problem;
mod step;
mod symmetry;
mod vacant;

pub(crate) use check::TakenLines;
pub(crate) use open::OpenBoard;
pub use placement::Board;
pub use problem::Problem;
pub use step::{Step, Tally};
pub(crate) use symmetry::Symmetry;
pub(crate) use vacant::{Vacant, WideBoard};
