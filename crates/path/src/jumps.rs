//! Jump tables: how far a scan goes from each square before anything needs deciding.
//!
//! On squares of one cost, most routes tie with one that *sweeps* first and then runs *straight*,
//! and that turns again only round the corner of a wall. With eight neighbours a sweep is diagonal.
//! With four it is vertical, and only horizontal runs count as straight.

use defilade_grid::{Cell, Corners, Kind};

use crate::steps::Steps;

/// Set in a straight entry whose scan ends at a corner, and not at a wall.
pub(crate) const CORNER: u8 = 0x80;
/// A straight entry of this length goes on in the cell that far ahead.
pub(crate) const LONGEST_RUN: u8 = 0x7f;
/// A sweep pauses this often, which bounds the area that one edit changes.
const LONGEST_SWEEP: u8 = 32;

/// For each square and direction, the steps to the next stop. A straight run stops at a corner or
/// before a wall. A sweep stops where a run from it would find a corner, or before a wall.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Jumps {
    pub(crate) steps: Steps,
    pub(crate) entries: Vec<[u8; 8]>,
}

/// The two straight directions that branch from a sweep.
#[inline(always)]
pub(crate) const fn branches(sweep: usize) -> [usize; 2] {
    if sweep >= 4 { [sweep - 4, (sweep - 3) % 4] } else { [0, 2] }
}

/// The sides that open up on a straight step, given the masks of its two ends.
#[inline(always)]
pub(crate) const fn openings(direction: usize, behind: u8, ahead: u8) -> u8 {
    ahead & !behind & 0b1010 >> (direction % 2)
}

impl Jumps {
    /// Tables for the masks of a map, if it is of a kind that can be jumped over.
    pub(crate) fn new(steps: Steps, masks: &[u8]) -> Option<Self> {
        let cuts_no_corner = steps.kind == Kind::Square8 && steps.corners == Corners::BothOpen;
        (cuts_no_corner || steps.kind == Kind::Square4).then(|| {
            let mut jumps = Self { steps, entries: vec![[0; 8]; masks.len()] };
            jumps.rebuild(masks);
            jumps
        })
    }

    pub(crate) fn rebuild(&mut self, masks: &[u8]) {
        for &direction in self.directions() {
            // An entry follows from the one ahead of it.
            let is_forward = self.steps.offsets[0][direction] < 0;
            let fill =
                |index: usize| self.entries[index][direction] = self.entry(masks, index, direction);
            if is_forward {
                (0..masks.len()).for_each(fill)
            } else {
                (0..masks.len()).rev().for_each(fill)
            }
        }
    }

    /// Mends the tables after the masks of the `changed` cells did. It adds to that list.
    pub(crate) fn repair(&mut self, masks: &[u8], changed: &mut Vec<Cell>) {
        let edited = changed.len();
        for &direction in self.directions() {
            let is_sweep = self.is_sweep(direction);
            let back = -self.steps.offsets[0][direction];
            for number in 0..if is_sweep { changed.len() } else { edited } {
                // A cell bears on its own entry and the one behind, and from there on each entry
                // only on the next.
                let mut index = changed[number].index();
                for behind in 0.. {
                    let Some(old) = self.entries.get(index).map(|entry| entry[direction]) else {
                        break;
                    };
                    let new = self.entry(masks, index, direction);
                    if new == old && behind > 0 {
                        break;
                    }
                    self.entries[index][direction] = new;
                    if (new ^ old) & CORNER != 0 {
                        changed.push(Cell::from_index(index));
                    }
                    index = index.wrapping_add_signed(back);
                }
            }
        }
    }

    /// The straight directions, and then the sweeps, which depend on them.
    fn directions(&self) -> &'static [usize] {
        &[0, 2, 1, 3, 4, 5, 6, 7][..self.steps.count]
    }

    #[inline(always)]
    pub(crate) fn is_sweep(&self, direction: usize) -> bool {
        if self.steps.count == 8 { direction >= 4 } else { direction % 2 == 1 }
    }

    #[inline(always)]
    fn entry(&self, masks: &[u8], index: usize, direction: usize) -> u8 {
        if masks[index] >> direction & 1 == 0 {
            return 0;
        }
        let next = index.wrapping_add_signed(self.steps.offsets[0][direction]);
        let ahead = &self.entries[next];
        if self.is_sweep(direction) {
            let [one, other] = branches(direction);
            let stops = (ahead[one] | ahead[other]) & CORNER != 0;
            if stops { 1 } else { (ahead[direction] + 1).min(LONGEST_SWEEP) }
        } else if openings(direction, masks[index], masks[next]) != 0 {
            CORNER | 1
        } else {
            ahead[direction] + u8::from(ahead[direction] & !CORNER < LONGEST_RUN)
        }
    }

    /// The steps that a straight run takes, whether to a corner or to a wall. It may stop
    /// counting once it has `enough`.
    #[inline(always)]
    pub(crate) fn run(&self, index: usize, direction: usize, enough: usize) -> usize {
        let mut steps = 0;
        loop {
            let at = index.wrapping_add_signed(self.steps.offsets[0][direction] * steps as isize);
            let hop = self.entries[at][direction] & !CORNER;
            if hop < LONGEST_RUN || steps >= enough {
                return steps + usize::from(hop);
            }
            // A full entry may end exactly at a corner, so stop one short and look again.
            steps += usize::from(LONGEST_RUN - 1);
        }
    }
}
