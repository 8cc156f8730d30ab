//! Where to shoot from, and where to aim.

use defilade_grid::{Field, Mix, Topology};
use defilade_influence::{LayerRef, Stack};
use defilade_path::{PathError, Request, Route, Router};
use defilade_vision::{Sight, Vision};

use super::POSITIVE;
use crate::{Area, Filter, QueryError, Recipe, Spot, Term};

/// A cell from which the asker can hit `target`, and is hit least. The radius of `weapon` is its
/// range. The score is minus the threat. `None` if no cell of the area has a shot.
///
/// # Errors
/// If the map is not a grid, and as for [`Recipe::best`].
pub fn kiting_spot<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<Term>,
    target: T::Pos,
    weapon: Sight,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    let has_a_shot = area.clone().with_filter(Filter::sees(target, weapon));
    Recipe::new().plus(threat, -1.0).best(stack, &has_a_shot)
}

/// A cell that overlooks a place, such as the cells of a choke, and is little exposed.
///
/// The score is how many cells of `place` it sees, less `caution` times the exposure. `None` if no
/// cell of the area sees any.
///
/// # Errors
/// If `place` leaves the map, the map is not a grid or `caution` is not finite, and as for
/// [`Recipe::best`].
pub fn ambush_spot<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    exposure: impl Into<Term>,
    place: &[T::Pos],
    sight: Sight,
    caution: f32,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    let map = area.terrain().topology();
    let (mut vision, mut overlooked) = (Vision::new(), Field::<f32>::new(map.frame()));
    for &at in place {
        for &cell in vision.vantage_points(area.terrain(), at, sight)?.cells() {
            overlooked.set(cell, overlooked.get(cell) + 1.0);
        }
    }
    let view = |at| map.cell(at).map_or(0.0, |cell| overlooked.get(cell));
    Recipe::of(Term::input("view"))
        .require(Term::input("view"), POSITIVE)
        .plus(exposure, -caution)
        .best(stack, &area.clone().with_input("view", &view))
}

/// The centre for a blast that hits most enemies and spares friends.
///
/// `enemies` and `friends` hold how many stand in each cell, as an occupancy layer does. The blast
/// covers a direct distance of `radius` cells, walls or not, and may reach outside the area. The
/// score is the enemies hit, less `friend_cost` for each friend, the asker included. `None` if no
/// centre scores above 0. The work is the size of the area times that of the blast.
///
/// # Errors
/// If `radius` is negative or NaN or `friend_cost` is not finite, and as for [`Recipe::best`].
pub fn blast_center<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    enemies: impl Into<LayerRef>,
    friends: impl Into<LayerRef>,
    radius: f32,
    friend_cost: f32,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    if radius < 0.0 || radius.is_nan() {
        return Err(QueryError::Negative { what: "a radius", value: radius });
    }
    let map = area.terrain().topology();
    let caught = |units: &Mix<'_>, at| {
        let mut sum = 0.0;
        if let Some(center) = map.cell(at) {
            map.disc(center, radius, |run| run.cells().for_each(|cell| sum += units.get(cell)));
        }
        sum
    };
    let enemies = stack.view(enemies).or(Err(QueryError::UnknownLayer))?;
    let friends = stack.view(friends).or(Err(QueryError::UnknownLayer))?;
    let (hit, hurt) = (|at| caught(&enemies, at), |at| caught(&friends, at));
    let best = Recipe::of(Term::input("enemies hit"))
        .plus(Term::input("friends hit"), -friend_cost)
        .best(
            stack,
            &area.clone().with_input("enemies hit", &hit).with_input("friends hit", &hurt),
        )?;
    Ok(best.filter(|spot| spot.score > 0.0))
}

/// The most crowded cell: in an [`Area::disc`] or [`Area::seen`], the one for a tower to fire at.
/// Its score is the crowd there. `None` if there is nobody.
///
/// # Errors
/// As for [`Recipe::best`].
pub fn most_crowded<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    crowd: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    Ok(Recipe::of(crowd).best(stack, area)?.filter(|spot| spot.score > 0.0))
}

/// A route round the enemy's fire, from the asker to a cell of the area with a shot at `target`.
///
/// It is the cheapest when each cell costs `caution` times its threat on top of its ground, so it
/// ends on whichever side the target guards least. It may leave the area on the way. `None` if no
/// such cell can be reached.
///
/// # Errors
/// If the area has no asker, the asker is in a wall, the map is not a grid, or `caution` is negative
/// or not finite, and as for [`Recipe::scores`].
pub fn flanking_route<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<LayerRef>,
    target: T::Pos,
    weapon: Sight,
    caution: f32,
) -> Result<Option<Route<T::Pos>>, QueryError> {
    if caution < 0.0 {
        return Err(QueryError::Negative { what: "caution", value: caution });
    }
    let start = area.asker().ok_or(QueryError::NoAsker)?;
    let has_a_shot = area.clone().with_filter(Filter::sees(target, weapon));
    let ends = Recipe::new().scores(stack, &has_a_shot)?;
    let request =
        Request::to_nearest(start, ends.iter().map(|end| end.at)).with_mover(area.class());
    let danger = stack.mix([(threat, caution)]).or(Err(QueryError::UnknownLayer))?;
    match Router::new().find(area.terrain(), &request, danger) {
        Ok(route) => Ok(Some(route.clone())),
        Err(PathError::GoalBlocked | PathError::Unreachable) => Ok(None),
        Err(error) => Err(QueryError::Path(error)),
    }
}
