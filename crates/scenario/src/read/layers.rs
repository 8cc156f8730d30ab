//! The `[layers.…]` tables.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use defilade::influence::{Coarsening, Entry, Memory, Overlap, Spread};
use defilade::path::Clearance;
use defilade::prelude::*;
use defilade::query::RecipeLayer;
use toml::Spanned;

use super::table::Table;
use super::terms::Terms;
use super::values::{Finite, Placed, Seconds, Whole};
use super::{Builder, LayerRule, names, rows};
use crate::error::{At, Fault};
use crate::role::Host;
use crate::suggest;

pub(super) type Made = Result<Box<dyn Layer>, Fault>;

/// A `kind`, its keys beside `period`, and what makes it. A layer's `sources` are added afterwards.
type LayerKind = (&'static str, &'static [&'static str], fn(&mut Builder, &mut Table) -> Made);

const KINDS: &[LayerKind] = &[
    ("influence", &["sources", "overlap", "resolution", "coarse"], influence),
    ("diffusion", &["sources", "decay", "blend", "class", "step", "coarse"], diffusion),
    ("spread", &["of", "template", "coarse"], spread),
    ("memory", &["of", "half_life"], memory),
    ("recipe", &["recipe"], recipe),
    ("field", &["rows", "value"], field),
    ("clearance", &["class"], clearance),
    ("combat", &["sources"], super::stock::combat),
    ("visibility", &["sources", "shared"], super::stock::visibility),
    (
        "fog",
        &["side", "combat", "visibility", "memory", "grace", "dead_reckoning"],
        super::stock::fog,
    ),
    ("body-count", &["sources", "half_life", "template"], super::stock::body_count),
    ("passability", &[], super::stock::passability),
    ("assets", &["sources", "danger"], super::stock::assets),
    ("resources", &["sources", "resolution"], super::stock::resources),
    ("occupancy", &["sources"], super::stock::occupancy),
    ("turn-threat", &["units"], super::turn_threat::read),
    ("sound", &["sources", "fade"], super::stock::sound),
    ("search", &["sources", "speed", "class", "seen_at"], super::stock::search),
];

impl Builder<'_> {
    pub(super) fn add_layer(&mut self, name: &str, mut table: Table) -> Result<(), Fault> {
        let offset = table.offset;
        names::check_length(name).at(offset)?;
        let period = table.get("period")?.map_or(Duration::ZERO, |Seconds(period)| period);
        let mut signature = self.signature(&table);
        let kind = table.take_tag("kind")?;
        let layer = match self.rules.source.makers.get(kind.get_ref()) {
            Some(make) => {
                self.budget.layer(1, true).at(offset)?;
                make(table.clone(), &self.terrain, &self.stack)?
            }
            None => self.built_in(&kind, &mut table)?,
        };
        let handle = self.push(name, layer, period).at(offset)?;
        let is_built_in = !self.rules.source.makers.contains_key(kind.get_ref());
        let host = Host::find(&self.stack, name);
        if let Some(host) = host.filter(|_| is_built_in) {
            let (sources_before, spent_before) = (self.rules.sources.len(), self.budget.spent());
            table
                .tables("sources")?
                .into_iter()
                .try_for_each(|it| self.add_source(host, handle, it))?;
            self.source_costs.insert(handle, self.budget.since(spent_before));
            // Sources on a Tiled map's objects move when only the map is edited.
            self.rules.sources[sources_before..].hash(&mut signature);
        }
        let signature = signature.finish();
        self.rules.layers.push(LayerRule { name: name.into(), handle, host, period, signature });
        Ok(())
    }

    fn built_in(&mut self, kind: &Spanned<String>, table: &mut Table) -> Made {
        let Some((_, keys, make)) = KINDS.iter().find(|(name, ..)| name == kind.get_ref()) else {
            let own = self.rules.source.makers.keys().map(String::as_str);
            let known = KINDS.iter().map(|(name, ..)| *name).chain(own);
            let cause = suggest::unknown("name", kind.get_ref(), known);
            return Err(Fault::new(kind.offset(), cause).under("kind"));
        };
        table.allow_only(&[keys, &["period"]])?;
        table.join_dotted_names()?;
        self.budget.kept_terms(&Terms::of(table)).at(table.offset)?;
        table.rename(&|name| self.rules.names.spelt_out(&self.stack, name, None, None))?;
        make(self, table)
    }

    /// Adds a layer, in the slot that its name had before a reload.
    fn push(
        &mut self,
        name: &str,
        layer: Box<dyn Layer>,
        period: Duration,
    ) -> Result<LayerRef, String> {
        let earlier =
            self.earlier.and_then(|stack| stack.entries().iter().find(|it| it.name() == name));
        let slot = earlier.map_or(self.next_slot, Entry::slot);
        self.next_slot = self.next_slot.max(slot + 1);
        let entry = Entry::new(name, layer, period, None).with_slot(slot);
        let handle = self.stack.push(entry).map_err(|error| error.to_string())?;
        if let Some(blend) = Host::find(&self.stack, name).zip(self.last_blend.take()) {
            self.rules.blends.push(blend);
        }
        if let Some((id, combat)) = self.stack.find(name).zip(self.last_combat.take()) {
            self.rules.fogs.push((id, combat));
        }
        Ok(handle)
    }

    /// A hash of a layer's table, and of what each word in it stands for.
    fn signature(&self, table: &Table) -> impl Hasher + use<> {
        let (mut hasher, names) = (table.signature(), &self.rules.names);
        names.classes.hash(&mut hasher);
        if let Some(factions) = &names.factions {
            factions.iter().for_each(|faction| factions.name(faction).hash(&mut hasher));
        }
        table.for_each_word(&mut |word| {
            self.templates.signature(word).hash(&mut hasher);
            // Up to each dot, as the word may be a channel that is yet to be spelt out.
            let ends = word.match_indices('.').map(|(dot, _)| dot).chain([word.len()]);
            for end in ends.filter(|_| names::check_length(word).is_ok()) {
                if let Some(entry) =
                    self.stack.resolve(&word[..end]).ok().and_then(|it| self.stack.entry(it))
                {
                    (entry.slot(), (entry.layer() as &dyn Any).type_id()).hash(&mut hasher);
                }
            }
        });
        hasher
    }

    /// The larger cells that a layer runs on, if it has the key `coarse`.
    fn coarsening(&mut self, table: &mut Table) -> Result<Option<Coarsening>, Fault> {
        let offset = table.offset_of("coarse");
        let Some(factor) = table.get("coarse")?.map(Whole::as_u32) else { return Ok(None) };
        // The fine values, the coarse terrain, and the tables between the two grids.
        self.budget.layer(6, true).at(table.offset)?;
        Coarsening::new(&self.terrain, factor).map(Some).at(offset)
    }

    /// The layer or channel under a key.
    pub(super) fn layer(&self, table: &mut Table, key: &str) -> Result<LayerRef, Fault> {
        self.rules.names.named_layer(&self.stack, &table.need(key)?)
    }
}

/// Applies the option under a key, if there is one. The library checks its range.
pub(super) fn with_option<'t, L, V: serde::Deserialize<'t>, E: std::fmt::Display>(
    layer: L,
    table: &mut Table<'t>,
    key: &str,
    apply: impl FnOnce(L, V) -> Result<L, E>,
) -> Result<L, Fault> {
    let offset = table.offset_of(key);
    match table.get(key)? {
        Some(value) => apply(layer, value).at(offset),
        None => Ok(layer),
    }
}

/// A template with its distances in the cells of a coarser grid.
pub(super) fn coarsened(template: &Template, fine: &Grid, coarse: &Grid) -> Template {
    let factor = (coarse.cell_size() / fine.cell_size()).round();
    template.in_cells(fine.cell_size()).with_world_units().in_cells(factor)
}

/// A layer that was made for the coarsening's terrain, if there is one.
fn finish(layer: impl Layer, coarsening: Option<Coarsening>, table: &Table) -> Made {
    Ok(match coarsening {
        Some(coarsening) => Box::new(coarsening.finish(layer).at(table.offset)?),
        None => Box::new(layer),
    })
}

fn influence(builder: &mut Builder, table: &mut Table) -> Made {
    builder.budget.layer(1, false).at(table.offset)?;
    let coarsening = builder.coarsening(table)?;
    let layer = Influence::new(coarsening.as_ref().map_or(&builder.terrain, Coarsening::terrain));
    let layer = with_option(layer, table, "overlap", |it, how: Overlap| it.with_overlap(how))?;
    finish(with_option(layer, table, "resolution", Influence::with_resolution)?, coarsening, table)
}

fn diffusion(builder: &mut Builder, table: &mut Table) -> Made {
    /// The library takes no more steps than this in one update.
    const MAX_STEPS: f32 = 256.0;
    builder.budget.layer(3, true).at(table.offset)?;
    let step = table.get("step")?.map_or(Duration::ZERO, |Seconds(step)| step);
    let class = builder.rules.names.class_in(table)?.unwrap_or(Class::WALKING);
    let coarsening = builder.coarsening(table)?;
    let terrain = coarsening.as_ref().map_or(&builder.terrain, Coarsening::terrain);
    let layer = Diffusion::new(terrain).with_period(step).with_class(class);
    // The file gives the decay over one of the map's own cells.
    let factor = (terrain.grid().cell_size() / builder.terrain.grid().cell_size()).round();
    let (offset, decay) = (table.offset_of("decay"), table.get("decay")?.unwrap_or(0.3));
    let layer = layer.with_decay(decay).and_then(|it| it.with_decay(decay * factor)).at(offset)?;
    let (offset, blend) = (table.offset_of("blend"), table.get("blend")?.unwrap_or(0.5));
    let layer = layer.with_blend(blend).at(offset)?;
    if step.is_zero() {
        builder.last_blend = Some(blend);
    } else {
        builder.budget.steps(step.as_secs_f32().recip().min(MAX_STEPS) as u64).at(table.offset)?;
    }
    finish(layer, coarsening, table)
}

fn spread(builder: &mut Builder, table: &mut Table) -> Made {
    let (input, name) = (builder.layer(table, "of")?, table.need("template")?);
    let (mut coarsening, falloff) = (builder.coarsening(table)?, builder.templates.get(&name)?);
    let (input, falloff, terrain) = match &mut coarsening {
        Some(it) => {
            let falloff = coarsened(falloff, builder.terrain.grid(), it.terrain().grid());
            (it.input(input).at(table.offset)?, falloff, it.terrain())
        }
        None => (input, falloff.clone(), &builder.terrain),
    };
    builder.budget.spread(&falloff, terrain.grid()).at(table.offset)?;
    finish(Spread::new(terrain, input, &falloff).at(name.offset())?, coarsening, table)
}

fn memory(builder: &mut Builder, table: &mut Table) -> Made {
    builder.budget.layer(3, true).at(table.offset)?;
    let (input, Seconds(half_life)) = (builder.layer(table, "of")?, table.need("half_life")?);
    Ok(Box::new(Memory::new(&builder.terrain, input, half_life)))
}

fn recipe(builder: &mut Builder, table: &mut Table) -> Made {
    builder.budget.layer(1, true).at(table.offset)?;
    let written = table.need("recipe")?;
    let recipe = builder.rules.names.recipe(&builder.stack, &written)?;
    Ok(Box::new(RecipeLayer::new(&builder.terrain, recipe).at(written.offset())?))
}

fn clearance(builder: &mut Builder, table: &mut Table) -> Made {
    /// A cell may be measured against this many walls.
    const WALLS: u64 = 256;
    let budget = &mut builder.budget;
    budget.layer(1, false).and(budget.tests(WALLS, budget.cells())).at(table.offset)?;
    let class = builder.rules.names.class_in(table)?.unwrap_or(Class::WALKING);
    Ok(Box::new(Clearance::new(&builder.terrain, class)))
}

fn field(builder: &mut Builder, table: &mut Table) -> Made {
    builder.budget.layer(1, false).at(table.offset)?;
    let grid = builder.terrain.grid();
    let value = table.get::<Finite>("value")?.map(|it| it.0);
    Ok(Box::new(match table.get("rows")? {
        Some(rows) => {
            let digits = rows::digits(&rows, &builder.rules.coordinates)?;
            Field::from_fn(grid, |at| {
                value.unwrap_or(1.0) * f32::from(grid.cell(at).map_or(0, |it| digits.get(it)))
            })
        }
        None => Field::from_fn(grid, |_| value.unwrap_or(0.0)),
    }))
}
