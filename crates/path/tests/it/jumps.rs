//! Jump point search, on maps that are large and open enough to be jumped over.

use defilade_grid::{Class, Grid, Kind, Mix, Stagger, Terrain, Tile, Wrap};
use defilade_path::{Atlas, Mover, Progress, Request, Router};
use defilade_testkit::config;
use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;

use crate::bodies::{assert_clears, body, walled};
use crate::plain::{Plain, is_close};
use crate::routes::price;
use crate::shapes::Shapes;
use crate::worlds::Change;

fn anywhere(grid: &Grid, random: &mut Rng) -> [i32; 2] {
    [grid.width(), grid.height()].map(|side| random.i32(0..side as i32))
}

/// Builds or clears a small rectangle.
fn edit(terrain: &mut Terrain, open: Tile, random: &mut Rng) {
    let ([left, top], reach) = (anywhere(terrain.grid(), random), random.i32(1..9));
    let tile = if random.u8(..4) == 0 { open } else { Tile::WALL };
    let (width, height) = (random.i32(1..=reach), random.i32(1..=reach));
    for number in 0..width * height {
        // The part that is off the map is refused.
        terrain.set([left + number % width, top + number / width], tile).ok();
    }
}

/// Adds a cell of another cost, a toll, a barrier, a thin wall or a portal.
fn make_irregular(terrain: &mut Terrain, random: &mut Rng) {
    let (at, other) = (random.usize(..99_999), random.usize(..99_999));
    let change = match random.u8(..6) {
        0 => Change::Tile(at, Tile::OPEN.with_cost([0.05, 0.9, 1.2, 7.0][other % 4])),
        1 => Change::Toll(at, other, [0.3, f32::INFINITY][other % 2]),
        2 | 3 => Change::ThinWall(at, other % 4, defilade_grid::ThinWall::SOLID),
        _ => Change::Portal(at, other, [0.5, 9.0][other % 2]),
    };
    change.apply(terrain);
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn jumps_find_the_cheapest_route_under_edits(
        kind in select(&[Kind::Square4, Kind::Square8][..]),
        [width, height] in select(&[[12, 12], [24, 24], [45, 45], [90, 90], [300, 6], [6, 300]][..]),
        wrap in select(&[Wrap::None, Wrap::None, Wrap::X][..]),
        is_irregular: bool,
        cost in select(&[1.0, 0.3][..]),
        seed: u64,
    ) {
        let (open, mut random) = (Tile::OPEN.with_cost(cost), Rng::with_seed(seed));
        let mut terrain = Terrain::from_fn(Grid::new(kind, width, height).unwrap().with_wrap(wrap).unwrap(), |_| open).unwrap();
        let (mut atlas, mut router) = (Atlas::new(&terrain, Class::WALKING), Router::new());
        let mut landmarks = atlas.clone().with_landmarks(&terrain);
        for _ in 0..8 {
            if is_irregular {
                make_irregular(&mut terrain, &mut random);
            }
            (0..random.u8(1..6)).for_each(|_| edit(&mut terrain, open, &mut random));
            atlas.update(&terrain);
            landmarks.update(&terrain);
            let fresh = Atlas::new(&terrain, Class::WALKING);
            let plain = Plain::new(&terrain, Mover::default(), &Mix::new());
            let from = anywhere(terrain.grid(), &mut random);
            let walks = plain.walks(&[from]);
            for _ in 0..20 {
                let to = anywhere(terrain.grid(), &mut random);
                let request = Request::new(from, to);
                let guided = router.find(&landmarks.over(&terrain), &request, Mix::new()).ok().map(|it| it.cost());
                let found = router.find(&atlas.over(&terrain), &request, Mix::new()).ok().cloned();
                let right = walks[plain.index(to)].filter(|_| plain.open[plain.index(from)]);
                prop_assert!(is_close(found.as_ref().map(|route| route.cost()), right), "{found:?} {right:?}");
                prop_assert!(is_close(guided, right), "{guided:?} {right:?}");
                let Some(found) = found else { continue };
                prop_assert!(is_close(Some(found.cost()), price(&plain, &found)));
                prop_assert_eq!((found.positions()[0], found.end()), (from, to));

                let expanded = router.expanded();
                router.start(&request);
                loop {
                    if let Progress::Found(route) = router.resume(&fresh.over(&terrain), Mix::new(), 1).unwrap() {
                        break prop_assert_eq!(route, &found);
                    }
                }
                prop_assert_eq!(router.expanded(), expanded);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    /// The search without an atlas takes every step, and `bodies.rs` holds it to plain geometry.
    #[test]
    fn jumps_find_a_large_mover_as_cheap_a_route_as_steps_do(
        kind in select(&[Kind::Square4, Kind::Square8, Kind::Square8, Kind::Hex(Stagger::OddQ)][..]),
        side in select(&[20, 40, 64][..]),
        wrap in select(&[Wrap::None, Wrap::None, Wrap::X][..]),
        mover in prop_oneof![
            1 => (2..4_u32).prop_map(|width| Mover::default().with_width(width)),
            3 => (0.0..1.6_f32, any::<bool>()).prop_map(|(radius, is_round)| body(radius).with_round_corners(is_round)),
        ],
        is_irregular: bool,
        seed: u64,
    ) {
        let (mut random, mut router) = (Rng::with_seed(seed), Router::new());
        let mut terrain = Terrain::new(Grid::new(kind, side, side).unwrap().with_wrap(wrap).unwrap());
        let surveyed = |terrain: &Terrain| {
            let mut atlas = Atlas::new(terrain, Class::WALKING);
            atlas.add_mover(terrain, mover).unwrap();
            atlas
        };
        let mut atlas = surveyed(&terrain);
        for _ in 0..3 {
            if is_irregular {
                make_irregular(&mut terrain, &mut random);
            }
            (0..random.u8(1..8)).for_each(|_| edit(&mut terrain, Tile::OPEN, &mut random));
            atlas.update(&terrain);
            let fresh = surveyed(&terrain);
            let shapes = Shapes::new(&terrain, mover == mover.with_round_corners(true), 4);
            for _ in 0..20 {
                let [from, to] = [(); 2].map(|()| anywhere(terrain.grid(), &mut random));
                let request = Request::new(from, to).with_mover(mover).with_partial(random.u8(..8) == 0);
                let right = router.find(&terrain, &request, Mix::new()).map(|it| f64::from(it.cost()));
                let found = router.find(&atlas.over(&terrain), &request, Mix::new()).cloned();
                prop_assert_eq!(found.as_ref().err(), right.as_ref().err());
                prop_assert!(is_close(found.as_ref().ok().map(|it| it.cost()), right.ok()));
                if let (Ok(route), Some(radius)) = (&found, mover.radius())
                    && !(is_irregular || route.is_partial())
                {
                    assert_clears(route, &terrain, &shapes, radius);
                }
                let expanded = router.expanded();
                prop_assert_eq!(router.find(&fresh.over(&terrain), &request, Mix::new()).cloned(), found);
                prop_assert_eq!(router.expanded(), expanded);
            }
        }
    }
}

#[test]
fn a_body_jumps_once_the_atlas_has_it() {
    let terrain = walled(Grid::squares(200, 200).unwrap(), |[x, y]| x == 100 && y < 170);
    let (mut atlas, mut router) = (Atlas::new(&terrain, Class::WALKING), Router::new());
    let request = Request::new([20, 20], [180, 20]).with_mover(body(0.875));
    let mut expanded = |atlas: &Atlas, terrain: &Terrain| {
        router.find(&atlas.over(terrain), &request, Mix::new()).unwrap();
        router.expanded()
    };
    assert!(expanded(&atlas, &terrain) > 2000);
    assert!(atlas.add_mover(&terrain, body(f32::NAN)).is_err());
    let flier = Mover::from(Class::FLYING).with_radius(0.875);
    assert_eq!(atlas.add_mover(&terrain, flier), Err(defilade_path::PathError::OtherClass));
    atlas.add_mover(&terrain, body(0.875)).unwrap();
    assert!(expanded(&atlas, &terrain) < 100);

    // It is kept when the atlas starts afresh on another terrain.
    let other = walled(Grid::squares(190, 190).unwrap(), |[x, y]| x == 90 && y < 170);
    atlas.update(&other);
    assert!(expanded(&atlas, &other) < 100);
}

#[test]
fn open_ground_is_jumped_while_nearly_all_of_it_has_one_cost() {
    for kind in [Kind::Square4, Kind::Square8] {
        let mut terrain = Terrain::new(Grid::new(kind, 200, 200).unwrap());
        (0..150).for_each(|y| terrain.set([100, y], Tile::WALL).unwrap());
        let (mut atlas, mut router) = (Atlas::new(&terrain, Class::WALKING), Router::new());
        let expanded =
            [(1.0, 1), (2.0, 2000), (1.0, 2000), (2.0, 1), (0.01, 1)].map(|(cost, cells)| {
                for n in 0..cells {
                    terrain
                        .set([199 - n % 200, 199 - n / 200], Tile::OPEN.with_cost(cost))
                        .unwrap();
                }
                atlas.update(&terrain);
                router
                    .find(&atlas.over(&terrain), &Request::new([0, 0], [199, 0]), Mix::new())
                    .unwrap();
                router.expanded()
            });
        assert!(
            expanded[0] < 10 && expanded[1] > 1000 && expanded[2] == expanded[0],
            "{expanded:?}"
        );
        assert!(expanded[3] < 30 && expanded[4] < 30, "{expanded:?}");
    }
}

#[test]
fn scattered_obstacles_are_not_jumped_while_they_stand() {
    for kind in [Kind::Square4, Kind::Square8] {
        let mut terrain = Terrain::new(Grid::new(kind, 60, 60).unwrap());
        let (mut atlas, mut router) = (Atlas::new(&terrain, Class::WALKING), Router::new());
        let request = Request::new([0, 0], [59, 40]);
        let is_jumped = [Tile::WALL, Tile::OPEN].map(|tile| {
            (0..225).for_each(|n| terrain.set([n % 15 * 4 + 1, n / 15 * 4 + 1], tile).unwrap());
            atlas.update(&terrain);
            router.find(&terrain, &request, Mix::new()).unwrap();
            let bare = router.expanded();
            router.find(&atlas.over(&terrain), &request, Mix::new()).unwrap();
            router.expanded() != bare
        });
        assert_eq!(is_jumped, [false, true]);
    }
}
