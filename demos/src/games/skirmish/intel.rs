//! What our AI tells its board: the battle, as units of the kinds in the rules file.

use defilade_scenario::Unit;

use super::rules::Battle;
use super::tactics::{Settings, Tactics};
use super::units::{Role, Side, Soldier};

/// Every soldier under its own id, and the enemy's weapons that are about to fire. A weapon is a
/// unit of its own, as its strength changes while it reloads and its bearer's does not.
pub(super) fn units<'a>(
    battle: &'a Battle,
    tactics: &'a Tactics,
    settings: &'a Settings,
) -> impl Iterator<Item = Unit<'static>> + 'a {
    let unit = |id: usize, kind, soldier: &Soldier| Unit::new(id as u64, kind, soldier.at);
    let friends = battle.squad(Side::Blue).map(move |friend| {
        let kind = if friend.is_ready() { "friend" } else { "busy-friend" };
        unit(friend.id, kind, friend).with_faction("blue").with_strength(tactics.cohesion)
    });
    let enemies = battle.squad(Side::Red);
    let bodies = enemies.clone().map(move |it| unit(it.id, "enemy", it).with_faction("red"));
    let weapons = enemies.filter_map(move |enemy| {
        let (kind, fear) = match enemy.role {
            Role::Melee => ("aimed-blade", tactics.dread),
            Role::Rifle => ("aimed-rifle", tactics.caution),
            Role::Sniper => ("aimed-sniper-rifle", tactics.caution),
        };
        let wait = ticks_to_next_shot(battle, enemy);
        let readiness = 1.0 - (wait as f32 / enemy.role.stats().reload as f32).min(1.0);
        let weapon = unit(battle.soldiers().len() + enemy.id, kind, enemy);
        (wait <= settings.aimed_within).then(|| weapon.with_strength(fear * readiness))
    });
    friends.chain(bodies).chain(weapons)
}

/// The ticks until an enemy can fire a shot that a step of ours could still avoid.
fn ticks_to_next_shot(battle: &Battle, enemy: &Soldier) -> u32 {
    match enemy.reloading.max(enemy.busy as u32) {
        // Shots land before steps, so it is too late to avoid one that is fired in this tick.
        0 if battle.targets(enemy).next().is_some() => enemy.role.stats().reload,
        wait => wait,
    }
}
