//! The simple AI: shoot the weakest enemy in range, or else take the shortest route to the nearest.

use anyhow::Result;
use defilade::prelude::*;

use super::rules::{Battle, Order};
use super::units::{Side, Soldier};

/// The longest way round that is worth taking to pass a friend, in cells.
const DETOUR: f32 = 4.0;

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

    /// Gives one side's orders for a tick.
    pub(super) fn command(
        &mut self,
        battle: &Battle,
        side: Side,
        orders: &mut [Order],
    ) -> Result<()> {
        for soldier in battle.squad(side).filter(|soldier| soldier.is_ready()) {
            orders[soldier.id] = self.order(battle, soldier)?;
        }
        Ok(())
    }

    /// The order for a soldier that is ready. With an enemy in range it stands its ground.
    ///
    /// # Errors
    /// If there is no route to any enemy.
    pub fn order(&mut self, battle: &Battle, soldier: &Soldier) -> Result<Order> {
        match weakest_in_range(battle, soldier) {
            Some(target) if soldier.reloading == 0 => Ok(Order::Shoot(target.id)),
            Some(_) => Ok(Order::Hold),
            None => Ok(self.approach(battle, soldier)?.0),
        }
    }

    /// The first step toward the nearest enemy, and the length of the whole walk.
    pub(super) fn approach(&mut self, battle: &Battle, soldier: &Soldier) -> Result<(Order, f32)> {
        let enemies = battle.squad(soldier.side.enemy()).map(|enemy| enemy.at);
        self.step(battle, soldier, &Request::to_nearest(soldier.at, enemies))
    }

    /// The first step of the shortest route. It goes round friends that are next to the soldier or
    /// have stopped to fight, so that a squad fans out and does not queue.
    fn step(
        &mut self,
        battle: &Battle,
        soldier: &Soldier,
        request: &Request<[i32; 2]>,
    ) -> Result<(Order, f32)> {
        let (terrain, grid) = (battle.terrain(), battle.terrain().grid());
        let in_the_way = battle.squad(soldier.side).filter(|friend| {
            battle.distance(friend.at, soldier.at) <= 1.5 || battle.targets(friend).next().is_some()
        });
        let cells: Vec<_> = in_the_way.filter_map(|friend| grid.cell(friend.at)).collect();
        cells.iter().for_each(|&cell| self.bodies.set(cell, DETOUR));
        let route = self.router.find(terrain, request, &self.bodies);
        cells.iter().for_each(|&cell| self.bodies.set(cell, 0.0));
        let route = route?;
        let step = route.positions().get(1).copied().map_or(Order::Hold, Order::Step);
        Ok((step, route.cost() - route.danger()))
    }
}

/// The enemy in range with the least health.
pub(super) fn weakest_in_range<'a>(
    battle: &'a Battle,
    soldier: &'a Soldier,
) -> Option<&'a Soldier> {
    battle.targets(soldier).min_by_key(|enemy| enemy.health)
}
