//! Units and viewers follow their entities.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use bevy_ecs::entity_disabling::Disabled;
use bevy_transform::TransformPlugin;
use defilade::grid::{Layout, Stagger};

use crate::game::*;

/// The reference is a new board that is given each unit where Bevy's own propagation puts it.
#[test]
fn after_any_changes_the_layers_are_those_of_a_new_board() {
    let grid = || Grid::squares(16, 16).unwrap();
    let (mut game, mut rng) = (Game::new(), fastrand::Rng::with_seed(1));
    game.0.add_plugins((TaskPoolPlugin::default(), TransformPlugin));
    let mut entities: Vec<_> = (0..12).map(|_| game.spawn(at(0, 0))).collect();
    let mut most_on_board = 0;
    for round in 0..300 {
        for _ in 0..3 {
            let index = rng.usize(..entities.len());
            let (entity, parent) = (entities[index], entities[rng.usize(..=index)]);
            let mut edit = game.edit(entity);
            match rng.u8(..10) {
                0..=2 => _ = edit.insert(at(rng.i32(-2..9), rng.i32(-2..9))),
                3 | 4 => _ = edit.insert(Unit::new("wolf").with_strength(rng.u8(1..4).into())),
                5 => _ = edit.remove::<Unit>(),
                6 if parent != entity => _ = edit.insert(ChildOf(parent)),
                7 => _ = edit.remove::<ChildOf>(),
                8 => _ = edit.remove::<Unit>().insert(Unit::new("wolf")),
                _ => {
                    edit.detach_all_children();
                    edit.despawn();
                    entities[index] = game.spawn(at(1, 1));
                }
            }
        }
        // Frames with no fixed tick, in which Bevy forgets its removed components.
        (0..rng.u8(..4)).for_each(|_| game.0.update());
        game.tick();

        game.0.update();
        let mut expected = board(grid());
        let world = game.0.world_mut();
        for (entity, unit, pose) in world.query::<(Entity, &Unit, &GlobalTransform)>().iter(world) {
            let placed = defilade_scenario::Unit::at_point(
                entity.to_bits(),
                "wolf",
                pose.translation().xy().into(),
            );
            _ = expected.set_unit(placed.with_strength(unit.strength));
        }
        expected.update(Duration::ZERO).unwrap();
        most_on_board = most_on_board.max(expected.units().len());
        assert_eq!(values(game.board(), "threat"), values(&expected, "threat"), "round {round}");
    }
    assert!(most_on_board > 6);
}

#[test]
fn a_child_turns_and_scales_with_its_parents_in_the_same_tick() {
    let mut game = Game::new();
    let tank = game.spawn(at(8, 8));
    let turret = game.spawn((ChildOf(tank), Transform::from_scale(Vec3::splat(2.0))));
    let gun = game.spawn((ChildOf(turret), Unit::new("lamp"), Transform::from_xyz(1.0, 0.0, 0.0)));
    game.tick();
    assert_eq!(game.board().position(gun.to_bits()), Some([10, 8]));
    game.edit(tank).get_mut::<Transform>().unwrap().rotate_z(FRAC_PI_2);
    game.tick();
    assert_eq!(game.board().position(gun.to_bits()), Some([8, 10]));
    assert_eq!([[8, 13], [11, 10]].map(|at| game.value("threat", at)), [1.0, 0.0]);
}

