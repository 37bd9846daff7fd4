//! The `json` format: one object, which may have fields of other programs too.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Read};

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::board::Problem;
use crate::format::parse::keys::Key;
use crate::format::parse::parsed::{Notation, ParseOptions, ParsedBoard};
use crate::format::parse::positions::{self, Position, PositionList};
use crate::format::parse::source::Source;
use crate::types::limits::{GIVEN_SIDE, JSON_BLOCKED, JSON_TEXT, Limit};
use crate::types::{Base, Order, Place, ReadError, ReadFault, Square};

/// Whether `text` starts with `{` and a quoted key or the line end. A first key that ends in a digit starts a map
/// from columns to rows instead, unless the second does not.
pub fn starts_object(text: &[u8]) -> bool {
    let Some(rest) = text.strip_prefix(b"{").map(<[u8]>::trim_ascii_start) else {
        return false;
    };
    let mut strings = rest.split(|&byte| byte == b'"').skip(1).step_by(2).take(2);
    let is_index = |key: &[u8]| key.last().is_some_and(u8::is_ascii_digit);
    rest.is_empty() || (rest[0] == b'"' && !strings.all(is_index))
}

/// Parses the object at the start of `source`.
pub fn parse(
    source: &mut Source<impl Read>,
    options: &ParseOptions,
) -> Result<ParsedBoard, ReadError> {
    let start = source.position();
    let byte_budget = Cell::new(JSON_TEXT.most);
    let mut input = BudgetedInput {
        source,
        byte_budget: &byte_budget,
    };
    let result = ObjectVisitor(&byte_budget)
        .deserialize(&mut serde_json::Deserializer::from_reader(&mut input));
    let fault = match result {
        Ok(object) => return object.into_board(*options, start),
        Err(_) if byte_budget.get() == 0 => ReadFault::TooLarge(JSON_TEXT),
        Err(error) => {
            // serde_json counts lines from the start of the object.
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ");
            ReadFault::Json(cause.map_or(&*message, |(cause, _)| cause).to_owned())
        }
    };
    Err(fault.at(source.position()))
}

/// Reads one byte at a time, so that serde_json consumes nothing after the object. It ends when the budget does.
struct BudgetedInput<'a, R> {
    source: &'a mut Source<R>,
    byte_budget: &'a Cell<u32>,
}

impl<R: Read> Read for BudgetedInput<'_, R> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (Some(slot), Some(budget)) =
            (buffer.first_mut(), self.byte_budget.get().checked_sub(1))
        else {
            return Ok(0);
        };
        let Some(byte) = self.source.take_byte().map_err(io::Error::other)? else {
            return Ok(0);
        };
        *slot = byte;
        self.byte_budget.set(budget);
        Ok(1)
    }
}

#[derive(Default)]
pub struct JsonObject {
    size: Option<u32>,
    order: Option<Order>,
    base: Option<Base>,
    queens: Option<PositionList>,
    /// Whether `queens` is `null`.
    has_no_solution: bool,
    /// As written, so not yet counted from 0.
    blocked: Option<Vec<Square>>,
    id: Option<String>,
}

impl<'de> Deserialize<'de> for JsonObject {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        ObjectVisitor(&Cell::default()).deserialize(deserializer)
    }
}

/// Holds the byte budget, which each element of `queens` and `blocked` renews.
struct ObjectVisitor<'a>(&'a Cell<u32>);

impl<'de> DeserializeSeed<'de> for ObjectVisitor<'_> {
    type Value = JsonObject;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<JsonObject, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for ObjectVisitor<'_> {
    type Value = JsonObject;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object with `queens`, or with `n` and `blocked`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<JsonObject, A::Error> {
        let mut object = JsonObject::default();
        let mut seen_keys = 0_u8;
        while let Some(name) = fields.next_key::<String>()? {
            // MiniZinc's model names the list `q`.
            let Some(key) = Key::parse(&name).or((name == "q").then_some(Key::Queens)) else {
                object.parse_foreign_field(&name, &mut fields)?;
                continue;
            };
            if seen_keys & 1 << key as u8 != 0 {
                return Err(de::Error::duplicate_field(key.name()));
            }
            seen_keys |= 1 << key as u8;
            object.parse_field(key, &mut fields, self.0)?;
        }
        Ok(object)
    }
}

/// Passes the elements of an optional list to `push`, and tells whether there was a list.
struct ListVisitor<'a, T> {
    limit: Limit,
    byte_budget: &'a Cell<u32>,
    push: &'a mut dyn FnMut(T),
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for ListVisitor<'_, T> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<'_, T> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of positions")
    }

    fn visit_none<E>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_seq(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<bool, A::Error> {
        let mut length = 0_u64;
        while let Some(element) = elements.next_element()? {
            length += 1;
            if length > self.limit.most.into() {
                return Err(de::Error::custom(ReadFault::TooLarge(self.limit)));
            }
            self.byte_budget.set(JSON_TEXT.most);
            (self.push)(element);
        }
        Ok(true)
    }
}

