//! Spreads a grid tile by tile, and only the tiles within reach of a change.

use std::iter;
use std::ops::Range;

use defilade_grid::{Field, Grid, Mix, MixRevision, Patch, Run, Topology};
use fearless_simd::{Simd, dispatch};

use super::taps::{COLUMNS, Taps};
use crate::rows;

const TILE: [usize; 2] = [COLUMNS, 16];

#[derive(Clone)]
pub(super) struct Tiles {
    taps: Taps,
    /// For each tile in reading order, whether it must be redone.
    stale: Vec<bool>,
    /// The input within reach of one tile, carried over the seams, with 0 off the map.
    window: Vec<f32>,
}

impl Tiles {
    pub(super) fn new(taps: Taps) -> Self {
        Self { taps, stale: Vec::new(), window: Vec::new() }
    }

    pub(super) fn refresh(
        &mut self,
        grid: &Grid,
        input: &Mix<'_>,
        seen: Option<&MixRevision>,
        field: &mut Field,
    ) {
        let frame = grid.frame();
        let across = frame.width().div_ceil(TILE[0]);
        let changes = seen.and_then(|seen| input.changes_since(seen));
        self.stale.clear();
        self.stale.resize(across * frame.height().div_ceil(TILE[1]), changes.is_none());
        changes.into_iter().flatten().for_each(|patch| self.mark(grid, across, patch));
        for tile in 0..self.stale.len() {
            if self.stale[tile] {
                let corner = [tile % across * TILE[0], tile / across * TILE[1]];
                let level = defilade_simd::level().token();
                dispatch!(level, simd => self.redo(simd, grid, input, corner, field));
            }
        }
    }

    fn mark(&mut self, grid: &Grid, across: usize, patch: Patch) {
        let corner = grid.frame().column_row(patch.top().start());
        let size = [patch.top().len(), patch.rows()];
        let tiles = |axis: usize| {
            let (start, reach) = (corner[axis] as i32, self.taps.reach[axis].clone());
            let readers = start - (reach.end - 1)..start + size[axis] as i32 - reach.start;
            pieces(grid, axis, readers)
                .flat_map(move |(_, on)| on.start / TILE[axis]..on.end.div_ceil(TILE[axis]))
        };
        for row in tiles(1) {
            tiles(0).for_each(|column| self.stale[row * across + column] = true);
        }
    }

    #[inline(always)]
    fn redo<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        input: &Mix<'_>,
        corner: [usize; 2],
        field: &mut Field,
    ) {
        let (frame, stride) = (grid.frame(), self.taps.stride());
        let size =
            [TILE[0].min(frame.width() - corner[0]), TILE[1].min(frame.height() - corner[1])];
        let [columns, lines] = [0, 1].map(|axis| {
            let (start, reach) = (corner[axis] as i32, &self.taps.reach[axis]);
            start + reach.start..start + size[axis] as i32 + reach.end - 1
        });
        self.window.clear();
        self.window.resize(lines.len() * stride, 0.0);
        for (down, on_map) in pieces(grid, 1, lines) {
            for (line, row) in self.window[down * stride..].chunks_mut(stride).zip(on_map) {
                for (across, on_map) in pieces(grid, 0, columns.clone()) {
                    let run = Run::new(frame.cell(on_map.start, row), on_map.len());
                    let values = &mut line[across..][..run.len()];
                    rows::read(input, run.start(), values);
                    if grid.is_masked() {
                        let cells = values.iter_mut().zip(run.cells());
                        cells.filter(|it| !grid.contains(it.1)).for_each(|it| *it.0 = 0.0);
                    }
                }
            }
        }
        let is_empty = self.window.iter().fold(0, |bits, value| bits | value.to_bits()) == 0;
        let patch = Patch::new(Run::new(frame.cell(corner[0], corner[1]), size[0]), size[1]);
        let values = field.edit(patch);
        for (down, run) in patch.runs(frame).enumerate() {
            let sums = match is_empty {
                true => [0.0; COLUMNS],
                false => self.taps.sum(simd, &self.window[down * stride..], corner[1] + down),
            };
            values[run.range()].copy_from_slice(&sums[..run.len()]);
        }
    }
}

/// The parts of a span of columns or rows that are on the map, carried over the seams. Each is how
/// far into the span it starts, and where it lies.
#[inline]
fn pieces(
    grid: &Grid,
    axis: usize,
    span: Range<i32>,
) -> impl Iterator<Item = (usize, Range<usize>)> + use<> {
    let size = [grid.width(), grid.height()][axis] as i32;
    let wraps = grid.wrap().axes()[axis];
    let (mut next, end) =
        if wraps { (span.start, span.end) } else { (span.start.max(0), span.end.min(size)) };
    iter::from_fn(move || {
        let (skipped, start) = ((next - span.start) as usize, next.rem_euclid(size));
        let len = (end - next).min(size - start);
        next += len;
        (len > 0).then(|| (skipped, start as usize..(start + len) as usize))
    })
}
