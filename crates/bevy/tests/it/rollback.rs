//! Snapshots and reflection.

use bevy_ecs::entity::EntityHashMap;
use bevy_reflect::{FromReflect, GetPath, PartialReflect, Reflect};

use crate::game::*;

type Parts = (
    Transform,
    Option<Unit>,
    Option<Viewer>,
    Option<Obstacle>,
    Option<RouteRequest>,
    Option<Directions>,
);

fn parts(game: &mut Game, entity: Entity) -> Parts {
    let it = game.edit(entity);
    (
        *it.get().unwrap(),
        it.get().cloned(),
        it.get().cloned(),
        it.get().copied(),
        it.get().cloned(),
        it.get().cloned(),
    )
}

fn put<C: Component>(entity: &mut EntityWorldMut, component: Option<C>) {
    match component {
        Some(component) => entity.insert(component),
        None => entity.remove::<C>(),
    };
}

/// One tick of random changes, and all that can be seen after it.
fn play(game: &mut Game, entities: &[Entity], seed: u64) -> impl PartialEq + use<> {
    let mut rng = fastrand::Rng::with_seed(seed);
    game.tick();
    let layers = ["threat", "eyes.red.visible", "eyes.red.explored", "dead.red.own"];
    let seen = (layers.map(|it| values(game.board(), it)), game.walls());
    for _ in 0..3 {
        let (mut it, place) =
            (game.edit(entities[rng.usize(..entities.len())]), at(rng.i32(-1..16), rng.i32(0..16)));
        match rng.u8(..10) {
            0 => it.insert(Unit::new("wolf")),
            1 => it.insert(Unit::new("soldier").with_faction("red")),
            2 => it.insert(Viewer::new("eyes", "red", 2.0)),
            3 => it.insert(Obstacle::circle(1.0)),
            4..=6 => it.remove::<Obstacle>().insert(RouteRequest::new("go").to(place.translation)),
            7 => it.remove::<(Unit, Viewer, RouteRequest)>(),
            _ => it.insert(place),
        };
    }
    (seen, entities.iter().map(|&it| parts(game, it)).collect::<Vec<_>>())
}

#[test]
fn a_game_that_is_rolled_back_plays_out_the_same() {
    let mut game = Game::new();
    game.0.insert_resource(RouteBudget(1));
    let entities: Vec<_> = (0..12).map(|it| game.spawn(at(it, it))).collect();
    for round in 0..24 {
        let snapshot = game.board().try_clone().unwrap();
        let saved: Vec<_> = entities.iter().map(|&it| parts(&mut game, it)).collect();
        let seeds = round * 5..round * 5 + 5;
        let first: Vec<_> = seeds.clone().map(|seed| play(&mut game, &entities, seed)).collect();

        match round % 2 {
            0 => game.board_mut().restore(&snapshot).unwrap(),
            _ => _ = game.0.insert_resource(snapshot),
        }
        for (&entity, (pose, unit, viewer, obstacle, request, directions)) in
            entities.iter().zip(saved)
        {
            let it = &mut game.edit(entity);
            // Nothing is marked as changed here, so only the restored board can know to look.
            *it.get_mut::<Transform>().unwrap().bypass_change_detection() = pose;
            put(it, unit);
            put(it, viewer);
            put(it, obstacle);
            put(it, request);
            put(it, directions);
        }
        let second: Vec<_> = seeds.map(|seed| play(&mut game, &entities, seed)).collect();
        assert!(first == second, "round {round}");
    }
}

#[test]
fn a_restored_board_catches_up_with_entities_that_were_not_rolled_back() {
    let mut game = Game::new();
    let gone = game.spawn((Unit::new("wolf"), Obstacle::default(), at(1, 1)));
    game.tick();
    let snapshot = game.board().try_clone().unwrap();
    game.edit(gone).despawn();
    game.spawn((Unit::new("wolf"), Obstacle::default(), at(9, 9)));
    game.tick();
    game.board_mut().restore(&snapshot).unwrap();
    game.tick();
    assert_eq!(
        ([[1, 1], [9, 9]].map(|at| game.value("threat", at)), game.walls()),
        ([0.0, 8.0], vec![[9, 9]])
    );
}

#[test]
fn components_are_registered_and_survive_reflection() {
    fn check<C: Component + Reflect + FromReflect + PartialEq>(game: &mut Game, component: C) {
        let registry = game.0.world().resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        let reflect = registry.get_type_data::<ReflectComponent>(component.type_id()).unwrap();
        let entity = game.spawn(());
        reflect.insert(&mut game.edit(entity), &*PartialReflect::to_dynamic(&component), &registry);
        assert!(*game.get::<C>(entity) == component);
    }
    let (mut game, mut directions) = (Game::new(), Directions::default());
    (directions.points, directions.status) = ([Vec3::X, Vec3::Y].into(), RouteStatus::Partial);
    let [old, new] = [(); 2].map(|()| game.spawn(()));
    check(&mut game, Unit::new("wolf").with_faction("red").with_strength(0.5));
    check(&mut game, Viewer::new("eyes", "red", 2.0).with_cone(30.0));
    check(&mut game, Obstacle::rectangle(1.0, 2.0).with_kind(ObstacleKind::Smoke));
    check(&mut game, RouteRequest::new("go").after(old));
    check(&mut game, directions);

    let mut request = RouteRequest::new("go").after(old);
    Component::map_entities(&mut request, &mut EntityHashMap::from([(old, new)]));
    assert_eq!(request, RouteRequest::new("go").after(new));

    let wolf = game.spawn((Unit::new("wolf"), at(12, 12)));
    *game.edit(wolf).get_mut::<Unit>().unwrap().path_mut::<f32>("strength").unwrap() = 0.25;
    game.tick();
    assert_eq!(game.value("threat", [12, 12]), 2.0);
}
