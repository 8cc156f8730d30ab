//! The `[layers.…]` tables of the stock layers.

mod written;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use defilade::layers::{
    Assets, BodyCount, Combat, Factions, Fog, Occupancy, Resources, Unit, Viewer, Visibility,
};
use defilade::prelude::*;
use toml::Spanned;

use super::budget::Tally;
use super::table::Table;
use super::values::{self, Placed};
use super::{Builder, factions};
use crate::failure::{At, Fault};
use crate::suggest;

impl Builder {
    /// The factions, for a layer that keeps so many fields for each.
    fn factions(&mut self, fields: usize, offset: usize) -> Result<Factions, Fault> {
        let factions =
            self.factions.clone().ok_or("this layer needs a [factions] table").at(offset)?;
        self.budget.layer(fields * factions.iter().len(), true).at(offset)?;
        Ok(factions)
    }

    pub(super) fn combat(&mut self, name: &str, table: Table) -> Result<Combat, Fault> {
        let offset = table.offset;
        let written::Sources::<written::Unit> { sources } = table.read()?;
        let factions = self.factions(1, offset)?;
        let (mut layer, mut kinds) = (Combat::new(&self.terrain, &factions), BTreeMap::new());
        let before = self.budget.spent();
        for source in &sources {
            let (offset, unit) = (source.offset(), source.get_ref());
            let faction = factions::find(&factions, &unit.faction)?;
            let class = unit.class.map_or(Class::WALKING, Class::from);
            let targets: BTreeSet<_> = match &unit.targets {
                Some(targets) => targets.iter().copied().map(Class::from).collect(),
                None => Class::ALL.into(),
            };
            let kind = (faction, class, targets.clone());
            if !kinds.contains_key(&kind) {
                self.budget.layer(1, false).at(offset)?;
            }
            let tally: &mut Tally = kinds.entry(kind).or_default();
            let template = self.templates.get(&unit.template)?.clone();
            for at in self.places(&unit.at, &unit.objects, offset)? {
                let source = Source::new(&template, at).with_strength(unit.strength);
                self.budget.stamp(tally, unit.template.get_ref(), source).at(offset)?;
                let unit =
                    Unit::new(faction, source).with_class(class).with_targets(targets.clone());
                layer.insert(unit).at(offset)?;
            }
        }
        self.combat_costs.insert(name.into(), self.budget.since(before));
        Ok(layer)
    }

    pub(super) fn visibility(&mut self, table: Table) -> Result<Visibility, Fault> {
        let offset = table.offset;
        let written::Visibility { sources, shared } = table.read()?;
        let factions = self.factions(7, offset)?;
        let mut layer = Visibility::new(&self.terrain, &factions).with_shared_sight(shared);
        for source in &sources {
            let (offset, viewer) = (source.offset(), source.get_ref());
            let faction = factions::find(&factions, &viewer.faction)?;
            let range = Template::interest(viewer.radius.0).at(offset)?.with_reach(Reach::Sight);
            for at in self.places(&viewer.at, &viewer.objects, offset)? {
                self.budget.source(&range).at(offset)?;
                layer.insert(Viewer::new(faction, at, Sight::new(viewer.radius.0))).at(offset)?;
            }
        }
        Ok(layer)
    }

    pub(super) fn fog(&mut self, table: Table) -> Result<Fog, Fault> {
        let offset = table.offset;
        let written::Fog { side, combat, visibility } = table.read()?;
        let side = factions::find(&self.factions(1, offset)?, &side)?;
        let layers = (self.earlier(&combat, "combat")?, self.earlier(&visibility, "visibility")?);
        // The side may come to hold a copy of every unit.
        self.budget.repeat(self.combat_costs[combat.get_ref()]).at(offset)?;
        Fog::new(&self.stack, side, layers.0, layers.1).at(offset)
    }

    fn earlier<L: Layer>(&self, name: &Spanned<String>, kind: &str) -> Result<LayerId<L>, Fault> {
        let names = self.stack.entries().iter().map(|entry| entry.name());
        let known = names.filter(|name| self.stack.find::<L>(name).is_some());
        let unknown = || suggest::unknown(&format!("earlier {kind} layer"), name.get_ref(), known);
        self.stack.find(name.get_ref()).ok_or_else(unknown).at(name.offset())
    }

    pub(super) fn body_count(&mut self, table: Table) -> Result<BodyCount, Fault> {
        let offset = table.offset;
        let written::BodyCount { sources, half_life, template } = table.read()?;
        let factions = self.factions(1, offset)?;
        let mut layer = BodyCount::new(&self.terrain, &factions);
        if let Some(ticks) = half_life {
            let half_life = Duration::try_from_secs_f32(*ticks.get_ref()).at(ticks.offset())?;
            layer = layer.with_half_life(half_life).at(ticks.offset())?;
        }
        let mut spread = Template::interest(0.0).at(offset)?;
        if let Some(name) = template {
            spread = self.templates.get(&name)?.clone();
            if spread.reach() != Reach::Direct || spread.first_move().is_some() {
                return Err("a death spreads only by direct distance").at(name.offset());
            }
            layer = layer.with_spread(spread.curve().clone(), spread.radius()).at(name.offset())?;
        }
        for source in &sources {
            let (offset, death) = (source.offset(), source.get_ref());
            let faction = factions::find(&factions, &death.faction)?;
            for at in self.places(&death.at, &death.objects, offset)? {
                self.budget.source(&spread).at(offset)?;
                layer.record(faction, at, death.strength).at(offset)?;
            }
        }
        Ok(layer)
    }

    pub(super) fn assets(&mut self, table: Table) -> Result<Assets, Fault> {
        let offset = table.offset;
        let written::Assets { sources, danger } = table.read()?;
        let factions = self.factions(2, offset)?;
        let (mut layer, mut tallies) = (Assets::new(&self.terrain, &factions), BTreeMap::new());
        for (owner, weights) in &danger {
            let weights = values::weights(&self.stack, weights)?;
            layer =
                layer.with_danger(factions::find(&factions, owner)?, weights).at(owner.offset())?;
        }
        for source in &sources {
            let (offset, asset) = (source.offset(), source.get_ref());
            let owner = factions::find(&factions, &asset.faction)?;
            let template = self.templates.get(&asset.template)?.clone();
            for at in self.places(&asset.at, &asset.objects, offset)? {
                let source = Source::new(&template, at).with_strength(asset.strength);
                let tally = tallies.entry(owner).or_default();
                self.budget.stamp(tally, asset.template.get_ref(), source).at(offset)?;
                layer.insert(owner, source).at(offset)?;
            }
        }
        Ok(layer)
    }

    pub(super) fn resources(&mut self, table: Table) -> Result<Resources, Fault> {
        self.budget.layer(1, false).at(table.offset)?;
        let written::Sources { sources } = table.read()?;
        let mut layer = Resources::new(&self.terrain);
        self.stamp(&sources, |source| layer.insert(source))?;
        Ok(layer)
    }

    pub(super) fn occupancy(&mut self, table: Table) -> Result<Occupancy, Fault> {
        let offset = table.offset;
        let written::Sources::<written::Occupant> { sources } = table.read()?;
        let factions = self.factions(2, offset)?;
        let mut layer = Occupancy::new(&self.terrain, &factions);
        for source in &sources {
            let (offset, unit) = (source.offset(), source.get_ref());
            let faction = factions::find(&factions, &unit.faction)?;
            for at in self.places(&unit.at, &unit.objects, offset)? {
                layer.insert(faction, at, 0).at(offset)?;
            }
        }
        Ok(layer)
    }
}
