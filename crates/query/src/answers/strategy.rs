//! Where to attack, defend, scout and build.

use std::ops::Bound;

use defilade_grid::Topology;
use defilade_influence::Stack;

use super::POSITIVE;
use crate::{Area, QueryError, Recipe, Spot, Term};

/// The enemy's weak spot: a cell where they have much to lose and little to defend it with.
///
/// The score is the worth there, times a share that runs from 1 where their assets are least
/// defended to 0 where they are best defended. `None` if they have nothing in the area.
///
/// # Errors
/// As for [`Recipe::best`].
pub fn weak_spot<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    their_worth: impl Into<Term>,
    their_strength: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    let worth = their_worth.into();
    let weakness = Recipe::of(their_strength).require(worth.clone(), POSITIVE).normalize().invert();
    weakness.times(worth).best(stack, area)
}

/// Our most threatened asset: the cell where worth times threat, its score, is highest. `None` if
/// nothing of ours is under threat.
///
/// If worth spreads round each asset, ask about an [`Area::list`] of the assets' own cells.
///
/// # Errors
/// As for [`Recipe::best`].
pub fn most_threatened<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    our_worth: impl Into<Term>,
    threat: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    let at_risk = Recipe::of(our_worth).clamp(0.0..).times(threat);
    Ok(at_risk.best(stack, area)?.filter(|spot| spot.score > 0.0))
}

/// The nearest cell where an influence, such as the enemy's, is above `level`. Its score is the
/// influence there. In an [`Area::walk`] it is the nearest on foot.
///
/// # Errors
/// If the area has no asker or `level` is NaN, and as for [`Recipe::scores`].
pub fn nearest_influence<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    influence: impl Into<Term>,
    level: f32,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    Recipe::of(influence).scores(stack, area)?.nearest((Bound::Excluded(level), Bound::Unbounded))
}

/// Where to scout: the cell that has been unseen longest, with that time as its score. `None` if
/// the whole area is in sight.
///
/// # Errors
/// As for [`Recipe::best`].
pub fn scouting_spot<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    unseen_for: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    Ok(Recipe::of(unseen_for).best(stack, area)?.filter(|spot| spot.score > 0.0))
}

/// Where to expand: among cells with resources, the one where they most outweigh `caution` times
/// the risk. The score is that difference, so below 0 even the best site is not worth its risk.
///
/// # Errors
/// If `caution` is not finite, and as for [`Recipe::best`].
pub fn expansion_site<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    resources: impl Into<Term>,
    risk: impl Into<Term>,
    caution: f32,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    let resources = resources.into();
    let gain = Recipe::of(resources.clone()).require(resources, POSITIVE);
    gain.plus(risk, -caution).best(stack, area)
}
