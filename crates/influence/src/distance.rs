//! Direct distance from a source to strips of cells, a vector of cells at a time.
//!
//! The gap on each axis is a whole number of cells, less the source's offset in its own cell. Taking
//! the two apart keeps the precision the same anywhere on the map, and makes a cell's distance the
//! same bits whichever strip and lane it is in.

use defilade_grid::{Cell, Frame, Grid, Stagger, Strip, Topology, per_axis};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

/// Where a source stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) cell: Cell,
    /// The world point, unless it stands at the cell's centre.
    pub(crate) point: Option<[f32; 2]>,
}

impl Origin {
    pub(crate) fn center(cell: Cell) -> Self {
        Self { cell, point: None }
    }

    /// A radius round the cell's centre that holds all that is within `radius` of the source.
    pub(crate) fn radius_from_center(self, topology: &impl Topology, radius: f32) -> f32 {
        self.point.map_or(radius, |point| {
            with_margin(radius + topology.distance_from_point(point, self.cell))
        })
    }

    /// Writes the distances over each strip's span, one strip after another, and counts them.
    /// `out` needs room for [`Strip::WIDTH`] more.
    #[inline]
    pub(crate) fn distances(
        self,
        topology: &impl Topology,
        strips: &[Strip],
        out: &mut [f32],
    ) -> usize {
        if let Some(grid) = topology.as_grid() {
            return Metric::new(grid, self).distances(strips, out);
        }
        let cells = strips.iter().flat_map(|strip| strip.run().cells());
        let distances = cells.map(|cell| match self.point {
            None => topology.distance(self.cell, cell),
            Some(point) => topology.distance_from_point(point, cell),
        });
        out.iter_mut().zip(distances).map(|(slot, distance)| *slot = distance).count()
    }
}

/// A radius, made a little longer so that rounding cannot leave a cell out.
pub(crate) fn with_margin(radius: f32) -> f32 {
    radius * 1.0001
}

/// A grid's measure of distance, from one origin.
#[derive(Clone, Copy)]
pub(crate) struct Metric {
    frame: Frame,
    stagger: Option<Stagger>,
    columns: Axis,
    rows: Axis,
    /// In a building, how many rows a cell is from the one above it. Distances are as seen from
    /// above, since only a footprint can hold cells of another floor.
    floor_pitch: Option<usize>,
}

#[derive(Clone, Copy)]
struct Axis {
    /// The origin's column or row.
    origin: i32,
    /// How far the source is past the centre of that column or row. Alternate lines of hexes are
    /// shifted by half a cell, so there is one offset for even lines of the frame and one for odd.
    offsets: [f32; 2],
    /// The map's size, if this axis wraps.
    period: Option<f32>,
}

impl Axis {
    /// The offset for cells in this line across the axis.
    #[inline(always)]
    fn offset(self, line: usize) -> f32 {
        if line.is_multiple_of(2) { self.offsets[0] } else { self.offsets[1] }
    }

    /// The gap to a column or row, the short way round. It is negative before the origin.
    #[inline(always)]
    fn gap(self, to: usize, line: usize) -> f32 {
        let (mut whole, offset) = ((to as i32 - self.origin) as f32, self.offset(line));
        if let Some(period) = self.period
            && (whole - offset).abs() > 0.5 * period
        {
            whole -= period.copysign(whole - offset);
        }
        whole - offset
    }

    /// [`gap`](Self::gap) for a vector of columns, given as whole cells from the origin.
    #[inline(always)]
    fn gaps<S: Simd>(self, simd: S, whole: S::f32s, offset: f32) -> S::f32s {
        let near = whole - offset;
        let Some(period) = self.period else { return near };
        let round = whole - S::f32s::splat(simd, period).copysign(near) - offset;
        near.abs().simd_gt(0.5 * period).select(round, near)
    }
}

/// A column and row, moved to the ground floor.
#[inline(always)]
fn in_plan([column, row]: [usize; 2], floor_pitch: Option<usize>) -> [usize; 2] {
    [column, floor_pitch.map_or(row, |pitch| row % pitch)]
}

pub(crate) const LANE_NUMBERS: [f32; Frame::LANES] =
    [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];

