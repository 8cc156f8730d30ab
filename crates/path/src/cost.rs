//! Costs as integers, which sum exactly and in any order.

use defilade_grid::{Cell, View};

/// A cost in units of 2⁻²⁷: fine enough to hold the least tile cost to 0.001%.
pub(crate) type Units = i64;

/// The units in a cost of 1.
pub(crate) const UNIT: f32 = (1 << 27) as f32;

/// Totals from here on are an overflow. No step or estimate is larger, so a total under the
/// limit, a step and an estimate can be summed without wrapping.
pub(crate) const LIMIT: Units = 1 << 61;

/// A cost in units, at most [`LIMIT`].
#[inline(always)]
pub(crate) fn units(cost: f32) -> Units {
    (cost * UNIT).min(LIMIT as f32) as Units
}

/// What a move costs, where `rate` is ground plus danger. It is at least 1, so that going
/// downhill always ends.
#[inline(always)]
pub(crate) fn price(length: f32, rate: f32, toll: f32) -> Units {
    // The same as `units(…).max(1)`, but in shifts, which vectorise where a cast does not.
    let bits = (length * rate + toll).to_bits().min((LIMIT as f32 / UNIT).to_bits());
    let significand = u64::from(bits) << 40 | 1 << 63;
    let shift = 63 + (1.0 / UNIT).to_bits() / (1 << 23) - (bits >> 23);
    (significand >> shift.min(63)) as Units
}

/// A budget and a hair more, as it is the rounded form of a sum of rounded costs.
pub(crate) fn with_slack(budget: Units) -> Units {
    budget + (budget >> 22)
}

/// The danger that a sum of layers stands for: 0 where it is negative or NaN.
#[inline(always)]
pub(crate) fn danger(sum: f32) -> f32 {
    if sum > 0.0 { sum } else { 0.0 }
}

/// The danger in a cell, summed as a [`Mix`](defilade_grid::Mix) of these views would.
#[inline(always)]
pub(crate) fn danger_in(views: &[View<'_>], cell: Cell) -> f32 {
    danger(views.iter().fold(0.0, |sum, view| sum + view.get(cell)))
}
