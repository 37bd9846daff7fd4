//! Which engine does which job. Every threshold between engines is here, with its reason.
//!
//! No threshold decides between an answer and a stall: where the better engine can't be foreseen,
//! the candidates [take turns](crate::engine::portfolio).

use crate::board::{OpenBoard, Problem};
use crate::engine::backtrack::Backtrack;
use crate::engine::particles::Particles;
use crate::engine::split::Method;
use crate::engine::textbook::Textbook;
use crate::engine::triangles;
use crate::scheme::prefix::{self, PrefixTree, PrefixUnits};
use crate::scheme::split::SplitUnits;
use crate::search::Cost;
use crate::types::{Engine, Error, Job, Scheme, limits};
use crate::util::Random;

/// With at most this many queens left, any job is over before another thread could wake, or before
/// a quick proof of "no solution" could save anything.
const TINY: u32 = 10;

/// Up to this many queens left, the first board comes at once, so solving gives that one.
const FIRST_IS_INSTANT: u32 = 20;

/// Up to this side, backtracking has an empty board's first solution before `triangles` is set up.
const BACKTRACKING_WINS: u32 = 17;

/// With fewer queens than this, a count is over before the split's tables are built.
const SPLIT_PAYS_FROM: usize = 11;

/// The lanes beat plain backtracking from this many queens left, unless those are scattered over a
/// board above this side, where few squares are free.
const LANES_PAY_FROM: u32 = 11;
const LANES_PAY_UP_TO_SIDE: u32 = 64;

/// A unit of `prefix-1` with more states takes over a second, which is too long between saves.
const LONGEST_UNIT: f64 = 2e8;

impl Engine {
    /// Whether it can do the job on an empty board.
    pub fn can(self, job: Job) -> bool {
        match self {
            Self::Auto | Self::Textbook | Self::Backtrack | Self::Fewest => true,
            Self::Split => job == Job::Count,
            Self::Lanes => job == Job::List,
            Self::Triangles => matches!(job, Job::Solve | Job::First),
            Self::Construct | Self::Repair => job == Job::Solve,
        }
    }

    /// Whether its speed depends on the [kernel](crate::Kernel).
    pub fn uses_kernel(self) -> bool {
        matches!(
            self,
            Self::Auto | Self::Split | Self::Lanes | Self::Triangles | Self::Fewest
        )
    }

    /// Whether it works on several threads.
    pub fn uses_threads(self) -> bool {
        !matches!(self, Self::Textbook | Self::Construct | Self::Repair)
    }
}

impl Job {
    /// The engines that are worth comparing on an empty board, the fastest first.
    pub fn engines(self) -> &'static [Engine] {
        match self {
            Self::Solve => &[Engine::Construct, Engine::Repair],
            Self::First => &[Engine::Triangles, Engine::Backtrack, Engine::Textbook],
            Self::Count => &[Engine::Split, Engine::Backtrack, Engine::Textbook],
            Self::List => &[Engine::Lanes, Engine::Backtrack, Engine::Textbook],
        }
    }
}

/// How one board is found.
#[derive(Clone, Copy)]
pub enum Finder {
    Formula,
    /// These two begin with local search. On a partial board, they and the next give all engines turns.
    Any,
    Seeded(u64),
    First,
    Textbook,
    Backtrack,
    AnyByFewest,
    FirstByFewest,
    Triangles,
}

impl Finder {
    /// Whether it has no rival that would see that a board is hopeless.
    pub fn is_alone(self) -> bool {
        !matches!(self, Self::Any | Self::Seeded(_) | Self::First)
    }

    pub fn seed(self) -> u64 {
        if let Self::Seeded(seed) = self {
            seed
        } else {
            0
        }
    }
}

pub fn finder_for_any(engine: Engine, problem: &Problem) -> Result<Finder, Error> {
    admit(engine, Job::Solve, problem)?;
    match engine {
        Engine::Auto if problem.is_empty() && problem.side() <= limits::SOLVE_GIVES_FIRST => {
            finder_for_first(engine, problem)
        }
        Engine::Auto | Engine::Construct if problem.is_empty() => Ok(Finder::Formula),
        Engine::Construct => Err(cannot(engine, "work round fixed queens or blocked squares")),
        Engine::Auto if problem.queens_left() <= FIRST_IS_INSTANT => {
            finder_for_first(engine, problem)
        }
        Engine::Auto | Engine::Repair => limits::RANDOM.admit(problem.side()).map(|_| Finder::Any),
        Engine::Fewest => limits::FIRST
            .admit(problem.queens_left())
            .map(|_| Finder::AnyByFewest),
        _ => finder_for_first(engine, problem),
    }
}

