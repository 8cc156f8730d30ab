//! The army's decisions that need no board: fights, targets, squads and who goes where.

use std::sync::{Mutex, MutexGuard, PoisonError};

use defilade::army::{self, Assigner, Body};
use defilade::prelude::*;
use pyo3::prelude::*;

use crate::answers::{SquadFields, side, squad};
use crate::arrays::{Column, Pairs, Point};
use crate::errors::input;
use crate::ground::class_among;

/// The army's functions see no rules, so they know the game's own classes only by number.
const CLASSES: [&str; Class::COUNT] = ["walking", "tracked", "flying", "3", "4", "5", "6", "7"];

/// The attributes of `defilade.army.Weapon`.
#[derive(FromPyObject)]
pub(crate) struct Weapon {
    damage: f32,
    cooldown: f32,
    range: f32,
    targets: Option<Vec<String>>,
    min_range: f32,
    hits: u16,
    bonus: f32,
    bonus_against: u32,
}

/// The attributes of `defilade.army.Fighter`.
#[derive(FromPyObject)]
pub(crate) struct Fighter {
    point: Point,
    health: f32,
    #[pyo3(from_py_with = weapons)]
    weapons: Vec<army::Weapon>,
    radius: f32,
    #[pyo3(from_py_with = class)]
    class_: Class,
    armor: f32,
    attributes: u32,
    speed: f32,
    ready_in: f32,
    worth: Option<f32>,
}

fn weapons(list: &Bound<'_, PyAny>) -> PyResult<Vec<army::Weapon>> {
    list.try_iter()?.map(|weapon| weapon?.extract::<Weapon>()?.typed()).collect()
}

fn class(name: &Bound<'_, PyAny>) -> PyResult<Class> {
    class_among(&CLASSES, name.extract()?)
}

impl Weapon {
    fn typed(&self) -> PyResult<army::Weapon> {
        let weapon = army::Weapon::new(self.damage, self.cooldown, self.range)
            .with_min_range(self.min_range)
            .with_hits(self.hits)
            .with_bonus(self.bonus, self.bonus_against);
        let Some(names) = &self.targets else { return Ok(weapon) };
        let targets = names.iter().map(|name| class_among(&CLASSES, name));
        Ok(weapon.with_targets(&targets.collect::<PyResult<Vec<_>>>()?))
    }
}

impl Fighter {
    fn typed(&self) -> army::Fighter<'_> {
        let fighter =
            army::Fighter::new(Body::new(self.point, self.radius), self.health, &self.weapons)
                .with_class(self.class_)
                .with_armor(self.armor)
                .with_attributes(self.attributes)
                .with_speed(self.speed)
                .with_ready_in(self.ready_in);
        self.worth.into_iter().fold(fighter, army::Fighter::with_worth)
    }
}

fn typed(fighters: &[Fighter]) -> Vec<army::Fighter<'_>> {
    fighters.iter().map(Fighter::typed).collect()
}

/// The curve of a weapon's threat as JSON, and its radius.
#[pyfunction]
pub(crate) fn threat(weapon: Weapon, radii: f32, fade: f32) -> PyResult<(String, f32)> {
    let template = weapon.typed()?.threat(radii, fade).map_err(input)?;
    Ok((serde_json::to_string(template.curve()).map_err(input)?, template.radius()))
}

#[pyfunction]
pub(crate) fn weapon_against(shooter: Fighter, target: Fighter) -> PyResult<Option<usize>> {
    let (shooter, target) = (shooter.typed(), target.typed());
    // `weapon_against` takes its numbers on trust, and a volley checks them.
    army::focus_fire(&[shooter], &[target]).map_err(input)?;
    Ok(shooter.weapon_against(&target))
}

