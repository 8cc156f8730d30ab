//! What each step inside a block costs, in the integers that block A* counts in.

use defilade_grid::{Frame, Grid, Kind, Values, View};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x8, i32x16};

use super::{FULL, Ground8x8, Side};
use crate::block::{
    BORDER_COLUMNS, Block, PAIRS, Pairs, SIZE, across, rows_of, stage, turned_over,
};
use crate::moves::Step;

/// Which pair of rows a step comes from: the one that it ends in, or the next towards the block's
/// middle, or the next away from it.
pub(super) const SAME: usize = 0;
pub(super) const INNER: usize = 1;
pub(super) const OUTER: usize = 2;

/// A value for each step into a block's cells: by the pair of rows that it ends in, the pair that
/// it comes from, and whether it comes from the left, the same column or the right.
type ByStep<V> = [[[V; 3]; 3]; PAIRS];

/// The price of each step: [`FULL`] if it is not legal.
pub(super) type Prices<S> = ByStep<i32x16<S>>;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Lanes([i32; 16]);

/// What stays the same from block to block in one search.
#[derive(Clone, Debug, Default)]
pub(super) struct Tariff {
    /// The units in a cost of 1.
    units_per_cost: f32,
    diagonal: f32,
    /// For each step, the bit that allows it in the step mask of the cell that it leaves, or 0.
    /// There is a table for blocks that start in an even line of hexes, and one for the rest.
    step_bits: Box<[ByStep<Lanes>; 2]>,
    /// The kind and the first position of the grid that those are for.
    lattice: Option<(Kind, [i32; 2])>,
    /// The axis along which the lines of hexes are counted.
    line_axis: Option<usize>,
}

impl Tariff {
    /// Makes a straight step at `rate` cost `straight` units.
    pub(super) fn set(&mut self, grid: &Grid, straight: i32, rate: f32) {
        (self.units_per_cost, self.diagonal) = (straight as f32 / rate, grid.step_length(4));
        let lattice = Some((grid.kind(), grid.first()));
        if std::mem::replace(&mut self.lattice, lattice) == lattice {
            return;
        }
        self.line_axis = grid.kind().stagger().map(|stagger| usize::from(stagger.is_pointy()));
        for (line, table) in (0..).zip(&mut *self.step_bits) {
            let corner = grid.first().map(|first| first + line);
            for (pair, from, column) in (0..PAIRS * 9).map(|n| (n / 9, n / 3 % 3, n % 3)) {
                table[pair][from][column].0 = std::array::from_fn(|lane| {
                    let outward = if lane < SIZE { -1 } else { 1 };
                    let by = [1 - column as i32, [0, outward, -outward][from]];
                    let x = (lane % SIZE) as i32 - by[0];
                    let y = rows_of(pair)[lane / SIZE] as i32 - by[1];
                    let directions = grid.directions([corner[0] + x, corner[1] + y]);
                    let direction = directions.iter().position(|&it| it == by);
                    direction.filter(|_| (0..SIZE as i32).contains(&x)).map_or(0, |it| 1 << it)
                });
            }
        }
    }

    /// The price of one move, rounded as the vectors round it.
    #[inline(always)]
    pub(super) fn price(&self, step: Step, danger: f32) -> i32 {
        let walk = (step.ground + danger) * (step.length * self.units_per_cost);
        (walk + step.toll * self.units_per_cost + 0.5).clamp(1.0, FULL as f32) as i32
    }

    /// Prices the steps of a block, given the [`sums`] of danger in its cells.
    ///
    /// A step is priced by the cell that the mover enters. The backward search takes each step
    /// against the mover's direction, so there that is the cell which the search comes from. It
    /// can use the same masks, as a step between two open cells with no toll is legal both ways
    /// or neither.
    #[inline(always)]
    pub(super) fn write_prices<S: Simd>(
        &self,
        (block, side): (&Block, Side),
        ground: &Ground8x8,
        (sums, ceiling): (&[f32x16<S>; PAIRS], f32),
        prices: &mut Prices<S>,
    ) {
        let simd = sums[0].simd;
        let masks = &ground.masks(simd);
        let table = &self.step_bits[self.line_axis.map_or(0, |axis| block.corner[axis] % 2)];
        let factors = [self.units_per_cost, self.diagonal * self.units_per_cost];
        let is_dangerous = (sums[0].simd_gt(0.0) | sums[1].simd_gt(0.0))
            | (sums[2].simd_gt(0.0) | sums[3].simd_gt(0.0));
        // Most blocks are safe and of one cost. Their steps are priced the same both ways.
        if let Some(cost) = ground.one_cost.filter(|_| !is_dangerous.any_true()) {
            let rate = f32x16::splat(simd, cost);
            let (straight, diagonal) = (price(rate, factors[0]), price(rate, factors[1]));
            return write::<S, false>(table, masks, [&[straight; _], &[diagonal; _]], prices);
        }
        let (mut straight, mut diagonal) = (*masks, *masks);
        for pair in 0..PAIRS {
            let rate = rate(ground.costs(simd, pair), sums[pair], ceiling);
            (straight[pair], diagonal[pair]) = (price(rate, factors[0]), price(rate, factors[1]));
        }
        match side {
            Side::Forward => write::<S, false>(table, masks, [&straight, &diagonal], prices),
            Side::Backward => write::<S, true>(table, masks, [&straight, &diagonal], prices),
        }
    }
}

