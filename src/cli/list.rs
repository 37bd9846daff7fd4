//! `list`.

use std::io::{IsTerminal, stdout};

use anyhow::Result;
use clap::Args;
use queens::{Format, Listing, limits};

use super::input;
use super::options::{self, BoardArgs};
use super::progress::Display;
use super::signals::Signals;
use super::streams::output;

#[derive(Args)]
pub struct ListArgs {
    #[command(flatten)]
    pub board: BoardArgs,
    /// Only the first of the boards that rotation and reflection make of each other
    #[arg(long)]
    pub unique: bool,
    /// Stop after K boards
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub limit: Option<u64>,
}

pub fn run(args: &ListArgs, signals: &Signals) -> Result<()> {
    let listing = Listing {
        unique: args.unique,
        limit: args.limit,
    };
    let args = &args.board;
    let problem = input::problem(&args.problem, limits::LIST)?;
    let style = args.style(Format::Line);
    let solver = args.solver(&signals.watch);
    options::admit(style, problem.side())?;
    // A bar would be torn up by boards on the same screen.
    let display = Display {
        doing: "listing",
        hidden: args.work.quiet || stdout().is_terminal(),
        ..Display::default()
    };
    let boards = display.during(&signals.watch, || {
        solver.write_list(&problem, listing, style, &mut output())
    })?;
    if boards == 0 && listing.limit != Some(0) {
        args.note_no_solution(&problem, style);
    }
    Ok(())
}
