//! The vector loop that adds baked templates to a field.

use defilade_grid::Frame;
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::baked::{Baked, Piece};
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
    for dabs in dabs.chunk_by(|a, b| a.shape == b.shape) {
        let Some(baked) = &shapes.get(dabs[0].shape).baked else { continue };
        for dab in dabs {
            baked.pieces(
                dab.column.into(),
                dab.row.into(),
                #[inline(always)]
                |piece| add_piece(simd, values, frame, baked, piece, dab.amount),
            );
        }
    }
}

#[inline(always)]
fn add_piece<S: Simd>(
    simd: S,
    values: &mut [i32],
    frame: Frame,
    baked: &Baked,
    piece: Piece,
    amount: f32,
) {
    // Whole aligned vectors: what sticks out adds zeros, or lands in the padding.
    let lead = piece.column % S::f32s::LEN;
    let rows = Rows {
        values: &mut values[frame.cell(piece.column - lead, piece.row).index()..],
        weights: &baked.weights()[piece.first_weight - lead..],
        strides: [frame.stride(), baked.stride()],
        count: piece.height,
        mirrors: baked.mirrors(piece),
    };
    // A constant length unrolls the row, for the radii that are common. Plain tests are settled
    // sooner than a table of jumps.
    let vectors = (lead + piece.width).div_ceil(S::f32s::LEN);
    if vectors <= 2 {
        if vectors == 2 { rows.add(simd, 2, amount) } else { rows.add(simd, 1, amount) }
    } else if vectors <= 4 {
        if vectors == 3 { rows.add(simd, 3, amount) } else { rows.add(simd, 4, amount) }
    } else {
        rows.add(simd, vectors, amount);
    }
}

struct Rows<'a> {
    values: &'a mut [i32],
    weights: &'a [f32],
    strides: [usize; 2],
    count: usize,
    mirrors: bool,
}

impl Rows<'_> {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, vectors: usize, amount: f32) {
        let (lanes, len, [down, next]) = (S::f32s::LEN, vectors * S::f32s::LEN, self.strides);
        // Working a share out costs more than adding it, so each serves two rows where it can.
        let pairs = if self.mirrors { self.count / 2 } else { 0 };
        // Rows are taken off the ends of these, which needs the fewest tests of bounds.
        let mut values = &mut self.values[..(self.count - 1) * down + len];
        let mut weights = self.weights;
        for _ in 0..pairs {
            let (above, rest) = values.split_at_mut(down);
            let (rest, below) = rest.split_at_mut(rest.len() - down);
            let above = above[..len].chunks_exact_mut(lanes);
            let rows = above.zip(below[down - len..].chunks_exact_mut(lanes));
            for ((above, below), weights) in rows.zip(weights[..len].chunks_exact(lanes)) {
                let shares = shares(simd, weights, amount);
                (S::i32s::from_slice(simd, above) + shares).store_slice(above);
                (S::i32s::from_slice(simd, below) + shares).store_slice(below);
            }
            (values, weights) = (rest, &weights[next..]);
        }
        for row in 0..self.count - 2 * pairs {
            let values = values[row * down..][..len].chunks_exact_mut(lanes);
            for (values, weights) in values.zip(weights[row * next..][..len].chunks_exact(lanes)) {
                (S::i32s::from_slice(simd, values) + shares(simd, weights, amount))
                    .store_slice(values);
            }
        }
    }
}

#[inline(always)]
fn shares<S: Simd>(simd: S, weights: &[f32], amount: f32) -> S::i32s {
    let rounded = S::f32s::from_slice(simd, weights) * amount + ROUNDER;
    rounded.bitcast::<S::i32s>() - ROUNDER.to_bits() as i32
}
