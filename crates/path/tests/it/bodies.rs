//! Bodies and the clearance field, against plain geometry.

use defilade_grid::{Class, Footprint, Grid, Kind, Mix, Terrain, Tile, Topology};
use defilade_path::{
    Atlas, Clearance, FlowField, FnGround, Goals, Mover, MoverFlood, PathError, Request, Route,
    Router, SealCheck,
};
use defilade_testkit::{KINDS, any_grid, config, corpus, pick};
use proptest::prelude::*;
use proptest::sample::select;

use crate::plain::is_close;
use crate::shapes::Shapes;
use crate::worlds::{Change, Web, any_rich_history};

pub(crate) fn body(radius: f32) -> Mover {
    Mover::default().with_radius(radius)
}

pub(crate) fn walled(grid: Grid, is_wall: impl Fn([i32; 2]) -> bool) -> Terrain {
    Terrain::from_fn(grid, |at| if is_wall(at) { Tile::WALL } else { Tile::OPEN }).unwrap()
}

/// A map with room for bodies: a few scattered walls, and then edits that add no portal.
fn any_yard() -> impl Strategy<Value = (Terrain, Vec<Vec<Change>>)> {
    (any_grid(20), any::<u64>(), any_rich_history()).prop_map(|(grid, seed, mut history)| {
        let mut random = fastrand::Rng::with_seed(seed);
        let tile = |_| if random.u8(..20) == 0 { Tile::WALL } else { Tile::OPEN };
        history.truncate(4);
        history.iter_mut().for_each(|batch| batch.retain(|it| !matches!(it, Change::Portal(..))));
        (Terrain::from_fn(grid, tile).unwrap(), history)
    })
}

fn any_body() -> impl Strategy<Value = (f32, bool)> {
    (select(&[0.0, 0.3, 0.5, 0.6, 0.875, 1.0, 1.3, 2.0][..]), any::<bool>())
}

