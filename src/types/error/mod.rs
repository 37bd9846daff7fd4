//! Everything that can go wrong.

mod device;
mod read;
mod stored;

pub use device::{DeviceError, GpuFault};
pub use read::{Place, ReadError, ReadFault};
pub use stored::{CheckpointError, RecordError};

use super::limits::Limit;
use super::{Engine, Fault, Format, Kernel, Scheme, Shard, Square};
use crate::util::Cancelled;

/// Why a job gave no answer. "No solution" is an answer, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error("{} is at most {}, and {value} is too large", limit.measure, limit.most)]
    TooLarge { value: u64, limit: Limit },

    #[error("there is no {kind} named {name:?}; the choices are {}", choices.join(", "))]
    UnknownName {
        kind: &'static str,
        name: String,
        choices: &'static [&'static str],
    },

    #[error("this CPU lacks the {0} kernel")]
    KernelUnavailable(Kernel),

    #[error("the {engine} engine can't {job}; leave the engine at auto")]
    EngineCannot { engine: Engine, job: &'static str },

    #[error("the {engine} engine can't count by the scheme {scheme}")]
    SchemeOfOtherEngine { scheme: Scheme, engine: Engine },

    #[error("these positions are no solution: {0}")]
    NotASolution(Fault),

    #[error("{square} is outside a board of side {side}")]
    OffBoard { square: Square, side: u32 },

    #[error("{0} is blocked and also holds a queen")]
    QueenOnBlockedSquare(Square),

    #[error(
        "unique boards are defined only for an empty board: rotating or reflecting a solution would \
         move the fixed queens and blocked squares"
    )]
    UniqueNeedsEmptyBoard,

    #[error(
        "local search found no board, and {queens_left} queens left are too many for the exact search, \
         so it is not known whether there is one"
    )]
    Undecided { queens_left: u32 },

    #[error(
        "a uniform sample is not possible: the solutions can't be enumerated within the work budget, and \
         random runs may miss clusters of solutions on so constrained a board"
    )]
    NoFairSample,

    #[error(
        "not even an approximate sample is possible: the solutions can't be enumerated within the work \
         budget, and no random run found one"
    )]
    NoApproximateSample,

    #[error(
        "the {format} format draws boards up to side {most}, not {side}; use the {instead} format"
    )]
    DrawingTooLarge {
        format: Format,
        side: u32,
        most: u32,
        instead: Format,
    },

    #[error("there is room for at most {most} {items}")]
    Full { most: u64, items: &'static str },

    #[error("{0:?} is not a shard: write I/M, with I from 0 to M - 1")]
    BadShard(String),

    #[error("shard {0} is only a part of the count: take its record, and merge it with the others")]
    ShardHasNoTotal(Shard),

    #[error("{evidence}, so there is no result: suspect the hardware, the saved work or a bug")]
    WrongCount { evidence: String },

    #[error("a number grew too large to be held, so the count was abandoned")]
    Overflow,

    #[error("can't start the worker threads")]
    Threads(#[source] std::io::Error),

    #[error("can't write the output")]
    Write(#[source] std::io::Error),

    #[error(transparent)]
    Read(#[from] ReadError),

    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),

    #[error(transparent)]
    Record(#[from] RecordError),

    #[error(transparent)]
    Device(#[from] DeviceError),

    #[error("the job was cancelled")]
    Cancelled,
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}
