//! The values that one number may take, and how the search's coordinates map to them.
//!
//! A coordinate of 0 is the low end and 1 the high end. One beyond those gives the end's value.

/// Each end, and the count of steps between them, is at most this large, so values print exactly.
const MAX_SIZE: f64 = 1e12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    low: f64,
    high: f64,
    step: f64,
    /// How many decimal places a value is written with.
    places: usize,
}

impl Range {
    /// From `[low, high]` or `[low, high, step]`.
    pub(crate) fn new(numbers: &[f64]) -> Result<Self, &'static str> {
        let (&[low, high] | &[low, high, _]) = numbers else {
            return Err("a range is `[low, high]` or `[low, high, step]`");
        };
        if !numbers.iter().all(|number| number.abs() <= MAX_SIZE) {
            return Err("a range's numbers must be from -1e12 to 1e12");
        }
        if high - low < 1.0 / MAX_SIZE {
            return Err("a range's low end must be below its high end");
        }
        // The default step is the largest power of ten that gives 200 steps or more.
        let exponent = ((high - low) / 200.0).log10().floor() as i32;
        let step = numbers.get(2).copied().unwrap_or_else(|| power_of_ten(exponent));
        if !(1.0..=MAX_SIZE).contains(&((high - low) / step + ROUNDING)) {
            return Err("a range must hold from 1 to 1e12 steps");
        }
        // Only a step that was asked for gives integers, as a game may refuse one for a decimal.
        let least_places = usize::from(numbers.len() == 2);
        Ok(Self { low, high, step, places: places(low).max(places(step)).max(least_places) })
    }

    /// The coordinate of a value, if it is in the range.
    pub(crate) fn coordinate(&self, value: f64) -> Option<f64> {
        let Self { low, high, .. } = *self;
        (low..=high).contains(&value).then(|| (value - low) / (high - low))
    }

    /// The value at a coordinate, as TOML. It is an integer only if both it and `was_integer` allow.
    pub(crate) fn write(&self, coordinate: f64, was_integer: bool) -> String {
        let share = coordinate.clamp(0.0, 1.0);
        let steps = (self.high - self.low) / self.step;
        let value = self.low + (share * steps).round().min((steps + ROUNDING).floor()) * self.step;
        let places = self.places.max(usize::from(!was_integer));
        // A sum that should be 0 can be a hair below it, and would print with a minus sign.
        let value = if value.abs() < self.step * ROUNDING { 0.0 } else { value };
        format!("{value:.places$}")
    }
}

/// The share of a step that is put down to rounding: 0.3 / 0.1 is just under 3.
const ROUNDING: f64 = 1e-9;

/// The nearest float to a power of ten, which `powi` does not promise.
fn power_of_ten(exponent: i32) -> f64 {
    format!("1e{exponent}").parse().unwrap_or(f64::NAN)
}

/// How many decimal places a number needs.
fn places(number: f64) -> usize {
    number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len())
}
