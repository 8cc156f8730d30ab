//! The `[layers.…]` tables.

use std::time::Duration;

use defilade::influence::{Overlap, Spread, StackError};
use defilade::layers::Passability;
use defilade::prelude::*;
use defilade::query::{RecipeLayer, WrittenRecipe};
use serde::Deserialize;
use toml::Spanned;

use super::Builder;
use super::sources::WrittenSource;
use super::table::Table;
use super::values::{self, Placed, Position};
use crate::failure::{At, Fault};

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum LayerKind {
    Influence,
    Diffusion,
    Spread,
    Recipe,
    Combat,
    Visibility,
    Fog,
    BodyCount,
    Passability,
    Assets,
    Resources,
    Occupancy,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenInfluence {
    #[serde(default)]
    sources: Vec<Spanned<WrittenSource>>,
    #[serde(default)]
    overlap: Overlap,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenDiffusion {
    #[serde(default)]
    sources: Vec<Spanned<Propagator>>,
    decay: Option<Spanned<f32>>,
    blend: Option<Spanned<f32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a source, such as { at = [1, 2], strength = -1 }")]
struct Propagator {
    at: Option<Spanned<Position>>,
    objects: Option<Spanned<String>>,
    #[serde(default = "values::one")]
    strength: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenKept {
    recipe: Spanned<WrittenRecipe>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenSpread {
    of: Spanned<String>,
    template: Spanned<String>,
}

impl Builder {
    pub(super) fn add_layer(&mut self, name: &str, mut table: Table) -> Result<(), Fault> {
        let offset = table.offset;
        values::check_name(name).at(offset)?;
        self.budget.kept_terms(&table.terms()).at(offset)?;
        let added = match table.take_tag("kind")? {
            LayerKind::Influence => self.influence(table).map(|layer| self.add(name, layer)),
            LayerKind::Diffusion => self.diffusion(table).map(|layer| self.add(name, layer)),
            LayerKind::Spread => self.spread(table).map(|layer| self.add(name, layer)),
            LayerKind::Recipe => self.kept(table).map(|layer| self.add(name, layer)),
            LayerKind::Combat => self.combat(name, table).map(|layer| self.add(name, layer)),
            LayerKind::Visibility => self.visibility(table).map(|layer| self.add(name, layer)),
            LayerKind::Fog => self.fog(table).map(|layer| self.add(name, layer)),
            LayerKind::BodyCount => self.body_count(table).map(|layer| self.add(name, layer)),
            LayerKind::Passability => self.passability(table).map(|layer| self.add(name, layer)),
            LayerKind::Assets => self.assets(table).map(|layer| self.add(name, layer)),
            LayerKind::Resources => self.resources(table).map(|layer| self.add(name, layer)),
            LayerKind::Occupancy => self.occupancy(table).map(|layer| self.add(name, layer)),
        };
        added?.at(offset)
    }

    fn add(&mut self, name: &str, layer: impl Layer) -> Result<(), StackError> {
        self.stack.add(name, layer).map(drop)
    }

    fn influence(&mut self, table: Table) -> Result<Influence, Fault> {
        let offset = table.offset;
        self.budget.layer(1, false).at(offset)?;
        let WrittenInfluence { sources, overlap } = table.read()?;
        let mut layer = Influence::new(&self.terrain).with_overlap(overlap).at(offset)?;
        self.stamp(&sources, |source| layer.insert(source))?;
        Ok(layer)
    }

    fn diffusion(&mut self, table: Table) -> Result<Diffusion, Fault> {
        let offset = table.offset;
        self.budget.layer(3, true).at(offset)?;
        let WrittenDiffusion { sources, decay, blend } = table.read()?;
        let mut layer = Diffusion::new(&self.terrain).with_period(Duration::ZERO);
        if let Some(decay) = decay {
            layer = layer.with_decay(*decay.get_ref()).at(decay.offset())?;
        }
        if let Some(blend) = blend {
            layer = layer.with_blend(*blend.get_ref()).at(blend.offset())?;
        }
        if self.is_frozen {
            layer = layer.with_blend(0.0).at(offset)?;
        }
        for source in &sources {
            let Propagator { at, objects, strength } = source.get_ref();
            for at in self.places(at, objects, source.offset())? {
                layer.insert(at, *strength).at(source.offset())?;
            }
        }
        Ok(layer)
    }

    fn spread(&mut self, table: Table) -> Result<Spread, Fault> {
        let offset = table.offset;
        let WrittenSpread { of, template } = table.read()?;
        let input = values::layer(&self.stack, of.get_ref()).at(of.offset())?;
        let falloff = self.templates.get(&template)?;
        self.budget.spread(falloff).at(offset)?;
        Spread::new(&self.terrain, input, falloff).at(template.offset())
    }

    fn kept(&mut self, table: Table) -> Result<RecipeLayer, Fault> {
        self.budget.layer(1, true).at(table.offset)?;
        let WrittenKept { recipe } = table.read()?;
        RecipeLayer::new(&self.terrain, values::recipe(&self.stack, &recipe)?).at(recipe.offset())
    }

    fn passability(&mut self, table: Table) -> Result<Passability, Fault> {
        table.allow_only(&["kind"])?;
        self.budget.layer(2, false).at(table.offset)?;
        Ok(Passability::new(&self.terrain))
    }
}
