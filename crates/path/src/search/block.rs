//! Finding the cheapest way to every cell of one block at once, a row of cells to a vector.

use std::f32::consts::SQRT_2;

use defilade_grid::{Cell, Corners, Values};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::lattice::Lattice;

/// The columns and rows of a block.
pub(super) const SIZE: [usize; 2] = [8, 8];
const LANES: usize = SIZE[0];
const ROWS: usize = SIZE[1];

/// The price of a straight step over the cheapest ground is 2 to this power, so that rounding
/// leaves a route within 0.001% of the cheapest.
pub(super) const LEAST_BITS: u32 = 17;

/// The fuel at the start: the largest `i32` that is also an `f32`. Each step burns its price, so
/// more is better, 0 is a cell that has not been reached, and this is also the price of a wall.
pub(super) const FULL: i32 = i32::MAX - 127;

/// The fuel that a step burns, where `rate` is ground plus danger.
#[inline(always)]
pub(super) fn price(length: f32, rate: f32, least_cost: f32) -> i32 {
    (rate * factor(length, least_cost) + 0.5).min(FULL as f32) as i32
}

#[inline(always)]
fn factor(length: f32, least_cost: f32) -> f32 {
    length * (1 << LEAST_BITS) as f32 / least_cost
}

/// A value for each cell of a block.
pub(super) type Rows<S> = [i32x8<S>; ROWS];

/// A block of a lattice with `N` neighbours. Any part of it that is off the map is a wall.
pub(super) struct Block<'a, S: Simd, const N: usize> {
    simd: S,
    lattice: &'a Lattice<'a>,
    corner: [usize; 2],
    /// The slot that each row starts at.
    starts: [usize; ROWS],
}

/// What it costs to enter each cell.
struct Prices<S: Simd> {
    straight: Rows<S>,
    /// From above and from below, and in each from the left and from the right.
    diagonal: [[Rows<S>; 2]; 2],
}

/// What each lane has to its left, and to its right.
#[inline(always)]
fn beside<S: Simd>(row: i32x8<S>) -> [i32x8<S>; 2] {
    let zero = i32x8::splat(row.simd, 0);
    [zero.slide::<{ LANES - 1 }>(row), row.slide::<1>(zero)]
}

impl<'a, S: Simd, const N: usize> Block<'a, S, N> {
    #[inline(always)]
    pub(super) fn new(simd: S, lattice: &'a Lattice<'a>, corner: [usize; 2]) -> Self {
        let (frame, mut starts) = (lattice.steps.frame, [0; ROWS]);
        for (row, start) in starts.iter_mut().enumerate() {
            *start = frame.cell(corner[0], (corner[1] + row).min(frame.height())).index();
        }
        Self { simd, lattice, corner, starts }
    }

    #[inline(always)]
    pub(super) fn cell(&self, column: usize, row: usize) -> Cell {
        Cell::from_index(self.starts[row] + column)
    }

    /// Spreads `fuel` as far as it goes within the block. Gives the new fuel of each cell that
    /// gained any, and 0 for the rest.
    #[inline(always)]
    pub(super) fn settle(&self, fuel: &mut [i32]) -> Rows<S> {
        let zero = self.splat(0);
        let (mut rows, mut sides) = ([zero; ROWS], [zero; ROWS]);
        for row in 0..ROWS {
            rows[row] = i32x8::from_slice(self.simd, &fuel[self.starts[row]..][..LANES]);
            let [left, right] = beside(rows[row]);
            sides[row] = left.max(right);
        }
        let (before, prices) = (rows, self.prices());
        self.sweep::<false>(&prices, &mut rows, &mut sides);
        while self.sweep::<true>(&prices, &mut rows, &mut sides)
            && self.sweep::<false>(&prices, &mut rows, &mut sides)
        {}
        for row in 0..ROWS {
            rows[row].store_slice(&mut fuel[self.starts[row]..][..LANES]);
            rows[row] = rows[row].simd_gt(before[row]).select(rows[row], zero);
        }
        rows
    }

    /// Takes every step up or every step down, and one sideways. `sides` holds the better of each
    /// cell's neighbours in its row. Tells whether any cell gained.
    #[inline(always)]
    fn sweep<const UP: bool>(
        &self,
        prices: &Prices<S>,
        rows: &mut Rows<S>,
        sides: &mut Rows<S>,
    ) -> bool {
        let zero = self.splat(0);
        let (mut behind, mut diagonals, mut gains) = (zero, [zero; 2], zero);
        for number in 0..ROWS {
            let row = if UP { ROWS - 1 - number } else { number };
            let mut best = rows[row].max(sides[row].max(behind) - prices.straight[row]);
            if N > 4 && number > 0 {
                let [left, right] = &prices.diagonal[usize::from(UP)];
                best = best.max(diagonals[0] - left[row]).max(diagonals[1] - right[row]);
            }
            gains |= best ^ rows[row];
            (rows[row], behind, diagonals) = (best, best, beside(best));
            sides[row] = diagonals[0].max(diagonals[1]);
        }
        gains.simd_eq(zero).any_false()
    }

