use bevy::prelude::*;
use defilade_bevy::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, DefiladePlugin::load("retreat.toml")))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, walk.in_set(DefiladeSystems::Decide))
        .run();
}

fn spawn(mut commands: Commands) {
    let square = |color| Sprite::from_color(color, Vec2::splat(24.0));
    let at = |x| Transform::from_xyz(x, 20.0, 0.0);
    let retreat = RouteRequest::new("retreat");
    commands.spawn((Unit::new("turret"), at(-180.0), square(Color::BLACK)));
    commands.spawn((Unit::new("scout"), at(-60.0), square(Color::WHITE), retreat));
    commands.spawn(Camera2d);
}

fn walk(time: Res<Time>, mut walkers: Query<(&mut Transform, &mut Directions)>) {
    for (mut transform, mut directions) in &mut walkers {
        let step = 120.0 * time.delta_secs();
        transform.translation = directions.advance(transform.translation, step);
    }
}
