//! The list of cells that a look has found.

use defilade_grid::{Cell, Frame};

/// A list of cells that can be told to keep out repeats. Most looks have none, and skip that work.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    cells: Vec<Cell>,
    /// A bit for each slot of the frame. It is set for those in the list, while `is_guarded`.
    marks: Vec<u64>,
    is_guarded: bool,
}

impl Tally {
    /// Starts again with one cell, and no guard.
    #[inline]
    pub(crate) fn restart(&mut self, first: Cell) {
        if std::mem::take(&mut self.is_guarded) {
            self.cells.iter().for_each(|cell| self.marks[cell.index() / 64] = 0);
        }
        self.cells.clear();
        self.cells.push(first);
    }

    /// Keeps out repeats from now on. A second call must give the same frame.
    pub(crate) fn guard(&mut self, frame: Frame) {
        let words = frame.slots().div_ceil(64);
        if self.marks.len() < words {
            // Unlike `resize`, this leaves the pages of a large map untouched until they are used.
            self.marks = vec![0; words];
        }
        self.cells.iter().for_each(|cell| self.marks[cell.index() / 64] |= bit(*cell));
        self.is_guarded = true;
    }

    /// Whether the guard would keep this cell out.
    #[inline]
    pub(crate) fn refuses(&self, cell: Cell) -> bool {
        self.is_guarded && self.marks[cell.index() / 64] & bit(cell) != 0
    }

    #[inline]
    pub(crate) fn add(&mut self, cell: Cell) {
        if !self.refuses(cell) {
            self.cells.push(cell);
            if self.is_guarded {
                self.marks[cell.index() / 64] |= bit(cell);
            }
        }
    }

    #[inline]
    pub(crate) fn add_all(&mut self, cells: &[Cell]) {
        if self.is_guarded {
            cells.iter().for_each(|&cell| self.add(cell));
        } else {
            self.cells.extend_from_slice(cells);
        }
    }

    #[inline]
    pub(crate) fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

#[inline]
fn bit(cell: Cell) -> u64 {
    1 << (cell.index() % 64)
}
