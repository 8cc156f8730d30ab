//! Routes against petgraph's Dijkstra, on every kind of map and under random edits.

use defilade_grid::{Class, Field, Grid, Kind, Mix, Terrain, Tile, Topology, Wrap};
use defilade_path::{Atlas, FnGround, Ground, Mover, PathError, Progress, Request, Route, Router};
use defilade_testkit::{KINDS, any_terrain, config, pick};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::plain::{Plain, is_close};
use crate::worlds::{Change, any_history, any_rich_history, any_tile_change, any_web, any_world};

/// A request on any map. Its numbers pick places.
#[derive(Clone, Debug)]
struct Wish {
    from: usize,
    goals: Vec<usize>,
    mover: Mover,
    range: f32,
    ceiling: f32,
    partial: bool,
    layers: usize,
    budget: usize,
}

fn any_wish() -> impl Strategy<Value = Wish> {
    let goals = prop_oneof![4 => vec(0..9999_usize, 1), 1 => vec(0..9999_usize, 2..24)];
    let mover = (select(&[Class::WALKING, Class::FLYING][..]), select(&[1, 1, 1, 1, 2, 3][..]))
        .prop_map(|(class, width)| Mover::new(class).with_width(width));
    let range = select(&[0.0, 0.0, 0.0, 0.0, 1.0, 2.3, 5.0][..]);
    let ceiling = select(&[f32::INFINITY, f32::INFINITY, 4.0][..]);
    (0..9999_usize, goals, mover, range, ceiling, prop::bool::weighted(0.2), 0..5_usize, 1..9_usize)
        .prop_map(|(from, goals, mover, range, ceiling, partial, layers, budget)| Wish {
            from,
            goals,
            mover,
            range,
            ceiling,
            partial,
            layers,
            budget,
        })
}

/// Rough danger, some of it below zero.
pub(crate) fn rough<T: Topology>(topology: &T, seed: usize) -> Field {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    Field::from_fn(topology, |_| random.f32() * 6.0 - 1.0)
}

/// What it costs to follow a route move by move, if each is legal.
pub(crate) fn price<T: Topology>(plain: &Plain<T>, route: &Route<T::Pos>) -> Option<f64> {
    route.positions().windows(2).map(|pair| plain.cost(pair[0], pair[1])).sum()
}

fn in_slices<G: Ground<Topology: Topology<Pos = P>>, P: Copy>(
    ground: &G,
    request: &Request<P>,
    danger: &Mix<'_>,
    budget: usize,
) -> Result<Route<P>, PathError> {
    let mut router = Router::new();
    router.start(request);
    loop {
        let before = router.expanded();
        if let Progress::Found(route) = router.resume(ground, danger, budget)? {
            return Ok(route.clone());
        }
        assert_eq!(router.expanded(), before + budget);
    }
}

