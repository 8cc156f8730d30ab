//! Cells in order of merit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use defilade_grid::{Cell, Topology};

use super::{Scores, Spot, spot};
use crate::QueryError;
use crate::error::not_negative;
use crate::scorer::kernel;
use crate::sheet::{Seat, Sheet, refill};

/// A cell's place in the order: the least is the best.
pub(super) type Rank = (u64, Seat);

/// Scratch for putting cells in order. A block's cells join the heap only when its turn comes, so
/// the best few are cheap.
#[derive(Clone, Debug, Default)]
pub(super) struct Ranking {
    /// The [`ordinal`] of the highest score in each block that has not joined, and its number.
    unopened: BinaryHeap<(u32, u32)>,
    maxima: Vec<f32>,
    pub(super) waiting: BinaryHeap<Reverse<Rank>>,
    /// The cells that were chosen, or are yet to be visited.
    pub(super) seats: Vec<Seat>,
    /// A bit for each seat.
    marks: Vec<u16>,
}

/// A number that sorts as a score does.
pub(super) fn ordinal(score: f32) -> u32 {
    if score.is_sign_negative() { !score.to_bits() } else { score.to_bits() | 1 << 31 }
}

pub(super) fn rank(topology: &impl Topology, sheet: &Sheet, seat: Seat) -> Rank {
    let distance = sheet.distance(topology, seat).to_bits();
    (u64::from(!ordinal(sheet.scores[seat])) << 32 | u64::from(distance), seat)
}

impl Ranking {
    pub(super) fn clear(&mut self, sheet: &Sheet) {
        self.unopened.clear();
        self.waiting.clear();
        self.seats.clear();
        refill(&mut self.marks, sheet.blocks.len(), 0);
    }

    pub(super) fn mark(&mut self, seat: Seat) {
        self.marks[seat.block()] |= seat.bit();
    }

    pub(super) fn is_marked(&self, seat: Seat) -> bool {
        self.marks[seat.block()] & seat.bit() != 0
    }

    /// The best cell that is left.
    pub(super) fn pop(&mut self, topology: &impl Topology, sheet: &Sheet) -> Option<Seat> {
        while let Some(&(highest, block)) = self.unopened.peek()
            && self.waiting.peek().is_none_or(|best| highest >= ordinal(sheet.scores[best.0.1]))
        {
            self.unopened.pop();
            for lane in sheet.blocks[block as usize].lanes() {
                self.waiting.push(Reverse(rank(topology, sheet, Seat::new(block as usize, lane))));
            }
        }
        self.waiting.pop().map(|Reverse((_, seat))| seat)
    }

    fn queue_all(&mut self, sheet: &Sheet) {
        self.clear(sheet);
        refill(&mut self.maxima, sheet.blocks.len(), 0.0);
        kernel::block_maxima(&sheet.blocks, &sheet.scores, &mut self.maxima);
        self.unopened.extend(self.maxima.iter().copied().map(ordinal).zip(0..));
    }

    /// Whether a chosen cell is nearer than `spacing`.
    fn is_crowded(&self, topology: &impl Topology, sheet: &Sheet, at: Cell, spacing: f32) -> bool {
        let is_near = |other| topology.distance(other, at) < spacing;
        // Go through the chosen cells or the cells round about, whichever are fewer.
        if topology.as_grid().is_none() || self.seats.len() as f32 <= 8.0 * spacing * spacing {
            return self.seats.iter().rev().any(|&seat| is_near(sheet.cell(seat)));
        }
        let is_chosen = |other| sheet.seat(other).is_some_and(|seat| self.is_marked(seat));
        let mut is_crowded = false;
        topology.disc(at, spacing, |run| {
            is_crowded = is_crowded || run.cells().any(|other| is_near(other) && is_chosen(other));
        });
        is_crowded
    }
}

impl<T: Topology> Scores<'_, T> {
    /// Every cell, the best first. It sorts only as far as it is read, so `take` the best few.
    pub fn ranked(&mut self) -> impl Iterator<Item = Spot<T::Pos>> {
        let (topology, sheet, ranking) = self.parts();
        ranking.queue_all(sheet);
        std::iter::from_fn(move || Some(spot(topology, sheet, ranking.pop(topology, sheet)?)))
    }

    /// Like [`ranked`](Self::ranked), but it skips a cell whose direct distance from one already
    /// given is under `spacing` cells.
    ///
    /// # Errors
    /// If `spacing` is negative or NaN.
    pub fn spaced(
        &mut self,
        spacing: f32,
    ) -> Result<impl Iterator<Item = Spot<T::Pos>>, QueryError> {
        not_negative("a spacing", spacing)?;
        let (topology, sheet, ranking) = self.parts();
        ranking.queue_all(sheet);
        Ok(std::iter::from_fn(move || {
            loop {
                let seat = ranking.pop(topology, sheet)?;
                if !ranking.is_crowded(topology, sheet, sheet.cell(seat), spacing) {
                    ranking.seats.push(seat);
                    ranking.mark(seat);
                    return Some(spot(topology, sheet, seat));
                }
            }
        }))
    }
}
