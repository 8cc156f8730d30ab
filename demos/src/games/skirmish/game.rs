//! A battle with its commanders.

use anyhow::Result;
use clap::ValueEnum;

use super::rules::{Battle, Order, Outcome};
use super::simple::Simple;
use super::tactician::Tactician;
use super::tactics::Tactics;
use super::units::Side;

/// Who commands blue. Red always has the simple AI.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Commander {
    /// Our AI, with its layers and ready answers
    #[default]
    Layers,
    /// The same AI as red
    Simple,
}

/// A battle that plays itself.
#[derive(Debug)]
pub struct Game {
    pub(super) battle: Battle,
    pub(super) blue: Commander,
    pub(super) tactician: Tactician,
    simple: Simple,
}

impl Game {
    /// A game that goes on from the state of `battle`.
    ///
    /// # Errors
    /// If a radius of the tactics is out of range.
    pub fn new(battle: Battle, blue: Commander, tactics: Tactics) -> Result<Self> {
        let tactician = Tactician::new(&battle, Side::Blue, tactics)?;
        Ok(Self { simple: Simple::new(battle.terrain()), battle, blue, tactician })
    }

    /// Everyone's order for the next tick. Neither side learns the other's.
    pub(super) fn orders(&mut self) -> Result<Vec<Order>> {
        let battle = &self.battle;
        self.tactician.intel.update(battle)?;
        let is_over = battle.outcome().is_some();
        let orders = battle.soldiers().iter().map(|soldier| match (soldier.side, self.blue) {
            _ if is_over || !soldier.is_ready() => Ok(Order::Hold),
            (Side::Blue, Commander::Layers) => self.tactician.order(battle, soldier),
            _ => self.simple.order(battle, soldier),
        });
        orders.collect()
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
