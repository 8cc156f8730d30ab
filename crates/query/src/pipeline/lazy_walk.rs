//! The best cell of a walk, most often without the walk.
//!
//! This is lazy evaluation, with a bound as in A*. The cells are scored as if nothing were in the
//! way, and only the way to the winner is checked. No real distance is shorter, so if the recipe
//! never prefers a greater distance, no cell's real score is higher. A winner that is really as near
//! as was assumed therefore wins the real question too, ties included. Any other winner is thrown
//! away, and the question is asked again with a real walk.

use defilade_grid::{Strip, Topology, View};
use defilade_path::{Unhindered, is_unhindered};

use super::{Query, Scratch};
use crate::area::{Area, Extent};
use crate::candidates::Candidates;
use crate::recipe::{Join, Operand, Step};
use crate::{QueryError, Spot, kernel};

/// A recipe that reads more fields than this takes a real walk, which is then a small part of its cost.
const MOST_FIELDS: usize = 12;

/// The latest [`Unhindered`] walks by their serial numbers, laid out as candidates.
#[derive(Clone, Debug, Default)]
pub(super) struct UnhinderedCache(Vec<(u64, Candidates)>);

impl UnhinderedCache {
    const CAPACITY: usize = 64;

    #[inline]
    fn candidates(&mut self, walk: Unhindered<'_>) -> &Candidates {
        let index =
            self.0.iter().position(|it| it.0 == walk.serial).unwrap_or_else(|| self.add(walk));
        &self.0[index].1
    }

    #[cold]
    fn add(&mut self, walk: Unhindered<'_>) -> usize {
        if self.0.len() == Self::CAPACITY {
            self.0.remove(0);
        }
        let mut candidates = Candidates::default();
        candidates.push_walk(walk.footprint, None);
        self.0.push((walk.serial, candidates));
        self.0.len() - 1
    }
}

impl Scratch {
    /// Lays out what a real walk has just shown of open ground, so that asking the same again
    /// allocates nothing.
    #[inline]
    pub(crate) fn learn_unhindered<T: Topology>(&mut self, area: &Area<'_, T>) {
        if let Extent::Walk { start, budget } = area.extent
            && let Some(start) = area.terrain.topology().cell(start)
            && let Some(walk) = self.flood.unhindered(area.terrain, area.class, start, budget)
        {
            self.unhindered.candidates(walk);
        }
    }
}

impl<T: Topology> Query<'_, T> {
    /// The best cell by steps that have passed their checks, or `None` if that takes a real walk.
    #[inline]
    pub(crate) fn best_without_walking(
        mut self,
        steps: &[Step],
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let (area, terrain) = (self.area, self.area.terrain);
        let Extent::Walk { start, budget } = area.extent else { return Ok(None) };
        let suits = area.asker == Some(start)
            && area.body.is_none()
            && !area.walls
            && area.filters().next().is_none()
            && steps.iter().all(never_prefers_far);
        let Some(start) = terrain.topology().cell(start).filter(|_| suits) else { return Ok(None) };
        let Some(walk) = self.scratch.flood.unhindered(terrain, area.class, start, budget) else {
            return Ok(None);
        };
        area.present.map(|at| terrain.topology().locate(at)).transpose()?;

        // The fields are asked for first, so that they arrive from memory during the other work.
        let (mut views, mut count) = ([None::<(usize, View<'_>)>; MOST_FIELDS], 0);
        for (number, step) in steps.iter().enumerate() {
            let &Step::Join(_, Operand::Layer(layer)) = step else { continue };
            let Ok(mix) = &self.stack.view(layer) else { return Err(QueryError::UnknownLayer) };
            for &view in mix.views() {
                kernel::prefetch(view.values(), walk.footprint.strips(), walk.shift);
                let Some(slot) = views.get_mut(count) else { return Ok(None) };
                (*slot, count) = (Some((number, view)), count + 1);
            }
        }
        // From dear ground hardly any way is as short as was assumed.
        if terrain.cost_range(area.class).is_some_and(|[least, most]| {
            least < most && least < terrain.costs(area.class)[start.index()]
        }) {
            return Ok(None);
        }
        let (open, candidates) = (terrain.open_bits(area.class), &mut self.scratch.candidates);
        let unshifted = self.scratch.unhindered.candidates(walk);
        candidates.clear(Some(start));
        candidates.distances.extend_from_slice(&unshifted.distances);
        candidates.strips.extend(unshifted.strips.iter().map(|strip| {
            let Strip { start, bits } = strip.shifted(walk.shift);
            Strip { start, bits: bits & kernel::bits_at(open, start.index()) }
        }));
        self.zero_scores();
        for (number, step) in steps.iter().enumerate() {
            if let &Step::Join(Join::Plus(weight), Operand::Layer(_)) = step {
                let mut own = views[..count].iter().flatten().filter(|it| it.0 == number);
                own.try_for_each(|&(_, view)| self.add_view(view, weight))?;
            } else {
                self.run(std::slice::from_ref(step))?;
            }
        }
        let is_real = |spot: &Spot<T::Pos>| {
            let end = terrain.topology().cell(spot.at);
            end.is_some_and(|end| is_unhindered(terrain, area.class, [start, end]))
        };
        Ok(self.finish().best().filter(is_real))
    }
}

/// Whether a step scores each cell on its own, and no higher for being further away.
#[inline]
fn never_prefers_far(step: &Step) -> bool {
    match step {
        Step::Join(Join::Plus(weight), Operand::Distance) => *weight <= 0.0,
        Step::Join(Join::Plus(_), operand) => {
            matches!(operand, Operand::Layer(_) | Operand::Constant(_) | Operand::Present)
        }
        _ => false,
    }
}