impl JsonObject {
    fn parse_field<'de, A: MapAccess<'de>>(
        &mut self,
        key: Key,
        fields: &mut A,
        byte_budget: &Cell<u32>,
    ) -> Result<(), A::Error> {
        match key {
            Key::Size => {
                let size = fields.next_value::<Option<u64>>()?;
                let size = size.map(|size| GIVEN_SIDE.admit(size));
                self.size = size.transpose().map_err(de::Error::custom)?;
            }
            Key::Order => {
                let order = fields
                    .next_value::<Option<String>>()?
                    .map(|name| name.parse());
                self.order = order.transpose().map_err(de::Error::custom)?;
            }
            Key::Base => {
                let base = fields.next_value::<Option<u8>>()?;
                let base = base.map(|base| base.to_string().parse());
                self.base = base.transpose().map_err(de::Error::custom)?;
            }
            Key::Queens => {
                let queens = self.queens.insert(PositionList::default());
                self.has_no_solution = !fields.next_value_seed(ListVisitor {
                    limit: GIVEN_SIDE,
                    byte_budget,
                    push: &mut |value: Option<i64>| {
                        queens.push(value.map_or(Position::Missing, Position::At));
                    },
                })?;
            }
            Key::Blocked => {
                let mut blocked = Vec::new();
                let is_list = fields.next_value_seed(ListVisitor {
                    limit: JSON_BLOCKED,
                    byte_budget,
                    push: &mut |[row, column]: [u32; 2]| blocked.push(Square::new(row, column)),
                })?;
                self.blocked = is_list.then_some(blocked);
            }
        }
        Ok(())
    }

    /// Keeps `id`, rejects a key that resembles one of ours, and skips any other field.
    fn parse_foreign_field<'de, A: MapAccess<'de>>(
        &mut self,
        name: &str,
        fields: &mut A,
    ) -> Result<(), A::Error> {
        if let Some(key) = Key::find_similar(name) {
            let name: String = name.chars().take(40).flat_map(char::escape_debug).collect();
            let message = format!("unknown field `{name}`; did you mean `{}`?", key.name());
            return Err(de::Error::custom(message));
        }
        if !name.eq_ignore_ascii_case("id") {
            return fields.next_value().map(|IgnoredAny| ());
        }
        let id: serde_json::Value = fields.next_value()?;
        let is_rounded = |value: f64| value.abs() >= (1_u64 << f64::MANTISSA_DIGITS) as f64;
        if id.is_f64() && id.as_f64().is_some_and(is_rounded) {
            return Err(de::Error::custom(
                "`id` is too large for a 64-bit integer; write it as a string",
            ));
        }
        match self.id.replace(id.to_string()) {
            Some(_) => Err(de::Error::duplicate_field("id")),
            None => Ok(()),
        }
    }

    /// Returns the problem, and the order that the object names.
    pub fn into_problem(self) -> Result<(Problem, Order), String> {
        let order = self.order.unwrap_or_default();
        let board = self
            .into_board(ParseOptions::default(), Place::default())
            .map_err(|error| error.fault.to_string())?;
        if let Some(out_of_range) = board.out_of_range {
            return Err(out_of_range.to_error().fault.to_string());
        }
        let problem = Problem::from_parts(board.size, board.queens, board.blocked);
        Ok((problem.map_err(|error| error.to_string())?, order))
    }

    /// The object's own `base` and `by` override those in `options`.
    fn into_board(self, mut options: ParseOptions, start: Place) -> Result<ParsedBoard, ReadError> {
        options.order = self.order.unwrap_or(options.order);
        options.base = self.base.or(options.base);
        let mut board = match (self.queens, self.size) {
            _ if self.has_no_solution => return Err(ReadFault::NoSolution.at(start)),
            (Some(queens), _) => positions::build_board(queens.iter(), &options, start, |_| start)?,
            (None, Some(size)) if self.blocked.is_some() => {
                ParsedBoard::new(Notation::Json, start, size)
            }
            (None, _) => {
                let cause = "the object needs `queens`, or `n` and `blocked`";
                return Err(ReadFault::Json(cause.to_owned()).at(start));
            }
        };
        if let Some(stated) = self.size.filter(|&size| size != board.size) {
            let found = board.size;
            return Err(ReadFault::OtherSide { stated, found }.at(start));
        }
        let first = options.base.unwrap_or_default().first();
        board.blocked = self.blocked.unwrap_or_default();
        for Square { row, column } in &mut board.blocked {
            for index in [row, column] {
                if !(first..first + board.size).contains(index) {
                    let fault = ReadFault::OutOfRange {
                        value: (*index).into(),
                        least: first,
                        most: (first + board.size).saturating_sub(1),
                    };
                    return Err(fault.at(start));
                }
                *index -= first;
            }
        }
        Ok(ParsedBoard {
            notation: Notation::Json,
            states_size: self.size.is_some(),
            id: self.id,
            ..board
        })
    }
}
