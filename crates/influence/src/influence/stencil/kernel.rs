//! The vector loop that adds stencils to a field.

use defilade_grid::{Grid, Topology};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::{Piece, Stencil};
use crate::band::Band;
use crate::influence::templates::Templates;
use crate::kernel::{share, small_shares};

/// A template's stencil, to be added round a cell. It is small so that many can be sorted quickly.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StencilStamp {
    pub(crate) column: u16,
    pub(crate) row: u16,
    pub(crate) template: u32,
    /// Its magnitude is under [`SMALL_AMOUNT`](crate::kernel::SMALL_AMOUNT).
    pub(crate) amount: f32,
}

pub(in crate::influence) fn add(
    band: &mut Band,
    grid: &Grid,
    templates: &Templates,
    stamps: &[StencilStamp],
) {
    dispatch!(defilade_simd::level().token(), simd => add_with(simd, band, grid, templates, stamps));
}

#[inline(always)]
fn add_with<S: Simd>(
    simd: S,
    band: &mut Band,
    grid: &Grid,
    templates: &Templates,
    stamps: &[StencilStamp],
) {
    let (first, rows) = (band.first, band.rows.clone());
    let frame = grid.frame();
    for stamps in stamps.chunk_by(|a, b| a.template == b.template) {
        let Some(stencil) = templates.get(stamps[0].template).stencil.as_deref() else { continue };
        // A source that only marks its own cell, as each of a crowd does, needs no vector.
        if let Some(weight) = stencil.only_weight() {
            for stamp in stamps.iter().filter(|stamp| rows.contains(&stamp.row.into())) {
                let index = frame.cell(stamp.column.into(), stamp.row.into()).index();
                let value = &mut band.values_before(index + 1)[index - first];
                *value = value.wrapping_add(share(weight, stamp.amount));
            }
            continue;
        }
        for stamp in stamps {
            stencil.pieces(
                grid,
                [stamp.column.into(), stamp.row.into()],
                &rows,
                #[inline(always)]
                |piece| {
                    // Vectors are aligned with the field's rows. The lanes that stick out of the
                    // piece add zeros, or land in the padding.
                    let lead = piece.column % S::f32s::LEN;
                    let values =
                        band.values_before(frame.cell(0, piece.row + piece.height).index());
                    let values =
                        &mut values[frame.cell(piece.column - lead, piece.row).index() - first..];
                    add_piece(simd, values, frame.stride(), stencil, piece, stamp.amount);
                },
            );
        }
    }
}

/// `values` starts at the vector that holds the piece's top left cell.
#[inline(always)]
fn add_piece<S: Simd>(
    simd: S,
    values: &mut [i32],
    stride: usize,
    stencil: &Stencil,
    piece: Piece,
    amount: f32,
) {
    let lead = piece.column % S::f32s::LEN;
    let rows = Rows {
        values,
        weights: &stencil.weights()[piece.first_weight - lead..],
        strides: [stride, stencil.stride()],
        count: piece.height,
        is_symmetric: stencil.is_symmetric(piece),
    };
    // Passing a constant lets the compiler unroll a row, for the radii that are common. These tests
    // are quicker than the jump table that a `match` would make.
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
    is_symmetric: bool,
}

impl Rows<'_> {
    #[inline(always)]
    fn add<S: Simd>(self, simd: S, vectors: usize, amount: f32) {
        let (lanes, len, [down, next]) = (S::f32s::LEN, vectors * S::f32s::LEN, self.strides);
        // Working a share out costs more than adding it, so each serves two rows where it can.
        let pairs = if self.is_symmetric { self.count / 2 } else { 0 };
        // Splitting rows off both ends of one slice needs fewer bounds checks than indexing would.
        let mut values = &mut self.values[..(self.count - 1) * down + len];
        let mut weights = self.weights;
        for _ in 0..pairs {
            let (above, rest) = values.split_at_mut(down);
            let (rest, below) = rest.split_at_mut(rest.len() - down);
            let above = above[..len].chunks_exact_mut(lanes);
            let rows = above.zip(below[down - len..].chunks_exact_mut(lanes));
            for ((above, below), weights) in rows.zip(weights[..len].chunks_exact(lanes)) {
                let shares = small_shares::<S>(S::f32s::from_slice(simd, weights), amount);
                (S::i32s::from_slice(simd, above) + shares).store_slice(above);
                (S::i32s::from_slice(simd, below) + shares).store_slice(below);
            }
            (values, weights) = (rest, &weights[next..]);
        }
        for row in 0..self.count - 2 * pairs {
            let values = values[row * down..][..len].chunks_exact_mut(lanes);
            for (values, weights) in values.zip(weights[row * next..][..len].chunks_exact(lanes)) {
                (S::i32s::from_slice(simd, values)
                    + small_shares::<S>(S::f32s::from_slice(simd, weights), amount))
                .store_slice(values);
            }
        }
    }
}
