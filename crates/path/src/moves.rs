//! The moves that one mover may make, on any ground and topology, and what they cost.
//!
//! [`Moves::out_of`] and its mirror [`Moves::leading_to`] are the neighbour expansion of every
//! search. On a grid they read a step table: the terrain's own for a point, and a [`MoverTable`]
//! for anything larger. The vector loops read the same tables, and come back here for the cells
//! that have a toll, a portal or a seam.

use std::cell::RefCell;

use defilade_grid::{Cell, Grid, Mix, Terrain, Topology, View};

use crate::anchor::Anchor;
use crate::cost::{self, Units};
use crate::ground::{CheckedGround, Planned};
use crate::mover_table::{MoverTable, MoverTables};
use crate::steps::{bits, has_bit, mask_among_walls};
use crate::{Ground, Mover, PathError};

/// A step or portal. It costs `length × (ground + danger) + toll`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// The other end.
    pub(crate) cell: Cell,
    pub(crate) length: f32,
    /// The cost of the cell entered, or 0 for a portal.
    pub(crate) ground: f32,
    pub(crate) toll: f32,
}

impl Step {
    /// What it costs with `danger` in the cell entered.
    #[inline]
    pub(crate) fn price(self, danger: f32) -> Units {
        cost::price(self.length, self.ground + danger, self.toll)
    }

    #[inline]
    pub(crate) fn is_portal(self) -> bool {
        self.ground == 0.0
    }
}

/// The costs and legal steps of one mover on a grid, by [`Cell::index`].
#[derive(Clone, Copy)]
pub(crate) struct StepTable<'a> {
    pub(crate) costs: &'a [f32],
    pub(crate) masks: &'a [u8],
    /// A bit for each cell that has a toll or portal. It may be empty.
    pub(crate) link_bits: &'a [u8],
    /// The cost of every open cell, if they all have the same.
    pub(crate) one_cost: Option<f32>,
}

/// Where the legal steps come from.
enum Source<'a> {
    /// A point on a terrain's grid.
    Terrain(StepTable<'a>),
    /// A wide mover or a body that an atlas has a whole table for, with its anchors.
    Atlas(StepTable<'a>, &'a [u8]),
    /// Any other wide mover or body.
    Table(RefCell<&'a mut MoverTable>),
    /// A point on a graph or a closure, where the topology lists the steps.
    Topology,
}

/// Ground, mover and danger, checked against each other.
pub(crate) struct Moves<'a, G: Ground> {
    pub(crate) ground: &'a G,
    pub(crate) mover: Mover,
    pub(crate) views: &'a [View<'a>],
    pub(crate) least_cost: f32,
    /// The cost of every open cell of a terrain, if they all have the same.
    pub(crate) one_cost: Option<f32>,
    /// The terrain, if it has any toll or portal.
    pub(crate) links: Option<&'a Terrain<G::Topology>>,
    pub(crate) checked: CheckedGround<'a, G>,
    source: Source<'a>,
}

impl<'a, G: Ground> Moves<'a, G> {
    pub(crate) fn new(
        ground: &'a G,
        mover: Mover,
        mix: &'a Mix<'_>,
        tables: &'a mut MoverTables,
    ) -> Result<Self, PathError> {
        Self::charted(ground, mover, mix, tables, None)
    }

    /// Like [`new`](Self::new), with the mover's `whole` table if an atlas has one.
    pub(crate) fn charted(
        ground: &'a G,
        mover: Mover,
        mix: &'a Mix<'_>,
        tables: &'a mut MoverTables,
        whole: Option<&'a MoverTable>,
    ) -> Result<Self, PathError> {
        mover.check(ground.topology())?;
        mix.check(ground.topology().frame())?;
        let (class, terrain) = (mover.class(), ground.as_terrain());
        let checked = CheckedGround::new(ground, class)?;
        let range = terrain.and_then(|terrain| terrain.cost_range(class));
        let one_cost = range.filter(|[least, most]| least == most).map(|[cost, _]| cost);
        let links = terrain.filter(|terrain| !terrain.link_bits().is_empty());
        let source = match (ground.topology().as_grid(), terrain) {
            _ if let Some(MoverTable { costs, masks, link_bits, anchors, .. }) = whole => {
                let link_bits = if links.is_some() { &link_bits[..] } else { &[] };
                Source::Atlas(StepTable { costs, masks, link_bits, one_cost }, anchors)
            }
            (Some(grid), _) if !mover.is_point() => {
                Source::Table(RefCell::new(tables.prepare(ground, grid, mover)))
            }
            (Some(_), Some(terrain)) => Source::Terrain(StepTable {
                costs: terrain.costs(class),
                masks: terrain.step_masks(class),
                link_bits: terrain.link_bits(),
                one_cost,
            }),
            _ => Source::Topology,
        };
        let (views, least_cost) = (mix.views(), checked.least_cost);
        Ok(Self { ground, mover, views, least_cost, one_cost, links, checked, source })
    }

    /// Fails if the ground has given a cost that is out of range.
    pub(crate) fn check(&self) -> Result<(), PathError> {
        self.checked.check()
    }

