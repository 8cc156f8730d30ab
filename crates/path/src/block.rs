//! The blocks of 8×8 cells that block A* searches by, and how one lies in vectors.
//!
//! Each shares its border with its neighbours. It is folded along its middle, so that a vector of 16 lanes holds two rows:
//!
//! ```text
//!   vector   lanes 0-7   lanes 8-15
//!     0        row 3       row 4        the inner pair
//!     1        row 2       row 5
//!     2        row 1       row 6
//!     3        row 0       row 7        the outer pair
//! ```
//!
//! A cell's neighbours are then in the same lane or the next, of the same vector or the next. Only
//! the inner pair has to be turned over to meet its own other half.

use std::ops::Range;

use defilade_grid::{Cell, Frame};
use fearless_simd::prelude::*;
use fearless_simd::{i32x8, i32x16};

/// The columns of a block, and its rows.
pub(crate) const SIZE: usize = 8;

/// From one block to the next, in columns or rows.
pub(crate) const PITCH: usize = SIZE - 1;

/// The pairs of rows in a block.
pub(crate) const PAIRS: usize = SIZE / 2;

/// A value for each cell of a block.
pub(crate) type Pairs<S> = [i32x16<S>; PAIRS];

/// A value for each cell on a block's border. The first vector holds the top and bottom rows, and
/// the second the left and right columns. Corners are in both.
pub(crate) type Border<S> = [i32x16<S>; 2];

/// The column and the row in its block of each lane of a [`Border`].
pub(crate) const BORDER_COLUMNS: [[i32; 16]; 2] = [
    [0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7],
    [0, 0, 0, 0, 0, 0, 0, 0, 7, 7, 7, 7, 7, 7, 7, 7],
];
pub(crate) const BORDER_ROWS: [[i32; 16]; 2] = [
    [0, 0, 0, 0, 0, 0, 0, 0, 7, 7, 7, 7, 7, 7, 7, 7],
    [3, 2, 1, 0, 4, 5, 6, 7, 5, 6, 7, 3, 2, 1, 0, 4],
];

/// The two rows that a vector holds.
#[inline(always)]
pub(crate) const fn rows_of(pair: usize) -> [usize; 2] {
    [PAIRS - 1 - pair, PAIRS + pair]
}

/// Does one stage of the work on a block. An unoptimised build gives every inlined vector its own
/// place on the stack, which comes to megabytes. So there each stage is a call of its own.
#[inline(always)]
pub(crate) fn stage<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    if cfg!(debug_assertions) { simd.vectorize(work) } else { work() }
}

/// How many blocks there are across and down.
#[inline(always)]
pub(crate) fn counts(frame: Frame) -> [usize; 2] {
    let count = |side: usize| (side - 1).div_ceil(PITCH).max(1);
    [count(frame.width()), count(frame.height())]
}

/// The blocks that hold a column and row: up to four, some more than once. Those past the last
/// block must be left out by the caller.
#[inline]
pub(crate) fn blocks_of([x, y]: [usize; 2]) -> [[usize; 2]; 4] {
    let (left, up) = (x.max(1) - 1, y.max(1) - 1);
    [[x, y], [left, y], [x, up], [left, up]].map(|[x, y]| [x / PITCH, y / PITCH])
}

/// Where a block lies on the map. Any part of it that is off the map is a wall.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    /// The column and row of its top left cell.
    pub(crate) corner: [usize; 2],
    /// The slot that each row starts at. Rows below the map are read from the padding.
    pub(crate) starts: [usize; SIZE],
    /// No row starts after this slot.
    last_start: u32,
}

impl Block {
    /// The block that is so many across and down.
    #[inline(always)]
    pub(crate) fn new(frame: Frame, [x, y]: [usize; 2]) -> Self {
        let corner = [x * PITCH, y * PITCH];
        let (first, padding) =
            (frame.cell(corner[0], corner[1]), frame.cell(corner[0], frame.height()));
        let mut starts = [0; SIZE];
        for (row, start) in starts.iter_mut().enumerate() {
            *start = (first.index() + row * frame.stride()).min(padding.index());
        }
        Self { corner, starts, last_start: padding.index() as u32 }
    }

    /// Its place among the map's blocks, in reading order.
    #[inline(always)]
    pub(crate) fn number(&self, frame: Frame) -> usize {
        self.corner[1] / PITCH * counts(frame)[0] + self.corner[0] / PITCH
    }

    /// The slots of a row, and those of a field that hold all rows. The compiler can tell that the
    /// first lie within the second, so one bounds check serves a whole block.
    #[inline(always)]
    fn ranges(&self, row: usize) -> [Range<usize>; 2] {
        let last = self.last_start as usize;
        let start = self.starts[row].min(last);
        [start..start + SIZE, 0..last + SIZE]
    }

