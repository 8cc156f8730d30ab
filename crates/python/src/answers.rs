//! The board's answers, in the forms that `defilade.answers` names.

use std::collections::BTreeMap;

use defilade::army::{Side, Squad, Wall};
use defilade::prelude::*;
use defilade_scenario::Answer;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays::{Cell, Column, Pairs, Point, Rows, pairs_array, tuple};
use crate::errors::input;
use crate::regions::Regions;

pub(crate) type SpotFields = ((i32, i32), (f32, f32), f32);
pub(crate) type BuildingFields = ((i32, i32), (u32, u32), (f32, f32));
pub(crate) type SquadFields = (u64, Vec<u64>, (f32, f32), f32);
type Ends = ((i32, i32), (i32, i32));
pub(crate) type WallFields = (Vec<BuildingFields>, Option<(i32, i32)>);

/// An answer that is ready to become Python's, so that little is left to do under the GIL.
#[derive(IntoPyObject)]
pub(crate) enum Reply {
    Spot(Option<SpotFields>),
    Spots(Pairs<i32>, Pairs<f32>, Column<f32>),
    Cells(Pairs<i32>),
    Values(Rows<f32>),
    Flow(Flow),
    Route(RouteFields),
    Moves(Pairs<i32>, Column<u32>, Column<f32>, Column<f32>, Column<f32>),
    Regions(Regions),
    Wall(WallFields),
    Lines(Vec<Pairs<f32>>),
    Counts(Vec<usize>),
    Total(f64, usize),
    Gradient(Option<(f32, f32)>),
    LineOfFire(Option<Ends>, String),
    Sees(bool),
    Site(Option<(BuildingFields, f32)>),
    Openings(Vec<(Ends, Option<f32>, f32)>),
    Forecast(Option<&'static str>, f32, f32, BTreeMap<u64, f32>, BTreeMap<u64, f32>),
    Shots(BTreeMap<u64, (u64, usize, f32)>),
    Places(BTreeMap<u64, (f32, f32)>),
    Squads(Vec<SquadFields>),
    Impossible(String),
}

/// A route, and the points to head for. A bot asks for many, so they are copied only once more.
pub(crate) struct RouteFields {
    route: Box<Route>,
    points: Vec<Point>,
}

impl<'py> IntoPyObject<'py> for RouteFields {
    type Target = PyTuple;
    type Output = Bound<'py, PyTuple>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let Self { route, points } = self;
        let (cells, points) = (pairs_array(py, route.positions()), pairs_array(py, &points));
        (cells, points, route.cost(), route.length(), route.danger(), route.is_partial())
            .into_pyobject(py)
    }
}

pub(crate) fn spot(spot: Spot, grid: &Grid) -> SpotFields {
    // Adding 0 turns -0 into 0.
    (tuple(spot.at), tuple(grid.center_of(spot.at)), spot.score + 0.0)
}

pub(crate) fn building(building: defilade::army::Building, grid: &Grid) -> BuildingFields {
    (tuple(building.at), tuple(building.size), tuple(building.center(grid)))
}

pub(crate) fn wall(wall: &Wall, grid: &Grid) -> WallFields {
    (wall.buildings.iter().map(|&it| building(it, grid)).collect(), wall.gap.map(tuple))
}

pub(crate) fn squad(squad: &Squad) -> SquadFields {
    (squad.id, squad.members.clone(), tuple(squad.body.point), squad.body.radius)
}

pub(crate) fn side(side: Side) -> &'static str {
    if side == Side::Ours { "ours" } else { "theirs" }
}

