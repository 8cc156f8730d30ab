//! Sight through the public API.

mod properties;
mod reference;
