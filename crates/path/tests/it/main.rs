//! The tests of routes, fields and ranges.

mod components;
mod worlds;
