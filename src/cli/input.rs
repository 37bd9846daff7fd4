//! Turns N or a board file into problems.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use queens::limits::{self, Limit};
use queens::{Problem, Reader};

use super::options::{LineArgs, ProblemArgs};
use super::sizes::{self, Sizes};
use super::streams::say;

pub type Boards<'a> = Box<dyn Iterator<Item = Result<Problem>> + 'a>;

pub enum Problems<'a> {
    One(Problem),
    /// Empty boards, from a range or from several sizes.
    Table(Vec<Problem>),
    /// Two or more boards of a file.
    Many(Boards<'a>),
}

/// `limit` is the job's bound on N.
pub fn problem(args: &ProblemArgs, limit: Limit) -> Result<Problem> {
    let Some(path) = &args.board else {
        refuse_format_without_board(args)?;
        let (n, has_more) = args
            .n
            .as_ref()
            .map_or_else(sizes::one_from_standard_input, |n| Ok((n.only()?, false)))?;
        if has_more {
            say("note: this command reads one N, and standard input has more after it");
        }
        return Ok(Problem::new(limit.admit(n)?));
    };
    let problem = reader(path, &args.lines)?
        .problem(given_side(args)?)
        .with_context(|| name(path))?;
    name_conflict(&problem, None);
    Ok(problem)
}

/// For a job that takes several boards from a file.
pub fn boards(args: &ProblemArgs, limit: Limit) -> Result<Problems<'_>> {
    let Some(path) = &args.board else {
        return problem(args, limit).map(Problems::One);
    };
    let boards = reader(path, &args.lines)?.problems(given_side(args)?);
    let mut boards = boards.map(move |board| board.with_context(|| name(path)));
    let mut start = boards.by_ref().take(2).collect::<Result<Vec<_>>>()?;
    Ok(if start.len() == 1 {
        name_conflict(&start[0], None);
        Problems::One(start.swap_remove(0))
    } else {
        let noted = |(number, board): (u64, Result<Problem>)| {
            board.inspect(|board| name_conflict(board, Some(number)))
        };
        Problems::Many(Box::new(
            (1..)
                .zip(start.into_iter().map(Ok).chain(boards))
                .map(noted),
        ))
    })
}

/// For a job that takes several sizes too.
pub fn boards_or_sizes(args: &ProblemArgs, limit: Limit) -> Result<Problems<'_>> {
    if args.board.is_some() {
        return boards(args, limit);
    }
    refuse_format_without_board(args)?;
    let sizes = args
        .n
        .clone()
        .map_or_else(sizes::all_from_standard_input, |sizes| Ok(vec![sizes]))?;
    if let [Sizes::One(n)] = sizes[..] {
        return Ok(Problems::One(Problem::new(limit.admit(n)?)));
    }
    let ranges = sizes
        .iter()
        .map(|sizes| sizes.within(limit))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(Problems::Table(
        ranges.into_iter().flatten().map(Problem::new).collect(),
    ))
}

fn refuse_format_without_board(args: &ProblemArgs) -> Result<()> {
    ensure!(
        args.lines.from.is_none(),
        "--from gives the format of --board, and there is none"
    );
    Ok(())
}

fn given_side(args: &ProblemArgs) -> Result<Option<u32>> {
    args.n
        .as_ref()
        .map(|n| Ok(limits::GIVEN_SIDE.admit(n.only().context("--board takes no range")?)?))
        .transpose()
}

fn name_conflict(problem: &Problem, number: Option<u64>) {
    match (problem.conflict(), number) {
        (Some(attack), None) => say(format_args!("no solution: {attack}")),
        (Some(attack), Some(number)) => say(format_args!("no solution: {attack} (board {number})")),
        _ => {}
    }
}

pub fn reader(path: &Path, lines: &LineArgs) -> Result<Reader<Box<dyn Read>>> {
    Ok(Reader::new(open(path)?)
        .base(lines.base)
        .order(lines.by)
        .format(lines.from))
}

pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(
        File::open(path).with_context(|| format!("can't read {}", name(path)))?,
    ))
}

pub fn name(path: &Path) -> String {
    if path == "-" {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}
