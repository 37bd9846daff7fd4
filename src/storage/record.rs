//! The result of one shard. `docs/stored-formats.md` has the format.

use std::fmt::{self, Write as _};
use std::io::{BufRead, BufReader, Read};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::identity::{board_digest, hex};
use super::record_json::RecordJson;
use super::{POOL_NAME, Subtotal};
use crate::board::Problem;
use crate::types::{Kernel, RecordError, Scheme, Shard, Square, limits};
use crate::util::decoded;

const FORMAT: &str = "queens shard";
const VERSION: u64 = 1;

/// Endless input is refused after this much text that is no record.
const MAX_OTHER_TEXT: usize = 64 << 20;

/// Files that were concatenated may each start with one.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How a shard was counted.
#[derive(Clone, Copy)]
pub struct Making {
    pub scheme: Scheme,
    pub pieces: u64,
    pub kernel: Kernel,
    pub threads: usize,
    pub devices: &'static [String],
    pub recounted_unit_count: u64,
    pub elapsed: Duration,
}

/// The subtotals of one shard, and what they are of. It displays as one line of JSON.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) problem: Problem,
    pub(crate) scheme: Scheme,
    pub(crate) shard: Shard,
    pub(crate) stored: Stored,
}

/// [`RecordJson`] reads the three long lists.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stored {
    format: String,
    version: u64,
    n: u32,
    #[serde(skip_deserializing)]
    queens: Vec<[u32; 2]>,
    #[serde(skip_deserializing)]
    blocked: Vec<[u32; 2]>,
    pub scheme: String,
    pub pieces: u64,
    shard: u32,
    shards: u32,
    pub kernel: String,
    pub threads: usize,
    #[serde(default = "list_pool_only")]
    pub devices: Vec<String>,
    #[serde(default)]
    pub recounted_units: u64,
    pub seconds: f64,
    /// For each of the shard's pieces, in order.
    #[serde(skip_deserializing)]
    pub subtotals: Vec<Subtotal>,
    checksum: String,
}

/// The devices of a record that names none.
fn list_pool_only() -> Vec<String> {
    vec![POOL_NAME.to_owned()]
}

impl Stored {
    /// Covers all that a total depends on, in a form that survives reformatting the JSON.
    fn checksum(&self, problem: &Problem) -> String {
        let Self {
            n,
            scheme,
            pieces,
            shard,
            shards,
            ..
        } = self;
        let mut text = format!(
            "{n} {} {scheme} {pieces} {shard} {shards}",
            board_digest(problem)
        );
        self.subtotals
            .iter()
            .for_each(|subtotal| _ = write!(text, " {}", subtotal.0));
        hex(&Sha256::digest(text))
    }
}

impl Record {
    pub(crate) fn new(
        problem: &Problem,
        shard: Shard,
        subtotals: Vec<Subtotal>,
        making: Making,
    ) -> Self {
        let Making {
            scheme,
            pieces,
            kernel,
            threads,
            devices,
            recounted_unit_count,
            elapsed,
        } = making;
        let pairs = |squares: &[Square]| {
            squares
                .iter()
                .map(|square| [square.row, square.column])
                .collect()
        };
        let mut stored = Stored {
            format: FORMAT.to_owned(),
            version: VERSION,
            n: problem.side(),
            queens: pairs(problem.queens()),
            blocked: pairs(problem.blocked()),
            scheme: scheme.to_string(),
            pieces,
            shard: shard.index(),
            shards: shard.of(),
            kernel: kernel.to_string(),
            threads,
            devices: devices.to_vec(),
            recounted_units: recounted_unit_count,
            seconds: elapsed.as_millis() as f64 / 1e3,
            subtotals,
            checksum: String::new(),
        };
        stored.checksum = stored.checksum(problem);
        Self {
            problem: problem.clone(),
            scheme,
            shard,
            stored,
        }
    }

    /// Gives each record in a file to `take`, and tells whether it holds other text, as a log does.
    pub(crate) fn read_all(
        file: &str,
        input: impl Read,
        mut take: impl FnMut(Self) -> Result<(), RecordError>,
    ) -> Result<bool, RecordError> {
        let mut input = BufReader::new(decoded(input));
        let mut has_other_text = false;
        let mut in_other_line = false;
        let mut passed = 0;
        loop {
            let text = input.fill_buf().map_err(|source| RecordError::Io {
                file: file.to_owned(),
                source,
            })?;
            if text.is_empty() {
                return Ok(has_other_text);
            }
            let record_start = text.iter().position(|&byte| {
                let starts_record = byte == b'{' && !in_other_line;
                in_other_line = !starts_record
                    && !b"\r\n".contains(&byte)
                    && (in_other_line
                        || !(byte.is_ascii_whitespace() || BYTE_ORDER_MARK.contains(&byte)));
                has_other_text |= in_other_line;
                starts_record
            });
            let length = record_start.unwrap_or(text.len());
            input.consume(length);
            passed += length;
            if record_start.is_some() {
                take(Self::read_one(file, &mut input)?)?;
                passed = 0;
            } else if passed > MAX_OTHER_TEXT {
                return Err(RecordError::NoRecord {
                    file: file.to_owned(),
                });
            }
        }
    }

    fn read_one(file: &str, input: impl Read) -> Result<Self, RecordError> {
        let mut json = RecordJson::default();
        let parsed = json.read_from(input).map_err(|cause| damaged(file, cause));
        let value = Value::Object(json.other_fields);
        match value["version"]
            .as_u64()
            .filter(|_| value["format"] == FORMAT)
        {
            Some(VERSION) => parsed?,
            Some(version) if version > VERSION => {
                return Err(RecordError::Newer {
                    file: file.to_owned(),
                    version,
                });
            }
            _ => {
                parsed?;
                return Err(RecordError::NoRecord {
                    file: file.to_owned(),
                });
            }
        }
        let (Some(queens), Some(blocked), Some(subtotals)) =
            (json.queens, json.blocked, json.subtotals)
        else {
            return Err(damaged(file, "it lacks `queens`, `blocked` or `subtotals`"));
        };
        let stored = Stored {
            queens,
            blocked,
            subtotals,
            ..serde_json::from_value(value).map_err(|cause| damaged(file, cause))?
        };
        let squares = |pairs: &[[u32; 2]]| {
            pairs
                .iter()
                .map(|&[row, column]| Square::new(row, column))
                .collect()
        };
        let problem =
            Problem::from_parts(stored.n, squares(&stored.queens), squares(&stored.blocked))
                .and_then(|problem| limits::COUNT.admit(problem.queens_left()).map(|_| problem))
                .map_err(|cause| damaged(file, cause))?;
        if stored.checksum != stored.checksum(&problem) {
            return Err(damaged(file, "its checksum is wrong"));
        }
        let shard =
            Shard::new(stored.shard, stored.shards).map_err(|cause| damaged(file, cause))?;
        if stored.subtotals.len() as u64 != shard.size(stored.pieces) {
            return Err(damaged(file, "it has the wrong number of subtotals"));
        }
        let unknown = |_| {
            damaged(
                file,
                format!(
                    "the scheme {:?} is unknown, and may need a newer queens",
                    stored.scheme
                ),
            )
        };
        Ok(Self {
            problem,
            scheme: stored.scheme.parse().map_err(unknown)?,
            shard,
            stored,
        })
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(&self.stored).map_err(|_| fmt::Error)?)
    }
}

pub(crate) fn damaged(file: &str, cause: impl ToString) -> RecordError {
    RecordError::Damaged {
        file: file.to_owned(),
        cause: cause.to_string(),
    }
}
