//! Block A*: A* whose nodes are blocks of 8×8 cells.
//!
//! See Yap, Burch, Holte and Schaeffer, "Block A*: Database-Driven Search with Applications in
//! Any-Angle Path-Planning", AAAI 2011. They look the distances across a block up in a database,
//! which needs cells of one cost. Ours are [relaxed in vectors](relax) each time, so every cell
//! may have its own cost and danger.
//!
//! ```text
//!   A A A A A A A x B B B B B B B      Neighbouring blocks share the line x between them,
//!   A A A A A A A x B B B B B B B      so every plain step lies inside some block.
//! ```
//!
//! Costs count down: a cell holds `FULL − g`, its *remaining* allowance, and 0 if it is unreached.
//! Its *bound* is that less its estimate, `FULL − f`, so a greater bound is better.
//!
//! The heuristic knows nothing of danger, so a search for a goal under fire would try all the safe
//! ground before it paid to go in. With danger, the search therefore runs from [both ends](sides).
//!
//! Invariant: while a cell has a move that would improve a neighbour, its side's open list holds
//! that cell or a block with both of them, at a bound no lower than the cell's.

mod estimates;
mod expand;
mod frontier;
mod ground;
mod prices;
mod relax;
mod sides;
mod trace;

use std::hint::select_unpredictable;

use defilade_grid::{Cell, Frame, Grid, Kind, Topology};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i32x16};
use frontier::{Frontier, Node};
pub(super) use ground::Ground8x8;
use prices::Tariff;
use sides::{Guide, Side};
use trace::Tracer;

use super::heuristic::Heuristic;
use super::problem::{GridProblem, Outcome, Workspace};
use super::trace::Leg;
use crate::moves::Step;

/// The prices of a straight step at the heuristic's rate, from the finest scale to the coarsest.
/// They count up to 16,384, 900,000 and 30 million such steps. Each times √2 is nearly whole.
pub(super) const SCALES: [i32; 3] = [1 << 17, 2378, 70];

/// The remaining cost at the start: the largest `i32` that is also an `f32`. It is also the price
/// of a step that cannot be taken.
const FULL: i32 = i32::MAX - 127;

/// Estimates are cut off here.
const MOST_ESTIMATE: i32 = 1 << 30;

/// A block counts as this many expansions, which take about as long.
const EXPANSIONS: usize = 8;

/// The remaining costs of each [`Side`], by [`Cell::index`].
type Remaining<'a> = [&'a mut [i32]; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct BlockAStar {
    frame: Option<Frame>,
    tariff: Tariff,
    guide: Guide,
    /// One for each [`Side`].
    frontiers: [Frontier; 2],
    /// The start, until it has been queued.
    start: Option<Cell>,
    /// The node that is next, and how many expansions of it no budget has paid for yet.
    due: Option<(Side, Node, usize)>,
    /// The cheapest route so far: where it ends or its two sides meet, and its remaining cost.
    best: Option<(Cell, i32)>,
}

impl BlockAStar {
    /// Zeroes the scores that the last block search wrote, so that the next search starts clean.
    pub(super) fn wipe(&mut self, workspace: &mut Workspace) {
        let Some(frame) = self.frame.take() else { return };
        for (frontier, remaining) in self.frontiers.iter_mut().zip(workspace.g_scores.as_narrow()) {
            frontier.wipe(frame, remaining);
        }
    }

    /// The search runs from both ends if it is given a heuristic for the way `back` to the start.
    pub(super) fn begin(
        &mut self,
        grid: &Grid,
        start: Cell,
        scale: usize,
        (heuristic, mut back): (&mut Heuristic, Option<&mut Heuristic>),
        workspace: &mut Workspace,
    ) {
        let (frame, rate) = (grid.frame(), heuristic.rate());
        self.tariff.set(grid, SCALES[scale], rate);
        let price =
            |length| self.tariff.price(Step { cell: start, length, ground: rate, toll: 0.0 }, 0.0);
        let diagonal =
            if grid.kind() == Kind::Square4 { 2 * price(1.0) } else { price(grid.step_length(4)) };
        for heuristic in [Some(&mut *heuristic), back.as_deref_mut()].into_iter().flatten() {
            heuristic.set_scale(price(1.0).into(), diagonal.into());
        }
        self.guide.set(heuristic, back.as_deref());
        (self.frame, self.start, self.due, self.best) = (Some(frame), Some(start), None, None);
        workspace.g_scores.reset(frame.slots());
        for &side in self.guide.sides() {
            self.frontiers[side as usize].begin(frame);
        }
    }

    pub(super) fn run(
        &mut self,
        problem: &GridProblem<'_>,
        allows_partial: bool,
        workspace: &mut Workspace,
        budget: &mut usize,
    ) -> Outcome {
        let remaining = &mut workspace.g_scores.as_narrow();
        if let Some(start) = self.start.take() {
            self.set_out(problem, remaining, start);
        }
        let level = defilade_simd::level().token();
        let is_over = match problem.grid.kind() {
            Kind::Square4 => dispatch!(level, simd => {
                self.search::<_, false>(simd, problem, remaining, budget)
            }),
            _ => dispatch!(level, simd => self.search::<_, true>(simd, problem, remaining, budget)),
        };
        if !is_over {
            Outcome::Pending
        } else if let Some((end, _)) = self.best {
            Outcome::Found(end)
        } else if !self.is_cut_off(problem, remaining) {
            Outcome::TooDear
        } else if allows_partial {
            self.nearest_to_a_goal(problem, remaining[0])
        } else {
            Outcome::Exhausted
        }
    }

