//! The `[queries.…]` tables: who asks, and which kind of question it is.

use std::collections::BTreeMap;

use defilade::graph::RegionOptions;
use defilade::layers::Faction;
use defilade::prelude::*;
use toml::Spanned;
use toml::de::DeValue;

use super::table::{self, Table};
use super::terms::{self, Terms};
use super::values::{Finite, Length, Placed, Position};
use super::{Builder, army, building, names, ready, routes, scores, sight, units};
use crate::error::{At, Fault};
use crate::question::{Bulk, Needs, Places, Query, Question, Weights, WrittenAsker};
use crate::suggest;

/// The keys that say who asks. Every kind of question takes them, but for those about the map.
const ASKER_KEYS: &[&str] =
    &["from", "unit", "faction", "facing", "class", "width", "body", "corners"];

/// An `ask`, the lists of its own keys, and what reads them.
pub(super) type Ask = (&'static str, &'static [&'static [&'static str]], Read);
type Read = fn(&mut QueryReader) -> Result<Question, Fault>;

const ASKS: &[Ask] = &[
    ("visible", &[&["radius"], sight::KEYS], visible),
    ("line-of-sight", &[&["to", "sight"]], line_of_sight),
    ("line-of-fire", &[&["to", "weapon"]], line_of_fire),
    ("chokes", &[&["class", "level_height", "min_room", "obstacles"]], chokes),
    ("wall-off", &[building::KEYS], building::wall_off),
];

/// The asks that are about the map alone, and have no asker.
const IMPERSONAL: [&str; 4] = ["chokes", "wall-off", "openings", "spotter-places"];

/// One query in the course of being read.
pub(super) struct QueryReader<'a, 'b, 't> {
    pub(super) builder: &'a mut Builder<'b>,
    pub(super) table: Table<'t>,
    pub(super) terms: &'a Terms,
    pub(super) needs: &'a mut Needs,
    /// Its `to` or `target`, if that is a position.
    pub(super) target: &'a mut Option<[i32; 2]>,
    /// The width of the widest mover that the file has ask it.
    pub(super) width: u32,
}

