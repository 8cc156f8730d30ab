//! The vector loops that combine strips of weights with a field.
//!
//! Each reads and writes whole vectors, and uses a strip's bits as a mask, so the cells that are not
//! in the strip get back the values that they had.

mod by_distance;
mod in_square;

pub(crate) use by_distance::{Places, add_by_distance};
use defilade_grid::{Frame, Strip};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
pub(crate) use in_square::{MAX_SQUARE_RADIUS, Square, add_in_square};

/// A source's share of a cell in steps of the layer's resolution, rounded half to even. `amount`
/// is its strength in such steps. The vector loops round in the same way.
#[inline(always)]
pub(crate) fn share(weight: f32, amount: f32) -> i32 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    (f64::from(weight * amount) + ROUNDER).to_bits() as i32
}

/// A way to combine a vector of weights with a field's values of type `V`.
trait Combine<V>: Copy {
    /// Only the lanes where `is_in` is set may change.
    fn apply<S: Simd>(self, simd: S, values: &mut [V], weights: S::f32s, is_in: S::mask32s);
}

/// Adds shares of this amount. Sums wrap, so they come out right in any order once all are made.
#[derive(Clone, Copy)]
struct Add(f32);

/// Keeps the value or the share of this amount, whichever is of greater magnitude; in a tie, the
/// positive one.
#[derive(Clone, Copy)]
struct Raise(f32);

/// Keeps the value or the weight, whichever is greater.
#[derive(Clone, Copy)]
struct RaiseWeight;

impl Combine<i32> for Add {
    #[inline(always)]
    fn apply<S: Simd>(self, simd: S, values: &mut [i32], weights: S::f32s, is_in: S::mask32s) {
        (S::i32s::from_slice(simd, values) + shares::<S>(weights, is_in, self.0))
            .store_slice(values);
    }
}

impl Combine<i32> for Raise {
    #[inline(always)]
    fn apply<S: Simd>(self, simd: S, values: &mut [i32], weights: S::f32s, is_in: S::mask32s) {
        let (old, new) = (S::i32s::from_slice(simd, values), shares::<S>(weights, is_in, self.0));
        let (high, low) = (old.max(new), old.min(new));
        high.simd_ge(-low).select(high, low).store_slice(values);
    }
}

impl Combine<f32> for RaiseWeight {
    #[inline(always)]
    fn apply<S: Simd>(self, simd: S, values: &mut [f32], weights: S::f32s, is_in: S::mask32s) {
        let old = S::f32s::from_slice(simd, values);
        is_in.select(old.max(weights), old).store_slice(values);
    }
}

/// The [`share`] in each lane that is in, and 0 in the others.
#[inline(always)]
fn shares<S: Simd>(weights: S::f32s, is_in: S::mask32s, amount: f32) -> S::i32s {
    (weights * amount).round_ties_even().to_int::<S::i32s>() & is_in.to_vector()
}

/// Amounts of lesser magnitude can be rounded by [`small_shares`]. At the usual resolution, that is
/// a strength of 4,096.
pub(crate) const SMALL_AMOUNT: f32 = (1 << 22) as f32;

/// The [`share`] in each lane, by a quicker way that holds only under [`SMALL_AMOUNT`].
#[inline(always)]
pub(crate) fn small_shares<S: Simd>(weights: S::f32s, amount: f32) -> S::i32s {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f32 = 3.0 * SMALL_AMOUNT;
    (weights * amount + ROUNDER).bitcast::<S::i32s>() - ROUNDER.to_bits() as i32
}

/// The bit of a strip that stands for each of its cells.
const CELL_BITS: [i32; Strip::WIDTH] = {
    let (mut bits, mut cell) = ([0; Strip::WIDTH], 0);
    while cell < Strip::WIDTH {
        bits[cell] = 1 << cell;
        cell += 1;
    }
    bits
};

/// Combines one strip, up to the vector that holds its last cell.
#[inline(always)]
fn combine_strip<S: Simd, V, const WIDTH: usize>(
    simd: S,
    how: impl Combine<V>,
    values: &mut [V; WIDTH],
    weights: &[f32],
    bits: u32,
) {
    let (lanes, weights, all_bits) =
        (S::f32s::LEN, &weights[..WIDTH], S::i32s::splat(simd, bits as i32));
    for first in (0..WIDTH).step_by(lanes) {
        let at = first..first + lanes;
        let own_bit = S::i32s::from_slice(simd, &CELL_BITS[at.clone()]);
        let weights = S::f32s::from_slice(simd, &weights[at.clone()]);
        how.apply(simd, &mut values[at], weights, (all_bits & own_bit).simd_eq(own_bit));
        if u64::from(bits) >> (first + lanes) == 0 {
            break;
        }
    }
}

