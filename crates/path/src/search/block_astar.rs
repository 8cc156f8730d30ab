//! Block A*: A* whose nodes are blocks of 8×8 cells.
//!
//! See Yap, Burch, Holte and Schaeffer, "Block A*: Database-Driven Search with Applications in
//! Any-Angle Path-Planning", AAAI 2011. They look the distances across a block up in a database,
//! which needs cells of one cost. Ours are [relaxed in vectors](super::block_relax) each time, so
//! every cell may have its own cost and danger.
//!
//! ```text
//!   A A A A A A A x B B B B B B B      Neighbouring blocks share the line x between them,
//!   A A A A A A A x B B B B B B B      so every plain step lies inside some block.
//! ```
//!
//! Costs count down: a cell holds `FULL − g`, its *remaining* allowance, and 0 if it is unreached. Its
//! *bound* is that less its heuristic, `FULL − f`, so a greater bound is better. A cell with a toll
//! or portal, or on a seam, is *irregular*. It enters the open list by itself, and is expanded move
//! by move.
//!
//! Invariant: while a cell has a move that would improve a neighbour, the open list holds that cell
//! or a block with both of them, at a bound no lower than the cell's.

use defilade_grid::{Cell, Frame, Grid, Kind, Topology, Wrap};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i32x8};

use super::block_relax::{Block, FULL, Ground8x8, MOST_ESTIMATE, Rows, Rules, SIZE};
use super::g_scores::UNREACHED;
use super::heuristic::Heuristic;
use super::problem::{GridProblem, Outcome, Workspace};
use super::targets::Targets;
use super::trace::{Leg, trace};
use crate::Ground;
use crate::bucket_queue::{BucketQueue, Entry};
use crate::cost::Units;
use crate::moves::{Moves, Step};
use crate::steps::{bits, is_on_seam};

/// The prices of a straight step at the heuristic's rate, from the finest scale to the coarsest.
/// They count up to 16,384, 900,000 and 30 million such steps. Each times √2 is nearly whole.
pub(super) const SCALES: [i32; 3] = [1 << 17, 2378, 70];

/// From one block to the next, in columns or rows.
const PITCH: usize = SIZE - 1;

/// A block counts as this many expansions, which take about as long.
const EXPANSIONS: usize = 8;

/// Stands for the bound of a block that has never been queued.
const UNSEEN: i32 = 0;
/// Stands for the bound of a block that has been queued, and is not now.
const CLOSED: i32 = 1;
/// A true bound must be above this to be queued, so that it is never taken for one of those two.
const BOUND_FLOOR: i32 = CLOSED;

/// What the open list holds.
#[derive(Clone, Copy, Debug)]
enum Node {
    Block([usize; 2]),
    Irregular(Cell),
}

#[derive(Clone, Debug, Default)]
pub(super) struct BlockAStar {
    frame: Option<Frame>,
    rules: Rules,
    /// How many blocks there are across and down.
    counts: [usize; 2],
    /// For each block, the best bound among its cells that improved since it was last relaxed.
    bounds: Vec<i32>,
    /// The blocks that have ever been queued. They hold every cell that has been reached.
    seen: Vec<[u16; 2]>,
    /// The start, until it has been queued.
    start: Option<Cell>,
    /// The node that is next, and how many expansions of it no budget has paid for yet.
    due: Option<(Node, usize)>,
    /// Of the cells that a route may end in, the one with the most remaining cost.
    best: Option<(Cell, i32)>,
}

impl BlockAStar {
    /// Zeroes the scores that the last block search wrote, so that the next search starts clean.
    pub(super) fn wipe(&mut self, workspace: &mut Workspace) {
        let Some(frame) = self.frame.take() else { return };
        let remaining = workspace.g_scores.as_narrow();
        for block in self.seen.drain(..) {
            let [x, y] = block.map(usize::from);
            self.bounds[y * self.counts[0] + x] = UNSEEN;
            for row in y * PITCH..(y * PITCH + SIZE).min(frame.height()) {
                remaining[frame.cell(x * PITCH, row).index()..][..SIZE].fill(0);
            }
        }
    }

