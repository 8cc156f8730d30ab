//! The best that a search knows of each cell.

use defilade_grid::Cell;

use crate::cost::Units;
use crate::queue::Entry;

/// Turns a total into a mark, or a mark into a total. Marks count down, so a higher one is better
/// and 0, which fresh memory holds for free, is a cell that has not been reached.
#[inline(always)]
pub(super) const fn flip(value: Units) -> Units {
    Units::MAX - value
}

/// Past one entry for this many slots, it is cheaper to wipe them all than to list them.
const SLOTS_PER_ENTRY: usize = 8;

/// A mark for each slot, wiped in time that follows the search and not the map.
#[derive(Clone, Debug, Default)]
pub(super) struct Marks {
    pub(super) values: Vec<i64>,
    touched: Vec<Cell>,
    touched_too_many: bool,
}

impl Marks {
    pub(super) fn reset(&mut self, slots: usize) {
        if self.values.len() < slots {
            self.values = vec![0; slots];
        } else if self.touched_too_many {
            self.values.fill(0);
        } else {
            self.touched.iter().for_each(|cell| self.values[cell.index()] = 0);
        }
        self.touched.clear();
        self.touched_too_many = false;
    }

    #[inline(always)]
    pub(super) fn get(&self, cell: Cell) -> i64 {
        self.values[cell.index()]
    }

    /// The same memory, lent to a search by blocks, which must wipe what it writes.
    #[inline(always)]
    pub(super) fn as_fuel(&mut self) -> &mut [i32] {
        bytemuck::cast_slice_mut(&mut self.values)
    }

    /// Takes a mark if it is better, and tells whether it was.
    #[inline(always)]
    pub(super) fn offer(&mut self, entry: Entry) -> bool {
        let is_better = entry.mark > self.get(entry.cell);
        if is_better {
            self.values[entry.cell.index()] = entry.mark;
            self.note(&[entry.cell]);
        }
        is_better
    }

    /// Records cells whose values were written.
    #[inline(always)]
    pub(super) fn note(&mut self, cells: &[Cell]) {
        if self.touched.len() < self.values.len() / SLOTS_PER_ENTRY {
            self.touched.extend_from_slice(cells);
        } else {
            self.touched_too_many = true;
        }
    }
}
