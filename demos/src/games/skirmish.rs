//! Two equal squads fight: our AI against a scripted one.
//!
//! `units` and `rules` are the game, and `simple` and `kiter` are the opponents. Our AI is
//! `tactician`, whose layers, questions and weights are in `rules/skirmish.toml`.

mod flags;
mod game;
mod ground;
mod intel;
mod kiter;
mod rules;
mod screen;
mod series;
mod simple;
mod stance;
mod tactician;
mod tactics;
mod units;

use std::time::Duration;

pub use flags::Flags;
pub use game::{Commander, Game, Opponent};
pub use ground::{Ground, SQUAD};
pub use kiter::Kiter;
pub use rules::{Battle, Order, Outcome, TIME_LIMIT};
pub use screen::Skirmish;
pub use series::{Series, Tally};
pub use simple::Simple;
pub use tactics::{Reading, Tactics};
pub use units::{ACTION_TICKS, Role, Side, Soldier, Stats};

const TICK: Duration = Duration::from_millis(100);
