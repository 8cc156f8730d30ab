//! How many see a cell, and from where.

use defilade_grid::{Field, Topology};

use crate::beam::Aim;
use crate::cone::Cone;
use crate::scene::Pos;
use crate::viewer::Viewer;
use crate::{Scene, Seen, Sight, SightError, Vision};

/// How many of the `viewers` see each cell. The field's `view(1.0)` can weigh in a route or recipe.
///
/// This allocates; [`Vision::exposure`] does not.
///
/// # Errors
/// If [`Vision::look`] would fail for any viewer.
pub fn exposure<S: Scene>(
    scene: &S,
    viewers: &[(Pos<S>, Sight)],
) -> Result<Field<i32>, SightError> {
    let mut counts = Field::new(scene.topology().frame());
    Vision::new().exposure(scene, viewers, &mut counts).map(|()| counts)
}

/// The positions from which a viewer with `sight` would see `target`, in reading order.
///
/// This allocates; [`Vision::vantage_points`] does not.
///
/// # Errors
/// As for [`Vision::vantage_points`].
pub fn vantage_points<S: Scene>(
    scene: &S,
    target: Pos<S>,
    sight: Sight,
) -> Result<Vec<Pos<S>>, SightError> {
    Ok(Vision::new().vantage_points(scene, target, sight)?.in_reading_order())
}

impl Vision {
    /// Overwrites `counts` with how many of the `viewers` see each cell.
    ///
    /// # Errors
    /// If `counts` has another map's frame, or [`look`](Self::look) would fail for any viewer.
    /// The counts are then as they were.
    pub fn exposure<S: Scene>(
        &mut self,
        scene: &S,
        viewers: &[(Pos<S>, Sight)],
        counts: &mut Field<i32>,
    ) -> Result<(), SightError> {
        if scene.topology().as_grid().ok_or(SightError::NotAGrid)?.frame() != counts.frame() {
            return Err(SightError::OtherMap);
        }
        for &(from, sight) in viewers {
            Viewer::new(scene, from, sight)?;
        }
        let counts = counts.edit_all();
        counts.fill(0);
        for &(from, sight) in viewers {
            for cell in self.look(scene, from, sight)?.cells() {
                counts[cell.index()] += 1;
            }
        }
        Ok(())
    }

    /// The cells from which a viewer with `sight` would see `target`, which is itself the first.
    /// Opaque cells count, as a tower may stand on one.
    ///
    /// This costs one look where sight is symmetric. For the ring method, and for an opaque target
    /// on squares or with wall faces, it costs a line of sight from each cell in range.
    ///
    /// # Errors
    /// If `target` is off the map, the map is not a grid, or `sight` fails its
    /// [`check`](Sight::check).
    pub fn vantage_points<'a, S: Scene>(
        &'a mut self,
        scene: &'a S,
        target: Pos<S>,
        sight: Sight,
    ) -> Result<Seen<'a, S::Topology>, SightError> {
        let swapped = sight
            .with_eye_height(sight.target_height())
            .with_target_height(sight.eye_height())
            .with_wall_faces(false);
        let back = Viewer::new(scene, target, swapped)?;
        let (topology, grid, home) = (scene.topology(), back.grid, back.home);
        let by_face = sight.wall_faces() && back.is_opaque(home);
        if back.aim(scene.opacity(home)) == Aim::Center && !by_face {
            let back =
                Viewer { cone: back.cone.map(Cone::reversed), wall_aim: Aim::Center, ..back };
            return Ok(Seen::new(topology, grid, self.cast(&back)));
        }
        self.seen.restart(home);
        grid.disc(home, sight.radius(), |run| {
            for cell in run.cells().filter(|&cell| cell != home) {
                let viewer = Viewer::new(scene, topology.position(cell), sight);
                if viewer.is_ok_and(|viewer| viewer.sees(home)) {
                    self.seen.add(cell);
                }
            }
        });
        Ok(Seen::new(topology, grid, self.seen.cells()))
    }
}
