//! Footprints: the cells that a look or a walk reaches, as rows of bits.
//!
//! Sight and walking make a footprint. Stamps, areas, visibility and cover read it, a vector of
//! cells at a time, with the bits as the mask.
//!
//! ```text
//! . . o o o . .      strip 0: starts in column 2, bits 0b111
//! . o o # . o .      strip 1: starts in column 1, bits 0b10011
//! . o @ o o o .      strip 2: starts in column 1, bits 0b11111
//! ```
//!
//! A list of strips, unlike one rectangle, also holds the cells beyond a seam or a portal, and
//! those of a graph, so that these need no other code.
//!
//! Invariants: strips are in reading order and do not overlap; bit 0 of each is set; and the cells
//! of one strip are all in one row.

use smallvec::SmallVec;

use crate::{Cell, Frame, Patch, Run};

/// Some of the 32 cells from `start` on, in one row: bit `n` stands for the cell `n` further right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strip {
    /// The cell of bit 0.
    pub start: Cell,
    /// Which cells are in.
    pub bits: u32,
}

impl Strip {
    /// The most cells that a strip spans.
    pub const WIDTH: usize = 32;

    /// Full strips that hold the cells of a run, from left to right.
    #[inline(always)]
    pub fn covering(run: Run) -> impl Iterator<Item = Self> {
        let end = run.range().end;
        run.range().step_by(Self::WIDTH).map(move |start| Self {
            start: Cell::from_index(start),
            bits: u32::MAX >> (start + Self::WIDTH).saturating_sub(end),
        })
    }

    /// How many cells there are from `start` to the last one that is in, gaps included.
    #[inline(always)]
    pub fn span(self) -> usize {
        Self::WIDTH - self.bits.leading_zeros() as usize
    }

    /// The cells of the [`span`](Self::span), gaps included.
    #[inline(always)]
    pub fn run(self) -> Run {
        Run::new(self.start, self.span())
    }

    /// The cells that are in, from left to right.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        let mut bits = self.bits;
        std::iter::from_fn(move || {
            let offset = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(Cell::from_index(self.start.index() + offset))
        })
    }

    /// The same bits, so many slots further on in the frame.
    #[inline(always)]
    pub fn shifted(self, slots: isize) -> Self {
        Self { start: Cell::from_index(self.start.index().wrapping_add_signed(slots)), ..self }
    }

    /// The strip's bits as they lie in the 32 cells from `start` on.
    #[inline(always)]
    pub fn bits_at(self, start: Cell) -> u32 {
        let distance = self.start.index().abs_diff(start.index()) as u32;
        let shifted = match self.start >= start {
            true => self.bits.checked_shl(distance),
            false => self.bits.checked_shr(distance),
        };
        shifted.unwrap_or(0)
    }
}

/// Room for the numbers of a disc of radius 8.
const LEAST_ROOM: usize = 224;

/// A set of cells, with a number for each or for none.
///
/// It is built in reading order, and keeps its memory when it is cleared.
#[derive(Debug, Default)]
pub struct Footprint {
    /// Up to a radius of 12 these are kept in place, which saves an allocation for each footprint,
    /// and a fetch from memory whenever one is read.
    strips: SmallVec<[Strip; 25]>,
    /// The numbers of each strip's span, one strip after another. [`Strip::WIDTH`] spare ones
    /// follow, so that a whole vector can be read or written anywhere in a span.
    values: Vec<f32>,
    /// How many of `values` belong to strips.
    used: usize,
}

impl Footprint {
    /// A footprint with no cells. It allocates nothing.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes every cell.
    #[inline]
    pub fn clear(&mut self) {
        self.strips.clear();
        self.used = 0;
    }

    /// Makes room for so many more strips at once.
    #[inline]
    pub fn reserve(&mut self, strips: usize) {
        self.strips.reserve_exact(strips);
    }

