//! The board after a prefix, as the pipeline needs it.
//!
//! Its open rows need not be neighbours, so what a queen attacks is no shift of her bit. It is looked
//! up in a table of sixteen instead, by a number that one multiplication makes of the bit.

use std::ops::BitOr;

use super::code::{Code, MAX_COLUMNS};
use crate::engine::backtrack::Backtrack;
use crate::scheme::prefix::PrefixTree;
use crate::search::pipeline::Rules;
use crate::simd::{Lookup, Simd};
use crate::util::Mask;

/// A de Bruijn sequence: multiplying it by each single bit gives different top four bits.
const DE_BRUIJN: u16 = 0x09af;

/// Its lines are the columns that are left.
pub struct Ending {
    /// The open row that each digit stands for.
    pub rows: [u8; MAX_COLUMNS],
    /// By line, as a bit for each digit.
    pub free: Vec<u16>,
    /// By line and later line.
    attacks: Vec<Lookup>,
    marks: Vec<Lookup>,
}

impl Ending {
    pub fn new(search: &Backtrack, prefix: &[u8]) -> Self {
        let size = search.column_count();
        let rows = u32::below(size) & !u32::of(prefix.iter().map(|&row| row.into()));
        // The last entry is for a set with no row.
        let mut digit_bits = [0_u16; u32::BITS as usize + 1];
        for (digit, row) in rows.members().enumerate() {
            digit_bits[row] = 1 << digit;
        }
        let digits = |wide: u128| {
            let bits = (wide as u32).members().map(|row| digit_bits[row]);
            bits.fold(0, BitOr::bitor)
        };
        // Besides her own row a queen takes at most two, so no loop is needed where most of the time goes.
        let attacked_digits = |own: usize, wide: u128| {
            let diagonal = wide as u32 & !(1 << own);
            let rest = diagonal.without_lowest();
            let [first, second] = [diagonal, rest].map(|rows| rows.trailing_zeros() as usize);
            digit_bits[own] | digit_bits[first] | digit_bits[second]
        };
        let columns = prefix.len()..size;
        let lines = columns.len();
        let mut ending = Self {
            rows: [0; _],
            free: columns
                .clone()
                .map(|column| digits(search.free_rows(prefix, column)))
                .collect(),
            attacks: vec![Lookup::default(); lines * lines],
            marks: vec![Lookup::default(); lines],
        };
        for (digit, row) in rows.members().enumerate() {
            ending.rows[digit] = row as u8;
        }
        // Only a free square can take a queen, so the others need no entry.
        for (line, column) in columns.clone().enumerate() {
            for digit in ending.free[line].members() {
                let row = usize::from(ending.rows[digit]);
                let entry = usize::from(DE_BRUIJN.wrapping_mul(1 << digit) >> 12);
                ending.marks[line].set(entry, Code::mark(line, digit));
                for (later, other) in columns.clone().enumerate().skip(line + 1) {
                    let attacked = attacked_digits(row, search.attacked(column, row, other));
                    ending.attacks[line * lines + later].set(entry, attacked);
                }
            }
        }
        ending
    }
}

impl<'a, L: Simd> Rules<L> for &'a Ending {
    /// A table, and the bits of its entries that apply. All items of cargo share one look-up that way.
    type Effect = (&'a Lookup, L::Vector);

    const USES_EVERY_BIT: bool = true;

    #[inline(always)]
    fn lines(&self) -> usize {
        self.free.len()
    }

    #[inline(always)]
    fn attack(&self, simd: L, line: usize, other: usize) -> Self::Effect {
        (
            &self.attacks[line * self.free.len() + other],
            simd.splat(u16::MAX),
        )
    }

    #[inline(always)]
    fn mark(&self, simd: L, line: usize, item: usize) -> Self::Effect {
        (
            &self.marks[line],
            simd.splat(if item + 1 == Code::items_for(line + 1) {
                u16::MAX
            } else {
                0
            }),
        )
    }

    #[inline(always)]
    fn items_marked(&self, lines: usize) -> usize {
        Code::items_for(lines).max(1)
    }

    #[inline(always)]
    fn apply(simd: L, (table, bits): Self::Effect, bit: L::Vector) -> L::Vector {
        simd.and(
            bits,
            simd.look_up(
                table,
                simd.shift_right::<12>(simd.mul_low(bit, simd.splat(DE_BRUIJN))),
            ),
        )
    }
}
