//! Which count some stored work belongs to.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::board::Problem;
use crate::types::{Scheme, Shard, Square};

/// What a checkpoint is of.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    n: u32,
    board: String,
    pub scheme: String,
    pub pieces: u64,
    shard: u32,
    shards: u32,
}

impl Identity {
    pub fn new(problem: &Problem, scheme: Scheme, pieces: u64, shard: Shard) -> Self {
        let n = problem.side();
        let board = board_digest(problem);
        let scheme = scheme.to_string();
        Self {
            n,
            board,
            scheme,
            pieces,
            shard: shard.index(),
            shards: shard.of(),
        }
    }

    pub fn same_board(&self, other: &Self) -> bool {
        (self.n, &self.board) == (other.n, &other.board)
    }

    pub fn with_scheme(&self, scheme: Scheme) -> Self {
        Self {
            scheme: scheme.to_string(),
            ..self.clone()
        }
    }

    pub fn file_name(&self) -> String {
        let Self {
            n,
            board,
            scheme,
            shard,
            shards,
            ..
        } = self;
        format!("count-{n}-{board:.16}-{scheme}-{shard}-of-{shards}.checkpoint")
    }

    pub fn describe(&self) -> String {
        let Self {
            n,
            board,
            scheme,
            shard,
            shards,
            ..
        } = self;
        format!("N = {n} (board {board:.8}, scheme {scheme}, shard {shard}/{shards})")
    }
}

/// A name for the fixed queens and blocked squares.
pub fn board_digest(problem: &Problem) -> String {
    let mut digest = Sha256::new();
    for (letter, squares) in [('Q', problem.queens()), ('x', problem.blocked())] {
        squares
            .iter()
            .for_each(|Square { row, column }| digest.update(format!("{letter} {row} {column}\n")));
    }
    hex(&digest.finalize())
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
