//! The check of a count modulo 8, which also gives the number of unique boards.
//!
//! No board beyond N = 1 is its own mirror image, so by Burnside's lemma
//! `8 × unique = all + half-turn boards + 2 × quarter-turn boards`.

use std::time::Instant;

use super::Count;
use crate::board::Problem;
use crate::engine::symmetric::{self, Turn};
use crate::storage::Making;
use crate::types::Error;
use crate::util::{Crew, Watch};

/// The finished count, unless it is of an empty board and fails the check.
pub fn checked(
    problem: &Problem,
    boards: u128,
    making: Making,
    crew: &Crew,
    watch: &Watch,
) -> Result<Count, Error> {
    let Making {
        scheme,
        kernel,
        threads,
        devices,
        recounted_unit_count,
        elapsed,
        ..
    } = making;
    let start = Instant::now();
    let kept_by = |turn| -> Result<u128, Error> {
        let count = |threads| symmetric::count(problem.side(), turn, threads, watch);
        Ok(crew.install(count)?)
    };
    let [unique, half_turn, quarter_turn] = match problem.side() {
        _ if !problem.is_empty() => [None; 3],
        0 | 1 => [Some(boards); 3],
        _ => {
            let half_turn = kept_by(Turn::Half)?;
            let quarter_turn = kept_by(Turn::Quarter)?;
            match boards.checked_add(half_turn + 2 * quarter_turn) {
                Some(sum) if sum % 8 == 0 => [sum / 8, half_turn, quarter_turn].map(Some),
                _ => {
                    let evidence = format!(
                        "the count {boards} is WRONG, as it fails its check modulo 8 against the symmetric \
                         boards ({half_turn} and {quarter_turn})"
                    );
                    return Err(Error::WrongCount { evidence });
                }
            }
        }
    };
    let elapsed = elapsed.saturating_add(start.elapsed());
    Ok(Count {
        boards,
        unique,
        half_turn,
        quarter_turn,
        engine: scheme.engine(),
        kernel,
        threads,
        devices,
        recounted_unit_count,
        elapsed,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::{Kernel, Scheme};

    #[test]
    fn a_count_that_is_off_by_less_than_eight_fails() {
        let making = Making {
            scheme: Scheme::Split1,
            pieces: 2,
            kernel: Kernel::Portable,
            threads: 1,
            devices: &[],
            recounted_unit_count: 0,
            elapsed: Default::default(),
        };
        let check = |boards| {
            checked(
                &Problem::new(12),
                boards,
                making,
                &crate::util::Workers::new(1).crew().unwrap(),
                &Watch::new(),
            )
        };
        let count = check(14_200).unwrap();
        assert_eq!(
            [count.unique, count.half_turn, count.quarter_turn],
            [1787, 80, 8].map(Some)
        );
        for error in 1..8 {
            assert!(matches!(
                check(14_200 + error),
                Err(Error::WrongCount { .. })
            ));
        }
    }
}
