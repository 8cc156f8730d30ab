#![doc = include_str!("../README.md")]

mod curve;
mod diffusion;
mod footprint;
mod influence;
mod layer;
mod origin;
mod source;
mod stack;
mod template;
mod update;

pub use curve::Curve;
pub use diffusion::Diffusion;
pub use influence::{Influence, InfluenceError, Overlap, Share};
pub use layer::{Channel, Layer, LayerError};
pub use source::{Source, SourceId};
pub use stack::{Entry, LayerId, LayerRef, Stack, StackError};
pub use template::{Reach, Template, TemplateError};
pub use update::Update;
