//! Makes the board's units those of one frame, or changes nothing.
//!
//! Names and numbers are checked first. Only a layer can tell whether a cell would overflow, so the
//! changes that can be undone come next: units move, and newcomers enter the layers. Removals come
//! last, since a death cannot be taken back.

use std::time::Duration;
use std::{mem, slice};

use hashbrown::HashMap;

use super::units::State;
use super::{Board, Tracked};
use crate::{ScenarioError, Unit};

/// How many units ahead of the one in hand are fetched from memory.
const LOOK_AHEAD: usize = 8;

/// Scratch for one call of [`Board::sync`].
#[derive(Debug, Default)]
pub(crate) struct Frame {
    /// The units that are new or have changed, each with its index on the board if it has one. Once
    /// such a unit is placed, this holds its old state instead, for undoing.
    changes: Vec<(State, Option<u32>)>,
    /// Whether the frame lists each tracked unit.
    is_listed: Vec<bool>,
    new_ids: HashMap<u64, ()>,
    /// New units that are in the layers, and not yet tracked.
    newcomers: Vec<Tracked>,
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
    /// kind or faction; or if a layer refuses it, as when a cell would overflow. The units, the
    /// layers and the clock then stay as they were. Units are placed in the order of the list, and
    /// those that leave count toward overflow until all are placed. There is one exception: a unit
    /// is dropped if putting it back would overflow a cell behind a wall, where a source that has
    /// changed counts until the next update.
    ///
    /// Also if a layer fails in the update, or refuses a death. All else is still done then.
    #[doc(alias = "step", alias = "tick")]
    pub fn sync<'a>(
        &mut self,
        units: impl IntoIterator<Item = Unit<'a>>,
        elapsed: Duration,
    ) -> Result<(), ScenarioError> {
        let mut frame = mem::take(&mut self.units.frame);
        let outcome = self.check_frame(units, &mut frame).and_then(|()| {
            self.place_frame(&mut frame)?;
            let removed = self.remove_unlisted(&frame.is_listed);
            frame.newcomers.drain(..).for_each(|unit| self.units.push(unit));
            removed.and(self.update(elapsed))
        });
        self.units.frame = frame;
        outcome
    }

    fn check_frame<'a>(
        &self,
        units: impl IntoIterator<Item = Unit<'a>>,
        Frame { changes, is_listed, new_ids, .. }: &mut Frame,
    ) -> Result<(), ScenarioError> {
        let tracked = &self.units.all;
        changes.clear();
        new_ids.clear();
        is_listed.clear();
        is_listed.resize(tracked.len(), false);
        for (number, unit) in units.into_iter().enumerate() {
            tracked
                .get(number + LOOK_AHEAD)
                .inspect(|it| defilade_simd::prefetch(slice::from_ref(*it)));
            let index = match tracked.get(number) {
                _ if self.units.are_stand_ins => None,
                // Most games list their units in the same order in each frame.
                Some(next) if next.state.id == unit.id => Some(number),
                _ => self.units.index_of_id.get(&unit.id).copied(),
            };
            let is_repeat = match index {
                Some(index) => mem::replace(&mut is_listed[index], true),
                None => new_ids.insert(unit.id, ()).is_some(),
            };
            if is_repeat {
                return Err(ScenarioError::of_unit(unit.id, "it is listed twice"));
            }
            let before = index.map(|index| &tracked[index].state);
            let state = self.check(&unit, before);
            let state = state.map_err(|cause| ScenarioError::of_unit(unit.id, cause))?;
            if before != Some(&state) {
                changes.push((state, index.map(|index| index as u32)));
            }
        }
        Ok(())
    }

    /// Makes the frame's changes in the layers. If one is refused, it undoes them all.
    fn place_frame(&mut self, frame: &mut Frame) -> Result<(), ScenarioError> {
        let (kinds, stack, tracked) = (&self.rules.kinds, &mut self.stack, &mut self.units.all);
        let mut has_changed_kind = false;
        for number in 0..frame.changes.len() {
            let (kept, index) = &mut frame.changes[number];
            let state = *kept;
            let placed = match *index {
                Some(index) => {
                    let unit = &mut tracked[index as usize];
                    *kept = unit.state;
                    has_changed_kind |= kept.kind != state.kind;
                    unit.change(kinds, stack, state)
                }
                None => Tracked::insert(kinds, stack, state).map(|it| frame.newcomers.push(it)),
            };
            if let Err(cause) = placed {
                frame.newcomers.drain(..).for_each(|unit| unit.leave_layers(stack));
                // The last change is undone first, so each step goes back to sums that did fit.
                let undone = frame.changes[..=number].iter().rev().filter(|it| it.1.is_some());
                undone.for_each(|&(before, _)| self.put_back(before));
                return Err(ScenarioError::of_unit(state.id, cause));
            }
        }
        if has_changed_kind {
            let changed = frame.changes.iter().filter_map(|change| change.1);
            changed.for_each(|index| tracked[index as usize].trim(kinds, stack));
        }
        Ok(())
    }

    fn remove_unlisted(&mut self, is_listed: &[bool]) -> Result<(), ScenarioError> {
        self.dismiss_stand_ins();
        let mut outcome = Ok(());
        // Last first, so that a removal moves only a unit that stays.
        for index in (0..self.units.all.len()).rev().filter(|&index| !is_listed[index]) {
            outcome = outcome.and(self.remove_unit(self.units.all[index].state.id));
        }
        outcome
    }
}
