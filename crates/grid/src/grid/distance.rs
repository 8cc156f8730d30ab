//! Direct distance, and the discs that it makes.
//!
//! Hexes are measured in doubled coordinates, which count half cells along the shifted lines.
//! There, as on squares, distance grows with each axis's gap, so on a wrapped map each axis can
//! take its own short way round.
//!
//! ```text
//! positions (odd-r)        doubled coordinates
//! 0,0   1,0   2,0          0,0   2,0   4,0
//!    0,1   1,1   2,1          1,1   3,1   5,1
//! ```

use std::ops::Range;

use crate::axes::per_axis;
use crate::{Cell, Frame, Grid, Kind, Run, Topology};

/// No two cells of any map are further apart.
const FARTHEST: f32 = 2.0 * Frame::MAX_SIDE as f32;

/// The greatest `dx² + dy²` between squares whose [`distance`](Topology::distance) is at most
/// `radius`, so that inner loops can test it in integers. `None` if `radius` is negative or NaN.
///
/// It is for Defilade's own crates, and may change in any release.
#[doc(hidden)]
#[inline]
pub fn squared_reach(radius: f32) -> Option<u32> {
    (radius >= 0.0).then(|| {
        let radius = radius.min(FARTHEST);
        // Any root below the midpoint to the next float rounds to at most `radius`.
        let limit = f64::midpoint(radius.into(), radius.next_up().into());
        (limit * limit) as u32
    })
}

impl Grid {
    /// The copy of `to`, perhaps beyond a seam, that is nearest to `from`. With no wrap it is `to`.
    pub fn nearest_image(&self, from: [i32; 2], to: [i32; 2]) -> [i32; 2] {
        let (start, end) = (self.doubled(from), self.doubled(to));
        let (size, units, wraps) = (self.size(), self.units(), self.wrap.axes());
        per_axis(|axis| {
            let period = i64::from(size[axis]) * units[axis];
            let turns = (2 * (end[axis] - start[axis]) + period - 1).div_euclid(2 * period);
            let shift = if wraps[axis] { turns * i64::from(size[axis]) } else { 0 };
            (i64::from(to[axis]) - shift) as i32
        })
    }

    #[inline]
    pub(super) fn distance_on_floor(&self, from: [i32; 2], to: [i32; 2]) -> f32 {
        self.norm(self.gaps(from, to).map(|gap| gap as f64))
    }

    /// The direct distance between two points given in columns and rows.
    #[inline]
    pub(super) fn distance_between(&self, from: [f64; 2], to: [f64; 2]) -> f32 {
        let (size, units, wraps) = (self.size(), self.units(), self.wrap.axes());
        self.norm(per_axis(|axis| {
            let (gap, period) = ((to[axis] - from[axis]).abs(), f64::from(size[axis]));
            let gap = if wraps[axis] { (gap % period).min(period - gap % period) } else { gap };
            gap * units[axis] as f64
        }))
    }

    #[inline]
    pub(super) fn open_ground_length(&self, from: Cell, to: Cell) -> f32 {
        let [x, y] = self.gaps(self.position(from), self.position(to));
        match self.kind {
            Kind::Square4 => (x + y) as f32,
            Kind::Square8 => x.abs_diff(y) as f32 + x.min(y) as f32 * self.diagonal_length(),
            Kind::Hex(_) => self.norm([x as f64, y as f64]),
        }
    }

