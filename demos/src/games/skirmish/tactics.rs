//! What can be changed in our AI: its rules file, and the parts that can be switched off.

use anyhow::Result;
use clap::ValueEnum;
use defilade_scenario::Rules;
use serde::Deserialize;

/// A layer that our AI reads, or a decision that it leaves to the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Reading {
    /// Where the enemy's guns could hit before a soldier could step away
    Fire,
    /// Where their melee units could strike before a soldier could step away
    Reach,
    /// How near our own soldiers are
    Support,
    /// The cells that soldiers stand in
    Occupancy,
    /// How near the nearest enemy is, on foot
    Contact,
    /// The cells from which each weapon has a shot
    Shots,
    /// Whether to engage; without it, always
    Forecast,
    /// Who shoots at whom; without it, each at the weakest
    Focus,
    /// Who takes which cell; without it, each its own best
    Assignment,
}

impl Reading {
    /// Its layers in the rules file.
    fn layers(self) -> &'static [&'static str] {
        match self {
            Self::Fire => &["fire"],
            Self::Reach => &["reach"],
            Self::Support => &["support"],
            Self::Occupancy => &["occupancy"],
            Self::Contact => &["contact"],
            Self::Shots => &["melee-shot", "rifle-shot", "sniper-shot"],
            Self::Forecast | Self::Focus | Self::Assignment => &[],
        }
    }
}

/// Our AI's rules, and what the player has changed about them.
#[derive(Clone, Debug)]
pub struct Tactics {
    /// Its layers, questions and weights. The bundled ones serve every map.
    pub rules: Rules,
    /// Multiplies [`Reading::Fire`].
    pub caution: f32,
    /// Multiplies [`Reading::Reach`].
    pub dread: f32,
    /// Multiplies [`Reading::Support`].
    pub cohesion: f32,
    /// Is added to the margin of each forecast.
    pub nerve: f32,
    /// The parts that are switched off.
    pub without: Vec<Reading>,
}

impl Default for Tactics {
    fn default() -> Self {
        Self {
            rules: Rules::new("skirmish.toml", include_str!("../../../rules/skirmish.toml")),
            caution: 1.0,
            dread: 1.0,
            cohesion: 1.0,
            nerve: 0.0,
            without: Vec::new(),
        }
    }
}

impl Tactics {
    pub(super) fn reads(&self, reading: Reading) -> bool {
        !self.without.contains(&reading)
    }

    /// The rules, with no kind of unit left in a layer that is switched off, so that it reads 0.
    pub(super) fn rules_in_force(&self) -> Result<Rules> {
        let mut file: toml::Table = self.rules.text().parse()?;
        let kinds = file.get_mut("kinds").and_then(toml::Value::as_table_mut);
        for (_, kind) in kinds.into_iter().flatten() {
            if let Some(layers) = kind.get_mut("layers").and_then(toml::Value::as_table_mut) {
                layers.retain(|name, _| !self.without.iter().any(|it| it.layers().contains(&name)));
            }
        }
        Ok(Rules::new(self.rules.path(), &file.to_string()))
    }
}

/// The `[game]` table of the rules file, which says what each of these means.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    pub(super) squad_gap: f32,
    pub(super) battle_radius: f32,
    pub(super) engage_above: f32,
    pub(super) hysteresis: f32,
    pub(super) patience: u32,
    pub(super) wounded_below: [f32; 3],
    pub(super) loaded_within: [u32; 3],
    pub(super) aimed_within: u32,
    pub(super) worth: [f32; 3],
}
