//! The questions about a group of units, and about ground that matters to an army.

use defilade::army::{Assigner, Fighter};
use serde::Deserialize;

use super::fighting::MAX_WEAPONS;
use super::queries::{Ask, QueryReader};
use super::values::{Finite, Length, Seconds};
use crate::error::Fault;
use crate::question::{Decision, FormationShape, Question};

pub(super) const ASKS: &[Ask] = &[
    ("forecast", &[&["group", "seconds"]], forecast),
    ("focus-fire", &[&["group"]], |reader| reader.fight(Decision::FocusFire)),
    ("squads", &[&["group", "join"]], squads),
    ("formation", &[&["group", "shape", "spacing", "target"]], formation),
    ("openings", &[&["obstacle", "class"]], openings),
    ("spotter-places", &[&["range", "rise"]], spotter_places),
];

#[derive(Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum WrittenShape {
    Line { width: Length },
    Arc { radius: Length, degrees: Finite },
    Ring { radius: Length },
}

impl QueryReader<'_, '_, '_> {
    /// Reads how far from the asker its group reaches. It also gives the most units that the group
    /// holds among the file's own.
    pub(super) fn group(&mut self) -> Result<(f32, u64), Fault> {
        self.needs.faction.get_or_insert("to know its group, the asker needs a `faction`");
        let radius = self.length("group")?;
        if radius.is_some() {
            self.needs_from("`group` needs `from`");
        }
        let units = self.builder.rules.stand_ins.len() as u64;
        self.charge(|budget, _| budget.hold(128 * units).and(budget.tests(16, units)))?;
        Ok((radius.unwrap_or(f32::INFINITY), units))
    }

    /// Counts the assignment of so many units, each of which brings so many spots.
    pub(super) fn charge_assignment(&mut self, units: u64, each: u64) -> Result<(), Fault> {
        let units = units.min(Assigner::MAX_UNITS as u64);
        let pairs = units * (units * each).min(Assigner::MAX_SPOTS as u64);
        self.charge(|budget, _| {
            budget.hold(8 * pairs + 32 * units * each).and(budget.tests(1 + units / 16, pairs))
        })
    }

    fn fight(&mut self, decision: Decision) -> Result<Question, Fault> {
        /// Each pair of enemies is weighed about this often for each weapon.
        const STEPS: u64 = 64;
        let (group, units) = self.group()?;
        let pairs = units.min(2 * Fighter::MAX_PER_SIDE as u64).pow(2) / 4;
        self.charge(|budget, _| {
            budget.hold(128 * pairs).and(budget.tests(STEPS * MAX_WEAPONS as u64, pairs))
        })?;
        Ok(Question::Army(decision, group))
    }
}

fn forecast(reader: &mut QueryReader) -> Result<Question, Fault> {
    let seconds = reader.table.get("seconds")?.map(|Seconds(time)| time.as_secs_f32());
    reader.fight(Decision::Forecast { seconds: seconds.unwrap_or(f32::INFINITY) })
}

fn squads(reader: &mut QueryReader) -> Result<Question, Fault> {
    let ((group, units), Length(join)) = (reader.group()?, reader.table.need("join")?);
    reader.charge(|budget, _| budget.tests(4 * units, units))?;
    Ok(Question::Army(Decision::Squads { join }, group))
}

fn formation(reader: &mut QueryReader) -> Result<Question, Fault> {
    /// So many spots may be tried for each unit, each against the cells round the largest body.
    const TESTS_PER_UNIT: u64 = 64 * 19 * 19;
    let shape = match reader.table.need("shape")? {
        WrittenShape::Line { width } => FormationShape::Line { width: width.0 },
        WrittenShape::Arc { radius, degrees } => {
            FormationShape::Arc { radius: radius.0, degrees: degrees.0 }
        }
        WrittenShape::Ring { radius } => FormationShape::Ring { radius: radius.0 },
    };
    if !matches!(shape, FormationShape::Ring { .. }) {
        reader.needs_from("missing key `from`");
    }
    reader.target("target", "missing key `target`")?;
    let ((group, units), spacing) = (reader.group()?, reader.length("spacing")?.unwrap_or(1.0));
    reader
        .charge(|budget, _| budget.tests(units.min(Assigner::MAX_SPOTS as u64), TESTS_PER_UNIT))?;
    reader.charge_assignment(units, 1)?;
    Ok(Question::Army(Decision::Formation { shape, spacing }, group))
}

fn openings(reader: &mut QueryReader) -> Result<Question, Fault> {
    /// An obstacle has at most 16 sides, and each pair of them takes two searches.
    const SEARCHES: u64 = 16 * 15;
    let obstacle = reader.builder.positions(&mut reader.table, "obstacle")?;
    let obstacle = obstacle.ok_or_else(|| reader.table.missing("obstacle"))?;
    reader.charge(|budget, terms| {
        budget.question(0, 64, terms).and(budget.tests(4 * SEARCHES, budget.cells()))
    })?;
    Ok(Question::Openings(obstacle))
}

fn spotter_places(reader: &mut QueryReader) -> Result<Question, Fault> {
    let (Length(range), rise) = (reader.table.need("range")?, reader.table.get("rise")?);
    reader.charge(|budget, terms| {
        budget.question(4, 24, terms).and(budget.tests(budget.within(range) / 4, budget.cells()))
    })?;
    Ok(Question::SpotterPlaces { range, rise: rise.unwrap_or(1) })
}
