//! The weights that one source gives to the cells that it reaches, a batch of strips at a time.
//!
//! Every kind of source ends in the same form, strips with a weight for each cell, so one set of
//! vector loops adds them all to a field:
//!
//! | Source | Cells | Weights |
//! |---|---|---|
//! | Direct | A disc, made as it is read | Worked out from the origin |
//! | By sight | A kept footprint | Worked out from the origin |
//! | On foot, or after a move | A kept footprint | Kept with it |
//!
//! Weights that are worked out need not be stored to be summed, so that has a
//! [loop of its own](kernel::add_by_distance).

mod octagon;

use std::ops::Range;

use defilade_grid::{Cell, Footprint, Frame, Grid, Patch, Run, Strip, Topology};
use octagon::{Batches, octagon};

use crate::Template;
use crate::band::{self, Band};
use crate::distance::{Metric, Origin};
use crate::kernel::{self, MAX_SQUARE_RADIUS, Places, SMALL_AMOUNT, Square};

/// How many strips are weighed at a time. Their weights stay in the first-level cache.
pub(crate) const BATCH: usize = 32;

/// Every row of any map.
pub(crate) const ALL_ROWS: Range<usize> = 0..Frame::MAX_SIDE as usize;

/// Room for the weights of a batch, and for a whole strip of vectors after the last.
pub(crate) struct WeightBuffer([f32; (BATCH + 1) * Strip::WIDTH]);

impl WeightBuffer {
    #[inline]
    pub(crate) fn new() -> Self {
        Self([0.0; _])
    }
}

/// One source on a map.
pub(crate) struct Weights<'a, T> {
    topology: &'a T,
    /// In cells.
    template: &'a Template,
    origin: Origin,
    /// With none, the source reaches a whole disc.
    footprint: Option<&'a Footprint>,
}

impl<'a, T: Topology> Weights<'a, T> {
    #[inline(always)]
    pub(crate) fn new(
        topology: &'a T,
        template: &'a Template,
        mut origin: Origin,
        footprint: Option<&'a Footprint>,
    ) -> Self {
        // A radius of 0 means the source's own cell, wherever in it the source stands.
        origin.point = origin.point.filter(|_| template.radius() > 0.0);
        Self { topology, template, origin, footprint }
    }

    /// Visits patches that cover every cell with a weight, and do not overlap.
    #[inline(always)]
    pub(crate) fn patches(&self, mut visit: impl FnMut(Patch)) {
        let frame = self.topology.frame();
        match (self.footprint, self.topology.as_grid()) {
            (Some(footprint), _) => {
                // A seam, a portal or a graph's numbering may scatter the strips, and then one
                // rectangle would be mostly empty.
                let most = 4 * Strip::WIDTH * footprint.strips().len();
                match footprint.bounds(frame).filter(|all| all.rows() * all.top().len() <= most) {
                    Some(bounds) => visit(bounds),
                    None => footprint.strips().iter().for_each(|strip| visit(strip.run().into())),
                }
            }
            (None, Some(_)) if self.template.radius() == 0.0 => visit(self.origin.cell.into()),
            (None, Some(grid)) => {
                let (center, radius) = self.square(grid);
                let Some([column, row]) = grid.whole_window(center, radius) else {
                    return grid.window(center, radius).patches(frame, visit);
                };
                visit(Patch::new(
                    Run::new(frame.cell(column, row), 2 * radius + 1),
                    2 * radius + 1,
                ));
            }
            (None, None) => self.graph_disc(|run| visit(run.into())),
        }
    }

    /// Visits the cells in some rows, each once, as strips with the weights over their spans laid
    /// end to end. [`Strip::WIDTH`] weights can be read from the start of any strip.
    #[inline]
    pub(crate) fn batches(
        &self,
        buffer: &mut WeightBuffer,
        rows: &Range<usize>,
        mut visit: impl FnMut(&[Strip], &[f32]),
    ) {
        let Some(footprint) = self.footprint else {
            return self.disc(rows, |strips| visit(strips, self.weigh(strips, buffer)));
        };
        let (before, strips) = self.strips_in(footprint, rows);
        if !footprint.has_values() {
            strips.chunks(BATCH).for_each(|strips| visit(strips, self.weigh(strips, buffer)));
        } else if !strips.is_empty() {
            let skipped: usize = before.iter().map(|strip| strip.span()).sum();
            visit(strips, &footprint.values()[skipped..]);
        }
    }

