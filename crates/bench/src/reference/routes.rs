//! Least costs from a binary heap, by our rule or by a peer's.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use anyhow::{Context, Result, ensure};
use defilade_grid::{Cell, Class, Corners, Grid, Terrain, Topology};

use crate::inputs::Pos;

/// A step costs its length times the rate of the cell that it enters.
pub(crate) struct Prices {
    grid: Grid,
    /// In reading order. Walls are infinite, and nothing is under 1.
    rates: Vec<f64>,
    straight: f64,
    diagonal: f64,
}

impl Prices {
    pub(crate) fn new(terrain: &Terrain, danger: impl Fn(Pos) -> f32) -> Self {
        let ground = |at| terrain.get(at).map_or(f32::INFINITY, |tile| tile.cost(Class::WALKING));
        let grid = terrain.grid().clone();
        let rates =
            grid.positions().into_iter().map(|at| (ground(at) + danger(at)).into()).collect();
        Self { grid, rates, straight: 1.0, diagonal: SQRT_2 }
    }

    /// The rule of a peer, which has its own step lengths and lets diagonals pass any wall.
    pub(crate) fn cutting_corners(self, straight: f64, diagonal: f64) -> Self {
        Self { grid: self.grid.with_corners(Corners::Ignore), straight, diagonal, ..self }
    }

    /// Scales the rates, and makes them whole.
    pub(crate) fn rounded(self, scale: f64) -> Self {
        Self { rates: self.rates.iter().map(|rate| (rate * scale).round()).collect(), ..self }
    }

    /// The rates, with 0 for a wall.
    pub(crate) fn for_peers(&self) -> Vec<f64> {
        self.rates.iter().map(|&rate| if rate.is_finite() { rate } else { 0.0 }).collect()
    }

    /// What a route costs. Fails unless it makes the trip by legal steps.
    pub(crate) fn cost_of(&self, [start, goal]: [Pos; 2], cells: &[Pos]) -> Result<f64> {
        let joins = cells.first() == Some(&start) && cells.last() == Some(&goal);
        ensure!(joins, "it does not lead from {start:?} to {goal:?}");
        let step_cost = |pair: &[Pos]| {
            let (to, mut cost) = (self.grid.locate(pair[1])?, None);
            self.steps(self.grid.locate(pair[0])?, |next, length| {
                cost = cost.or((next == to).then(|| length * self.rate(to)));
            });
            cost.with_context(|| format!("the step {pair:?} is not allowed"))
        };
        cells.windows(2).map(step_cost).sum()
    }

    /// Fails unless a route is legal and the cheapest.
    pub(crate) fn check_route(&self, trip @ [start, goal]: [Pos; 2], cells: &[Pos]) -> Result<()> {
        let (cost, goal) = (self.cost_of(trip, cells)?, self.grid.locate(goal)?);
        let least = self.search(start, Some(goal), |_, to| to)?[self.grid.frame().ordinal(goal)];
        ensure!((cost - least).abs() <= least * 1e-5, "{trip:?} costs {cost}, not {least}");
        Ok(())
    }

    /// The cost of going from `start` to each cell.
    pub(crate) fn costs_from(&self, start: Pos) -> Result<Vec<f64>> {
        self.search(start, None, |_, farther| farther)
    }

    /// The cost of going from each cell to `goal`.
    pub(crate) fn costs_to(&self, goal: Pos) -> Result<Vec<f64>> {
        self.search(goal, None, |nearer, _| nearer)
    }

    /// Searches outwards, until `end` if there is one. `paid` picks the cell that a step pays for.
    fn search(
        &self,
        origin: Pos,
        end: Option<Cell>,
        paid: fn(Cell, Cell) -> Cell,
    ) -> Result<Vec<f64>> {
        let (origin, frame) = (self.grid.locate(origin)?, self.grid.frame());
        let shortest = self.straight.min(self.diagonal / SQRT_2);
        let estimate =
            |cell| end.map_or(0.0, |end| shortest * f64::from(self.grid.least_length(cell, end)));
        let mut costs = vec![f64::INFINITY; frame.area()];
        costs[frame.ordinal(origin)] = 0.0;
        // The bits of a float that is not negative sort as the float does.
        let mut open = BinaryHeap::from([(Reverse(0), 0, origin)]);
        while let Some((_, bits, cell)) = open.pop().filter(|&(.., cell)| Some(cell) != end) {
            let so_far = f64::from_bits(bits);
            if so_far > costs[frame.ordinal(cell)] {
                continue;
            }
            self.steps(cell, |next, length| {
                let cost = so_far + length * self.rate(paid(cell, next));
                if cost < costs[frame.ordinal(next)] {
                    costs[frame.ordinal(next)] = cost;
                    open.push((Reverse((cost + estimate(next)).to_bits()), cost.to_bits(), next));
                }
            });
        }
        Ok(costs)
    }

    fn steps(&self, from: Cell, mut visit: impl FnMut(Cell, f64)) {
        let is_open = |cell| self.grid.contains(cell) && self.rate(cell).is_finite();
        self.grid.steps_out(from, is_open, |to, length| {
            if is_open(to) {
                visit(to, if length > 1.0 { self.diagonal } else { self.straight });
            }
        });
    }

    fn rate(&self, cell: Cell) -> f64 {
        self.rates[self.grid.frame().ordinal(cell)]
    }
}

#[cfg(test)]
mod tests {
    use defilade_maps::Reader;

    use super::*;

    #[test]
    fn only_a_legal_and_cheapest_route_passes() -> Result<()> {
        let prices = Prices::new(&Reader::new().text(".#.\n...\n...")?, |_| 0.0);
        let passes = |prices: &Prices, cells| prices.check_route([[0, 0], [2, 0]], cells).is_ok();
        let (round, cut) = (&[[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]], &[[0, 0], [1, 1], [2, 0]]);
        assert!(passes(&prices, round) && !passes(&prices, cut));
        assert!(!passes(&prices, &[[0, 0], [1, 0], [2, 0]]));
        assert!(!passes(&prices, &[[0, 0], [0, 1], [1, 2], [2, 1], [2, 0]]));
        assert!(!passes(&prices, &[]));
        let prices = prices.cutting_corners(1.0, 1.0);
        assert!(passes(&prices, cut) && !passes(&prices, round));
        Ok(())
    }
}
