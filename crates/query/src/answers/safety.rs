//! Where to get away to.

use defilade_grid::{Class, Field, Topology};
use defilade_influence::Stack;
use defilade_path::Flood;
use defilade_vision::Sight;

use crate::{Area, Filter, QueryError, Recipe, Spot, Term};

/// Where can they not hit me? The cells with no threat, the nearest first.
///
/// A threat that fades to 0 at its radius calls that very distance safe. If a shot can land there,
/// use a constant curve or a slightly longer radius.
///
/// # Errors
/// As for [`Recipe::scores`].
pub fn out_of_fire<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<Term>,
) -> Result<Vec<T::Pos>, QueryError> {
    let mut safe = Recipe::new().require(threat, ..=0.0).scores(stack, area)?;
    Ok(safe.ranked().map(|spot| spot.at).collect())
}

/// Where can they not reach in the next few seconds? The cells that no chaser of this class can
/// walk to for a cost of at most `budget`, which is speed times seconds. The nearest come first.
///
/// If you keep a layer of [proximity](defilade_influence::Template::proximity), pass it to
/// [`out_of_fire`] instead, and nothing is walked again.
///
/// # Errors
/// If a chaser is off the map or `budget` is negative or NaN, and as for [`Recipe::scores`].
pub fn out_of_reach<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    chasers: &[T::Pos],
    class: Class,
    budget: f32,
) -> Result<Vec<T::Pos>, QueryError> {
    if budget < 0.0 || budget.is_nan() {
        return Err(QueryError::Negative { what: "a walking budget", value: budget });
    }
    let map = area.terrain().topology();
    let starts = chasers.iter().map(|&at| map.locate(at)).collect::<Result<Vec<_>, _>>()?;
    let mut reached = Field::<bool>::new(map.frame());
    for &(cell, _) in Flood::new().walk(area.terrain(), class, starts, budget) {
        reached.set(cell, true);
    }
    let unreached = |at| map.cell(at).is_some_and(|cell| !reached.get(cell));
    let area = area.clone().with_filter(Filter::custom("out of reach", &unreached));
    Ok(Recipe::new().scores(stack, &area)?.ranked().map(|spot| spot.at).collect())
}

/// Where is it not crowded? The cells where the crowd is at most `most`, the emptiest first.
///
/// Leave the asker out of the crowd with [`Area::without`], or it will flee from itself.
///
/// # Errors
/// If `most` is NaN, and as for [`Recipe::scores`].
pub fn uncrowded<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    crowd: impl Into<Term>,
    most: f32,
) -> Result<Vec<T::Pos>, QueryError> {
    let crowd = crowd.into();
    let room = Recipe::new().require(crowd.clone(), ..=most).plus(crowd, -1.0);
    Ok(room.scores(stack, area)?.ranked().map(|spot| spot.at).collect())
}

/// The cell with the least threat: in an [`Area::walk`], the safest that the asker can walk to.
/// Its score is minus the threat. `None` if the area is empty.
///
/// # Errors
/// As for [`Recipe::best`].
pub fn safest_cell<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    Recipe::new().plus(threat, -1.0).best(stack, area)
}

/// The nearest cell that none of the viewers sees. Its score is minus its distance from the asker.
///
/// # Errors
/// If the area has no asker or the map is not a grid, and as for [`Recipe::best`].
pub fn cover<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    viewers: &[(T::Pos, Sight)],
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    let hidden = area.clone().with_filter(Filter::hidden_from_all(viewers));
    Recipe::new().prefer_near(1.0).best(stack, &hidden)
}
