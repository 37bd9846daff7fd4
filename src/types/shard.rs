//! One share of a count.

use std::fmt;
use std::str::FromStr;

use super::Error;

/// Share I of M, counted from 0. It holds the pieces whose number is I modulo M.
///
/// ```
/// let shard: queens::Shard = "3/16".parse()?;
/// assert_eq!((shard.index(), shard.of()), (3, 16));
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    of: u32,
}

impl Shard {
    /// The only share of a count that is not divided.
    pub const WHOLE: Self = Self { index: 0, of: 1 };

    /// Share `index` of `of`.
    ///
    /// # Errors
    ///
    /// [`Error::BadShard`] unless `index` is under `of`.
    pub fn new(index: u32, of: u32) -> Result<Self, Error> {
        let shard = Self { index, of };
        if index < of {
            Ok(shard)
        } else {
            Err(Error::BadShard(shard.to_string()))
        }
    }

    /// I.
    pub fn index(self) -> u32 {
        self.index
    }

    /// M.
    pub fn of(self) -> u32 {
        self.of
    }

    /// How many of a count's pieces are this shard's.
    pub(crate) fn size(self, pieces: u64) -> u64 {
        pieces
            .saturating_sub(self.index.into())
            .div_ceil(self.of.into())
    }

    /// The number of this shard's `nth` piece.
    pub(crate) fn piece(self, nth: u64) -> u64 {
        u64::from(self.index) + nth * u64::from(self.of)
    }

    pub(crate) fn holds(self, piece: u64) -> bool {
        piece % u64::from(self.of) == u64::from(self.index)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let numbers = text
            .split_once('/')
            .map(|(index, of)| (index.trim().parse(), of.trim().parse()));
        let Some((Ok(index), Ok(of))) = numbers else {
            return Err(Error::BadShard(text.to_owned()));
        };
        Self::new(index, of)
    }
}
