//! Which footprints some edits to the terrain may have changed.

use defilade_grid::{Cell, Revision, Terrain, Topology};

use crate::footprint::Footprint;
use crate::{Reach, Template};

/// Past this many edits, tracing every footprint again is quicker than testing each against them.
const MAX_EDITS: usize = 256;

/// A wall's shadow may fall on a cell whose centre is this much nearer than its own.
const SHADOW_SLACK: f32 = 2.0;

#[derive(Debug, Default)]
pub(super) struct Touch {
    /// The cells from which a move may have changed.
    moves: Vec<Cell>,
    sights: Vec<Cell>,
}

impl Touch {
    /// `None` if anything may have changed.
    pub(super) fn since<T: Topology>(terrain: &Terrain<T>, seen: Option<Revision>) -> Option<Self> {
        let edits = terrain.edits_since(seen?).filter(|edits| edits.len() <= MAX_EDITS)?;
        let mut touch = Self::default();
        for edit in edits {
            if edit.sight {
                touch.sights.push(edit.cell);
            }
            if edit.movement {
                touch.moves.push(edit.cell);
                terrain.topology().steps_in(edit.cell, |_| true, |near, _| touch.moves.push(near));
                let portals_in = terrain.portals().filter(|&(_, to, _)| to == edit.cell);
                touch.moves.extend(portals_in.map(|(from, ..)| from));
            }
        }
        touch.moves.sort_unstable();
        touch.moves.dedup();
        Some(touch)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.moves.is_empty() && self.sights.is_empty()
    }

    /// Whether the footprint of a template, in cells, may have changed. `radius` is from `center`.
    pub(super) fn meets(
        &self,
        topology: &impl Topology,
        template: &Template,
        (center, radius): (Cell, f32),
        footprint: &Footprint,
    ) -> bool {
        let frame = topology.frame();
        let walks =
            matches!(template.reach(), Reach::Walking(_)) || template.first_move().is_some();
        let in_view = footprint.roam + radius + SHADOW_SLACK;
        (walks && self.moves.iter().any(|&cell| footprint.weight(frame, cell).is_some()))
            || (template.reach() == Reach::Sight
                && self.sights.iter().any(|&cell| topology.distance(center, cell) <= in_view))
    }
}
