//! How queens of one colour attack, with each row held in 16 bits.
//!
//! A row's squares of one colour lie all in even columns or all in odd ones, so bit `i` stands for
//! column `2i` or `2i + 1`. Rows on even columns are filled first.

use crate::scheme::split::OUTER_ROW_COUNT;
use crate::search::pipeline::{MAX_LINES, Rules};
use crate::simd::Simd;

/// A search's rows. Its first item of cargo collects the odd columns taken, less the lowest; the
/// others are the free squares of rows that wait for a later search.
#[derive(Clone, Default)]
pub struct RowRules {
    /// In the order of filling.
    numbers: [u8; MAX_LINES],
    count: usize,
    on_even_columns: usize,
    pub waiting: [u8; OUTER_ROW_COUNT],
}

impl RowRules {
    pub fn new(
        on_even_columns: impl Iterator<Item = u32>,
        on_odd_columns: impl Iterator<Item = u32>,
    ) -> Self {
        let mut rows = Self::default();
        on_even_columns.for_each(|row| rows.push(row));
        rows.on_even_columns = rows.count;
        on_odd_columns.for_each(|row| rows.push(row));
        rows
    }

    fn push(&mut self, row: u32) {
        self.numbers[self.count] = row as u8;
        self.count += 1;
    }

    pub fn number(&self, line: usize) -> usize {
        usize::from(self.numbers[line])
    }

    #[inline(always)]
    pub fn is_on_odd_columns(&self, line: usize) -> bool {
        line >= self.on_even_columns
    }
}

/// Shifts as multiplications: as the queen is a single bit, one multiplier can hold several shifts.
#[derive(Clone, Copy)]
pub struct Shifts<V> {
    left: V,
    right: V,
}

#[inline(always)]
fn attack_between<L: Simd>(simd: L, row: u8, other: u8) -> Shifts<L::Vector> {
    let distance = u32::from(row.abs_diff(other));
    // An even distance keeps the parity, and so the column. An odd one goes from even columns to odd
    // ones, whose bits lie half a step to the right.
    let same_column = u16::from(distance % 2 == 0);
    Shifts {
        left: simd.splat(1 << (distance / 2) | same_column),
        right: simd.splat((0x10000_u32 >> distance.div_ceil(2)) as u16),
    }
}

impl<L: Simd> Rules<L> for RowRules {
    type Effect = Shifts<L::Vector>;

    #[inline(always)]
    fn lines(&self) -> usize {
        self.count
    }

    #[inline(always)]
    fn attack(&self, simd: L, line: usize, other: usize) -> Self::Effect {
        attack_between(simd, self.numbers[line], self.numbers[other])
    }

    #[inline(always)]
    fn mark(&self, simd: L, line: usize, item: usize) -> Self::Effect {
        match item.checked_sub(1) {
            Some(waiting) => attack_between(simd, self.numbers[line], self.waiting[waiting]),
            None => Shifts {
                left: simd.splat(0),
                right: simd.splat(u16::from(self.is_on_odd_columns(line)) << 15),
            },
        }
    }

    #[inline(always)]
    fn apply(simd: L, shifts: Self::Effect, bit: L::Vector) -> L::Vector {
        simd.or(
            simd.mul_low(bit, shifts.left),
            simd.mul_high(bit, shifts.right),
        )
    }
}