    pub(super) fn begin(
        &mut self,
        grid: &Grid,
        start: Cell,
        scale: usize,
        targets: &Targets,
        heuristic: &mut Heuristic,
        workspace: &mut Workspace,
    ) {
        let (frame, rate) = (grid.frame(), heuristic.rate());
        self.rules.set(grid, SCALES[scale], rate);
        let price =
            |length| self.rules.price(Step { cell: start, length, ground: rate, toll: 0.0 }, 0.0);
        let diagonal =
            if grid.kind() == Kind::Square4 { 2 * price(1.0) } else { price(grid.step_length(4)) };
        heuristic.set_scale(price(1.0).into(), diagonal.into());

        self.counts = [frame.width(), frame.height()].map(|side| (side - 1).div_ceil(PITCH).max(1));
        let blocks = self.counts[0] * self.counts[1];
        if self.bounds.len() < blocks {
            self.bounds = vec![UNSEEN; blocks];
        }
        (self.frame, self.start, self.due) = (Some(frame), Some(start), None);
        self.best = targets.accept(start).then_some((start, FULL));
        workspace.g_scores.reset(frame.slots());
        // Half a step. In wider buckets, more blocks are relaxed too early and then again.
        workspace.open_list.reset((SCALES[scale] / 2).into());
    }

    pub(super) fn run(
        &mut self,
        problem: &GridProblem<'_>,
        allows_partial: bool,
        workspace: &mut Workspace,
        budget: &mut usize,
    ) -> Outcome {
        let (remaining, open_list) = (workspace.g_scores.as_narrow(), &mut workspace.open_list);
        if let Some(start) = self.start.take() {
            remaining[start.index()] = FULL;
            self.queue_cell(problem, open_list, start, FULL);
        }
        let level = defilade_simd::level().token();
        let is_over = match problem.grid.direction_count() {
            8 => dispatch!(level, simd => {
                self.search::<_, 8>(simd, problem, remaining, open_list, budget)
            }),
            6 => dispatch!(level, simd => {
                self.search::<_, 6>(simd, problem, remaining, open_list, budget)
            }),
            _ => dispatch!(level, simd => {
                self.search::<_, 4>(simd, problem, remaining, open_list, budget)
            }),
        };
        match self.best {
            _ if !is_over => Outcome::Pending,
            Some((end, _)) => Outcome::Found(end),
            None if self.has_run_short(problem, remaining) => Outcome::TooDear,
            None if allows_partial => self.nearest_to_a_goal(problem, remaining),
            None => Outcome::Exhausted,
        }
    }

    /// Queues a cell again, if it has been reached.
    pub(super) fn reopen(
        &mut self,
        problem: &GridProblem<'_>,
        workspace: &mut Workspace,
        cell: Cell,
    ) {
        let remaining = workspace.g_scores.as_narrow()[cell.index()];
        if remaining > 0 {
            self.queue_cell(problem, &mut workspace.open_list, cell, remaining);
        }
    }

    /// Lists the moves from the end back to the start, and tells whether they got there.
    pub(super) fn trace<G: Ground>(
        &self,
        moves: &Moves<'_, G>,
        workspace: &mut Workspace,
        [start, end]: [Cell; 2],
        legs: &mut Vec<Leg>,
    ) -> bool {
        let remaining = &*workspace.g_scores.as_narrow();
        let g_score = |slot: usize| match remaining[slot] {
            0 => UNREACHED,
            left => Units::from(FULL - left),
        };
        let way_in = |_, step: Step, danger, offer: &mut dyn FnMut(usize, Units)| {
            offer(step.cell.index(), self.rules.price(step, danger).into());
        };
        trace(moves, start, end.index(), Cell::from_index, g_score, way_in, legs)
    }

