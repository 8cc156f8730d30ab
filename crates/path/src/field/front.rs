//! The cells that a field has yet to spread from, in buckets by their totals.
//!
//! Unlike the queue of a search, it keeps bare cells, and takes several that share a total with no
//! branch on how many there are. A field spends most of its time doing just that.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cost::Units;

/// Buckets in the ring.
const RING: usize = 1024;
/// The list after the ring, for cells that are too far ahead for it.
const BEYOND: usize = RING;
/// A list is a chain of blocks. The first word of each is the tail of the one before.
const BLOCK: usize = 128;
/// The tail of an empty list. It reads as a full block.
const EMPTY: u32 = u32::MAX;

/// Room for the slots of one push.
pub(super) type Room = [u32; 8];

#[derive(Clone, Debug, Default)]
pub(super) struct Front {
    /// A bucket holds totals that agree above this many bits.
    shift: u32,
    /// The number of the bucket that is being spread from.
    current: i64,
    /// Where in `words` each list takes its next slot.
    tails: Vec<u32>,
    occupied: [u64; RING / 64 + 1],
    words: Vec<u32>,
    spare_blocks: Vec<u32>,
    far: BinaryHeap<Reverse<(i64, u32)>>,
}

impl Front {
    /// Starts from the total `least`, with buckets `width` wide, rounded down to a power of two.
    /// The front is empty, as every spread runs to its end.
    pub(super) fn start(&mut self, least: Units, width: Units) {
        self.tails.resize(RING + 1, EMPTY);
        self.shift = width.max(1).ilog2();
        self.current = least >> self.shift;
    }

    /// The bits in which the totals of one bucket differ.
    pub(super) fn low_bits(&self) -> Units {
        (1 << self.shift) - 1
    }

    /// Whether a total is in the current bucket.
    #[inline(always)]
    pub(super) fn is_due(&self) -> impl Fn(Units) -> bool + use<> {
        let (shift, current) = (self.shift, self.current);
        move |total| total >> shift == current
    }

    #[inline(always)]
    pub(super) fn push(&mut self, total: Units, slot: u32) {
        self.push_some(total, |room| {
            room[0] = slot;
            1
        });
    }

    /// Queues the slots that `write` puts at the start of the room. It tells how many there are.
    #[inline(always)]
    pub(super) fn push_some(&mut self, total: Units, write: impl FnOnce(&mut Room) -> u32) {
        let bucket = total >> self.shift;
        let list =
            if bucket - self.current < RING as i64 { bucket as usize % RING } else { BEYOND };
        let mut tail = self.tails[list];
        if tail as usize % BLOCK >= BLOCK - size_of::<Room>() / size_of::<u32>() {
            tail = self.add_block(list);
        }
        let room = self.words[tail as usize..].first_chunk_mut();
        self.tails[list] = tail + room.map_or(0, write);
    }

    /// Moves on to the lowest bucket that may hold anything, and tells whether there is one.
    pub(super) fn advance(&mut self, totals: &[Units]) -> bool {
        let (shift, mut far) = (self.shift, std::mem::take(&mut self.far));
        self.drain(BEYOND, |slots| {
            far.extend(slots.iter().map(|&slot| Reverse((totals[slot as usize] >> shift, slot))));
        });
        let near = self.gap().map(|gap| self.current + gap as i64);
        let next = near.into_iter().chain(far.peek().map(|entry| entry.0.0)).min();
        self.current = next.unwrap_or(self.current);
        while let Some(&Reverse((bucket, slot))) = far.peek()
            && bucket - self.current < RING as i64
        {
            far.pop();
            self.push(bucket << shift, slot);
        }
        self.far = far;
        next.is_some()
    }

    /// Empties the current bucket. Some of its cells may since have moved to a lower one.
    #[inline(always)]
    pub(super) fn take(&mut self, visit: impl FnMut(&[u32])) {
        self.drain(self.current as usize % RING, visit);
    }

    #[inline(always)]
    fn drain(&mut self, list: usize, mut visit: impl FnMut(&[u32])) {
        self.occupied[list / 64] &= !(1 << (list % 64));
        let mut tail = std::mem::replace(&mut self.tails[list], EMPTY);
        while tail != EMPTY {
            let block = tail as usize / BLOCK * BLOCK;
            visit(&self.words[block + 1..tail as usize]);
            self.spare_blocks.push(block as u32);
            tail = self.words[block];
        }
    }

    /// Gives the list's new tail.
    #[cold]
    fn add_block(&mut self, list: usize) -> u32 {
        let block = self.spare_blocks.pop().unwrap_or_else(|| {
            self.words.resize(self.words.len() + BLOCK, 0);
            (self.words.len() - BLOCK) as u32
        });
        self.words[block as usize] = self.tails[list];
        self.occupied[list / 64] |= 1 << (list % 64);
        block + 1
    }

    /// How far round the ring the next occupied bucket is.
    fn gap(&self) -> Option<usize> {
        let mut gap = 0;
        while gap < RING {
            let list = (self.current as usize).wrapping_add(gap) % RING;
            match self.occupied[list / 64] >> (list % 64) {
                0 => gap += 64 - list % 64,
                bits => return Some(gap + bits.trailing_zeros() as usize),
            }
        }
        None
    }
}
