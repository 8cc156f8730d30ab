//! Where to shoot from, and where to aim.

use defilade_grid::{OffMap, Topology};
use defilade_influence::{LayerRef, Stack};
use defilade_vision::Sight;

use crate::candidates::set_bits;
use crate::easy::with_scorer;
use crate::error::not_negative;
use crate::interval::Interval;
use crate::kernel;
use crate::pipeline::{FixedEnd, Scratch};
use crate::recipe::Join;
use crate::{Area, Filter, QueryError, Scorer, Spot, Term};

/// A cell from which the asker can hit `target`, and is hit least. The radius of `weapon` is its
/// range, between the centres of cells. The score is minus the threat. `None` if no cell of the
/// area has a shot.
///
/// # Errors
/// If the map is not a grid, and as for [`Scorer::best`].
pub fn kiting_spot<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<Term>,
    target: T::Pos,
    weapon: Sight,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.kiting_spot(stack, area, threat, target, weapon))
}

/// Like [`kiting_spot`], for a target at a world point. The range is measured from the centre of
/// each cell to that point, so the shot is in range wherever the target stands in its own cell.
/// To measure between bodies, add their radii to that of `weapon`.
///
/// # Errors
/// If the point is off the map, and as for [`kiting_spot`].
pub fn kiting_spot_at_point<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    threat: impl Into<Term>,
    target: [f32; 2],
    weapon: Sight,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.kiting_spot_at_point(stack, area, threat, target, weapon))
}

/// A cell that overlooks a place, such as the cells of a choke, and is little exposed.
///
/// The score is how many cells of `place` it sees, less `caution` times the exposure. `None` if no
/// cell of the area sees any.
///
/// # Errors
/// If `place` leaves the map, the map is not a grid or `caution` is not finite, and as for
/// [`Scorer::best`].
pub fn ambush_spot<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    exposure: impl Into<Term>,
    place: &[T::Pos],
    sight: Sight,
    caution: f32,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.ambush_spot(stack, area, exposure, place, sight, caution))
}

/// The centre for a blast that hits most enemies and spares friends.
///
/// `enemies` and `friends` hold how many stand in each cell, as an occupancy layer does. The blast
/// covers a direct distance of `radius` cells, walls or not, and may reach outside the area. The
/// score is the enemies hit, less `friend_cost` for each friend, the asker included. `None` if no
/// centre scores above 0. On a grid, the work is the size of the area times the blast's radius.
///
/// # Errors
/// If `radius` is negative or NaN or `friend_cost` is not finite, and as for [`Scorer::best`].
pub fn blast_center<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    enemies: impl Into<LayerRef>,
    friends: impl Into<LayerRef>,
    radius: f32,
    friend_cost: f32,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    Scorer::new().blast_center(stack, area, enemies, friends, radius, friend_cost)
}

/// The most crowded cell: in an [`Area::disc`] or [`Area::seen`], the one for a tower to fire at.
/// Its score is the crowd there. `None` if there is nobody.
///
/// # Errors
/// As for [`Scorer::best`].
pub fn most_crowded<T: Topology>(
    stack: &Stack<T>,
    area: &Area<'_, T>,
    crowd: impl Into<Term>,
) -> Result<Option<Spot<T::Pos>>, QueryError> {
    with_scorer(|scorer| scorer.most_crowded(stack, area, crowd))
}

impl Scorer {
    /// [`answers::kiting_spot`](kiting_spot), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn kiting_spot<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        threat: impl Into<Term>,
        target: T::Pos,
        weapon: Sight,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let mut query = self.query(stack, area, &[Filter::sees(target, weapon)])?;
        query.plus(&threat.into(), -1.0)?;
        Ok(query.finish().best())
    }

    /// [`answers::kiting_spot_at_point`](kiting_spot_at_point), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn kiting_spot_at_point<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        threat: impl Into<Term>,
        target: [f32; 2],
        weapon: Sight,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        weapon.check()?;
        let cell =
            area.terrain.topology().position_at(target).ok_or_else(|| OffMap::new(target))?;
        // The centre of the target's cell is less than a cell further away than the target is.
        let has_a_line = Filter::sees(cell, weapon.with_radius(weapon.radius() + 1.0));
        let is_in_range = Filter::distance_from_point(target, ..=weapon.radius());
        let mut query = self.query(stack, area, &[is_in_range, has_a_line])?;
        query.plus(&threat.into(), -1.0)?;
        Ok(query.finish().best())
    }

    /// [`answers::ambush_spot`](ambush_spot), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn ambush_spot<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        exposure: impl Into<Term>,
        place: &[T::Pos],
        sight: Sight,
        caution: f32,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let mut query = self.query(stack, area, &[])?;
        let scratch = &mut *query.scratch;
        let circle = scratch.bounding_circle(area.terrain.topology());
        let mut counts = std::mem::take(&mut scratch.candidates.scores);
        let outcome = place.iter().try_for_each(|&at| {
            scratch.visit_sight(
                area.terrain,
                circle,
                (FixedEnd::Target, at),
                sight,
                |_, number, lanes| {
                    set_bits(lanes).for_each(|lane| counts[number].0[lane] += 1.0);
                },
            )
        });
        scratch.candidates.scores = counts;
        outcome?;
        scratch.values.clone_from(&scratch.candidates.scores);
        kernel::join(
            Join::Require(Interval::POSITIVE),
            &mut scratch.candidates.scores,
            &scratch.values,
        );
        query.plus(&exposure.into(), -caution)?;
        Ok(query.finish().best())
    }

    /// [`answers::blast_center`](blast_center), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn blast_center<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        enemies: impl Into<LayerRef>,
        friends: impl Into<LayerRef>,
        radius: f32,
        friend_cost: f32,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let (radius, spare_friends) = (not_negative("a radius", radius)?, Join::Plus(-friend_cost));
        spare_friends.check()?;
        let enemies = stack.view(enemies).or(Err(QueryError::UnknownLayer))?;
        let friends = stack.view(friends).or(Err(QueryError::UnknownLayer))?;
        let (topology, query) = (area.terrain.topology(), self.query(stack, area, &[])?);
        let Scratch { candidates, values, disc_sums, .. } = &mut *query.scratch;
        disc_sums.tabulate(topology, &enemies, radius, &candidates.strips, &mut candidates.scores);
        disc_sums.tabulate(topology, &friends, radius, &candidates.strips, values);
        kernel::join(spare_friends, &mut candidates.scores, values);
        Ok(query.finish().best().filter(|spot| spot.score > 0.0))
    }

    /// [`answers::most_crowded`](most_crowded), with no allocation once warm.
    ///
    /// # Errors
    /// As for that function.
    pub fn most_crowded<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        area: &Area<'_, T>,
        crowd: impl Into<Term>,
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        Ok(self.best_by_term(stack, area, &crowd.into(), 1.0)?.filter(|spot| spot.score > 0.0))
    }
}
