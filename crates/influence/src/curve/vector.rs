//! Curves, worked out for a vector of distances at a time.
//!
//! Every weight in a layer comes from here, and so does [`Template::weight`](crate::Template::weight).
//! Only operations that IEEE 754 rounds exactly are used, so the bits are the same on every
//! processor. That is why logarithms and powers are series of our own.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::divisor::Divisor;
use super::{Curve, table};

/// A loop that needs a curve's weights. It is compiled once for each formula.
pub(crate) trait Weighing {
    /// `weigh` turns distances into weights: 0 beyond the radius, and for NaN.
    fn run<S: Simd>(self, simd: S, weigh: impl Fn(S::f32s) -> S::f32s);
}

/// Replaces so many distances by their weights.
struct InPlace<'a>(&'a mut [f32], usize);

impl Weighing for InPlace<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, weigh: impl Fn(S::f32s) -> S::f32s) {
        let Self(values, count) = self;
        for lanes in values[..count.next_multiple_of(S::f32s::LEN)].chunks_exact_mut(S::f32s::LEN) {
            weigh(S::f32s::from_slice(simd, lanes)).store_slice(lanes);
        }
    }
}

impl Curve {
    /// Replaces the first `count` distances by their weights: 0 beyond `radius`, and for NaN.
    ///
    /// It works in whole vectors, so `values` must go on to the next multiple of 16.
    pub(crate) fn weigh(&self, radius: f32, values: &mut [f32], count: usize) {
        let level = defilade_simd::level().token();
        match self {
            Self::Table(samples) if !self.has_formula(radius) => {
                dispatch!(level, simd => table::weigh(simd, samples, radius, values, count));
            }
            _ => dispatch!(level, simd => self.run(simd, radius, InPlace(values, count))),
        }
    }

    /// Runs a loop with this curve's formula, which it [must have](Self::has_formula).
    #[inline(always)]
    pub(crate) fn run<S: Simd>(&self, simd: S, radius: f32, weighing: impl Weighing) {
        let (zero, one) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, 1.0));
        let (rim, by_radius) = (S::f32s::splat(simd, radius), Divisor::new(radius));
        // A formula must be inlined, or it is not compiled with the processor's features.
        macro_rules! each {
            ($distance:ident => $weight:expr) => {
                weighing.run(
                    simd,
                    #[inline(always)]
                    |$distance| $distance.simd_le(rim).select($weight, zero),
                )
            };
        }
        match *if radius == 0.0 { &Self::Constant } else { self } {
            Self::Constant => each!(distance => one),
            Self::Linear | Self::Power(1.0) => {
                each!(distance => by_radius.divide::<S>(rim - distance))
            }
            Self::Power(2.0) => {
                each!(distance => one - square::<S>(by_radius.divide::<S>(distance)))
            }
            Self::Power(4.0) => {
                each!(distance => one - square::<S>(square::<S>(by_radius.divide::<S>(distance))))
            }
            Self::Power(power) => each!(distance => {
                let along = by_radius.divide::<S>(distance);
                let raised = exp2(simd, log2(simd, along) * power);
                along.simd_lt(f32::MIN_POSITIVE).select(one, one - raised)
            }),
            Self::Exponential(base) => {
                let rate = libm::log2f(base);
                each!(distance => exp2(simd, distance * rate));
            }
            Self::Plateau(inner) => {
                let by_slope = Divisor::new(radius - inner);
                each!(distance => distance.simd_le(inner).select(one, by_slope.divide::<S>(rim - distance)));
            }
            Self::Ring(inner) => each!(distance => distance.simd_ge(inner).select(one, zero)),
            Self::Table(_) => unreachable!("a table has no formula"),
        }
    }

    /// Whether it has a formula for [`run`](Self::run), at this radius.
    #[inline(always)]
    pub(crate) fn has_formula(&self, radius: f32) -> bool {
        radius == 0.0 || !matches!(self, Self::Table(_))
    }
}

#[inline(always)]
fn square<S: Simd>(x: S::f32s) -> S::f32s {
    x * x
}

/// The logarithm to base 2 of a positive, normal number, to about 1e-7 of its value.
#[inline(always)]
fn log2<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // Split x into 2^exponent × m, with m from √½ to √2.
    let bits = x.bitcast::<S::i32s>();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let m = (bits - (exponent << 23)).bitcast::<S::f32s>();
    // ln m = 2 (t + t³/3 + t⁵/5 + …), where t = (m − 1) / (m + 1).
    let t = (m - 1.0) / (m + 1.0);
    let series = horner(simd, t * t, [1.0 / 7.0, 1.0 / 5.0, 1.0 / 3.0, 1.0]);
    exponent.to_float::<S::f32s>() + t * series * (2.0 * LOG2_E)
}

/// 2 to a power of 0 or less, to about 2e-7 of its value.
#[inline(always)]
fn exp2<S: Simd>(simd: S, power: S::f32s) -> S::f32s {
    /// Smaller results are far less than any layer resolves, and subnormal numbers are slow.
    const LEAST_POWER: f32 = -66.0;
    let zero = S::f32s::splat(simd, 0.0);
    let counts = power.simd_ge(LEAST_POWER);
    let power = counts.select(power, zero);
    let whole = power.round_ties_even();
    // The Taylor series of e^x, where x is at most ½ ln 2 from 0.
    let terms = [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let fraction = horner(simd, (power - whole) * LN_2, terms);
    let scaled = fraction.bitcast::<S::i32s>() + (whole.to_int::<S::i32s>() << 23);
    counts.select(scaled.bitcast::<S::f32s>(), zero)
}

/// A polynomial by Horner's rule, from its coefficients with the highest power first.
#[inline(always)]
fn horner<S: Simd, const N: usize>(simd: S, x: S::f32s, coefficients: [f32; N]) -> S::f32s {
    let mut sum = S::f32s::splat(simd, coefficients[0]);
    for &coefficient in &coefficients[1..] {
        sum = sum * x + coefficient;
    }
    sum
}
