//! A long count audits itself, as the check modulo 8 misses most faults.

use std::time::Duration;

use super::devices::{Gpus, intern_device_names};
use super::pieces;
use super::plan::Plan;
use super::queue::PieceQueue;
use crate::storage::{PieceResult, PieceResults, Subtotal};
use crate::types::{Engine, Error, Kernel};
use crate::util::{Crew, Random, Watch};

/// A count that ran for longer is audited, for this share of its time.
pub const LONG_COUNT: Duration = Duration::from_secs(60);
const SHARE: f64 = 0.009;

/// Pieces that were recomputed with one kernel, and agreed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audited {
    /// How many.
    pub pieces: usize,
    /// The kernel that recomputed them.
    pub kernel: Kernel,
    /// Whether it is another than the one that first counted them.
    pub other_kernel: bool,
    /// Whether bit planes and the search took each other's places, as only the `split` engine can do.
    pub other_method: bool,
    /// The names of the GPUs that recomputed them, and `"cpu"` if the pool did. The other fields describe the pool.
    pub devices: &'static [String],
}

impl Audited {
    pub(super) fn new(results: &PieceResults, auditor: &Plan, maker: Kernel) -> Self {
        let other_method = auditor.scheme.engine() == Engine::Split;
        Self {
            pieces: results.len(),
            devices: intern_device_names(results.values().map(PieceResult::get_device_name)),
            kernel: auditor.kernel,
            other_kernel: auditor.kernel != maker,
            other_method,
        }
    }
}

/// A piece whose subtotal was not confirmed.
pub struct Mismatch {
    pub piece: u64,
    first: u128,
    recomputed: u128,
}

impl Mismatch {
    /// `source` gave the first subtotal.
    pub fn error(self, source: &str) -> Error {
        let Self {
            piece,
            first,
            recomputed,
        } = self;
        let evidence = format!(
            "the audit FAILED: {source} gives piece {piece} as {first}, but it is {recomputed}"
        );
        Error::WrongCount { evidence }
    }
}

/// Recomputes `pieces` for at most `timeout`. Returns those that agree with `get_subtotal`, or one that does not.
pub fn recompute(
    auditor: &Plan,
    pieces: &[u64],
    get_subtotal: impl Fn(u64) -> Subtotal,
    timeout: Option<Duration>,
    crew: &Crew,
    gpus: &Gpus,
    watch: &Watch,
) -> Result<Result<PieceResults, Mismatch>, Error> {
    let mut results = PieceResults::new();
    let mut count = |watch: &Watch| {
        let queue = PieceQueue::new(auditor.pieces, pieces.to_vec(), PieceResults::new(), watch);
        let outcome = pieces::count(auditor, &queue, crew, gpus, || ());
        results = queue.into_results();
        outcome
    };
    match timeout {
        Some(timeout) => _ = watch.for_at_most(timeout, count)?,
        None => count(watch)?,
    }
    let mismatch = results
        .iter()
        .find(|&(&piece, result)| get_subtotal(piece) != result.subtotal);
    Ok(match mismatch {
        Some((&piece, result)) => Err(Mismatch {
            piece,
            first: get_subtotal(piece).0,
            recomputed: result.subtotal.0,
        }),
        None => Ok(results),
    })
}

/// Recomputes as many pieces as the share of `elapsed` allows, and fails if one differs.
pub fn run(
    auditor: &Plan,
    results: &PieceResults,
    elapsed: Duration,
    crew: &Crew,
    watch: &Watch,
) -> Result<Audited, Error> {
    let mut drawn: Vec<u64> = results.keys().copied().collect();
    // The same subtotals get the same draw, so running the count again does not get a bad one through.
    Random::new(Subtotal::sum(results.values().map(|result| result.subtotal)) as u64)
        .shuffle(&mut drawn);
    let time = Some(elapsed.mul_f64(SHARE));
    match recompute(
        auditor,
        &drawn,
        |piece| results[&piece].subtotal,
        time,
        crew,
        &Gpus::default(),
        watch,
    )? {
        Ok(recomputed) => Ok(Audited::new(&recomputed, auditor, auditor.kernel)),
        Err(mismatch) => Err(mismatch.error("the count")),
    }
}
