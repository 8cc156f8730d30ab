//! Pulling a route into straight lines.

use defilade_grid::{Cell, Grid, Hex, Stagger, Topology};

use super::trace::Leg;
use crate::Ground;
use crate::moves::Moves;
use crate::route::Totals;

/// What rounding may add to a line that lies exactly along the steps that it replaces.
const ROUNDING: f64 = 1e-7;

/// Replaces runs of legs by single lines, wherever that costs no more.
pub(super) fn smooth<G: Ground>(lines: &Lines<'_, G>, start: Cell, legs: &mut Vec<Leg>) {
    let (mut from, mut next, mut kept) = (start, 0, 0);
    while next < legs.len() {
        let (mut line, mut replaced) = (legs[next], 1);
        // The stride doubles while lines hold and then halves, so a long line takes few tries.
        let (mut stride, mut is_growing) = (1, true);
        while stride > 0 {
            let longer = legs.get(next + replaced..next + replaced + stride).and_then(|more| {
                let allowed =
                    more.iter().fold(line.totals.cost(), |sum, leg| sum + leg.totals.cost());
                let to = more[stride - 1].to;
                let totals = lines.price(from, to)?;
                (totals.cost() <= allowed * (1.0 + ROUNDING)).then_some(Leg { to, totals })
            });
            if let Some(longer) = longer {
                (line, replaced) = (longer, replaced + stride);
            }
            is_growing &= longer.is_some();
            stride = if is_growing { stride * 2 } else { stride / 2 };
        }
        legs[kept] = line;
        (from, next, kept) = (line.to, next + replaced, kept + 1);
    }
    legs.truncate(kept);
}

/// Prices straight lines between the centres of cells.
pub(super) struct Lines<'a, G: Ground> {
    pub(super) moves: &'a Moves<'a, G>,
    pub(super) grid: &'a Grid,
    pub(super) ceiling: f32,
}

/// Columns and rows on squares, and axial coordinates on hexes.
type Vector = [i64; 2];

const SQUARE_SIDES: [Vector; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const HEX_SIDES: [Vector; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];

impl<G: Ground> Lines<'_, G> {
    /// The totals along a line, or `None` if something is in its way.
    ///
    /// It walks the cells that the line passes through. The line leaves each by the side that it
    /// meets first, and that is worked out in whole numbers, so grazing a corner is no accident.
    fn price(&self, from: Cell, to: Cell) -> Option<Totals> {
        let start = self.grid.position(from);
        let origin = self.vector(start);
        let end = self.vector(self.grid.nearest_image(start, self.grid.position(to)));
        let line = [end[0] - origin[0], end[1] - origin[1]];
        let sides: &[Vector] = if self.stagger().is_some() { &HEX_SIDES } else { &SQUARE_SIDES };

        let (mut at, mut entered) = ([0, 0], 0.0);
        let (mut rates, mut sums) = (self.rates(to)?, [0.0; 2]);
        while at != line {
            // The share of the line that is behind when it meets a side, as a fraction.
            let exits = sides.iter().filter(|&&side| self.dot(line, side) > 0).map(|&side| {
                (self.dot(at, side) + 1, self.dot(line, side), [at[0] + side[0], at[1] + side[1]])
            });
            let first = exits.clone().min_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1)))?;
            let left = first.0 as f64 / first.1 as f64;
            sums = [0, 1].map(|part| sums[part] + (left - entered) * rates[part]);

            // At a corner, go on into the cell that lies most ahead; along an edge, the dearer.
            let mut next: Option<((i64, f64), Vector, [f64; 2])> = None;
            for (_, ahead, beyond) in exits.filter(|exit| exit.0 * first.1 == first.0 * exit.1) {
                let cell = self.cell([origin[0] + beyond[0], origin[1] + beyond[1]])?;
                let rates = self.rates(cell).filter(|_| !self.has_toll_into(cell))?;
                let rank = (ahead, rates[0] + rates[1]);
                if next.is_none_or(|(best, ..)| rank > best) {
                    next = Some((rank, beyond, rates));
                }
            }
            (_, at, rates) = next?;
            entered = left;
        }
        let length = (self.dot(line, line) as f64 / 2.0).sqrt();
        let [walking, danger] =
            [0, 1].map(|part| (sums[part] + (1.0 - entered) * rates[part]) * length);
        Some(Totals { length, walking, danger })
    }

    /// Whether any step into a cell has a toll or is barred. Lines keep out of such cells.
    fn has_toll_into(&self, cell: Cell) -> bool {
        let mut has_toll = false;
        if self.moves.links.is_some() {
            let note = |from, _| has_toll |= self.moves.toll(from, cell) > 0.0;
            self.grid.steps_in(cell, |_| true, note);
        }
        has_toll
    }

    /// The ground and the danger of a cell that may be entered.
    fn rates(&self, cell: Cell) -> Option<[f64; 2]> {
        let (ground, danger) = (self.moves.cost(cell), self.moves.danger(cell));
        (ground.is_finite() && danger <= self.ceiling).then(|| [ground, danger].map(f64::from))
    }

    /// Twice the dot product, where neighbouring centres are 1 apart.
    fn dot(&self, a: Vector, b: Vector) -> i64 {
        let skew = if self.stagger().is_some() { a[0] * b[1] + a[1] * b[0] } else { 0 };
        2 * (a[0] * b[0] + a[1] * b[1]) + skew
    }

    fn stagger(&self) -> Option<Stagger> {
        self.grid.kind().stagger()
    }

    fn vector(&self, at: [i32; 2]) -> Vector {
        let axial = |hex: Hex| [hex.q, hex.r];
        self.stagger().map_or(at, |stagger| axial(stagger.hex(at))).map(i64::from)
    }

    fn cell(&self, vector: Vector) -> Option<Cell> {
        let [x, y] = vector.map(|number| number as i32);
        self.grid
            .wrapped_cell(self.stagger().map_or([x, y], |stagger| stagger.position(Hex::new(x, y))))
    }
}
