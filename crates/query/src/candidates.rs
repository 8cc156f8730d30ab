//! The candidate cells of a question, laid out for SIMD.
//!
//! The cells are held as [`Strip`]s of at most 16, so that one vector load from a layer serves a
//! whole strip. Each number that the cells have, such as a score, is a *table*: one [`Lanes`] for
//! each strip.
//!
//! ```text
//! . . o o o . .      strip 0: starts in column 2, bits 0b00111      scores[0] = [4, 7, 5, ?, ?, …]
//! . o o # . o .      strip 1: starts in column 1, bits 0b10011      scores[1] = [3, 6, ?, ?, 2, …]
//! ```
//!
//! Removing a cell only clears its bit, so the tables never have to be compacted. Unlike in a
//! [`Footprint`], bit 0 of a strip may therefore be clear, and so may all its bits.
//!
//! Invariants: a strip starts inside the frame and its cells are in one row; only its low 16 bits
//! are used; and a lane whose bit is clear may hold anything, NaN included.

mod distance;

use std::mem::take;
use std::ops::{Index, IndexMut};

use defilade_grid::{Cell, Footprint, Frame, Run, Strip, Topology};
pub(crate) use distance::direct_distances;

pub(crate) const LANES: usize = Frame::LANES;
/// The bits of a strip that has a cell in every lane.
pub(crate) const ALL_LANES: u32 = (1 << LANES) - 1;

/// A number for each lane of one strip.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Lanes<V = f32>(pub(crate) [V; LANES]);

/// Where a cell's number is in a table: its strip's index times [`LANES`], plus its lane. These
/// sort in the reading order of their cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LaneIndex(u32);

impl LaneIndex {
    #[inline]
    pub(crate) fn new(strip: usize, lane: usize) -> Self {
        Self((strip * LANES + lane) as u32)
    }

    #[inline]
    pub(crate) fn strip(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline]
    pub(crate) fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

impl Index<LaneIndex> for Vec<Lanes> {
    type Output = f32;

    #[inline]
    fn index(&self, index: LaneIndex) -> &f32 {
        &self.as_slice()[index.strip()].0[index.lane()]
    }
}

impl IndexMut<LaneIndex> for Vec<Lanes> {
    #[inline]
    fn index_mut(&mut self, index: LaneIndex) -> &mut f32 {
        &mut self.as_mut_slice()[index.strip()].0[index.lane()]
    }
}

/// The numbers of the bits that are set, from the lowest.
#[inline]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The bits of the first `count` lanes, or of all lanes if there are fewer.
#[inline]
pub(crate) fn first_lanes(count: usize) -> u32 {
    (1 << count.min(LANES)) - 1
}

/// The cell in one lane of a strip.
#[inline]
pub(crate) fn cell_in(strip: Strip, lane: usize) -> Cell {
    Cell::from_index(strip.start.index() + lane)
}

/// Makes `values` a list of `len` equal ones, reusing its memory.
#[inline]
pub(crate) fn refill<V: Clone>(values: &mut Vec<V>, len: usize, value: V) {
    values.clear();
    values.resize(len, value);
}

/// Makes `table` hold `value(cell)` for each cell of the strips, and 0 in the other lanes.
#[inline]
pub(crate) fn tabulate(
    strips: &[Strip],
    table: &mut Vec<Lanes>,
    mut value: impl FnMut(Cell) -> f32,
) {
    refill(table, strips.len(), Lanes::default());
    for (&strip, values) in strips.iter().zip(table) {
        set_bits(strip.bits).for_each(|lane| values.0[lane] = value(cell_in(strip, lane)));
    }
}

/// The cells that a question still considers, with their distances and scores.
#[derive(Clone, Debug, Default)]
pub(crate) struct Candidates {
    /// In reading order, except in a [`RecipeLayer`](crate::RecipeLayer), which never searches
    /// them.
    pub(crate) strips: Vec<Strip>,
    /// The index just past the last cell in the row of the last strip.
    row_end: usize,
    pub(crate) asker: Option<Cell>,
    /// From the asker. A walk fills it; otherwise it is empty until [`measure`](Self::measure).
    pub(crate) distances: Vec<Lanes>,
    pub(crate) scores: Vec<Lanes>,
    /// The highest score, or -∞ if no cell has one. It is set when scoring ends.
    pub(crate) highest: f32,
}

impl Candidates {
    #[inline]
    pub(crate) fn clear(&mut self, asker: Option<Cell>) {
        self.strips.clear();
        self.distances.clear();
        self.asker = asker;
    }

