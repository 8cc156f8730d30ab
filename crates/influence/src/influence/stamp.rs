//! What a layer keeps of each source. Saves depend on these forms, under their serde names.

use defilade_grid::{Cell, Frame};

use crate::distance::Origin;
use crate::footprint::SourceFootprint;

/// All that decides a source's shares, apart from the terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename = "Stamp")
)]
pub(super) struct Placement {
    /// Counted from the frame's corner, as is `row`.
    pub(super) column: u32,
    pub(super) row: u32,
    pub(super) point: Option<[f32; 2]>,
    /// Its number in the layer's [`Templates`](super::templates::Templates).
    #[cfg_attr(feature = "serde", serde(rename = "shape"))]
    pub(super) template: u32,
    pub(super) strength: f32,
}

impl Placement {
    #[inline]
    pub(super) fn cell(&self, frame: Frame) -> Cell {
        frame.cell(self.column as usize, self.row as usize)
    }

    #[inline]
    pub(super) fn has_cell_and_template_of(&self, other: &Self) -> bool {
        (self.column, self.row, self.template) == (other.column, other.row, other.template)
    }

    #[inline]
    pub(super) fn origin(&self, frame: Frame) -> Origin {
        Origin { cell: self.cell(frame), point: self.point }
    }
}

/// What one source adds to the field. The same stamp always gives the same shares, which is how
/// they can be taken out again exactly.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Mark"))]
pub(super) struct Stamp {
    #[cfg_attr(feature = "serde", serde(rename = "stamp"))]
    pub(super) placement: Placement,
    /// A direct source has none. Nor has any other until the next update finds it, and so long it
    /// counts as a direct one.
    pub(super) footprint: Option<SourceFootprint>,
}

impl From<Placement> for Stamp {
    #[inline]
    fn from(placement: Placement) -> Self {
        Self { placement, footprint: None }
    }
}

/// A live source.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Record {
    #[cfg_attr(feature = "serde", serde(rename = "mark"))]
    pub(super) stamp: Stamp,
    pub(super) state: State,
}

/// Whether a source's stamp is in the field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum State {
    /// The source was added since the last update, so nothing of it is.
    Fresh,
    /// It is.
    Stamped,
    /// The field still holds the source's old stamp, which is at this index among the retired ones.
    Changed(u32),
}