    /// Adds the shares of `amount` to the rows of a band.
    #[inline]
    pub(crate) fn add_to(&self, band: &mut Band, buffer: &mut WeightBuffer, amount: f32) {
        let (rows, first) = (band.rows.clone(), band.first);
        let Some(metric) = self.metric(amount) else {
            return self.batches(buffer, &rows, |strips, weights| {
                kernel::add(band.values_under(strips), first, strips, weights, amount);
            });
        };
        if let Some(([left, top], radius)) = self.small_square(&metric, &rows) {
            let frame = self.topology.frame();
            let values = band.values_before(frame.cell(0, top + 2 * radius + 2).index());
            let values = &mut values[frame.cell(left, top).index() - first..];
            let square = Square { values, stride: frame.stride(), radius, offset: metric.offset() };
            return kernel::add_in_square(square, self.template, amount);
        }
        if let Some((center, last)) = self.mirror_rows(&metric, &rows) {
            let (frame, source) = (self.topology.frame(), (&metric, self.template));
            let values = band.values_before(frame.cell(0, last + 3).index());
            return self.disc(&(0..center + 1), |strips| {
                let places = Places::Mirrored { first, frame, row: center };
                kernel::add_by_distance(values, places, strips, source, amount);
            });
        }
        let mut add = |strips: &[Strip]| {
            let (values, source) = (band.values_under(strips), (&metric, self.template));
            kernel::add_by_distance(values, Places::Field(first), strips, source, amount);
        };
        match self.footprint {
            Some(footprint) => add(self.strips_in(footprint, &rows).1),
            None => self.disc(&rows, add),
        }
    }

    /// The corner and the radius of the square round a small disc at a world point, if all of it is
    /// in some rows with one to spare.
    #[inline(always)]
    fn small_square(&self, metric: &Metric, rows: &Range<usize>) -> Option<([usize; 2], usize)> {
        let is_at_point = self.footprint.is_none() && self.origin.point.is_some();
        let grid = self.topology.as_grid().filter(|_| is_at_point && metric.is_plain())?;
        let (center, radius) = self.square(grid);
        let corner = grid.whole_window(center, radius).filter(|_| radius <= MAX_SQUARE_RADIUS)?;
        (rows.start <= corner[1] && center[1] + radius + 1 < rows.end).then_some((corner, radius))
    }

    /// The middle and the last row of a disc whose lower half mirrors its upper half, if all of it
    /// is in some rows with two to spare.
    #[inline(always)]
    fn mirror_rows(&self, metric: &Metric, rows: &Range<usize>) -> Option<(usize, usize)> {
        let is_centered = self.footprint.is_none() && self.origin.point.is_none();
        let grid = self.topology.as_grid().filter(|_| is_centered && metric.is_plain())?;
        let ([_, row], radius) = self.square(grid);
        (rows.start + radius <= row && row + radius + 2 < rows.end).then_some((row, row + radius))
    }

    /// Whether every cell with a weight is sure to be in some rows.
    #[inline]
    pub(crate) fn lies_in(&self, rows: &Range<usize>) -> bool {
        let row = |strip: &Strip| self.topology.frame().column_row(strip.start)[1];
        match (self.footprint.map(Footprint::strips), self.topology.as_grid()) {
            (Some(strips), _) => {
                [strips.first(), strips.last()].iter().flatten().all(|it| rows.contains(&row(it)))
            }
            (None, Some(grid)) => {
                let ([_, row], radius) = self.square(grid);
                band::holds(grid, rows, row, radius)
            }
            (None, None) => false,
        }
    }

    /// Takes the shares of `amount` out of up to [`BATCH`] strips, as for [`sample`](Self::sample).
    /// Each has a block of raw values.
    #[inline]
    pub(crate) fn subtract_from(
        &self,
        strips: &mut [Strip],
        blocks: &mut [[i32; Frame::LANES]],
        amount: f32,
    ) {
        if let Some(metric) = self.metric(amount) {
            self.keep_reached(strips);
            let (values, source) = (blocks.as_flattened_mut(), (&metric, self.template));
            return kernel::add_by_distance(values, Places::Blocks, strips, source, -amount);
        }
        let mut buffer = WeightBuffer::new();
        let weights = self.sample(strips, &mut buffer);
        kernel::subtract(blocks, strips, weights, amount);
    }

    /// The measure of distance, if [`kernel::add_by_distance`] can add this amount of the source.
    #[inline(always)]
    fn metric(&self, amount: f32) -> Option<Metric> {
        let is_kept = self.footprint.is_some_and(Footprint::has_values);
        let suits = !is_kept
            && amount.abs() < SMALL_AMOUNT
            && self.template.curve().has_formula(self.template.radius());
        Some(Metric::new(self.topology.as_grid().filter(|_| suits)?, self.origin))
    }

