#![doc = include_str!("../README.md")]

mod lists;
mod waypoints;

/// The version of petgraph whose types this crate takes and gives.
pub use petgraph;
pub use waypoints::{WaypointError, Waypoints};
