//! The skirmish's own part of the command line.

use std::path::PathBuf;

use anyhow::Result;
use clap::value_parser;
use defilade_scenario::Rules;

use super::{Commander, Ground, Opponent, Reading, Tactics};

// This has no doc comment, as clap would print it at the top of `--help`.
#[expect(missing_docs)]
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Flags {
    /// A text (.txt), Moving AI (.map) or Tiled (.tmx) map, in place of the bundled one
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// The layer of a Tiled map that holds its walls [default: Walls, if there is one]
    #[arg(long, value_name = "LAYER", requires = "map")]
    pub walls: Option<String>,
    /// Play this many games to the end, each seed from both sides, and print blue's results
    #[arg(long, value_name = "N", requires = "headless", conflicts_with_all = ["ticks", "png"])]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000), allow_negative_numbers = true)]
    pub games: Option<u32>,
    /// Print those results as JSON
    #[arg(long, requires = "games")]
    pub json: bool,
    /// Print only blue's mean lead in health, from -1 to 1, as a score for defilade-tune
    #[arg(long, requires = "games", conflicts_with = "json")]
    pub score: bool,
    /// A rules file for our AI, in place of the bundled one
    #[arg(long, value_name = "FILE")]
    pub rules: Option<PathBuf>,
    /// Who commands blue
    #[arg(long, value_name = "AI", value_enum, default_value_t)]
    pub blue: Commander,
    /// Who commands red
    #[arg(long, value_name = "AI", value_enum, default_value_t)]
    pub red: Opponent,
    /// Switch off these layers or decisions of our AI
    #[arg(long, value_name = "LAYERS", value_enum, value_delimiter = ',')]
    pub without: Vec<Reading>,
}

impl Flags {
    pub(super) fn ground(&self) -> Result<Ground> {
        match &self.map {
            Some(file) => Ground::open(file, self.walls.as_deref()),
            None => Ground::outpost(),
        }
    }

    pub(super) fn tactics(&self) -> Result<Tactics> {
        let mut tactics = Tactics { without: self.without.clone(), ..Tactics::default() };
        if let Some(file) = &self.rules {
            tactics.rules = Rules::open(file)?;
        }
        Ok(tactics)
    }
}
