//! The reusable context for routes.

use std::fmt;

use defilade_grid::{Frame, Mix, Topology};

use crate::mover_table::MoverTables;
use crate::moves::Moves;
use crate::request::Options;
use crate::search::{Search, Status};
use crate::stale::{has_changed, has_moved_on};
use crate::{Atlas, Ground, PathError, Request, Route};

/// After this many restarts for edits, a search goes on across them, so that it cannot starve.
const MOST_RESTARTS: u32 = 2;

/// Reusable scratch for finding routes, one at a time, on any map whose positions are `P`.
///
/// Once warm it allocates nothing, and a route takes time for the cells that it explores, not for
/// the size of the map. No answer depends on what it was asked before.
///
/// It keeps what it has worked out about the last eight wide movers and bodies on one terrain, so
/// their first routes over some ground take longer than later ones.
///
/// ```
/// use defilade_grid::{Grid, Mix, Terrain};
/// use defilade_path::{Progress, Request, Router};
///
/// let terrain = Terrain::new(Grid::squares(256, 256)?);
/// let mut router = Router::new();
/// assert_eq!(router.find(&terrain, &Request::new([0, 0], [9, 0]), Mix::new())?.cost(), 9.0);
///
/// // A long search, at 100 expansions a frame.
/// router.start(&Request::new([0, 0], [255, 0]));
/// let route = loop {
///     if let Progress::Found(route) = router.resume(&terrain, Mix::new(), 100)? {
///         break route;
///     }
/// };
/// assert_eq!(route.cost(), 255.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[doc(alias = "astar", alias = "A*", alias = "JPS", alias = "pathfinder", alias = "pathfinding")]
pub struct Router<P = [i32; 2]> {
    stage: Stage,
    /// The start, then the goals.
    ends: Vec<P>,
    options: Options,
    restarts: u32,
    search: Search,
    tables: MoverTables,
    route: Route<P>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Idle,
    Asked,
    Searching(Setting),
}

/// What the state of a search is good for.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Setting {
    frame: Frame,
    has_terrain: bool,
    has_atlas: bool,
    has_mover_table: bool,
}

/// How far a search that spans frames has come.
#[derive(Debug, PartialEq)]
#[must_use]
pub enum Progress<'a, P = [i32; 2]> {
    /// The budget is spent. It says nothing of whether there is a route.
    Pending,
    /// The search is over.
    Found(&'a Route<P>),
}

impl<P: Copy> Router<P> {
    /// Empty scratch. It grows to fit the map on first use.
    pub fn new() -> Self {
        Self {
            stage: Stage::Idle,
            ends: Vec::new(),
            options: Options::default(),
            restarts: 0,
            search: Search::default(),
            tables: MoverTables::default(),
            route: Route::empty(),
        }
    }

