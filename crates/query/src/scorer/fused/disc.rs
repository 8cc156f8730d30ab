//! The best cell of a small disc, with no branch that depends on the scores.

use defilade_grid::Cell;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::Best;
use super::sum::{Addend, Pass, Sum};
use crate::scorer::kernel::{bits, scored};
use crate::scorer::stencil::{SEAT_BITS, Stencil};
use crate::sheet::{Block, Lanes, Seat};

/// A stencil laid on the map.
pub(super) struct Disc<'a> {
    pub(super) stencil: &'a Stencil,
    /// The stencil's, cut at any edge.
    pub(super) blocks: &'a [Block],
    pub(super) center: Cell,
    /// What is added for each unit of distance from the centre.
    pub(super) per_cell: Option<f32>,
    pub(super) open: &'a [u8],
    pub(super) scores: &'a mut [Lanes],
}

impl Disc<'_> {
    /// Not generic, so that the vector code is compiled once, in this crate.
    pub(super) fn search(self, addends: &[Addend<'_>]) -> Option<Best> {
        super::sum::run(self, addends)
    }
}

impl Pass for Disc<'_> {
    type Output = Option<Best>;

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, sum: impl Sum) -> Option<Best> {
        let Self { stencil, blocks, center, per_cell, open, .. } = *self;
        let start = |block: &Block| block.start.wrapping_add(center.index() as u32);
        let none = f32x16::splat(simd, f32::NEG_INFINITY);
        let mut highest = none;
        let places = blocks.iter().zip(&stencil.distances);
        for ((block, distances), scores) in places.zip(&mut *self.scores) {
            let mut sums = sum.at(simd, start(block));
            if let Some(weight) = per_cell {
                sums += f32x16::load_array_ref(simd, &distances.0) * weight;
            }
            let mask = block.mask & bits(open, start(block));
            sums = scored(simd, Block { mask, ..*block }, sums).select(sums, none);
            sums.store_array(&mut scores.0);
            highest = highest.max(sums);
        }

        let (score, last) = (highest.reduce_max(), i32x16::splat(simd, i32::MAX));
        let mut first = last;
        for (ranks, scores) in stencil.ranks.iter().zip(&*self.scores) {
            let ties = f32x16::load_array_ref(simd, &scores.0).simd_eq(score);
            first = first.min(ties.select(i32x16::load_array_ref(simd, &ranks.0), last));
        }
        let seat = Seat(first.reduce_min() as u32 % (1 << SEAT_BITS));
        let index = start(blocks.get(seat.block())?) as usize + seat.lane();
        score.is_finite().then_some((Cell::from_index(index), score))
    }
}
