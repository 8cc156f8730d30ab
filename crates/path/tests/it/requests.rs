//! Options, bad input, and the life of a search that spans frames.

use defilade_grid::{Class, Field, Grid, Kind, Mix, Opacity, Terrain, Tile, Topology};
use defilade_path::{Atlas, FnGround, Mover, PathError, Progress, Request, Route, Router};
use defilade_testkit::{KINDS, drawn};

use crate::faults::find;
use crate::routes::rough;
use crate::worlds::Web;

#[test]
fn blocked_ends_snap_to_the_nearest_open_ground() {
    let terrain = drawn(Kind::Square4, ".#..#####.. ...........");
    let ends = |to, radius| {
        let route = find(&terrain, &Request::new([1, 0], to).with_snap(radius))?;
        Ok([route.positions()[0], route.end()])
    };
    assert_eq!(ends([6, 0], 0.9), Err(PathError::StartBlocked));
    assert_eq!(ends([6, 0], 1.0), Ok([[2, 0], [6, 1]]));
    assert_eq!(ends([4, 0], f32::INFINITY), Ok([[2, 0], [3, 0]]));

    let deep = drawn(Kind::Square4, "..#########");
    let end =
        |radius| find(&deep, &Request::new([0, 0], [10, 0]).with_snap(radius)).map(|r| r.end());
    assert_eq!((end(8.9), end(9.0)), (Err(PathError::GoalBlocked), Ok([1, 0])));
    let solid = Request::new([0, 0], [1, 0]).with_snap(f32::INFINITY);
    assert_eq!(find(&drawn(Kind::Square4, "##"), &solid), Err(PathError::StartBlocked));
}

#[test]
fn a_route_tells_length_from_ground_and_danger() {
    let terrain = drawn(Kind::Square4, ".3..");
    let danger = Field::from_fn(terrain.grid(), |[x, _]| [9.0, 0.5, -4.0, f32::NAN][x as usize]);
    let route = Route::find(&terrain, [0, 0], [3, 0], &danger).unwrap();
    assert_eq!((route.length(), route.danger(), route.cost()), (3.0, 0.5, 5.5));
}

#[test]
fn only_movement_and_danger_make_a_route_stale() {
    let mut terrain = drawn(Kind::Square4, "....");
    let mut danger = rough(terrain.grid(), 1);
    let route = Route::find(&terrain, [0, 0], [3, 0], &danger).unwrap();
    terrain.set([1, 0], Tile::OPEN.with_opacity(Opacity::OPAQUE)).unwrap();
    assert!(!route.is_stale(&terrain, &danger));
    assert!(route.is_stale(&terrain, Mix::from(&danger).scaled(2.0)));
    assert!(!route.is_stale(&terrain.clone(), &danger));
    danger.set(terrain.grid().locate([2, 0]).unwrap(), 7.0);
    assert!(route.is_stale(&terrain, &danger));
}

#[test]
fn an_edit_restarts_a_search_and_a_bad_call_does_not() {
    let (mut terrain, mut router) = (drawn(Kind::Square4, "...... ......"), Router::new());
    let atlas = Atlas::new(&terrain, Class::WALKING);
    router.start(&Request::new([0, 0], [5, 0]));
    assert_eq!(router.resume(&terrain, Mix::new(), 3), Ok(Progress::Pending));
    terrain.set([1, 0], Tile::WALL).unwrap();
    assert_eq!(router.resume(&atlas.over(&terrain), Mix::new(), 9), Err(PathError::StaleAtlas));
    let right = Route::find(&terrain, [0, 0], [5, 0], Mix::new()).unwrap();
    assert_eq!(router.resume(&terrain, Mix::new(), 99), Ok(Progress::Found(&right)));
    assert_eq!(router.resume(&terrain, Mix::new(), 99), Err(PathError::NoSearch));
}

#[test]
fn a_search_that_is_resumed_on_another_map_starts_again() {
    let (large, small) = (Grid::squares(90, 90).unwrap(), Grid::squares(9, 1).unwrap());
    let mut router = Router::new();
    router.start(&Request::new([0, 0], [8, 0]));
    assert_eq!(
        router.resume(&FnGround::new(&large, 1.0, |_| 2.0), Mix::new(), 5),
        Ok(Progress::Pending)
    );
    let rest = router.resume(&FnGround::new(&small, 1.0, |_| 3.0), Mix::new(), 99);
    assert!(matches!(rest, Ok(Progress::Found(route)) if route.cost() == 24.0));
}