    /// Adds the cells that `bits` picks among the 32 from `start` on. They must be in one row, and
    /// after every cell that is in already. `start` itself may lie before the row.
    #[inline(always)]
    pub fn push(&mut self, start: Cell, bits: u32) {
        if bits != 0 {
            let gap = bits.trailing_zeros();
            let start = Cell::from_index(start.index() + gap as usize);
            self.strips.push(Strip { start, bits: bits >> gap });
        }
    }

    /// Like [`push`](Self::push), with `values[n]` as the number of bit `n`. It is fastest if
    /// `values` goes on for 32 numbers from the first cell that is in.
    #[inline(always)]
    pub fn push_with(&mut self, start: Cell, bits: u32, values: &[f32]) {
        if bits == 0 {
            return;
        }
        self.push(start, bits);
        let values = &values[bits.trailing_zeros() as usize..];
        let span = Strip::WIDTH - (bits.leading_zeros() + bits.trailing_zeros()) as usize;
        let room = self.grow(span);
        match values.first_chunk::<{ Strip::WIDTH }>() {
            Some(whole) => room[..Strip::WIDTH].copy_from_slice(whole),
            None => room[..span].copy_from_slice(&values[..span]),
        }
    }

    /// Adds every cell of a run that comes after those that are in already.
    #[inline]
    pub fn push_run(&mut self, run: Run) {
        self.strips.extend(Strip::covering(run));
    }

    /// Adds one cell that comes after those that are in already, with its number if the others
    /// have one.
    #[inline]
    pub fn push_cell(&mut self, frame: Frame, cell: Cell, value: Option<f32>) {
        let column = frame.column_row(cell)[0];
        let mut added = 1;
        match self.strips.last_mut().map(|last| (cell.index() - last.start.index(), last)) {
            Some((offset, last)) if offset < Strip::WIDTH && offset <= column => {
                added = offset + 1 - last.span();
                last.bits |= 1 << offset;
            }
            _ => self.push(cell, 1),
        }
        if let Some(value) = value {
            self.grow(added)[..added].fill(value);
        }
    }

    /// Becomes a copy of `source`, with every strip [shifted](Strip::shifted).
    #[inline]
    pub fn copy_shifted(&mut self, source: &Self, slots: isize) {
        self.clear();
        self.strips.extend(source.strips.iter().map(|strip| strip.shifted(slots)));
        if source.has_values() {
            self.grow(source.used)[..source.used].copy_from_slice(&source.values[..source.used]);
        }
    }

    /// Makes room for `count` more numbers, and lends it with the spare ones after it.
    #[inline(always)]
    fn grow(&mut self, count: usize) -> &mut [f32] {
        let first = self.used;
        self.used += count;
        if self.values.len() < self.used + Strip::WIDTH {
            // Growing well ahead spares new scratch a reallocation for every few rows.
            self.values.resize((2 * self.used).max(LEAST_ROOM) + Strip::WIDTH, 0.0);
        }
        &mut self.values[first..]
    }

    /// The strips, in reading order.
    #[inline]
    pub fn strips(&self) -> &[Strip] {
        &self.strips
    }

    /// Whether the cells have numbers.
    #[inline]
    pub fn has_values(&self) -> bool {
        self.used > 0
    }

    /// Each strip with its numbers, that of bit `n` at index `n`. The slice is at least 32 long.
    /// Where a bit is not set, its number means nothing and may be infinite or NaN.
    ///
    /// The cells must [have numbers](Self::has_values), unless there are no cells.
    #[inline(always)]
    pub fn with_values(&self) -> impl ExactSizeIterator<Item = (Strip, &[f32])> + Clone {
        let mut rest = &self.values[..];
        self.strips.iter().map(move |&strip| {
            let values = rest;
            rest = &rest[strip.span()..];
            (strip, values)
        })
    }

