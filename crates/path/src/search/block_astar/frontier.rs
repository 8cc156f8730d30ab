//! The open list of a block search in one direction, and the blocks that it has written to.
//!
//! A block is queued by its *bound*: the greatest remaining cost less estimate, among its cells
//! that have improved since it was last relaxed. So a greater bound is better.
//!
//! A search has few blocks open at a time. Those are kept in an unsorted *shortlist*, which
//! vectors scan for the best. Queueing a block then takes no branch, and leaves no stale entry. If
//! the shortlist fills up, its worse half moves to a heap, which also holds the irregular cells.

use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use defilade_grid::{Cell, Frame};
use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use crate::block::{self, Block, PITCH, SIZE};

/// The places in the shortlist. Only a search over millions of cells fills them.
const PLACES: usize = 4096;
const LANES: usize = 16;

/// The blocks round one, as columns and rows from it. Of equal bounds, the later is taken first.
const AROUND: [[isize; 2]; 8] =
    [[-1, -1], [1, -1], [-1, 1], [1, 1], [-1, 0], [1, 0], [0, -1], [0, 1]];

/// What the open list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node {
    Block([u16; 2]),
    /// A cell with a toll or portal, or on a seam. It is expanded move by move.
    Irregular(Cell),
}

/// A node in the heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    bound: i32,
    /// A block's [`version`](State::version) or a cell's remaining cost, as it was when queued. The
    /// entry is stale if that has changed.
    witness: i32,
    node: Node,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct State {
    /// Its place in the shortlist, or 0.
    place: u16,
    /// It is 0 until the block is listed as written, and changes whenever the block is taken.
    version: u16,
}

/// Place 0 holds no block, so that writes which are not wanted can go there. Its bound is 0, as are
/// those past the end.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Shortlist {
    bounds: [i32; PLACES],
    /// Each block's column in the low 16 bits, and its row in the high.
    blocks: [u32; PLACES],
}

impl Default for Shortlist {
    fn default() -> Self {
        Self { bounds: [0; _], blocks: [0; _] }
    }
}

/// A bound and a place in the shortlist, packed so that one comparison orders them by both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(i64);

impl Rank {
    #[inline(always)]
    fn new(bound: i32, place: usize) -> Self {
        Self(i64::from(bound) << 32 | place as i64)
    }

    #[inline(always)]
    fn bound(self) -> i32 {
        (self.0 >> 32) as i32
    }

    #[inline(always)]
    fn place(self) -> usize {
        self.0 as usize % PLACES
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Frontier {
    /// How many blocks there are across and down.
    counts: [usize; 2],
    /// For each block, with a margin of one all round.
    states: Vec<State>,
    /// These blocks hold every cell that has been reached.
    written: Vec<[u16; 2]>,
    shortlist: Box<Shortlist>,
    /// The last place in use.
    last: usize,
    heap: BinaryHeap<Waiting>,
    /// The greatest bound in the shortlist, and the last place that has it.
    best: Rank,
}

fn unpacked(block: u32) -> [u16; 2] {
    [block as u16, (block >> 16) as u16]
}

impl Frontier {
    /// Starts on a map. It must have been [wiped](Self::wipe).
    pub(super) fn begin(&mut self, frame: Frame) {
        self.counts = block::counts(frame);
        let len = (self.counts[0] + 2) * (self.counts[1] + 2);
        if self.states.len() < len {
            self.states = vec![State::default(); len];
        }
    }

    /// Forgets every block, and zeroes the remaining costs in them.
    pub(super) fn wipe(&mut self, frame: Frame, remaining: &mut [i32]) {
        for place in 1..=self.last {
            *self.state(unpacked(self.shortlist.blocks[place])) = State::default();
        }
        self.shortlist.bounds[..=self.last].fill(0);
        while let Some(at) = self.written.pop() {
            *self.state(at) = State::default();
            let block = Block::new(frame, at.map(usize::from));
            (0..SIZE).for_each(|row| block.row_mut(remaining, row).fill(0));
        }
        self.heap.clear();
        (self.last, self.best) = (0, Rank::default());
    }

    #[inline(always)]
    fn index(&self, [x, y]: [u16; 2]) -> usize {
        (usize::from(y) + 1) * (self.counts[0] + 2) + usize::from(x) + 1
    }

    #[inline(always)]
    fn state(&mut self, at: [u16; 2]) -> &mut State {
        let index = self.index(at);
        &mut self.states[index]
    }

    /// Whether a block has ever been queued.
    #[inline(always)]
    pub(super) fn has_seen(&self, at: [u16; 2]) -> bool {
        self.states[self.index(at)] != State::default()
    }

    /// About how many nodes are queued.
    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.last + self.heap.len()
    }

    /// A bound that no queued node is above. It is 0 if there is no node.
    #[inline(always)]
    pub(super) fn best_bound(&self) -> i32 {
        self.heap.peek().map_or(0, |top| top.bound).max(self.best.bound())
    }

    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S) -> Rank {
        // Going two vectors at a time, most searches go round each loop just once.
        let vectors = self.shortlist.bounds.as_chunks::<LANES>().0;
        let pairs = &vectors.as_chunks::<2>().0[..=self.last % PLACES / (2 * LANES)];
        let mut greatest = i32x16::splat(simd, 0);
        for [one, other] in pairs {
            let larger = i32x16::load_array_ref(simd, one).max(i32x16::load_array_ref(simd, other));
            greatest = greatest.max(larger);
        }
        let greatest = greatest.reduce_max();
        let mut place = 0;
        for (number, [one, other]) in pairs.iter().enumerate().rev() {
            let lanes = i32x16::load_array_ref(simd, one).simd_eq(greatest).to_bitmask()
                | i32x16::load_array_ref(simd, other).simd_eq(greatest).to_bitmask() << LANES;
            if let Some(lane) = lanes.checked_ilog2() {
                place = number * 2 * LANES + lane as usize;
                break;
            }
        }
        Rank::new(greatest, place)
    }