    #[inline(always)]
    fn prices(&self) -> Prices<S> {
        let (lattice, zero, full) = (self.lattice, self.splat(0), self.splat(FULL));
        let is_on_map = self.columns().simd_lt(lattice.steps.frame.width() as i32);
        let (mut straight, mut slanted, mut walls) = ([zero; ROWS], [zero; ROWS], [zero; ROWS]);
        let sums = self.sums();
        for row in 0..ROWS {
            let ground = f32x8::from_slice(self.simd, &lattice.costs[self.starts[row]..][..LANES]);
            let danger = sums[row].simd_gt(0.0).select(sums[row], f32x8::splat(self.simd, 0.0));
            let is_allowed = is_on_map & danger.simd_le(lattice.ceiling);
            let rate = is_allowed.select(ground + danger, f32x8::splat(self.simd, f32::INFINITY));
            straight[row] = self.price(1.0, rate);
            slanted[row] = if N == 8 { self.price(SQRT_2, rate) } else { straight[row] };
            walls[row] = ground.simd_lt(f32::INFINITY).select(zero, full);
        }
        let mut diagonal = [[slanted; 2]; 2];
        if N == 6 {
            self.bar_false_hexes(&mut diagonal);
        } else if N == 8 {
            match lattice.steps.corners {
                Corners::BothOpen => bar_corners::<S, true>(&walls, &mut diagonal),
                Corners::OneOpen => bar_corners::<S, false>(&walls, &mut diagonal),
                Corners::Ignore => {}
            }
        }
        Prices { straight, diagonal }
    }

    /// The sum of the views of danger in each cell.
    #[inline(always)]
    fn sums(&self) -> [f32x8<S>; ROWS] {
        let mut sums = [f32x8::splat(self.simd, 0.0); ROWS];
        for view in self.lattice.views {
            match view.values() {
                Values::Fixed(raw) => {
                    for (sum, &start) in sums.iter_mut().zip(&self.starts) {
                        let values = i32x8::from_slice(self.simd, &raw[start..][..LANES]);
                        *sum += values.to_float::<f32x8<S>>() * view.scale();
                    }
                }
                Values::Float(raw) => {
                    for (sum, &start) in sums.iter_mut().zip(&self.starts) {
                        *sum += f32x8::from_slice(self.simd, &raw[start..][..LANES]) * view.scale();
                    }
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn price(&self, length: f32, rate: f32x8<S>) -> i32x8<S> {
        (rate * factor(length, self.lattice.least_cost) + 0.5).min(FULL as f32).to_int()
    }

    /// A hex touches only two of the four cells that are diagonal to it in memory: those that
    /// its line is shifted toward.
    #[inline(always)]
    fn bar_false_hexes(&self, diagonal: &mut [[Rows<S>; 2]; 2]) {
        let is_flat = self.lattice.is_flat();
        for row in 0..ROWS {
            let line = if is_flat { self.columns() } else { self.row(row) };
            let shift = (line ^ self.lattice.first_shift() as i32) & 1;
            for (below, sides) in diagonal.iter_mut().enumerate() {
                for (right, prices) in sides.iter_mut().enumerate() {
                    let touches = shift.simd_eq(if is_flat { below } else { right } as i32);
                    prices[row] = touches.select(prices[row], self.splat(FULL));
                }
            }
        }
    }

    /// The fuel that each cell needs to reach the nearest of `goals` over the cheapest open ground.
    #[inline(always)]
    pub(super) fn needs(&self, goals: &[Cell]) -> Rows<S> {
        // The most cells counted along an axis, so that the price of both fits.
        const FAR: i32 = (1 << (30 - LEAST_BITS)) - 1;
        let lattice = self.lattice;
        let detour = price(SQRT_2, lattice.least_cost, lattice.least_cost) - (1 << LEAST_BITS);
        let mut needs = [self.splat(FULL); ROWS];
        for &goal in goals {
            let [column, row] = lattice.steps.frame.column_row(goal);
            let goal = self.place(self.splat(column as i32), self.splat(row as i32));
            for (row, need) in needs.iter_mut().enumerate() {
                let at = self.place(self.columns(), self.row(row));
                let x = (at[0] - goal[0]).abs().min(FAR);
                let y = (at[1] - goal[1]).abs().min(FAR);
                *need = need.min(match N {
                    4 => (x + y) << LEAST_BITS,
                    6 => y.max((x + y) >> 1) << LEAST_BITS,
                    _ => (x.max(y) << LEAST_BITS) + x.min(y) * detour,
                });
            }
        }
        needs
    }

    /// Hexes are counted in half cells along their shifted lines, and then in lines.
    #[inline(always)]
    fn place(&self, column: i32x8<S>, row: i32x8<S>) -> [i32x8<S>; 2] {
        if N != 6 {
            return [column, row];
        }
        let [along, line] = if self.lattice.is_flat() { [row, column] } else { [column, row] };
        [along + along + ((line ^ self.lattice.first_shift() as i32) & 1), line]
    }

    #[inline(always)]
    fn columns(&self) -> i32x8<S> {
        i32x8::simd_from(self.simd, [0, 1, 2, 3, 4, 5, 6, 7]) + self.corner[0] as i32
    }

    #[inline(always)]
    fn row(&self, row: usize) -> i32x8<S> {
        self.splat((self.corner[1] + row) as i32)
    }

    #[inline(always)]
    fn splat(&self, value: i32) -> i32x8<S> {
        i32x8::splat(self.simd, value)
    }
}

/// Bars each diagonal step that passes two walls, or one if both sides must be open.
#[inline(always)]
fn bar_corners<S: Simd, const BOTH_OPEN: bool>(walls: &Rows<S>, diagonal: &mut [[Rows<S>; 2]; 2]) {
    for row in 0..ROWS {
        let sides = beside(walls[row]);
        let ends = [walls[row.saturating_sub(1)], walls[(row + 1).min(ROWS - 1)]];
        for (prices, end) in diagonal.iter_mut().zip(ends) {
            for (prices, side) in prices.iter_mut().zip(sides) {
                prices[row] = prices[row].max(if BOTH_OPEN { end | side } else { end & side });
            }
        }
    }
}
