//! Counts the heads that allow each tail, up to 512 at a time.
//!
//! A *tail* is the queens of the last two or three rows. A square's plane is the AND of its diagonals',
//! and the heads that allow a tail are the ones in the AND of its squares' planes. With three rows, the
//! planes of two are combined first, and several row sets share those. So each order of a tail's columns
//! costs one AND, one count and one addition for each layer.

// Vectors must stay out of closures, which would be compiled without the back end's instructions.
#![allow(clippy::needless_range_loop)]

use super::groups::{HeadGroup, Member};
use super::layers::Layers;
use super::orders::{Orders, PlaneStart, TailRow, most_layers};
use super::shape::TailCell;
use super::squares::Squares;
use crate::simd::{ByteOrder, Bytes};
use crate::util::Mask;

/// The planes of squares and of pairs of squares, each at its [`PlaneStart`].
#[repr(align(64))]
pub struct SquarePlanes([u16; PlaneStart::ROOM]);

impl Default for SquarePlanes {
    fn default() -> Self {
        Self([0; _])
    }
}

/// Adds the completions of the heads in some layers to the counts of each row set.
pub struct Tails<'a, 'b> {
    pub squares: &'a Squares,
    pub layers: &'a Layers,
    /// The odd columns that the heads leave.
    pub columns: u16,
    pub tail_cells: &'a [TailCell],
    pub group: &'a mut HeadGroup<'b>,
}

impl Tails<'_, '_> {
    /// Gives the most that any count gained. At 255 that stands for any larger number, which is lost.
    ///
    /// Each number of layers gets a copy of the loops, unrolled.
    #[inline(always)]
    pub fn count<B: Bytes>(self, simd: B, planes: &mut SquarePlanes) -> u8 {
        macro_rules! unrolled {
            ($($layers:literal)*) => {
                match (self.group.tail_length, self.layers.count) {
                    $((2, $layers) if const { $layers <= most_layers::<B>() } => simd.enter(
                        #[inline(always)]
                        || self.count_in::<B, 2, $layers>(simd, planes),
                    ),
                    (3, $layers) if const { $layers <= most_layers::<B>() } => simd.enter(
                        #[inline(always)]
                        || self.count_in::<B, 3, $layers>(simd, planes),
                    ),)*
                    _ => unreachable!("layers come in portions"),
                }
            };
        }
        unrolled!(1 2 3 4 5 6 7 8 9 10)
    }

    #[inline(always)]
    fn count_in<B: Bytes, const ROWS: usize, const LAYERS: usize>(
        self,
        simd: B,
        planes: &mut SquarePlanes,
    ) -> u8 {
        self.make_squares::<B, LAYERS>(simd, planes);
        let ways_home = &self.layers.ways_home[..];
        assert!(!ways_home.is_empty());
        let mut greatest = simd.splat(0);
        let mut paired = None;
        for Member {
            pair,
            orders,
            counts,
        } in &mut self.group.members
        {
            // Tails go by rising cell, and only the first cells have weight.
            if usize::from(self.tail_cells[0].cell) * B::BYTES >= counts.len() {
                continue;
            }
            if ROWS == 3 && paired.replace(*pair) != Some(*pair) {
                planes.make_pairs::<B, LAYERS>(simd, *pair, self.columns);
            }
            let orders = &**orders;
            let counts = &mut **counts;
            for tail_cell in self.tail_cells {
                let start = usize::from(tail_cell.cell) * B::BYTES;
                let Some(cell) = counts.get_mut(start..start + B::BYTES) else {
                    break;
                };
                let orders = &orders[usize::from(tail_cell.tail)];
                let gained = planes.allowing::<B, ROWS, LAYERS>(simd, orders, ways_home);
                greatest = simd.max_bytes(greatest, gained);
                let gained = simd.widen(gained);
                for half in 0..2 {
                    let counts = &mut cell[half * B::LANES..];
                    simd.store(simd.add_saturating(simd.load(counts), gained[half]), counts);
                }
            }
        }
        let [even, odd] = simd.widen(simd.xor(greatest, simd.splat(u16::MAX)));
        !(simd.least(simd.min(even, odd)) as u8)
    }

