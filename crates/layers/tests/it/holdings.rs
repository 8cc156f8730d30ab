//! Body count, assets, resources, occupancy and passability.

use std::time::Duration;

use defilade_grid::{Class, Tile};
use defilade_influence::{Curve, Reach, Source};
use defilade_layers::*;

use crate::world::*;

#[test]
fn deaths_add_up_by_side_and_fade() {
    let mut world = World::new(rooms());
    let bodies = world.stack[world.bodies].clone().with_spread(Curve::Linear, 2.0).unwrap();
    world.stack[world.bodies] = bodies.with_half_life(SECOND).unwrap();
    world.stack[world.bodies].record(RED, [2, 2], 8.0).unwrap();
    world.tick();
    world.stack[world.bodies].record(GREEN, [2, 2], 1.0).unwrap();
    world.stack[world.bodies].record(BLUE, [10, 2], 2.0).unwrap();
    let read = |whose: &str| world.value(&format!("bodies.red.{whose}"), [3, 2]);
    assert_eq!(["own", "allied", "friendly", "enemy"].map(read), [2.0, 0.5, 2.5, 0.0]);
    insta::assert_snapshot!(world.draw(&["bodies"]));
}

#[test]
fn fading_ignores_the_frame_rate_and_lasts_for_ever() {
    let fresh = || BodyCount::new(&rooms(), &factions()).with_half_life(SECOND).unwrap();
    let [smooth, jerky] = [4050, 1].map(|frames| {
        let mut bodies = fresh();
        bodies.record(RED, [0, 0], 1e9).unwrap();
        (0..frames).for_each(|_| bodies.advance(Duration::from_millis(40_500) / frames));
        bodies.get(Whose::Own(RED), [0, 0]).unwrap()
    });
    assert_eq!(smooth, jerky);
    assert!((f64::from(smooth) / (1e9 * 0.5_f64.powf(40.5)) - 1.0).abs() < 1e-6);

    let mut bodies = fresh();
    bodies.record(RED, [0, 0], 1e9).unwrap();
    bodies.advance(Duration::MAX);
    assert_eq!(bodies.get(Whose::Own(RED), [0, 0]), Some(0.0));
    bodies.record(RED, [0, 0], 3.0).unwrap();
    assert!((bodies.get(Whose::Own(RED), [0, 0]).unwrap() - 3.0).abs() < 1e-6);
    assert_eq!(bodies.record(RED, [0, 0], -1.0), Err(StockError::Amount(-1.0)));
    assert_eq!(bodies.with_half_life(Duration::ZERO).unwrap_err(), StockError::HalfLife);
}

#[test]
fn only_outgunned_assets_are_at_risk() {
    let (mut world, yard) = (World::new(rooms()), linear(2.0));
    let [_, farm] = [[2, 2], [10, 2]].map(|at| {
        world.unit(BLUE, at, 3.0);
        world.stack[world.assets].insert(RED, Source::new(&yard, at).with_strength(2.0)).unwrap()
    });
    world.unit(RED, [2, 2], 5.0);
    world.tick();
    assert_eq!([[2, 2], [10, 2]].map(|at| world.value("assets.red.at-risk", at)), [0.0, 6.0]);
    insta::assert_snapshot!(world.draw(&["assets.blue.enemy", "assets.red.at-risk"]));

    world.stack[world.assets].replace(farm, BLUE, Source::new(&yard, [10, 2])).unwrap();
    world.tick();
    assert_eq!(world.value("assets.red.at-risk", [10, 2]), 0.0);
    assert_eq!(world.value("assets.red.enemy", [10, 2]), 1.0);
}

#[test]
fn a_deposit_fades_as_it_is_worked_and_runs_out() {
    let mut world = World::new(rooms());
    let walk = linear(4.0).with_reach(Reach::Walking(Class::WALKING));
    let mine = world.stack[world.gold].insert(Source::new(&walk, [5, 1]).with_strength(10.0));
    let mine = mine.unwrap();
    assert_eq!(world.stack[world.gold].take(mine, 2.0), Ok(2.0));
    world.tick();
    assert_eq!([[5, 1], [4, 1], [7, 1]].map(|at| world.value("gold", at)), [8.0, 6.0, 0.0]);
    insta::assert_snapshot!(world.draw(&["gold"]));

    assert_eq!([(); 2].map(|()| world.stack[world.gold].take(mine, 50.0)), [Ok(8.0), Ok(0.0)]);
    world.tick();
    assert!(world.bits("gold").iter().all(|&bits| bits == 0));
}

#[test]
fn small_takes_from_a_large_deposit_count() {
    let (mut gold, template) = (Resources::new(&rooms()), linear(1.0));
    let mine = gold.insert(Source::new(&template, [0, 0]).with_strength(1e6)).unwrap();
    (0..1000).for_each(|_| assert_eq!(gold.take(mine, 0.01), Ok(0.01)));
    assert_eq!(gold.remaining(mine), Some(999_990.0));
    assert!(gold.set_remaining(mine, 1e9).is_err());
    assert_eq!(gold.take(mine, 999_990.0), Ok(999_990.0));
    assert_eq!(gold.remaining(mine), Some(0.0));
}

#[test]
fn occupancy_lists_and_counts_the_units_in_each_cell() {
    let mut world = World::new(rooms());
    let crowd = &mut world.stack[world.crowd];
    let first = crowd.insert(RED, [0, 0], 10).unwrap();
    for (faction, at, label) in [(BLUE, [2, 2], 11), (GREEN, [2, 1], 12), (BLUE, [9, 4], 13)] {
        crowd.insert(faction, at, label).unwrap();
    }
    crowd.move_to(first, [2, 2]).unwrap();
    let labels = |units: Vec<Occupant>| Vec::from_iter(units.iter().map(|unit| unit.label));
    assert_eq!(labels(crowd.at([2, 2]).collect()), [10, 11]);
    assert_eq!(labels(crowd.within([2, 2], 1.0).unwrap()), [12, 10, 11]);
    assert_eq!(crowd.at([0, 0]).chain(crowd.at([-1, 0])).count(), 0);
    world.tick();
    assert_eq!(["crowd", "crowd.red.enemy"].map(|name| world.value(name, [2, 2])), [2.0, 1.0]);
    insta::assert_snapshot!(world.draw(&["crowd"]));
}

#[test]
fn passability_follows_the_terrain_for_each_class() {
    let mut world = World::new(rooms());
    assert_eq!(world.value("ground.tracked.blocked", [2, 2]), 0.0);
    world.terrain.set([2, 2], Tile::OPEN.with_cost_for(Class::TRACKED, f32::INFINITY)).unwrap();
    world.tick();
    let names = ["ground", "ground.tracked.open", "ground.tracked.blocked", "ground.2.open"];
    assert_eq!(names.map(|name| world.value(name, [2, 2])), [1.0, 0.0, 1.0, 1.0]);
    insta::assert_snapshot!(world.draw(&["ground.tracked.open"]));
}
