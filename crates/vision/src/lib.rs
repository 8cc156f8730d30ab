#![doc = include_str!("../README.md")]

mod beam;
mod cone;
mod error;
mod exposure;
mod fan;
mod flash;
mod lattice;
mod line;
mod losses;
mod scene;
mod seen;
mod sight;
mod sweep;
mod tally;
mod viewer;
mod vision;
mod window;

/// The grids and terrain that this crate takes, so that it can be a game's only dependency.
pub use defilade_grid as grid;

pub use error::SightError;
pub use exposure::{exposure, vantage_points};
pub use line::line_of_sight;
pub use scene::{FnScene, Scene};
pub use seen::Seen;
pub use sight::{Method, Sight};
pub use vision::{Vision, field_of_view};
