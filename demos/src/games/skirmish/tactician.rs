//! Our AI. It aims and walks as the simple AI does, and asks the layers where to stand.

use anyhow::Result;
use defilade::prelude::*;
use defilade::query::{Term, answers};

use super::intel::Intel;
use super::rules::{Battle, Order};
use super::simple::{Simple, weakest_in_range};
use super::tactics::{Reading, Tactics};
use super::units::{ACTION_TICKS, Role, Side, Soldier};

/// A soldier with no enemy this near just marches, in cells.
const CONTACT: f32 = 22.0;

#[derive(Debug)]
pub(super) struct Tactician {
    pub(super) intel: Intel,
    pub(super) tactics: Tactics,
    simple: Simple,
}

impl Tactician {
    pub(super) fn new(battle: &Battle, tactics: Tactics) -> Result<Self> {
        let intel = Intel::new(battle, Side::Blue, &tactics)?;
        Ok(Self { intel, tactics, simple: Simple::new(battle.terrain()) })
    }

    pub(super) fn observe(&mut self, battle: &Battle) -> Result<()> {
        self.intel.update(battle)
    }

    pub(super) fn command(&mut self, battle: &Battle, orders: &mut [Order]) -> Result<()> {
        self.observe(battle)?;
        for soldier in battle.squad(Side::Blue).filter(|soldier| soldier.is_ready()) {
            orders[soldier.id] = self.order(battle, soldier)?;
        }
        Ok(())
    }

    /// The order for a soldier that is ready.
    fn order(&mut self, battle: &Battle, soldier: &Soldier) -> Result<Order> {
        let distance = |enemy: &Soldier| battle.distance(soldier.at, enemy.at);
        let near = battle.squad(soldier.side.enemy()).filter(|enemy| distance(enemy) <= CONTACT);
        let nearest = near.min_by(|a, b| distance(a).total_cmp(&distance(b)));
        // A soldier whose gun is nearly loaded stands still, as a step would delay its shot.
        let is_aiming = (soldier.reloading as f32) < ACTION_TICKS
            && weakest_in_range(battle, soldier).is_some();
        let Some(enemy) = nearest.filter(|_| !is_aiming) else {
            return self.simple.order(battle, soldier);
        };
        match self.place(battle, soldier, enemy)?.filter(|spot| spot.at != soldier.at) {
            Some(spot) => {
                Ok(self.simple.step(battle, soldier, &Request::new(soldier.at, spot.at))?.0)
            }
            None => Ok(Order::Hold),
        }
    }

    /// Where to stand: with a shot at the enemy if the weapon is nearly loaded and the risk is
    /// bearable, and else out of harm's way but not far from the fight.
    fn place(&self, battle: &Battle, soldier: &Soldier, enemy: &Soldier) -> Result<Option<Spot>> {
        let Tactics { nerve, drive, effort, horizon, .. } = self.tactics;
        let stack = &self.intel.stack;
        let free = Filter::range(self.intel.layer(Reading::Occupancy), ..=0.0);
        let nearby = Area::walk(battle.terrain(), soldier.at, horizon).with_filter(free);
        let nearby = self.intel.without(soldier, nearby);
        let cost = self.danger(soldier).plus(Term::distance(), effort);

        if soldier.reloading as f32 <= 2.0 * ACTION_TICKS {
            let weapon = soldier.role.weapon();
            let spot = answers::kiting_spot(stack, &nearby, cost.clone(), enemy.at, weapon)?;
            if spot.is_some_and(|spot| -spot.score <= nerve) {
                return Ok(spot);
            }
        }
        let gap = |at| (battle.distance(at, enemy.at) - soldier.role.stats().range).max(0.0);
        let cost = cost.plus(Term::input("gap"), drive);
        Ok(answers::safest_cell(stack, &nearby.with_input("gap", &gap), cost)?)
    }

    /// How bad each cell is for a soldier. The frail and the wounded fear more, so the fit take
    /// their turn at the front.
    pub(super) fn danger(&self, soldier: &Soldier) -> Recipe {
        let Tactics { caution, dread, cohesion, panic, melee_fear, .. } = self.tactics;
        let frailty = 100.0 / soldier.role.stats().health as f32;
        let fear = frailty * (1.0 + panic * (1.0 - soldier.fitness()));
        let (fire, reach) = match soldier.role {
            Role::Melee => (caution * melee_fear, 0.0),
            Role::Rifle | Role::Sniper => (caution, dread),
        };
        Recipe::sum([
            (self.intel.layer(Reading::Fire), fear * fire),
            (self.intel.layer(Reading::Reach), fear * reach),
            (self.intel.layer(Reading::Support), -cohesion),
        ])
    }
}
