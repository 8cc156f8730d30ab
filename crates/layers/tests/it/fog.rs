use defilade_grid::{Grid, Terrain, Tile};
use defilade_layers::*;

use crate::world::*;

/// Red has seen a blue unit at [9, 1], and no longer sees it.
fn glimpsed(options: impl Fn(Fog) -> Fog) -> (World, UnitId) {
    let mut world = World::with(rooms(), false, options);
    let (enemy, scout) = (world.unit(BLUE, [9, 1], 4.0), world.viewer(RED, [8, 1], 2.0));
    world.tick();
    world.stack[world.sight].remove(scout).unwrap();
    (world, enemy)
}

#[test]
fn an_enemy_stays_where_it_was_last_seen_until_the_place_is_seen_empty() {
    let (mut world, enemy) = glimpsed(|fog| fog);
    world.stack[world.combat].move_to(enemy, [1, 1]).unwrap();
    world.stack[world.combat].set_strength(enemy, 9.0).unwrap();
    world.tick();
    let contact = world.stack[world.fog].contact(enemy).unwrap();
    assert_eq!((contact.at, contact.in_sight, contact.age), ([9, 1], false, SECOND));
    assert_eq!([[9, 1], [1, 1]].map(|at| world.value("fog", at)), [4.0, 0.0]);
    insta::assert_snapshot!(world.draw(&["combat.red.enemy", "fog.enemy"]));

    world.viewer(RED, [9, 1], 0.0);
    world.tick();
    assert_eq!((world.believed(enemy), world.value("fog", [9, 1])), (None, 0.0));
}

#[test]
fn an_enemy_seen_elsewhere_is_not_counted_twice() {
    let (mut world, enemy) = glimpsed(|fog| fog);
    world.stack[world.combat].move_to(enemy, [1, 1]).unwrap();
    world.viewer(RED, [1, 2], 2.0);
    world.tick();
    assert_eq!(world.bits("fog.enemy"), world.bits("combat.red.enemy"));
}

#[test]
fn an_unseen_death_is_not_known_and_memory_runs_out() {
    let (mut world, enemy) = glimpsed(|fog| fog.with_memory(2 * SECOND));
    world.stack[world.combat].remove(enemy).unwrap();
    let beliefs = [(); 3].map(|()| (world.tick(), world.believed(enemy)).1);
    assert_eq!(beliefs, [Some([9, 1]), Some([9, 1]), None]);
}

#[test]
fn a_side_knows_its_own_and_those_that_share_sight() {
    for shared in [false, true] {
        let mut world = World::with(rooms(), shared, |fog| fog);
        let [own, ally] = [RED, GREEN].map(|faction| world.unit(faction, [1, 1], 1.0));
        world.tick();
        assert_eq!([own, ally].map(|id| world.believed(id).is_some()), [true, shared]);
        world.stack[world.combat].remove(own).unwrap();
        world.tick();
        assert_eq!(world.believed(own), None);
    }
}

/// Red's beliefs, second by second, about a runner that leaves a sentry's sight toward a wall.
fn beliefs_about_runner(options: impl Fn(Fog) -> Fog) -> [Option<i32>; 6] {
    let mut terrain = Terrain::new(Grid::squares(16, 1).unwrap());
    terrain.set([10, 0], Tile::WALL).unwrap();
    let mut world = World::with(terrain, false, options);
    let (runner, _) = (world.unit(BLUE, [3, 0], 1.0), world.viewer(RED, [0, 0], 3.0));
    world.stack[world.combat].set_velocity(runner, [2.0, 0.0]).unwrap();
    world.tick();
    world.stack[world.combat].move_to(runner, [4, 0]).unwrap();
    world.stack[world.combat].set_velocity(runner, [0.0, 0.0]).unwrap();
    [(); 6].map(|()| (world.tick(), world.believed(runner).map(|[column, _]| column)).1)
}

#[test]
fn dead_reckoning_follows_the_last_seen_velocity_to_a_wall_or_the_horizon() {
    let reckon = |seconds| beliefs_about_runner(|fog| fog.with_dead_reckoning(seconds * SECOND));
    assert_eq!(reckon(60), [5, 7, 9, 9, 9, 9].map(Some));
    assert_eq!(reckon(2), [5, 7, 7, 7, 7, 7].map(Some));
    let glance = beliefs_about_runner(|fog| fog.with_dead_reckoning(SECOND / 100));
    assert_eq!(glance, [Some(4); 6]);
}

#[test]
fn grace_keeps_a_unit_that_steps_out_of_sight() {
    assert_eq!(beliefs_about_runner(|fog| fog), [None; 6]);
    let kept = beliefs_about_runner(|fog| fog.with_grace(3 * SECOND));
    assert_eq!(kept, [Some(3), Some(3), None, None, None, None]);
}

#[test]
fn fog_needs_its_layers_before_it() {
    let world = World::new(rooms());
    let mut stack = defilade_influence::Stack::new(&world.terrain);
    let made = Fog::new(&stack, RED, world.combat, world.sight);
    assert_eq!(made.unwrap_err(), StockError::MissingLayer);
    stack.add("fog", world.stack[world.fog].clone()).unwrap();
    assert!(stack.update(&world.terrain, SECOND).unwrap_err().to_string().contains("before it"));
}
