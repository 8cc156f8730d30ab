//! Maps of squares or hexes: how they are built, and which positions they hold.

mod border;
mod distance;
mod floors;
mod options;
#[cfg(feature = "serde")]
mod saved;
mod shapes;
mod steps;
mod world;

use std::fmt;
use std::sync::Arc;

pub use border::{Border, Edge};
pub use distance::squared_reach;
pub use options::{Corners, GridError, Kind, Wrap};

use crate::axes::per_axis;
use crate::{Cell, Frame, Hex, Layout, Run, Stagger, Topology};

/// A map of squares or hexes. It is shape only, and cheap to clone.
///
/// A position is `[column, row]`, on hexes too. Much of what a grid does is in [`Topology`].
///
/// ```
/// use defilade_grid::{Grid, Kind, Topology, Wrap};
///
/// let world = Grid::new(Kind::Square4, 80, 50)?.with_wrap(Wrap::X)?;
/// assert_eq!(world.distance(world.locate([0, 7])?, world.locate([79, 7])?), 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Grid {
    kind: Kind,
    frame: Frame,
    first: [i32; 2],
    wrap: Wrap,
    corners: Corners,
    equal_diagonals: bool,
    floors: u32,
    /// The rows of one floor.
    floor_height: u32,
    layout: Layout,
    /// Which slots of the frame are on the map, if not all.
    mask: Option<Arc<[bool]>>,
}

impl Grid {
    /// The furthest from 0 that the first column or row may be.
    pub const MAX_FIRST: i32 = 1 << 20;

    /// A rectangle of `width` columns and `height` rows.
    ///
    /// # Errors
    /// If a side is 0, or the size is past [`Frame::MAX_SIDE`] or [`Frame::MAX_CELLS`].
    pub fn new(kind: Kind, width: u32, height: u32) -> Result<Self, GridError> {
        Ok(Self {
            kind,
            frame: Frame::rows(width, height)?,
            first: [0, 0],
            wrap: Wrap::None,
            corners: Corners::BothOpen,
            equal_diagonals: false,
            floors: 1,
            floor_height: height,
            layout: Layout::regular(kind, [0.0, 0.0], 1.0)?,
            mask: None,
        })
    }

