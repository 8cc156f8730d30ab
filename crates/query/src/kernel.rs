//! The SIMD loops over [candidates](crate::candidates) and their tables.
//!
//! No loop fuses or reorders arithmetic, so every SIMD level gives the same bits. None is generic
//! over the map, so each is compiled once, in this crate.

use defilade_grid::{Strip, Values};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16, mask32x16};

use crate::candidates::{ALL_LANES, LANES, Lanes, set_bits};
use crate::recipe::{Join, Transform};

/// The 16 values from index `start` on. A field's padding lets them be read from any cell.
#[inline(always)]
pub(crate) fn lanes_at<V>(values: &[V], start: usize) -> &[V; LANES] {
    values[start..start + LANES].try_into().expect("the range is that long")
}

/// The 16 bits from index `start` on, of a [list of bits](defilade_grid::Terrain::open_bits).
#[inline(always)]
pub(crate) fn bits_at(bits: &[u8], start: usize) -> u32 {
    let word = bits[start / 8..start / 8 + 4].try_into().expect("the range is that long");
    u32::from_le_bytes(word) >> (start % 8) & ALL_LANES
}

/// A field's 16 raw values from index `start` on.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: Values<'_>, start: usize) -> f32x16<S> {
    match values {
        Values::Fixed(values) => i32x16::load_array_ref(simd, lanes_at(values, start)).to_float(),
        Values::Float(values) => f32x16::load_array_ref(simd, lanes_at(values, start)),
    }
}

/// The lanes that have their bit set and a finite value.
#[inline(always)]
pub(crate) fn scored<S: Simd>(simd: S, bits: u32, values: f32x16<S>) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, bits.into()) & values.abs().simd_lt(f32::INFINITY)
}

/// Hints that a field will soon be read under some strips.
pub(crate) fn prefetch(values: Values<'_>, strips: &[Strip]) {
    #[inline(always)]
    fn under<V>(values: &[V], strips: &[Strip]) {
        for strip in strips {
            let start = strip.start.index();
            values.get(start..start + LANES).inspect(|lanes| defilade_simd::prefetch(lanes));
        }
    }
    match values {
        Values::Fixed(values) => under(values, strips),
        Values::Float(values) => under(values, strips),
    }
}

/// Adds `scale` times a field's values to `sums`.
pub(crate) fn add_field(values: Values<'_>, scale: f32, strips: &[Strip], sums: &mut [Lanes]) {
    dispatch!(defilade_simd::level().token(), simd => {
        for (strip, sums) in strips.iter().zip(sums) {
            let term = load(simd, values, strip.start.index()) * scale;
            (f32x16::load_array_ref(simd, &sums.0) + term).store_array(&mut sums.0);
        }
    });
}

/// Copies a field's fixed-point values under each strip.
pub(crate) fn copy_raw(values: &[i32], strips: &[Strip], raw: &mut Vec<[i32; LANES]>) {
    raw.resize(strips.len(), [0; LANES]);
    dispatch!(defilade_simd::level().token(), simd => {
        for (strip, raw) in strips.iter().zip(raw) {
            i32x16::load_array_ref(simd, lanes_at(values, strip.start.index())).store_array(raw);
        }
    });
}

/// Adds `scale` times a table of fixed-point values to `sums`.
pub(crate) fn add_raw(raw: &[[i32; LANES]], scale: f32, sums: &mut [Lanes]) {
    dispatch!(defilade_simd::level().token(), simd => {
        for (raw, sums) in raw.iter().zip(sums) {
            let term = i32x16::load_array_ref(simd, raw).to_float::<f32x16<_>>() * scale;
            (f32x16::load_array_ref(simd, &sums.0) + term).store_array(&mut sums.0);
        }
    });
}

/// Removes the cells whose value is not from `low` to `high`.
pub(crate) fn keep_within(strips: &mut [Strip], values: &[Lanes], [low, high]: [f32; 2]) {
    dispatch!(defilade_simd::level().token(), simd => {
        for (strip, values) in strips.iter_mut().zip(values) {
            let values = f32x16::load_array_ref(simd, &values.0);
            strip.bits &= (values.simd_ge(low) & values.simd_le(high)).to_bitmask() as u32;
        }
    });
}

/// Removes the cells whose score is not finite, turns -0 into 0, and returns the highest score,
/// which is -∞ if no cell is left.
pub(crate) fn keep_scored(strips: &mut [Strip], scores: &mut [Lanes]) -> f32 {
    dispatch!(defilade_simd::level().token(), simd => {
        let none = f32x16::splat(simd, f32::NEG_INFINITY);
        let mut highest = none;
        for (strip, scores) in strips.iter_mut().zip(scores) {
            let values = f32x16::load_array_ref(simd, &scores.0) + 0.0;
            let scored = scored(simd, strip.bits, values);
            strip.bits = scored.to_bitmask() as u32;
            values.store_array(&mut scores.0);
            highest = highest.max(scored.select(values, none));
        }
        highest.reduce_max()
    })
}

