//! Runs the program as a user would, in a folder of its own.
#![cfg_attr(not(unix), allow(dead_code, reason = "the shell is for Unix only"))]

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use queens::{Problem, Solver, Square};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use tempfile::TempDir;

/// OEIS A000170 and A002562, from N = 0.
pub const COUNTS: [u128; 20] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512,
    95815104, 666090624, 4968057848,
];
pub const UNIQUE: [u128; 17] = [
    1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955,
];

pub struct User(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    /// The signal that ended it, if one did.
    pub signal: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&output.status);
        #[cfg(not(unix))]
        let signal = None;
        Self {
            status: output.status.code(),
            signal,
            out,
            err,
        }
    }
}

impl Ran {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.out
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(
            self.status == Some(2) && self.out.is_empty() && self.err.contains(cause),
            "wanted {cause:?}: {self:?}"
        );
    }
}

impl User {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The automatic checkpoints.
    pub fn saved(&self) -> Vec<PathBuf> {
        let folders = ["state/queens", "Library/Application Support/queens"]
            .map(|folder| std::fs::read_dir(self.path(folder)));
        folders
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.unwrap().path())
            .collect()
    }

    /// Runs the program with no shell, on any system.
    pub fn queens(&self, arguments: &str, input: &str) -> Ran {
        self.write(".input", input);
        let mut command = self.at_home(Command::new(env!("CARGO_BIN_EXE_queens")));
        command
            .args(arguments.split_whitespace())
            .stdin(std::fs::File::open(self.path(".input")).unwrap());
        command.output().unwrap().into()
    }

    /// Runs a line in the shell, where `queens` is the program under test.
    pub fn run(&self, line: &str) -> Ran {
        self.shell(line).output().unwrap().into()
    }

    /// Starts one command, so that signals reach it and not the shell.
    pub fn start(&self, command: &str) -> Child {
        self.shell(&format!("exec {command}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    fn shell(&self, line: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_queens")).parent().unwrap();
        let mut command = self.at_home(Command::new("sh"));
        command.args(["-c", line]).stdin(Stdio::null());
        command.env(
            "PATH",
            format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()),
        );
        command
    }

    fn at_home(&self, mut command: Command) -> Command {
        command
            .current_dir(&self.0)
            .env("HOME", self.0.path())
            .env("LOCALAPPDATA", self.path("state"))
            .env("XDG_STATE_HOME", self.path("state"));
        command
            .env_remove("SLURM_JOB_ID")
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR")
            .env_remove("CLICOLOR_FORCE");
        command
    }
}

pub fn signal(child: &Child, name: &str) {
    Command::new("sh")
        .args(["-c", &format!("kill -{name} {}", child.id())])
        .status()
        .unwrap();
}

/// Sends a signal and waits for the end.
pub fn stop(child: Child, name: &str) -> Ran {
    signal(&child, name);
    child.wait_with_output().unwrap().into()
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    for _ in 0..6_000 {
        if condition() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("gave up waiting");
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures")
            .join(name),
    )
    .unwrap()
}

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u64() as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// A board with the squares blocked for which `is_blocked(row, column)` holds.
pub fn blocked_where(side: u32, mut is_blocked: impl FnMut(u32, u32) -> bool) -> Problem {
    let squares = (0..side * side).map(|square| Square::new(square / side, square % side));
    Problem::new(side)
        .with_blocked(squares.filter(|square| is_blocked(square.row, square.column)))
        .unwrap()
}

/// A random solution, of which only the queens in the first `columns` are kept.
pub fn start_of_solution(side: u32, columns: usize, seed: u64) -> Problem {
    let whole = Solver::new()
        .random(&Problem::new(side), seed)
        .unwrap()
        .unwrap();
    Problem::new(side)
        .with_queens(whole.squares().take(columns))
        .unwrap()
}
