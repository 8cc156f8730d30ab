//! Reads the text of the rules into a terrain, a stack of layers, kinds of unit and questions.
//!
//! Each table is read in the order of the file, and charged to a [`Budget`] before its work is done.

mod areas;
mod army;
mod budget;
mod building;
mod edges;
mod editor;
mod factions;
mod fighting;
mod game;
mod layers;
mod map;
mod names;
mod prepared;
mod queries;
mod ready;
mod roles;
mod routes;
mod rows;
#[cfg(feature = "save")]
mod saved_scene;
mod scores;
mod sight;
mod stock;
pub(crate) mod table;
mod templates;
mod terms;
mod terrain;
mod tiles;
mod turn_threat;
mod units;
mod values;
mod words;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) use budget::too_much_memory;
use budget::{Budget, Cost, Tally};
use defilade::army::Buildable;
use defilade::layers::{Combat, Faction, Fog};
use defilade::prelude::*;
use hashbrown::HashMap;
use map::{Objects, Scene};
pub(crate) use names::Names;
pub(crate) use prepared::{class_names, lone_query};
#[cfg(feature = "save")]
pub(crate) use saved_scene::SavedScene;
use table::Table;
use templates::Templates;
use toml::Spanned;
pub(crate) use units::{StandIn, UnitKind};
use values::{Placed, Position, Whole};

use crate::error::{At, Fault};
use crate::question::Query;
use crate::role::{Host, Placement, Role};
use crate::{Coordinates, Rules};

/// Where a board's terrain comes from.
pub(crate) enum Ground {
    Game(Terrain),
    File,
    /// The file's map, or this terrain if the map still has this [signature](MapRule::signature).
    FileUnless(u64, Terrain),
    /// This terrain, with all else that a save kept of the file's map.
    #[cfg(feature = "save")]
    Saved(Terrain, Box<SavedScene>),
}

/// All that the rules say, with every name looked up. It never changes, so clones share it.
pub(crate) struct Compiled {
    pub(crate) source: Rules,
    pub(crate) ticks: usize,
    /// `None` if the terrain is the game's.
    pub(crate) map: Option<MapRule>,
    pub(crate) coordinates: Coordinates,
    /// The map's objects, which a save needs to read the rules again without the map's file.
    #[cfg_attr(not(feature = "save"), allow(dead_code))]
    objects: Objects,
    /// `None` if all open ground may be built on.
    pub(crate) buildable: Option<Buildable>,
    pub(crate) names: Names,
    pub(crate) layers: Vec<LayerRule>,
    /// Each diffusion layer that steps in every update, with its blend.
    pub(crate) blends: Vec<(Host, f32)>,
    /// Each fog layer, with the combat layer that it watches.
    pub(crate) fogs: Vec<(LayerId<Fog>, LayerId<Combat>)>,
    pub(crate) sources: Vec<[i32; 2]>,
    /// The sources that [act](Role::act) before each update.
    pub(crate) recurring: Vec<(Role, Placement)>,
    pub(crate) kinds: Vec<UnitKind>,
    pub(crate) index_of_kind: HashMap<String, usize>,
    pub(crate) stand_ins: Vec<StandIn>,
    /// The most ticks in which one of the stand-ins moves, counting the first.
    pub(crate) longest_track: usize,
    pub(crate) queries: Vec<Query>,
    pub(crate) index_of_query: HashMap<String, usize>,
    /// The bytes that the routes of one run may take.
    pub(crate) spare_bytes: u64,
}

pub(crate) struct MapRule {
    /// A hash of the `[map]` table and of its files.
    pub(crate) signature: u64,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct LayerRule {
    pub(crate) name: String,
    pub(crate) handle: LayerRef,
    pub(crate) host: Option<Host>,
    pub(crate) period: Duration,
    /// A hash of its table and of all that the table names. A reload keeps the layer if this stays.
    pub(crate) signature: u64,
}

/// What has been read so far.
struct Builder<'a> {
    rules: Compiled,
    terrain: Terrain,
    stack: Stack,
    /// The stack that is being reloaded, whose layers keep their slots.
    earlier: Option<&'a Stack>,
    next_slot: u32,
    /// What the layer being made adds to [`Compiled::blends`] or [`Compiled::fogs`], once it has a
    /// handle.
    last_blend: Option<f32>,
    last_combat: Option<LayerId<Combat>>,
    /// The longest radius over which any layer spreads a death.
    widest_death: f32,
    /// How many sources, and roles of units, have been counted.
    placed: usize,
    objects: Objects,
    templates: Templates,
    budget: Budget,
    /// One for each field of stamped sources: by layer, faction, class and targets.
    tallies: HashMap<(LayerRef, Option<Faction>, Class, u8), Tally>,
    /// What the sources of each layer cost, as a fog layer may come to copy them.
    source_costs: HashMap<LayerRef, Cost>,
    /// The index of each stand-in, by name.
    stand_ins: BTreeMap<String, usize>,
    /// The index of each query that chooses cells, by name.
    choices: BTreeMap<String, usize>,
}

const TABLES: [&str; 11] = [
    "ticks",
    "map",
    "classes",
    "attributes",
    "factions",
    "templates",
    "layers",
    "kinds",
    "units",
    "queries",
    "game",
];

