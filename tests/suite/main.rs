//! The tests of the public interface. They are one program, which builds much faster than several.

mod auto;
#[cfg(unix)]
mod bench;
mod checkpoints;
mod cli;
mod common;
#[cfg(unix)]
mod devices;
#[cfg(unix)]
mod docs;
mod engines;
mod formats;
mod layers;
mod library;
mod mutations;
mod notation_variants;
mod parser_imports;
mod parsing;
mod sampling;
#[cfg(unix)]
mod saving;
mod shards;
#[cfg(unix)]
mod shell;
mod trace;
