//! Where a mover can go, as a jump table reads it, and which cells of that are irregular.

use defilade_grid::{Cell, Class, Grid, Kind, Terrain, Topology, Wrap};

use super::JumpTable;
use crate::geometry::moved;
use crate::mover_table::MoverTable;
use crate::steps::{Steps, bits, has_bit, is_on_seam, mask_among_walls, neighborhood};

/// A map with more different costs than this is not looked at for a usual one.
const MOST_COSTS: usize = 64;

/// One mover's step table, on a map that can be jumped over.
pub(crate) struct Footing<'a, T: Topology> {
    terrain: &'a Terrain<T>,
    class: Class,
    pub(super) grid: &'a Grid,
    pub(super) costs: &'a [f32],
    pub(super) masks: &'a [u8],
    link_bits: &'a [u8],
    /// For a mover that is larger than a point, the grid's steps.
    steps: Option<Steps>,
}

impl<'a, T: Topology> Footing<'a, T> {
    pub(crate) fn of_point(terrain: &'a Terrain<T>, class: Class) -> Option<Self> {
        let grid = terrain.topology().as_grid().filter(|grid| JumpTable::suits(grid))?;
        let (costs, masks) = (terrain.costs(class), terrain.step_masks(class));
        Some(Self {
            terrain,
            class,
            grid,
            costs,
            masks,
            link_bits: terrain.link_bits(),
            steps: None,
        })
    }

    /// The table must be whole.
    pub(crate) fn of_mover(terrain: &'a Terrain<T>, table: &'a MoverTable) -> Option<Self> {
        let MoverTable { costs, masks, link_bits, .. } = table;
        let footing = Self::of_point(terrain, table.mover().class())?;
        Some(Self { costs, masks, link_bits, steps: Some(Steps::new(footing.grid)), ..footing })
    }

    /// The cost that seven in eight open cells have, if any.
    pub(super) fn usual_cost(&self) -> Option<f32> {
        let counts = || self.terrain.cost_counts(self.class);
        let open: usize = (counts().len() <= MOST_COSTS).then(|| counts().map(|it| it.1).sum())?;
        counts().find(|&(_, count)| 8 * count >= 7 * open).map(|it| it.0)
    }

    /// A mover's table has a cost of 0 in the padding.
    #[inline]
    pub(super) fn is_open(&self, cell: Cell) -> bool {
        (f32::MIN_POSITIVE..f32::INFINITY).contains(&self.costs[cell.index()])
    }

    pub(super) fn is_irregular(&self, cell: Cell, usual_cost: f32) -> bool {
        let around = neighborhood(self.grid, cell);
        let lacks_step_here = |from: Cell| {
            let leads_here = |way| around.clone().any(|it| it == self.grid.step_targets(from)[way]);
            // With four neighbours, a run also counts on the steps to its diagonal neighbours.
            bits(self.lacking_steps(from))
                .any(|way| self.grid.kind() == Kind::Square4 || leads_here(way))
        };
        self.is_open(cell)
            && (self.crosses_seam(cell)
                || around
                    .clone()
                    .any(|near| self.is_special(near, usual_cost) || lacks_step_here(near)))
    }

    /// Visits every irregular cell, some more than once.
    pub(super) fn for_each_irregular(&self, usual_cost: f32, mut visit: impl FnMut(Cell)) {
        let is_uniform = self.terrain.cost_counts(self.class).len() == 1
            && self.link_bits.is_empty()
            && !self.terrain.has_thin_walls()
            && self.grid.wrap() == Wrap::None;
        if is_uniform {
            return;
        }
        self.grid.for_each_cell(|cell| {
            if self.is_open(cell) && self.crosses_seam(cell) {
                visit(cell);
            }
            let is_special = self.is_special(cell, usual_cost);
            if is_special || self.lacking_steps(cell) != 0 {
                neighborhood(self.grid, cell)
                    .filter(|&it| {
                        is_special && self.is_open(it) || self.is_irregular(it, usual_cost)
                    })
                    .for_each(&mut visit);
            }
        });
    }

    /// Whether a cell is open, and makes itself and its neighbours irregular.
    #[inline]
    fn is_special(&self, cell: Cell, usual_cost: f32) -> bool {
        self.is_open(cell)
            && (self.costs[cell.index()] != usual_cost
                || has_bit(self.link_bits, cell)
                || self.terrain.walled_sides(cell, self.class) != 0)
    }

    /// The steps out of a cell that a large mover cannot take, though a point could if the walls
    /// were just the cells where that mover cannot stand.
    #[inline]
    fn lacking_steps(&self, cell: Cell) -> u8 {
        let all = u8::MAX >> (8 - self.grid.direction_count());
        let (mask, is_open) = (self.masks[cell.index()], |cell| self.is_open(cell));
        match self.steps.as_ref().filter(|_| mask != all && is_open(cell)) {
            None => 0,
            Some(_) if is_on_seam(self.grid, cell) => {
                mask_among_walls(self.grid, cell, is_open) & !mask
            }
            Some(steps) => steps.mask_among_walls(cell, is_open) & !mask,
        }
    }

    /// Whether any legal step out of a cell goes over a seam.
    #[inline]
    fn crosses_seam(&self, cell: Cell) -> bool {
        let lands_elsewhere = |direction: usize| {
            let at = self.grid.position(cell);
            self.grid.cell(moved(at, self.grid.directions(at)[direction])).is_none()
        };
        is_on_seam(self.grid, cell) && bits(self.masks[cell.index()]).any(lands_elsewhere)
    }
}
