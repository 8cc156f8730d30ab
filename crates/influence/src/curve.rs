//! How influence falls off with distance.

mod divisor;
mod table;
mod vector;

pub(crate) use vector::Weighing;

use crate::TemplateError;

/// The share of a source's strength at distance `d`, out to a radius `R`.
///
/// Every curve is 1 when `R` is 0. Its numbers are checked by [`Template::new`](crate::Template::new).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
#[doc(alias("falloff", "decay", "attenuation"))]
pub enum Curve {
    /// 1 all the way.
    Constant,
    /// 1 − d/R.
    Linear,
    /// 1 − (d/R)^p, for p > 0. A high power stays strong until near the edge.
    Power(f32),
    /// k^d, for 0 < k ≤ 1.
    Exponential(f32),
    /// 1 up to this distance, then linear to 0 at R.
    Plateau(f32),
    /// 0 below this distance and 1 from there to R, as for artillery.
    Ring(f32),
    /// Your own: 2 to 65,536 values from 0 to 1, evenly spaced from d = 0 to R and joined by lines.
    Table(Vec<f32>),
}

const MAX_SAMPLES: usize = 1 << 16;

impl Curve {
    /// A [`Table`](Self::Table) of `share(d / R)`, taken at 4,097 points.
    ///
    /// `share` is called here and never again, so a save holds the curve whole. For the same bits
    /// on every machine, use `libm` in it and not the standard library's `sin` or `powf`.
    pub fn from_fn(mut share: impl FnMut(f32) -> f32) -> Self {
        Self::Table((0..=4096u16).map(|step| share(f32::from(step) / 4096.0)).collect())
    }

    pub(crate) fn check(&self, radius: f32) -> Result<(), TemplateError> {
        match *self {
            Self::Power(power) if !(power > 0.0 && power.is_finite()) => {
                Err(TemplateError::Power(power))
            }
            Self::Exponential(base) if !(base > 0.0 && base <= 1.0) => {
                Err(TemplateError::Exponential(base))
            }
            Self::Plateau(inner) | Self::Ring(inner) if !(0.0..=radius).contains(&inner) => {
                Err(TemplateError::InnerRadius { inner, radius })
            }
            Self::Table(ref samples)
                if !(2..=MAX_SAMPLES).contains(&samples.len())
                    || !samples.iter().all(|sample| (0.0..=1.0).contains(sample)) =>
            {
                Err(TemplateError::Table)
            }
            _ => Ok(()),
        }
    }

    /// Whether the share never rises with distance.
    pub(crate) fn is_falling(&self) -> bool {
        match self {
            Self::Ring(inner) => *inner == 0.0,
            Self::Table(samples) => samples.is_sorted_by(|near, far| near >= far),
            _ => true,
        }
    }

    /// The same curve, with distances counted in steps of `unit`.
    pub(crate) fn in_steps_of(&self, unit: f32) -> Self {
        match *self {
            Self::Exponential(base) => {
                Self::Exponential(libm::powf(base, unit).max(f32::MIN_POSITIVE))
            }
            Self::Plateau(inner) => Self::Plateau(steps(inner, unit)),
            Self::Ring(inner) => Self::Ring(steps(inner, unit)),
            _ => self.clone(),
        }
    }

    /// The curve's numbers, for hashing.
    pub(crate) fn parameters(&self) -> &[f32] {
        match self {
            Self::Constant | Self::Linear => &[],
            Self::Power(x) | Self::Exponential(x) | Self::Plateau(x) | Self::Ring(x) => {
                std::slice::from_ref(x)
            }
            Self::Table(samples) => samples,
        }
    }
}

/// `length / unit`, made whole where only rounding keeps it from being so: 0.9 is 3 steps of 0.3.
pub(crate) fn steps(length: f32, unit: f32) -> f32 {
    let steps = (length / unit).min(f32::MAX);
    let whole = libm::roundf(steps);
    if (steps - whole).abs() <= whole * 4.0 * f32::EPSILON { whole } else { steps }
}
