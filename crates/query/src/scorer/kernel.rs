//! The vector loops over a sheet. None fuses or reorders arithmetic, so all levels agree.

use defilade_grid::{Values, View};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, mask32x16};

use crate::recipe::{Join, Shape};
use crate::sheet::{Block, LANES, Lanes};

/// The slots of a block. Padding makes them readable wherever a cell is among them.
#[inline(always)]
pub(super) fn lanes<V>(values: &[V], start: u32) -> &[V; LANES] {
    let lanes = &values[start as usize..start as usize + LANES];
    lanes.try_into().expect("the range is that long")
}

/// A block's part of a [list of bits](defilade_grid::Terrain::open_bits).
#[inline(always)]
pub(super) fn bits(bits: &[u8], start: u32) -> u16 {
    let byte = start as usize / 8;
    let word = bits[byte..byte + 4].try_into().expect("the range is that long");
    (u32::from_le_bytes(word) >> (start % 8)) as u16
}

/// The raw values of a block.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: Values<'_>, start: u32) -> f32x16<S> {
    match values {
        Values::Fixed(values) => i32x16::load_array_ref(simd, lanes(values, start)).to_float(),
        Values::Float(values) => f32x16::load_array_ref(simd, lanes(values, start)),
    }
}

/// Which cells of a block are in the area and have a finite value.
#[inline(always)]
pub(super) fn scored<S: Simd>(simd: S, block: Block, values: f32x16<S>) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, block.mask.into()) & values.abs().simd_lt(f32::INFINITY)
}

pub(super) fn add_view(view: View<'_>, blocks: &[Block], sums: &mut [Lanes]) {
    dispatch!(defilade_simd::level().token(), simd => {
        let (values, scale) = (view.values(), view.scale());
        for (block, sums) in blocks.iter().zip(sums) {
            let share = load(simd, values, block.start) * scale;
            (f32x16::load_array_ref(simd, &sums.0) + share).store_array(&mut sums.0);
        }
    });
}

/// Removes the cells whose value is not from `low` to `high`.
pub(super) fn keep_within(blocks: &mut [Block], values: &[Lanes], [low, high]: [f32; 2]) {
    dispatch!(defilade_simd::level().token(), simd => {
        for (block, values) in blocks.iter_mut().zip(values) {
            let values = f32x16::load_array_ref(simd, &values.0);
            block.mask &= (values.simd_ge(low) & values.simd_le(high)).to_bitmask() as u16;
        }
    });
}

/// Removes the cells whose score is not finite, and turns -0 into 0.
pub(super) fn keep_scored(blocks: &mut [Block], scores: &mut [Lanes]) {
    dispatch!(defilade_simd::level().token(), simd => {
        for (block, scores) in blocks.iter_mut().zip(scores) {
            let values = f32x16::load_array_ref(simd, &scores.0) + 0.0;
            block.mask &= values.abs().simd_lt(f32::INFINITY).to_bitmask() as u16;
            values.store_array(&mut scores.0);
        }
    });
}

/// The lowest and the highest finite score. With none, they are ∞ and -∞.
pub(crate) fn extremes(blocks: &[Block], scores: &[Lanes]) -> [f32; 2] {
    dispatch!(defilade_simd::level().token(), simd => {
        let above_all = f32x16::splat(simd, f32::INFINITY);
        let (mut lowest, mut highest) = (above_all, -above_all);
        for (&block, scores) in blocks.iter().zip(scores) {
            let scores = f32x16::load_array_ref(simd, &scores.0);
            let scored = scored(simd, block, scores);
            lowest = lowest.min(scored.select(scores, above_all));
            highest = highest.max(scored.select(scores, -above_all));
        }
        // Levels differ on which of two zeros is the greater.
        [lowest.reduce_min() + 0.0, highest.reduce_max() + 0.0]
    })
}

