//! The linear assignment problem, by shortest augmenting paths: the method of Jonker and Volgenant
//! (Computing 38, 1987) in the rectangular form of Crouse (IEEE TAES 52, 2016), as summarised at
//! <https://docs.rs/kap-solver/latest/kap/lap/>.
//!
//! Rows join the matching one at a time. Dijkstra's algorithm finds the cheapest chain in which the
//! new row takes a column, that column's row takes another, and so on until one takes a free column.
//! Each taken column has a price, and these always hold:
//!
//! - Every matched row has the column of least cost plus price, so no step of a chain is negative.
//! - A free column keeps its first price. That is 0, unless all columns will be used and an
//!   [auction](super::auction) has guessed better.
//!
//! This version differs in two ways. Only a row's cheapest free column can end a chain, so that is
//! cached, and the search scans only the taken columns, which are packed together for vectors. And
//! if no chain reaches a free column, the row that is cheapest to do without is left unmatched.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};

use super::auction::Auction;
use super::costs::{Costs, FORBIDDEN, Matrix};
use crate::least::{LANES, Least};

/// Below this size, an auction costs more than it saves.
const LEAST_AUCTION: usize = 48;
/// Prices up to this many times the costs that are compared leave those costs 16 good bits.
const GREATEST_PRICE_RATIO: f32 = 256.0;

/// A row that the search has reached.
#[derive(Clone, Copy, Debug)]
struct Visit {
    row: usize,
    /// The taken column that it holds, and that column's distance. The new row has neither.
    held: usize,
    distance: f32,
    /// The cost of the chain up to where this row has given up its column.
    chain_cost: f32,
}

/// Taken columns are numbered in the order that they were taken.
#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    /// The answer: each row's column.
    pub(super) matches: Vec<Option<usize>>,
    /// For each column, its first price if it is free, and [`FORBIDDEN`] if it is taken or excluded.
    free_prices: Vec<f32>,
    /// For each row, the cost and index of its cheapest free column. If that has been taken since,
    /// the cost is still a lower bound.
    cheapest_free: Vec<(f32, usize)>,
    /// For each taken column, its index in the whole matrix and the row that holds it.
    taken: Vec<(usize, usize)>,
    /// For each column, its number if it is taken, and otherwise one more than any can be.
    numbers: Vec<usize>,
    /// The costs of the taken columns, with one to spare. A row is brought up to date when visited.
    taken_costs: Matrix,
    /// For each row, how many of the taken columns it has there.
    packed: Vec<usize>,
    /// The rows in the order that they join.
    order: Vec<usize>,
    prices: Vec<f32>,
    /// Dijkstra's tentative distances, and a copy of the prices. In both, a column that has been
    /// settled is [`FORBIDDEN`], which keeps it out of the search without a branch.
    distances: Vec<f32>,
    open_prices: Vec<f32>,
    visits: Vec<Visit>,
    auction: Auction,
}

impl Solver {
    /// Matches as many rows as can be, at the least total cost, to columns that are not `excluded`.
    pub(super) fn solve(&mut self, costs: &Costs, excluded: impl Fn(usize) -> bool) {
        let reset = |prices: &mut Vec<f32>| {
            let price = |it| if it >= costs.columns || excluded(it) { FORBIDDEN } else { 0.0 };
            prices.clear();
            prices.extend((0..costs.stride()).map(price));
        };
        reset(&mut self.free_prices);
        let uses_all = costs.rows == costs.columns && !(0..costs.columns).any(&excluded);
        if let Some(matrix) = costs.matrix().filter(|_| uses_all && costs.rows >= LEAST_AUCTION) {
            self.auction.run(matrix, &mut self.free_prices[..costs.columns]);
        }
        let dearest =
            self.free_prices.iter().filter(|it| it.is_finite()).fold(0.0, |a: f32, &b| a.max(b));
        self.match_all(costs, dearest > 0.0);
        // A few huge costs make huge prices, in whose rounding the other costs are lost.
        reset(&mut self.free_prices);
        if dearest > 0.0 && dearest > GREATEST_PRICE_RATIO * self.median_regret(costs) {
            self.match_all(costs, false);
        }
    }

    /// The median of how much more each row's match costs than its cheapest column does.
    fn median_regret(&mut self, costs: &Costs) -> f32 {
        let regret = |&(column, row): &(usize, usize)| {
            costs.get(row, column) - costs.cheapest(row, &self.free_prices).0
        };
        self.distances.clear();
        self.distances.extend(self.taken.iter().map(regret));
        *self.distances.select_nth_unstable_by(self.taken.len() / 2, f32::total_cmp).1
    }

    fn match_all(&mut self, costs: &Costs, has_prices: bool) {
        let most = costs.rows.min(costs.columns);
        let spare = most.next_multiple_of(LANES);
        self.taken.clear();
        self.taken_costs.reset(costs.rows, spare + 1);
        refill(&mut self.numbers, costs.columns, spare);
        refill(&mut self.packed, costs.rows, 0);
        refill(&mut self.prices, spare, 0.0);
        self.cheapest_free.clear();
        self.cheapest_free.extend((0..costs.rows).map(|it| costs.cheapest(it, &self.free_prices)));
        self.order.clear();
        self.order.extend(0..costs.rows);
        if !has_prices {
            // Where rows rate columns alike, chains are shortest if those with poor choices go first.
            let least = |&row: &usize| self.cheapest_free[row].0 + 0.0;
            self.order.sort_unstable_by(|a, b| least(b).total_cmp(&least(a)).then(a.cmp(b)));
        }
        dispatch!(defilade_simd::level().token(), simd => {
            for place in 0..costs.rows {
                self.add_row(simd, costs, self.order[place]);
            }
        });
        refill(&mut self.matches, costs.rows, None);
        self.taken.iter().for_each(|&(column, row)| self.matches[row] = Some(column));
    }

