//! Route requests, their budget, and when they are asked again.

use crate::game::*;

fn go(game: &mut Game, from: [i32; 2], to: [i32; 2]) -> Entity {
    let request = RouteRequest::new("go").to(at(to[0], to[1]).translation);
    game.spawn((Unit::new("sheep"), request, at(from[0], from[1])))
}

fn status(game: &Game, entity: Entity) -> RouteStatus {
    game.get::<Directions>(entity).status
}

/// Runs a tick, and tells which of the entities were answered in it.
fn answered<const N: usize>(game: &mut Game, entities: [Entity; N]) -> [bool; N] {
    entities.iter().for_each(|&it| game.edit(it).get_mut::<Directions>().unwrap().cost = -1.0);
    game.tick();
    entities.map(|entity| game.get::<Directions>(entity).cost != -1.0)
}

fn walk(mut walkers: Query<(&mut Transform, &mut Directions)>) {
    for (mut transform, mut directions) in &mut walkers {
        transform.translation = directions.advance(transform.translation, 0.2);
    }
}

#[test]
fn directions_are_the_boards_route_at_the_entitys_height() {
    let mut game = Game::on(Grid::squares(16, 16).unwrap(), Plane::XZ);
    game.spawn((Unit::new("wolf"), Transform::from_xyz(7.5, 0.0, 2.5)));
    let request = RouteRequest::new("go").to(Vec3::new(14.2, 0.0, 2.9));
    let entity = game.spawn((request, Transform::from_xyz(1.1, 3.0, 2.1)));
    game.tick();
    let answer = game.board().ask("go", Asker::at([1, 2]).with_target([14, 2])).unwrap();
    let (route, directions) = (answer.route().unwrap(), game.get::<Directions>(entity));
    let points =
        route.positions()[1..].iter().map(|&[x, z]| Vec3::new(x as f32 + 0.5, 3.0, z as f32 + 0.5));
    assert!(route.length() > 14.0 && directions.points.iter().copied().eq(points));
    assert_eq!((directions.status, directions.cost), (RouteStatus::Found, route.cost()));
}

#[test]
fn a_route_is_asked_again_only_when_it_is_stale() {
    let mut game = Game::new();
    let (wolf, shepherd) = (game.spawn((Unit::new("wolf"), at(8, 12))), game.spawn(at(12, 1)));
    let sheep = game.spawn((Unit::new("sheep"), RouteRequest::new("go").after(shepherd), at(1, 1)));
    assert_eq!(answered(&mut game, [sheep]), [true]);
    type Change<'a> = &'a dyn Fn(&mut Game);
    let changes: [(&str, Change, bool); 11] = [
        ("nothing", &|_| {}, false),
        ("a step along it", &|game| _ = game.edit(sheep).insert(at(4, 1)), false),
        ("a jump back", &|game| _ = game.edit(sheep).insert(at(1, 1)), true),
        ("a push aside", &|game| _ = game.edit(sheep).insert(at(1, 3)), true),
        (
            "the same request",
            &|game| _ = game.edit(sheep).insert(RouteRequest::new("go").after(shepherd)),
            false,
        ),
        (
            "the goal shifts",
            &|game| _ = game.edit(shepherd).insert(Transform::from_xyz(12.1, 1.1, 0.0)),
            false,
        ),
        ("the goal leaves its cell", &|game| _ = game.edit(shepherd).insert(at(13, 1)), true),
        ("the danger moves", &|game| _ = game.edit(wolf).insert(at(8, 11)), true),
        (
            "smoke",
            &|game| _ = game.spawn((Obstacle::default().with_kind(ObstacleKind::Smoke), at(6, 1))),
            false,
        ),
        ("a wall", &|game| _ = game.spawn((Obstacle::default(), at(6, 1))), true),
        ("another kind", &|game| _ = game.edit(sheep).insert(Unit::new("bird")), true),
    ];
    for (name, change, is_stale) in changes {
        change(&mut game);
        assert_eq!(answered(&mut game, [sheep]), [is_stale], "{name}");
        assert_eq!(answered(&mut game, [sheep]), [false], "after {name}");
    }
    game.edit(shepherd).despawn();
    game.tick();
    assert_eq!((status(&game, sheep), game.problems()), (RouteStatus::Invalid, vec![]));
}

