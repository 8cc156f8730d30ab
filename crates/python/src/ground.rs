//! Makes and edits terrain.

use defilade::grid::{Corners, ThinWall};
use defilade::prelude::*;
use defilade_scenario::{self as scenario, unknown};
use pyo3::prelude::*;

use crate::arrays::{Cell, Column, Pairs, Point, Rows};
use crate::board::{Board, class};
use crate::errors::{self, input};

const GRIDS: [(&str, Kind); 6] = [
    ("square8", Kind::Square8),
    ("square4", Kind::Square4),
    ("odd-r", Kind::Hex(Stagger::OddR)),
    ("even-r", Kind::Hex(Stagger::EvenR)),
    ("odd-q", Kind::Hex(Stagger::OddQ)),
    ("even-q", Kind::Hex(Stagger::EvenQ)),
];
const WRAPS: [(&str, Wrap); 4] =
    [("none", Wrap::None), ("x", Wrap::X), ("y", Wrap::Y), ("both", Wrap::Both)];
const CORNERS: [(&str, Corners); 3] =
    [("none", Corners::BothOpen), ("one", Corners::OneOpen), ("both", Corners::Ignore)];
const THIN_WALLS: [(&str, ThinWall); 6] = [
    ("wall", ThinWall::SOLID),
    ("door", ThinWall::DOOR),
    ("open-door", ThinWall::OPEN_DOOR),
    ("window", ThinWall::WINDOW),
    ("low-wall", ThinWall::LOW),
    ("none", ThinWall::NONE),
];

fn named<V: Copy>(what: &str, name: &str, choices: &[(&str, V)]) -> PyResult<V> {
    let found = choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1);
    found.ok_or_else(|| input(unknown(what, name, choices.iter().map(|choice| choice.0))))
}

pub(crate) fn class_among(names: &[impl AsRef<str>], name: &str) -> PyResult<Class> {
    let classes: Vec<_> = names.iter().map(AsRef::as_ref).zip(Class::ALL).collect();
    named("class", name, &classes)
}

/// What to change in each of some tiles.
#[derive(FromPyObject)]
pub(crate) struct Changes {
    cost: Option<Column<f32>>,
    /// By the name of a class. They come after `cost`.
    costs: Vec<(String, Column<f32>)>,
    opacity: Option<Column<u8>>,
    height: Option<Column<i16>>,
}

impl Changes {
    /// The function from a tile, and its place in the columns, to the changed tile.
    fn with_classes(&self, names: &[String]) -> PyResult<impl Fn(Tile, usize) -> Tile + use<'_>> {
        let classes = self.costs.iter().map(|(name, _)| class_among(names, name));
        let classes = classes.collect::<PyResult<Vec<_>>>()?;
        Ok(move |mut tile: Tile, index| {
            if let Some(cost) = &self.cost {
                tile = tile.with_cost(cost.get(index));
            }
            for (&class, (_, cost)) in classes.iter().zip(&self.costs) {
                tile = tile.with_cost_for(class, cost.get(index));
            }
            if let Some(opacity) = &self.opacity {
                tile = tile.with_opacity(Opacity::from_percent(opacity.get(index)));
            }
            self.height.as_ref().map_or(tile, |height| tile.with_height(height.get(index)))
        })
    }
}

/// The attributes of `defilade.Terrain`.
#[derive(FromPyObject)]
pub(crate) struct Ground {
    shape: (u32, u32),
    #[pyo3(attribute("_tiles"))]
    tiles: Changes,
    grid: String,
    wrap: String,
    cut_corners: String,
    cell_size: f32,
    origin: Point,
}

impl Ground {
    pub(crate) fn terrain(&self, rules: &scenario::Rules) -> PyResult<Terrain> {
        let (height, width) = self.shape;
        let wrap = named("wrap", &self.wrap, &WRAPS)?;
        let grid = Grid::new(named("grid", &self.grid, &GRIDS)?, width, height)
            .and_then(|grid| grid.with_wrap(wrap))
            .and_then(|grid| grid.with_cell_size(self.cell_size))
            .and_then(|grid| grid.with_origin(self.origin))
            .map_err(input)?
            .with_corners(named("rule for corners", &self.cut_corners, &CORNERS)?);
        let change = self.tiles.with_classes(&rules.class_names().map_err(errors::rules)?)?;
        let tile = |[x, y]: Cell| change(Tile::OPEN, y as usize * width as usize + x as usize);
        Terrain::from_fn(grid, tile).map_err(input)
    }
}

#[pyfunction]
pub(crate) fn edit(
    py: Python<'_>,
    board: &Board,
    cells: Pairs<i32>,
    changes: Changes,
) -> PyResult<()> {
    board.write(py, |board| {
        let (terrain, change) = (board.terrain(), changes.with_classes(board.class_names())?);
        // Every tile is tried on a spare cell first, so that a bad one changes nothing.
        let mut trial = Terrain::new(Grid::squares(1, 1).map_err(input)?);
        let mut tiles = Vec::with_capacity(cells.0.len());
        for (index, &at) in cells.0.iter().enumerate() {
            terrain.grid().locate(at).map_err(input)?;
            let tile = change(terrain.get(at).unwrap_or_default(), index);
            trial.set([0, 0], tile).map_err(input)?;
            tiles.push((at, tile));
        }
        tiles
            .into_iter()
            .try_for_each(|(at, tile)| board.terrain_mut().set(at, tile))
            .map_err(input)
    })
}

#[pyfunction]
pub(crate) fn costs(py: Python<'_>, board: &Board, class_: &str) -> PyResult<Rows<f32>> {
    board.read(py, |board| {
        let (grid, costs) = (board.terrain().grid(), board.terrain().costs(class(board, class_)?));
        Ok(Rows::from_fn(grid, |at| grid.cell(at).map_or(f32::INFINITY, |it| costs[it.index()])))
    })
}

#[pyfunction]
pub(crate) fn set_thin_wall(
    py: Python<'_>,
    board: &Board,
    a: Cell,
    b: Cell,
    like: &str,
) -> PyResult<()> {
    let wall = named("thin wall", like, &THIN_WALLS)?;
    board.write(py, |board| board.terrain_mut().set_thin_wall(a, b, wall)).map_err(input)
}

/// Sets a portal or a toll, for one class or for all.
#[pyfunction]
pub(crate) fn set_link(
    py: Python<'_>,
    board: &Board,
    is_portal: bool,
    ends: [Cell; 2],
    cost: f32,
    class_: Option<&str>,
) -> PyResult<()> {
    let [from, to] = ends;
    board.write(py, |board| {
        let class = class_.map(|name| class(board, name)).transpose()?;
        let terrain = board.terrain_mut();
        match (is_portal, class) {
            (true, Some(class)) => terrain.set_portal_for(from, to, class, cost),
            (true, None) => terrain.set_portal(from, to, cost),
            (false, Some(class)) => terrain.set_toll_for(from, to, class, cost),
            (false, None) => terrain.set_toll(from, to, cost),
        }
        .map_err(input)
    })
}
