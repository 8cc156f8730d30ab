//! Spreads totals outward from the goals, against the direction of travel.

use std::f32::consts::SQRT_2;

use defilade_grid::{Cell, Mix, Topology};

use super::goals::Source;
use super::steer::Exit;
use super::surface::Surface;
use super::{BLOCKED, NO_WAY};
use crate::Ground;
use crate::cost::{self, LIMIT, Units};
use crate::moves::Moves;
use crate::queue::{Entry, Queue};
use crate::steps::{Steps, bits, legal_steps};

/// The totals of one field, and the scratch that keeps them.
#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    pub(super) surface: Surface,
    /// For each slot: the cost to a goal, at most [`LIMIT`]; or [`NO_WAY`], or [`BLOCKED`].
    pub(super) totals: Vec<Units>,
    /// The next move from each linked cell. A plain cell's is worked out when it is read.
    pub(super) exits: Vec<Exit>,
    /// Every cell whose total or moves the latest repair may have changed, some more than once.
    pub(super) touched: Vec<Cell>,
    pub(super) suspects: Vec<Cell>,
    /// Which slots a repair has listed as touched so far. All false between repairs.
    pub(super) is_touched: Vec<bool>,
    /// Cells to spread from, each with its total.
    pub(super) batch: Vec<Entry>,
    queue: Queue,
}

impl Sheet {
    pub(super) fn build<G: Ground>(
        &mut self,
        moves: &Moves<'_, G>,
        danger: &Mix<'_>,
        starts: Source<'_>,
    ) {
        self.surface.read(moves, danger);
        let blank = |&rate: &f32| if rate < f32::INFINITY { NO_WAY } else { BLOCKED };
        self.totals.clear();
        self.totals.extend(self.surface.rates.iter().map(blank));
        self.batch.clear();
        match starts {
            Source::Listed(starts) => {
                let open = starts.iter().filter(|start| self.totals[start.0.index()] != BLOCKED);
                self.batch.extend(open.map(|&(cell, mark)| Entry { cell, mark }));
            }
            Source::Flight(..) => self.list_refuges(moves, starts),
        }
        self.spread::<G, false>(moves);
        self.exits.clear();
        if self.surface.has_links() {
            moves.topology().for_each_cell(|cell| self.choose_exit(moves, cell));
        }
    }

    /// Every cell is a goal, but one that a neighbour will better need not be queued.
    fn list_refuges<G: Ground>(&mut self, moves: &Moves<'_, G>, starts: Source<'_>) {
        moves.topology().for_each_cell(|cell| {
            if self.totals[cell.index()] != BLOCKED {
                self.totals[cell.index()] = starts.get(cell);
            }
        });
        moves.topology().for_each_cell(|cell| {
            let mark = self.totals[cell.index()];
            if mark != BLOCKED && mark != NO_WAY && mark <= self.best_move(moves, cell) {
                self.batch.push(Entry { cell, mark });
            }
        });
    }

    /// The least total that a move out of `from` gives it, or [`NO_WAY`].
    #[inline]
    pub(super) fn best_move<G: Ground>(&self, moves: &Moves<'_, G>, from: Cell) -> Units {
        let mut best = NO_WAY;
        self.surface.out_of(moves, from, |to, price| {
            best = best.min(self.totals[to.index()].saturating_add(price));
        });
        if best == NO_WAY { best } else { best.min(LIMIT) }
    }

    /// Gives the cells in `batch` their totals, and lowers all others that can be from there.
    pub(super) fn spread<G: Ground, const RECORD: bool>(&mut self, moves: &Moves<'_, G>) {
        match self.surface.steps.map(|steps| steps.count) {
            Some(4) => self.spread_by::<G, RECORD, 4>(moves),
            Some(6) => self.spread_by::<G, RECORD, 6>(moves),
            _ => self.spread_by::<G, RECORD, 8>(moves),
        }
    }

    fn spread_by<G: Ground, const RECORD: bool, const WAYS: usize>(
        &mut self,
        moves: &Moves<'_, G>,
    ) {
        let Self { surface, totals, touched, batch, queue, .. } = self;
        let totals = &mut totals[..];
        // The queue counts from 0.
        let Some(base) = batch.iter().map(|entry| entry.mark).min() else { return };
        queue.reset(cost::units(moves.least_cost));
        for &entry in batch.iter() {
            totals[entry.cell.index()] = entry.mark;
            queue.push(entry.mark - base, entry);
        }
        while queue.advance().is_some() {
            batch.clear();
            queue.take(usize::MAX, |entry| batch.push(entry));
            for &Entry { cell, mark } in batch.iter() {
                if totals[cell.index()] != mark {
                    continue;
                }
                if RECORD {
                    touched.push(cell);
                }
                let Some(steps) = surface.steps_at(cell) else {
                    lower_linked(moves, totals, cell, |entry| queue.push(entry.mark - base, entry));
                    continue;
                };
                let rate = surface.rates[cell.index()];
                lower_plain::<WAYS>(steps, totals, cell, rate, |entry| {
                    queue.push(entry.mark - base, entry);
                });
            }
        }
    }
}

/// Lowers the cells that step to `to`. They are all tested before any branch is taken.
#[inline(always)]
fn lower_plain<const WAYS: usize>(
    steps: &Steps,
    totals: &mut [Units],
    to: Cell,
    rate: f32,
    mut queue: impl FnMut(Entry),
) {
    let offsets = if WAYS == 6 { steps.offsets(to) } else { &steps.offsets[0] };
    let through = |length| (totals[to.index()] + cost::price(length, rate, 0.0)).min(LIMIT);
    let straight = through(1.0);
    let offers = [straight, if WAYS == 8 { through(SQRT_2) } else { straight }];
    let (mut lowered, mut open) = (0, 0xf0);
    for direction in 0..WAYS {
        let total = totals[to.index().wrapping_add_signed(offsets[direction])];
        lowered |= u8::from(offers[direction / 4] < total) << direction;
        open |= u8::from(total != BLOCKED) << direction;
    }
    if WAYS == 8 {
        lowered &= legal_steps(open, steps.corners);
    }
    for direction in bits(lowered) {
        let (from, mark) =
            (to.index().wrapping_add_signed(offsets[direction]), offers[direction / 4]);
        totals[from] = mark;
        queue(Entry { cell: Cell::from_index(from), mark });
    }
}

#[inline(never)]
fn lower_linked<G: Ground>(
    moves: &Moves<'_, G>,
    totals: &mut [Units],
    to: Cell,
    mut queue: impl FnMut(Entry),
) {
    let (total, danger) = (totals[to.index()], moves.danger(to));
    moves.leading_to(to, |step| {
        let mark = (total + step.price(danger)).min(LIMIT);
        if mark < totals[step.cell.index()] {
            totals[step.cell.index()] = mark;
            queue(Entry { cell: step.cell, mark });
        }
    });
}
