//! Floods against petgraph, and turns against playing them out.

use defilade_grid::{Cell, Class, Field, Kind, Mix, Terrain, Tile, Topology};
use defilade_path::{Flood, MoveRange, Mover, PathError, Turns};
use defilade_testkit::{any_terrain, config, drawn, pick};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::plain::{Plain, is_close, under};
use crate::worlds::{Change, any_history, any_web};

fn edited<T: Topology>(mut terrain: Terrain<T>, history: &[Vec<Change>]) -> Terrain<T> {
    history.iter().flatten().for_each(|change| change.apply(&mut terrain));
    terrain
}

fn check_flood<T: Topology>(terrain: &Terrain<T>, starts: &[usize]) {
    let topology = terrain.topology();
    let starts: Vec<_> = starts.iter().map(|&number| pick(topology, number)).collect();
    let cells = starts.iter().map(|&at| topology.cell(at).unwrap());
    let mut flood = Flood::new();
    for (class, budget) in [(0, f32::INFINITY), (2, 6.0), (0, 3.0), (0, 0.0)] {
        let class = Class::ALL[class];
        let right = Plain::new(terrain, class.into(), &Mix::new()).walks(&starts);
        let found = flood.walk(terrain, class, cells.clone(), budget);
        assert_eq!(found, Flood::new().walk(terrain, class, cells.clone(), budget));
        let mut ours = vec![None; right.len()];
        for &(cell, distance) in found {
            assert_eq!(ours[cell.index()].replace(distance), None, "{cell:?} came twice");
        }
        for (ours, right) in ours.into_iter().zip(right) {
            let right = right.filter(|&cost| cost <= f64::from(budget) + 1e-6);
            assert!(is_close(ours, right), "{ours:?}, not {right:?}");
        }
    }
}

#[derive(Clone, Debug)]
struct Game {
    from: usize,
    points: f32,
    count: u32,
    minimum_move: bool,
    has_danger: bool,
    /// Blocked cells, zones and enemies.
    lists: Vec<Vec<usize>>,
}

fn any_game() -> impl Strategy<Value = Game> {
    let points = select(&[0.0, 1.0, 2.0, 3.0, 4.5, 8.0][..]);
    let lists = vec(vec(0..999_usize, 0..3), 3);
    (0..999_usize, points, 0..5_u32, any::<[bool; 2]>(), lists).prop_map(
        |(from, points, count, [minimum_move, has_danger], lists)| Game {
            from,
            points,
            count,
            minimum_move,
            has_danger,
            lists,
        },
    )
}

