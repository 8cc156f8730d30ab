//! From the shape of an area to its cells.

use defilade_grid::{Cell, Grid, Topology};
use defilade_vision::{FnScene, Sight, SightError};

use super::{Tools, kernel};
use crate::area::Extent;
use crate::error::not_negative;
use crate::interval::Interval;
use crate::sheet::Sheet;
use crate::{Area, QueryError};

impl Tools {
    /// Lays out every cell of the area's shape, walls too.
    pub(super) fn gather<T: Topology>(
        &mut self,
        area: &Area<'_, T>,
        sheet: &mut Sheet,
    ) -> Result<(), QueryError> {
        let (terrain, topology) = (area.terrain, area.terrain.topology());
        sheet.clear(area.asker.map(|at| topology.locate(at)).transpose()?);
        area.present.map(|at| topology.locate(at)).transpose()?;
        self.cells.clear();
        match area.extent {
            Extent::Map => topology.runs(|run| sheet.push(topology.frame(), run)),
            Extent::Disc { center, radius } => {
                self.disc(topology, topology.locate(center)?, radius, sheet)?;
            }
            Extent::Ring { center, inner, outer } => {
                let center = topology.locate(center)?;
                self.disc(topology, center, outer, sheet)?;
                Interval::new(not_negative("a radius", inner)?..=outer).checked()?;
                if sheet.asker == Some(center) {
                    sheet.measure(topology);
                    kernel::keep_within(
                        &mut sheet.blocks,
                        &sheet.distances,
                        [inner, f32::INFINITY],
                    );
                } else {
                    sheet.retain(|cell| topology.distance(center, cell) >= inner);
                }
            }
            Extent::Cone { apex, sight } => {
                let grid = topology.as_grid().ok_or(SightError::NotAGrid)?;
                self.cone(grid, topology.locate(apex)?, sight)?;
                self.lay_out(topology, sheet);
            }
            Extent::Walk { start, budget } => {
                let start = topology.locate(start)?;
                let budget = not_negative("a walking budget", budget)?;
                self.cells.extend(self.flood.walk(terrain, area.class, [start], budget));
                self.lay_out(topology, sheet);
                if sheet.asker == Some(start) {
                    let mut distances = std::mem::take(&mut sheet.distances);
                    let mut walked = self.cells.iter();
                    sheet.tabulate(&mut distances, |_| walked.next().map_or(0.0, |pair| pair.1));
                    sheet.distances = distances;
                }
            }
            Extent::Seen { viewer, sight } => {
                let seen = self.vision.look(terrain, viewer, sight)?;
                self.cells.extend(seen.cells().iter().map(|&cell| (cell, 0.0)));
                self.lay_out(topology, sheet);
            }
            Extent::List(positions) => {
                for &at in positions {
                    self.cells.push((topology.locate(at)?, 0.0));
                }
                self.lay_out(topology, sheet);
            }
        }
        Ok(())
    }

    fn disc<T: Topology>(
        &mut self,
        topology: &T,
        center: Cell,
        radius: f32,
        sheet: &mut Sheet,
    ) -> Result<(), QueryError> {
        let radius = not_negative("a radius", radius)?;
        let grid = topology.as_grid().filter(|grid| !grid.is_masked());
        let stencil = grid.and_then(|grid| {
            self.stencils.get(grid, center, radius).filter(|stencil| stencil.fits(grid, center))
        });
        match stencil {
            Some(stencil) => {
                sheet.blocks.extend(stencil.placed(center));
                if sheet.asker == Some(center) {
                    sheet.distances.extend_from_slice(&stencil.distances);
                }
            }
            None => topology.disc(center, radius, |run| sheet.push(topology.frame(), run)),
        }
        Ok(())
    }

    /// A cone is what would be seen if nothing were in the way, holes in the map included.
    fn cone(&mut self, grid: &Grid, apex: Cell, sight: Sight) -> Result<(), QueryError> {
        let whole = Grid::new(grid.kind(), grid.width(), grid.height())
            .and_then(|whole| whole.with_first(grid.first())?.with_wrap(grid.wrap()))
            .map_err(|_| QueryError::OtherMap)?;
        let clear = FnScene::new(&whole, |_| false);
        let seen = self.vision.look(&clear, grid.position(apex), sight)?.cells().iter();
        self.cells.extend(seen.filter(|&&cell| grid.contains(cell)).map(|&cell| (cell, 0.0)));
        Ok(())
    }

    /// Sorts the list of cells and puts it on the sheet.
    fn lay_out(&mut self, topology: &impl Topology, sheet: &mut Sheet) {
        self.cells.sort_unstable_by_key(|pair| pair.0);
        self.cells.iter().for_each(|&(cell, _)| sheet.push(topology.frame(), cell.into()));
    }
}
