//! Where to get away to.

use defilade_grid::{Class, Topology};
use defilade_influence::Stack;
use defilade_vision::Sight;

use crate::easy::with_scorer;
use crate::error::not_negative;
use crate::interval::Interval;
use crate::pipeline::Scratch;
use crate::recipe::Join;
use crate::{Area, Filter, QueryError, Scorer, Spot, Term};

/// Where can they not hit me? The cells with no threat, the nearest first.
///
/// A threat that fades to 0 at its radius calls that very distance safe. If a shot can land there,
/// use a constant curve or a slightly longer radius.
///
/// # Errors
/// As for [`Scorer::scores`].
pub fn out_of_fire<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<Term>,
) -> Result<Vec<T::Pos>, QueryError> {
    let mut cells = Vec::new();
    with_scorer(|scorer| scorer.out_of_fire(stack, area, threat, &mut cells)).map(|()| cells)
}

/// Where can they not reach in the next few seconds? The cells that no chaser of this class can
/// walk to for a cost of at most `budget`, which is speed times seconds. The nearest come first.
///
/// If you keep a layer of [proximity](defilade_influence::Template::proximity), pass it to
/// [`out_of_fire`] instead, and nothing is walked again.
///
/// # Errors
/// If a chaser is off the map or `budget` is negative or NaN, and as for [`Scorer::scores`].
pub fn out_of_reach<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    chasers: &[T::Pos],
    class: Class,
    budget: f32,
) -> Result<Vec<T::Pos>, QueryError> {
    let mut cells = Vec::new();
    with_scorer(|scorer| scorer.out_of_reach(stack, area, chasers, class, budget, &mut cells))
        .map(|()| cells)
}

/// Where is it not crowded? The cells where the crowd is at most `most`, the emptiest first.
///
/// Leave the asker out of the crowd with [`Area::without`], or it will flee from itself.
///
/// # Errors
/// If `most` is NaN, and as for [`Scorer::scores`].
pub fn uncrowded<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    crowd: impl Into<Term>,
    most: f32,
) -> Result<Vec<T::Pos>, QueryError> {
    let mut cells = Vec::new();
    with_scorer(|scorer| scorer.uncrowded(stack, area, crowd, most, &mut cells)).map(|()| cells)
}

/// The cell with the least threat: in an [`Area::walk`], the safest that the asker can walk to.
/// Its score is minus the threat. `None` if the area is empty.
///
/// # Errors
/// As for [`Scorer::best`].
pub fn safest_cell<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.safest_cell(stack, area, threat))
}

/// The nearest cell that none of the viewers sees. Its score is minus its distance from the asker.
///
/// # Errors
/// If the area has no asker or the map is not a grid, and as for [`Scorer::best`].
pub fn cover<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    viewers: &[(T::Pos, Sight)],
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.cover(stack, area, viewers))
}

impl Scorer {
    /// [`answers::out_of_fire`](out_of_fire), into a list of yours, which is emptied first.
    ///
    /// # Errors
    /// As for that function.
    pub fn out_of_fire<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        threat: impl Into<Term>,
        cells: &mut Vec<T::Pos>,
    ) -> Result<(), QueryError> {
        cells.clear();
        let mut query = self.query(stack, area, &[])?;
        query.join(Join::Require(Interval::new(..=0.0)), &threat.into())?;
        cells.extend(query.finish().ranked().map(|spot| spot.at));
        Ok(())
    }

    /// [`answers::out_of_reach`](out_of_reach), into a list of yours, which is emptied first.
    ///
    /// # Errors
    /// As for that function.
    pub fn out_of_reach<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        chasers: &[T::Pos],
        class: Class,
        budget: f32,
        cells: &mut Vec<T::Pos>,
    ) -> Result<(), QueryError> {
        cells.clear();
        let budget = not_negative("a walking budget", budget)?;
        let query = self.query(stack, area, &[])?;
        let Scratch { candidates, cells: starts, flood, footprint, .. } = &mut *query.scratch;
        starts.clear();
        for &at in chasers {
            starts.push(area.terrain.topology().locate(at)?);
        }
        flood.footprint(area.terrain, class, starts, budget, footprint);
        {
            let mut reached = footprint.bits_in_order();
            candidates.strips.iter_mut().for_each(|strip| strip.bits &= !reached(strip.start));
        }
        cells.extend(query.finish().ranked().map(|spot| spot.at));
        Ok(())
    }

    /// [`answers::uncrowded`](uncrowded), into a list of yours, which is emptied first.
    ///
    /// # Errors
    /// As for that function.
    pub fn uncrowded<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        crowd: impl Into<Term>,
        most: f32,
        cells: &mut Vec<T::Pos>,
    ) -> Result<(), QueryError> {
        cells.clear();
        let (crowd, mut query) = (crowd.into(), self.query(stack, area, &[])?);
        query.join(Join::Require(Interval::new(..=most)), &crowd)?;
        query.plus(&crowd, -1.0)?;
        cells.extend(query.finish().ranked().map(|spot| spot.at));
        Ok(())
    }

    /// [`answers::safest_cell`](safest_cell), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn safest_cell<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        threat: impl Into<Term>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        self.best_by_term(stack, area, &threat.into(), -1.0)
    }

    /// [`answers::cover`](cover), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn cover<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        viewers: &[(T::Pos, Sight)],
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let mut query = self.query(stack, area, &[Filter::hidden_from_all(viewers)])?;
        query.plus(&Term::distance(), -1.0)?;
        Ok(query.finish().best())
    }
}