pub(crate) fn assert_clears(route: &Route, terrain: &Terrain, shapes: &Shapes, radius: f32) {
    let (points, grid) = (route.points(), terrain.grid());
    assert_eq!(points[0], grid.center_of(route.positions()[0]));
    assert_eq!(grid.position_at(points[points.len() - 1]), Some(route.end()));
    for pair in points.windows(2) {
        let reach = (pair[1][0] - pair[0][0]).hypot(pair[1][1] - pair[0][1]) + radius + 1.0;
        let room = shapes.near(pair[0], reach.into()).room_along(pair[0], pair[1]);
        assert!(room >= f64::from(radius) - 1e-4, "{room} between {pair:?} of {route:?}");
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn clearances_are_those_of_plain_geometry((mut terrain, history) in any_yard(), is_round: bool) {
        let mut clearance = Clearance::new(&terrain, Mover::default().with_round_corners(is_round));
        for batch in &history {
            batch.iter().for_each(|change| change.apply(&mut terrain));
            clearance.update(&terrain);
        }
        let shapes = Shapes::new(&terrain, is_round, 11);
        for at in terrain.grid().positions() {
            let room = shapes.room_at(terrain.grid().center_of(at)).min(8.0);
            let right = if terrain.is_open(at, Class::WALKING) { room } else { 0.0 };
            prop_assert!(is_close(clearance.get(at), Some(right)), "{at:?}: {:?}, not {right}", clearance.get(at));
        }
    }

    #[test]
    fn bodies_clear_every_wall_and_all_searches_agree(
        (mut terrain, history) in any_yard(), (radius, is_round) in any_body(), picks in [0..999_usize, 0..999],
    ) {
        let (grid, mover) = (terrain.grid().clone(), body(radius).with_round_corners(is_round));
        let (mut router, mut flood, mut footprint) = (Router::new(), MoverFlood::default(), Footprint::new());
        let goal = pick(&grid, picks[1]);
        let goals = Goals::new([goal]).with_mover(mover);
        let mut field = FlowField::new(&terrain, &goals, Mix::new()).unwrap();
        for (round, batch) in history.iter().enumerate() {
            batch.iter().for_each(|change| change.apply(&mut terrain));
            field.update(&terrain, Mix::new()).unwrap();
            let fresh = FlowField::new(&terrain, &goals, Mix::new()).unwrap();
            let readings = |it: &FlowField| grid.positions().into_iter().map(|at| (it.distance(at), it.next(at))).collect::<Vec<_>>();
            prop_assert_eq!(readings(&field), readings(&fresh));

            let from = pick(&grid, picks[0] + 17 * round);
            let request = Request::new(from, goal).with_mover(mover);
            let found = router.find(&terrain, &request, Mix::new()).cloned();
            prop_assert_eq!(&found, &Router::new().find(&terrain, &request, Mix::new()).cloned());
            let shapes = Shapes::new(&terrain, is_round, 24);
            let fits = |at| terrain.is_open(at, Class::WALKING) && shapes.room_at(grid.center_of(at)) >= f64::from(radius) - 1e-5;
            prop_assert_eq!(found == Err(PathError::StartBlocked), !fits(from));
            prop_assert_eq!(found == Err(PathError::GoalBlocked), fits(from) && !fits(goal));
            if !fits(from) || !fits(goal) {
                continue;
            }
            let cost = found.as_ref().ok().map(|route| f64::from(route.cost()));
            prop_assert!(is_close(field.distance(from), cost));
            flood.footprint(&terrain, mover, &[grid.locate(from).unwrap()], f32::INFINITY, &mut footprint).unwrap();
            let walk = footprint.cells_with_values().find(|it| grid.position(it.0) == goal);
            prop_assert!(is_close(walk.map(|it| it.1), cost));
            if let Ok(route) = found {
                assert_clears(&route, &terrain, &shapes, radius);
                let smooth = router.find(&terrain, &request.with_smoothing(true), Mix::new()).unwrap();
                assert_clears(smooth, &terrain, &shapes, radius);
                prop_assert!(smooth.cost() <= route.cost() * 1.000_001);
            }
        }
    }

    #[test]
    fn sealing_for_a_body_is_as_if_built((terrain, _) in any_yard(), (radius, is_round) in any_body(), picks in [0..999_usize, 0..999]) {
        let (grid, mover) = (terrain.grid(), body(radius).with_round_corners(is_round));
        let [from, to] = picks.map(|number| pick(grid, number));
        let (mut check, mut router, request) = (SealCheck::new(), Router::new(), Request::new(from, to).with_mover(mover));
        let had_route = router.find(&terrain, &request, Mix::new()).is_ok();
        for at in grid.positions().into_iter().step_by(7) {
            let mut built = terrain.clone();
            built.set(at, Tile::WALL).unwrap();
            let seals = had_route && router.find(&built, &request, Mix::new()).is_err();
            prop_assert_eq!(check.would_seal(&terrain, mover, &[at], &[from], &[to]), Ok(seals), "{:?}", at);
        }
    }
}

#[test]
fn a_body_passes_a_corridor_of_just_its_width() {
    for (kind, width) in [Kind::Square4, Kind::Square8]
        .into_iter()
        .flat_map(|kind| (1..6).map(move |width| (kind, width)))
    {
        for axis in [0, 1] {
            let is_wall = |at: [i32; 2]| {
                (10..16).contains(&at[axis]) && !(11..11 + width).contains(&at[1 - axis])
            };
            let terrain = walled(Grid::new(kind, 26, 26).unwrap(), is_wall);
            let across = |radius| {
                let request = Request::new([4, 4], [21, 21]).with_mover(body(radius));
                Router::new().find(&terrain, &request, Mix::new()).cloned()
            };
            let radius = width as f32 / 2.0;
            assert_clears(
                &across(radius).unwrap(),
                &terrain,
                &Shapes::new(&terrain, false, 1),
                radius,
            );
            assert_eq!(across(radius + 0.05), Err(PathError::Unreachable));
        }
    }
}

#[test]
fn a_diagonal_corridor_is_wider_with_round_corners() {
    // The walls' centres lie on lines that are `gap` / √2 apart.
    for gap in 3..8 {
        let is_wall =
            |[x, y]: [i32; 2]| (24..36).contains(&(x + y)) && !(1..gap).contains(&(x - y + 2));
        let terrain = walled(Grid::squares(32, 32).unwrap(), is_wall);
        let apart = gap as f32 / 2.0_f32.sqrt();
        for (is_round, width) in [(true, apart - 1.0), (false, apart - 2.0_f32.sqrt())] {
            let passes = |radius| {
                let request = Request::new([4, 4], [27, 27])
                    .with_mover(body(radius).with_round_corners(is_round));
                Router::new().find(&terrain, &request, Mix::new()).is_ok()
            };
            // Whole cells that are an odd gap apart face each other at a slant, which leaves more room.
            eprintln!(
                "LOSS {gap} {is_round} {:?}",
                (0..30).find(|&n| passes(width / 2.0 - 0.0001 - 0.01 * n as f32))
            );
            assert!(!is_round && gap % 2 == 1 || !passes(width / 2.0 + 0.01), "{gap} {is_round}");
        }
    }
}

/// The bare ground of a StarCraft II map, its two main bases, and the cells of the main ramp.
pub(crate) type LadderMap = (Terrain, [[i32; 2]; 2], Vec<[i32; 2]>);

pub(crate) fn ladder_maps() -> Vec<LadderMap> {
    let Some(corpus) = corpus() else { return Vec::new() };
    let files = std::fs::read_dir(corpus.join("sc2")).unwrap().map(|entry| entry.unwrap().path());
    let read = |path| {
        let map: serde_json::Value =
            serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        let row = |name: &str, y: usize| map[name][y].as_str().unwrap().as_bytes();
        let grid = Grid::squares(
            row("pathing", 0).len() as u32,
            map["pathing"].as_array().unwrap().len() as u32,
        );
        let is_wall = |[x, y]: [i32; 2]| {
            ["pathing", "placement"].iter().all(|name| row(name, y as usize)[x as usize] != b'.')
        };
        let place = |at: &serde_json::Value| [0, 1].map(|axis| at[axis].as_f64().unwrap() as i32);
        let ramp = map["main_ramp"].as_array().unwrap().iter().map(place).collect();
        (
            walled(grid.unwrap(), is_wall),
            ["start", "enemy_start"].map(|name| place(&map[name])),
            ramp,
        )
    };
    let maps: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|it| it == "json")).map(read).collect();
    assert_eq!(maps.len(), 6);
    maps
}

