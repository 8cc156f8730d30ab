//! Assignment in which no two spots that are used may be too near each other.
//!
//! A greedy pass picks spots that are all far enough apart, and the solver assigns the units to
//! those. Branch and bound then looks for better, within a fixed amount of work. Its bound is the
//! assignment that ignores spacing. Where that uses two spots that clash, it tries keeping the first
//! and excluding all round it, and then excluding the first.

use fearless_simd::dispatch;

use super::costs::{Costs, FORBIDDEN};
use super::solver::Solver;

/// The work that branch and bound may do, in rough nanoseconds. It is counted and not timed, so the
/// answer is the same on every machine.
const SEARCH_WORK: usize = 400_000;

#[derive(Clone, Debug, Default)]
pub(super) struct SpacedSolver {
    solver: Solver,
    /// The costs of the spots that the greedy pass has kept.
    kept_costs: Costs,
    /// The x and the y of each spot, apart so that vectors can load them.
    axes: [Vec<f32>; 2],
    /// For each spot, how many reasons there are not to use it.
    exclusions: Vec<u32>,
    /// For each spot, [`FORBIDDEN`] once the greedy pass has kept or excluded it, and 0 until then.
    decided: Vec<f32>,
    /// For each spot, the least that it costs any unit.
    least_costs: Vec<f32>,
    /// Units or spots with their least costs, to be taken from the cheapest.
    order: Vec<(f32, usize)>,
    best: Vec<Option<usize>>,
    nodes_left: usize,
    gave_up: bool,
}

#[derive(Clone, Copy)]
struct Problem<'a> {
    costs: &'a Costs,
    spots: &'a [[f32; 2]],
    spacing: f32,
}

impl Problem<'_> {
    #[inline]
    fn clash(&self, one: [f32; 2], other: [f32; 2]) -> bool {
        let [x, y] = [one[0] - other[0], one[1] - other[1]];
        // The margin lets spots that are meant to be just `spacing` apart stand, whatever the rounding.
        x * x + y * y < self.spacing * self.spacing * 0.9999
    }

    /// How many units an assignment leaves out, and its total cost. Less is better.
    fn rate(&self, matches: &[Option<usize>]) -> (usize, f64) {
        matches.iter().enumerate().fold((0, 0.0), |(left_out, total), (unit, spot)| match spot {
            Some(spot) => (left_out, total + f64::from(self.costs.get(unit, *spot))),
            None => (left_out + 1, total),
        })
    }
}

impl SpacedSolver {
    pub(super) fn solve(
        &mut self,
        costs: &Costs,
        spots: &[[f32; 2]],
        spacing: f32,
    ) -> &[Option<usize>] {
        let problem = Problem { costs, spots, spacing };
        self.gave_up = false;
        self.exclusions.clear();
        self.exclusions.resize(spots.len(), 0);
        let mut kept = costs;
        if spacing > 0.0 {
            self.pick_greedily(problem);
            kept = costs.narrowed(&mut self.kept_costs, |spot| self.exclusions[spot] == 0);
        }
        self.solver.solve(kept, |spot| self.exclusions[spot] > 0);
        self.best.clone_from(&self.solver.matches);
        if self.exclusions.iter().any(|&count| count > 0) {
            self.exclusions.fill(0);
            self.nodes_left =
                SEARCH_WORK / (costs.rows * (spots.len() / 2 + 12 * costs.rows) + 100);
            self.branch(problem);
        }
        &self.best
    }

    pub(super) fn is_optimal(&self) -> bool {
        !self.gave_up
    }

    /// Excludes spots until no two clash. Each unit in turn keeps the best that is left for it, and
    /// then the spots that clash with none of those are kept, from the best.
    fn pick_greedily(&mut self, problem: Problem<'_>) {
        let Problem { costs, spots, .. } = problem;
        for (axis, along) in self.axes.iter_mut().enumerate() {
            along.clear();
            along.extend(spots.iter().map(|spot| spot[axis]));
        }
        self.exclusions.fill(1);
        self.decided.clear();
        self.decided.resize(costs.stride(), 0.0);
        self.least_costs.clear();
        self.least_costs.resize(spots.len(), FORBIDDEN);
        self.order.clear();
        for unit in 0..costs.rows {
            self.order.push((costs.cheapest(unit, &self.decided).0, unit));
            costs.lower_to_row(unit, &mut self.least_costs);
        }
        self.sort_order();
        for place in 0..self.order.len() {
            let (cost, spot) = costs.cheapest(self.order[place].1, &self.decided);
            if cost != FORBIDDEN {
                self.keep(problem, spot);
            }
        }
        self.order.clear();
        let all = self.least_costs.iter().copied().zip(0..);
        self.order.extend(all.filter(|&(_, spot)| self.decided[spot] == 0.0));
        self.sort_order();
        for place in 0..self.order.len() {
            if self.decided[self.order[place].1] == 0.0 {
                self.keep(problem, self.order[place].1);
            }
        }
    }

    fn sort_order(&mut self) {
        self.order.sort_unstable_by(|a, b| (a.0 + 0.0).total_cmp(&(b.0 + 0.0)).then(a.1.cmp(&b.1)));
    }

    fn keep(&mut self, problem: Problem<'_>, spot: usize) {
        let center = problem.spots[spot];
        dispatch!(defilade_simd::level().token(), _simd => {
            for ((decided, &x), &y) in self.decided.iter_mut().zip(&self.axes[0]).zip(&self.axes[1]) {
                *decided += if problem.clash(center, [x, y]) { FORBIDDEN } else { 0.0 };
            }
        });
        (self.decided[spot], self.exclusions[spot]) = (FORBIDDEN, 0);
    }

    /// Adds `change` to the exclusions of the other spots that clash with one.
    fn exclude_around(&mut self, problem: Problem<'_>, spot: usize, change: i32) {
        let (center, own) = (problem.spots[spot], self.exclusions[spot]);
        for (count, &other) in self.exclusions.iter_mut().zip(problem.spots) {
            *count = count.wrapping_add_signed(change * i32::from(problem.clash(center, other)));
        }
        self.exclusions[spot] = own;
    }

    fn branch(&mut self, problem: Problem<'_>) {
        if self.nodes_left == 0 {
            self.gave_up = true;
            return;
        }
        self.nodes_left -= 1;
        self.solver.solve(problem.costs, |spot| self.exclusions[spot] > 0);
        if problem.rate(&self.solver.matches) >= problem.rate(&self.best) {
            return;
        }
        let used = || self.solver.matches.iter().flatten().copied();
        let clashes = |&spot: &usize| {
            used().any(|it| it != spot && problem.clash(problem.spots[spot], problem.spots[it]))
        };
        let Some(spot) = used().find(clashes) else {
            return self.best.clone_from(&self.solver.matches);
        };
        self.exclude_around(problem, spot, 1);
        self.branch(problem);
        self.exclude_around(problem, spot, -1);
        self.exclusions[spot] += 1;
        self.branch(problem);
        self.exclusions[spot] -= 1;
    }
}