#[test]
fn ties_on_open_ground_are_not_all_searched() {
    for kind in KINDS {
        let (terrain, mut router) =
            (Terrain::new(Grid::new(kind, 600, 600).unwrap()), Router::new());
        router.find(&terrain, &Request::new([0, 0], [599, 400]), Mix::new()).unwrap();
        assert!(router.expanded() < 40_000, "{kind:?}: {}", router.expanded());
    }
}

#[test]
fn a_warm_router_allocates_nothing() {
    let mut terrain = Terrain::new(Grid::squares(64, 64).unwrap());
    (0..50).for_each(|y| terrain.set([30, y], Tile::WALL).unwrap());
    let (danger, mut router) = (rough(terrain.grid(), 2), Router::new());
    let mut atlas = Atlas::new(&terrain, Class::WALKING);
    let [cold, warm] = [(); 2].map(|()| {
        [Tile::WALL, Tile::OPEN].into_iter().fold(0, |allocations, tile| {
            terrain.set([30, 50], tile).unwrap();
            let work = || {
                atlas.update(&terrain);
                let plain = Request::new([1, 1], [60, 2]);
                let fancy = Request::to_nearest([30, 1], [[60, 60], [50, 9]]).with_snap(2.0);
                let wide = plain.clone().with_mover(Mover::default().with_width(2));
                for request in [plain, fancy.with_smoothing(true), wide.with_range(2.0)] {
                    router.find(&atlas.over(&terrain), &request, Mix::new()).unwrap();
                    router.start(&request);
                    while router.resume(&terrain, &danger, 50).unwrap() == Progress::Pending {}
                }
            };
            allocations + allocation_counter::measure(work).count_total
        })
    });
    assert!(cold > 0);
    assert_eq!(warm, 0);
}

#[test]
fn a_router_holds_at_most_twelve_bytes_a_cell() {
    let mut terrain = Terrain::new(Grid::squares(512, 512).unwrap());
    terrain.set([511, 511], Tile::WALL).unwrap();
    let (danger, mut router) = (rough(terrain.grid(), 3), Router::new());
    let everywhere = Request::new([256, 256], [511, 511]).with_partial(true);
    let held = allocation_counter::measure(|| {
        assert!(router.find(&terrain, &everywhere, &danger).is_ok());
        assert!(router.find(&terrain, &Request::new([0, 0], [510, 511]), &danger).is_ok());
    });

    assert!(held.bytes_max <= 12 * 512 * 512, "{held:?}");
}

#[test]
fn bad_questions_get_clear_errors() {
    let (terrain, web) = (drawn(Kind::Square8, "..."), Terrain::new(Web::new(2, &[(0, 1, 1.0)])));
    let (along, wide) =
        (|| Request::new([0, 0], [2, 0]), |width| Mover::default().with_width(width));
    let other = rough(&Grid::squares(2, 2).unwrap(), 0);
    let closure =
        |cost| FnGround::new(terrain.grid(), 1.0, move |[x, _]| if x == 1 { cost } else { 1.0 });
    let errors = [
        find(&terrain, &Request::new([0, 0], [3, 0])).err(),
        find(&terrain, &Request::to_nearest([0, 0], []).with_partial(true)).err(),
        find(&terrain, &along().with_range(-1.0)).err(),
        Router::new().find(&terrain, &along().with_snap(f32::NAN), Mix::new()).err(),
        find(&terrain, &along().with_ceiling(-0.5)).err(),
        find(&terrain, &along().with_mover(wide(0))).err(),
        find(&terrain, &along().with_mover(wide(u32::MAX))).err(),
        Route::find(&terrain, [0, 0], [2, 0], &other).err(),
        Route::find(&terrain, [0, 0], [2, 0], Mix::from(&other).scaled(f32::NAN)).err(),
        Route::find(&closure(0.5), [0, 0], [2, 0], Mix::new()).err(),
        Route::find(&closure(f32::NAN), [0, 0], [2, 0], Mix::new()).err(),
        Router::new().find(&web, &Request::new(0, 1).with_smoothing(true), Mix::new()).err(),
        Route::find(&web, 1, 0, Mix::new()).err(),
    ];
    insta::assert_snapshot!(errors.map(|error| error.unwrap().to_string()).join("\n"), @r"
    [3, 0] is off the map
    the goal is blocked
    a range must be 0 or more, not -1
    a radius to snap within must be 0 or more, not NaN
    a ceiling on danger must be 0 or more, not -0.5
    a mover must be from 1 to 16 cells wide, not 0
    a mover must be from 1 to 16 cells wide, not 4294967295
    a field belongs to a map of another size
    a weight is not a finite number
    a cost must be from 1 to 1000000, not 0.5
    a cost must be from 1 to 1000000, not NaN
    wide movers, bodies, smoothing and a cost for turning need a grid of squares or hexes, and this map is neither
    no route leads to the goal
    ");
}
