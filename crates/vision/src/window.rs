//! Finds the cells round a viewer with one addition each.

use defilade_grid::{Cell, Topology};

use crate::Scene;
use crate::viewer::Viewer;

/// More than the index of any cell, and small enough to add to itself.
const OFF_MAP: u32 = 1 << 30;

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
            for (share, offset) in shares[128 - span..129 + span].iter_mut().zip(offsets) {
                let line = offset >> halving;
                let line = line + period * (i32::from(line < 0) - i32::from(line >= size));
                let is_on_map = (0..size).contains(&line);
                *share =
                    if is_on_map { (starts[axis] + line * pitches[axis]) as u32 } else { OFF_MAP };
            }
        }
    }

    /// The cell at an offset, if it is within the map's rectangle.
    #[inline]
    pub(crate) fn cell(&self, offset: [i8; 2]) -> Option<Cell> {
        let [x, y] = offset.map(|steps| (isize::from(steps) + 128) as usize);
        let index = self.0[0][x] + self.0[1][y];
        (index < OFF_MAP).then_some(Cell::from_index(index as usize))
    }
}
