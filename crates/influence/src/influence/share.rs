//! One source's part in a layer.

use std::fmt;

use defilade_grid::{Cell, Frame, Revision, Run, Strip, Topology, View};

use super::context::StampContext;
use super::stamp::Stamp;
use crate::weights::BATCH;

/// The raw values of the cells from a strip's start on.
type Block = [i32; Frame::LANES];

/// What one source adds to its layer's field, as of the last update. With it a query leaves the
/// asker's own influence out, exactly.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub(super) revision: Revision,
    pub(super) context: &'a (dyn Subtract + Sync),
    /// `None` if the source is not in the field yet.
    pub(super) stamp: Option<&'a Stamp>,
    pub(super) sums: Option<&'a (dyn FieldSums + Sync)>,
}

/// Fields that a layer keeps as exact sums of its other fields.
pub trait FieldSums {
    /// Whether the field at revision `sum` is one of them, with that at `part` as a term.
    fn includes(&self, sum: Revision, part: Revision) -> bool;
}

/// A [`StampContext`] with the map's type hidden, so that a [`Share`] needs no type parameter.
pub(super) trait Subtract {
    fn subtract(&self, stamp: &Stamp, strips: &[Strip], blocks: &mut [Block]);
}

impl<T: Topology> Subtract for StampContext<T> {
    fn subtract(&self, stamp: &Stamp, strips: &[Strip], blocks: &mut [Block]) {
        let weights = self.weights(stamp);
        let mut reached = [Strip { start: Cell::from_index(0), bits: 0 }; BATCH];
        for (strips, blocks) in strips.chunks(BATCH).zip(blocks.chunks_mut(BATCH)) {
            let reached = &mut reached[..strips.len()];
            reached.copy_from_slice(strips);
            weights.subtract_from(reached, blocks, self.amount(stamp));
        }
    }
}

impl<'a> Share<'a> {
    /// Counts the source as being in each of `sums` that its own field is a term of.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn with_sums(self, sums: &'a (dyn FieldSums + Sync)) -> Self {
        Self { sums: Some(sums), ..self }
    }

    /// Whether `view` reads a field that the source is in.
    #[inline]
    pub fn is_in(&self, view: View<'_>) -> bool {
        view.revision() == self.revision
            || self.sums.is_some_and(|sums| sums.includes(view.revision(), self.revision))
    }

    /// Takes the share out of `values`, a copy of that field's
    /// [raw values](defilade_grid::Values::Fixed) in `run`.
    pub fn subtract(&self, run: Run, values: &mut [i32]) {
        let len = run.len().min(values.len());
        for (start, values) in
            run.cells().step_by(Frame::LANES).zip(values[..len].chunks_mut(Frame::LANES))
        {
            let mut block = [[0; Frame::LANES]];
            block[0][..values.len()].copy_from_slice(values);
            self.subtract_strips(&[Strip { start, bits: (1 << values.len()) - 1 }], &mut block);
            values.copy_from_slice(&block[0][..values.len()]);
        }
    }

    /// Takes the share out of the cells of some strips, which are in reading order and at most 16
    /// cells wide. Each has a block of raw values, from its start on.
    ///
    /// It is for Defilade's own crates, and may change in any release.
    #[doc(hidden)]
    #[inline]
    pub fn subtract_strips(&self, strips: &[Strip], blocks: &mut [[i32; Frame::LANES]]) {
        if let Some(stamp) = self.stamp {
            self.context.subtract(stamp, strips, blocks);
        }
    }
}

impl fmt::Debug for Share<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Share").finish_non_exhaustive()
    }
}
