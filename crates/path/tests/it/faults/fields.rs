//! Faults that other libraries' fields and ranges have shipped.

use defilade_grid::{Grid, Kind, Mix, Stagger, Terrain, Tile};
use defilade_path::{FlowField, FnGround, Goals, MoveRange, Mover, PathError, Turns};
use defilade_testkit::drawn;

use crate::worlds::Web;

fn field_to(terrain: &Terrain, goal: [i32; 2]) -> FlowField {
    FlowField::new(terrain, &Goals::new([goal]), Mix::new()).unwrap()
}

#[test]
fn zero_base_cost() {
    let grid = Grid::new(Kind::Square4, 3, 1).unwrap();
    for least in [0.0, 1.0] {
        let field = FlowField::new(
            &FnGround::new(&grid, least, |_| 0.0),
            &Goals::new([[2, 0]]),
            Mix::new(),
        );
        assert!(matches!(field, Err(PathError::Cost { cost: 0.0, .. })));
    }
    let cheapest = Terrain::from_fn(grid, |_| Tile::OPEN.with_cost(Tile::MIN_COST)).unwrap();
    assert_eq!(field_to(&cheapest, [2, 0]).follow([0, 0]).count(), 2);
}

#[test]
fn cost_overflow() {
    let grid = Grid::new(Kind::Square4, 4, 1).unwrap();
    let terrain = Terrain::from_fn(grid, |_| Tile::OPEN.with_cost(Tile::MAX_COST)).unwrap();
    assert_eq!(field_to(&terrain, [3, 0]).distance([0, 0]), Some(3.0 * Tile::MAX_COST));

    let (terrain, turns) = (drawn(Kind::Square4, &".".repeat(30)), Turns::new([0, 0], 1e9));
    let turns = turns.with_count(u32::MAX).with_zones((0..30).map(|x| [x, 0]));
    assert_eq!(MoveRange::new(&terrain, &turns, Mix::new()).unwrap_err(), PathError::Overflow);
}

#[test]
fn direction_ignored_in_a_field() {
    let terrain = Terrain::new(Web::new(2, &[(0, 1, 1.0), (1, 0, 5.0)]));
    assert_eq!(
        FlowField::new(&terrain, &Goals::new([1]), Mix::new()).unwrap().distance(0),
        Some(1.0)
    );
}

#[test]
fn no_cost_on_an_edge() {
    let mut terrain = drawn(Kind::Hex(Stagger::OddR), ".. ..");
    terrain.set_toll([0, 0], [1, 0], 3.0).unwrap();
    assert_eq!(field_to(&terrain, [1, 0]).distance([0, 0]), Some(2.0));
}

#[test]
fn results_outlive_an_edit() {
    let mut terrain = drawn(Kind::Square4, "... ...");
    let mut field = field_to(&terrain, [2, 0]);
    assert_eq!(field.distance([0, 0]), Some(2.0));
    for (tile, distance) in [(Tile::WALL, 4.0), (Tile::OPEN, 2.0)] {
        terrain.set([1, 0], tile).unwrap();
        assert!(field.is_stale(&terrain, Mix::new()));
        field.update(&terrain, Mix::new()).unwrap();
        assert_eq!(field.distance([0, 0]), Some(distance));
    }
}

#[test]
fn goals_with_start_values() {
    let goals = Goals::new([[4, 0]]).with_goal([0, 0], -3.0);
    let field = FlowField::new(&drawn(Kind::Square4, "....."), &goals, Mix::new()).unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|x| field.distance([x, 0]).unwrap()),
        [-3.0, -2.0, -1.0, 0.0, 0.0]
    );
}

#[test]
fn a_step_dearer_than_a_turn() {
    let mut terrain = drawn(Kind::Square4, "..");
    terrain.set([1, 0], Tile::OPEN.with_cost(17.0)).unwrap();
    let turn = |minimum_move| {
        let turns = Turns::new([0, 0], 2.0).with_count(99).with_minimum_move(minimum_move);
        MoveRange::new(&terrain, &turns, Mix::new())
            .unwrap()
            .get([1, 0])
            .map(|arrival| arrival.turn)
    };
    assert_eq!([turn(true), turn(false)], [Some(1), None]);
}

#[test]
fn a_wide_unit_in_a_narrow_gap() {
    let terrain = drawn(Kind::Square4, "..#.. ..#.. ..... ..#.. ..#..");
    let goals = Goals::new([[3, 0]]).with_mover(Mover::default().with_width(2));
    let field = FlowField::new(&terrain, &goals, Mix::new()).unwrap();
    assert_eq!([field.distance([3, 3]), field.distance([0, 0])], [Some(3.0), None]);
}
