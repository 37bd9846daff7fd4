//! Numbers that are worked out on demand, yet can be lent, as indexing must.

use std::sync::OnceLock;

/// The bits of an index that each level of the tree takes.
const BITS: u32 = 8;
const PAGE: usize = 1 << BITS;

/// A tree that has only the pages that were asked for, so a few numbers take a few kilobytes.
#[derive(Clone, Debug, Default)]
pub struct Pages(Directory<Directory<Directory<Directory<u32>>>>);

type Directory<T> = OnceLock<Box<[T; PAGE]>>;

impl Pages {
    /// `number(index)`. The function is also asked for the other indices on that page.
    pub fn lend(&self, index: u32, number: impl Fn(u32) -> u32) -> &u32 {
        let [first, second, third, on_page] = index.to_be_bytes();
        let page = entry(entry(entry(&self.0, first), second), third);
        let start = index - u32::from(on_page);
        let fill = || Box::new(std::array::from_fn(|nth| number(start + nth as u32)));
        &page.get_or_init(fill)[usize::from(on_page)]
    }
}

fn entry<T: Default>(level: &Directory<T>, digit: u8) -> &T {
    let empty = || Box::new(std::array::from_fn(|_| T::default()));
    &level.get_or_init(empty)[usize::from(digit)]
}
