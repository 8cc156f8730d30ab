//! A coarse division of the map.

use defilade_grid::{Frame, Patch};

const SIDE: usize = 16;

pub(super) fn count(frame: Frame) -> usize {
    frame.width().div_ceil(SIDE) * frame.height().div_ceil(SIDE)
}

/// The numbers of the blocks that a patch touches.
#[inline]
pub(super) fn under(frame: Frame, patch: Patch) -> impl Iterator<Item = usize> {
    let [column, row] = frame.column_row(patch.top().start());
    let across = frame.width().div_ceil(SIDE);
    let columns = column / SIDE..(column + patch.top().len()).div_ceil(SIDE);
    (row / SIDE..(row + patch.rows()).div_ceil(SIDE))
        .flat_map(move |row| columns.clone().map(move |column| row * across + column))
}
