//! A bucket queue, as in Dial's algorithm: the open list of every search that goes cell by cell.
//!
//! Keys that agree in their high bits share a bucket, and buckets are emptied in order. Unlike a
//! heap, it takes constant time for each entry. The price is that one bucket gives up its entries
//! newest first, whatever their keys, so a search must let a cell improve after it was expanded.
//!
//! ```text
//!            current
//!               v
//! ring   [ ] [ ] [a] [ ] [b] [c] [ ] ...      far: a heap of keys beyond the ring
//!                 |           |
//!                [d]         [e]              each bucket is a stack of chunks
//! ```
//!
//! All chunks come from one arena, so the memory that one search needed serves any other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use defilade_grid::Cell;

use crate::cost::Units;

/// The number of buckets in the ring.
const RING: usize = 1024;
/// In place of a chunk's number, at the end of a list.
const NONE: u32 = u32::MAX;

/// A cell, and its cost when it was queued. The entry is stale if the cell has improved since.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub(crate) cell: Cell,
    pub(crate) cost: Units,
}

/// A chunk of a stack, and how many of its entries are in use.
#[derive(Clone, Copy, Debug)]
struct Link {
    chunk: u32,
    len: u32,
}

#[derive(Clone, Copy, Debug)]
struct Chunk<E, const N: usize> {
    entries: [E; N],
    below: Link,
}

#[derive(Clone, Copy, Debug)]
struct Bucket {
    /// No key in the bucket is less.
    least: Units,
    top: Link,
}

/// A queue of entries `E`, stored `N` to a chunk. A* has few entries in each bucket and is fastest
/// with chunks of 1. A whole field has hundreds, and is fastest with long chunks.
#[derive(Clone, Debug)]
pub(crate) struct BucketQueue<E = Entry, const N: usize = 1> {
    /// A key's bucket has the number `key >> shift`.
    shift: u32,
    /// The number of the lowest bucket that may hold anything.
    current: i64,
    ring: Box<[Bucket; RING]>,
    /// A bit for each bucket of the ring, set if it has a chunk.
    occupied: [u64; RING / 64],
    chunks: Vec<Chunk<E, N>>,
    /// The first of the list of unused chunks.
    free: u32,
    far: BinaryHeap<Reverse<(Units, E)>>,
}

impl<E: Copy + Ord, const N: usize> Default for BucketQueue<E, N> {
    fn default() -> Self {
        Self {
            shift: 0,
            current: 0,
            ring: Box::new([Self::EMPTY; RING]),
            occupied: [0; _],
            chunks: Vec::new(),
            free: NONE,
            far: BinaryHeap::new(),
        }
    }
}

impl<E: Copy + Ord, const N: usize> BucketQueue<E, N> {
    /// Its top reads as a full chunk, so that one test tells when a push needs a new chunk.
    const EMPTY: Bucket = Bucket { least: Units::MAX, top: Link { chunk: NONE, len: N as u32 } };

    /// Empties the queue, and makes buckets `width` wide, rounded down to a power of two.
    pub(crate) fn reset(&mut self, width: Units) {
        self.reset_from(0, width);
    }

    /// Like [`reset`](Self::reset), for keys that start at `least`, which may be negative.
    pub(crate) fn reset_from(&mut self, least: Units, width: Units) {
        for (word, bits) in self.occupied.iter_mut().enumerate() {
            while *bits != 0 {
                self.ring[word * 64 + bits.trailing_zeros() as usize] = Self::EMPTY;
                *bits &= *bits - 1;
            }
        }
        self.shift = width.max(1).ilog2();
        self.current = least >> self.shift;
        self.chunks.clear();
        self.free = NONE;
        self.far.clear();
    }

