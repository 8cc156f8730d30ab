//! Spreads totals outward from the goals, against the direction of travel.

use defilade_grid::{Cell, Mix, Topology};

use super::front::Front;
use super::goals::Source;
use super::steer::Exit;
use super::surface::Surface;
use super::wave::{Due, Wave};
use super::{BLOCKED, CEILING, NO_WAY};
use crate::Ground;
use crate::cost::{self, Units};
use crate::moves::Moves;

/// The totals of one field, and the scratch that keeps them.
#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    pub(super) surface: Surface,
    /// For each slot: the cost to a goal, at most [`CEILING`]; or [`NO_WAY`], or [`BLOCKED`].
    pub(super) totals: Vec<Units>,
    /// The next move from each linked cell. A plain cell's is worked out when it is read.
    pub(super) exits: Vec<Exit>,
    /// Every cell whose total or moves the latest repair may have changed, some more than once.
    pub(super) touched: Vec<Cell>,
    pub(super) suspects: Vec<Cell>,
    /// Which slots a repair has listed as touched so far. All false between repairs.
    pub(super) is_touched: Vec<bool>,
    /// Cells to spread from, each with its total.
    pub(super) seeds: Vec<(Cell, Units)>,
    front: Front,
    due: Vec<Due>,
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
        match starts {
            Source::Listed(starts) => {
                let open = starts.iter().filter(|start| self.totals[start.0.index()] != BLOCKED);
                self.seeds.extend(open);
                self.spread(moves, Mode::Blank);
            }
            Source::Flight(..) => {
                self.list_refuges(moves, starts);
                self.spread(moves, Mode::Filled);
            }
        }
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
            let offer = self.totals[cell.index()];
            if offer != BLOCKED && offer != NO_WAY && offer <= self.best_move(moves, cell) {
                self.seeds.push((cell, offer));
            }
        });
    }

    /// The least total that a move downhill from `from` gives it, or [`NO_WAY`]. No other move can
    /// match or better the total that it has.
    #[inline(always)]
    pub(super) fn best_move<G: Ground>(&self, moves: &Moves<'_, G>, from: Cell) -> Units {
        let (total, mut best) = (self.totals[from.index()], NO_WAY);
        let mut offer = |there: Units, price: Units| best = best.min((there + price).min(CEILING));
        match self.surface.steps_at(from) {
            Some(steps) => self.surface.downhill(steps, &self.totals, from, offer),
            None => moves.out_of(from, |step| {
                let there = self.totals[step.cell.index()];
                if there < total {
                    offer(there, step.price(moves.danger(step.cell)));
                }
            }),
        }
        best
    }

    /// Gives the seeds their totals, and lowers all others that can be from there.
    pub(super) fn spread<G: Ground>(&mut self, moves: &Moves<'_, G>, mode: Mode) {
        let Self { surface, totals, touched, seeds, front, due, .. } = self;
        let Some(least) = seeds.iter().map(|seed| seed.1).min() else { return };
        front.start(least, cost::units(moves.least_cost));
        for (cell, total) in seeds.drain(..) {
            totals[cell.index()] = total;
            front.push(total, cell.index() as u32);
        }
        let low_bits = if mode == Mode::Blank { front.low_bits() } else { 0 };
        let wave = surface.steps.map(|steps| Wave::new(steps, low_bits));
        while front.advance(totals) {
            let mut count = take_due(front, totals, &surface.rates, due);
            if mode == Mode::Repair {
                touched.extend(due[..count].iter().map(|due| due.cell()));
            }
            if surface.has_links() {
                for index in (0..count).rev() {
                    if surface.is_linked(due[index].cell()) {
                        lower_linked(moves, totals, front, due[index].cell());
                        count -= 1;
                        due[index] = due[count];
                    }
                }
            }
            if let Some(wave) = &wave {
                wave.lower(totals, front, &due[..count]);
            }
        }
    }
}

/// What the totals are before a spread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// Only the seeds have any, so each cell that gets one waits in the front until its turn.
    Blank,
    /// Other cells have some too.
    Filled,
    /// So they do, and the cells that change are to be listed.
    Repair,
}

/// Writes the current bucket to the start of `due`, and counts it. A cell that has moved to a lower
/// bucket has had its turn. Reading the rates here lets their cache misses overlap.
#[inline(never)]
fn take_due(front: &mut Front, totals: &[Units], rates: &[f32], due: &mut Vec<Due>) -> usize {
    let (is_due, rates, mut count) = (front.is_due(), &rates[..totals.len()], 0);
    front.take(|slots| {
        if due.len() < count + slots.len() {
            due.resize(count + slots.len(), Due::default());
        }
        let (due, mut kept) = (&mut due[count..], 0);
        for &slot in slots {
            let total = totals[slot as usize];
            due[kept] = Due { total, slot, rate: rates[slot as usize] };
            kept += usize::from(is_due(total));
        }
        count += kept;
    });
    count
}

fn lower_linked<G: Ground>(
    moves: &Moves<'_, G>,
    totals: &mut [Units],
    front: &mut Front,
    to: Cell,
) {
    let (total, danger) = (totals[to.index()], moves.danger(to));
    moves.leading_to(to, |step| {
        let offer = (total + step.price(danger)).min(CEILING);
        if offer < totals[step.cell.index()] {
            totals[step.cell.index()] = offer;
            front.push(offer, step.cell.index() as u32);
        }
    });
}
