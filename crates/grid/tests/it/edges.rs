//! Thin walls, and tolls and portals by class.

use defilade_grid::{Class, Cover, Grid, Kind, Terrain, TerrainError, ThinWall, Tile, Topology};
use defilade_testkit::{any_terrain, any_tile, config, drawn, pick};
use proptest::collection::vec;
use proptest::prelude::*;

const CLASSES: [Class; 3] = [Class::WALKING, Class::TRACKED, Class::FLYING];
const WALLS: [ThinWall; 6] = [
    ThinWall::NONE,
    ThinWall::SOLID,
    ThinWall::DOOR,
    ThinWall::OPEN_DOOR,
    ThinWall::WINDOW,
    ThinWall::LOW,
];

fn moves(terrain: &Terrain, from: [i32; 2], class: Class) -> Vec<([i32; 2], f32)> {
    let (grid, mut found) = (terrain.grid(), Vec::new());
    terrain.moves_out(grid.locate(from).unwrap(), class, |m| {
        found.push((grid.position(m.cell), m.cost()))
    });
    found
}

/// A map after any mixture of edits.
pub(crate) fn any_edited_terrain() -> impl Strategy<Value = Terrain> {
    let edits = vec((any::<[usize; 4]>(), any_tile()), 0..40);
    (any_terrain(6), edits).prop_map(|(mut terrain, edits)| {
        let grid = terrain.grid().clone();
        for ([kind, place, side, which], tile) in edits {
            let (from, class) = (pick(&grid, place), CLASSES[which / 7 % 3]);
            let to = grid.neighbors(from).nth(side % 6).unwrap_or(from);
            // Some of these are refused, which must change nothing.
            _ = match kind % 8 {
                0 => terrain.set(from, [tile, Tile::LOW_WALL, Tile::AIR][which % 3]),
                1 => terrain.set_toll(from, to, [0.0, 2.0, f32::INFINITY][which % 3]),
                2 => terrain.set_toll_for(from, to, class, [0.0, 2.0, f32::INFINITY][which % 3]),
                3 => terrain.set_portal_for(from, pick(&grid, side), class, 3.0),
                _ => terrain.set_thin_wall(from, to, WALLS[which % 6]),
            };
        }
        terrain
    })
}

/// The steps out of a position, by the manual's rules and with no table.
fn steps_by_rule(terrain: &Terrain, from: [i32; 2], class: Class) -> Vec<[i32; 2]> {
    let grid = terrain.grid();
    let beside = |[x, y]: [i32; 2]| grid.wrapped_cell([from[0] + x, from[1] + y]);
    let is_open = |by| beside(by).is_some_and(|cell| terrain.is_open(grid.position(cell), class));
    let toll = |a, b| {
        beside(a).zip(beside(b)).map_or(0.0, |(a, b)| terrain.links(class).toll_between(a, b))
    };
    let wall = |a, b| {
        let ends = beside(a).zip(beside(b));
        ends.map_or(ThinWall::NONE, |(a, b)| terrain.thin_wall(grid.position(a), grid.position(b)))
    };
    let is_clear = |(a, b)| {
        wall(a, b) == ThinWall::NONE
            || (wall(a, b).is_passable_for(class) && toll(a, b) + toll(b, a) == 0.0)
    };
    let is_legal = |&&[x, y]: &&[i32; 2]| {
        let passes = if grid.kind() == Kind::Square8 && x != 0 && y != 0 {
            let edges = [([0, 0], [x, 0]), ([0, 0], [0, y]), ([x, 0], [x, y]), ([0, y], [x, y])];
            grid.corners().allows(is_open([x, 0]), is_open([0, y]))
                && edges.into_iter().all(is_clear)
        } else {
            wall([0, 0], [x, y]).is_passable_for(class)
        };
        passes && is_open([x, y]) && toll([0, 0], [x, y]).is_finite()
    };
    let ends = grid.directions(from).iter().filter(is_legal).flat_map(|&by| beside(by));
    ends.map(|cell| grid.position(cell)).filter(|&to| to != from).collect()
}

#[test]
fn no_diagonal_slips_past_a_thin_wall() {
    let mut terrain = Terrain::new(Grid::squares(4, 3).unwrap());
    terrain.set_thin_wall([1, 1], [2, 1], ThinWall::SOLID).unwrap();
    for row in 0..3 {
        let across = moves(&terrain, [1, row], Class::WALKING).into_iter().filter(|m| m.0[0] == 2);
        assert_eq!(Vec::from_iter(across), Vec::from_iter((row != 1).then_some(([2, row], 1.0))));
    }
}

/// A toll across an open door bars the diagonals past it, so even a door that stops nobody may
/// change movement. Layers would keep stale walks if its edit did not say so.
#[test]
fn an_open_door_changes_movement_just_when_its_toll_closes_a_diagonal() {
    let all_steps = |terrain: &Terrain| {
        let mut all = Vec::new();
        for (from, class) in
            terrain.grid().positions().into_iter().flat_map(|at| CLASSES.map(|it| (at, it)))
        {
            let steps = Vec::from_iter(moves(terrain, from, class).into_iter().map(|step| step.0));
            assert_eq!(steps, steps_by_rule(terrain, from, class), "from {from:?}");
            all.push(steps);
        }
        all
    };
    let middle = [1, 1];
    for map in ["... ... ...", "#.. ... ...", "#.# ... #.#"] {
        for beside in [[2, 1], [1, 2], [0, 1], [1, 0]] {
            for (class, [out, back]) in [
                (Class::WALKING, [2.0, 0.0]),
                (Class::TRACKED, [2.0, 2.0]),
                (Class::FLYING, [0.0, 0.0]),
            ] {
                let mut terrain = drawn(Kind::Square8, map);
                // A wall elsewhere must not make a toll on a bare edge close anything.
                terrain.set_thin_wall([0, 2], [1, 2], ThinWall::OPEN_DOOR).unwrap();
                terrain.set_toll_for(middle, beside, class, out).unwrap();
                terrain.set_toll_for(beside, middle, class, back).unwrap();
                let mut before = all_steps(&terrain);
                for wall in [ThinWall::OPEN_DOOR, ThinWall::NONE] {
                    let seen = terrain.revision();
                    terrain.set_thin_wall(middle, beside, wall).unwrap();
                    let after = all_steps(&terrain);
                    let told = terrain.edits_since(seen).unwrap().map(|edit| edit.movement);
                    assert_eq!(Vec::from_iter(told), [before != after; 2], "{map}, {beside:?}");
                    before = after;
                }
            }
        }
    }
}