type ForecastFields = (Option<&'static str>, f32, f32, Column<f32>, Column<f32>);

#[pyfunction]
pub(crate) fn forecast(
    py: Python<'_>,
    ours: Vec<Fighter>,
    theirs: Vec<Fighter>,
    seconds: f32,
) -> PyResult<ForecastFields> {
    let it =
        py.detach(|| army::forecast(&typed(&ours), &typed(&theirs), seconds)).map_err(input)?;
    Ok((it.winner.map(side), it.margin, it.seconds, Column(it.ours), Column(it.theirs)))
}

#[pyfunction]
pub(crate) fn focus_fire(
    py: Python<'_>,
    shooters: Vec<Fighter>,
    targets: Vec<Fighter>,
) -> PyResult<Vec<Option<(usize, usize, f32)>>> {
    let shots =
        py.detach(|| army::focus_fire(&typed(&shooters), &typed(&targets))).map_err(input)?;
    Ok(shots.into_iter().map(|shot| shot.map(|it| (it.target, it.weapon, it.damage))).collect())
}

/// Each unit's spot, or -1.
fn indices(given: &[Option<usize>]) -> Column<i64> {
    given.iter().map(|spot| spot.map_or(-1, |index| index as i64)).collect()
}

/// `scores` has a row for each unit, and a column for each spot.
#[pyfunction]
pub(crate) fn assign(
    py: Python<'_>,
    units: usize,
    scores: Column<f32>,
    spots: Pairs<f32>,
    spacing: f32,
) -> PyResult<Column<i64>> {
    let score = |unit, spot| scores.get(unit * spots.0.len() + spot);
    py.detach(|| Assigner::new().assign(units, &spots.0, spacing, score).map(indices))
        .map_err(input)
}

#[pyfunction]
pub(crate) fn assign_nearest(
    py: Python<'_>,
    points: Pairs<f32>,
    spots: Pairs<f32>,
) -> PyResult<Column<i64>> {
    py.detach(|| Assigner::new().assign_nearest(&points.0, &spots.0).map(indices)).map_err(input)
}

fn bodies(points: &Pairs<f32>, radii: &Column<f32>) -> impl Iterator<Item = Body> {
    points.0.iter().enumerate().map(|(index, &point)| Body::new(point, radii.get(index)))
}

fn positions(list: Vec<usize>) -> Column<i64> {
    list.into_iter().map(|index| index as i64).collect()
}

#[pyclass(frozen, module = "defilade._core")]
pub(crate) struct BodyIndex(army::BodyIndex);

#[pymethods]
impl BodyIndex {
    #[new]
    fn new(py: Python<'_>, points: Pairs<f32>, radii: Column<f32>) -> PyResult<Self> {
        py.detach(|| army::BodyIndex::new(bodies(&points, &radii))).map(Self).map_err(input)
    }

    fn within(&self, point: Point, radius: f32, range: f32) -> PyResult<Column<i64>> {
        self.0.within(Body::new(point, radius), range).map(positions).map_err(input)
    }

    fn nearest(&self, point: Point, radius: f32, count: usize) -> PyResult<Column<i64>> {
        self.0.nearest(Body::new(point, radius), count).map(positions).map_err(input)
    }
}

#[pyclass(frozen, module = "defilade._core")]
pub(crate) struct Squads(Mutex<army::Squads>);

impl Squads {
    /// Only with the GIL released, as for a board.
    fn lock(&self) -> MutexGuard<'_, army::Squads> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Squads {
    #[new]
    fn new(join: f32, split: f32) -> PyResult<Self> {
        Ok(Self(army::Squads::new(join, split).map_err(input)?.into()))
    }

    fn update(
        &self,
        py: Python<'_>,
        tags: Column<u64>,
        points: Pairs<f32>,
        radii: Column<f32>,
    ) -> PyResult<Vec<SquadFields>> {
        py.detach(|| {
            let units: Vec<_> = tags.0.into_iter().zip(bodies(&points, &radii)).collect();
            Ok(self.lock().update(&units).map_err(input)?.iter().map(squad).collect())
        })
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| serde_json::to_string(&*self.lock())).map_err(input)
    }

    #[staticmethod]
    fn from_json(text: &str) -> PyResult<Self> {
        Ok(Self(Mutex::new(serde_json::from_str(text).map_err(input)?)))
    }
}
