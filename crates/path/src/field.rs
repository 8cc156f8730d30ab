//! Distance and flow fields.

mod front;
mod goals;
mod repair;
mod spread;
mod steer;
mod surface;
mod wave;

use std::fmt;

use defilade_grid::{Field, Grid, Mix, MixRevision, Revision, Terrain, Topology};

pub use goals::Goals;
use goals::Starts;
use spread::Sheet;

use crate::atlas::has_moved_on;
use crate::cost::{LIMIT, UNIT, Units};
use crate::moves::Moves;
use crate::route::has_changed;
use crate::{Ground, PathError};

/// Totals stop here, and start no lower than its negative. So a move whose price was cut short at
/// [`LIMIT`] always reaches it.
const CEILING: Units = LIMIT / 2;
/// The total of an open cell that has no way to a goal.
const NO_WAY: Units = LIMIT;
/// The total of a blocked cell. Nothing is less, so no search needs to test for walls.
const BLOCKED: Units = -LIMIT;

/// The cost from every cell to its nearest goal, and the step that leads there.
///
/// One field steers any number of movers. Steps are priced as by [`Route::find`](crate::Route::find),
/// in the direction of travel. Reading needs neither the terrain nor the danger, and allocates
/// nothing; a warm [`update`](Self::update) or [`rebuild`](Self::rebuild) allocates nothing either.
///
/// ```
/// use defilade_grid::{Grid, Kind, Mix, Terrain, Tile};
/// use defilade_path::{FlowField, Goals};
///
/// let mut terrain = Terrain::new(Grid::new(Kind::Square4, 9, 9)?);
/// let mut field = FlowField::new(&terrain, &Goals::new([[8, 4]]), Mix::new())?;
/// assert_eq!(field.distance([0, 4]), Some(8.0));
/// assert_eq!(field.direction([0.5, 4.5]), Some([1.0, 0.0]));
///
/// terrain.set([1, 4], Tile::WALL)?;
/// field.update(&terrain, Mix::new())?;
/// assert_eq!(field.distance([0, 4]), Some(10.0));
/// assert_eq!(field.next([0, 4]), Some([0, 5]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct FlowField<T: Topology = Grid> {
    topology: T,
    goals: Goals<T::Pos>,
    starts: Starts,
    sheet: Sheet,
    /// For a flee field, the walking distance to the threats.
    threats: Option<Box<Sheet>>,
    terrain_seen: Option<Revision>,
    danger_seen: MixRevision,
}

