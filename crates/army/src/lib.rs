#![doc = include_str!("../README.md")]

mod assignment;
mod body;
mod body_index;
mod building;
mod coverage;
mod error;
mod fighter;
mod focus_fire;
mod formation;
mod lanchester;
mod least;
mod obstacle;
mod scouting;
mod spotter;
mod squads;
mod wall_off;
mod weapon;

pub use assignment::Assigner;
pub use body::Body;
pub use body_index::BodyIndex;
pub use building::{Buildable, Building};
pub use error::ArmyError;
pub use fighter::Fighter;
pub use focus_fire::{Shot, focus_fire, focus_fire_where};
pub use formation::Formation;
pub use lanchester::{Forecast, Side, forecast};
pub use obstacle::{Opening, openings};
pub use scouting::Scouting;
pub use spotter::{SpotterPlace, spotter_places};
pub use squads::{Squad, Squads};
pub use wall_off::{Wall, WallOff};
pub use weapon::Weapon;
