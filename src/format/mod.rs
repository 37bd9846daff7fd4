//! Boards as text and pictures. `docs/boards.md` shows each format.

mod parse;
mod serde;
mod write;

pub use parse::{Reader, Verdict};
pub(crate) use write::Pen;
pub use write::{Animation, Replay, Sheet, Style, svg_head};

/// The tutorial's heading, less the space that ends each of its lines.
const HEADING: &str = "Chess board current state:";
