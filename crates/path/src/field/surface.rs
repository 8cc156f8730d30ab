//! A field's own copy of what each cell costs to enter.

use std::f32::consts::SQRT_2;
use std::hint::select_unpredictable;

use defilade_grid::{Cell, Mix, Run, Topology};

use super::{BLOCKED, CEILING, NO_WAY};
use crate::Ground;
use crate::components::brushes;
use crate::cost::{self, Units};
use crate::moves::Moves;
use crate::steps::{Steps, bits, legal_steps};

/// A rate that is past counting, yet no wall.
const DEAREST: f32 = 1e30;

/// Most cells of a grid are plain: their moves are fixed offsets, priced from `rates` alone. The
/// rest are linked, and go through [`Moves`]: those on a seam, those with a toll or portal, and
/// every node of a graph.
#[derive(Clone, Debug, Default)]
pub(super) struct Surface {
    pub(super) steps: Option<Steps>,
    /// Ground plus danger in each slot. Infinite where the mover cannot stand.
    pub(super) rates: Vec<f32>,
    /// Empty if every cell is plain. A cell stays linked when its link goes, which does no harm.
    linked: Vec<bool>,
    /// Whether a step may depend on a cell that is nowhere near it.
    pub(super) brushes: bool,
}

impl Surface {
    pub(super) fn read<G: Ground>(&mut self, moves: &Moves<'_, G>, danger: &Mix<'_>) {
        let topology = moves.topology();
        let slots = topology.frame().slots();
        self.steps = Steps::inside_seams(topology);
        self.brushes = brushes(topology);
        self.rates.clear();
        self.rates.resize(slots, f32::INFINITY);
        topology.runs(|run| write_rates(moves, danger, run, &mut self.rates[run.range()]));

        self.linked.clear();
        let Some(grid) = topology.as_grid() else { return self.linked.resize(slots, true) };
        let (frame, [wraps_x, wraps_y]) = (grid.frame(), grid.wrap().axes());
        let (right, bottom) = (frame.width() - 1, frame.height() - 1);
        let sides = (0..=bottom).filter(|_| wraps_x).flat_map(|y| [[0, y], [right, y]]);
        let ends = (0..=right).filter(|_| wraps_y).flat_map(|x| [[x, 0], [x, bottom]]);
        sides.chain(ends).for_each(|[x, y]| self.link(frame.cell(x, y)));
        if let Some(terrain) = moves.links {
            for (from, to, _) in terrain.tolls().chain(terrain.portals()) {
                for end in [from, to] {
                    moves.positions_over(end, |cell| self.link(cell));
                }
            }
        }
    }

    /// Marks `cell` as linked if a toll or portal now starts or ends there.
    pub(super) fn look_for_links<G: Ground>(&mut self, moves: &Moves<'_, G>, cell: Cell) {
        let Some(terrain) = moves.links.filter(|_| !self.is_linked(cell)) else { return };
        let mut found = terrain.portals_out(cell).chain(terrain.portals_in(cell)).next().is_some();
        let look = |other, _| found |= moves.toll(cell, other) + moves.toll(other, cell) > 0.0;
        moves.topology().steps_out(cell, |_| true, look);
        if found {
            self.link(cell);
        }
    }

    pub(super) fn has_links(&self) -> bool {
        !self.linked.is_empty()
    }

    #[inline(always)]
    pub(super) fn is_linked(&self, cell: Cell) -> bool {
        self.linked.get(cell.index()) == Some(&true)
    }

    /// The steps of a plain cell.
    #[inline(always)]
    pub(super) fn steps_at(&self, cell: Cell) -> Option<&Steps> {
        self.steps.as_ref().filter(|_| !self.is_linked(cell))
    }

    /// The first of the best steps out of a plain cell, and the total that it gives, which is
    /// [`Units::MAX`] if none leads anywhere. It has no branch on what it reads, so that the cache
    /// misses of one mover overlap with those of the next.
    #[inline]
    pub(super) fn best_plain_step(
        &self,
        steps: &Steps,
        totals: &[Units],
        from: Cell,
    ) -> (Cell, Units) {
        let (offsets, rates) = (steps.offsets(from), &self.rates[..totals.len()]);
        let (mut best, mut open) = ((from.index(), Units::MAX), 0xf0);
        let mut consider = |direction: usize, length, is_legal: bool| {
            let to = from.index().wrapping_add_signed(offsets[direction]);
            let total = totals[to] + cost::price(length, rates[to], 0.0);
            let is_open = totals[to] != BLOCKED;
            let is_better = is_legal & is_open & (totals[to] != NO_WAY) & (total < best.1);
            best = select_unpredictable(is_better, (to, total), best);
            is_open
        };
        for side in 0..4 {
            open |= u8::from(consider(side, 1.0, true)) << side;
        }
        if steps.count == 8 {
            let legal = legal_steps(open, steps.corners);
            (4..8).for_each(|diagonal| _ = consider(diagonal, SQRT_2, legal >> diagonal & 1 == 1));
        } else if steps.count == 6 {
            (4..6).for_each(|side| _ = consider(side, 1.0, true));
        }
        (Cell::from_index(best.0), best.1)
    }