#[test]
fn a_flier_pays_no_toll_and_climbs_no_ladder() {
    let mut terrain = drawn(Kind::Square4, "...");
    terrain.set_toll([0, 0], [1, 0], 2.0).unwrap();
    terrain.set_toll_for([0, 0], [1, 0], Class::FLYING, 0.0).unwrap();
    terrain.set_ladder([2, 0], [0, 0], 5.0).unwrap();
    assert_eq!(moves(&terrain, [0, 0], Class::WALKING), [([1, 0], 3.0), ([2, 0], 5.0)]);
    assert_eq!(moves(&terrain, [0, 0], Class::TRACKED), [([1, 0], 3.0)]);
    assert_eq!(moves(&terrain, [0, 0], Class::FLYING), [([1, 0], 1.0)]);
}

#[test]
fn a_bad_thin_wall_is_refused_and_changes_nothing() {
    let mut terrain = Terrain::new(Grid::squares(3, 3).unwrap());
    let revision = terrain.revision();
    let mut refusal = |a, b, wall| terrain.set_thin_wall(a, b, wall).unwrap_err();
    assert_eq!(
        refusal([0, 0], [1, 1], ThinWall::SOLID).to_string(),
        "a thin wall needs two cells of a grid that share an edge, and [0, 0] and [1, 1] do not"
    );
    assert!(matches!(refusal([0, 0], [0, 0], ThinWall::SOLID), TerrainError::NoEdge(_)));
    assert!(matches!(refusal([2, 0], [3, 0], ThinWall::SOLID), TerrainError::OffMap(_)));
    for muffling in [-1.0, f32::NAN] {
        let wall = ThinWall::DOOR.with_muffling(muffling);
        assert!(matches!(refusal([0, 0], [1, 0], wall), TerrainError::Muffling(_)));
    }
    assert_eq!(terrain.revision(), revision);
}

#[test]
fn an_edit_says_what_a_thin_wall_changed() {
    let mut terrain = drawn(Kind::Square4, "..");
    let mut told = |wall| {
        let before = terrain.revision();
        terrain.set_thin_wall([0, 0], [1, 0], wall).unwrap();
        Vec::from_iter(terrain.edits_since(before).unwrap().map(|edit| (edit.movement, edit.sight)))
    };
    assert_eq!(told(ThinWall::WINDOW), [(true, false); 2]);
    assert_eq!(told(ThinWall::DOOR), [(false, true); 2]);
    assert_eq!(told(ThinWall::DOOR), []);
    assert_eq!(told(ThinWall::SOLID), [(false, false); 2]);
    assert_eq!(told(ThinWall::OPEN_DOOR), [(true, true); 2]);
    assert!(terrain.sight_walls().is_empty() && terrain.wall_masks(Class::WALKING).is_empty());
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn steps_follow_the_rules(terrain in any_edited_terrain()) {
        let grid = terrain.grid();
        for class in CLASSES {
            let (mut out, mut back) = (Vec::new(), Vec::new());
            for from in grid.positions() {
                let (cell, mut steps) = (grid.locate(from)?, Vec::new());
                terrain.moves_out(cell, class, |m| {
                    steps.extend((m.ground > 0.0).then(|| grid.position(m.cell)));
                    out.push((cell, m.cell, m.cost().to_bits()));
                });
                terrain.moves_in(cell, class, |m| back.push((m.cell, cell, m.cost().to_bits())));
                prop_assert_eq!(steps, steps_by_rule(&terrain, from, class), "from {:?}", from);
            }
            out.sort_unstable();
            back.sort_unstable();
            prop_assert_eq!(out, back);
        }
    }

    #[test]
    fn side_masks_agree_with_the_walls(source in any_edited_terrain(), mut terrain in any_edited_terrain()) {
        terrain.clone_from(&source);
        prop_assert_eq!(&terrain, &source);
        let grid = terrain.grid();
        for at in grid.positions() {
            let cell = grid.locate(at)?;
            for (side, by) in grid.directions(at)[..grid.side_count()].iter().enumerate() {
                let beyond = grid.wrapped_cell([at[0] + by[0], at[1] + by[1]]).filter(|&it| it != cell);
                let beyond = beyond.map(|cell| grid.position(cell));
                let wall = beyond.map_or(ThinWall::NONE, |beyond| terrain.thin_wall(at, beyond));
                let cover = beyond.and_then(|it| terrain.get(it)).map_or(Cover::None, Tile::cover).max(wall.cover());
                let has = |mask: u8| mask >> side & 1 == 1;
                prop_assert_eq!(terrain.thin_wall_on(cell, side), wall);
                prop_assert_eq!(terrain.sight_walls().get(cell.index()).is_some_and(|&it| has(it)), wall.is_opaque());
                prop_assert_eq!(terrain.cover_sides(cell).map(has), [cover >= Cover::Half, cover == Cover::Full]);
            }
        }
    }
}
