//! An area laid out for vector work: blocks of cells, and a lane for each cell's numbers.

use std::ops::{Index, IndexMut};

use defilade_grid::{Cell, Frame, Run, Topology};

pub(crate) const LANES: usize = Frame::LANES;

/// Some of the [`LANES`] slots from `start` on, all in one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block {
    pub(crate) start: u32,
    /// Bit `n` is set if slot `start + n` is in the area.
    pub(crate) mask: u16,
}

impl Block {
    /// The lanes that are in the area, from the left.
    #[inline]
    pub(crate) fn lanes(self) -> impl Iterator<Item = usize> {
        set_bits(self.mask.into())
    }

    #[inline]
    pub(crate) fn cell(self, lane: usize) -> Cell {
        Cell::from_index(self.start as usize + lane)
    }

    /// From `start` to the last cell that is in the area.
    #[inline]
    pub(crate) fn run(self) -> Run {
        Run::new(self.cell(0), LANES - self.mask.leading_zeros() as usize)
    }
}

/// The numbers of the bits that are set, from the lowest.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// A number for each slot of a block. Those outside its mask mean nothing.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Lanes<V = f32>(pub(crate) [V; LANES]);

/// A block's number times [`LANES`], plus a lane. Seats sort as their cells do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Seat(pub(crate) u32);

impl Seat {
    #[inline]
    pub(crate) fn new(block: usize, lane: usize) -> Self {
        Self((block * LANES + lane) as u32)
    }

    #[inline]
    pub(crate) fn block(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline]
    pub(crate) fn lane(self) -> usize {
        self.0 as usize % LANES
    }

    #[inline]
    pub(crate) fn bit(self) -> u16 {
        1 << self.lane()
    }
}

impl Index<Seat> for Vec<Lanes> {
    type Output = f32;

    #[inline]
    fn index(&self, seat: Seat) -> &f32 {
        &self.as_slice()[seat.block()].0[seat.lane()]
    }
}

impl IndexMut<Seat> for Vec<Lanes> {
    #[inline]
    fn index_mut(&mut self, seat: Seat) -> &mut f32 {
        &mut self.as_mut_slice()[seat.block()].0[seat.lane()]
    }
}

/// Makes `values` a list of `len` equal ones, in the room that it has.
#[inline]
pub(crate) fn refill<V: Clone>(values: &mut Vec<V>, len: usize, value: V) {
    values.clear();
    values.resize(len, value);
}

/// The cells of an area, with their scores.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    /// In reading order, if [`seat`](Self::seat) is to work.
    pub(crate) blocks: Vec<Block>,
    /// Where the last block's row ends.
    row_end: usize,
    pub(crate) asker: Option<Cell>,
    /// From the asker. It is empty until [`measure`](Self::measure)d, unless the shape gave them.
    pub(crate) distances: Vec<Lanes>,
    pub(crate) scores: Vec<Lanes>,
}

impl Sheet {
    #[inline]
    pub(crate) fn clear(&mut self, asker: Option<Cell>) {
        self.blocks.clear();
        self.distances.clear();
        self.asker = asker;
    }

    /// Adds a run of the frame, in the last block as far as it fits there.
    #[inline]
    pub(crate) fn push(&mut self, frame: Frame, run: Run) {
        let ones = |count: usize| ((1u32 << count.min(LANES)) - 1) as u16;
        let (mut start, end) = (run.range().start, run.range().end);
        if let Some(last) = self.blocks.last_mut()
            && let Some(lane) = start.checked_sub(last.start as usize)
            && lane < LANES
            && start < self.row_end
        {
            last.mask |= ones(run.len()) << lane;
            start += LANES - lane;
        } else {
            self.row_end = start + frame.width().saturating_sub(frame.column_row(run.start())[0]);
        }
        let block = |start: usize| Block { start: start as u32, mask: ones(end - start) };
        self.blocks.extend((start..end).step_by(LANES).map(block));
    }

    pub(crate) fn count(&self) -> usize {
        self.blocks.iter().map(|block| block.mask.count_ones() as usize).sum()
    }

    /// Where each cell is, in reading order.
    #[inline]
    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(index, block)| block.lanes().map(move |lane| Seat::new(index, lane)))
    }

    #[inline]
    pub(crate) fn cell(&self, seat: Seat) -> Cell {
        self.blocks[seat.block()].cell(seat.lane())
    }

    /// Where a cell is, if it is in the area.
    #[inline]
    pub(crate) fn seat(&self, cell: Cell) -> Option<Seat> {
        let after = self.blocks.partition_point(|block| block.cell(0) <= cell);
        self.seat_in(after.checked_sub(1)?, cell)
    }

    /// Where a cell is, if it is in this block.
    #[inline]
    pub(crate) fn seat_in(&self, index: usize, cell: Cell) -> Option<Seat> {
        let block = self.blocks.get(index)?;
        let lane = cell.index().wrapping_sub(block.start as usize);
        (lane < LANES && block.mask >> lane & 1 == 1).then(|| Seat::new(index, lane))
    }

    /// Removes the cells for which `keep` is false.
    #[inline]
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Cell) -> bool) {
        for block in &mut self.blocks {
            for lane in block.lanes() {
                block.mask &= !(u16::from(!keep(block.cell(lane))) << lane);
            }
        }
    }

    /// Sets `values` to `value(cell)` for each cell, and to 0 in the other lanes.
    #[inline]
    pub(crate) fn tabulate(&self, values: &mut Vec<Lanes>, mut value: impl FnMut(Cell) -> f32) {
        refill(values, self.blocks.len(), Lanes::default());
        for (block, values) in self.blocks.iter().zip(values) {
            block.lanes().for_each(|lane| values.0[lane] = value(block.cell(lane)));
        }
    }

    /// The distance from the asker, or 0 if there is none.
    #[inline]
    pub(crate) fn distance(&self, topology: &impl Topology, seat: Seat) -> f32 {
        match self.asker {
            Some(_) if !self.distances.is_empty() => self.distances[seat],
            Some(asker) => topology.distance(asker, self.cell(seat)),
            None => 0.0,
        }
    }

    /// Fills in [`distances`](Self::distances), if there is an asker.
    pub(crate) fn measure(&mut self, topology: &impl Topology) {
        if let Some(asker) = self.asker.filter(|_| self.distances.is_empty()) {
            let mut distances = std::mem::take(&mut self.distances);
            self.tabulate(&mut distances, |cell| topology.distance(asker, cell));
            self.distances = distances;
        }
    }
}