#[test]
fn a_cone_points_where_its_entity_does_in_each_plane_and_layout() {
    let squares = || Grid::squares(16, 16).unwrap();
    let diamonds = Layout::new([0.0, 0.0], [4.0, 1.0], [-4.0, 1.0]).unwrap();
    let grids = [
        squares(),
        squares().with_layout(diamonds),
        Grid::hexes(16, 16, Stagger::OddR).unwrap().with_cell_size(10.0).unwrap(),
        Grid::hexes(16, 16, Stagger::EvenQ).unwrap(),
    ];
    for (grid, plane) in
        grids.iter().flat_map(|it| [Plane::XY, Plane::XNegY, Plane::XZ].map(|plane| (it, plane)))
    {
        for target in [[10, 10], [6, 9], [8, 5]] {
            let [from, to] = [[8, 8], target].map(|at| match (grid.center_of(at), plane) {
                ([x, y], Plane::XY) => Vec3::new(x, y, 7.0),
                ([x, y], Plane::XNegY) => Vec3::new(x, -y, 7.0),
                ([x, y], _) => Vec3::new(x, 7.0, y),
            });
            let pose = Transform::from_translation(from);
            let pose = match plane {
                Plane::XZ => pose.looking_at(to, Vec3::Y),
                _ => pose.with_rotation(Quat::from_rotation_z((to - from).xy().to_angle())),
            };
            let mut game = Game::on(grid.clone(), plane);
            game.spawn((Unit::new("lamp"), Viewer::new("eyes", "red", 5.0).with_cone(1.0), pose));
            game.tick();
            for layer in ["threat", "eyes.red.visible"] {
                let ahead_and_aside = [target, [10, 7]].map(|at| game.value(layer, at));
                assert_eq!(ahead_and_aside, [1.0, 0.0], "{layer} {plane:?} {target:?} {grid:?}");
            }
        }
    }
}

#[test]
fn an_entity_at_rest_is_not_given_to_the_board() {
    let mut game = Game::new();
    let level = game.spawn(Transform::default());
    let resting = [
        game.spawn((Unit::new("wolf"), at(3, 3))),
        game.spawn((Unit::new("wolf"), at(3, 3), ChildOf(level))),
    ];
    let moving = game.spawn((Unit::new("wolf"), at(9, 9)));
    game.tick();
    for entity in resting {
        *game.edit(entity).get_mut::<Transform>().unwrap().bypass_change_detection() = at(5, 5);
    }
    game.edit(moving).insert(at(10, 9));
    game.tick();
    assert_eq!(resting.map(|it| game.board().position(it.to_bits())), [Some([3, 3]); 2]);
    assert_eq!(game.board().position(moving.to_bits()), Some([10, 9]));
}

#[test]
fn only_a_despawn_or_a_removal_counts_as_a_death() {
    let soldier = || Unit::new("soldier").with_faction("red");
    type Change = fn(EntityWorldMut);
    let changes: [(Change, bool, usize); 6] = [
        (|it| it.despawn(), true, 0),
        (|mut it| _ = it.remove::<Unit>(), true, 0),
        (|mut it| _ = it.remove::<Transform>(), true, 0),
        (|mut it| _ = it.insert(Disabled), false, 0),
        (|mut it| _ = it.insert(at(-5, 0)), false, 0),
        (|mut it| _ = it.take::<Unit>().map(|unit| it.insert(unit).id()), false, 1),
    ];
    for (index, (change, is_death, left)) in changes.into_iter().enumerate() {
        let mut game = Game::new();
        let entity = game.spawn((soldier(), at(4, 4)));
        game.tick();
        change(game.edit(entity));
        game.tick();
        let outcome = (game.value("dead.red.own", [4, 4]) > 0.0, game.board().units().len());
        assert_eq!(outcome, (is_death, left), "change {index}");
    }
}

#[test]
fn a_disabled_entity_leaves_the_board_until_it_is_enabled() {
    let mut game = Game::new();
    let parts = (Unit::new("wolf"), Viewer::new("eyes", "red", 2.0), Obstacle::default());
    let entity = game.spawn((parts, at(4, 4)));
    let look = |game: &mut Game| {
        game.tick();
        (game.value("threat", [4, 4]), game.value("eyes.red.visible", [4, 4]), game.walls().len())
    };
    assert_eq!(look(&mut game), (8.0, 1.0, 1));
    game.edit(entity).insert(Disabled);
    assert_eq!(look(&mut game), (0.0, 0.0, 0));
    game.edit(entity).remove::<Disabled>();
    assert_eq!(look(&mut game), (8.0, 1.0, 1));
}

