//! Obstacles change the terrain, and give it back.

use std::f32::consts::FRAC_PI_2;

use defilade::grid::{Cover, Opacity, Stagger, Wrap};

use crate::game::*;

/// The reference tests every cell of the map in the entity's own space.
#[test]
fn the_walls_are_the_cells_whose_centres_lie_in_some_shape() {
    let mut rng = fastrand::Rng::with_seed(2);
    let grids = [Grid::squares(16, 16).unwrap(), Grid::hexes(16, 16, Stagger::OddQ).unwrap()];
    for (grid, plane) in
        grids.iter().flat_map(|it| [Plane::XY, Plane::XNegY, Plane::XZ].map(|plane| (it, plane)))
    {
        let (mut game, up) = (Game::on(grid.clone(), plane), plane.to_world([0.0; 2], 1.0));
        let (circle, slab) =
            (game.spawn(Obstacle::circle(1.5)), game.spawn(Obstacle::rectangle(7.0, 2.0)));
        for _ in 0..30 {
            let [round, long] = [circle, slab].map(|entity| {
                let pose = Transform {
                    translation: plane.to_world([rng.f32() * 13.0, rng.f32() * 15.0], 0.0),
                    rotation: Quat::from_axis_angle(up, rng.f32() * 7.0),
                    scale: Vec3::new(1.0 + rng.f32(), 1.0 + rng.f32(), 1.0 + rng.f32()),
                };
                game.edit(entity).insert(pose);
                pose.compute_affine().inverse()
            });
            game.tick();
            let mut expected = grid.positions();
            expected.retain(|&at| {
                let center = plane.to_world(grid.center_of(at), 0.0);
                let [x, y] = plane.to_board(long.transform_point3(center));
                round.transform_point3(center).length() < 1.5 || (x.abs() < 3.5 && y.abs() < 1.0)
            });
            assert_eq!(game.walls(), expected);
        }
    }
}

#[test]
fn small_aligned_wrapped_and_huge_shapes() {
    let walls = |obstacle, pose, wrap| {
        let mut game = Game::on(Grid::squares(16, 16).unwrap().with_wrap(wrap).unwrap(), Plane::XY);
        let entity = game.spawn((obstacle, pose));
        game.tick();
        let walls = game.walls();
        game.edit(entity).despawn();
        game.tick();
        assert_eq!((game.walls(), game.problems()), (vec![], vec![]));
        walls
    };
    let (off_center, turned) =
        (Transform::from_xyz(3.1, 4.1, 0.0), Quat::from_rotation_z(FRAC_PI_2));
    assert_eq!(walls(Obstacle::circle(0.1), off_center, Wrap::None), [[3, 4]]);
    assert_eq!(walls(Obstacle::circle(5.0), at(3, 4).with_scale(Vec3::ZERO), Wrap::None), [[3, 4]]);
    assert_eq!(walls(Obstacle::rectangle(2.0, 1.0), at(3, 4), Wrap::None), [[2, 4], [3, 4]]);
    assert_eq!(
        walls(Obstacle::rectangle(3.0, 1.0), at(3, 0).with_rotation(turned), Wrap::None),
        [[3, 0], [3, 1]]
    );
    assert_eq!(walls(Obstacle::rectangle(3.0, 1.0), at(-1, 4), Wrap::None), [[0, 4]]);
    assert_eq!(walls(Obstacle::rectangle(3.0, 1.0), at(0, 4), Wrap::X), [[0, 4], [1, 4], [15, 4]]);
    for radius in [100.0, 1e15, 1e30] {
        assert_eq!(walls(Obstacle::circle(radius), at(3, 4), Wrap::Both).len(), 256);
    }
}

#[test]
fn kinds_combine_and_the_ground_comes_back_with_the_games_edits() {
    let (mut game, cell) = (Game::new(), [4, 4]);
    let (mud, road) = (Tile::OPEN.with_cost(3.0).with_height(2), Tile::OPEN.with_cost(0.5));
    game.board_mut().terrain_mut().set(cell, mud).unwrap();
    let [wall, sandbags, smoke] = [ObstacleKind::Wall, ObstacleKind::LowWall, ObstacleKind::Smoke]
        .map(|kind| game.spawn((Obstacle::default().with_kind(kind), at(4, 4))));
    let tile = |game: &mut Game| {
        game.tick();
        game.board().terrain().get(cell).unwrap()
    };
    assert_eq!(tile(&mut game), Tile::WALL.with_height(2));

    game.edit(wall).despawn();
    let both = tile(&mut game);
    assert_eq!([Class::WALKING, Class::FLYING].map(|it| both.cost(it)), [f32::INFINITY, 3.0]);
    assert_eq!((both.opacity(), both.cover()), (Opacity::OPAQUE, Cover::Half));

    game.edit(sandbags).remove::<Obstacle>();
    assert_eq!(tile(&mut game), mud.with_opacity(Opacity::OPAQUE));
    game.board_mut().terrain_mut().set(cell, road).unwrap();
    assert_eq!(tile(&mut game), road.with_opacity(Opacity::OPAQUE));
    game.edit(smoke).insert(at(9, 9));
    assert_eq!(tile(&mut game), road);
}

#[test]
fn a_move_edits_only_the_cells_that_change() {
    let mut game = Game::new();
    let slab = game.spawn((Obstacle::rectangle(5.0, 1.0), at(4, 4)));
    game.tick();
    for (x, edits) in [(4.6, 0), (5.5, 2)] {
        let before = game.board().terrain().revision();
        game.edit(slab).insert(Transform::from_xyz(x, 4.5, 0.0));
        game.tick();
        assert_eq!(game.board().terrain().edits_since(before).unwrap().len(), edits);
    }
}