    #[inline(always)]
    fn row<'a, V>(&self, field: &'a [V], row: usize) -> &'a [V] {
        let [row, all] = self.ranges(row);
        &field[all][row]
    }

    #[inline(always)]
    pub(crate) fn row_mut<'a, V>(&self, field: &'a mut [V], row: usize) -> &'a mut [V] {
        let [row, all] = self.ranges(row);
        &mut field[all][row]
    }

    #[inline(always)]
    pub(crate) fn cell(&self, column: usize, row: usize) -> Cell {
        Cell::from_index(self.starts[row] + column)
    }

    /// The block's rows of a field.
    #[inline(always)]
    pub(crate) fn rows<'a, V>(&self, field: &'a [V]) -> [&'a [V]; SIZE] {
        let mut rows = [field; SIZE];
        for (number, row) in rows.iter_mut().enumerate() {
            *row = self.row(field, number);
        }
        rows
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S, field: &[i32]) -> Pairs<S> {
        let (rows, mut pairs) = (self.rows(field), [i32x16::splat(simd, 0); PAIRS]);
        for (pair, values) in pairs.iter_mut().enumerate() {
            let [upper, lower] = rows_of(pair);
            *values =
                i32x8::from_slice(simd, rows[upper]).combine(i32x8::from_slice(simd, rows[lower]));
        }
        pairs
    }

    #[inline(always)]
    pub(crate) fn store<S: Simd>(&self, pairs: &Pairs<S>, field: &mut [i32]) {
        for (pair, values) in pairs.iter().enumerate() {
            let ([upper, lower], halves) = (rows_of(pair), values.split());
            halves.0.store_slice(self.row_mut(field, upper));
            halves.1.store_slice(self.row_mut(field, lower));
        }
    }

    /// The cells that have a bit in a set made by [`cells_where`].
    #[inline(always)]
    pub(crate) fn cells(&self, mut set: u64) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(move || {
            let place = (set != 0).then(|| set.trailing_zeros() as usize)?;
            set &= set - 1;
            Some(self.cell(place % SIZE, place / SIZE % SIZE))
        })
    }
}

/// A byte for each row, with a bit for each cell whose value is above `least`.
#[inline(always)]
pub(crate) fn cells_where<S: Simd>(pairs: &Pairs<S>, least: i32) -> u64 {
    let mut rows = [0; SIZE];
    for (pair, values) in pairs.iter().enumerate() {
        let ([upper, lower], bits) = (rows_of(pair), values.simd_gt(least).to_bitmask());
        (rows[upper], rows[lower]) = (bits as u8, (bits >> SIZE) as u8);
    }
    u64::from_le_bytes(rows)
}

/// For each lane: the value to its left, its own, and that to its right. What comes from beyond
/// the end of a row is of no use, and must be left out by the caller.
#[inline(always)]
pub(crate) fn across<S: Simd>(values: i32x16<S>) -> [i32x16<S>; 3] {
    [values.slide::<15>(values), values, values.slide::<1>(values)]
}

/// The two rows of a vector, changed over.
#[inline(always)]
pub(crate) fn turned_over<S: Simd>(values: i32x16<S>) -> i32x16<S> {
    let (upper, lower) = values.split();
    lower.combine(upper)
}

#[inline(always)]
pub(crate) fn border<S: Simd>(pairs: &Pairs<S>) -> Border<S> {
    // The ends of rows are side by side in lanes 15 and 0, and 7 and 8. Each vector is rotated two
    // lanes further than the last, so that all their ends fit in one.
    let rotated = [
        pairs[1].slide::<14>(pairs[1]),
        pairs[2].slide::<12>(pairs[2]),
        pairs[3].slide::<10>(pairs[3]),
    ];
    let owners = i32x16::simd_from(pairs[0].simd, [0, 1, 1, 2, 2, 3, 3, 0, 0, 1, 1, 2, 2, 3, 3, 0]);
    let mut ends = pairs[0];
    for (pair, values) in (1..).zip(rotated) {
        ends = owners.simd_eq(pair).select(values, ends);
    }
    let (left, right) = ends.deinterleave(ends);
    [pairs[PAIRS - 1], left.split().0.combine(right.split().0)]
}

/// The greatest value along the top, the bottom, the left and the right of a border.
#[inline(always)]
pub(crate) fn greatest_by_side<S: Simd>([rows, columns]: Border<S>) -> [i32; 4] {
    let (even, odd) = rows.deinterleave(columns);
    let mut greatest = even.max(odd);
    for _ in 0..2 {
        let (even, odd) = greatest.deinterleave(greatest);
        greatest = even.max(odd);
    }
    [greatest[0], greatest[1], greatest[2], greatest[3]]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_lane_of_a_border_is_where_the_tables_say() {
        let frame = Frame::rows(8, 8).unwrap();
        let (block, slots) = (Block::new(frame, [0, 0]), Vec::from_iter(0..frame.slots() as i32));
        for level in defilade_simd::levels() {
            let lanes = fearless_simd::dispatch!(level.token(), simd => {
                border(&block.load(simd, &slots)).map(|it| it.to_array())
            });
            for (half, lane) in (0..32).map(|number| (number / 16, number % 16)) {
                let [column, row] = [BORDER_COLUMNS, BORDER_ROWS].map(|it| it[half][lane] as usize);
                assert_eq!(lanes[half][lane] as usize, frame.cell(column, row).index());
            }
        }
    }
}