impl Reply {
    /// With the name of its kind, which is "plain" if it needs no class of its own.
    pub(crate) fn of(answer: Answer, grid: &Grid) -> PyResult<(&'static str, Self)> {
        let center = |&at: &Cell| grid.center_of(at);
        Ok(match answer {
            Answer::Spot(None) => ("plain", Self::Spot(None)),
            Answer::Spot(Some(it)) => ("spot", Self::Spot(Some(spot(it, grid)))),
            Answer::Spots(all) => {
                let cells: Pairs<_> = all.iter().map(|it| it.at).collect();
                let points = cells.0.iter().map(center).collect();
                ("spots", Self::Spots(cells, points, all.iter().map(|it| it.score + 0.0).collect()))
            }
            Answer::Cells(cells) | Answer::Visible(cells) => ("plain", Self::Cells(Pairs(cells))),
            Answer::Values(field) | Answer::Distances(field) => {
                ("plain", Self::Values(Rows::of_mix(&Mix::from(&*field), grid)))
            }
            Answer::Flow(field) => ("flow", Self::Flow(Flow { field, grid: grid.clone() })),
            Answer::Route(route) => {
                let points = match route.points() {
                    [] => route.waypoints().iter().map(center).collect(),
                    points => points.to_vec(),
                };
                ("route", Self::Route(RouteFields { route, points }))
            }
            Answer::Moves(all) => {
                let moves = Self::Moves(
                    all.iter().map(|it| it.at).collect(),
                    // The library counts the cell that a unit starts in as turn 0.
                    all.iter().map(|it| it.turn.max(1)).collect(),
                    all.iter().map(|it| it.points_left).collect(),
                    all.iter().map(|it| it.cost).collect(),
                    all.iter().map(|it| it.exposure).collect(),
                );
                ("moves", moves)
            }
            Answer::Chokes(regions) => ("regions", Self::Regions(Regions::new(*regions, grid))),
            Answer::Wall(found) => ("wall", Self::Wall(wall(&found, grid))),
            Answer::Lines(lines) => ("plain", Self::Lines(lines.into_iter().map(Pairs).collect())),
            Answer::Counts(counts) => ("plain", Self::Counts(counts)),
            Answer::Total { sum, count, .. } => ("total", Self::Total(sum, count)),
            Answer::Gradient(uphill) => ("plain", Self::Gradient(uphill.map(tuple))),
            Answer::LineOfFire { line, cover, .. } => {
                let line = line.map(|ends| tuple(ends.map(tuple)));
                ("line-of-fire", Self::LineOfFire(line, format!("{cover:?}").to_lowercase()))
            }
            Answer::Sees(sees) => ("plain", Self::Sees(sees)),
            Answer::Site(site) => {
                ("site", Self::Site(site.map(|(it, score)| (building(it, grid), score))))
            }
            Answer::Openings(all) => {
                let all = all.iter().map(|it| (tuple(it.ends.map(tuple)), it.before, it.after));
                ("openings", Self::Openings(all.collect()))
            }
            Answer::Forecast { winner, margin, seconds, ours, theirs, .. } => {
                let [ours, theirs] = [ours, theirs].map(BTreeMap::from_iter);
                ("forecast", Self::Forecast(winner.map(side), margin, seconds, ours, theirs))
            }
            Answer::Shots(all) => {
                let all = all.iter().map(|it| (it.unit, (it.target, it.weapon, it.damage)));
                ("shots", Self::Shots(all.collect()))
            }
            Answer::Places(all) => {
                let all = all.into_iter().map(|(tag, point)| (tag, tuple(point)));
                ("plain", Self::Places(all.collect()))
            }
            Answer::Squads(all) => ("squads", Self::Squads(all.iter().map(squad).collect())),
            Answer::Impossible(reason) => ("impossible", Self::Impossible(reason.to_string())),
            _ => return Err(input("this kind of question cannot be asked from Python")),
        })
    }
}

#[pyclass(frozen, module = "defilade._core")]
pub(crate) struct Flow {
    field: Box<FlowField>,
    grid: Grid,
}

#[pymethods]
impl Flow {
    fn distances(&self, py: Python<'_>) -> Rows<f32> {
        py.detach(|| Rows::from_fn(&self.grid, |at| self.field.distance(at).unwrap_or(f32::NAN)))
    }

    fn headings(&self, py: Python<'_>, points: Pairs<f32>) -> Pairs<f32> {
        let heading = |&point| self.field.heading(point).unwrap_or([f32::NAN; 2]);
        py.detach(|| points.0.iter().map(heading).collect())
    }

    fn follow(&self, py: Python<'_>, start: Cell) -> PyResult<Pairs<i32>> {
        self.grid.locate(start).map_err(input)?;
        Ok(py.detach(|| self.field.follow(start).collect()))
    }
}