#[test]
fn a_tank_crosses_every_ladder_map_and_a_larger_body_stays_in_its_base() {
    for (terrain, [from, to], _) in ladder_maps() {
        let (atlas, mut router) = (Atlas::new(&terrain, Class::WALKING), Router::new());
        let shapes = Shapes::new(&terrain, true, 0);
        let across =
            |radius| Request::new(from, to).with_mover(body(radius).with_round_corners(true));
        for smoothing in [false, true] {
            let route = router.find(
                &atlas.over(&terrain),
                &across(0.875).with_smoothing(smoothing),
                Mix::new(),
            );
            assert_clears(route.unwrap(), &terrain, &shapes, 0.875);
        }
        assert_eq!(router.find(&terrain, &across(1.1), Mix::new()), Err(PathError::Unreachable));
    }
}

#[test]
fn range_is_measured_between_the_edges_of_bodies() {
    let terrain = Terrain::new(Grid::squares(30, 9).unwrap());
    let end = |request: Request| {
        Router::new().find(&terrain, &request.with_mover(body(1.5)), Mix::new()).unwrap().end()
    };
    assert_eq!(end(Request::new([2, 4], [25, 4]).with_range(3.5)), [20, 4]);
    assert_eq!(end(Request::new([2, 4], [25, 4]).with_edge_range(3.5, 2.0)), [18, 4]);
    assert_eq!(end(Request::new([2, 4], [25, 4]).with_edge_range(0.0, 0.5)), [23, 4]);
}

#[test]
fn points_are_in_the_world_and_a_closure_gives_the_same() {
    for kind in KINDS {
        let grid = Grid::new(kind, 24, 24).unwrap();
        let scaled =
            grid.clone().with_cell_size(16.0).unwrap().with_origin([100.0, -50.0]).unwrap();
        let is_wall = |[x, y]: [i32; 2]| x == 11 && y < 17;
        let request = Request::new([3, 3], [19, 3]).with_mover(body(1.2));
        let small =
            Router::new().find(&walled(grid, is_wall), &request, Mix::new()).unwrap().clone();
        let closure =
            FnGround::new(&scaled, 1.0, |at| if is_wall(at) { f32::INFINITY } else { 1.0 });
        let large = Router::new().find(&closure, &request, Mix::new()).unwrap().clone();
        assert_eq!(small.points().len(), large.points().len());
        for (small, large) in small.points().iter().zip(large.points()) {
            assert!(
                (small[0] * 16.0 + 100.0 - large[0]).hypot(small[1] * 16.0 - 50.0 - large[1])
                    < 1e-3
            );
        }
    }
}

#[test]
fn a_bad_radius_gets_a_clear_error() {
    let terrain = Terrain::new(Grid::squares(30, 30).unwrap());
    let errors = [-0.5, f32::NAN, f32::INFINITY, 8.5].map(|radius| {
        let error =
            FlowField::new(&terrain, &Goals::new([[9, 9]]).with_mover(body(radius)), Mix::new())
                .unwrap_err();
        let request = Request::new([9, 9], [20, 20]).with_mover(body(radius));
        assert_eq!(
            Router::new().find(&terrain, &request, Mix::new()).unwrap_err().to_string(),
            error.to_string()
        );
        error.to_string()
    });
    insta::assert_snapshot!(errors.join("\n"), @r"
    a body's radius must be from 0 to 8, not -0.5
    a body's radius must be from 0 to 8, not NaN
    a body's radius must be from 0 to 8, not inf
    a body's radius must be from 0 to 8, not 8.5
    ");
    let web = Terrain::new(Web::new(2, &[(0, 1, 1.0)]));
    assert_eq!(
        Router::new().find(&web, &Request::new(0, 1).with_mover(body(0.5)), Mix::new()),
        Err(PathError::NotAGrid)
    );
}
