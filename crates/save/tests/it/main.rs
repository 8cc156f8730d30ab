//! Tests of the public API.

mod refusals;
mod round_trip;
