//! Which layers, tiles and objects a rule names, and the error if the map has no such thing.

use std::collections::{BTreeMap, BTreeSet};

use super::{Layer, LayerKind, Level, PlacedObject, TileType};
use crate::error::{listed, missing, quoted};
use crate::rules::{ID_BITS, Selector};
use crate::{Cause, Properties, Value};

const FIND_THE_PROJECT: &str = "a class keeps its default properties in a .tiled-project file, and \
    none was found: put it in the map's folder or one above, or name it as the project";

/// A layer, a tile or an object, as a selector sees it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    identity: Identity<'a>,
    tile_id: Option<u32>,
    class: &'a str,
    pub(super) properties: &'a Properties,
    has_collision: bool,
}

/// How a message refers to a subject.
#[derive(Clone, Copy)]
enum Identity<'a> {
    Layer(&'a str),
    Tile(u32),
    Object { id: u32, layer: &'a str },
}

impl<'a> Subject<'a> {
    pub(super) fn layer(layer: &'a Layer) -> Self {
        let Layer { name, class, properties, .. } = layer;
        Self {
            identity: Identity::Layer(name),
            tile_id: None,
            class,
            properties,
            has_collision: false,
        }
    }

    pub(super) fn tile(id: u32, TileType { class, properties, collision }: &'a TileType) -> Self {
        let has_collision = collision.is_some();
        Self { identity: Identity::Tile(id), tile_id: Some(id), class, properties, has_collision }
    }

    pub(super) fn object(
        PlacedObject { object, tile_id, collision, .. }: &'a PlacedObject,
    ) -> Self {
        Self {
            identity: Identity::Object { id: object.id, layer: &object.layer },
            tile_id: *tile_id,
            class: &object.class,
            properties: &object.properties,
            has_collision: !collision.is_empty(),
        }
    }

    /// Whether the selector picks it for what it is. For where it is, see [`Level::layers_named`].
    pub(super) fn matches(self, selector: &Selector) -> bool {
        match selector {
            Selector::Layer(_) | Selector::Color(_) => false,
            Selector::Ids(ids) => self.tile_id.is_some_and(|id| ids.contains(&id)),
            Selector::Class(name) => !name.is_empty() && self.class == name,
            Selector::Property(name) => self.properties.get(name).is_some_and(is_set),
            Selector::PropertyIs(name, text) => {
                self.properties.get(name).is_some_and(|value| reads_as(value, text))
            }
            Selector::Collision => self.has_collision,
        }
    }

    /// Why its property `name` cannot serve as `expected`.
    pub(super) fn unfit(self, expected: &str, name: &str, value: &Value) -> Cause {
        let found = match value {
            Value::Bool(flag) => flag.to_string(),
            Value::Int(number) => number.to_string(),
            Value::Float(number) => format!("{number:?}"),
            Value::Text(text) => quoted(text),
            Value::Object(_) => "an object".into(),
            Value::List(_) => "a list".into(),
            Value::Class(_) => "a class, whose members are named after a dot".into(),
        };
        let owner = match self.identity {
            Identity::Layer(name) => format!("the layer {}", quoted(name)),
            Identity::Tile(id) => format!("tile {id}"),
            Identity::Object { id, layer } => format!("object {id} in the layer {}", quoted(layer)),
        };
        Cause::expected(format!("{expected} in the property {} of {owner}", quoted(name)), found)
    }
}

impl Level {
    /// Checks that the map has what a selector names, so that a slip of the pen is not silent.
    pub(super) fn check(&self, selector: &Selector) -> Result<(), Cause> {
        let picks_any = || self.subjects().any(|subject| subject.matches(selector));
        match selector {
            Selector::Layer(name) => self.check_layer(name),
            Selector::Ids(ids) => ids.iter().try_for_each(|&id| self.check_id(id)),
            Selector::Class(name) if !picks_any() => {
                let classes = self.subjects().map(|subject| subject.class.to_owned());
                Err(missing("tile class or object class", name, classes))
            }
            Selector::Property(name) | Selector::PropertyIs(name, _) => self.check_property(name),
            Selector::Collision if !picks_any() => {
                Err(Cause::Unsupported("no tile in the tilesets has a collision shape".into()))
            }
            Selector::Color(_) => {
                Err(Cause::Unsupported("only a PNG map has colours to pick".into()))
            }
            Selector::Class(_) | Selector::Collision => Ok(()),
        }
    }

    pub(super) fn check_property(&self, name: &str) -> Result<(), Cause> {
        if self.subjects().all(|subject| subject.properties.get(name).is_none()) {
            let mut known = Vec::new();
            self.subjects().for_each(|subject| subject.properties.list_names("", &mut known));
            let cause = missing("tile property or object property", name, known);
            return Err(if self.lacks_class_defaults {
                cause.advising(FIND_THE_PROJECT)
            } else {
                cause
            });
        }
        match self.class_that_overrides(name) {
            Some(class) => Err(Cause::Unsupported(format!(
                "some of the class {} turn the property {} off, so the rest seem to inherit it; \
                 {FIND_THE_PROJECT}",
                quoted(class),
                quoted(name),
            ))),
            None => Ok(()),
        }
    }

    /// A warning, if something that lacks a property has a class whose defaults are unknown. Many maps
    /// have classes and no project, so it cannot be an error.
    pub(super) fn doubt_about(&self, property: &str) -> Option<String> {
        // A member of a property that is itself of a class may be a default too.
        let outer = property.split_once('.').map(|(outer, _)| outer);
        let lacking = self.subjects().filter(|it| it.properties.get(property).is_none());
        let sources = lacking.filter_map(|it| {
            let class = Some(it.class).filter(|class| !class.is_empty());
            class.or(outer.filter(|outer| it.properties.get(outer).is_some()))
        });
        let sources: BTreeSet<_> = sources.filter(|_| self.lacks_class_defaults).collect();
        let sources: Vec<_> = sources.into_iter().map(str::to_owned).collect();
        (!sources.is_empty()).then(|| {
            let (property, sources) = (quoted(property), listed(&sources));
            format!(
                "the property {property} is missed if it comes from {sources}; {FIND_THE_PROJECT}"
            )
        })
    }

    /// For each layer, whether it or a group that holds it has this name or path.
    pub(super) fn layers_named(&self, name: &str) -> Vec<bool> {
        // For each layer: whether it is chosen, and what is left of the path below it.
        let mut states: Vec<(bool, Option<&str>)> = Vec::new();
        for layer in &self.layers {
            let (is_inside, path) = layer.group.map_or((false, Some(name)), |group| states[group]);
            let rest = path.and_then(|path| path.strip_prefix(&layer.name));
            let is_chosen = is_inside || layer.name == name || rest == Some("");
            states.push((is_chosen, rest.and_then(|rest| rest.strip_prefix('/'))));
        }
        states.into_iter().map(|(is_chosen, _)| is_chosen).collect()
    }

    fn subjects(&self) -> impl Iterator<Item = Subject<'_>> {
        let tiles = self.tiles.iter().map(|(&(_, id), tile)| Subject::tile(id, tile));
        tiles
            .chain(self.objects.iter().map(Subject::object))
            .chain(self.layers.iter().map(Subject::layer))
    }

    /// A class whose members either lack a flag or set it to false. Tiled saves only what differs
    /// from a class's defaults, so this is how a default of true looks without the project.
    fn class_that_overrides(&self, name: &str) -> Option<&str> {
        // For each class: whether any member lacks the property, has it false, or has it otherwise.
        let mut seen = BTreeMap::<&str, [bool; 3]>::new();
        for subject in
            self.subjects().filter(|it| self.lacks_class_defaults && !it.class.is_empty())
        {
            let case = match subject.properties.get(name) {
                None => 0,
                Some(Value::Bool(false)) => 1,
                Some(_) => 2,
            };
            seen.entry(subject.class).or_default()[case] = true;
        }
        seen.into_iter().find(|&(_, cases)| cases == [true, true, false]).map(|(class, _)| class)
    }

    fn check_layer(&self, name: &str) -> Result<(), Cause> {
        let named =
            self.layers.iter().zip(self.layers_named(name)).filter(|&(_, is_named)| is_named);
        let kinds: Vec<_> = named.map(|(layer, _)| layer.kind).collect();
        if kinds.contains(&LayerKind::Tiles) || kinds.contains(&LayerKind::Objects) {
            return Ok(());
        }
        let known = self.layers.iter().map(|layer| layer.name.clone());
        let cause = missing("tile layer or object layer", name, known);
        Err(match kinds.first() {
            Some(LayerKind::Image) => {
                cause.advising("that is an image layer, and images are not read")
            }
            Some(_) => cause.advising("that group holds no layer of tiles or objects"),
            None => cause,
        })
    }

    /// Lets an id pass that the map defines but does not use, since one rule may serve many maps.
    fn check_id(&self, id: u32) -> Result<(), Cause> {
        let mut used =
            self.layers.iter().flat_map(|layer| &layer.chunks).flat_map(|chunk| &chunk.tiles);
        let is_known = self.id_ranges.iter().any(|range| range.contains(&id))
            || self.tiles.contains_key(&(0, id))
            || used.any(|tile| tile & ID_BITS == id);
        if is_known && id != 0 {
            return Ok(());
        }
        let known = self.id_ranges.iter().map(|range| match (range.start(), range.end()) {
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first} to {last}"),
        });
        Err(Cause::Missing {
            what: "tile id",
            name: id.to_string(),
            known: known.collect(),
            advice: "",
        })
    }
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
