//! What each faction sees and has seen.

mod edits;
mod faction_view;
mod fliers;
mod refresh;
#[cfg(feature = "serde")]
mod saved;
mod sighting;
mod viewer;
mod viewer_counts;

use std::fmt;
use std::sync::OnceLock;
use std::time::Duration;

use defilade_grid::{Cell, Field, Footprint, Grid, Mix, Revision, Terrain, Topology};
use defilade_influence::{Channel, CloneLayer, Layer, LayerError, Update};
use defilade_vision::{Sight, SightError};
use faction_view::FactionView;
use refresh::Scratch;
pub use sighting::{Knowledge, Sighting};
use viewer::Eyes;
pub use viewer::{Viewer, ViewerId};

use crate::handle_map::{Handle, HandleMap};
use crate::map::sum;
use crate::{Faction, Factions, Stance, StockError};

/// Which cells each faction sees or has seen, and for how long, read through [`Sighting`]
/// channels. The layer's own values count the factions that see each cell.
///
/// Edits show after the next update, in which a [`Viewer`] looks again only if it changed or the
/// terrain did within its range. For each faction the layer takes 13 bytes a cell, and 4 more for
/// each of the explored and time channels that has been read.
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
#[doc(alias("fog of war", "explored", "vision map"))]
pub struct Visibility<T: Topology = Grid> {
    topology: T,
    factions: Factions,
    shared_sight: bool,
    /// The layer's age in nanoseconds.
    now: u64,
    /// One for each faction, as are `reports` and `air`.
    views: Vec<FactionView>,
    reports: Vec<Report>,
    /// The cells in which fliers are in range, once that has been asked since the last edit.
    air: Vec<OnceLock<Vec<u64>>>,
    /// 1 on the map, for the channels that are 1 less another.
    ones: OnceLock<Field>,
    viewers: HandleMap<Record>,
    /// The viewers that must look again, and some that have since been removed.
    stale: Vec<Handle>,
    /// The outlooks of removed viewers, which the views still count.
    retired: Vec<Outlook>,
    /// The terrain that the outlooks are right for. `None` makes every viewer look again.
    seen: Option<Revision>,
    scratch: Scratch,
}

/// A viewer in the layer.
struct Record {
    faction: Faction,
    cell: Cell,
    eyes: Eyes,
    is_stale: bool,
    outlook: Outlook,
}

/// What a viewer has put in the views, kept since the terrain and the stances may change.
#[derive(Clone, Default)]
struct Outlook {
    /// A bit for each faction whose view it is in.
    audience: u64,
    /// It is boxed so that the records stay small, and a new one takes its place without a copy.
    cells: Box<Footprint>,
}

/// What the game says that a faction sees, and the viewer that stands for it once there is any.
#[derive(Clone, Default)]
struct Report {
    viewer: Option<Handle>,
    cells: Footprint,
}

impl Record {
    fn new(faction: Faction, cell: Cell, eyes: Eyes, outlook: Outlook) -> Self {
        Self { faction, cell, eyes, is_stale: false, outlook }
    }
}

