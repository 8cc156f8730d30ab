//! A ring of buckets: a priority queue that sorts only as finely as a search needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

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
    /// No bucket of the ring with a higher number holds anything.
    highest: i64,
    ring: Box<[Bucket; RING]>,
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
            highest: 0,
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
        self.highest = 0;
        self.nodes.clear();
        self.free = NONE;
        self.far.clear();
    }

    /// Queues an entry. A key below the current bucket goes into that bucket.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: Units, entry: Entry) {
        self.extend([(key, entry)]);
    }

    /// [`push`](Self::push) for many entries, with the queue's state kept in registers.
    #[inline(always)]
    pub(crate) fn extend(&mut self, entries: impl IntoIterator<Item = (Units, Entry)>) {
        let (shift, current, mut free) = (self.shift, self.current, self.free);
        let ring = &mut *self.ring;
        for (key, entry) in entries {
            let number = (key >> shift) - current;
            let number = select_unpredictable(number < 0, 0, number);
            if number >= RING as i64 {
                push_far(&mut self.far, key, entry);
                continue;
            }
            let bucket = &mut ring[(current + number) as usize % RING];
            let node = Node { mark: entry.mark, cell: entry.cell, next: bucket.head };
            bucket.least = select_unpredictable(key < bucket.least, key, bucket.least);
            if let Some(spare) = self.nodes.get_mut(free as usize) {
                bucket.head = free;
                free = std::mem::replace(spare, node).next;
            } else {
                bucket.head = self.nodes.len() as u32;
                self.nodes.push(node);
            }
            self.highest = self.highest.max(current + number);
        }
        self.free = free;
    }

    /// Moves on to the lowest bucket that holds anything, and gives a key that no entry is below.
    #[inline]
    pub(crate) fn advance(&mut self) -> Option<Units> {
        if self.ring[self.current as usize % RING].head == NONE {
            self.current = match (self.current..=self.highest)
                .find(|&number| self.ring[number as usize % RING].head != NONE)
            {
                Some(number) => number,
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
        }
    }
}

#[cold]
fn push_far(far: &mut BinaryHeap<Reverse<(Units, Entry)>>, key: Units, entry: Entry) {
    far.push(Reverse((key, entry)));
}
