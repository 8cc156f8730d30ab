//! The plugin, and the order of its work.

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;

use crate::problem::Reported;
use crate::{
    Directions, Obstacle, Plane, Problem, RouteBudget, RouteRequest, RulesLoaded, Unit, Viewer,
    assets, board, follow, pose, route,
};

/// Keeps a [`GameBoard`](crate::GameBoard) in step with the world. Add it after Bevy's own plugins.
///
/// The default loads nothing, and waits for the game to insert [`BoardRules`](crate::BoardRules) or
/// a `GameBoard`.
#[derive(Clone, Debug)]
pub struct DefiladePlugin {
    rules: Option<AssetPath<'static>>,
    plane: Plane,
    schedule: InternedScheduleLabel,
}

/// The steps of a tick, which run in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DefiladeSystems {
    /// Builds or reloads the board, if its rules have arrived or changed.
    Load,
    /// Gives the board the units, viewers and obstacles that have changed.
    Follow,
    /// Moves time on, and updates the layers.
    Update,
    /// For the game's own AI. The layers are up to date, and a route that is asked for here can be
    /// answered in the same tick.
    Decide,
    /// Answers [`RouteRequest`]s, within the [`RouteBudget`].
    Route,
}

impl Default for DefiladePlugin {
    fn default() -> Self {
        Self { rules: None, plane: Plane::default(), schedule: FixedUpdate.intern() }
    }
}

impl DefiladePlugin {
    /// Loads rules, and the map that they name, from the game's assets.
    pub fn load(path: impl Into<AssetPath<'static>>) -> Self {
        Self { rules: Some(path.into()), ..Self::default() }
    }

    /// Sets which way the map lies. The default is [`Plane::XY`].
    #[must_use]
    pub fn with_plane(self, plane: Plane) -> Self {
        Self { plane, ..self }
    }

    /// Runs the [`DefiladeSystems`] in another schedule than `FixedUpdate`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }
}

impl Plugin for DefiladePlugin {
    fn build(&self, app: &mut App) {
        use DefiladeSystems::{Decide, Follow, Load, Route, Update};

        app.insert_resource(self.plane)
            .init_resource::<Time>()
            .init_resource::<RouteBudget>()
            .init_resource::<Reported>()
            .add_message::<Problem>()
            .add_message::<RulesLoaded>()
            .register_type::<Plane>()
            .register_type::<Unit>()
            .register_type::<Viewer>()
            .register_type::<Obstacle>()
            .register_type::<RouteRequest>()
            .register_type::<Directions>()
            .register_type::<RouteBudget>()
            .configure_sets(self.schedule, (Load, Follow, Update, Decide, Route).chain())
            .add_systems(
                self.schedule,
                (
                    (assets::report_unreadable_rules, assets::apply_rules).chain().in_set(Load),
                    (follow::forget_departed, follow::follow_changes).chain().in_set(Follow),
                    board::update_layers.in_set(Update),
                    route::answer_requests.in_set(Route),
                ),
            );
        assets::register(app, self.rules.clone());
        follow::observe_departures(app);
        pose::observe_hidden_moves(app);
        #[cfg(feature = "overlay")]
        crate::overlay::register(app);
    }
}
