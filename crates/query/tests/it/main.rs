//! Tests of recipes, areas and their answers.

mod allocation;
mod answers;
mod batch;
mod errors;
mod explain;
mod faults;
mod graphs;
mod kept;
mod properties;
mod reference;
mod results;
mod rules;
#[cfg(feature = "serde")]
mod saved;
mod worlds;
#[cfg(feature = "serde")]
mod written;
