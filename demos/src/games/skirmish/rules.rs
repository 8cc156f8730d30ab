//! The rules of a battle. Nothing here favours a side or knows who commands it.

use anyhow::{Context, Result, ensure};
use defilade::prelude::*;
use fastrand::Rng;

use super::units::{ACTION_TICKS, Role, Side, Soldier};

/// A battle that lasts this many ticks is a draw.
pub const TIME_LIMIT: u32 = 1800;

/// What a soldier does in a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Nothing.
    Hold,
    /// Steps to a neighbouring cell, if it is free or is left in the same tick.
    Step([i32; 2]),
    /// Shoots the soldier with this id.
    Shoot(usize),
}

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Only this side has anyone left.
    Won(Side),
    /// Time ran out, or the last of both sides fell together.
    Draw,
}

/// Two squads on a map. Both commanders see all of it.
#[derive(Clone, Debug)]
pub struct Battle {
    terrain: Terrain,
    soldiers: Vec<Soldier>,
    seed: u64,
    tick: u32,
}

impl Battle {
    /// A battle of these soldiers, whose ids follow their order. The seed settles who gets a cell
    /// that several step into at once.
    pub fn new(
        terrain: Terrain,
        soldiers: impl IntoIterator<Item = (Side, Role, [i32; 2])>,
        seed: u64,
    ) -> Self {
        let enlist = |(id, (side, role, at)): (usize, (Side, Role, _))| Soldier {
            id,
            side,
            role,
            at,
            health: role.stats().health,
            reloading: 0,
            busy: 0.0,
        };
        Self {
            terrain,
            soldiers: soldiers.into_iter().enumerate().map(enlist).collect(),
            seed,
            tick: 0,
        }
    }

    /// The map.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Every soldier, the dead too, by id.
    pub fn soldiers(&self) -> &[Soldier] {
        &self.soldiers
    }

    /// The living soldiers of one side.
    pub fn squad(&self, side: Side) -> impl Iterator<Item = &Soldier> + Clone {
        self.soldiers.iter().filter(move |soldier| soldier.side == side && soldier.is_alive())
    }

    /// The living soldier in a cell.
    pub fn soldier_at(&self, at: [i32; 2]) -> Option<&Soldier> {
        self.soldiers.iter().find(|soldier| soldier.at == at && soldier.is_alive())
    }

    /// How many ticks have been played.
    pub fn ticks(&self) -> u32 {
        self.tick
    }

    /// How the battle ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        match [Side::Blue, Side::Red].map(|side| self.squad(side).next().is_some()) {
            [true, true] => (self.tick >= TIME_LIMIT).then_some(Outcome::Draw),
            [true, false] => Some(Outcome::Won(Side::Blue)),
            [false, true] => Some(Outcome::Won(Side::Red)),
            [false, false] => Some(Outcome::Draw),
        }
    }

    /// The direct distance between two cells, which is infinite off the map.
    pub fn distance(&self, from: [i32; 2], to: [i32; 2]) -> f32 {
        let grid = self.terrain.grid();
        grid.cell(from).zip(grid.cell(to)).map_or(f32::INFINITY, |(a, b)| grid.distance(a, b))
    }

    /// The enemies that a soldier has in range and in sight. Bodies block neither.
    pub fn targets<'a>(&'a self, shooter: &'a Soldier) -> impl Iterator<Item = &'a Soldier> {
        self.squad(shooter.side.enemy()).filter(|enemy| self.can_hit(shooter, enemy))
    }

    /// Whether one soldier has another in range and in sight.
    pub(super) fn can_hit(&self, shooter: &Soldier, target: &Soldier) -> bool {
        // Range is tested first, as it rules out most enemies and costs less than sight.
        self.distance(shooter.at, target.at) <= shooter.role.stats().range
            && line_of_sight(&self.terrain, shooter.at, target.at, shooter.role.weapon())
                == Ok(true)
    }

    /// Plays a tick, with an order for each soldier by id. All shots land at once, where their
    /// targets stood, so a soldier that falls still fires. Then the survivors step.
    ///
    /// # Errors
    /// If the battle is over or an order breaks the rules. Nothing is then changed.
    pub fn play(&mut self, orders: &[Order]) -> Result<()> {
        ensure!(self.outcome().is_none(), "the battle is over");
        ensure!(orders.len() == self.soldiers.len(), "each soldier needs one order");
        let times = self.soldiers.iter().zip(orders).map(|(soldier, &order)| {
            self.time_for(soldier, order)
                .with_context(|| format!("soldier {} cannot obey {order:?}", soldier.id))
        });
        let times = times.collect::<Result<Vec<_>>>()?;

        for (id, order) in orders.iter().enumerate() {
            if let &Order::Shoot(target) = order {
                let stats = self.soldiers[id].role.stats();
                self.soldiers[id].reloading = stats.reload;
                self.soldiers[id].busy += times[id];
                let health = &mut self.soldiers[target].health;
                *health = health.saturating_sub(stats.damage);
            }
        }
        self.take_steps(orders, &times);
        for soldier in &mut self.soldiers {
            soldier.reloading = soldier.reloading.saturating_sub(1);
            soldier.busy = (soldier.busy - 1.0).max(0.0);
        }
        self.tick += 1;
        Ok(())
    }

    /// The ticks that an order takes, or `None` if it breaks the rules.
    fn time_for(&self, soldier: &Soldier, order: Order) -> Option<f32> {
        match order {
            Order::Hold => Some(0.0),
            _ if !soldier.is_ready() => None,
            Order::Shoot(target) => {
                let has_a_shot = self.targets(soldier).any(|enemy| enemy.id == target);
                (has_a_shot && soldier.reloading == 0).then_some(ACTION_TICKS)
            }
            Order::Step(to) => {
                let (grid, mut time) = (self.terrain.grid(), None);
                self.terrain.moves_out(grid.cell(soldier.at)?, Class::WALKING, |step| {
                    if grid.position(step.cell) == to {
                        time = Some(step.cost() * ACTION_TICKS);
                    }
                });
                time
            }
        }
    }

    /// Moves soldiers in the order of a lottery, then again into the cells that those have left.
    fn take_steps(&mut self, orders: &[Order], times: &[f32]) {
        let walkers = self.soldiers.iter().zip(orders).filter_map(|(soldier, order)| match order {
            &Order::Step(to) if soldier.is_alive() => Some((self.lot(soldier.at), soldier.id, to)),
            _ => None,
        });
        let mut waiting: Vec<_> = walkers.collect();
        waiting.sort_unstable();
        while let Some(next) = waiting.iter().position(|&(.., to)| self.soldier_at(to).is_none()) {
            let (_, id, to) = waiting.remove(next);
            self.soldiers[id].at = to;
            self.soldiers[id].busy += times[id];
        }
    }

    /// A lot is drawn for a cell and not for its soldier, so swapping the sides changes nothing.
    fn lot(&self, [column, row]: [i32; 2]) -> u64 {
        let stir = |state: u64, part: u32| Rng::with_seed(state ^ u64::from(part)).u64(..);
        [0, self.tick, column as u32, row as u32].into_iter().fold(self.seed, stir)
    }
}
