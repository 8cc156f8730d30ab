//! Choosing how to expand cells, from the request and the terrain alone.

use defilade_grid::{Cell, Grid, Terrain, Topology, Wrap};
use fearless_simd::{Simd, dispatch};

use super::lattice::Lattice;
use super::leap::Leaper;
use super::marks::{Marks, flip};
use super::targets::Targets;
use super::{ARRIVED, Search};
use crate::jumps::Jumps;
use crate::moves::Moves;
use crate::queue::{Entry, Queue};
use crate::steps::Steps;
use crate::{Atlas, Ground, PathError};

/// What enters the queue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Method {
    /// Serves any request on any ground.
    #[default]
    Cells,
    /// For a few goals on a terrain whose every step is a plain one between neighbours.
    Blocks,
    /// Jump point search, whose marks and keys are lengths of its own.
    Leaps,
}

impl Search {
    pub(super) fn choose_method<G: Ground>(
        &self,
        moves: &Moves<'_, G>,
        atlas: Option<&Atlas<G::Topology>>,
        start: Cell,
    ) -> Method {
        let is_regular = moves.ground.as_terrain().is_some()
            && moves.topology().as_grid().is_some_and(|grid| grid.wrap() == Wrap::None)
            && moves.links.is_none()
            && moves.mover.width() == 1;
        let is_joined = |goal| {
            atlas.map(Atlas::components).is_none_or(|map| map.of_cell(goal) == map.of_cell(start))
        };
        let may_end_near =
            |&goal| self.options.range > 0.0 || moves.is_open(goal) && is_joined(goal);
        if !is_regular || !self.targets.aims().iter().any(may_end_near) {
            Method::Cells
        } else if atlas.is_some_and(Atlas::favors_jumps)
            && moves.views.is_empty()
            && has_one_cost(moves)
            && self.targets.only().is_some()
        {
            Method::Leaps
        } else {
            Method::Blocks
        }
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
            atlas.and_then(Atlas::jumps).filter(|_| self.method == Method::Leaps),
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
        if self.method == Method::Blocks {
            return Ok(match lattice.steps.count {
                8 => dispatch!(level, simd => self.settle::<_, 8>(simd, lattice, budget)),
                6 => dispatch!(level, simd => self.settle::<_, 6>(simd, lattice, budget)),
                _ => dispatch!(level, simd => self.settle::<_, 4>(simd, lattice, budget)),
            });
        }
        match (jumps.zip(self.targets.only()), lattice.steps.count) {
            (Some((jumps, goal)), 8) => self.leap::<8>(lattice, jumps, goal, budget),
            (Some((jumps, goal)), _) => self.leap::<4>(lattice, jumps, goal, budget),
            (None, 8) => dispatch!(level, _ => self.walk::<8>(lattice, oddities, budget)),
            (None, 6) => dispatch!(level, _ => self.walk::<6>(lattice, oddities, budget)),
            (None, _) => dispatch!(level, _ => self.walk::<4>(lattice, oddities, budget)),
        }
    }

    #[inline(always)]
    fn settle<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        lattice: &Lattice<'_>,
        budget: usize,
    ) -> bool {
        let (targets, fuel, mut left) = (&self.targets, self.marks.as_fuel(), budget);
        let is_over =
            self.blocks.run::<S, N>(simd, lattice, targets, fuel, &mut self.queue, &mut left);
        self.expanded += budget - left;
        self.best =
            self.blocks.best.map(|(cell, fuel)| (ARRIVED, Entry { cell, mark: fuel.into() }));
        is_over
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

    #[inline(never)]
    fn leap<const N: usize>(
        &mut self,
        lattice: &Lattice<'_>,
        jumps: &Jumps,
        goal: Cell,
        budget: usize,
    ) -> Result<bool, PathError> {
        let leaper = Leaper::<N>::new(jumps, lattice.masks, goal);
        let is_over = self.drive(lattice.grid, budget, |batch, lists, marks, queue, _| {
            leaper.expand(batch, lists, marks, queue);
        })?;
        if is_over && self.best.is_some() {
            leaper.trace(&self.marks, &mut self.dashes);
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
