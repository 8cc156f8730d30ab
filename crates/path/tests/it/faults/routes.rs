//! Faults that this library's own routes have had.

use defilade_grid::{Class, Field, Grid, Kind, Mix, Terrain, Tile, Topology};
use defilade_path::{
    Atlas, FlowField, FnGround, Goals, MoveRange, Mover, PathError, Progress, Request, Route,
    Router, Turns,
};
use defilade_testkit::{KINDS, any_terrain, config, drawn, pick};
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use proptest::prelude::*;

use crate::bodies::walled;
use crate::plain::{Plain, is_close};
use crate::routes::{price, rough};
use crate::worlds::{any_rich_history, any_world};

fn wide(width: u32) -> Mover {
    Mover::default().with_width(width)
}

#[test]
fn a_sliced_search_starves() {
    // Corridors 3 wide that wind to and fro.
    let is_wall = |[x, y]: [i32; 2]| y % 4 == 3 && if y % 8 == 3 { x < 125 } else { x > 2 };
    let request = Request::new([0, 0], [1, 126]);
    for has_atlas in [false, true] {
        let frames = |toggled: Option<[i32; 2]>, budget| {
            let (mut terrain, mut router) =
                (walled(Grid::squares(128, 128).unwrap(), is_wall), Router::new());
            let mut atlas = Atlas::new(&terrain, Class::WALKING);
            let danger = rough(terrain.grid(), 1);
            router.start(&request);
            (1..2000).find(|frame| {
                if let Some(at) = toggled.filter(|_| frame % 10 == 0) {
                    terrain.set(at, if frame % 20 == 0 { Tile::OPEN } else { Tile::WALL }).unwrap();
                    atlas.update(&terrain);
                }
                let progress = match has_atlas {
                    true => router.resume(&atlas.over(&terrain), &danger, budget),
                    false => router.resume(&terrain, &danger, budget),
                };
                let Progress::Found(route) = progress.unwrap() else { return false };
                let plain = Plain::new(&terrain, Mover::default(), &Mix::from(&danger));
                assert!(is_close(Some(route.cost()), price(&plain, route)));
                let visited = std::collections::HashSet::<_>::from_iter(route.positions());
                assert_eq!(visited.len(), route.positions().len());
                assert_eq!(route.is_stale(&terrain, &danger), toggled.is_some());
                true
            })
        };
        let quiet = frames(None, 100).unwrap();
        assert!(quiet > 30);
        for at in [[127, 127], [1, 1], [60, 61], [126, 3], [2, 125]] {
            assert!(frames(Some(at), 100).is_some_and(|frames| frames <= 4 * quiet), "{at:?}");
        }
        // With some of these budgets, the cell is open as the search passes and shut as it ends.
        for budget in (80..130).step_by(7) {
            let frames = frames(Some([60, 61]), budget);
            assert!(frames.is_some_and(|frames| frames <= 2 * quiet), "{budget}: {frames:?}");
        }
    }
}

#[test]
fn tied_routes_wander() {
    let grids = KINDS.map(|kind| Grid::new(kind, 48, 48).unwrap());
    for grid in grids.into_iter().chain([Grid::squares(48, 48).unwrap().with_equal_diagonals(true)])
    {
        let bends = |positions: &[[i32; 2]]| {
            let points: Vec<_> = positions.iter().map(|&at| grid.center_of(at)).collect();
            points
                .windows(3)
                .filter(|it| {
                    (0..2).any(|axis| (it[0][axis] + it[2][axis] - 2.0 * it[1][axis]).abs() > 0.01)
                })
                .count()
        };
        let (terrain, closure) = (Terrain::new(grid.clone()), FnGround::new(&grid, 1.0, |_| 1.0));
        let (atlas, even) = (Atlas::new(&terrain, Class::WALKING), Field::from_fn(&grid, |_| 0.5));
        for (from, to) in [([13, 6], [23, 42]), ([40, 30], [3, 19]), ([5, 44], [41, 2])] {
            let routes = [
                Route::find(&terrain, from, to, Mix::new()),
                Route::find(&terrain, from, to, &even),
                Route::find(&atlas.over(&terrain), from, to, Mix::new()),
                Route::find(&closure, from, to, Mix::new()),
            ];
            assert!(
                routes.iter().all(|route| bends(route.as_ref().unwrap().positions()) <= 1),
                "{routes:?}"
            );
            let range = MoveRange::new(&terrain, &Turns::new(from, 99.0), Mix::new()).unwrap();
            assert!(bends(&range.route_to(to).unwrap()) <= 1, "{grid:?} {:?}", range.route_to(to));
        }
    }
}

#[test]
fn range_from_a_wide_units_corner() {
    let terrain = walled(Grid::squares(15, 15).unwrap(), |at| at == [7, 7]);
    let starts = [(2, [[1, 7], [12, 7], [7, 1], [7, 12]]), (3, [[1, 7], [13, 7], [7, 1], [7, 13]])];
    for (width, from) in starts.into_iter().flat_map(|(width, all)| all.map(|from| (width, from))) {
        let request = Request::new(from, [7, 7]).with_mover(wide(width)).with_edge_range(1.0, 0.0);
        assert_eq!(Router::new().find(&terrain, &request, Mix::new()).map(Route::cost), Ok(4.0));
    }
}

