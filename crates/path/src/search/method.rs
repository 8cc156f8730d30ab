//! Choosing how to expand cells, from the request and the terrain alone.

use defilade_grid::{Cell, Grid, Terrain, Topology, Wrap};
use fearless_simd::dispatch;

use super::Search;
use super::lattice::{Lattice, length};
use super::leap::Leaper;
use super::marks::{Marks, flip};
use super::targets::Targets;
use super::trace::Leg;
use crate::cost;
use crate::jumps::Jumps;
use crate::moves::{Moves, Step};
use crate::queue::{Entry, Queue};
use crate::steps::Steps;
use crate::{Atlas, Ground, PathError};

impl Search {
    /// Whether jump point search gives the cheapest route, and sooner than A*.
    pub(super) fn can_leap<G: Ground>(
        &self,
        moves: &Moves<'_, G>,
        atlas: &Atlas<G::Topology>,
        start: Cell,
    ) -> bool {
        let island = |cell| atlas.components().of_cell(cell);
        atlas.jumps().is_some_and(Jumps::are_worthwhile)
            && moves.links.is_none()
            && moves.mover.width() == 1
            && moves.views.is_empty()
            && has_one_cost(moves)
            && self.targets.only().is_some_and(|goal| island(goal) == island(start))
    }

    /// Searches on for at most `budget` expansions, and tells whether the search is over.
    pub(super) fn explore<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        atlas: Option<&Atlas<G::Topology>>,
        budget: usize,
    ) -> Result<bool, PathError> {
        let (topology, ceiling) = (moves.topology(), self.options.ceiling);
        let expand_any = |from: Entry, marks: &mut Marks, queue: &mut Queue, targets: &Targets| {
            moves.out_of(from.cell, |step| {
                let danger = moves.danger(step.cell);
                let entry = Entry { cell: step.cell, mark: from.mark - step.price(danger) };
                if danger <= ceiling && marks.offer(entry) {
                    queue.push(flip(entry.mark) + targets.estimate(topology, step.cell), entry);
                }
            });
        };
        let terrain = moves.ground.as_terrain().filter(|_| moves.mover.width() == 1);
        let (Some(terrain), Some(grid), Some(steps)) =
            (terrain, topology.as_grid(), Steps::inside_seams(topology))
        else {
            return self.drive(topology, budget, |batch, _, marks, queue, targets| {
                batch.iter().for_each(|&from| expand_any(from, marks, queue, targets));
            });
        };
        let lattice = Lattice {
            grid,
            steps,
            costs: terrain.costs(moves.mover.class()),
            masks: atlas.map_or(&[], Atlas::masks),
            views: moves.views,
            ceiling,
            least_cost: moves.least_cost,
            has_one_cost: has_one_cost(moves),
        };
        let is_odd = |cell| {
            let has_link = |terrain: &Terrain<_>| {
                terrain.tolls_out(cell).chain(terrain.portals_out(cell)).next().is_some()
            };
            is_beside_seam(grid, cell) || moves.links.is_some_and(has_link)
        };
        let oddities = (moves.links.is_some() || grid.wrap() != Wrap::None)
            .then_some(Oddities { is_odd: &is_odd, expand: &expand_any });
        self.explore_grid(
            &lattice,
            oddities,
            atlas.and_then(Atlas::jumps).filter(|_| self.leaps),
            budget,
        )
    }

    // Not generic, so that the hot loops are compiled once, with this crate's optimisation.
    fn explore_grid(
        &mut self,
        lattice: &Lattice<'_>,
        oddities: Option<Oddities<'_>>,
        jumps: Option<&Jumps>,
        budget: usize,
    ) -> Result<bool, PathError> {
        let level = defilade_simd::level().token();
        match (jumps.zip(self.targets.only()), lattice.steps.count) {
            (Some((jumps, goal)), 8) => self.leap::<8>(lattice, jumps, goal, budget),
            (Some((jumps, goal)), _) => self.leap::<4>(lattice, jumps, goal, budget),
            (None, 8) => dispatch!(level, _ => self.walk::<8>(lattice, oddities, budget)),
            (None, 6) => dispatch!(level, _ => self.walk::<6>(lattice, oddities, budget)),
            (None, _) => dispatch!(level, _ => self.walk::<4>(lattice, oddities, budget)),
        }
    }

    #[inline(always)]
    fn walk<const N: usize>(
        &mut self,
        lattice: &Lattice<'_>,
        oddities: Option<Oddities<'_>>,
        budget: usize,
    ) -> Result<bool, PathError> {
        self.drive(
            lattice.grid,
            budget,
            #[inline(always)]
            |mut batch, lists, marks, queue, targets| {
                loop {
                    let odd = oddities.and_then(|oddities| {
                        Some((
                            batch.iter().position(|entry| (oddities.is_odd)(entry.cell))?,
                            oddities,
                        ))
                    });
                    let regular = odd.map_or(batch.len(), |(place, _)| place);
                    lattice.expand::<N>(&batch[..regular], targets, lists, marks, queue);
                    let Some((place, oddities)) = odd else { break };
                    (oddities.expand)(batch[place], marks, queue, targets);
                    batch = &batch[place + 1..];
                }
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

/// The cells whose moves a [`Lattice`] does not know, and how to expand one.
#[derive(Clone, Copy)]
struct Oddities<'a> {
    is_odd: &'a dyn Fn(Cell) -> bool,
    expand: &'a dyn Fn(Entry, &mut Marks, &mut Queue, &Targets),
}

#[inline]
fn is_beside_seam(grid: &Grid, cell: Cell) -> bool {
    let (at, size) = (grid.frame().column_row(cell), [grid.width(), grid.height()]);
    (0..2).any(|axis| {
        grid.wrap().axes()[axis] && (at[axis] == 0 || at[axis] + 1 == size[axis] as usize)
    })
}

fn has_one_cost<G: Ground>(moves: &Moves<'_, G>) -> bool {
    let range = moves.ground.as_terrain().and_then(|t| t.cost_range(moves.mover.class()));
    range.is_some_and(|[least, greatest]| least == greatest)
}
