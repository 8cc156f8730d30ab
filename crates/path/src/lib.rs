//! Routes, flow fields and movement ranges that avoid danger.

mod flood;

pub use flood::Flood;