impl Clone for Record {
    fn clone(&self) -> Self {
        Self { outlook: self.outlook.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.faction, self.cell, self.eyes) = (source.faction, source.cell, source.eyes);
        (self.is_stale, self.outlook.audience) = (source.is_stale, source.outlook.audience);
        self.outlook.cells.clone_from(&source.outlook.cells);
    }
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
            views: factions.iter().map(|_| FactionView::new(topology.frame())).collect(),
            reports: vec![Report::default(); factions.iter().len()],
            air: vec![OnceLock::new(); factions.iter().len()],
            ones: OnceLock::new(),
            viewers: HandleMap::new(),
            stale: Vec::new(),
            retired: Vec::new(),
            seen: None,
            scratch: Scratch::default(),
        }
    }

    /// Sets whether a faction's viewers also see for each faction that it is allied to. By default
    /// they do not. Allies do not pass on a third's sight, or what they explored before.
    #[must_use]
    pub fn with_shared_sight(mut self, shared_sight: bool) -> Self {
        self.forget_air();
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
        let handle = self.viewers.insert(Record::new(faction, cell, eyes, Outlook::default()));
        self.mark_stale(handle)?;
        Ok(ViewerId(handle))
    }

    /// Puts another viewer in the place of one, under the same handle: to turn its cone, say.
    ///
    /// # Errors
    /// If the handle is not good, or as for [`insert`](Self::insert).
    pub fn replace(&mut self, id: ViewerId, viewer: Viewer<T::Pos>) -> Result<(), StockError> {
        self.check(viewer.faction, viewer.eyes)?;
        let new = (viewer.faction, self.topology.locate(viewer.at)?, viewer.eyes);
        let Record { faction, cell, eyes, .. } = self.viewers.get_mut(id.0)?;
        if (*faction, *cell, *eyes) != new {
            (*faction, *cell, *eyes) = new;
            self.mark_stale(id.0)?;
        }
        Ok(())
    }

    /// Moves a viewer.
    ///
    /// # Errors
    /// If the handle is not good, or the position is off the map.
    #[inline]
    pub fn move_to(&mut self, id: ViewerId, at: T::Pos) -> Result<(), StockError> {
        let record = self.viewers.get_mut(id.0)?;
        let cell = self.topology.locate(at)?;
        if std::mem::replace(&mut record.cell, cell) == cell {
            Ok(())
        } else {
            self.mark_stale(id.0)
        }
    }

    /// Sets what a faction sees by the game's own account, such as the visibility grid that an
    /// engine gives a bot. `is_visible` is asked once for each position, in order.
    ///
    /// The report shows after the next update, and stands until the faction's next. It adds to what
    /// any viewers see, and is shared with allies as their sight is.
    ///
    /// # Errors
    /// If the faction is unknown.
    pub fn report(
        &mut self,
        faction: Faction,
        mut is_visible: impl FnMut(T::Pos) -> bool,
    ) -> Result<(), StockError> {
        let Report { viewer, cells } = &mut self.reports[self.factions.check(faction)?.index()];
        cells.clear();
        self.topology.for_each_cell(|cell| {
            if is_visible(self.topology.position(cell)) {
                cells.push_cell(self.topology.frame(), cell, None);
            }
        });
        if let (None, Some(cell)) = (*viewer, cells.cells().next()) {
            let record = Record::new(faction, cell, Eyes::Reported, Outlook::default());
            *viewer = Some(self.viewers.insert(record));
        }
        let viewer = *viewer;
        viewer.map_or(Ok(()), |handle| self.mark_stale(handle))
    }

    /// Removes a viewer. What only it saw becomes explored.
    ///
    /// # Errors
    /// If the handle is not good.
    pub fn remove(&mut self, id: ViewerId) -> Result<(), StockError> {
        let outlook = self.viewers.remove(id.0)?.outlook;
        self.forget_air();
        // Without this, a game that adds and removes viewers but never updates would leak handles.
        if self.stale.len() > 2 * self.viewers.len() + 64 {
            self.stale.retain(|&handle| self.viewers.get(handle).is_ok());
        }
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
            self.forget_air();
        }
        Ok(())
    }

    /// How well a faction knows a position, or `None` off the map or if the faction is unknown.
    pub fn knowledge(&self, faction: Faction, at: T::Pos) -> Option<Knowledge> {
        Some(self.views.get(faction.index())?.knowledge(self.topology.cell(at)?))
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
        let ones = || self.ones.get_or_init(|| Field::from_fn(&self.topology, |_| 1.0));
        Some(self.views.get(sighting.parts().0.index())?.mix(sighting, ones, self.now))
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

    #[inline]
    fn mark_stale(&mut self, handle: Handle) -> Result<(), StockError> {
        if !std::mem::replace(&mut self.viewers.get_mut(handle)?.is_stale, true) {
            self.stale.push(handle);
        }
        self.forget_air();
        Ok(())
    }

    #[inline]
    fn forget_air(&mut self) {
        self.air.iter_mut().for_each(|cells| _ = cells.take());
    }

    fn time_as(&self, state: Knowledge, faction: Faction, at: T::Pos) -> Option<Duration> {
        let (view, cell) = (self.views.get(faction.index())?, self.topology.cell(at)?);
        let time = Duration::from_nanos(self.now - view.since(cell));
        (view.knowledge(cell) == state).then_some(time)
    }

    fn check(&self, faction: Faction, eyes: Eyes) -> Result<(), StockError> {
        self.factions.check(faction)?;
        Ok(match eyes {
            Eyes::Lines(_) if self.topology.as_grid().is_none() => Err(SightError::NotAGrid),
            Eyes::Lines(sight) => sight.check(),
            Eyes::Radar(radius) => Sight::new(radius).check(),
            Eyes::Reported => Ok(()),
        }?)
    }
}

impl<T: Topology> Layer<T> for Visibility<T> {
    fn update(&mut self, update: &Update<'_, T>) -> Result<(), LayerError> {
        Ok(self.refresh(update.terrain(), update.elapsed())?)
    }

    fn view(&self) -> Mix<'_> {
        sum(self.views.iter().map(|view| &view.visible))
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

    fn as_clone(&self) -> Option<&dyn CloneLayer<T>> {
        Some(self)
    }
}

impl<T: Topology> Clone for Visibility<T> {
    fn clone(&self) -> Self {
        Self {
            topology: self.topology.clone(),
            factions: self.factions.clone(),
            views: self.views.clone(),
            reports: self.reports.clone(),
            air: self.air.clone(),
            ones: self.ones.clone(),
            viewers: self.viewers.clone(),
            stale: self.stale.clone(),
            retired: self.retired.clone(),
            scratch: Scratch::default(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.shared_sight, self.now, self.seen) = (source.shared_sight, source.now, source.seen);
        self.topology.clone_from(&source.topology);
        self.factions.clone_from(&source.factions);
        self.views.clone_from(&source.views);
        self.reports.clone_from(&source.reports);
        self.air.clone_from(&source.air);
        if self.ones.get().map(Field::revision) != source.ones.get().map(Field::revision) {
            self.ones.clone_from(&source.ones);
        }
        self.viewers.clone_from(&source.viewers);
        self.stale.clone_from(&source.stale);
        self.retired.clone_from(&source.retired);
    }
}

impl<T: Topology> fmt::Debug for Visibility<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Visibility")
            .field("viewers", &self.viewers.len())
            .field("shared_sight", &self.shared_sight)
            .finish_non_exhaustive()
    }
}
