//! A value for each cell.

mod restore;

use std::fmt;

use crate::log::Log;
use crate::view::Header;
use crate::{Cell, Frame, Patch, Revision, Topology, Values, View};

const CACHE_LINE: usize = 64;

/// A value for each cell of a map, with a record of where it changed lately.
///
/// A field of `f32`, or of `i32` in fixed point, gives a [`View`] that searches, recipes and
/// pictures can read.
///
/// ```
/// use defilade_grid::{Field, Grid, Topology};
///
/// let grid = Grid::squares(8, 8)?;
/// let mut mud = Field::from_fn(&grid, |[_, row]| row as f32);
/// let before = mud.revision();
/// mud.set(grid.locate([2, 3])?, 9.0);
/// assert_eq!(mud.changes_since(before).map(|patches| patches.len()), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Field<V = f32> {
    storage: Vec<V>,
    /// Where the values start in `storage`, so that rows start on cache lines.
    start: usize,
    header: Header,
}

impl<V: Copy + Default> Field<V> {
    /// A field of default values, such as zeros.
    pub fn new(frame: Frame) -> Self {
        let storage = vec![V::default(); frame.slots() + CACHE_LINE];
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(CACHE_LINE);
        Self { storage, start, header: Header { frame, log: Log::new() } }
    }

    /// A field of `value(position)`, asked once for each cell, in reading order.
    pub fn from_fn<T: Topology>(topology: &T, mut value: impl FnMut(T::Pos) -> V) -> Self {
        let mut field = Self::new(topology.frame());
        let values = field.edit_all();
        topology.for_each_cell(|cell| values[cell.index()] = value(topology.position(cell)));
        field
    }

    /// The layout of the values.
    #[inline]
    pub fn frame(&self) -> Frame {
        self.header.frame
    }

    /// All values and padding, to be indexed by [`Cell::index`] or [`Run::range`](crate::Run::range).
    #[inline]
    pub fn values(&self) -> &[V] {
        &self.storage[self.start..][..self.header.frame.slots()]
    }

    /// The value in a cell, or the default for a cell beyond the frame.
    #[inline]
    pub fn get(&self, cell: Cell) -> V {
        self.values().get(cell.index()).copied().unwrap_or_default()
    }

    /// Sets one cell. A cell beyond the frame is ignored.
    #[inline]
    pub fn set(&mut self, cell: Cell, value: V) {
        if self.frame().contains(cell) {
            self.edit(cell)[cell.index()] = value;
        }
    }

    /// Sets every cell.
    pub fn fill(&mut self, value: V) {
        self.edit_all().fill(value);
    }

    /// Records that `patch` changes, and lends the whole slice to change it in.
    ///
    /// Readers that catch up by [`changes_since`](Self::changes_since) miss a change to any cell
    /// that is in no recorded patch. The part of a patch that is beyond the frame is left out.
    #[inline]
    pub fn edit(&mut self, patch: impl Into<Patch>) -> &mut [V] {
        let (patch, frame) = (patch.into(), self.frame());
        let start = patch.top().start();
        if frame.contains(start) {
            let [column, row] = frame.column_row(start);
            let top = crate::Run::new(start, patch.top().len().min(frame.width() - column));
            self.header.log.push(Patch::new(top, patch.rows().min(frame.height() - row)));
        } else {
            self.header.log.push_everything();
        }
        self.values_mut()
    }

    /// Records that anything may change, and lends the whole slice.
    pub fn edit_all(&mut self) -> &mut [V] {
        self.header.log.push_everything();
        self.values_mut()
    }

    /// Lends the whole slice, for changes that [`edit`](Self::edit) has just recorded.
    ///
    /// It is for Defilade's own crates, and may change in any release.
    #[doc(hidden)]
    #[inline]
    pub fn recorded_mut(&mut self) -> &mut [V] {
        self.values_mut()
    }

    #[inline]
    fn values_mut(&mut self) -> &mut [V] {
        &mut self.storage[self.start..][..self.header.frame.slots()]
    }

    /// The present state, to pass to [`changes_since`](Self::changes_since) later.
    #[inline]
    pub fn revision(&self) -> Revision {
        self.header.log.revision()
    }

    /// Patches that cover all that changed since `seen`; they may overlap, and cover masked cells.
    ///
    /// `None` means that anything may have: the whole field was edited, `seen` is over 4,096
    /// patches old, or it is no earlier state of this field. A clone shares its original's past.
    pub fn changes_since(
        &self,
        seen: Revision,
    ) -> Option<impl ExactSizeIterator<Item = Patch> + Clone + use<'_, V>> {
        self.header.log.since(seen)
    }
}

impl Field<f32> {
    /// The values as they are.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View::new(Values::Float(self.values()), 1.0, &self.header)
    }
}

impl Field<i32> {
    /// The values in fixed point, where each integer stands for itself times `scale`.
    #[inline]
    pub fn view(&self, scale: f32) -> View<'_> {
        View::new(Values::Fixed(self.values()), scale, &self.header)
    }
}

/// A clone keeps the [`Revision`]. `clone_from` reuses the buffer if the frames are equal.
impl<V: Copy + Default> Clone for Field<V> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.frame());
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        if self.frame() != source.frame() {
            *self = Self::new(source.frame());
        }
        if self.revision() != source.revision() {
            self.values_mut().copy_from_slice(source.values());
            self.header.log.clone_from(&source.header.log);
        }
    }
}

/// Fields are equal when their frames and rows are, whatever their padding and history.
impl<V: Copy + Default + PartialEq> PartialEq for Field<V> {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.values(), other.values());
        self.frame() == other.frame()
            && self.frame().runs().all(|run| ours[run.range()] == theirs[run.range()])
    }
}

impl<V> fmt::Debug for Field<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = self.header.frame;
        write!(f, "Field({}×{})", frame.width(), frame.height())
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Field, Frame};

    #[derive(Serialize, Deserialize)]
    struct Saved<V> {
        frame: Frame,
        values: Vec<V>,
    }

    impl<V: Copy + Default + Serialize> Serialize for Field<V> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let frame = self.frame();
            Saved { frame, values: frame.unpad(self.values()) }.serialize(serializer)
        }
    }

    impl<'de, V: Copy + Default + Deserialize<'de>> Deserialize<'de> for Field<V> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let Saved { frame, values } = Saved::deserialize(deserializer)?;
            let padded = frame.pad(&values, V::default()).map_err(de::Error::custom)?;
            let mut field = Self::new(frame);
            field.values_mut().copy_from_slice(&padded);
            Ok(field)
        }
    }
}