    /// The cheapest route that meets a request, priced as by [`Route::find`]. Clone it to keep it.
    /// Any search under way is dropped.
    ///
    /// # Errors
    /// - [`StartBlocked`](PathError::StartBlocked), [`GoalBlocked`](PathError::GoalBlocked) or
    ///   [`Unreachable`](PathError::Unreachable) if there is no route.
    /// - If an end is off the map, or an option, a weight or a closure's cost is out of range.
    /// - If the danger is of another map, or the [`Atlas`] is behind its terrain.
    /// - If the search passes a total of 17 billion.
    pub fn find<'a, G: Ground<Topology: Topology<Pos = P>>>(
        &mut self,
        ground: &G,
        request: &Request<P>,
        danger: impl Into<Mix<'a>>,
    ) -> Result<&Route<P>, PathError> {
        self.find_among(ground, request, [], danger)
    }

    /// [`find`](Self::find), with more goals than the request's own, and no allocation for them.
    ///
    /// It is for Defilade's own crates, and may change in any release.
    #[doc(hidden)]
    pub fn find_among<'a, G: Ground<Topology: Topology<Pos = P>>>(
        &mut self,
        ground: &G,
        request: &Request<P>,
        more_goals: impl IntoIterator<Item = P>,
        danger: impl Into<Mix<'a>>,
    ) -> Result<&Route<P>, PathError> {
        self.start(request);
        self.ends.extend(more_goals);
        let danger = danger.into();
        while !self.advance(ground, &danger, usize::MAX)? {}
        Ok(&self.route)
    }

    /// Sets up a search for [`resume`](Self::resume) to carry out, dropping any that is under way.
    pub fn start(&mut self, request: &Request<P>) {
        self.ends.clear();
        self.ends.push(request.from);
        self.ends.extend_from_slice(&request.goals);
        self.options = request.options;
        (self.search.expanded, self.restarts) = (0, 0);
        self.stage = Stage::Asked;
    }

    /// Goes on with the search for at most `budget` expansions.
    ///
    /// If nothing changes between calls, the route is the one that [`find`](Self::find) gives. An
    /// edit to the terrain's costs starts the search again, the first two times. After that the
    /// search goes on across edits, and starts again only if they have blocked its route.
    ///
    /// A route that was found across edits or a change of danger is legal, but may not be the
    /// cheapest, and reads as [stale](Route::is_stale). It is held to a ceiling only as danger
    /// stood when each cell was reached. Edits behind a closure cannot be seen, so start again
    /// after one.
    ///
    /// # Errors
    /// As for [`find`](Self::find), and if no search is under way. Bad danger or a stale atlas
    /// leaves the search as it was; a route or any other error ends it.
    pub fn resume<'a, G: Ground<Topology: Topology<Pos = P>>>(
        &mut self,
        ground: &G,
        danger: impl Into<Mix<'a>>,
        budget: usize,
    ) -> Result<Progress<'_, P>, PathError> {
        let is_found = self.advance(ground, &danger.into(), budget)?;
        Ok(if is_found { Progress::Found(&self.route) } else { Progress::Pending })
    }

    /// How many expansions the latest request has taken so far.
    pub fn expanded(&self) -> usize {
        self.search.expanded
    }

    /// Tells whether the route is ready.
    fn advance<G: Ground<Topology: Topology<Pos = P>>>(
        &mut self,
        ground: &G,
        danger: &Mix<'_>,
        budget: usize,
    ) -> Result<bool, PathError> {
        if self.stage == Stage::Idle {
            return Err(PathError::NoSearch);
        }
        let (mover, atlas) = (self.options.mover, Atlas::of(ground, self.options.mover.class()));
        let whole = atlas.as_ref().ok().and_then(|&atlas| atlas?.mover_table(mover));
        let moves = Moves::charted(ground, mover, danger, &mut self.tables, whole)?;
        let atlas = atlas?;
        let terrain = ground.as_terrain();
        let searching = Stage::Searching(Setting {
            frame: ground.topology().frame(),
            has_terrain: terrain.is_some(),
            has_atlas: atlas.is_some(),
            has_mover_table: whole.is_some(),
        });
        let mut goes_on = std::mem::replace(&mut self.stage, Stage::Idle) == searching;
        if let Some((terrain, seen)) = terrain.zip(self.route.terrain_seen)
            && goes_on
            && has_moved_on(terrain, seen)
        {
            match terrain.edits_since(seen).filter(|_| self.restarts >= MOST_RESTARTS) {
                Some(edits) => {
                    for edit in edits.filter(|edit| edit.movement) {
                        self.search.absorb_edit(&moves, atlas, edit.cell);
                    }
                }
                None => (goes_on, self.restarts) = (false, MOST_RESTARTS.min(self.restarts + 1)),
            }
        }

        self.route.terrain_seen = terrain.map(|terrain| terrain.revision());
        let status = if goes_on {
            self.route.danger_seen.take_if(|seen| has_changed(danger, seen));
            Ok(())
        } else {
            self.route.danger_seen = Some(danger.revision());
            let expects_edits = self.restarts >= MOST_RESTARTS;
            self.search.begin(&moves, atlas, &self.ends, self.options, expects_edits)
        }
        .and_then(|()| self.search.run(&moves, atlas, budget, &mut self.route));
        // A bad cost reads as a wall, and so is the cause of whatever else went wrong.
        moves.check()?;
        self.stage = match status? {
            Status::Pending => searching,
            Status::Spoilt => Stage::Asked,
            Status::Found => Stage::Idle,
        };
        Ok(self.stage == Stage::Idle)
    }
}

impl<P: Copy> Default for Router<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P> fmt::Debug for Router<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").field("expanded", &self.search.expanded).finish_non_exhaustive()
    }
}