    #[inline]
    pub(crate) fn topology(&self) -> &'a G::Topology {
        self.ground.topology()
    }

    /// The grid, if the moves come from a step table.
    #[inline]
    pub(crate) fn tabled_grid(&self) -> Option<&'a Grid> {
        self.topology().as_grid().filter(|_| !matches!(self.source, Source::Topology))
    }

    /// The step table, if it is the terrain's own or an atlas's, and so is whole.
    #[inline]
    pub(crate) fn whole_table(&self) -> Option<StepTable<'a>> {
        match self.source {
            Source::Terrain(table) | Source::Atlas(table, _) => Some(table),
            _ => None,
        }
    }

    /// Lends the step table, with the cells between two corners filled in. They are columns and
    /// rows of the frame, less than 8 apart. `None` if there is no table.
    #[inline(always)]
    pub(crate) fn with_table<R>(
        &self,
        [low, high]: [[usize; 2]; 2],
        read: impl FnOnce(StepTable<'_>) -> R,
    ) -> Option<R> {
        let mut lent;
        let table = match &self.source {
            Source::Terrain(table) | Source::Atlas(table, _) => *table,
            Source::Table(table) => {
                lent = table.borrow_mut();
                for corner in [low, [low[0], high[1]], [high[0], low[1]], high] {
                    lent.need_steps(&self.checked, self.topology().as_grid()?, corner);
                }
                let link_bits = if self.links.is_some() { &lent.link_bits[..] } else { &[] };
                StepTable {
                    costs: &lent.costs,
                    masks: &lent.masks,
                    link_bits,
                    one_cost: self.one_cost,
                }
            }
            Source::Topology => return None,
        };
        Some(read(table))
    }

    /// Makes the mover's table forget what it knows near a cell, as the planned walls have changed.
    pub(crate) fn forget_near(&self, cell: Cell) {
        if let (Source::Table(table), Some(grid)) = (&self.source, self.topology().as_grid()) {
            table.borrow_mut().forget_near(grid, cell);
        }
    }

    /// What the mover pays to enter a cell of the map: infinite if it cannot stand there.
    #[inline(always)]
    pub(crate) fn cost(&self, cell: Cell) -> f32 {
        match (&self.source, self.topology().as_grid()) {
            (Source::Table(table), Some(grid)) => {
                let mut table = table.borrow_mut();
                table.need_cost(&self.checked, grid, cell);
                table.costs[cell.index()]
            }
            (Source::Atlas(table, _), _) => table.costs[cell.index()],
            _ => self.checked.cost(cell),
        }
    }

    #[inline]
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.cost(cell).is_finite()
    }

    /// Where in a cell the mover passes, if it is a body.
    #[inline]
    pub(crate) fn anchor(&self, cell: Cell) -> Option<Anchor> {
        self.mover.radius()?;
        match &self.source {
            Source::Atlas(_, anchors) => Some(Anchor(anchors[cell.index()])),
            Source::Table(table) => {
                let mut table = table.borrow_mut();
                table.need_cost(&self.checked, self.topology().as_grid()?, cell);
                Some(Anchor(table.anchors[cell.index()]))
            }
            _ => None,
        }
    }

    /// The anchor of every cell, if they come from an atlas, as they do for any body that jumps.
    #[inline]
    pub(crate) fn whole_anchors(&self) -> &'a [u8] {
        if let Source::Atlas(_, anchors) = self.source { anchors } else { &[] }
    }

    /// Whether the mover can stand at the very centre of a cell.
    #[inline]
    pub(crate) fn fits_at_center(&self, cell: Cell) -> bool {
        self.is_open(cell) && self.anchor(cell).is_none_or(Anchor::fits_at_center)
    }

    #[inline]
    pub(crate) fn danger(&self, cell: Cell) -> f32 {
        cost::danger_in(self.views, cell)
    }

    /// The legal steps out of any slot of a grid's frame.
    #[inline]
    pub(crate) fn step_mask(&self, grid: &Grid, cell: Cell) -> u8 {
        let among_walls =
            || mask_among_walls(grid, cell, |to| grid.contains(to) && self.is_open(to));
        match &self.source {
            Source::Terrain(table) if self.checked.planned(cell) == Planned::Nothing => {
                table.masks[cell.index()]
            }
            Source::Atlas(table, _) => table.masks[cell.index()],
            _ if !grid.contains(cell) => 0,
            Source::Terrain(table) => table.masks[cell.index()] & among_walls(),
            Source::Table(table) => {
                let mut table = table.borrow_mut();
                table.need_steps(&self.checked, grid, grid.frame().column_row(cell));
                table.masks[cell.index()]
            }
            Source::Topology => among_walls(),
        }
    }

    /// Whether a toll or portal starts or ends under some part of the mover.
    #[inline]
    pub(crate) fn is_linked(&self, cell: Cell) -> bool {
        let Some(terrain) = self.links else { return false };
        let at = self.topology().frame().column_row(cell);
        self.with_table([at; 2], |table| has_bit(table.link_bits, cell))
            .unwrap_or_else(|| has_bit(terrain.link_bits(), cell))
    }

    /// The toll on a step: for a wide mover, the dearest that any part of it meets.
    pub(crate) fn toll(&self, from: Cell, to: Cell) -> f32 {
        let Some(terrain) = self.links else { return 0.0 };
        let toll = |from, to| terrain.links(self.mover.class()).toll_between(from, to);
        match self.grid_if_wide() {
            None => toll(from, to),
            Some(grid) => {
                (self.mover.cells_under(grid, from).zip(self.mover.cells_under(grid, to)))
                    .filter_map(|(from, to)| Some(toll(from?, to?)))
                    .fold(0.0, f32::max)
            }
        }
    }

    /// Visits each move out of `from`, which may itself be blocked: steps, then portals.
    #[inline]
    pub(crate) fn out_of(&self, from: Cell, mut visit: impl FnMut(Step)) {
        let is_linked = self.is_linked(from);
        self.neighbors::<true>(from, |cell, length| {
            let toll = if is_linked { self.toll(from, cell) } else { 0.0 };
            let ground = self.cost(cell);
            if (ground + toll).is_finite() {
                visit(Step { cell, length, ground, toll });
            }
        });
        if let Some(terrain) = self.links.filter(|_| is_linked) {
            let links = terrain.links(self.mover.class());
            for (cell, toll) in links.portals_out(from).filter(|&(cell, _)| self.is_open(cell)) {
                visit(Step { cell, length: 1.0, ground: 0.0, toll });
            }
        }
    }

    /// The mirror of [`out_of`](Self::out_of): no move leads into a blocked cell, and some may
    /// start on one.
    #[inline]
    pub(crate) fn leading_to(&self, to: Cell, mut visit: impl FnMut(Step)) {
        let ground = self.cost(to);
        if !ground.is_finite() {
            return;
        }
        let is_linked = self.is_linked(to);
        self.neighbors::<false>(to, |cell, length| {
            let toll = if is_linked { self.toll(cell, to) } else { 0.0 };
            if toll.is_finite() {
                visit(Step { cell, length, ground, toll });
            }
        });
        if let Some(terrain) = self.links.filter(|_| is_linked) {
            for (cell, toll) in terrain.links(self.mover.class()).portals_in(to) {
                visit(Step { cell, length: 1.0, ground: 0.0, toll });
            }
        }
    }

    /// The step in one direction on a grid, if it is legal.
    #[inline]
    pub(crate) fn step(&self, grid: &Grid, from: Cell, direction: usize) -> Option<Step> {
        (self.step_mask(grid, from) >> direction & 1 == 1).then(|| {
            let cell = grid.step_targets(from)[direction];
            let toll = if self.is_linked(from) { self.toll(from, cell) } else { 0.0 };
            Step { cell, length: grid.step_length(direction), ground: self.cost(cell), toll }
        })
    }

    /// Visits the other end and the length of each step out of a cell, or into it.
    #[inline(always)]
    fn neighbors<const OUTWARD: bool>(&self, cell: Cell, mut visit: impl FnMut(Cell, f32)) {
        let Some(grid) = self.tabled_grid() else {
            let is_open = |cell| self.is_open(cell);
            return match OUTWARD {
                true => self.topology().steps_out(cell, is_open, visit),
                false => self.topology().steps_in(cell, is_open, visit),
            };
        };
        let targets = grid.step_targets(cell);
        let leads_here = |direction: usize| {
            self.step_mask(grid, targets[direction]) >> grid.opposite(direction) & 1
        };
        let mask = match OUTWARD {
            true => self.step_mask(grid, cell),
            false => (0..grid.direction_count()).fold(0, |mask, way| mask | leads_here(way) << way),
        };
        for direction in bits(mask) {
            visit(targets[direction], grid.step_length(direction));
        }
    }

    /// Visits each position in which some part of a wide mover is on `cell`. For other movers, that
    /// is the cell itself.
    #[inline]
    pub(crate) fn positions_over(&self, cell: Cell, mut visit: impl FnMut(Cell)) {
        let Some(grid) = self.grid_if_wide() else { return visit(cell) };
        let at = grid.position(cell);
        let mirrored = |foot: [i32; 2]| match grid.kind().stagger() {
            None => [2 * at[0] - foot[0], 2 * at[1] - foot[1]],
            Some(stagger) => {
                stagger.position(stagger.hex(at) + stagger.hex(at) - stagger.hex(foot))
            }
        };
        self.mover
            .footprint(grid, at)
            .filter_map(|foot| grid.wrapped_cell(mirrored(foot)))
            .for_each(visit);
    }

    /// Visits each position whose cost or anchor may change when `cell` does, some perhaps twice.
    pub(crate) fn positions_near(&self, cell: Cell, mut visit: impl FnMut(Cell)) {
        match self.topology().as_grid().filter(|_| self.mover.radius().is_some()) {
            Some(grid) => {
                grid.disc(cell, self.mover.reach() as f32, |run| run.cells().for_each(&mut visit))
            }
            None => self.positions_over(cell, visit),
        }
    }

    #[inline]
    fn grid_if_wide(&self) -> Option<&'a Grid> {
        self.topology().as_grid().filter(|_| self.mover.width() > 1)
    }
}
