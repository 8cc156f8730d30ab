//! The map, and where the squads start on it.

use std::path::Path;

use anyhow::{Result, ensure};
use defilade::grid::Cell;
use defilade::maps::{Cause, Map, MapError, Reader, Tiles};
use defilade::path::{Components, Flood};
use defilade::prelude::*;
use fastrand::Rng;

use super::rules::Battle;
use super::units::{Role, Side};

/// The soldiers in a squad.
pub const SQUAD: usize = 12;
/// The least and the most walk between the start places, where the map has the room.
const APART: [f32; 2] = [40.0, 100.0];
const MAX_CELLS: u64 = 2048 * 2048;

/// A map with room for a battle.
#[derive(Clone, Debug)]
pub struct Ground {
    terrain: Terrain,
    /// The largest stretch of joined ground.
    mainland: Vec<Cell>,
}

impl Ground {
    /// The bundled map.
    ///
    /// # Errors
    /// If the library cannot read it.
    pub fn outpost() -> Result<Self> {
        let reader = Reader::new().with_walls(Tiles::layer("Walls")).with_cost_property("cost");
        Self::new(reader.tiled(include_str!("../../../maps/outpost.tmx"))?.into_terrain())
    }

    /// Reads a text, Moving AI or Tiled map. In a Tiled one, the layer `walls` holds the walls, or
    /// else any that is named `Walls`, and a tile may have a property `cost`.
    ///
    /// # Errors
    /// If the file cannot be read or lacks the layer, and as for [`new`](Self::new).
    pub fn open(file: &Path, walls: Option<&str>) -> Result<Self> {
        let lacks = |read: &Result<Map, MapError>| {
            read.as_ref().is_err_and(|error| matches!(error.cause(), Cause::Missing { .. }))
        };
        let read_with = |reader: Reader| {
            let priced = reader.clone().with_cost_property("cost").open(file);
            if lacks(&priced) { reader.open(file) } else { priced }
        };
        let mut map = read_with(Reader::new().with_walls(Tiles::layer(walls.unwrap_or("Walls"))));
        if walls.is_none() && lacks(&map) {
            map = read_with(Reader::new());
        }
        Self::new(map?.into_terrain())
    }

    /// Finds the part of a terrain that battles are fought on.
    ///
    /// # Errors
    /// If it is too large, or has no room for two squads that can reach each other.
    pub fn new(terrain: Terrain) -> Result<Self> {
        let grid = terrain.grid();
        let cells = u64::from(grid.width()) * u64::from(grid.height());
        ensure!(cells <= MAX_CELLS, "the map has {cells} cells, and the most is {MAX_CELLS}");
        let islands = Components::new(&terrain, Class::WALKING);
        let heart = grid.positions().into_iter().max_by_key(|&at| islands.size_at(at));
        let mut mainland = Vec::new();
        grid.for_each_cell(|cell| {
            let is_joined = heart.is_some_and(|at| islands.are_connected(at, grid.position(cell)));
            mainland.extend(is_joined.then_some(cell));
        });
        let (room, needed) = (mainland.len(), 2 * SQUAD);
        ensure!(
            room >= needed,
            "two squads need {needed} joined open cells, and the map has {room}"
        );
        Ok(Self { terrain, mainland })
    }

    /// The battle of a seed, with `first` at the first of its two start places.
    ///
    /// # Errors
    /// If the ground is so dear that no walk reaches enough cells.
    pub fn deploy(&self, seed: u64, first: Side) -> Result<Battle> {
        let (mut rng, mut flood) = (Rng::with_seed(seed), Flood::new());
        let mut pick = |cells: &[Cell]| cells[rng.u32(..cells.len() as u32) as usize];
        let mut nearest_first = |start| {
            let mut cells = flood.walk(&self.terrain, Class::WALKING, [start], APART[1]).to_vec();
            if cells.len() < 2 * SQUAD {
                cells = flood.walk(&self.terrain, Class::WALKING, [start], f32::INFINITY).to_vec();
            }
            cells.sort_unstable_by_key(|&(cell, walk)| (walk.to_bits(), cell));
            cells
        };
        let from_first = nearest_first(pick(&self.mainland));
        let least = from_first.last().map_or(0.0, |&(_, most)| APART[0].min(0.75 * most));
        let far = from_first.iter().filter(|&&(_, walk)| walk >= least).map(|&(cell, _)| cell);
        let from_second = nearest_first(pick(&far.collect::<Vec<_>>()));

        let mut cells: Vec<_> = from_first.iter().take(SQUAD).map(|&(cell, _)| cell).collect();
        let free = from_second.iter().map(|&(cell, _)| cell).filter(|cell| !cells.contains(cell));
        cells.extend(free.take(SQUAD).collect::<Vec<_>>());
        ensure!(cells.len() == 2 * SQUAD, "the map's ground costs too much to walk on");
        if first == Side::Red {
            cells.rotate_left(SQUAD);
        }
        let soldiers = cells.iter().enumerate().map(|(id, &cell)| {
            let side = if id < SQUAD { Side::Blue } else { Side::Red };
            (side, Role::ALL[id % Role::ALL.len()], self.terrain.grid().position(cell))
        });
        Ok(Battle::new(self.terrain.clone(), soldiers, seed))
    }
}
