//! The tests of grids, terrain and fields.

mod edges;
mod floors;
mod footprints;
mod grids;
mod hexes;
#[cfg(feature = "serde")]
mod saved;
mod terrain;
