//! Inserting, changing and removing sources.

use std::mem;

use defilade_grid::Topology;
use slotmap::SlotMap;

use super::overflow::OverflowGuard;
use super::stamp::{Placement, Record, Stamp, State};
use super::{Influence, InfluenceError, Overlap};
use crate::footprint::PointUse;
use crate::source::{Key, Place};
use crate::{Source, SourceId};

impl<T: Topology> Influence<T> {
    /// Adds a source.
    ///
    /// The terrain is not known here. So until the next update, a source that walks or sees counts
    /// towards overflow in every cell within its radius, even behind a wall.
    ///
    /// # Errors
    /// If it is off the map, its strength is not finite, it would overflow a cell, it needs sight
    /// on a map that is not a grid, or it moves first and its radius is past the limit for that.
    #[inline(always)]
    pub fn insert(&mut self, source: Source<'_, T::Pos>) -> Result<SourceId, InfluenceError> {
        let stamp = Stamp::from(self.placement_of(source)?);
        if !self.guard.admit(&self.context, &stamp, stamps_but(&self.sources, None)) {
            self.context.templates.release(stamp.placement.template);
            return Err(self.overflow());
        }
        // The record is built in place, field by field. A copy of it would be read in wider pieces
        // than it was just written in, which stalls the processor.
        let Placement { column, row, point, template, strength } = stamp.placement;
        let key = self.sources.insert_with_key(|_| {
            let stamp = Stamp::from(Placement { column, row, point, template, strength });
            Record { stamp, state: State::Fresh }
        });
        self.pending.push(key);
        Ok(self.tag.id(key))
    }

    /// Puts another source in the place of one, under the same handle.
    ///
    /// # Errors
    /// If the handle is not good, or as for [`insert`](Self::insert).
    pub fn replace(
        &mut self,
        id: SourceId,
        source: Source<'_, T::Pos>,
    ) -> Result<(), InfluenceError> {
        let (key, _) = self.lookup(id)?;
        let placement = self.placement_of(source)?;
        self.change(key, placement)
    }

    /// Moves a source to the centre of a cell.
    ///
    /// # Errors
    /// If the handle is not good, the position is off the map, or a cell would overflow.
    #[inline]
    pub fn move_to(&mut self, id: SourceId, at: T::Pos) -> Result<(), InfluenceError> {
        self.place(id, Place::Center(at))
    }

    /// Moves a source to a [world point](Source::at_point).
    ///
    /// # Errors
    /// As for [`move_to`](Self::move_to).
    pub fn move_to_point(&mut self, id: SourceId, point: [f32; 2]) -> Result<(), InfluenceError> {
        self.place(id, Place::Point(point))
    }

    /// Changes a source's strength.
    ///
    /// # Errors
    /// If the handle is not good, the strength is not finite, or a cell would overflow.
    pub fn set_strength(&mut self, id: SourceId, strength: f32) -> Result<(), InfluenceError> {
        let (key, old) = self.lookup(id)?;
        let placement = Placement { strength: finite(strength)?, ..old };
        self.context.templates.retain(placement.template);
        self.change(key, placement)
    }

    /// Removes a source. The next update takes out exactly what it added.
    ///
    /// # Errors
    /// If the handle is not good.
    pub fn remove(&mut self, id: SourceId) -> Result<(), InfluenceError> {
        let record = self.tag.key(id).and_then(|key| self.sources.remove(key));
        let Record { stamp, state } = record.ok_or(InfluenceError::UnknownSource)?;
        self.guard.release(&self.context, &stamp);
        match state {
            State::Stamped => self.retired.push(stamp),
            _ => self.context.templates.release(stamp.placement.template),
        }
        // Without this, a game that adds and removes sources but never updates would leak keys.
        if self.pending.len() > 2 * self.sources.len() + 64 {
            self.pending.retain(|&key| self.sources.contains_key(key));
        }
        Ok(())
    }

    /// Removes every source.
    pub fn clear(&mut self) {
        for (_, Record { stamp, state }) in self.sources.drain() {
            match state {
                State::Stamped => self.retired.push(stamp),
                _ => self.context.templates.release(stamp.placement.template),
            }
        }
        self.pending.clear();
        self.guard = OverflowGuard::new(self.overlap == Overlap::Sum);
    }

