//! The keys that say which cells a question is about.

use defilade::prelude::*;

use super::queries::QueryReader;
use super::table::Table;
use super::values::Finite;
use super::{routes, sight};
use crate::error::{At, Fault};
use crate::question::{Extent, Places, Shape, Test};

pub(super) const KEYS: &[&str] = &[
    "radius",
    "inner",
    "cone",
    "walk",
    "moves",
    "seen",
    "cells",
    "with_walls",
    "with_self",
    "filters",
    "target",
    "present",
    "shooters",
    "shooter_weapon",
];

const FILTERS: [&str; 6] =
    ["layer", "distance_from", "seen_from", "hidden_from", "sees", "blind_to"];
pub(super) const LIMITS: &[&str] = &["at_least", "at_most"];

/// The most cells in an area, and whether they are found by walking.
pub(super) type Size = (u64, bool);

/// Reads `at_least` and `at_most`, of which one is needed.
pub(super) fn limits(table: &mut Table) -> Result<[f32; 2], Fault> {
    let [low, high] =
        [table.get("at_least")?, table.get("at_most")?].map(|it| it.map(|Finite(it)| it));
    match [low.unwrap_or(f32::NEG_INFINITY), high.unwrap_or(f32::INFINITY)] {
        _ if low.or(high).is_none() => Err("give `at_least`, `at_most` or both").at(table.offset),
        [low, high] if low > high => Err("`at_least` is above `at_most`").at(table.offset),
        limits => Ok(limits),
    }
}

