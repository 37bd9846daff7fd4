//! The units and pieces of one count, and the engine that counts them on the CPU.

use std::sync::Arc;

use crate::board::{OpenBoard, Problem};
use crate::engine::backtrack::PrefixCounter;
use crate::engine::portfolio::{self, FewestCounter};
use crate::engine::split::Split;
use crate::engine::textbook::Textbook;
use crate::scheme::fewest::FewestUnits;
use crate::scheme::prefix::PrefixUnits;
use crate::scheme::split::SplitUnits;
use crate::scheme::textbook::TextbookUnits;
use crate::scheme::{Pieces, UnitKind};
use crate::search::CountingEngine;
use crate::solver::{Solver, choice};
use crate::types::{Engine, Error, Kernel, Scheme, limits};

pub struct Plan {
    pub scheme: Scheme,
    pub kernel: Kernel,
    pub pieces: Pieces,
    pub engine: Box<dyn CountingEngine>,
    /// The units, if a GPU can count by this scheme.
    pub gpu_units: Option<Arc<SplitUnits>>,
    /// Whether every subtotal is known to be 0.
    pub is_hopeless: bool,
}

impl Plan {
    pub fn new(solver: &Solver, problem: &Problem) -> Result<Self, Error> {
        Self::create(solver, problem, false)
    }

    /// A plan for the same subtotals as `scheme` has, by the other method if the scheme has two.
    pub fn for_audit(solver: &Solver, problem: &Problem, scheme: Scheme) -> Result<Self, Error> {
        Self::create(&solver.clone().scheme(scheme), problem, true)
    }

    /// Returns the scheme that a count gets if none is named.
    pub fn get_default_scheme(problem: &Problem) -> Result<Scheme, Error> {
        limits::COUNT.admit(problem.queens_left())?;
        let open = OpenBoard::new(problem);
        let engine = choice::counter(Engine::Auto, None, problem, &open)?;
        Ok(choice::select_scheme(engine, problem, &open))
    }

    fn create(solver: &Solver, problem: &Problem, uses_other_method: bool) -> Result<Self, Error> {
        limits::COUNT.admit(problem.queens_left())?;
        let backend = solver.backend()?;
        let open = OpenBoard::new(problem);
        let engine = choice::counter(solver.engine, solver.scheme, problem, &open)?;
        let scheme = solver
            .scheme
            .unwrap_or_else(|| choice::select_scheme(engine, problem, &open));
        let properties = scheme.get_properties(open.size());
        let mut gpu_units = None;
        let (unit_count, counting_engine): (_, Box<dyn CountingEngine>) = match properties.unit_kind
        {
            UnitKind::Split {
                slicing,
                uses_planes,
            } => {
                let units = Arc::new(SplitUnits::new(problem, &open, slicing));
                gpu_units = Some(Arc::clone(&units));
                let method = choice::select_split_method(uses_planes, open.size());
                let method = if uses_other_method {
                    method.opposite()
                } else {
                    method
                };
                (units.count(), Box::new(Split::new(units, backend, method)))
            }
            UnitKind::Prefix { is_subdivided } => {
                let units = PrefixUnits::new(problem, &open, is_subdivided);
                (units.count(), Box::new(PrefixCounter::new(units)))
            }
            UnitKind::Fewest => {
                let units = FewestUnits::new(&open, &solver.watch)?;
                (units.count(), Box::new(FewestCounter { units, backend }))
            }
            UnitKind::Textbook => {
                let units = TextbookUnits {
                    board_size: problem.side() as usize,
                };
                (units.count(), Box::new(Textbook::new(problem)))
            }
        };
        let kernel = if engine.uses_kernel() {
            solver.chosen_kernel()
        } else {
            Kernel::Portable
        };
        let is_hopeless = if choice::searches_before_count(solver.engine, problem) {
            let any = async |effort| portfolio::any(&open, &effort).await;
            solver.finish(&solver.crew()?, any)?.is_none()
        } else {
            solver.is_hopeless(problem)?
        };
        Ok(Self {
            scheme,
            kernel,
            pieces: Pieces::new(unit_count, properties.units_per_piece),
            engine: counting_engine,
            gpu_units,
            is_hopeless,
        })
    }
}
