//! Expanding one node of a block search.

use defilade_grid::{Cell, Grid, Topology, Wrap};
use fearless_simd::prelude::*;

use super::prices::{Prices, bar_walls, sums};
use super::relax::relax;
use super::{BlockAStar, FULL, Ground8x8, Remaining, Side};
use crate::block::{Block, Pairs, SIZE, blocks_of, border, cells_where, greatest_by_side, stage};
use crate::search::problem::GridProblem;
use crate::steps::is_on_seam;

impl BlockAStar {
    /// Relaxes a block, and queues all that its improved cells lead to. `prices` is scratch.
    #[inline(always)]
    pub(super) fn expand_block<S: Simd, const DIAGONALS: bool>(
        &mut self,
        problem: &GridProblem<'_>,
        remaining: &mut Remaining<'_>,
        side: Side,
        at: [u16; 2],
        prices: &mut Prices<S>,
    ) {
        let (simd, grid) = (prices[0][0][0].simd, problem.grid);
        let block = Block::new(grid.frame(), at.map(usize::from));
        let before = block.load(simd, remaining[side as usize]);
        if let Some(labels) = problem.labels_round(&block) {
            defilade_simd::prefetch(&labels.0);
        }
        let ground = match problem.whole_table {
            Some(table) => Ground8x8::read(table, &block),
            None => problem.any.read_block(grid, at.map(usize::from)),
        };
        let sums = stage(
            simd,
            #[inline(always)]
            || sums(simd, &block, problem.views),
        );
        stage(
            simd,
            #[inline(always)]
            || self.tariff.write_prices((&block, side), &ground, (&sums, problem.ceiling), prices),
        );
        bar_walls(&block, grid.frame(), &ground, prices);

        let mut improved = before;
        stage(
            simd,
            #[inline(always)]
            || relax::<S, DIAGONALS>(prices, &mut improved),
        );
        block.store(&improved, remaining[side as usize]);
        for (now, before) in improved.iter_mut().zip(before) {
            *now &= now.simd_gt(before).to_vector();
        }

        self.look_for_ends(problem, remaining, (side, at), &block, &improved);
        if problem.has_links || grid.wrap() != Wrap::None {
            let irregular = irregular_cells(grid, block.corner, ground.links);
            for cell in block.cells(irregular & cells_where(&improved, 0)) {
                let remaining = remaining[side as usize][cell.index()];
                let bound = self.guide.bound(problem, side, cell, remaining);
                self.frontiers[side as usize].push_irregular(cell, remaining, bound);
            }
        }

        // Each block round this one is queued by the best bound among the cells that the two share.
        let bounds = stage(
            simd,
            #[inline(always)]
            || self.guide.bounds(problem, side, &block, border(&improved)),
        );
        let ([top, bottom, left, right], rows) = (greatest_by_side(bounds), bounds[0]);
        // With no diagonals, the blocks at the sides hold every step out of a corner.
        let corner = |lane: usize| if DIAGONALS { rows[lane] } else { 0 };
        let [a, b, c, d] = [corner(0), corner(SIZE - 1), corner(SIZE), corner(2 * SIZE - 1)];
        self.frontiers[side as usize].push_around(at, [a, b, c, d, left, right, top, bottom]);
    }

    /// Takes note of any better route that ends in a block, or meets the other side there.
    #[inline(always)]
    fn look_for_ends<S: Simd>(
        &mut self,
        problem: &GridProblem<'_>,
        remaining: &Remaining<'_>,
        (side, at): (Side, [u16; 2]),
        block: &Block,
        improved: &Pairs<S>,
    ) {
        let hopeful = if self.guide.is_two_sided() {
            if !self.frontiers[side.other() as usize].has_seen(at) {
                return;
            }
            let mut totals = block.load(improved[0].simd, remaining[side.other() as usize]);
            for (total, &own) in totals.iter_mut().zip(improved) {
                *total = *total - FULL + own;
            }
            cells_where(&totals, self.to_beat())
        } else if let Some(goal) = problem.targets.only() {
            return self.consider_ending(problem, remaining, goal);
        } else {
            let mut ends = [0; SIZE];
            for (ends, start) in ends.iter_mut().zip(block.starts) {
                *ends = problem.targets.among_eight(start);
            }
            u64::from_le_bytes(ends) & cells_where(improved, self.to_beat())
        };
        block.cells(hopeful).for_each(|cell| self.consider_ending(problem, remaining, cell));
    }

    #[inline(always)]
    fn consider_ending(
        &mut self,
        problem: &GridProblem<'_>,
        remaining: &Remaining<'_>,
        cell: Cell,
    ) {
        let onward = match self.guide.is_two_sided() {
            true => remaining[1][cell.index()],
            false if problem.targets.accept(cell) => FULL,
            false => return,
        };
        let total = remaining[0][cell.index()] - FULL + onward;
        if total > self.to_beat() {
            self.best = Some((cell, total));
        }
    }

    #[inline(never)]
    pub(super) fn expand_irregular(
        &mut self,
        problem: &GridProblem<'_>,
        remaining: &mut Remaining<'_>,
        side: Side,
        from: Cell,
    ) {
        let here = remaining[side as usize][from.index()];
        problem.any.each_move(side == Side::Forward, from, &mut |step, danger| {
            let there = here - self.tariff.price(step, danger);
            if danger <= problem.ceiling && there > remaining[side as usize][step.cell.index()] {
                self.offer(problem, remaining, side, step.cell, there);
            }
        });
    }

    /// Gives one cell a better remaining cost.
    pub(super) fn offer(
        &mut self,
        problem: &GridProblem<'_>,
        remaining: &mut Remaining<'_>,
        side: Side,
        cell: Cell,
        value: i32,
    ) {
        let bound = self.guide.bound(problem, side, cell, value);
        // A cell that is written must lie in a queued block, or it would never be wiped.
        if bound > 0 {
            remaining[side as usize][cell.index()] = value;
            self.consider_ending(problem, remaining, cell);
            self.queue_cell(problem, side, cell, [value, bound]);
        }
    }

    /// Queues all that holds a move out of a cell: its blocks, and the cell if it is irregular.
    pub(super) fn queue_cell(
        &mut self,
        problem: &GridProblem<'_>,
        side: Side,
        cell: Cell,
        [remaining, bound]: [i32; 2],
    ) {
        let frontier = &mut self.frontiers[side as usize];
        for at in blocks_of(problem.grid.frame().column_row(cell)) {
            frontier.push_written(at, bound);
        }
        if problem.any.is_linked(cell) || is_on_seam(problem.grid, cell) {
            frontier.push_irregular(cell, remaining, bound);
        }
    }
}

/// A byte for each row of a block, with a bit for each cell that is linked or on a seam.
#[inline(always)]
fn irregular_cells(grid: &Grid, corner: [usize; 2], mut rows: [u8; SIZE]) -> u64 {
    let seams = |axis: usize| {
        let last = [grid.width(), grid.height()][axis] as usize - 1 - corner[axis];
        let lines = u8::from(corner[axis] == 0) | if last < SIZE { 1 << last } else { 0 };
        if grid.wrap().axes()[axis] { lines } else { 0 }
    };
    let (seam_columns, seam_rows) = (seams(0), seams(1));
    for (row, bits) in rows.iter_mut().enumerate() {
        *bits |= if seam_rows >> row & 1 == 1 { 0xff } else { seam_columns };
    }
    u64::from_le_bytes(rows)
}