fn check<T: Topology>(mut terrain: Terrain<T>, history: &[Vec<Change>], wish: &Wish) {
    let topology = terrain.topology().clone();
    let mover = if topology.as_grid().is_some() { wish.mover } else { wish.mover.with_width(1) };
    let floats = rough(&topology, wish.from);
    let mut fixed = Field::<i32>::new(topology.frame());
    topology.for_each_cell(|cell| fixed.set(cell, cell.index() as i32 % 7));
    // Landmarks are used in the light danger, and the heavy one is too dear for the finest scale.
    let [light, heavy] = [0.1, 3000.0].map(|scale| Mix::from(&floats).scaled(scale));
    let two = Mix::from(&floats).plus(fixed.view(0.25), -1.0);
    let dangers = [Mix::new(), Mix::from(&floats), two, light, heavy];
    let danger = &dangers[wish.layers];
    let (mut atlas, mut router) = (Atlas::new(&terrain, mover.class()), Router::new());
    let mut landmarks = atlas.clone().with_landmarks(&terrain);

    for (round, changes) in history.iter().enumerate() {
        changes.iter().for_each(|change| change.apply(&mut terrain));
        atlas.update(&terrain);
        let from = pick(&topology, wish.from + 31 * round);
        let goals: Vec<_> = wish.goals.iter().map(|&goal| pick(&topology, goal)).collect();
        let request = Request::to_nearest(from, goals.clone())
            .with_mover(mover)
            .with_range(wish.range)
            .with_ceiling(wish.ceiling)
            .with_partial(wish.partial);

        let mut plain = Plain::new(&terrain, mover, danger);
        let is_bearable = |slot| danger.get(defilade_grid::Cell::from_index(slot)) <= wish.ceiling;
        plain.moves.iter_mut().for_each(|moves| moves.retain(|step| is_bearable(step.0)));
        let is_open = |at: &T::Pos| plain.open[plain.index(*at)];
        let mut aims: Vec<_> =
            goals.iter().copied().filter(|at| wish.range > 0.0 || is_open(at)).collect();
        let are_blocked = aims.is_empty();
        if are_blocked {
            aims = goals;
        }
        let gap = |at: T::Pos| {
            let to =
                |&aim| topology.distance(topology.cell(at).unwrap(), topology.cell(aim).unwrap());
            let gap = aims.iter().map(to).fold(f32::INFINITY, f32::min);
            if gap <= wish.range { 0.0 } else { gap }
        };
        let walks = plain.walks(&[from]);
        let ends = topology
            .positions()
            .into_iter()
            .filter_map(|at| Some((gap(at), walks[plain.index(at)]?)));
        let best = ends.min_by(|a, b| a.partial_cmp(b).unwrap()).unwrap();
        let right = match best {
            _ if !is_open(&from) => Err(PathError::StartBlocked),
            _ if are_blocked && !wish.partial => Err(PathError::GoalBlocked),
            (gap, _) if gap > 0.0 && !wish.partial => Err(PathError::Unreachable),
            _ => Ok(best),
        };
        let judge = |found: &Result<Route<T::Pos>, PathError>| {
            assert_eq!(found.as_ref().err(), right.as_ref().err());
            if let (Ok(route), Ok((least_gap, cost))) = (found, &right) {
                assert!(is_close(Some(route.cost()), Some(*cost)), "{route:?} is not {cost}");
                assert!(is_close(Some(route.cost()), price(&plain, route)));
                assert_eq!((route.positions()[0], gap(route.end())), (from, *least_gap));
                assert_eq!(route.is_partial(), *least_gap > 0.0);
            }
        };

        // A used router, a mended atlas and one go, against fresh ones and many slices.
        let bare = router.find(&terrain, &request, danger).cloned();
        judge(&bare);
        assert_eq!(bare, in_slices(&terrain, &request, danger, wish.budget));
        let charted = router.find(&atlas.over(&terrain), &request, danger).cloned();
        judge(&charted);
        let fresh = Atlas::new(&terrain, mover.class());
        for level in defilade_simd::levels() {
            let again = || in_slices(&fresh.over(&terrain), &request, danger, wish.budget);
            assert_eq!(charted, defilade_simd::with_level(level, again));
        }
        landmarks.update(&terrain);
        judge(&router.find(&landmarks.over(&terrain), &request, danger).cloned());
        let links = terrain.links(mover.class());
        if links.tolls().len() + links.portals().len() + terrain.thin_walls().len() == 0 {
            let cost = |at| terrain.get(at).unwrap().cost(mover.class());
            let closure = FnGround::new(&topology, Tile::MIN_COST, cost);
            judge(&router.find(&closure, &request, danger).cloned());
        }
    }
}

/// A search by blocks counts up to 16,384 times the least cost.
#[test]
fn routes_too_dear_for_blocks_are_the_cheapest() {
    for kind in [Kind::Square4, Kind::Square8] {
        for toll in [16_300.0, 16_360.0, 16_364.5, 16_366.0, 16_384.0, 40_000.0] {
            let cost = |[x, y]: [i32; 2]| if x == 9 { toll + (y % 5) as f32 } else { 1.0 };
            let grid = Grid::new(kind, 20, 9).unwrap();
            let terrain = Terrain::from_fn(grid, |at| Tile::OPEN.with_cost(cost(at))).unwrap();
            let (from, to) = ([0, 4], [19, 4]);
            let plain = Plain::new(&terrain, Mover::default(), &Mix::new());
            let route = Route::find(&terrain, from, to, Mix::new()).unwrap();
            assert!(is_close(Some(route.cost()), plain.walks(&[from])[plain.index(to)]), "{toll}");
            assert_eq!(in_slices(&terrain, &Request::new(from, to), &Mix::new(), 3), Ok(route));
        }
    }
}

/// On these widths, the last block of a row runs on in memory into the next row's first cells.
#[test]
fn a_block_that_overhangs_the_map_leaves_the_far_side_alone() {
    for (kind, width) in KINDS.into_iter().flat_map(|kind| [(kind, 31), (kind, 79)]) {
        let grid = Grid::new(kind, width, 24).unwrap();
        let (terrain, danger) = (Terrain::new(grid.clone()), rough(&grid, 3));
        let plain = Plain::new(&terrain, Mover::default(), &Mix::from(&danger));
        for from in [[0, 0], [2, 12], [width as i32 / 2, 3], [width as i32 - 1, 20]] {
            let walks = plain.walks(&[from]);
            for to in
                grid.positions().into_iter().filter(|at| at[0] < 4 || at[0] == width as i32 - 1)
            {
                for is_partial in [false, true] {
                    let request = Request::new(from, to).with_partial(is_partial);
                    let cost =
                        Router::new().find(&terrain, &request, &danger).ok().map(Route::cost);
                    assert!(is_close(cost, walks[plain.index(to)]), "{kind:?}: {from:?} to {to:?}");
                }
            }
        }
    }
}

