//! Changes the rules under a running game.
//!
//! The new rules are first tried out on a board of their own, so that a mistake changes nothing.
//! Then they are built again, and each layer whose definition is the same is moved over from the old
//! stack. Layers of one name have the same slot in both stacks, so the handles that a moved layer
//! holds to others, and those of the units in it, stay good.

use std::mem;
use std::time::Duration;

use defilade::layers::Fog;
use defilade::prelude::*;

use super::units::State;
use super::{Board, Tracked};
use crate::read::{Ground, LayerRule};
use crate::{Rules, ScenarioError};

impl Board {
    /// Runs other rules from now on. The units, the clock and the state of each layer whose table
    /// has not changed are kept: what a side has explored, say, or how far a diffusion has spread.
    /// A change to a kind of unit, or to the stances of factions, resets no layer.
    ///
    /// A board that took its map from the file takes the new one if that has changed, and otherwise
    /// keeps the game's edits to it. If the game has changed nothing yet, this is a fresh
    /// [`load`](Self::load).
    ///
    /// # Errors
    /// As for [`load`](Self::load), or if a unit does not fit the new rules, as when its kind is
    /// gone. The old rules then go on running.
    #[doc(alias = "hot reload")]
    pub fn reload(&mut self, rules: &Rules) -> Result<(), ScenarioError> {
        let mut rules = rules.clone();
        for (kind, maker) in &self.rules.source.makers {
            rules.makers.entry(kind.clone()).or_insert_with(|| maker.clone());
        }
        let ground = || match &self.rules.map {
            Some(map) => Ground::FileUnless(map.signature, self.terrain.clone()),
            None => Ground::Game(self.terrain.clone()),
        };
        let mut trial = Self::build(&rules, ground(), None)?.started()?;
        if !self.is_started {
            *self = trial;
            return Ok(());
        }
        let states = trial.try_units(self)?;
        drop(trial);

        let new = Self::build(&rules, ground(), Some(&self.stack))?;
        let old = mem::replace(self, new);
        self.take_over(old, states);
        Ok(())
    }

    /// The units that this board is to have after the `old` one, once it has shown that they fit.
    fn try_units(&mut self, old: &Self) -> Result<Vec<State>, ScenarioError> {
        if !old.units.are_stand_ins {
            let outcome = self.sync(old.units(), Duration::ZERO);
            outcome.map_err(|error| error.in_file(self.rules().path()))?;
        }
        Ok(self.units.all.iter().map(|unit| unit.state).collect())
    }

    /// The trial has shown that these layers and units fit together, so the errors that this passes
    /// over come only from what the game itself put in a kept layer. A unit that such a layer
    /// refuses is reported when the game next gives it, and a failing layer in the next update.
    fn take_over(&mut self, mut old: Self, states: Vec<State>) {
        let kept = self.take_unchanged_layers(&mut old);
        for state in states {
            let mut handles = old.units.take(state.id).map(|it| it.handles).unwrap_or_default();
            handles.retain(|handle| kept.contains(&handle.layer()));
            let mut unit = Tracked { state, handles };
            match unit.refit(&self.rules.kinds, &mut self.stack, state) {
                Ok(()) => {
                    unit.trim(&self.rules.kinds, &mut self.stack);
                    self.units.push(unit);
                }
                Err(_) => unit.leave_layers(&mut self.stack),
            }
        }
        let left_over = old.units.all.iter().flat_map(|unit| &unit.handles);
        left_over.filter(|it| kept.contains(&it.layer())).for_each(|it| it.remove(&mut self.stack));
        (self.units.are_stand_ins, self.is_started) = (old.units.are_stand_ins, true);

        // An update fills the new layers, and shows the units' new templates in the kept ones. Kept
        // layers that take a step in every update, such as a diffusion, are paused for it.
        let rules = self.rules.clone();
        let is_stamped = |layer: &LayerRule| {
            layer.host.is_some_and(|host| !host.is_recurring() && !host.is_diffusion())
        };
        let paused: Vec<_> =
            rules.layers.iter().filter(|it| kept.contains(&it.handle) && !is_stamped(it)).collect();
        paused.iter().for_each(|layer| _ = self.stack.set_period(layer.handle, Duration::MAX));
        _ = self.update_without_time();
        rules.layers.iter().for_each(|layer| _ = self.stack.set_period(layer.handle, layer.period));
    }

    fn take_unchanged_layers(&mut self, old: &mut Self) -> Vec<LayerRef> {
        let mut kept = Vec::new();
        if self.terrain.grid() != old.terrain.grid() {
            return kept;
        }
        for layer in &self.rules.layers {
            let is_same =
                |it: &LayerRule| (it.handle, it.signature) == (layer.handle, layer.signature);
            // A fog layer knows units by their handles, which a new combat layer would not share.
            let has_lost_its_units = self.stack.find::<Fog>(&layer.name).is_some()
                && !self.rules.fogs.iter().any(|&(fog, combat)| {
                    LayerRef::from(fog) == layer.handle && kept.contains(&combat.into())
                });
            if has_lost_its_units
                || !old.rules.layers.iter().any(is_same)
                || self.stack.exchange(&mut old.stack, layer.handle).is_err()
            {
                continue;
            }
            kept.push(layer.handle);
            if let Some((host, factions)) = layer.host.zip(self.rules.names.factions.as_ref()) {
                _ = host.set_factions(&mut self.stack, factions);
            }
        }
        kept
    }
}
