//! The rule of one step: for one cell, and as a vector pass over a grid.
//!
//! Walls hold 0, so the four straight neighbours may always be read. Only the diagonals need
//! flags, and a hex is a square with two of its diagonals.

use std::f32::consts::SQRT_2;

use defilade_grid::{Frame, Grid, Kind, Topology};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::ways::Flags;
use crate::rows::FAINTEST;

/// An offer wins only if this share of it still beats the opposite one, since equal products may
/// round differently.
const CLEAR_WIN: f32 = 1.0 - 1e-6;

/// What is left of a value after a step of this length.
pub(super) fn falloff(decay: f32, length: f32) -> f32 {
    let share = libm::exp(-f64::from(decay) * f64::from(length)) as f32;
    if share < FAINTEST { 0.0 } else { share }
}

/// A cell's next value, from its highest and lowest offers. [`Row::step`] gives the same bits.
pub(super) fn blended(value: f32, [high, low]: [f32; 2], blend: f32) -> f32 {
    let target = if low * -CLEAR_WIN > high { low } else { 0.0 };
    let target = if high * -CLEAR_WIN < low { high } else { target };
    let next = value + (target - value) * blend;
    if next.abs() < FAINTEST { 0.0 } else { next }
}

#[derive(Clone, Copy)]
pub(super) struct Rates {
    straight: f32,
    diagonal: f32,
    blend: f32,
}

impl Rates {
    pub(super) fn new(grid: &Grid, decay: f32, blend: f32) -> Self {
        let diagonal = if grid.kind() == Kind::Square8 { SQRT_2 } else { 1.0 };
        Self { straight: falloff(decay, 1.0), diagonal: falloff(decay, diagonal), blend }
    }
}

/// The second buffer: the last step's values of the rows that the pass still needs. Four rows stay
/// in the cache where a whole second field would not, and have room for the cells over a seam.
#[derive(Clone, Default)]
pub(super) struct Rows(Vec<f32>);

/// Where column 0 lies in a buffered row.
const MARGIN: usize = Frame::LANES;

impl Rows {
    pub(super) fn step(&mut self, grid: &Grid, flags: &Flags, rates: Rates, values: &mut [f32]) {
        let len = grid.frame().stride() + 2 * MARGIN;
        self.0.resize(4 * len + Frame::LANES, 0.0);
        let lead = self.0.as_ptr().align_offset(size_of::<[f32; Frame::LANES]>());
        let mut rows = self.0[lead.min(Frame::LANES)..].chunks_exact_mut(len);
        let rows = [(); 4].map(|()| rows.next().unwrap_or_default());
        let level = defilade_simd::level().token();
        dispatch!(level, simd => pass(simd, grid, flags, rates, values, rows));
    }
}

#[inline(always)]
fn pass<S: Simd>(
    simd: S,
    grid: &Grid,
    flags: &Flags,
    rates: Rates,
    values: &mut [f32],
    [mut above, mut here, mut below, beyond]: [&mut [f32]; 4],
) {
    let frame = grid.frame();
    let (width, height) = (frame.width(), frame.height());
    // A map that is one cell across wraps onto itself, which is no step.
    let [wraps_x, wraps_y] =
        [0, 1].map(|axis| grid.wrap().axes()[axis] && [width, height][axis] > 1);
    let keep = |buffer: &mut [f32], values: &[f32], row: usize| {
        let row = &values[frame.cell(0, row).index()..][..width];
        buffer[MARGIN..][..width].copy_from_slice(row);
        if wraps_x {
            (buffer[MARGIN - 1], buffer[MARGIN + width]) = (row[width - 1], row[0]);
        }
    };
    keep(here, values, 0);
    if wraps_y {
        keep(above, values, height - 1);
        beyond.copy_from_slice(here);
    } else {
        above.fill(0.0);
    }
    for row in 0..height {
        if row + 1 < height {
            keep(below, values, row + 1);
        } else {
            below.copy_from_slice(beyond);
        }
        let next =
            &mut values[frame.cell(0, row).index()..][..width.next_multiple_of(S::f32s::LEN)];
        let (flags, shift) = flags.row(frame, row);
        Row { above, here, below, flags, shift }.step(simd, rates, next);
        (above, here, below) = (here, below, above);
    }
}

