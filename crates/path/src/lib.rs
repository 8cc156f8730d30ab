//! Routes, flow fields and movement ranges that avoid danger.
