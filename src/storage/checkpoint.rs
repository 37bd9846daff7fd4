//! The file in which a count keeps its finished pieces. `docs/stored-formats.md` has the format.
//!
//! A save only appends lines, so a crash can spoil no more than the last. Each line's checksum
//! covers all the lines so far, so none can be lost, moved or taken from another file unnoticed.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crc32fast::Hasher;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Identity, PieceResult, PieceResults, Subtotal};
use crate::types::{CheckpointError, Shard};

const MAGIC: &str = "queens checkpoint ";
const VERSION: u32 = 1;

/// No header is longer, so a large file of another kind is refused without being read.
const MAX_HEADER: u64 = 1 << 10;

#[derive(Serialize, Deserialize)]
struct SavedLine {
    /// Of all the runs so far.
    milliseconds: u64,
    /// The GPU that counted these pieces, unless the pool did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    gpu: Option<String>,
    subtotals: Vec<(u64, Subtotal)>,
}

#[derive(Default)]
pub struct Saved {
    pub results: PieceResults,
    pub elapsed: Duration,
}

/// The lines of a file that are known to be sound.
#[derive(Clone, Default)]
struct Chain {
    checksum: Hasher,
    bytes: u64,
}

impl Chain {
    fn link(&mut self, json: &[u8]) -> Vec<u8> {
        self.checksum.update(json);
        let line = [
            format!("{:08x} ", self.checksum.clone().finalize()).as_bytes(),
            json,
            b"\n",
        ]
        .concat();
        self.bytes += line.len() as u64;
        line
    }

    fn encode(&mut self, value: &impl Serialize) -> Vec<u8> {
        self.link(&serde_json::to_vec(value).expect("numbers and strings always encode"))
    }

    fn decode<T: DeserializeOwned>(&mut self, line: &[u8]) -> Option<T> {
        let text = line.trim_ascii_end();
        let json = text.get("01234567 ".len()..)?;
        let sound = self.link(json).trim_ascii_end() == text;
        // A copy that went through Windows has longer line ends.
        self.bytes += (line.len() - text.len()).checked_sub(1)? as u64;
        serde_json::from_slice(json).ok().filter(|_| sound)
    }
}

pub struct Checkpoint {
    path: PathBuf,
    file: File,
    header: Chain,
    chain: Chain,
    /// Whether the header and the file's name have reached the disk.
    settled: bool,
}

/// What the file at `path` says that it is of, if it can be read.
pub fn identity_in(path: &Path) -> Option<Identity> {
    let mut start = BufReader::new(
        File::open(path.is_file().then_some(path)?)
            .ok()?
            .take(MAX_HEADER),
    );
    read_header(&mut start, path)
        .ok()
        .map(|(identity, _)| identity)
}

impl Checkpoint {
    pub fn open(
        path: &Path,
        identity: &Identity,
        shard: Shard,
    ) -> Result<(Self, Saved), CheckpointError> {
        let failed = |source| CheckpointError::Io {
            path: path.to_owned(),
            source,
        };
        let file = OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .map_err(failed)?;
        if !file.metadata().map_err(failed)?.is_file() {
            return Err(failed(io::Error::other("it is not a plain file")));
        }
        // Some file systems have no locks. Two processes that then share a file spoil its checksums, so
        // they can lose their saved work but never get a wrong total.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(CheckpointError::InUse(path.to_owned()));
        }
        let mut checkpoint = Self {
            path: path.to_owned(),
            file,
            header: Chain::default(),
            chain: Chain::default(),
            settled: false,
        };

        let mut start = Vec::new();
        (&checkpoint.file)
            .take(MAX_HEADER)
            .read_to_end(&mut start)
            .map_err(failed)?;
        let first_line = format!("{MAGIC}{VERSION}\n");
        let mut chain = Chain {
            bytes: first_line.len() as u64,
            ..Chain::default()
        };
        let header = [first_line.as_bytes(), &chain.encode(identity)].concat();
        let torn_in_header = start.len() <= header.len()
            && start != header
            && start
                .iter()
                .zip(&header)
                .all(|(&found, &wanted)| found == wanted || found == 0);
        if torn_in_header {
            checkpoint.write_at_end(&header).map_err(failed)?;
            checkpoint.header = chain.clone();
            checkpoint.chain = chain;
            return Ok((checkpoint, Saved::default()));
        }

        let (found, chain) = read_header(&mut &start[..], path)?;
        if found != *identity {
            let found = found.describe();
            let wanted = identity.describe();
            return Err(CheckpointError::OtherCount {
                path: path.to_owned(),
                found,
                wanted,
            });
        }
        checkpoint.header = chain.clone();
        checkpoint.chain = chain;
        let saved =
            checkpoint.read_entries(|piece| piece < identity.pieces && shard.holds(piece))?;
        Ok((checkpoint, saved))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Appends a line for each device. After a failure the file is as good as before, and the call can be repeated.
    pub fn append(
        &mut self,
        results: &[(u64, PieceResult)],
        elapsed: Duration,
        durably: bool,
    ) -> Result<(), CheckpointError> {
        let mut by_gpu = BTreeMap::<Option<&str>, Vec<_>>::new();
        for (piece, result) in results {
            by_gpu
                .entry(result.gpu.as_deref())
                .or_default()
                .push((*piece, result.subtotal));
        }
        let lines = by_gpu.into_iter().map(|(gpu, subtotals)| SavedLine {
            milliseconds: elapsed.as_millis() as u64,
            gpu: gpu.map(str::to_owned),
            subtotals,
        });
        self.write_lines(lines, durably)
    }

