//! The question of how to wall a passage off, and the keys that it shares with `building-site`.

use defilade::army::WallOff;
use defilade::prelude::*;

use super::queries::QueryReader;
use super::table;
use super::values::{Placed, Whole};
use crate::error::{At, Fault};
use crate::question::Question;

pub(super) const KEYS: &[&str] =
    &["inside", "outside", "near", "buildings", "radius", "gap", "class", "buildable"];

/// The search has a limit of its own on its steps, and counts as this many cells tested.
const SEARCH: u64 = 1 << 25;

pub(super) fn wall_off(reader: &mut QueryReader) -> Result<Question, Fault> {
    let (builder, table) = (&*reader.builder, &mut reader.table);
    let mut place = |key| builder.locate(&table.need(key)?);
    let (inside, outside, near) = (place("inside")?, place("outside")?, place("near")?);
    let list = table.value("buildings").ok_or_else(|| table.missing("buildings"))?;
    let sizes = table::items(list)?.into_iter().map(size).collect::<Result<Vec<_>, _>>()?;
    let request = WallOff::new(inside, outside, near, &sizes).with_gap(table.flag("gap")?);
    let request =
        table.get("radius")?.map(Whole::as_u32).into_iter().fold(request, WallOff::with_radius);
    reader.charge(|budget, terms| budget.question(0, 24, terms).and(budget.tests(1, SEARCH)))?;
    Ok(Question::WallOff(request, ground(reader)?))
}

/// The layer under the key `buildable`, if there is one. It is read over the whole map.
pub(super) fn ground(reader: &mut QueryReader) -> Result<Option<LayerRef>, Fault> {
    if !reader.table.has("buildable") {
        return Ok(None);
    }
    reader.charge(|budget, _| budget.tests(1, budget.cells()))?;
    reader.builder.layer(&mut reader.table, "buildable").map(Some)
}

/// The side of a square building, or the columns and rows of any.
pub(super) fn size(value: table::Value) -> Result<[u32; 2], Fault> {
    let offset = value.offset();
    if !value.get_ref().is_array() {
        return Ok([table::parse::<Whole>(value)?.as_u32(); 2]);
    }
    match table::parse::<Vec<Whole>>(value)?[..] {
        [columns, rows] => Ok([columns.as_u32(), rows.as_u32()]),
        _ => Err("a building is the length of its side, or [columns, rows]").at(offset),
    }
}
