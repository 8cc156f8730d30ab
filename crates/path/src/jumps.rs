//! Jump tables: how far a scan goes from each square before anything needs deciding.
//!
//! On squares of one cost, most routes tie with one that *sweeps* first and then runs *straight*,
//! and that turns again only round the corner of a wall. With eight neighbours a sweep is diagonal.
//! With four it is vertical, and only horizontal runs count as straight.

use std::hint::select_unpredictable;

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
#[derive(Clone, Debug)]
pub(crate) struct Jumps {
    pub(crate) steps: Steps,
    pub(crate) entries: Vec<[u8; 8]>,
    /// How many straight steps end at a corner.
    corners: usize,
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

/// How many sides a square with this mask turns to walls.
#[inline(always)]
pub(crate) fn faces(mask: u8) -> usize {
    if mask == 0 { 0 } else { (!mask & 0x0f).count_ones() as usize }
}

impl Jumps {
    /// Tables for the masks of a map, if it is of a kind that can be jumped over.
    pub(crate) fn new(steps: Steps, masks: &[u8]) -> Option<Self> {
        let cuts_no_corner = steps.kind == Kind::Square8 && steps.corners == Corners::BothOpen;
        (cuts_no_corner || steps.kind == Kind::Square4).then(|| {
            let mut jumps = Self { steps, entries: vec![[0; 8]; masks.len()], corners: 0 };
            jumps.rebuild(masks);
            jumps
        })
    }

    pub(crate) fn rebuild(&mut self, masks: &[u8]) {
        self.corners = if self.steps.count == 8 {
            self.fill([0, 1], false, masks)
                + self.fill([2, 3], false, masks)
                + self.fill([4, 5], true, masks)
                + self.fill([6, 7], true, masks)
        } else {
            self.fill([0], false, masks)
                + self.fill([2], false, masks)
                + self.fill([1], true, masks)
                + self.fill([3], true, masks)
        };
    }

    /// Fills in some directions that all lead the same way in memory, and counts their corners.
    #[inline(always)]
    fn fill<const N: usize>(
        &mut self,
        directions: [usize; N],
        is_sweep: bool,
        masks: &[u8],
    ) -> usize {
        let offsets = self.steps.offsets[0];
        let (entries, mut corners) = (&mut self.entries[..masks.len()], 0);
        for number in 0..masks.len() {
            let index = if offsets[directions[0]] < 0 { number } else { masks.len() - 1 - number };
            for direction in directions {
                let scan = Scan { direction, offset: offsets[direction], is_sweep };
                let entry = scan.entry(entries, masks, index);
                entries[index][direction] = entry;
                corners += usize::from(!is_sweep && entry == CORNER | 1);
            }
        }
        corners
    }

    /// Whether jumping beats A*, on a map where open cells turn `faces` sides to walls.
    ///
    /// It does not among scattered obstacles. Only those have more corners than faces, until they
    /// are so dense that they touch.
    pub(crate) fn are_worthwhile(&self, faces: usize) -> bool {
        // With four neighbours, only the corners of one axis are counted.
        let corners = self.corners * 8 / self.steps.count;
        corners <= faces.min(self.steps.frame.area() / 2)
    }

    /// Mends the tables after the masks of the `changed` cells did. It adds to that list.
    pub(crate) fn repair(&mut self, masks: &[u8], changed: &mut Vec<Cell>) {
        let edited = changed.len();
        for scan @ Scan { direction, offset, is_sweep } in Scan::all(self.steps) {
            for number in 0..if is_sweep { changed.len() } else { edited } {
                // A cell bears on its own entry and the one behind, and from there on each entry
                // only on the next.
                let mut index = changed[number].index();
                for behind in 0.. {
                    let Some(old) = self.entries.get(index).map(|entry| entry[direction]) else {
                        break;
                    };
                    let new = scan.entry(&self.entries, masks, index);
                    if new == old && behind > 0 {
                        break;
                    }
                    self.entries[index][direction] = new;
                    self.corners += usize::from(new == CORNER | 1);
                    self.corners -= usize::from(old == CORNER | 1);
                    if (new ^ old) & CORNER != 0 {
                        changed.push(Cell::from_index(index));
                    }
                    index = index.wrapping_add_signed(-offset);
                }
            }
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

/// How to work out the entries for one direction.
#[derive(Clone, Copy)]
struct Scan {
    direction: usize,
    offset: isize,
    is_sweep: bool,
}

impl Scan {
    /// The straight directions, and then the sweeps, which depend on them.
    fn all(steps: Steps) -> impl Iterator<Item = Self> {
        [0, 2, 1, 3, 4, 5, 6, 7].into_iter().take(steps.count).enumerate().map(
            move |(place, direction)| Self {
                direction,
                offset: steps.offsets[0][direction],
                is_sweep: 2 * place >= steps.count,
            },
        )
    }

    /// An entry follows from the one ahead of it.
    #[inline(always)]
    fn entry(self, entries: &[[u8; 8]], masks: &[u8], index: usize) -> u8 {
        let (direction, next) = (self.direction % 8, index.wrapping_add_signed(self.offset));
        if masks[index] == 0 {
            return 0;
        }
        let ahead = &entries[next];
        let entry = if self.is_sweep {
            let [one, other] = branches(direction);
            let stops = (ahead[one] | ahead[other]) & CORNER != 0;
            select_unpredictable(stops, 1, (ahead[direction] + 1).min(LONGEST_SWEEP))
        } else {
            let longer = ahead[direction] + u8::from(ahead[direction] & !CORNER < LONGEST_RUN);
            let stops = openings(direction, masks[index], masks[next]) != 0;
            select_unpredictable(stops, CORNER | 1, longer)
        };
        select_unpredictable(masks[index] >> direction & 1 == 0, 0, entry)
    }
}
