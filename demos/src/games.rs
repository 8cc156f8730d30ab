//! The games. Each has a binary of the same name.

pub mod damage_zones;
