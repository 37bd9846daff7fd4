//! Reads the JSON object of a shard record in bounded memory, so that endless input is an error.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Read};

use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor,
};
use serde_json::{Map, Value};

use super::Subtotal;

/// No scheme has more pieces.
const MAX_SUBTOTAL_COUNT: usize = 1 << 23;
/// They take 512 MiB.
const MAX_SQUARE_COUNT: usize = 1 << 26;
/// The most text between two elements of the long lists, which bounds every key, string and other field.
const MAX_GAP_BYTES: usize = 1 << 20;

/// The fields that were read, also if an error followed.
#[derive(Default)]
pub struct RecordJson {
    pub queens: Option<Vec<[u32; 2]>>,
    pub blocked: Option<Vec<[u32; 2]>>,
    pub subtotals: Option<Vec<Subtotal>>,
    pub other_fields: Map<String, Value>,
}

impl RecordJson {
    /// Reads one object, and no byte beyond it.
    pub fn read_from(&mut self, input: impl Read) -> serde_json::Result<()> {
        let gap_bytes = &Cell::new(0);
        let mut deserializer = serde_json::Deserializer::from_reader(GapLimit { input, gap_bytes });
        deserializer.deserialize_map(ObjectVisitor {
            json: self,
            gap_bytes,
        })
    }
}

struct GapLimit<'a, R> {
    input: R,
    gap_bytes: &'a Cell<usize>,
}

impl<R: Read> Read for GapLimit<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.gap_bytes.get() > MAX_GAP_BYTES {
            return Err(io::Error::other(format!(
                "a key or value exceeds the limit of {MAX_GAP_BYTES} bytes"
            )));
        }
        self.input
            .read(buffer)
            .inspect(|byte_count| self.gap_bytes.update(|bytes| bytes + byte_count))
    }
}

struct ObjectVisitor<'a> {
    json: &'a mut RecordJson,
    gap_bytes: &'a Cell<usize>,
}

impl<'de> Visitor<'de> for ObjectVisitor<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { json, gap_bytes } = self;
        while let Some(key) = map.next_key::<String>()? {
            let list = |max_length| ListLimit {
                key: &key,
                max_length,
                gap_bytes,
            };
            match key.as_str() {
                "queens" => {
                    map.next_value_seed(ListVisitor(list(MAX_SQUARE_COUNT), &mut json.queens))?
                }
                "blocked" => {
                    map.next_value_seed(ListVisitor(list(MAX_SQUARE_COUNT), &mut json.blocked))?
                }
                "subtotals" => {
                    map.next_value_seed(ListVisitor(list(MAX_SUBTOTAL_COUNT), &mut json.subtotals))?
                }
                _ => _ = json.other_fields.insert(key, map.next_value()?),
            }
        }
        Ok(())
    }
}

struct ListLimit<'a> {
    key: &'a str,
    max_length: usize,
    gap_bytes: &'a Cell<usize>,
}

struct ListVisitor<'a, T>(ListLimit<'a>, &'a mut Option<Vec<T>>);

impl<'de, T: DeserializeOwned> DeserializeSeed<'de> for ListVisitor<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: DeserializeOwned> Visitor<'de> for ListVisitor<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list as `{}`", self.0.key)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        let Self(
            ListLimit {
                key,
                max_length,
                gap_bytes,
            },
            list,
        ) = self;
        if list.is_some() {
            return Err(Error::custom(format!("duplicate field `{key}`")));
        }
        let list = list.insert(Vec::new());
        while let Some(element) = elements.next_element()? {
            if list.len() == max_length {
                return Err(Error::custom(format!(
                    "`{key}` exceeds the limit of {max_length} elements"
                )));
            }
            list.push(element);
            gap_bytes.set(0);
        }
        Ok(())
    }
}
