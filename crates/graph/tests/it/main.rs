//! Tests of the public API.

mod corpus;
mod graphs;
mod influence;
mod passages;
mod paths;
mod recipes;
mod regions;
#[cfg(feature = "serde")]
mod saved;
mod waypoints;
