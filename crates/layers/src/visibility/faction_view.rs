//! What one faction sees and has seen.
//!
//! Each cell counts the viewers that see it. Only where a count leaves 0 or reaches it does anything
//! else change.
//!
//! Few cells do so in a frame, so a restore copies only the blocks of cells that differ. Each update
//! gives the blocks that it touches a version that no other update of any view has. Invariant: two
//! views of one frame are equal in each block whose versions are equal.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use defilade_grid::{Cell, Field, Footprint, Frame, Mix};
use defilade_simd::prefetch_one;

use super::viewer_counts::ViewerCounts;
use super::{Knowledge, Sighting};

/// How many slots share a version.
const BLOCK: usize = 16;

pub(super) struct FactionView {
    counts: ViewerCounts,
    /// A bit for each cell that has ever been seen.
    explored: Vec<u64>,
    /// When each cell last came into sight or left it, in nanoseconds. 0 if it is unknown.
    since: Vec<u64>,
    pub(super) visible: Field,
    /// The [`Derived`] fields. Each is made when it is first read, and kept up from then on.
    derived: [OnceLock<Field>; 3],
    /// For each block, its version: 0 until it is first written.
    versions: Vec<u64>,
    /// Scratch: the cells that came into sight or left it.
    flipped: Footprint,
    /// Scratch: the blocks that a restore copies.
    differing: Vec<usize>,
}

/// A field that follows from the rest of a view.
#[derive(Clone, Copy)]
enum Derived {
    Explored,
    /// `since` in seconds for the cells in sight, and 0 elsewhere. A time channel is the present
    /// less this, so time passes without a write to any cell.
    SeenSince,
    /// The same for the cells out of sight.
    UnseenSince,
}

impl Derived {
    const ALL: [Self; 3] = [Self::Explored, Self::SeenSince, Self::UnseenSince];

    /// Its value in a cell that came into sight, or left it, at `time`.
    fn value(self, is_visible: bool, time: u64) -> f32 {
        match (self, is_visible) {
            (Self::Explored, _) => 1.0,
            (Self::SeenSince, true) | (Self::UnseenSince, false) => seconds(time),
            _ => 0.0,
        }
    }
}

fn seconds(nanoseconds: u64) -> f32 {
    Duration::from_nanos(nanoseconds).as_secs_f32()
}

/// Names some writes to one view, between which it is not cloned. It is made once for many, as an
/// atomic add waits for all earlier writes to reach the cache.
#[derive(Clone, Copy)]
pub(super) struct Version(u64);

impl Version {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

fn copy_blocks<V: Copy>(blocks: &[usize], to: &mut [V], from: &[V]) {
    let (to, from) = (to.as_chunks_mut::<BLOCK>().0, from.as_chunks().0);
    blocks.iter().for_each(|&block| to[block] = from[block]);
}

impl FactionView {
    pub(super) fn new(frame: Frame) -> Self {
        Self {
            counts: ViewerCounts::new(frame),
            explored: vec![0; frame.slots().div_ceil(64)],
            since: vec![0; frame.slots()],
            visible: Field::new(frame),
            derived: Default::default(),
            versions: vec![0; frame.slots() / BLOCK],
            flipped: Footprint::new(),
            differing: Vec::new(),
        }
    }

    /// Counts one more viewer of some cells, or one fewer.
    pub(super) fn count(&mut self, cells: &Footprint, sees: bool, when: (u64, Version)) {
        let mut flipped = std::mem::take(&mut self.flipped);
        self.counts.change(cells, sees, &mut flipped);
        self.write(&flipped, sees, when);
        self.flipped = flipped;
    }

