//! Counts the boards that a rotation leaves unchanged. They give the number of unique boards, and a
//! check on any count, so this shares no code with the engines that count.

use crate::util::{Cancelled, Mask, Watch, map_on};

/// Levels of the search that are spread over the pool.
const PARALLEL_LEVELS: u32 = 2;

#[derive(Clone, Copy)]
pub enum Turn {
    Half,
    Quarter,
}

/// The lines that some queens stand on.
#[derive(Clone, Copy, Default)]
struct Taken {
    rows: u64,
    columns: u64,
    rising: u64,
    falling: u64,
}

impl Taken {
    fn by(row: usize, column: usize, side: usize) -> Self {
        let [rows, columns, rising, falling] =
            [row, column, row + column, row + side - 1 - column].map(u64::single);
        Self {
            rows,
            columns,
            rising,
            falling,
        }
    }

    fn with(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
        }
    }
}

struct Orbits<'a> {
    side: usize,
    /// By column and row, the lines of a queen together with its images.
    orbits: Vec<[Taken; 32]>,
    /// For each column, the rows whose queen is safe from its own images.
    usable: Vec<u64>,
    watch: &'a Watch,
}

/// The side is from 2 to 32. With more than one thread, it runs on the current pool.
pub fn count(side: u32, turn: Turn, threads: usize, watch: &Watch) -> Result<u128, Cancelled> {
    let side = side as usize;
    let mut search = Orbits {
        side,
        orbits: vec![[Taken::default(); _]; side],
        usable: vec![0; side],
        watch,
    };
    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let far_row = side - 1 - row;
        let far_column = side - 1 - column;
        let images = [
            (row, column),
            (far_row, far_column),
            (column, far_row),
            (far_column, row),
        ];
        let images = &images[..if let Turn::Half = turn { 2 } else { 4 }];
        let orbit = images
            .iter()
            .map(|&(r, c)| Taken::by(r, c, side))
            .fold(Taken::default(), Taken::with);
        search.orbits[column][row] = orbit;
        if [orbit.rows, orbit.columns, orbit.rising, orbit.falling]
            .iter()
            .all(|lines| lines.size() == images.len())
        {
            search.usable[column] |= 1 << row;
        }
    }
    // An odd board has a queen that is its own image, in the centre.
    let start = if side % 2 == 1 {
        Taken::by(side / 2, side / 2, side)
    } else {
        Taken::default()
    };
    // Mirroring pairs these boards off, so the first column needs only its upper half.
    search.usable[side / 2 - 1] &= u64::below(side / 2);
    let boards = 2 * map_on(threads, search.starts(start), |start| search.count(start))
        .iter()
        .sum::<u64>();
    watch.check().map(|()| u128::from(boards))
}

impl Orbits<'_> {
    /// The most central empty column, and its free rows.
    #[inline]
    fn next(&self, taken: Taken) -> Option<(usize, u64)> {
        let empty = !taken.columns & u64::below(self.side / 2);
        let column = (empty != 0).then(|| empty.highest())?;
        let attacked =
            taken.rows | taken.rising >> column | taken.falling >> (self.side - 1 - column);
        Some((column, self.usable[column] & !attacked))
    }

    fn starts(&self, root: Taken) -> Vec<Taken> {
        let children = |taken: Taken| match self.next(taken) {
            Some((column, rows)) => rows
                .members()
                .map(|row| taken.with(self.orbits[column][row]))
                .collect(),
            None => vec![taken],
        };
        (0..PARALLEL_LEVELS).fold(vec![root], |starts, _| {
            starts.into_iter().flat_map(children).collect()
        })
    }

    fn count(&self, taken: Taken) -> u64 {
        let Some((column, rows)) = self.next(taken) else {
            return 1;
        };
        if column > 4 && self.watch.is_cancelled() {
            return 0;
        }
        rows.members()
            .map(|row| self.count(taken.with(self.orbits[column][row])))
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Problem;
    use crate::engine::textbook;

    #[test]
    fn counts_match_the_symmetric_boards_of_a_plain_search() {
        for side in 2..=12 {
            let boards = textbook::solutions(&Problem::new(side));
            let last = side - 1;
            let unchanged = |image: &dyn Fn(u32, u32) -> (u32, u32)| {
                let keeps = |rows: &&Vec<u32>| {
                    (0..side)
                        .map(|column| image(rows[column as usize], column))
                        .all(|(r, c)| rows[c as usize] == r)
                };
                Ok(boards.iter().filter(keeps).count() as u128)
            };
            assert_eq!(
                count(side, Turn::Half, 1, &Watch::new()),
                unchanged(&|r, c| (last - r, last - c))
            );
            assert_eq!(
                count(side, Turn::Quarter, 2, &Watch::new()),
                unchanged(&|r, c| (c, last - r))
            );
        }
    }
}
