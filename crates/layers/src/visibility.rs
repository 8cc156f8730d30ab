//! What each faction sees and has seen.

mod chart;
mod refresh;
#[cfg(feature = "serde")]
mod saved;
mod sighting;
mod viewer;

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use chart::Chart;
use defilade_grid::{Cell, Field, Grid, Mix, Revision, Terrain, Topology};
use defilade_influence::{Channel, Layer, LayerError, Update};
use defilade_vision::{Sight, SightError, Vision};
pub use sighting::{Knowledge, Sighting};
use viewer::Eyes;
pub use viewer::{Viewer, ViewerId};

use crate::map::sum;
use crate::roster::{Handle, Roster};
use crate::{Faction, Factions, Stance, StockError};

/// Which cells each faction sees or has seen, and for how long, read through [`Sighting`]
/// channels. The layer's own values count the factions that see each cell.
///
/// Edits show after the next update, in which a [`Viewer`] looks again only if it changed or the
/// terrain did within its range. The layer takes 28 bytes a cell for each faction.
///
/// ```
/// use std::time::Duration;
///
/// use defilade_grid::{Grid, Terrain};
/// use defilade_layers::{Faction, Factions, Knowledge, Viewer, Visibility};
/// use defilade_vision::Sight;
///
/// let terrain = Terrain::new(Grid::squares(32, 32)?);
/// let (red, second) = (Faction(0), Duration::from_secs(1));
/// let mut sight = Visibility::new(&terrain, &Factions::new(2)?);
/// let scout = sight.insert(Viewer::new(red, [4, 4], Sight::new(5.0)))?;
/// sight.refresh(&terrain, second)?;
/// sight.move_to(scout, [20, 4])?;
/// sight.refresh(&terrain, second)?;
/// assert_eq!(sight.knowledge(red, [4, 4]), Some(Knowledge::Explored));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Visibility<T: Topology = Grid> {
    topology: T,
    factions: Factions,
    shared_sight: bool,
    /// The layer's age in nanoseconds.
    now: u64,
    /// One for each faction.
    charts: Vec<Chart>,
    ones: Field,
    lookouts: Roster<Lookout>,
    /// The viewers that must look again.
    stale: BTreeSet<Handle>,
    /// Outlooks that are still in the charts, and should not be.
    retired: Vec<Outlook>,
    /// The terrain that the outlooks are right for. `None` makes every viewer look again.
    seen: Option<Revision>,
    vision: Vision,
    flipped: Vec<Cell>,
}

#[derive(Clone)]
struct Lookout {
    faction: Faction,
    cell: Cell,
    eyes: Eyes,
    outlook: Outlook,
}

/// What a viewer has put in the charts, kept since the terrain and the stances may change.
#[derive(Clone, Default)]
struct Outlook {
    /// A bit for each faction whose chart it is in.
    audience: u64,
    cells: Vec<Cell>,
}

impl<T: Topology> Visibility<T> {
    /// A layer in which no faction has seen anything.
    pub fn new(terrain: &Terrain<T>, factions: &Factions) -> Self {
        Self::over(terrain.topology(), factions)
    }

    fn over(topology: &T, factions: &Factions) -> Self {
        Self {
            topology: topology.clone(),
            factions: factions.clone(),
            shared_sight: false,
            now: 0,
            charts: factions.iter().map(|_| Chart::new(topology.frame())).collect(),
            ones: Field::from_fn(topology, |_| 1.0),
            lookouts: Roster::new(),
            stale: BTreeSet::new(),
            retired: Vec::new(),
            seen: None,
            vision: Vision::new(),
            flipped: Vec::new(),
        }
    }

    /// Sets whether a faction's viewers also see for each faction that it is allied to. By default
    /// they do not. Allies do not pass on a third's sight, or what they explored before.
    #[must_use]
    pub fn with_shared_sight(self, shared_sight: bool) -> Self {
        Self { shared_sight, seen: None, ..self }
    }

    /// Adds a viewer.
    ///
    /// # Errors
    /// If its faction is unknown, it is off the map, its sight fails its [`check`](Sight::check),
    /// or it needs lines of sight on a map that is not a grid.
    pub fn insert(&mut self, viewer: Viewer<T::Pos>) -> Result<ViewerId, StockError> {
        let Viewer { faction, at, eyes } = viewer;
        self.check(faction, eyes)?;
        let cell = self.topology.locate(at)?;
        let handle =
            self.lookouts.insert(Lookout { faction, cell, eyes, outlook: Outlook::default() });
        self.stale.insert(handle);
        Ok(ViewerId(handle))
    }

    /// Puts another viewer in the place of one, under the same handle: to turn its cone, say.
    ///
    /// # Errors
    /// If the handle is not good, or as for [`insert`](Self::insert).
    pub fn replace(&mut self, id: ViewerId, viewer: Viewer<T::Pos>) -> Result<(), StockError> {
        self.check(viewer.faction, viewer.eyes)?;
        let new = (viewer.faction, self.topology.locate(viewer.at)?, viewer.eyes);
        let Lookout { faction, cell, eyes, .. } = self.lookouts.get_mut(id.0)?;
        if (*faction, *cell, *eyes) != new {
            (*faction, *cell, *eyes) = new;
            self.stale.insert(id.0);
        }
        Ok(())
    }

