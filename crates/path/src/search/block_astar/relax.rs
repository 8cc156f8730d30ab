//! Relaxing all steps inside one block.
//!
//! It is the Bellman–Ford algorithm in sweeps. A sweep inward takes, for one [pair](crate::block)
//! of rows after another, every step from the pair outside it and one step sideways. Sweeps inward
//! and outward alternate until no cell improves.
//!
//! ```text
//!   the row before    a b c d e f g h
//!                       \ | /
//!   this row          . - x - . . . .      x = the best of five offers and what it had
//! ```
//!
//! Costs count down. The start has [`FULL`](super::FULL) *remaining cost*, and each step takes off
//! its price, so the greater value is the better. Then 0 stands for a cell that has not been
//! reached, and a step is barred by a price that nobody can pay.

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use super::prices::{INNER, OUTER, Prices, SAME};
use crate::block::{PAIRS, Pairs, across, turned_over};

/// Takes every step within a block until no cell improves. `DIAGONALS` says whether any step
/// changes both column and row.
#[inline(always)]
pub(super) fn relax<S: Simd, const DIAGONALS: bool>(prices: &Prices<S>, pairs: &mut Pairs<S>) {
    let mut rows = [across(pairs[0]), across(pairs[1]), across(pairs[2]), across(pairs[3])];
    loop {
        for pair in (0..PAIRS).rev() {
            let mut best = sideways(&rows[pair], &prices[pair][SAME]);
            if pair + 1 < PAIRS {
                best = step::<S, DIAGONALS>(best, &rows[pair + 1], &prices[pair][OUTER]);
            }
            rows[pair] = across(best);
        }
        // No step inward can improve a cell now, so it is enough that this sweep changes nothing.
        let mut before = across(turned_over(rows[0][1]));
        let mut changes = i32x16::splat(pairs[0].simd, 0);
        for (row, prices) in rows.iter_mut().zip(prices) {
            let best = step::<S, DIAGONALS>(sideways(row, &prices[SAME]), &before, &prices[INNER]);
            changes |= best ^ row[1];
            *row = across(best);
            before = *row;
        }
        if changes.simd_eq(0).all_true() {
            return *pairs = [rows[0][1], rows[1][1], rows[2][1], rows[3][1]];
        }
    }
}

#[inline(always)]
fn sideways<S: Simd>(row: &[i32x16<S>; 3], prices: &[i32x16<S>; 3]) -> i32x16<S> {
    row[1].max(row[0] - prices[0]).max(row[2] - prices[2])
}

/// The best of what the cells have and what the row before offers them.
#[inline(always)]
fn step<S: Simd, const DIAGONALS: bool>(
    own: i32x16<S>,
    before: &[i32x16<S>; 3],
    prices: &[i32x16<S>; 3],
) -> i32x16<S> {
    let best = own.max(before[1] - prices[1]);
    if DIAGONALS { best.max((before[0] - prices[0]).max(before[2] - prices[2])) } else { best }
}
