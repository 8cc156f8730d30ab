//! Which way a field leads.

use defilade_grid::{Cell, Topology, Wrap};

use super::spread::Sheet;
use super::{BLOCKED, CEILING, FlowField, NO_WAY};
use crate::Ground;
use crate::cost::Units;
use crate::moves::Moves;

/// The move that a field makes out of a cell.
#[derive(Clone, Copy, Debug)]
pub(super) enum Exit {
    None,
    Step(Cell),
    Portal(Cell),
}

/// A cell with this total takes a move that gives less than this: one no worse than staying.
#[inline(always)]
fn to_beat(total: Units) -> Units {
    if total == BLOCKED || total >= CEILING { CEILING } else { total + 1 }
}

impl Sheet {
    /// Works out and keeps the exit of a cell, if it is linked.
    pub(super) fn choose_exit<G: Ground>(&mut self, moves: &Moves<'_, G>, cell: Cell) {
        if !self.surface.is_linked(cell) {
            return;
        }
        let (mut exit, mut best) = (Exit::None, to_beat(self.totals[cell.index()]));
        moves.out_of(cell, |step| {
            let price = step.price(moves.danger(step.cell));
            let total = self.totals[step.cell.index()] + price;
            if total < best {
                best = total;
                exit =
                    if step.is_portal() { Exit::Portal(step.cell) } else { Exit::Step(step.cell) };
            }
        });
        self.exits.resize(self.totals.len(), Exit::None);
        self.exits[cell.index()] = exit;
    }

    #[inline]
    fn exit(&self, cell: Cell) -> Exit {
        let Some(steps) = self.surface.steps_at(cell) else { return self.exits[cell.index()] };
        let (to, total) = self.surface.best_plain_step(steps, &self.totals, cell);
        if total < to_beat(self.totals[cell.index()]) { Exit::Step(to) } else { Exit::None }
    }
}

impl<T: Topology> FlowField<T> {
    /// Where to step or jump to from a position. `None` at the goal, where there is no way, and off
    /// the map.
    ///
    /// Of moves that tie, it is the first in the order of [`Topology::steps_out`], with portals
    /// last. A goal is left if another is as good from there, start values counted. A blocked cell
    /// leads to its best open neighbour, so that a mover caught under a new tower gets out.
    #[inline]
    pub fn next(&self, at: T::Pos) -> Option<T::Pos> {
        match self.sheet.exit(self.topology.cell(at)?) {
            Exit::None => None,
            Exit::Step(to) | Exit::Portal(to) => Some(self.topology.position(to)),
        }
    }

    /// Each [`next`](Self::next) position in turn, up to the goal. It leaves out `from`.
    pub fn follow(&self, from: T::Pos) -> impl Iterator<Item = T::Pos> + Clone {
        std::iter::successors(self.next(from), |&at| self.next(at))
    }

    /// The unit vector from a world point to the centre of the [`next`](Self::next) cell, the short
    /// way over a seam. That line crosses no wall, unless the grid lets diagonals cut corners.
    ///
    /// At the goal, and where the next move is a portal for the game to take, it points to the
    /// centre of the point's own cell, and is zero there. `None` where there is no way, and off the
    /// map.
    #[inline]
    pub fn direction(&self, point: [f32; 2]) -> Option<[f32; 2]> {
        let grid = self.topology.as_grid();
        let under = match grid {
            Some(grid) => Some((grid, grid.position_under(point)?)),
            None => None,
        };
        let cell = match under {
            Some((grid, at)) => grid.wrapped_cell(at)?,
            None => self.topology.cell_at(point)?,
        };
        let total = self.sheet.totals[cell.index()];
        let toward = match self.sheet.exit(cell) {
            Exit::Step(to) => to,
            Exit::None if matches!(total, BLOCKED | CEILING | NO_WAY) => return None,
            Exit::None | Exit::Portal(_) => cell,
        };
        let target = match under {
            Some((grid, _)) if grid.wrap() == Wrap::None => grid.center(toward),
            Some((grid, at)) => grid.center_of(grid.nearest_image(at, grid.position(toward))),
            None => self.topology.center(toward),
        };
        let [x, y] = [0, 1].map(|axis| f64::from(target[axis]) - f64::from(point[axis]));
        let length = (x * x + y * y).sqrt();
        Some(if length > 0.0 { [(x / length) as f32, (y / length) as f32] } else { [0.0; 2] })
    }
}
