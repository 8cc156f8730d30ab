//! Units in and out, as columns.

use defilade_scenario::{self as scenario, Unit};
use pyo3::prelude::*;

use crate::arrays::{Column, Pairs, tuple};
use crate::board::{Board, duration};
use crate::errors::{input, unknown_unit};

/// A column of names: the different ones, and each unit's place among them.
type Names<N> = (Vec<N>, Column<u32>);

/// Each unit is at its point if there are any, and otherwise at its cell.
#[derive(FromPyObject)]
pub(crate) struct Columns {
    tags: Column<u64>,
    kinds: Names<String>,
    factions: Names<Option<String>>,
    points: Option<Pairs<f32>>,
    cells: Option<Pairs<i32>>,
    strengths: Column<f32>,
    facings: Column<f32>,
    velocities: Option<Pairs<f32>>,
}

impl Columns {
    fn units(&self) -> PyResult<Vec<Unit<'_>>> {
        fn name<N>((names, codes): &Names<N>, index: usize) -> Option<&N> {
            names.get(codes.get(index) as usize)
        }
        let unit = |(index, &tag): (usize, &u64)| {
            let kind = name(&self.kinds, index)?;
            let mut unit = match &self.points {
                Some(points) => Unit::at_point(tag, kind, *points.0.get(index)?),
                None => Unit::new(tag, kind, *self.cells.as_ref()?.0.get(index)?),
            };
            if let Some(faction) = name(&self.factions, index)? {
                unit = unit.with_faction(faction);
            }
            if let Some(velocities) = &self.velocities {
                unit = unit.with_velocity(*velocities.0.get(index)?);
            }
            Some(unit.with_strength(self.strengths.get(index)).with_facing(self.facings.get(index)))
        };
        let units = self.tags.0.iter().enumerate().map(unit).collect::<Option<_>>();
        units.ok_or_else(|| input("the columns differ in length"))
    }
}

pub(crate) fn check_tags(board: &scenario::Board, tags: &[u64]) -> PyResult<()> {
    tags.iter()
        .find(|&&tag| board.position(tag).is_none())
        .map_or(Ok(()), |&it| Err(unknown_unit(it)))
}

/// Makes the board's units exactly these, and updates its layers.
#[pyfunction]
pub(crate) fn sync(py: Python<'_>, board: &Board, columns: Columns, elapsed: f64) -> PyResult<()> {
    let elapsed = duration(elapsed)?;
    board.write(py, |board| board.sync(columns.units()?, elapsed).map_err(input))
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