    /// The strips of a footprint that come before some rows, and those in them.
    #[inline(always)]
    fn strips_in<'f>(
        &self,
        footprint: &'f Footprint,
        rows: &Range<usize>,
    ) -> (&'f [Strip], &'f [Strip]) {
        let (frame, all) = (self.topology.frame(), footprint.strips());
        let first_from = |row: usize| match row {
            0 => 0,
            _ if row >= frame.height() => all.len(),
            _ => all.partition_point(|strip| strip.start < frame.cell(0, row)),
        };
        all[..first_from(rows.end)].split_at(first_from(rows.start))
    }

    /// Takes the cells that the source cannot reach out of some strips, which are in reading order.
    #[inline]
    fn keep_reached(&self, strips: &mut [Strip]) {
        if let Some(footprint) = self.footprint {
            let mut reached = footprint.bits_in_order();
            strips.iter_mut().for_each(|strip| strip.bits &= reached(strip.start));
        } else if let Some(grid) = self.topology.as_grid().filter(|grid| grid.floors() > 1) {
            let floor = grid.floor_rows(self.origin.cell);
            let is_elsewhere =
                |strip: &&mut Strip| !floor.contains(&grid.frame().column_row(strip.start)[1]);
            strips.iter_mut().filter(is_elsewhere).for_each(|strip| strip.bits = 0);
        }
    }

    /// The weights of up to [`BATCH`] strips that the caller chooses, laid out as for
    /// [`batches`](Self::batches). The cells that the source does not reach are taken out of them.
    ///
    /// The strips must be in reading order, and each at most [`Frame::LANES`] wide.
    pub(crate) fn sample<'b>(
        &self,
        strips: &mut [Strip],
        buffer: &'b mut WeightBuffer,
    ) -> &'b [f32] {
        let Some(footprint) = self.footprint.filter(|footprint| footprint.has_values()) else {
            self.keep_reached(strips);
            return self.weigh(strips, buffer);
        };
        let own = footprint.strips();
        // The first of the footprint's strips that may overlap, and where its weights start.
        let (mut next, mut skipped) = (0, 0);
        let mut filled = 0;
        for strip in strips.iter_mut() {
            let start = strip.start.index();
            while let Some(passed) = own.get(next).filter(|it| it.run().range().end <= start) {
                (next, skipped) = (next + 1, skipped + passed.span());
            }
            let (mut reached, mut first_weight) = (0, skipped);
            for other in own[next..].iter().take_while(|it| it.start.index() < start + Frame::LANES)
            {
                reached |= other.bits_at(strip.start);
                let from = first_weight + start.saturating_sub(other.start.index());
                let to = filled + other.start.index().saturating_sub(start);
                buffer.0[to..][..Frame::LANES]
                    .copy_from_slice(&footprint.values()[from..][..Frame::LANES]);
                first_weight += other.span();
            }
            strip.bits &= reached;
            filled += strip.span();
        }
        &buffer.0
    }

    /// The weight in one cell.
    pub(crate) fn at(&self, cell: Cell, buffer: &mut WeightBuffer) -> f32 {
        let mut strip = [Strip { start: cell, bits: 1 }];
        let weight = self.sample(&mut strip, buffer)[0];
        if strip[0].bits == 0 { 0.0 } else { weight }
    }

    /// The weights by direct distance of up to [`BATCH`] strips.
    #[inline]
    fn weigh<'b>(&self, strips: &[Strip], buffer: &'b mut WeightBuffer) -> &'b [f32] {
        let count = self.origin.distances(self.topology, strips, &mut buffer.0);
        self.template.weigh(&mut buffer.0, count);
        &buffer.0
    }

    /// Visits batches of strips that cover the direct radius in some rows. They may cover more.
    fn disc(&self, rows: &Range<usize>, visit: impl FnMut(&[Strip])) {
        let (frame, mut batches) = (self.topology.frame(), Batches::new(visit));
        match self.topology.as_grid() {
            Some(grid) => octagon(grid, self.square(grid), rows, &mut batches),
            None => self.graph_disc(|run| {
                if rows.contains(&frame.column_row(run.start())[1]) {
                    batches.push(run.range());
                }
            }),
        }
        batches.finish();
    }

    /// The centre and radius of a [window](Grid::window) that holds the direct radius.
    #[inline(always)]
    fn square(&self, grid: &Grid) -> ([usize; 2], usize) {
        // A point is up to half a column from its cell's centre, and up to a whole one from that
        // of a hex in the next line.
        let off_center = match (self.origin.point, grid.kind().stagger()) {
            (None, _) => 0.0,
            (Some(_), None) => 0.501,
            (Some(_), Some(_)) => 1.001,
        };
        let center = grid.frame().column_row(self.origin.cell);
        (center, (self.template.radius() + off_center).min(Frame::MAX_SIDE as f32) as usize)
    }

    fn graph_disc(&self, visit: impl FnMut(Run)) {
        let radius = self.origin.radius_from_center(self.topology, self.template.radius());
        self.topology.disc(self.origin.cell, radius, visit);
    }
}