    /// Expands nodes until the search is over, which it tells, or the budget is spent.
    #[inline(always)]
    fn search<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        problem: &GridProblem<'_>,
        remaining: &mut [i32],
        open_list: &mut BucketQueue,
        budget: &mut usize,
    ) -> bool {
        loop {
            let due = match self.due.take() {
                Some(due) => Some(due),
                None => self.next(remaining, open_list),
            };
            let Some((node, owed)) = due else { return true };
            if owed > *budget {
                self.due = Some((node, owed - std::mem::take(budget)));
                return false;
            }
            *budget -= owed;
            match node {
                Node::Block(at) => {
                    self.expand_block::<S, N>(simd, problem, remaining, open_list, at)
                }
                Node::Irregular(cell) => self.expand_irregular(problem, remaining, open_list, cell),
            }
        }
    }

    /// Takes the next node that could lead to a better route, with the expansions that it counts
    /// as.
    #[inline(always)]
    fn next(&mut self, remaining: &[i32], open_list: &mut BucketQueue) -> Option<(Node, usize)> {
        loop {
            let to_beat = self.to_beat();
            open_list.advance().filter(|&least_key| least_key < Units::from(FULL - to_beat))?;
            // An irregular cell is queued with its remaining cost negated, and a block with its
            // bound.
            let Entry { cell, cost } = open_list.pop()?;
            if cost < 0 {
                if -cost == Units::from(remaining[cell.index()]) {
                    return Some((Node::Irregular(cell), 1));
                }
                continue;
            }
            let [x, y] = [cell.index() & 0xffff, cell.index() >> 16];
            let bound = &mut self.bounds[y * self.counts[0] + x];
            if cost == Units::from(*bound) && *bound > to_beat {
                *bound = CLOSED;
                return Some((Node::Block([x, y]), EXPANSIONS));
            }
        }
    }

    #[inline(always)]
    fn expand_block<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        problem: &GridProblem<'_>,
        remaining: &mut [i32],
        open_list: &mut BucketQueue,
        at: [usize; 2],
    ) {
        let Some(metric) = problem.heuristic.metric() else { return };
        let (grid, corner) = (problem.grid, [at[0] * PITCH, at[1] * PITCH]);
        let block = Block::<S, N>::new(simd, grid, corner);
        let ground = match problem.whole_table {
            Some(table) => Ground8x8::read(table, grid.frame(), &block.starts),
            None => problem.any.read_block(grid, corner),
        };

        let improved =
            block.relax(&self.rules, &ground, (problem.views, problem.ceiling), remaining);
        let estimates = block.estimates(&self.rules, problem.heuristic, metric);
        let (mut bounds, mut least_estimate) = (improved, estimates[0]);
        for (bound, estimate) in bounds.iter_mut().zip(estimates) {
            *bound -= estimate;
            least_estimate = least_estimate.min(estimate);
        }

        // A route may end only where the heuristic is 0.
        if least_estimate.simd_eq(0).any_true() {
            for row in 0..SIZE {
                let hopeful = estimates[row].simd_eq(0) & improved[row].simd_gt(self.to_beat());
                for column in bits(hopeful.to_bitmask() as u8) {
                    let cell = block.cell(column, row);
                    self.consider_ending(problem, cell, remaining[cell.index()]);
                }
            }
        }
        if problem.has_links || grid.wrap() != Wrap::None {
            let irregular = irregular_cells(grid, corner, ground.links);
            for row in (0..SIZE).filter(|&row| irregular[row] != 0) {
                for column in bits(irregular[row] & improved[row].simd_gt(0).to_bitmask() as u8) {
                    let cell = block.cell(column, row);
                    queue_irregular(problem, open_list, cell, remaining[cell.index()]);
                }
            }
        }

        // Landmarks are read to the end, even where danger makes them useless. Dropping them would
        // put new keys below the open list's least, and blocks would be relaxed many times over.
        if !problem.landmarks.is_empty() {
            tighten_by_landmarks(problem, &block, &improved, &mut bounds);
        }
        self.queue_neighbors::<S, N>(at, &bounds, open_list);
    }

    #[inline(never)]
    fn expand_irregular(
        &mut self,
        problem: &GridProblem<'_>,
        remaining: &mut [i32],
        open_list: &mut BucketQueue,
        from: Cell,
    ) {
        let here = remaining[from.index()];
        problem.any.each_successor(from, &mut |step, danger| {
            let there = here - self.rules.price(step, danger);
            // A cell that is written must lie in a queued block, or it would never be wiped.
            if there > remaining[step.cell.index()]
                && bound_of(problem, step.cell, there) > BOUND_FLOOR
            {
                remaining[step.cell.index()] = there;
                self.consider_ending(problem, step.cell, there);
                self.queue_cell(problem, open_list, step.cell, there);
            }
        });
    }

    /// Queues all that holds a move out of a cell: up to four blocks, and the cell if it is
    /// irregular.
    fn queue_cell(
        &mut self,
        problem: &GridProblem<'_>,
        open_list: &mut BucketQueue,
        cell: Cell,
        remaining: i32,
    ) {
        let bound = bound_of(problem, cell, remaining);
        let [x, y] = problem.grid.frame().column_row(cell);
        for [x, y] in [[x, y], [x.max(1) - 1, y], [x, y.max(1) - 1], [x.max(1) - 1, y.max(1) - 1]] {
            self.queue_block([x / PITCH, y / PITCH], bound, open_list);
        }
        if problem.any.is_linked(cell) || is_on_seam(problem.grid, cell) {
            queue_irregular(problem, open_list, cell, remaining);
        }
    }

    /// Queues each block round this one by the best bound among the cells that the two share.
    #[inline(always)]
    fn queue_neighbors<S: Simd, const N: usize>(
        &mut self,
        [x, y]: [usize; 2],
        bounds: &Rows<S>,
        open_list: &mut BucketQueue,
    ) {
        let (top, bottom, last) = (bounds[0], bounds[SIZE - 1], SIZE - 1);
        let mut columns = top;
        for &row in bounds {
            columns = columns.max(row);
        }
        // With four neighbours, the blocks at the sides hold every step out of a corner.
        let (left, up) = (x.wrapping_sub(1), y.wrapping_sub(1));
        if N > 4 {
            self.queue_block([left, up], top[0], open_list);
            self.queue_block([x + 1, up], top[last], open_list);
            self.queue_block([left, y + 1], bottom[0], open_list);
            self.queue_block([x + 1, y + 1], bottom[last], open_list);
        }
        self.queue_block([left, y], columns[0], open_list);
        self.queue_block([x + 1, y], columns[last], open_list);
        self.queue_block([x, up], top.reduce_max(), open_list);
        self.queue_block([x, y + 1], bottom.reduce_max(), open_list);
    }

    #[inline(always)]
    fn queue_block(&mut self, [x, y]: [usize; 2], bound: i32, open_list: &mut BucketQueue) {
        if x >= self.counts[0] || y >= self.counts[1] {
            return;
        }
        let known = &mut self.bounds[y * self.counts[0] + x];
        if bound > BOUND_FLOOR.max(*known) {
            if std::mem::replace(known, bound) == UNSEEN {
                self.seen.push([x as u16, y as u16]);
            }
            let entry = Entry { cell: Cell::from_index(y << 16 | x), cost: bound.into() };
            open_list.push((FULL - bound).into(), entry);
        }
    }

    #[inline(always)]
    fn consider_ending(&mut self, problem: &GridProblem<'_>, cell: Cell, remaining: i32) {
        if remaining > self.to_beat() && problem.targets.accept(cell) {
            self.best = Some((cell, remaining));
        }
    }

    #[inline(always)]
    fn to_beat(&self) -> i32 {
        self.best.map_or(BOUND_FLOOR, |(_, remaining)| remaining)
    }

    /// Whether a search that found no goal may have left out a move for want of remaining cost.
    fn has_run_short(&self, problem: &GridProblem<'_>, remaining: &[i32]) -> bool {
        let (grid, count) = (problem.grid, problem.grid.direction_count());
        self.reached_cells(remaining).any(|cell| {
            let is_unreached = |cell: &Cell| remaining[cell.index()] == 0;
            let mut is_short = remaining[cell.index()] <= MOST_ESTIMATE + BOUND_FLOOR;
            if grid.step_targets(cell)[..count].iter().any(is_unreached)
                || problem.any.is_linked(cell)
            {
                problem
                    .any
                    .each_successor(cell, &mut |step, _| is_short |= is_unreached(&step.cell));
            }
            is_short
        })
    }

    /// The end of a partial route: the nearest cell to a goal, and the cheapest of those.
    fn nearest_to_a_goal(&self, problem: &GridProblem<'_>, remaining: &[i32]) -> Outcome {
        // Floats that are not negative sort as their bits do.
        let gap = |cell| problem.targets.gap(problem.grid, cell).to_bits();
        let cells = self.reached_cells(remaining);
        let nearest = cells.min_by_key(|&cell| (gap(cell), -remaining[cell.index()], cell));
        nearest.map_or(Outcome::Exhausted, Outcome::Found)
    }

    /// Each cell that has been reached, some more than once.
    fn reached_cells(&self, remaining: &[i32]) -> impl Iterator<Item = Cell> {
        let blocks =
            self.frame.into_iter().flat_map(|frame| self.seen.iter().map(move |at| (frame, at)));
        let cells = blocks.flat_map(|(frame, at)| {
            let [left, top] = at.map(|number| usize::from(number) * PITCH);
            let columns = move |row| {
                (left..(left + SIZE).min(frame.width())).map(move |x| frame.cell(x, row))
            };
            (top..(top + SIZE).min(frame.height())).flat_map(columns)
        });
        cells.filter(|cell| remaining[cell.index()] > 0)
    }
}

