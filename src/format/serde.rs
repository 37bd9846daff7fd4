//! Boards and problems for serde, in the form of the `json` format.

use serde::ser::{Error as _, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Reader;
use super::parse::JsonObject;
use crate::board::{Board, Problem};
use crate::types::{Error, Order, Square};

struct Positions<'a>(&'a Board);

impl Serialize for Positions<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.positions().map(|position| position + 1))
    }
}

/// As the `json` format writes it: `{"n":4,"by":"columns","queens":[2,4,1,3]}`.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(3))?;
        object.serialize_entry("n", &self.side())?;
        object.serialize_entry("by", &self.order())?;
        object.serialize_entry("queens", &Positions(self))?;
        object.end()
    }
}

/// Only a solution is accepted.
impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (problem, order) = JsonObject::deserialize(deserializer)?
            .into_problem()
            .map_err(de::Error::custom)?;
        Self::of(&problem, order).map_err(de::Error::custom)
    }
}

/// From any text that [`Reader`] parses as one full board, such as `"2 4 1 3"`. It must be a solution.
impl std::str::FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The board of size 0 is written as no text at all.
        if text.is_empty() {
            return Self::of(&Problem::new(0), Order::Columns);
        }
        Self::of(
            &Reader::new(text.as_bytes()).read_only_board()?,
            Order::Columns,
        )
    }
}

/// As the `json` format reads it. `queens` has 0 for an open line, and `blocked` has `[row, column]` from 1.
/// That form has one queen to a line, so it fails if the fixed queens share both a column and a row.
impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_queens = !self.queens().is_empty();
        let has_blocked = !self.blocked().is_empty() || !has_queens;
        let entries = 1 + 3 * usize::from(has_queens) + usize::from(has_blocked);
        let mut object = serializer.serialize_map(Some(entries))?;
        object.serialize_entry("n", &self.side())?;
        if has_queens {
            let by = |&order: &Order| Some((order, list_positions(self, order)?));
            let (order, queens) = Order::ALL
                .iter()
                .find_map(by)
                .ok_or_else(|| S::Error::custom("the fixed queens share a column and a row"))?;
            object.serialize_entry("by", &order)?;
            // With one gap, the list could be taken to count from 0.
            object.serialize_entry("base", &1)?;
            object.serialize_entry("queens", &queens)?;
        }
        if has_blocked {
            let pair = |square: &Square| [square.row + 1, square.column + 1];
            object.serialize_entry("blocked", &Vec::from_iter(self.blocked().iter().map(pair)))?;
        }
        object.end()
    }
}

impl<'de> Deserialize<'de> for Problem {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (problem, _) = JsonObject::deserialize(deserializer)?
            .into_problem()
            .map_err(de::Error::custom)?;
        Ok(problem)
    }
}

/// Returns the positions counted from 1, or `None` if a line has two queens.
fn list_positions(problem: &Problem, order: Order) -> Option<Vec<u32>> {
    let mut positions = vec![0; problem.side() as usize];
    for queen in problem.by_columns(order).queens() {
        if std::mem::replace(&mut positions[queen.column as usize], queen.row + 1) != 0 {
            return None;
        }
    }
    Some(positions)
}
