//! A*'s inner loop on a grid whose neighbours lie at fixed offsets.

use std::f32::consts::SQRT_2;

use defilade_grid::{Cell, Grid, Values, View};

use super::lists::{Lists, ROWS, whole_vectors};
use super::marks::{Marks, flip};
use super::targets::Targets;
use crate::cost::{self, LIMIT, Units};
use crate::queue::{Entry, Queue};
use crate::steps::Steps;

/// The numbers of the set bits of each byte, from the lowest, a byte for each.
const SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask: usize = 1;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    table
};

/// A terrain on a grid, as a mover one cell wide meets it away from seams, tolls and portals.
/// In its methods, `N` is the number of neighbours.
pub(super) struct Lattice<'a> {
    pub(super) grid: &'a Grid,
    pub(super) steps: Steps,
    pub(super) costs: &'a [f32],
    /// From an atlas, or else empty.
    pub(super) masks: &'a [u8],
    pub(super) views: &'a [View<'a>],
    pub(super) ceiling: f32,
    pub(super) least_cost: f32,
    pub(super) has_one_cost: bool,
}

/// The length of a step. Only the low three bits of `direction` count.
#[inline(always)]
pub(super) fn length<const N: usize>(direction: u8) -> f32 {
    if N == 8 && direction & 4 != 0 { SQRT_2 } else { 1.0 }
}

