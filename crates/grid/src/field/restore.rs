//! Forms of `clone_from` that copy only what differs, for rolling a game back.
//!
//! They are for Defilade's own crates, and may change in any release.

use super::Field;
use crate::Patch;

/// Starting to copy a row of a patch takes about as long as copying this many cells.
const CELLS_PER_ROW: usize = 24;

impl<V: Copy + Default> Field<V> {
    /// `clone_from` for fields whose every change lies in a recorded patch. If one is an earlier
    /// state of the other, only the patches between the two states are copied.
    #[doc(hidden)]
    pub fn restore(&mut self, source: &Self) {
        let frame = self.frame();
        let (ours, theirs) = (&self.header.log, &source.header.log);
        let work = |patch: Patch| patch.rows() * (CELLS_PER_ROW + patch.top().len());
        let patches = ours.since(theirs.revision()).or_else(|| theirs.since(ours.revision()));
        let patches = patches.filter(|patches| {
            patches.clone().try_fold(frame.slots(), |left, it| left.checked_sub(work(it))).is_some()
        });
        let Some(patches) = patches.filter(|patches| patches.len() > 0) else {
            return self.clone_from(source);
        };
        let (to, from) = (&mut self.storage[self.start..], source.values());
        for run in patches.flat_map(|patch| patch.runs(frame)) {
            to[run.range()].copy_from_slice(&from[run.range()]);
        }
        self.header.log.clone_from(theirs);
    }

    /// `clone_from` for an owner that knows where two fields of one frame differ. `copy` must make
    /// the first slice equal to the second.
    #[doc(hidden)]
    pub fn restore_by(&mut self, source: &Self, copy: impl FnOnce(&mut [V], &[V])) {
        if self.revision() != source.revision() {
            copy(self.values_mut(), source.values());
            self.header.log.clone_from(&source.header.log);
        }
    }
}