    /// Queues a cell again, if the forward search has reached it.
    pub(super) fn reopen(
        &mut self,
        problem: &GridProblem<'_>,
        workspace: &mut Workspace,
        cell: Cell,
    ) {
        let remaining = workspace.g_scores.as_narrow()[0][cell.index()];
        if remaining > 0 {
            let bound = self.guide.bound(problem, Side::Forward, cell, remaining);
            self.queue_cell(problem, Side::Forward, cell, [remaining, bound]);
        }
    }

    /// Lists the moves of the route through the cell that the search found, from its end back to
    /// the start, and tells whether they got there.
    pub(super) fn trace(
        &self,
        problem: &GridProblem<'_>,
        workspace: &mut Workspace,
        (found, has_met_edits): (Cell, bool),
        legs: &mut Vec<Leg>,
    ) -> bool {
        let remaining = workspace.g_scores.as_narrow();
        let tracer = Tracer { problem, tariff: &self.tariff, has_met_edits };
        // The backward side's moves come out in the order of travel, and so are turned round.
        self.guide.sides().iter().rev().all(|&side| {
            legs.reverse();
            tracer.trace(side, remaining[side as usize], found, legs)
        })
    }

    /// Queues the start, and the ends if the search runs from those too.
    fn set_out(&mut self, problem: &GridProblem<'_>, remaining: &mut Remaining<'_>, start: Cell) {
        let ends = || problem.targets.ends().filter(|&end| problem.cost(end).is_finite());
        self.guide.balance(problem, start, ends());
        self.offer(problem, remaining, Side::Forward, start, FULL);
        if self.guide.is_two_sided() {
            ends().for_each(|end| self.offer(problem, remaining, Side::Backward, end, FULL));
        }
    }

    /// Expands nodes until the search is over, which it tells, or the budget is spent.
    #[inline(always)]
    fn search<S: Simd, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        problem: &GridProblem<'_>,
        remaining: &mut Remaining<'_>,
        budget: &mut usize,
    ) -> bool {
        let mut prices = [[[i32x16::splat(simd, FULL); 3]; 3]; _];
        loop {
            let due = match self.due.take() {
                Some(due) => Some(due),
                None => self.next(simd, remaining),
            };
            let Some((side, node, owed)) = due else { return true };
            if owed > *budget {
                self.due = Some((side, node, owed - std::mem::take(budget)));
                return false;
            }
            *budget -= owed;
            match node {
                Node::Block(at) => {
                    self.expand_block::<S, DIAGONALS>(problem, remaining, side, at, &mut prices)
                }
                Node::Irregular(cell) => self.expand_irregular(problem, remaining, side, cell),
            }
        }
    }

    /// Takes the next node that could lead to a better route, with the expansions that it counts
    /// as.
    #[inline(always)]
    fn next<S: Simd>(&mut self, simd: S, remaining: &Remaining<'_>) -> Option<(Side, Node, usize)> {
        loop {
            let (mut side, mut to_beat) = (Side::Forward, self.to_beat());
            let [forward, backward] = &self.frontiers;
            let mut bound = forward.best_bound();
            if self.guide.is_two_sided() {
                let back = backward.best_bound();
                // The shorter front moves faster. This is Pohl's cardinality criterion.
                side = select_unpredictable(backward.len() < forward.len(), Side::Backward, side);
                to_beat = self.guide.bound_to_beat(to_beat, back);
                bound = if back > 0 { bound } else { 0 };
            }
            if bound <= to_beat.max(0) {
                return None;
            }
            match self.frontiers[side as usize].pop(simd, remaining[side as usize]) {
                Some(node @ Node::Block(_)) => return Some((side, node, EXPANSIONS)),
                Some(node) => return Some((side, node, 1)),
                None => {}
            }
        }
    }

    #[inline(always)]
    fn to_beat(&self) -> i32 {
        self.best.map_or(0, |(_, remaining)| remaining)
    }

    /// Whether a search that found no route has shown that there is none, at any cost.
    fn is_cut_off(&self, problem: &GridProblem<'_>, remaining: &Remaining<'_>) -> bool {
        let (grid, count) = (problem.grid, problem.grid.direction_count());
        self.guide.sides().iter().any(|&side| {
            let (frontier, remaining) =
                (&self.frontiers[side as usize], &*remaining[side as usize]);
            let is_unreached = |cell: &Cell| remaining[cell.index()] == 0;
            // A move may have been left out for want of remaining cost.
            let has_run_short = |cell: Cell| {
                let mut is_short = remaining[cell.index()] <= MOST_ESTIMATE;
                if grid.step_targets(cell)[..count].iter().any(is_unreached)
                    || problem.any.is_linked(cell)
                {
                    problem.any.each_move(side == Side::Forward, cell, &mut |step, danger| {
                        is_short |= danger <= problem.ceiling && is_unreached(&step.cell);
                    });
                }
                is_short
            };
            frontier.len() == 0 && !frontier.reached(grid.frame(), remaining).any(has_run_short)
        })
    }

    /// The end of a partial route: the nearest cell to a goal, and the cheapest of those.
    fn nearest_to_a_goal(&self, problem: &GridProblem<'_>, remaining: &[i32]) -> Outcome {
        // Floats that are not negative sort as their bits do.
        let gap = |cell| problem.targets.gap(problem.grid, cell).to_bits();
        let cells = self.frontiers[0].reached(problem.grid.frame(), remaining);
        let nearest = cells.min_by_key(|&cell| (gap(cell), -remaining[cell.index()], cell));
        nearest.map_or(Outcome::Exhausted, Outcome::Found)
    }
}
