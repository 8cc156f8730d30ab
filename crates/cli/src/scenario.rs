//! Reads a scenario file into terrain, layers and questions.

mod budget;
mod factions;
mod layers;
mod map;
mod queries;
mod sources;
mod stock;
mod table;
mod templates;
mod terms;
pub(crate) mod text;
mod values;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

pub(crate) use budget::too_much_memory;
use budget::{Budget, Cost};
use defilade::layers::Factions;
use defilade::prelude::*;
pub(crate) use queries::{Best, Goal, Query, Question, Scope, Scoring};
use sources::Objects;
use table::Table;
use templates::Templates;
use toml::Spanned;
use values::{Placed, Whole};
pub(crate) use values::{Weights, check_on, layer};

use crate::failure::{At, Fault};

/// The game time of one tick.
const TICK: Duration = Duration::from_secs(1);

/// A scenario whose ticks have run.
pub(crate) struct Scenario {
    pub(crate) terrain: Terrain,
    pub(crate) stack: Stack,
    pub(crate) sources: Vec<[i32; 2]>,
    pub(crate) queries: Vec<Query>,
    /// The bytes that its routes may take.
    pub(crate) spare: u64,
}

/// What has been read so far.
struct Builder {
    terrain: Terrain,
    objects: Objects,
    templates: Templates,
    factions: Option<Factions>,
    budget: Budget,
    /// With no ticks, sources are put in place and nothing moves on.
    is_frozen: bool,
    /// By the names of their layers.
    combat_costs: BTreeMap<String, Cost>,
    stack: Stack,
    sources: Vec<[i32; 2]>,
    queries: Vec<Query>,
    /// The index of each `best` query, by name.
    choices: BTreeMap<String, usize>,
}

impl Scenario {
    /// `folder` is where the files that it names are looked for.
    pub(crate) fn load(text: &str, folder: &Path) -> Result<Self, Fault> {
        let parsed = text::parsed_size(text)?;
        let mut root = Table::parse(text)?;
        root.allow_only(&["ticks", "map", "factions", "templates", "layers", "queries"])?;
        let ticks = match root.take::<Spanned<Whole>>("ticks")? {
            None => 1,
            Some(ticks) if ticks.get_ref().0 <= Budget::MAX_TICKS => ticks.get_ref().0,
            Some(ticks) => {
                let cause = format!("ticks: the limit is {}", Budget::MAX_TICKS);
                return Err(cause).at(ticks.offset());
            }
        };
        let ground = root.with_table("map", |table| map::read(table, folder, text))?;
        let map::Ground { terrain, objects } = ground.ok_or("there is no [map] table").at(0)?;
        let mut builder = Builder {
            budget: Budget::new(&terrain, ticks.max(1), parsed).at(0)?,
            stack: Stack::new(&terrain),
            terrain,
            objects: Objects::new(&objects),
            templates: Templates::default(),
            factions: root.with_table("factions", factions::read)?,
            combat_costs: BTreeMap::new(),
            sources: Vec::new(),
            queries: Vec::new(),
            choices: BTreeMap::new(),
            is_frozen: ticks == 0,
        };
        root.for_each_named("templates", |name, table| builder.templates.add(name, table))?;
        root.for_each_named("layers", |name, table| builder.add_layer(name, table))?;
        root.for_each_named("queries", |name, table| builder.add_query(name, table))?;

        let Builder { terrain, mut stack, sources, queries, budget, .. } = builder;
        if ticks == 0 {
            stack.update(&terrain, Duration::ZERO).at(0)?;
        }
        (0..ticks).try_for_each(|_| stack.update(&terrain, TICK)).at(0)?;
        Ok(Self { terrain, stack, sources, queries, spare: budget.spare() })
    }
}
