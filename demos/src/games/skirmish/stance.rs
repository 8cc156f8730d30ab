//! Engage or retreat? [`Squads`] finds who stands together, and each squad has its own [`forecast`].
//!
//! So a few who are cut off fall back on the rest, and all close in once the fight is theirs.

use anyhow::Result;
use defilade::army::{Body, Fighter, Squads, Weapon, forecast};

use super::TICK;
use super::rules::Battle;
use super::tactics::{Reading, Settings, Tactics};
use super::units::{ACTION_TICKS, Role, Side, Soldier};

/// The ticks from one forecast to the next, which is the time of a step.
const PERIOD: u32 = 3;
/// A soldier leaves its squad at this many times the gap at which it joins.
const SPLIT: f32 = 1.5;

#[derive(Debug)]
pub(super) struct Stances {
    squads: Squads,
    /// The ids of the squads that engage.
    engaged: Vec<u64>,
    /// The health of both sides together, and the tick at which it last fell.
    last_hit: (u32, u32),
}

impl Stances {
    pub(super) fn new(battle: &Battle, settings: &Settings) -> Result<Self> {
        Ok(Self {
            squads: Squads::new(settings.squad_gap, SPLIT * settings.squad_gap)?,
            engaged: Vec::new(),
            last_hit: (u32::MAX, battle.ticks()),
        })
    }

    pub(super) fn update(
        &mut self,
        battle: &Battle,
        settings: &Settings,
        tactics: &Tactics,
    ) -> Result<()> {
        if !battle.ticks().is_multiple_of(PERIOD) {
            return Ok(());
        }
        let health = battle.soldiers().iter().map(|soldier| soldier.health).sum();
        if health < self.last_hit.0 {
            self.last_hit = (health, battle.ticks());
        }

        let bodies = battle.squad(Side::Blue).map(|it| (it.id as u64, Body::from(point(it.at))));
        let were_engaged = std::mem::take(&mut self.engaged);
        for squad in self.squads.update(&bodies.collect::<Vec<_>>())? {
            let members = squad.members.iter().map(|&id| &battle.soldiers()[id as usize]);
            let ours: Vec<_> = members.map(fighter).collect();
            let mut theirs: Vec<_> = battle.squad(Side::Red).map(fighter).collect();
            theirs.retain(|enemy| enemy.body.gap(squad.body) <= settings.battle_radius);
            // A squad that is fighting goes on at worse odds than it would start at, or it would
            // dither. One that has had no enemy near is not yet fighting.
            let slack = if were_engaged.contains(&squad.id) { settings.hysteresis } else { 0.0 };
            let margin = forecast(&ours, &theirs, f32::INFINITY)?.margin + tactics.nerve + slack;
            let is_winning = !theirs.is_empty() && margin > settings.engage_above;
            if is_winning || !tactics.reads(Reading::Forecast) {
                self.engaged.push(squad.id);
            }
        }
        Ok(())
    }

    /// Whether a soldier closes in. The wounded leave that to the fit.
    pub(super) fn engages(&self, soldier: &Soldier, settings: &Settings) -> bool {
        let squad = self.squads.squad_of(soldier.id as u64);
        squad.is_some_and(|squad| self.engaged.contains(&squad.id))
            && soldier.fitness() >= settings.wounded_below[soldier.role as usize]
    }

    /// Whether nobody has been hit for so long that each side must be waiting for the other.
    pub(super) fn is_standoff(&self, battle: &Battle, settings: &Settings) -> bool {
        battle.ticks() - self.last_hit.1 > settings.patience
    }
}

/// A soldier as the library's decisions see it, in cells and seconds.
pub(super) fn fighter(soldier: &Soldier) -> Fighter<'static> {
    const fn weapon(role: Role) -> [Weapon; 1] {
        let stats = role.stats();
        [Weapon::new(stats.damage as f32, stats.reload as f32 * TICK.as_secs_f32(), stats.range)]
    }
    static WEAPONS: [[Weapon; 1]; 3] =
        [weapon(Role::Melee), weapon(Role::Rifle), weapon(Role::Sniper)];
    Fighter::new(point(soldier.at), soldier.health as f32, &WEAPONS[soldier.role as usize])
        .with_speed(1.0 / (ACTION_TICKS * TICK.as_secs_f32()))
        .with_ready_in(soldier.reloading as f32 * TICK.as_secs_f32())
}

/// A position as a point. It counts in cells, where a Tiled map's world points count in pixels.
fn point(at: [i32; 2]) -> [f32; 2] {
    at.map(|part| part as f32)
}
