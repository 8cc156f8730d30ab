//! What every method of search is given, and what it gives back.

use defilade_grid::{Cell, Grid, Topology, View};

use super::block_astar::Ground8x8;
use super::g_scores::GScores;
use super::heuristic::Heuristic;
use super::targets::Targets;
use crate::block::{Block, SIZE};
use crate::bucket_queue::BucketQueue;
use crate::landmarks::{BorderLabels, Distances};
use crate::moves::{Moves, Step, StepTable};
use crate::{Atlas, Ground, cost};

/// The memory that is as large as the map. It is lent to one method at a time.
#[derive(Clone, Debug, Default)]
pub(super) struct Workspace {
    pub(super) g_scores: GScores,
    pub(super) open_list: BucketQueue,
}

/// Why a method stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Outcome {
    /// The budget is spent.
    Pending,
    /// The route ends in this cell.
    Found(Cell),
    /// There is no route.
    Exhausted,
    /// Any route costs more than the method can count.
    TooDear,
}

pub(super) struct Problem<'a, 'm, G: Ground> {
    pub(super) moves: &'a Moves<'m, G>,
    pub(super) targets: &'a Targets,
    pub(super) heuristic: &'a Heuristic,
    /// These two are empty unless the heuristic uses landmarks.
    pub(super) landmarks: &'a [Distances],
    pub(super) border_labels: &'a [BorderLabels],
    pub(super) ceiling: f32,
}

impl<'a, 'm, G: Ground> Problem<'a, 'm, G> {
    pub(super) fn new(
        moves: &'a Moves<'m, G>,
        atlas: Option<&'a Atlas<G::Topology>>,
        targets: &'a Targets,
        heuristic: &'a Heuristic,
        ceiling: f32,
    ) -> Self {
        let used = atlas.and_then(Atlas::landmarks).filter(|_| heuristic.goal_bounds().is_some());
        let tables = used.map(|it| (it.distances(), it.borders()));
        let (landmarks, border_labels) = tables.unwrap_or_default();
        Self { moves, targets, heuristic, landmarks, border_labels, ceiling }
    }

    /// Visits each move out of a cell that keeps under the ceiling, with the danger that it meets.
    #[inline]
    pub(super) fn successors(&self, from: Cell, mut visit: impl FnMut(Step, f32)) {
        self.moves.out_of(from, |step| {
            let danger = self.moves.danger(step.cell);
            if danger <= self.ceiling {
                visit(step, danger);
            }
        });
    }
}

/// A [`Problem`] on a grid. It is not generic, so the hot loops are compiled
/// once, with this crate's optimisation.
pub(super) struct GridProblem<'a> {
    pub(super) grid: &'a Grid,
    /// `None` if the step table is filled as the search goes, or there is none.
    pub(super) whole_table: Option<StepTable<'a>>,
    pub(super) has_links: bool,
    pub(super) views: &'a [View<'a>],
    pub(super) targets: &'a Targets,
    pub(super) heuristic: &'a Heuristic,
    pub(super) landmarks: &'a [Distances],
    pub(super) border_labels: &'a [BorderLabels],
    pub(super) ceiling: f32,
    pub(super) any: &'a dyn AnyProblem,
}

impl<'a> GridProblem<'a> {
    pub(super) fn new<G: Ground>(problem: &'a Problem<'a, '_, G>) -> Option<Self> {
        let &Problem { moves, targets, heuristic, landmarks, border_labels, ceiling } = problem;
        Some(Self {
            grid: moves.topology().as_grid()?,
            whole_table: moves.whole_table(),
            has_links: moves.links.is_some(),
            views: moves.views,
            targets,
            heuristic,
            landmarks,
            border_labels,
            ceiling,
            any: problem,
        })
    }

    /// The landmarks' labels on a block's border, if the heuristic uses any.
    #[inline(always)]
    pub(super) fn labels_round(&self, block: &Block) -> Option<&'a BorderLabels> {
        (!self.border_labels.is_empty())
            .then(|| &self.border_labels[block.number(self.grid.frame())])
    }

    /// What the mover pays to enter a cell: infinite if it cannot stand there.
    #[inline(always)]
    pub(super) fn cost(&self, cell: Cell) -> f32 {
        self.whole_table.map_or_else(|| self.any.cost(cell), |table| table.costs[cell.index()])
    }

    /// The same for a cell that is known to be open, which on most maps needs no read from memory.
    #[inline(always)]
    pub(super) fn open_cost(&self, cell: Cell) -> f32 {
        self.whole_table.and_then(|table| table.one_cost).unwrap_or_else(|| self.cost(cell))
    }

    #[inline(always)]
    pub(super) fn step_mask(&self, cell: Cell) -> u8 {
        let asked = || self.any.step_mask(self.grid, cell);
        self.whole_table.map_or_else(asked, |table| table.masks[cell.index()])
    }

    #[inline(always)]
    pub(super) fn danger(&self, cell: Cell) -> f32 {
        cost::danger_in(self.views, cell)
    }
}

/// The parts of a [`Problem`] that depend on its type of ground.
pub(super) trait AnyProblem {
    /// Visits each move out of a cell, or else each that leads to it from where the mover can
    /// stand, with the danger in the cell that the move enters.
    fn each_move(&self, is_outward: bool, cell: Cell, visit: &mut dyn FnMut(Step, f32));
    fn is_linked(&self, cell: Cell) -> bool;
    fn cost(&self, cell: Cell) -> f32;
    fn step_mask(&self, grid: &Grid, cell: Cell) -> u8;
    fn read_block(&self, grid: &Grid, at: [usize; 2]) -> Ground8x8;
}

impl<G: Ground> AnyProblem for Problem<'_, '_, G> {
    fn each_move(&self, is_outward: bool, cell: Cell, visit: &mut dyn FnMut(Step, f32)) {
        if is_outward {
            return self.moves.out_of(cell, |step| visit(step, self.moves.danger(step.cell)));
        }
        let danger = self.moves.danger(cell);
        self.moves.leading_to(cell, |step| {
            if self.moves.is_open(step.cell) {
                visit(step, danger);
            }
        });
    }

    fn is_linked(&self, cell: Cell) -> bool {
        self.moves.is_linked(cell)
    }

    fn cost(&self, cell: Cell) -> f32 {
        self.moves.cost(cell)
    }

    fn step_mask(&self, grid: &Grid, cell: Cell) -> u8 {
        self.moves.step_mask(grid, cell)
    }

    fn read_block(&self, grid: &Grid, at: [usize; 2]) -> Ground8x8 {
        let block = &Block::new(grid.frame(), at);
        let (corner, size) = (block.corner, [grid.width(), grid.height()]);
        let far_corner = [0, 1].map(|axis| (corner[axis] + SIZE).min(size[axis] as usize) - 1);
        let read = |table: StepTable<'_>| Ground8x8::read(table, block);
        let ask = || Ground8x8::ask(grid, block, |cell| self.moves.cost(cell));
        self.moves.with_table([corner, far_corner], read).unwrap_or_else(ask)
    }
}
