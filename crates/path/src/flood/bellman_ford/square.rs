//! The square round a start: how it is copied from the map, and back into a footprint.

use std::ops::Range;

use defilade_grid::{Footprint, Frame, Strip, Topology, Window};
use fearless_simd::prelude::*;

use crate::flood::GridWalk;

/// The steps into a cell as columns and rows, in the order of each vector's prices.
pub(super) const STEPS: [[i32; 2]; 8] =
    [[1, 1], [0, 1], [-1, 1], [1, 0], [-1, 0], [1, -1], [0, -1], [-1, -1]];

/// The most lanes in any vector.
const MAX_LANES: usize = 64;

/// One try at a walk, in a square of one size.
#[derive(Clone, Copy)]
pub(super) struct Square<'a> {
    pub(super) walk: &'a GridWalk<'a>,
    window: &'a Window,
    pub(super) radius: usize,
    pub(super) side: usize,
    /// The number of cells, rounded up to whole vectors.
    pub(super) area: usize,
    /// How many slots lie before the first cell and after the last, for neighbours to be read from.
    pub(super) margin: usize,
    /// How many integer units make a cost of 1. It is a power of two, so scaling is exact.
    pub(super) scale: f32,
    /// The budget, in those units.
    pub(super) limit: i32,
}

impl<'a> Square<'a> {
    #[inline(always)]
    pub(super) fn new(
        walk: &'a GridWalk,
        window: &'a Window,
        radius: usize,
        scale: f32,
        limit: i32,
    ) -> Self {
        let side = 2 * radius + 1;
        let area = (side * side).next_multiple_of(MAX_LANES);
        let margin = (side + 1).next_multiple_of(MAX_LANES);
        Self { walk, window, radius, side, area, margin, scale, limit }
    }

    /// The area with both margins.
    #[inline(always)]
    pub(super) fn padded(&self) -> usize {
        self.area + 2 * self.margin
    }

    /// The start's place among the cells.
    #[inline(always)]
    pub(super) fn center(&self) -> usize {
        self.radius * (self.side + 1)
    }

    /// Copies the square out of a field's slice. What is off the map becomes `blank`.
    #[inline(always)]
    pub(super) fn copy<V: Copy>(&self, field: &[V], square: &mut [V], blank: V) {
        let (frame, side) = (self.walk.grid.frame(), self.side);
        let (rows, columns) = (self.window.rows(), self.window.columns());
        if rows[0].len == side && columns[0].len == side {
            // Pieces of a fixed size are quick to copy. The next row overwrites what sticks out.
            let corner = frame.cell(columns[0].start, rows[0].start).index();
            for row in 0..side {
                for column in (0..side).step_by(Frame::LANES) {
                    let from = &field[corner + row * frame.stride() + column..][..Frame::LANES];
                    square[row * side + column..][..Frame::LANES].copy_from_slice(from);
                }
            }
            return;
        }
        square.fill(blank);
        for (down, across) in
            rows.iter().flat_map(|down| columns.iter().map(move |across| (down, across)))
        {
            for row in 0..down.len {
                let from =
                    &field[frame.cell(across.start, down.start + row).index()..][..across.len];
                square[(down.offset + row) * side + across.offset..][..across.len]
                    .copy_from_slice(from);
            }
        }
    }

    /// For each of the [`STEPS`], the bit of the step table that allows it. On hexes that differs
    /// between the start's line, with every second line from it, and the other lines. On squares
    /// the second bit is 0.
    #[inline(always)]
    pub(super) fn step_bits(&self) -> [[u8; 2]; 8] {
        let (grid, mut bits) = (self.walk.grid, [[0; 2]; 8]);
        let [column, row] = grid.position(self.walk.start);
        for line in 0..=i32::from(grid.kind().stagger().is_some()) {
            for (direction, &[x, y]) in
                grid.directions([column + line, row + line]).iter().enumerate()
            {
                let place = (1 - y) * 3 + 1 - x;
                bits[(place - i32::from(place > 4)) as usize % 8][line as usize] = 1 << direction;
            }
        }
        bits
    }

    /// On hexes, changes the values of the cells in those other lines.
    #[inline(always)]
    pub(super) fn mark_other_lines<V>(&self, cells: &mut [V], mark: impl Fn(&mut V)) {
        let Some(stagger) = self.walk.grid.kind().stagger() else { return };
        let first = (self.radius + 1) % 2;
        for (row, cells) in cells.chunks_exact_mut(self.side).take(self.side).enumerate() {
            if !stagger.is_pointy() {
                cells.iter_mut().skip(first).step_by(2).for_each(&mark);
            } else if row % 2 == first {
                cells.iter_mut().for_each(&mark);
            }
        }
    }

    /// For some cells, the values in the cells that each of the [`STEPS`] comes from. The slices
    /// have one length, so that a loop over them all needs only one bounds check.
    #[inline(always)]
    pub(super) fn neighbors<'v, V>(&self, padded: &'v [V], cells: &Range<usize>) -> [&'v [V]; 8] {
        let mut neighbors = [padded; 8];
        let row = |first: usize| &padded[first + cells.start - 1..][..cells.len() + 2];
        let rows = [row(self.margin + self.side), row(self.margin), row(self.margin - self.side)];
        for (from, [x, y]) in neighbors.iter_mut().zip(STEPS) {
            *from = &rows[(1 + y) as usize][(1 - x) as usize..][..cells.len()];
        }
        neighbors
    }

    pub(super) fn reaches_edge(&self, costs: &[i32]) -> bool {
        let last = self.side - 1;
        let edges = |along: usize| {
            [along, last * self.side + along, along * self.side, along * self.side + last]
        };
        (0..self.side).flat_map(edges).any(|cell| costs[cell] <= self.limit)
    }

    /// Makes a footprint of the cells within the budget. `bits` and `distances` are scratch.
    #[inline(always)]
    pub(super) fn write<S: Simd>(
        &self,
        simd: S,
        costs: &[i32],
        bits: &mut [i32],
        distances: &mut [f32],
        out: &mut Footprint,
    ) {
        let (lanes, unit) = (S::i32s::LEN, self.scale.recip());
        let strips = costs[..self.area]
            .chunks_exact(Strip::WIDTH)
            .zip(distances.chunks_exact_mut(Strip::WIDTH));
        for ((costs, distances), bits) in strips.zip(bits.iter_mut()) {
            let mut within = 0;
            for first in (0..Strip::WIDTH).step_by(lanes) {
                let costs = S::i32s::from_slice(simd, &costs[first..][..lanes]);
                within |= costs.simd_le(self.limit).to_bitmask() << first;
                (costs.to_float::<S::f32s>() * unit)
                    .min(self.walk.budget)
                    .store_slice(&mut distances[first..][..lanes]);
            }
            *bits = within as i32;
        }
        let frame = self.walk.grid.frame();
        out.reserve(self.side);
        for down in self.window.rows() {
            for row in 0..down.len {
                for across in self.window.columns() {
                    for column in (0..across.len).step_by(Strip::WIDTH) {
                        let cell = (down.offset + row) * self.side + across.offset + column;
                        let (low, high) = (bits[cell / 32] as u32, bits[cell / 32 + 1] as u32);
                        let in_row = u32::MAX >> (column + Strip::WIDTH).saturating_sub(across.len);
                        let within = ((u64::from(high) << 32 | u64::from(low)) >> (cell % 32))
                            as u32
                            & in_row;
                        let start = frame.cell(across.start + column, down.start + row);
                        out.push_with(start, within, &distances[cell..]);
                    }
                }
            }
        }
    }
}
