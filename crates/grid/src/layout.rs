//! Where a grid lies in the world.

use crate::axes::per_axis;
use crate::{GridError, Kind};

/// Where a grid lies in the world: an origin, and the steps from one column and row to the next.
///
/// [`Grid::with_cell_size`](crate::Grid::with_cell_size) and
/// [`with_origin`](crate::Grid::with_origin) cover most games. A layout of your own also gives
/// oblong cells, isometric diamonds, or a y axis that points up. It changes world points only:
/// steps and distances stay in cells.
///
/// ```
/// use defilade_grid::{Grid, Layout, Topology};
///
/// let y_up = Layout::new([0.0, 0.0], [16.0, 0.0], [0.0, -16.0])?;
/// let grid = Grid::squares(10, 10)?.with_layout(y_up);
/// assert_eq!(grid.position_at([20.0, -40.0]), Some([1, 2]));
/// # Ok::<(), defilade_grid::GridError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "Saved", try_from = "Saved")
)]
pub struct Layout {
    origin: [f32; 2],
    column_step: [f32; 2],
    row_step: [f32; 2],
    tip: f32,
}

/// The distance between rows of regular hexes whose centres are 1 apart: √3 / 2.
const HEX_PITCH: f32 = 0.866_025_4;

impl Layout {
    /// A layout whose `origin` is the outer corner of column 0 and row 0. On hexes that is the
    /// corner of the box round them, as in a map editor.
    ///
    /// # Errors
    /// If a number is not finite, or the two steps span no area.
    pub fn new(
        origin: [f32; 2],
        column_step: [f32; 2],
        row_step: [f32; 2],
    ) -> Result<Self, GridError> {
        Self { origin, column_step, row_step, tip: 1.0 / 3.0 }.checked()
    }

    /// Sets how far a hex's tip juts into the next row (or column, if flat-topped), as a share of
    /// the step between them. Regular hexes have ⅓, the default; 0 gives bricks and 1 diamonds.
    ///
    /// # Errors
    /// If `tip` is not from 0 to 1.
    pub fn with_tip(self, tip: f32) -> Result<Self, GridError> {
        Self { tip, ..self }.checked()
    }

    /// The outer corner of column 0 and row 0.
    pub fn origin(self) -> [f32; 2] {
        self.origin
    }

    /// The step from one column to the next.
    pub fn column_step(self) -> [f32; 2] {
        self.column_step
    }

    /// The step from one row to the next.
    pub fn row_step(self) -> [f32; 2] {
        self.row_step
    }

    /// See [`with_tip`](Self::with_tip).
    pub fn tip(self) -> f32 {
        self.tip
    }

    /// Regular cells whose neighbours' centres are `size` apart.
    pub(crate) fn regular(kind: Kind, origin: [f32; 2], size: f32) -> Result<Self, GridError> {
        let [x, y] = match kind.stagger() {
            None => [size, size],
            Some(stagger) if stagger.is_pointy() => [size, size * HEX_PITCH],
            Some(_) => [size * HEX_PITCH, size],
        };
        if size > 0.0 { Self::new(origin, [x, 0.0], [0.0, y]) } else { Err(GridError::Layout) }
    }

    pub(crate) fn moved_to(self, origin: [f32; 2]) -> Result<Self, GridError> {
        Self { origin, ..self }.checked()
    }

    /// The world point that lies so many columns and rows from the origin.
    #[inline]
    pub(crate) fn to_world(self, [columns, rows]: [f64; 2]) -> [f32; 2] {
        per_axis(|axis| {
            let along = columns * f64::from(self.column_step[axis]);
            (f64::from(self.origin[axis]) + along + rows * f64::from(self.row_step[axis])) as f32
        })
    }

    /// Undoes [`to_world`](Self::to_world).
    #[inline]
    pub(crate) fn to_lattice(self, point: [f32; 2]) -> [f64; 2] {
        let offset = per_axis(|axis| f64::from(point[axis]) - f64::from(self.origin[axis]));
        let column = per_axis(|axis| f64::from(self.column_step[axis]));
        let row = per_axis(|axis| f64::from(self.row_step[axis]));
        // Most maps are not slanted, and every move of a unit comes through here.
        if (self.column_step[1].to_bits() | self.row_step[0].to_bits()) == 0 {
            return [offset[0] / column[0], offset[1] / row[1]];
        }
        let area = cross(column, row);
        [cross(offset, row) / area, cross(column, offset) / area]
    }

    fn checked(self) -> Result<Self, GridError> {
        let area = cross(self.column_step.map(f64::from), self.row_step.map(f64::from));
        let sound = self.origin.iter().all(|number| number.is_finite())
            && area.is_normal()
            && (0.0..=1.0).contains(&self.tip);
        if sound { Ok(self) } else { Err(GridError::Layout) }
    }
}

#[inline]
fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Saved {
    origin: [f32; 2],
    column_step: [f32; 2],
    row_step: [f32; 2],
    tip: f32,
}

#[cfg(feature = "serde")]
impl From<Layout> for Saved {
    fn from(Layout { origin, column_step, row_step, tip }: Layout) -> Self {
        Self { origin, column_step, row_step, tip }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Saved> for Layout {
    type Error = GridError;

    fn try_from(saved: Saved) -> Result<Self, GridError> {
        Self::new(saved.origin, saved.column_step, saved.row_step)?.with_tip(saved.tip)
    }
}