/// Lowers the bound of each improved cell on a block's border to what its landmark labels allow.
#[inline(always)]
fn tighten_by_landmarks<S: Simd, const N: usize>(
    problem: &GridProblem<'_>,
    block: &Block<S, N>,
    improved: &Rows<S>,
    bounds: &mut Rows<S>,
) {
    // One loop over all those cells mispredicts less than a loop for each row.
    const BORDER: u64 = 0xff81_8181_8181_81ff;
    let (mut cells, mut estimates) = (0, [[0; SIZE]; SIZE]);
    for (row, bounds) in bounds.iter().enumerate() {
        cells |= bounds.simd_gt(BOUND_FLOOR).to_bitmask() << (SIZE * row);
    }
    cells &= BORDER;
    while cells != 0 {
        let place = cells.trailing_zeros() as usize;
        let (column, row) = (place % SIZE, place / SIZE % SIZE);
        let estimate =
            problem.heuristic.landmark_estimate(problem.landmarks, block.cell(column, row));
        estimates[row][column] = estimate.min(MOST_ESTIMATE.into()) as i32;
        cells &= cells - 1;
    }
    for row in 0..SIZE {
        let estimates = i32x8::simd_from(improved[row].simd, estimates[row]);
        bounds[row] = bounds[row].min(improved[row] - estimates);
    }
}

