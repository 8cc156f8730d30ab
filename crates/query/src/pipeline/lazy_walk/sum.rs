//! The best cell by a weighted sum, with all its terms added in one pass over the strips.
//!
//! It gives the bits that the [pipeline](crate::pipeline) would, and breaks ties in the same way.

use defilade_grid::{Strip, Values};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16};

use crate::candidates::{LANES, LaneIndex, Lanes};
use crate::kernel::{lanes_at, load, scored};

/// What a term of the sum reads.
#[derive(Clone, Copy)]
pub(super) enum Addend<'a> {
    Field(Values<'a>),
    /// A fixed-point field, and where its corrections start in the [`Tables`].
    Corrected(&'a [i32], usize),
    Constant(f32),
    Distance,
    Present,
}

/// What the terms read for each strip, besides fields.
pub(super) struct Tables<'a> {
    pub(super) distances: &'a [Lanes],
    pub(super) present: &'a [Lanes],
    /// What the sources that are left out take from the raw values of a field.
    pub(super) corrections: &'a [[i32; LANES]],
}

/// The cell with the highest finite score, and that score. Of those that tie, it is the nearest,
/// and then the first. `scores` is scratch.
pub(super) fn best(
    terms: &[(Addend<'_>, f32)],
    strips: &[Strip],
    tables: &Tables<'_>,
    scores: &mut Vec<Lanes>,
) -> Option<(LaneIndex, f32)> {
    if scores.len() < strips.len() {
        scores.resize(strips.len(), Lanes::default());
    }
    let (scores, distances) = (&mut scores[..strips.len()], &tables.distances[..strips.len()]);
    dispatch!(defilade_simd::level().token(), simd => {
        let none = f32x16::splat(simd, f32::NEG_INFINITY);
        let mut highest = none;
        for (number, (strip, scores)) in strips.iter().zip(&mut *scores).enumerate() {
            let sum = add_up(simd, terms, tables, number, strip.start.index());
            let sum = scored(simd, strip.bits, sum).select(sum, none);
            sum.store_array(&mut scores.0);
            highest = highest.max(sum);
        }
        let highest = Some(highest.reduce_max()).filter(|it| it.is_finite())?;
        Some((nearest_with(simd, highest, scores, distances), highest))
    })
}

/// The scores of the strip with this number, which starts at this index.
#[inline(always)]
fn add_up<S: Simd>(
    simd: S,
    terms: &[(Addend<'_>, f32)],
    tables: &Tables<'_>,
    number: usize,
    start: usize,
) -> f32x16<S> {
    // A sum that starts at 0 is never -0, so there is only one kind of zero to compare.
    let mut sum = f32x16::splat(simd, 0.0);
    for &(addend, weight) in terms {
        let values = match addend {
            Addend::Field(values) => load(simd, values, start),
            Addend::Corrected(values, first) => {
                let correction = i32x16::load_array_ref(simd, &tables.corrections[first + number]);
                (i32x16::load_array_ref(simd, lanes_at(values, start)) + correction).to_float()
            }
            Addend::Constant(value) => f32x16::splat(simd, value),
            Addend::Distance => f32x16::load_array_ref(simd, &tables.distances[number].0),
            Addend::Present => f32x16::load_array_ref(simd, &tables.present[number].0),
        };
        sum += values * weight;
    }
    sum
}

/// The nearest of the cells that have a score, and the first of those. It takes no branch on where
/// they are.
#[inline(always)]
fn nearest_with<S: Simd>(simd: S, score: f32, scores: &[Lanes], distances: &[Lanes]) -> LaneIndex {
    let mut indices =
        i32x16::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    let (mut least, mut first) = (f32x16::splat(simd, f32::INFINITY), indices);
    for (scores, distances) in scores.iter().zip(distances) {
        let distances = f32x16::load_array_ref(simd, &distances.0);
        let is_nearer =
            f32x16::load_array_ref(simd, &scores.0).simd_eq(score) & distances.simd_lt(least);
        (least, first) = (is_nearer.select(distances, least), is_nearer.select(indices, first));
        indices += LANES as i32;
    }
    let ties = least.simd_eq(least.reduce_min()).select(first, i32x16::splat(simd, i32::MAX));
    LaneIndex::new(0, ties.reduce_min() as usize)
}
