//! Solutions that have been checked.

use std::ops::Deref;

use crate::board::OpenBoard;
use crate::util::Mask;

/// The true row of each open column's queen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witness(Vec<u32>);

impl Witness {
    /// Later answers rest on a witness, so a search that is at fault must stop here and not mislead them.
    pub fn checked(open: &OpenBoard, rows: Vec<u32>) -> Self {
        assert!(
            solves(open, &rows),
            "a search gave {rows:?}, which is no solution"
        );
        Self(rows)
    }

    pub fn into_rows(self) -> Vec<u32> {
        self.0
    }
}

impl Deref for Witness {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

fn solves(open: &OpenBoard, rows: &[u32]) -> bool {
    let is_free =
        |(free, row): (&u128, &u32)| open.rows.binary_search(row).is_ok_and(|row| free.has(row));
    let lines_differ = |slope: i64| {
        let line = |(&column, &row): (&u32, &u32)| i64::from(row) + slope * i64::from(column);
        let mut lines: Vec<i64> = open.columns.iter().zip(rows).map(line).collect();
        lines.sort_unstable();
        lines.is_sorted_by(|one, next| one < next)
    };
    rows.len() == open.size()
        && open.free.iter().zip(rows).all(is_free)
        && [-1, 0, 1].into_iter().all(lines_differ)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;
    use crate::types::Square;

    #[test]
    fn only_a_solution_passes() {
        let open = OpenBoard::new(&Problem::new(4).with_blocked([Square::new(2, 0)]).unwrap());
        assert!(solves(&open, &[1, 3, 0, 2]));
        for rows in [
            &[2, 0, 3, 1][..],
            &[1, 3, 0],
            &[1, 3, 1, 2],
            &[0, 2, 3, 1],
            &[1, 3, 0, 4],
        ] {
            assert!(!solves(&open, rows), "{rows:?}");
        }
    }
}
