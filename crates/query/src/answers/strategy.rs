//! Where to attack, defend, scout and build.

use std::ops::Bound;

use defilade_grid::Topology;
use defilade_influence::Stack;

use crate::easy::with_scorer;
use crate::interval::Interval;
use crate::recipe::{Join, Transform};
use crate::{Area, QueryError, Scorer, Spot, Term};

/// The enemy's weak spot: a cell where they have much to lose and little to defend it with.
///
/// The score is the worth there, times a share that runs from 1 where their assets are least
/// defended to 0 where they are best defended. `None` if they have nothing in the area.
///
/// # Errors
/// As for [`Scorer::best`].
pub fn weak_spot<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    their_worth: impl Into<Term>,
    their_strength: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.weak_spot(stack, area, their_worth, their_strength))
}

/// Our most threatened asset: the cell where worth times threat, its score, is highest. `None` if
/// nothing of ours is under threat.
///
/// If worth spreads round each asset, ask about an [`Area::list`] of the assets' own cells.
///
/// # Errors
/// As for [`Scorer::best`].
pub fn most_threatened<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    our_worth: impl Into<Term>,
    threat: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.most_threatened(stack, area, our_worth, threat))
}

/// The nearest cell where an influence, such as the enemy's, is above `level`. Its score is the
/// influence there. In an [`Area::walk`] it is the nearest on foot.
///
/// # Errors
/// If the area has no asker or `level` is NaN, and as for [`Scorer::scores`].
pub fn nearest_influence<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    influence: impl Into<Term>,
    level: f32,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.nearest_influence(stack, area, influence, level))
}

/// Where to scout: the cell that has been unseen longest, with that time as its score. `None` if
/// the whole area is in sight.
///
/// # Errors
/// As for [`Scorer::best`].
pub fn scouting_spot<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    unseen_for: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.scouting_spot(stack, area, unseen_for))
}

/// Where to expand: among cells with resources, the one where they most outweigh `caution` times
/// the risk. The score is that difference, so below 0 even the best site is not worth its risk.
///
/// # Errors
/// If `caution` is not finite, and as for [`Scorer::best`].
pub fn expansion_site<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    resources: impl Into<Term>,
    risk: impl Into<Term>,
    caution: f32,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.expansion_site(stack, area, resources, risk, caution))
}

impl Scorer {
    /// [`answers::weak_spot`](weak_spot), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn weak_spot<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        their_worth: impl Into<Term>,
        their_strength: impl Into<Term>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let (worth, mut query) = (their_worth.into(), self.query(stack, area, &[])?);
        query.plus(&their_strength.into(), 1.0)?;
        query.join(Join::Require(Interval::POSITIVE), &worth)?;
        query.transform(&Transform::Normalize);
        query.transform(&Transform::Invert);
        query.join(Join::Times, &worth)?;
        Ok(query.finish().best())
    }

    /// [`answers::most_threatened`](most_threatened), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn most_threatened<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        our_worth: impl Into<Term>,
        threat: impl Into<Term>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let mut query = self.query(stack, area, &[])?;
        query.plus(&our_worth.into(), 1.0)?;
        query.transform(&Transform::Clamp(Interval::new(0.0..)));
        query.join(Join::Times, &threat.into())?;
        Ok(query.finish().best().filter(|spot| spot.score > 0.0))
    }

    /// [`answers::nearest_influence`](nearest_influence), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn nearest_influence<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        influence: impl Into<Term>,
        level: f32,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let mut query = self.query(stack, area, &[])?;
        query.plus(&influence.into(), 1.0)?;
        query.finish().nearest((Bound::Excluded(level), Bound::Unbounded))
    }

    /// [`answers::scouting_spot`](scouting_spot), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn scouting_spot<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        unseen_for: impl Into<Term>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        Ok(self.best_by_term(stack, area, &unseen_for.into(), 1.0)?.filter(|spot| spot.score > 0.0))
    }

    /// [`answers::expansion_site`](expansion_site), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn expansion_site<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        resources: impl Into<Term>,
        risk: impl Into<Term>,
        caution: f32,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let (resources, mut query) = (resources.into(), self.query(stack, area, &[])?);
        query.plus(&resources, 1.0)?;
        query.join(Join::Require(Interval::POSITIVE), &resources)?;
        query.plus(&risk.into(), -caution)?;
        Ok(query.finish().best())
    }
}
