//! Closes every gap, then opens again those that are no chokes.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use super::gaps::Gap;
use super::nearest::NearestWalls;
use super::pieces::Pieces;
use super::plan::{Plan, Point, directions, plus};

/// Whether ground this wide is a place of its own beyond a gap this wide. Both are in cells.
fn is_room(ground: f32, gap: f32) -> bool {
    ground >= 1.25 * gap + 1.25
}

/// Whether a room with two ways out is only a swelling in the passage to wider ground `beyond`.
fn is_swelling(ground: f32, gap: f32, beyond: f32) -> bool {
    ground < (3.0 * gap).min(1.3 * gap + 5.0) && 1.5 * ground <= beyond
}

/// Whether a wall this thick is only a pillar in an opening this wide.
fn is_pillar(wall: f32, opening: f32) -> bool {
    4.0 * wall <= opening
}

/// A closed gap.
pub(super) struct Cut {
    pub(super) gap: Gap,
    cells: Range<usize>,
    /// The two roomiest pieces that it touched when last tested, the roomier first.
    pub(super) sides: [usize; 2],
    is_closed: bool,
}

pub(super) struct Sieve<'a> {
    plan: &'a Plan,
    pub(super) pieces: Pieces<'a>,
    /// From the narrowest.
    pub(super) cuts: Vec<Cut>,
    /// The points and slots of all cuts.
    cells: Vec<(Point, usize)>,
}

impl<'a> Sieve<'a> {
    /// Leaves only chokes closed. Each then touches just two pieces, and shares no cell.
    pub(super) fn run(plan: &'a Plan, nearest: &'a NearestWalls, gaps: Vec<Gap>) -> Self {
        let (mut cuts, mut cells) = (Vec::new(), Vec::new());
        for gap in gaps {
            let start = cells.len();
            if gap.trace(plan, nearest, &mut cells) {
                cuts.push(Cut { gap, cells: start..cells.len(), sides: [0; 2], is_closed: true });
            } else {
                cells.truncate(start);
            }
        }
        let pieces = Pieces::new(plan, nearest, cells.iter().map(|&(_, slot)| slot));
        let mut sieve = Self { plan, pieces, cuts, cells };
        // Cuts crowd each other at first, so none is blamed for that until most are gone.
        sieve.sift(false);
        while sieve.sift(true) || sieve.open_colonnades() || sieve.open_swellings() {}
        sieve
    }

    pub(super) fn cells(&self, cut: &Cut) -> &[(Point, usize)] {
        &self.cells[cut.cells.clone()]
    }

    /// Opens the cuts that fail, from the widest, and tells whether there were any.
    fn sift(&mut self, must_be_clean: bool) -> bool {
        for cut in (0..self.cuts.len()).rev() {
            let touched = self.touched(cut);
            let passes = match touched[..] {
                [wider, narrower, ref others @ ..] => {
                    self.cuts[cut].sides = [wider, narrower];
                    is_room(self.pieces.width(narrower), self.width(cut))
                        && (!must_be_clean || others.is_empty() && self.stands_alone(cut))
                }
                _ => false,
            };
            if !passes {
                self.open(cut);
            }
        }
        self.forget_opened()
    }

    /// The pieces that are one step from a cut, from the roomiest.
    fn touched(&mut self, cut: usize) -> SmallVec<[usize; 8]> {
        let mut touched = SmallVec::<[usize; 8]>::new();
        for &(point, _) in &self.cells[self.cuts[cut].cells.clone()] {
            self.pieces.beside(point, |piece| {
                if !touched.contains(&piece) {
                    touched.push(piece);
                }
            });
        }
        touched.sort_unstable_by_key(|&piece| (Reverse(self.pieces.clearance(piece)), piece));
        touched
    }

    /// Whether a cut shares no cell, and steps only onto such cuts as also border one of its
    /// sides. Otherwise it would offer a way that the graph of regions does not show.
    fn stands_alone(&mut self, cut: usize) -> bool {
        let Cut { ref cells, sides, .. } = self.cuts[cut];
        self.cells[cells.clone()].iter().all(|&(point, slot)| {
            let ring = self.plan.ring(point);
            !self.pieces.is_closed_twice(slot)
                && directions(self.plan.steps(&ring)).all(|direction| {
                    let mut harmless = self.pieces.piece(ring[direction]).is_some();
                    if !harmless {
                        let next = plus(point, self.plan.around()[direction]);
                        self.pieces.beside(next, |piece| harmless |= sides.contains(&piece));
                    }
                    harmless
                })
        })
    }

    /// Opens the cuts that are narrow only because pillars stand in a wide opening, and tells
    /// whether there were any. Each cut's `sides` must be up to date.
    fn open_colonnades(&mut self) -> bool {
        let mut by_sides: Vec<_> = self.cuts.iter().map(|cut| cut.sides).zip(0..).collect();
        by_sides.sort_unstable();
        for border in by_sides.chunk_by(|a, b| a.0 == b.0) {
            let ground = self.pieces.width(border[0].0[1]);
            let is_too_wide = |cut: usize| {
                let beside = border.iter().filter(|it| it.1 != cut && self.flank_pillar(cut, it.1));
                !is_room(ground, beside.fold(self.width(cut), |sum, it| sum + self.width(it.1)))
            };
            if border.iter().any(|&(_, cut)| is_too_wide(cut)) {
                border.iter().for_each(|&(_, cut)| self.open(cut));
            }
        }
        self.forget_opened()
    }

    fn flank_pillar(&self, one: usize, other: usize) -> bool {
        let [ends, other_ends] = [one, other].map(|cut| self.cuts[cut].gap.ends());
        let norms = ends.map(|end| other_ends.map(|to| self.plan.norm_between(end, to)));
        let least = norms.into_iter().flatten().fold(i64::MAX, i64::min);
        is_pillar(self.plan.length(least) + 1.0, self.width(one) + self.width(other))
    }

    /// Opens the wider end of each swelling, so that a ragged passage keeps one choke, and tells
    /// whether there were any. Each cut's `sides` must be up to date.
    fn open_swellings(&mut self) -> bool {
        let mut ends: Vec<_> = (self.cuts.iter().enumerate())
            .flat_map(|(cut, Cut { sides, .. })| sides.map(|piece| (piece, cut)))
            .collect();
        ends.sort_unstable();
        for ends in ends.chunk_by(|a, b| a.0 == b.0) {
            let &[(piece, narrower), (_, wider)] = ends else { continue };
            let both = [narrower, wider].map(|cut| &self.cuts[cut]);
            let [one, other] = both.map(|cut| self.pieces.width(cut.sides[0]));
            if both.iter().all(|cut| cut.is_closed)
                && is_swelling(self.pieces.width(piece), self.width(wider), one.max(other))
            {
                self.open(wider);
            }
        }
        self.forget_opened()
    }

    fn width(&self, cut: usize) -> f32 {
        (self.plan.length(self.cuts[cut].gap.norm) - 1.0).max(1.0)
    }

    fn open(&mut self, cut: usize) {
        self.cuts[cut].is_closed = false;
        for &(point, slot) in &self.cells[self.cuts[cut].cells.clone()] {
            self.pieces.open(point, slot);
        }
    }

    fn forget_opened(&mut self) -> bool {
        let before = self.cuts.len();
        self.cuts.retain(|cut| cut.is_closed);
        self.cuts.len() < before
    }
}
