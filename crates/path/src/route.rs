//! A route that was found.

use defilade_grid::{Mix, MixRevision, Revision, Terrain, Topology};

use crate::stale::{has_changed, has_moved_on};
use crate::{Ground, PathError, Request, with_spare_router};

/// A way from a start to a goal, and what it costs.
///
/// Routes are equal when they go the same way for the same cost, whenever they were found.
#[derive(Clone, Debug)]
#[doc(alias = "path")]
pub struct Route<P = [i32; 2]> {
    pub(crate) cells: Vec<P>,
    /// Empty unless the route was smoothed.
    pub(crate) waypoints: Vec<P>,
    /// Empty unless the route was smoothed or is a body's.
    pub(crate) points: Vec<[f32; 2]>,
    pub(crate) totals: Totals,
    pub(crate) partial: bool,
    /// `None` on a closure, and if the search went on across an edit.
    pub(crate) terrain_seen: Option<Revision>,
    /// `None` if danger changed during the search.
    pub(crate) danger_seen: Option<MixRevision>,
}

/// The sums along a route, or along a part of one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    pub(crate) length: f64,
    /// Ground, tolls, portals and turning.
    pub(crate) walking: f64,
    pub(crate) danger: f64,
}

impl Totals {
    pub(crate) fn cost(self) -> f64 {
        self.walking + self.danger
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.length += other.length;
        self.walking += other.walking;
        self.danger += other.danger;
    }
}

impl<P: Copy> Route<P> {
    /// The cheapest route for a walker one cell wide. A [`Router`](crate::Router) has more options,
    /// and does not allocate for each route. This call keeps one for each thread, until that ends.
    ///
    /// A step costs `length × (cost of the cell entered + danger there)`, plus any toll. `danger`
    /// is a field, a view or a [`Mix`], read in place; where it is negative or NaN it counts as 0.
    /// Pass `Mix::new()` for none.
    ///
    /// # Errors
    /// [`StartBlocked`](PathError::StartBlocked), [`GoalBlocked`](PathError::GoalBlocked) or
    /// [`Unreachable`](PathError::Unreachable) if there is no route. The rest are as for
    /// [`Router::find`](crate::Router::find).
    #[doc(alias = "astar", alias = "A*", alias = "find_path", alias = "shortest_path")]
    pub fn find<'a, G: Ground<Topology: Topology<Pos = P>>>(
        ground: &G,
        from: P,
        to: P,
        danger: impl Into<Mix<'a>>,
    ) -> Result<Self, PathError> {
        with_spare_router::<G::Topology, _>(|router| {
            router.find(ground, &Request::new(from, to), danger).cloned()
        })
    }

    pub(crate) fn empty() -> Self {
        Self {
            cells: Vec::new(),
            waypoints: Vec::new(),
            points: Vec::new(),
            totals: Totals::default(),
            partial: false,
            terrain_seen: None,
            danger_seen: None,
        }
    }

    /// Every position on the way, with both ends. Each is one step or portal from the last.
    pub fn positions(&self) -> &[P] {
        &self.cells
    }

    /// The positions to head for in turn, with both ends: the corners of a
    /// [smoothed](Request::with_smoothing) route, or else all the [`positions`](Self::positions).
    pub fn waypoints(&self) -> &[P] {
        if self.waypoints.is_empty() { &self.cells } else { &self.waypoints }
    }

    /// The world points to head for in turn, with both ends, if the mover is a
    /// [body](crate::Mover::with_radius) or the route is [smoothed](Request::with_smoothing).
    /// Otherwise there are none.
    ///
    /// A body that goes straight from each to the next touches no wall. The points go on past a
    /// seam instead of jumping back, so only a portal breaks the line.
    pub fn points(&self) -> &[[f32; 2]] {
        &self.points
    }

    /// Where the route ends.
    pub fn end(&self) -> P {
        self.cells[self.cells.len() - 1]
    }

    /// The whole cost of following the waypoints: ground, tolls, portals, turning and danger.
    pub fn cost(&self) -> f32 {
        self.totals.cost() as f32
    }

    /// The distance along the waypoints, in cells, whatever the ground. A portal has none.
    pub fn length(&self) -> f32 {
        self.totals.length as f32
    }

    /// The part of the [`cost`](Self::cost) that is danger.
    pub fn danger(&self) -> f32 {
        self.totals.danger as f32
    }

    /// Whether the route [stops short](Request::with_partial) of every goal.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// Whether a cost, toll, portal or danger has changed anywhere since the search began, so that
    /// the route may be blocked or no longer the cheapest. A route that was found on other ground
    /// or with other danger is stale too.
    pub fn is_stale<'a, T: Topology<Pos = P>>(
        &self,
        terrain: &Terrain<T>,
        danger: impl Into<Mix<'a>>,
    ) -> bool {
        self.terrain_seen.is_none_or(|seen| has_moved_on(terrain, seen))
            || self.danger_seen.as_ref().is_none_or(|seen| has_changed(&danger.into(), seen))
    }
}

impl<P: PartialEq> PartialEq for Route<P> {
    fn eq(&self, other: &Self) -> bool {
        (&self.cells, &self.waypoints, &self.points, self.totals, self.partial)
            == (&other.cells, &other.waypoints, &other.points, other.totals, other.partial)
    }
}
