//! Keeps the board in step with the entities.
//!
//! Changes are found by change detection. Departures are noted by observers, since Bevy drops its
//! lists of removed components after two frames, and more than that may pass between fixed ticks.
//!
//! Invariant: after [`DefiladeSystems::Follow`](crate::DefiladeSystems::Follow), the board holds
//! exactly the enabled entities' units, viewers and obstacles, less those that it refused.

mod obstacle;
mod unit;
mod viewer;

use std::mem;

use bevy_app::App;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::prelude::*;
pub(crate) use obstacle::Obstacles;
pub use obstacle::{Obstacle, ObstacleKind, ObstacleShape};
pub use unit::Unit;
pub use viewer::Viewer;
pub(crate) use viewer::Viewers;

use crate::plane::Compass;
use crate::pose::{Placed, Poses};
use crate::problem::Reporter;
use crate::{Directions, GameBoard, Plane, RouteRequest};

/// The entities that may have left the board since the last tick.
#[derive(Resource, Default)]
pub(crate) struct Departures(Vec<Entity>);

type IsFollowed =
    (Or<(With<Unit>, With<Viewer>, With<Obstacle>, With<RouteRequest>)>, Allow<Disabled>);
type Losable = (Unit, Viewer, Obstacle, RouteRequest, Transform);

pub(crate) fn observe_departures(app: &mut App) {
    fn note<E: EntityEvent, B: Bundle>(
        event: On<E, B>,
        followed: Query<(), IsFollowed>,
        mut departures: ResMut<Departures>,
    ) {
        if followed.contains(event.event_target()) {
            departures.0.push(event.event_target());
        }
    }
    app.init_resource::<Departures>()
        .add_observer(note::<Remove, Losable>)
        .add_observer(note::<Add, Disabled>);
}

/// What is left of an entity.
#[derive(SystemParam)]
pub(crate) struct Remains<'w, 's> {
    followed: Query<'w, 's, (), IsFollowed>,
    units: Query<'w, 's, Has<Disabled>, (With<Unit>, With<Transform>)>,
    viewers: Query<'w, 's, (), (With<Viewer>, With<Transform>)>,
    obstacles: Query<'w, 's, (), (With<Obstacle>, With<Transform>)>,
    requests: Query<'w, 's, (), (With<RouteRequest>, With<Transform>)>,
}

pub(crate) fn forget_departed(
    game: Option<ResMut<GameBoard>>,
    mut departures: ResMut<Departures>,
    remains: Remains,
    mut directions: Query<&mut Directions, Allow<Disabled>>,
    mut reporter: Reporter,
) {
    let Some(game) = game.map(ResMut::into_inner) else { return departures.0.clear() };
    let GameBoard { board, viewers, obstacles, routes, .. } = game;
    let suspects = &mut departures.0;
    if game.needs_full_scan {
        suspects.extend(board.units().filter_map(|unit| Entity::try_from_bits(unit.id())));
        suspects.extend(viewers.entities().chain(obstacles.entities()).chain(routes.entities()));
    }
    // One order, whether they were observed or found by a scan after a rollback.
    suspects.sort_unstable();
    suspects.dedup();
    for entity in suspects.drain(..) {
        match remains.units.get(entity) {
            Ok(false) => {}
            Ok(true) => board.withdraw_unit(entity.to_bits()),
            Err(_) => {
                unit::remove(board, entity).unwrap_or_else(|it| reporter.of_entity(entity, it))
            }
        }
        if !remains.viewers.contains(entity) {
            viewers.remove(board, entity);
        }
        if !remains.obstacles.contains(entity) {
            obstacles.remove(board, entity);
        }
        if !remains.requests.contains(entity)
            && routes.remove(entity)
            && let Ok(mut directions) = directions.get_mut(entity)
        {
            *directions = Directions::default();
        }
        if !remains.followed.contains(entity) {
            reporter.forget(entity);
        }
    }
}

pub(crate) fn follow_changes(
    If(game): If<ResMut<GameBoard>>,
    plane: Res<Plane>,
    poses: Poses,
    units: Placed<Unit>,
    viewers: Placed<Viewer>,
    obstacles: Placed<Obstacle>,
    mut reporter: Reporter,
) {
    let game = game.into_inner();
    let (board, is_full) =
        (&mut game.board, mem::take(&mut game.needs_full_scan) || plane.is_changed());
    let (plane, compass) = (*plane, Compass::new(*plane, board.terrain().grid()));
    poses.for_each_changed(&units, is_full, |entity, unit, pose| {
        if let Err(fault) = unit::place(board, entity, unit, pose, plane, &compass) {
            board.withdraw_unit(entity.to_bits());
            reporter.of_entity(entity, fault);
        }
    });
    poses.for_each_changed(&viewers, is_full, |entity, viewer, pose| {
        if let Err(fault) = game.viewers.place(board, entity, viewer, pose, plane, &compass) {
            game.viewers.remove(board, entity);
            reporter.of_entity(entity, fault);
        }
    });
    poses.for_each_changed(&obstacles, is_full, |entity, obstacle, pose| {
        if let Err(fault) = game.obstacles.place(board, entity, obstacle, pose, plane) {
            game.obstacles.remove(board, entity);
            reporter.of_entity(entity, fault);
        }
    });
    game.obstacles.cover_edits(board);
}