#[inline(always)]
fn write<S: Simd, const BACKWARD: bool>(
    step_bits: &ByStep<Lanes>,
    masks: &Pairs<S>,
    by_length: [&Pairs<S>; 2],
    prices: &mut Prices<S>,
) {
    // The compiler must see each step's numbers as constants, or it will not unroll this.
    macro_rules! steps {
        ($($pair:literal $from:ident),*) => {$(
            stage(masks[0].simd, #[inline(always)] || {
                steps!($pair, $from, 0);
                steps!($pair, $from, 1);
                steps!($pair, $from, 2);
            });
        )*};
        ($pair:literal, $from:ident, $column:literal) => {
            if $from != SAME || $column != 1 {
                let (simd, length) = (masks[0].simd, usize::from($from != SAME && $column != 1));
                let bit = i32x16::load_array_ref(simd, &step_bits[$pair][$from][$column].0);
                let price = match BACKWARD {
                    true => source(by_length[length], $pair, $from, $column),
                    false => by_length[length][$pair],
                };
                let is_barred = (source(masks, $pair, $from, $column) & bit).simd_eq(0);
                prices[$pair][$from][$column] = is_barred.select(i32x16::splat(simd, FULL), price);
            }
        };
    }
    steps!(0 SAME, 0 INNER, 0 OUTER, 1 SAME, 1 INNER, 1 OUTER);
    steps!(2 SAME, 2 INNER, 2 OUTER, 3 SAME, 3 INNER);
}

/// The values of the cells that some steps come from.
#[inline(always)]
fn source<S: Simd>(pairs: &Pairs<S>, pair: usize, from: usize, column: usize) -> i32x16<S> {
    across(match from {
        SAME => pairs[pair],
        INNER if pair == 0 => turned_over(pairs[0]),
        INNER => pairs[pair - 1],
        _ => pairs[pair + 1],
    })[column]
}

#[inline(always)]
fn price<S: Simd>(rate: f32x16<S>, factor: f32) -> i32x16<S> {
    // Floats that are not negative sort as their bits do, and integers are quicker to compare.
    let bits = (rate * factor + 0.5).bitcast::<i32x16<S>>().min((FULL as f32).to_bits() as i32);
    bits.bitcast::<f32x16<S>>().to_int::<i32x16<S>>().max(1)
}

/// Ground plus danger in each cell: infinite where the danger is above the ceiling.
#[inline(always)]
fn rate<S: Simd>(costs: f32x16<S>, sums: f32x16<S>, ceiling: f32) -> f32x16<S> {
    let danger = sums.simd_gt(0.0).select(sums, f32x16::splat(sums.simd, 0.0));
    danger.simd_le(ceiling).select(costs + danger, f32x16::splat(sums.simd, f32::INFINITY))
}

/// The sum of the views in each cell of a block.
#[inline(always)]
pub(super) fn sums<S: Simd>(simd: S, block: &Block, views: &[View<'_>]) -> [f32x16<S>; PAIRS] {
    let mut sums = [f32x16::splat(simd, 0.0); PAIRS];
    for view in views {
        let raw = match view.values() {
            Values::Fixed(raw) => block.load(simd, raw),
            Values::Float(raw) => block.load(simd, bytemuck::cast_slice(raw)),
        };
        for (sum, raw) in sums.iter_mut().zip(raw) {
            let values: f32x16<S> = match view.values() {
                Values::Fixed(_) => raw.to_float(),
                Values::Float(_) => raw.bitcast(),
            };
            *sum += values * view.scale();
        }
    }
    sums
}

/// Bars the steps into cells that are off the map or cost infinitely much, where the masks do not.
///
/// Past the map's right edge, a row runs on in memory into the next, whose cells belong to another
/// block. And a step over a seam would end in the padding.
#[inline(always)]
pub(super) fn bar_walls<S: Simd>(
    block: &Block,
    frame: Frame,
    ground: &Ground8x8,
    prices: &mut Prices<S>,
) {
    let [left, top] = block.corner;
    if ground.masks_bar_walls && left + SIZE <= frame.width() && top + SIZE <= frame.height() {
        return;
    }
    let simd = prices[0][0][0].simd;
    let columns = i32x16::simd_from(simd, BORDER_COLUMNS[0]) + left as i32;
    for (pair, prices) in prices.iter_mut().enumerate() {
        let [upper, lower] = rows_of(pair).map(|row| (top + row) as i32);
        let rows = i32x8::splat(simd, upper).combine(i32x8::splat(simd, lower));
        let is_open = columns.simd_lt(frame.width() as i32)
            & rows.simd_lt(frame.height() as i32)
            & ground.costs(simd, pair).simd_lt(f32::INFINITY);
        for price in prices.as_flattened_mut() {
            *price = is_open.select(*price, i32x16::splat(simd, FULL));
        }
    }
}
