//! Where the planes of squares and of pairs of squares lie, and which of them each tail needs.

use crate::scheme::split::OUTER_ROW_COUNT;
use crate::simd::Bytes;
use crate::util::Mask;

/// A lane counts a packet's heads in six orders for each layer, and that must fit its byte.
pub const fn most_layers<B: Bytes>() -> usize {
    let most = u8::MAX as usize / (6 * B::PACKET);
    assert!(most * B::LANES <= PLANE);
    most
}

/// The room for a plane in all layers. It is an odd number of cache lines, so planes spread over the cache.
pub const PLANE: usize = 160;

/// The start of a plane. With only 16 bits, it needs neither a bounds check nor any arithmetic.
#[derive(Clone, Copy, Default)]
pub struct PlaneStart(u16);

impl PlaneStart {
    /// The room that holds a plane at any place.
    pub const ROOM: usize = (1 << u16::BITS) + PLANE;

    /// Two queens can't share a column, so the plane of that pair stays empty.
    const EMPTY: Self = Self(0);

    #[inline(always)]
    pub fn of_pair(first_column: usize, second_column: usize) -> Self {
        Self(((16 * first_column + second_column) * PLANE) as u16)
    }

    #[inline(always)]
    pub fn of_square(row: TailRow, column: usize) -> Self {
        const { assert!((16 + TailRow::COUNT) * 16 * PLANE <= 1 << u16::BITS) };
        Self::of_pair(16 + usize::from(row.from_edge), column)
    }

    #[inline(always)]
    pub fn of_layer<B: Bytes>(self, layer: usize) -> usize {
        usize::from(self.0) + B::LANES * layer
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TailRow {
    /// How many of the colour's rows on odd columns lie farther from the centre, if all outer ones count.
    pub from_edge: u8,
    pub number: u8,
}

impl TailRow {
    /// A tail has outer rows, and up to three that are not.
    const COUNT: usize = OUTER_ROW_COUNT + 3;
}

/// The planes to combine for each order of one set of columns. A tail whose queens attack each other gets
/// an empty plane.
#[derive(Clone, Copy, Default)]
pub struct Orders {
    /// That of the first row's square, or of the first two rows' pair of squares.
    pub first: [PlaneStart; 6],
    /// That of the last row's square. With three rows, two orders in a row share it.
    pub last: [PlaneStart; 3],
}

impl Orders {
    pub fn new(rows: &[TailRow], columns: u16) -> Self {
        let columns: Vec<usize> = columns.members().collect();
        let attack = |i: usize, a: usize, j: usize, b: usize| {
            usize::from(rows[i].number.abs_diff(rows[j].number)) == 2 * a.abs_diff(b)
        };
        let mut orders = Self::default();
        match columns[..] {
            [a, b] => {
                for (order, [a, b]) in [[a, b], [b, a]].into_iter().enumerate() {
                    orders.first[order] = if attack(0, a, 1, b) {
                        PlaneStart::EMPTY
                    } else {
                        PlaneStart::of_square(rows[0], a)
                    };
                    orders.last[order] = PlaneStart::of_square(rows[1], b);
                }
            }
            [a, b, c] => {
                let all = [
                    [a, b, c],
                    [b, a, c],
                    [a, c, b],
                    [c, a, b],
                    [b, c, a],
                    [c, b, a],
                ];
                for (order, [a, b, c]) in all.into_iter().enumerate() {
                    let is_dead = attack(0, a, 1, b) || attack(0, a, 2, c) || attack(1, b, 2, c);
                    orders.first[order] = if is_dead {
                        PlaneStart::EMPTY
                    } else {
                        PlaneStart::of_pair(a, b)
                    };
                    orders.last[order / 2] = PlaneStart::of_square(rows[2], c);
                }
            }
            _ => unreachable!("a tail has two or three rows"),
        }
        orders
    }
}
