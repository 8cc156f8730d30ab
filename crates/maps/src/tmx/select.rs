//! Finds the layers and tiles that a rule names.

use std::collections::BTreeMap;

use super::data::ID_BITS;
use super::layers::Layer;
use super::rules::Selector;
use super::screen::TilesetIds;
use super::{Properties, Tiles, Value};
use crate::Cause;
use crate::error::quoted;

/// What a map has for rules to name.
pub(super) struct Catalog<'a> {
    pub(super) layers: &'a [Layer<'a>],
    tilesets: &'a [TilesetIds],
    /// The tiles that a tileset says something about, by global id.
    tiles: BTreeMap<u32, (tiled::Tile<'a>, Properties)>,
}

pub(super) enum Selection {
    /// Places in the list of layers.
    Layers(Vec<usize>),
    Ids(Vec<u32>),
}

impl<'a> Catalog<'a> {
    pub(super) fn new(map: &'a tiled::Map, layers: &'a [Layer<'a>], ids: &'a [TilesetIds]) -> Self {
        let mut tiles = BTreeMap::new();
        for (tileset, &TilesetIds { first, .. }) in map.tilesets().iter().zip(ids) {
            // A tileset that has grown since the map was saved overlaps the next, which wins.
            let next = ids.iter().map(|other| other.first).filter(|&other| other > first).min();
            for (id, tile) in tileset.tiles() {
                let id = first.saturating_add(id);
                if id < next.unwrap_or(u32::MAX) {
                    let properties = Properties::new(&tile.properties);
                    tiles.insert(id, (tile, properties));
                }
            }
        }
        Self { layers, tilesets: ids, tiles }
    }

    pub(super) fn select(&self, tiles: &Tiles) -> Result<Selection, Cause> {
        let by_value = |name, test: &dyn Fn(&Value) -> bool| {
            let values = self.values(name)?.into_iter();
            Ok(Selection::Ids(values.filter(|(_, value)| test(value)).map(|(id, _)| id).collect()))
        };
        match &tiles.0 {
            Selector::Layer(name) => self.layers_named(name).map(Selection::Layers),
            Selector::Ids(ids) => {
                let ids = ids.iter().map(|id| self.checked(id & ID_BITS));
                ids.collect::<Result<_, _>>().map(Selection::Ids)
            }
            Selector::Class(name) => {
                self.ids_where(|tile| &tile.user_type == name).ok_or_else(|| {
                    let classes = self.tiles.values().map(|(tile, _)| tile.user_type.clone());
                    missing("tile class", name, classes.collect())
                })
            }
            Selector::Property(name) => by_value(name, &is_set),
            Selector::PropertyIs(name, text) => by_value(name, &|value| reads_as(value, text)),
            Selector::Collision => {
                let has_shape = |shapes: &tiled::ObjectLayerData| !shapes.object_data().is_empty();
                self.ids_where(|tile| tile.collision.as_ref().is_some_and(has_shape)).ok_or_else(
                    || Cause::Unsupported("no tile in the tilesets has a collision shape".into()),
                )
            }
        }
    }

    /// Each tile that has the property, with its value.
    pub(super) fn values(&self, name: &str) -> Result<Vec<(u32, &Value)>, Cause> {
        let values = self.tiles.iter().filter_map(|(&id, (_, all))| Some((id, all.get(name)?)));
        non_empty(values.collect()).ok_or_else(|| {
            let mut known = Vec::new();
            self.tiles.values().for_each(|(_, all)| all.list_names("", &mut known));
            missing("tile property", name, known)
        })
    }

    fn ids_where(&self, test: impl Fn(&tiled::TileData) -> bool) -> Option<Selection> {
        let ids = self.tiles.iter().filter(|(_, (tile, _))| test(tile)).map(|(&id, _)| id);
        non_empty(ids.collect()).map(Selection::Ids)
    }

    fn layers_named(&self, name: &str) -> Result<Vec<usize>, Cause> {
        // For each layer: whether it is chosen, and what is left of the path below it.
        let mut states: Vec<(bool, Option<&str>)> = Vec::new();
        for Layer { source, group, .. } in self.layers {
            let (is_inside, path) = group.map_or((false, Some(name)), |group| states[group]);
            let rest = path.and_then(|path| path.strip_prefix(&source.name));
            let is_chosen = is_inside || source.name == name || rest == Some("");
            states.push((is_chosen, rest.and_then(|rest| rest.strip_prefix('/'))));
        }
        let has_tiles = |&index: &usize| self.layers[index].source.as_tile_layer().is_some();
        let chosen: Vec<_> = (0..states.len()).filter(|&index| states[index].0).collect();
        if chosen.iter().any(has_tiles) {
            return Ok(chosen);
        }
        let known = (0..states.len()).filter(has_tiles);
        let known = known.map(|index| self.layers[index].source.name.clone()).collect();
        Err(missing("tile layer", name, known))
    }

    /// Lets an id pass that the map does not use, since one rule may serve many maps.
    fn checked(&self, id: u32) -> Result<u32, Cause> {
        let last = |set: &TilesetIds| {
            set.first.saturating_add(set.count.unwrap_or(u32::MAX)).saturating_sub(1).min(ID_BITS)
        };
        let is_known = self.tilesets.iter().any(|set| (set.first..=last(set)).contains(&id))
            || self.tiles.contains_key(&id)
            || self.layers.iter().flat_map(Layer::tiles).any(|(_, used)| used == id);
        if is_known && id != 0 {
            return Ok(id);
        }
        let known = self.tilesets.iter().map(|set| format!("{} to {}", set.first, last(set)));
        Err(Cause::Missing { what: "tile id", name: id.to_string(), known: known.collect() })
    }
}

/// Why a tile's property cannot serve as `expected`.
pub(super) fn unfit(expected: &str, name: &str, id: u32, value: &Value) -> Cause {
    let found = match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        Value::Text(text) => quoted(text),
        Value::Object(_) => "an object".into(),
        Value::List(_) => "a list".into(),
        Value::Class(_) => "a class, whose members are named after a dot".into(),
    };
    Cause::expected(format!("{expected} in the property {} of tile {id}", quoted(name)), found)
}

fn is_set(value: &Value) -> bool {
    let is_empty = match value {
        Value::Text(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        other => *other == Value::Object(0),
    };
    value.as_bool().or(value.as_f32().map(|number| number != 0.0)).unwrap_or(!is_empty)
}

fn reads_as(value: &Value, text: &str) -> bool {
    match value {
        Value::Bool(flag) => text.parse() == Ok(*flag),
        Value::Int(number) => text.parse() == Ok(*number),
        Value::Float(number) => text.parse() == Ok(*number),
        other => other.as_str() == Some(text),
    }
}

fn non_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    (!items.is_empty()).then_some(items)
}

fn missing(what: &'static str, name: &str, mut known: Vec<String>) -> Cause {
    known.retain(|name| !name.is_empty());
    known.sort();
    known.dedup();
    Cause::Missing { what, name: name.into(), known }
}