impl Metric {
    #[inline(always)]
    pub(crate) fn new(grid: &Grid, origin: Origin) -> Self {
        let (frame, stagger, wraps) = (grid.frame(), grid.kind().stagger(), grid.wrap().axes());
        let floor_pitch = (grid.floors() > 1)
            .then(|| (grid.on_floor(grid.first(), 1)[1] - grid.first()[1]) as usize);
        let center = in_plan(frame.column_row(origin.cell), floor_pitch);
        let offset = match origin.point {
            Some(point) => grid.offset_in_cell(point, origin.cell),
            None => [0.0; 2],
        };
        let sizes = [frame.width(), frame.height()];
        let [columns, rows] = per_axis(
            #[inline(always)]
            |axis| {
                let shifting = stagger.filter(|stagger| stagger.is_pointy() == (axis == 0));
                let is_shifted = shifting.map(|it| it.is_shifted(grid.position(origin.cell)));
                let own = offset[axis];
                let other = is_shifted.map_or(own, |it| own + if it { 0.5 } else { -0.5 });
                let offsets =
                    if center[1 - axis].is_multiple_of(2) { [own, other] } else { [other, own] };
                Axis {
                    origin: center[axis] as i32,
                    offsets,
                    period: wraps[axis].then_some(sizes[axis] as f32),
                }
            },
        );
        Self { frame, stagger, columns, rows, floor_pitch }
    }

    /// Whether the cells are squares, with no seam and on one floor.
    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        let Self { stagger, columns, rows, floor_pitch, .. } = self;
        matches!((stagger, columns.period, rows.period, floor_pitch), (None, None, None, None))
    }

    /// A copy of a metric that [is plain](Self::is_plain). In a loop that is given this, the
    /// compiler knows that it is, and leaves out the tests for hexes, seams and floors.
    #[inline(always)]
    pub(crate) fn assume_plain(&self) -> Self {
        let plain = |axis: Axis| Axis { offsets: [axis.offsets[0]; 2], period: None, ..axis };
        let (columns, rows) = (plain(self.columns), plain(self.rows));
        Self { frame: self.frame, stagger: None, columns, rows, floor_pitch: None }
    }

    /// How far the source is past the centre of its cell, on a grid that [is plain](Self::is_plain).
    #[inline(always)]
    pub(crate) fn offset(&self) -> [f32; 2] {
        [self.columns.offsets[0], self.rows.offsets[0]]
    }

    /// Starts to measure along a row from a cell.
    #[inline(always)]
    pub(crate) fn along<S: Simd>(&self, simd: S, start: Cell) -> AlongRow<S> {
        let [column, row] = in_plan(self.frame.column_row(start), self.floor_pitch);
        let mut y = S::f32s::splat(simd, self.rows.gap(row, column));
        if self.stagger.is_some_and(|stagger| !stagger.is_pointy()) {
            let next = S::f32s::splat(simd, self.rows.gap(row, column + 1));
            y = S::mask32s::from_bitmask(simd, 0x5555).select(y, next);
        }
        let lane_numbers = S::f32s::from_slice(simd, &LANE_NUMBERS[..S::f32s::LEN]);
        let whole = lane_numbers + (column as i32 - self.columns.origin) as f32;
        AlongRow { whole, offset: self.columns.offset(row), y }
    }

    /// The distances to the next vector of cells along a row.
    #[inline(always)]
    pub(crate) fn next<S: Simd>(&self, simd: S, row: &mut AlongRow<S>) -> S::f32s {
        let (x, y) = (self.columns.gaps(simd, row.whole, row.offset), row.y);
        row.whole += S::f32s::LEN as f32;
        // On hexes these give whole steps between centres, and are linear in between.
        match self.stagger {
            None => (x * x + y * y).sqrt(),
            Some(stagger) if stagger.is_pointy() => (x.abs() + y.abs() * 0.5).max(y.abs()),
            Some(_) => (x.abs() * 0.5 + y.abs()).max(x.abs()),
        }
    }

    /// As for [`Origin::distances`].
    fn distances(&self, strips: &[Strip], out: &mut [f32]) -> usize {
        dispatch!(defilade_simd::level().token(), simd => self.distances_with(simd, strips, out))
    }

    #[inline(always)]
    fn distances_with<S: Simd>(self, simd: S, strips: &[Strip], out: &mut [f32]) -> usize {
        let (lanes, mut count) = (S::f32s::LEN, 0);
        for strip in strips {
            let mut row = self.along(simd, strip.start);
            for out in out[count..][..strip.span().next_multiple_of(lanes)].chunks_exact_mut(lanes)
            {
                self.next(simd, &mut row).store_slice(out);
            }
            count += strip.span();
        }
        count
    }
}

/// How far a [`Metric`] has measured along a row.
pub(crate) struct AlongRow<S: Simd> {
    /// The next columns, as whole cells from the origin.
    whole: S::f32s,
    offset: f32,
    y: S::f32s,
}
