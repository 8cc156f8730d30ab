//! The least of a list of numbers, and where it is, a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

pub(crate) const LANES: usize = 16;

/// The running minimum of each lane, with the index of the vector that it came from.
pub(crate) struct Least<S: Simd> {
    values: f32x16<S>,
    vectors: u32x16<S>,
    count: u32x16<S>,
}

impl<S: Simd> Least<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        let zero = u32x16::splat(simd, 0);
        Self { values: f32x16::splat(simd, f32::INFINITY), vectors: zero, count: zero }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, values: f32x16<S>) {
        self.vectors = values.simd_lt(self.values).select(self.count, self.vectors);
        self.values = self.values.min(values);
        self.count += 1;
    }

    /// Like [`finish`](Self::finish), but a tie goes to the first, which takes a little longer.
    #[inline(always)]
    pub(crate) fn first(self, simd: S) -> (f32, usize) {
        let least = self.values.reduce_min();
        let none = u32x16::splat(simd, u32::MAX);
        let vectors = self.values.simd_eq(least).select(self.vectors, none);
        let vector = vectors.reduce_min();
        let lane = vectors.simd_eq(vector).to_bitmask().trailing_zeros() as usize;
        (least + 0.0, vector as usize * LANES + lane)
    }

    /// The least value, and an index that has it.
    #[inline(always)]
    pub(crate) fn finish(self) -> (f32, usize) {
        let least = self.values.reduce_min();
        let lane = self.values.simd_eq(least).to_bitmask().trailing_zeros() as usize % LANES;
        // Levels differ on which of 0 and -0 is the lesser, and adding 0 makes them agree.
        (least + 0.0, self.vectors.as_slice()[lane] as usize * LANES + lane)
    }
}
