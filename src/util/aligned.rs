//! Memory that starts on a cache line, so that no vector in it lies across two.

use std::ops::{Deref, DerefMut};

const CACHE_LINE: usize = 64;

#[derive(Default)]
pub(crate) struct Aligned<T> {
    values: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    /// Grows to at least this length, and keeps its values.
    #[inline(always)]
    pub fn make_room(&mut self, length: usize) {
        if self.values.len() < self.start + length {
            self.grow(length);
        }
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        let kept = self.start..self.values.len();
        self.values.resize(length + CACHE_LINE, T::default());
        // The offset may be unknown, which costs only speed.
        self.start = self.values.as_ptr().align_offset(CACHE_LINE) % CACHE_LINE;
        self.values.copy_within(kept, self.start);
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.values[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.values[self.start..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_the_values_and_the_alignment() {
        let mut memory = Aligned::<u16>::default();
        for length in 1..5000 {
            memory.make_room(length);
            memory[length - 1] = length as u16;
            assert_eq!(memory.as_ptr().addr() % CACHE_LINE, 0);
        }
        assert!(memory[..4999].iter().copied().eq(1..5000));
    }
}
