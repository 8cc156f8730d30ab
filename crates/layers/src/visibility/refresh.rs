//! Brings each faction's chart up to date with the viewers and the terrain.

use std::mem;
use std::time::Duration;

use defilade_grid::{Cell, Terrain, Topology};

use super::viewer::Eyes;
use super::{Lookout, Outlook, Visibility};
use crate::map::check_same;
use crate::{Faction, StockError};

/// Past this many edits, looking again is quicker than testing each viewer against them.
const MAX_EDITS: usize = 256;

impl<T: Topology> Visibility<T> {
    /// Moves time on by `elapsed` and updates a layer that is not in a stack.
    ///
    /// # Errors
    /// If the terrain is of another map.
    pub fn refresh(&mut self, terrain: &Terrain<T>, elapsed: Duration) -> Result<(), StockError> {
        check_same(&self.topology, terrain.topology())?;
        self.now = self.now.saturating_add(elapsed.as_nanos().try_into().unwrap_or(u64::MAX));
        self.mark_disturbed(terrain);
        while let Some(handle) = self.stale.pop_first() {
            let &Lookout { faction, cell, eyes, .. } = self.lookouts.get(handle)?;
            let outlook = self.look(terrain, faction, cell, eyes);
            self.count(&outlook, true);
            self.retired.push(mem::replace(&mut self.lookouts.get_mut(handle)?.outlook, outlook));
        }
        // Old outlooks go last, so that a cell handed from one viewer to another stays in sight.
        while let Some(outlook) = self.retired.pop() {
            self.count(&outlook, false);
        }
        Ok(())
    }

    /// Marks as stale the viewers whose sight an edit to the terrain may have changed.
    fn mark_disturbed(&mut self, terrain: &Terrain<T>) {
        let seen = self.seen.replace(terrain.revision());
        let edits = seen.and_then(|seen| terrain.edits_since(seen));
        let edited = edits.map(|edits| edits.filter(|edit| edit.sight).map(|edit| edit.cell));
        let edited = edited.map(Vec::from_iter).filter(|cells| cells.len() <= MAX_EDITS);
        if edited.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let is_disturbed = |lookout: &Lookout| match (&edited, lookout.eyes) {
            (None, _) => true,
            (Some(_), Eyes::Radar(_)) => false,
            (Some(cells), Eyes::Lines(sight)) => {
                // One cell more, so that no rounding at the rim matters.
                let range = sight.radius() + 1.0;
                cells.iter().any(|&cell| self.topology.distance(lookout.cell, cell) <= range)
            }
        };
        let disturbed = self.lookouts.iter().filter(|(_, lookout)| is_disturbed(lookout));
        self.stale.extend(disturbed.map(|(handle, _)| handle));
    }

    fn look(&mut self, terrain: &Terrain<T>, owner: Faction, from: Cell, eyes: Eyes) -> Outlook {
        let mut cells = Vec::new();
        match eyes {
            Eyes::Radar(radius) => {
                self.topology.disc(from, radius, |run| cells.extend(run.cells()))
            }
            Eyes::Lines(sight) => {
                // The sight was checked, so this fails only in a cell that the terrain masks.
                if let Ok(seen) = self.vision.look(terrain, self.topology.position(from), sight) {
                    cells.extend_from_slice(seen.cells());
                }
            }
        }
        let audience = self.factions.iter().filter(|&other| self.shares(owner, other));
        Outlook { audience: audience.fold(0, |bits, other| bits | 1 << other.0), cells }
    }

    pub(super) fn count(&mut self, outlook: &Outlook, sees: bool) {
        for (number, chart) in self.charts.iter_mut().enumerate() {
            if outlook.audience >> number & 1 == 1 {
                chart.count(&outlook.cells, sees, self.now, &mut self.flipped);
            }
        }
    }
}
