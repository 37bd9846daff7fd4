//! Removes the squares of a class that its sums rule out.
//!
//! Each *family* of diagonals (the rising lines, and each triangle's falling lines) has a known
//! number of queens and a known sum, which put a floor under its sum of squares. The three sums of
//! squares have a known total. What that leaves over the floors is the class's *budget*.

use super::triangle::Triangle;

/// The live lines of one family, of which a solution uses `queens`, with the given `sum`.
#[derive(Clone, Debug)]
pub struct Family {
    /// Ascending.
    pub lines: Vec<i64>,
    pub queens: usize,
    pub sum: i64,
    /// The ends of the run of neighbouring live lines whose sum is nearest.
    ends: (i64, i64),
}

impl Family {
    /// `None` if no choice of the lines has the sum.
    pub fn new(live: impl Iterator<Item = usize>, queens: usize, sum: i64) -> Option<Self> {
        let mut is_live = [false; 256];
        live.for_each(|line| is_live[line] = true);
        let lines: Vec<i64> = (0..)
            .zip(is_live)
            .filter(|&(_, live)| live)
            .map(|(line, _)| line)
            .collect();
        let mut start = 0;
        let mut block = lines.get(..queens)?.iter().sum::<i64>();
        while let Some(next) = lines
            .get(start + queens)
            .filter(|&next| block + next - lines[start] <= sum)
        {
            block += next - lines[start];
            start += 1;
        }
        // With no line after the block, the sum must be the block's own, and any end beyond it will do.
        let after = lines.get(start + queens).copied();
        let ends = (
            lines.get(start).copied().unwrap_or(0),
            after.unwrap_or(lines.last().map_or(0, |last| last + 1)),
        );
        (block == sum || (block < sum && after.is_some())).then_some(Self {
            lines,
            queens,
            sum,
            ends,
        })
    }

    /// The place of a live line among the others.
    pub fn index_of(&self, line: i64) -> usize {
        self.lines.partition_point(|&other| other < line)
    }

    /// Positive outside the ends, where using a line costs this much; negative between them, where
    /// leaving it out does.
    fn price(&self, line: i64) -> i64 {
        (line - self.ends.0) * (line - self.ends.1)
    }

    /// The sum of squares of any choice of lines is this floor plus the costs of the choice.
    pub fn floor(&self) -> i64 {
        let (low, high) = self.ends;
        debug_assert!(low <= high && self.excess() >= 0);
        let inside: i64 = self.lines.iter().map(|&line| self.price(line).min(0)).sum();
        (low + high) * self.sum - self.queens as i64 * low * high + inside
    }

    /// The sum less that of the innermost lines.
    pub fn excess(&self) -> i64 {
        self.sum - self.lines[..self.queens].iter().sum::<i64>()
    }

    /// The farthest line that the excess lets a queen use.
    fn reach(&self) -> i64 {
        self.lines[..self.queens]
            .last()
            .map_or(0, |outermost| outermost + self.excess())
    }

    /// The lines that can't be left out, as even the next one in their place would be too far.
    pub fn unavoidable(&self) -> impl Iterator<Item = i64> {
        let next = self.lines.get(self.queens);
        let excess = self.excess();
        self.lines[..self.queens]
            .iter()
            .copied()
            .filter(move |line| next.is_none_or(|next| next - line > excess))
    }
}

/// A class with no square left that its sums rule out.
#[derive(Clone, Debug)]
pub struct Tight {
    pub triangles: [Triangle; 2],
    pub rising: Family,
    pub falling: [Family; 2],
    pub budget: i64,
}

impl Tight {
    /// `None` if the class has no solution.
    pub fn new(triangles: [Triangle; 2]) -> Option<Self> {
        let mut class = Self::measure(triangles)?;
        while class.prune_by_excess() | class.prune_by_budget() {
            class = Self::measure(class.triangles)?;
        }
        Some(class)
    }

    pub(super) fn measure(triangles: [Triangle; 2]) -> Option<Self> {
        let [upper, lower] = &triangles;
        if !upper.is_covered() || !lower.is_covered() {
            return None;
        }
        let falling = |triangle: &Triangle| {
            Family::new(
                triangle
                    .spots
                    .iter()
                    .map(|spot| spot.falling(triangle.half)),
                triangle.queens(),
                triangle.falling_sum(),
            )
        };
        let falling = [falling(upper)?, falling(lower)?];
        let live = upper
            .spots
            .iter()
            .chain(&lower.spots)
            .map(|spot| spot.rising());
        let rising = Family::new(
            live,
            upper.queens() + lower.queens(),
            upper.rising_sum() + lower.rising_sum(),
        )?;
        let floors = rising.floor() + falling[0].floor() + falling[1].floor();
        let budget = upper.sum_of_squares() + lower.sum_of_squares() - floors;
        debug_assert_eq!(rising.queens, falling[0].queens + falling[1].queens);
        (budget >= 0).then_some(Self {
            triangles,
            rising,
            falling,
            budget,
        })
    }

    /// Of the lines that a solution uses, in all three families.
    pub fn sum_of_squares(&self) -> i64 {
        self.triangles.iter().map(Triangle::sum_of_squares).sum()
    }

    /// Both prunings tell whether they removed a square.
    pub(super) fn prune_by_excess(&mut self) -> bool {
        let reach = self.falling.each_ref().map(Family::reach);
        retain(&mut self.triangles, |half, _, falling| {
            falling as i64 <= reach[half]
        })
    }

    pub(super) fn prune_by_budget(&mut self) -> bool {
        let cost = |family: &Family, line: usize| family.price(line as i64).max(0);
        retain(&mut self.triangles, |half, rising, falling| {
            cost(&self.rising, rising) + cost(&self.falling[half], falling) <= self.budget
        })
    }
}

/// `keeps` takes the index of a triangle, and a square's rising and falling line.
fn retain(triangles: &mut [Triangle; 2], keeps: impl Fn(usize, usize, usize) -> bool) -> bool {
    let mut removed = false;
    for (index, Triangle { half, spots, .. }) in triangles.iter_mut().enumerate() {
        let before = spots.len();
        spots.retain(|&spot| keeps(index, spot.rising(), spot.falling(*half)));
        removed |= spots.len() < before;
    }
    removed
}
