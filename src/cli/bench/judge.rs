//! Whether a rival printed the right answer. Boards go through the same reader as in `check`.

use std::hash::BuildHasher;
use std::io::Read;
use std::ops::ControlFlow;

use queens::{
    Base, Error, Job, Listing, Problem, ReadError, ReadFault, Reader, Solver, Square, Watch,
};
use regex_lite::Regex;
use rustc_hash::FxBuildHasher;

use super::count_in_text::{self, Counts};
use super::process::{self, ReadOutput};

/// The counts from N = 0 on, from OEIS A000170. They check answers, ours too, and never give one.
#[rustfmt::skip]
const PUBLISHED: [u64; 28] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104,
    666090624, 4968057848, 39029188884, 314666222712, 2691008701644, 24233937684440, 227514171973736,
    2207893435808352, 22317699616364044, 234907967154122528,
];

/// How much output is held: the end of a count's, or the start of some boards', besides one `line`.
const KEPT_BYTES: usize = 1 << 20;

pub enum Verdict {
    Right,
    /// What was expected, and what was found.
    Wrong(String),
    /// Why the output can't be judged.
    Unchecked(String),
}

pub enum Printout {
    Counts(Counts),
    /// The pattern of `--answer` matched nothing.
    Unmatched,
    Boards(PrintedBoards),
}

impl Printout {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Counts(counts) => counts.numbers.is_empty(),
            Self::Unmatched => true,
            Self::Boards(boards) => boards.all.boards == 0,
        }
    }
}

#[derive(Default)]
pub struct PrintedBoards {
    all: Fingerprint,
    /// The first solution.
    answer: Vec<Square>,
    /// What is wrong with the answer, or in a list with the first board that is no solution.
    fault: Option<String>,
    unreadable: Option<String>,
    is_silent: bool,
}

/// Stands for a set of boards in any order.
#[derive(Clone, Copy, Default, PartialEq)]
struct Fingerprint {
    boards: u128,
    sum: u64,
}

impl Fingerprint {
    fn add(&mut self, queens: &[Square]) {
        let hash = FxBuildHasher.hash_one(queens);
        self.boards += 1;
        self.sum = self.sum.wrapping_add(hash.wrapping_mul(hash >> 29 | 1));
    }
}

pub struct Judge {
    job: Job,
    problem: Problem,
    solver: Solver,
    /// Worked out only once a rival has finished, which shows that it can be done in time.
    first: Option<Vec<Square>>,
    list: Option<Fingerprint>,
}

impl Judge {
    pub fn new(job: Job, n: u32, watch: &Watch) -> Self {
        Self {
            job,
            problem: Problem::new(n),
            solver: Solver::new().watch(watch),
            first: None,
            list: None,
        }
    }

    pub fn reader(&self, pattern: Option<&Regex>) -> ReadOutput<Printout> {
        let job = self.job;
        let n = self.problem.side();
        let pattern = pattern.cloned();
        Box::new(move |output| match (job, pattern) {
            (Job::Count, None) => {
                Printout::Counts(Counts::in_text(&process::tail(output, KEPT_BYTES), n))
            }
            (Job::Count, Some(pattern)) => {
                let text = process::tail(output, KEPT_BYTES);
                let count = matches(&pattern, &text)
                    .last()
                    .map(count_in_text::whole_number);
                count.map_or(Printout::Unmatched, |count| {
                    Printout::Counts(Counts::sure(count))
                })
            }
            (_, None) => Printout::Boards(read_boards(output, job, n)),
            (_, Some(pattern)) => {
                /// A pattern needs the whole text at once.
                const MOST_BYTES: usize = 1 << 30;
                let text = process::tail(output, MOST_BYTES);
                let mut boards: Vec<&str> = matches(&pattern, &text).collect();
                if job != Job::List {
                    boards = boards.pop().into_iter().collect();
                }
                if boards.is_empty() && !text.trim().is_empty() {
                    return Printout::Unmatched;
                }
                Printout::Boards(read_boards(&mut boards.join("\n\n").as_bytes(), job, n))
            }
        })
    }

    pub fn verdict(&mut self, output: Printout) -> Result<Verdict, Error> {
        match output {
            Printout::Counts(counts) => Ok(verdict_on_counts(
                &counts,
                self.problem.side(),
                self.count()?,
            )),
            Printout::Unmatched => Ok(Verdict::Unchecked("its pattern matched nothing".to_owned())),
            // The empty board is an empty line, which can't be told from no board.
            Printout::Boards(_) if self.problem.side() == 0 => Ok(Verdict::Right),
            // What can't be read may be the true answer, unless every board of a list counts.
            Printout::Boards(PrintedBoards {
                unreadable: Some(cause),
                ..
            }) if self.job != Job::List => Ok(Verdict::Unchecked(cause)),
            Printout::Boards(PrintedBoards {
                fault: Some(fault), ..
            }) => Ok(Verdict::Wrong(format!(
                "expected a solution, found that {fault}"
            ))),
            Printout::Boards(PrintedBoards {
                unreadable: Some(cause),
                ..
            }) => Ok(Verdict::Unchecked(cause)),
            Printout::Boards(boards) => self.verdict_on_solutions(&boards),
        }
    }