/// The lowest and the highest finite value. With none, they are ∞ and -∞.
pub(crate) fn extremes(strips: &[Strip], values: &[Lanes]) -> [f32; 2] {
    dispatch!(defilade_simd::level().token(), simd => {
        let infinity = f32x16::splat(simd, f32::INFINITY);
        let (mut lowest, mut highest) = (infinity, -infinity);
        for (strip, values) in strips.iter().zip(values) {
            let values = f32x16::load_array_ref(simd, &values.0);
            let scored = scored(simd, strip.bits, values);
            lowest = lowest.min(scored.select(values, infinity));
            highest = highest.max(scored.select(values, -infinity));
        }
        // SIMD levels differ on whether 0 or -0 is the greater, and adding 0 makes both 0.
        [lowest.reduce_min() + 0.0, highest.reduce_max() + 0.0]
    })
}

/// Sets `highest` to the highest score in each strip, or to -∞ for a strip that has none.
pub(crate) fn strip_maxima(strips: &[Strip], scores: &[Lanes], highest: &mut [f32]) {
    dispatch!(defilade_simd::level().token(), simd => {
        let none = f32x16::splat(simd, f32::NEG_INFINITY);
        for ((strip, scores), highest) in strips.iter().zip(scores).zip(highest) {
            let scores = f32x16::load_array_ref(simd, &scores.0);
            *highest = scored(simd, strip.bits, scores).select(scores, none).reduce_max();
        }
    });
}

/// The first strip from number `from` on that has scores from `low` to `high`, and their lanes.
pub(crate) fn next_within(
    strips: &[Strip],
    scores: &[Lanes],
    from: usize,
    [low, high]: [f32; 2],
) -> Option<(usize, u32)> {
    dispatch!(defilade_simd::level().token(), simd => {
        for (number, (strip, scores)) in (from..).zip(strips[from..].iter().zip(&scores[from..])) {
            let scores = f32x16::load_array_ref(simd, &scores.0);
            // Most strips fail this, and it is half the work.
            if scores.simd_ge(low).all_false() {
                continue;
            }
            let within = (scores.simd_ge(low) & scores.simd_le(high)).to_bitmask() as u32;
            if within & strip.bits != 0 {
                return Some((number, within & strip.bits));
            }
        }
        None
    })
}

/// Combines `values` into `scores`. NaN in either gives NaN, as it marks a cell that has no score.
pub(crate) fn join(join: Join, scores: &mut [Lanes], values: &[Lanes]) {
    #[inline(always)]
    fn each(scores: &mut [Lanes], values: &[Lanes], new: impl Fn(f32, f32) -> f32) {
        for (scores, values) in scores.iter_mut().zip(values) {
            let (old, values) = (scores.0, values.0);
            for lane in 0..LANES {
                scores.0[lane] = new(old[lane], values[lane]);
            }
        }
    }
    dispatch!(defilade_simd::level().token(), simd => match join {
        Join::Plus(weight) => {
            for (scores, values) in scores.iter_mut().zip(values) {
                let term = f32x16::load_array_ref(simd, &values.0) * weight;
                (f32x16::load_array_ref(simd, &scores.0) + term).store_array(&mut scores.0);
            }
        }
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

/// Changes each score on its own. NaN stays NaN.
pub(crate) fn transform(transform: &Transform, strips: &[Strip], scores: &mut [Lanes]) {
    match transform {
        Transform::Invert => map(scores, |x| 1.0 - x),
        Transform::Normalize => {
            let [lowest, highest] = extremes(strips, scores).map(f64::from);
            // In double precision, the span cannot overflow.
            let span = if highest > lowest { highest - lowest } else { 1.0 };
            let lowest = if lowest.is_finite() { lowest } else { 0.0 };
            map(scores, |x| ((f64::from(x) - lowest) / span) as f32);
        }
        Transform::Clamp(range) => {
            let [low, high] = range.ends();
            map(scores, |x| x.clamp(low, high));
        }
        &Transform::Threshold(level) => {
            map(scores, |x| if x.is_nan() { x } else { f32::from(u8::from(x >= level)) });
        }
        Transform::Curve(response) => {
            for (strip, scores) in strips.iter().zip(scores) {
                set_bits(strip.bits).for_each(|lane| scores.0[lane] = response.at(scores.0[lane]));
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