impl Builder<'_> {
    pub(super) fn add_query(&mut self, name: &str, mut table: Table) -> Result<(), Fault> {
        let offset = table.offset;
        let ask = table.take_tag("ask")?;
        let asks =
            || [scores::ASKS, routes::ASKS, ASKS, ready::ASKS, army::ASKS].into_iter().flatten();
        let Some(&(ask, keys, read)) = asks().find(|(name, ..)| name == ask.get_ref()) else {
            let cause = suggest::unknown("name", ask.get_ref(), asks().map(|(name, ..)| *name));
            return Err(Fault::new(ask.offset(), cause).under("ask"));
        };
        let asker_keys = if IMPERSONAL.contains(&ask) { &[] } else { ASKER_KEYS };
        table.allow_only(&[keys, &[asker_keys]].concat())?;
        table.join_dotted_names()?;
        let (mut asker, mut needs) = (self.asker(&mut table)?, Needs::default());
        let has_self = table.flag("with_self")?;

        let (is_by_faction, is_by_class) = self.dependence_on_asker(&table);
        let sides: Vec<_> = match &self.rules.names.factions {
            Some(factions) if is_by_faction => factions.iter().map(Some).collect(),
            _ => vec![None],
        };
        let classes = if is_by_class { &Class::ALL[..] } else { &[Class::WALKING] };
        if is_by_faction {
            needs.faction = Some("a name leaves out its faction, so the asker needs a `faction`");
        }
        let copies = (sides.len() * classes.len() - 1) as u64;
        self.budget.hold(copies * (1024 + 256 * terms::size(&table))).at(offset)?;

        let (mut variants, mut leaves_out_of) = (Vec::new(), Vec::new());
        let stand_in = asker.unit.map(|id| self.rules.stand_ins[id as usize].kind);
        let width = asker.bulk.or(stand_in.map(|kind| self.rules.kinds[kind].bulk)).map(Bulk::span);
        let terms = Terms::of(&table);
        for (&side, &class) in
            sides.iter().flat_map(|side| classes.iter().map(move |it| (side, it)))
        {
            let (mut table, stack) = (table.clone(), &self.stack);
            table.rename(&|name| self.rules.names.spelt_out(stack, name, side, Some(class)))?;
            table.for_each_word(&mut |word| {
                let entry = names::resolve(stack, word).and_then(|layer| stack.entry(layer));
                let layer = entry.and_then(|entry| names::resolve(stack, entry.name()));
                leaves_out_of.extend(layer.filter(|it| !has_self && !leaves_out_of.contains(it)));
            });
            // A run answers one variant, so only the first is charged.
            self.budget.is_suspended = !variants.is_empty();
            let (needs, target, width) = (&mut needs, &mut asker.target, width.unwrap_or(1));
            let terms = &terms;
            variants.push(read(&mut QueryReader {
                builder: self,
                table,
                terms,
                needs,
                target,
                width,
            })?);
        }
        self.budget.is_suspended = false;
        let index = self.rules.queries.len();
        if variants.first().is_some_and(Question::chooses) {
            self.choices.insert(name.into(), index);
        }
        self.rules.index_of_query.insert(name.into(), index);
        self.rules.queries.push(Query {
            name: name.into(),
            offset,
            asker,
            needs,
            variants,
            is_by_faction,
            is_by_class,
            leaves_out_of,
        });
        Ok(())
    }

    fn asker(&self, table: &mut Table) -> Result<WrittenAsker, Fault> {
        if table.has("unit") && table.has("from") {
            return Err("give `unit` or `from`, not both").at(table.offset);
        }
        let unit = match table.get::<Spanned<String>>("unit")? {
            // On the game's own terrain, the file's units are not read.
            Some(name) if self.rules.map.is_some() => {
                let known = self.stand_ins.keys().map(String::as_str);
                let unknown = || suggest::unknown("unit", name.get_ref(), known);
                Some(*self.stand_ins.get(name.get_ref()).ok_or_else(unknown).at(name.offset())?
                    as u64)
            }
            _ => None,
        };
        Ok(WrittenAsker {
            unit,
            from: self.position(table, "from")?,
            faction: self.rules.names.faction_in(table, "faction")?,
            facing: table.get("facing")?.map_or(0.0, |Finite(degrees)| degrees),
            class: self.rules.names.class_in(table)?,
            bulk: units::bulk_in(table)?,
            present: self.position(table, "present")?,
            target: None,
        })
    }

    /// Whether any name in a table depends on the asker's faction, and whether any on its class.
    fn dependence_on_asker(&self, table: &Table) -> (bool, bool) {
        let (names, mut dependence) = (&self.rules.names, (false, false));
        let side = names.factions.as_ref().map(|_| Faction(0));
        table.for_each_word(&mut |word| {
            let spelt_out = |side, class| names.spelt_out(&self.stack, word, side, class);
            if let Some(full) = spelt_out(side, Some(Class::WALKING)) {
                dependence.0 |= spelt_out(None, Some(Class::WALKING)).as_ref() != Some(&full);
                dependence.1 |= spelt_out(side, None).as_ref() != Some(&full);
            }
        });
        dependence
    }
}

