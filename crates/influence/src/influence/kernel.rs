//! The vector loop that adds baked templates to a field.

use defilade_grid::Frame;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::baked::Piece;
use super::shapes::Shapes;

/// Adding this to a share under [`Dab::MAX_AMOUNT`] leaves the nearest integer in the low bits.
const ROUNDER: f32 = (3 << 22) as f32;

/// A baked shape to add at a cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dab {
    pub(super) column: u16,
    pub(super) row: u16,
    pub(super) shape: u32,
    pub(super) amount: f32,
}

impl Dab {
    pub(super) const MAX_AMOUNT: f32 = (1 << 22) as f32;
}

pub(super) fn add(values: &mut [i32], frame: Frame, shapes: &Shapes, dabs: &[Dab]) {
    dispatch!(defilade_simd::level().token(), simd => add_with(simd, values, frame, shapes, dabs));
}

#[inline(always)]
fn add_with<S: Simd>(simd: S, values: &mut [i32], frame: Frame, shapes: &Shapes, dabs: &[Dab]) {
    for dab in dabs {
        let Some(baked) = &shapes.get(dab.shape).baked else { continue };
        baked.pieces(
            dab.column.into(),
            dab.row.into(),
            #[inline(always)]
            |piece: Piece| {
                // Whole aligned vectors: what sticks out adds zeros, or lands in the padding.
                let lead = piece.column % S::f32s::LEN;
                let rows = Rows {
                    values: &mut values[frame.cell(piece.column - lead, piece.row).index()..],
                    weights: &baked.weights()[piece.first_weight - lead..],
                    strides: [frame.stride(), baked.stride()],
                    count: piece.height,
                };
                // A constant length unrolls the row, for the radii that are common.
                match (lead + piece.width).div_ceil(S::f32s::LEN) {
                    1 => rows.add(simd, 1, dab.amount),
                    2 => rows.add(simd, 2, dab.amount),
                    3 => rows.add(simd, 3, dab.amount),
                    4 => rows.add(simd, 4, dab.amount),
                    vectors => rows.add(simd, vectors, dab.amount),
                }
            },
        );
    }
}

struct Rows<'a> {
    values: &'a mut [i32],
    weights: &'a [f32],
    strides: [usize; 2],
    count: usize,
}

impl Rows<'_> {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, vectors: usize, amount: f32) {
        let lanes = S::f32s::LEN;
        for row in 0..self.count {
            let values = &mut self.values[row * self.strides[0]..][..vectors * lanes];
            let weights = &self.weights[row * self.strides[1]..][..vectors * lanes];
            for (values, weights) in values.chunks_exact_mut(lanes).zip(weights.chunks_exact(lanes))
            {
                let rounded = S::f32s::from_slice(simd, weights) * amount + ROUNDER;
                let share = rounded.bitcast::<S::i32s>() - ROUNDER.to_bits() as i32;
                (S::i32s::from_slice(simd, values) + share).store_slice(values);
            }
        }
    }
}
