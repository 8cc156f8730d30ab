//! The game's units, and how one is added, changed and removed.
//!
//! Invariant: between calls to the board, a tracked unit has one handle for each role of its kind, in the same order.

use std::mem;
use std::sync::Arc;

use defilade::prelude::*;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Board;
use super::sync::Frame;
use crate::error::{At, Unplaced};
use crate::read::UnitKind;
use crate::role::{Handle, Placement};
use crate::unit::Location;
use crate::{ScenarioError, Unit, suggest};

pub(super) type Handles = SmallVec<[Handle; 4]>;

#[derive(Clone, Debug)]
pub(crate) struct Tracked {
    pub(crate) state: State,
    pub(crate) handles: Handles,
}

impl Tracked {
    /// Puts a new unit in the layers of its kind, or in none if one refuses it.
    pub(super) fn insert(kinds: &[UnitKind], stack: &mut Stack, state: State) -> Unplaced<Self> {
        let mut unit = Self { state, handles: Handles::new() };
        unit.refit(kinds, stack, state).inspect_err(|_| unit.leave_layers(stack))?;
        Ok(unit)
    }

    /// Changes it in each of its layers. After an error some may have changed and others not, so
    /// the caller must [`refit`](Self::refit) it or drop it.
    #[inline]
    pub(super) fn change(
        &mut self,
        kinds: &[UnitKind],
        stack: &mut Stack,
        state: State,
    ) -> Unplaced<()> {
        let (was, now) = (&self.state.placement, &state.placement);
        if (self.state.kind, was.faction) != (state.kind, now.faction) {
            return self.refit(kinds, stack, state);
        }
        for (role, handle) in kinds[state.kind].roles.iter().zip(&mut self.handles) {
            role.follow(stack, handle, [was, now], state.id)?;
        }
        self.state = state;
        Ok(())
    }

    /// Gives it a state, whatever its handles stand for now. Those in its kind's layers are reused,
    /// and any others go to the end of the list, for [`trim`](Self::trim).
    pub(super) fn refit(
        &mut self,
        kinds: &[UnitKind],
        stack: &mut Stack,
        state: State,
    ) -> Unplaced<()> {
        let (roles, handles) = (&kinds[state.kind].roles, &mut self.handles);
        for (index, role) in roles.iter().enumerate() {
            match handles.iter().position(|handle| handle.layer() == role.layer) {
                Some(found) => {
                    handles.swap(index, found);
                    role.replace(stack, &mut handles[index], &state.placement, state.id)?;
                }
                None => handles.insert(index, role.insert(stack, &state.placement, state.id)?),
            }
        }
        self.state = state;
        Ok(())
    }

    /// Takes it out of the layers that a [`refit`](Self::refit) has left it no role in. Until then
    /// the change can be undone with the same handles, by which a fog layer remembers it.
    #[inline]
    pub(super) fn trim(&mut self, kinds: &[UnitKind], stack: &mut Stack) {
        let roles = kinds[self.state.kind].roles.len();
        if self.handles.len() > roles {
            self.handles.drain(roles..).for_each(|handle| handle.remove(stack));
        }
    }

    pub(super) fn leave_layers(&self, stack: &mut Stack) {
        self.handles.iter().for_each(|handle| handle.remove(stack));
    }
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
    pub(super) index_of_id: HashMap<u64, usize>,
    /// Whether these are the file's own units.
    pub(crate) are_stand_ins: bool,
    /// The index after that of the unit which was last set alone. It is only a guess at the next.
    next_in_turn: usize,
    pub(super) frame: Frame,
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
    /// Adds or changes one unit, for an engine that knows which have changed. It shows after the
    /// next [`update`](Self::update).
    ///
    /// # Errors
    /// If [`sync`](Self::sync) would refuse it. It then stays as it was.
    pub fn set_unit(&mut self, unit: Unit<'_>) -> Result<(), ScenarioError> {
        let index = self.units.find_in_turn(unit.id);
        let state = self.check(&unit, index.map(|index| &self.units.all[index].state));
        let outcome = state.and_then(|state| match index {
            Some(index) => self.change(index, state),
            None => {
                let unit = Tracked::insert(&self.rules.kinds, &mut self.stack, state)?;
                self.dismiss_stand_ins();
                self.units.push(unit);
                Ok(())
            }
        });
        outcome.map_err(|cause| ScenarioError::of_unit(unit.id, cause))
    }

    /// Removes one unit, as leaving it out of a [`sync`](Self::sync) does.
    ///
    /// # Errors
    /// If it is not on the board, or a `body-count` layer refuses its death.
    pub fn remove_unit(&mut self, id: u64) -> Result<(), ScenarioError> {
        let unit = self.units.take(id).ok_or_else(|| not_on_board(id))?;
        self.is_started = true;
        unit.leave_layers(&mut self.stack);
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

    /// Changes the unit at an index, or leaves it as it was if a layer refuses.
    #[inline]
    fn change(&mut self, index: usize, state: State) -> Unplaced<()> {
        let (kinds, unit) = (&self.rules.kinds, &mut self.units.all[index]);
        let before = unit.state;
        if before == state {
            return Ok(());
        }
        let outcome = unit.change(kinds, &mut self.stack, state);
        match outcome {
            Ok(()) => unit.trim(kinds, &mut self.stack),
            Err(_) => self.put_back(before),
        }
        outcome
    }

    /// Undoes a change to a unit, whether it was made in all of its layers or only in some.
    ///
    /// A layer can refuse this only in a cell that is at its limit, because a source counts behind
    /// walls too until the next update. The unit is then dropped, rather than left half changed.
    #[cold]
    pub(super) fn put_back(&mut self, before: State) {
        let Some(&index) = self.units.index_of_id.get(&before.id) else { return };
        let (kinds, unit) = (&self.rules.kinds, &mut self.units.all[index]);
        match unit.refit(kinds, &mut self.stack, before) {
            Ok(()) => unit.trim(kinds, &mut self.stack),
            Err(_) => self.forget(before.id),
        }
    }

    /// Takes a unit off the board without counting a death.
    pub(super) fn forget(&mut self, id: u64) {
        if let Some(unit) = self.units.take(id) {
            unit.leave_layers(&mut self.stack);
        }
    }

    pub(super) fn dismiss_stand_ins(&mut self) {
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
            let state = State { id, kind: unit.kind, placement: unit.placement(tick) };
            let placed = match self.units.index_of_id.get(&id) {
                Some(&index) => self.change(index, state),
                None => Tracked::insert(&rules.kinds, &mut self.stack, state)
                    .map(|unit| self.units.push(unit)),
            };
            let under = format_args!("units.{}", unit.name);
            placed.at(unit.offset).map_err(|fault| rules.source.error(fault.under(under)))?;
        }
        Ok(())
    }
}

pub(crate) fn not_on_board(id: u64) -> ScenarioError {
    ScenarioError::of_unit(id, "it is not on the board")
}
