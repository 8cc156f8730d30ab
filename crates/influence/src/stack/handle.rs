//! Handles to layers.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use crate::Channel;

/// A layer of type `L` in a [`Stack`](crate::Stack). It stays good across a save and load.
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct LayerId<L> {
    pub(super) index: u32,
    kind: PhantomData<fn() -> L>,
}

/// Something to read in a [`Stack`](crate::Stack): a layer of any type, or one of its channels.
///
/// Any [`LayerId`] converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LayerRef {
    pub(super) index: u32,
    pub(super) channel: Option<Channel>,
}

impl<L> LayerId<L> {
    pub(super) fn new(index: u32) -> Self {
        Self { index, kind: PhantomData }
    }

    /// One of the layer's channels.
    pub fn channel(self, channel: impl Into<Channel>) -> LayerRef {
        LayerRef { index: self.index, channel: Some(channel.into()) }
    }
}

impl<L> From<LayerId<L>> for LayerRef {
    fn from(id: LayerId<L>) -> Self {
        Self { index: id.index, channel: None }
    }
}

// By hand, since deriving these would ask the same of `L`.
impl<L> Clone for LayerId<L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L> Copy for LayerId<L> {}

impl<L> PartialEq for LayerId<L> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<L> Eq for LayerId<L> {}

impl<L> Hash for LayerId<L> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

impl<L> fmt::Debug for LayerId<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "LayerId({})", self.index)
    }
}
