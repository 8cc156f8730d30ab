//! What a layer keeps of each source. Saves depend on these forms.

use defilade_grid::{Cell, Frame};

use crate::footprint::Footprint;

/// All that decides a source's share, apart from the terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stamp {
    /// Counted from the frame's corner, as is `row`.
    pub(super) column: u32,
    pub(super) row: u32,
    pub(super) point: Option<[f32; 2]>,
    pub(super) shape: u32,
    pub(super) strength: f32,
}

impl Stamp {
    #[inline]
    pub(super) fn cell(&self, frame: Frame) -> Cell {
        frame.cell(self.column as usize, self.row as usize)
    }
}

/// A stamp with the cells that it reached, if those depend on the terrain and are known yet.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Mark {
    pub(super) stamp: Stamp,
    pub(super) footprint: Option<Box<Footprint>>,
}

impl From<Stamp> for Mark {
    #[inline]
    fn from(stamp: Stamp) -> Self {
        Self { stamp, footprint: None }
    }
}

/// A live source.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Record {
    pub(super) mark: Mark,
    pub(super) state: State,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum State {
    /// Nothing of it is in the field yet.
    Fresh,
    /// Its mark is in the field.
    Stamped,
    /// The field still holds its old mark, which is at this index among the retired ones.
    Changed(u32),
}
