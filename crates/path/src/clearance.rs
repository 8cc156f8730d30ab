//! The clearance field: a Euclidean distance transform of the walls, cut off at the largest radius.
//!
//! It measures to the same [shapes](crate::geometry) that bodies keep clear of. Because it is cut
//! off, each tile of 8×8 cells depends only on the walls near it, and an edit redoes only a few.

mod parts;

use std::fmt;

use defilade_grid::{Class, Field, Grid, Revision, Terrain, Topology, View};

use crate::Mover;
use crate::geometry::{Capsule, SOLID, Walls, center};
use crate::stale::has_moved_on;
use crate::tiles::Tiles;

/// How many columns or rows away a wall can be and still be the nearest.
const REACH: i32 = 12;

/// How far the centre of each cell is from the nearest wall, thin wall or edge of the map, in
/// cells: the radius of the largest [body](Mover::with_radius) that can stand there.
///
/// It is 0 in a wall, and stops at [`Mover::MAX_RADIUS`]. It can be read as danger, and as a layer
/// of a stack it can be read by recipes.
///
/// ```
/// use defilade_grid::{Class, Grid, Terrain, Tile};
/// use defilade_path::Clearance;
///
/// let mut terrain = Terrain::new(Grid::squares(9, 9)?);
/// let mut clearance = Clearance::new(&terrain, Class::WALKING);
/// assert_eq!(clearance.get([4, 4]), Some(4.5));
///
/// terrain.set([6, 4], Tile::WALL)?;
/// clearance.update(&terrain);
/// assert_eq!(clearance.get([4, 4]), Some(1.5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[doc(alias = "distance transform", alias = "distance to wall")]
pub struct Clearance {
    grid: Grid,
    mover: Mover,
    seen: Revision,
    field: Field,
    stale_tiles: Vec<[usize; 2]>,
    walls: Vec<Capsule>,
}

impl Clearance {
    /// Measures the whole terrain for a [`Class`], or for a [`Mover`]'s class and
    /// [corners](Mover::with_round_corners).
    pub fn new(terrain: &Terrain, mover: impl Into<Mover>) -> Self {
        let grid = terrain.grid().clone();
        let mut clearance = Self {
            field: Field::new(grid.frame()),
            stale_tiles: Tiles::new(&grid).all().collect(),
            grid,
            mover: mover.into(),
            seen: terrain.revision(),
            walls: Vec::new(),
        };
        clearance.measure(terrain);
        clearance
    }

    /// Catches up with the terrain's edits, at a cost that follows what they changed. Given another
    /// terrain, or one that is further ahead than its log reaches, it starts afresh.
    pub fn update(&mut self, terrain: &Terrain) {
        let Some(edits) = terrain.edits_since(self.seen) else {
            return *self = Self::new(terrain, self.mover);
        };
        for edit in edits.filter(|edit| edit.movement) {
            self.stale_tiles.extend(Tiles::new(&self.grid).near(edit.cell, REACH));
        }
        self.stale_tiles.sort_unstable();
        self.stale_tiles.dedup();
        self.measure(terrain);
        self.seen = terrain.revision();
    }

    /// Whether movement on the terrain may have changed since the last update.
    pub fn is_stale(&self, terrain: &Terrain) -> bool {
        has_moved_on(terrain, self.seen)
    }

    /// The class whose walls it measures to.
    pub fn class(&self) -> Class {
        self.mover.class()
    }

    /// The clearance at a position, or `None` off the map.
    #[inline]
    pub fn get(&self, at: [i32; 2]) -> Option<f32> {
        self.grid.cell(at).map(|cell| self.field.get(cell))
    }

    /// The clearance of every cell, to mix or draw.
    pub fn view(&self) -> View<'_> {
        self.field.view()
    }

    fn measure(&mut self, terrain: &Terrain) {
        let (grid, class, tiles) = (&self.grid, self.mover.class(), Tiles::new(&self.grid));
        let costs = terrain.costs(class);
        let outline = |cell: defilade_grid::Cell| match costs[cell.index()].is_finite() {
            true => terrain.walled_sides(cell, class),
            false => SOLID,
        };
        let walls = Walls { grid, has_round_corners: self.mover.has_round_corners(), outline };
        let limit = f64::from(Mover::MAX_RADIUS);
        for tile in self.stale_tiles.drain(..) {
            self.walls.clear();
            if tiles.cells(tile).any(|cell| outline(cell) != SOLID) {
                walls.near(tiles.corners(tile), limit, |wall| self.walls.push(wall));
            }
            let values = self.field.edit(tiles.patch(tile));
            for cell in tiles.cells(tile) {
                let point = center(grid, grid.position(cell));
                let nearer = |least, wall: &Capsule| match wall.is_within(point, least) {
                    true => wall.distance_to_point(point).min(least),
                    false => least,
                };
                let is_open = outline(cell) != SOLID;
                values[cell.index()] =
                    if is_open { self.walls.iter().fold(limit, nearer) as f32 } else { 0.0 };
            }
        }
    }
}

impl fmt::Debug for Clearance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clearance").field("class", &self.class()).finish_non_exhaustive()
    }
}
