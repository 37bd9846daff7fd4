//! The input and the output of every parser.

use crate::types::{Base, Format, Order, Place, ReadError, ReadFault, Square};

/// What the caller and the preceding text say about the next board.
#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions {
    pub base: Option<Base>,
    pub order: Order,
    /// The only format to accept.
    pub format: Option<Format>,
    /// Whether each board should have all its queens, unlike a puzzle.
    pub expects_solutions: bool,
    /// The board size that was stated most recently.
    pub stated_size: Option<u32>,
    /// The number of boards parsed so far.
    pub board_count: u64,
    /// The size of the previous board.
    pub previous_size: Option<u32>,
}

impl ParseOptions {
    pub fn allows(&self, notation: Notation) -> bool {
        self.format
            .is_none_or(|format| Notation::of(format) == Some(notation))
    }
}

/// A way to write a board, whatever its symbols and separators are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Grid,
    List,
    Pairs,
    Map,
    Names,
    /// One square name on each line.
    NameColumn,
    Json,
}

impl Notation {
    pub fn of(format: Format) -> Option<Self> {
        match format {
            Format::Matrix | Format::Grid | Format::Chess => Some(Self::Grid),
            Format::Line => Some(Self::List),
            Format::Squares => Some(Self::Names),
            Format::Json => Some(Self::Json),
            Format::Svg => None,
        }
    }

    /// The noun phrase for error messages.
    pub fn description(self) -> &'static str {
        match self {
            Self::Grid => "a grid",
            Self::List => "a list of positions",
            Self::Pairs => "a list of pairs",
            Self::Map => "a map",
            Self::Names => "a list of square names",
            Self::NameColumn => "a column of square names",
            Self::Json => "a JSON object",
        }
    }
}

/// A board as it was written.
#[derive(Debug)]
pub struct ParsedBoard {
    pub notation: Notation,
    /// Where its text starts.
    pub start: Place,
    pub size: u32,
    /// The queens that are on the board.
    pub queens: Vec<Square>,
    pub blocked: Vec<Square>,
    /// A position that is outside the board.
    pub out_of_range: Option<Box<OutOfRange>>,
    /// Whether its own text states its size.
    pub states_size: bool,
    /// Whether it has the syntax of a strict format, in which a file may hold several board sizes.
    pub is_plain: bool,
    /// The `id` field of a JSON object, as JSON text.
    pub id: Option<String>,
}

impl ParsedBoard {
    /// A plain board with no queens.
    pub fn new(notation: Notation, start: Place, size: u32) -> Self {
        Self {
            notation,
            start,
            size,
            queens: Vec::new(),
            blocked: Vec::new(),
            out_of_range: None,
            states_size: false,
            is_plain: true,
            id: None,
        }
    }

    /// Records that `value`, written at `position`, is not one of the board's indexes from `min`.
    pub fn set_out_of_range(&mut self, value: i64, min: u32, position: Place) {
        self.out_of_range = Some(Box::new(OutOfRange {
            value,
            min,
            max: (self.size + min).saturating_sub(1),
            position,
        }));
    }
}

/// A `value` that is not in `min..=max`.
#[derive(Clone, Copy, Debug)]
pub struct OutOfRange {
    pub value: i64,
    pub min: u32,
    pub max: u32,
    pub position: Place,
}

impl OutOfRange {
    pub fn to_error(self) -> ReadError {
        let fault = ReadFault::OutOfRange {
            value: self.value,
            least: self.min,
            most: self.max,
        };
        fault.at(self.position)
    }
}

/// The meaning of text that is not a board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statement {
    /// As in `N = 8`.
    Size(u32),
    Base(Base),
    Order(Order),
    /// A number on a line of its own: the size of the next board or, after the last one, a total.
    Number(u64),
    /// A heading or label that mentions blocked squares.
    BlockedLabel,
    /// A line that holds no board data.
    IgnorableText,
}

/// One step of a parse.
#[derive(Debug)]
pub enum Event {
    Board(ParsedBoard),
    Statement(Statement, Place),
    End(Place),
}