    /// Adds a run of cells. As many as fit join the last strip.
    #[inline]
    pub(crate) fn push_run(&mut self, frame: Frame, run: Run) {
        let (mut start, end) = (run.range().start, run.range().end);
        if let Some(last) = self.strips.last_mut()
            && let Some(lane) = start.checked_sub(last.start.index())
            && lane < LANES
            && start < self.row_end
        {
            last.bits |= first_lanes(run.len()) << lane & ALL_LANES;
            start += LANES - lane;
        } else {
            self.row_end = start + frame.width().saturating_sub(frame.column_row(run.start())[0]);
        }
        let strip =
            |start| Strip { start: Cell::from_index(start), bits: first_lanes(end - start) };
        self.strips.extend((start..end).step_by(LANES).map(strip));
    }

    /// Adds the cells of a footprint. Each of its strips, which span up to 32, makes one or two.
    pub(crate) fn push_footprint(&mut self, footprint: &Footprint) {
        self.strips.reserve(2 * footprint.strips().len());
        for &strip in footprint.strips() {
            self.strips.push(Strip { bits: strip.bits & ALL_LANES, ..strip });
            if strip.bits > ALL_LANES {
                self.strips.push(Strip { start: cell_in(strip, LANES), bits: strip.bits >> LANES });
            }
        }
    }

    /// Like [`push_footprint`](Self::push_footprint), for a walk from `start`. If that is where the
    /// asker stands, the walk's numbers become the cells' distances.
    pub(crate) fn push_walk(&mut self, walk: &Footprint, start: Option<Cell>) {
        if self.asker != start {
            return self.push_footprint(walk);
        }
        // The lists are moved to locals so that their lengths can stay in registers.
        let (mut strips, mut distances) = (take(&mut self.strips), take(&mut self.distances));
        strips.reserve(walk.strips().len());
        distances.reserve(walk.strips().len());
        for (strip, values) in walk.with_values() {
            let halves = &values.as_chunks().0[..2];
            strips.push(Strip { bits: strip.bits & ALL_LANES, ..strip });
            distances.push(Lanes(halves[0]));
            if strip.bits > ALL_LANES {
                strips.push(Strip { start: cell_in(strip, LANES), bits: strip.bits >> LANES });
                distances.push(Lanes(halves[1]));
            }
        }
        (self.strips, self.distances) = (strips, distances);
    }

    /// Keeps only the cells of a walk, and gives them its distances. They must have some already.
    pub(crate) fn keep_walk(&mut self, walk: &Footprint) {
        let mut rest = walk.with_values().peekable();
        for (strip, distances) in self.strips.iter_mut().zip(&mut self.distances) {
            let (start, mut reached) = (strip.start.index(), 0);
            // The walk's strips start up to 16 lanes in, and are copied 16 lanes at a time.
            let mut lanes = [0.0; 2 * LANES];
            while let Some(&(own, values)) =
                rest.peek().filter(|it| it.0.start.index() < start + LANES)
            {
                let (skipped, lane) = (
                    start.saturating_sub(own.start.index()),
                    own.start.index().saturating_sub(start),
                );
                if skipped < own.span() {
                    reached |= own.bits >> skipped << lane;
                    lanes[lane..][..LANES].copy_from_slice(&values[skipped..][..LANES]);
                }
                if own.run().range().end > start + LANES {
                    break;
                }
                rest.next();
            }
            strip.bits &= reached;
            distances.0.copy_from_slice(&lanes[..LANES]);
        }
    }

