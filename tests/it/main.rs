//! Tests that use several crates together, as a game does.

mod determinism;
mod queries;
mod saves;
mod soak;
mod war;
