//! Inserting, changing and removing sources.

use std::mem;

use defilade_grid::Topology;

use super::guard::Guard;
use super::stamp::{Mark, Record, Stamp, State};
use super::{Influence, InfluenceError, marks_but};
use crate::source::{Key, Place};
use crate::{Source, SourceId};

impl<T: Topology> Influence<T> {
    /// Adds a source.
    ///
    /// # Errors
    /// If it is off the map, its strength is not finite, it would overflow a cell, it needs sight
    /// on a map that is not a grid, or it moves first and its radius is past the limit for that.
    #[inline(always)]
    pub fn insert(&mut self, source: Source<'_, T::Pos>) -> Result<SourceId, InfluenceError> {
        let mark = Mark::from(self.stamp_of(source)?);
        if !self.guard.admit(&self.press, &mark, marks_but(&self.sources, None)) {
            self.press.shapes.release(mark.stamp.shape);
            return Err(self.overflow());
        }
        // Copying the record whole would stall on the stores that have just made it.
        let Stamp { column, row, point, shape, strength } = mark.stamp;
        let key = self.sources.insert_with_key(|_| {
            let mark = Mark::from(Stamp { column, row, point, shape, strength });
            Record { mark, state: State::Fresh }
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
        let stamp = self.stamp_of(source)?;
        self.change(key, stamp)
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
        let stamp = Stamp { strength: finite(strength)?, ..old };
        self.press.shapes.retain(stamp.shape);
        self.change(key, stamp)
    }

    /// Removes a source. The next update takes out exactly what it added.
    ///
    /// # Errors
    /// If the handle is not good.
    pub fn remove(&mut self, id: SourceId) -> Result<(), InfluenceError> {
        let record = self.tag.key(id).and_then(|key| self.sources.remove(key));
        let Record { mark, state } = record.ok_or(InfluenceError::UnknownSource)?;
        self.guard.release(&self.press, &mark);
        match state {
            State::Stamped => self.retired.push(mark),
            _ => self.press.shapes.release(mark.stamp.shape),
        }
        // Keeps memory flat even if no update ever comes.
        if self.pending.len() > 2 * self.sources.len() + 64 {
            self.pending.retain(|&key| self.sources.contains_key(key));
        }
        Ok(())
    }

    /// Removes every source.
    pub fn clear(&mut self) {
        for (_, Record { mark, state }) in self.sources.drain() {
            match state {
                State::Stamped => self.retired.push(mark),
                _ => self.press.shapes.release(mark.stamp.shape),
            }
        }
        self.pending.clear();
        if !matches!(self.guard, Guard::Off) {
            self.guard = Guard::NEW;
        }
    }

    #[inline]
    fn lookup(&self, id: SourceId) -> Result<(Key, Stamp), InfluenceError> {
        let found = self.tag.key(id).and_then(|key| Some((key, self.sources.get(key)?.mark.stamp)));
        found.ok_or(InfluenceError::UnknownSource)
    }

    #[inline(always)]
    fn place(&mut self, id: SourceId, place: Place<T::Pos>) -> Result<(), InfluenceError> {
        let (key, old) = self.lookup(id)?;
        let stamp = self.placed(old, place)?;
        if stamp == old {
            return Ok(());
        }
        self.press.shapes.retain(stamp.shape);
        if self.guard.minds_places() {
            return self.change(key, stamp);
        }
        self.swap(key, Mark::from(stamp));
        Ok(())
    }

    #[inline(always)]
    fn placed(&self, stamp: Stamp, place: Place<T::Pos>) -> Result<Stamp, InfluenceError> {
        let (cell, point) = place.locate(&self.press.topology)?;
        let [column, row] = self.field.frame().column_row(cell).map(|number| number as u32);
        Ok(Stamp { column, row, point, ..stamp })
    }

    /// The stamp of a source. It counts as a user of its shape.
    #[inline(always)]
    fn stamp_of(&mut self, source: Source<'_, T::Pos>) -> Result<Stamp, InfluenceError> {
        let strength = finite(source.strength)?;
        let blank = Stamp { column: 0, row: 0, point: None, shape: 0, strength };
        let stamp = self.placed(blank, source.place)?;
        let shape = self.press.shapes.acquire(&self.press.topology, source.template)?;
        Ok(Stamp { shape, ..stamp })
    }

    /// Gives a source a stamp that already counts as a user of its shape.
    fn change(&mut self, key: Key, stamp: Stamp) -> Result<(), InfluenceError> {
        let (old, mark) = (&self.sources[key].mark, Mark::from(stamp));
        if old.stamp == stamp {
            self.press.shapes.release(stamp.shape);
            return Ok(());
        }
        self.guard.release(&self.press, old);
        let others = || marks_but(&self.sources, Some(key));
        if !self.guard.admit(&self.press, &mark, others()) {
            self.guard.admit(&self.press, old, others());
            self.press.shapes.release(stamp.shape);
            return Err(self.overflow());
        }
        self.swap(key, mark);
        Ok(())
    }

    /// Gives a source a mark that the guard has admitted, and retires the one in the field.
    #[inline(always)]
    pub(super) fn swap(&mut self, key: Key, mark: Mark) {
        let record = &mut self.sources[key];
        let old = mem::replace(&mut record.mark, mark);
        if record.state == State::Stamped {
            record.state = State::Changed(self.retired.len() as u32);
            self.retired.push(old);
            self.pending.push(key);
        } else {
            self.press.shapes.release(old.stamp.shape);
        }
    }
}

#[inline]
fn finite(strength: f32) -> Result<f32, InfluenceError> {
    if strength.is_finite() { Ok(strength) } else { Err(InfluenceError::Strength(strength)) }
}
