//! Brings a layer's field up to date with its sources and the terrain.

use defilade_grid::{Field, Terrain, Topology, same_map};

use super::maximum::Maximum;
use super::overflow::{MAX_AMOUNT, OverflowGuard};
use super::stamp::{Stamp, State};
use super::{Influence, InfluenceError, Overlap};
use crate::footprint::Tracer;
use crate::parallel;

/// With more stamps than this to add or take out, readers are told only that anything may have
/// changed.
const MAX_LOGGED: usize = 2048;

/// With fewer than this, readers are always told where, even if starting afresh would be quicker.
const ALWAYS_LOGGED: usize = 256;

/// Wiping this many cells takes about as long as one stamp.
const CELLS_PER_STAMP: usize = 512;

impl<T: Topology> Influence<T> {
    pub(super) fn refresh_with(
        &mut self,
        terrain: &Terrain<T>,
        tracer: &mut Tracer,
    ) -> Result<(), InfluenceError> {
        if !same_map(&self.context.topology, terrain.topology()) {
            return Err(InfluenceError::OtherMap);
        }
        let follows_terrain = self.context.templates.any_follows_terrain();
        let outcome = if follows_terrain { self.retrace(terrain, tracer) } else { Ok(()) };
        // After a refusal, every footprint is tried again.
        self.seen = outcome.is_ok().then(|| terrain.revision());
        match self.overlap {
            _ if self.pending.is_empty() && self.retired.is_empty() => {}
            Overlap::Sum => self.update_sum(),
            Overlap::Max => self.update_maximum(),
        }
        for key in self.pending.drain(..) {
            if let Some(record) = self.sources.get_mut(key) {
                record.state = State::Stamped;
            }
        }
        discard(&mut self.retired, &mut self.scratch.released);
        for (template, users) in self.scratch.released.drain(..) {
            self.context.templates.release_many(template, users);
        }
        self.guard.coarsen();
        outcome
    }

    /// Whether so many sources have changed that it is quicker to wipe the field and add them all.
    /// The retired stamps are then of no more use. Once true, it stays so for the whole update.
    pub(super) fn will_start_afresh(&self) -> bool {
        let count = self.retired.len() + self.pending.len();
        self.overlap == Overlap::Sum
            && count >= ALWAYS_LOGGED
            && count > self.sources.len() + self.field.frame().area() / CELLS_PER_STAMP
    }

    fn update_sum(&mut self) {
        let starts_afresh = self.will_start_afresh();
        let Self { field, context, sources, scratch, retired, pending, .. } = self;
        if starts_afresh {
            let is_large = (sources.values().next())
                .is_some_and(|it| parallel::parts(sources.len(), context.radius(&it.stamp)) > 1);
            pending.clear();
            let all = sources.values_mut().map(|record| {
                record.state = State::Stamped;
                (&record.stamp, 1.0)
            });
            let add = || scratch.adder.add(field.edit_all(), context, true, all);
            return parallel::join(is_large, add, || discard(retired, &mut scratch.released));
        }
        let added = pending.iter().filter_map(|&key| sources.get(key)).map(|it| (&it.stamp, 1.0));
        let changes = retired.iter().map(|stamp| (stamp, -1.0)).chain(added);
        if retired.len() + pending.len() > MAX_LOGGED {
            field.edit_all();
        } else {
            for (stamp, _) in changes.clone() {
                context.weights(stamp).patches(|patch| _ = field.edit(patch));
            }
        }
        scratch.adder.add(field.recorded_mut(), context, false, changes);
    }

    fn update_maximum(&mut self) {
        let Self { field, context, sources, maximum, retired, pending, .. } = self;
        maximum.lower(field, context, sources, retired);
        for &key in pending.iter() {
            if let Some(record) = sources.get(key) {
                maximum.raise(field, context, Some(key), &record.stamp);
            }
        }
    }

    /// Makes the guard and the field afresh, after a load or a change of options.
    pub(super) fn rebuild(&mut self) -> Result<(), InfluenceError> {
        let Self { field, context, sources, scratch, maximum, retired, .. } = self;
        let mut guard = OverflowGuard::new(self.overlap == Overlap::Sum);
        let live = sources.values().map(|record| &record.stamp);
        let all_fit = retired.iter().all(|stamp| context.amount(stamp).abs() <= MAX_AMOUNT)
            && live
                .clone()
                .enumerate()
                .all(|(count, it)| guard.admit(context, it, live.clone().take(count)));
        if !all_fit {
            return Err(self.overflow());
        }
        let stamped = sources.iter().filter(|(_, record)| record.state == State::Stamped);
        let stamped = stamped.map(|(key, record)| (Some(key), &record.stamp));
        let in_field = stamped.chain(retired.iter().map(|stamp| (None, stamp)));
        (*field, *maximum) = (Field::new(field.frame()), Maximum::default());
        match self.overlap {
            Overlap::Sum => {
                let stamps = in_field.map(|(_, stamp)| (stamp, 1.0));
                scratch.adder.add(field.edit_all(), context, false, stamps);
            }
            Overlap::Max => in_field.for_each(|it| maximum.raise(field, context, it.0, it.1)),
        }
        self.guard = guard;
        Ok(())
    }
}

/// Drops some stamps, and lists their templates, each with how many users in a row it has lost.
fn discard(stamps: &mut Vec<Stamp>, released: &mut Vec<(u32, usize)>) {
    let mut run = (0, 0);
    for template in stamps.drain(..).map(|stamp| stamp.placement.template) {
        if template != run.0 {
            released.extend(Some(run).filter(|run| run.1 > 0));
            run = (template, 0);
        }
        run.1 += 1;
    }
    released.extend(Some(run).filter(|run| run.1 > 0));
}