    /// A rectangle of squares with 8 neighbours.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn squares(width: u32, height: u32) -> Result<Self, GridError> {
        Self::new(Kind::Square8, width, height)
    }

    /// A rectangle of hexes.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn hexes(width: u32, height: u32, stagger: Stagger) -> Result<Self, GridError> {
        Self::new(Kind::Hex(stagger), width, height)
    }

    /// The hexes within `radius` steps of `[0, 0]`, which is [`Hex::ZERO`].
    ///
    /// # Errors
    /// If the rectangle round them is too large for [`new`](Self::new).
    pub fn hexagon(radius: u32, stagger: Stagger) -> Result<Self, GridError> {
        let side = radius.saturating_mul(2).saturating_add(1);
        let grid = Self::hexes(side, side, stagger)?.with_first([-(radius as i32); 2])?;
        Ok(grid.with_mask(|at| stagger.hex(at).distance(Hex::ZERO) <= radius.into()))
    }

    /// Joins opposite edges. Steps, distances and sight cross the seams.
    ///
    /// # Errors
    /// If hexes would not meet: shifted rows or columns wrap only if their number is even.
    /// Also if a map with floors would wrap in y.
    #[doc(alias = "torus", alias = "cylinder")]
    pub fn with_wrap(self, wrap: Wrap) -> Result<Self, GridError> {
        if self.floors > 1 && wrap.axes()[1] {
            return Err(GridError::WrappedFloors);
        }
        if let Some(stagger) = self.kind.stagger() {
            let axis = usize::from(stagger.is_pointy());
            if wrap.axes()[axis] && self.size()[axis] % 2 == 1 {
                let lines = ["columns", "rows"][axis];
                return Err(GridError::OddWrap { lines, count: self.size()[axis] as u32 });
            }
        }
        Ok(Self { wrap, ..self })
    }

    /// Sets when a diagonal step may pass a wall's corner.
    #[must_use]
    pub fn with_corners(self, corners: Corners) -> Self {
        Self { corners, ..self }
    }

    /// Sets whether a diagonal step has length 1, as in many board games, and not √2. Direct distance
    /// stays Euclidean. It matters only on squares with 8 neighbours.
    #[doc(alias = "Chebyshev")]
    #[must_use]
    pub fn with_equal_diagonals(self, equal_diagonals: bool) -> Self {
        Self { equal_diagonals, ..self }
    }

    /// Keeps only the positions for which `keep` is true. The others are off the map.
    #[must_use]
    pub fn with_mask(self, mut keep: impl FnMut([i32; 2]) -> bool) -> Self {
        let mut mask = vec![false; self.frame.slots()];
        self.for_each_cell(|cell| mask[cell.index()] = keep(self.position(cell)));
        let keeps_all = mask.iter().filter(|&&kept| kept).count() == self.frame.area();
        Self { mask: (!keeps_all).then(|| mask.into()), ..self }
    }

    /// Numbers the top left cell `first` instead of `[0, 0]`, for maps that reach below zero.
    /// Whether a row or column of hexes is shifted follows its new number.
    ///
    /// # Errors
    /// If a coordinate is further from 0 than [`MAX_FIRST`](Self::MAX_FIRST).
    pub fn with_first(self, first: [i32; 2]) -> Result<Self, GridError> {
        if first.iter().any(|number| number.unsigned_abs() > Self::MAX_FIRST as u32) {
            return Err(GridError::First(first));
        }
        Ok(Self { first, ..self })
    }

    /// Makes cells regular, with `size` world units between neighbouring centres. The default is 1.
    ///
    /// # Errors
    /// If `size` is not positive and finite.
    pub fn with_cell_size(self, size: f32) -> Result<Self, GridError> {
        Ok(Self { layout: Layout::regular(self.kind, self.layout.origin(), size)?, ..self })
    }

    /// Puts the outer corner of column 0 and row 0 at a world point. The default is `[0.0, 0.0]`.
    ///
    /// # Errors
    /// If the point is not finite.
    pub fn with_origin(self, origin: [f32; 2]) -> Result<Self, GridError> {
        Ok(Self { layout: self.layout.moved_to(origin)?, ..self })
    }

    /// Sets where the grid lies in the world.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// The shape of the cells.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.frame.width() as u32
    }

    /// The number of rows, of all [floors](Self::with_floors) together.
    #[inline]
    pub fn height(&self) -> u32 {
        self.frame.height() as u32
    }

    /// The top left position.
    #[inline]
    pub fn first(&self) -> [i32; 2] {
        self.first
    }

    /// Which edges are joined.
    #[inline]
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// When a diagonal step may pass a wall's corner.
    #[inline]
    pub fn corners(&self) -> Corners {
        self.corners
    }

    /// Where the grid lies in the world.
    #[inline]
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Whether some positions of the rectangle are off the map.
    #[inline]
    pub fn is_masked(&self) -> bool {
        self.mask.is_some()
    }

    /// Whether a cell of the frame is on the map.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.frame.contains(cell) && self.is_kept(cell)
    }

    /// The cell at a position, carried over the seams first. Unlike [`Topology::cell`], it finds
    /// `[-1, 0]` in the last column of a map that wraps in x.
    #[inline(always)]
    pub fn wrapped_cell(&self, at: [i32; 2]) -> Option<Cell> {
        if self.wrap == Wrap::None { self.cell(at) } else { self.cell_over_seams(at) }
    }

    fn cell_over_seams(&self, at: [i32; 2]) -> Option<Cell> {
        let (size, wraps) = (self.size(), self.wrap.axes());
        self.cell(per_axis(|axis| {
            let from_first = i64::from(at[axis]) - i64::from(self.first[axis]);
            if wraps[axis] && !(0..i64::from(size[axis])).contains(&from_first) {
                self.first[axis] + from_first.rem_euclid(size[axis].into()) as i32
            } else {
                at[axis]
            }
        }))
    }

    #[inline]
    fn size(&self) -> [i32; 2] {
        [self.width() as i32, self.height() as i32]
    }

    #[inline]
    fn is_kept(&self, cell: Cell) -> bool {
        self.mask.as_ref().is_none_or(|mask| mask[cell.index()])
    }

    /// Visits the parts of a run that are on the map.
    #[inline]
    fn visit_kept(&self, run: Run, visit: &mut impl FnMut(Run)) {
        let Some(mask) = &self.mask else { return visit(run) };
        let mut start = run.start().index();
        for stretch in mask[run.range()].chunk_by(|a, b| a == b) {
            if stretch[0] {
                visit(Run::new(Cell::from_index(start), stretch.len()));
            }
            start += stretch.len();
        }
    }
}

