//! One timed run of a program.

use std::io::{self, Read, Seek, Write};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use queens::{Error, Watch};

use super::family::ProcessFamily;
use super::stopwatch::{self, Reading};

const POLL: Duration = Duration::from_millis(50);

/// How long output may take to arrive once the program has ended.
const DRAIN: Duration = Duration::from_secs(30);

/// Checking boards holds up the program that prints them. So a run gets a second more for this many
/// bytes, up to some times its limit.
const BYTES_PER_SECOND: f64 = 2e7;
const MOST_LIMITS: u32 = 10;

pub struct Launch {
    pub line: String,
    /// Whether the line is for the shell, or the arguments of this program.
    pub in_shell: bool,
    pub input: String,
}

pub type ReadOutput<T> = Box<dyn FnOnce(&mut dyn Read) -> T + Send>;

pub enum Ended<T> {
    /// The `complaint` is the last line of its standard error.
    Done {
        reading: Reading,
        output: Option<T>,
        complaint: Option<String>,
    },
    Failed {
        cause: String,
        output: Option<T>,
    },
    TooSlow,
}

/// Without a `reader`, the output is thrown away.
pub fn run<T: Send + 'static>(
    launch: &Launch,
    reader: Option<ReadOutput<T>>,
    limit: Duration,
    watch: &Watch,
) -> Result<Ended<T>> {
    let files =
        tempfile::NamedTempFile::new().and_then(|figures| Ok((figures, tempfile::tempfile()?)));
    let (figures, mut input) = files.context("can't make a temporary file")?;
    input
        .write_all(launch.input.as_bytes())
        .and_then(|()| input.rewind())?;
    let mut command = stopwatch::this_program()?;
    command
        .arg("stopwatch")
        .arg(figures.path())
        .stdin(input)
        .stderr(Stdio::piped());
    match launch.in_shell {
        true => command.arg(format!("--shell={}", launch.line)),
        false => command.arg("--").args(launch.line.split(' ')),
    };
    command.stdout(if reader.is_some() {
        Stdio::piped()
    } else {
        Stdio::null()
    });
    ProcessFamily::prepare(&mut command);

    let start = Instant::now();
    let bytes = Arc::new(AtomicU64::new(0));
    let mut child = command.spawn().context("can't start a rival")?;
    let output = child.stdout.take().zip(reader).map(|(pipe, reader)| {
        let mut pipe = Counted {
            pipe,
            bytes: Arc::clone(&bytes),
        };
        // Reading on to the end keeps the program from waiting for a full pipe.
        aside(move || (reader(&mut pipe), io::copy(&mut pipe, &mut io::sink())).0)
    });
    let complaint = child
        .stderr
        .take()
        .map(|mut pipe| aside(move || last_line(&mut pipe)));
    let family = ProcessFamily::of(&child).context("can't keep track of a rival")?;
    let end = aside(move || child.wait());

    let allowed = || {
        let for_checking = Duration::from_secs_f64(bytes.load(Relaxed) as f64 / BYTES_PER_SECOND);
        limit
            .saturating_add(for_checking)
            .min(limit.saturating_mul(MOST_LIMITS))
    };
    let status = loop {
        match end.recv_timeout(POLL) {
            _ if watch.is_cancelled() => return Err(Error::Cancelled.into()),
            Ok(status) => break status?,
            _ if start.elapsed() > allowed() => return Ok(Ended::TooSlow),
            _ => {}
        }
    };
    drop(family);
    let reading = serde_json::from_slice::<Reading>(&std::fs::read(figures.path())?)
        .map_err(|_| status.to_string());
    let complaint = complaint
        .and_then(|line| line.recv_timeout(DRAIN).ok())
        .flatten();
    let Ok(output) = output.map(|output| output.recv_timeout(DRAIN)).transpose() else {
        let cause = "its output never ended".to_owned();
        return Ok(Ended::Failed {
            cause,
            output: None,
        });
    };
    Ok(match reading {
        Err(failure)
        | Ok(Reading {
            failure: Some(failure),
            ..
        }) => {
            let cause = complaint.map_or(failure.clone(), |line| format!("{failure}: {line}"));
            Ended::Failed { cause, output }
        }
        Ok(reading) if reading.seconds > allowed().as_secs_f64() => Ended::TooSlow,
        Ok(reading) => Ended::Done {
            reading,
            output,
            complaint,
        },
    })
}

/// The last bytes of all that there is to read, as text.
pub fn tail(text: &mut dyn Read, bytes: usize) -> String {
    let mut kept = Vec::new();
    while text
        .take(bytes as u64)
        .read_to_end(&mut kept)
        .is_ok_and(|bytes| bytes > 0)
    {
        kept.drain(..kept.len().saturating_sub(bytes));
    }
    String::from_utf8_lossy(&kept).into_owned()
}

fn last_line(text: &mut dyn Read) -> Option<String> {
    let tail = tail(text, 1 << 12);
    Some(
        tail.trim_end()
            .lines()
            .last()?
            .trim()
            .replace(char::is_control, " ")
            .chars()
            .take(200)
            .collect(),
    )
}

fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (done, result) = channel();
    thread::spawn(move || done.send(work()));
    result
}

struct Counted<R> {
    pipe: R,
    bytes: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, to: &mut [u8]) -> io::Result<usize> {
        self.pipe
            .read(to)
            .inspect(|&bytes| _ = self.bytes.fetch_add(bytes as u64, Relaxed))
    }
}
