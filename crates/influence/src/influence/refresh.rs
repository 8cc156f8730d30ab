//! Brings a layer's field up to date with its sources and the terrain.

use defilade_grid::{Field, Terrain, Topology};

use super::guard::{Guard, MAX_AMOUNT};
use super::paint::Painter;
use super::stamp::{Mark, State};
use super::touch::Touch;
use super::{Influence, InfluenceError, Overlap, marks_but};
use crate::footprint::{Footprint, Tracer};
use crate::source::Key;
use crate::stack::same_map;

/// With more stamps than this to make, readers are told only that anything may have changed.
const MAX_LOGGED: usize = 2048;

/// Wiping this many cells takes about as long as one stamp.
const CELLS_PER_STAMP: usize = 512;

impl<T: Topology> Influence<T> {
    pub(super) fn refresh_with(
        &mut self,
        terrain: &Terrain<T>,
        tracer: &mut Tracer,
    ) -> Result<(), InfluenceError> {
        if !same_map(&self.press.topology, terrain.topology()) {
            return Err(InfluenceError::OtherMap);
        }
        let mut outcome = Ok(());
        if self.press.shapes.any_follows_terrain() {
            for key in self.stale(terrain) {
                outcome = outcome.and(self.retrace(key, terrain, tracer));
            }
        }
        // After a refusal, every footprint is tried again.
        self.seen = outcome.is_ok().then(|| terrain.revision());
        self.paint();
        for key in self.pending.drain(..) {
            if let Some(record) = self.sources.get_mut(key) {
                record.state = State::Stamped;
            }
        }
        self.retired.drain(..).for_each(|mark| self.press.shapes.release(mark.stamp.shape));
        outcome
    }

    /// The sources whose footprints are missing, or may be out of date.
    fn stale(&self, terrain: &Terrain<T>) -> Vec<Key> {
        let (topology, touch) = (&self.press.topology, Touch::since(terrain, self.seen));
        let is_stale = |mark: &Mark| {
            let template = &self.press.shapes.get(mark.stamp.shape).in_cells;
            let (Some(touch), Some(footprint)) = (&touch, &mark.footprint) else {
                return template.follows_terrain();
            };
            let origin = self.press.imprint(mark).origin();
            let radius = origin.radius_from_center(topology, template.radius());
            touch.meets(topology, template, (origin.cell, radius), footprint)
        };
        let is_stale = |&key: &Key| self.sources.get(key).is_some_and(|it| is_stale(&it.mark));
        if touch.as_ref().is_some_and(Touch::is_empty) {
            self.pending.iter().copied().filter(is_stale).collect()
        } else {
            self.sources.keys().filter(is_stale).collect()
        }
    }

    /// Gives a source its present footprint, or an empty one if that would overflow.
    fn retrace(
        &mut self,
        key: Key,
        terrain: &Terrain<T>,
        tracer: &mut Tracer,
    ) -> Result<(), InfluenceError> {
        let old = &self.sources[key].mark;
        let template = &self.press.shapes.get(old.stamp.shape).in_cells;
        let footprint = tracer.trace(terrain, template, self.press.imprint(old).origin());
        if old.footprint.as_deref() == Some(&footprint) {
            return Ok(());
        }
        self.guard.release(&self.press, old);
        let mut mark = Mark { stamp: old.stamp, footprint: Some(Box::new(footprint)) };
        let mut outcome = Ok(());
        if !self.guard.admit(&self.press, &mark, marks_but(&self.sources, Some(key))) {
            // Only the finest guard refuses, and there an empty footprint claims nothing.
            mark.footprint = Some(Box::new(Footprint::default()));
            outcome = Err(self.overflow());
        }
        self.press.shapes.retain(mark.stamp.shape);
        self.swap(key, mark);
        outcome
    }

    fn paint(&mut self) {
        let Self { field, press, sources, painter, retired, pending, .. } = self;
        let added = pending.iter().filter_map(|&key| sources.get(key)).map(|record| &record.mark);
        let stamps = retired.len() + pending.len();
        if self.overlap == Overlap::Max {
            let stamped = sources.values().filter(|record| record.state == State::Stamped);
            painter.lower(field, press, retired, stamped.map(|record| &record.mark));
            added.for_each(|mark| Painter::raise(field, press, mark));
        } else if stamps <= MAX_LOGGED {
            retired.iter().for_each(|mark| Painter::add(field, press, mark, -1.0));
            added.for_each(|mark| Painter::add(field, press, mark, 1.0));
        } else if stamps > sources.len() + field.frame().area() / CELLS_PER_STAMP {
            let values = field.edit_all();
            values.fill(0);
            // Noting them as stamped now saves a pass over memory.
            pending.clear();
            let all = sources.values_mut().map(|record| {
                record.state = State::Stamped;
                (&record.mark, 1.0)
            });
            painter.add_many(values, press, all);
        } else {
            let gone = retired.iter().map(|mark| (mark, -1.0));
            painter.add_many(field.edit_all(), press, gone.chain(added.map(|mark| (mark, 1.0))));
        }
    }

    /// Makes the guard and the field afresh, after a load or a change of options.
    pub(super) fn rebuild(&mut self) -> Result<(), InfluenceError> {
        let Self { field, press, sources, painter, retired, .. } = self;
        let live = sources.values().map(|record| &record.mark);
        if live.clone().chain(&*retired).any(|mark| press.amount(mark).abs() > MAX_AMOUNT) {
            return Err(self.overflow());
        }
        let mut guard = if self.overlap == Overlap::Sum { Guard::NEW } else { Guard::Off };
        while !live.clone().all(|mark| guard.claim(press, mark)) {
            let Some(finer) = guard.finer(field.frame()) else { return Err(self.overflow()) };
            guard = finer;
        }
        let stamped = sources.values().filter(|record| record.state == State::Stamped);
        let in_field = stamped.map(|record| &record.mark).chain(&*retired);
        *field = Field::new(field.frame());
        match self.overlap {
            Overlap::Sum => painter.add_many(field.edit_all(), press, in_field.map(|it| (it, 1.0))),
            Overlap::Max => in_field.for_each(|mark| Painter::raise(field, press, mark)),
        }
        self.guard = guard;
        Ok(())
    }
}
