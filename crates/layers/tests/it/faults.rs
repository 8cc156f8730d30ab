//! Faults that other libraries have shipped.

use defilade_grid::{Class, MixRevision, Tile, Topology};
use defilade_influence::Source;
use defilade_layers::*;

use crate::world::*;

#[test]
fn sight_stays_after_a_unit_dies() {
    let mut world = World::new(rooms());
    let viewers = [world.viewer(RED, [4, 1], 9.0), world.viewer(RED, [5, 2], 9.0)];
    world.tick();
    let mut ever_seen = world.bits("sight.red.visible");
    for (at, tile) in [([6, 1], Tile::OPEN), ([3, 1], Tile::WALL)] {
        world.terrain.set(at, tile).unwrap();
        world.tick();
        ever_seen.iter_mut().zip(world.bits("sight.red.visible")).for_each(|(a, b)| *a |= b);
    }
    // This wall changes in the same update as the viewers go.
    world.terrain.set([6, 1], Tile::WALL).unwrap();
    viewers.into_iter().for_each(|id| world.stack[world.sight].remove(id).unwrap());
    world.tick();
    let sight = &world.stack[world.sight];
    assert!(world.terrain.grid().positions().iter().all(|&at| !sight.is_visible(RED, at)));
    assert_eq!(sight.knowledge(RED, [8, 1]), Some(Knowledge::Explored));
    assert_eq!(world.bits("sight.red.explored"), ever_seen);
}

#[test]
fn planning_leaks_the_hidden() {
    const READ: [&str; 6] =
        ["fog", "fog.balance", "fog.vulnerability", "fog.blue.own", "fog.own", "sight.red.visible"];
    let play = |has_lurker: bool| {
        let mut world = World::with(rooms(), true, |fog| fog.with_dead_reckoning(SECOND));
        let template = linear(30.0);
        let lurker = Unit::new(BLUE, Source::new(&template, [12, 0]).with_strength(2e6));
        let lurker = lurker.with_class(Class::FLYING);
        let lurker = has_lurker.then(|| world.stack[world.combat].insert(lurker).unwrap());
        let (seen, _) = (world.unit(BLUE, [3, 2], 5.0), world.unit(RED, [1, 1], 5.0));
        world.viewer(RED, [1, 1], 20.0);
        let revisions = |world: &World| -> [MixRevision; 6] {
            READ.map(|name| world.stack.view(world.named(name)).unwrap().revision())
        };
        let turn = |turn: i32| {
            let (before, combat) = (revisions(&world), &mut world.stack[world.combat]);
            combat.move_to(seen, [3, 2 - turn / 3]).unwrap();
            match lurker {
                Some(id) if turn < 4 => combat.move_to(id, [12 - turn, 0]).unwrap(),
                Some(id) if turn == 4 => combat.remove(id).unwrap(),
                _ => {}
            }
            world.tick();
            let mixes = READ.map(|name| world.stack.view(world.named(name)).unwrap());
            let changes = mixes.iter().zip(&before).map(|(mix, before)| {
                (mix.views().len(), mix.changes_since(before).map(Vec::from_iter))
            });
            let contacts = world.stack[world.fog].contacts().map(|it| (it.at, it.age, it.in_sight));
            let known = (READ.map(|name| world.bits(name)), Vec::from_iter(changes));
            ((known, Vec::from_iter(contacts)), world.bits("combat.red.enemy"))
        };
        (0..6).map(turn).unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let ((known, truth), (other_known, other_truth)) = (play(false), play(true));
    assert_ne!(truth, other_truth);
    assert_eq!(known, other_known);
}
