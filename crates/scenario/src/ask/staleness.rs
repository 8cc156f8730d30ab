//! What a route was built on, so that an engine can tell when to ask for it again.

use defilade::prelude::*;

use crate::question::{Goal, Path, Places, Question};
use crate::{Asker, Board};

impl Board {
    /// The danger that a `path` question avoids, if its answer depends only on that, the terrain and
    /// the asker. `None` for any other question, such as one whose goal is chosen by a score or is
    /// among the units, and for one that cannot be asked.
    #[doc(hidden)]
    pub fn danger_of_fixed_route(&self, name: &str, asker: &Asker) -> Option<Mix<'_>> {
        match self.asking(self.query(name).ok()?, asker).ok()?.question() {
            Question::Path(Path {
                goal: Goal::Nearest(Places::Listed(_) | Places::Target),
                avoid,
                ..
            }) => self.stack.mix(avoid.iter().copied()).ok(),
            _ => None,
        }
    }
}
