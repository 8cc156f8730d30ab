//! The questions about movement.

use toml::de::DeValue;

use super::queries::{Ask, QueryReader};
use super::values::{Finite, Length, Placed, Whole};
use crate::error::{At, Fault};
use crate::question::{FieldOfGoals, Goal, Moves, Path, Places, Question};
use crate::suggest;

const FIELD: &[&str] = &["goals", "weighted_goals", "avoid", "flee"];
pub(super) const MOVES: &[&[&str]] = &[
    &["points", "turns", "spent", "minimum_move", "short_last_step", "safest_way"],
    &["allies", "enemies", "blocked", "zones", "depots", "avoid"],
];

pub(super) const ASKS: &[Ask] = &[
    (
        "path",
        &[&[
            "to",
            "goals",
            "avoid",
            "range",
            "goal_radius",
            "snap",
            "ceiling",
            "turn_cost",
            "partial",
            "smooth",
            "atlas",
        ]],
        path,
    ),
    ("distances", &[FIELD], |reader| field(reader, false)),
    ("flow", &[FIELD], |reader| field(reader, true)),
    ("moves", MOVES, |reader| Ok(Question::Moves(moves(reader)?.0))),
];

impl QueryReader<'_, '_, '_> {
    fn goal(&mut self) -> Result<Goal, Fault> {
        if self.table.has("goals") {
            return match self.table.has("to") {
                true => Err("give `to` or `goals`, not both").at(self.table.offset),
                false => self.needed_places("goals").map(Goal::Nearest),
            };
        }
        let Some(to) = self.table.entries.get("to").filter(|to| to.get_ref().is_str()) else {
            self.target("to", "missing key `to`")?;
            return Ok(Goal::Nearest(Places::Target));
        };
        let (choices, name) = (&self.builder.choices, DeValue::as_str(to.get_ref()).unwrap_or(""));
        let unknown =
            || suggest::unknown("earlier `best` query", name, choices.keys().map(String::as_str));
        choices.get(name).copied().map(Goal::Chosen).ok_or_else(unknown).at(to.offset())
    }

    /// Counts a search that keeps and borrows so many bytes a cell. A wide mover tests all the
    /// cells under it at each step.
    fn charge_search(&mut self, held: u64, borrowed: u64) -> Result<(), Fault> {
        let under = u64::from(self.width * self.width - 1);
        self.charge(|budget, terms| {
            budget.question(held, borrowed + 8 * under.min(1), terms)?;
            budget.tests(8 * under, budget.cells())
        })
    }
}

fn path(reader: &mut QueryReader) -> Result<Question, Fault> {
    reader.needs_from("missing key `from`");
    let path = Path {
        goal: reader.goal()?,
        avoid: reader.weights("avoid")?.unwrap_or_default(),
        range: reader.length("range")?,
        goal_radius: reader.length("goal_radius")?,
        snap: reader.length("snap")?,
        ceiling: reader.length("ceiling")?,
        turn_cost: reader.length("turn_cost")?,
        is_partial: reader.table.flag("partial")?,
        is_smooth: reader.table.flag("smooth")?,
        uses_atlas: reader.table.flag("atlas")?,
    };
    let width = (reader.width - 1) as f32;
    let goals = if let Goal::Nearest(places) = &path.goal { reader.count(places) } else { 1 };
    reader.charge_search(
        if path.uses_atlas { 24 } else { 0 },
        if path.turn_cost.is_some() { 128 } else { 16 },
    )?;
    reader.charge(|budget, _| {
        let range = path.range.unwrap_or(0.0) + path.goal_radius.unwrap_or(0.0) + width;
        for radius in [range].into_iter().chain(path.snap) {
            budget.tests(goals + 1, budget.within(radius))?;
        }
        budget.tests(if path.turn_cost.is_some() { 128 } else { 0 }, budget.cells())?;
        // A partial route measures from each cell to each goal.
        budget.tests(if path.is_partial { goals } else { 0 }, budget.cells())?;
        budget.lines(if path.is_smooth { budget.cells() / 16 } else { 0 }, 256.0)
    })?;
    Ok(Question::Path(path))
}

fn field(reader: &mut QueryReader, is_flow: bool) -> Result<Question, Fault> {
    let goals = match reader.table.has("weighted_goals") {
        true => reader.optional_places("goals")?,
        false => reader.needed_places("goals")?,
    };
    let mut weighted_goals = Vec::new();
    for mut goal in reader.table.tables("weighted_goals")? {
        goal.allow_only(&[&["at", "start"]])?;
        let Finite(start) = goal.need("start")?;
        weighted_goals.push((reader.builder.locate(&goal.need("at")?)?, start));
    }
    let boldness = reader.table.get("flee")?.map(|Finite(boldness)| boldness);
    let borrowed = if boldness.is_some() { 48 } else { 24 };
    reader.charge_search(if is_flow { borrowed } else { 4 }, borrowed)?;
    let avoid = reader.weights("avoid")?.unwrap_or_default();
    Ok(Question::Field(FieldOfGoals { goals, weighted_goals, avoid, boldness, is_flow }))
}

/// The rules of a move, and the most cells that it reaches.
pub(super) fn moves(reader: &mut QueryReader) -> Result<(Moves, u64), Fault> {
    let depots = reader.table.value("depots").map(|value| reader.places(value)).transpose()?;
    if depots.is_none() {
        reader.needs_from("missing key `from`");
    }
    let Length(points) = reader.table.need("points")?;
    let moves = Moves {
        points,
        turns: reader.table.get("turns")?.map_or(1, Whole::as_u32),
        avoid: reader.weights("avoid")?.unwrap_or_default(),
        spent: reader.length("spent")?.unwrap_or(0.0),
        depots,
        has_short_last_step: reader.table.flag("short_last_step")?,
        takes_safest_way: reader.table.flag("safest_way")?,
        allies: reader.optional_places("allies")?,
        has_minimum_move: reader.table.flag("minimum_move")?,
        enemies: reader.optional_places("enemies")?,
        blocked: reader.optional_places("blocked")?,
        zones: reader.optional_places("zones")?,
    };
    reader.charge_search(0, 16)?;
    // These rules add at most one step to each turn.
    let unpaid = if moves.has_minimum_move || moves.has_short_last_step { 1.0 } else { 0.0 };
    let reach = (points + unpaid) * moves.turns as f32;
    let starts = moves.depots.as_ref().map_or(1, |depots| reader.count(depots));
    let budget = &reader.builder.budget;
    let cells = budget.walked(reach).saturating_mul(starts).min(budget.cells());
    reader.charge(|budget, _| {
        // The safest way keeps each way to a cell that is cheaper or safer than all others.
        let ways = if moves.takes_safest_way { cells.isqrt() } else { 1 };
        budget.hold(64 * cells * ways)?;
        budget.tests(16 * ways, cells)
    })?;
    Ok((moves, cells))
}
