//! Revisions, and the bounded history that lets readers catch up with changes.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

/// One state of one [`Terrain`](crate::Terrain) or [`Field`](crate::Field).
///
/// Equal revisions mean equal contents. A clone or a loaded copy has revisions of its own, so a
/// cache made for one value is never mistaken as good for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision {
    owner: u64,
    count: u64,
}

/// The latest changes to a value.
#[derive(Debug)]
pub(crate) struct Log<E> {
    revision: Revision,
    entries: VecDeque<E>,
}

/// A reader that is further behind than this starts afresh.
const CAPACITY: usize = 4096;

impl<E: Copy> Log<E> {
    pub(crate) fn new() -> Self {
        static OWNERS: AtomicU64 = AtomicU64::new(0);
        let owner = OWNERS.fetch_add(1, Ordering::Relaxed);
        Self { revision: Revision { owner, count: 0 }, entries: VecDeque::new() }
    }

    #[inline]
    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    #[inline]
    pub(crate) fn push(&mut self, entry: E) {
        if self.entries.len() == CAPACITY {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
        self.revision.count += 1;
    }

    /// Records that anything may have changed.
    pub(crate) fn push_everything(&mut self) {
        self.entries.clear();
        self.revision.count += 1;
    }

    #[inline]
    pub(crate) fn since(
        &self,
        seen: Revision,
    ) -> Option<impl ExactSizeIterator<Item = E> + Clone + use<'_, E>> {
        if seen.owner != self.revision.owner {
            return None;
        }
        let behind = usize::try_from(self.revision.count.checked_sub(seen.count)?).ok()?;
        Some(self.entries.range(self.entries.len().checked_sub(behind)?..).copied())
    }
}

impl<E: Copy> Clone for Log<E> {
    fn clone(&self) -> Self {
        Self::new()
    }
}
