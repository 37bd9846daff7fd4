//! Sets of small numbers as the bits of an integer.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

/// An unsigned integer used as a set.
pub(crate) trait Mask:
    Copy
    + Ord
    + Default
    + Into<u128>
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    const EMPTY: Self;

    fn single(member: usize) -> Self;
    /// All numbers under `end`, as far as they fit.
    fn below(end: usize) -> Self;
    fn size(self) -> usize;
    fn lowest(self) -> usize;
    /// The greatest member of a set that is not empty.
    fn highest(self) -> usize;
    fn without_lowest(self) -> Self;

    #[inline(always)]
    fn has(self, member: usize) -> bool {
        self & Self::single(member) != Self::EMPTY
    }

    /// The members, ascending.
    #[inline(always)]
    fn members(self) -> Members<Self> {
        Members(self)
    }

    fn of(members: impl IntoIterator<Item = usize>) -> Self {
        members
            .into_iter()
            .fold(Self::EMPTY, |set, member| set | Self::single(member))
    }
}

macro_rules! masks {
    ($($type:ty),*) => {$(
        impl Mask for $type {
            const EMPTY: Self = 0;

            #[inline(always)]
            fn single(member: usize) -> Self {
                1 << member
            }

            #[inline(always)]
            fn below(end: usize) -> Self {
                if end < Self::BITS as usize { (1 << end) - 1 } else { Self::MAX }
            }

            #[inline(always)]
            fn size(self) -> usize {
                self.count_ones() as usize
            }

            #[inline(always)]
            fn lowest(self) -> usize {
                self.trailing_zeros() as usize
            }

            #[inline(always)]
            fn highest(self) -> usize {
                (Self::BITS - 1 - self.leading_zeros()) as usize
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }
        }
    )*};
}

masks!(u16, u32, u64, u128);

#[derive(Clone)]
pub(crate) struct Members<M>(M);

impl<M: Mask> Iterator for Members<M> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        (self.0 != M::EMPTY).then(|| {
            let member = self.0.lowest();
            self.0 = self.0.without_lowest();
            member
        })
    }
}