pub fn finder_for_seed(engine: Engine, problem: &Problem, seed: u64) -> Result<Finder, Error> {
    limits::RANDOM.admit(problem.side())?;
    match engine {
        Engine::Auto | Engine::Repair => Ok(Finder::Seeded(seed)),
        _ => Err(cannot(engine, "take a seed")),
    }
}

/// Greedy placement mends a roomy board with few swaps. On any other, more swaps would only delay what follows.
pub fn greedy_swaps(problem: &Problem) -> usize {
    const SWAPS_PER_QUEEN: usize = 2_000;
    let queens = problem.queens_left() as usize;
    if problem.is_empty() {
        usize::MAX
    } else {
        SWAPS_PER_QUEEN * queens.min(OpenBoard::CAPACITY as usize) + queens
    }
}

/// With no exact search to follow, annealing gives up after some seconds, or longer on a huge board.
pub fn patience_of_annealing(queens_left: u32) -> Cost {
    Cost::millis(3_000).max(Cost::micros(200) * queens_left as usize)
}

pub fn finder_for_first(engine: Engine, problem: &Problem) -> Result<Finder, Error> {
    admit(engine, Job::First, problem)?;
    let queens = limits::FIRST.admit(problem.queens_left())?;
    Ok(match engine {
        Engine::Textbook => Finder::Textbook,
        Engine::Backtrack => Finder::Backtrack,
        Engine::Fewest => Finder::FirstByFewest,
        Engine::Triangles => Finder::Triangles,
        // An empty board always has the greedy start that the triangles need.
        _ if problem.is_empty() && queens > BACKTRACKING_WINS => Finder::Triangles,
        _ => Finder::First,
    })
}

pub struct Lister {
    pub engine: Engine,
    /// Backtracking can take long to reach the first board, so the search for that one goes ahead.
    pub skips_to_first: bool,
}

pub fn lister(engine: Engine, problem: &Problem) -> Result<Lister, Error> {
    let queens = limits::LIST.admit(problem.queens_left())?;
    admit(engine, Job::List, problem)?;
    let skips_to_first =
        matches!(engine, Engine::Auto | Engine::Fewest) && queens > BACKTRACKING_WINS;
    let engine = match engine {
        Engine::Auto if queens > BACKTRACKING_WINS && !problem.is_empty() => Engine::Fewest,
        Engine::Auto if queens >= LANES_PAY_FROM && problem.side() <= LANES_PAY_UP_TO_SIDE => {
            Engine::Lanes
        }
        Engine::Auto => Engine::Backtrack,
        named => named,
    };
    Ok(Lister {
        engine,
        skips_to_first,
    })
}

/// The engine of a count. Stored work names it, so the same board must get the same one everywhere.
pub fn counter(
    engine: Engine,
    scheme: Option<Scheme>,
    problem: &Problem,
    open: &OpenBoard,
) -> Result<Engine, Error> {
    let chosen = match (engine, scheme) {
        (Engine::Auto, Some(scheme)) => scheme.engine(),
        (Engine::Auto, None) if split_pays(problem, open) => Engine::Split,
        (Engine::Auto, None) if problem.queens_left() >= LANES_PAY_FROM => Engine::Fewest,
        (Engine::Auto, None) => Engine::Backtrack,
        (_, Some(scheme)) if scheme.engine() != engine => {
            return Err(Error::SchemeOfOtherEngine { scheme, engine });
        }
        _ => engine,
    };
    admit(chosen, Job::Count, problem).map(|()| chosen)
}

/// Returns the scheme by which `engine`, a result of [`counter`], counts if none is named.
pub fn select_scheme(engine: Engine, problem: &Problem, open: &OpenBoard) -> Scheme {
    match engine {
        Engine::Split => select_split_scheme(open),
        Engine::Backtrack => select_prefix_scheme(problem, open),
        Engine::Fewest => Scheme::Fewest1,
        Engine::Textbook => Scheme::Textbook1,
        Engine::Auto | Engine::Lanes | Engine::Triangles | Engine::Construct | Engine::Repair => {
            unreachable!("the {engine} engine is never selected for a count")
        }
    }
}

/// Planes need many placements on the same rows and columns, and so many queens with many free squares.
fn select_split_scheme(open: &OpenBoard) -> Scheme {
    const PLANES_PAY_FROM: usize = 16;
    const LEAST_FREE_PERCENT: usize = 93;
    let queens = open.size();
    let free = open.free_squares();
    let is_roomy = queens >= PLANES_PAY_FROM && 100 * free >= LEAST_FREE_PERCENT * queens.pow(2);
    if is_roomy {
        Scheme::Split2
    } else {
        Scheme::Split1
    }
}

