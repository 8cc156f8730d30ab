//! The tests of routes, fields and ranges.

mod bodies;
mod components;
mod faults;
mod fields;
mod floods;
mod headings;
mod jumps;
mod landmarks;
mod moving_ai;
mod plain;
mod ranges;
mod requests;
mod routes;
mod shapes;
mod smoothing;
mod turns;
mod warm;
mod worlds;
