//! Jump point search: only the corners of walls enter the queue.

use defilade_grid::{Cell, Corners};

use super::marks::{Marks, flip};
use crate::cost::Units;
use crate::jumps::{CORNER, Jumps, branches, openings};
use crate::queue::{Entry, Queue};
use crate::steps::{bits, legal_steps};

/// Lengths of steps. Their ratio is √2 to 3 parts in 10 million, and any route fits in 36 bits.
const STRAIGHT: Units = 985;
const DIAGONAL: Units = 1393;
/// A mark holds a cell's parent in this many bits, below its length.
const PARENT_BITS: u32 = 27;
const PARENT: i64 = (1 << PARENT_BITS) - 1;

pub(super) const BUCKET_WIDTH: Units = 2 * STRAIGHT;

/// The length of the way to a cell with this mark.
#[inline(always)]
pub(super) fn length(mark: i64) -> Units {
    flip(mark) >> PARENT_BITS
}

#[inline(always)]
pub(super) fn mark(length: Units, parent: Cell) -> i64 {
    flip(length << PARENT_BITS | parent.index() as i64)
}

#[inline(always)]
fn parent(mark: i64) -> Cell {
    Cell::from_index((flip(mark) & PARENT) as usize)
}

/// The way between two squares over open ground: a sweep, and then a straight run.
#[derive(Clone, Copy)]
struct Dogleg {
    sweep: usize,
    swept: usize,
    straight: usize,
    run: usize,
}

/// The tables and the goal of a search with `DIAGONALS`, or without.
pub(super) struct Leaper<'a, const DIAGONALS: bool> {
    pub(super) jumps: &'a Jumps,
    pub(super) masks: &'a [u8],
    pub(super) goal: Cell,
}

impl<const DIAGONALS: bool> Leaper<'_, DIAGONALS> {
    const SWEEP: Units = if DIAGONALS { DIAGONAL } else { STRAIGHT };

    /// Queues each corner that a cheapest route through `from` could go to next.
    #[inline(always)]
    pub(super) fn expand(&self, from: Entry, marks: &mut Marks, queue: &mut Queue) {
        let (index, so_far) = (from.cell.index(), length(from.mark));
        let to_goal = self.dogleg(from.cell, self.goal);
        let mut reach = |index: usize, length: Units| {
            let entry = Entry { cell: Cell::from_index(index), mark: mark(length, from.cell) };
            if entry.mark > marks.get(entry.cell) | PARENT {
                marks.offer(entry);
                queue.push(length + self.least_length(entry.cell), entry);
            }
        };
        if self.is_clear(index, to_goal) {
            return reach(self.goal.index(), so_far + self.least_length(from.cell));
        }
        let mut run = |index: usize, direction: usize, length: Units| {
            if self.jumps.entries[index][direction] & CORNER != 0 {
                let steps = self.jumps.run(index, direction);
                reach(self.moved(index, direction, steps), length + steps as Units * STRAIGHT);
            }
        };
        let directions = self.directions(from);
        let sweeps = if DIAGONALS { 0xf0 } else { 0b1010 };
        for direction in bits(directions & !sweeps) {
            run(index, direction, so_far);
        }
        for sweep in bits(directions & sweeps) {
            let (mut index, mut length) = (index, so_far);
            while let steps @ 1.. = self.jumps.entries[index][sweep] {
                index = self.moved(index, sweep, steps.into());
                length += Units::from(steps) * Self::SWEEP;
                for direction in branches(sweep) {
                    run(index, direction, length);
                }
            }
        }
    }

    /// Visits the steps from the goal back to the start: the cell entered, and the direction.
    pub(super) fn trace(&self, marks: &Marks, mut visit: impl FnMut(Cell, usize)) {
        let mut cell = self.goal;
        while parent(marks.get(cell)) != cell {
            let way = self.dogleg(parent(marks.get(cell)), cell);
            for (direction, steps) in [(way.straight, way.run), (way.sweep, way.swept)] {
                let offset = self.jumps.steps.offsets[0][direction];
                for _ in 0..steps {
                    visit(cell, direction);
                    cell = Cell::from_index(cell.index().wrapping_add_signed(-offset));
                }
            }
        }
    }

    /// The directions worth taking: straight on, and round each corner that has just opened.
    #[inline(always)]
    fn directions(&self, at: Entry) -> u8 {
        let (index, from) = (at.cell.index(), parent(at.mark));
        if from == at.cell {
            return self.masks[index];
        }
        let arrival = self.dogleg(from, at.cell).straight;
        let behind = self.masks[self.moved(index, arrival ^ 2, 1)];
        let sides = 1 << arrival | openings(arrival, behind, self.masks[index]);
        legal_steps(sides | 0xf0, Corners::BothOpen) & self.masks[index]
    }

    /// Whether a way meets no wall, nor any corner on its straight part.
    #[inline(always)]
    fn is_clear(&self, mut index: usize, way: Dogleg) -> bool {
        let mut left = way.swept;
        while left > 0 {
            let steps = left.min(self.jumps.entries[index][way.sweep].into());
            if steps == 0 {
                return false;
            }
            (index, left) = (self.moved(index, way.sweep, steps), left - steps);
        }
        self.jumps.run(index, way.straight) >= way.run
    }

    #[inline(always)]
    fn dogleg(&self, from: Cell, to: Cell) -> Dogleg {
        let [from, to] = [from, to].map(|cell| self.jumps.steps.frame.column_row(cell));
        let [across, down] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]));
        let (left, up) = (usize::from(to[0] < from[0]), usize::from(to[1] < from[1]));
        let (horizontal, vertical) = (2 * left, 1 + 2 * up);
        if DIAGONALS {
            Dogleg {
                sweep: 4 + 2 * up + (left ^ up),
                swept: across.min(down),
                straight: if across > down { horizontal } else { vertical },
                run: across.abs_diff(down),
            }
        } else {
            Dogleg { sweep: vertical, swept: down, straight: horizontal, run: across }
        }
    }

    #[inline(always)]
    fn least_length(&self, from: Cell) -> Units {
        let way = self.dogleg(from, self.goal);
        way.swept as Units * Self::SWEEP + way.run as Units * STRAIGHT
    }

    #[inline(always)]
    fn moved(&self, index: usize, direction: usize, steps: usize) -> usize {
        index.wrapping_add_signed(self.jumps.steps.offsets[0][direction] * steps as isize)
    }
}