/// Sets `highest` to the highest score in each block, or to -∞ for a block that has none.
pub(crate) fn block_maxima(blocks: &[Block], scores: &[Lanes], highest: &mut [f32]) {
    dispatch!(defilade_simd::level().token(), simd => {
        let none = f32x16::splat(simd, f32::NEG_INFINITY);
        for ((&block, scores), highest) in blocks.iter().zip(scores).zip(highest) {
            let scores = f32x16::load_array_ref(simd, &scores.0);
            *highest = scored(simd, block, scores).select(scores, none).reduce_max();
        }
    });
}

/// The first block from `from` on with scores from `low` to `high`, and those cells' bits.
pub(crate) fn next_within(
    blocks: &[Block],
    scores: &[Lanes],
    from: usize,
    [low, high]: [f32; 2],
) -> Option<(usize, u16)> {
    dispatch!(defilade_simd::level().token(), simd => {
        for index in from..blocks.len() {
            let scores = f32x16::load_array_ref(simd, &scores[index].0);
            let within = (scores.simd_ge(low) & scores.simd_le(high)).to_bitmask() as u16;
            if within & blocks[index].mask != 0 {
                return Some((index, within & blocks[index].mask));
            }
        }
        None
    })
}

/// Brings `values` into `scores`. NaN in either stays, as it marks a cell that has no score.
pub(super) fn join(join: Join, scores: &mut [Lanes], values: &[Lanes]) {
    #[inline(always)]
    fn each(scores: &mut [Lanes], values: &[Lanes], new: impl Fn(f32, f32) -> f32) {
        for (scores, values) in scores.iter_mut().zip(values) {
            for lane in 0..LANES {
                scores.0[lane] = new(scores.0[lane], values.0[lane]);
            }
        }
    }
    dispatch!(defilade_simd::level().token(), _simd => match join {
        Join::Plus(weight) => each(scores, values, |x, y| x + y * weight),
        Join::Times => each(scores, values, |x, y| x * y),
        Join::Min => each(scores, values, |x, y| if (y < x) | y.is_nan() { y } else { x }),
        Join::Max => each(scores, values, |x, y| if (y > x) | y.is_nan() { y } else { x }),
        Join::Mask => each(scores, values, |x, y| {
            let masked = if (y > 0.0) | x.is_nan() { x } else { 0.0 };
            if y.is_nan() { y } else { masked }
        }),
        Join::Require(range) => {
            let [low, high] = range.limits();
            each(scores, values, |x, y| if (y >= low) & (y <= high) { x } else { f32::NAN });
        }
    });
}

/// Changes each score on its own. NaN stays.
pub(super) fn shape(shape: &Shape, blocks: &[Block], scores: &mut [Lanes]) {
    match shape {
        Shape::Invert => map(scores, |x| 1.0 - x),
        Shape::Normalize => {
            let [lowest, highest] = extremes(blocks, scores).map(f64::from);
            // In double precision, the span cannot overflow.
            let span = if highest > lowest { highest - lowest } else { 1.0 };
            let lowest = if lowest.is_finite() { lowest } else { 0.0 };
            map(scores, |x| ((f64::from(x) - lowest) / span) as f32);
        }
        Shape::Clamp(range) => {
            let [low, high] = range.ends();
            map(scores, |x| x.clamp(low, high));
        }
        &Shape::Threshold(level) => {
            map(scores, |x| if x.is_nan() { x } else { f32::from(u8::from(x >= level)) });
        }
        Shape::Curve(response) => {
            for (block, scores) in blocks.iter().zip(scores) {
                block.lanes().for_each(|lane| scores.0[lane] = response.at(scores.0[lane]));
            }
        }
    }
}

fn map(scores: &mut [Lanes], new: impl Fn(f32) -> f32) {
    dispatch!(defilade_simd::level().token(), _simd => {
        for scores in scores {
            for score in &mut scores.0 {
                *score = new(*score);
            }
        }
    });
}
