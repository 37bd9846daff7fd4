//! What can be wrong with a board file, and where.

use std::fmt;

use crate::types::Format;
use crate::types::limits::Limit;

/// A position in a text, counted from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// The line.
    pub line: u64,
    /// The character in that line.
    pub column: u64,
}

impl Place {
    pub(crate) fn next_line(self) -> Self {
        Self {
            line: self.line + 1,
            column: 1,
        }
    }

    pub(crate) fn offset_by(self, character_count: usize) -> Self {
        Self {
            column: self.column + character_count as u64,
            ..self
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Why a text gave no board.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {fault}")]
pub struct ReadError {
    /// The position of the error.
    pub place: Place,
    /// What is wrong there.
    pub fault: ReadFault,
}

/// The cause of a [`ReadError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ReadFault {
    #[error("can't read: {0}")]
    Io(std::io::Error),

    #[error(
        "unknown character {0:?}; a grid has . Q x # *, or if it is full any two symbols, and a list has integers"
    )]
    UnknownCharacter(char),

    #[error("{character:?} does not belong in a row of {kind}")]
    Mixed { character: char, kind: &'static str },

    #[error(
        "{0:?} is on a line with part of a board; remove it, or end it with a colon to make it a label"
    )]
    Word(String),

    #[error("{0:?} may be a label or a square name; end a label with a colon")]
    LabelOrName(String),

    #[error("expected an integer, found {0:?}")]
    NotAnInteger(String),

    #[error("this row mixes numbers, square names or grid cells")]
    MixedKinds,

    #[error("this row separates its cells in more than one way, so its cells are ambiguous")]
    MixedSeparators,

    #[error("this is {found}, but the previous board is {expected}; a file has one notation")]
    MixedNotations {
        expected: &'static str,
        found: &'static str,
    },

    #[error(
        "this board has size {found}, but the previous one has size {expected}; if that is intended, state the size above each board, as in N = {found}"
    )]
    MixedSizes { expected: u32, found: u32 },

    #[error("this may be {first} or {second}")]
    AmbiguousNotation {
        first: &'static str,
        second: &'static str,
    },

    #[error(
        "an empty line may separate two boards here, or be inside one; remove it, or put a title between the boards"
    )]
    AmbiguousGap,

    #[error(
        "the empty cells at the ends of this line may be padding or gaps; remove them, or write 0 for each gap"
    )]
    EmptyCell,

    #[error(
        "this list may be one board, or several rows run together; give each row its own line or brackets"
    )]
    FlatRows,

    #[error("this list seems to continue on the next line; put it on one line, or in brackets")]
    WrappedList,

    #[error("a bracket around board data is unmatched, so the board may be truncated")]
    UnmatchedBracket,

    #[error(
        "a pair of numbers doesn't say which is the row, or what they count from; use square names such as b4"
    )]
    Pairs,

    #[error("this pair may be a queen or the board size; write a size as in N = 8")]
    PairOrSize,

    #[error("this board names a square more than once")]
    RepeatedSquare,

    #[error("this map has text that is not an entry such as `1: 4`")]
    NotAnEntry,

    #[error(
        "unexpected key {key:?}: a map of {entry_count} entries needs each column once, counted from 0 or from 1"
    )]
    MapKey { key: String, entry_count: usize },

    #[error(
        "a number alone is not a board; write a board's positions on one line, separated by spaces"
    )]
    LoneNumber,

    #[error(
        "blocked squares can't be listed or masked here; draw the board as a grid with x for each, or use json"
    )]
    BlockedInWords,

    #[error("{value:?} is not a valid value of `{key}`")]
    InvalidSetting { key: &'static str, value: String },

    #[error(
        "this value of `{key}` conflicts with the one given earlier, or used for an earlier board"
    )]
    ConflictingSetting { key: &'static str },

    #[error("more than {} MiB of text have no board in them", bytes >> 20)]
    Endless { bytes: u64 },

    #[error("a token has at most {max_bytes} bytes, and this one is too long")]
    TokenTooLong { max_bytes: usize },

    #[error("ragged rows: this row has {found} cells, and {width} are expected")]
    Ragged { found: usize, width: usize },

    #[error("the grid is not square: it has {width} columns and ends after {rows} rows")]
    TooFewRows { rows: usize, width: usize },

    #[error(
        "the grid is not square: it has more rows than its {width} columns; put an empty line between boards"
    )]
    TooManyRows { width: usize },

    #[error("this header has {title_count} titles, but the table has {column_count} columns")]
    HeaderWidth {
        title_count: usize,
        column_count: usize,
    },

    #[error("the index column of this board does not count up or down by one")]
    IndexOutOfOrder,

    #[error("{value} is out of range: here the values go from {least} to {most}")]
    OutOfRange { value: i64, least: u32, most: u32 },

    #[error("{} is at most {}, and this board is too large", .0.measure, .0.most)]
    TooLarge(Limit),

    #[error("this line may count from 0, or from 1 with a gap")]
    AmbiguousBase,

    #[error(
        "these squares don't determine the board size; give N too, or write it on a line above them"
    )]
    UnknownSide,

    #[error("the board size is given as {stated}, but this board's is {found}")]
    OtherSide { stated: u32, found: u32 },

    #[error(
        "this grid has * and no Q, but not one * for each row, and * means a blocked square; write the queens as Q"
    )]
    StarsForQueens,

    #[error(
        "this line is neither a title nor a board in a known notation; remove it, or write the board as a line or a grid"
    )]
    NoShape,

    #[error("this line may be a board, or the header of a table of another width")]
    HeaderOrBoard,

    #[error("this is not in the {0} format")]
    NotInFormat(Format),

    #[error("bad JSON: {0}")]
    Json(String),

    #[error("this says that there is no solution, so it holds no board")]
    NoSolution,

    #[error("the input ends, and no board was found")]
    NoBoard,

    #[error("a second board starts here, and only one is expected")]
    SecondBoard,
}

impl ReadFault {
    pub(crate) fn at(self, place: Place) -> ReadError {
        ReadError { place, fault: self }
    }
}
