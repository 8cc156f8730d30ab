//! Tests of the public API.

mod graphs;
#[cfg(feature = "serde")]
mod saved;
mod waypoints;
