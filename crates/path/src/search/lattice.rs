//! A*'s inner loop on a grid whose neighbours lie at fixed offsets.
//!
//! Whether a neighbour improves is a coin toss, and a mispredicted branch costs more than all the
//! arithmetic. So a batch goes through short passes with no branch: those that only compute are
//! vectorised, and those that filter write every item and advance only past the ones they keep.

use std::f32::consts::SQRT_2;
use std::hint::select_unpredictable;

use defilade_grid::{Cell, Values, View};

use super::BATCH;
use super::marks::{Marks, flip};
use crate::cost::{self, Units};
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

/// The most steps out of a batch, and a multiple of `LANES`.
pub(super) const MOST: usize = 8 * BATCH;
/// Passes that only compute run on to a multiple of this, over what earlier batches left.
const LANES: usize = 8;

/// The columns of a table with a row for each step that is being tried.
#[derive(Clone, Debug)]
pub(super) struct Lists {
    /// A place in the batch times 8, plus a direction.
    steps: [u8; MOST + 8],
    cells: [Cell; MOST],
    marks: [i64; MOST],
    grounds: [f32; MOST],
    sums: [f32; MOST],
    keys: [Units; MOST],
}

impl Default for Lists {
    fn default() -> Self {
        Self {
            steps: [0; _],
            cells: [Cell::from_index(0); _],
            marks: [0; _],
            grounds: [0.0; _],
            sums: [0.0; _],
            keys: [0; _],
        }
    }
}

/// What a search reads on a grid with `N` neighbours.
pub(super) struct Lattice<'a, const N: usize> {
    pub(super) steps: &'a Steps,
    pub(super) costs: &'a [f32],
    /// From an atlas, or else empty.
    pub(super) masks: &'a [u8],
    pub(super) views: &'a [View<'a>],
    pub(super) ceiling: f32,
    pub(super) least_cost: f32,
    pub(super) has_one_cost: bool,
}

impl<const N: usize> Lattice<'_, N> {
    const LENGTHS: [f32; 8] = {
        let last = if N == 8 { SQRT_2 } else { 1.0 };
        [1.0, 1.0, 1.0, 1.0, last, last, last, last]
    };

    /// Expands each entry in turn.
    #[inline(always)]
    pub(super) fn expand(
        &self,
        batch: &[Entry],
        lists: &mut Lists,
        marks: &mut Marks,
        queue: &mut Queue,
        estimate: impl Fn(&[Cell; MOST], &mut [Units; MOST], usize),
    ) {
        let count = self.list_steps(batch, &marks.values, &mut lists.steps).min(MOST);
        self.read_cells(batch, lists, count);
        self.price(lists, count);
        let count = keep_better(lists, count, &mut marks.values).min(MOST);
        marks.note(&lists.cells[..count]);
        estimate(&lists.cells, &mut lists.keys, count);
        queue.extend((0..count).map(|row| {
            let entry = Entry { cell: lists.cells[row], mark: lists.marks[row] };
            (flip(entry.mark) + lists.keys[row], entry)
        }));
    }

    /// Lists the legal steps that would improve a cell if they were as cheap as can be.
    #[inline(always)]
    fn list_steps(&self, batch: &[Entry], marks: &[i64], out: &mut [u8; MOST + 8]) -> usize {
        let least = Self::LENGTHS.map(|length| cost::price(length, self.least_cost, 0.0));
        let mut count = 0;
        for (place, from) in batch.iter().enumerate() {
            let (index, offsets) = (from.cell.index(), self.offsets(from.cell));
            let mut hopeful = 0;
            for direction in (0..N).rev() {
                let known = marks[index.wrapping_add_signed(offsets[direction])];
                hopeful = 2 * hopeful + u8::from(known < from.mark - least[direction]);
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
    fn read_cells(&self, batch: &[Entry], lists: &mut Lists, count: usize) {
        for row in 0..count {
            let step = usize::from(lists.steps[row]);
            let from = batch[step / 8];
            let index = from.cell.index().wrapping_add_signed(self.offsets(from.cell)[step % 8]);
            lists.cells[row] = Cell::from_index(index);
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
    fn price(&self, lists: &mut Lists, count: usize) {
        for_rows(
            count,
            #[inline(always)]
            |row| {
                let danger = cost::danger(lists.sums[row]);
                let length = if lists.steps[row] & 4 == 0 { 1.0 } else { Self::LENGTHS[4] };
                let mark = lists.marks[row].wrapping_sub(cost::price(
                    length,
                    lists.grounds[row] + danger,
                    0.0,
                ));
                lists.marks[row] = if danger <= self.ceiling { mark } else { 0 };
            },
        );
    }

    #[inline(always)]
    fn offsets(&self, cell: Cell) -> &[isize; 8] {
        if N == 6 { self.steps.offsets(cell) } else { &self.steps.offsets[0] }
    }
}

/// Records the marks that are better, and keeps only their rows.
#[inline(always)]
fn keep_better(lists: &mut Lists, count: usize, marks: &mut [i64]) -> usize {
    let mut kept = 0;
    for row in 0..count {
        let (cell, mark) = (lists.cells[row], lists.marks[row]);
        let known = marks[cell.index()];
        marks[cell.index()] = select_unpredictable(mark > known, mark, known);
        (lists.cells[kept % MOST], lists.marks[kept % MOST]) = (cell, mark);
        kept += usize::from(mark > known);
    }
    kept
}

/// Visits `count` rows and perhaps a few more, in whole vectors.
#[inline(always)]
pub(super) fn for_rows(count: usize, mut visit: impl FnMut(usize)) {
    for row in 0..count.next_multiple_of(LANES).min(MOST) {
        visit(row);
    }
}