impl Topology for Grid {
    type Pos = [i32; 2];

    #[inline]
    fn frame(&self) -> Frame {
        self.frame
    }

    #[inline]
    fn cell(&self, at: [i32; 2]) -> Option<Cell> {
        let [column, row] = per_axis(|axis| at[axis].wrapping_sub(self.first[axis]) as u32);
        (column < self.width() && row < self.height())
            .then(|| self.frame.cell(column as usize, row as usize))
            .filter(|&cell| self.is_kept(cell))
    }

    #[inline]
    fn position(&self, cell: Cell) -> [i32; 2] {
        let from_first = self.frame.column_row(cell);
        per_axis(|axis| self.first[axis].wrapping_add(from_first[axis] as i32))
    }

    #[inline]
    fn center(&self, cell: Cell) -> [f32; 2] {
        self.center_of(self.position(cell))
    }

    #[inline]
    fn steps_out(&self, from: Cell, open: impl Fn(Cell) -> bool, visit: impl FnMut(Cell, f32)) {
        self.steps(from, open, visit);
    }

    #[inline]
    fn steps_in(&self, to: Cell, open: impl Fn(Cell) -> bool, visit: impl FnMut(Cell, f32)) {
        self.steps(to, open, visit);
    }

    /// The length of a column step, or of a row step on flat-topped hexes.
    fn cell_size(&self) -> f32 {
        let [x, y] = match self.kind.stagger() {
            Some(stagger) if !stagger.is_pointy() => self.layout.row_step(),
            _ => self.layout.column_step(),
        }
        .map(f64::from);
        (x * x + y * y).sqrt() as f32
    }

    /// Euclidean on squares and in steps on hexes, the short way round a wrapped map. Between floors
    /// it is [`Grid::FLOORS_APART`].
    #[inline]
    fn distance(&self, from: Cell, to: Cell) -> f32 {
        let (from, to) = (self.position(from), self.position(to));
        if self.floor_of(from) != self.floor_of(to) {
            return Self::FLOORS_APART;
        }
        self.distance_on_floor(from, to)
    }

    /// On hexes, the measure that gives whole steps at the centres and is linear between them.
    #[inline]
    fn distance_from_point(&self, point: [f32; 2], to: Cell) -> f32 {
        let to = self.position(to);
        if self.floor_under(point) != self.floor_of(to) {
            return Self::FLOORS_APART;
        }
        self.distance_between(self.layout.to_lattice(point), self.lattice_center(to))
    }

    /// Manhattan, octile, Chebyshev or hex distance: the length of the way over open ground.
    #[inline]
    fn least_length(&self, from: Cell, to: Cell) -> f32 {
        self.open_ground_length(from, to)
    }

    #[inline]
    fn runs(&self, mut visit: impl FnMut(Run)) {
        self.frame.runs().for_each(|run| self.visit_kept(run, &mut visit));
    }

    #[inline]
    fn disc(&self, center: Cell, radius: f32, mut visit: impl FnMut(Run)) {
        self.unmasked_disc(center, radius, |run| self.visit_kept(run, &mut visit));
    }

    /// On a wrapped map, a point beyond a seam is carried over it.
    #[inline]
    fn cell_at(&self, point: [f32; 2]) -> Option<Cell> {
        self.wrapped_cell(self.position_under(point)?)
    }

    #[inline]
    fn as_grid(&self) -> Option<&Grid> {
        Some(self)
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Grid")
            .field("kind", &self.kind)
            .field("size", &self.size())
            .field("first", &self.first)
            .field("wrap", &self.wrap)
            .field("corners", &self.corners)
            .field("masked", &self.is_masked())
            .finish_non_exhaustive()
    }
}
