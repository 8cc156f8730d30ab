//! Saves and loads a whole board.
//!
//! It is an ordinary save of the terrain and the stack, whose game state is a [`SavedBoard`]: the
//! text of the rules, and the units with their handles. Loading reads the rules again, with each
//! layer in its saved slot, and then puts the saved layers in the place of the new ones.

use std::any::Any;
use std::path::Path;

use defilade::influence::Entry;
use defilade::layers::{AssetId, DepositId, OccupantId, UnitId, ViewerId};
use defilade::prelude::*;
use defilade::save::{Format, SaveError};
use serde::{Deserialize, Serialize};

use super::{Board, Tracked};
use crate::error::Unplaced;
use crate::read::{Ground, SavedScene};
use crate::role::{Handle, Host, Role};
use crate::unit::Location;
use crate::{Rules, Unit};

/// Tells a board from any other game's state. A new form gets a new tag.
const TAG: [u8; 8] = *b"board 1\0";

/// Saves depend on this form, and on those of its parts.
#[derive(Serialize, Deserialize)]
struct SavedBoard {
    tag: [u8; 8],
    path: String,
    text: String,
    /// `None` if the terrain is the game's.
    scene: Option<SavedScene>,
    units: Vec<SavedUnit>,
    are_stand_ins: bool,
    is_started: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedUnit {
    id: u64,
    kind: String,
    faction: Option<String>,
    at: [i32; 2],
    point: Option<[f32; 2]>,
    strength: f32,
    facing: f32,
    velocity: [f32; 2],
    /// One for each role of its kind, which says the layer.
    handles: Vec<SavedHandle>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum SavedHandle {
    Events,
    Source(SourceId),
    Unit(UnitId),
    Viewer(ViewerId),
    Asset(AssetId),
    Deposit(DepositId),
    Occupant(OccupantId),
}

impl Board {
    /// Writes the rules, terrain, layers, units and clock to a file, which is replaced all at once.
    ///
    /// # Errors
    /// As for [`Format::save`]. A board with layers of yours needs
    /// [`to_bytes_with`](Self::to_bytes_with).
    #[doc(alias = "serialize")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        Format::new().save(path, &self.terrain, &self.stack, &self.saved())
    }

    /// Reads what [`save`](Self::save) wrote. The board goes on exactly as if it had never been
    /// saved, and needs neither the rules' file nor the map's.
    ///
    /// # Errors
    /// As for [`Format::load`], or if the save is not of a board.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, SaveError> {
        Self::from_saved(Format::new().load(path)?, |rules| rules)
    }

    /// What [`save`](Self::save) writes.
    ///
    /// # Errors
    /// As for [`Format::to_bytes`].
    pub fn to_bytes(&self) -> Result<Vec<u8>, SaveError> {
        self.to_bytes_with(&Format::new())
    }

