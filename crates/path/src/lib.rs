#![doc = include_str!("../README.md")]

mod anchor;
mod atlas;
mod block;
mod bucket_queue;
mod clearance;
mod components;
mod cost;
mod error;
mod field;
mod flood;
mod geometry;
mod ground;
mod jump_table;
mod landmarks;
mod mover;
mod mover_flood;
mod mover_table;
mod moves;
mod range;
mod request;
mod route;
mod router;
mod search;
mod spare;
mod stale;
mod steps;
mod tiles;
mod turns;

/// The grids and terrain that this crate takes, so that it can be a game's only dependency.
pub use defilade_grid as grid;

pub use atlas::{Atlas, Charted};
pub use clearance::Clearance;
pub use components::{Component, Components, SealCheck};
pub use error::PathError;
pub use field::{FlowField, Goals};
pub use flood::Flood;
#[doc(hidden)]
pub use flood::{Unhindered, is_unhindered};
pub use ground::{FnGround, Ground};
pub use mover::Mover;
#[doc(hidden)]
pub use mover_flood::MoverFlood;
pub use range::{Arrival, MoveRange};
pub use request::Request;
pub use route::Route;
pub use router::{Progress, Router};
#[doc(hidden)]
pub use spare::with_spare_router;
pub use turns::Turns;
