//! A list as chunks of bytes, which the workers make and which come in order.

use std::sync::atomic::Ordering::Relaxed;

use super::Listing;
use super::maker::{Chunk, Maker, Task};
use crate::board::{OpenBoard, Problem};
use crate::engine::backtrack::{self, Weighed};
use crate::engine::fewest::{Harvest, Wish};
use crate::engine::portfolio::{self, Walker};
use crate::format::Pen;
use crate::scheme::prefix::{Prefix, Prefixes};
use crate::search::{Cost, Effort, Turns, Witness};
use crate::solver::choice::{self, Finder, Lister};
use crate::solver::{Solver, find};
use crate::types::{Engine, Error};
use crate::util::InOrder;

const PROGRESS_STEPS: u64 = 1 << 48;

/// A sparse branch may hold back this many boards at first, and later this many for each that has been given.
const FIRST_UNSORTED: u64 = 4_096;
const UNSORTED_PER_GIVEN: u64 = 4;

enum Stage {
    Unbegun,
    /// The search for the first board found this one. The others wait until it has been taken.
    AtFirst(Prefix),
    /// The tasks that have not been handed out.
    Running(Prefixes),
}

/// How a list with many columns begins.
enum Opening {
    First(Option<Witness>),
    All(Harvest),
}

pub struct Chunks {
    solver: Solver,
    problem: Problem,
    skips_to_first: bool,
    stage: Stage,
    made: InOrder<Maker>,
    weighed: Weighed,
    /// The list ends after this row of the first column.
    last_row: usize,
    limit: u64,
    given: u64,
}

impl Chunks {
    /// The problem goes by columns.
    pub fn new(
        solver: &Solver,
        problem: &Problem,
        lister: Lister,
        listing: Listing,
        pen: Option<Pen>,
    ) -> Result<Self, Error> {
        let walker = Walker::new(OpenBoard::new(problem), solver.backend()?);
        let columns = walker.open.size();
        // The first board of a class has its first queen in the upper half.
        let last_row = if listing.unique {
            columns.saturating_sub(1) / 2
        } else {
            columns
        };
        let weighed = Weighed::new(&walker.search, last_row);
        let fixed_rows = || problem.fixed_rows().iter().map(|&row| row as u8).collect();
        let maker = Maker {
            walker,
            engine: lister.engine,
            unique: listing.unique,
            pen: pen.map(|pen| (pen, fixed_rows())),
            most_unsorted: FIRST_UNSORTED.into(),
        };
        Ok(Self {
            made: InOrder::new(
                maker,
                solver.crew_for(lister.engine, problem)?,
                &solver.watch,
            ),
            solver: solver.clone(),
            problem: problem.clone(),
            skips_to_first: lister.skips_to_first,
            stage: Stage::Unbegun,
            weighed,
            last_row,
            limit: listing.limit.unwrap_or(u64::MAX),
            given: 0,
        })
    }

    pub fn open(&self) -> &OpenBoard {
        &self.made.producer().walker.open
    }

    /// No chunk is empty.
    pub fn next(&mut self) -> Result<Option<Chunk>, Error> {
        while self.given < self.limit
            && let Some((mut chunk, done)) = self.next_made()?
        {
            chunk.truncate(self.limit - self.given);
            self.given += chunk.boards() as u64;
            let search = &self.made.producer().walker.search;
            let share = done.map_or(0.0, |done| self.weighed.share_after(search, &done));
            self.report(share.max(self.given as f64 / self.limit as f64));
            if chunk.boards() > 0 {
                return Ok(Some(chunk));
            }
        }
        self.report(1.0);
        Ok(None)
    }

    fn report(&self, share: f64) {
        self.solver
            .watch
            .advance_to((share * PROGRESS_STEPS as f64) as u64);
        self.solver.watch.set_boards(self.given);
    }

    fn next_made(&mut self) -> Result<Option<(Chunk, Option<Prefix>)>, Error> {
        match &self.stage {
            Stage::Unbegun => self.begin()?,
            Stage::AtFirst(first) => self.go_on_after(&first.clone()),
            Stage::Running(_) => {}
        }
        let unsorted = FIRST_UNSORTED
            .max(UNSORTED_PER_GIVEN * self.given)
            .min(choice::FEW_BOARDS);
        let wanted = (self.limit - self.given).saturating_add(1);
        self.made
            .producer()
            .most_unsorted
            .store(unsorted.min(wanted), Relaxed);

        let is_wanted = |prefix: &Prefix| {
            prefix
                .first()
                .is_none_or(|&row| usize::from(row) <= self.last_row)
        };
        let more = |maker: &Maker| {
            let Stage::Running(prefixes) = &mut self.stage else {
                return None;
            };
            prefixes
                .next(&maker.walker.search, &self.solver.watch)
                .filter(is_wanted)
                .map(Task::under)
        };
        Ok(self.made.next(more)?)
    }

    fn begin(&mut self) -> Result<(), Error> {
        self.solver.watch.start(PROGRESS_STEPS, 0);
        self.run_under(Vec::new());
        if !self.skips_to_first {
            if !self.solver.is_hopeless(&self.problem)? {
                self.run_under(vec![Prefix::new()]);
            }
            return Ok(());
        }
        let open = self.open();
        let finder = choice::finder_for_first(Engine::Auto, &self.problem)?;
        let wants_all = !self.problem.is_empty() && self.limit > 1;
        let opening = async |effort| Opening::of(open, finder, wants_all, &effort).await;
        match self.solver.finish(self.made.crew(), opening)? {
            Opening::First(None) => {}
            Opening::First(Some(first)) => {
                let first = open.open_rows(&first);
                self.made.put_first(vec![Task::Write(first.clone())]);
                self.stage = Stage::AtFirst(first);
            }
            Opening::All(harvest) => self.made.put_first(Task::to_write(&harvest, open.size())),
        }
        Ok(())
    }

    fn go_on_after(&mut self, first: &[u8]) {
        let Maker { walker, engine, .. } = self.made.producer();
        if *engine == Engine::Fewest {
            let branches = walker.sparse_after(first, 0);
            self.made
                .put_first(branches.into_iter().map(Task::Search).collect());
            self.run_under(Vec::new());
        } else {
            self.run_under(walker.search.after(first, 0));
        }
    }

    fn run_under(&mut self, roots: Vec<Prefix>) {
        let depth = backtrack::ordered_depth(self.open().size());
        self.stage = Stage::Running(Prefixes::new(roots, depth));
    }
}

impl Opening {
    /// If the solutions are few, all may be found sooner than the first can be told from the others.
    async fn of(open: &OpenBoard, finder: Finder, wants_all: bool, effort: &Effort) -> Self {
        let mut turns = Turns::new(effort);
        turns.enter(1, async |effort| {
            Some(Self::First(find::search(finder, open, &effort).await))
        });
        if wants_all {
            turns.enter(2, async |effort| {
                let wish = Wish {
                    enough: choice::FEW_BOARDS,
                    cheap: Cost(0),
                    keeps_boards: true,
                };
                let harvest = portfolio::all(open, wish, &effort).await;
                harvest.is_complete.then_some(Self::All(harvest))
            });
        }
        turns
            .winner()
            .await
            .expect("the search for the first board always answers")
    }
}