/// How deep a square mover at a world point is in a wall.
fn overlap(terrain: &Terrain, width: u32, point: [f32; 2]) -> f32 {
    let (half, shift) = (width as f32 / 2.0, if width.is_multiple_of(2) { 0.5 } else { 0.0 });
    let depth = |wall: [i32; 2]| {
        let gap = |axis: usize| (point[axis] + shift - (wall[axis] as f32 + 0.5)).abs();
        half + 0.5 - gap(0).max(gap(1))
    };
    let near = (0..49).map(|n| [point[0] as i32 + n % 7 - 3, point[1] as i32 + n / 7 - 3]);
    near.filter(|&at| !terrain.is_open(at, Class::WALKING)).map(depth).fold(0.0, f32::max)
}

fn assert_never_grazes(terrain: &Terrain, width: u32, [from, to]: [[i32; 2]; 2], allowed: f32) {
    let request = Request::new(from, to).with_mover(wide(width)).with_smoothing(true);
    let Ok(route) = Router::new().find(terrain, &request, Mix::new()).cloned() else { return };
    for (pair, share) in
        route.points().windows(2).flat_map(|pair| (0..200).map(move |n| (pair, n as f32 / 200.0)))
    {
        let point = [0, 1].map(|axis| pair[0][axis] + share * (pair[1][axis] - pair[0][axis]));
        assert!(overlap(terrain, width, point) < 1e-4, "{route:?}");
    }
    let field =
        FlowField::new(terrain, &Goals::new([to]).with_mover(wide(width)), Mix::new()).unwrap();
    for steer in [FlowField::direction, FlowField::heading] {
        let mut point = terrain.grid().center_of(from);
        let arrives = (0..5000).any(|_| {
            let along = steer(&field, point).unwrap();
            point = [0, 1].map(|axis| point[axis] + 0.05 * along[axis]);
            assert!(overlap(terrain, width, point) < allowed, "{point:?}");
            terrain.grid().position_at(point) == Some(to)
        });
        assert!(arrives, "stuck at {point:?}");
    }
}

#[test]
fn smoothing_grazes_corners() {
    let terrain = walled(Grid::squares(9, 3).unwrap(), |at| at == [1, 2]);
    assert_never_grazes(&terrain, 2, [[0, 0], [7, 1]], 1e-3);
    let mut random = fastrand::Rng::with_seed(3);
    for round in 0..300 {
        let grid = Grid::new(KINDS[round % 2], 18, 18).unwrap();
        let terrain =
            Terrain::from_fn(grid, |_| if random.u8(..20) == 0 { Tile::WALL } else { Tile::OPEN })
                .unwrap();
        // A gap that the mover only just fits can be missed by the length of one move.
        assert_never_grazes(
            &terrain,
            random.u32(2..4),
            [(); 2].map(|()| [random.i32(1..16), random.i32(1..16)]),
            0.06,
        );
    }
}

#[test]
fn a_field_steers_by_cell_centres() {
    let field = FlowField::new(
        &Terrain::new(Grid::squares(64, 64).unwrap()),
        &Goals::new([[60, 30]]),
        Mix::new(),
    )
    .unwrap();
    for point in [[10.99, 10.99], [11.01, 11.01]] {
        let [x, y] = field.heading(point).unwrap();
        assert!((y.atan2(x).to_degrees() - 21.5).abs() < 0.1);
    }
}

#[test]
fn a_buried_unit_has_no_direction() {
    for kind in KINDS {
        let terrain = walled(Grid::new(kind, 30, 30).unwrap(), |[x, y]| {
            (10..19).contains(&x) && (8..22).contains(&y)
        });
        let field = FlowField::new(&terrain, &Goals::new([[28, 15]]), Mix::new()).unwrap();
        for steer in [FlowField::direction, FlowField::heading] {
            // The nearest open ground is to the left, away from the goal.
            let mut point = terrain.grid().center_of([12, 15]);
            let is_out = (0..40).any(|_| {
                let along = steer(&field, point).unwrap();
                point = [0, 1].map(|axis| point[axis] + 0.1 * along[axis]);
                terrain.is_open(terrain.grid().position_at(point).unwrap(), Class::WALKING)
            });
            assert!(is_out, "{kind:?} {point:?}");
        }
    }
}

#[test]
fn infinite_danger_reads_as_overflow() {
    let terrain = drawn(Kind::Square8, ".....");
    let danger = Field::from_fn(terrain.grid(), |[x, _]| if x == 2 { f32::INFINITY } else { 0.0 });
    let closure = FnGround::new(terrain.grid(), 1.0, |_| 1.0);
    assert_eq!(Route::find(&terrain, [0, 0], [4, 0], &danger), Err(PathError::Unreachable));
    assert_eq!(Route::find(&closure, [0, 0], [4, 0], &danger), Err(PathError::Unreachable));
    let field = FlowField::new(&terrain, &Goals::new([[4, 0]]), &danger).unwrap();
    assert_eq!([field.distance([1, 0]), field.distance([3, 0])], [None, Some(1.0)]);
    assert_eq!(field.direction([0.5, 0.5]), None);
}

