//! Small scenes that several tests share.

use defilade_grid::{Grid, Hex, Stagger, Terrain, Tile};

pub(crate) const STAGGERS: [Stagger; 4] =
    [Stagger::OddR, Stagger::EvenR, Stagger::OddQ, Stagger::EvenQ];

/// Open hexes round (0, 0), but for these walls.
pub(crate) fn hexagon(radius: u32, stagger: Stagger, walls: &[Hex]) -> Terrain {
    let tile = |at| if walls.contains(&stagger.hex(at)) { Tile::WALL } else { Tile::OPEN };
    Terrain::from_fn(Grid::hexagon(radius, stagger).unwrap(), tile).unwrap()
}

/// One row of squares.
pub(crate) fn corridor(tiles: &[Tile]) -> Terrain {
    let grid = Grid::squares(tiles.len() as u32, 1).unwrap();
    Terrain::from_fn(grid, |[x, _]| tiles[x as usize]).unwrap()
}
