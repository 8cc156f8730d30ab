//! Finds the footprints that are missing or out of date, and gives them to their sources.

use defilade_grid::{Footprint, Terrain, Topology};

use super::invalidation::EditedCells;
use super::stamp::{Record, Stamp, State};
use super::{Influence, InfluenceError};
use crate::footprint::{Searches, SourceFootprint, Tracer};
use crate::parallel;
use crate::source::Key;

impl<T: Topology> Influence<T> {
    /// # Errors
    /// If a new footprint would overflow a cell. Its source gets an empty one.
    pub(super) fn retrace(
        &mut self,
        terrain: &Terrain<T>,
        tracer: &mut Tracer,
    ) -> Result<(), InfluenceError> {
        // A guard that counts by place would have to be told of each footprint.
        if !self.guard.tracks_places() {
            self.inherit_footprints();
        }
        let mut found: Vec<_> = self.stale(terrain).into_iter().map(|key| (key, None)).collect();
        let Some(&(first, _)) = found.first() else { return Ok(()) };
        let parts = parallel::parts(found.len(), self.context.radius(&self.sources[first].stamp));
        let each = found.len().div_ceil(parts);
        parallel::for_each(
            found.chunks_mut(each).zip(tracer.searches(parts)),
            |(part, searches)| {
                for (key, footprint) in part {
                    *footprint =
                        self.changed_footprint(&self.sources[*key].stamp, terrain, searches);
                }
            },
        );
        found.retain(|(_, footprint)| footprint.is_some());

        // All the old footprints leave the overflow guard before any new one enters it. Otherwise a
        // source could be refused for cells that another is about to give up.
        if self.guard.tracks_places() {
            let empty = SourceFootprint::new(self.field.frame(), Footprint::new(), 0.0);
            for &(key, _) in &found {
                self.set_footprint(key, Some(empty.clone()))?;
            }
        }
        let outcomes = found.into_iter().map(|(key, footprint)| self.set_footprint(key, footprint));
        outcomes.fold(Ok(()), Result::and)
    }

    /// Gives each source that is still in its cell the footprint of its retired stamp.
    fn inherit_footprints(&mut self) {
        const LOOK_AHEAD: usize = 6;
        for &key in &self.pending {
            let Some(Record { stamp, state: State::Changed(index) }) = self.sources.get_mut(key)
            else {
                continue;
            };
            let [old, later @ ..] = &self.retired[*index as usize..] else { continue };
            later.get(LOOK_AHEAD).and_then(|it| it.footprint.as_ref()).inspect(|it| it.prefetch());
            let (from, to) = (&old.placement, &stamp.placement);
            if stamp.footprint.is_none()
                && from.has_cell_and_template_of(to)
                && self
                    .context
                    .templates
                    .get(to.template)
                    .point_use
                    .keeps_footprint(from.point, to.point)
            {
                stamp.footprint.clone_from(&old.footprint);
            }
        }
    }

    /// The sources whose footprints are missing, or may be out of date.
    fn stale(&self, terrain: &Terrain<T>) -> Vec<Key> {
        let (topology, edited) = (&self.context.topology, EditedCells::since(terrain, self.seen));
        let is_stale = |Stamp { placement, footprint }: &Stamp| {
            let entry = self.context.templates.get(placement.template);
            let (Some(edited), Some(footprint)) = (&edited, footprint) else {
                return entry.follows_terrain;
            };
            let cell = placement.cell(topology.frame());
            !edited.is_empty() && edited.affect(topology, &entry.in_cells, cell, footprint)
        };
        if edited.as_ref().is_some_and(EditedCells::is_empty) {
            let is_stale = |&key: &Key| self.sources.get(key).is_some_and(|it| is_stale(&it.stamp));
            self.pending.iter().copied().filter(is_stale).collect()
        } else {
            self.sources.iter().filter(|(_, it)| is_stale(&it.stamp)).map(|(key, _)| key).collect()
        }
    }

    /// The footprint that a stamp should have, unless it has it already.
    fn changed_footprint(
        &self,
        stamp: &Stamp,
        terrain: &Terrain<T>,
        searches: &mut Searches,
    ) -> Option<SourceFootprint> {
        let (frame, entry) =
            (self.field.frame(), self.context.templates.get(stamp.placement.template));
        let (cells, move_radius) =
            searches.trace(terrain, &entry.in_cells, stamp.placement.origin(frame));
        let is_same =
            |old: &SourceFootprint| (old.cells(), old.move_radius()) == (cells, move_radius);
        (!stamp.footprint.as_ref().is_some_and(is_same))
            .then(|| SourceFootprint::new(frame, cells.clone(), move_radius))
    }

    fn set_footprint(
        &mut self,
        key: Key,
        footprint: Option<SourceFootprint>,
    ) -> Result<(), InfluenceError> {
        let placement = self.sources[key].stamp.placement;
        self.context.templates.retain(placement.template);
        self.restamp(key, Stamp { placement, footprint })
    }
}
