//! Finds the cells round a viewer with one addition each.

use defilade_grid::{Cell, Topology};

use crate::Scene;
use crate::lattice::Offset;
use crate::viewer::Viewer;

/// More than the index of any cell, and small enough to add to itself.
const OFF_MAP: u32 = 1 << 30;

/// A short [`Offset`], kept as its indices in a [`Window`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step([u8; 2]);

/// The index of an offset of 0.
const MIDDLE: usize = 128;

impl Step {
    pub(crate) fn new(offset: Offset) -> Self {
        Self(offset.map(|steps| (steps + MIDDLE as i32) as u8))
    }

    #[inline]
    pub(crate) fn offset(self) -> Offset {
        self.0.map(|index| i32::from(index) - MIDDLE as i32)
    }
}

/// For each axis and each small offset along it, its share of a cell's index. That takes care of
/// shifted rows, edges and seams.
#[derive(Clone, Debug)]
pub(crate) struct Window([[u32; 256]; 2]);

impl Default for Window {
    fn default() -> Self {
        Self([[OFF_MAP; 256]; 2])
    }
}

impl Window {
    /// Covers the cells within `depth` steps of the viewer, which must be under half way round a
    /// wrapped map.
    #[inline]
    pub(crate) fn center_on(&mut self, viewer: &Viewer<impl Scene>, depth: usize) {
        let (frame, wraps) = (viewer.grid.frame(), viewer.grid.wrap().axes());
        let starts = [0, frame.cell(0, 0).index() as i32];
        let pitches = [1, frame.stride() as i32];
        let sizes = [frame.width() as i32, frame.height() as i32];
        for (axis, shares) in self.0.iter_mut().enumerate() {
            let (halving, size) = (viewer.lattice.halving()[axis], sizes[axis]);
            let (span, period) = (depth << halving, if wraps[axis] { size } else { 0 });
            let offsets = viewer.origin[axis] - span as i32..;
            for (share, offset) in shares[MIDDLE - span..MIDDLE + span + 1].iter_mut().zip(offsets)
            {
                let line = offset >> halving;
                let line = line + period * (i32::from(line < 0) - i32::from(line >= size));
                let is_on_map = (0..size).contains(&line);
                *share =
                    if is_on_map { (starts[axis] + line * pitches[axis]) as u32 } else { OFF_MAP };
            }
        }
    }

    /// The cell at a step from the viewer, if it is within the map's rectangle.
    #[inline]
    pub(crate) fn cell(&self, Step([x, y]): &Step) -> Option<Cell> {
        let index = self.0[0][usize::from(*x)] + self.0[1][usize::from(*y)];
        (index < OFF_MAP).then_some(Cell::from_index(index as usize))
    }
}