    /// Queues an entry. A key below the current bucket goes into that bucket.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: Units, entry: E) {
        let number = key >> self.shift;
        let number = select_unpredictable(number < self.current, self.current, number);
        if number - self.current >= RING as i64 {
            return self.push_far(key, &[entry]);
        }
        let slot = number as usize % RING;
        let top = self.ring[slot].top;
        if N == 1 || top.len as usize == N {
            self.add_chunk(slot, entry, 1);
        } else {
            self.chunks[top.chunk as usize].entries[top.len as usize] = entry;
            self.ring[slot].top.len += 1;
        }
        let bucket = &mut self.ring[slot];
        bucket.least = select_unpredictable(key < bucket.least, key, bucket.least);
    }

    /// Moves on to the lowest bucket that holds anything, and gives a key that no entry is below.
    #[inline]
    pub(crate) fn advance(&mut self) -> Option<Units> {
        if self.ring[self.current as usize % RING].top.chunk == NONE {
            self.current = match self.gap_to_occupied() {
                Some(gap) => self.current + gap as i64,
                None => self.far.peek()?.0.0 >> self.shift,
            };
            while let Some(&Reverse((key, entry))) = self.far.peek()
                && (key >> self.shift) - self.current < RING as i64
            {
                self.far.pop();
                self.push(key, entry);
            }
        }
        Some(self.ring[self.current as usize % RING].least)
    }

    /// Takes up to `most` chunks from the bucket that [`advance`](Self::advance) found.
    #[inline(always)]
    pub(crate) fn take_chunks(&mut self, most: usize, mut visit: impl FnMut(&[E])) {
        let slot = self.current as usize % RING;
        let (mut top, mut free) = (self.ring[slot].top, self.free);
        for _ in 0..most {
            let Some(chunk) = self.chunks.get_mut(top.chunk as usize) else { break };
            visit(&chunk.entries[..if N == 1 { 1 } else { top.len as usize }]);
            let below = chunk.below;
            chunk.below.chunk = std::mem::replace(&mut free, top.chunk);
            top = below;
        }
        (self.ring[slot].top, self.free) = (top, free);
        if top.chunk == NONE {
            self.ring[slot] = Self::EMPTY;
            self.occupied[slot / 64] &= !(1 << (slot % 64));
        }
    }

    /// Puts a chunk on top of a bucket. It holds `first` if `len` is 1, and nothing if that is 0.
    #[inline(always)]
    fn add_chunk(&mut self, slot: usize, first: E, len: u32) {
        let (below, mut chunk) = (self.ring[slot].top, self.free);
        if let Some(spare) = self.chunks.get_mut(chunk as usize) {
            spare.entries[0] = first;
            self.free = std::mem::replace(&mut spare.below, below).chunk;
        } else {
            chunk = self.chunks.len() as u32;
            self.chunks.push(Chunk { entries: [first; N], below });
        }
        self.ring[slot].top = Link { chunk, len };
        self.occupied[slot / 64] |= 1 << (slot % 64);
    }

    #[cold]
    fn push_far(&mut self, key: Units, entries: &[E]) {
        self.far.extend(entries.iter().map(|&entry| Reverse((key, entry))));
    }

    /// How far round the ring the next occupied bucket is.
    #[inline]
    fn gap_to_occupied(&self) -> Option<usize> {
        let mut gap = 0;
        while gap < RING {
            let slot = (self.current as usize).wrapping_add(gap) % RING;
            match self.occupied[slot / 64] >> (slot % 64) {
                0 => gap += 64 - slot % 64,
                bits => return Some(gap + bits.trailing_zeros() as usize),
            }
        }
        None
    }
}

impl BucketQueue {
    /// Takes up to `most` entries from the bucket that [`advance`](Self::advance) found.
    #[inline(always)]
    pub(crate) fn take(&mut self, most: usize, mut visit: impl FnMut(Entry)) {
        self.take_chunks(most, |entries| visit(entries[0]));
    }

    /// Takes the newest entry of that bucket.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<Entry> {
        let mut newest = None;
        self.take(1, |entry| newest = Some(entry));
        newest
    }
}

/// A queue of bare cell indices, for searches that cover a whole map.
pub(crate) type SlotQueue = BucketQueue<u32, SLOTS_PER_CHUNK>;

/// With its link, a chunk of slots takes 512 bytes.
const SLOTS_PER_CHUNK: usize = 126;

/// Room for the neighbours of one cell.
pub(crate) type Room = [u32; 8];

impl SlotQueue {
    /// Queues under one key the slots that `write` puts at the start of the room, with no branch
    /// on how many there are. `write` gives their number. The key may not be below the current
    /// bucket, and [`advance`](Self::advance) knows it only to the width of a bucket.
    #[inline(always)]
    pub(crate) fn push_some(&mut self, key: Units, write: impl FnOnce(&mut Room) -> u32) {
        let number = key >> self.shift;
        if number - self.current >= RING as i64 {
            return self.push_some_far(key, write);
        }
        let slot = number as usize % RING;
        if self.ring[slot].top.len as usize > SLOTS_PER_CHUNK - size_of::<Room>() / size_of::<u32>()
        {
            self.add_slot_chunk(slot, number);
        }
        let top = &mut self.ring[slot].top;
        let room = self.chunks[top.chunk as usize].entries[top.len as usize..].first_chunk_mut();
        if let Some(room) = room {
            top.len += write(room);
        }
    }

    /// The bits in which the keys of one bucket differ.
    pub(crate) fn low_bits(&self) -> Units {
        (1 << self.shift) - 1
    }

    /// A test for whether a key is in the current bucket.
    #[inline(always)]
    pub(crate) fn is_current(&self) -> impl Fn(Units) -> bool + use<> {
        let (shift, current) = (self.shift, self.current);
        move |key| key >> shift == current
    }

    #[inline(always)]
    fn push_some_far(&mut self, key: Units, write: impl FnOnce(&mut Room) -> u32) {
        std::hint::cold_path();
        let mut room = [0; _];
        let count = write(&mut room);
        self.push_far(key, &room[..count as usize]);
    }

    #[cold]
    fn add_slot_chunk(&mut self, slot: usize, number: i64) {
        self.add_chunk(slot, 0, 0);
        self.ring[slot].least = number << self.shift;
    }
}
