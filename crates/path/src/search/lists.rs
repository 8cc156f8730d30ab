//! A table of the steps that a batch tries, worked through a column at a time.
//!
//! Whether a step improves a cell is a coin toss, and a mispredicted branch costs more than all the
//! arithmetic. So the table goes through short passes with no branch: those that only compute are
//! vectorised, and those that filter write every row and advance only past the ones they keep.

use std::hint::select_unpredictable;

use defilade_grid::Cell;

use super::BATCH;
use super::marks::Marks;
use crate::cost::Units;
use crate::queue::Entry;

/// The most steps out of a batch, and a multiple of `LANES`.
pub(super) const ROWS: usize = 8 * BATCH;
const LANES: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Lists {
    /// A place in the batch times 8, plus a direction.
    pub(super) steps: [u8; ROWS + 8],
    pub(super) cells: [Cell; ROWS],
    pub(super) marks: [i64; ROWS],
    pub(super) grounds: [f32; ROWS],
    /// Of the views of danger.
    pub(super) sums: [f32; ROWS],
    pub(super) estimates: [Units; ROWS],
}

impl Default for Lists {
    fn default() -> Self {
        Self {
            steps: [0; _],
            cells: [Cell::from_index(0); _],
            marks: [0; _],
            grounds: [0.0; _],
            sums: [0.0; _],
            estimates: [0; _],
        }
    }
}

impl Lists {
    /// Records the marks that are better in more than the `ignored` bits, and keeps only their rows.
    #[inline(always)]
    pub(super) fn keep_better(&mut self, count: usize, ignored: i64, marks: &mut Marks) -> usize {
        let (values, mut kept) = (&mut marks.values[..], 0);
        for row in 0..count.min(ROWS) {
            let Entry { cell, mark } = self.entry(row);
            let known = values[cell.index()];
            let is_better = mark > known | ignored;
            values[cell.index()] = select_unpredictable(is_better, mark, known);
            (self.cells[kept % ROWS], self.marks[kept % ROWS]) = (cell, mark);
            kept += usize::from(is_better);
        }
        marks.note(&self.cells[..kept]);
        kept
    }

    #[inline(always)]
    pub(super) fn entry(&self, row: usize) -> Entry {
        Entry { cell: self.cells[row], mark: self.marks[row] }
    }
}

/// `count` rows, and the rest of their last vector, which holds what earlier batches left.
#[inline(always)]
pub(super) fn whole_vectors(count: usize) -> std::ops::Range<usize> {
    0..count.next_multiple_of(LANES).min(ROWS)
}
