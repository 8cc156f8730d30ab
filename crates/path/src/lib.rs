//! Routes, flow fields and movement ranges that avoid danger.

mod components;
mod flood;

pub use components::{Component, Components, SealCheck};
pub use flood::Flood;
