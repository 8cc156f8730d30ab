//! Routes to a shot at a target.

use defilade_grid::{Field, Topology};
use defilade_influence::{LayerRef, Stack};
use defilade_path::{PathError, Request, Route, Router, with_spare_router};
use defilade_vision::Sight;

use crate::easy::with_scorer;
use crate::pipeline::Scratch;
use crate::{Area, Filter, QueryError, Scorer};

/// A route round the enemy's fire, from the asker to a cell of the area with a shot at `target`.
///
/// It is the cheapest when each cell costs `caution` times its threat on top of its ground, so it
/// ends on whichever side the target guards least. It may leave the area on the way. `None` if no
/// such cell can be reached. For a target that faces one way, use [`flanking_route_facing`].
///
/// # Errors
/// If the area has no asker, the asker is in a wall, the map is not a grid, or `caution` is
/// negative or not finite, and as for [`Scorer::scores`].
pub fn flanking_route<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<LayerRef>,
    target: T::Pos,
    weapon: Sight,
    caution: f32,
) -> Result<Option<Route<T::Pos>>, QueryError> {
    with_scratch::<T, _>(|scorer, router| {
        Ok(scorer.flanking_route(router, stack, area, threat, target, weapon, caution)?.cloned())
    })
}

/// Like [`flanking_route`], but it never walks at the target head-on.
///
/// `view` is what the target watches, with its facing: a range and a [cone](Sight::with_cone). The
/// route ends in a cell that the target would not see at any range, and enters no cell of the view.
/// An asker who is in the view already may cross it, but comes no nearer to the target while in it.
/// `None` if there is no such route, as when the only way is down a corridor that the target faces.
///
/// The route depends on more than the threat, so it always counts as [stale](Route::is_stale).
///
/// # Errors
/// If `view` fails its [`check`](Sight::check), and as for [`flanking_route`].
#[doc(alias("backstab", "sneak"))]
pub fn flanking_route_facing<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<LayerRef>,
    target: T::Pos,
    view: Sight,
    weapon: Sight,
    caution: f32,
) -> Result<Option<Route<T::Pos>>, QueryError> {
    with_scratch::<T, _>(|scorer, router| {
        Ok(scorer
            .flanking_route_facing(router, stack, area, threat, target, view, weapon, caution)?
            .cloned())
    })
}

fn with_scratch<T: Topology, R>(ask: impl FnOnce(&mut Scorer, &mut Router<T::Pos>) -> R) -> R {
    with_scorer(|scorer| with_spare_router::<T, _>(|router| ask(scorer, router)))
}

#[expect(clippy::too_many_arguments, reason = "they are the functions' own, and the scratch")]
impl Scorer {
    /// [`answers::flanking_route`](flanking_route), with no allocation once this and the router are
    /// warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn flanking_route<'r, T: Topology>(
        &mut self,
        router: &'r mut Router<T::Pos>,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        threat: impl Into<LayerRef>,
        target: T::Pos,
        weapon: Sight,
        caution: f32,
    ) -> Result<Option<&'r Route<T::Pos>>, QueryError> {
        let request = request(area, caution)?;
        let ends = self.query(stack, area, &[Filter::sees(target, weapon)])?.finish();
        let danger = stack.mix([(threat, caution)]).or(Err(QueryError::UnknownLayer))?;
        if_found(router.find_among(area.terrain, &request, ends.iter().map(|end| end.at), danger))
    }

    /// [`answers::flanking_route_facing`](flanking_route_facing), with no allocation once this and
    /// the router are warm. The scorer grows by 4 bytes a cell of the map.
    ///
    /// # Errors
    /// As for that function.
    pub fn flanking_route_facing<'r, T: Topology>(
        &mut self,
        router: &'r mut Router<T::Pos>,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        threat: impl Into<LayerRef>,
        target: T::Pos,
        view: Sight,
        weapon: Sight,
        caution: f32,
    ) -> Result<Option<&'r Route<T::Pos>>, QueryError> {
        let (request, topology) = (request(area, caution)?, area.terrain.topology());
        let threat = stack.mix([(threat, caution)]).or(Err(QueryError::UnknownLayer))?;
        let is_behind = Filter::hidden_from(target, view.with_radius(f32::INFINITY));
        self.query(stack, area, &[Filter::sees(target, weapon), is_behind])?;

        // The router is kept out of the view by a field that is over its ceiling there.
        let Scratch { candidates, vision, footprint, barred, .. } = &mut self.scratch;
        vision.footprint(area.terrain, target, view, footprint)?;
        let center = topology.locate(target)?;
        let range = |cell| topology.as_grid().map_or(0.0, |grid| grid.plan_distance(center, cell));
        let watched_start = candidates.asker.filter(|&start| footprint.contains(start));
        let nearest_allowed = watched_start.map_or(f32::INFINITY, range);
        barred.take_if(|field| field.frame() != topology.frame());
        let barred = barred.get_or_insert_with(|| Field::new(topology.frame()));
        let values = barred.edit_all();
        for cell in footprint.cells().filter(|&cell| range(cell) < nearest_allowed) {
            values[cell.index()] = BARRED;
        }

        let ends = candidates.indices().map(|index| topology.position(candidates.cell(index)));
        let request = request.with_ceiling(BARRED / 2.0);
        let route = router.find_among(area.terrain, &request, ends, threat.plus(&*barred, 1.0));
        let values = barred.edit_all();
        footprint.cells().for_each(|cell| values[cell.index()] = 0.0);
        if_found(route)
    }
}

/// A danger far above any that a route could pay, so that no threat cancels it or is taken for it.
const BARRED: f32 = 1e30;

/// A request for a route from the asker, with no goals yet.
fn request<T: Topology>(area: &Area<'_, T>, caution: f32) -> Result<Request<T::Pos>, QueryError> {
    if caution < 0.0 {
        return Err(QueryError::Negative { what: "caution", value: caution });
    }
    Ok(Request::to_nearest(area.asker.ok_or(QueryError::NoAsker)?, [])
        .with_mover(area.body.unwrap_or(area.class.into())))
}

fn if_found<R>(route: Result<R, PathError>) -> Result<Option<R>, QueryError> {
    match route {
        Ok(route) => Ok(Some(route)),
        Err(PathError::GoalBlocked | PathError::Unreachable) => Ok(None),
        Err(error) => Err(QueryError::Path(error)),
    }
}
