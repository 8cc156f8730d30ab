//! Tests of Defilade as its users see it. The manual's code is compiled and run from here.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/start.md")]
mod start {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/concepts.md")]
mod concepts {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/plugins.md")]
mod plugins {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/snapshots.md")]
mod snapshots {}

pub mod battle;

#[cfg(doctest)]
#[doc = include_str!("../../docs/cookbook.md")]
mod cookbook {}
