//! Keeps a field that holds the greatest share in each cell.
//!
//! A maximum cannot be undone. So to take a stamp out, its cells are wiped and the stamps that
//! overlap them are raised again. A list of the stamps in each block finds those without a search.

use std::ops::Range;

use defilade_grid::{Field, Frame, Patch, Topology, per_axis};
use slotmap::SlotMap;

use super::blocks;
use super::context::StampContext;
use super::stamp::{Record, Stamp, State};
use crate::kernel;
use crate::source::Key;
use crate::weights::WeightBuffer;

/// The columns and the rows of a rectangle.
type Extent = [Range<usize>; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Maximum {
    /// For each block, the patches of the stamps in the field that touch it. Keeping them here spares
    /// fetching the many sources that are in a wiped block but not in the wiped cells.
    in_block: Vec<Vec<(Key, Patch)>>,
    /// Scratch: stamps to raise again, each with some cells that it must cover.
    overlapping: Vec<(Key, Extent)>,
}

impl Maximum {
    /// Puts a stamp in the field. One that is about to be taken out again has no key.
    pub(super) fn raise<T: Topology>(
        &mut self,
        field: &mut Field<i32>,
        context: &StampContext<T>,
        key: Option<Key>,
        stamp: &Stamp,
    ) {
        let frame = field.frame();
        self.in_block.resize(blocks::count(frame), Vec::new());
        context.weights(stamp).patches(|patch| {
            field.edit(patch);
            blocks::under(frame, patch, |block| {
                self.in_block[block].extend(key.map(|key| (key, patch)))
            });
        });
        raise_within(field, context, stamp, &[0..frame.width(), 0..frame.height()]);
    }

    /// Takes stamps out of the field. Their sources are gone, or no longer [`State::Stamped`].
    pub(super) fn lower<T: Topology>(
        &mut self,
        field: &mut Field<i32>,
        context: &StampContext<T>,
        sources: &SlotMap<Key, Record>,
        retired: &[Stamp],
    ) {
        let frame = field.frame();
        let is_stamped = |key| sources.get(key).is_some_and(|it| it.state == State::Stamped);
        let mut wiped = Vec::new();
        for stamp in retired {
            context.weights(stamp).patches(|patch| {
                let values = field.edit(patch);
                patch.runs(frame).for_each(|run| values[run.range()].fill(0));
                let extent = extent(frame, patch);
                blocks::under(frame, patch, |block| wiped.push((block, extent.clone())));
            });
        }
        wiped.sort_unstable_by_key(|&(block, _)| block);
        self.overlapping.clear();
        for in_one_block in wiped.chunk_by(|a, b| a.0 == b.0) {
            let wiped = hull(in_one_block);
            self.in_block[in_one_block[0].0].retain(|&(key, patch)| {
                let own = extent(frame, patch);
                // A retired stamp's patches were all wiped, so none of them is passed over here.
                if (0..2).any(|axis| {
                    own[axis].start >= wiped[axis].end || wiped[axis].start >= own[axis].end
                }) {
                    return true;
                }
                let stays = is_stamped(key);
                self.overlapping.extend(stays.then(|| (key, wiped.clone())));
                stays
            });
        }
        self.overlapping.sort_unstable_by_key(|&(key, _)| key);
        for of_one_source in self.overlapping.chunk_by(|a, b| a.0 == b.0) {
            raise_within(field, context, &sources[of_one_source[0].0].stamp, &hull(of_one_source));
        }
    }
}

/// Raises a stamp's cells in a rectangle, and perhaps others. The caller has recorded the ones that
/// this changes.
fn raise_within<T: Topology>(
    field: &mut Field<i32>,
    context: &StampContext<T>,
    stamp: &Stamp,
    within: &Extent,
) {
    let (at, amount, values) = (&stamp.placement, context.amount(stamp), field.recorded_mut());
    match (&context.templates.get(at.template).stencil, context.topology.as_grid(), at.point) {
        (Some(stencil), Some(grid), None) => {
            stencil.raise(values, grid, [at.column as usize, at.row as usize], within, amount);
        }
        _ => context.weights(stamp).batches(
            &mut WeightBuffer::new(),
            &within[1],
            |strips, weights| kernel::raise(values, strips, weights, amount),
        ),
    }
}

/// The least rectangle that holds some others.
fn hull<K>(extents: &[(K, Extent)]) -> Extent {
    per_axis(|axis| {
        let ranges = extents.iter().map(|(_, extent)| extent[axis].clone());
        ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
    })
}

/// A patch's columns and rows.
fn extent(frame: Frame, patch: Patch) -> Extent {
    let [column, row] = frame.column_row(patch.top().start());
    [column..column + patch.top().len(), row..row + patch.rows()]
}
