//! The pieces into which closed cells divide the open ground, kept up as cells open.

use super::nearest::NearestWalls;
use super::plan::{Ground, Plan, Point, bits, directions};

/// A union-find forest over a plan's slots. A piece is named by its roomiest slot: the first of
/// those furthest from any wall.
pub(super) struct Pieces<'a> {
    plan: &'a Plan,
    nearest: &'a NearestWalls,
    parents: Vec<u32>,
    /// For each piece, its number of cells.
    areas: Vec<u32>,
    /// How many times each slot is closed. Anything but open ground is closed for good.
    closures: Vec<u16>,
}

/// One of each pair of opposite directions.
const BACKWARD: u8 = 0b1010_1010;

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
        let mut pieces = Self { plan, nearest, parents, areas: vec![1; closures.len()], closures };
        plan.for_each_cell(|point, slot| {
            if pieces.closures[slot] == 0 {
                // The other half of its neighbours will join themselves to it.
                pieces.join_neighbors(point, slot, BACKWARD);
            }
        });
        pieces
    }

    /// Takes back one closure of a cell.
    pub(super) fn open(&mut self, point: Point, slot: usize) {
        self.closures[slot] -= 1;
        if self.closures[slot] == 0 {
            self.join_neighbors(point, slot, u8::MAX);
        }
    }

    #[inline(always)]
    fn join_neighbors(&mut self, point: Point, slot: usize, wanted: u8) {
        let (ring, mut own) = (self.plan.ring(point), self.root(slot));
        for direction in directions(self.free_steps(&ring) & wanted) {
            let other = self.root(ring[direction]);
            if other != own {
                own = self.join(own, other);
            }
        }
    }

    /// Visits each piece that is one step from a cell, perhaps more than once.
    #[inline(always)]
    pub(super) fn beside(&mut self, point: Point, mut visit: impl FnMut(usize)) {
        let ring = self.plan.ring(point);
        directions(self.free_steps(&ring)).for_each(|direction| visit(self.root(ring[direction])));
    }

    #[inline(always)]
    fn free_steps(&self, ring: &[usize; 8]) -> u8 {
        self.plan.steps_onto(ring, bits(ring, |slot| self.closures[slot] == 0))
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

    pub(super) fn area(&self, piece: usize) -> u32 {
        self.areas[piece]
    }

    /// The norm of the offset to a slot's nearest wall.
    #[inline]
    pub(super) fn clearance(&self, slot: usize) -> i64 {
        self.plan.norm(self.nearest.offset(slot))
    }

    /// The piece that an open slot, or an earlier piece, is now part of.
    #[inline]
    pub(super) fn root(&mut self, mut slot: usize) -> usize {
        while self.parents[slot] as usize != slot {
            self.parents[slot] = self.parents[self.parents[slot] as usize];
            slot = self.parents[slot] as usize;
        }
        slot
    }

    /// Joins two pieces, and names the result.
    #[inline]
    fn join(&mut self, a: usize, b: usize) -> usize {
        let a_leads = (self.clearance(a), b) > (self.clearance(b), a);
        let (root, child) = if a_leads { (a, b) } else { (b, a) };
        self.parents[child] = root as u32;
        self.areas[root] += self.areas[child];
        root
    }
}
