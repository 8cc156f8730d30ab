//! Small maps written as text.

use defilade_grid::{Grid, Kind, Terrain, Tile};

/// Terrain from rows split by white space: `#` is a wall, a digit a cost, all else open at cost 1.
///
/// # Panics
/// If there are no rows.
pub fn drawn(kind: Kind, rows: &str) -> Terrain {
    let width = rows.split_whitespace().next().map_or(0, str::len);
    let grid = Grid::new(kind, width as u32, rows.split_whitespace().count() as u32);
    drawn_on(grid.expect("there are rows"), rows)
}

/// Like [`drawn`], on a grid of the rows' size that may wrap or have other options.
///
/// # Panics
/// If the rows do not cover the grid, or hold a `0`.
pub fn drawn_on(grid: Grid, rows: &str) -> Terrain {
    let rows: Vec<_> = rows.split_whitespace().map(str::as_bytes).collect();
    let [left, top] = grid.first();
    Terrain::from_fn(grid, |[x, y]| match rows[(y - top) as usize][(x - left) as usize] {
        b'#' => Tile::WALL,
        digit @ b'0'..=b'9' => Tile::OPEN.with_cost(f32::from(digit - b'0')),
        _ => Tile::OPEN,
    })
    .expect("the costs are legal")
}
