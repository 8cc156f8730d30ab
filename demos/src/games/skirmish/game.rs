//! A battle with its commanders.

use anyhow::Result;
use clap::ValueEnum;

use super::kiter::Kiter;
use super::rules::{Battle, Order, Outcome};
use super::simple::Simple;
use super::tactician::Tactician;
use super::tactics::Tactics;
use super::units::Side;

/// Who commands blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Commander {
    /// Our AI, with its layers and decisions
    #[default]
    Layers,
    /// The simple AI
    Simple,
    /// The kiter
    Kiter,
}

/// Who commands red.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Opponent {
    /// Walks to the nearest enemy, and shoots the weakest
    #[default]
    Simple,
    /// Keeps together, focuses its fire, steps back to reload and spares its wounded
    Kiter,
}

/// A battle that plays itself.
#[derive(Debug)]
pub struct Game {
    pub(super) battle: Battle,
    pub(super) blue: Commander,
    pub(super) red: Opponent,
    pub(super) tactician: Tactician,
    simple: Simple,
    kiter: Kiter,
}

impl Game {
    /// A game against the simple AI, which goes on from the state of `battle`.
    ///
    /// # Errors
    /// If the tactics are wrong.
    pub fn new(battle: Battle, blue: Commander, tactics: Tactics) -> Result<Self> {
        Ok(Self {
            tactician: Tactician::new(&battle, tactics)?,
            simple: Simple::new(battle.terrain()),
            kiter: Kiter::new(&battle),
            red: Opponent::Simple,
            battle,
            blue,
        })
    }

    /// Sets who commands red.
    #[must_use]
    pub fn against(self, red: Opponent) -> Self {
        Self { red, ..self }
    }

    /// Everyone's order for the next tick. Neither side learns the other's.
    pub(super) fn orders(&mut self) -> Result<Vec<Order>> {
        let battle = &self.battle;
        let mut orders = vec![Order::Hold; battle.soldiers().len()];
        if battle.outcome().is_some() {
            return Ok(orders);
        }
        match self.blue {
            Commander::Layers => self.tactician.command(battle, &mut orders)?,
            Commander::Simple => self.simple.command(battle, Side::Blue, &mut orders)?,
            Commander::Kiter => self.kiter.command(battle, Side::Blue, &mut orders)?,
        }
        match self.red {
            Opponent::Simple => self.simple.command(battle, Side::Red, &mut orders)?,
            Opponent::Kiter => self.kiter.command(battle, Side::Red, &mut orders)?,
        }
        Ok(orders)
    }

    /// Plays to the end.
    ///
    /// # Errors
    /// If the squads cannot reach each other, or an AI breaks the rules.
    pub fn finish(&mut self) -> Result<Outcome> {
        loop {
            if let Some(outcome) = self.battle.outcome() {
                return Ok(outcome);
            }
            let orders = self.orders()?;
            self.battle.play(&orders)?;
        }
    }

    /// The battle as it stands.
    pub fn battle(&self) -> &Battle {
        &self.battle
    }
}
