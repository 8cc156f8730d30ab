//! The kiter: a strong scripted squad that reads no layer.
//!
//! It focuses its fire without overkill, steps back while it reloads, spares its wounded and waits
//! for its stragglers. Its numbers were searched for the best play against other scripts, and are
//! fixed: our AI's published results are measured against them.

use std::cmp::Reverse;

use anyhow::Result;
use defilade::prelude::*;

use super::rules::{Battle, Order};
use super::simple::Simple;
use super::units::{ACTION_TICKS, Role, Side, Soldier};

/// How one kind of unit behaves. Distances are in cells.
struct Drill {
    /// What it is worth to kill one.
    worth: f32,
    /// It is wounded below this share of its health.
    wounded_below: f32,
    /// How far it keeps from the reach of a melee unit.
    melee_margin: f32,
    /// How far out of range it may still be when it has reloaded.
    slack: f32,
    /// How far behind the front it marches.
    rank: f32,
}

/// By role.
const DRILLS: [Drill; 3] = [
    Drill { worth: 28.75, wounded_below: 0.19, melee_margin: 2.0, slack: 0.0, rank: 3.24 },
    Drill { worth: 12.0, wounded_below: 0.41, melee_margin: 2.23, slack: 0.4, rank: 0.21 },
    Drill { worth: 15.61, wounded_below: 0.5, melee_margin: 3.91, slack: 0.24, rank: 0.0 },
];
/// How far a soldier keeps from the range of a gun.
const GUN_MARGIN: f32 = 1.15;
/// How much further back the wounded march.
const WOUNDED_RANK: f32 = 3.85;
/// How far a friend must lag to be a straggler.
const STRAGGLING: f32 = 2.0;
/// A straggler that has not stepped for this many ticks is stuck or fighting, and is not waited for.
const STALLED: u32 = 6;
/// A fit soldier that is this near to having an enemy in range waits for nobody.
const CHARGE: f32 = 4.28;
/// What a cell nearer to its friends is worth to a soldier that steps back, beside one of safety.
const TOGETHERNESS: f32 = 0.08;

/// The kiter. One can command either side of a battle, or both.
#[derive(Debug)]
pub struct Kiter {
    walker: Simple,
    /// By soldier.
    tracks: Vec<Track>,
}

#[derive(Clone, Copy, Debug)]
struct Track {
    at: [i32; 2],
    /// The tick in which it came there.
    since: u32,
    /// How far it was from the nearest enemy, when it last looked.
    to_go: f32,
}

impl Kiter {
    /// An AI for this battle.
    pub fn new(battle: &Battle) -> Self {
        let track = |soldier: &Soldier| Track { at: soldier.at, since: 0, to_go: 0.0 };
        let tracks = battle.soldiers().iter().map(track).collect();
        Self { walker: Simple::new(battle.terrain()), tracks }
    }

    /// Gives one side's orders for a tick, in place of [`Order::Hold`].
    ///
    /// # Errors
    /// If there is no route to any enemy.
    pub fn command(&mut self, battle: &Battle, side: Side, orders: &mut [Order]) -> Result<()> {
        for soldier in battle.squad(side) {
            let track = &mut self.tracks[soldier.id];
            if track.at != soldier.at {
                (track.at, track.since) = (soldier.at, battle.ticks());
            }
        }
        volley(battle, side, orders);
        for soldier in battle.squad(side).filter(|soldier| soldier.is_ready()) {
            if orders[soldier.id] == Order::Hold {
                orders[soldier.id] = match step_back(battle, soldier, orders)? {
                    Some(order) => order,
                    None => self.advance(battle, soldier)?,
                };
            }
        }
        Ok(())
    }

    /// Walks to the nearest enemy until one is in range, but waits while a third of the squad is
    /// catching up.
    fn advance(&mut self, battle: &Battle, soldier: &Soldier) -> Result<Order> {
        if battle.targets(soldier).next().is_some() {
            self.tracks[soldier.id].to_go = nearest_enemy(battle, soldier.side, soldier.at);
            return Ok(Order::Hold);
        }
        let (step, to_go) = self.walker.approach(battle, soldier)?;
        self.tracks[soldier.id].to_go = to_go;
        let lag = |one: &Soldier| {
            let rank = drill(one).rank + if is_wounded(one) { WOUNDED_RANK } else { 0.0 };
            self.tracks[one.id].to_go - rank
        };
        let stragglers = battle.squad(soldier.side).filter(|friend| {
            lag(friend) > lag(soldier) + STRAGGLING
                && battle.ticks() - self.tracks[friend.id].since <= STALLED
        });
        let charges = to_go <= soldier.role.stats().range + CHARGE && !is_spared(battle, soldier);
        let waits = !charges && 3 * stragglers.count() >= battle.squad(soldier.side).count();
        Ok(if waits { Order::Hold } else { step })
    }
}