impl Lattice<'_> {
    /// Expands each entry in turn.
    #[inline(always)]
    pub(super) fn expand<const N: usize>(
        &self,
        batch: &[Entry],
        targets: &Targets,
        lists: &mut Lists,
        marks: &mut Marks,
        queue: &mut Queue,
    ) {
        let count = self.list_steps::<N>(batch, &marks.values, &mut lists.steps).min(ROWS);
        self.read_cells::<N>(batch, lists, count);
        self.price::<N>(lists, count);
        let count = lists.keep_better(count, 0, marks).min(ROWS);
        self.estimate::<N>(targets, lists, count);
        queue.extend(
            (0..count).map(|row| (flip(lists.marks[row]) + lists.estimates[row], lists.entry(row))),
        );
    }

    /// Lists the legal steps that would improve a cell if they were as cheap as can be.
    #[inline(always)]
    fn list_steps<const N: usize>(
        &self,
        batch: &[Entry],
        marks: &[i64],
        out: &mut [u8; ROWS + 8],
    ) -> usize {
        let (least, mut count) = (self.least_prices::<N>(), 0);
        for (place, from) in batch.iter().enumerate() {
            let (index, offsets) = (from.cell.index(), self.offsets::<N>(from.cell));
            let mut hopeful = 0;
            for direction in (0..N).rev() {
                let known = marks[index.wrapping_add_signed(offsets[direction])];
                hopeful = 2 * hopeful + u8::from(known < from.mark - least[direction / 4]);
            }
            let legal = self.masks.get(index).copied();
            hopeful &= legal.unwrap_or_else(|| self.steps.mask_of::<N>(self.costs, from.cell));
            let steps = SET_BITS[usize::from(hopeful)] + place as u64 * 0x0808_0808_0808_0808;
            out[count..count + 8].copy_from_slice(&steps.to_le_bytes());
            count += hopeful.count_ones() as usize;
        }
        count
    }

    /// Fills in where each step leads, the mark that it leaves, and what lies there.
    #[inline(always)]
    fn read_cells<const N: usize>(&self, batch: &[Entry], lists: &mut Lists, count: usize) {
        for row in 0..count {
            let step = usize::from(lists.steps[row]);
            let from = batch[step / 8];
            let offset = self.offsets::<N>(from.cell)[step % 8];
            lists.cells[row] = Cell::from_index(from.cell.index().wrapping_add_signed(offset));
            lists.marks[row] = from.mark;
            lists.grounds[row] = self.least_cost;
            lists.sums[row] = 0.0;
        }
        if !self.has_one_cost {
            let rows = lists.grounds.iter_mut().zip(&lists.cells[..count]);
            rows.for_each(|(ground, at)| *ground = self.costs[at.index()]);
        }
        for view in self.views {
            let (rows, scale) = (lists.sums.iter_mut().zip(&lists.cells[..count]), view.scale());
            match view.values() {
                Values::Fixed(raw) => {
                    rows.for_each(|(sum, at)| *sum += raw[at.index()] as f32 * scale)
                }
                Values::Float(raw) => rows.for_each(|(sum, at)| *sum += raw[at.index()] * scale),
            }
        }
    }

    /// Takes each step's price off its mark. A step over the ceiling is left with no mark.
    #[inline(always)]
    fn price<const N: usize>(&self, lists: &mut Lists, count: usize) {
        for row in whole_vectors(count) {
            let danger = cost::danger(lists.sums[row]);
            let price =
                cost::price(length::<N>(lists.steps[row]), lists.grounds[row] + danger, 0.0);
            let mark = lists.marks[row].wrapping_sub(price);
            lists.marks[row] = if danger <= self.ceiling { mark } else { 0 };
        }
    }

    /// Fills in the cost of going on to a goal over the cheapest open ground.
    #[inline(always)]
    fn estimate<const N: usize>(&self, targets: &Targets, lists: &mut Lists, count: usize) {
        if targets.has_portals() {
            return (0..count).for_each(|row| {
                lists.estimates[row] = targets.estimate(self.grid, lists.cells[row])
            });
        }
        let [straight, diagonal] = self.least_prices::<N>();
        let (is_flat, parity) = (self.is_flat(), self.first_shift());
        // Hexes are counted in half cells along their shifted lines, and then in lines.
        let place = |cell| {
            let [x, y] = self.steps.frame.column_row(cell).map(|number| number as u32);
            let [along, line] = if N == 6 && is_flat { [y, x] } else { [x, y] };
            [if N == 6 { along << 1 | (line ^ parity) & 1 } else { along }, line].map(|n| n as u16)
        };
        let period = |axis: usize, units: u32| {
            let side = [self.grid.width(), self.grid.height()][axis];
            if self.grid.wrap().axes()[axis] { (side * units) as u16 } else { u16::MAX }
        };
        let along = usize::from(is_flat);
        let periods = [period(along, if N == 6 { 2 } else { 1 }), period(1 - along, 1)];
        let aims = targets.aims();
        if aims.is_empty() {
            lists.estimates[..count].fill(0);
        }
        for (number, &goal) in aims.iter().enumerate() {
            let goal = place(goal);
            for row in whole_vectors(count) {
                let at = place(lists.cells[row]);
                let [x, y] = [0, 1].map(|axis| {
                    let gap = at[axis].abs_diff(goal[axis]);
                    Units::from(gap.min(periods[axis].wrapping_sub(gap)))
                });
                let walk = match N {
                    4 => (x + y).wrapping_mul(straight),
                    6 => y.max((x + y) >> 1).wrapping_mul(straight),
                    _ => (x.max(y).wrapping_mul(straight))
                        .wrapping_add(x.min(y) * (diagonal - straight)),
                };
                let others = if number == 0 { LIMIT } else { lists.estimates[row] };
                lists.estimates[row] = walk.saturating_sub(targets.saving).max(0).min(others);
            }
        }
    }

    /// Whether the cells are hexes in shifted columns.
    #[inline(always)]
    pub(super) fn is_flat(&self) -> bool {
        self.steps.kind.stagger().is_some_and(|stagger| !stagger.is_pointy())
    }

    /// 1 if the cells are hexes whose first line is shifted, or else 0.
    #[inline(always)]
    pub(super) fn first_shift(&self) -> u32 {
        self.steps
            .kind
            .stagger()
            .is_some_and(|stagger| stagger.is_shifted(self.grid.first()))
            .into()
    }

    /// Of a step in one of the first four directions, and in one of the rest.
    #[inline(always)]
    fn least_prices<const N: usize>(&self) -> [Units; 2] {
        [0, 4].map(|direction| cost::price(length::<N>(direction), self.least_cost, 0.0))
    }

    #[inline(always)]
    fn offsets<const N: usize>(&self, cell: Cell) -> &[isize; 8] {
        if N == 6 { self.steps.offsets(cell) } else { &self.steps.offsets[0] }
    }
}
