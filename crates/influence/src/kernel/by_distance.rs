//! The loop that adds a source whose weights go by direct distance, on a grid.
//!
//! Such a source needs new weights whenever it moves at all, so most of a real game's stamping is
//! done here. The distance, the curve and the sum of a vector of cells are worked out together, and
//! no weight is stored.

use defilade_grid::{Frame, Strip};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::{CELL_BITS, shares};
use crate::Template;
use crate::curve::Weighing;
use crate::distance::Metric;

/// Where the values of each strip are in a slice.
#[derive(Clone, Copy)]
pub(crate) enum Places {
    /// It is a field's slice from this index on.
    Field(usize),
    /// It has a block of [`Frame::LANES`] for each strip in turn.
    Blocks,
}

/// Adds to `values` the share of `amount` in each cell of the strips. The template is in cells.
pub(crate) fn add_by_distance(
    values: &mut [i32],
    places: Places,
    strips: &[Strip],
    (metric, template): (&Metric, &Template),
    amount: f32,
) {
    let (curve, radius) = (template.curve(), template.radius());
    dispatch!(defilade_simd::level().token(), simd => {
        curve.run(simd, radius, Adding { values, places, strips, metric, amount });
    });
}

struct Adding<'a> {
    values: &'a mut [i32],
    places: Places,
    strips: &'a [Strip],
    metric: &'a Metric,
    amount: f32,
}

impl Weighing for Adding<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, weigh: impl Fn(S::f32s) -> S::f32s) {
        let metric = self.metric;
        match metric.is_plain() {
            true => self.add(simd, metric.assume_plain(), weigh),
            false => self.add(simd, *metric, weigh),
        }
    }
}

impl Adding<'_> {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, metric: Metric, weigh: impl Fn(S::f32s) -> S::f32s) {
        let Self { values, places, strips, amount, .. } = self;
        let lanes = S::i32s::LEN;
        let own_bit = S::i32s::from_slice(simd, &CELL_BITS[..lanes]);
        for (number, &Strip { start, mut bits }) in strips.iter().enumerate() {
            let mut index = match places {
                Places::Field(first) => start.index() - first,
                Places::Blocks => number * Frame::LANES,
            };
            let mut row = metric.along(simd, start);
            while bits != 0 {
                let is_in = (S::i32s::splat(simd, bits as i32) & own_bit).simd_eq(own_bit);
                let shares = shares::<S>(weigh(metric.next(simd, &mut row)), is_in, amount);
                match values.get_mut(index..index + lanes) {
                    Some(values) => {
                        (S::i32s::from_slice(simd, values) + shares).store_slice(values)
                    }
                    None => add_near_end(&mut values[index..], shares.as_slice()),
                }
                (index, bits) = (index + lanes, bits >> lanes);
            }
        }
    }
}

/// A band of a field may end before a vector does. The shares that are left over are then 0.
#[cold]
fn add_near_end(values: &mut [i32], shares: &[i32]) {
    for (value, &share) in values.iter_mut().zip(shares) {
        *value = value.wrapping_add(share);
    }
}
