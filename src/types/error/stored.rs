//! What can be wrong with checkpoints and shard records.

use std::io;
use std::path::PathBuf;

use crate::types::{Scheme, Shard};

/// Why a checkpoint can't be used. A file that is refused is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum CheckpointError {
    #[error("can't write the checkpoint {path}")]
    Io { path: PathBuf, source: io::Error },

    #[error("the checkpoint {0} is in use by another process")]
    InUse(PathBuf),

    #[error("{0} is not a checkpoint of queens, or its first line is damaged")]
    Foreign(PathBuf),

    #[error("the checkpoint {path} has format version {version}, which needs a newer queens")]
    Newer { path: PathBuf, version: u32 },

    #[error(
        "the checkpoint {path} is damaged in line {line}; cut it off before that line to keep the earlier work"
    )]
    Damaged { path: PathBuf, line: usize },

    #[error("the checkpoint {path} belongs to another count: {found}, not {wanted}")]
    OtherCount {
        path: PathBuf,
        found: String,
        wanted: String,
    },
}

/// Why records give no total.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum RecordError {
    #[error("can't read {file}")]
    Io {
        file: String,
        source: std::io::Error,
    },

    #[error("{file} holds a damaged record: {cause}")]
    Damaged { file: String, cause: String },

    #[error("{file} holds a record of format version {version}, which needs a newer queens")]
    Newer { file: String, version: u64 },

    #[error("{file} holds no shard record, or a damaged one")]
    NoRecord { file: String },

    #[error("there is no total: these files are empty, so their shards are unfinished: {}", files.join(", "))]
    Unfinished { files: Vec<String> },

    #[error("there is no record to merge")]
    Nothing,

    #[error("{} and {} are mismatched: they differ in {what}", files[0], files[1])]
    Mismatch {
        files: [String; 2],
        what: &'static str,
    },

    #[error("{} and {} are mismatched: they differ in their scheme of units, {} and {}",
        files[0], files[1], schemes[0], schemes[1])]
    OtherScheme {
        files: [String; 2],
        schemes: [Scheme; 2],
    },

    #[error("{} and {} conflict: they give different subtotals for shard {shard}", files[0], files[1])]
    Conflict { files: [String; 2], shard: Shard },

    /// `older_scheme` is that of the records, if a count that is begun today gets another.
    #[error("{missing} of {of} shards are missing, so there is no total")]
    Missing {
        missing: u32,
        of: u32,
        older_scheme: Option<Scheme>,
        ranges: String,
        files_without: Vec<String>,
    },
}
