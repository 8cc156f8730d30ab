//! Choosing how to expand cells, from the request and the terrain alone.

use defilade_grid::{Cell, Topology};
use fearless_simd::dispatch;

use super::Search;
use super::lattice::{Lattice, length};
use super::leap::Leaper;
use super::marks::flip;
use super::trace::Leg;
use crate::cost;
use crate::jumps::Jumps;
use crate::moves::{Moves, Step};
use crate::queue::Entry;
use crate::steps::Steps;
use crate::{Atlas, Ground, PathError};

impl Search {
    /// Whether jump point search gives the cheapest route.
    pub(super) fn can_leap<G: Ground>(
        &self,
        moves: &Moves<'_, G>,
        atlas: &Atlas<G::Topology>,
        start: Cell,
    ) -> bool {
        let island = |cell| atlas.components().of_cell(cell);
        atlas.jumps().is_some()
            && is_simple(moves)
            && moves.views.is_empty()
            && has_one_cost(moves)
            && self.goals.only().is_some_and(|goal| island(goal) == island(start))
    }

    /// Searches on for at most `budget` expansions, and tells whether the search is over.
    pub(super) fn explore<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        atlas: Option<&Atlas<G::Topology>>,
        budget: usize,
    ) -> Result<bool, PathError> {
        let terrain = moves.ground.as_terrain().filter(|_| is_simple(moves));
        let (Some(terrain), Some(grid), Some(steps)) =
            (terrain, moves.topology().as_grid(), Steps::of(moves.topology()))
        else {
            return self.explore_any(moves, budget);
        };
        let lattice = Lattice {
            grid,
            steps,
            costs: terrain.costs(moves.mover.class()),
            masks: atlas.map_or(&[], Atlas::masks),
            views: moves.views,
            ceiling: self.options.ceiling,
            least_cost: moves.least_cost,
            has_one_cost: has_one_cost(moves),
        };
        self.explore_grid(&lattice, atlas.and_then(Atlas::jumps).filter(|_| self.leaps), budget)
    }

    fn explore_any<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        budget: usize,
    ) -> Result<bool, PathError> {
        let (topology, ceiling) = (moves.topology(), self.options.ceiling);
        self.drive(topology, budget, |batch, _, marks, queue, goals| {
            for from in batch {
                moves.out_of(from.cell, |step| {
                    let danger = moves.danger(step.cell);
                    let entry = Entry { cell: step.cell, mark: from.mark - step.price(danger) };
                    if danger <= ceiling && marks.offer(entry) {
                        queue.push(flip(entry.mark) + goals.estimate(topology, step.cell), entry);
                    }
                });
            }
        })
    }

    // Not generic, so that the hot loops are compiled once, with this crate's optimisation.
    fn explore_grid(
        &mut self,
        lattice: &Lattice<'_>,
        jumps: Option<&Jumps>,
        budget: usize,
    ) -> Result<bool, PathError> {
        let level = defilade_simd::level().token();
        match (jumps.zip(self.goals.only()), lattice.steps.count) {
            (Some((jumps, goal)), 8) => self.leap::<8>(lattice, jumps, goal, budget),
            (Some((jumps, goal)), _) => self.leap::<4>(lattice, jumps, goal, budget),
            (None, 8) => dispatch!(level, _ => self.walk::<8>(lattice, budget)),
            (None, 6) => dispatch!(level, _ => self.walk::<6>(lattice, budget)),
            (None, _) => dispatch!(level, _ => self.walk::<4>(lattice, budget)),
        }
    }

    #[inline(always)]
    fn walk<const N: usize>(
        &mut self,
        lattice: &Lattice<'_>,
        budget: usize,
    ) -> Result<bool, PathError> {
        self.drive(
            lattice.grid,
            budget,
            #[inline(always)]
            |batch, lists, marks, queue, goals| {
                lattice.expand::<N>(batch, goals, lists, marks, queue);
            },
        )
    }

    fn leap<const N: usize>(
        &mut self,
        lattice: &Lattice<'_>,
        jumps: &Jumps,
        goal: Cell,
        budget: usize,
    ) -> Result<bool, PathError> {
        let leaper = Leaper::<N> { jumps, masks: lattice.masks, goal };
        let is_over = self.drive(lattice.grid, budget, |batch, lists, marks, queue, _| {
            leaper.expand(batch, lists, marks, queue);
        })?;
        if is_over && self.best.is_some() {
            leaper.trace(&self.marks, |cell, direction| {
                let length = length::<N>(direction as u8);
                let step = Step { cell, length, ground: lattice.least_cost, toll: 0.0 };
                // Danger may have arisen since the search began.
                self.legs.push(Leg::new(cell, step, cost::danger_in(lattice.views, cell)));
            });
        }
        Ok(is_over)
    }
}

fn is_simple<G: Ground>(moves: &Moves<'_, G>) -> bool {
    moves.links.is_none() && moves.mover.width() == 1
}

fn has_one_cost<G: Ground>(moves: &Moves<'_, G>) -> bool {
    let range = moves.ground.as_terrain().and_then(|t| t.cost_range(moves.mover.class()));
    range.is_some_and(|[least, greatest]| least == greatest)
}