    /// Makes the plane of each square that a tail may take.
    #[inline(always)]
    fn make_squares<B: Bytes, const LAYERS: usize>(&self, simd: B, planes: &mut SquarePlanes) {
        for &row in &self.group.tail_rows {
            for column in self.columns.members() {
                let diagonals = self.squares.diagonals(row.number, column);
                let place = PlaneStart::of_square(row, column);
                for layer in 0..LAYERS {
                    let free = match diagonals {
                        Some([rising, falling]) => simd.and(
                            simd.load(self.layers.plane::<B>(layer, rising)),
                            simd.load(self.layers.plane::<B>(layer, falling)),
                        ),
                        None => simd.splat(0),
                    };
                    planes.store(simd, place, layer, free);
                }
            }
        }
    }
}

impl SquarePlanes {
    #[inline(always)]
    fn load<B: Bytes>(&self, simd: B, place: PlaneStart, layer: usize) -> B::Vector {
        simd.load(&self.0[place.of_layer::<B>(layer)..])
    }

    #[inline(always)]
    fn store<B: Bytes>(&mut self, simd: B, place: PlaneStart, layer: usize, plane: B::Vector) {
        simd.store(plane, &mut self.0[place.of_layer::<B>(layer)..]);
    }

    /// Makes the plane of each pair of squares in two rows.
    #[inline(always)]
    fn make_pairs<B: Bytes, const LAYERS: usize>(
        &mut self,
        simd: B,
        [first, second]: [TailRow; 2],
        columns: u16,
    ) {
        for a in columns.members() {
            let mut own = [simd.splat(0); LAYERS];
            for layer in 0..LAYERS {
                own[layer] = self.load(simd, PlaneStart::of_square(first, a), layer);
            }
            for b in (columns ^ 1 << a).members() {
                for layer in 0..LAYERS {
                    let other = self.load(simd, PlaneStart::of_square(second, b), layer);
                    self.store(
                        simd,
                        PlaneStart::of_pair(a, b),
                        layer,
                        simd.and(own[layer], other),
                    );
                }
            }
        }
    }

    /// For each lane, the heads that allow each order of a tail's columns, added up.
    #[inline(always)]
    fn allowing<B: Bytes, const ROWS: usize, const LAYERS: usize>(
        &self,
        simd: B,
        orders: &Orders,
        ways_home: &[ByteOrder],
    ) -> B::Vector {
        // So few layers can't fill a byte, so nothing carries into the next one.
        let mut sums = [simd.splat(0); LAYERS];
        for order in 0..if ROWS == 3 { 6 } else { 2 } {
            let first = orders.first[order];
            let last = orders.last[if ROWS == 3 { order / 2 } else { order }];
            for layer in 0..LAYERS {
                let heads = simd.and(self.load(simd, first, layer), self.load(simd, last, layer));
                sums[layer] = simd.add(sums[layer], simd.count_in_bytes(heads));
            }
        }
        let mut total = simd.splat(0);
        for layer in 0..LAYERS - 1 {
            total = simd.add(total, sums[layer]);
        }
        // A loop that is always entered costs more than the few shuffles that most layers need.
        for nth in 0..4 {
            let Some(way_home) = ways_home.get(nth) else {
                return total;
            };
            let at_home = simd.shuffle_bytes(sums[LAYERS - 1], way_home);
            total = simd.add_bytes_saturating(total, at_home);
        }
        for way_home in &ways_home[4..] {
            let at_home = simd.shuffle_bytes(sums[LAYERS - 1], way_home);
            total = simd.add_bytes_saturating(total, at_home);
        }
        total
    }
}