    /// Takes the node with the [best bound](Self::best_bound), which must be above 0. `None` if that
    /// node was out of date.
    #[inline(always)]
    pub(super) fn pop<S: Simd>(&mut self, simd: S, remaining: &[i32]) -> Option<Node> {
        let node = if self.heap.peek().is_some_and(|top| top.bound > self.best.bound()) {
            self.pop_from_heap(remaining)
        } else {
            Some(Node::Block(self.take(self.best.place())))
        };
        // Expanding the node does not wait for this, so the processor does both at once.
        self.best = self.scan(simd);
        node
    }

    #[inline(never)]
    fn pop_from_heap(&mut self, remaining: &[i32]) -> Option<Node> {
        let Waiting { witness, node, .. } = self.heap.pop()?;
        match node {
            Node::Irregular(cell) => (witness == remaining[cell.index()]).then_some(node),
            Node::Block(at) => {
                let State { place, version } = *self.state(at);
                (witness == version.into()).then(|| {
                    match place {
                        0 => self.mark_taken(at),
                        _ => _ = self.take(place.into()),
                    }
                    node
                })
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, place: usize) -> [u16; 2] {
        let at = self.remove(place);
        self.mark_taken(at);
        at
    }

    /// Takes a block out of the shortlist, and puts the last in its place.
    #[inline(always)]
    fn remove(&mut self, place: usize) -> [u16; 2] {
        let (Shortlist { bounds, blocks }, last) = (&mut *self.shortlist, self.last % PLACES);
        let [at, moved] = [blocks[place % PLACES], blocks[last]];
        (bounds[place % PLACES], blocks[place % PLACES]) = (bounds[last], moved);
        (bounds[last], self.last) = (0, last - 1);
        let indices = [self.index(unpacked(moved)), self.index(unpacked(at))];
        let states = &mut self.states[..];
        (states[indices[0]].place, states[indices[1]].place) = (place as u16, 0);
        unpacked(at)
    }

    #[inline(always)]
    fn mark_taken(&mut self, at: [u16; 2]) {
        let state = self.state(at);
        let version = state.version;
        state.version = version.wrapping_add(1).max(1);
        if version == 0 {
            self.written.push(at);
        }
    }

    /// Lists a block to be wiped, and gives its version.
    fn mark_written(&mut self, at: [u16; 2]) -> u16 {
        if self.state(at).version == 0 {
            self.mark_taken(at);
        }
        self.state(at).version
    }

    /// Queues each block [round](AROUND) one whose bound is above 0, unless it is off the map or
    /// is queued with as good a bound.
    #[inline(always)]
    pub(super) fn push_around(&mut self, at: [u16; 2], mut bounds: [i32; 8]) {
        let [x, y] = at.map(usize::from);
        if x == 0 || y == 0 || x + 1 == self.counts[0] || y + 1 == self.counts[1] {
            for (bound, [right, down]) in bounds.iter_mut().zip(AROUND) {
                let is_on_map = x.wrapping_add_signed(right) < self.counts[0]
                    && y.wrapping_add_signed(down) < self.counts[1];
                *bound = if is_on_map { *bound } else { 0 };
            }
        }
        self.make_room();
        let (index, stride) = (self.index(at), self.counts[0] as isize + 2);
        let (states, shortlist) = (&mut self.states[..], &mut *self.shortlist);
        let (mut last, mut best) = (self.last, self.best);
        for (bound, [right, down]) in bounds.into_iter().zip(AROUND) {
            let state = &mut states[index.wrapping_add_signed(down * stride + right)];
            let block = (y << 16 | x).wrapping_add_signed((down << 16) + right);
            best = best.max(shortlist.raise(&mut state.place, &mut last, block as u32, bound));
        }
        (self.last, self.best) = (last, best);
    }

    /// Queues a block in which a cell has been written, unless it is off the map.
    pub(super) fn push_written(&mut self, [x, y]: [usize; 2], bound: i32) {
        if x < self.counts[0] && y < self.counts[1] {
            let at = [x as u16, y as u16];
            self.mark_written(at);
            self.make_room();
            let index = self.index(at);
            let place = &mut self.states[index].place;
            let rank = self.shortlist.raise(place, &mut self.last, (y << 16 | x) as u32, bound);
            self.best = self.best.max(rank);
        }
    }

    pub(super) fn push_irregular(&mut self, cell: Cell, remaining: i32, bound: i32) {
        if bound > 0 {
            self.heap.push(Waiting { bound, witness: remaining, node: Node::Irregular(cell) });
        }
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.last + AROUND.len() >= PLACES {
            self.move_worse_half_to_heap();
        }
    }

    #[cold]
    fn move_worse_half_to_heap(&mut self) {
        let mut bounds = self.shortlist.bounds;
        let median = *bounds[1..=self.last].select_nth_unstable(self.last / 2).1;
        for place in (1..=self.last).rev() {
            let bound = self.shortlist.bounds[place];
            if bound <= median {
                let at = self.remove(place);
                let witness = self.mark_written(at).into();
                self.heap.push(Waiting { bound, witness, node: Node::Block(at) });
            }
        }
        let ranks = (0..=self.last).map(|place| Rank::new(self.shortlist.bounds[place], place));
        self.best = ranks.max().unwrap_or_default();
    }

    /// Each cell that has been reached, some more than once.
    pub(super) fn reached(&self, frame: Frame, remaining: &[i32]) -> impl Iterator<Item = Cell> {
        let cells = self.written.iter().flat_map(move |at| {
            let [left, top] = at.map(|number| usize::from(number) * PITCH);
            let columns = move |row| {
                (left..(left + SIZE).min(frame.width())).map(move |x| frame.cell(x, row))
            };
            (top..(top + SIZE).min(frame.height())).flat_map(columns)
        });
        cells.filter(|cell| remaining[cell.index()] > 0)
    }
}

impl Shortlist {
    /// Raises the bound of a block that has this `place`, or gives it the one after the `last`.
    #[inline(always)]
    fn raise(&mut self, place: &mut u16, last: &mut usize, block: u32, bound: i32) -> Rank {
        let is_new = (*place == 0) & (bound > 0);
        *last += usize::from(is_new);
        *place = select_unpredictable(is_new, *last as u16, *place);
        let place = usize::from(*place) % PLACES;
        (self.bounds[place], self.blocks[place]) = (self.bounds[place].max(bound), block);
        Rank::new(bound, place)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const SIDE: u16 = 150;

    /// The best bound of each block, and the same in order.
    struct Reference(Vec<i32>, BTreeSet<(i32, [u16; 2])>);

    impl Reference {
        fn set(&mut self, at @ [x, y]: [u16; 2], change: impl FnOnce(i32) -> i32) {
            let bound = &mut self.0[usize::from(y * SIDE + x)];
            self.1.remove(&(*bound, at));
            *bound = change(*bound);
            self.1.insert((*bound, at));
        }
    }

    /// So many are queued that the shortlist fills up again and again.
    #[test]
    fn blocks_come_out_in_the_order_of_their_best_bounds() {
        let frame = Frame::rows(7 * u32::from(SIDE), 7 * u32::from(SIDE)).unwrap();
        let (mut frontier, mut random) = (Frontier::default(), fastrand::Rng::with_seed(1));
        for level in defilade_simd::levels() {
            let mut expected = Reference(vec![0; usize::from(SIDE * SIDE)], BTreeSet::new());
            frontier.begin(frame);
            for round in 0..4 * PLACES {
                if round < PLACES {
                    let at = [random.u16(..SIDE), random.u16(..SIDE)];
                    let bounds = AROUND.map(|_| random.i32(-100..900));
                    frontier.push_around(at, bounds);
                    for (bound, by) in bounds.into_iter().zip(AROUND) {
                        let to = [0, 1].map(|axis| at[axis].wrapping_add_signed(by[axis] as i16));
                        if to[0] < SIDE && to[1] < SIDE {
                            expected.set(to, |known| known.max(bound));
                        }
                    }
                }
                let (bound, best) = (frontier.best_bound(), expected.1.last().unwrap().0);
                assert!(bound >= best && best > 0);
                let node = fearless_simd::dispatch!(level.token(), simd => frontier.pop(simd, &[]));
                if let Some(Node::Block(at)) = node {
                    assert!(bound == best && expected.1.contains(&(best, at)));
                    expected.set(at, |_| 0);
                }
            }
            assert!(!frontier.heap.is_empty());
            frontier.wipe(frame, &mut vec![0; frame.slots()]);
            assert!(frontier.states.iter().all(|state| *state == State::default()));
        }
    }
}
