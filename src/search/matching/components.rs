//! The strongly connected components of a dense graph, by Kosaraju's two passes.
//!
//! Edges are tested only towards vertices that have not been visited, so the time is linear in the
//! vertices and the edges that are missing.

use crate::util::{Cancelled, Watch};

/// A number for each vertex, which those share that can reach each other.
pub fn components(
    vertices: usize,
    has_edge: impl Fn(usize, usize) -> bool,
    watch: &Watch,
) -> Result<Vec<u32>, Cancelled> {
    let mut finished = Vec::with_capacity(vertices);
    let mut forward = Unvisited::all(vertices);
    for root in 0..vertices {
        forward.explore(root, &has_edge, watch, |vertex| finished.push(vertex))?;
    }
    let mut components = vec![0; vertices];
    let mut backward = Unvisited::all(vertices);
    for &root in finished.iter().rev() {
        let has_reverse_edge = |from, to| has_edge(to, from);
        backward.explore(root as usize, has_reverse_edge, watch, |vertex| {
            components[vertex as usize] = root
        })?;
    }
    Ok(components)
}

/// Each vertex points to itself until it is visited, and then to a later one. The last is an end mark.
struct Unvisited(Vec<u32>);

impl Unvisited {
    fn all(vertices: usize) -> Self {
        Self((0..=vertices as u32).collect())
    }

    fn next_from(&mut self, mut vertex: u32) -> Option<u32> {
        while self.0[vertex as usize] != vertex {
            let further = self.0[self.0[vertex as usize] as usize];
            self.0[vertex as usize] = further;
            vertex = further;
        }
        (vertex as usize + 1 < self.0.len()).then_some(vertex)
    }

    /// Depth first. `finish` hears of each vertex when the search leaves it.
    fn explore(
        &mut self,
        root: usize,
        has_edge: impl Fn(usize, usize) -> bool,
        watch: &Watch,
        mut finish: impl FnMut(u32),
    ) -> Result<(), Cancelled> {
        if self.0[root] as usize != root {
            return Ok(());
        }
        self.0[root] += 1;
        // Each vertex on the path, with the first that it has not tried.
        let mut path = vec![(root as u32, 0)];
        while let Some((vertex, untried)) = path.last_mut() {
            let Some(next) = self.next_from(*untried) else {
                watch.check()?;
                finish(*vertex);
                path.pop();
                continue;
            };
            *untried = next + 1;
            if has_edge(*vertex as usize, next as usize) {
                self.0[next as usize] += 1;
                path.push((next, 0));
            }
        }
        Ok(())
    }
}
