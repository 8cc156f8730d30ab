#![doc = include_str!("../README.md")]

mod atlas;
mod components;
mod cost;
mod error;
mod flood;
mod ground;
mod mover;
mod moves;
mod queue;
mod request;
mod route;
mod router;
mod search;
mod steps;

pub use atlas::{Atlas, Charted};
pub use components::{Component, Components, SealCheck};
pub use error::PathError;
pub use flood::Flood;
pub use ground::{FnGround, Ground};
pub use mover::Mover;
pub use request::Request;
pub use route::Route;
pub use router::{Progress, Router};
