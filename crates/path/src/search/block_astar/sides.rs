//! Searching from both ends: what guides each side, and when they may stop.
//!
//! Two A* searches that each use their own heuristic cannot stop when they meet. So both use the
//! *average potential*: half of the estimate to the goal less the estimate to the start, added on
//! the way forward and subtracted on the way back. A route through two cells then costs at least
//! the sum of their keys, so the search is over when the two least keys add up to the best route.
//!
//! That needs heuristics which are consistent: along a move, they fall by no more than it costs.

use defilade_grid::Cell;
use fearless_simd::prelude::*;

use super::FULL;
use super::estimates::Estimator;
use crate::block::{Block, Border};
use crate::search::heuristic::Heuristic;
use crate::search::problem::GridProblem;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    /// From the start.
    Forward,
    /// From the cells that a route may end in, against the direction of travel.
    Backward,
}

impl Side {
    #[inline(always)]
    pub(super) fn other(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

/// Gives each side of a search its estimates.
#[derive(Clone, Debug, Default)]
pub(super) struct Guide {
    to_goal: Estimator,
    to_start: Estimator,
    is_two_sided: bool,
    /// For each side, the potential at which its estimate is 0. That is where it begins, so that no
    /// bound is above [`FULL`].
    origins: [i32; 2],
}

impl Guide {
    pub(super) fn set(&mut self, to_goal: &Heuristic, to_start: Option<&Heuristic>) {
        self.to_goal.set(to_goal);
        self.is_two_sided = to_start.inspect(|it| self.to_start.set(it)).is_some();
    }

    /// Takes note of where the two sides begin.
    pub(super) fn balance(
        &mut self,
        problem: &GridProblem<'_>,
        start: Cell,
        ends: impl Iterator<Item = Cell>,
    ) {
        if self.is_two_sided {
            let at_start = self.potential(problem, start);
            let at_ends = ends.map(|end| self.potential(problem, end)).max();
            self.origins = [at_start, at_ends.unwrap_or(at_start)];
        }
    }

    #[inline(always)]
    pub(super) fn is_two_sided(&self) -> bool {
        self.is_two_sided
    }

    pub(super) fn sides(&self) -> &'static [Side] {
        if self.is_two_sided { &[Side::Forward, Side::Backward] } else { &[Side::Forward] }
    }

    /// The bound that one side must be above to lead to a route with more than so much `remaining`,
    /// given the other side's best bound.
    #[inline(always)]
    pub(super) fn bound_to_beat(&self, remaining: i32, other_bound: i32) -> i32 {
        remaining
            .saturating_add(FULL - other_bound)
            .saturating_add(self.origins[0] - self.origins[1])
    }

    pub(super) fn bound(
        &self,
        problem: &GridProblem<'_>,
        side: Side,
        cell: Cell,
        remaining: i32,
    ) -> i32 {
        let estimate = match side {
            _ if !self.is_two_sided => self.to_goal.of_cell(problem.landmarks, cell),
            Side::Forward => self.potential(problem, cell) - self.origins[0],
            Side::Backward => self.origins[1] - self.potential(problem, cell),
        };
        remaining - estimate.max(remaining - FULL)
    }

    /// The bounds of a border's cells, given their remaining costs. They are 0 where those are.
    #[inline(always)]
    pub(super) fn bounds<S: Simd>(
        &self,
        problem: &GridProblem<'_>,
        side: Side,
        block: &Block,
        remaining: Border<S>,
    ) -> Border<S> {
        let simd = remaining[0].simd;
        let mut to_goal = self.to_goal.of_border(simd, block);
        let mut to_start =
            if self.is_two_sided { self.to_start.of_border(simd, block) } else { to_goal };
        // Landmarks are read to the end, even where danger makes them useless. Dropping them would
        // put new keys below the open list's least, and blocks would be relaxed many times over.
        if let Some(labels) = problem.labels_round(block) {
            self.to_goal.raise(labels, &mut to_goal);
            if self.is_two_sided {
                self.to_start.raise(labels, &mut to_start);
            }
        }
        let (mut bounds, origin, sign) = (remaining, self.origins[side as usize], -(side as i32));
        for half in 0..2 {
            let estimates = match self.is_two_sided {
                // Which side is next cannot be predicted, so the sign is changed with no branch.
                true => ((((to_goal[half] - to_start[half]) >> 1) - origin) ^ sign) - sign,
                false => to_goal[half],
            };
            let (remaining, is_reached) = (remaining[half], remaining[half].simd_gt(0));
            bounds[half] =
                is_reached.select(remaining - estimates.max(remaining - FULL), remaining);
        }
        bounds
    }

    fn potential(&self, problem: &GridProblem<'_>, cell: Cell) -> i32 {
        let estimate = |estimator: &Estimator| estimator.of_cell(problem.landmarks, cell);
        (estimate(&self.to_goal) - estimate(&self.to_start)) >> 1
    }
}