/// Combines strips with `values`, a field's slice from index `first` on.
fn combine<V: Copy + Default>(
    how: impl Combine<V>,
    values: &mut [V],
    first: usize,
    strips: &[Strip],
    weights: &[f32],
) {
    /// Returns how many strips had room for whole vectors, and how many weights they used.
    #[inline(always)]
    fn with<S: Simd, V>(
        simd: S,
        how: impl Combine<V>,
        values: &mut [V],
        first: usize,
        strips: &[Strip],
        weights: &[f32],
    ) -> (usize, usize) {
        let mut used = 0;
        for (done, strip) in strips.iter().enumerate() {
            let start = strip.start.index() - first;
            let values = values.get_mut(start..start.wrapping_add(Strip::WIDTH));
            let Some(values) = values.and_then(<[V]>::first_chunk_mut::<{ Strip::WIDTH }>) else {
                return (done, used);
            };
            combine_strip(simd, how, values, &weights[used..used + Strip::WIDTH], strip.bits);
            used += strip.span();
        }
        (strips.len(), used)
    }
    let level = defilade_simd::level().token();
    let (done, used) = dispatch!(level, simd => with(simd, how, values, first, strips, weights));
    if done < strips.len() {
        let (strips, weights) = (&strips[done..], &weights[used..]);
        padded_end(values, first, strips, |values, first| {
            combine(how, values, first, strips, weights)
        });
    }
}

/// For strips that start too near the end of `values` for whole vectors, lends a padded copy of that
/// end, with its first index in the field.
#[cold]
fn padded_end<V: Copy + Default>(
    values: &mut [V],
    first: usize,
    strips: &[Strip],
    change: impl FnOnce(&mut [V], usize),
) {
    let start = strips[0].start.index();
    let (last, mut padded) = (&mut values[start - first..], [V::default(); 2 * Strip::WIDTH]);
    padded[..last.len()].copy_from_slice(last);
    change(&mut padded, start);
    last.copy_from_slice(&padded[..last.len()]);
}

/// Adds each cell's share to `values`, a field's slice from index `first` on.
pub(crate) fn add(
    values: &mut [i32],
    first: usize,
    strips: &[Strip],
    weights: &[f32],
    amount: f32,
) {
    combine(Add(amount), values, first, strips, weights);
}

/// Gives each cell its share, where that is of greater magnitude than its value, or as great and
/// positive.
pub(crate) fn raise(values: &mut [i32], strips: &[Strip], weights: &[f32], amount: f32) {
    combine(Raise(amount), values, 0, strips, weights);
}

/// Like [`raise`], for strips that each come with the weights from their start on.
pub(crate) fn raise_each<'w>(
    values: &mut [i32],
    strips: impl Iterator<Item = (Strip, &'w [f32])>,
    amount: f32,
) {
    dispatch!(defilade_simd::level().token(), simd => {
        for (strip, weights) in strips {
            match values[strip.start.index()..].first_chunk_mut::<{ Strip::WIDTH }>() {
                Some(values) => combine_strip(simd, Raise(amount), values, weights, strip.bits),
                None => raise(values, &[strip], weights, amount),
            }
        }
    });
}

/// Gives each cell its weight, where that is greater than its value.
pub(crate) fn raise_weights(values: &mut [f32], strips: &[Strip], weights: &[f32]) {
    combine(RaiseWeight, values, 0, strips, weights);
}

/// Takes each cell's share out of copies of a field's values, one block of them for each strip.
pub(crate) fn subtract(
    blocks: &mut [[i32; Frame::LANES]],
    strips: &[Strip],
    weights: &[f32],
    amount: f32,
) {
    dispatch!(defilade_simd::level().token(), simd => {
        let mut used = 0;
        for (block, strip) in blocks.iter_mut().zip(strips) {
            combine_strip(simd, Add(-amount), block, &weights[used..used + Frame::LANES], strip.bits);
            used += strip.span();
        }
    });
}
