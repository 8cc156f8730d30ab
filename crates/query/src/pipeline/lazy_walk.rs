//! The best cell of a walk, most often without the walk.
//!
//! This is lazy evaluation, with a bound as in A*. The cells are scored as if nothing were in the
//! way, and only the way to the winner is checked. No real distance is shorter, so if the recipe
//! never prefers a greater distance, no cell's real score is higher. A winner that is really as near
//! as was assumed therefore wins the real question too, ties included. Any other winner is thrown
//! away, and the walk is made after all. The asker's own share is not worked out again for that.

mod sum;

use defilade_grid::{Cell, Strip, Topology, Values, View};
use defilade_influence::Share;
use defilade_path::{Unhindered, is_unhindered};
use sum::{Addend, Tables};

use super::{Query, Scratch};
use crate::area::{Area, Extent};
use crate::candidates::{Candidates, LANES};
use crate::recipe::{Join, Operand, Step};
use crate::{QueryError, Spot, kernel};

/// A recipe with more terms than this takes a real walk, which is then a small part of its cost.
const MOST_TERMS: usize = 14;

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

impl<'q, T: Topology> Query<'q, T> {
    /// The best cell by steps that have passed their checks, or `None` if the question does not
    /// suit this shortcut or has no answer.
    #[inline]
    pub(crate) fn best_of_walk(
        &mut self,
        steps: &[Step],
    ) -> Result<Option<Spot<T::Pos>>, QueryError> {
        let (area, terrain, topology) =
            (self.area, self.area.terrain, self.area.terrain.topology());
        let Extent::Walk { start, budget } = area.extent else { return Ok(None) };
        let suits = area.asker == Some(start)
            && area.body.is_none()
            && !area.walls
            && area.filters().next().is_none()
            && steps.iter().all(never_prefers_far);
        let Some(start) = topology.cell(start).filter(|_| suits) else { return Ok(None) };
        area.present.map(|at| topology.locate(at)).transpose()?;
        let Some(has_walls) = self.lay_out_unhindered(start, budget) else { return Ok(None) };
        let [least, most] = terrain.cost_range(area.class).unwrap_or_default();
        if least < most {
            kernel::prefetch(
                Values::Float(terrain.costs(area.class)),
                &self.scratch.candidates.strips,
            );
        }
        let mut terms = [(Addend::Distance, 0.0); MOST_TERMS];
        let Some(count) = self.list_terms(steps, &mut terms)? else { return Ok(None) };
        let best = |Scratch { candidates, values, raw, .. }: &mut Scratch| {
            let Candidates { strips, distances, scores, .. } = candidates;
            let tables = Tables { distances, present: values, corrections: raw };
            let (index, score) = sum::best(&terms[..count], strips, &tables, scores)?;
            Some((candidates.cell(index), score))
        };

        // With nothing in the way of any cell, there is no need to check the way to the winner.
        let is_open = !has_walls && least == most && !terrain.has_thin_walls();
        // From dear ground hardly any way is as short as was assumed.
        let is_hopeful = least == most || terrain.costs(area.class)[start.index()] <= least;
        let found = if is_hopeful { best(self.scratch) } else { None }
            .filter(|&(end, _)| is_open || is_unhindered(terrain, area.class, [start, end]))
            .or_else(|| {
                let Scratch { candidates, last_walk, flood, .. } = self.scratch;
                candidates.keep_walk(last_walk.walk(flood, terrain, area.class, start, budget));
                best(self.scratch)
            });
        Ok(found.map(|(cell, score)| Spot { at: topology.position(cell), score }))
    }

    /// Makes the candidates the open cells of the unhindered walk, if that is known, and tells
    /// whether it has any others.
    #[inline(always)]
    fn lay_out_unhindered(&mut self, start: Cell, budget: f32) -> Option<bool> {
        let (terrain, class) = (self.area.terrain, self.area.class);
        let Scratch { flood, unhindered, candidates, .. } = self.scratch;
        let walk = flood.unhindered(terrain, class, start, budget)?;
        let (open, unshifted, mut walls) =
            (terrain.open_bits(class), unhindered.candidates(walk), 0);
        candidates.clear(Some(start));
        candidates.distances.extend_from_slice(&unshifted.distances);
        candidates.strips.extend_from_slice(&unshifted.strips);
        for strip in &mut candidates.strips {
            let Strip { start, bits } = strip.shifted(walk.shift);
            *strip = Strip { start, bits: bits & kernel::bits_at(open, start.index()) };
            walls |= bits ^ strip.bits;
        }
        Some(walls != 0)
    }

    /// Lists the terms of some steps with their weights, and gives their number if they all fit.
    #[inline(always)]
    fn list_terms(
        &mut self,
        steps: &[Step],
        terms: &mut [(Addend<'q>, f32)],
    ) -> Result<Option<usize>, QueryError> {
        let (mut slots, mut count, stack) = (terms.iter_mut(), 0, self.stack);
        let mut list = |addend, weight| {
            count += 1;
            if let Some(slot) = slots.next() {
                *slot = (addend, weight);
            }
        };
        self.scratch.raw.clear();
        for step in steps {
            let &Step::Join(Join::Plus(weight), ref operand) = step else { return Ok(None) };
            match *operand {
                Operand::Layer(layer) => {
                    let Ok(mix) = &stack.view(layer) else { return Err(QueryError::UnknownLayer) };
                    for &view in mix.views() {
                        list(self.addend(view)?, view.scale() * weight);
                    }
                }
                Operand::Constant(number) => list(Addend::Constant(number), weight),
                Operand::Distance => list(Addend::Distance, weight),
                _ => self.read(operand).map(|()| list(Addend::Present, weight))?,
            }
        }
        Ok(Some(count).filter(|&count| count <= terms.len()))
    }

    /// Asks for a field's values from memory, and meanwhile works out the shares in it of the
    /// sources that are left out.
    #[inline(always)]
    fn addend(&mut self, view: View<'q>) -> Result<Addend<'q>, QueryError> {
        if view.frame() != self.stack.topology().frame() {
            return Err(QueryError::OtherMap);
        }
        let Scratch { candidates: Candidates { strips, .. }, raw, .. } = self.scratch;
        kernel::prefetch(view.values(), strips);
        let (Some(share), Values::Fixed(values)) = (&self.first_share, view.values()) else {
            return Ok(Addend::Field(view.values()));
        };
        let first = raw.len();
        let mut leave_out = |share: &Share<'_>| {
            if share.is_in(view) {
                raw.resize(first + strips.len(), [0; LANES]);
                share.subtract_strips(strips, &mut raw[first..]);
            }
        };
        leave_out(share);
        if self.leaves_out_more {
            let others = self.area.left_out().skip(1).filter_map(|id| self.stack.share(id));
            others.for_each(|share| leave_out(&share));
        }
        Ok(if raw.len() > first {
            Addend::Corrected(values, first)
        } else {
            Addend::Field(view.values())
        })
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
