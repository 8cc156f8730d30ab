//! The tables of JPS+: how far a jump goes from each square in each direction.
//!
//! See Harabor and Grastien, "Improving Jump Point Search", ICAPS 2014. Ours take a byte for each
//! jump, are mended after edits, and allow for some ground that is not uniform.
//!
//! On squares of one cost, most routes tie with one that *sweeps* first and then runs *straight*,
//! and that turns again only round the corner of a wall. With eight neighbours a sweep is diagonal.
//! With four it is vertical, and only horizontal runs count as straight.
//!
//! ```text
//!   s . . . # . .      A sweep from s stops at o, because a straight run from there
//!   . \ . . # . .      finds the jump point J, where the corner of a wall opens a
//!   . . o - - J .      way that nothing else reaches as cheaply.
//! ```
//!
//! A cell is *irregular* if it or a neighbour has another cost than most, a toll, a portal or a
//! thin wall, or if it has a step over a seam. Every jump stops on entering one, and the search goes
//! on from it move by move. A body may be unable to step between two cells that it can stand in,
//! and then the cells beside that step are irregular too.
//!
//! Invariant: each entry is a function of its own cell's mask, and of the mask and entries of the
//! next cell in its direction. So an edit changes entries only behind it.

mod footing;

use std::hint::select_unpredictable;

use defilade_grid::{Cell, Corners, Grid, Kind, Topology};
pub(crate) use footing::Footing;

use crate::steps::{Steps, neighborhood};

/// Set in an entry whose jump ends at a jump point: a corner for a straight run, or else an
/// irregular cell.
pub(crate) const JUMP_POINT: u8 = 0x80;
/// A straight entry of this length goes on in the cell that far ahead.
pub(crate) const LONGEST_RUN: u8 = 0x7f;
/// A sweep pauses this often, which bounds the area that one edit changes.
const LONGEST_SWEEP: u8 = 32;

#[derive(Clone, Debug)]
pub(crate) struct JumpTable {
    pub(crate) steps: Steps,
    /// For each square and direction, the steps to the next stop. A straight run stops at a jump
    /// point or before a wall. A sweep also stops where a run from it would find a jump point.
    pub(crate) entries: Vec<[u8; 8]>,
    /// The step mask of each regular open cell, and 0 for the rest.
    pub(crate) masks: Vec<u8>,
    is_irregular: Vec<bool>,
    /// The cost of a regular cell, and whether most cells still have it.
    usual_cost: Option<f32>,
    cost_is_usual: bool,
    /// How many cells are irregular, how many straight steps end at a jump point, and how many
    /// sides regular cells turn to walls.
    pub(crate) irregular_cells: usize,
    jump_points: usize,
    faces: usize,
    /// Scratch for updates.
    changed: Vec<Cell>,
}

/// The two straight directions that branch from a sweep.
#[inline(always)]
pub(crate) const fn branches(sweep: usize) -> [usize; 2] {
    if sweep >= 4 { [sweep - 4, (sweep - 3) % 4] } else { [0, 2] }
}

/// The sides that open up on a straight step, given the masks of its two ends. They lead to what
/// jump point search calls forced neighbours.
#[inline(always)]
pub(crate) const fn openings(direction: usize, behind: u8, ahead: u8) -> u8 {
    ahead & !behind & 0b1010 >> (direction % 2)
}

/// How many sides a square with this mask turns to walls.
#[inline(always)]
fn faces(mask: u8) -> usize {
    if mask == 0 { 0 } else { (!mask & 0x0f).count_ones() as usize }
}

impl JumpTable {
    /// Whether a map is of a kind that can be jumped over.
    pub(crate) fn suits(grid: &Grid) -> bool {
        let is_octile = grid.kind() == Kind::Square8 && grid.step_length(4) > 1.0;
        grid.kind() == Kind::Square4 || is_octile && grid.corners() == Corners::BothOpen
    }

    /// The tables of a map that [suits](Self::suits).
    pub(crate) fn new<T: Topology>(footing: &Footing<'_, T>) -> Self {
        let steps = Steps::new(footing.grid);
        let slots = steps.frame.slots();
        let mut table = Self {
            steps,
            entries: vec![[0; 8]; slots],
            masks: vec![0; slots],
            is_irregular: vec![false; slots],
            usual_cost: None,
            cost_is_usual: false,
            irregular_cells: 0,
            jump_points: 0,
            faces: 0,
            changed: Vec::new(),
        };
        table.rebuild(footing);
        table
    }

    /// Whether jumping beats block A*, for a search whose heuristic has this rate.
    ///
    /// It does not where many cells are irregular, nor among scattered obstacles. Only those have
    /// more corners than faces, until they are so dense that they touch.
    pub(crate) fn is_worthwhile(&self, rate: f32) -> bool {
        let area = self.steps.frame.area();
        // With four neighbours, only the jump points of one axis are counted.
        let jump_points = self.jump_points * 8 / self.steps.count;
        self.cost_is_usual
            && self.usual_cost == Some(rate)
            && self.irregular_cells <= (24 + area / 64).min(area / 8)
            && jump_points <= self.faces.min(area / 2) + 2 * self.irregular_cells
    }

