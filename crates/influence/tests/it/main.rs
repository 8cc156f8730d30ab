//! Tests of the public API.

mod after_move;
mod edits;
mod faults;
mod footprints;
mod points;
mod reference;
mod sources;
mod spreading;
mod stack;
