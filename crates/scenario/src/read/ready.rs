//! The ready answers. Each `ask` is a function of [`defilade::query::answers`], and its keys are that
//! function's arguments.

use defilade::army::Scouting;
use defilade::prelude::*;
use defilade::query::Term;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

use super::areas::KEYS as AREA;
use super::queries::{Ask, QueryReader};
use super::values::{Finite, Length, Seconds};
use super::{sight, table};
use crate::error::Fault;
use crate::question::{Question, Ready};

const BY_WORTH: &[&str] = &["worth", "sight", "stale_after", "travel_cost"];

pub(super) const ASKS: &[Ask] = &[
    ("safest-cell", &[&["threat"], AREA], |reader| {
        reader.ready(|it, _| Ok(Ready::SafestCell { threat: it.term("threat")? }))
    }),
    ("out-of-fire", &[&["threat"], AREA], |reader| {
        reader.ready(|it, _| Ok(Ready::OutOfFire { threat: it.term("threat")? }))
    }),
    ("out-of-reach", &[&["chasers", "chaser_class", "chaser_walk"], AREA], |it| {
        it.ready(out_of_reach)
    }),
    ("uncrowded", &[&["crowd", "at_most"], AREA], |reader| {
        reader.ready(|it, _| {
            Ok(Ready::Uncrowded { crowd: it.term("crowd")?, at_most: it.number("at_most", 0.0)? })
        })
    }),
    ("cover", &[&["viewers", "sight"], AREA], |reader| reader.ready(cover)),
    ("kiting-spot", &[&["threat", "weapon"], AREA], |reader| {
        reader.ready(|it, cells| {
            Ok(Ready::KitingSpot { threat: it.term("threat")?, weapon: it.weapon(cells)? })
        })
    }),
    ("ambush-spot", &[&["exposure", "place", "sight", "caution"], AREA], |it| {
        it.ready(ambush_spot)
    }),
    ("blast-center", &[&["enemies", "friends", "blast", "friend_cost"], AREA], |it| {
        it.ready(blast_center)
    }),
    ("most-crowded", &[&["crowd"], AREA], |reader| {
        reader.ready(|it, _| Ok(Ready::MostCrowded { crowd: it.term("crowd")? }))
    }),
    ("flanking-route", &[&["threat", "weapon", "target_sight", "caution"], AREA], |it| {
        it.ready(flanking_route)
    }),
    ("front-cells", &[&["ours", "theirs"], AREA], |reader| {
        reader.ready(|it, _| {
            Ok(Ready::FrontCells { ours: it.term("ours")?, theirs: it.term("theirs")? })
        })
    }),
    ("front-lines", &[&["ours", "theirs"], AREA], |reader| {
        reader.ready(|it, _| {
            Ok(Ready::FrontLines { ours: it.term("ours")?, theirs: it.term("theirs")? })
        })
    }),
    ("control", &[&["sides"], AREA], |reader| reader.ready(control)),
    ("weak-spot", &[&["worth", "strength"], AREA], |reader| {
        reader.ready(|it, _| {
            Ok(Ready::WeakSpot { worth: it.term("worth")?, strength: it.term("strength")? })
        })
    }),
    ("most-threatened", &[&["worth", "threat"], AREA], |reader| {
        reader.ready(|it, _| {
            Ok(Ready::MostThreatened { worth: it.term("worth")?, threat: it.term("threat")? })
        })
    }),
    ("nearest-influence", &[&["influence", "above"], AREA], |reader| {
        reader.ready(|it, _| {
            Ok(Ready::NearestInfluence {
                influence: it.term("influence")?,
                above: it.number("above", 0.0)?,
            })
        })
    }),
    ("scouting-spot", &[&["unseen_for"], BY_WORTH, AREA], |it| it.ready(scouting_spot)),
    ("expansion-site", &[&["resources", "risk", "caution"], AREA], |it| it.ready(expansion_site)),
];

impl QueryReader<'_, '_, '_> {
    /// Reads the area, and has `read` read the rest, given the most cells that the area holds.
    fn ready(
        &mut self,
        read: fn(&mut QueryReader, u64) -> Result<Ready, Fault>,
    ) -> Result<Question, Fault> {
        let (extent, size) = self.extent()?;
        let ready = read(self, size.0)?;
        let (kept, outlines) = match ready {
            Ready::OutOfFire { .. }
            | Ready::OutOfReach { .. }
            | Ready::Uncrowded { .. }
            | Ready::FrontCells { .. } => (size.0, 0),
            Ready::FrontLines { .. } => (size.0, 128 * size.0),
            _ => (1, 0),
        };
        self.charge(|budget, terms| {
            budget.scoring(size, kept, true, terms).and(budget.hold(outlines))
        })?;
        Ok(Question::Ready(ready, extent))
    }

    /// A term of a recipe: a name, a number, a list of steps or a table.
    fn term(&mut self, key: &str) -> Result<Term, Fault> {
        let value = self.table.value(key).ok_or_else(|| self.table.missing(key))?;
        let (names, stack, span) = (&self.builder.rules.names, &self.builder.stack, value.span());
        if value.get_ref().is_str() {
            return names.named_layer(stack, &table::parse(value)?).map(Term::from);
        }
        // Only a whole recipe can be read from data, so this reads `[{ add = TERM }]`.
        let (mut step, mut steps) = (DeTable::new(), DeArray::new());
        step.insert(Spanned::new(span.clone(), "add".into()), value);
        steps.push(Spanned::new(span.clone(), DeValue::Table(step)));
        names
            .recipe(stack, &table::parse(Spanned::new(span, DeValue::Array(steps)))?)
            .map(Term::from)
    }

    fn number(&mut self, key: &str, default: f32) -> Result<f32, Fault> {
        Ok(self.table.get(key)?.map_or(default, |Finite(number)| number))
    }

    /// The sight of a weapon that is aimed at the question's target.
    fn weapon(&mut self, cells: u64) -> Result<Sight, Fault> {
        self.target("target", "missing key `target`")?;
        let weapon = sight::needed(&mut self.table, "weapon")?;
        self.charge_sight(1, cells, weapon.radius()).map(|()| weapon)
    }
}

