//! A go-between that starts one program and measures it.
//!
//! The system counts a child's peak memory from that of its parent. `bench` grows as it checks
//! boards, so each run gets a parent that stays small.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Args;
use serde::{Deserialize, Serialize};
use wait4::Wait4;

#[derive(Args)]
pub struct StopwatchArgs {
    /// Where the reading goes.
    file: PathBuf,
    /// A line for the shell. Without it, this program runs with the arguments.
    #[arg(long, allow_hyphen_values = true)]
    shell: Option<String>,
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

#[derive(Serialize, Deserialize)]
pub struct Reading {
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub peak_bytes: Option<u64>,
    /// How the program ended, unless it succeeded.
    pub failure: Option<String>,
}

impl StopwatchArgs {
    pub fn run(&self) -> Result<()> {
        let mut command = match &self.shell {
            Some(line) => shell(line),
            None => this_program()?,
        };
        #[cfg(windows)]
        let family = super::family::ProcessFamily::of_this_process()?;
        #[cfg(windows)]
        let own_seconds = family.cpu_seconds()?;
        let start = Instant::now();
        let used = command
            .args(&self.arguments)
            .spawn()
            .context("can't start the program")?
            .wait4()?;
        let reading = Reading {
            seconds: start.elapsed().as_secs_f64(),
            cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
            peak_bytes: Some(used.rusage.maxrss),
            failure: (!used.status.success()).then(|| used.status.to_string()),
        };
        // Windows tells only of the process itself, which for an outside program is the shell.
        #[cfg(windows)]
        let reading = match self.shell {
            Some(_) => Reading {
                cpu_seconds: family.cpu_seconds()? - own_seconds,
                peak_bytes: None,
                ..reading
            },
            None => reading,
        };
        Ok(std::fs::write(&self.file, serde_json::to_vec(&reading)?)?)
    }
}

pub fn this_program() -> Result<Command> {
    Ok(Command::new(
        std::env::current_exe().context("can't find this program's own file")?,
    ))
}

fn shell(line: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    // `cmd` knows none of the usual escapes. With /S it takes off the outer quotes, and no others.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/S /C \"{line}\""));
    #[cfg(not(windows))]
    command.args(["-c", line]);
    command
}