impl QueryReader<'_, '_, '_> {
    /// Places an error of the budget's.
    pub(super) fn charge(
        &mut self,
        charge: impl FnOnce(&mut super::Budget, &Terms) -> Result<(), String>,
    ) -> Result<(), Fault> {
        charge(&mut self.builder.budget, self.terms).at(self.table.offset)
    }

    pub(super) fn needs_from(&mut self, message: &'static str) {
        self.needs.from.get_or_insert(message);
    }

    /// Reads the key that gives the question's target, which the game may give instead.
    pub(super) fn target(&mut self, key: &str, message: &'static str) -> Result<(), Fault> {
        if let Some(at) = self.builder.position(&mut self.table, key)? {
            *self.target = Some(at);
        }
        self.needs.target.get_or_insert(message);
        Ok(())
    }

    /// The weights under a key, if there are any.
    pub(super) fn weights(&mut self, key: &str) -> Result<Option<Weights>, Fault> {
        let (written, builder) = (self.table.get::<BTreeMap<_, _>>(key)?, &*self.builder);
        written.map(|it| builder.rules.names.weights(&builder.stack, &it)).transpose()
    }

    pub(super) fn length(&mut self, key: &str) -> Result<Option<f32>, Fault> {
        Ok(self.table.get(key)?.map(|Length(length)| length))
    }

    /// A position, a list of them, or one of the words for some.
    pub(super) fn places(&mut self, value: table::Value) -> Result<Places, Fault> {
        const WORDS: [&str; 3] = ["target", "enemies", "allies"];
        let is_list_of_lists =
            |list: &[table::Value]| list.first().is_none_or(|it| it.get_ref().is_array());
        let list = match value.get_ref() {
            DeValue::String(word) if word == "target" => {
                self.needs.target.get_or_insert("missing key `target`");
                return Ok(Places::Target);
            }
            DeValue::String(word) if WORDS.contains(&&**word) => {
                self.needs
                    .faction
                    .get_or_insert("to know its enemies and allies, the asker needs a `faction`");
                return Ok(if word == "enemies" { Places::Enemies } else { Places::Allies });
            }
            DeValue::String(word) => {
                return Err(suggest::unknown("name", word, WORDS)).at(value.offset());
            }
            DeValue::Array(list) if is_list_of_lists(list) => table::parse(value)?,
            _ => vec![table::parse::<Spanned<Position>>(value)?],
        };
        list.iter().map(|at| self.builder.locate(at)).collect::<Result<_, _>>().map(Places::Listed)
    }

    /// The [`places`](Self::places) under a key, which are none unless given.
    pub(super) fn optional_places(&mut self, key: &str) -> Result<Places, Fault> {
        self.table.value(key).map_or(Ok(Places::Listed(Vec::new())), |value| self.places(value))
    }

    pub(super) fn needed_places(&mut self, key: &str) -> Result<Places, Fault> {
        let value = self.table.value(key).ok_or_else(|| self.table.missing(key))?;
        self.places(value)
    }

    /// The most positions that these come to among the file's own units.
    pub(super) fn count(&self, places: &Places) -> u64 {
        match places {
            Places::Listed(list) => list.len() as u64,
            Places::Target => 1,
            Places::Enemies | Places::Allies => self.builder.rules.stand_ins.len() as u64,
        }
    }
}

fn visible(reader: &mut QueryReader) -> Result<Question, Fault> {
    reader.needs_from("missing key `from`");
    let Length(radius) = reader.table.need("radius")?;
    reader.charge(|budget, _| budget.field_of_view(radius))?;
    sight::options(&mut reader.table, radius).map(Question::Visible)
}

fn line_of_sight(reader: &mut QueryReader) -> Result<Question, Fault> {
    reader.needs_from("missing key `from`");
    reader.target("to", "missing key `to`")?;
    let sight = sight::under(&mut reader.table, "sight")?.unwrap_or(Sight::new(f32::INFINITY));
    reader.charge(|budget, _| budget.looks(1, sight.radius()))?;
    Ok(Question::LineOfSight(sight))
}

fn line_of_fire(reader: &mut QueryReader) -> Result<Question, Fault> {
    reader.needs_from("missing key `from`");
    reader.target("to", "missing key `to`")?;
    let weapon = sight::needed(&mut reader.table, "weapon")?;
    reader.charge(|budget, _| budget.looks(9, weapon.radius()))?;
    Ok(Question::LineOfFire(weapon))
}

fn chokes(reader: &mut QueryReader) -> Result<Question, Fault> {
    reader.charge(|budget, terms| budget.question(24, 72, terms))?;
    let options = RegionOptions::new()
        .with_level_height(reader.table.get("level_height")?.unwrap_or(0))
        .with_obstacles(
            reader.builder.positions(&mut reader.table, "obstacles")?.unwrap_or_default(),
        );
    Ok(Question::Chokes(
        reader.table.get("min_room")?.into_iter().fold(options, RegionOptions::with_min_room),
    ))
}
