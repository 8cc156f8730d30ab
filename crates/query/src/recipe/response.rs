//! Response curves.

use std::fmt;

use super::step::finite;
use crate::RecipeError;

/// A curve that turns a score `x` into another, for [`Recipe::curve`](crate::Recipe::curve).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase", deny_unknown_fields)
)]
#[non_exhaustive]
pub enum Response {
    /// |x|^p with the sign of x, for p > 0. A power over 1 makes little of small scores.
    Power(f32),
    /// 3x² − 2x³: an S from 0 at 0 to 1 at 1, and level beyond.
    Smooth,
    /// 1 / (1 + e^(−steepness × (x − middle))): a soft threshold.
    Logistic {
        /// The score that gives 0.5.
        middle: f32,
        /// How sharply it rises there. A negative one falls.
        steepness: f32,
    },
    /// Lines through two or more `[x, result]` points in rising order of x, and level beyond.
    Points(#[cfg_attr(feature = "serde", serde(deserialize_with = "pairs"))] Vec<[f32; 2]>),
}

impl Response {
    /// Your own curve: [`Points`](Self::Points) of `result(x)` at 257 scores from `low` to `high`.
    ///
    /// `result` is called here and never again. For the same bits on every machine, use `libm` in
    /// it and not the standard library's `sin` or `powf`.
    pub fn from_fn(low: f32, high: f32, mut result: impl FnMut(f32) -> f32) -> Self {
        let (low, span) = (f64::from(low), f64::from(high) - f64::from(low));
        let scores = (0..=256).map(|step| (low + span * f64::from(step) / 256.0) as f32);
        let mut points: Vec<_> = scores.map(|x| [x, result(x)]).collect();
        points.dedup_by_key(|point| point[0]);
        Self::Points(points)
    }

    pub(super) fn check(&self) -> Result<(), RecipeError> {
        match *self {
            Self::Power(power) if power <= 0.0 => Err(RecipeError::Power(power)),
            Self::Power(power) => finite(power),
            Self::Smooth => Ok(()),
            Self::Logistic { middle, steepness } => finite(middle).and(finite(steepness)),
            Self::Points(ref points) => {
                points.as_flattened().iter().copied().try_for_each(finite)?;
                let rises = points.len() >= 2 && points.is_sorted_by(|a, b| a[0] < b[0]);
                if rises { Ok(()) } else { Err(RecipeError::Points) }
            }
        }
    }

    /// The result for a score, of a curve that passed its check. NaN stays NaN.
    #[inline]
    pub(crate) fn at(&self, x: f32) -> f32 {
        match *self {
            _ if x.is_nan() => x,
            Self::Power(2.0) => x * x.abs(),
            Self::Power(power) => libm::powf(x.abs(), power).copysign(x),
            Self::Smooth => {
                let x = x.clamp(0.0, 1.0);
                x * x * (3.0 - 2.0 * x)
            }
            Self::Logistic { middle, steepness } => {
                1.0 / (1.0 + libm::expf(steepness * (middle - x)))
            }
            Self::Points(ref points) => {
                let after = points.partition_point(|point| point[0] <= x);
                let (Some(low), Some(high)) = (points[..after].last(), points.get(after)) else {
                    return points[after.saturating_sub(1)][1];
                };
                let [[x0, y0], [x1, y1]] = [low, high].map(|point| point.map(f64::from));
                (y0 + (y1 - y0) * (f64::from(x) - x0) / (x1 - x0)) as f32
            }
        }
    }
}

/// TOML would drop the third number of a point without a word.
#[cfg(feature = "serde")]
fn pairs<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<[f32; 2]>, D::Error> {
    use serde::Deserialize;
    use serde::de::Error;

    if !deserializer.is_human_readable() {
        return Vec::deserialize(deserializer);
    }
    let pair = |point: Vec<f32>| {
        point[..].try_into().map_err(|_| Error::invalid_length(point.len(), &"[score, result]"))
    };
    Vec::deserialize(deserializer)?.into_iter().map(pair).collect()
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Power(power) => write!(f, "power {power}"),
            Self::Smooth => f.write_str("smooth"),
            Self::Logistic { middle, .. } => write!(f, "logistic round {middle}"),
            Self::Points(points) => write!(f, "{} points", points.len()),
        }
    }
}
