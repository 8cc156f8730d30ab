//! One sum of the whole map, which a dense crowd's discs share.

use defilade_grid::{Cell, Class, Frame, Grid, Terrain, Topology, Values, Wrap};
use defilade_influence::Stack;
use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::sum::{Addend, Pass, Sum};
use super::window::{NONE, Window};
use super::{MAX_VIEWS, as_sum};
use crate::area::Extent;
use crate::scorer::kernel::{bits, scored};
use crate::scorer::same_map;
use crate::scorer::stencil::{Key, Stencils, is_shifted};
use crate::sheet::{Block, LANES, Lanes};
use crate::{Area, Recipe, Spot};

/// Scratch for the sum.
#[derive(Debug, Default)]
pub(crate) struct Totals {
    /// The map with a margin of [`NONE`], so that no disc meets an edge.
    scores: Vec<f32>,
    stencils: Stencils,
    /// For a centre on a plain line, and on a shifted one.
    windows: [Window; 2],
}

/// The sum, for discs of one radius on one terrain.
pub(crate) struct Shared<'a, T: Topology> {
    terrain: &'a Terrain<T>,
    grid: &'a Grid,
    class: Class,
    radius: f32,
    /// How far a cell's index in `scores` is from that of the cell below it.
    stride: usize,
    /// The index of the map's first cell.
    first: usize,
    scores: &'a [f32],
    windows: &'a [Window; 2],
}

/// The centre and radius of an area that is all the open cells of a disc round its asker.
#[inline(always)]
fn plain_disc<T: Topology>(area: &Area<'_, T>) -> Option<(Cell, f32)> {
    let (Extent::Disc { center, radius }, topology) = (area.extent, area.terrain.topology()) else {
        return None;
    };
    let is_plain = area.is_plain()
        && area.asker == Some(center)
        && area.present.is_none_or(|at| topology.cell(at).is_some());
    Some((topology.cell(center).filter(|_| is_plain)?, radius))
}

impl Totals {
    /// Sums the map, if that is less work than `count` areas like this one would be by themselves.
    pub(crate) fn share<'a, T: Topology>(
        &'a mut self,
        recipe: &Recipe,
        stack: &Stack<T>,
        area: &Area<'a, T>,
        count: usize,
    ) -> Option<Shared<'a, T>> {
        let (&Area { terrain, class, .. }, (_, radius)) = (area, plain_disc(area)?);
        let grid = terrain.topology().as_grid()?;
        if recipe.check().is_err() || !same_map(stack.topology(), terrain.topology()) {
            return None;
        }
        let mut room = [(Values::Fixed(&[]), 0.0); MAX_VIEWS];
        let (addends, per_cell) = as_sum(recipe, stack, &mut room)?;
        let (frame, reach) = (grid.frame(), (radius as usize).min(Frame::MAX_SIDE as usize));
        let stride = (frame.width() + reach).next_multiple_of(LANES);
        for (window, is_shifted) in self.windows.iter_mut().zip([false, true]) {
            let key = Key { radius, stride: stride as u32, kind: grid.kind(), is_shifted };
            window.set(self.stencils.find(key)?, per_cell.unwrap_or(0.0))?;
        }
        let margin = (reach * (stride + 1)).next_multiple_of(LANES) + LANES;
        let len = 2 * margin + stride * frame.height();
        if count.saturating_mul(self.windows[0].stencil.blocks.len() * LANES) < 2 * len {
            return None;
        }

        self.scores.resize(len + LANES, NONE);
        let first = self.scores.as_ptr().align_offset(size_of::<Lanes>()).min(LANES) + margin;
        let (above, rest) = self.scores.split_at_mut(first);
        let (rows, below) = rest.split_at_mut(stride * frame.height());
        above.fill(NONE);
        below.fill(NONE);
        Fill { frame, open: terrain.open_bits(class), stride, rows }.run(addends);
        let (scores, windows) = (&self.scores, &self.windows);
        Some(Shared { terrain, grid, class, radius, stride, first, scores, windows })
    }
}

impl<T: Topology> Shared<'_, T> {
    /// The best cell, or `None` to leave the question to a [`Scorer`](crate::Scorer).
    #[inline(always)]
    pub(crate) fn best(&self, area: &Area<'_, T>) -> Option<Spot<T::Pos>> {
        let ((center, radius), frame) = (plain_disc(area)?, self.grid.frame());
        let window = &self.windows[usize::from(is_shifted(self.grid, center))];
        if !(std::ptr::eq(area.terrain, self.terrain)
            && (area.class, radius) == (self.class, self.radius)
            && (self.grid.wrap() == Wrap::None || window.stencil.fits(self.grid, center)))
        {
            return None;
        }
        let [column, row] = frame.column_row(center);
        let index = self.first + row * self.stride + column;
        let ([right, down], score) = window.best(self.scores, index as u32)?;
        let shift = down * frame.stride() as i32 + right;
        let cell = Cell::from_index(center.index().wrapping_add_signed(shift as isize));
        Some(Spot { at: self.terrain.topology().position(cell), score })
    }
}

/// Writes the sum into rows that are `stride` apart.
struct Fill<'a> {
    frame: Frame,
    open: &'a [u8],
    stride: usize,
    rows: &'a mut [f32],
}

impl Fill<'_> {
    /// Not generic, so that the vector code is compiled once, in this crate.
    fn run(self, addends: &[Addend<'_>]) {
        super::sum::run(self, addends);
    }
}

impl Pass for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, sum: impl Sum) {
        let none = f32x16::splat(simd, NONE);
        for (row, scores) in self.rows.chunks_exact_mut(self.stride).enumerate() {
            let (cells, margin) = scores.split_at_mut(self.frame.width().next_multiple_of(LANES));
            let starts = (self.frame.cell(0, row).index() as u32..).step_by(LANES);
            for (scores, start) in cells.as_chunks_mut().0.iter_mut().zip(starts) {
                // Padding is never open.
                let (sums, mask) = (sum.at(simd, start), bits(self.open, start));
                scored(simd, Block { start, mask }, sums).select(sums, none).store_array(scores);
            }
            margin.fill(NONE);
        }
    }
}