pub(crate) fn read(
    source: &Rules,
    ground: Ground,
    earlier: Option<&Stack>,
) -> Result<(Compiled, Terrain, Stack), Fault> {
    let parsed_bytes = budget::parsed_size(source.text())?;
    let mut root = Table::parse(source.text())?;
    root.allow_only(&[&TABLES])?;
    let ticks = read_ticks(&mut root)?;
    let mut names = Names::with_classes(root.take("classes")?)?;
    let (Scene { terrain, coordinates, objects, buildable }, map) = match ground {
        Ground::Game(terrain) => (Scene::of(terrain), None),
        #[cfg(feature = "save")]
        Ground::Saved(terrain, saved) => saved.restore(terrain).at(0)?,
        Ground::File | Ground::FileUnless(..) => {
            let loaded = root.with_table("map", |table| map::read(table, source, &names))?;
            let (mut scene, map) = loaded.ok_or("there is no [map] table").at(0)?;
            if let Ground::FileUnless(signature, edited) = ground
                && signature == map.signature
            {
                scene.terrain = edited;
            }
            (scene, Some(map))
        }
    };
    let (has_scene, ticks) = (map.is_some(), if map.is_some() { ticks } else { 0 });
    let budget = Budget::new(&terrain, ticks.max(1), parsed_bytes).at(0)?;
    let budget = if source.is_interactive { budget.interactive().at(0)? } else { budget };
    names.factions = root.with_table("factions", factions::read)?;
    let slots = earlier.into_iter().flat_map(Stack::entries).map(|entry| entry.slot() + 1);
    let stack =
        Stack::from_entries(&terrain, earlier.map_or(Duration::ZERO, Stack::now), []).at(0)?;
    let rules =
        Compiled { buildable, ..Compiled::new(source.clone(), ticks, map, coordinates, names) };
    let mut builder = Builder {
        earlier,
        next_slot: slots.max().unwrap_or(0),
        objects,
        ..Builder::new(rules, terrain, stack, budget)
    };
    root.for_each_named("templates", |name, table| {
        builder.templates.add(name, table, &builder.rules.names)
    })?;
    root.for_each_named("layers", |name, table| builder.add_layer(name, table))?;
    let attributes = fighting::Attributes::read(&mut root)?;
    root.for_each_named("kinds", |name, table| builder.add_kind(name, table, &attributes))?;
    if has_scene {
        root.for_each_named("units", |name, table| builder.add_stand_in(name, table))?;
    }
    root.for_each_named("queries", |name, table| builder.add_query(name, table))?;
    builder.rules.spare_bytes = builder.budget.spare();
    builder.rules.objects = builder.objects;
    Ok((builder.rules, builder.terrain, builder.stack))
}

/// The `file` of the `[map]` table, whatever else may be wrong.
pub(crate) fn map_file(text: &str) -> Option<PathBuf> {
    budget::parsed_size(text).ok()?;
    Table::parse(text).ok()?.with_table("map", |mut map| map.need("file")).ok()?
}

fn read_ticks(root: &mut Table) -> Result<usize, Fault> {
    match root.take::<Spanned<Whole>>("ticks")? {
        None => Ok(1),
        Some(ticks) if ticks.get_ref().0 <= Budget::MAX_TICKS => Ok(ticks.get_ref().0),
        Some(ticks) => Err(format!("ticks: the limit is {}", Budget::MAX_TICKS)).at(ticks.offset()),
    }
}

impl Compiled {
    fn new(
        source: Rules,
        ticks: usize,
        map: Option<MapRule>,
        coordinates: Coordinates,
        names: Names,
    ) -> Self {
        Self {
            source,
            ticks,
            map,
            coordinates,
            names,
            objects: Objects::default(),
            buildable: None,
            layers: Vec::new(),
            blends: Vec::new(),
            fogs: Vec::new(),
            sources: Vec::new(),
            recurring: Vec::new(),
            kinds: Vec::new(),
            index_of_kind: HashMap::new(),
            stand_ins: Vec::new(),
            longest_track: 1,
            queries: Vec::new(),
            index_of_query: HashMap::new(),
            spare_bytes: 0,
        }
    }
}

impl Builder<'_> {
    fn new(rules: Compiled, terrain: Terrain, stack: Stack, budget: Budget) -> Self {
        Self {
            rules,
            terrain,
            stack,
            earlier: None,
            next_slot: 0,
            last_blend: None,
            last_combat: None,
            widest_death: 0.0,
            placed: 0,
            objects: Objects::default(),
            templates: Templates::default(),
            budget,
            tallies: HashMap::new(),
            source_costs: HashMap::new(),
            stand_ins: BTreeMap::new(),
            choices: BTreeMap::new(),
        }
    }

    fn locate(&self, position: &Spanned<Position>) -> Result<[i32; 2], Fault> {
        values::locate(&self.rules.coordinates, position)
    }

    /// The position under a key, if there is one.
    fn position(&self, table: &mut Table, key: &str) -> Result<Option<[i32; 2]>, Fault> {
        table.get(key)?.map(|position| self.locate(&position)).transpose()
    }

    /// The list of positions under a key, if there is one.
    fn positions(&self, table: &mut Table, key: &str) -> Result<Option<Vec<[i32; 2]>>, Fault> {
        let list = table.get::<Vec<Spanned<Position>>>(key)?;
        list.map(|list| list.iter().map(|position| self.locate(position)).collect()).transpose()
    }
}
