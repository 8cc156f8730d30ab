//! The cells that a diffusion's sources hold.

use defilade_grid::{Cell, Topology};

use crate::roster::Roster;
use crate::rows::MAX_VALUE;
use crate::{InfluenceError, SourceId};

/// The cells that the last step held, with their values.
#[derive(Clone, Default)]
pub(super) struct Held {
    cells: Vec<(Cell, f32)>,
    /// Whether the sources are as they were then.
    pub(super) is_current: bool,
}

impl Held {
    /// Takes up the edits to the sources. A wall that one has left is emptied at once.
    pub(super) fn follow(
        &mut self,
        sources: &Roster<impl Topology>,
        costs: &[f32],
        values: &mut [f32],
    ) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        for (cell, _) in self.cells.drain(..).filter(|held| costs[held.0.index()].is_infinite()) {
            values[cell.index()] = 0.0;
        }
        self.cells.extend(sources.all().map(|(_, cell, strength)| (cell, strength)));
        for shared in self.cells.chunk_by_mut(|a, b| a.0 == b.0) {
            // Sorted, so that the sum does not depend on the order of edits.
            shared.sort_unstable_by(|a, b| a.1.total_cmp(&b.1));
            shared[0].1 = shared.iter().fold(0.0, |sum, held| sum + f64::from(held.1)) as f32;
        }
        self.cells.dedup_by_key(|held| held.0);
    }

    pub(super) fn write(&self, values: &mut [f32]) {
        self.cells.iter().for_each(|&(cell, value)| values[cell.index()] = value);
    }
}

/// Checks that a cell has room for a strength, once the source `leaving` is gone.
pub(super) fn admit<T: Topology>(
    sources: &Roster<T>,
    leaving: Option<SourceId>,
    at: T::Pos,
    strength: f32,
) -> Result<(), InfluenceError> {
    let there = sources.within(sources.topology.locate(at)?.into());
    let others = there.filter(|source| Some(source.0) != leaving).map(|source| source.2);
    let total: f64 = others.chain([strength]).map(|strength| f64::from(strength.abs())).sum();
    if strength.is_finite() && total > MAX_VALUE.into() {
        return Err(InfluenceError::Overflow { limit: MAX_VALUE });
    }
    Ok(())
}
