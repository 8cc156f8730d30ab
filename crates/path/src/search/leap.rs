//! Jump point search: only the corners of walls enter the queue.

use std::hint::black_box;

use defilade_grid::{Cell, Corners};

use super::lattice;
use super::lists::{Lists, ROWS};
use super::marks::{Marks, flip};
use super::trace::Dash;
use crate::cost::Units;
use crate::jumps::{CORNER, Jumps, LONGEST_RUN, branches, openings};
use crate::queue::{Entry, Queue};
use crate::steps::{bits, legal_steps};

/// Lengths of steps. Their ratio is √2 to 3 parts in 10 million, and any route fits in 36 bits.
const STRAIGHT: Units = 985;
const DIAGONAL: Units = 1393;
/// A mark holds a cell's parent in this many bits, below its length.
const PARENT_BITS: u32 = 27;
const PARENT: i64 = (1 << PARENT_BITS) - 1;

/// A sweep waits its turn in the queue after this many stops, so that a short route does not pay
/// for crossing the map.
const MOST_STOPS: usize = 12;
/// The rows that one expansion may write.
const MOST_CORNERS: usize = 4 + 4 * 2 * MOST_STOPS;
const LONG_WAY_TO_CORNER: u8 = CORNER | LONGEST_RUN;

pub(super) const BUCKET_WIDTH: Units = 1 << 12;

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

/// The tables and the goal of a search on squares with `N` neighbours.
pub(super) struct Leaper<'a, const N: usize> {
    jumps: &'a Jumps,
    masks: &'a [u8],
    goal: Cell,
    /// For each straight direction, a length that no clear run into the goal exceeds.
    approaches: [usize; 4],
}

impl<'a, const N: usize> Leaper<'a, N> {
    const SWEEP: Units = if N == 8 { DIAGONAL } else { STRAIGHT };
    const SWEEPS: u8 = if N == 8 { 0xf0 } else { 0b1010 };

    pub(super) fn new(jumps: &'a Jumps, masks: &'a [u8], goal: Cell) -> Self {
        let approaches = [2, 3, 0, 1].map(|back| {
            let (mut index, mut steps) = (goal.index(), 0);
            for _ in 0..MOST_STOPS {
                let hop = jumps.entries[index][back] & !CORNER;
                if hop == 0 {
                    return steps;
                }
                index = index.wrapping_add_signed(jumps.steps.offsets[0][back] * isize::from(hop));
                steps += usize::from(hop);
            }
            usize::MAX
        });
        Self { jumps, masks, goal, approaches }
    }

    /// Expands each entry in turn.
    #[inline(always)]
    pub(super) fn expand(
        &self,
        batch: &[Entry],
        lists: &mut Lists,
        marks: &mut Marks,
        queue: &mut Queue,
    ) {
        let mut count = 0;
        for (place, &from) in batch.iter().enumerate() {
            count = self.list_corners(from, lists, count);
            if place + 1 == batch.len() || count + MOST_CORNERS > ROWS {
                let kept = lists.keep_better(std::mem::take(&mut count), PARENT, marks);
                let entries = (0..kept).map(|row| lists.entry(row)).inspect(|to| {
                    // Read now, it is in the cache by the time that the cell is expanded.
                    black_box(self.jumps.entries[to.cell.index()]);
                });
                queue.extend(entries.map(|to| (length(to.mark) + self.least_length(to.cell), to)));
            }
        }
    }

    /// Adds to `count` rows each cell that a cheapest route through `from` could turn at next.
    #[inline(always)]
    fn list_corners(&self, from: Entry, lists: &mut Lists, mut count: usize) -> usize {
        let (index, so_far) = (from.cell.index(), length(from.mark));
        let mut list = |index: usize, length: Units, is_kept: bool| {
            lists.cells[count % ROWS] = Cell::from_index(index);
            lists.marks[count % ROWS] = mark(length, from.cell);
            count += usize::from(is_kept);
        };
        let run = |index: usize, direction: usize, length: Units| {
            let entry = self.jumps.entries[index][direction];
            let steps = match entry {
                LONG_WAY_TO_CORNER => self.jumps.run(index, direction, usize::MAX),
                _ => usize::from(entry & !CORNER),
            };
            (
                self.moved(index, direction, steps),
                length + steps as Units * STRAIGHT,
                entry & CORNER != 0,
            )
        };
        let home = self.dogleg(from.cell, self.goal);
        if home.run <= self.approaches[home.straight] && self.is_clear(index, home) {
            list(self.goal.index(), so_far + self.least_length(from.cell), true);
            return count;
        }
        let directions = self.directions(from);
        for direction in bits(directions & !Self::SWEEPS) {
            let (end, length, is_corner) = run(index, direction, so_far);
            list(end, length, is_corner);
        }
        for sweep in bits(directions & Self::SWEEPS) {
            let (mut index, mut length, mut stops) = (index, so_far, 0);
            while let steps @ 1.. = self.jumps.entries[index][sweep] {
                index = self.moved(index, sweep, steps.into());
                length += Units::from(steps) * Self::SWEEP;
                stops += 1;
                if stops == MOST_STOPS {
                    list(index, length, true);
                    break;
                }
                for direction in branches(sweep) {
                    let (end, length, is_corner) = run(index, direction, length);
                    list(end, length, is_corner);
                }
            }
        }
        count
    }

    /// Lists the lines of the route, from the goal back to the start.
    pub(super) fn trace(&self, marks: &Marks, dashes: &mut Vec<Dash>) {
        let mut cell = self.goal;
        while parent(marks.get(cell)) != cell {
            let way = self.dogleg(parent(marks.get(cell)), cell);
            for (direction, steps) in [(way.straight, way.run), (way.sweep, way.swept)] {
                let offset = self.jumps.steps.offsets[0][direction];
                cell = Cell::from_index(cell.index().wrapping_add_signed(-offset * steps as isize));
                let length = lattice::length::<N>(direction as u8);
                dashes.push(Dash { from: cell, offset, steps, length });
            }
        }
    }

    /// The directions worth taking: on with a sweep that had to wait, or else straight on and
    /// round each corner that has just opened.
    #[inline(always)]
    fn directions(&self, at: Entry) -> u8 {
        let (index, from) = (at.cell.index(), parent(at.mark));
        if from == at.cell {
            return self.masks[index];
        }
        let Dogleg { sweep, straight: arrival, run, .. } = self.dogleg(from, at.cell);
        if run == 0 {
            let [one, other] = branches(sweep);
            return (1 << sweep | 1 << one | 1 << other) & self.masks[index];
        }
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
        self.jumps.run(index, way.straight, way.run) >= way.run
    }

    #[inline(always)]
    fn dogleg(&self, from: Cell, to: Cell) -> Dogleg {
        let [from, to] = [from, to].map(|cell| self.jumps.steps.frame.column_row(cell));
        let [across, down] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]));
        let (left, up) = (usize::from(to[0] < from[0]), usize::from(to[1] < from[1]));
        let (horizontal, vertical) = (2 * left, 1 + 2 * up);
        if N == 8 {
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
        let [from, to] = [from, self.goal].map(|cell| self.jumps.steps.frame.column_row(cell));
        let [across, down] = [0, 1].map(|axis| from[axis].abs_diff(to[axis]) as Units);
        let saving = if N == 8 { 2 * STRAIGHT - DIAGONAL } else { 0 };
        (across + down) * STRAIGHT - across.min(down) * saving
    }

    #[inline(always)]
    fn moved(&self, index: usize, direction: usize, steps: usize) -> usize {
        index.wrapping_add_signed(self.jumps.steps.offsets[0][direction] * steps as isize)
    }
}
