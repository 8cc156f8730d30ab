//! The simple AI: shoot the weakest enemy in range, or else take the shortest route to the nearest.

use anyhow::Result;
use defilade::prelude::*;

use super::rules::{Battle, Order};
use super::units::Soldier;

/// The longest way round that is worth taking to pass a soldier, in cells.
const DETOUR: f32 = 8.0;

/// The simple AI, which keeps only its scratch from one order to the next.
#[derive(Debug)]
pub struct Simple {
    router: Router,
    bodies: Field,
}

impl Simple {
    /// An AI for battles on this map.
    pub fn new(terrain: &Terrain) -> Self {
        Self { router: Router::new(), bodies: Field::new(terrain.grid().frame()) }
    }

    /// The order for a soldier that is ready. With an enemy in range it stands its ground.
    ///
    /// # Errors
    /// If there is no route to any enemy.
    pub fn order(&mut self, battle: &Battle, soldier: &Soldier) -> Result<Order> {
        match weakest_in_range(battle, soldier) {
            Some(target) if soldier.reloading == 0 => Ok(Order::Shoot(target.id)),
            Some(_) => Ok(Order::Hold),
            None => {
                let enemies = battle.squad(soldier.side.enemy()).map(|enemy| enemy.at);
                self.step(battle, &Request::to_nearest(soldier.at, enemies))
            }
        }
    }

    /// The first step of the shortest route, which goes round a soldier that is in the way.
    pub(super) fn step(&mut self, battle: &Battle, request: &Request<[i32; 2]>) -> Result<Order> {
        let terrain = battle.terrain();
        let mut next = self.router.find(terrain, request, Mix::new())?.positions().get(1).copied();
        if let Some(blocker) = next.and_then(|at| battle.soldier_at(at)) {
            let in_the_way = battle.squad(blocker.side).filter(|other| battle.distance(other.at, blocker.at) <= DETOUR);
            let cells = in_the_way.filter_map(|other| terrain.grid().cell(other.at));
            cells.clone().for_each(|cell| self.bodies.set(cell, DETOUR));
            let detour = self.router.find(terrain, request, &self.bodies);
            cells.for_each(|cell| self.bodies.set(cell, 0.0));
            next = detour?.positions().get(1).copied();
        }
        Ok(next.map_or(Order::Hold, Order::Step))
    }
}

/// The enemy in range with the least health. Both AIs aim by this rule.
pub(super) fn weakest_in_range<'a>(battle: &'a Battle, soldier: &'a Soldier) -> Option<&'a Soldier> {
    battle.targets(soldier).min_by_key(|enemy| enemy.health)
}