    /// Catches up with edits to these cells.
    pub(crate) fn update<T: Topology>(
        &mut self,
        footing: &Footing<'_, T>,
        edited: impl Iterator<Item = Cell>,
    ) {
        let (grid, usual_cost) = (footing.grid, footing.usual_cost());
        self.cost_is_usual = usual_cost.is_some();
        if self.cost_is_usual && usual_cost != self.usual_cost {
            return self.rebuild(footing);
        }
        let Some(usual_cost) = self.usual_cost else { return };
        self.changed.clear();
        for cell in edited.flat_map(|cell| neighborhood(grid, cell)) {
            let is_irregular = footing.is_irregular(cell, usual_cost);
            let mask = if footing.is_open(cell) && !is_irregular {
                footing.masks[cell.index()]
            } else {
                0
            };
            let was_irregular =
                std::mem::replace(&mut self.is_irregular[cell.index()], is_irregular);
            self.irregular_cells =
                self.irregular_cells + usize::from(is_irregular) - usize::from(was_irregular);
            let old = std::mem::replace(&mut self.masks[cell.index()], mask);
            if old != mask {
                self.faces = self.faces + faces(mask) - faces(old);
                self.changed.push(cell);
            }
        }
        if self.repair().is_none() {
            self.fill_all();
        }
    }

    fn rebuild<T: Topology>(&mut self, footing: &Footing<'_, T>) {
        self.usual_cost = footing.usual_cost();
        self.cost_is_usual = self.usual_cost.is_some();
        let Some(usual_cost) = self.usual_cost else { return };
        self.is_irregular.fill(false);
        footing.for_each_irregular(usual_cost, |cell| self.is_irregular[cell.index()] = true);
        let cells = footing.costs.iter().zip(footing.masks).zip(&self.is_irregular);
        for (ours, ((cost, &mask), &is_irregular)) in self.masks.iter_mut().zip(cells) {
            *ours = if cost.is_finite() && !is_irregular { mask } else { 0 };
        }
        self.irregular_cells = self.is_irregular.iter().filter(|&&it| it).count();
        self.faces = self.masks.iter().map(|&mask| faces(mask)).sum();
        self.fill_all();
    }

    fn fill_all(&mut self) {
        self.jump_points = if self.steps.count == 8 {
            self.fill([0, 1], false)
                + self.fill([2, 3], false)
                + self.fill([4, 5], true)
                + self.fill([6, 7], true)
        } else {
            self.fill([0], false)
                + self.fill([2], false)
                + self.fill([1], true)
                + self.fill([3], true)
        };
    }

    /// Fills in some directions that all lead the same way in memory, and counts their jump points.
    #[inline(always)]
    fn fill<const N: usize>(&mut self, directions: [usize; N], is_sweep: bool) -> usize {
        let (offsets, masks) = (self.steps.offsets[0], &self.masks[..]);
        let (entries, mut jump_points) = (&mut self.entries[..masks.len()], 0);
        for number in 0..masks.len() {
            let index = if offsets[directions[0]] < 0 { number } else { masks.len() - 1 - number };
            for direction in directions {
                let scan = Scan { direction, offset: offsets[direction], is_sweep };
                let entry = scan.entry(entries, masks, index);
                entries[index][direction] = entry;
                jump_points += usize::from(!is_sweep && entry == JUMP_POINT | 1);
            }
        }
        jump_points
    }

    /// Mends the entries behind the changed cells. It gives up, with `None`, once it is clear that
    /// filling them all is cheaper.
    fn repair(&mut self) -> Option<()> {
        // Mending an entry jumps about in memory, and costs as much as filling a cell's eight.
        let (edited, mut allowance) = (self.changed.len(), 4096 + self.masks.len() / 4);
        for scan @ Scan { direction, offset, is_sweep } in Scan::all(self.steps) {
            for number in 0..if is_sweep { self.changed.len() } else { edited } {
                // A cell bears on its own entry and the one behind, and from there on each entry
                // only on the next.
                let mut index = self.changed[number].index();
                for behind in 0.. {
                    let Some(old) = self.entries.get(index).map(|entry| entry[direction]) else {
                        break;
                    };
                    let new = scan.entry(&self.entries, &self.masks, index);
                    if new == old && behind > 0 {
                        break;
                    }
                    allowance = allowance.checked_sub(1)?;
                    self.entries[index][direction] = new;
                    if !is_sweep {
                        self.jump_points += usize::from(new == JUMP_POINT | 1);
                        self.jump_points -= usize::from(old == JUMP_POINT | 1);
                        if (new ^ old) & JUMP_POINT != 0 {
                            self.changed.push(Cell::from_index(index));
                        }
                    }
                    index = index.wrapping_add_signed(-offset);
                }
            }
        }
        Some(())
    }

    /// The steps that a straight run takes, whether to a jump point or to a wall. It may stop
    /// counting once it has `enough`.
    #[inline(always)]
    pub(crate) fn run(&self, index: usize, direction: usize, enough: usize) -> usize {
        let mut steps = 0;
        loop {
            let at = index.wrapping_add_signed(self.steps.offsets[0][direction] * steps as isize);
            let hop = self.entries[at][direction] & !JUMP_POINT;
            if hop < LONGEST_RUN || steps >= enough {
                return steps + usize::from(hop);
            }
            // A full entry may end exactly at a jump point, so stop one short and look again.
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
            let stops = (ahead[one] | ahead[other]) & JUMP_POINT != 0;
            let is_longest = ahead[direction] & !JUMP_POINT == LONGEST_SWEEP;
            let longer = select_unpredictable(is_longest, LONGEST_SWEEP, ahead[direction] + 1);
            select_unpredictable(stops, 1, longer)
        } else {
            let longer = ahead[direction] + u8::from(ahead[direction] & !JUMP_POINT < LONGEST_RUN);
            let stops = openings(direction, masks[index], masks[next]) != 0;
            select_unpredictable(stops, JUMP_POINT | 1, longer)
        };
        // A legal step to a cell with no mask is a step to an irregular one.
        let entry = select_unpredictable(masks[next] == 0, JUMP_POINT | 1, entry);
        select_unpredictable(masks[index] >> direction & 1 == 0, 0, entry)
    }
}
