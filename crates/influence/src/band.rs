//! Bands of rows, which let several threads stamp one field, and wipe it as they go.
//!
//! Each thread takes a band, and stamps the part of each source that falls in it. Sums of integers
//! do not depend on their order, so the field is the same however it is divided.

use std::ops::Range;

use defilade_grid::{Frame, Grid, Strip};

/// How many values are wiped beyond those that are needed, so that a wipe is never very short.
const WIPE_AHEAD: usize = 2048;

/// Whether some rows hold all those of the map that are within `radius` of one.
#[inline(always)]
pub(crate) fn holds(grid: &Grid, rows: &Range<usize>, row: usize, radius: usize) -> bool {
    let (height, wraps) = (grid.height() as usize, grid.wrap().axes()[1]);
    (rows.start + radius <= row || rows.start == 0 && !wraps)
        && (row + radius < rows.end || rows.end == height && !wraps)
}

/// Some rows of a field.
pub(crate) struct Band<'a> {
    values: &'a mut [i32],
    /// The index in the whole field of the first of `values`.
    pub(crate) first: usize,
    pub(crate) rows: Range<usize>,
    /// The values from this index on are still to be wiped. Stamps come from the top down, so
    /// wiping just ahead of them brings each part of the field into the cache only once.
    wiped: usize,
}

impl<'a> Band<'a> {
    pub(crate) fn whole(frame: Frame, values: &'a mut [i32]) -> Self {
        Self::new(values, 0, 0..frame.height())
    }

    fn new(values: &'a mut [i32], first: usize, rows: Range<usize>) -> Self {
        Self { wiped: values.len(), values, first, rows }
    }

    /// Does `work` on the band as if every value were 0.
    pub(crate) fn afresh(&mut self, work: impl FnOnce(&mut Self)) {
        self.wiped = 0;
        work(self);
        self.values[self.wiped..].fill(0);
        self.wiped = self.values.len();
    }

    /// The values. Only those before the field's index `end` may be changed.
    #[inline(always)]
    pub(crate) fn values_before(&mut self, end: usize) -> &mut [i32] {
        let end = end.saturating_sub(self.first).min(self.values.len());
        if end > self.wiped {
            let end = (end + WIPE_AHEAD).min(self.values.len());
            self.values[self.wiped..end].fill(0);
            self.wiped = end;
        }
        self.values
    }

    /// The values. Only the cells of some strips, which are in reading order, may be changed.
    #[inline(always)]
    pub(crate) fn values_under(&mut self, strips: &[Strip]) -> &mut [i32] {
        self.values_before(strips.last().map_or(0, |last| last.start.index() + Strip::WIDTH))
    }

    /// Divides this band into `count` that hold about as many of the `sample` rows as each other.
    /// Some may be empty.
    pub(crate) fn divide(mut self, frame: Frame, count: usize, sample: &mut [usize]) -> Vec<Self> {
        sample.sort_unstable();
        let mut bands = Vec::with_capacity(count);
        for row in (1..count).filter_map(|part| sample.get(part * sample.len() / count).copied()) {
            let first = frame.cell(0, row).index();
            let (above, below) = self.values.split_at_mut(first - self.first);
            bands.push(Self::new(above, self.first, self.rows.start..row));
            self = Self::new(below, first, row..self.rows.end);
        }
        bands.push(self);
        bands
    }
}
