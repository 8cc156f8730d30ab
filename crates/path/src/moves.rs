//! The moves that one mover may make, on any ground and topology, and what they cost.

use defilade_grid::{Cell, Grid, Mix, Patch, Run, Terrain, Tile, Topology, View};

use crate::cost::{self, Units};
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

    pub(crate) fn is_portal(self) -> bool {
        self.ground == 0.0
    }
}

/// Ground, mover and danger, checked against each other.
pub(crate) struct Moves<'a, G: Ground> {
    pub(crate) ground: &'a G,
    pub(crate) mover: Mover,
    pub(crate) views: &'a [View<'a>],
    pub(crate) least_cost: f32,
    /// The terrain, if it has any toll or portal.
    pub(crate) links: Option<&'a Terrain<G::Topology>>,
    /// The first cost met that was out of range. Its cell was taken for a wall.
    bad_cost: std::cell::Cell<Option<f32>>,
}

impl<'a, G: Ground> Moves<'a, G> {
    pub(crate) fn new(ground: &'a G, mover: Mover, mix: &'a Mix<'_>) -> Result<Self, PathError> {
        mover.check(ground.topology())?;
        mix.check(ground.topology().frame())?;
        let least_cost = ground.least_cost(mover.class());
        if !(Tile::MIN_COST..=Tile::MAX_COST).contains(&least_cost) {
            return Err(PathError::Cost { cost: least_cost, least: Tile::MIN_COST });
        }
        let links = ground.as_terrain().filter(|t| t.tolls().len() + t.portals().len() > 0);
        Ok(Self { ground, mover, views: mix.views(), least_cost, links, bad_cost: None.into() })
    }

    /// Fails if the ground has given a cost that is out of range.
    pub(crate) fn check(&self) -> Result<(), PathError> {
        let least = self.least_cost;
        self.bad_cost.get().map_or(Ok(()), |cost| Err(PathError::Cost { cost, least }))
    }

    #[inline]
    pub(crate) fn topology(&self) -> &'a G::Topology {
        self.ground.topology()
    }

    /// What the mover pays to enter a cell: infinite if it cannot stand there.
    #[inline]
    pub(crate) fn cost(&self, cell: Cell) -> f32 {
        match self.grid_if_wide() {
            None => self.tile_cost(cell),
            Some(grid) => self.wide_cost(grid, cell),
        }
    }

    #[inline]
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.cost(cell).is_finite()
    }

    #[inline]
    pub(crate) fn danger(&self, cell: Cell) -> f32 {
        cost::danger_in(self.views, cell)
    }

    /// The toll on a step: for a wide mover, the dearest that any part of it meets.
    #[inline]
    pub(crate) fn toll(&self, from: Cell, to: Cell) -> f32 {
        let Some(terrain) = self.links else { return 0.0 };
        match self.grid_if_wide() {
            None => terrain.toll_between(from, to),
            Some(grid) => (self.cells_under(grid, from).zip(self.cells_under(grid, to)))
                .filter_map(|(from, to)| Some(terrain.toll_between(from?, to?)))
                .fold(0.0, f32::max),
        }
    }

    /// Visits each move out of `from`, which may itself be blocked: steps, then portals.
    #[inline]
    pub(crate) fn out_of(&self, from: Cell, mut visit: impl FnMut(Step)) {
        let open = |cell| self.is_open(cell);
        self.topology().steps_out(from, open, |cell, length| {
            let (ground, toll) = (self.cost(cell), self.toll(from, cell));
            if (ground + toll).is_finite() {
                visit(Step { cell, length, ground, toll });
            }
        });
        if let Some(terrain) = self.links {
            for (cell, toll) in terrain.portals_out(from).filter(|&(cell, _)| open(cell)) {
                visit(Step { cell, length: 1.0, ground: 0.0, toll });
            }
        }
    }

    /// The mirror of [`out_of`](Self::out_of): no move leads into a blocked cell, and some may
    /// start on one.
    #[inline]
    pub(crate) fn leading_to(&self, to: Cell, mut visit: impl FnMut(Step)) {
        let (ground, open) = (self.cost(to), |cell| self.is_open(cell));
        if !ground.is_finite() {
            return;
        }
        self.topology().steps_in(to, open, |cell, length| {
            let toll = self.toll(cell, to);
            if toll.is_finite() {
                visit(Step { cell, length, ground, toll });
            }
        });
        if let Some(terrain) = self.links {
            for (cell, toll) in terrain.portals_in(to) {
                visit(Step { cell, length: 1.0, ground: 0.0, toll });
            }
        }
    }

    /// Visits each position in which some part of the mover is on `cell`.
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

    #[inline]
    fn tile_cost(&self, cell: Cell) -> f32 {
        let cost = self.ground.cost(cell, self.mover.class());
        if (self.least_cost..=Tile::MAX_COST).contains(&cost) {
            return cost;
        }
        if cost != f32::INFINITY && self.bad_cost.get().is_none() {
            self.bad_cost.set(Some(cost));
        }
        f32::INFINITY
    }

    fn wide_cost(&self, grid: &Grid, cell: Cell) -> f32 {
        // A block of a terrain's squares is read by rows. Its masked cells are walls there.
        let (frame, width) = (grid.frame(), self.mover.width() as usize);
        let corner = frame.column_row(cell).map(|number| number.checked_sub((width - 1) / 2));
        if let (Some(terrain), None) = (self.ground.as_terrain(), grid.kind().stagger())
            && let [Some(left), Some(top)] = corner
            && left + width <= frame.width()
            && top + width <= frame.height()
        {
            let costs = terrain.costs(self.mover.class());
            let rows = Patch::new(Run::new(frame.cell(left, top), width), width).runs(frame);
            // Positive floats sort as their bits do.
            let bits = rows.flat_map(|row| &costs[row.range()]).map(|cost| cost.to_bits());
            return f32::from_bits(bits.fold(0, u32::max));
        }
        self.cells_under(grid, cell)
            .map(|under| under.map_or(f32::INFINITY, |under| self.tile_cost(under)))
            .fold(0.0, f32::max)
    }

    #[inline]
    fn grid_if_wide(&self) -> Option<&'a Grid> {
        self.topology().as_grid().filter(|_| self.mover.width() > 1)
    }

    fn cells_under(&self, grid: &Grid, cell: Cell) -> impl Iterator<Item = Option<Cell>> {
        self.mover.footprint(grid, grid.position(cell)).map(|at| grid.wrapped_cell(at))
    }
}
