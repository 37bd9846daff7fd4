//! `check`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;
use queens::{Error, Fault, Format, Sheet};
use serde_json::Value;

use super::input;
use super::options::{self, LineArgs, one_of, threads};
use super::streams::{FOUND_WRONG, output, reader_left, say};

#[derive(Args)]
pub struct CheckArgs {
    /// One board or several; - is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    #[command(flatten)]
    pub lines: LineArgs,
    /// A verdict on a line or as an object, or a picture of the board [default: line; with --attacks, chess]
    #[arg(short, long, ignore_case = true)]
    #[arg(value_parser = one_of(&[Format::Line, Format::Json, Format::Chess, Format::Svg]))]
    pub format: Option<Format>,
    /// Shade every square that a queen attacks, and show her lines
    #[arg(long)]
    pub attacks: bool,
    /// Show no notes, and no verdict beside a picture
    #[arg(short, long)]
    pub quiet: bool,
    /// Taken so that scripts can pass it to every command; a check needs one thread.
    #[arg(short = 'j', long = "threads", hide = true, value_parser = threads())]
    threads: Option<u32>,
}

pub fn run(args: &CheckArgs) -> Result<ExitCode> {
    if args.threads.is_some_and(|threads| threads > 1) && !args.quiet {
        say("note: --threads has no effect, as a check uses one");
    }
    let mut all_valid = true;
    let outcome = check(args, &mut all_valid);
    // A reader that leaves early must not turn an invalid board into success.
    match outcome {
        Err(error) if !reader_left(&error) => Err(error),
        _ => Ok(if all_valid {
            ExitCode::SUCCESS
        } else {
            FOUND_WRONG.into()
        }),
    }
}

fn check(args: &CheckArgs, all_valid: &mut bool) -> Result<()> {
    let format = args.format.unwrap_or(if args.attacks {
        Format::Chess
    } else {
        Format::Line
    });
    let style = args.lines.style(format);
    let is_picture = matches!(format, Format::Chess | Format::Svg);
    ensure!(
        is_picture || !args.attacks,
        "--attacks needs a picture: -f chess or -f svg"
    );
    let mut out = output();
    let mut sheet = Sheet::default();
    let watched = io::stdout().is_terminal();
    for (number, verdict) in (1..).zip(input::reader(&args.file, &args.lines)?.verdicts()) {
        let verdict = verdict.with_context(|| input::name(&args.file))?;
        let (board, fault) = (verdict.board, verdict.fault);
        *all_valid &= fault.is_none();
        match format {
            Format::Svg if args.attacks => sheet.add_attacks(&board)?,
            Format::Svg => sheet.add_checked(&board)?,
            Format::Chess => {
                options::admit(style, board.side())?;
                write!(out, "{}", if number > 1 { style.separator() } else { "" })
                    .map_err(Error::Write)?;
                style.write_checked(&board, args.attacks, &mut out)?;
                out.flush().map_err(Error::Write)?;
            }
            Format::Json => write_object(verdict.id.as_deref(), board.side(), fault, &mut out)
                .map_err(Error::Write)?,
            _ => writeln!(out, "{}", format_verdict(number, fault)).map_err(Error::Write)?,
        }
        if is_picture && fault.is_some() && !args.quiet {
            say(format_verdict(number, fault));
        }
        if watched {
            out.flush().map_err(Error::Write)?;
        }
    }
    sheet.write(&mut out)?;
    Ok(out.flush().map_err(Error::Write)?)
}

fn format_verdict(number: u64, fault: Option<Fault>) -> String {
    match fault {
        None => "valid".to_owned(),
        Some(fault) if number == 1 => format!("invalid: {fault}"),
        Some(fault) => format!("invalid: {fault} (board {number})"),
    }
}

/// `id` is JSON text.
fn write_object(
    id: Option<&str>,
    board_size: u32,
    fault: Option<Fault>,
    out: &mut impl Write,
) -> io::Result<()> {
    let id = id.map_or(String::new(), |id| format!(r#""id":{id},"#));
    let reason = Value::from(fault.map(|fault| fault.to_string()));
    let is_valid = fault.is_none();
    writeln!(
        out,
        r#"{{{id}"n":{board_size},"reason":{reason},"valid":{is_valid}}}"#
    )
}
