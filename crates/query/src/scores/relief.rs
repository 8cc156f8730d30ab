//! The lie of the scores: their peaks and slopes.

use std::cmp::Reverse;

use defilade_grid::{Cell, Topology};

use super::rank::rank;
use super::{Scores, Spot, spot};
use crate::sheet::{Seat, Sheet};

impl<T: Topology> Scores<'_, T> {
    /// The local peaks, the best first: cells with no higher one a step away, within the area.
    ///
    /// A level stretch counts once, by the cell that wins its tie, and only if nothing next to it
    /// is higher. So an area that is level all over has one peak.
    pub fn peaks(&mut self) -> impl Iterator<Item = Spot<T::Pos>> {
        let (topology, sheet, ranking) = self.parts();
        ranking.clear(sheet);
        let mut neighbors = Neighbors::default();
        for start in sheet.seats() {
            if ranking.is_marked(start)
                || (topology.as_grid().is_some() && is_on_slope(sheet, start))
            {
                continue;
            }
            ranking.mark(start);
            ranking.seats.push(start);
            let level = sheet.scores[start];
            let (mut visited, mut is_peak) = (0, true);
            while let Some(&seat) = ranking.seats.get(visited) {
                visited += 1;
                neighbors.visit(topology, sheet, sheet.cell(seat), |next| {
                    is_peak &= sheet.scores[next] <= level;
                    if sheet.scores[next] == level && !ranking.is_marked(next) {
                        ranking.mark(next);
                        ranking.seats.push(next);
                    }
                });
            }
            let stretch = ranking.seats.drain(..).filter(|_| is_peak);
            let first = stretch.map(|seat| rank(topology, sheet, seat)).min();
            ranking.waiting.extend(first.map(Reverse));
        }
        std::iter::from_fn(move || Some(spot(topology, sheet, ranking.pop(topology, sheet)?)))
    }

    /// The way uphill at a position, as the gain in score for each world unit along x and y, or
    /// `None` if it has no score.
    ///
    /// It is the slope that best fits the cells a step away that have scores, so a disc of radius
    /// 1.5 is area enough on a grid. Across a corridor, where nothing is known, it is level.
    pub fn gradient(&self, at: T::Pos) -> Option<[f32; 2]> {
        let (topology, sheet) = (self.topology, self.sheet());
        let cell = topology.cell(at)?;
        let here = f64::from(sheet.scores[sheet.seat(cell)?]);
        let [mut xx, mut xy, mut yy, mut x_rise, mut y_rise] = [0.0; 5];
        Neighbors::default().visit(topology, sheet, cell, |next| {
            let [x, y] = offset(topology, cell, sheet.cell(next));
            let rise = f64::from(sheet.scores[next]) - here;
            (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
            (x_rise, y_rise) = (x_rise + x * rise, y_rise + y * rise);
        });
        let (determinant, trace) = (xx * yy - xy * xy, xx + yy);
        let slope = if determinant > 1e-6 * trace * trace {
            [yy * x_rise - xy * y_rise, xx * y_rise - xy * x_rise].map(|part| part / determinant)
        } else {
            [x_rise, y_rise].map(|rise| if trace > 0.0 { rise / trace } else { 0.0 })
        };
        Some(slope.map(|part| part as f32))
    }
}

/// A quick test that rules out most cells of a grid: whether the next in its block is higher.
fn is_on_slope(sheet: &Sheet, seat: Seat) -> bool {
    let index = sheet.cell(seat).index();
    let beside = [index.wrapping_sub(1), index + 1].map(Cell::from_index).into_iter();
    let mut beside = beside.filter_map(|cell| sheet.seat_in(seat.block(), cell));
    beside.any(|other| sheet.scores[other] > sheet.scores[seat])
}

/// The world vector from one cell to another, the short way round.
fn offset(topology: &impl Topology, from: Cell, to: Cell) -> [f64; 2] {
    let end = match topology.as_grid() {
        Some(grid) => grid.center_of(grid.nearest_image(grid.position(from), grid.position(to))),
        None => topology.center(to),
    };
    let start = topology.center(from);
    [0, 1].map(|axis| f64::from(end[axis]) - f64::from(start[axis]))
}

/// Finds the seats a step away. Each step tends to land in the block where it last did.
#[derive(Default)]
struct Neighbors {
    last_blocks: [usize; 8],
}

impl Neighbors {
    fn visit(
        &mut self,
        topology: &impl Topology,
        sheet: &Sheet,
        from: Cell,
        mut visit: impl FnMut(Seat),
    ) {
        let mut step = 0;
        let mut arrive = |cell, _| {
            let last = &mut self.last_blocks[step % 8];
            step += 1;
            if let Some(seat) = sheet.seat_in(*last, cell).or_else(|| sheet.seat(cell)) {
                *last = seat.block();
                visit(seat);
            }
        };
        topology.steps_out(from, |_| true, &mut arrive);
        // On a graph, a link may lead only inward.
        if topology.as_grid().is_none() {
            topology.steps_in(from, |_| true, &mut arrive);
        }
    }
}
