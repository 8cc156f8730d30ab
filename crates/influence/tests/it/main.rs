//! Tests of the public API.

mod edits;
mod faults;
mod reference;
mod sources;
mod spreading;
mod stack;