fn check_turns<T: Topology>(terrain: &Terrain<T>, width: u32, game: &Game) {
    let (topology, mover) = (terrain.topology(), Mover::default().with_width(width));
    let [blocked, zones, enemies]: [Vec<_>; 3] =
        [0, 1, 2].map(|list| game.lists[list].iter().map(|&n| pick(topology, n)).collect());
    let from = pick(topology, game.from);
    let turns = Turns::new(from, game.points)
        .with_count(game.count)
        .with_mover(mover)
        .with_minimum_move(game.minimum_move)
        .with_blocked(blocked.clone())
        .with_zones(zones.clone())
        .with_enemies(enemies.clone());
    let threat = Field::from_fn(topology, |at| (topology.cell(at).unwrap().index() % 3) as f32);
    let danger = Mix::new().plus(&threat, if game.has_danger { 0.5 } else { 0.0 });
    let plain = Plain::new(terrain, mover, &danger);
    let range = match MoveRange::new(terrain, &turns, &danger) {
        Ok(range) => range,
        Err(error) => {
            return assert_eq!(
                (error, plain.open[plain.index(from)]),
                (PathError::StartBlocked, false)
            );
        }
    };

    let cells = |list: &[T::Pos]| list.iter().map(|&at| topology.cell(at)).collect::<Vec<_>>();
    let (barred, mut held) = ([cells(&blocked), cells(&enemies)].concat(), cells(&zones));
    for enemy in cells(&enemies) {
        topology.steps_out(enemy.unwrap(), |_| true, |cell, _| held.push(Some(cell)));
    }
    let meets = |slot, list: &[_]| {
        under(topology, mover, Cell::from_index(slot)).iter().any(|c| list.contains(c))
    };
    // The points left after a move within one turn, where -1 means that the turn is over.
    let points = f64::from(game.points);
    let after = |left: f64, to, cost: f64| {
        let can_pay = cost <= left + 1e-6;
        let is_legal = (can_pay || game.minimum_move && left == points) && !meets(to, &barred);
        is_legal.then(|| if can_pay && !meets(to, &held) { left - cost } else { -1.0 })
    };

    let mut right = vec![None; plain.open.len()];
    right[plain.index(from)] = Some((0, points));
    for turn in 1..=game.count {
        let mut most: Vec<_> = right.iter().map(|known| known.map_or(-2.0, |_| points)).collect();
        let mut open: Vec<_> = (0..most.len()).filter(|&slot| right[slot].is_some()).collect();
        while let Some(slot) = open.pop() {
            for &(to, cost) in &plain.moves[slot] {
                if let Some(left) = after(most[slot], to, cost).filter(|&left| left > most[to]) {
                    most[to] = left;
                    right[to] = Some((turn, left.max(0.0)));
                    open.push(to);
                }
            }
        }
    }

    assert_eq!(range.arrivals().len(), right.iter().flatten().count());
    for arrival in range.arrivals() {
        let (turn, left) = right[plain.index(arrival.at)].unwrap();
        assert!(
            arrival.turn == turn && is_close(Some(arrival.points_left), Some(left)),
            "{arrival:?}: {turn}, {left}"
        );
        let route = range.route_to(arrival.at).unwrap();
        assert_eq!([route[0], route[route.len() - 1]], [from, arrival.at]);
        let played = route.windows(2).fold((0, -1.0), |(turn, left), ends| {
            let (to, cost) = (plain.index(ends[1]), plain.cost(ends[0], ends[1]).unwrap());
            after(left, to, cost)
                .map_or_else(|| (turn + 1, after(points, to, cost).unwrap()), |left| (turn, left))
        });
        assert!(played.0 == turn && (turn == 0 || (played.1.max(0.0) - left).abs() < 1e-4));
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn floods_on_grids_are_right(terrain in any_terrain(12), history in any_history(), starts in vec(0..999_usize, 0..4)) {
        check_flood(&edited(terrain, &history), &starts);
    }

    #[test]
    fn floods_on_graphs_are_right(terrain in any_web(), history in any_history(), starts in vec(0..999_usize, 0..4)) {
        check_flood(&edited(terrain, &history), &starts);
    }

    #[test]
    fn turns_on_grids_are_as_played(
        terrain in any_terrain(12), history in any_history(), width in select(&[1, 1, 2][..]), game in any_game(),
    ) {
        check_turns(&edited(terrain, &history), width, &game);
    }

    #[test]
    fn turns_on_graphs_are_as_played(terrain in any_web(), history in any_history(), game in any_game()) {
        check_turns(&edited(terrain, &history), 1, &game);
    }
}

#[test]
fn rounded_fractions_fit_the_sum_that_they_stand_for() {
    for parts in [3, 7, 10, 100, 1000] {
        let grid = defilade_grid::Grid::squares(1200, 1).unwrap();
        let start = grid.locate([0, 0]).unwrap();
        let terrain = Terrain::from_fn(grid, |_| Tile::OPEN.with_cost(1.0 / parts as f32)).unwrap();
        assert_eq!(Flood::new().walk(&terrain, Class::WALKING, [start], 1.0).len(), parts + 1);
        let range = MoveRange::new(&terrain, &Turns::new([0, 0], 1.0), Mix::new()).unwrap();
        assert_eq!(range.arrivals().len(), parts + 1);
        assert!(range.arrivals().last().unwrap().points_left < 1e-5);
    }
}

#[test]
fn a_flood_skips_bad_starts_and_budgets() {
    let (terrain, mut flood) = (drawn(Kind::Square8, "..."), Flood::new());
    let strays = [0, usize::MAX].map(Cell::from_index);
    assert_eq!(flood.walk(&terrain, Class::WALKING, strays, 9.0), []);
    for budget in [-1.0, f32::NAN] {
        assert_eq!(flood.walk(&terrain, Class::WALKING, terrain.grid().cell([0, 0]), budget), []);
    }
}

#[test]
fn a_range_outlives_a_refusal_and_knows_when_it_is_stale() {
    let mut terrain = drawn(Kind::Square4, "...#");
    let mut range = MoveRange::new(&terrain, &Turns::new([0, 0], 1.0), Mix::new()).unwrap();
    let mut refusal = |turns| range.rebuild(&terrain, &turns, Mix::new()).unwrap_err().to_string();
    assert_eq!(refusal(Turns::new([3, 0], 1.0)), "the start is blocked");
    assert_eq!(refusal(Turns::new([0, 0], 1.0).with_zones([[0, 1]])), "[0, 1] is off the map");
    assert_eq!(
        refusal(Turns::new([0, 0], -1.0)),
        "the points of a turn must be from 0 to 1000000000, not -1"
    );
    assert_eq!(
        [range.route_to([1, 0]), range.route_to([2, 0])],
        [Some(vec![[0, 0], [1, 0]]), None]
    );
    assert!(!range.is_stale(&terrain, Mix::new()));
    terrain.set([1, 0], Tile::WALL).unwrap();
    assert!(range.is_stale(&terrain, Mix::new()));
}
