//! The loop that adds a small direct source at a world point, on squares and clear of any edge.
//!
//! For so few cells, cutting the disc into strips would take as long as adding them. So this goes
//! over the whole square round the source. It gives the same bits as
//! [`add_by_distance`](super::add_by_distance).

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::small_shares;
use crate::curve::Weighing;
use crate::distance::LANE_NUMBERS;
use crate::{Curve, Template};

/// Up to this, a row fits in two of the widest vectors, so cutting the corners off saves little.
pub(crate) const MAX_SQUARE_RADIUS: usize = 15;

/// The cells round a source.
pub(crate) struct Square<'a> {
    /// From the top left cell on. A whole vector must fit after each cell of the square.
    pub(crate) values: &'a mut [i32],
    pub(crate) stride: usize,
    /// How many columns and rows lie to each side of the source's own.
    pub(crate) radius: usize,
    /// How far the source is past the centre of its cell.
    pub(crate) offset: [f32; 2],
}

/// Adds the share of `amount` in each cell. The template is in cells, its curve has a formula, and
/// the amount's magnitude is under [`SMALL_AMOUNT`](super::SMALL_AMOUNT).
pub(crate) fn add_in_square(square: Square<'_>, template: &Template, amount: f32) {
    let (level, radius) = (defilade_simd::level().token(), template.radius());
    match template.curve() {
        Curve::Constant => dispatch!(level, simd => square.add_flat(simd, radius, amount)),
        curve => dispatch!(level, simd => curve.run(simd, radius, Adding(square, amount))),
    }
}

/// The greatest number whose square root, as it is rounded, is at most `radius`.
#[inline(always)]
fn greatest_square(radius: f32) -> f32 {
    // A root rounds down to the radius until it is half way to the next float. That midpoint has
    // 25 bits, so its square is exact in 64, and is never itself an `f32`.
    let limit = f64::midpoint(radius.into(), radius.next_up().into());
    let rounded = (limit * limit) as f32;
    if f64::from(rounded) > limit * limit { rounded.next_down() } else { rounded }
}

struct Adding<'a>(Square<'a>, f32);

impl Weighing for Adding<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, weigh: impl Fn(S::f32s) -> S::f32s) {
        let Self(square, amount) = self;
        square.add(
            simd,
            #[inline(always)]
            |squared| small_shares::<S>(weigh(squared.sqrt()), amount),
        );
    }
}

impl Square<'_> {
    /// A constant curve needs no square root, which is the slowest step of the others.
    #[inline(always)]
    fn add_flat<S: Simd>(self, simd: S, radius: f32, amount: f32) {
        let share = small_shares::<S>(S::f32s::splat(simd, 1.0), amount);
        let most = greatest_square(radius);
        self.add(
            simd,
            #[inline(always)]
            |squared| share & squared.simd_le(most).to_vector(),
        );
    }

    /// `shares` is given squared distances. The lanes that stick out of the square are beyond the
    /// source's radius, so they add zeros.
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, shares: impl Fn(S::f32s) -> S::i32s) {
        let (lanes, side, first) = (S::f32s::LEN, 2 * self.radius + 1, -(self.radius as i32));
        let lane_numbers = S::f32s::from_slice(simd, &LANE_NUMBERS[..lanes]);
        for column in (0..side).step_by(lanes) {
            let x = lane_numbers + (first + column as i32) as f32 - self.offset[0];
            let mut row = S::f32s::splat(simd, first as f32);
            for start in (0..side).map(|row| row * self.stride + column) {
                let (y, own) = (row - self.offset[1], &mut self.values[start..][..lanes]);
                (S::i32s::from_slice(simd, own) + shares(x * x + y * y)).store_slice(own);
                row += 1.0;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn comparing_squares_is_the_same_as_comparing_roots() {
        let tiny = [f32::MIN_POSITIVE, 1e-30, 1e-20];
        for radius in (1..=100_000).map(|number| number as f32 / 6250.0).chain(tiny) {
            let most = super::greatest_square(radius);
            assert!(most.sqrt() <= radius && most.next_up().sqrt() > radius, "{radius}");
        }
    }
}
