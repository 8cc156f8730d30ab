//! The cells within a walking cost, for a wide mover or a body: Dijkstra's algorithm with a budget.

use defilade_grid::{Cell, Footprint, Mix, Terrain, Topology};

use crate::bucket_queue::{BucketQueue, Entry};
use crate::cost::{self, LIMIT, UNIT, Units};
use crate::mover_table::MoverTables;
use crate::moves::Moves;
use crate::{Mover, PathError};

/// Reusable scratch that does for any [`Mover`] what a [`Flood`](crate::Flood) does for a point.
///
/// It is for Defilade's own crates, and may change in any release.
#[derive(Clone, Debug, Default)]
pub struct MoverFlood {
    /// For each slot, one more than the most budget that is left there, or 0. All 0 between walks.
    left: Vec<Units>,
    open_list: BucketQueue,
    reached: Vec<Cell>,
    tables: MoverTables,
}

impl MoverFlood {
    /// Writes the starts, and each cell that the mover can reach from them for at most `budget` and
    /// stand at the centre of, with their walking distances. A negative or NaN budget holds no
    /// cell.
    ///
    /// # Errors
    /// If the mover's size is out of range, or it is no point and the map is no grid.
    pub fn footprint<T: Topology>(
        &mut self,
        terrain: &Terrain<T>,
        mover: Mover,
        starts: &[Cell],
        budget: f32,
        out: &mut Footprint,
    ) -> Result<(), PathError> {
        let Self { left, open_list, reached, tables } = self;
        let (topology, calm) = (terrain.topology(), Mix::new());
        let (frame, moves) = (topology.frame(), Moves::new(terrain, mover, &calm, tables)?);
        if left.len() < frame.slots() {
            *left = vec![0; frame.slots()];
        }
        let full = cost::with_slack(cost::units(budget.max(0.0))).min(LIMIT) + 1;
        open_list.reset(cost::units(moves.least_cost));
        let mut relax = |open_list: &mut BucketQueue, left: &mut [Units], cell: Cell, offer| {
            if offer > left[cell.index()] {
                if std::mem::replace(&mut left[cell.index()], offer) == 0 {
                    reached.push(cell);
                }
                open_list.push(full - offer, Entry { cell, cost: offer });
            }
        };
        let is_on_map =
            |cell| topology.as_grid().map_or(frame.contains(cell), |it| it.contains(cell));
        for &start in starts.iter().filter(|&&start| budget >= 0.0 && is_on_map(start)) {
            relax(open_list, left, start, full);
        }
        while let Some(Entry { cell, cost: here }) =
            open_list.advance().and_then(|_| open_list.pop())
        {
            if here == left[cell.index()] {
                moves
                    .out_of(cell, |step| relax(open_list, left, step.cell, here - step.price(0.0)));
            }
        }

        reached.sort_unstable();
        out.clear();
        for cell in reached.drain(..) {
            let spent = full - std::mem::take(&mut left[cell.index()]);
            if spent == 0 || moves.fits_at_center(cell) {
                out.push_cell(frame, cell, Some(budget.min(spent as f32 / UNIT)));
            }
        }
        Ok(())
    }
}
