//! The definitions that stored subtotals depend on. `docs/stored-formats.md` describes them.
//!
//! A scheme divides a count into numbered *units*, and assigns those to *pieces*. This directory defines what a
//! unit is, and never how it is counted. A change to any definition here needs a new scheme name.

pub(crate) mod fewest;
mod pieces;
pub(crate) mod prefix;
pub(crate) mod split;
mod table;
pub(crate) mod textbook;

pub(crate) use pieces::Pieces;
pub(crate) use table::UnitKind;