#[test]
fn a_goal_under_fire_or_walled_in_is_not_sought_all_over_the_map() {
    let (mut terrain, mut router) = (Terrain::new(Grid::squares(300, 300).unwrap()), Router::new());
    let (from, to) = ([100, 150], [200, 150]);
    let steps_from_goal = |[x, y]: [i32; 2]| (x - to[0]).abs().max((y - to[1]).abs());
    let fire =
        Field::from_fn(terrain.grid(), |at| if steps_from_goal(at) < 10 { 50.0 } else { 0.0 });
    // The whole map would be about 15,000 expansions.
    for range in [0.0, 3.0] {
        let route =
            router.find(&terrain, &Request::new(from, to).with_range(range), &fire).unwrap();
        assert_eq!(route.cost(), 90.0 + (10.0 - range) * 51.0);
        assert!(router.expanded() < 1000, "{}", router.expanded());
    }
    for at in terrain.grid().positions().into_iter().filter(|&at| steps_from_goal(at) == 5) {
        terrain.set(at, Tile::WALL).unwrap();
    }
    assert_eq!(router.find(&terrain, &Request::new(from, to), &fire), Err(PathError::Unreachable));
    assert!(router.expanded() < 1000, "{}", router.expanded());
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn routes_on_grids_are_the_cheapest(terrain in any_world(14), history in any_rich_history(), wish in any_wish()) {
        check(terrain, &history, &wish);
    }

    #[test]
    fn routes_across_many_blocks_are_the_cheapest(
        terrain in any_terrain(40), changes in vec(any_tile_change(), 0..9), wish in any_wish(),
    ) {
        let grid = terrain.grid().clone().with_wrap(Wrap::None).unwrap();
        let terrain = Terrain::from_fn(grid, |at| terrain.get(at).unwrap()).unwrap();
        check(terrain, &[changes], &Wish { mover: wish.mover.with_width(1), ..wish });
    }

    #[test]
    fn routes_across_blocks_with_links_and_seams_are_the_cheapest(
        terrain in any_world(30), history in any_rich_history(), wish in any_wish(),
    ) {
        check(terrain, &[history.concat()], &wish);
    }

    #[test]
    fn routes_on_directed_graphs_are_the_cheapest(terrain in any_web(), history in any_history(), wish in any_wish()) {
        check(terrain, &history, &wish);
    }

    #[test]
    fn costs_of_any_size_are_right_to_a_thousandth_of_a_percent(terrain in any_terrain(12), seed: u64) {
        let (grid, mut random) = (terrain.grid(), fastrand::Rng::with_seed(seed));
        let spread = [1.01_f32, 3.0, 1e9][random.usize(..3)];
        let tile = |_| Tile::OPEN.with_cost((Tile::MIN_COST * spread.powf(random.f32())).min(Tile::MAX_COST));
        let terrain = Terrain::from_fn(grid.clone(), tile).unwrap();
        let (from, to) = (pick(grid, 0), pick(grid, random.usize(..999)));
        let plain = Plain::new(&terrain, Mover::default(), &Mix::new());
        let found = Route::find(&terrain, from, to, Mix::new()).ok().map(|route| f64::from(route.cost()));
        let right = plain.walks(&[from])[plain.index(to)];
        prop_assert_eq!(found.is_some(), right.is_some());
        prop_assert!(found.zip(right).is_none_or(|(found, right)| (found - right).abs() <= 1e-5 * right));
    }

    #[test]
    fn danger_that_changes_during_a_search_leaves_a_legal_stale_route(terrain in any_terrain(14), from in 0..999_usize, to in 0..999_usize) {
        let grid = terrain.grid();
        let (from, to) = (pick(grid, from), pick(grid, to));
        let mut router = Router::new();
        router.start(&Request::new(from, to));
        for frame in 0.. {
            let danger = rough(grid, frame);
            match router.resume(&terrain, &danger, 3) {
                Ok(Progress::Pending) => continue,
                Ok(Progress::Found(route)) => {
                    let plain = Plain::new(&terrain, Mover::default(), &Mix::from(&danger));
                    prop_assert!(is_close(Some(route.cost()), price(&plain, route)));
                    prop_assert_eq!((route.positions()[0], route.end()), (from, to));
                    prop_assert_eq!(route.is_stale(&terrain, &danger), frame > 0);
                }
                Err(error) => prop_assert_eq!(Err(error), Route::find(&terrain, from, to, &danger)),
            }
            break;
        }
    }
}
