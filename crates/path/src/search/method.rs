//! Choosing how to expand cells, from the request and the terrain alone.

use std::f32::consts::SQRT_2;

use defilade_grid::{Cell, Grid, Topology};

use super::Search;
use super::lattice::{Lattice, for_rows};
use super::leap::Leaper;
use super::marks::flip;
use super::trace::Leg;
use crate::cost::{self, Units};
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
        let masks = atlas.map_or(&[][..], Atlas::masks);
        let terrain = moves.ground.as_terrain().filter(|_| is_simple(moves));
        let (Some(terrain), Some(grid), Some(steps)) =
            (terrain, moves.topology().as_grid(), &Steps::of(moves.topology()))
        else {
            return self.explore_any(moves, budget);
        };
        let plain = Plain {
            grid,
            steps,
            masks,
            costs: terrain.costs(moves.mover.class()),
            views: moves.views,
            least_cost: moves.least_cost,
            has_one_cost: has_one_cost(moves),
        };
        self.explore_grid(&plain, atlas.and_then(Atlas::jumps).filter(|_| self.leaps), budget)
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
        plain: &Plain<'_>,
        jumps: Option<&Jumps>,
        budget: usize,
    ) -> Result<bool, PathError> {
        fearless_simd::dispatch!(defilade_simd::level().token(), _ => match (jumps.zip(self.goals.only()), plain.steps.count) {
            (Some((jumps, goal)), 8) => self.leap(plain, &Leaper::<true> { jumps, masks: plain.masks, goal }, budget),
            (Some((jumps, goal)), _) => self.leap(plain, &Leaper::<false> { jumps, masks: plain.masks, goal }, budget),
            (None, 8) => self.walk::<8>(plain, budget),
            (None, 6) => self.walk::<6>(plain, budget),
            (None, _) => self.walk::<4>(plain, budget),
        })
    }

    #[inline(always)]
    fn walk<const N: usize>(
        &mut self,
        plain: &Plain<'_>,
        budget: usize,
    ) -> Result<bool, PathError> {
        let Plain { grid, steps, masks, costs, views, least_cost, has_one_cost } = *plain;
        let lattice =
            Lattice::<N> { steps, costs, masks, views, ceiling: self.options.ceiling, least_cost, has_one_cost };
        let [straight, diagonal] = [1.0, SQRT_2].map(|length| cost::units(length * least_cost));
        let (frame, only_goal) = (steps.frame, self.goals.only().filter(|_| N != 6));
        self.drive(
            grid,
            budget,
            #[inline(always)]
            |batch, lists, marks, queue, goals| {
                lattice.expand(
                    batch,
                    lists,
                    marks,
                    queue,
                    #[inline(always)]
                    |cells, keys, count| match only_goal.map(|goal| frame.column_row(goal)) {
                        Some(goal) => for_rows(
                            count,
                            #[inline(always)]
                            |row| {
                                let at = frame.column_row(cells[row]);
                                let [x, y] = [0, 1].map(|axis| {
                                    (at[axis] as u32).abs_diff(goal[axis] as u32) as u16
                                });
                                let [x, y] = [x, y].map(Units::from);
                                let saved =
                                    if N == 8 { x.min(y) * (2 * straight - diagonal) } else { 0 };
                                keys[row] = ((x + y).wrapping_mul(straight).wrapping_sub(saved))
                                    .min(cost::LIMIT);
                            },
                        ),
                        None => {
                            (0..count).for_each(|row| keys[row] = goals.estimate(grid, cells[row]))
                        }
                    },
                );
            },
        )
    }

    #[inline(always)]
    fn leap<const DIAGONALS: bool>(
        &mut self,
        plain: &Plain<'_>,
        leaper: &Leaper<'_, DIAGONALS>,
        budget: usize,
    ) -> Result<bool, PathError> {
        let is_over = self.drive(
            plain.grid,
            budget,
            #[inline(always)]
            |batch, _, marks, queue, _| {
                for &entry in batch {
                    leaper.expand(entry, marks, queue);
                }
            },
        )?;
        if is_over && self.best.is_some() {
            leaper.trace(&self.marks, |cell, direction| {
                let length = if direction < 4 { 1.0 } else { SQRT_2 };
                let step = Step { cell, length, ground: plain.least_cost, toll: 0.0 };
                // Danger may have arisen since the search began.
                self.legs.push(Leg::new(cell, step, cost::danger_in(plain.views, cell)));
            });
        }
        Ok(is_over)
    }
}

/// A terrain on a grid that does not wrap, as a mover one cell wide meets it.
#[derive(Clone, Copy)]
struct Plain<'a> {
    grid: &'a Grid,
    steps: &'a Steps,
    masks: &'a [u8],
    costs: &'a [f32],
    views: &'a [defilade_grid::View<'a>],
    least_cost: f32,
    has_one_cost: bool,
}

fn is_simple<G: Ground>(moves: &Moves<'_, G>) -> bool {
    moves.links.is_none() && moves.mover.width() == 1
}

fn has_one_cost<G: Ground>(moves: &Moves<'_, G>) -> bool {
    let range = moves.ground.as_terrain().and_then(|t| t.cost_range(moves.mover.class()));
    range.is_some_and(|[least, greatest]| least == greatest)
}
