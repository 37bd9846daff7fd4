//! Storage for the states that have the same lines left.

use crate::simd::MAX_LANES;

/// States in a pass.
pub const BATCH: usize = 512;

/// A level holds less than a batch when a pass adds up to one more.
const CAPACITY: usize = 2 * BATCH;

/// One value of each state. The slack takes whole-vector stores at the end, and keeps the arrays of
/// a level from competing for the same cache sets.
#[derive(Clone)]
#[repr(align(64))]
pub struct Array([u16; CAPACITY + 2 * MAX_LANES]);

impl Array {
    /// The remainder never changes `start`; it lets the compiler drop the bounds check.
    #[inline(always)]
    pub fn block(&mut self, start: usize) -> &mut [u16; MAX_LANES] {
        debug_assert!(start < CAPACITY);
        self.0[start % CAPACITY..]
            .first_chunk_mut()
            .expect("the slack holds a block")
    }
}

pub struct Level {
    /// The cargo, then the free squares of each line left.
    pub arrays: Vec<Array>,
    pub states: usize,
}

impl Level {
    pub fn new(arrays: usize) -> Self {
        Self {
            arrays: vec![Array([0; _]); arrays],
            states: 0,
        }
    }

    pub fn push(&mut self, values: impl Iterator<Item = u16>) {
        for (array, value) in self.arrays.iter_mut().zip(values) {
            array.0[self.states] = value;
        }
        self.states += 1;
    }

    /// Empties the level, and gives the cargo that it held.
    #[inline]
    pub fn take_all<const CARGO: usize>(&mut self) -> [&[u16]; CARGO] {
        let states = std::mem::take(&mut self.states);
        std::array::from_fn(|item| &self.arrays[item].0[..states])
    }
}