    /// Visits the total at the far end, and the price, of each step downhill from a plain cell.
    /// Inside a wiped area there are none, so no price is worked out before it is needed.
    #[inline(always)]
    pub(super) fn downhill(
        &self,
        steps: &Steps,
        totals: &[Units],
        from: Cell,
        mut visit: impl FnMut(Units, Units),
    ) {
        let (offsets, total) = (steps.offsets(from), totals[from.index()]);
        let mut lower =
            neighbors_where(steps, totals, from, |_, there| (BLOCKED < there) & (there < total));
        if steps.count == 8 && lower > 0x0f {
            lower &= steps.mask(&self.rates, from);
        }
        for direction in bits(lower) {
            let to = from.index().wrapping_add_signed(offsets[direction]);
            let length = if steps.count == 8 && direction >= 4 { SQRT_2 } else { 1.0 };
            visit(totals[to], cost::price(length, self.rates[to], 0.0));
        }
    }

    /// Visits each cell whose total a move to `to`, at `total`, may have accounted for.
    #[inline(always)]
    pub(super) fn uphill<G: Ground>(
        &self,
        moves: &Moves<'_, G>,
        totals: &[Units],
        to: Cell,
        total: Units,
        mut visit: impl FnMut(Cell),
    ) {
        let leans =
            |price: Units, there| ((total + price).min(CEILING) <= there) & (there != NO_WAY);
        let Some(steps) = self.steps_at(to) else {
            return self.around(moves, to, |from| {
                if leans(1, totals[from.index()]) {
                    visit(from);
                }
            });
        };
        let straight = cost::price(1.0, self.rates[to.index()], 0.0);
        let others = if steps.count == 8 {
            cost::price(SQRT_2, self.rates[to.index()], 0.0)
        } else {
            straight
        };
        let leaning = neighbors_where(steps, totals, to, |direction, there| {
            leans(if direction < 4 { straight } else { others }, there)
        });
        for direction in bits(leaning) {
            visit(Cell::from_index(to.index().wrapping_add_signed(steps.offsets(to)[direction])));
        }
    }

    /// Visits every slot from which a move could lead to `to`, whatever the walls.
    #[inline(always)]
    pub(super) fn around<G: Ground>(
        &self,
        moves: &Moves<'_, G>,
        to: Cell,
        mut visit: impl FnMut(Cell),
    ) {
        if let Some(steps) = self.steps_at(to) {
            for &offset in &steps.offsets(to)[..steps.count] {
                visit(Cell::from_index(to.index().wrapping_add_signed(offset)));
            }
            return;
        }
        moves.topology().steps_in(to, |_| true, |from, _| visit(from));
        if let Some(terrain) = moves.links {
            terrain.portals_in(to).for_each(|(from, _)| visit(from));
        }
    }

    fn link(&mut self, cell: Cell) {
        self.linked.resize(self.rates.len(), false);
        self.linked[cell.index()] = true;
    }
}

/// A bit for each direction whose number and total pass a test.
#[inline(always)]
fn neighbors_where(
    steps: &Steps,
    totals: &[Units],
    cell: Cell,
    test: impl Fn(usize, Units) -> bool,
) -> u8 {
    let offsets = steps.offsets(cell);
    let bit = |mask: u8, direction: usize| {
        let total = totals[cell.index().wrapping_add_signed(offsets[direction])];
        mask | u8::from(test(direction, total)) << direction
    };
    let sides = (0..4).fold(0, bit);
    match steps.count {
        4 => sides,
        6 => (4..6).fold(sides, bit),
        _ => (4..8).fold(sides, bit),
    }
}

/// Writes the rate of each cell of a run.
pub(super) fn write_rates<G: Ground>(
    moves: &Moves<'_, G>,
    danger: &Mix<'_>,
    run: Run,
    out: &mut [f32],
) {
    let rate = |ground: f32, sum: f32| {
        let danger = cost::danger(sum);
        ground + if danger < DEAREST { danger } else { DEAREST }
    };
    danger.write(run, out);
    match moves.ground.as_terrain().filter(|_| moves.mover.width() == 1) {
        Some(terrain) => {
            let costs = &terrain.costs(moves.mover.class())[run.range()];
            out.iter_mut().zip(costs).for_each(|(out, &ground)| *out = rate(ground, *out));
        }
        None => out.iter_mut().zip(run.cells()).for_each(|(out, cell)| {
            // A patch of danger may cover cells that are off the map.
            let is_on_map = moves.topology().as_grid().is_none_or(|grid| grid.contains(cell));
            *out = if is_on_map { rate(moves.cost(cell), *out) } else { f32::INFINITY };
        }),
    }
}
