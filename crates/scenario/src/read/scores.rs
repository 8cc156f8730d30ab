//! The questions that score an area by weights or a recipe.

use defilade::army::Building;
use defilade::prelude::*;

use super::areas::{self, KEYS as AREA};
use super::building;
use super::queries::{Ask, QueryReader};
use super::table::Table;
use super::values::{Length, Whole};
use crate::ask::choices_for;
use crate::error::{At, Fault};
use crate::question::{Question, Reading, Scoring, Shape};

const SCORING: &[&str] = &["weights", "recipe"];
const CHOICE: &[&str] = &["count", "spacing", "peaks", "pick", "nearest"];

pub(super) const ASKS: &[Ask] = &[
    ("values", &[SCORING, AREA], values),
    ("best", &[SCORING, AREA, CHOICE], best),
    ("total", &[SCORING, AREA], total),
    ("gradient", &[SCORING, &["with_self"]], gradient),
    ("assign", &[SCORING, AREA, &["group", "spacing"]], assign),
    ("building-site", &[SCORING, AREA, &["size", "range", "buildable"]], building_site),
];

impl QueryReader<'_, '_, '_> {
    fn scoring(&mut self) -> Result<Scoring, Fault> {
        if self.table.has("weights") == self.table.has("recipe") {
            return Err("give either `weights` or `recipe`").at(self.table.offset);
        }
        if let Some(weights) = self.weights("weights")? {
            return Ok(Scoring { recipe: Recipe::sum(weights.clone()), weights: Some(weights) });
        }
        let recipe =
            self.builder.rules.names.recipe(&self.builder.stack, &self.table.need("recipe")?)?;
        Ok(Scoring { recipe, weights: None })
    }
}

fn values(reader: &mut QueryReader) -> Result<Question, Fault> {
    let has_walls = reader.table.get("with_walls")?.unwrap_or(true);
    let (mut extent, size) = reader.extent()?;
    extent.has_walls = has_walls;
    reader.charge(|budget, terms| match size {
        (_, false) => budget.question(4, 12, terms),
        _ => budget.scoring(size, 0, false, terms).and(budget.question(4, 12, &Default::default())),
    })?;
    Ok(Question::Scored(reader.scoring()?, extent, Reading::Values))
}

fn best(reader: &mut QueryReader) -> Result<Question, Fault> {
    let (extent, size) = reader.extent()?;
    let reading = choice(&mut reader.table)?;
    let kept = match reading {
        Reading::Top { count, .. } | Reading::Peaks { count } => Some(count as u64),
        _ => None,
    };
    if let Reading::Nearest(_) = reading {
        reader.needs_from("`nearest` needs `from`");
    }
    let scoring = reader.scoring()?;
    reader
        .charge(|budget, terms| budget.scoring(size, kept.unwrap_or(1), kept.is_some(), terms))?;
    Ok(Question::Scored(scoring, extent, reading))
}

/// How a `best` question chooses among its scores.
fn choice(table: &mut Table) -> Result<Reading, Fault> {
    let given: Vec<_> = CHOICE.iter().copied().filter(|key| table.has(key)).collect();
    match given[..] {
        [] | [_] | ["count", "spacing" | "peaks"] => {}
        [.., one, other] => {
            return Err(format!("give `{one}` or `{other}`, not both")).at(table.offset);
        }
    }
    let pick = table.with_table("pick", |mut pick| {
        pick.allow_only(&[&["margin", "seed"]])?;
        let Length(margin) = pick.need("margin")?;
        Ok(Reading::Pick { margin, seed: pick.get("seed")?.unwrap_or(0) })
    })?;
    let nearest = table.with_table("nearest", |mut range| {
        range.allow_only(&[areas::LIMITS])?;
        areas::limits(&mut range).map(Reading::Nearest)
    })?;
    let count = table.get("count")?.map_or(1, |Whole(count)| count);
    let spacing = table.get("spacing")?.map(|Length(spacing)| spacing);
    Ok(match pick.or(nearest) {
        Some(reading) => reading,
        None if table.flag("peaks")? => Reading::Peaks { count },
        None if count == 1 => Reading::Best,
        None => Reading::Top { count, spacing },
    })
}

fn total(reader: &mut QueryReader) -> Result<Question, Fault> {
    let (extent, size) = reader.extent()?;
    reader.charge(|budget, terms| budget.scoring(size, 0, false, terms))?;
    Ok(Question::Scored(reader.scoring()?, extent, Reading::Total))
}

fn gradient(reader: &mut QueryReader) -> Result<Question, Fault> {
    /// It holds every neighbour of a square or a hex.
    const NEIGHBOURHOOD: Shape = Shape::Disc(1.5);
    reader.needs_from("missing key `from`");
    let (mut extent, size) = reader.extent()?;
    extent.shape = NEIGHBOURHOOD;
    reader.charge(|budget, terms| budget.scoring(size, 0, false, terms))?;
    Ok(Question::Scored(reader.scoring()?, extent, Reading::Gradient))
}

fn assign(reader: &mut QueryReader) -> Result<Question, Fault> {
    let ((group, units), before) = (reader.group()?, reader.builder.budget.spent());
    let (extent, size) = reader.extent()?;
    // Each unit of the group scores an area of its own.
    reader.charge(|budget, terms| {
        budget.scoring(size, 0, true, terms)?;
        budget.repeat_work(budget.since(before), units.saturating_sub(1))
    })?;
    reader.charge_assignment(units, size.0.min(choices_for(units as usize) as u64))?;
    let spacing = reader.length("spacing")?.unwrap_or(0.0);
    Ok(Question::Scored(reader.scoring()?, extent, Reading::Assign { group, spacing }))
}

fn building_site(reader: &mut QueryReader) -> Result<Question, Fault> {
    let (extent, area) = reader.extent()?;
    let size = reader.table.value("size").ok_or_else(|| reader.table.missing("size"))?;
    let (size, range) = (building::size(size)?, reader.length("range")?);
    reader.charge(|budget, terms| {
        let under =
            size.map(|side| u64::from(side.min(Building::MAX_SIDE))).iter().product::<u64>();
        budget.scoring(area, 0, true, terms)?;
        budget.tests(16 * under + range.map_or(0, |it| budget.within(it + 1.0)), area.0)
    })?;
    let ground = building::ground(reader)?;
    Ok(Question::Scored(reader.scoring()?, extent, Reading::Site { size, range, ground }))
}
