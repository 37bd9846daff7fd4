//! Sets of rows or columns, held as their even and odd halves.

use crate::util::Mask;

/// Bit `i` of `even` is line `2i`; bit `i` of `odd` is line `2i + 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ParityMasks {
    pub even: u16,
    pub odd: u16,
}

impl ParityMasks {
    pub fn from_lines(lines: impl IntoIterator<Item = u32>) -> Self {
        let mut set = Self::default();
        for line in lines {
            *(if line % 2 == 0 {
                &mut set.even
            } else {
                &mut set.odd
            }) |= 1 << (line / 2);
        }
        set
    }

    /// The lines of `open` that are not in this set.
    pub fn complement_in(self, open: Self) -> Self {
        Self {
            even: open.even & !self.even,
            odd: open.odd & !self.odd,
        }
    }

    /// The image under line → board_size − 1 − line, which swaps the halves on an even board.
    pub fn flipped(self, board_size: u32) -> Self {
        let even = reverse_low_bits(self.even, board_size.div_ceil(2));
        let odd = reverse_low_bits(self.odd, board_size / 2);
        if board_size.is_multiple_of(2) {
            Self {
                even: odd,
                odd: even,
            }
        } else {
            Self { even, odd }
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            even: self.even & other.even,
            odd: self.odd & other.odd,
        }
    }

    /// The even lines alone, and the odd lines alone.
    pub fn split_by_parity(self) -> [Self; 2] {
        [Self { odd: 0, ..self }, Self { even: 0, ..self }]
    }

    /// The lines by distance from the middle of the board; of two as far, the lesser first.
    pub fn list_center_first(self, board_size: u32) -> Vec<u32> {
        let even = self.even.members().map(|i| 2 * i);
        let odd = self.odd.members().map(|i| 2 * i + 1);
        let mut lines: Vec<u32> = even.chain(odd).map(|line| line as u32).collect();
        lines.sort_unstable_by_key(|&line| ((2 * line + 1).abs_diff(board_size), line));
        lines
    }

    /// Returns the even mask for `parity` 0, and the odd one for 1.
    pub fn get_half(self, parity: u32) -> u16 {
        [self.even, self.odd][parity as usize]
    }

    pub fn contains(self, line: u32) -> bool {
        self.get_half(line % 2).has(line as usize / 2)
    }

    pub fn size(self) -> usize {
        self.even.size() + self.odd.size()
    }
}

/// The low `width` bits in reverse order.
pub fn reverse_low_bits(bits: u16, width: u32) -> u16 {
    bits.reverse_bits().unbounded_shr(16 - width)
}

/// Every subset of `set`, ascending.
pub fn list_subsets(set: u16) -> impl Iterator<Item = u16> {
    std::iter::successors(Some(0), move |&subset: &u16| {
        (subset != set).then(|| subset.wrapping_sub(set) & set)
    })
}

/// Every subset of `set` with `size` members, ascending.
pub fn list_subsets_of_size(set: u16, size: usize) -> impl Iterator<Item = u16> {
    list_subsets(set).filter(move |subset| subset.size() == size)
}
