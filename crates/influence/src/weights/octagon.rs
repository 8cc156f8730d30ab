//! The strips that cover a direct source's disc.
//!
//! They make an octagon: the square round the disc, less its corners. It holds a ninth more cells
//! than the disc, and those get a weight of 0. That takes less time than a square root for each row.

use std::ops::Range;

use defilade_grid::{Cell, Frame, Grid, Strip, Topology};

use super::BATCH;

/// Cuts the octagon in a square, which is given by its centre and radius, into `batches`. Only
/// some rows are wanted.
#[inline(always)]
pub(super) fn octagon(
    grid: &Grid,
    (center, radius): ([usize; 2], usize),
    rows: &Range<usize>,
    batches: &mut Batches<impl FnMut(&[Strip])>,
) {
    let frame = grid.frame();
    // Within a disc, columns plus rows from the source come to at most √2 radii on squares, and 1.5
    // on hexes. The source itself is under 2 more from its cell's centre.
    let furthest = 3 * radius / 2 + 2;
    // Most discs are clear of the map's edges, and need none of the cutting below.
    if let Some([left, top]) = grid.whole_window(center, radius) {
        for row in top.max(rows.start)..rows.end.min(top + 2 * radius + 1) {
            let cut_off = (radius + row.abs_diff(center[1])).saturating_sub(furthest);
            let first = frame.cell(left, row).index();
            batches.push(first + cut_off..first + 2 * radius + 1 - cut_off);
        }
        return;
    }
    let window = grid.window(center, radius);
    let has_corners = window.meets_itself() || radius >= Frame::MAX_SIDE as usize;
    let furthest = if has_corners { usize::MAX } else { furthest };
    for down in window.rows().iter().map(|cut| cut.within(rows)) {
        for (row, offset) in down.range().zip(down.offset..) {
            let cut_off = (radius + offset.abs_diff(radius)).saturating_sub(furthest);
            for across in window.columns() {
                let first = frame.cell(across.start, row).index();
                let left = cut_off.saturating_sub(across.offset);
                let right = (2 * radius + 1 - cut_off).saturating_sub(across.offset);
                batches.push(first + left..first + right.min(across.len));
            }
        }
    }
}

/// Gathers strips, and hands them to a visitor [`BATCH`] at a time.
pub(super) struct Batches<F> {
    strips: [Strip; BATCH],
    count: usize,
    visit: F,
}

impl<F: FnMut(&[Strip])> Batches<F> {
    #[inline(always)]
    pub(super) fn new(visit: F) -> Self {
        Self { strips: [Strip { start: Cell::from_index(0), bits: 0 }; BATCH], count: 0, visit }
    }

    /// Adds the cells with these indices, which are in one row.
    #[inline(always)]
    pub(super) fn push(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let bits = u32::MAX >> (start + Strip::WIDTH).saturating_sub(end);
            self.strips[self.count] = Strip { start: Cell::from_index(start), bits };
            (self.count, start) = (self.count + 1, start + Strip::WIDTH);
            if self.count == BATCH {
                (self.visit)(&self.strips);
                self.count = 0;
            }
        }
    }

    #[inline(always)]
    pub(super) fn finish(&mut self) {
        if self.count > 0 {
            (self.visit)(&self.strips[..self.count]);
        }
    }
}