    /// Moves a viewer.
    ///
    /// # Errors
    /// If the handle is not good, or the position is off the map.
    pub fn move_to(&mut self, id: ViewerId, at: T::Pos) -> Result<(), StockError> {
        let &Lookout { faction, eyes, .. } = self.lookouts.get(id.0)?;
        self.replace(id, Viewer { faction, at, eyes })
    }

    /// Removes a viewer. What only it saw becomes explored.
    ///
    /// # Errors
    /// If the handle is not good.
    pub fn remove(&mut self, id: ViewerId) -> Result<(), StockError> {
        let outlook = self.lookouts.remove(id.0)?.outlook;
        self.stale.remove(&id.0);
        if !outlook.cells.is_empty() {
            self.retired.push(outlook);
        }
        Ok(())
    }

    /// Takes on new stances. Shared sight follows them after the next update.
    ///
    /// # Errors
    /// If the table has another number of factions.
    pub fn set_factions(&mut self, factions: &Factions) -> Result<(), StockError> {
        if self.factions != *factions {
            self.factions.adopt(factions)?;
            self.seen = None;
        }
        Ok(())
    }

    /// How well a faction knows a position, or `None` off the map or if the faction is unknown.
    pub fn knowledge(&self, faction: Faction, at: T::Pos) -> Option<Knowledge> {
        Some(self.charts.get(faction.index())?.knowledge(self.topology.cell(at)?))
    }

    /// Whether a position is on the map and in a faction's sight.
    pub fn is_visible(&self, faction: Faction, at: T::Pos) -> bool {
        self.knowledge(faction, at) == Some(Knowledge::Visible)
    }

    /// The time since the update in which a position came into sight, or `None` if it is not in
    /// sight.
    pub fn seen_for(&self, faction: Faction, at: T::Pos) -> Option<Duration> {
        self.time_as(Knowledge::Visible, faction, at)
    }

    /// The time since the update in which a position left sight, or `None` if it is in sight or
    /// has never been.
    pub fn unseen_for(&self, faction: Faction, at: T::Pos) -> Option<Duration> {
        self.time_as(Knowledge::Explored, faction, at)
    }

    /// A channel's values as of the last update, or `None` if its faction is unknown.
    pub fn channel(&self, sighting: Sighting) -> Option<Mix<'_>> {
        Some(self.charts.get(sighting.parts().0.index())?.mix(sighting, &self.ones, self.now))
    }

    /// A channel's value at a position, or `None` off the map or if its faction is unknown.
    pub fn get(&self, sighting: Sighting, at: T::Pos) -> Option<f32> {
        Some(self.channel(sighting)?.get(self.topology.cell(at)?))
    }

    /// The layer's table of factions.
    pub fn factions(&self) -> &Factions {
        &self.factions
    }

    /// Whether the viewers of `owner` see for `other`.
    pub(crate) fn shares(&self, owner: Faction, other: Faction) -> bool {
        owner == other
            || (self.shared_sight && self.factions.stance(owner, other) == Some(Stance::Allied))
    }

    fn time_as(&self, state: Knowledge, faction: Faction, at: T::Pos) -> Option<Duration> {
        let (chart, cell) = (self.charts.get(faction.index())?, self.topology.cell(at)?);
        let time = Duration::from_nanos(self.now - chart.since.get(cell));
        (chart.knowledge(cell) == state).then_some(time)
    }

    fn check(&self, faction: Faction, eyes: Eyes) -> Result<(), StockError> {
        self.factions.check(faction)?;
        Ok(match eyes {
            Eyes::Lines(_) if self.topology.as_grid().is_none() => Err(SightError::NotAGrid),
            Eyes::Lines(sight) => sight.check(),
            Eyes::Radar(radius) => Sight::new(radius).check(),
        }?)
    }
}

impl<T: Topology> Layer<T> for Visibility<T> {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        Ok(self.refresh(update.terrain(), update.elapsed())?)
    }

    fn view(&self) -> Mix<'_> {
        sum(self.charts.iter().map(|chart| &chart.visible))
    }

    fn channel(&self, channel: Channel) -> Option<Mix<'_>> {
        self.channel(Sighting::unpack(channel)?)
    }

    fn channel_named(&self, name: &str) -> Option<Channel> {
        Sighting::named(&self.factions, name)
    }

    fn channel_name(&self, channel: Channel) -> Option<String> {
        Sighting::name(&self.factions, channel)
    }
}

impl<T: Topology> fmt::Debug for Visibility<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Visibility")
            .field("viewers", &self.lookouts.iter().len())
            .field("shared_sight", &self.shared_sight)
            .finish_non_exhaustive()
    }
}
