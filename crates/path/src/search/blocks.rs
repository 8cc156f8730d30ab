//! A* over blocks of cells, each of which is settled whole with vectors.
//!
//! Neighbouring blocks share the line of cells between them, so every step lies inside some block.
//! A block is queued when a cell on its border gains, by the best that such a cell promises.
//!
//! Totals are 32 bits of *fuel*, which lasts for 16,384 steps over the cheapest ground. A search
//! that runs out is done again cell by cell.

use defilade_grid::{Cell, Frame};
use fearless_simd::prelude::*;

use super::block::{Block, FULL, LEAST_BITS, Rows, SIZE};
use super::lattice::Lattice;
use super::targets::Targets;
use crate::cost::Units;
use crate::queue::{Entry, Queue};
use crate::steps::bits;

/// From one block to the next, in columns and rows.
const PITCH: [usize; 2] = [SIZE[0] - 1, SIZE[1] - 1];

/// A block counts as this many expansions, which take about as long.
const EXPANSIONS: usize = 8;

/// Half a step. In wider buckets, more blocks are settled too early and then again.
const BUCKET_WIDTH: Units = 1 << (LEAST_BITS - 1);

/// In place of a promise: a block that has never been queued, and one that is not queued now.
const UNSEEN: i32 = 0;
const SETTLED: i32 = 1;

#[derive(Clone, Debug, Default)]
pub(super) struct Blocks {
    frame: Option<Frame>,
    /// Across and down.
    counts: [usize; 2],
    /// For each block, the most fuel that a route through its border's gains could arrive with.
    promises: Vec<i32>,
    seen: Vec<[u16; 2]>,
    /// The block that is next, and how many expansions of it no budget has paid for yet.
    due: Option<([usize; 2], usize)>,
    /// Of the cells that a route may end in, the one with the most fuel.
    pub(super) best: Option<(Cell, i32)>,
}

impl Blocks {
    /// Leaves all of `fuel` at 0 again.
    pub(super) fn wipe(&mut self, fuel: &mut [i32]) {
        let Some(frame) = self.frame.take() else { return };
        for block in self.seen.drain(..) {
            let [x, y] = block.map(usize::from);
            self.promises[y * self.counts[0] + x] = UNSEEN;
            for row in y * PITCH[1]..(y * PITCH[1] + SIZE[1]).min(frame.height()) {
                fuel[frame.cell(x * PITCH[0], row).index()..][..SIZE[0]].fill(0);
            }
        }
    }

    pub(super) fn begin(&mut self, frame: Frame, start: Cell, fuel: &mut [i32], queue: &mut Queue) {
        let size = [frame.width(), frame.height()];
        self.counts = [0, 1].map(|axis| (size[axis] - 1).div_ceil(PITCH[axis]).max(1));
        self.promises.resize(self.promises.len().max(self.counts[0] * self.counts[1]), UNSEEN);
        (self.frame, self.due, self.best) = (Some(frame), None, None);
        queue.reset(BUCKET_WIDTH);
        fuel[start.index()] = FULL;
        let [x, y] = frame.column_row(start);
        for [x, y] in [[x, y], [x.max(1) - 1, y], [x, y.max(1) - 1], [x.max(1) - 1, y.max(1) - 1]] {
            self.offer([x / PITCH[0], y / PITCH[1]], FULL, queue);
        }
    }

    /// Settles blocks until the search is over, which it tells, or the budget is spent.
    #[inline(always)]
    pub(super) fn run<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        lattice: &Lattice<'_>,
        targets: &Targets,
        fuel: &mut [i32],
        queue: &mut Queue,
        budget: &mut usize,
    ) -> bool {
        // A little more than the slack, as prices are rounded.
        let slack = (targets.slack * 1.0001 * (1 << LEAST_BITS) as f32) as i32;
        loop {
            let (at, owed) = match self.due.take() {
                Some(due) => due,
                None => match self.next(queue) {
                    Some(at) => (at, EXPANSIONS),
                    None => return true,
                },
            };
            if owed > *budget {
                self.due = Some((at, owed - std::mem::take(budget)));
                return false;
            }
            *budget -= owed;
            let block = Block::<S, N>::new(simd, lattice, [at[0] * PITCH[0], at[1] * PITCH[1]]);
            let (gains, needs) = (block.settle(fuel), block.needs(targets.aims()));
            let (mut promises, mut least_need) = (gains, needs[0]);
            for (promise, need) in promises.iter_mut().zip(needs) {
                *promise -= need.max(slack) - slack;
                least_need = least_need.min(need);
            }
            if least_need.simd_le(slack).any_true() {
                for row in 0..SIZE[1] {
                    let hopeful = needs[row].simd_le(slack) & gains[row].simd_gt(self.to_beat());
                    for column in bits(hopeful.to_bitmask() as u8) {
                        let cell = block.cell(column, row);
                        if fuel[cell.index()] > self.to_beat() && targets.accept(lattice.grid, cell)
                        {
                            self.best = Some((cell, fuel[cell.index()]));
                        }
                    }
                }
            }
            self.wake_neighbors::<S, N>(at, &promises, queue);
        }
    }

    /// Takes the next block that could lead to a better route.
    #[inline(always)]
    fn next(&mut self, queue: &mut Queue) -> Option<[usize; 2]> {
        let mut found = None;
        while found.is_none() {
            queue.advance().filter(|&floor| floor < Units::from(FULL - self.to_beat()))?;
            queue.take(1, |Entry { cell, mark }| {
                let [x, y] = [cell.index() & 0xffff, cell.index() >> 16];
                let to_beat = self.to_beat();
                let promise = &mut self.promises[y * self.counts[0] + x];
                if mark == i64::from(*promise) && *promise > to_beat {
                    (*promise, found) = (SETTLED, Some([x, y]));
                }
            });
        }
        found
    }

    #[inline(always)]
    fn wake_neighbors<S: Simd, const N: usize>(
        &mut self,
        [x, y]: [usize; 2],
        promises: &Rows<S>,
        queue: &mut Queue,
    ) {
        let (top, bottom, last) = (promises[0], promises[SIZE[1] - 1], SIZE[0] - 1);
        let mut columns = top;
        for &row in promises {
            columns = columns.max(row);
        }
        // With four neighbours, the blocks at the sides hold every step out of a corner.
        let (left, up) = (x.wrapping_sub(1), y.wrapping_sub(1));
        if N > 4 {
            self.offer([left, up], top[0], queue);
            self.offer([x + 1, up], top[last], queue);
            self.offer([left, y + 1], bottom[0], queue);
            self.offer([x + 1, y + 1], bottom[last], queue);
        }
        self.offer([left, y], columns[0], queue);
        self.offer([x + 1, y], columns[last], queue);
        self.offer([x, up], top.reduce_max(), queue);
        self.offer([x, y + 1], bottom.reduce_max(), queue);
    }

    #[inline(always)]
    fn offer(&mut self, [x, y]: [usize; 2], promise: i32, queue: &mut Queue) {
        if x >= self.counts[0] || y >= self.counts[1] {
            return;
        }
        let known = &mut self.promises[y * self.counts[0] + x];
        if promise > SETTLED.max(*known) {
            if std::mem::replace(known, promise) == UNSEEN {
                self.seen.push([x as u16, y as u16]);
            }
            let entry = Entry { cell: Cell::from_index(y << 16 | x), mark: promise.into() };
            queue.push((FULL - promise).into(), entry);
        }
    }

    #[inline(always)]
    fn to_beat(&self) -> i32 {
        self.best.map_or(SETTLED, |(_, fuel)| fuel)
    }
}
