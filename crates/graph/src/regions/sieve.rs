//! Closes every gap, then opens again those that are no chokes.

use std::cmp::Reverse;
use std::ops::Range;

use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use super::gaps::Gap;
use super::nearest::NearestWalls;
use super::pieces::Pieces;
use super::plan::{Plan, Point, directions, plus};
use super::rules::{is_cranny, is_pillar, is_room, is_swelling};

/// A closed gap.
pub(super) struct Cut {
    pub(super) gap: Gap,
    cells: Range<usize>,
    /// The pieces that it parts, the roomier first, as of the last [`Sieve::open_loops`].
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
        let (mut cuts, mut cells) = (Vec::with_capacity(gaps.len()), Vec::new());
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
        sieve.open_wide();
        sieve.open_unclean();
        while sieve.open_loops()
            || sieve.open_colonnades()
            || sieve.open_swellings()
            || sieve.open_crannies()
        {}
        sieve
    }

    pub(super) fn cells(&self, cut: &Cut) -> &[(Point, usize)] {
        &self.cells[cut.cells.clone()]
    }

    /// Opens, from the widest, each cut that has not a room on both sides.
    fn open_wide(&mut self) {
        for cut in (0..self.cuts.len()).rev() {
            // Other cuts crowd round the ends, but leave the middle of a long one clear.
            let Range { start, end } = self.cuts[cut].cells;
            let margin = if end - start > 3 { (end - start - 2) / 2 } else { 0 };
            let (touched, width) = (self.touched(start + margin..end - margin), self.width(cut));
            let rooms = touched.iter().filter(|&&piece| is_room(self.pieces.width(piece), width));
            if touched.len() < 2 || rooms.count() < 2 {
                self.open(cut);
            }
        }
        self.forget_opened();
    }

    /// Opens, from the widest, each cut that could not be an edge of the graph of regions.
    fn open_unclean(&mut self) {
        for cut in (0..self.cuts.len()).rev() {
            match self.touched(self.cuts[cut].cells.clone())[..] {
                [one, other] if self.stands_alone(cut, [one, other]) => {
                    self.cuts[cut].sides = [one, other];
                }
                _ => self.open(cut),
            }
        }
        self.forget_opened();
    }

    /// Opens the cuts whose sides have become one piece, and tells whether there were any. It
    /// brings each cut's `sides` up to date: a clean cut can never gain a third.
    fn open_loops(&mut self) -> bool {
        for cut in 0..self.cuts.len() {
            let mut sides = self.cuts[cut].sides.map(|piece| self.pieces.root(piece));
            sides.sort_unstable_by_key(|&piece| (Reverse(self.pieces.clearance(piece)), piece));
            self.cuts[cut].sides = sides;
            if sides[0] == sides[1] {
                self.open(cut);
            }
        }
        self.forget_opened()
    }

    /// The pieces that are one step from some of the cuts' cells.
    #[inline]
    fn touched(&mut self, cells: Range<usize>) -> SmallVec<[usize; 8]> {
        let mut touched = SmallVec::<[usize; 8]>::new();
        for &(point, _) in &self.cells[cells] {
            self.pieces.beside(point, |piece| {
                if !touched.contains(&piece) {
                    touched.push(piece);
                }
            });
        }
        touched
    }

    /// Whether a cut shares no cell, and steps only onto such cuts as also border one of its
    /// sides. Otherwise it would offer a way that the graph of regions does not show.
    fn stands_alone(&mut self, cut: usize, sides: [usize; 2]) -> bool {
        self.cells[self.cuts[cut].cells.clone()].iter().all(|&(point, slot)| {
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
            let mut openings = UnionFind::new(border.len());
            for (place, &(_, cut)) in border.iter().enumerate() {
                for earlier in (0..place).filter(|&it| self.flank_pillar(cut, border[it].1)) {
                    openings.union(place, earlier);
                }
            }
            let mut widths = vec![0.0; border.len()];
            for (opening, &(_, cut)) in openings.into_labeling().into_iter().zip(border) {
                widths[opening] += self.width(cut);
            }
            if widths.iter().any(|&width| !is_room(ground, width)) {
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
        for ends in self.cuts_by_piece().chunk_by(|a, b| a.0 == b.0) {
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

    /// Opens the way into each cranny, and tells whether there were any. Each cut's `sides` must
    /// be up to date.
    fn open_crannies(&mut self) -> bool {
        let widths = self.cuts.iter().map(|cut| self.pieces.width(cut.sides[0]));
        let roomiest = widths.fold(0.0, f32::max);
        for ends in self.cuts_by_piece().chunk_by(|a, b| a.0 == b.0) {
            let (piece, first) = ends[0];
            let sides = self.cuts[first].sides;
            if piece == sides[1]
                && ends.iter().all(|&(_, cut)| self.cuts[cut].sides == sides)
                && is_cranny(self.pieces.width(piece), self.pieces.area(piece), roomiest)
            {
                ends.iter().for_each(|&(_, cut)| self.open(cut));
            }
        }
        self.forget_opened()
    }

    /// Each piece with each of its cuts, in order.
    fn cuts_by_piece(&self) -> Vec<(usize, usize)> {
        let mut ends: Vec<_> = (self.cuts.iter().enumerate())
            .flat_map(|(cut, Cut { sides, .. })| sides.map(|piece| (piece, cut)))
            .collect();
        ends.sort_unstable();
        ends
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
