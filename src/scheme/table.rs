//! The properties of each scheme, in one table.

use super::split::Slicing;
use crate::types::{Engine, Scheme};

pub struct SchemeProperties {
    pub engine: Engine,
    pub unit_kind: UnitKind,
    pub units_per_piece: u64,
}

/// Which module of this directory defines the units, and with which parameters.
#[derive(Clone, Copy)]
pub enum UnitKind {
    Split {
        slicing: Slicing,
        /// Whether the default method uses bit planes. Every method gives the same subtotals.
        uses_planes: bool,
    },
    Prefix {
        is_subdivided: bool,
    },
    Fewest,
    Textbook,
}

impl Scheme {
    /// The engine that counts by it.
    pub fn engine(self) -> Engine {
        self.get_properties(0).engine
    }

    /// Returns the table row for a problem with `queen_count` unplaced queens. Only `units_per_piece` depends on it.
    pub(crate) fn get_properties(self, queen_count: usize) -> SchemeProperties {
        let split = |slicing: Slicing, uses_planes| SchemeProperties {
            engine: Engine::Split,
            unit_kind: UnitKind::Split {
                slicing,
                uses_planes,
            },
            units_per_piece: slicing.get_units_per_piece(queen_count),
        };
        let prefix = |is_subdivided| SchemeProperties {
            engine: Engine::Backtrack,
            unit_kind: UnitKind::Prefix { is_subdivided },
            units_per_piece: if queen_count <= 18 { 16 } else { 2 },
        };
        match self {
            Self::Split1 => split(Slicing::Fine, false),
            Self::Split2 => split(Slicing::Coarse, true),
            Self::Prefix1 => prefix(false),
            Self::Prefix2 => prefix(true),
            Self::Fewest1 => SchemeProperties {
                engine: Engine::Fewest,
                unit_kind: UnitKind::Fewest,
                units_per_piece: 4,
            },
            Self::Textbook1 => SchemeProperties {
                engine: Engine::Textbook,
                unit_kind: UnitKind::Textbook,
                units_per_piece: 4,
            },
        }
    }
}
