//! A diffusion as serde sees it. Saves depend on this form.

use std::error::Error;
use std::time::Duration;

use defilade_grid::{Field, Topology};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use slotmap::SlotMap;

use super::propagators::MAX_VALUE;
use super::{Diffusion, Options};
use crate::source::{Key, Tag};

#[derive(Serialize, Deserialize)]
struct Saved<T, F, S> {
    topology: T,
    options: Options,
    carried: Duration,
    field: F,
    tag: Tag,
    sources: S,
}

impl<T: Topology + Serialize> Serialize for Diffusion<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { ref topology, options, carried, ref field, ref sources, .. } = self;
        Saved { topology, options, carried, field, tag: sources.tag, sources: &sources.sources }
            .serialize(serializer)
    }
}

impl<'de, T: Topology + Deserialize<'de>> Deserialize<'de> for Diffusion<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.build().map_err(de::Error::custom)
    }
}

impl<T: Topology> Saved<T, Field, SlotMap<Key, (u32, f32)>> {
    fn build(self) -> Result<Diffusion<T>, Box<dyn Error>> {
        let Self { topology, options, carried, field, tag, sources } = self;
        // Rounding may carry a value a little past the limit for sources.
        let is_sound = |value: &f32| value.abs() <= 2.0 * MAX_VALUE;
        if field.frame() != topology.frame() || !field.values().iter().all(is_sound) {
            return Err("a diffusion's values do not fit its map or its range".into());
        }
        let mut layer = Diffusion { options, carried, field, ..Diffusion::over(topology) };
        for &(place, strength) in sources.values() {
            let (map, cell) = (&layer.topology, layer.field.frame().nth(place as usize));
            cell.and_then(|cell| map.cell(map.position(cell))).ok_or("a source is off its map")?;
            layer.sources.admit(place, strength)?;
        }
        (layer.sources.tag, layer.sources.sources) = (tag.reserved(), sources);
        Ok(layer.with_decay(options.decay)?.with_blend(options.blend)?)
    }
}
