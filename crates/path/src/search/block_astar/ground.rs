//! The costs and the step masks of one block.

use defilade_grid::{Cell, Grid, Kind};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, i32x16, u8x16, u64x2};

use crate::block::{Block, PAIRS, Pairs, SIZE, rows_of};
use crate::moves::StepTable;
use crate::steps::{bits, legal_steps};

/// A block's part of a step table.
pub(in crate::search) struct Ground8x8 {
    costs: [[f32; SIZE]; SIZE],
    /// The cost of every open cell, if they all have the same. `costs` is then not filled in.
    pub(super) one_cost: Option<f32>,
    masks: [u64; SIZE],
    /// Whether the masks have no step into a wall.
    pub(super) masks_bar_walls: bool,
    /// For each row, a bit for each cell with a toll or portal.
    pub(super) links: [u8; SIZE],
}

impl Ground8x8 {
    /// Linked cells get no steps, since the vectors know nothing of their tolls.
    #[inline(always)]
    pub(in crate::search) fn read(table: StepTable<'_>, block: &Block) -> Self {
        let mut ground = Self {
            costs: [[0.0; SIZE]; SIZE],
            one_cost: table.one_cost,
            masks: [0; SIZE],
            masks_bar_walls: true,
            links: [0; SIZE],
        };
        for (masks, row) in ground.masks.iter_mut().zip(block.rows(table.masks)) {
            *masks = row.try_into().map_or(0, u64::from_le_bytes);
        }
        // The masks keep every step out of the walls, so ground of one cost need not be read.
        if table.one_cost.is_none() {
            for (costs, row) in ground.costs.iter_mut().zip(block.rows(table.costs)) {
                costs.copy_from_slice(row);
            }
        }
        if !table.link_bits.is_empty() {
            for (row, &start) in block.starts.iter().enumerate() {
                let bytes = [table.link_bits[start / 8], table.link_bits[start / 8 + 1]];
                ground.links[row] = (u16::from_le_bytes(bytes) >> (start % 8)) as u8;
                bits(ground.links[row])
                    .for_each(|column| ground.masks[row] &= !(0xff << (8 * column)));
            }
        }
        ground
    }

    /// For ground that has no step table. Its masks keep only to the rule for corners.
    #[inline(always)]
    pub(in crate::search) fn ask(grid: &Grid, block: &Block, cost: impl Fn(Cell) -> f32) -> Self {
        const EACH_BYTE: u64 = u64::from_le_bytes([1; SIZE]);
        let mut ground = Self {
            costs: [[f32::INFINITY; SIZE]; SIZE],
            one_cost: None,
            masks: [u64::MAX; SIZE],
            masks_bar_walls: false,
            links: [0; SIZE],
        };
        // A byte for each cell, 1 if it is open, with a row of walls above and below.
        let mut open = [0; SIZE + 2];
        for (row, costs) in ground.costs.iter_mut().enumerate() {
            for (column, own) in costs.iter_mut().enumerate() {
                let cell = block.cell(column, row);
                let is_in_row = block.corner[0] + column < grid.width() as usize;
                if is_in_row && grid.contains(cell) {
                    *own = cost(cell);
                    open[row + 1] |= u64::from(own.is_finite()) << (8 * column);
                }
            }
        }
        if grid.kind() == Kind::Square8 {
            for (masks, rows) in ground.masks.iter_mut().zip(open.windows(3)) {
                let sides = rows[1] >> 8 | rows[2] << 1 | rows[1] << (8 + 2) | rows[0] << 3;
                let bytes = (sides | (0xf0 * EACH_BYTE)).to_le_bytes();
                *masks = u64::from_le_bytes(bytes.map(|open| legal_steps(open, grid.corners())));
            }
        }
        ground
    }

    #[inline(always)]
    pub(super) fn costs<S: Simd>(&self, simd: S, pair: usize) -> f32x16<S> {
        if let Some(cost) = self.one_cost {
            return f32x16::splat(simd, cost);
        }
        let [upper, lower] = rows_of(pair);
        f32x8::load_array_ref(simd, &self.costs[upper])
            .combine(f32x8::load_array_ref(simd, &self.costs[lower]))
    }

    /// The step masks.
    #[inline(always)]
    pub(super) fn masks<S: Simd>(&self, simd: S) -> Pairs<S> {
        let mut pairs = [i32x16::splat(simd, 0); PAIRS];
        for (pair, masks) in pairs.iter_mut().enumerate() {
            let [upper, lower] = rows_of(pair);
            let bytes = u64x2::simd_from(simd, [self.masks[upper], self.masks[lower]]);
            let (upper, lower) = bytes.bitcast::<u8x16<S>>().widen();
            let (upper, lower) = upper.combine(lower).widen();
            *masks = upper.combine(lower).bitcast();
        }
        pairs
    }
}