    /// Like [`open`](Self::open), from bytes.
    ///
    /// # Errors
    /// As for [`Format::from_bytes`], or if the save is not of a board.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        Self::from_bytes_with(bytes, &Format::new(), |rules| rules)
    }

    /// Like [`to_bytes`](Self::to_bytes), in a format that knows your layers or has a memory limit.
    ///
    /// # Errors
    /// As for [`Format::to_bytes`].
    pub fn to_bytes_with(&self, format: &Format) -> Result<Vec<u8>, SaveError> {
        format.to_bytes(&self.terrain, &self.stack, &self.saved())
    }

    /// Like [`from_bytes`](Self::from_bytes), in such a format. `with_layers` is given the saved
    /// rules, to call [`Rules::with_layer`] for each kind of yours.
    ///
    /// # Errors
    /// As for [`from_bytes`](Self::from_bytes).
    pub fn from_bytes_with(
        bytes: &[u8],
        format: &Format,
        with_layers: impl FnOnce(Rules) -> Rules,
    ) -> Result<Self, SaveError> {
        Self::from_saved(format.from_bytes(bytes)?, with_layers)
    }

    fn saved(&self) -> SavedBoard {
        let units = self.units().zip(&self.units.all).map(|(unit, tracked)| SavedUnit {
            id: unit.id,
            kind: unit.kind.into(),
            faction: unit.faction.map(String::from),
            at: tracked.state.placement.at,
            point: unit.point(),
            strength: unit.strength,
            facing: unit.facing,
            velocity: unit.velocity,
            handles: tracked.handles.iter().map(SavedHandle::of).collect(),
        });
        SavedBoard {
            tag: TAG,
            path: self.rules().path().to_string_lossy().into(),
            text: self.rules().text().into(),
            scene: SavedScene::of(&self.rules),
            units: units.collect(),
            are_stand_ins: self.units.are_stand_ins,
            is_started: self.is_started,
        }
    }

    fn from_saved(
        (terrain, stack, saved): (Terrain, Stack, SavedBoard),
        with_layers: impl FnOnce(Rules) -> Rules,
    ) -> Result<Self, SaveError> {
        let rules = with_layers(Rules::new(&saved.path, &saved.text));
        Self::assemble(&rules, terrain, stack, saved).map_err(|cause| SaveError::Contents {
            part: "the board".into(),
            cause: cause.to_string(),
        })
    }

    fn assemble(
        rules: &Rules,
        terrain: Terrain,
        stack: Stack,
        saved: SavedBoard,
    ) -> Unplaced<Self> {
        if saved.tag != TAG {
            return Err("the save holds another game's state".into());
        }
        let read_on = |terrain| {
            let ground = match saved.scene.clone() {
                Some(scene) => Ground::Saved(terrain, Box::new(scene)),
                None => Ground::Game(terrain),
            };
            Self::build(rules, ground, Some(&stack))
        };
        // The game's edits may have made the rules unreadable, as when a wall now stands on a unit
        // of a `turn-threat` layer. The new layers are dropped anyway, so open ground serves then.
        let fresh =
            read_on(terrain.clone()).or_else(|_| read_on(Terrain::new(terrain.grid().clone())))?;
        if !fresh.stack.entries().iter().map(identity).eq(stack.entries().iter().map(identity)) {
            return Err("its layers are not those of its rules".into());
        }
        let mut board = Self { terrain, stack, is_started: saved.is_started, ..fresh };
        board.units.are_stand_ins = saved.are_stand_ins;
        for unit in &saved.units {
            let tracked = board.tracked(unit).map_err(|it| format!("unit {}: {it}", unit.id))?;
            board.units.push(tracked);
        }
        Ok(board)
    }

    fn tracked(&self, saved: &SavedUnit) -> Unplaced<Tracked> {
        let &SavedUnit { id, at, point, strength, facing, velocity, .. } = saved;
        if self.units.get(id).is_some() {
            return Err("it is listed twice".into());
        }
        let (kind, faction) = (saved.kind.as_str(), saved.faction.as_deref());
        let location = point.map_or(Location::Center(at), Location::Point);
        let unit = Unit { id, kind, faction, location, strength, facing, velocity };
        let state = self.check(&unit, None)?;
        let roles = &self.rules.kinds[state.kind].roles;
        let handles = roles.iter().zip(&saved.handles).map(|(role, handle)| handle.in_role(role));
        let handles = handles.collect::<Option<_>>().filter(|_| roles.len() == saved.handles.len());
        Ok(Tracked { state, handles: handles.ok_or("its handles are not those of its kind")? })
    }
}

/// All that a handle to a layer depends on.
fn identity(entry: &Entry) -> impl PartialEq {
    (entry.name().to_owned(), entry.slot(), (entry.layer() as &dyn Any).type_id())
}

impl SavedHandle {
    fn of(handle: &Handle) -> Self {
        match *handle {
            Handle::Events(_) => Self::Events,
            Handle::Influence(_, it)
            | Handle::Diffusion(_, it)
            | Handle::CoarseInfluence(_, it)
            | Handle::CoarseDiffusion(_, it) => Self::Source(it),
            Handle::Combat(_, it) => Self::Unit(it),
            Handle::Visibility(_, it) => Self::Viewer(it),
            Handle::Assets(_, it) => Self::Asset(it),
            Handle::Resources(_, it) => Self::Deposit(it),
            Handle::Occupancy(_, it) => Self::Occupant(it),
        }
    }

    /// `None` if the role is in another kind of layer.
    fn in_role(self, role: &Role) -> Option<Handle> {
        Some(match (role.host, self) {
            (Host::BodyCount(_) | Host::Sound(_) | Host::Search(_), Self::Events) => {
                Handle::Events(role.layer)
            }
            (Host::Influence(id), Self::Source(it)) => Handle::Influence(id, it),
            (Host::Diffusion(id), Self::Source(it)) => Handle::Diffusion(id, it),
            (Host::CoarseInfluence(id), Self::Source(it)) => Handle::CoarseInfluence(id, it),
            (Host::CoarseDiffusion(id), Self::Source(it)) => Handle::CoarseDiffusion(id, it),
            (Host::Combat(id), Self::Unit(it)) => Handle::Combat(id, it),
            (Host::Visibility(id), Self::Viewer(it)) => Handle::Visibility(id, it),
            (Host::Assets(id), Self::Asset(it)) => Handle::Assets(id, it),
            (Host::Resources(id), Self::Deposit(it)) => Handle::Resources(id, it),
            (Host::Occupancy(id), Self::Occupant(it)) => Handle::Occupancy(id, it),
            _ => return None,
        })
    }
}
