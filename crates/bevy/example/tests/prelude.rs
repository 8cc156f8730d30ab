//! Compiles only if no name of the plugin's prelude is in Bevy's too. Two globs clash only where a
//! name is used, so each is used here.

#![allow(unused_imports)]

mod both {
    pub use bevy::prelude::*;
    pub use defilade_bevy::prelude::*;
}

use both::{
    Answer, Asker, Board, BoardRules, DefiladePlugin, DefiladeSystems, Directions, GameBoard, Grid,
    Obstacle, ObstacleKind, Overlay, Plane, Problem, RouteBudget, RouteRequest, RouteStatus, Rules,
    RulesLoaded, Tactics, Terrain, Tile, Unit, Viewer,
};
