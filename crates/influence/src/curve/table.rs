//! The weights of a [`Table`](super::Curve::Table) curve, by linear interpolation.
//!
//! Safe code has no vector instruction that looks lanes up. So many cells go through three passes:
//! vectors find their places in the table, a plain loop copies the samples, and vectors blend them.
//! Doing all three for one vector at a time would make each wait for the last.

use fearless_simd::prelude::*;

use super::divisor::Divisor;

/// How many cells go through the passes together. It is a whole number of any vector.
const CHUNK: usize = 256;

/// Replaces the first `count` distances by their weights, in whole vectors.
#[inline(always)]
pub(super) fn weigh<S: Simd>(
    simd: S,
    samples: &[f32],
    radius: f32,
    values: &mut [f32],
    count: usize,
) {
    let (lanes, by_radius, zero) = (S::f32s::LEN, Divisor::new(radius), S::f32s::splat(simd, 0.0));
    let Some(last) = samples.len().checked_sub(2) else { return };
    let (samples, segments) = (&samples[..last + 2], (last + 1) as f32);
    let (mut indices, mut pairs) = ([0; CHUNK], [[0.0; 2]; CHUNK]);
    for values in values[..count.next_multiple_of(lanes)].chunks_mut(CHUNK) {
        // A value becomes how far it is past its sample, or -1 beyond the radius.
        for (values, indices) in values.chunks_exact_mut(lanes).zip(indices.chunks_exact_mut(lanes))
        {
            let distance = S::f32s::from_slice(simd, values);
            let is_within = distance.simd_le(radius);
            let place = is_within.select(by_radius.divide::<S>(distance) * segments, zero);
            let before = place.floor().min(segments - 1.0);
            before.to_int::<S::i32s>().store_slice(indices);
            is_within.select(place - before, zero - 1.0).store_slice(values);
        }
        for (pair, &index) in pairs.iter_mut().zip(&indices[..values.len()]) {
            pair.copy_from_slice(&samples[index as u32 as usize..][..2]);
        }
        for (values, pairs) in values.chunks_exact_mut(lanes).zip(pairs.chunks_exact(lanes)) {
            let (first, second) = pairs.as_flattened().split_at(lanes);
            let (low, high) =
                S::f32s::from_slice(simd, first).deinterleave(S::f32s::from_slice(simd, second));
            let rest = S::f32s::from_slice(simd, values);
            let weight = rest.simd_ge(1.0).select(high, low + (high - low) * rest);
            rest.simd_ge(0.0).select(weight, zero).store_slice(values);
        }
    }
}
