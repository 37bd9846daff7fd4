//! Which colours are counted in planes, and which are searched. Every method gives the same subtotals.

/// Planes on one side of a limit to the colour's queens, and the search on the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    limit: usize,
    planes_are_above: bool,
}

impl Method {
    pub const SEARCH: Self = Self::planes_up_to(0);

    pub const fn planes_up_to(queens: usize) -> Self {
        Self {
            limit: queens,
            planes_are_above: false,
        }
    }

    /// Planes where this one searches, and the other way round.
    pub fn opposite(self) -> Self {
        Self {
            planes_are_above: !self.planes_are_above,
            ..self
        }
    }

    pub fn has_planes_for(self, queens: usize) -> bool {
        (queens > self.limit) == self.planes_are_above
    }
}
