//! The loop that adds a source whose weights go by direct distance, on a grid.
//!
//! Such a source needs new weights whenever it moves at all, so most of a real game's stamping is
//! done here. The distance, the curve and the sum of a vector of cells are worked out together, and
//! no weight is stored.

use defilade_grid::{Frame, Strip};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::{CELL_BITS, padded_end, small_shares};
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
    /// As for `Field`, and again as far below a row as each strip is above it. A whole strip must
    /// fit after each.
    Mirrored { first: usize, frame: Frame, row: usize },
}

/// Adds to `values` the share of `amount` in each cell of the strips. The template is in cells, and
/// the amount's magnitude is under [`SMALL_AMOUNT`](super::SMALL_AMOUNT).
pub(crate) fn add_by_distance(
    values: &mut [i32],
    places: Places,
    mut strips: &[Strip],
    source @ (metric, template): (&Metric, &Template),
    amount: f32,
) {
    if let Places::Field(first) = places {
        let is_near_end =
            |strip: &&Strip| strip.start.index() - first + Strip::WIDTH > values.len();
        let (most, last) =
            strips.split_at(strips.len() - strips.iter().rev().take_while(is_near_end).count());
        if !last.is_empty() {
            padded_end(values, first, last, |values, first| {
                add_by_distance(values, Places::Field(first), last, source, amount)
            });
        }
        strips = most;
    }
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
        match (self.places, metric.is_plain()) {
            (Places::Mirrored { .. }, _) => self.add::<S, true>(simd, metric.assume_plain(), weigh),
            (_, true) => self.add::<S, false>(simd, metric.assume_plain(), weigh),
            (_, false) => self.add::<S, false>(simd, *metric, weigh),
        }
    }
}

impl Adding<'_> {
    #[inline(always)]
    fn add<S: Simd, const MIRRORED: bool>(
        self,
        simd: S,
        metric: Metric,
        weigh: impl Fn(S::f32s) -> S::f32s,
    ) {
        let Self { values, places, strips, amount, .. } = self;
        let lanes = S::i32s::LEN;
        let own_bit = S::i32s::from_slice(simd, &CELL_BITS[..lanes]);
        for (number, &Strip { start, mut bits }) in strips.iter().enumerate() {
            let (index, to_mirror) = match places {
                Places::Field(first) => (start.index() - first, 0),
                Places::Blocks => (number * Frame::LANES, 0),
                Places::Mirrored { first, frame, row } => {
                    let above = if MIRRORED { row - frame.column_row(start)[1] } else { 0 };
                    (start.index() - first, 2 * above * frame.stride())
                }
            };
            let (mut row, mut all_bits) =
                (metric.along(simd, start), S::i32s::splat(simd, bits as i32));
            for index in (index..).step_by(lanes) {
                let is_in = (all_bits & own_bit).simd_eq(own_bit).to_vector();
                let shares = small_shares::<S>(weigh(metric.next(simd, &mut row)), amount);
                let own = &mut values[index..][..lanes];
                (S::i32s::from_slice(simd, own) + (shares & is_in)).store_slice(own);
                if MIRRORED && to_mirror > 0 {
                    let mirror = &mut values[index + to_mirror..][..lanes];
                    (S::i32s::from_slice(simd, mirror) + (shares & is_in)).store_slice(mirror);
                }
                (bits, all_bits) = (bits >> lanes, all_bits >> lanes as u32);
                if bits == 0 {
                    break;
                }
            }
        }
    }
}