impl QueryReader<'_, '_, '_> {
    pub(super) fn extent(&mut self) -> Result<(Extent, Size), Fault> {
        let (shape, reached) = self.shape_or_moves()?;
        let budget = &self.builder.budget;
        let size = match &shape {
            Shape::Map => (budget.cells(), false),
            Shape::Disc(radius)
            | Shape::Ring { outer: radius, .. }
            | Shape::Cone { radius, .. } => (budget.within(*radius), false),
            Shape::Walk(cost) => (budget.walked(*cost), true),
            Shape::Seen(sight) => (budget.within(sight.radius()), true),
            Shape::Moves(_) => (reached, true),
            Shape::List(cells) => (cells.len() as u64, false),
        };
        let under = u64::from(self.width * self.width - 1);
        self.charge(|budget, _| budget.tests(8 * under, size.0))?;
        if let Shape::Seen(sight) = shape {
            self.charge(|budget, _| budget.looks(1, sight.radius()))?;
        }
        if self.table.has("target") {
            self.target("target", "missing key `target`")?;
        }
        let filters = self.table.tables("filters")?.into_iter().map(|it| self.filter(it, size.0));
        let filters = filters.collect::<Result<_, _>>()?;
        Ok((
            Extent {
                shape,
                has_walls: self.table.flag("with_walls")?,
                filters,
                shooters: self.shooters(size.0)?,
            },
            size,
        ))
    }

    fn shooters(&mut self, cells: u64) -> Result<Option<(Places, Sight)>, Fault> {
        /// Each end of a shot may lean to either side.
        const LINES_FOR_A_SHOT: u64 = 9;
        if !self.table.has("shooters") && !self.table.has("shooter_weapon") {
            return Ok(None);
        }
        let (places, weapon) =
            (self.needed_places("shooters")?, sight::needed(&mut self.table, "shooter_weapon")?);
        let shots = self.count(&places) * self.terms.shots.max(1) * LINES_FOR_A_SHOT;
        self.charge_sight(shots, cells, weapon.radius().max(self.terms.longest_shot))?;
        Ok(Some((places, weapon)))
    }

    /// The shape, and if it is a range of moves, the most cells that it holds.
    fn shape_or_moves(&mut self) -> Result<(Shape, u64), Fault> {
        let shape = self.shape()?;
        let Some(value) = self.table.value("moves") else { return Ok((shape, 0)) };
        let own = Table::of(value)?;
        own.allow_only(routes::MOVES)?;
        let whole = std::mem::replace(&mut self.table, own);
        let moves = routes::moves(self);
        self.table = whole;
        moves.map(|(moves, cells)| (Shape::Moves(Box::new(moves)), cells))
    }

    fn shape(&mut self) -> Result<Shape, Fault> {
        let offset = self.table.offset;
        let given = |keys: &[&'static str]| {
            keys.iter().copied().filter(|it| self.table.has(it)).collect::<Vec<_>>()
        };
        let (shapes, parts) =
            (given(&["radius", "walk", "moves", "seen", "cells"]), given(&["inner", "cone"]));
        if let [one, other, ..] = shapes[..] {
            return Err(format!("give `{one}` or `{other}`, not both")).at(offset);
        }
        match parts[..] {
            [_, _] => return Err("give `inner` or `cone`, not both").at(offset),
            [part] if shapes != ["radius"] => {
                return Err(format!("`{part}` needs `radius`")).at(offset);
            }
            _ => {}
        }
        if let Some(cells) = self.builder.positions(&mut self.table, "cells")? {
            return Ok(Shape::List(cells));
        }
        if let Some(sight) = sight::under(&mut self.table, "seen")? {
            self.needs_from("`seen` needs `from`");
            return Ok(Shape::Seen(sight));
        }
        let shape = match (self.length("radius")?, self.length("walk")?, self.length("inner")?) {
            (Some(outer), _, Some(inner)) if inner <= outer => Shape::Ring { inner, outer },
            (Some(_), _, Some(_)) => return Err("`inner` is above `radius`").at(offset),
            (Some(radius), ..) => match sight::options(&mut self.table, radius)?.cone() {
                Some((_, width)) => Shape::Cone { radius, width },
                None => Shape::Disc(radius),
            },
            (None, Some(cost), _) => Shape::Walk(cost),
            (None, None, _) => return Ok(Shape::Map),
        };
        self.needs_from("`radius` and `walk` need `from`");
        Ok(shape)
    }

    /// `cells` is the most that it is to test.
    fn filter(&mut self, mut table: Table, cells: u64) -> Result<Test, Fault> {
        table.allow_only(&[&FILTERS, LIMITS, &["sight"]])?;
        let mut keys = FILTERS.into_iter().filter(|key| table.has(key));
        let (Some(key), None) = (keys.next(), keys.next()) else {
            return Err(format!("a filter has one of `{}`", FILTERS.join("`, `"))).at(table.offset);
        };
        let has_limits = matches!(key, "layer" | "distance_from");
        table.allow_only(&[&[key], if has_limits { LIMITS } else { &["sight"] }])?;
        if key == "layer" {
            return Ok(Test::Range(self.builder.layer(&mut table, key)?, limits(&mut table)?));
        }
        let places = self.places(table.value(key).ok_or_else(|| table.missing(key))?)?;
        let count = self.count(&places);
        self.charge(|budget, _| budget.hold(128 * count).and(budget.tests(count, cells)))?;
        if key == "distance_from" {
            return Ok(Test::Distance(places, limits(&mut table)?));
        }
        let sight = sight::needed(&mut table, "sight")?;
        self.charge_sight(count, cells, sight.radius())?;
        Ok(match key {
            "seen_from" => Test::SeenFrom(places, sight),
            "hidden_from" => Test::HiddenFrom(places, sight),
            "sees" => Test::Sees(places, sight),
            _ => Test::BlindTo(places, sight),
        })
    }

    /// Counts the sight between some places and the cells of an area. The library may take one look
    /// from each place, or draw a line to each cell in range.
    pub(super) fn charge_sight(
        &mut self,
        places: u64,
        cells: u64,
        radius: f32,
    ) -> Result<(), Fault> {
        self.charge(|budget, _| {
            budget.looks(places, radius)?;
            budget.lines(places.saturating_mul(cells.min(budget.within(radius))), radius)
        })
    }
}
