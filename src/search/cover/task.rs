//! A part of the search tree, kept as a path so that any thread can take it up.
//!
//! At each depth the path has the square that was taken on the tightest line, and the squares that
//! are still to be tried there. Splitting hands over the topmost of those:
//!
//! ```text
//!            the task            it keeps            it gives away
//! depth 0    took a              took a              took a
//! depth 1    took b, then c d    took b              took b, then c d
//! depth 2    took e, then f      took e, then f
//! ```

/// Squares of one line, by their order in its lane.
#[derive(Clone, Copy, Default)]
pub struct Choice {
    /// The slot of the line's first square.
    pub first_slot: usize,
    pub taken: usize,
    pub untried: u128,
}

/// With no path yet, it is the whole tree.
#[derive(Default)]
pub struct Task {
    pub path: Vec<Choice>,
}

impl Task {
    /// Gives away the topmost untried squares, if deeper ones remain.
    pub fn split(&mut self) -> Option<Self> {
        let mut open = (0..self.path.len()).filter(|&depth| self.path[depth].untried != 0);
        let top = open.next()?;
        let _ = open.next()?;
        let given = Self {
            path: self.path[..=top].to_vec(),
        };
        self.path[top].untried = 0;
        Some(given)
    }
}