    fn verdict_on_solutions(&mut self, found: &PrintedBoards) -> Result<Verdict, Error> {
        let wrong = |expected: String, found: String| {
            Verdict::Wrong(format!("expected {expected}, found {found}"))
        };
        let line = |queens: &[Square]| {
            queens
                .iter()
                .map(|queen| (queen.row + 1).to_string())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let job = self.job;
        let boards = found.all.boards;
        Ok(match job {
            _ if boards == 0 && found.is_silent && self.has_solutions() => {
                Verdict::Unchecked("it printed nothing".to_owned())
            }
            Job::List if boards != self.count()? => {
                wrong(format!("{} boards", self.count()?), boards.to_string())
            }
            Job::List if found.all != self.list()? => {
                wrong("each board once".to_owned(), "some twice".to_owned())
            }
            _ if boards == 0 && self.has_solutions() => {
                wrong("a board".to_owned(), "none".to_owned())
            }
            Job::First => {
                // A program that fills rows draws the transpose.
                let mut transposed: Vec<Square> = found
                    .answer
                    .iter()
                    .map(|queen| queen.transposed())
                    .collect();
                transposed.sort_by_key(|queen| queen.column);
                let first = self.first()?;
                if *first == found.answer || *first == transposed {
                    Verdict::Right
                } else {
                    wrong(line(first), line(&found.answer))
                }
            }
            _ => Verdict::Right,
        })
    }

    pub fn has_solutions(&self) -> bool {
        !matches!(self.problem.side(), 2 | 3)
    }

    fn count(&self) -> Result<u128, Error> {
        match PUBLISHED.get(self.problem.side() as usize) {
            Some(&count) => Ok(count.into()),
            None => Ok(self.solver.count(&self.problem)?.boards),
        }
    }

    fn first(&mut self) -> Result<&Vec<Square>, Error> {
        let first = match self.first.take() {
            Some(first) => first,
            None => self
                .solver
                .first(&self.problem)?
                .iter()
                .flat_map(|board| board.squares())
                .collect(),
        };
        Ok(self.first.insert(first))
    }

    fn list(&mut self) -> Result<Fingerprint, Error> {
        if let Some(list) = self.list {
            return Ok(list);
        }
        let mut list = Fingerprint::default();
        let mut queens = Vec::new();
        self.solver
            .list(&self.problem, Listing::default(), |board| {
                queens.splice(.., board.squares());
                list.add(&queens);
                ControlFlow::Continue(())
            })?;
        Ok(*self.list.insert(list))
    }
}

fn matches<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = &'a str> {
    pattern
        .captures_iter(text)
        .filter_map(|found| Some(found.get(1).or(found.get(0))?.as_str()))
}

fn verdict_on_counts(Counts { numbers, are_sure }: &Counts, n: u32, expected: u128) -> Verdict {
    let shown = Vec::from_iter(numbers.iter().take(6).map(u128::to_string)).join(" or ");
    // `9,352` may be a row of a table, and `14 200 solutions` has a space between its thousands.
    let is_row = |number: &u128| number.to_string() == format!("{n}{expected}");
    let may_be_misread = numbers
        .iter()
        .any(|number| is_row(number) || (expected > 999 && *number == expected % 1000));
    match numbers.len() {
        0 => Verdict::Unchecked("no count was found in its output".to_owned()),
        1 if numbers.contains(&expected) && (*are_sure || expected != u128::from(n)) => {
            Verdict::Right
        }
        _ if *are_sure && !numbers.contains(&expected) && !may_be_misread => {
            Verdict::Wrong(format!("expected {expected}, found {shown}"))
        }
        _ => Verdict::Unchecked(format!("its count could be {shown}")),
    }
}

fn read_boards(output: &mut dyn Read, job: Job, n: u32) -> PrintedBoards {
    let mut start = Vec::new();
    let _ = output
        .take((KEPT_BYTES + 12 * n as usize) as u64)
        .read_to_end(&mut start);
    let is_ambiguous = |board| {
        matches!(
            board,
            Err(Error::Read(ReadError {
                fault: ReadFault::AmbiguousBase,
                ..
            }))
        )
    };
    let base = Reader::new(&start[..])
        .side(Some(n))
        .any(is_ambiguous)
        .then_some(Base::Zero);
    let words = String::from_utf8_lossy(&start[..start.len().min(1 << 10)]).to_lowercase();
    let mut boards = PrintedBoards {
        is_silent: words.trim().is_empty(),
        ..PrintedBoards::default()
    };
    let says_none = boards.is_silent
        || words
            .split(|sign: char| !sign.is_alphanumeric())
            .any(|word| ["no", "not", "none", "0", "unsatisfiable"].contains(&word));

    for board in Reader::new(start.chain(output)).base(base).side(Some(n)) {
        match board {
            Ok(board) => {
                boards.all.add(board.queens());
                if job != Job::List || boards.fault.is_none() {
                    let number = boards.all.boards;
                    boards.fault = board
                        .fault()
                        .map(|fault| format!("on board {number} {fault}"));
                }
                if job == Job::First && boards.answer.is_empty() && boards.fault.is_none() {
                    boards.answer = board.queens().to_vec();
                }
            }
            Err(Error::Read(ReadError {
                fault: ReadFault::NoSolution,
                ..
            })) if boards.all.boards == 0 => {}
            // Where there are solutions, such words may stand beside a board that was not understood.
            Err(Error::Read(ReadError {
                fault: ReadFault::NoBoard,
                ..
            })) if says_none
                && (boards.is_silent || matches!(n, 2 | 3) || words.lines().count() == 1) => {}
            Err(error) => boards.unreadable = Some(format!("its output can't be read: {error}")),
        }
    }
    boards
}
