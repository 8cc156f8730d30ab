#![doc = include_str!("../README.md")]

mod assets;
mod board;
mod follow;
#[cfg(feature = "overlay")]
mod overlay;
mod plane;
mod plugin;
mod pose;
mod problem;
mod route;
// It needs no renderer, so it is tested without the feature.
#[cfg(any(test, feature = "overlay"))]
mod sketch;
mod tactics;

pub use assets::{BoardRules, RulesAsset, RulesLoaded};
pub use board::GameBoard;
pub use follow::{Obstacle, ObstacleKind, ObstacleShape, Unit, Viewer};
#[cfg(feature = "overlay")]
pub use overlay::{Overlay, OverlayGizmos};
pub use plane::Plane;
pub use plugin::{DefiladePlugin, DefiladeSystems};
pub use problem::Problem;
pub use route::{Directions, RouteBudget, RouteGoal, RouteRequest, RouteStatus};
pub use tactics::Tactics;
pub use {defilade, defilade_scenario as scenario};

/// The names that most games need. None of them is in Bevy's prelude.
pub mod prelude {
    pub use defilade::grid::{Grid, Terrain, Tile};
    pub use defilade_scenario::{Answer, Asker, Board, Rules};

    #[cfg(feature = "overlay")]
    pub use crate::Overlay;
    pub use crate::{
        BoardRules, DefiladePlugin, DefiladeSystems, Directions, GameBoard, Obstacle, ObstacleKind,
        Plane, Problem, RouteBudget, RouteRequest, RouteStatus, RulesLoaded, Tactics, Unit, Viewer,
    };
}
