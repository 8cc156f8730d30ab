//! The cells and amounts that a mark stands for.

use defilade_grid::{Cell, Patch, Run, Topology};

use super::baked::Baked;
use super::shapes::{Shape, Shapes};
use super::stamp::Mark;
use crate::origin::Origin;

/// What it takes to read a mark.
#[derive(Clone, Debug)]
pub(super) struct Press<T> {
    pub(super) topology: T,
    pub(super) shapes: Shapes,
    /// The value of one unit of the field.
    pub(super) resolution: f32,
}

impl<T: Topology> Press<T> {
    #[inline]
    pub(super) fn imprint<'a>(&'a self, mark: &'a Mark) -> Imprint<'a, T> {
        let (shape, amount) = (self.shapes.get(mark.stamp.shape), self.amount(mark));
        Imprint { topology: &self.topology, shape, mark, amount }
    }

    /// The strength in units of the field.
    #[inline]
    pub(super) fn amount(&self, mark: &Mark) -> f32 {
        mark.stamp.strength / self.resolution
    }
}

/// One mark on the map. Until it has a footprint, any mark reads as a direct one.
pub(super) struct Imprint<'a, T> {
    topology: &'a T,
    shape: &'a Shape,
    mark: &'a Mark,
    pub(super) amount: f32,
}

/// A share in units of the field, rounded half to even just as the vector kernel does.
#[inline(always)]
pub(super) fn units(weight: f32, amount: f32) -> i32 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    (f64::from(weight * amount) + ROUNDER).to_bits() as i32
}

impl<'a, T: Topology> Imprint<'a, T> {
    #[inline]
    pub(super) fn origin(&self) -> Origin {
        let stamp = &self.mark.stamp;
        Origin { cell: stamp.cell(self.topology.frame()), point: stamp.point }
    }

    #[inline]
    pub(super) fn baked(&self) -> Option<&'a Baked> {
        self.shape.baked.as_ref().filter(|_| self.mark.stamp.point.is_none())
    }

    fn disc(&self, visit: impl FnMut(Run)) {
        let origin = self.origin();
        let radius = origin.radius_from_center(self.topology, self.shape.in_cells.radius());
        self.topology.disc(origin.cell, radius, visit);
    }

    /// Visits patches that cover the mark, and do not overlap.
    #[inline]
    pub(super) fn patches(&self, mut visit: impl FnMut(Patch)) {
        let (frame, stamp) = (self.topology.frame(), &self.mark.stamp);
        match (self.baked(), &self.mark.footprint) {
            (Some(baked), _) => baked.pieces(stamp.column, stamp.row, |at| visit(at.patch(frame))),
            (_, Some(footprint)) => {
                let area = |patch: Patch| patch.rows() * patch.top().len();
                // A seam, a portal or a graph's numbering may scatter the cells.
                match footprint.bounds(frame).filter(|&all| area(all) <= 8 * footprint.len()) {
                    Some(bounds) => visit(bounds),
                    None => footprint.runs(frame).for_each(|(run, _)| visit(run.into())),
                }
            }
            (None, None) => self.disc(|run| visit(run.into())),
        }
    }

    /// Visits each cell of the mark once, in runs with their weights.
    pub(super) fn runs(&self, mut visit: impl FnMut(Run, &[f32])) {
        let (frame, stamp) = (self.topology.frame(), &self.mark.stamp);
        match (self.baked(), &self.mark.footprint) {
            (Some(baked), _) => baked.pieces(stamp.column, stamp.row, |piece| {
                let rows = baked.weights()[piece.first_weight..].chunks(baked.stride());
                for (run, weights) in piece.patch(frame).runs(frame).zip(rows) {
                    visit(run, &weights[..piece.width]);
                }
            }),
            (_, Some(footprint)) => footprint.runs(frame).for_each(|(run, all)| visit(run, all)),
            (None, None) => {
                let mut weights = [0.0; 64];
                self.disc(|run| {
                    for start in run.range().step_by(weights.len()) {
                        let len = weights.len().min(run.range().end - start);
                        let part = Run::new(Cell::from_index(start), len);
                        for (weight, cell) in weights.iter_mut().zip(part.cells()) {
                            *weight = self.direct_weight(cell);
                        }
                        visit(part, &weights[..len]);
                    }
                });
            }
        }
    }

    fn direct_weight(&self, cell: Cell) -> f32 {
        self.origin().weight(self.topology, &self.shape.in_cells, cell)
    }

    /// Takes the mark out of a copy of the field's values in `run`.
    pub(super) fn subtract(&self, run: Run, values: &mut [i32]) {
        let (frame, stamp) = (self.topology.frame(), &self.mark.stamp);
        let take =
            |value: &mut i32, weight| *value = value.wrapping_sub(units(weight, self.amount));
        let Some(baked) = self.baked() else {
            for (value, cell) in values.iter_mut().zip(run.cells()) {
                match &self.mark.footprint {
                    Some(footprint) => take(value, footprint.weight(frame, cell).unwrap_or(0.0)),
                    None if frame.contains(cell) => take(value, self.direct_weight(cell)),
                    None => {}
                }
            }
            return;
        };
        let [column, row] = frame.column_row(run.start());
        let end = column + run.len().min(values.len());
        baked.pieces(stamp.column, stamp.row, |piece| {
            let (left, right) = (column.max(piece.column), end.min(piece.column + piece.width));
            if left < right && (piece.row..piece.row + piece.height).contains(&row) {
                let skipped = (row - piece.row) * baked.stride() + left - piece.column;
                let weights = &baked.weights()[piece.first_weight + skipped..];
                for (value, &weight) in
                    values[left - column..right - column].iter_mut().zip(weights)
                {
                    take(value, weight);
                }
            }
        });
    }
}
