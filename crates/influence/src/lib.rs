#![doc = include_str!("../README.md")]

#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod allowance;
mod band;
mod clearance;
mod coarse;
mod curve;
mod dead_reckoning;
mod diffusion;
mod distance;
mod footprint;
mod influence;
mod kernel;
mod layer;
mod lazy;
mod memory;
#[doc(hidden)]
pub mod parallel;
mod point_sources;
mod rows;
mod source;
mod spread;
mod stack;
mod stale_tiles;
#[doc(hidden)]
pub mod tag;
mod template;
mod update;
mod weights;

pub use coarse::{Coarse, CoarseError, Coarsening};
pub use curve::Curve;
pub use diffusion::Diffusion;
#[doc(hidden)]
pub use influence::FieldSums;
pub use influence::{Influence, InfluenceError, Overlap, Share};
pub use layer::{Channel, CloneLayer, Layer, LayerError};
pub use lazy::{LazyInfluence, Probe};
pub use memory::Memory;
pub use source::{Source, SourceId};
pub use spread::Spread;
pub use stack::{Entry, LayerId, LayerRef, Stack, StackError, Updater};
pub use template::{Reach, Template, TemplateError};
pub use update::Update;