    /// Notes that some cells came into sight, or left it, at `time`.
    pub(super) fn write(
        &mut self,
        cells: &Footprint,
        is_visible: bool,
        (time, Version(version)): (u64, Version),
    ) {
        let Some(patch) = cells.bounds(self.visible.frame()) else { return };
        let visible = self.visible.edit(patch);
        // Loads miss the cache side by side, but stores one after another.
        for index in cells.strips().iter().map(|strip| strip.start.index()) {
            prefetch_one(&self.since[index]);
            prefetch_one(&visible[index]);
            prefetch_one(&self.versions[index / BLOCK]);
        }
        for cell in cells.cells() {
            self.versions[cell.index() / BLOCK] = version;
            self.since[cell.index()] = time;
            visible[cell.index()] = is_visible.into();
            self.explored[cell.index() / 64] |= 1 << (cell.index() % 64);
        }
        for (field, derived) in self.derived.iter_mut().zip(Derived::ALL) {
            let Some(field) = field.get_mut() else { continue };
            let value = derived.value(is_visible, time);
            if cells.cells().any(|cell| field.get(cell) != value) {
                let values = field.edit(patch);
                cells.cells().for_each(|cell| values[cell.index()] = value);
            }
        }
    }

    #[inline]
    pub(super) fn knowledge(&self, cell: Cell) -> Knowledge {
        if self.visible.get(cell) > 0.0 {
            Knowledge::Visible
        } else if self.explored[cell.index() / 64] >> (cell.index() % 64) & 1 == 1 {
            Knowledge::Explored
        } else {
            Knowledge::Unknown
        }
    }

    /// When a cell last came into sight or left it.
    pub(super) fn since(&self, cell: Cell) -> u64 {
        self.since[cell.index()]
    }

    /// A channel at the time `now`. `ones` gives a field that is 1 on the map.
    pub(super) fn mix<'a>(
        &'a self,
        sighting: Sighting,
        ones: impl FnOnce() -> &'a Field,
        now: u64,
    ) -> Mix<'a> {
        let visible = Mix::from(&self.visible);
        match sighting {
            Sighting::Visible(_) => visible,
            Sighting::Explored(_) => self.derived(Derived::Explored).into(),
            Sighting::Unknown(_) => Mix::from(ones()).plus(self.derived(Derived::Explored), -1.0),
            Sighting::SeenFor(_) => {
                visible.scaled(seconds(now)).plus(self.derived(Derived::SeenSince), -1.0)
            }
            Sighting::UnseenFor(_) => {
                let hidden = Mix::from(ones()).plus(visible, -1.0);
                hidden.scaled(seconds(now)).plus(self.derived(Derived::UnseenSince), -1.0)
            }
        }
    }

    fn derived(&self, derived: Derived) -> &Field {
        self.derived[derived as usize].get_or_init(|| {
            let mut field = Field::new(self.visible.frame());
            let values = field.edit_all();
            for (word, mut bits) in self.explored.iter().copied().enumerate() {
                while bits != 0 {
                    let cell = Cell::from_index(64 * word + bits.trailing_zeros() as usize);
                    let is_visible = self.visible.get(cell) > 0.0;
                    values[cell.index()] = derived.value(is_visible, self.since(cell));
                    bits &= bits - 1;
                }
            }
            field
        })
    }
}

impl Clone for FactionView {
    fn clone(&self) -> Self {
        Self {
            counts: self.counts.clone(),
            explored: self.explored.clone(),
            since: self.since.clone(),
            visible: self.visible.clone(),
            derived: self.derived.clone(),
            versions: self.versions.clone(),
            differing: Vec::new(),
            flipped: Footprint::new(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.visible.frame() != source.visible.frame() {
            *self = source.clone();
            return;
        }
        self.counts.clone_from(&source.counts);
        self.explored.clone_from(&source.explored);
        // Blocks differ unpredictably, so they are listed without a branch.
        self.differing.resize(self.versions.len(), 0);
        let mut count = 0;
        for (block, (own, &theirs)) in self.versions.iter_mut().zip(&source.versions).enumerate() {
            self.differing[count] = block;
            count += usize::from(std::mem::replace(own, theirs) != theirs);
        }
        let blocks = &self.differing[..count];
        copy_blocks(blocks, &mut self.since, &source.since);
        let copy = |to: &mut [f32], from: &[f32]| copy_blocks(blocks, to, from);
        self.visible.restore_by(&source.visible, copy);
        for (own, theirs) in self.derived.iter_mut().zip(&source.derived) {
            match (own.get_mut(), theirs.get()) {
                (Some(own), Some(theirs)) => own.restore_by(theirs, copy),
                _ => own.clone_from(theirs),
            }
        }
    }
}
