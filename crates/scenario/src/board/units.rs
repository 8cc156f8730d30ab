//! Keeps the layers in step with the game's units.
//!
//! Invariant: a tracked unit has one handle for each role of its kind, in the same order.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use defilade::prelude::*;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Board;
use crate::error::{At, Unplaced};
use crate::role::{Handle, Placement, Role};
use crate::unit::Location;
use crate::{ScenarioError, Unit, suggest};

pub(super) type Handles = SmallVec<[Handle; 4]>;

#[derive(Clone, Debug)]
pub(crate) struct Tracked {
    pub(crate) state: State,
    pub(crate) handles: Handles,
}

/// A [`Unit`] that has been checked, with its names looked up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct State {
    pub(crate) id: u64,
    /// Its place in the rules' list of kinds.
    pub(crate) kind: usize,
    pub(crate) placement: Placement,
}

#[derive(Debug, Default)]
pub(crate) struct Units {
    /// In an order that follows from the calls made, and never from a hash.
    pub(crate) all: Vec<Tracked>,
    index_of_id: HashMap<u64, usize>,
    /// Whether these are the file's own units.
    pub(crate) are_stand_ins: bool,
    /// The index after that of the unit which was last set alone. It is only a guess at the next.
    next_in_turn: usize,
    /// Scratch for a frame: its units, each with its index if it is tracked already.
    incoming: Vec<(State, Option<usize>)>,
    /// Scratch for a frame: whether it lists each tracked unit, and the ids that are new in it.
    is_listed: Vec<bool>,
    newcomers: HashMap<u64, ()>,
}

impl Clone for Units {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.all.clone_from(&source.all);
        self.index_of_id.clone_from(&source.index_of_id);
        self.are_stand_ins = source.are_stand_ins;
    }
}

impl Units {
    #[inline]
    pub(crate) fn get(&self, id: u64) -> Option<&Tracked> {
        self.all.get(*self.index_of_id.get(&id)?)
    }

    /// The index of one of the game's units. An engine sets its units in much the same order in each
    /// frame, so the one after the last is tried first, which saves a cache miss in the hash table.
    #[inline]
    fn find_in_turn(&mut self, id: u64) -> Option<usize> {
        let index = match self.all.get(self.next_in_turn) {
            _ if self.are_stand_ins => return None,
            Some(next) if next.state.id == id => self.next_in_turn,
            _ => *self.index_of_id.get(&id)?,
        };
        self.next_in_turn = index + 1;
        Some(index)
    }

    pub(super) fn push(&mut self, unit: Tracked) {
        self.index_of_id.insert(unit.state.id, self.all.len());
        self.all.push(unit);
    }

    pub(super) fn take(&mut self, id: u64) -> Option<Tracked> {
        let index = self.index_of_id.remove(&id)?;
        let unit = self.all.swap_remove(index);
        if let Some(moved) = self.all.get(index) {
            self.index_of_id.insert(moved.state.id, index);
        }
        Some(unit)
    }
}

