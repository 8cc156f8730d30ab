//! Our AI. Each tick it tells a board [where everyone is](super::intel), and then decides:
//!
//! 1. whether each squad engages or retreats, in [`stance`](super::stance);
//! 2. who stands where: each puts a question of the rules file, and an [`Assigner`] shares out the
//!    cells;
//! 3. whom those who stay shoot at, by [`focus_fire_where`].
//!
//! The layers, the questions and every weight are in `rules/skirmish.toml`.

use anyhow::{Context, Result};
use defilade::army::{Assigner, Body, focus_fire_where};
use defilade_scenario::{Asker, Board, Scratch};

use super::rules::{Battle, Order};
use super::simple::weakest_in_range;
use super::stance::{Stances, fighter};
use super::tactics::{Reading, Settings, Tactics};
use super::units::{ACTION_TICKS, Side, Soldier};
use super::{TICK, intel};

/// The questions that say where to stand, by role and then by what the soldier is doing.
const QUESTIONS: [[&str; 3]; 3] = [
    ["melee-engage", "melee-retreat", "melee-reload"],
    ["rifle-engage", "rifle-retreat", "rifle-reload"],
    ["sniper-engage", "sniper-retreat", "sniper-reload"],
];

#[derive(Debug)]
pub(super) struct Tactician {
    pub(super) board: Board,
    pub(super) tactics: Tactics,
    settings: Settings,
    stances: Stances,
    assigner: Assigner,
    scratch: Scratch,
}

impl Tactician {
    /// An AI for blue.
    pub(super) fn new(battle: &Battle, tactics: Tactics) -> Result<Self> {
        let settings = tactics.rules.game()?;
        // The rules are loaded as written first, so that a mistake is reported at its own line.
        let mut board = Board::new(&tactics.rules, battle.terrain().clone())?;
        if !tactics.without.is_empty() {
            board.reload(&tactics.rules_in_force()?)?;
        }
        let mut tactician = Self {
            board,
            stances: Stances::new(battle, &settings)?,
            assigner: Assigner::new(),
            scratch: Scratch::new(),
            settings,
            tactics,
        };
        tactician.observe(battle)?;
        Ok(tactician)
    }

    /// Brings the board up to date.
    pub(super) fn observe(&mut self, battle: &Battle) -> Result<()> {
        Ok(self.board.sync(intel::units(battle, &self.tactics, &self.settings), TICK)?)
    }

    /// Gives blue's orders for a tick.
    pub(super) fn command(&mut self, battle: &Battle, orders: &mut [Order]) -> Result<()> {
        self.observe(battle)?;
        self.stances.update(battle, &self.settings, &self.tactics)?;
        self.position(battle, orders)?;
        cancel_swaps(battle, orders);
        self.shoot(battle, orders)
    }

    /// Those who are near the enemy each get a cell of their own, and the rest march to the fight.
    fn position(&mut self, battle: &Battle, orders: &mut [Order]) -> Result<()> {
        let (mut fighting, mut choices) = (Vec::new(), Vec::new());
        let contact = self.board.stack().resolve("contact")?;
        let is_standoff = self.stances.is_standoff(battle, &self.settings);
        for soldier in battle.squad(Side::Blue).filter(|soldier| soldier.is_ready()) {
            let asker = Asker::unit(soldier.id as u64);
            // A step would delay the shot of a weapon that is all but loaded.
            let has_a_shot = (soldier.reloading as f32) < ACTION_TICKS
                && battle.targets(soldier).next().is_some();
            let is_near = self.board.stack().value(contact, soldier.at)? > 0.0;
            if is_near && !is_standoff {
                let asker = asker.with_present(has_a_shot.then_some(soldier.at));
                let question = self.question(soldier);
                let answer = self.board.ask_with(&mut self.scratch, question, asker)?;
                let spots =
                    answer.spots().with_context(|| format!("`{question}` chooses no cells"))?;
                choices.push(spots.to_vec());
                fighting.push(soldier);
            } else if !has_a_shot {
                orders[soldier.id] = self.first_step("march", asker)?;
            }
        }
        let grid = battle.terrain().grid();
        let chosen = match self.tactics.reads(Reading::Assignment) {
            true => self.assigner.assign_cells(grid, &choices, 0.0)?.to_vec(),
            false => vec![Some(0); choices.len()],
        };
        for ((soldier, spots), choice) in fighting.into_iter().zip(&choices).zip(chosen) {
            let spot = choice.and_then(|choice| spots.get(choice));
            if let Some(spot) = spot.filter(|spot| spot.at != soldier.at) {
                let asker = Asker::unit(soldier.id as u64).with_target(spot.at);
                orders[soldier.id] = self.first_step("way", asker)?;
            }
        }
        Ok(())
    }

    /// Those who stay where they are fire, if they can.
    fn shoot(&self, battle: &Battle, orders: &mut [Order]) -> Result<()> {
        let shooters: Vec<_> = (battle.squad(Side::Blue))
            .filter(|it| it.is_ready() && it.reloading == 0 && orders[it.id] == Order::Hold)
            .collect();
        if !self.tactics.reads(Reading::Focus) {
            for shooter in shooters {
                let target = weakest_in_range(battle, shooter);
                orders[shooter.id] = target.map_or(Order::Hold, |enemy| Order::Shoot(enemy.id));
            }
            return Ok(());
        }
        // The battle has its own measure of range, which on hexes is not a straight line. So all
        // are put in one place, and the battle alone says who has a shot.
        let as_fighter = |soldier: &Soldier| {
            let mut fighter =
                fighter(soldier).with_worth(self.settings.worth[soldier.role as usize]);
            fighter.body = Body::default();
            fighter
        };
        let enemies: Vec<_> = battle.squad(Side::Red).collect();
        let ours: Vec<_> = shooters.iter().map(|soldier| as_fighter(soldier)).collect();
        let theirs: Vec<_> = enemies.iter().map(|enemy| as_fighter(enemy)).collect();
        let is_clear = |from: usize, to: usize| battle.can_hit(shooters[from], enemies[to]);
        for (shooter, shot) in shooters.iter().zip(focus_fire_where(&ours, &theirs, is_clear)?) {
            orders[shooter.id] = shot.map_or(Order::Hold, |it| Order::Shoot(enemies[it.target].id));
        }
        Ok(())
    }

    /// The name of the question that says where a soldier should stand now.
    pub(super) fn question(&self, soldier: &Soldier) -> &'static str {
        let [engage, retreat, reload] = QUESTIONS[soldier.role as usize];
        if soldier.reloading > self.settings.loaded_within[soldier.role as usize] {
            reload
        } else if self.stances.engages(soldier, &self.settings) {
            engage
        } else {
            retreat
        }
    }

    fn first_step(&mut self, question: &str, asker: Asker<'_>) -> Result<Order> {
        let answer = self.board.ask_with(&mut self.scratch, question, asker)?;
        let route = answer.route().with_context(|| format!("`{question}` found no route"))?;
        Ok(route.positions().get(1).copied().map_or(Order::Hold, Order::Step))
    }
}

/// The rules do not let two soldiers swap cells, so those who would try stay, and are free to fire.
fn cancel_swaps(battle: &Battle, orders: &mut [Order]) {
    for soldier in battle.squad(Side::Blue) {
        if let Order::Step(to) = orders[soldier.id]
            && let Some(other) = battle.soldier_at(to)
            && orders[other.id] == Order::Step(soldier.at)
        {
            (orders[soldier.id], orders[other.id]) = (Order::Hold, Order::Hold);
        }
    }
}
