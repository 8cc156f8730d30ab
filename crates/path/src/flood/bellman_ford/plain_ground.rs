//! Rounds in byte lanes, for a short walk among cells that cost 1 or are walls.
//!
//! Four times as many cells fit in a vector, and nothing is lost. A way of `a` straight and `b`
//! diagonal steps is given the *code* `12a + 17b`. As 17/12 is a convergent of √2, the codes of ways
//! with fewer than 12 diagonal steps are in the same order as their true costs, and no two are
//! equal. So `a` and `b` can be had back from the least code, and the exact cost from them.

use std::f32::consts::SQRT_2;

use defilade_grid::Footprint;
use fearless_simd::prelude::*;

use super::square::{STEPS, Square};
use super::{BellmanFord, fitted, relax};

const STRAIGHT: u8 = 12;
const DIAGONAL: u8 = 17;

/// Under 16, a budget pays for fewer than 12 diagonal steps, and codes fit a byte.
const MAX_RADIUS: usize = 15;

/// The units in a cost of 1. Both kinds of step are a whole number of them.
const SCALE: i32 = 1 << 23;

/// Hexes have six steps, so this bit of a mask is free to tell which lines of them it is from.
const OTHER_LINE: u8 = 0x80;

impl BellmanFord {
    /// Finds a walk and returns true, or returns false if it is too long or the ground is not plain.
    /// Unless the walk `is_uniform`, the caller has copied the square's costs into `self.floats`.
    #[inline(always)]
    pub(super) fn try_plain_ground<S: Simd>(
        &mut self,
        simd: S,
        mut square: Square,
        out: &mut Footprint,
    ) -> bool {
        let (walk, padded, planes) = (square.walk, square.padded(), 8 * square.area);
        let floats = fitted(&mut self.floats, padded);
        let is_plain = |all, &cost| all & ((cost == 1.0) | (cost == f32::INFINITY));
        let suits = square.radius <= MAX_RADIUS
            && walk.budget < square.radius as f32 + 1.0
            && match walk.is_uniform {
                true => walk.least_cost == 1.0,
                // Cheaper ground may lie just outside, so the budget must run out short of the edge.
                false => {
                    (walk.least_cost >= 1.0 || walk.budget < square.radius as f32)
                        && floats[..square.area].iter().fold(true, is_plain)
                }
            };
        if !suits {
            return false;
        }
        let (prices, rest) = fitted(&mut self.bytes, planes + 2 * padded).split_at_mut(planes);
        let (mut codes, mut next) = rest.split_at_mut(padded);

        // Until the rounds begin, `codes` holds the step table's masks.
        square.copy(walk.steps, &mut codes[square.margin..], 0);
        square.mark_other_lines(&mut codes[square.margin..], |mask| *mask |= OTHER_LINE);
        match walk.grid.kind().stagger() {
            Some(_) => price(simd, &square, codes, prices, true),
            None => price(simd, &square, codes, prices, false),
        }
        codes.fill(u8::MAX);
        next.fill(u8::MAX);
        codes[square.margin + square.center()] = 0;
        for round in 1..=square.radius {
            relax(
                simd,
                &square,
                round,
                prices,
                (codes, next),
                #[inline(always)]
                |code: S::u8s, price| code.saturating_add(price),
            );
            std::mem::swap(&mut codes, &mut next);
        }

        let (costs, bits) =
            fitted(&mut self.integers, square.area + square.area / 16).split_at_mut(square.area);
        for (cost, &code) in costs.iter_mut().zip(&codes[square.margin..]) {
            *cost = decode(code);
        }
        square.limit >>= (square.scale as i32 / SCALE).ilog2();
        square.scale = SCALE as f32;
        square.write(simd, costs, bits, floats, out);
        true
    }
}

/// Works out the code of each of the [`STEPS`] into each cell. `is_hexes` must be a constant, so that
/// the loop for squares is compiled without what only hexes need.
#[inline(always)]
fn price<S: Simd>(simd: S, square: &Square, masks: &[u8], prices: &mut [u8], is_hexes: bool) {
    let (lanes, step_bits) = (S::u8s::LEN, square.step_bits());
    let diagonal = if square.walk.diagonal_length() == 1.0 { STRAIGHT } else { DIAGONAL };
    let neighbors = square.neighbors(masks, &(0..square.area));
    for (vector, prices) in prices.chunks_exact_mut(8 * lanes).enumerate() {
        for (step, [x, y]) in STEPS.into_iter().enumerate() {
            let masks =
                S::u8s::from_slice(simd, &neighbors[step][vector * lanes..(vector + 1) * lanes]);
            let [own, other] = step_bits[step];
            let mut bit = S::u8s::splat(simd, own);
            if is_hexes {
                bit = masks.bitcast::<S::i8s>().simd_lt(0).select(S::u8s::splat(simd, other), bit);
            }
            let impassable = (masks & bit).simd_eq(0).to_vector().bitcast::<S::u8s>();
            let price = impassable | if x * y == 0 { STRAIGHT } else { diagonal };
            price.store_slice(&mut prices[step * lanes..][..lanes]);
        }
    }
}

/// The cost that a code stands for, times [`SCALE`]. The code of an unreached cell, 255, gives
/// about 21, which is beyond any budget.
#[inline(always)]
fn decode(code: u8) -> i32 {
    // The code is 12a + 17b, and 5 × 17 is 1 modulo 12. So b is 5 × code, modulo 12.
    let code = i32::from(code);
    let twelves = (code * 13_655) >> 15; // 5 × code / 12
    let (a, b) = (17 * twelves - 7 * code, 5 * code - 12 * twelves);
    a * SCALE + b * (SQRT_2 * SCALE as f32) as i32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cost::{UNIT, price};

    #[test]
    fn codes_keep_the_order_of_costs_and_give_them_back() {
        assert!((0..=u8::MAX).map(decode).is_sorted_by(|a, b| a < b));
        for (a, b) in (0..=16).flat_map(|a| (0..12).map(move |b| (a, b))) {
            let Ok(code) = u8::try_from(12 * a + 17 * b) else { continue };
            let cost = a * price(1.0, 1.0, 0.0) + b * price(SQRT_2, 1.0, 0.0);
            assert_eq!(i64::from(decode(code)) * (UNIT as i64 / i64::from(SCALE)), cost);
        }
    }
}
