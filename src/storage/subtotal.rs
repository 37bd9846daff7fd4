//! The number that is stored for each piece.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A piece's share of the count. In JSON it is a string, as many readers round large numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Subtotal(pub u128);

impl From<Subtotal> for String {
    fn from(subtotal: Subtotal) -> String {
        subtotal.0.to_string()
    }
}

impl TryFrom<String> for Subtotal {
    type Error = std::num::ParseIntError;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        digits.parse().map(Self)
    }
}

impl Subtotal {
    /// Saturates, which only forged subtotals can make it do.
    pub fn sum(subtotals: impl Iterator<Item = Self>) -> u128 {
        subtotals.fold(0, |sum, subtotal| sum.saturating_add(subtotal.0))
    }
}

/// A finished piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PieceResult {
    pub subtotal: Subtotal,
    /// The name of the GPU that counted it, unless the pool did.
    pub gpu: Option<Arc<str>>,
}

impl PieceResult {
    pub fn from_pool(subtotal: u128) -> Self {
        Self {
            subtotal: Subtotal(subtotal),
            gpu: None,
        }
    }

    pub fn get_device_name(&self) -> &str {
        self.gpu.as_deref().unwrap_or(POOL_NAME)
    }
}

/// By piece.
pub type PieceResults = BTreeMap<u64, PieceResult>;

/// The pool's name in a list of devices.
pub const POOL_NAME: &str = "cpu";
