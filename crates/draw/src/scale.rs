//! From values to colours.

use crate::label::rounded;
use crate::palette;

/// A range of values and their colours, which readers with any common colour blindness can order.
///
/// The further from zero, the darker: warm above it and blue below. A range of both signs diverges
/// from near white at zero, and values of equal size get equal depth on either side.
///
/// ```
/// use defilade_draw::Scale;
///
/// let scale = Scale::covering([-4.0, 0.5, f32::NAN, 11.0]);
/// assert_eq!(scale.range(), [-4.0, 11.0]);
/// let [red, _, blue] = scale.color(-3.0);
/// assert!(blue > red);
/// let labels: Vec<_> = scale.ticks(5).into_iter().map(|(_, label)| label).collect();
/// assert_eq!(labels, ["0", "5", "10"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    low: f32,
    high: f32,
}

impl Scale {
    /// The scale between two values, in either order: [`covering`](Self::covering) those two.
    pub fn new(low: f32, high: f32) -> Self {
        Self::covering([low, high])
    }

    /// The scale from the least to the greatest finite value.
    ///
    /// If they are equal it runs from zero to that value, and if that is zero or there is none,
    /// from 0 to 1.
    pub fn covering(values: impl IntoIterator<Item = f32>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        let (low, high) = if low < high { (low, high) } else { (low.min(0.0), high.max(0.0)) };
        // Adding zero clears the sign of -0.
        Self { low: low + 0.0, high: if low < high { high + 0.0 } else { 1.0 } }
    }

    /// The low end and the high end. Both are finite, and they differ.
    pub fn range(self) -> [f32; 2] {
        [self.low, self.high]
    }

    /// A value's colour in sRGB. Values past an end get that end's colour, and NaN is grey.
    pub fn color(self, value: f32) -> [u8; 3] {
        if value.is_nan() {
            return palette::UNKNOWN;
        }
        let depth = self.depth(value);
        // The darkest end of each gradient is left out, as it would pass for a wall.
        let color = match (self.low < 0.0, self.high > 0.0) {
            (true, true) => colorous::RED_BLUE.eval_continuous(0.5 - 0.44 * depth),
            (true, false) => colorous::BLUES.eval_continuous(0.9 * depth),
            (false, _) => colorous::ORANGE_RED.eval_continuous(0.92 * depth),
        };
        color.as_array()
    }

    /// Up to `most` round values within the range, rising, each with its label.
    ///
    /// They are multiples of 1, 2 or 5 times a power of ten, so zero is one if it is in range.
    /// `most` is taken to be from 3 to 100.
    pub fn ticks(self, most: usize) -> Vec<(f32, String)> {
        let most = most.clamp(3, 100) as f64;
        let [low, high] = self.range().map(decimal);
        // Steps finer than an `f32` can tell apart would repeat a value.
        let finest = (low.abs().max(high.abs()) * f64::from(f32::EPSILON)).max(2e-45);
        let multiples = |step: f64| [(low / step - 1e-7).ceil(), (high / step + 1e-7).floor()];
        let powers = std::iter::successors(Some(1e-45), |power| Some(power * 10.0));
        let step = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]).find(|&step| {
            let [first, last] = multiples(step);
            step >= finest && last - first < most
        });
        let step = step.unwrap_or(high - low);
        let [first, last] = multiples(step).map(|multiple| multiple as i64);
        let tick = |multiple| {
            let value = multiple as f64 * step;
            ((value as f32).clamp(self.low, self.high), rounded(value, 9))
        };
        (first..=last).map(tick).collect()
    }

    /// The end nearest zero, or zero if it is in range, and the distance to the furthest end.
    pub(crate) fn base_and_reach(self) -> (f64, f64) {
        let [low, high] = self.range().map(f64::from);
        let base = 0f64.clamp(low, high);
        (base, (high - base).max(base - low))
    }

    /// How far a value is from the base, up to 1. It is negative only on a diverging scale.
    pub(crate) fn depth(self, value: f32) -> f64 {
        let (base, reach) = self.base_and_reach();
        let depth = (f64::from(value.clamp(self.low, self.high)) - base) / reach;
        if self.high > 0.0 { depth } else { -depth }
    }

    /// The two ends, with enough digits to tell them apart.
    pub(crate) fn end_labels(self) -> [String; 2] {
        let labels = |digits| self.range().map(|end| rounded(end.into(), digits));
        (4..9).map(labels).find(|[low, high]| low != high).unwrap_or_else(|| labels(9))
    }
}

/// The number that a person means by `value`: 0.7, and not the 0.699999988 that is stored.
fn decimal(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}