    #[inline]
    pub(super) fn unmasked_disc(&self, center: Cell, radius: f32, mut visit: impl FnMut(Run)) {
        let Some(squared) = squared_reach(radius).filter(|_| self.frame.contains(center)) else {
            return;
        };
        let at = self.position(center);
        let whole = radius.min(FARTHEST) as i64;
        let middle = self.frame.column_row(center);
        // A disc of squares that meets no edge or seam needs no cutting, which is most of the work.
        if self.kind.stagger().is_none() && self.whole_window(middle, whole as usize).is_some() {
            for rise in -whole..whole + 1 {
                let half = ((i64::from(squared) - rise * rise) as f64).sqrt() as usize;
                let row = middle[1].wrapping_add_signed(rise as isize);
                visit(Run::new(self.frame.cell(middle[0] - half, row), 2 * half + 1));
            }
            return;
        }
        let [column, row] = per_axis(|axis| middle[axis] as i64);
        let (mut top, mut bottom) = (row - whole, row + whole);
        if self.floors > 1 {
            let floor = self.floor_rows(center);
            (top, bottom) = (top.max(floor.start as i64), bottom.min(floor.end as i64 - 1));
        }
        for rows in self.spans(1, top, bottom) {
            for row in rows {
                let y = self.first[1] + row as i32;
                let [left, right] = self.chord(at, y, whole, squared);
                for columns in self.spans(0, column - left, column + right) {
                    if !columns.is_empty() {
                        visit(Run::new(self.frame.cell(columns.start, row), columns.len()));
                    }
                }
            }
        }
    }

    /// How many columns a disc reaches to the left and right of `center` in row `y`.
    #[inline]
    fn chord(&self, center: [i32; 2], y: i32, radius: i64, squared: u32) -> [i64; 2] {
        let rise = |column: i32| self.gaps(center, [column, y])[1];
        match self.kind.stagger() {
            None => {
                let left_over = i64::from(squared) - rise(center[0]).pow(2);
                [(left_over as f64).sqrt() as i64; 2]
            }
            Some(stagger) if stagger.is_pointy() => {
                let half_columns = 2 * radius - rise(center[0]);
                let shift = self.doubled([center[0], y])[0] - self.doubled(center)[0];
                [(half_columns + shift) >> 1, (half_columns - shift) >> 1]
            }
            Some(_) => [radius.min(2 * radius - rise(center[0]).min(rise(center[0] + 1))); 2],
        }
    }

    /// The columns or rows from `low` to `high`, cut at the edges or carried over the seam: in
    /// order, and each once.
    #[inline]
    fn spans(&self, axis: usize, low: i64, high: i64) -> [Range<usize>; 2] {
        let size = i64::from(self.size()[axis]);
        let spans = if high < low || !self.wrap.axes()[axis] {
            [0..0, low.clamp(0, size)..(high + 1).clamp(0, size)]
        } else if high - low + 1 >= size {
            [0..0, 0..size]
        } else {
            let start = low.rem_euclid(size);
            let end = start + high - low + 1;
            [0..(end - size).max(0), start..end.min(size)]
        };
        spans.map(|span| span.start as usize..span.end as usize)
    }

    /// How many units of doubled coordinates make a column, and a row.
    #[inline]
    fn units(&self) -> [i64; 2] {
        match self.kind.stagger() {
            None => [1, 1],
            Some(stagger) if stagger.is_pointy() => [2, 1],
            Some(_) => [1, 2],
        }
    }

    #[inline]
    fn doubled(&self, at: [i32; 2]) -> [i64; 2] {
        let shift = i64::from(self.kind.stagger().is_some_and(|stagger| stagger.is_shifted(at)));
        let units = self.units();
        per_axis(|axis| i64::from(at[axis]) * units[axis] + shift * (units[axis] - 1))
    }

    /// The gap on each axis between two positions on the map, in doubled coordinates.
    #[inline]
    fn gaps(&self, from: [i32; 2], to: [i32; 2]) -> [i64; 2] {
        let (from, to) = (self.doubled(from), self.doubled(to));
        let (size, units, wraps) = (self.size(), self.units(), self.wrap.axes());
        per_axis(|axis| {
            let gap = (to[axis] - from[axis]).abs();
            if wraps[axis] { gap.min(i64::from(size[axis]) * units[axis] - gap) } else { gap }
        })
    }

    #[inline]
    fn norm(&self, [x, y]: [f64; 2]) -> f32 {
        let distance = match self.kind.stagger() {
            None => (x * x + y * y).sqrt(),
            Some(stagger) => ((x + y) / 2.0).max(if stagger.is_pointy() { y } else { x }),
        };
        distance as f32
    }
}