fn out_of_reach(reader: &mut QueryReader, _: u64) -> Result<Ready, Fault> {
    let (chasers, Length(walk)) =
        (reader.needed_places("chasers")?, reader.table.need("chaser_walk")?);
    let class = reader.table.get("chaser_class")?.map(|it| reader.builder.rules.names.class(&it));
    let count = reader.count(&chasers);
    reader.charge(|budget, _| budget.walks(count, walk))?;
    Ok(Ready::OutOfReach {
        chasers,
        class: class.transpose()?.unwrap_or(Class::WALKING),
        budget: walk,
    })
}

fn cover(reader: &mut QueryReader, cells: u64) -> Result<Ready, Fault> {
    reader.needs_from("missing key `from`");
    let (viewers, sight) =
        (reader.needed_places("viewers")?, sight::needed(&mut reader.table, "sight")?);
    reader.charge_sight(reader.count(&viewers), cells, sight.radius())?;
    Ok(Ready::Cover { viewers, sight })
}

fn ambush_spot(reader: &mut QueryReader, cells: u64) -> Result<Ready, Fault> {
    let (place, sight) =
        (reader.needed_places("place")?, sight::needed(&mut reader.table, "sight")?);
    let count = reader.count(&place);
    reader.charge(|budget, _| budget.tests(count, cells))?;
    reader.charge_sight(count, cells, sight.radius())?;
    Ok(Ready::AmbushSpot {
        exposure: reader.term("exposure")?,
        place,
        sight,
        caution: reader.number("caution", 1.0)?,
    })
}

fn blast_center(reader: &mut QueryReader, cells: u64) -> Result<Ready, Fault> {
    let Length(blast) = reader.table.need("blast")?;
    reader.charge(|budget, _| budget.tests(cells, budget.within(blast)))?;
    Ok(Ready::BlastCenter {
        enemies: reader.builder.layer(&mut reader.table, "enemies")?,
        friends: reader.builder.layer(&mut reader.table, "friends")?,
        blast,
        friend_cost: reader.number("friend_cost", 1.0)?,
    })
}

fn flanking_route(reader: &mut QueryReader, cells: u64) -> Result<Ready, Fault> {
    reader.needs_from("missing key `from`");
    reader.charge(|budget, _| budget.walks(1, f32::INFINITY))?;
    let target_sight = sight::under(&mut reader.table, "target_sight")?;
    reader.charge(|budget, _| budget.looks(1, target_sight.map_or(0.0, Sight::radius)))?;
    Ok(Ready::FlankingRoute {
        threat: reader.builder.layer(&mut reader.table, "threat")?,
        target_sight,
        weapon: reader.weapon(cells)?,
        caution: reader.number("caution", 1.0)?,
    })
}

fn control(reader: &mut QueryReader, cells: u64) -> Result<Ready, Fault> {
    let (names, builder): (Vec<Spanned<String>>, _) =
        (reader.table.need("sides")?, &*reader.builder);
    let sides = names.iter().map(|name| builder.rules.names.named_layer(&builder.stack, name));
    let sides: Vec<_> = sides.collect::<Result<_, _>>()?;
    reader.charge(|budget, _| budget.tests(sides.len() as u64, cells))?;
    Ok(Ready::Control { sides })
}

fn scouting_spot(reader: &mut QueryReader, cells: u64) -> Result<Ready, Fault> {
    let unseen_for = reader.term("unseen_for")?;
    if !BY_WORTH.iter().any(|key| reader.table.has(key)) {
        return Ok(Ready::ScoutingSpot { unseen_for });
    }
    let (worth, Length(sight)) = (reader.term("worth")?, reader.table.need("sight")?);
    let Seconds(stale_after) = reader.table.need("stale_after")?;
    // The gains are summed over the whole map, and then by rows round each cell of the area.
    reader.charge(|budget, _| {
        budget.question(0, 32, &Default::default()).and(budget.lines(4 * cells, sight))
    })?;
    let scouting = Scouting::new(sight, stale_after.as_secs_f32())
        .with_travel_cost(reader.number("travel_cost", 0.0)?);
    Ok(Ready::ScoutingByWorth { scouting, worth, unseen_for })
}

fn expansion_site(reader: &mut QueryReader, _: u64) -> Result<Ready, Fault> {
    let (resources, risk) = (reader.term("resources")?, reader.term("risk")?);
    Ok(Ready::ExpansionSite { resources, risk, caution: reader.number("caution", 1.0)? })
}
