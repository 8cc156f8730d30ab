//! The shape of a map.

use std::fmt::Debug;

use crate::axes::per_axis;
use crate::{Cell, Frame, Grid, Run};

/// A position that is not on the map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{position} is off the map")]
pub struct OffMap {
    position: Box<str>,
}

impl OffMap {
    /// The error for this position or world point.
    #[cold]
    pub fn new(position: impl Debug) -> Self {
        Self { position: format!("{position:?}").into() }
    }
}

/// The shape of a map: its places, the steps between them and how far apart they are.
///
/// [`Grid`] is one, and so is a waypoint graph. To write your own, number its places from 0, take
/// [`Frame::flat`] as the frame and implement the six required methods. Cloning should be cheap.
///
/// Methods that take a [`Cell`] expect one of this map. For any other, the result has no meaning.
pub trait Topology: Clone + Debug + Send + Sync + 'static {
    /// How users name a place: `[column, row]` on a grid.
    type Pos: Copy + Debug + PartialEq + Send + Sync + 'static;

    /// The layout of fields over this map.
    fn frame(&self) -> Frame;

    /// The cell at a position, or `None` off the map.
    fn cell(&self, at: Self::Pos) -> Option<Cell>;

    /// The position of a cell.
    fn position(&self, cell: Cell) -> Self::Pos;

    /// The cell's centre in the world.
    fn center(&self, cell: Cell) -> [f32; 2];

    /// Visits the far end and the positive length of each step out of `from`, in a fixed order.
    ///
    /// `open` tells which cells can be walked on. It is only for steps that brush past other
    /// cells, as diagonals do: a step's own ends are not tested.
    fn steps_out(&self, from: Cell, open: impl Fn(Cell) -> bool, visit: impl FnMut(Cell, f32));

    /// Visits the near end and the length of each step into `to`: the mirror of
    /// [`steps_out`](Self::steps_out).
    fn steps_in(&self, to: Cell, open: impl Fn(Cell) -> bool, visit: impl FnMut(Cell, f32));

    /// The world length of one unit of distance.
    fn cell_size(&self) -> f32 {
        1.0
    }

    /// The direct distance between two cells, in cells. By default it is Euclidean.
    fn distance(&self, from: Cell, to: Cell) -> f32 {
        self.distance_from_point(self.center(from), to)
    }

    /// The direct distance from a world point to a cell's centre, in cells.
    fn distance_from_point(&self, point: [f32; 2], to: Cell) -> f32 {
        let center = self.center(to);
        let [x, y] = per_axis(|axis| f64::from(center[axis]) - f64::from(point[axis]));
        ((x * x + y * y).sqrt() / f64::from(self.cell_size())) as f32
    }

    /// A length that no chain of steps from `from` to `to` falls short of. A tight bound makes
    /// searches fast; the default, 0, is always right.
    #[doc(alias = "heuristic")]
    fn least_length(&self, _from: Cell, _to: Cell) -> f32 {
        0.0
    }

    /// Visits all cells as runs, in order.
    fn runs(&self, visit: impl FnMut(Run)) {
        self.frame().runs().for_each(visit);
    }

    /// Visits the cells within a direct distance of `center` as runs, in order and once each.
    /// A negative or NaN radius holds none. The default tests every cell.
    fn disc(&self, center: Cell, radius: f32, mut visit: impl FnMut(Run)) {
        self.for_each_cell(|cell| {
            if self.distance(center, cell) <= radius {
                visit(cell.into());
            }
        });
    }

    /// The cell that a world point lies in. By default it is the first with the nearest centre.
    fn cell_at(&self, point: [f32; 2]) -> Option<Cell> {
        let mut nearest = (f32::INFINITY, None);
        self.for_each_cell(|cell| {
            let distance = self.distance_from_point(point, cell);
            if distance < nearest.0 {
                nearest = (distance, Some(cell));
            }
        });
        nearest.1
    }

    /// This map as a grid, if it is one. Sight and the fastest methods need it.
    fn as_grid(&self) -> Option<&Grid> {
        None
    }

    /// The cell at a position.
    ///
    /// # Errors
    /// If the position is off the map.
    #[inline]
    fn locate(&self, at: Self::Pos) -> Result<Cell, OffMap> {
        self.cell(at).ok_or_else(|| OffMap::new(at))
    }

    /// The position that a world point, such as a mouse click, lies in.
    #[inline]
    fn position_at(&self, point: [f32; 2]) -> Option<Self::Pos> {
        self.cell_at(point).map(|cell| self.position(cell))
    }

    /// Visits all cells, in order.
    fn for_each_cell(&self, mut visit: impl FnMut(Cell)) {
        self.runs(|run| run.cells().for_each(&mut visit));
    }

    /// All positions, in order.
    fn positions(&self) -> Vec<Self::Pos> {
        let mut positions = Vec::new();
        self.for_each_cell(|cell| positions.push(self.position(cell)));
        positions
    }

    /// The positions of a [`disc`](Self::disc).
    ///
    /// # Errors
    /// If `center` is off the map.
    #[doc(alias = "circle", alias = "range")]
    fn within(&self, center: Self::Pos, radius: f32) -> Result<Vec<Self::Pos>, OffMap> {
        let mut positions = Vec::new();
        self.disc(self.locate(center)?, radius, |run| {
            positions.extend(run.cells().map(|cell| self.position(cell)));
        });
        Ok(positions)
    }
}

/// Whether cells and positions mean the same on two maps. It is quick enough for every update,
/// because it does not compare masks or the links of graphs.
///
/// It is for Defilade's own crates, and may change in any release.
#[doc(hidden)]
#[inline]
pub fn same_map<T: Topology>(ours: &T, theirs: &T) -> bool {
    let shape = |grid: &Grid| (grid.kind(), grid.first(), grid.wrap(), grid.floor_height());
    ours.frame() == theirs.frame() && ours.as_grid().map(shape) == theirs.as_grid().map(shape)
}
