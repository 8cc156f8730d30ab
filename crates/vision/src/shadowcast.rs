//! Symmetric shadowcasting: which of its three forms does each part of a look.
//!
//! The rule is that of Albert Ford's "Symmetric Shadowcasting": a wall blocks as a diamond, open
//! ground is seen by its centre, and a wall by any part of its diamond. Ours also runs on hexes,
//! and follows partial cover, heights and barriers along each line.
//!
//! | form | for | work |
//! |---|---|---|
//! | [`shadowcast_bits`] | walls and barriers on level ground | four quadrants at once |
//! | [`shadowcast_cells`] | cover, hills, and long looks through a closure | a cell at a time |
//! | [`shadowcast_rows`] | what lies beyond the ray table | a range of slopes at a time |
//!
//! The first two read the same [`RayTable`], and the choice between them is made for each quadrant
//! from the cells that are in range. All three find the same cells.

use defilade_grid::{Footprint, Topology};

use crate::cell_set::CellSet;
use crate::floors::FloorScratch;
use crate::lattice::Quadrant;
use crate::loss::Loss;
use crate::ray_table::{CENTER_BIT, MAX_DEPTH, RayTable, Rays};
use crate::scene::SceneArrays;
use crate::shadowcast_rows::RowScan;
use crate::slope_range::{Aim, SlopeRange};
use crate::viewer::Viewer;
use crate::window::{BitRows, Window};
use crate::{Scene, shadowcast_bits, shadowcast_cells};

/// Scratch for looks. A look that stays within a ray table, on a map of walls, needs none of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shadowcaster {
    cells: CellSet,
    row_scan: RowScan,
    barriers: Vec<shadowcast_bits::BarrierRow>,
    /// For each wedge and quadrant, the rays that are still clear at the end of the table.
    survivors: Vec<[Rays; 4]>,
    floors: FloorScratch,
}

impl Shadowcaster {
    /// Overwrites `out` with the cells that the viewer sees.
    pub(crate) fn cast(&mut self, viewer: &Viewer<impl Scene>, out: &mut Footprint) {
        let (window, frame) = (Window::around(viewer), viewer.grid.frame());
        let outruns_table = viewer.depth > MAX_DEPTH;
        let is_ring = viewer.open_aim != Aim::Center;
        if viewer.meets_itself_within(window.depth as usize) || (is_ring && outruns_table) {
            self.cells.start(frame, viewer.home, viewer.depth);
            self.cells.insert(frame, viewer.home);
            Quadrant::ALL.into_iter().for_each(|quadrant| self.scan_from_viewer(viewer, quadrant));
            self.cells.drain_into(frame, out);
        } else {
            let mut seen = BitRows::EMPTY;
            let (table, has_losses) = self.cast_table(viewer, &window, &mut seen);
            if outruns_table || window.crosses_seam() {
                self.cells.start(frame, viewer.home, viewer.depth);
                window.add_to(&seen, &mut self.cells);
                for quadrant in Quadrant::ALL.into_iter().filter(|_| outruns_table) {
                    match has_losses[quadrant.index()] {
                        true => self.scan_from_viewer(viewer, quadrant),
                        false => self.scan_from_table(viewer, quadrant, table),
                    }
                }
                self.cells.drain_into(frame, out);
            } else {
                window.write(&mut seen, out);
            }
        }
        if viewer.sight.wall_faces() {
            self.add_wall_faces(viewer, out);
        }
        if viewer.grid.floors() > 1 && viewer.scene.has_air() {
            viewer.add_other_floors(out, &mut self.floors);
        }
    }

    /// Finds what is seen within the window. It returns the table that it used, and the quadrants
    /// in which rays met cover or hills, whose losses a row scan cannot take over.
    #[inline]
    fn cast_table(
        &mut self,
        viewer: &Viewer<impl Scene>,
        window: &Window,
        seen: &mut BitRows,
    ) -> (&'static RayTable, [bool; 4]) {
        let Self { barriers, survivors, .. } = self;
        let mut survivors = (viewer.depth > MAX_DEPTH).then_some(survivors);
        let mut clear = BitRows::EMPTY;
        let arrays = viewer.scene.arrays().or_else(|| {
            let is_read = shadowcast_bits::ask_scene(viewer, window, &mut clear);
            is_read.then(|| SceneArrays::none(viewer.grid))
        });
        let (table, mut left_over) = match arrays {
            Some(arrays) => {
                let viewer = viewer.with_scene(&arrays);
                let survivors = survivors.as_deref_mut();
                shadowcast_bits::cast(&viewer, window, &mut clear, barriers, seen, survivors)
            }
            None => (RayTable::get(viewer.lattice, viewer.depth, viewer.has_barriers()), [true; 4]),
        };
        if left_over != [false; 4] {
            left_over = shadowcast_cells::cast(viewer, window, table, left_over, seen, survivors);
        }
        if let Some(cone) = viewer.cone {
            window.keep_cone(cone, seen);
        }
        seen[0] |= 1 << CENTER_BIT;
        (table, left_over)
    }

    fn scan_from_viewer(&mut self, viewer: &Viewer<impl Scene>, quadrant: Quadrant) {
        for sector in viewer.lattice.sectors(quadrant) {
            self.row_scan.start([SlopeRange::of(sector)], Loss::NONE);
            self.row_scan.run(viewer, sector, 0, &mut self.cells);
        }
    }

    /// Goes on with the rays that survived the table, all of which crossed clear, level ground.
    fn scan_from_table(
        &mut self,
        viewer: &Viewer<impl Scene>,
        quadrant: Quadrant,
        table: &RayTable,
    ) {
        let loss = Loss::over(viewer.ground(viewer.home, MAX_DEPTH as i32));
        for (number, sector) in viewer.lattice.sectors(quadrant).into_iter().enumerate() {
            let wedges = table.wedges.iter().zip(&self.survivors);
            let wedges = wedges.filter(|(wedge, _)| wedge.sector == number);
            let ranges = wedges.flat_map(|(wedge, rays)| wedge.ranges(rays[quadrant.index()]));
            self.row_scan.start(ranges, loss);
            self.row_scan.run(viewer, sector, MAX_DEPTH as i32, &mut self.cells);
        }
    }

    fn add_wall_faces(&mut self, viewer: &Viewer<impl Scene>, seen: &mut Footprint) {
        let frame = viewer.grid.frame();
        self.cells.start(frame, viewer.home, viewer.depth);
        for strip in seen.strips() {
            self.cells.insert_bits(frame, strip.start, strip.bits.into());
            for cell in strip.cells().filter(|&cell| !viewer.is_opaque(cell)) {
                for other in viewer.beside(cell) {
                    if viewer.is_opaque(other) && viewer.covers(other) {
                        self.cells.insert(frame, other);
                    }
                }
            }
        }
        self.cells.drain_into(frame, seen);
    }
}
