//! The `[layers.…]` tables.

use std::time::Duration;

use defilade::influence::Overlap;
use defilade::prelude::*;
use defilade::query::{RecipeLayer, WrittenRecipe};
use serde::Deserialize;
use toml::Spanned;

use super::Builder;
use super::table::Table;
use super::values::{self, Placed, Position};
use crate::failure::{At, Fault};
use crate::suggest;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum LayerKind {
    Influence,
    Diffusion,
    Recipe,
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
#[serde(deny_unknown_fields, expecting = "a source, such as { at = [1, 2], template = \"gun\" }")]
struct WrittenSource {
    at: Option<Spanned<Position>>,
    objects: Option<Spanned<String>>,
    template: Spanned<String>,
    strength: Option<f32>,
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
    strength: Option<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenKept {
    recipe: Spanned<WrittenRecipe>,
}

impl Builder {
    pub(super) fn add_layer(&mut self, name: &str, mut table: Table) -> Result<(), Fault> {
        let offset = table.offset;
        match table.take_tag("kind")? {
            LayerKind::Influence => {
                self.budget.layer(1, false).at(offset)?;
                let layer = self.influence(table.read()?, offset)?;
                self.keep(name, layer, offset)
            }
            LayerKind::Diffusion => {
                self.budget.layer(3, true).at(offset)?;
                let layer = self.diffusion(table.read()?)?;
                self.keep(name, layer, offset)
            }
            LayerKind::Recipe => {
                self.budget.layer(1, true).at(offset)?;
                let WrittenKept { recipe } = table.read()?;
                let layer = RecipeLayer::new(&self.terrain, values::recipe(&self.stack, &recipe)?);
                self.keep(name, layer.at(recipe.offset())?, offset)
            }
        }
    }

    pub(super) fn keep(
        &mut self,
        name: &str,
        layer: impl Layer,
        offset: usize,
    ) -> Result<(), Fault> {
        self.stack.add(name, layer).map(drop).at(offset)
    }

    fn influence(&mut self, written: WrittenInfluence, offset: usize) -> Result<Influence, Fault> {
        let mut layer = Influence::new(&self.terrain).with_overlap(written.overlap).at(offset)?;
        for source in &written.sources {
            let WrittenSource { at, objects, template, strength } = source.get_ref();
            for at in self.places(at, objects, source.offset())? {
                let template = self.templates.get(template)?;
                self.budget.source(template).at(source.offset())?;
                let placed = Source::new(template, at).with_strength(strength.unwrap_or(1.0));
                layer.insert(placed).at(source.offset())?;
            }
        }
        Ok(layer)
    }

    fn diffusion(&mut self, written: WrittenDiffusion) -> Result<Diffusion, Fault> {
        let mut layer = Diffusion::new(&self.terrain).with_period(Duration::ZERO);
        if let Some(decay) = written.decay {
            layer = layer.with_decay(*decay.get_ref()).at(decay.offset())?;
        }
        if let Some(blend) = written.blend {
            layer = layer.with_blend(*blend.get_ref()).at(blend.offset())?;
        }
        for source in &written.sources {
            let Propagator { at, objects, strength } = source.get_ref();
            for at in self.places(at, objects, source.offset())? {
                layer.insert(at, strength.unwrap_or(1.0)).at(source.offset())?;
            }
        }
        Ok(layer)
    }

    /// Where a source stands: at one position, or on each Tiled object of a class.
    pub(super) fn places(
        &mut self,
        at: &Option<Spanned<Position>>,
        class: &Option<Spanned<String>>,
        offset: usize,
    ) -> Result<Vec<[i32; 2]>, Fault> {
        let places = match (at, class) {
            (Some(at), None) => vec![values::locate(self.terrain.grid(), at)?],
            (None, Some(class)) => self.objects_of(class.get_ref()).at(class.offset())?,
            (None, None) => return Err(Fault::new(offset, "missing key `at`")),
            _ => return Err(Fault::new(offset, "give either `at` or `objects`")),
        };
        self.sources.extend(&places);
        if self.sources.len() > Self::MAX_SOURCES {
            return Err(Fault::new(
                offset,
                format!("there are over {} sources", Self::MAX_SOURCES),
            ));
        }
        Ok(places)
    }

    fn objects_of(&self, class: &str) -> Result<Vec<[i32; 2]>, String> {
        let mut objects = self.objects.iter().filter(|object| object.class() == class).peekable();
        if objects.peek().is_none() {
            let known: std::collections::BTreeSet<_> =
                self.objects.iter().map(|object| object.class()).collect();
            return Err(suggest::unknown("class of Tiled object", class, known));
        }
        let off = |id| format!("the object with id {id} is off the map");
        objects.map(|object| object.position().ok_or_else(|| off(object.id()))).collect()
    }
}