/// Kills whom it can, in order of worth for their health, and then wounds the rest in that order.
/// No enemy gets a shot that its death does not need.
fn volley(battle: &Battle, side: Side, orders: &mut [Order]) {
    let damage = |soldier: &Soldier| soldier.role.stats().damage;
    let mut shooters: Vec<(&Soldier, Vec<usize>)> = (battle.squad(side))
        .filter(|soldier| soldier.is_ready() && soldier.reloading == 0)
        .map(|soldier| (soldier, battle.targets(soldier).map(|enemy| enemy.id).collect()))
        .collect();
    // The last are the first to be spared for another target, so they are those with most choice.
    shooters.sort_by_key(|(shooter, targets)| (targets.len(), Reverse(damage(shooter))));
    let mut enemies: Vec<_> = battle.squad(side.enemy()).collect();
    let toughness = |enemy: &Soldier| enemy.health as f32 / drill(enemy).worth;
    enemies.sort_by(|a, b| toughness(a).total_cmp(&toughness(b)));
    for must_kill in [true, false] {
        enemies.retain(|enemy| {
            let party: Vec<_> = (shooters.iter())
                .filter(|(it, targets)| orders[it.id] == Order::Hold && targets.contains(&enemy.id))
                .map(|&(shooter, _)| shooter)
                .collect();
            let mut total: u32 = party.iter().copied().map(damage).sum();
            if must_kill && total < enemy.health {
                return true;
            }
            for shooter in party.into_iter().rev() {
                match total - damage(shooter) {
                    rest if rest >= enemy.health => total = rest,
                    _ => orders[shooter.id] = Order::Shoot(enemy.id),
                }
            }
            false
        });
    }
}

/// While it reloads, a soldier steps away from the enemies that it outranges, as far as still lets
/// it fire on time. A sniper also steps away from snipers, and the wounded from everyone. `None` if
/// nobody threatens it, or it is time to come forward again.
fn step_back(battle: &Battle, soldier: &Soldier, orders: &[Order]) -> Result<Option<Order>> {
    let (reloading, range) = (soldier.reloading as f32, soldier.role.stats().range);
    if reloading < ACTION_TICKS {
        return Ok(None);
    }
    let reach = |enemy: &Soldier| match enemy.role {
        Role::Melee => enemy.role.stats().range + drill(soldier).melee_margin,
        Role::Rifle | Role::Sniper => enemy.role.stats().range + GUN_MARGIN,
    };
    let shuns_all = soldier.role == Role::Sniper || is_spared(battle, soldier);
    let threats: Vec<_> = (battle.squad(soldier.side.enemy()))
        .filter(|enemy| shuns_all || enemy.role.stats().range < range)
        .filter(|enemy| battle.distance(soldier.at, enemy.at) <= reach(enemy))
        .collect();
    if threats.is_empty() {
        return Ok(None);
    }

    let (terrain, grid) = (battle.terrain(), battle.terrain().grid());
    let friends = battle.squad(soldier.side);
    let cost = |at| {
        let exposed = threats.iter().filter(|enemy| {
            let sight = Sight::new(reach(enemy) + 1.0);
            enemy.role == Role::Melee || line_of_sight(terrain, enemy.at, at, sight) == Ok(true)
        });
        let depth = exposed.map(|it| (reach(it) + 1.0 - battle.distance(at, it.at)).max(0.0));
        let apart = friends.clone().map(|friend| battle.distance(at, friend.at));
        depth.sum::<f32>() / threats.len() as f32
            + TOGETHERNESS * apart.sum::<f32>() / friends.clone().count() as f32
    };
    let out_of_range = |at| nearest_enemy(battle, soldier.side, at) - range;
    let (mut least, mut best) = (cost(soldier.at), None);
    terrain.moves_out(grid.locate(soldier.at)?, Class::WALKING, |step| {
        let to = grid.position(step.cell);
        let is_wanted = friends.clone().any(|friend| orders[friend.id] == Order::Step(to));
        let way_back = (out_of_range(to) - drill(soldier).slack).max(0.0);
        let is_in_time = (step.cost() + way_back) * ACTION_TICKS <= reloading + 0.5;
        if is_in_time && !is_wanted && battle.soldier_at(to).is_none() && cost(to) < least {
            (least, best) = (cost(to), Some(Order::Step(to)));
        }
    });
    let can_wait = (out_of_range(soldier.at).max(1.0) + 1.0) * ACTION_TICKS < reloading;
    Ok(best.or(can_wait.then_some(Order::Hold)))
}

fn drill(soldier: &Soldier) -> &'static Drill {
    &DRILLS[soldier.role as usize]
}

fn is_wounded(soldier: &Soldier) -> bool {
    soldier.fitness() < drill(soldier).wounded_below
}

/// Whether a soldier is wounded, and has a fit friend to leave the front to.
fn is_spared(battle: &Battle, soldier: &Soldier) -> bool {
    is_wounded(soldier) && !battle.squad(soldier.side).all(is_wounded)
}

/// The direct distance from a cell to the nearest enemy of a side.
fn nearest_enemy(battle: &Battle, side: Side, at: [i32; 2]) -> f32 {
    let distances = battle.squad(side.enemy()).map(|enemy| battle.distance(at, enemy.at));
    distances.fold(f32::INFINITY, f32::min)
}
