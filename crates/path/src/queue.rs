//! A ring of buckets: a priority queue that sorts only as finely as a search needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use defilade_grid::Cell;

use crate::cost::Units;

/// Buckets in the ring. Keys that are further ahead wait in a heap.
const RING: usize = 256;
/// The end of a list.
const NONE: u32 = u32::MAX;

/// A cell, and what the search knew of it when it was queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub(crate) cell: Cell,
    pub(crate) mark: i64,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    mark: i64,
    cell: Cell,
    next: u32,
}

#[derive(Clone, Copy, Debug)]
struct Bucket {
    least: Units,
    head: u32,
}

const EMPTY: Bucket = Bucket { least: Units::MAX, head: NONE };

/// Hands out entries a bucket at a time, in no order of key within one. A search must therefore
/// let a cell improve after it was expanded.
///
/// Buckets are lists through one arena, so the memory that one search needed serves any other.
#[derive(Clone, Debug)]
pub(crate) struct Queue {
    /// A bucket holds keys that agree above this many bits.
    shift: u32,
    /// The number of the lowest bucket that may hold anything.
    current: i64,
    ring: Box<[Bucket; RING]>,
    occupied: [u64; RING / 64],
    nodes: Vec<Node>,
    free: u32,
    far: BinaryHeap<Reverse<(Units, Entry)>>,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            shift: 0,
            current: 0,
            ring: Box::new([EMPTY; RING]),
            occupied: [0; RING / 64],
            nodes: Vec::new(),
            free: NONE,
            far: BinaryHeap::new(),
        }
    }
}

impl Queue {
    /// Empties the queue, and makes buckets `width` wide, rounded down to a power of two.
    pub(crate) fn reset(&mut self, width: Units) {
        self.shift = width.max(1).ilog2();
        self.current = 0;
        self.ring.fill(EMPTY);
        self.occupied.fill(0);
        self.nodes.clear();
        self.free = NONE;
        self.far.clear();
    }

    /// Queues an entry. A key below the current bucket goes into that bucket.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: Units, entry: Entry) {
        let number = (key >> self.shift).max(self.current);
        if number - self.current >= RING as i64 {
            return self.push_far(key, entry);
        }
        let slot = number as usize % RING;
        let bucket = &mut self.ring[slot];
        let node = Node { mark: entry.mark, cell: entry.cell, next: bucket.head };
        bucket.least = bucket.least.min(key);
        self.occupied[slot / 64] |= 1 << (slot % 64);
        if let Some(spare) = self.nodes.get_mut(self.free as usize) {
            bucket.head = self.free;
            self.free = std::mem::replace(spare, node).next;
        } else {
            bucket.head = self.nodes.len() as u32;
            self.nodes.push(node);
        }
    }

    #[cold]
    fn push_far(&mut self, key: Units, entry: Entry) {
        self.far.push(Reverse((key, entry)));
    }

    /// Moves on to the lowest bucket that holds anything, and gives a key that no entry is below.
    #[inline]
    pub(crate) fn advance(&mut self) -> Option<Units> {
        if self.ring[self.current as usize % RING].head == NONE {
            self.current = match self.gap() {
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

    /// Takes up to `most` entries from the bucket that [`advance`](Self::advance) found, newest
    /// first.
    #[inline(always)]
    pub(crate) fn take(&mut self, most: usize, mut visit: impl FnMut(Entry)) {
        let slot = self.current as usize % RING;
        let (mut head, mut free) = (self.ring[slot].head, self.free);
        for _ in 0..most {
            let Some(node) = self.nodes.get_mut(head as usize) else { break };
            visit(Entry { cell: node.cell, mark: node.mark });
            (head, free) = (std::mem::replace(&mut node.next, free), head);
        }
        (self.ring[slot].head, self.free) = (head, free);
        if head == NONE {
            self.ring[slot] = EMPTY;
            self.occupied[slot / 64] &= !(1 << (slot % 64));
        }
    }

    /// How far round the ring the next occupied bucket is.
    #[inline]
    fn gap(&self) -> Option<usize> {
        let mut gap = 0;
        while gap < RING {
            let slot = (self.current as usize + gap) % RING;
            match self.occupied[slot / 64] >> (slot % 64) {
                0 => gap += 64 - slot % 64,
                bits => return Some(gap + bits.trailing_zeros() as usize),
            }
        }
        None
    }
}
