//! The pieces into which closed cells divide the open ground, kept up as cells open.

use super::nearest::NearestWalls;
use super::plan::{Ground, Plan, Point, plus};

/// A union-find forest over a plan's slots. A piece is named by its roomiest slot: the first of
/// those furthest from any wall.
pub(super) struct Pieces<'a> {
    plan: &'a Plan,
    nearest: &'a NearestWalls,
    parents: Vec<u32>,
    /// How many times each slot is closed. Anything but open ground is closed for good.
    closures: Vec<u16>,
}

impl<'a> Pieces<'a> {
    /// The pieces when these slots are closed, some of them perhaps several times.
    pub(super) fn new(
        plan: &'a Plan,
        nearest: &'a NearestWalls,
        closed: impl Iterator<Item = usize>,
    ) -> Self {
        let mut closures: Vec<_> =
            plan.ground.iter().map(|&ground| u16::from(ground != Ground::Open)).collect();
        closed.for_each(|slot| closures[slot] += 1);
        let parents = (0..closures.len() as u32).collect();
        let mut pieces = Self { plan, nearest, parents, closures };
        plan.points().enumerate().for_each(|(slot, point)| {
            if pieces.closures[slot] == 0 {
                pieces.join_backward(point, slot);
            }
        });
        pieces
    }

    /// Joins a cell to half of its neighbours. The other half will join themselves to it.
    #[inline]
    fn join_backward(&mut self, point: Point, slot: usize) {
        let mut beside_free = false;
        for &by in self.plan.sides().iter().skip(1).step_by(2) {
            if let Some(other) = self.free_slot(plus(point, by)) {
                self.join(slot, other);
                beside_free = by == [0, -1];
            }
        }
        // Both diagonals pass the cell above, and need no join of their own if it is free.
        if !beside_free {
            for &by in self.plan.diagonals().iter().skip(1).step_by(2) {
                let other = self.free_slot(plus(point, by));
                if let Some(other) = other.filter(|_| self.plan.allows_diagonal(point, by)) {
                    self.join(slot, other);
                }
            }
        }
    }

    #[inline]
    fn free_slot(&self, point: Point) -> Option<usize> {
        self.plan.slot(point).filter(|&slot| self.closures[slot] == 0)
    }

    /// Takes back one closure of a cell.
    pub(super) fn open(&mut self, point: Point, slot: usize) {
        self.closures[slot] -= 1;
        if self.closures[slot] == 0 {
            self.plan.steps(point, |_, other| {
                if self.closures[other] == 0 {
                    self.join(slot, other);
                }
            });
        }
    }

    pub(super) fn is_closed_twice(&self, slot: usize) -> bool {
        self.closures[slot] > 1
    }

    /// The piece that a slot is in, or `None` if it is closed.
    #[inline]
    pub(super) fn piece(&mut self, slot: usize) -> Option<usize> {
        (self.closures[slot] == 0).then(|| self.root(slot))
    }

    /// The width in cells of the largest circle that is centred in a piece and touches no wall.
    pub(super) fn width(&self, piece: usize) -> f32 {
        2.0 * self.plan.length(self.clearance(piece)) - 1.0
    }

    #[inline]
    pub(super) fn clearance(&self, slot: usize) -> i64 {
        self.plan.norm(self.nearest.offset(slot))
    }

    #[inline]
    fn root(&mut self, mut slot: usize) -> usize {
        while self.parents[slot] as usize != slot {
            self.parents[slot] = self.parents[self.parents[slot] as usize];
            slot = self.parents[slot] as usize;
        }
        slot
    }

    #[inline]
    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            let a_leads = (self.clearance(a), b) > (self.clearance(b), a);
            let (root, child) = if a_leads { (a, b) } else { (b, a) };
            self.parents[child] = root as u32;
        }
    }
}
