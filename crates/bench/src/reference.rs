//! Slow and plain answers, against which both sides are checked. They use only the grid.

pub(crate) mod layers;
pub(crate) mod routes;
pub(crate) mod sight;

use anyhow::{Result, ensure};

/// Fails unless each value is within `slack`, plus `share` of itself, of the right one.
pub(crate) fn check_close(values: &[f64], right: &[f64], slack: f64, share: f64) -> Result<()> {
    ensure!(values.len() == right.len(), "it has {} cells, not {}", values.len(), right.len());
    for (cell, (&value, &right)) in values.iter().zip(right).enumerate() {
        let is_near = right.is_finite() && (value - right).abs() <= slack + share * right.abs();
        ensure!(value == right || is_near, "cell {cell} holds {value}, not {right}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_values_are_refused() {
        let right = [1.0, f64::INFINITY];
        let passes = |values: &[f64]| check_close(values, &right, 0.0, 0.01).is_ok();
        assert!(passes(&[1.005, f64::INFINITY]));
        assert!(!passes(&[1.02, f64::INFINITY]));
        assert!(!passes(&[f64::NAN, f64::INFINITY]));
        assert!(!passes(&[1.0, 1e30]));
        assert!(!passes(&[1.0]));
    }
}