impl Board {
    /// The one call a frame. It makes the board's units exactly these, adding, moving and removing
    /// as needed, and then [updates](Self::update) the layers. A unit that has not changed costs one
    /// look-up.
    ///
    /// A unit that is no longer listed counts as dead in any `body-count` layer of its kind.
    ///
    /// # Errors
    /// If a unit is listed twice, is off the map, has a number that is not finite, or has an unknown
    /// kind or faction. Nothing changes then.
    ///
    /// If a layer refuses a unit, as when a cell would overflow, that unit is left off the board. If
    /// that happens or a layer fails, all else is still done, and the first error is returned.
    #[doc(alias = "step", alias = "tick")]
    pub fn sync<'a>(
        &mut self,
        units: impl IntoIterator<Item = Unit<'a>>,
        elapsed: Duration,
    ) -> Result<(), ScenarioError> {
        let mut incoming = mem::take(&mut self.units.incoming);
        let outcome = self.check_frame(units, &mut incoming).and_then(|()| {
            let placed = self.apply_frame(&incoming);
            placed.and(self.update(elapsed))
        });
        self.units.incoming = incoming;
        outcome
    }

    /// Adds or changes one unit, for an engine that knows which have changed. It shows after the
    /// next [`update`](Self::update).
    ///
    /// # Errors
    /// As for [`sync`](Self::sync).
    pub fn set_unit(&mut self, unit: Unit<'_>) -> Result<(), ScenarioError> {
        let index = self.units.find_in_turn(unit.id);
        let state = self.check(&unit, index.map(|index| &self.units.all[index].state));
        let state = state.map_err(|cause| ScenarioError::of_unit(unit.id, cause))?;
        self.dismiss_stand_ins();
        let outcome = match index {
            Some(index) => self.change(index, state),
            None => self.set(state),
        };
        outcome.map_err(|cause| ScenarioError::of_unit(unit.id, cause))
    }

    /// Removes one unit, as leaving it out of a [`sync`](Self::sync) does.
    ///
    /// # Errors
    /// If it is not on the board, or a `body-count` layer refuses its death.
    pub fn remove_unit(&mut self, id: u64) -> Result<(), ScenarioError> {
        let unit = self.units.take(id).ok_or_else(|| not_on_board(id))?;
        self.is_started = true;
        unit.handles.iter().for_each(|handle| handle.remove(&mut self.stack));
        let mut roles = self.rules.kinds[unit.state.kind].roles.iter();
        roles
            .try_for_each(|role| role.record_death(&mut self.stack, &unit.state.placement))
            .map_err(|cause| ScenarioError::of_unit(id, cause))
    }

    /// A unit as the board has it, if it does.
    pub fn unit(&self, id: u64) -> Option<Unit<'_>> {
        self.units.get(id).map(|unit| self.describe(&unit.state))
    }

    /// Every unit. The file's own have the ids 0, 1, 2 and so on, in the order written.
    pub fn units(&self) -> impl ExactSizeIterator<Item = Unit<'_>> {
        self.units.all.iter().map(|unit| self.describe(&unit.state))
    }

    /// The position of the cell that a unit stands in, if it is on the board.
    pub fn position(&self, id: u64) -> Option<[i32; 2]> {
        self.units.get(id).map(|unit| unit.state.placement.at)
    }

    fn describe(&self, &State { id, kind, placement }: &State) -> Unit<'_> {
        let Placement { at, point, faction, strength, facing, velocity } = placement;
        let kind = &self.rules.kinds[kind].name;
        let faction = faction.and_then(|faction| self.factions()?.name(faction));
        let location = point.map_or(Location::Center(at), Location::Point);
        Unit { id, kind, faction, location, strength, facing, velocity }
    }

    /// Looks a unit's names up. They are usually those that it had `before`, which is quicker.
    #[inline]
    pub(super) fn check(&self, unit: &Unit<'_>, before: Option<&State>) -> Unplaced<State> {
        let Unit { id, strength, facing, velocity, .. } = *unit;
        let (rules, grid) = (&*self.rules, self.terrain.grid());
        let kind = match before {
            Some(before) if rules.kinds[before.kind].name == unit.kind => before.kind,
            _ => *rules.index_of_kind.get(unit.kind).ok_or_else(|| {
                suggest::unknown("kind", unit.kind, rules.kinds.iter().map(|it| it.name.as_str()))
            })?,
        };
        let faction = match (unit.faction, before.and_then(|it| it.placement.faction)) {
            (Some(name), Some(old))
                if self.factions().and_then(|it| it.name(old)) == Some(name) =>
            {
                Some(old)
            }
            (Some(name), _) => Some(rules.names.faction(name)?),
            (None, _) if rules.kinds[kind].needs_faction => {
                return Err(format!("a `{}` needs a faction", unit.kind).into());
            }
            (None, _) => None,
        };
        let (at, point) = match unit.location {
            Location::Center(at) => (grid.locate(at).map(|_| at)?, None),
            Location::Point(point) => {
                let off = || format!("the point {point:?} is off the map");
                (grid.position_at(point).ok_or_else(off)?, Some(point))
            }
        };
        if ![strength, facing, velocity[0], velocity[1]].iter().all(|it| it.is_finite()) {
            return Err("its strength, facing and velocity must be finite numbers".into());
        }
        Ok(State {
            id,
            kind,
            placement: Placement { at, point, faction, strength, facing, velocity },
        })
    }

    /// Checks every unit of a frame before any is placed.
    fn check_frame<'a>(
        &mut self,
        units: impl IntoIterator<Item = Unit<'a>>,
        incoming: &mut Vec<(State, Option<usize>)>,
    ) -> Result<(), ScenarioError> {
        incoming.clear();
        self.units.newcomers.clear();
        self.units.is_listed.clear();
        self.units.is_listed.resize(self.units.all.len(), false);
        for unit in units {
            let Units { all, index_of_id, are_stand_ins, is_listed, newcomers, .. } =
                &mut self.units;
            let index = match all.get(incoming.len()) {
                _ if *are_stand_ins => None,
                // Most games list their units in the same order in each frame.
                Some(next) if next.state.id == unit.id => Some(incoming.len()),
                _ => index_of_id.get(&unit.id).copied(),
            };
            let is_repeat = match index {
                Some(index) => mem::replace(&mut is_listed[index], true),
                None => newcomers.insert(unit.id, ()).is_some(),
            };
            if is_repeat {
                return Err(ScenarioError::of_unit(unit.id, "it is listed twice"));
            }
            let state = self.check(&unit, index.map(|index| &self.units.all[index].state));
            incoming.push((state.map_err(|it| ScenarioError::of_unit(unit.id, it))?, index));
        }
        Ok(())
    }

    fn apply_frame(&mut self, incoming: &[(State, Option<usize>)]) -> Result<(), ScenarioError> {
        self.dismiss_stand_ins();
        let (mut outcome, tracked_before) = (Ok(()), self.units.all.len());
        // Last first, so that a removal moves only a unit that stays.
        for index in (0..tracked_before).rev() {
            if !self.units.is_listed[index] {
                outcome = outcome.and(self.remove_unit(self.units.all[index].state.id));
            }
        }
        for &(state, index) in incoming {
            let is_still_there = |&index: &usize| {
                self.units.all.get(index).is_some_and(|unit| unit.state.id == state.id)
            };
            let placed = match index.filter(is_still_there) {
                Some(index) => self.change(index, state),
                None => self.set(state),
            };
            if let Err(cause) = placed {
                outcome = outcome.and(Err(ScenarioError::of_unit(state.id, cause)));
            }
        }
        outcome
    }

    pub(super) fn set(&mut self, state: State) -> Unplaced<()> {
        match self.units.index_of_id.get(&state.id) {
            Some(&index) => self.change(index, state),
            None => self.adopt(state, Handles::new()),
        }
    }

    #[inline]
    fn change(&mut self, index: usize, state: State) -> Unplaced<()> {
        let unit = &mut self.units.all[index];
        let (was, now) = (&unit.state.placement, &state.placement);
        if (unit.state.kind, was.faction) != (state.kind, now.faction) {
            let old = self.units.take(state.id).map(|unit| unit.handles);
            return self.adopt(state, old.unwrap_or_default());
        }
        if was == now {
            return Ok(());
        }
        let mut roles = self.rules.kinds[state.kind].roles.iter().zip(&mut unit.handles);
        let outcome = roles.try_for_each(|(role, handle)| {
            role.follow(&mut self.stack, handle, [was, now], state.id)
        });
        unit.state = state;
        outcome.inspect_err(|_| self.forget(state.id))
    }

    /// Starts to track a unit. It keeps those of its `old` handles that are in its kind's layers.
    pub(super) fn adopt(&mut self, state: State, mut old: Handles) -> Unplaced<()> {
        let (stack, mut handles) = (&mut self.stack, Handles::new());
        let mut take_up = |role: &Role| {
            match old.iter().position(|handle| handle.layer() == role.layer) {
                Some(index) => {
                    role.replace(stack, &mut old[index], &state.placement, state.id)?;
                    handles.push(old.remove(index));
                }
                None => handles.push(role.insert(stack, &state.placement, state.id)?),
            }
            Ok(())
        };
        let outcome: Unplaced<()> =
            self.rules.kinds[state.kind].roles.iter().try_for_each(&mut take_up);
        old.iter().for_each(|handle| handle.remove(&mut self.stack));
        self.units.push(Tracked { state, handles });
        outcome.inspect_err(|_| self.forget(state.id))
    }

    /// Takes a unit off the board without counting a death.
    pub(super) fn forget(&mut self, id: u64) {
        let handles = self.units.take(id).into_iter().flat_map(|unit| unit.handles);
        handles.for_each(|handle| handle.remove(&mut self.stack));
    }

    fn dismiss_stand_ins(&mut self) {
        self.is_started = true;
        if mem::take(&mut self.units.are_stand_ins) {
            while let Some(last) = self.units.all.last() {
                self.forget(last.state.id);
            }
        }
    }

    /// Puts the file's own units where they stand in a tick, counted from 0.
    pub(super) fn place_stand_ins(&mut self, tick: usize) -> Result<(), ScenarioError> {
        let rules = Arc::clone(&self.rules);
        self.units.are_stand_ins = true;
        for (id, unit) in (0..).zip(&rules.stand_ins) {
            let placed = self.set(State { id, kind: unit.kind, placement: unit.placement(tick) });
            let under = format_args!("units.{}", unit.name);
            placed.at(unit.offset).map_err(|fault| rules.source.error(fault.under(under)))?;
        }
        Ok(())
    }
}

pub(crate) fn not_on_board(id: u64) -> ScenarioError {
    ScenarioError::of_unit(id, "it is not on the board")
}