    /// Removes the pieces that the GPUs named `gpu` counted. The lines before their first stay untouched.
    pub fn discard_gpu(&mut self, gpu: &str) -> Result<(), CheckpointError> {
        let (mut lines, _) = self.read_lines()?;
        let is_kept = |line: &SavedLine| line.gpu.as_deref() != Some(gpu);
        let Some(first_discarded) = lines.iter().position(|(_, line)| !is_kept(line)) else {
            return Ok(());
        };
        self.chain = lines[first_discarded].0.clone();
        self.write_lines(
            lines
                .drain(first_discarded..)
                .map(|(_, line)| line)
                .filter(is_kept),
            true,
        )
    }

    fn write_lines(
        &mut self,
        lines: impl Iterator<Item = SavedLine>,
        durably: bool,
    ) -> Result<(), CheckpointError> {
        let mut chain = self.chain.clone();
        let text: Vec<u8> = lines.flat_map(|line| chain.encode(&line)).collect();
        let mut write = || {
            if durably && !self.settled {
                self.settle()?;
            }
            self.write_at_end(&text)?;
            if durably {
                if_supported(self.file.sync_data())
            } else {
                Ok(())
            }
        };
        write().map_err(|source| self.failed(source))?;
        self.chain = chain;
        Ok(())
    }

    pub fn remove(self) -> Result<(), CheckpointError> {
        std::fs::remove_file(&self.path).map_err(|source| self.failed(source))
    }

    fn read_entries(&mut self, expected: impl Fn(u64) -> bool) -> Result<Saved, CheckpointError> {
        let (lines, chain) = self.read_lines()?;
        self.chain = chain;
        let mut saved = Saved::default();
        for (index, (_, line)) in lines.into_iter().enumerate() {
            let gpu = line.gpu.map(Arc::from);
            for (piece, subtotal) in line.subtotals {
                let result = PieceResult {
                    subtotal,
                    gpu: gpu.clone(),
                };
                if !expected(piece) || saved.results.insert(piece, result).is_some() {
                    return Err(self.create_corruption_error(index));
                }
            }
            saved.elapsed = Duration::from_millis(line.milliseconds);
        }
        Ok(saved)
    }

    /// Returns each complete line after the header with the chain before it, and the chain after the last.
    fn read_lines(&mut self) -> Result<(Vec<(Chain, SavedLine)>, Chain), CheckpointError> {
        let mut chain = self.header.clone();
        let mut text = Vec::new();
        let read = self
            .file
            .seek(SeekFrom::Start(chain.bytes))
            .and_then(|_| self.file.read_to_end(&mut text));
        read.map_err(|source| self.failed(source))?;
        let mut decoded = Vec::new();
        let mut lines = text.split_inclusive(|&byte| byte == b'\n').peekable();
        while let Some(line) = lines.next() {
            // A power cut can also leave blocks that were never written, which read as zeros.
            if lines.peek().is_none() && (!line.ends_with(b"\n") || line.contains(&0)) {
                break;
            }
            let before = chain.clone();
            let line = chain
                .decode(line)
                .ok_or_else(|| self.create_corruption_error(decoded.len()))?;
            decoded.push((before, line));
        }
        Ok((decoded, chain))
    }

    /// `index` counts the lines after the two of the header.
    fn create_corruption_error(&self, index: usize) -> CheckpointError {
        CheckpointError::Damaged {
            path: self.path.clone(),
            line: index + 3,
        }
    }

    /// Replaces whatever follows the sound lines.
    fn write_at_end(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.set_len(self.chain.bytes)?;
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(bytes)
    }

    fn settle(&mut self) -> io::Result<()> {
        if_supported(self.file.sync_all())?;
        // Not every system can open a folder; those that can't have no need to.
        if let Some(Ok(folder)) = std::path::absolute(&self.path)?.parent().map(File::open) {
            let _ = folder.sync_all();
        }
        self.settled = true;
        Ok(())
    }

    fn failed(&self, source: io::Error) -> CheckpointError {
        CheckpointError::Io {
            path: self.path.clone(),
            source,
        }
    }
}

impl Drop for Checkpoint {
    /// Closing is not enough: a child process that is just starting shares the lock for a moment.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

/// A file system with no way to sync has done all it can once the write has returned.
fn if_supported(synced: io::Result<()>) -> io::Result<()> {
    let is_unsupported = |error: &io::Error| {
        // On macOS that is ENOTSUP or ENOTTY, which have no kind of their own.
        matches!(
            error.kind(),
            io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput
        ) || (cfg!(target_os = "macos") && matches!(error.raw_os_error(), Some(45 | 25)))
    };
    synced.or_else(|error| {
        if is_unsupported(&error) {
            Ok(())
        } else {
            Err(error)
        }
    })
}

fn read_header(
    start: &mut impl BufRead,
    path: &Path,
) -> Result<(Identity, Chain), CheckpointError> {
    let path = path.to_owned();
    let [first, second] = [(); 2].map(|()| {
        let mut line = Vec::new();
        start
            .read_until(b'\n', &mut line)
            .map(|_| line)
            .unwrap_or_default()
    });
    let version = str::from_utf8(&first)
        .ok()
        .and_then(|line| line.strip_prefix(MAGIC)?.trim_end().parse().ok());
    match version {
        Some(VERSION) => {}
        Some(version) if version > VERSION => return Err(CheckpointError::Newer { path, version }),
        _ => return Err(CheckpointError::Foreign(path)),
    }
    let mut chain = Chain {
        bytes: first.len() as u64,
        ..Chain::default()
    };
    let identity = chain.decode(&second).filter(|_| second.ends_with(b"\n"));
    Ok((
        identity.ok_or(CheckpointError::Damaged { path, line: 2 })?,
        chain,
    ))
}