#[inline]
fn bound_of(problem: &GridProblem<'_>, cell: Cell, remaining: i32) -> i32 {
    let estimate = problem.heuristic.estimate_on_grid(problem.landmarks, cell);
    remaining - estimate.min(MOST_ESTIMATE.into()) as i32
}

#[inline(never)]
fn queue_irregular(
    problem: &GridProblem<'_>,
    open_list: &mut BucketQueue,
    cell: Cell,
    remaining: i32,
) {
    let key = Units::from(FULL) - Units::from(bound_of(problem, cell, remaining));
    open_list.push(key, Entry { cell, cost: -Units::from(remaining) });
}

/// For each row of a block, a bit for each cell that is linked or on a seam.
#[inline(always)]
fn irregular_cells(grid: &Grid, corner: [usize; 2], mut rows: [u8; SIZE]) -> [u8; SIZE] {
    let seams = |axis: usize| {
        let last = [grid.width(), grid.height()][axis] as usize - 1 - corner[axis];
        let lines = u8::from(corner[axis] == 0) | if last < SIZE { 1 << last } else { 0 };
        if grid.wrap().axes()[axis] { lines } else { 0 }
    };
    let (seam_columns, seam_rows) = (seams(0), seams(1));
    for (row, bits) in rows.iter_mut().enumerate() {
        *bits |= if seam_rows >> row & 1 == 1 { 0xff } else { seam_columns };
    }
    rows
}
