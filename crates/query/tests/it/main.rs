//! Tests of recipes, areas and their answers.

mod allocation;
mod answers;
mod batch;
mod cover;
mod errors;
mod explain;
mod faults;
mod first_step;
mod graphs;
mod lazy_walk;
mod properties;
mod recipe_layer;
mod reference;
mod results;
mod rules;
#[cfg(feature = "serde")]
mod saved;
mod worlds;
#[cfg(feature = "serde")]
mod written;
