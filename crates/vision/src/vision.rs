//! Fields of view.

use defilade_grid::Cell;

use crate::flash::Flash;
use crate::scene::Pos;
use crate::sweep::Sweep;
use crate::viewer::Viewer;
use crate::{Scene, Seen, Sight, SightError};

/// The positions that a viewer at `from` sees, in reading order.
///
/// This allocates. For many looks, keep a [`Vision`].
///
/// # Errors
/// As for [`Vision::look`].
pub fn field_of_view<S: Scene>(
    scene: &S,
    from: Pos<S>,
    sight: Sight,
) -> Result<Vec<Pos<S>>, SightError> {
    Ok(Vision::new().look(scene, from, sight)?.in_reading_order())
}

/// Reusable scratch for fields of view. Once it has grown to fit, a look allocates nothing.
///
/// One serves any number of viewers and maps in turn, and no answer depends on an earlier one.
#[derive(Clone, Debug, Default)]
pub struct Vision {
    pub(crate) cells: Vec<Cell>,
    flash: Flash,
    sweep: Sweep,
}

impl Vision {
    /// Empty scratch.
    pub fn new() -> Self {
        Self::default()
    }

    /// What a viewer at `from` sees. Its own cell is always seen, and never blocks.
    ///
    /// # Errors
    /// If `from` is off the map, the map is not a grid, or `sight` fails its
    /// [`check`](Sight::check).
    pub fn look<'a, S: Scene>(
        &'a mut self,
        scene: &'a S,
        from: Pos<S>,
        sight: Sight,
    ) -> Result<Seen<'a, S::Topology>, SightError> {
        let viewer = Viewer::new(scene, from, sight)?;
        Ok(Seen::new(scene.topology(), viewer.grid, self.cast(&viewer)))
    }

    pub(crate) fn cast(&mut self, viewer: &Viewer<impl Scene>) -> &[Cell] {
        self.cells.clear();
        self.cells.push(viewer.home);
        if self.flash.run(viewer, &mut self.sweep, &mut self.cells).is_none() {
            self.cells.truncate(1);
            for (_, sector) in viewer.sectors() {
                self.sweep.run(viewer, sector, &mut self.cells);
            }
        }
        if viewer.sight.wall_faces() {
            for index in 0..self.cells.len() {
                let cell = self.cells[index];
                if !viewer.is_opaque(cell) {
                    let others = viewer.beside(cell).filter(|&other| other != viewer.home);
                    let walls = others.filter(|&other| viewer.is_opaque(other));
                    self.cells.extend(walls.filter(|&wall| viewer.covers(wall)));
                }
            }
        }
        if viewer.meets_itself_within(viewer.depth) || viewer.sight.wall_faces() {
            self.cells[1..].sort_unstable();
            self.cells.dedup();
        }
        &self.cells
    }
}
