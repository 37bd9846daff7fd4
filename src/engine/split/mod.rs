//! Counting by the colour split. `docs/counting.md` has the method and its credits.
//!
//! Queens on squares of different colours never share a diagonal. So each colour is counted alone,
//! over about half the rows, and the two meet in a table indexed by the columns that white uses. A
//! colour is either [searched](colour), placement by placement, or counted in bit [planes].

mod colour;
mod join;
mod key;
mod method;
mod planes;
mod rules;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use colour::{Colour, ColourBoard};
use join::Join;
use key::Key;
pub use method::Method;
use planes::{Planes, Product};

use crate::scheme::split::{ColumnSet, Rank, SplitUnits, Unit, list_subsets};
use crate::search::{CountingEngine, Sample, Sampler, UnitCounter};
use crate::simd::Backend;
use crate::types::Error;
use crate::util::{Mask, Watch};

pub struct Split {
    backend: Backend,
    units: Arc<SplitUnits>,
    /// By the number of white odd columns: the rank of the columns that each cell of a table represents.
    cell_ranks: Vec<Vec<Rank>>,
    colours: [ColourBoard; 2],
    planes: Option<Planes>,
}

/// One worker's memory.
#[derive(Default)]
struct WorkerMemory {
    join: join::JoinMemory,
    planes: Option<planes::ProductMemory>,
}

impl Split {
    pub fn new(units: Arc<SplitUnits>, backend: Backend, method: Method) -> Self {
        let weights = &units.weights;
        let open = [weights.rows.open, weights.columns.open];
        let colours = [Colour::White, Colour::Black]
            .map(|colour| ColourBoard::new(colour, open, units.outer_rows, &units.free_columns));
        let planes = (method != Method::SEARCH).then(|| Planes::new(&colours, method, backend));
        let mut cell_ranks =
            vec![vec![0; Key::per_set(units.board_size)]; weights.rows.open.odd.size() + 1];
        for columns in list_subsets(weights.columns.open.odd) {
            if let Some(ranks) = cell_ranks.get_mut(columns.size()) {
                ranks[Key::start_of_set(0, 0).with_odd_columns(columns).cell()] =
                    weights.get_odd_column_rank(columns);
            }
        }
        Self {
            backend,
            units,
            cell_ranks,
            colours,
            planes,
        }
    }

    /// Returns the weighted number of solutions in `unit`, which may be a part of one of the scheme's units.
    #[cfg(test)]
    pub fn count_unit(&self, unit: Unit) -> u128 {
        self.prepare(unit)
            .count_all(&mut WorkerMemory::default(), &Watch::new())
            .unwrap()
    }

    /// Selects the method for `unit`, and orders its column sets for that.
    fn prepare(&self, mut unit: Unit) -> Work<'_> {
        let rows = unit.row_sets[0];
        let is_suitable =
            |planes: &&Planes| self.colours.iter().any(|colour| planes.suit(colour, &rows));
        let planes = self.planes.as_ref().filter(is_suitable);
        if let Some(planes) = planes {
            planes.arrange(&mut unit.column_sets, self.units.board_size);
        }
        Work {
            split: self,
            unit,
            cell_ranks: &self.cell_ranks[rows.white.odd.size()],
            planes,
        }
    }
}

struct Work<'a> {
    split: &'a Split,
    unit: Unit,
    cell_ranks: &'a [Rank],
    /// If they suit a colour of this unit.
    planes: Option<&'a Planes>,
}

impl Work<'_> {
    fn sets_in_join(&self) -> usize {
        join::sets_at_a_time(self.cell_ranks.len())
    }

    /// The sets of even columns that are counted together.
    fn batches(&self) -> impl Iterator<Item = &[ColumnSet]> {
        let most = self
            .planes
            .map_or(self.sets_in_join(), |planes| planes.lanes);
        join::batches(&self.unit.column_sets, most)
    }

    fn count_all(&self, scratch: &mut WorkerMemory, watch: &Watch) -> Result<u128, Error> {
        self.batches()
            .map(|batch| self.count(batch, None, scratch, watch))
            .sum()
    }

    fn count(
        &self,
        even_columns: &[ColumnSet],
        only_trunk: Option<usize>,
        scratch: &mut WorkerMemory,
        watch: &Watch,
    ) -> Result<u128, Error> {
        match self.multiply(even_columns, only_trunk, scratch, watch) {
            // If a count was too large for the planes, the join's cells are wider.
            None | Some(Err(Error::Overflow)) => self.join(even_columns, &mut scratch.join, watch),
            Some(boards) => boards,
        }
    }

    /// The boards by way of the planes, if they suit a colour.
    fn multiply(
        &self,
        even_columns: &[ColumnSet],
        only_trunk: Option<usize>,
        scratch: &mut WorkerMemory,
        watch: &Watch,
    ) -> Option<Result<u128, Error>> {
        let product = Product {
            planes: self.planes?,
            colours: &self.split.colours,
            weights: &self.split.units.weights,
            row_sets: &self.unit.row_sets,
            even_columns,
            only_trunk,
            memory: scratch.planes.get_or_insert_default(),
            join_memory: &mut scratch.join,
            watch,
        };
        Some(self.split.backend.run(product))
    }

    /// The boards by way of the search alone.
    fn join(
        &self,
        even_columns: &[ColumnSet],
        scratch: &mut join::JoinMemory,
        watch: &Watch,
    ) -> Result<u128, Error> {
        let join = |even_columns| {
            self.split.backend.run(Join {
                colours: &self.split.colours,
                row_sets: &self.unit.row_sets,
                even_columns,
                cell_ranks: self.cell_ranks,
                scratch,
                watch,
            })
        };
        join::batches(even_columns, self.sets_in_join())
            .map(join)
            .sum()
    }
}

impl CountingEngine for Split {
    fn create_counter(&self) -> UnitCounter<'_> {
        let mut scratch = WorkerMemory::default();
        Box::new(move |index, watch| match self.units.get(index) {
            Some(unit) => self.prepare(unit).count_all(&mut scratch, watch),
            None => Ok(0),
        })
    }

    /// A unit of a large count takes too long, so this draws one batch of one, or even one trunk of that.
    fn create_sampler(&self) -> Sampler<'_> {
        const LONG_BATCHES_FROM: usize = 25;
        /// The ways to choose two or three of the five outer rows.
        const MAX_TRUNKS: usize = 10;
        let units = self.units.count();
        let mut scratch = WorkerMemory::default();
        Box::new(move |random, watch| {
            let Some(unit) = self.units.get(random.below(units as usize) as u64) else {
                return Ok(Sample::default());
            };
            let work = self.prepare(unit);
            let batches: Vec<_> = work.batches().collect();
            let is_long =
                work.planes.is_some() && self.units.weights.rows.open.size() >= LONG_BATCHES_FROM;
            let trunks = if is_long { MAX_TRUNKS } else { 1 };
            let only_trunk = is_long.then(|| random.below(trunks));
            let boards = work.count(
                batches[random.below(batches.len())],
                only_trunk,
                &mut scratch,
                watch,
            )?;
            Ok(Sample {
                has_work: boards > 0 || is_long,
                weight: units as f64 * (batches.len() * trunks) as f64,
            })
        })
    }
}