impl<T: Topology> FlowField<T> {
    /// The field that leads to `goals`. Pass `Mix::new()` for no danger.
    ///
    /// # Errors
    /// - If a goal is off the map, or a start value, width, weight or closure's cost is out of
    ///   range.
    /// - If the danger is of another map, or the mover is wide and the map is no grid.
    pub fn new<'a>(
        ground: &impl Ground<Topology = T>,
        goals: &Goals<T::Pos>,
        danger: impl Into<Mix<'a>>,
    ) -> Result<Self, PathError> {
        let mut field = Self {
            topology: ground.topology().clone(),
            goals: Goals::new([]),
            starts: Starts::default(),
            sheet: Sheet::default(),
            threats: None,
            terrain_seen: None,
            danger_seen: MixRevision::default(),
        };
        field.rebuild(ground, goals, danger)?;
        Ok(field)
    }

    /// Makes this the field that [`new`](Self::new) gives, in the memory that it has. It is the way
    /// to move the goals.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The field is then unchanged.
    pub fn rebuild<'a>(
        &mut self,
        ground: &impl Ground<Topology = T>,
        goals: &Goals<T::Pos>,
        danger: impl Into<Mix<'a>>,
    ) -> Result<(), PathError> {
        let danger = danger.into();
        let moves = Moves::new(ground, goals.mover, &danger)?;
        goals.check(&moves)?;
        self.goals.copy_from(goals);
        self.refresh(&moves, &danger, None)
    }

    /// Catches up with edits to the terrain and changes to the danger. Every distance and step is
    /// then that of a new field, bit for bit.
    ///
    /// It takes time for the cells whose distance changes. The whole field is built again if that
    /// is much of it, or if the changes are not known: on a closure or another terrain, with other
    /// danger or weights, or when a log no longer reaches back to the last update.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The field is then unchanged.
    pub fn update<'a>(
        &mut self,
        ground: &impl Ground<Topology = T>,
        danger: impl Into<Mix<'a>>,
    ) -> Result<(), PathError> {
        let danger = danger.into();
        let moves = Moves::new(ground, self.goals.mover, &danger)?;
        let seen = ground.as_terrain().zip(self.terrain_seen);
        let seen = seen.filter(|(terrain, seen)| terrain.edits_since(*seen).is_some());
        if seen.is_none() {
            self.goals.check(&moves)?;
        }
        self.refresh(&moves, &danger, seen)
    }

    /// Whether a cost, toll, portal or danger has changed anywhere since the last update. A field
    /// that was built on other ground or with other danger is stale too.
    pub fn is_stale<'a>(&self, terrain: &Terrain<T>, danger: impl Into<Mix<'a>>) -> bool {
        self.terrain_seen.is_none_or(|seen| has_moved_on(terrain, seen))
            || has_changed(&danger.into(), &self.danger_seen)
    }

    /// The least that it costs to go from a position to a goal, with that goal's start value.
    ///
    /// `None` if there is no way, or the position is blocked or off the map. A cost of 2³³ (about
    /// 8.6 billion) or more is past counting: it reads as infinity, and has no next step.
    #[inline]
    pub fn distance(&self, at: T::Pos) -> Option<f32> {
        match self.sheet.totals[self.topology.cell(at)?.index()] {
            NO_WAY | BLOCKED => None,
            CEILING => Some(f32::INFINITY),
            total => Some(total as f32 / UNIT),
        }
    }

    /// A copy of every [`distance`](Self::distance), to draw or to use in a recipe, with
    /// `no_way` in the cells that have none.
    pub fn to_field(&self, no_way: f32) -> Field {
        Field::from_fn(&self.topology, |at| self.distance(at).unwrap_or(no_way))
    }

    /// Repairs what has changed since `seen`, or builds everything. The goals have been checked.
    fn refresh<G: Ground<Topology = T>>(
        &mut self,
        moves: &Moves<'_, G>,
        danger: &Mix<'_>,
        seen: Option<(&Terrain<T>, Revision)>,
    ) -> Result<(), PathError> {
        if seen.is_none() {
            self.topology = moves.topology().clone();
            self.starts.read(&self.goals, &self.topology);
        }
        let edits = seen.and_then(|(terrain, seen)| terrain.edits_since(seen));
        let mut edited = edits.map(|edits| edits.filter(|e| e.movement).map(|edit| edit.cell));
        let (mut starts, mut restarted) = (self.starts.listed(), &[][..]);

        if let Some(boldness) = self.goals.boldness {
            let (threats, calm) = (self.threats.get_or_insert_default(), Mix::new());
            let walks = Moves::new(moves.ground, moves.mover, &calm)?;
            let repair = |cells| threats.repair(&walks, &calm, starts, cells, [].into_iter(), &[]);
            if edited.clone().and_then(repair).is_none() {
                threats.build(&walks, &calm, starts);
                edited = None;
            }
            (starts, restarted) =
                (goals::Source::Flight(&threats.totals, boldness), &threats.touched);
        }

        let repaired =
            edited.zip(danger.changes_since(&self.danger_seen)).and_then(|(cells, patches)| {
                self.sheet.repair(moves, danger, starts, cells, patches, restarted)
            });
        if repaired.is_none() {
            self.sheet.build(moves, danger, starts);
        }
        self.terrain_seen = moves.ground.as_terrain().map(Terrain::revision);
        self.danger_seen = danger.revision();
        Ok(())
    }
}

impl<T: Topology> fmt::Debug for FlowField<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowField").field("goals", &self.goals).finish_non_exhaustive()
    }
}
