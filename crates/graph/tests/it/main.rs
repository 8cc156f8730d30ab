//! Tests of the public API.

mod corpus;
mod graphs;
mod passages;
mod regions;
#[cfg(feature = "serde")]
mod saved;
mod waypoints;
