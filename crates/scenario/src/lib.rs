#![doc = include_str!("../README.md")]

mod answer;
mod ask;
mod asker;
mod board;
mod coordinates;
mod error;
mod prepared;
mod question;
mod read;
mod report;
mod role;
mod rules;
mod suggest;
mod unit;

pub use answer::{Answer, Impossible, UnitShot};
pub use ask::Scratch;
pub use asker::Asker;
pub use board::Board;
#[doc(hidden)]
pub use coordinates::{Coordinates, Written};
pub use error::ScenarioError;
#[doc(hidden)]
pub use prepared::Prepared;
pub use report::{Explain, Outcome, Report};
pub use rules::Rules;
#[doc(hidden)]
pub use suggest::unknown;
pub use unit::Unit;
