//! Counts the units of `prefix-1` and `prefix-2` by backtracking.

use super::Backtrack;
use crate::scheme::prefix::{PrefixTree, PrefixUnits};
use crate::search::{CountingEngine, Sample, Sampler, UnitCounter};
use crate::util::Cancelled;

/// A sample for a forecast is a random prefix with this many columns left: some milliseconds at most.
const SAMPLED_COLUMN_COUNT: usize = 14;

pub struct PrefixCounter {
    units: PrefixUnits,
    search: Backtrack,
}

impl PrefixCounter {
    pub fn new(units: PrefixUnits) -> Self {
        Self {
            search: Backtrack::new(&units.board),
            units,
        }
    }
}

impl CountingEngine for PrefixCounter {
    fn create_counter(&self) -> UnitCounter<'_> {
        Box::new(|unit, watch| {
            let (weight, prefixes) = self.units.get(unit, watch);
            let solution_count: Result<u128, Cancelled> = prefixes
                .map(|prefix| self.search.count(&prefix, watch))
                .sum();
            watch.check()?;
            Ok(u128::from(weight) * solution_count?)
        })
    }

    fn create_sampler(&self) -> Sampler<'_> {
        let prefixes = &self.units.prefixes;
        Box::new(|random, watch| {
            let Some((_, prefix)) = prefixes.get(random.below(prefixes.len())) else {
                return Ok(Sample::default());
            };
            let mut prefix = prefix.clone();
            let mut weight = prefixes.len() as f64;
            while prefix.len() + SAMPLED_COLUMN_COUNT < self.search.column_count() {
                let Some(choice_count) = self.search.extend_at_random(&mut prefix, random) else {
                    return Ok(Sample::default());
                };
                weight *= choice_count as f64;
            }
            let has_work = self.search.count(&prefix, watch)? > 0;
            Ok(Sample { has_work, weight })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{OpenBoard, Problem};
    use crate::util::Watch;

    #[test]
    fn prefix2_subtotals_sum_to_prefix1_subtotal() {
        // On a small board, the two schemes have the same units.
        let problem = Problem::new(21);
        let [whole, subdivided] = [false, true].map(|is_subdivided| {
            PrefixCounter::new(PrefixUnits::new(
                &problem,
                &OpenBoard::new(&problem),
                is_subdivided,
            ))
        });
        let share_count = subdivided.units.units_per_prefix as u64;
        assert!(share_count > 1);
        let count_unit =
            |engine: &PrefixCounter, unit| engine.create_counter()(unit, &Watch::new()).unwrap();
        let prefix = whole.units.count() - 1;
        let shares: Vec<u128> = (0..share_count)
            .map(|share| count_unit(&subdivided, share_count * prefix + share))
            .collect();
        assert!(!shares.contains(&0));
        assert_eq!(shares.iter().sum::<u128>(), count_unit(&whole, prefix));
    }
}
