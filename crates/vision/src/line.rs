//! Sight of one cell from another.

use defilade_grid::{Cell, Topology};

use crate::beam::{Aim, Beam, Loss, Slope};
use crate::lattice::{Offset, Place, Sector};
use crate::scene::Pos;
use crate::viewer::Viewer;
use crate::{Scene, Sight, SightError};

/// Whether a viewer at `from` sees `to`: whether [`look`](crate::Vision::look) would find it, with
/// any options. It allocates nothing, and reads only cells along the way.
///
/// # Errors
/// If either position is off the map, the map is not a grid, or `sight` fails its
/// [`check`](Sight::check).
#[inline]
pub fn line_of_sight<S: Scene>(
    scene: &S,
    from: Pos<S>,
    to: Pos<S>,
    sight: Sight,
) -> Result<bool, SightError> {
    Ok(Viewer::new(scene, from, sight)?.sees(scene.topology().locate(to)?))
}

impl<S: Scene> Viewer<'_, S> {
    pub(crate) fn sees(&self, cell: Cell) -> bool {
        self.has_line_to(cell) || (self.sight.wall_faces() && self.sees_face_of(cell))
    }

    /// Whether the cell is in range and in the cone, whatever lies between.
    pub(crate) fn covers(&self, cell: Cell) -> bool {
        self.any_way_to(cell, |offset| self.faces(offset))
    }

    /// The cells that share a side with `cell`.
    pub(crate) fn beside(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let [x, y] = self.offset_of(cell);
        self.lattice.sides().filter_map(move |side| self.cell_anywhere([x + side[0], y + side[1]]))
    }

    fn sees_face_of(&self, wall: Cell) -> bool {
        self.is_opaque(wall)
            && self.covers(wall)
            && self.beside(wall).any(|cell| !self.is_opaque(cell) && self.has_line_to(cell))
    }

    #[inline]
    fn has_line_to(&self, cell: Cell) -> bool {
        cell == self.home || self.any_way_to(cell, |offset| self.is_clear(offset, cell))
    }

    fn is_clear(&self, offset: Offset, cell: Cell) -> bool {
        if !self.faces(offset) {
            return false;
        }
        let (sector, end) = self.lattice.place(offset);
        let target = self.target(self.ground(cell, end.depth));
        let line = Line { viewer: self, sector, end, target };
        match self.aim(self.scene.opacity(cell)) {
            Aim::Center => line.reaches_center(),
            aim => line.reaches_by(aim),
        }
    }
}

/// The lines from a viewer to one cell.
struct Line<'a, S> {
    viewer: &'a Viewer<'a, S>,
    sector: Sector,
    end: Place,
    target: Option<Slope>,
}

impl<S: Scene> Line<'_, S> {
    fn reaches_center(&self) -> bool {
        // The line meets a side between two cells only if its slope's lowest terms have an even run.
        let has_ties = self.end.column.trailing_zeros() < self.end.depth.trailing_zeros();
        self.nudged_is_clear(0) || (has_ties && self.nudged_is_clear(1))
    }

    /// Walks to the centre. With a `lean` of 1, ties go to the lower column.
    #[inline]
    fn nudged_is_clear(&self, lean: i32) -> bool {
        let (mut column, mut error, mut loss) = (0, self.end.depth - lean, Loss::NONE);
        for depth in 1..self.end.depth {
            error += 2 * self.end.column;
            let carry = i32::from(error >= 2 * self.end.depth);
            error -= carry * 2 * self.end.depth;
            column += carry;
            let Some(beyond) = self.cross(Place { depth, column }, loss) else { return false };
            loss = beyond;
        }
        true
    }

    /// Tries the cell's lines from the lowest up, a beam that crosses the same cells at a time.
    fn reaches_by(&self, aim: Aim) -> bool {
        let mut untried = Beam::through(self.end);
        while !untried.high.at_most(untried.low) {
            let (mut beam, mut loss) = (untried, Some(Loss::NONE));
            for depth in 1..self.end.depth {
                let place = Place { depth, column: beam.low.column_above(depth) };
                let side = Beam::through(place).high;
                if side.at_most(beam.high) {
                    beam.high = side;
                }
                loss = loss.and_then(|loss| self.cross(place, loss));
                if loss.is_none() {
                    break;
                }
            }
            if loss.is_some() && aim.is_met(beam, self.end) {
                return true;
            }
            untried.low = beam.high;
        }
        false
    }

    /// The loss beyond a cell on the way, or `None` if the target is hidden by then.
    #[inline]
    fn cross(&self, place: Place, loss: Loss) -> Option<Loss> {
        let cell = self.viewer.cell_anywhere(self.sector.offset(place))?;
        let opacity = self.viewer.scene.opacity(cell);
        let loss = loss.beyond(opacity, self.viewer.ground(cell, place.depth))?;
        loss.shows(self.target).then_some(loss)
    }
}
