#![doc = include_str!("../README.md")]

mod atlas;
mod components;
mod cost;
mod error;
mod field;
mod flood;
mod ground;
mod jumps;
mod mover;
mod moves;
mod queue;
mod range;
mod request;
mod route;
mod router;
mod search;
mod steps;
mod turns;

/// The grids and terrain that this crate takes, so that it can be a game's only dependency.
pub use defilade_grid as grid;

pub use atlas::{Atlas, Charted};
pub use components::{Component, Components, SealCheck};
pub use error::PathError;
pub use field::{FlowField, Goals};
pub use flood::Flood;
pub use ground::{FnGround, Ground};
pub use mover::Mover;
pub use range::{Arrival, MoveRange};
pub use request::Request;
pub use route::Route;
pub use router::{Progress, Router};
pub use turns::Turns;