#[test]
fn debug_differs_between_runs() {
    let [one, other] = [(); 2].map(|()| {
        let terrain = drawn(Kind::Square8, "...");
        format!("{:?}", Route::find(&terrain, [0, 0], [2, 0], &rough(terrain.grid(), 1)))
    });
    assert_eq!(one, other);
}

#[test]
fn a_baked_closure_is_its_terrain() {
    let terrain = drawn(Kind::Square8, ".#3. ....");
    let cost = |at| terrain.get(at).unwrap().cost(Class::WALKING);
    assert_eq!(FnGround::new(terrain.grid(), 1.0, cost).bake(), Ok(terrain.clone()));
    assert_eq!(
        FnGround::new(terrain.grid(), 2.0, cost).bake(),
        Err(PathError::Cost { cost: 1.0, least: 2.0 })
    );
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_cost_for_turning(terrain in any_terrain(12), picks in [0..999_usize, 0..999], turn in 0.1..4.0_f32) {
        let grid = terrain.grid();
        prop_assume!(grid.width().min(grid.height()) > 2);
        let ([from, to], danger) = (picks.map(|number| pick(grid, number)), rough(grid, picks[0]));
        let plain = Plain::new(&terrain, Mover::default(), &Mix::from(&danger));
        // Node 9 × slot + heading, where heading 8 is none.
        let mut edges = vec![(9 * plain.open.len(), 9 * plain.open.len(), 0.0)];
        for at in grid.positions() {
            for (heading, by) in grid.directions(at).iter().enumerate() {
                let Some(next) = grid.wrapped_cell([at[0] + by[0], at[1] + by[1]]) else { continue };
                let Some(cost) = plain.cost(at, grid.position(next)) else { continue };
                let cost = |before| cost + if before == heading || before == 8 { 0.0 } else { f64::from(turn) };
                edges.extend((0..9).map(|before| (9 * plain.index(at) + before, 9 * next.index() + heading, cost(before))));
            }
        }
        let graph = DiGraph::<(), f64, usize>::from_edges(edges);
        let costs = dijkstra(&graph, (9 * plain.index(from) + 8).into(), None, |edge| *edge.weight());
        let right = (0..9).filter_map(|heading| costs.get(&NodeIndex::new(9 * plain.index(to) + heading)).copied()).reduce(f64::min);
        let found = Router::new().find(&terrain, &Request::new(from, to).with_turn_cost(turn), &danger).map(Route::cost);
        prop_assert!(is_close(found.clone().ok(), right.filter(|_| plain.open[plain.index(from)])), "{found:?} {right:?}");
    }

    #[test]
    fn a_search_across_edits_gives_a_legal_route_or_a_true_refusal(
        mut terrain in any_world(24), history in any_rich_history(), picks in [0..999_usize, 0..999], width in 1..3_u32, turns: bool,
    ) {
        let [from, to] = picks.map(|number| pick(terrain.grid(), number));
        let request = Request::new(from, to).with_mover(wide(width)).with_turn_cost(if turns { 1e-6 } else { 0.0 });
        let (mut router, mut edits) = (Router::new(), history.concat().into_iter());
        router.start(&request);
        loop {
            edits.next().iter().for_each(|change| change.apply(&mut terrain));
            match router.resume(&terrain, Mix::new(), 6) {
                Ok(Progress::Pending) => continue,
                Ok(Progress::Found(route)) => {
                    prop_assert!(price(&Plain::new(&terrain, wide(width), &Mix::new()), route).is_some());
                    prop_assert_eq!((route.positions()[0], route.end()), (from, to));
                }
                Err(_) => prop_assert!(Router::new().find(&terrain, &request, Mix::new()).is_err()),
            }
            break;
        }
    }

    #[test]
    fn routes_through_great_danger_are_the_cheapest(terrain in any_terrain(30), picks in [0..999_usize, 0..999], power in 2..9) {
        let ([from, to], field) = (picks.map(|number| pick(terrain.grid(), number)), rough(terrain.grid(), picks[0]));
        let danger = Mix::from(&field).scaled(10_f32.powi(power) / 5.0);
        let plain = Plain::new(&terrain, Mover::default(), &danger);
        let right = plain.walks(&[from])[plain.index(to)].filter(|_| plain.open[plain.index(from)]);
        let found = Route::find(&terrain, from, to, &danger).ok().map(|route| f64::from(route.cost()));
        prop_assert_eq!(found.is_some(), right.is_some());
        prop_assert!(found.zip(right).is_none_or(|(found, right)| (found - right).abs() <= 1e-5 * right));
    }
}
