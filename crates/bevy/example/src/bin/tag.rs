//! Tag: you are the wolf. The arrow keys move, Space drops a crate, and Tab hides the overlay.

use bevy::prelude::*;
use defilade_bevy::OverlayGizmos;
use defilade_bevy::defilade::grid::{Class, Revision, Topology};
use defilade_bevy::prelude::*;

const CELL: f32 = 32.0;
const WOLF_SPEED: f32 = 5.0 * CELL;
const SHEEP_SPEED: f32 = 4.0 * CELL;

#[derive(Component)]
struct Wolf;

#[derive(Component)]
struct Sheep;

/// The sprite of a cell that nobody can enter.
#[derive(Component)]
struct Block;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, DefiladePlugin::load("tag.toml").with_plane(Plane::XNegY)))
        .insert_resource(ClearColor(Color::srgb(0.06, 0.08, 0.07)))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, (prowl, flee, catch).chain().in_set(DefiladeSystems::Decide))
        .add_systems(Update, (drop_crate, toggle_overlay, show_walls, show_score))
        .run()
}

fn spawn(mut commands: Commands) {
    let body = |color, x, y| {
        (Sprite::from_color(color, Vec2::splat(0.6 * CELL)), Transform::from_xyz(x, y, 1.0))
    };
    commands.spawn(Camera2d);
    commands.spawn((
        Wolf,
        Unit::new("wolf"),
        Overlay::default().with_layer("threat"),
        body(Color::srgb(1.0, 0.2, 0.8), -368.0, 48.0),
    ));
    for number in 0..5 {
        let overlay = Overlay::default().with_route();
        commands.spawn((
            Sheep,
            Unit::new("sheep"),
            RouteRequest::new("flee"),
            if number == 0 { overlay.with_explanation("refuge") } else { overlay },
            body(
                Color::WHITE,
                16.0 + 64.0 * (number / 2) as f32,
                48.0 - 96.0 * (number % 3) as f32,
            ),
        ));
    }
}

fn prowl(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    tactics: Tactics,
    mut wolf: Single<&mut Transform, With<Wolf>>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let heading = Vec2::new(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowDown, KeyCode::ArrowUp),
    );
    let step = heading.normalize_or_zero() * WOLF_SPEED * time.delta_secs();
    let here = tactics.position_at(wolf.translation);
    // One axis at a time, so that it slides along walls. It may leave a crate that it stands on.
    for step in [Vec3::X * step.x, Vec3::Y * step.y] {
        let there = tactics.position_at(wolf.translation + step);
        if there == here
            || there.is_some_and(|at| tactics.board().terrain().is_open(at, Class::WALKING))
        {
            wolf.translation += step;
        }
    }
}

fn flee(time: Res<Time>, mut flock: Query<(&mut Transform, &mut Directions)>) {
    for (mut transform, mut directions) in &mut flock {
        let step = SHEEP_SPEED * time.delta_secs();
        transform.translation = directions.advance(transform.translation, step);
    }
}

fn catch(
    mut commands: Commands,
    wolf: Single<&Transform, With<Wolf>>,
    flock: Query<(Entity, &Transform), With<Sheep>>,
) {
    for (sheep, transform) in &flock {
        if transform.translation.distance(wolf.translation) < 0.7 * CELL {
            commands.entity(sheep).despawn();
        }
    }
}

fn drop_crate(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    wolf: Single<&Transform, With<Wolf>>,
) {
    if keys.just_pressed(KeyCode::Space) {
        commands.spawn((Obstacle::default(), **wolf));
    }
}

fn toggle_overlay(keys: Res<ButtonInput<KeyCode>>, mut gizmos: ResMut<GizmoConfigStore>) {
    if keys.just_pressed(KeyCode::Tab) {
        gizmos.config_mut::<OverlayGizmos>().0.enabled ^= true;
    }
}

/// Draws the terrain afresh when a crate or a new map has changed it.
fn show_walls(
    mut commands: Commands,
    tactics: Tactics,
    blocks: Query<Entity, With<Block>>,
    mut shown: Local<Option<Revision>>,
) {
    let terrain = tactics.board().terrain();
    if shown.replace(terrain.revision()) == Some(terrain.revision()) {
        return;
    }
    blocks.iter().for_each(|block| commands.entity(block).despawn());
    for at in terrain.grid().positions() {
        if !terrain.is_open(at, Class::WALKING) {
            let sprite = Sprite::from_color(Color::srgb(0.3, 0.3, 0.34), Vec2::splat(CELL));
            commands.spawn((Block, sprite, Transform::from_translation(tactics.center_of(at))));
        }
    }
}

fn show_score(flock: Query<(), With<Sheep>>, mut gizmos: Gizmos) {
    let text = match flock.count() {
        0 => "You have caught them all.".into(),
        left => {
            format!("{left} to catch. Arrows move, Space drops a crate, Tab hides the overlay.")
        }
    };
    gizmos.text_2d(Vec2::new(0.0, 320.0), &text, 18.0, Vec2::ZERO, Color::WHITE);
    gizmos.rect_2d(Vec2::ZERO, Vec2::new(32.0, 18.0) * CELL, Color::srgb(0.3, 0.3, 0.34));
}