/// Most heads of a colour with over half the queens have no tail, and the search drops those sooner. On
/// a large board the planes are full enough to win with one queen more.
pub fn select_split_method(uses_planes: bool, queen_count: usize) -> Method {
    const FULL_PLANES_FROM: usize = 21;
    if uses_planes {
        Method::planes_up_to(queen_count / 2 + usize::from(queen_count >= FULL_PLANES_FROM))
    } else {
        Method::SEARCH
    }
}

fn select_prefix_scheme(problem: &Problem, open: &OpenBoard) -> Scheme {
    /// Even an empty board of this size has short units, so smaller counts skip the estimate.
    const ALWAYS_SHORT: usize = 18;
    let is_long = open.size() > ALWAYS_SHORT
        && PrefixUnits::new(problem, open, false).estimate_states_per_prefix() > LONGEST_UNIT;
    if is_long {
        Scheme::Prefix2
    } else {
        Scheme::Prefix1
    }
}

/// Whether a count looks for one solution first, as a board with none is refuted far sooner than it is counted.
pub fn searches_before_count(engine: Engine, problem: &Problem) -> bool {
    engine == Engine::Auto && problem.queens_left() > BACKTRACKING_WINS && !problem.is_empty()
}

/// Whether an estimate or a sample can be made by particles.
pub fn admit_to_particles(
    engine: Engine,
    problem: &Problem,
    job: &'static str,
) -> Result<(), Error> {
    let limit = if problem.side() <= Particles::MAX_SIDE || problem.is_empty() {
        limits::SAMPLE
    } else {
        limits::SAMPLE_SCATTERED
    };
    limit.admit(problem.queens_left())?;
    if engine == Engine::Auto {
        Ok(())
    } else {
        Err(cannot(engine, job))
    }
}

/// Whether all boards can be listed in about a second, as for N = 16, and so be sampled exactly.
pub fn is_quick_to_list(problem: &Problem) -> bool {
    const MOST_STATES: f64 = 5e8;
    let states =
        || Backtrack::new(&OpenBoard::new(problem)).estimate_states(&[], 2000, &mut Random::new(0));
    // With more queens, random descents all die early, and say nothing of the rest.
    problem.queens_left() <= TINY
        || (problem.queens_left() <= FIRST_IS_INSTANT && states() <= MOST_STATES)
}

/// The most solutions that the exact search holds for a list. They take up to 128 MB.
pub const FEW_BOARDS: u64 = 1 << 20;

pub fn pays_to_share(engine: Engine, problem: &Problem) -> bool {
    engine != Engine::Textbook && problem.queens_left() > TINY
}

pub fn pays_to_match(problem: &Problem) -> bool {
    problem.queens_left() > TINY
}

/// The split visits every row set and table however few squares are free, so a search wins on
/// a board that leaves it little to search. The prices are fitted to timings of both.
fn split_pays(problem: &Problem, open: &OpenBoard) -> bool {
    const NANOSECONDS_PER_STATE: f64 = 3.0;
    let queens = open.size();
    if problem.side() > SplitUnits::MAX_BOARD_SIZE || queens < SPLIT_PAYS_FROM {
        return false;
    }
    let tables = (1_u64 << (3 * queens / 2)) / queens as u64;
    let nanoseconds_per_table = (1 << (problem.side() / 2)) / 32 + 50;
    problem.is_empty()
        || ((tables * nanoseconds_per_table) as f64)
            < NANOSECONDS_PER_STATE * prefix::estimate_states(open)
}

pub fn admit(engine: Engine, job: Job, problem: &Problem) -> Result<(), Error> {
    let refusal = match (engine, job) {
        (_, Job::Solve) if !engine.can(job) => "find one board",
        (_, Job::First) if !engine.can(job) => "find the first board",
        (_, Job::Count) if !engine.can(job) => "count",
        (_, Job::List) if !engine.can(job) => "list boards",
        (Engine::Split, _) if problem.side() > SplitUnits::MAX_BOARD_SIZE => {
            "count on a board with a side over 32"
        }
        (Engine::Triangles, _) if problem.side() > triangles::MAX_SIDE => {
            "take a board with a side over 128"
        }
        (Engine::Textbook, _) if problem.side() > Textbook::MAX_SIDE => {
            "take a board with a side over 128"
        }
        _ => return Ok(()),
    };
    Err(cannot(engine, refusal))
}

pub fn cannot(engine: Engine, job: &'static str) -> Error {
    Error::EngineCannot { engine, job }
}
