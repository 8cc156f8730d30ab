//! One source's part in a layer.

use std::fmt;

use defilade_grid::{Revision, Run, Topology, View};

use super::imprint::Press;
use super::stamp::Mark;

/// What one source adds to its layer's field, as of the last update. With it a query leaves the
/// asker's own influence out, exactly.
#[derive(Clone, Copy)]
pub struct Share<'a> {
    pub(super) revision: Revision,
    pub(super) press: &'a (dyn Subtract + Sync),
    /// `None` if the source is not in the field yet.
    pub(super) mark: Option<&'a Mark>,
}

/// Hides the map's type.
pub(super) trait Subtract {
    fn subtract(&self, mark: &Mark, run: Run, values: &mut [i32]);
}

impl<T: Topology> Subtract for Press<T> {
    fn subtract(&self, mark: &Mark, run: Run, values: &mut [i32]) {
        self.imprint(mark).subtract(run, values);
    }
}

impl Share<'_> {
    /// Whether `view` reads the field that the source is in.
    #[inline]
    pub fn is_in(&self, view: View<'_>) -> bool {
        view.revision() == self.revision
    }

    /// Takes the share out of `values`, a copy of that field's
    /// [raw values](defilade_grid::Values::Fixed) in `run`.
    #[inline]
    pub fn subtract(&self, run: Run, values: &mut [i32]) {
        if let Some(mark) = self.mark {
            self.press.subtract(mark, run, values);
        }
    }
}

impl fmt::Debug for Share<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Share").finish_non_exhaustive()
    }
}
