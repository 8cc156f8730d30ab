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
        // A field that is wiped needs none of its retired stamps' footprints, so they can be reused.
        let has_spares = !self.guard.tracks_places() && self.will_start_afresh();
        // A guard that counts by place would have to be told of each footprint.
        if !self.guard.tracks_places() {
            self.inherit_footprints(has_spares);
        }
        let stale = self.stale(terrain).into_iter();
        let mut found: Vec<_> =
            stale.map(|key| (key, has_spares.then(|| self.take_spare(key)).flatten())).collect();
        let Some(&(first, _)) = found.first() else { return Ok(()) };
        let parts = parallel::parts(found.len(), self.context.radius(&self.sources[first].stamp));
        let each = found.len().div_ceil(parts);
        parallel::for_each(
            found.chunks_mut(each).zip(tracer.searches(parts)),
            |(part, searches)| {
                for number in 0..part.len() {
                    let spare = |by: usize| part.get(number + by).and_then(|it| it.1.as_ref());
                    spare(2).inspect(|it| it.prefetch());
                    spare(1).inspect(|it| defilade_simd::prefetch(it.cells().values()));
                    let (key, footprint) = &mut part[number];
                    let stamp = &self.sources[*key].stamp;
                    *footprint = self.changed_footprint(stamp, terrain, searches, footprint.take());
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

    /// Gives each source that is still in its cell the footprint of its retired stamp. If the
    /// retired stamps `are_spare`, they give theirs up, which needs no count of owners.
    fn inherit_footprints(&mut self, are_spare: bool) {
        const LOOK_AHEAD: usize = 6;
        for &key in &self.pending {
            let Some(Record { stamp, state: State::Changed(index) }) = self.sources.get_mut(key)
            else {
                continue;
            };
            let [old, later @ ..] = &mut self.retired[*index as usize..] else { continue };
            let later = later.get(LOOK_AHEAD).filter(|_| !are_spare);
            later.and_then(|it| it.footprint.as_ref()).inspect(|it| it.prefetch());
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
                stamp.footprint =
                    if are_spare { old.footprint.take() } else { old.footprint.clone() };
            }
        }
    }

    /// Takes the footprint of a source's retired stamp for its memory, if it is of a size to suit.
    fn take_spare(&mut self, key: Key) -> Option<SourceFootprint> {
        let Record { stamp, state: State::Changed(index) } = &self.sources[key] else {
            return None;
        };
        let old = &mut self.retired[*index as usize];
        old.footprint.take_if(|_| old.placement.template == stamp.placement.template)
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
        spare: Option<SourceFootprint>,
    ) -> Option<SourceFootprint> {
        let (frame, entry) =
            (self.field.frame(), self.context.templates.get(stamp.placement.template));
        let (cells, move_radius) =
            searches.trace(terrain, &entry.in_cells, stamp.placement.origin(frame));
        let is_same =
            |old: &SourceFootprint| (old.cells(), old.move_radius()) == (cells, move_radius);
        (!stamp.footprint.as_ref().is_some_and(is_same))
            .then(|| SourceFootprint::copied(spare, frame, cells, move_radius))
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
