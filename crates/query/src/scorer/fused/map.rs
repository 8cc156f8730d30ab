//! The best cell of the whole map, as fast as memory gives it.

use defilade_grid::Cell;
use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::Best;
use super::sum::{Addend, Pass, Sum};
use crate::scorer::kernel::{bits, scored};
use crate::sheet::{Block, LANES};

/// A pass over every slot. Padding and masked cells are never open, so they lose as walls do.
pub(super) struct Sweep<'a> {
    pub(super) slots: usize,
    pub(super) open: &'a [u8],
    pub(super) asker: Option<Cell>,
    /// From the asker, or 0 if there is none.
    pub(super) distance: &'a dyn Fn(Cell) -> f32,
}

impl Sweep<'_> {
    /// Not generic, so that the vector code is compiled once, in this crate.
    pub(super) fn search(self, addends: &[Addend<'_>]) -> Option<Best> {
        super::sum::run(self, addends)
    }
}

impl Pass for Sweep<'_> {
    type Output = Option<Best>;

    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, sum: impl Sum) -> Option<Best> {
        let mut leader = Leader { best: None, distance: f32::INFINITY, bar: f32::MIN };
        // If the asker's own cell ties for the lead, as on level ground, no other tie need be tried.
        if let Some(start) = self.asker.map(|cell| cell.index() as u32) {
            let score = sum.at(simd, start)[0];
            let mask = bits(self.open, start) & u16::from(score.is_finite());
            leader.offer(Block { start, mask }, score, self.distance);
        }
        let mut bar = f32x16::splat(simd, leader.bar);
        for start in (0..self.slots as u32).step_by(LANES) {
            let sums = sum.at(simd, start);
            let rivals = sums.simd_ge(bar);
            if rivals.any_true() {
                let open = Block { start, mask: bits(self.open, start) };
                let rivals = rivals & scored(simd, open, sums);
                if rivals.any_true() {
                    let score = rivals.select(sums, bar).reduce_max();
                    let mask = (rivals & sums.simd_eq(score)).to_bitmask() as u16;
                    leader.offer(Block { start, mask }, score, self.distance);
                    bar = f32x16::splat(simd, leader.bar);
                }
            }
        }
        leader.best
    }
}

/// The best cell so far.
struct Leader {
    best: Option<Best>,
    distance: f32,
    /// The least score that could take the lead.
    bar: f32,
}

impl Leader {
    /// Offers cells that all have one score, which reaches the bar.
    #[inline(never)]
    fn offer(&mut self, ties: Block, score: f32, distance: &dyn Fn(Cell) -> f32) {
        for cell in ties.lanes().map(|lane| ties.cell(lane)) {
            let distance = distance(cell);
            if self.best.is_none_or(|(_, top)| score > top || distance < self.distance) {
                (self.best, self.distance, self.bar) = (Some((cell, score)), distance, score);
            }
            if self.distance == 0.0 {
                self.bar = score.next_up();
                return;
            }
        }
    }
}
