//! Standard output, standard error and the exit status.

use std::io::{self, BufWriter, StdoutLock, Write};

use anstream::{AutoStream, ColorChoice};
use queens::Error;
use terminal_size::{Height, Width, terminal_size_of};

/// An invalid board, or a wrong answer in a benchmark.
pub const FOUND_WRONG: u8 = 1;
pub const FAILED: u8 = 2;

pub type Output = BufWriter<AutoStream<StdoutLock<'static>>>;

/// Standard output, with colours translated for a console that needs it. Whoever takes it flushes it.
pub fn output() -> Output {
    BufWriter::with_capacity(1 << 16, AutoStream::always(io::stdout().lock()))
}

pub fn output_takes_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// The columns and rows of the terminal, if standard output is one.
pub fn screen() -> Option<(usize, usize)> {
    terminal_size_of(io::stdout())
        .map(|(Width(columns), Height(rows))| (columns.into(), rows.into()))
}

pub fn print(text: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_ref())
        .and_then(|()| out.flush())
        .map_err(Error::Write)
}

/// A line on standard error. If that fails, there is nowhere left to say so.
pub fn say(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Whether whoever reads the output has closed the pipe.
pub fn reader_left(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(Error::Write(cause)) if cause.kind() == io::ErrorKind::BrokenPipe)
}
