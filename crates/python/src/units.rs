//! Units in and out, as columns.

use defilade_scenario::{self as scenario, Unit};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arguments::{self, Names, Positions};
use crate::arrays::{Column, Point, tuple};
use crate::board::{Board, duration};
use crate::errors::{input, unknown_unit};

/// The arguments of `Board.sync` that are columns, in its order.
type Given<'py> = [Bound<'py, PyAny>; 7];

/// Each has an item for each tag, or one for all.
struct Columns {
    tags: Vec<u64>,
    kinds: Names,
    positions: Positions,
    factions: Names,
    strengths: Column<f32>,
    facings: Column<f32>,
    velocities: Column<Point>,
}

impl Columns {
    fn read(given: Given<'_>) -> PyResult<Self> {
        let [tags, kinds, positions, factions, strengths, facings, velocities] = &given;
        let tags = arguments::tags(tags)?;
        let count = tags.len();
        let pairs = |name, value| Positions::read(name, value)?.counted(name, &[count]);
        let velocities = (!velocities.is_none()).then(|| pairs("velocities", velocities));
        let columns = Self {
            tags,
            positions: pairs("positions", positions)?,
            kinds: Names::read("kinds", kinds, count)?,
            factions: Names::read("factions", factions, count)?,
            strengths: arguments::floats("strengths", strengths, count)?,
            facings: arguments::floats("facings", facings, count)?,
            velocities: Column(match velocities.transpose()? {
                None => Vec::new(),
                Some(Positions::Points(all)) => all,
                Some(Positions::Cells(all)) => all.iter().map(|it| it.map(|v| v as f32)).collect(),
            }),
        };
        if columns.kinds.names.contains(&None) {
            return Err(PyTypeError::new_err("`kinds` must hold strings, not None"));
        }
        Ok(columns)
    }

    fn units(&self) -> impl Iterator<Item = Unit<'_>> {
        self.tags.iter().enumerate().map(|(index, &tag)| {
            let kind = self.kinds.get(index).unwrap_or_default();
            let unit = match &self.positions {
                Positions::Points(points) => Unit::at_point(tag, kind, points[index]),
                Positions::Cells(cells) => Unit::new(tag, kind, cells[index]),
            };
            (self.factions.get(index).map_or(unit, |name| unit.with_faction(name)))
                .with_strength(self.strengths.get(index))
                .with_facing(self.facings.get(index))
                .with_velocity(self.velocities.get(index))
        })
    }
}

pub(crate) fn check_tags(board: &scenario::Board, tags: &[u64]) -> PyResult<()> {
    tags.iter()
        .find(|&&tag| board.position(tag).is_none())
        .map_or(Ok(()), |&it| Err(unknown_unit(it)))
}

/// Makes the board's units exactly these, and updates its layers.
#[pyfunction]
pub(crate) fn sync(
    py: Python<'_>,
    board: &Board,
    columns: Given<'_>,
    elapsed: f64,
) -> PyResult<()> {
    // A bot's frame starts here, after milliseconds of Python that used no vectors.
    defilade_simd::wake();
    let (columns, elapsed) = (Columns::read(columns)?, duration(elapsed)?);
    board.write(py, |board| board.sync(columns.units(), elapsed).map_err(input))
}

#[pyfunction]
pub(crate) fn remove(py: Python<'_>, board: &Board, tags: Column<u64>) -> PyResult<()> {
    board.write(py, |board| {
        check_tags(board, &tags.0)?;
        // A tag that is listed twice is gone the second time.
        tags.0.iter().try_for_each(|&tag| match board.position(tag) {
            Some(_) => board.remove_unit(tag).map_err(input),
            None => Ok(()),
        })
    })
}

/// The fields of `defilade.Unit`.
type Row = (u64, String, Option<String>, (i32, i32), (f32, f32), f32, f32, (f32, f32));

/// The unit with this tag, or else all.
#[pyfunction]
pub(crate) fn units(py: Python<'_>, board: &Board, tag: Option<u64>) -> PyResult<Vec<Row>> {
    board.read(py, |board| {
        let row = |unit: Unit| {
            let at = board.position(unit.id()).unwrap_or_default();
            let point = unit.point().unwrap_or_else(|| board.terrain().grid().center_of(at));
            let (kind, faction) = (unit.kind().into(), unit.faction().map(String::from));
            let (strength, facing, velocity) = (unit.strength(), unit.facing(), unit.velocity());
            (unit.id(), kind, faction, tuple(at), tuple(point), strength, facing, tuple(velocity))
        };
        Ok(match tag {
            Some(tag) => vec![row(board.unit(tag).ok_or_else(|| unknown_unit(tag))?)],
            None => board.units().map(row).collect(),
        })
    })
}