    /// The numbers of all spans, one after another, and then at least 32 meaningless ones.
    #[inline]
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The numbers of all spans, and then meaningless ones up to a whole number of vectors.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values[..self.used.next_multiple_of(Frame::LANES)]
    }

    /// The cells, in reading order.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.strips.iter().flat_map(|strip| strip.cells())
    }

    /// Each cell with its number, as for [`with_values`](Self::with_values).
    pub fn cells_with_values(&self) -> impl Iterator<Item = (Cell, f32)> + Clone {
        self.with_values().flat_map(|(strip, values)| {
            strip.cells().map(move |cell| (cell, values[cell.index() - strip.start.index()]))
        })
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.strips.iter().map(|strip| strip.bits.count_ones() as usize).sum()
    }

    /// Whether there are no cells.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.strips.is_empty()
    }

    /// Which of the 32 cells from `start` on are in.
    #[inline]
    pub fn bits_at(&self, start: Cell) -> u32 {
        let first = self.strips.partition_point(|it| it.run().range().end <= start.index());
        let end = start.index() + Strip::WIDTH;
        let near = self.strips[first..].iter().take_while(|strip| strip.start.index() < end);
        near.fold(0, |bits, strip| bits | strip.bits_at(start))
    }

    /// Gives [`bits_at`](Self::bits_at) for starts that are asked about in reading order. That is a
    /// merge of two sorted lists, so it needs no search.
    #[inline(always)]
    pub fn bits_in_order(&self) -> impl FnMut(Cell) -> u32 {
        let mut rest = self.strips();
        #[inline(always)]
        move |start| {
            let (end, mut bits) = (start.index() + Strip::WIDTH, 0);
            for strip in rest {
                // A strip that starts this far before the end overlaps, if that is from 1 to 63.
                let Some(gap @ 1..) = end.checked_sub(strip.start.index()) else { break };
                match gap < 2 * Strip::WIDTH {
                    true => bits |= u64::from(strip.bits) << Strip::WIDTH >> gap,
                    false => rest = &rest[1..],
                }
            }
            bits as u32
        }
    }

    /// Whether a cell is in.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.bits_at(cell) & 1 == 1
    }

    /// Whether any cell, once [shifted](Strip::shifted), is also in a set that has bit `n % 8` of
    /// byte `n / 8` for index `n`, and then eight spare bytes. An empty slice is an empty set.
    #[inline]
    pub fn meets(&self, shift: isize, bit_set: &[u8]) -> bool {
        let meets = |strip: &Strip| {
            let strip = strip.shifted(shift);
            let bytes = bit_set.get(strip.start.index() / 8..).and_then(<[u8]>::first_chunk);
            let bits =
                bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes) >> (strip.start.index() % 8));
            bits as u32 & strip.bits != 0
        };
        !bit_set.is_empty() && self.strips.iter().any(meets)
    }

    /// The least rectangle that holds every cell.
    #[inline]
    pub fn bounds(&self, frame: Frame) -> Option<Patch> {
        let top = frame.column_row(self.strips.first()?.start)[1];
        let bottom = frame.column_row(self.strips.last()?.start)[1];
        let (left, right) = self.strips.iter().fold((usize::MAX, 0), |(left, right), strip| {
            let column = frame.column_row(strip.start)[0];
            (left.min(column), right.max(column + strip.span()))
        });
        Some(Patch::new(Run::new(frame.cell(left, top), right - left), bottom - top + 1))
    }
}

/// A copy takes no more memory than it needs, since layers keep one for each source.
impl Clone for Footprint {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let spare = if source.has_values() { Strip::WIDTH } else { 0 };
        self.strips.clear();
        self.strips.reserve_exact(source.strips.len());
        self.strips.extend_from_slice(&source.strips);
        self.values.clear();
        self.values.reserve_exact(source.used + spare);
        self.values.extend_from_slice(&source.values[..source.used + spare]);
        self.used = source.used;
    }
}

/// Footprints are equal when their strips are, and the numbers of the cells that are in.
impl PartialEq for Footprint {
    fn eq(&self, other: &Self) -> bool {
        (&self.strips, self.used) == (&other.strips, other.used)
            && (!self.has_values() || self.cells_with_values().eq(other.cells_with_values()))
    }
}