    #[inline(always)]
    fn add_row<S: Simd>(&mut self, simd: S, costs: &Costs, row: usize) {
        let (length, last) = self.search(simd, costs, row);
        if let Some(last) = last {
            let holder = self.visits[last].row;
            let (column, place) = (self.cheapest_free[holder].1, self.taken.len());
            self.prices[place] = std::mem::replace(&mut self.free_prices[column], FORBIDDEN);
            self.taken.push((column, holder));
            self.numbers[column] = place;
            self.augment(last, length);
        } else {
            let chain_cost = |visit: &usize| self.visits[*visit].chain_cost;
            let dropped =
                (0..self.visits.len()).min_by(|a, b| chain_cost(a).total_cmp(&chain_cost(b)));
            let furthest = self.visits[self.visits.len() - 1].distance;
            self.augment(dropped.unwrap_or(0), furthest);
        }
    }

    /// Dijkstra's algorithm from a new row. Returns the cost of the cheapest chain to a free column
    /// and the visit that ends it, if there is one.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, costs: &Costs, row: usize) -> (f32, Option<usize>) {
        let width = self.taken.len().next_multiple_of(LANES);
        refill(&mut self.distances, width, FORBIDDEN);
        self.open_prices.clear();
        self.open_prices.extend(&self.prices[..width]);
        self.visits.clear();
        let mut visit = Visit { row, held: 0, distance: 0.0, chain_cost: 0.0 };
        let mut best = (FORBIDDEN, None);
        self.pack(costs, row);
        loop {
            let free = &mut self.cheapest_free[visit.row];
            if visit.chain_cost + free.0 < best.0 && self.free_prices[free.1] == FORBIDDEN {
                *free = costs.cheapest(visit.row, &self.free_prices);
            }
            if visit.chain_cost + free.0 < best.0 {
                best = (visit.chain_cost + free.0, Some(self.visits.len()));
            }
            self.visits.push(visit);
            let row_costs = self.taken_costs.row(visit.row);
            let (distance, held) =
                relax(simd, visit.chain_cost, row_costs, &self.open_prices, &mut self.distances);
            if distance >= best.0 {
                return best;
            }
            (self.distances[held], self.open_prices[held]) = (FORBIDDEN, FORBIDDEN);
            let row = self.taken[held].1;
            self.pack(costs, row);
            let chain_cost = distance - (self.taken_costs.row(row)[held] + self.prices[held]);
            visit = Visit { row, held, distance, chain_cost };
        }
    }

    /// Brings a row's costs of the taken columns up to date.
    #[inline(always)]
    fn pack(&mut self, costs: &Costs, row: usize) {
        let known = std::mem::replace(&mut self.packed[row], self.taken.len());
        if known == self.taken.len() {
            return;
        }
        let packed = self.taken_costs.row_mut(row);
        if let Some(matrix) = costs.matrix() {
            let (whole, new) =
                (matrix.row(row), packed[known..].iter_mut().zip(&self.taken[known..]));
            new.for_each(|(cost, &(column, _))| *cost = whole[column]);
        }
        // The costs of columns that are not taken go to the spare place, which saves a branch.
        for &(column, cost) in costs.list(row).unwrap_or_default() {
            packed[self.numbers[column as usize]] = cost;
        }
    }

    /// Hands each column of the chain that ends at visit `last` to the row before it, and raises the
    /// prices of the settled columns so that the invariants hold again.
    #[inline(always)]
    fn augment(&mut self, mut last: usize, length: f32) {
        while last > 0 {
            // Finding the predecessor again here is cheaper than recording it in every scan.
            let held = self.visits[last].held;
            let mut best = (FORBIDDEN, 0);
            for (index, visit) in self.visits[..last].iter().enumerate() {
                let step = self.taken_costs.row(visit.row)[held] + self.prices[held];
                if step + visit.chain_cost < best.0 {
                    best = (step + visit.chain_cost, index);
                }
            }
            last = best.1;
            self.taken[held].1 = self.visits[last].row;
        }
        for visit in &self.visits[1..] {
            self.prices[visit.held] += length - visit.distance;
        }
    }
}

fn refill<V: Copy>(list: &mut Vec<V>, length: usize, value: V) {
    list.clear();
    list.resize(length, value);
}

/// Lowers each distance to `costs[i] + prices[i] + base`. Returns the least, and an index that has it.
#[inline(always)]
fn relax<S: Simd>(
    simd: S,
    base: f32,
    costs: &[f32],
    prices: &[f32],
    distances: &mut [f32],
) -> (f32, usize) {
    let mut least = Least::new(simd);
    let inputs = costs.as_chunks().0.iter().zip(prices.as_chunks().0);
    for ((costs, prices), distances) in inputs.zip(distances.as_chunks_mut().0) {
        let step = f32x16::load_array_ref(simd, costs) + f32x16::load_array_ref(simd, prices);
        let lowered = (step + base).min(f32x16::load_array_ref(simd, distances));
        lowered.store_array(distances);
        least.add(lowered);
    }
    least.finish()
}
