//! Step tables for movers that are larger than a point.
//!
//! A terrain keeps costs and step masks for points. A [`MoverTable`] holds the same two arrays for
//! one wide mover or body, so every search runs on it unchanged. It is filled a tile of 8×8 cells
//! at a time, when a search first comes there, and is kept until an edit falls near the tile.
//!
//! A tile is filled in two stages, because its steps depend on where the mover can stand in the
//! tiles round it. What a tile holds depends only on the ground, never on the order of filling.

use defilade_grid::{Cell, Frame, Grid, Revision, Topology};

use crate::anchor::{Anchor, STEP_REACH, is_clear};
use crate::geometry::{Capsule, center, moved, plus};
use crate::ground::CheckedGround;
use crate::steps::{Steps, bits, has_bit, is_on_seam, mask_among_walls, side_count};
use crate::tiles::{TILE, Tiles};
use crate::{Ground, Mover, PathError};

/// The most tables that one scratch keeps.
const MOST_TABLES: usize = 8;

/// How far a tile is filled. It starts at 0.
const HAS_COSTS: u8 = 1;
const HAS_STEPS: u8 = 2;

/// The tables of the latest movers, the latest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct MoverTables(Vec<MoverTable>);

impl MoverTables {
    /// The table for a mover, with nothing in it that is out of date.
    pub(crate) fn prepare(
        &mut self,
        ground: &impl Ground,
        grid: &Grid,
        mover: Mover,
    ) -> &mut MoverTable {
        let known = self.0.iter().position(|table| table.mover == mover);
        if known.is_none() && self.0.len() < MOST_TABLES {
            self.0.push(MoverTable::default());
        }
        let place = known.unwrap_or(self.0.len() - 1);
        self.0[..=place].rotate_right(1);
        self.0[0].catch_up(ground, grid, mover);
        &mut self.0[0]
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MoverTable {
    mover: Mover,
    frame: Option<Frame>,
    seen: Option<Revision>,
    /// What the mover pays to enter each cell: infinite where it cannot stand.
    pub(crate) costs: Vec<f32>,
    pub(crate) masks: Vec<u8>,
    /// A bit for each cell where some part of the mover has a toll or portal.
    pub(crate) link_bits: Vec<u8>,
    /// The [`Anchor`] of each cell. It is not used for wide movers.
    pub(crate) anchors: Vec<u8>,
    /// The stage of each tile.
    stages: Vec<u8>,
    tiles_across: usize,
    /// The walls near the tile that is being filled, and near one cell of it.
    tile_walls: Vec<Capsule>,
    cell_walls: Vec<Capsule>,
}

impl MoverTable {
    /// A table with every tile filled.
    pub(crate) fn whole(
        ground: &impl Ground,
        grid: &Grid,
        mover: Mover,
    ) -> Result<Self, PathError> {
        let (mut table, checked) = (Self::default(), CheckedGround::new(ground, mover.class())?);
        table.catch_up(ground, grid, mover);
        Tiles::new(grid).all().for_each(|tile| table.fill_steps(&checked, grid, tile));
        Ok(table)
    }

    /// Brings a [whole](Self::whole) table up to date with edits to some cells, and gives the cells
    /// whose cost, steps or links have changed.
    pub(crate) fn refill(
        &mut self,
        ground: &impl Ground,
        grid: &Grid,
        edited: impl Iterator<Item = Cell>,
    ) -> Result<Vec<Cell>, PathError> {
        let (checked, tiles) = (CheckedGround::new(ground, self.mover.class())?, Tiles::new(grid));
        let mut stale =
            Vec::from_iter(edited.flat_map(|cell| tiles.near(cell, self.mover.reach())));
        stale.sort_unstable();
        stale.dedup();
        let entry = |table: &Self, cell: Cell| {
            (table.costs[cell.index()], table.masks[cell.index()], has_bit(&table.link_bits, cell))
        };
        let cells = stale.iter().flat_map(|&tile| tiles.cells(tile));
        let before = Vec::from_iter(cells.map(|cell| (cell, entry(self, cell))));
        stale.iter().for_each(|&[x, y]| self.stages[y * self.tiles_across + x] = 0);
        stale.iter().for_each(|&tile| self.fill_steps(&checked, grid, tile));
        Ok(before
            .into_iter()
            .filter(|&(cell, old)| entry(self, cell) != old)
            .map(|it| it.0)
            .collect())
    }

    pub(crate) fn mover(&self) -> Mover {
        self.mover
    }

    fn catch_up(&mut self, ground: &impl Ground, grid: &Grid, mover: Mover) {
        let (frame, terrain) = (grid.frame(), ground.as_terrain());
        if self.frame != Some(frame) {
            let (slots, tiles_across) = (frame.slots(), frame.width().div_ceil(TILE));
            *self = Self {
                frame: Some(frame),
                costs: vec![0.0; slots],
                masks: vec![0; slots],
                link_bits: vec![0; slots / 8 + 8],
                anchors: vec![0; slots],
                stages: vec![0; tiles_across * frame.height().div_ceil(TILE)],
                tiles_across,
                ..Self::default()
            };
        }
        let seen = self.seen.filter(|_| self.mover == mover);
        match terrain.zip(seen).and_then(|(terrain, seen)| terrain.edits_since(seen)) {
            Some(edits) => {
                edits
                    .filter(|edit| edit.movement)
                    .for_each(|edit| self.forget_near(grid, edit.cell));
            }
            None => self.stages.fill(0),
        }
        (self.mover, self.seen) = (mover, terrain.map(|terrain| terrain.revision()));
    }

    /// Empties the tiles that depend on a cell.
    pub(crate) fn forget_near(&mut self, grid: &Grid, cell: Cell) {
        for [x, y] in Tiles::new(grid).near(cell, self.mover.reach()) {
            self.stages[y * self.tiles_across + x] = 0;
        }
    }

    /// Makes sure of a cell's cost and anchor. The cell must be in the frame.
    #[inline]
    pub(crate) fn need_cost<G: Ground>(
        &mut self,
        ground: &CheckedGround<'_, G>,
        grid: &Grid,
        cell: Cell,
    ) {
        let [x, y] = grid.frame().column_row(cell).map(|number| number / TILE);
        if self.stages[y * self.tiles_across + x] < HAS_COSTS {
            self.fill_costs(ground, grid, [x, y]);
        }
    }

    /// Makes sure of all about a cell, and of the costs of its neighbours.
    #[inline]
    pub(crate) fn need_steps<G: Ground>(
        &mut self,
        ground: &CheckedGround<'_, G>,
        grid: &Grid,
        at: [usize; 2],
    ) {
        let [x, y] = at.map(|number| number / TILE);
        if self.stages[y * self.tiles_across + x] < HAS_STEPS {
            self.fill_steps(ground, grid, [x, y]);
        }
    }

    #[inline(never)]
    fn fill_costs<G: Ground>(
        &mut self,
        ground: &CheckedGround<'_, G>,
        grid: &Grid,
        tile: [usize; 2],
    ) {
        self.stages[tile[1] * self.tiles_across + tile[0]] = HAS_COSTS;
        self.list_tile_walls(ground, grid, tile);
        for cell in Tiles::new(grid).cells(tile) {
            self.anchors[cell.index()] = 0;
            self.costs[cell.index()] = match self.mover.disc_radius() {
                _ if !grid.contains(cell) => f32::INFINITY,
                None => wide_cost(ground, grid, self.mover, cell),
                Some(radius) => self.place_anchor(ground, grid, radius, cell),
            };
        }
    }

    /// Chooses a cell's anchor, and gives its cost.
    fn place_anchor<G: Ground>(
        &mut self,
        ground: &CheckedGround<'_, G>,
        grid: &Grid,
        radius: f64,
        cell: Cell,
    ) -> f32 {
        let cost = ground.cost(cell);
        if cost.is_infinite() {
            return cost;
        }
        let middle = center(grid, grid.position(cell));
        self.list_cell_walls(middle, radius);
        Anchor::choose(grid, middle, radius, &self.cell_walls).map_or(f32::INFINITY, |anchor| {
            self.anchors[cell.index()] = anchor.0;
            cost
        })
    }

    #[inline(never)]
    fn fill_steps<G: Ground>(
        &mut self,
        ground: &CheckedGround<'_, G>,
        grid: &Grid,
        tile: [usize; 2],
    ) {
        for [x, y] in Tiles::new(grid).around(tile) {
            self.need_cost(ground, grid, grid.frame().cell(x * TILE, y * TILE));
        }
        self.stages[tile[1] * self.tiles_across + tile[0]] = HAS_STEPS;
        self.list_tile_walls(ground, grid, tile);
        let steps = Steps::new(grid);
        let terrain = ground
            .terrain()
            .filter(|terrain| !terrain.link_bits().is_empty() || terrain.has_thin_walls());
        for cell in Tiles::new(grid).cells(tile) {
            // Padding is never filled, and holds a cost of 0.
            let is_open =
                |cell: Cell| (f32::MIN_POSITIVE..f32::INFINITY).contains(&self.costs[cell.index()]);
            let mut mask = match grid.contains(cell) {
                true if is_on_seam(grid, cell) => mask_among_walls(grid, cell, is_open),
                true => steps.mask_among_walls(cell, is_open),
                false => 0,
            };
            let mut is_linked = false;
            if let Some(terrain) = terrain.filter(|_| grid.contains(cell)) {
                for part in self.mover.cells_under(grid, cell).flatten() {
                    is_linked |= has_bit(terrain.link_bits(), part);
                    mask &= terrain.step_masks(self.mover.class())[part.index()];
                }
            }
            if let Some(radius) = self.mover.disc_radius() {
                mask = self.keep_clear_steps(grid, radius, cell, mask);
            }
            self.masks[cell.index()] = mask;
            let (byte, bit) = (&mut self.link_bits[cell.index() / 8], cell.index() % 8);
            *byte = *byte & !(1 << bit) | u8::from(is_linked) << bit;
        }
    }

    /// Those of a cell's steps on which a body touches no wall.
    fn keep_clear_steps(&mut self, grid: &Grid, radius: f64, from: Cell, mask: u8) -> u8 {
        if self.costs[from.index()].is_infinite() {
            return 0;
        }
        if Anchor(self.anchors[from.index()]).is_far_from_walls() {
            return mask;
        }
        let (at, targets) = (grid.position(from), grid.step_targets(from));
        self.list_cell_walls(center(grid, at), radius);
        let anchor = |at, cell: Cell| {
            plus(center(grid, at), Anchor(self.anchors[cell.index()]).offset(grid))
        };
        let is_legal = |&direction: &usize| {
            let to = anchor(moved(at, grid.directions(at)[direction]), targets[direction]);
            Anchor(self.anchors[targets[direction].index()]).is_far_from_walls()
                || is_clear([anchor(at, from), to], radius, &self.cell_walls)
        };
        bits(mask).filter(is_legal).fold(0, |mask, direction| mask | 1 << direction)
    }

    fn list_tile_walls<G: Ground>(
        &mut self,
        ground: &CheckedGround<'_, G>,
        grid: &Grid,
        tile: [usize; 2],
    ) {
        let Some(radius) = self.mover.disc_radius() else { return };
        self.tile_walls.clear();
        if Tiles::new(grid)
            .cells(tile)
            .all(|cell| !grid.contains(cell) || ground.cost(cell).is_infinite())
        {
            return;
        }
        let walls = ground.walls(grid, self.mover.has_round_corners());
        walls.near(Tiles::new(grid).corners(tile), radius + STEP_REACH, |wall| {
            self.tile_walls.push(wall)
        });
    }

    fn list_cell_walls(&mut self, center: [f64; 2], radius: f64) {
        let near =
            self.tile_walls.iter().filter(|wall| wall.is_within(center, radius + STEP_REACH));
        self.cell_walls.clear();
        self.cell_walls.extend(near);
    }
}

/// The cost of the dearest cell under a wide mover. It is infinite if a thin wall runs under it.
fn wide_cost<G: Ground>(
    ground: &CheckedGround<'_, G>,
    grid: &Grid,
    mover: Mover,
    cell: Cell,
) -> f32 {
    // A block of a terrain's squares is read by rows. Its masked cells are walls there.
    let (frame, width) = (grid.frame(), mover.width() as usize);
    let [left, top] = frame.column_row(cell);
    if let Some(costs) = ground.bare_costs().filter(|_| grid.kind().stagger().is_none())
        && let Some((left, top)) =
            left.checked_sub((width - 1) / 2).zip(top.checked_sub((width - 1) / 2))
        && left + width <= frame.width()
        && top + width <= frame.height()
    {
        // Positive floats sort as their bits do.
        let dearest_in = |row| {
            costs[frame.cell(left, row).index()..][..width]
                .iter()
                .fold(0, |most, cost| cost.to_bits().max(most))
        };
        return f32::from_bits((top..top + width).map(dearest_in).fold(0, u32::max));
    }
    let mut dearest = 0.0_f32;
    for part in mover.footprint(grid, grid.position(cell)) {
        let Some(under) = grid.wrapped_cell(part) else { return f32::INFINITY };
        dearest = dearest.max(ground.cost(under));
        let is_inside = |side: usize| {
            let beyond = moved(part, grid.directions(part)[side]);
            side < side_count(grid)
                && mover.footprint(grid, grid.position(cell)).any(|at| at == beyond)
        };
        if dearest.is_infinite() || bits(ground.walled_sides(under)).any(is_inside) {
            return f32::INFINITY;
        }
    }
    dearest
}