    /// The number of cells.
    pub(crate) fn len(&self) -> usize {
        self.strips.iter().map(|strip| strip.bits.count_ones() as usize).sum()
    }

    /// Unlike [`len`](Self::len), this stops counting once it knows.
    pub(crate) fn has_fewer_than(&self, limit: f32) -> bool {
        let mut count = 0;
        let is_still_fewer = |strip: &Strip| {
            count += strip.bits.count_ones();
            (count as f32) < limit
        };
        self.strips.iter().all(is_still_fewer)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.strips.iter().all(|strip| strip.bits == 0)
    }

    /// Where each cell is, in reading order.
    #[inline]
    pub(crate) fn indices(&self) -> impl Iterator<Item = LaneIndex> {
        self.strips.iter().enumerate().flat_map(|(number, strip)| {
            set_bits(strip.bits).map(move |lane| LaneIndex::new(number, lane))
        })
    }

    #[inline]
    pub(crate) fn cell(&self, index: LaneIndex) -> Cell {
        cell_in(self.strips[index.strip()], index.lane())
    }

    /// Where a cell is, if it is a candidate.
    #[inline]
    pub(crate) fn find(&self, cell: Cell) -> Option<LaneIndex> {
        let after = self.strips.partition_point(|strip| strip.start <= cell);
        self.find_in(after.checked_sub(1)?, cell)
    }

    /// Where a cell is, if it is in the strip with this number.
    #[inline]
    pub(crate) fn find_in(&self, number: usize, cell: Cell) -> Option<LaneIndex> {
        let strip = self.strips.get(number)?;
        let lane = cell.index().wrapping_sub(strip.start.index());
        (lane < LANES && strip.bits >> lane & 1 == 1).then(|| LaneIndex::new(number, lane))
    }

    /// Removes the cells for which `keep` is false.
    #[inline]
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Cell) -> bool) {
        for strip in &mut self.strips {
            for lane in set_bits(strip.bits) {
                strip.bits &= !(u32::from(!keep(cell_in(*strip, lane))) << lane);
            }
        }
    }

    /// One cell's distance from the asker, or 0 if there is no asker.
    #[inline]
    pub(crate) fn distance(&self, topology: &impl Topology, index: LaneIndex) -> f32 {
        match self.asker {
            Some(_) if !self.distances.is_empty() => self.distances[index],
            Some(asker) => topology.distance(asker, self.cell(index)),
            None => 0.0,
        }
    }

    /// The [`distance`](Self::distance) of each cell in the strip with this number.
    #[inline]
    pub(crate) fn strip_distances(&self, topology: &impl Topology, number: usize) -> Lanes {
        let mut distances = [Lanes::default()];
        match (self.distances.get(number), self.asker) {
            (Some(&known), _) => return known,
            (None, Some(asker)) => {
                direct_distances(topology, asker, &self.strips[number..=number], &mut distances);
            }
            (None, None) => {}
        }
        distances[0]
    }

    /// Fills in [`distances`](Self::distances), if there is an asker and they are not known yet.
    #[inline]
    pub(crate) fn measure(&mut self, topology: &impl Topology) {
        if let Some(asker) = self.asker.filter(|_| self.distances.is_empty()) {
            self.distances.resize(self.strips.len(), Lanes::default());
            direct_distances(topology, asker, &self.strips, &mut self.distances);
        }
    }
}

/// Finds candidates that lie near one another, such as the neighbours of successive cells. The
/// neighbour in a direction is usually in the same strip as the last one was, which saves a search.
#[derive(Default)]
pub(crate) struct NeighborFinder {
    last_strips: [usize; 8],
}

impl NeighborFinder {
    /// Where the cell is that a cell's `step`th step leads to, if it is a candidate.
    #[inline]
    pub(crate) fn find(
        &mut self,
        among: &Candidates,
        step: usize,
        cell: Cell,
    ) -> Option<LaneIndex> {
        let last = &mut self.last_strips[step % 8];
        let found = among.find_in(*last, cell).or_else(|| among.find(cell))?;
        *last = found.strip();
        Some(found)
    }
}
