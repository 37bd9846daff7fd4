//! The first board, far beyond backtracking. `docs/first-board.md` has the method, and why each
//! step loses no solution.
//!
//! The first board starts greedily, and those queens use up the diagonals nearest the main one. The
//! free squares then form two triangles, and sums that every solution must meet leave very few
//! choices of diagonals. The [`driver`] asks the [`oracle`] whether a start can be completed. The
//! oracle shares the rows and columns out between the triangles in each possible way ([`classes`]),
//! removes squares that the sums rule out ([`budget`]), lists the sets of diagonals that meet the
//! sums ([`triples`]), and lets the triangles [`meet`] on those. In the same [`rounds`], each triangle is
//! searched [`alone`], and the [`hunt`] tries to guess a solution.

mod alone;
mod budget;
mod classes;
mod diagonals;
mod driver;
mod hunt;
mod line_sets;
mod meet;
mod oracle;
mod rounds;
#[cfg(test)]
mod tests;
mod totals;
mod triangle;
mod triangle_search;
mod triples;

pub use driver::{by_sums, first};

/// Rows are the bits of a `u128`.
pub const MAX_SIDE: u32 = 128;
