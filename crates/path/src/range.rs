//! The cells in reach within some turns.

mod search;

use std::fmt;

use defilade_grid::{Cell, Grid, Mix, MixRevision, Revision, Terrain, Topology};

use search::{Search, Visit};

use crate::atlas::has_moved_on;
use crate::error::within;
use crate::moves::Moves;
use crate::route::has_changed;
use crate::turns::Clock;
use crate::{Ground, PathError, Turns};

/// The cells that a unit can reach within some [`Turns`], with the soonest route to each.
///
/// Steps are priced as by [`Route::find`](crate::Route::find), so any danger is paid in points. It
/// takes time for the cells in reach, not for the size of the map, and a warm
/// [`rebuild`](Self::rebuild) allocates nothing.
///
/// ```
/// use defilade_grid::{Grid, Kind, Mix, Terrain};
/// use defilade_path::{MoveRange, Turns};
///
/// let terrain = Terrain::new(Grid::new(Kind::Square4, 9, 2)?);
/// let turns = Turns::new([0, 0], 4.0).with_count(2).with_enemies([[2, 1]]);
/// let range = MoveRange::new(&terrain, &turns, Mix::new())?;
///
/// // Passing the enemy ends the first turn.
/// let arrival = range.get([3, 0]).unwrap();
/// assert_eq!((arrival.turn, arrival.points_left), (2, 3.0));
/// assert_eq!(range.route_to([3, 0]).unwrap(), [[0, 0], [1, 0], [2, 0], [3, 0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct MoveRange<T: Topology = Grid> {
    topology: T,
    clock: Clock,
    /// Sorted by cell.
    reached: Vec<Visit>,
    terrain_seen: Option<Revision>,
    danger_seen: MixRevision,
    search: Search,
}

/// The soonest that a unit can be in a cell: in the earliest turn, with the most points left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrival<P = [i32; 2]> {
    /// Where it is.
    pub at: P,
    /// In which turn: 1 is this one. It is 0 for the cell that the unit starts in.
    pub turn: u32,
    /// The points that are left of that turn: 0 in a zone of control or after a minimum move.
    pub points_left: f32,
}

impl<T: Topology> MoveRange<T> {
    /// Finds all that is in reach. Pass `Mix::new()` for no danger.
    ///
    /// # Errors
    /// - [`StartBlocked`](PathError::StartBlocked) if the ground does not let the unit stand where
    ///   it is.
    /// - If a position is off the map, or the points, the width, a weight or a closure's cost is
    ///   out of range.
    /// - If the danger is of another map, or the mover is wide and the map is no grid.
    /// - If a cell is reached only after turns worth 17 billion points.
    pub fn new<'a>(
        ground: &impl Ground<Topology = T>,
        turns: &Turns<T::Pos>,
        danger: impl Into<Mix<'a>>,
    ) -> Result<Self, PathError> {
        let mut range = Self {
            topology: ground.topology().clone(),
            clock: Clock::new(0.0, false),
            reached: Vec::new(),
            terrain_seen: None,
            danger_seen: MixRevision::default(),
            search: Search::default(),
        };
        range.rebuild(ground, turns, danger)?;
        Ok(range)
    }

    /// Makes this the range that [`new`](Self::new) gives, in the memory that it has.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The range is then unchanged.
    pub fn rebuild<'a>(
        &mut self,
        ground: &impl Ground<Topology = T>,
        turns: &Turns<T::Pos>,
        danger: impl Into<Mix<'a>>,
    ) -> Result<(), PathError> {
        let danger = danger.into();
        let moves = Moves::new(ground, turns.mover, &danger)?;
        let clock =
            Clock::new(within("the points of a turn", turns.points, 0.0, 1e9)?, turns.minimum_move);
        let start = ground.topology().locate(turns.from)?;
        self.search.mark(&moves, turns)?;
        let outcome = self.search.run(&moves, start, clock, clock.end_of(turns.count));
        moves.check().and(outcome)?;

        self.reached.clone_from(&self.search.visits);
        self.reached.sort_unstable_by_key(|visit| visit.cell);
        self.topology = ground.topology().clone();
        self.clock = clock;
        self.terrain_seen = ground.as_terrain().map(Terrain::revision);
        self.danger_seen = danger.revision();
        Ok(())
    }

    /// Every cell in reach, with the start, in reading order.
    pub fn arrivals(&self) -> impl ExactSizeIterator<Item = Arrival<T::Pos>> + Clone {
        self.reached.iter().map(|visit| self.arrival(visit))
    }

    /// The positions of those [`arrivals`](Self::arrivals).
    pub fn positions(&self) -> impl ExactSizeIterator<Item = T::Pos> + Clone {
        self.arrivals().map(|arrival| arrival.at)
    }

    /// The arrival at a position, or `None` if it is out of reach.
    pub fn get(&self, at: T::Pos) -> Option<Arrival<T::Pos>> {
        self.visit(self.topology.cell(at)?).map(|visit| self.arrival(visit))
    }

    /// Every position from the start to `to`, with both ends, or `None` if it is out of reach.
    pub fn route_to(&self, to: T::Pos) -> Option<Vec<T::Pos>> {
        let mut route: Vec<_> = self.way_back(to).map(|arrival| arrival.at).collect();
        route.reverse();
        (!route.is_empty()).then_some(route)
    }

    /// The arrivals along that route, from `to` back to the start, with no allocation. There are
    /// none if it is out of reach.
    pub fn way_back(&self, to: T::Pos) -> impl Iterator<Item = Arrival<T::Pos>> + Clone {
        let last = self.topology.cell(to).and_then(|cell| self.visit(cell));
        std::iter::successors(last, |visit| self.visit(visit.from).filter(|_| visit.time > 0))
            .map(|visit| self.arrival(visit))
    }

    /// Whether a cost, toll, portal or danger has changed anywhere since the range was found. One
    /// that was found on other ground or with other danger is stale too.
    pub fn is_stale<'a>(&self, terrain: &Terrain<T>, danger: impl Into<Mix<'a>>) -> bool {
        self.terrain_seen.is_none_or(|seen| has_moved_on(terrain, seen))
            || has_changed(&danger.into(), &self.danger_seen)
    }

    fn visit(&self, cell: Cell) -> Option<&Visit> {
        self.reached.get(self.reached.binary_search_by_key(&cell, |visit| visit.cell).ok()?)
    }

    fn arrival(&self, visit: &Visit) -> Arrival<T::Pos> {
        let (turn, points_left) = self.clock.read(visit.time);
        Arrival { at: self.topology.position(visit.cell), turn, points_left }
    }
}

impl<T: Topology> fmt::Debug for MoveRange<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MoveRange").field("cells", &self.reached.len()).finish_non_exhaustive()
    }
}