#[test]
fn the_budget_is_kept_and_nobody_starves() {
    let mut game = Game::new();
    game.0.insert_resource(RouteBudget(2));
    let wolf = game.spawn((Unit::new("wolf"), at(0, 15)));
    let flock: [_; 7] = std::array::from_fn(|row| go(&mut game, [0, row as i32], [15, 0]));
    for done in [2, 4, 6, 7] {
        game.tick();
        assert_eq!(
            flock.iter().filter(|&&it| status(&game, it) == RouteStatus::Found).count(),
            done
        );
    }
    // Three change their minds in every tick, and the danger keeps the others' routes stale.
    let mut turns = [0; 7];
    for tick in 0..30 {
        game.edit(wolf).insert(at(1 + tick % 2, 15));
        for &fickle in &flock[..3] {
            game.edit(fickle).insert(RouteRequest::new("go").to(at(15, tick % 9).translation));
        }
        let now = answered(&mut game, flock);
        assert_eq!(now.iter().filter(|&&it| it).count(), 2);
        turns.iter_mut().zip(now).for_each(|(turns, it)| *turns += usize::from(it));
    }
    assert!(turns.iter().all(|&it| it >= 5), "{turns:?}");
}

#[test]
fn a_request_that_is_removed_is_not_answered_and_its_directions_are_emptied() {
    let mut game = Game::new();
    game.0.insert_resource(RouteBudget(1));
    let flock = [0, 1, 2].map(|row| go(&mut game, [0, row], [9, 9]));
    game.tick();
    let (found, waiting): (Vec<_>, Vec<_>) =
        flock.iter().partition(|&&it| status(&game, it) == RouteStatus::Found);
    game.edit(found[0]).remove::<RouteRequest>();
    game.edit(waiting[1]).despawn();
    game.tick();
    assert_eq!(game.get::<Directions>(found[0]), &Directions::default());
    assert_eq!(status(&game, waiting[0]), RouteStatus::Found);
}

#[test]
fn each_failure_is_named_and_a_way_that_opens_is_taken() {
    let mut game = Game::new();
    let gate = game.spawn((Obstacle::rectangle(1.0, 40.0), at(8, 8)));
    let partial = game.spawn((RouteRequest::new("try").to(at(15, 0).translation), at(0, 0)));
    let askers = [
        go(&mut game, [8, 0], [0, 0]),
        go(&mut game, [0, 0], [8, 0]),
        go(&mut game, [0, 0], [15, 0]),
        partial,
    ];
    game.tick();
    let expected = [
        RouteStatus::StartBlocked,
        RouteStatus::GoalBlocked,
        RouteStatus::Unreachable,
        RouteStatus::Partial,
    ];
    assert_eq!(askers.map(|it| status(&game, it)), expected);
    assert_eq!(answered(&mut game, askers), [false; 4]);
    game.edit(gate).despawn();
    game.tick();
    assert_eq!(askers.map(|it| status(&game, it)), [RouteStatus::Found; 4]);
}

#[test]
fn a_walker_arrives_clear_of_walls_though_its_route_is_stale_in_every_tick() {
    for question in ["go", "glide"] {
        let (mut game, goal) = (Game::new(), at(14, 3).translation);
        game.0.add_systems(FixedUpdate, walk.in_set(DefiladeSystems::Decide));
        game.spawn((Obstacle::rectangle(1.0, 15.0), at(7, 0)));
        let wolf = game.spawn(Unit::new("wolf"));
        let request = RouteRequest::new(question).to(goal);
        let sheep = game.spawn((Unit::new("sheep"), request, Transform::from_xyz(1.9, 1.1, 0.0)));
        for tick in 0..160 {
            game.edit(wolf).insert(at(tick % 2, 15));
            game.tick();
            assert_eq!(status(&game, sheep), RouteStatus::Found, "{question}, tick {tick}");
        }
        assert_eq!(game.get::<Transform>(sheep).translation, goal, "{question}");
        assert!(game.get::<Directions>(sheep).has_arrived());
    }
}

#[test]
fn advancing_goes_the_distance_round_corners_and_stops_at_the_end() {
    let mut directions = Directions::default();
    directions.points = [Vec3::X, Vec3::new(1.0, 2.0, 0.0)].into();
    assert_eq!(directions.advance(Vec3::ZERO, f32::NAN), Vec3::ZERO);
    assert_eq!(directions.advance(Vec3::ZERO, 1.5), Vec3::new(1.0, 0.5, 0.0));
    assert_eq!(directions.advance(Vec3::new(1.0, 0.5, 0.0), 9.0), Vec3::new(1.0, 2.0, 0.0));
    assert!(directions.points.is_empty());
}
