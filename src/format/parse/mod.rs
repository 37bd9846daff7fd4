//! Parses boards, and never ignores a token that could be part of one. `docs/boards.md` states the rules.
//!
//! | Module | Job |
//! |---|---|
//! | [`strict`] | Parses the product's own formats, one file each. These are the only fast paths. |
//! | [`lenient`] | Parses all other input, from the tokens of one tokenizer. |
//! | [`document`] | Applies the rules that span a file: one notation, one board size, and what its text states. |
//! | [`reader`] | The public iterator, which tries the strict parsers and then the lenient one. |
//!
//! Both kinds of parser read from a [`source`], give meaning to [`positions`], [`names`] and [`keys`] with the
//! same code, and return the types in [`parsed`].

mod document;
mod keys;
mod lenient;
mod names;
mod parsed;
mod positions;
mod reader;
mod source;
mod strict;

pub use reader::{Reader, Verdict};
pub(super) use strict::JsonObject;
