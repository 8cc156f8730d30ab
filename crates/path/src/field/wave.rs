//! The inner loop of a field: lowering the neighbours of plain cells.
//!
//! Whether a neighbour is lowered is as good as random, so a branch on it would cost more than all
//! the rest. Every result is written, and only those that matter are counted.

use std::f32::consts::SQRT_2;

use defilade_grid::Cell;

use super::front::{Front, Room};
use super::{BLOCKED, CEILING, NO_WAY};
use crate::cost::{self, Units};
use crate::steps::{Steps, legal_steps};

/// A cell to spread from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Due {
    pub(super) total: Units,
    pub(super) slot: u32,
    pub(super) rate: f32,
}

impl Due {
    #[inline(always)]
    pub(super) fn cell(self) -> Cell {
        Cell::from_index(self.slot as usize)
    }

    /// The total of a cell that steps here.
    #[inline(always)]
    fn offer(self, length: f32) -> Units {
        (self.total + cost::price(length, self.rate, 0.0)).min(CEILING)
    }
}

pub(super) struct Wave {
    steps: Steps,
    /// By which of a square's four sides are open: what puts each illegal diagonal out of reach.
    penalties: [[Units; 4]; 16],
    /// A cell whose total falls only in these bits need not be queued again.
    low_bits: Units,
}

impl Wave {
    pub(super) fn new(steps: Steps, low_bits: Units) -> Self {
        let penalties = std::array::from_fn(|sides| {
            let legal = legal_steps(0xf0 | sides as u8, steps.corners);
            [4, 5, 6, 7]
                .map(|diagonal| if legal >> diagonal & 1 == 1 { 0 } else { NO_WAY + CEILING })
        });
        Self { steps, penalties, low_bits }
    }

    /// Lowers and queues the cells that step to any of `cells`.
    pub(super) fn lower(&self, totals: &mut [Units], front: &mut Front, cells: &[Due]) {
        match self.steps.count {
            4 => self.lower_squares::<false>(totals, front, cells),
            8 => self.lower_squares::<true>(totals, front, cells),
            _ => self.lower_hexes(totals, front, cells),
        }
    }

    #[inline(never)]
    fn lower_squares<const DIAGONALS: bool>(
        &self,
        totals: &mut [Units],
        front: &mut Front,
        cells: &[Due],
    ) {
        // The cast shows the compiler that no index below can wrap.
        let stride = usize::from(self.steps.frame.stride() as u16);
        for due in cells {
            let corner = due.slot as usize - stride - 1;
            let block = &mut totals[corner..corner + 2 * stride + 3];
            let sides = [stride + 2, 2 * stride + 1, stride, 1];
            let (straight, mut open) = (due.offer(1.0), 0);
            front.push_some(straight, |room| {
                let mut count = 0;
                for (side, place) in sides.into_iter().enumerate() {
                    open |= usize::from(block[place] != BLOCKED) << side;
                    self.offer(room, &mut count, corner + place, &mut block[place], straight);
                }
                count
            });
            if DIAGONALS {
                let (diagonal, penalties) = (due.offer(SQRT_2), &self.penalties[open]);
                front.push_some(diagonal, |room| {
                    let mut count = 0;
                    for (place, &penalty) in
                        [2 * stride + 2, 2 * stride, 0, 2].into_iter().zip(penalties)
                    {
                        self.offer(
                            room,
                            &mut count,
                            corner + place,
                            &mut block[place],
                            diagonal + penalty,
                        );
                    }
                    count
                });
            }
        }
    }

    #[inline(never)]
    fn lower_hexes(&self, totals: &mut [Units], front: &mut Front, cells: &[Due]) {
        for due in cells {
            let (offsets, total) = (self.steps.offsets(due.cell()), due.offer(1.0));
            front.push_some(total, |room| {
                let mut count = 0;
                for &offset in &offsets[..6] {
                    let slot = (due.slot as usize).wrapping_add_signed(offset);
                    self.offer(room, &mut count, slot, &mut totals[slot], total);
                }
                count
            });
        }
    }

    #[inline(always)]
    fn offer(
        &self,
        room: &mut Room,
        count: &mut u32,
        slot: usize,
        total: &mut Units,
        offer: Units,
    ) {
        room[*count as usize] = slot as u32;
        *count += u32::from(offer | self.low_bits < *total);
        // The compiler would turn a plain `min` into a branch.
        let change = offer.wrapping_sub(*total);
        *total += change & (change >> 63);
    }
}
