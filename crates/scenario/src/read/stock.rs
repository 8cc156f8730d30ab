//! The `[layers.…]` tables of the stock layers.

use std::collections::BTreeMap;

use defilade::layers::{
    Assets, BodyCount, Combat, Factions, Fog, Occupancy, Passability, Resources, Search, Sound,
    Visibility,
};
use defilade::prelude::*;
use toml::Spanned;

use super::Builder;
use super::layers::{Made, with_option};
use super::table::Table;
use super::values::{Placed, Seconds};
use crate::error::{At, Fault};
use crate::suggest;

impl Builder<'_> {
    /// The factions, for a layer that keeps so many fields for each.
    fn factions(&mut self, fields: usize, offset: usize) -> Result<Factions, Fault> {
        let factions = self.rules.names.factions.clone();
        let factions = factions.ok_or("this layer needs a [factions] table").at(offset)?;
        self.budget.layer(fields * factions.iter().len(), true).at(offset)?;
        Ok(factions)
    }

    /// The layer of one kind that is named under the key of that kind.
    fn earlier<L: Layer>(&self, table: &mut Table, kind: &str) -> Result<LayerId<L>, Fault> {
        let name: Spanned<String> = table.need(kind)?;
        let names = self.stack.entries().iter().map(|entry| entry.name());
        let known = names.filter(|name| self.stack.find::<L>(name).is_some());
        let unknown = || suggest::unknown(&format!("earlier {kind} layer"), name.get_ref(), known);
        self.stack.find(name.get_ref()).ok_or_else(unknown).at(name.offset())
    }
}

pub(super) fn combat(builder: &mut Builder, table: &mut Table) -> Made {
    let factions = builder.factions(1, table.offset)?;
    Ok(Box::new(Combat::new(&builder.terrain, &factions)))
}

pub(super) fn visibility(builder: &mut Builder, table: &mut Table) -> Made {
    let factions = builder.factions(7, table.offset)?;
    Ok(Box::new(
        Visibility::new(&builder.terrain, &factions).with_shared_sight(table.flag("shared")?),
    ))
}

pub(super) fn fog(builder: &mut Builder, table: &mut Table) -> Made {
    builder.factions(1, table.offset)?;
    let side =
        builder.rules.names.faction_in(table, "side")?.ok_or_else(|| table.missing("side"))?;
    let combat = builder.earlier(table, "combat")?;
    let visibility = builder.earlier(table, "visibility")?;
    // The side may come to hold a copy of every unit.
    let copies = builder.source_costs.get(&LayerRef::from(combat)).copied().unwrap_or_default();
    builder.budget.repeat(copies).at(table.offset)?;
    let mut layer = Fog::new(&builder.stack, side, combat, visibility).at(table.offset)?;
    if let Some(Seconds(memory)) = table.get("memory")? {
        layer = layer.with_memory(memory);
    }
    if let Some(Seconds(grace)) = table.get("grace")? {
        layer = layer.with_grace(grace);
    }
    if let Some(Seconds(horizon)) = table.get("dead_reckoning")? {
        layer = layer.with_dead_reckoning(horizon);
        // Each copy may then be stamped anew in every tick.
        builder
            .budget
            .repeat_work(copies, builder.rules.ticks.min(horizon.as_secs() as usize) as u64)
            .at(table.offset)?;
    }
    builder.last_combat = Some(combat);
    Ok(Box::new(layer))
}

pub(super) fn body_count(builder: &mut Builder, table: &mut Table) -> Made {
    let factions = builder.factions(1, table.offset)?;
    let layer = BodyCount::new(&builder.terrain, &factions);
    let mut layer =
        with_option(layer, table, "half_life", |it, Seconds(time)| it.with_half_life(time))?;
    if let Some(name) = table.get::<Spanned<String>>("template")? {
        let spread = builder.templates.get(&name)?.in_cells(builder.terrain.grid().cell_size());
        if spread.reach() != Reach::Direct || spread.first_move().is_some() {
            return Err("a death spreads only by direct distance").at(name.offset());
        }
        layer = layer.with_spread(spread.curve().clone(), spread.radius()).at(name.offset())?;
        builder.widest_death = builder.widest_death.max(spread.radius());
    }
    Ok(Box::new(layer))
}

pub(super) fn assets(builder: &mut Builder, table: &mut Table) -> Made {
    let factions = builder.factions(2, table.offset)?;
    let (mut layer, names) = (Assets::new(&builder.terrain, &factions), &builder.rules.names);
    let danger: BTreeMap<Spanned<String>, _> = table.get("danger")?.unwrap_or_default();
    for (owner, weights) in &danger {
        let weights = names.weights(&builder.stack, weights)?;
        let faction = names.faction(owner.get_ref()).at(owner.offset())?;
        layer = layer.with_danger(faction, weights).at(owner.offset())?;
    }
    Ok(Box::new(layer))
}

pub(super) fn resources(builder: &mut Builder, table: &mut Table) -> Made {
    builder.budget.layer(1, false).at(table.offset)?;
    let layer = Resources::new(&builder.terrain);
    Ok(Box::new(with_option(layer, table, "resolution", Resources::with_resolution)?))
}

pub(super) fn occupancy(builder: &mut Builder, table: &mut Table) -> Made {
    let factions = builder.factions(2, table.offset)?;
    Ok(Box::new(Occupancy::new(&builder.terrain, &factions)))
}

pub(super) fn passability(builder: &mut Builder, table: &mut Table) -> Made {
    builder.budget.layer(2, false).at(table.offset)?;
    Ok(Box::new(Passability::new(&builder.terrain)))
}

pub(super) fn sound(builder: &mut Builder, table: &mut Table) -> Made {
    builder.budget.layer(6, true).at(table.offset)?;
    Ok(Box::new(with_option(Sound::new(&builder.terrain), table, "fade", Sound::with_fade)?))
}

pub(super) fn search(builder: &mut Builder, table: &mut Table) -> Made {
    /// A cell of a search costs about as much as this many of a diffusion.
    const EFFORT: u64 = 32;
    builder.budget.layer(12, true).and(builder.budget.steps(EFFORT)).at(table.offset)?;
    let class = builder.rules.names.class_in(table)?.unwrap_or(Class::WALKING);
    let offset = table.offset_of("speed");
    let mut layer = Search::new(&builder.terrain, class, table.need("speed")?).at(offset)?;
    if let Some(at) = builder.position(table, "seen_at")? {
        layer.seen_at(at).at(table.offset)?;
    }
    Ok(Box::new(layer))
}
