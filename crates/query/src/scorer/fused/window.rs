//! The best cell of a small disc, among scores that are summed already.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, i32x16};

use crate::scorer::kernel::lanes;
use crate::scorer::stencil::{SEAT_BITS, Stencil};
use crate::sheet::{Block, LANES, Lanes, Seat};

/// The score of a wall, or of a slot that is off the map or outside the disc.
pub(super) const NONE: f32 = f32::NEG_INFINITY;

/// A stencil that needs no masks.
#[derive(Debug, Default)]
pub(super) struct Window {
    pub(super) stencil: Stencil,
    /// What each cell gains from its distance, or [`NONE`].
    biases: Vec<Lanes>,
}

impl Window {
    /// `None` if a distance's part in a score would overflow.
    pub(super) fn set(&mut self, stencil: &Stencil, per_cell: f32) -> Option<()> {
        self.stencil.copy(stencil);
        self.biases.clear();
        for (block, distances) in stencil.blocks.iter().zip(&stencil.distances) {
            let mut biases = [NONE; LANES];
            for lane in block.lanes() {
                biases[lane] = Some(distances.0[lane] * per_cell).filter(|it| it.is_finite())?;
            }
            self.biases.push(Lanes(biases));
        }
        Some(())
    }

    /// The best cell's columns and rows from the centre, and its score, if that is finite.
    pub(super) fn best(&self, scores: &[f32], center: u32) -> Option<([i32; 2], f32)> {
        let (seat, score) =
            dispatch!(defilade_simd::level().token(), simd => self.search(simd, scores, center));
        let [right, down] = *self.stencil.corners.get(seat.block())?;
        score.is_finite().then_some(([right + seat.lane() as i32, down], score))
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, scores: &[f32], center: u32) -> (Seat, f32) {
        let places = self.stencil.blocks.iter().zip(&self.biases);
        let mut highest = f32x16::splat(simd, NONE);
        for place in places.clone() {
            highest = highest.max(biased(simd, scores, center, place));
        }
        let (score, last) = (highest.reduce_max(), i32x16::splat(simd, i32::MAX));
        let mut first = last;
        for (place, ranks) in places.zip(&self.stencil.ranks) {
            let ties = biased(simd, scores, center, place).simd_eq(score);
            first = first.min(ties.select(i32x16::load_array_ref(simd, &ranks.0), last));
        }
        (Seat(first.reduce_min() as u32 % (1 << SEAT_BITS)), score)
    }
}

#[inline(always)]
fn biased<S: Simd>(
    simd: S,
    scores: &[f32],
    center: u32,
    (block, biases): (&Block, &Lanes),
) -> f32x16<S> {
    let scores = lanes(scores, block.start.wrapping_add(center));
    f32x16::load_array_ref(simd, scores) + f32x16::load_array_ref(simd, &biases.0)
}
