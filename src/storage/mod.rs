//! What users keep: checkpoints and shard records, as plain data. `docs/stored-formats.md` has the formats.

mod checkpoint;
mod identity;
mod record;
mod record_json;
mod subtotal;

pub(crate) use checkpoint::{Checkpoint, identity_in};
pub(crate) use identity::Identity;
pub use record::Record;
pub(crate) use record::{Making, damaged};
pub(crate) use subtotal::{POOL_NAME, PieceResult, PieceResults, Subtotal};
