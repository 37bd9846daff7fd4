//! The engines together, for a board with fixed queens or blocked squares. Nothing tells beforehand which
//! will suit it, so they [take turns](crate::search::Turns), and every job gets the same rivals.
//!
//! | Goal | Is met by |
//! |---|---|
//! | Any solution, a seed's, or the first | [`one`] |
//! | All solutions, if they are few | [`all`] |
//! | All in order, or their number, however many | A [`walk`], or [`counting`] by units |

mod all;
mod counting;
mod one;
mod rivals;
#[cfg(test)]
mod tests;
mod walk;

pub use all::all;
pub use counting::FewestCounter;
pub use one::{any, first, first_by_fewest, seeded, seeded_alone};
pub use walk::{Branch, Stride, Walker};