    #[inline]
    fn lookup(&self, id: SourceId) -> Result<(Key, Placement), InfluenceError> {
        let key = self.tag.key(id);
        let found = key.and_then(|key| Some((key, self.sources.get(key)?.stamp.placement)));
        found.ok_or(InfluenceError::UnknownSource)
    }

    #[inline(always)]
    fn place(&mut self, id: SourceId, place: Place<T::Pos>) -> Result<(), InfluenceError> {
        let (key, old) = self.lookup(id)?;
        let placement = self.placed(old, place)?;
        self.context.templates.retain(placement.template);
        self.change(key, placement)
    }

    #[inline(always)]
    fn placed(&self, old: Placement, place: Place<T::Pos>) -> Result<Placement, InfluenceError> {
        let (cell, point) = place.locate(&self.context.topology)?;
        let [column, row] = self.field.frame().column_row(cell);
        Ok(Placement { column: column as u32, row: row as u32, point, ..old })
    }

    /// The placement of a source. It counts as a user of its template.
    #[inline(always)]
    fn placement_of(&mut self, source: Source<'_, T::Pos>) -> Result<Placement, InfluenceError> {
        let strength = finite(source.strength)?;
        let blank = Placement { column: 0, row: 0, point: None, template: 0, strength };
        let placement = self.placed(blank, source.place)?;
        let template = self.context.templates.acquire(&self.context.topology, source.template)?;
        Ok(Placement { template, ..placement })
    }

    /// Gives a source a placement that already counts as a user of its template. The source keeps
    /// its footprint if that still holds.
    #[inline(always)]
    fn change(&mut self, key: Key, new: Placement) -> Result<(), InfluenceError> {
        let Record { stamp: Stamp { placement: old, footprint }, state } = &mut self.sources[key];
        if !old.has_cell_and_template_of(&new) {
            return self.restamp(key, new.into());
        }
        let point_use = self.context.templates.get(new.template).point_use;
        let keeps_weights =
            old.point == new.point || (point_use == PointUse::Ignored && footprint.is_some());
        if keeps_weights && old.strength == new.strength {
            *old = new;
            self.context.templates.release(new.template);
            return Ok(());
        }
        // Cloning a footprint now would mean waiting for it to be fetched from memory. So where it
        // can, the source leaves it with its retired stamp, and the update hands it back.
        let can_wait = *state == State::Stamped && !self.guard.tracks_places();
        let is_kept = !can_wait && point_use.keeps_footprint(old.point, new.point);
        let footprint = footprint.as_ref().filter(|_| is_kept).cloned();
        self.restamp(key, Stamp { placement: new, footprint })
    }

    /// Gives a source a stamp that already counts as a user of its template, and retires the one
    /// that is in the field.
    #[inline(always)]
    pub(super) fn restamp(&mut self, key: Key, stamp: Stamp) -> Result<(), InfluenceError> {
        let old_strength = self.sources[key].stamp.placement.strength;
        if self.guard.tracks_places() || old_strength != stamp.placement.strength {
            self.readmit(key, &stamp)?;
        }
        let record = &mut self.sources[key];
        let old = mem::replace(&mut record.stamp, stamp);
        if record.state == State::Stamped {
            record.state = State::Changed(self.retired.len() as u32);
            self.retired.push(old);
            self.pending.push(key);
        } else {
            self.context.templates.release(old.placement.template);
        }
        Ok(())
    }

    /// Has the overflow guard count a new stamp in place of a source's present one.
    #[inline(never)]
    fn readmit(&mut self, key: Key, stamp: &Stamp) -> Result<(), InfluenceError> {
        let (old, others) = (&self.sources[key].stamp, stamps_but(&self.sources, Some(key)));
        self.guard.release(&self.context, old);
        if self.guard.admit(&self.context, stamp, others.clone()) {
            return Ok(());
        }
        self.guard.admit(&self.context, old, others);
        self.context.templates.release(stamp.placement.template);
        Err(self.overflow())
    }
}

/// The stamps of all live sources, or of all but one.
#[inline]
fn stamps_but(
    sources: &SlotMap<Key, Record>,
    left_out: Option<Key>,
) -> impl Iterator<Item = &Stamp> + Clone {
    sources.iter().filter(move |&(key, _)| Some(key) != left_out).map(|(_, record)| &record.stamp)
}

#[inline]
fn finite(strength: f32) -> Result<f32, InfluenceError> {
    if strength.is_finite() { Ok(strength) } else { Err(InfluenceError::Strength(strength)) }
}