#[test]
fn a_viewer_follows_its_place_radius_and_faction() {
    let mut game = Game::new();
    let flare = game.spawn((Viewer::new("eyes", "red", 2.0), at(2, 2)));
    let seen = |game: &mut Game, side: &str| {
        game.tick();
        [[2, 4], [9, 4], [9, 7]].map(|at| game.value(&format!("eyes.{side}.visible"), at))
    };
    assert_eq!(seen(&mut game, "red"), [1.0, 0.0, 0.0]);
    game.edit(flare).insert(at(9, 2));
    assert_eq!(seen(&mut game, "red"), [0.0, 1.0, 0.0]);
    game.edit(flare).insert(Viewer::new("eyes", "blue", 5.0));
    assert_eq!([seen(&mut game, "red"), seen(&mut game, "blue")], [[0.0; 3], [0.0, 1.0, 1.0]]);
    game.edit(flare).remove::<Viewer>();
    assert_eq!(seen(&mut game, "blue"), [0.0; 3]);
}

#[test]
fn a_bad_transform_is_reported_once_and_the_entity_comes_back() {
    let bad = [
        (at(16, 3), "[16.5, 3.5, 0] is off the map"),
        (Transform::from_xyz(f32::MAX, 0.0, 0.0), "is off the map"),
        (Transform::from_xyz(f32::NAN, 1.0, 0.0), "its transform is not finite"),
        (Transform::from_xyz(1.0, 1.0, f32::INFINITY), "its transform is not finite"),
        (at(1, 1).with_rotation(Quat::NAN), "its transform is not finite"),
        (at(1, 1).with_scale(Vec3::NAN), "its transform is not finite"),
    ];
    for (pose, message) in bad {
        let mut game = Game::new();
        let parts = (Unit::new("wolf"), Viewer::new("eyes", "red", 2.0), Obstacle::circle(0.2));
        let entity = game.spawn((parts, RouteRequest::new("flee")));
        game.spawn((Unit::new("sheep"), at(9, 9)));
        for (pose, count) in [(pose, 0), (pose, 0), (at(2, 2), 1), (pose, 0)] {
            game.edit(entity).insert(pose);
            game.tick();
            assert_eq!((game.board().units().len() - 1, game.walls().len()), (count, count));
            assert_eq!(game.value("eyes.red.visible", [2, 2]), count as f32);
        }
        let problems = game.problems();
        assert!(
            matches!(&problems[..], [(Some(it), text)] if *it == entity && text.ends_with(message)),
            "{problems:?}"
        );
    }
}

#[test]
fn a_bad_component_is_reported_once_with_its_cause() {
    let mut game = Game::new();
    let expected = [
        (game.spawn(Unit::new("wolff")), "unknown kind `wolff`; did you mean `wolf`?"),
        (game.spawn(Unit::new("soldier")), "a `soldier` needs a faction"),
        (
            game.spawn(Unit::new("wolf").with_strength(f32::NAN)),
            "its strength, facing and velocity must be finite",
        ),
        (game.spawn(Viewer::new("threat", "red", 2.0)), "no visibility layer is named \"threat\""),
        (game.spawn(Viewer::new("eyes", "rod", 2.0)), "unknown faction `rod`"),
        (game.spawn(Viewer::new("eyes", "red", f32::NAN)), ""),
        (game.spawn(Obstacle::circle(-1.0)), "its size must be finite, and not negative"),
        (game.spawn(RouteRequest::new("og")), "unknown question `og`"),
        (game.spawn(RouteRequest::new("refuge")), "the answer to \"refuge\" is not a route"),
        (
            game.spawn(RouteRequest::new("go").to(Vec3::NAN)),
            "its goal [NaN, NaN, NaN] is off the map",
        ),
    ];
    for column in 0..3 {
        expected.iter().for_each(|&(entity, _)| _ = game.edit(entity).insert(at(column, 1)));
        game.tick();
    }
    let problems = game.problems();
    assert_eq!(problems.len(), expected.len(), "{problems:?}");
    for (entity, start) in expected {
        let is_it = |(it, text): &(_, String)| *it == Some(entity) && text.starts_with(start);
        assert!(problems.iter().any(is_it), "{start}: {problems:?}");
    }
}

#[test]
fn the_plugin_can_run_in_another_schedule() {
    let mut app = App::new();
    app.add_plugins(DefiladePlugin::default().in_schedule(Update));
    app.world_mut().spawn((Unit::new("wolf"), at(1, 1)));
    app.update();
    app.insert_resource(GameBoard::new(board(Grid::squares(4, 4).unwrap())));
    app.update();
    assert_eq!(Game(app).value("threat", [1, 1]), 8.0);
}
