//! The army's decisions that need the ground: where to build, wall, scout and stand.

use defilade::army::{Body, Buildable, Formation, Scouting, WallOff};
use defilade::prelude::*;
use pyo3::prelude::*;

use crate::answers::{self, BuildingFields, SpotFields, WallFields};
use crate::arrays::{Cell, Column, Pairs, Point};
use crate::board::{Board, class};
use crate::errors::input;

fn ground(mask: Option<&Column<bool>>, grid: &Grid) -> PyResult<Buildable> {
    Ok(match mask {
        Some(mask) => Buildable::from_fn(grid, mask.over(grid)?),
        None => Buildable::new(grid),
    })
}

#[pyfunction]
pub(crate) fn best_site(
    py: Python<'_>,
    board: &Board,
    scores: Column<f32>,
    size: [u32; 2],
    buildable: Option<Column<bool>>,
    range: Option<f32>,
) -> PyResult<Option<(BuildingFields, f32)>> {
    board.read(py, |board| {
        let (terrain, grid) = (board.terrain(), board.terrain().grid());
        let mut stack = Stack::new(terrain);
        let layer = stack.add("scores", scores.to_field(grid)?).map_err(input)?;
        // A turret covers what stands on closed cells too, such as other buildings.
        let scores = Recipe::of(layer).scores(&stack, &Area::map(terrain).with_walls());
        let site = ground(buildable.as_ref(), grid)?
            .best_site(terrain, &scores.map_err(input)?, size, range)
            .map_err(input)?;
        Ok(site.map(|(building, score)| (answers::building(building, grid), score)))
    })
}

#[derive(FromPyObject)]
pub(crate) struct WallRequest {
    inside: Cell,
    outside: Cell,
    near: Cell,
    sizes: Vec<[u32; 2]>,
    radius: u32,
    gap: bool,
    class_: String,
}

#[pyfunction]
pub(crate) fn wall_off(
    py: Python<'_>,
    board: &Board,
    request: WallRequest,
    buildable: Option<Column<bool>>,
) -> PyResult<Option<WallFields>> {
    let WallRequest { inside, outside, near, sizes, radius, gap, class_ } = request;
    board.read(py, |board| {
        let (terrain, grid) = (board.terrain(), board.terrain().grid());
        let request = WallOff::new(inside, outside, near, &sizes).with_radius(radius).with_gap(gap);
        let wall = (request.with_class(class(board, &class_)?))
            .find(terrain, &ground(buildable.as_ref(), grid)?);
        Ok(wall.map_err(input)?.map(|wall| answers::wall(&wall, grid)))
    })
}

#[derive(FromPyObject)]
pub(crate) struct Scout {
    start: Cell,
    class_: String,
    sight: f32,
    stale_after: f32,
    travel_cost: f32,
}

#[pyfunction]
pub(crate) fn scouting_spot(
    py: Python<'_>,
    board: &Board,
    scout: Scout,
    worth: Column<f32>,
    unseen_for: Column<f32>,
) -> PyResult<Option<SpotFields>> {
    board.read(py, |board| {
        let (terrain, grid) = (board.terrain(), board.terrain().grid());
        let mut stack = Stack::new(terrain);
        let worth = stack.add("worth", worth.to_field(grid)?).map_err(input)?;
        let unseen_for = stack.add("unseen", unseen_for.to_field(grid)?).map_err(input)?;
        let area =
            Area::map(terrain).with_asker(scout.start).with_mover(class(board, &scout.class_)?);
        let scouting =
            Scouting::new(scout.sight, scout.stale_after).with_travel_cost(scout.travel_cost);
        let spot = scouting.best_spot(&stack, &area, worth, unseen_for).map_err(input)?;
        Ok(spot.map(|it| answers::spot(it, grid)))
    })
}

/// `defilade.army.Line`, `Arc` or `Ring`, told apart by their attributes.
#[derive(FromPyObject)]
pub(crate) enum Shape {
    Line { center: Point, facing: Point, width: f32 },
    Arc { focus: Point, from_: Point, radius: f32, degrees: f32 },
    Ring { center: Point, radius: f32 },
}

/// With a board, only the points where a body of `radius` fits are taken.
#[pyfunction]
pub(crate) fn formation(
    py: Python<'_>,
    shape: Shape,
    count: usize,
    spacing: f32,
    board: Option<&Board>,
    radius: f32,
    class_: &str,
) -> PyResult<Pairs<f32>> {
    let formation = match shape {
        Shape::Line { center, facing, width } => Formation::Line { center, facing, width },
        Shape::Arc { focus, from_, radius, degrees } => {
            Formation::Arc { focus, from: from_, radius, degrees }
        }
        Shape::Ring { center, radius } => Formation::Ring { center, radius },
    };
    let spots = |allowed: &dyn Fn(Point) -> bool| {
        formation.spots(count, spacing, allowed).map(Pairs).map_err(input)
    };
    match board {
        Some(board) => board.read(py, |board| {
            let class = class(board, class_)?;
            spots(&|point| Body::new(point, radius).fits(board.terrain(), class))
        }),
        None => py.detach(|| spots(&|_| true)),
    }
}