struct Row<'a> {
    above: &'a [f32],
    here: &'a [f32],
    below: &'a [f32],
    flags: &'a [u32],
    shift: u32,
}

impl Row<'_> {
    #[inline(always)]
    fn step<S: Simd>(self, simd: S, rates: Rates, next: &mut [f32]) {
        let (lanes, zero) = (S::f32s::LEN, S::f32s::splat(simd, 0.0));
        let rows = windows(self.above, lanes).zip(windows(self.here, lanes));
        let rows = rows.zip(windows(self.below, lanes)).zip(self.flags.chunks_exact(lanes));
        for (next, (((above, here), below), flags)) in next.chunks_exact_mut(lanes).zip(rows) {
            let (above, here, below) = (three(simd, above), three(simd, here), three(simd, below));
            let flags = S::u32s::from_slice(simd, flags);
            let straight = extremes::<S>([above[1], here[0], here[2], below[1]]);
            let diagonal = extremes::<S>([
                flagged(simd, flags, Flags::diagonal([-1, -1]) << self.shift, above[0]),
                flagged(simd, flags, Flags::diagonal([1, -1]) << self.shift, above[2]),
                flagged(simd, flags, Flags::diagonal([-1, 1]) << self.shift, below[0]),
                flagged(simd, flags, Flags::diagonal([1, 1]) << self.shift, below[2]),
            ]);
            let high = (straight[0] * rates.straight).max(diagonal[0] * rates.diagonal);
            let low = (straight[1] * rates.straight).min(diagonal[1] * rates.diagonal);
            let target = (low * -CLEAR_WIN).simd_gt(high).select(low, zero);
            let target = (high * -CLEAR_WIN).simd_lt(low).select(high, target);
            let value = here[1] + (target - here[1]) * rates.blend;
            let value = value.abs().simd_ge(FAINTEST).select(value, zero);
            flagged(simd, flags, Flags::OPEN << self.shift, value).store_slice(next);
        }
    }
}

/// Each vector's worth of a buffered row: from one column to its left, from its own, and from one
/// to its right.
#[inline(always)]
fn windows(row: &[f32], lanes: usize) -> impl Iterator<Item = ((&[f32], &[f32]), &[f32])> {
    let from = |start: usize| row[start..].chunks_exact(lanes);
    from(MARGIN - 1).zip(from(MARGIN)).zip(from(MARGIN + 1))
}

#[inline(always)]
fn three<S: Simd>(simd: S, ((left, own), right): ((&[f32], &[f32]), &[f32])) -> [S::f32s; 3] {
    [
        S::f32s::from_slice(simd, left),
        S::f32s::from_slice(simd, own),
        S::f32s::from_slice(simd, right),
    ]
}

/// `values` in the lanes that have `flag`, and 0 in the others.
#[inline(always)]
fn flagged<S: Simd>(simd: S, flags: S::u32s, flag: u32, values: S::f32s) -> S::f32s {
    (flags & flag).simd_eq(0).select(S::f32s::splat(simd, 0.0), values)
}

/// The highest value, and the lowest if any is negative. If none is, the second is the highest too.
///
/// The greatest bits belong to the lowest negative number. Comparing bits spreads the work over
/// more of the processor's units.
#[inline(always)]
fn extremes<S: Simd>([a, b, c, d]: [S::f32s; 4]) -> [S::f32s; 2] {
    let first = a.bitcast::<S::u32s>().max(b.bitcast::<S::u32s>());
    let second = c.bitcast::<S::u32s>().max(d.bitcast::<S::u32s>());
    [a.max(b).max(c.max(d)), first.max(second).bitcast()]
}
