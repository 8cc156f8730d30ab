//! Things kept under handles, in the order added.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::StockError;

static NEXT_TAG: AtomicU32 = AtomicU32::new(0);

/// Saves depend on this form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Handle {
    /// Tells one roster's handles from another's.
    tag: u32,
    serial: u64,
}

impl Handle {
    pub(crate) const LEAST: Self = Self { tag: 0, serial: 0 };
}

/// No serial is used twice, so the order and all later handles are the same after a load.
/// Saves depend on this form.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(remote = "Self"))]
pub(crate) struct Roster<V> {
    tag: u32,
    next_serial: u64,
    entries: BTreeMap<u64, V>,
}

impl<V> Roster<V> {
    pub(crate) fn new() -> Self {
        let tag = NEXT_TAG.fetch_add(1, Ordering::Relaxed);
        Self { tag, next_serial: 0, entries: BTreeMap::new() }
    }

    pub(crate) fn insert(&mut self, value: V) -> Handle {
        let serial = self.next_serial;
        self.next_serial += 1;
        self.entries.insert(serial, value);
        Handle { tag: self.tag, serial }
    }

    pub(crate) fn get(&self, handle: Handle) -> Result<&V, StockError> {
        self.entries.get(&self.serial(handle)?).ok_or(StockError::UnknownHandle)
    }

    pub(crate) fn get_mut(&mut self, handle: Handle) -> Result<&mut V, StockError> {
        self.entries.get_mut(&self.serial(handle)?).ok_or(StockError::UnknownHandle)
    }

    pub(crate) fn remove(&mut self, handle: Handle) -> Result<V, StockError> {
        self.entries.remove(&self.serial(handle)?).ok_or(StockError::UnknownHandle)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (Handle, &V)> + Clone {
        self.entries.iter().map(|(&serial, value)| (Handle { tag: self.tag, serial }, value))
    }

    /// Other values under the same handles.
    #[cfg(feature = "serde")]
    pub(crate) fn try_map<W, E>(
        &self,
        mut convert: impl FnMut(&V) -> Result<W, E>,
    ) -> Result<Roster<W>, E> {
        let entries = self.entries.iter().map(|(&serial, value)| Ok((serial, convert(value)?)));
        let entries = entries.collect::<Result<_, E>>()?;
        Ok(Roster { tag: self.tag, next_serial: self.next_serial, entries })
    }

    fn serial(&self, handle: Handle) -> Result<u64, StockError> {
        if handle.tag == self.tag { Ok(handle.serial) } else { Err(StockError::UnknownHandle) }
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{NEXT_TAG, Ordering, Roster};

    /// Leaves more serials than a game can use up.
    const MAX_SERIAL: u64 = 1 << 62;

    impl<V: Serialize> Serialize for Roster<V> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Self::serialize(self, serializer)
        }
    }

    impl<'de, V: Deserialize<'de>> Deserialize<'de> for Roster<V> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let roster = Self::deserialize(deserializer)?;
            let next = roster.next_serial;
            if next > MAX_SERIAL || roster.entries.range(next..).next().is_some() {
                return Err(de::Error::custom("a layer holds a handle that it never gave out"));
            }
            NEXT_TAG.fetch_max(roster.tag.wrapping_add(1), Ordering::Relaxed);
            Ok(roster)
        }
    }
}
