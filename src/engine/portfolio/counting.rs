//! Counts the units of `fewest-1`.

use super::Walker;
use crate::board::OpenBoard;
use crate::engine::lanes;
use crate::scheme::fewest::{FewestUnits, place_random_queen};
use crate::scheme::prefix::sort_columns_by_domain;
use crate::search::{CountingEngine, Sample, Sampler, UnitCounter};
use crate::simd::Backend;
use crate::util::{Cancelled, Watch};

pub struct FewestCounter {
    pub units: FewestUnits,
    pub backend: Backend,
}

impl FewestCounter {
    fn count_board(&self, board: &OpenBoard, watch: &Watch) -> Result<u128, Cancelled> {
        Walker::new(sort_columns_by_domain(board), self.backend).count(watch)
    }
}

impl CountingEngine for FewestCounter {
    fn create_counter(&self) -> UnitCounter<'_> {
        Box::new(|unit, watch| Ok(self.count_board(&self.units.get_board(unit), watch)?))
    }

    fn create_sampler(&self) -> Sampler<'_> {
        Box::new(|random, watch| {
            let mut board = self.units.root.clone();
            let mut weight = 1.0;
            while board.size() > lanes::MAX_COLUMNS {
                let Some(choice_count) = place_random_queen(&mut board, random) else {
                    return Ok(Sample::default());
                };
                weight *= choice_count;
            }
            let has_work = self.count_board(&board, watch)? > 0;
            Ok(Sample { has_work, weight })
        })
    }
}
