//! The open list of a block search in one direction, and the blocks that it has come to.
//!
//! A block is queued by its *bound*: the greatest remaining cost less estimate, among its cells
//! that have improved since it was last relaxed. So a greater bound is better.

use defilade_grid::{Cell, Frame};

use super::FULL;
use crate::block::{self, Block, PITCH, SIZE};
use crate::bucket_queue::{BucketQueue, Entry};
use crate::cost::Units;

/// Stands for the bound of a block that has never been queued.
const UNSEEN: i32 = 0;
/// Stands for the bound of a block that has been queued, and is not now.
const CLOSED: i32 = 1;
/// A true bound must be above this to be queued, so that it is never taken for one of those two.
pub(super) const BOUND_FLOOR: i32 = CLOSED;

/// What the open list holds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    Block([usize; 2]),
    /// A cell with a toll or portal, or on a seam. It is expanded move by move.
    Irregular(Cell),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    /// How many blocks there are across and down.
    counts: [usize; 2],
    bounds: Vec<i32>,
    /// The blocks that have ever been queued. They hold every cell that has been reached.
    seen: Vec<[u16; 2]>,
    queue: BucketQueue,
    /// How many blocks are queued now.
    pub(super) open_blocks: usize,
}

impl Frontier {
    /// Starts on a map. It must have been [wiped](Self::wipe).
    pub(super) fn begin(&mut self, frame: Frame, bucket_width: i32) {
        self.counts = block::counts(frame);
        if self.bounds.len() < self.counts[0] * self.counts[1] {
            self.bounds = vec![UNSEEN; self.counts[0] * self.counts[1]];
        }
        self.queue.reset(bucket_width.into());
        self.open_blocks = 0;
    }

    /// Forgets every block, and zeroes the remaining costs in them.
    pub(super) fn wipe(&mut self, frame: Frame, remaining: &mut [i32]) {
        for at in self.seen.drain(..).map(|at| at.map(usize::from)) {
            self.bounds[at[1] * self.counts[0] + at[0]] = UNSEEN;
            for start in Block::new(frame, at).starts {
                remaining[start..][..SIZE].fill(0);
            }
        }
    }

    #[inline(always)]
    pub(super) fn has_seen(&self, [x, y]: [usize; 2]) -> bool {
        self.bounds[y * self.counts[0] + x] != UNSEEN
    }

    /// A bound that no queued node is above, or `None` if there is no node.
    #[inline(always)]
    pub(super) fn best_bound(&mut self) -> Option<i32> {
        self.queue.advance().map(|key| FULL - key as i32)
    }

    /// Takes a node with about the [best bound](Self::best_bound), which must just have been asked
    /// for. `None` if that node was out of date, or its bound was not above `to_beat`.
    #[inline(always)]
    pub(super) fn pop(&mut self, remaining: &[i32], to_beat: i32) -> Option<Node> {
        // An irregular cell is queued with its remaining cost negated, and a block with its bound.
        let Entry { cell, cost } = self.queue.pop()?;
        if cost < 0 {
            return (-cost == Units::from(remaining[cell.index()]))
                .then_some(Node::Irregular(cell));
        }
        let [x, y] = [cell.index() & 0xffff, cell.index() >> 16];
        let bound = &mut self.bounds[y * self.counts[0] + x];
        (cost == Units::from(*bound) && *bound > to_beat).then(|| {
            (*bound, self.open_blocks) = (CLOSED, self.open_blocks - 1);
            Node::Block([x, y])
        })
    }

    /// Queues a block, unless it is off the map or is queued with as good a bound.
    #[inline(always)]
    pub(super) fn push_block(&mut self, [x, y]: [usize; 2], bound: i32) {
        if x >= self.counts[0] || y >= self.counts[1] {
            return;
        }
        let known = &mut self.bounds[y * self.counts[0] + x];
        if bound > BOUND_FLOOR.max(*known) {
            let old = std::mem::replace(known, bound);
            if old == UNSEEN {
                self.seen.push([x as u16, y as u16]);
            }
            self.open_blocks += usize::from(old <= CLOSED);
            let entry = Entry { cell: Cell::from_index(y << 16 | x), cost: bound.into() };
            self.queue.push((FULL - bound).into(), entry);
        }
    }

    pub(super) fn push_irregular(&mut self, cell: Cell, remaining: i32, bound: i32) {
        if bound > BOUND_FLOOR {
            self.queue.push((FULL - bound).into(), Entry { cell, cost: -Units::from(remaining) });
        }
    }

    /// Each cell that has been reached, some more than once.
    pub(super) fn reached(&self, frame: Frame, remaining: &[i32]) -> impl Iterator<Item = Cell> {
        let cells = self.seen.iter().flat_map(move |at| {
            let [left, top] = at.map(|number| usize::from(number) * PITCH);
            let columns = move |row| {
                (left..(left + SIZE).min(frame.width())).map(move |x| frame.cell(x, row))
            };
            (top..(top + SIZE).min(frame.height())).flat_map(columns)
        });
        cells.filter(|cell| remaining[cell.index()] > 0)
    }
}
