//! Running an area's filters.

use defilade_grid::{Terrain, Topology};
use defilade_influence::Stack;
use defilade_vision::{Sight, line_of_sight};

use super::{Scorer, Tools, kernel, read, watch};
use crate::area::Test;
use crate::explanation::{Probe, layer_name};
use crate::sheet::{Lanes, Sheet, refill};
use crate::{Area, Filter, QueryError, Removal};

/// About how many cells of a field of view cost as much as one line of sight.
const CELLS_FOR_A_LINE: f32 = 8.0;

/// Which end of a line of sight is fixed.
#[derive(Clone, Copy)]
enum End {
    Viewer,
    Target,
}

impl Scorer {
    /// Removes the cells that fail a filter.
    pub(super) fn sift<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        probe: &mut Option<&mut Probe>,
    ) -> Result<(), QueryError> {
        if area.filters().next().is_none() {
            return Ok(());
        }
        for expense in 0..Filter::<T::Pos>::EXPENSES {
            let filters = area.filters().enumerate();
            for (index, filter) in filters.filter(|(_, filter)| filter.expense() == expense) {
                self.apply(filter.0, stack, area)?;
                watch(probe, &self.work.sheet, || Removal::Filter {
                    index,
                    description: filter.describe(|layer| layer_name(stack, layer)),
                });
            }
        }
        Ok(())
    }

    fn apply<T: Topology>(
        &mut self,
        test: Test<'_, T::Pos>,
        stack: &Stack<T>,
        area: &Area<'_, T>,
    ) -> Result<(), QueryError> {
        let (sheet, tools) = (&mut self.work.sheet, &mut self.tools);
        let (terrain, topology) = (area.terrain, area.terrain.topology());
        match test {
            Test::Range(layer, range) => {
                refill(&mut sheet.scores, sheet.blocks.len(), Lanes::default());
                read::add_layer(stack, area, layer, 1.0, &sheet.blocks, &mut sheet.scores)?;
                kernel::keep_within(&mut sheet.blocks, &sheet.scores, range.checked()?);
            }
            Test::Distance(from, range) => {
                let (from, [low, high]) = (topology.locate(from)?, range.checked()?);
                sheet.retain(|cell| (low..=high).contains(&topology.distance(from, cell)));
            }
            Test::SeenFrom { viewer, sight, wanted } => {
                tools.sift_by_sight(terrain, (End::Viewer, viewer), sight, wanted, sheet)?;
            }
            Test::HiddenFromAll(viewers) => {
                for &(viewer, sight) in viewers {
                    tools.sift_by_sight(terrain, (End::Viewer, viewer), sight, false, sheet)?;
                }
            }
            Test::Sees { target, sight, wanted } => {
                tools.sift_by_sight(terrain, (End::Target, target), sight, wanted, sheet)?;
            }
            Test::Custom(_, keep) => sheet.retain(|cell| keep(topology.position(cell))),
        }
        Ok(())
    }
}

impl Tools {
    /// Draws a line for each cell or takes one look, whichever is less work: they agree.
    fn sift_by_sight<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        (end, fixed): (End, T::Pos),
        sight: Sight,
        wanted: bool,
        sheet: &mut Sheet,
    ) -> Result<(), QueryError> {
        // This fails if any line would, and does so even when no cell is left.
        line_of_sight(terrain, fixed, fixed, sight)?;
        let topology = terrain.topology();
        let in_range = (3.0 * sight.radius() * sight.radius()).min(topology.frame().area() as f32);
        if sheet.count() as f32 * CELLS_FOR_A_LINE < in_range {
            sheet.retain(|cell| {
                let (from, to) = match end {
                    End::Viewer => (fixed, topology.position(cell)),
                    End::Target => (topology.position(cell), fixed),
                };
                line_of_sight(terrain, from, to, sight) == Ok(wanted)
            });
            return Ok(());
        }
        let seen = match end {
            End::Viewer => self.vision.look(terrain, fixed, sight)?,
            End::Target => self.vision.vantage_points(terrain, fixed, sight)?,
        };
        refill(&mut self.marks, sheet.blocks.len(), 0);
        for seat in seen.cells().iter().filter_map(|&cell| sheet.seat(cell)) {
            self.marks[seat.block()] |= seat.bit();
        }
        for (block, &marks) in sheet.blocks.iter_mut().zip(&self.marks) {
            block.mask &= if wanted { marks } else { !marks };
        }
        Ok(())
    }
}
