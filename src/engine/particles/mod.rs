//! Estimates and uniform samples by sequential Monte Carlo. `docs/sampling.md` has the method.
//!
//! A *run* fills a population of partial boards, the *particles*, queen by queen. Its total is an unbiased
//! estimate of the number of solutions, and its solutions are a nearly uniform sample.
//!
//! Only arithmetic that IEEE 754 fixes and the functions of one version of `libm` are used, so a seed gives
//! the same run on every machine.

mod belief_guided;
mod exact_completion;
mod guided;
mod masks;
mod mean_field;
mod pilot;
mod rejection;
mod run;
#[cfg(test)]
mod tests;
mod weighted_popcount;

use belief_guided::BeliefGuided;
use guided::Guided;
use masks::Masks;
pub use pilot::{Pilot, PilotParams, PilotStatus};
pub use rejection::{MAX_RARITY, RejectionParams};
use run::{ParticleModel, Population};
pub use run::{RunRequest, RunResult};

use crate::board::{OpenBoard, Vacant};
use crate::simd::Backend;
use crate::util::{Cancelled, Random, Watch};

/// Up to this many queens left, a particle can afford to hold the free rows of every column.
const MAX_MASK_QUEENS: usize = 32;

/// One thread's population may take this much memory.
const MAX_BYTES: usize = 1 << 28;

/// Makes runs, and reuses the memory of their population.
pub type Runner<'a> = Box<dyn FnMut(RunRequest) -> Result<RunResult, Cancelled> + Send + 'a>;

trait RunnerFactory: Send + Sync {
    /// The open columns, in the order of a result's rows.
    fn columns(&self) -> &[u32];
    fn create_runner(&self) -> Runner<'_>;
    fn max_scale(&self) -> usize;
    fn min_sampling_scale(&self) -> usize;
}

/// Runs that fill the columns in a fixed order.
struct ByColumns<G>(G);

impl<G: ParticleModel> RunnerFactory for ByColumns<G> {
    fn columns(&self) -> &[u32] {
        self.0.columns()
    }

    fn create_runner(&self) -> Runner<'_> {
        let mut population = Population::new();
        Box::new(move |request| population.run(&self.0, request))
    }

    fn max_scale(&self) -> usize {
        (MAX_BYTES / run::bytes_per_scale(&self.0)).max(1)
    }

    /// The few pilot runs of a large board can miss its rare huge totals, and so suggest too small a scale.
    fn min_sampling_scale(&self) -> usize {
        match self.columns().len() {
            ..=64 => 1,
            column_count => 200 + column_count,
        }
    }
}

pub struct Particles(Box<dyn RunnerFactory>);

impl Particles {
    /// Above this board size, at most 128 queens may be unplaced.
    pub const MAX_SIDE: u32 = 1024;

    /// Cheap particles that share one heuristic. They suit an underconstrained board.
    pub fn light(board: &impl Vacant, backend: Backend, watch: &Watch) -> Result<Self, Cancelled> {
        let queen_count = board.columns().len();
        let open = || OpenBoard::of(board);
        Ok(match board.side() {
            _ if queen_count <= 16 => Self::by_columns(Masks::<u16, 16>::new(&open(), backend)),
            _ if queen_count <= MAX_MASK_QUEENS => {
                Self::by_columns(Masks::<u32, 32>::new(&open(), backend))
            }
            ..=64 => Self::by_columns(Guided::<1>::new(board, watch)?),
            65..=128 => Self::by_columns(Guided::<2>::new(board, watch)?),
            129..=256 => Self::by_columns(Guided::<4>::new(board, watch)?),
            257..=512 => Self::by_columns(Guided::<8>::new(board, watch)?),
            513..=Self::MAX_SIDE => Self::by_columns(Guided::<16>::new(board, watch)?),
            _ => Self::by_columns(Masks::<u128, 128>::new(&open(), backend)),
        })
    }

    /// Particles that also suit a highly constrained board. Each open line must have a free square, and the board
    /// size must be at most [`Self::MAX_SIDE`].
    pub fn belief_guided(board: &impl Vacant, watch: &Watch) -> Result<Self, Cancelled> {
        Ok(Self(match board.side() {
            ..=64 => Box::new(BeliefGuided::<2>::new(board, watch)?),
            65..=128 => Box::new(BeliefGuided::<4>::new(board, watch)?),
            129..=256 => Box::new(BeliefGuided::<8>::new(board, watch)?),
            _ => Box::new(BeliefGuided::<32>::new(board, watch)?),
        }))
    }

    fn by_columns(model: impl ParticleModel + 'static) -> Self {
        Self(Box::new(ByColumns(model)))
    }

    /// The open columns, in the order of a result's rows.
    pub fn columns(&self) -> &[u32] {
        self.0.columns()
    }

    pub fn create_runner(&self) -> Runner<'_> {
        self.0.create_runner()
    }

    /// The *scale* of a run is in proportion to its population.
    pub fn max_scale(&self) -> usize {
        self.0.max_scale()
    }

    pub fn min_sampling_scale(&self) -> usize {
        self.0.min_sampling_scale()
    }

    /// Makes one of the runs that find `solution`, which has the row of every column's queen.
    pub fn run_conditionally(
        &self,
        solution: &[u32],
        scale: usize,
        random: &mut Random,
        watch: &Watch,
    ) -> Result<RunResult, Cancelled> {
        let get_row = |&column: &u32| solution[column as usize];
        let rows: Vec<u32> = self.columns().iter().map(get_row).collect();
        self.create_runner()(RunRequest {
            scale,
            witness: Some(&rows),
            random,
            watch,
        })
    }
}
