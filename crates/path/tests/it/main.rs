//! The tests of routes, fields and ranges.

mod components;
mod field_faults;
mod fields;
mod plain;
mod ranges;
mod warm;
mod worlds;
