//! Measures the distances between walls, thin ones included.
//!
//! On a map of whole-cell walls they are measured on the cells' own lattice. A thin wall has no cell,
//! so a map that has any is measured on a lattice twice as fine, with a point for each edge and for
//! each corner of squares. Only cells are asked for their nearest walls, and the lines that are found
//! between walls are then moved onto cells.
//!
//! ```text
//!  cells        fine lattice
//!             # # # # # # #
//!  a│b c      # a # b . c #      An edge is a wall if it has a thin wall or a wall on either
//!             # . # . . . #      side, and a corner is one if any of its edges is. The point
//!  d e f      # d . e . f #      between d and e is a door, and its choke is d or e.
//!             # # # # # # #
//! ```

use super::distance_transform::DistanceTransform;
use super::gaps::{self, Gap};
use super::lattice::{Ground, Lattice, Point, minus, plus, times};

pub(super) struct Walls<'a> {
    pub(super) cells: &'a Lattice,
    fine: Option<Lattice>,
    nearest: DistanceTransform,
}

impl<'a> Walls<'a> {
    pub(super) fn new(cells: &'a Lattice) -> Self {
        let fine = cells.has_thin_walls().then(|| refine(cells));
        let nearest = match &fine {
            Some(fine) => DistanceTransform::new(fine, 2),
            None => DistanceTransform::new(cells, 1),
        };
        Self { cells, fine, nearest }
    }

    /// The lattice on which walls are measured, and on which each [`Gap`] lies.
    #[inline]
    pub(super) fn lattice(&self) -> &Lattice {
        self.fine.as_ref().unwrap_or(self.cells)
    }

    pub(super) fn gaps(&self) -> Vec<Gap> {
        gaps::find(self)
    }

    /// How many points of that lattice there are from one cell to the next.
    #[inline]
    pub(super) fn scale(&self) -> i32 {
        if self.fine.is_some() { 2 } else { 1 }
    }

    /// The offset on that lattice from a cell's slot to its nearest wall.
    #[inline]
    pub(super) fn offset(&self, slot: usize) -> Point {
        self.nearest.offset(slot)
    }

    /// Whether the offset from a point of that lattice to its nearest wall passes a test. A point
    /// between cells takes the nearest walls of those on either side.
    #[inline]
    pub(super) fn any_nearest(
        &self,
        point: Point,
        slot: usize,
        test: impl Fn(Point) -> bool,
    ) -> bool {
        if self.fine.is_none() {
            return test(self.offset(slot));
        }
        [0, 1].map(|after| point.map(|it| (it + after) >> 1)).into_iter().any(|cell| {
            let to_cell = minus(times(cell, 2), point);
            self.cells.slot(cell).is_some_and(|slot| test(plus(to_cell, self.offset(slot))))
        })
    }

    /// Appends the cells across a gap, or returns `false` if a third wall is in the way.
    #[inline]
    pub(super) fn trace(&self, gap: Gap, cells: &mut Vec<(Point, usize)>) -> bool {
        let start = cells.len();
        let is_clear = gap.trace(self, cells);
        if is_clear && self.fine.is_some() {
            let line = cells.split_off(start);
            cells.extend(self.onto_cells(line));
        }
        is_clear
    }

    /// The cells that a line of open points passes. Where it runs along edges, the cells on either
    /// side would do. It takes the more open side, so that a door's choke lies in the room and does
    /// not also cut the corridor outside.
    pub(super) fn onto_cells(&self, line: Vec<(Point, usize)>) -> Vec<(Point, usize)> {
        if self.fine.is_none() {
            return line;
        }
        let [one, other] = [false, true].map(|after| {
            let mut points: Vec<_> = line.iter().map(|it| self.cell_beside(it.0, after)).collect();
            points.dedup();
            self.cells.without_loops(&points)
        });
        let openness = |cells: &[(Point, usize)]| -> usize {
            let steps = |&(at, slot)| self.cells.steps(slot, &self.cells.neighbor_slots(at));
            cells.iter().map(|cell| steps(cell).count_ones() as usize).sum()
        };
        let is_more_open = openness(&other) * one.len() > openness(&one) * other.len();
        if is_more_open { other } else { one }
    }

    /// The cell at an open point. Of the cells that meet at an edge or a corner, it is the one with
    /// the least coordinates, or with the greatest if `after`.
    pub(super) fn cell_beside(&self, point: Point, after: bool) -> Point {
        if self.fine.is_none() {
            return point;
        }
        if !self.cells.is_hex() {
            // All the squares that meet at an open point are open.
            return point.map(|it| (it + i32::from(after)) >> 1);
        }
        let near = self.cells.neighbor_offsets().iter().map(|&by| plus(point, by)).chain([point]);
        let cells = near.filter(|&[x, y]| (x | y) & 1 == 0).map(|at| at.map(|it| it / 2));
        let cells = cells.filter(|&at| self.cells.is(at, Ground::Open));
        if after { cells.max() } else { cells.min() }.unwrap_or(point)
    }

    /// The squared distance from a cell's slot to its nearest wall. It is only for comparing.
    #[inline]
    pub(super) fn clearance(&self, slot: usize) -> i64 {
        self.cells.squared_length(self.offset(slot))
    }

    /// The width in cells of the largest clear circle round a cell's slot.
    pub(super) fn room_at(&self, slot: usize) -> f32 {
        self.clear_width(2.0 * self.cells.length(self.clearance(slot)))
    }

    /// The width in cells of the ground between two walls that are so many points apart. A point of
    /// the cells' lattice is the middle of a wall, and one of the fine lattice is its face.
    pub(super) fn clear_width(&self, distance: f32) -> f32 {
        if self.fine.is_some() { distance / 2.0 } else { distance - 1.0 }
    }

    /// The thickness in cells of a wall whose two ends are so many points apart.
    pub(super) fn thickness(&self, distance: f32) -> f32 {
        if self.fine.is_some() { distance / 2.0 } else { distance + 1.0 }
    }
}

fn refine(cells: &Lattice) -> Lattice {
    let mut fine = cells.twice_as_fine();
    cells.for_each_cell(|point, slot| {
        if cells.ground[slot] != Ground::Open {
            return;
        }
        // Each cell opens half of the points round it, and its neighbours open the rest.
        let (center, ways) = (times(point, 2), cells.clear_ways(point, slot));
        let (own, around) = (fine.slot_inside(center), fine.neighbor_slots(center));
        let third = if cells.is_hex() { 0b1_0000 } else { 0b1_0101 };
        fine.ground[own] = Ground::Open;
        for (direction, needed) in [(0, 0b1), (2, 0b100), (4, third)] {
            fine.ground[around[direction]] =
                if ways & needed == needed { Ground::Open } else { Ground::Wall };
        }
    });
    fine
}
