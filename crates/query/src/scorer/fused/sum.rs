//! A weighted sum of fields, a block at a time, in the form that suits their number and kind.

use defilade_grid::Values;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use crate::scorer::kernel::load;

/// A field's raw values, and what they are multiplied by.
pub(super) type Addend<'a> = (Values<'a>, f32);

pub(super) trait Sum: Copy {
    /// The sums of the block at `start`, with the bits that a [`Mix`](defilade_grid::Mix) gives.
    fn at<S: Simd>(self, simd: S, start: u32) -> f32x16<S>;
}

impl Sum for &[Addend<'_>] {
    #[inline(always)]
    fn at<S: Simd>(self, simd: S, start: u32) -> f32x16<S> {
        let mut sums = f32x16::splat(simd, 0.0);
        for &(values, scale) in self {
            sums += load(simd, values, start) * scale;
        }
        sums
    }
}

/// A few fields in fixed point, which is the common case. The sum unrolls, with no branch.
#[derive(Clone, Copy)]
struct Fixed<'a, const N: usize>([(&'a [i32], f32); N]);

impl<'a, const N: usize> Fixed<'a, N> {
    #[inline(always)]
    fn new(addends: &[Addend<'a>]) -> Option<Self> {
        let mut fixed = [(&[][..], 0.0); N];
        for index in 0..N {
            let (Values::Fixed(values), scale) = addends[index] else { return None };
            // Slices that are known to be equally long need one test of bounds between them.
            let len = if index == 0 { values.len() } else { fixed[0].0.len() };
            fixed[index] = (values.get(..len)?, scale);
        }
        Some(Self(fixed))
    }
}

impl<const N: usize> Sum for Fixed<'_, N> {
    #[inline(always)]
    fn at<S: Simd>(self, simd: S, start: u32) -> f32x16<S> {
        let mut sums = f32x16::splat(simd, 0.0);
        for (values, scale) in self.0 {
            sums += load(simd, Values::Fixed(values), start) * scale;
        }
        sums
    }
}

/// Work that reads a sum.
pub(super) trait Pass {
    type Output;

    fn read<S: Simd>(&mut self, simd: S, sum: impl Sum) -> Self::Output;
}

#[inline]
pub(super) fn run<P: Pass>(mut pass: P, addends: &[Addend<'_>]) -> P::Output {
    let pass = &mut pass;
    dispatch!(defilade_simd::level().token(), simd => match addends.len() {
        1 if let Some(sum) = Fixed::<1>::new(addends) => pass.read(simd, sum),
        2 if let Some(sum) = Fixed::<2>::new(addends) => pass.read(simd, sum),
        3 if let Some(sum) = Fixed::<3>::new(addends) => pass.read(simd, sum),
        4 if let Some(sum) = Fixed::<4>::new(addends) => pass.read(simd, sum),
        _ => pass.read(simd, addends),
    })
}
