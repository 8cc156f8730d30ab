//! The tests of rules and boards. Those of the command cover the keys that it has always had.

mod army;
mod files;
mod game;
mod keys;
mod limits;
mod questions;
mod reload;
mod rollback;
#[cfg(feature = "save")]
mod saves;
mod ticks;
mod units;
