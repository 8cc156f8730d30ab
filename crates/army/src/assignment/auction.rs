//! First guesses at the columns' prices, from a few rounds of an auction.
//!
//! When most rows want the same few columns, as when a crowd forms a line, augmenting paths grow
//! long. In the auction each row without a column bids for its cheapest, raising the price by its
//! lead over the next cheapest plus a small step, and displaces the holder. The step shrinks from
//! round to round, which is known as ε-scaling. The prices need not be right: where every column
//! will be used, any prices leave the best matching the same. So the auction counts in 16 bits,
//! which puts twice as many columns in a vector.

use std::collections::VecDeque;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, u16x16};

use super::costs::{FORBIDDEN, Matrix, lesser};
use crate::least::LANES;

/// The widest spread of costs in a row counts as this much.
const SPREAD: u16 = 16_000;
/// No price rises above this, so that no cost plus price overflows.
const MAX_PRICE: u16 = 3 * SPREAD;
/// Each round's least raise.
const STEPS: [u16; 4] = [500, 100, 20, 4];
/// A round ends when no more than one row in this many lacks a column, as the last few take longest.
const STRAGGLERS: usize = 40;
/// A round also ends after this many bids for each row.
const BIDS_PER_ROW: usize = 12;

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct Vector([u16; LANES]);

#[derive(Clone, Debug, Default)]
pub(super) struct Auction {
    /// For each row, its least cost.
    least: Vec<f32>,
    /// Each cost above its row's least. Padding has the greatest cost, and no price.
    costs: Vec<Vector>,
    prices: Vec<Vector>,
    holders: Vec<Option<usize>>,
    bidders: VecDeque<usize>,
}

impl Auction {
    /// Sets the `prices` of a square matrix's columns. It does nothing if a pair is forbidden.
    pub(super) fn run(&mut self, costs: &Matrix, prices: &mut [f32]) {
        let size = prices.len();
        dispatch!(defilade_simd::level().token(), simd => {
            let mut spread = 0.0_f32;
            self.least.clear();
            for row in 0..size {
                let [low, high] = range_of(simd, &costs.row(row)[..size]);
                self.least.push(low);
                spread = spread.max(if high == FORBIDDEN { FORBIDDEN } else { high - low });
            }
            let unit = spread / f32::from(SPREAD);
            if unit.is_normal() {
                self.round_costs(costs, unit);
                for step in STEPS {
                    self.round(simd, size, step);
                }
                for (price, own) in prices.iter_mut().zip(self.prices.iter().flat_map(|it| it.0)) {
                    *price = f32::from(own) * unit;
                }
            }
        });
    }

    #[inline(always)]
    fn round_costs(&mut self, costs: &Matrix, unit: f32) {
        /// Adding this leaves a number's whole part in its lowest bits.
        const WHOLE: f32 = 8_388_608.0;
        let (width, scale) = (self.least.len().div_ceil(LANES), unit.recip());
        self.costs.resize(self.least.len() * width, Vector([0; LANES]));
        for (row, (rounded, &least)) in self.costs.chunks_mut(width).zip(&self.least).enumerate() {
            for (rounded, costs) in rounded.iter_mut().zip(costs.row(row).as_chunks::<LANES>().0) {
                for (rounded, &cost) in rounded.0.iter_mut().zip(costs) {
                    let units = lesser(u16::MAX.into(), (cost - least) * scale);
                    *rounded = (units + WHOLE).to_bits() as u16;
                }
            }
        }
        self.prices.clear();
        self.prices.resize(width, Vector([0; LANES]));
    }

    #[inline(always)]
    fn round<S: Simd>(&mut self, simd: S, size: usize, step: u16) {
        self.holders.clear();
        self.holders.resize(size, None);
        self.bidders.clear();
        self.bidders.extend(0..size);
        let width = self.prices.len();
        for _ in 0..BIDS_PER_ROW * size {
            let is_over = self.bidders.len() <= size / STRAGGLERS;
            let Some(row) = self.bidders.pop_front().filter(|_| !is_over) else { break };
            let (column, lead) = cheapest_with_lead(simd, &self.costs[row * width..], &self.prices);
            let price = &mut self.prices[column / LANES].0[column % LANES];
            *price = price.saturating_add(lead).saturating_add(step).min(MAX_PRICE);
            if let Some(displaced) = self.holders[column].replace(row) {
                self.bidders.push_back(displaced);
            }
        }
    }
}

/// The least and the greatest of some costs.
#[inline(always)]
fn range_of<S: Simd>(simd: S, costs: &[f32]) -> [f32; 2] {
    let (vectors, rest) = costs.as_chunks();
    let (mut low, mut high) = (f32x16::splat(simd, FORBIDDEN), f32x16::splat(simd, -FORBIDDEN));
    for costs in vectors {
        let costs = f32x16::load_array_ref(simd, costs);
        (low, high) = (low.min(costs), high.max(costs));
    }
    let high = rest.iter().copied().fold(high.reduce_max(), f32::max);
    [rest.iter().copied().fold(low.reduce_min(), f32::min), high]
}

/// The column of least cost plus price, and how much dearer the next is.
#[inline(always)]
fn cheapest_with_lead<S: Simd>(simd: S, costs: &[Vector], prices: &[Vector]) -> (usize, u16) {
    let (none, zero) = (u16x16::splat(simd, u16::MAX), u16x16::splat(simd, 0));
    // For each lane: its two least totals, and the vector that the least came from.
    let (mut least, mut second, mut vectors, mut count) = (none, none, zero, zero);
    for (costs, prices) in costs.iter().zip(prices) {
        let totals =
            u16x16::load_array_ref(simd, &costs.0) + u16x16::load_array_ref(simd, &prices.0);
        second = second.min(totals.max(least));
        least = least.min(totals);
        vectors = totals.simd_eq(least).select(count, vectors);
        count += 1;
    }
    let best = least.reduce_min();
    let is_best = least.simd_eq(best);
    let (lanes, next) = (is_best.to_bitmask(), is_best.select(second, least).reduce_min());
    let lane = lanes.trailing_zeros() as usize % LANES;
    let column = usize::from(vectors.as_slice()[lane]) * LANES + lane;
    (column, if lanes & (lanes - 1) == 0 { next - best } else { 0 })
}
