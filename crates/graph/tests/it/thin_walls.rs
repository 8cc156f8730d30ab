//! Regions between thin walls, and on several floors.

use defilade_graph::{RegionOptions, Regions};
use defilade_grid::{Class, Grid, Terrain, ThinWall, Tile, Topology};
use defilade_testkit::{KINDS, any_terrain, config};
use insta::assert_snapshot;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::ramps::assert_ramps_climb;
use crate::regions::{assert_sound, picture};

/// Puts a thin wall on each edge between two rooms, unless `is_door` holds of its two cells.
fn partition(
    terrain: &mut Terrain,
    room: impl Fn([i32; 2]) -> i32,
    mut is_door: impl FnMut([i32; 2], [i32; 2]) -> bool,
) {
    let grid = terrain.grid().clone();
    for from in grid.positions() {
        for to in grid.neighbors(from).filter(|&to| room(from) < room(to)) {
            if !is_door(from, to) {
                // Diagonal neighbours share no edge, and are refused.
                let _ = terrain.set_thin_wall(from, to, ThinWall::SOLID);
            }
        }
    }
}

#[test]
fn a_doorway_has_its_width_on_every_grid() {
    for (kind, width) in KINDS.into_iter().flat_map(|kind| (1..=6).map(move |it| (kind, it))) {
        let mut terrain = Terrain::new(Grid::new(kind, 32, 16).unwrap());
        let is_door = |from: [i32; 2], to: [i32; 2]| {
            [from, to].iter().all(|at| (5..5 + width).contains(&at[1]))
        };
        partition(&mut terrain, |[x, _]| x / 16, is_door);
        let regions = Regions::find(&terrain);
        assert_sound(&terrain, &regions);
        let widths: Vec<_> = regions.chokes().map(|choke| choke.width()).collect();
        let slack = if kind.stagger().is_some() { 0.5 } else { 0.0 };
        assert!(
            matches!(widths[..], [found] if (found - width as f32).abs() <= slack),
            "{kind:?}, {width}: {widths:?}\n{}",
            picture(&terrain, &regions)
        );
    }
}

#[test]
fn rooms_off_a_corridor_each_have_a_door_until_it_is_shut() {
    let mut terrain = Terrain::new(Grid::squares(18, 12).unwrap());
    let room = |[x, y]: [i32; 2]| match y {
        ..4 => 1 + x / 6,
        4..8 => 0,
        _ => 4 + x / 6,
    };
    partition(&mut terrain, room, |from, to| from[0] == to[0] && from[0] % 6 == 2);
    let regions = Regions::find(&terrain);
    assert_sound(&terrain, &regions);
    assert_eq!(
        (regions.regions().len(), regions.bridges().count()),
        (7, 6),
        "{}",
        picture(&terrain, &regions)
    );

    terrain.set_thin_wall([2, 3], [2, 4], ThinWall::OPEN_DOOR).unwrap();
    assert!(!regions.is_stale(&terrain));
    terrain.set_thin_wall([2, 3], [2, 4], ThinWall::DOOR).unwrap();
    assert!(regions.is_stale(&terrain));
    terrain.set_thin_wall([8, 3], [8, 4], ThinWall::LOW).unwrap();
    assert_eq!(Regions::find_for(&terrain, Class::FLYING).chokes().len(), 5);
    assert_snapshot!(picture(&terrain, &Regions::find(&terrain)), @r"
    aaaaaabbbbbbcccccc
    aaaaaabbbbbbcccccc
    aaaaaabbbbbbcccccc
    aaaaaabbbbbbcc+ccc
    dddddddddddddddddd
    dddddddddddddddddd
    dddddddddddddddddd
    dd+ddddd+ddddd+ddd
    eeeeeeffffffgggggg
    eeeeeeffffffgggggg
    eeeeeeffffffgggggg
    eeeeeeffffffgggggg
    ");
}

#[test]
fn a_corridor_between_thin_walls_has_one_choke_half_way_along() {
    for (width, is_upright) in (1..=4).flat_map(|it| [(it, false), (it, true)]) {
        let turned = move |[x, y]: [i32; 2]| if is_upright { [y, x] } else { [x, y] };
        let [columns, rows] = turned([37, 12]).map(|it| it as u32);
        let mut terrain = Terrain::new(Grid::squares(columns, rows).unwrap());
        let is_beside = |[x, y]: [i32; 2]| (12..25).contains(&x) && !(4..4 + width).contains(&y);
        partition(&mut terrain, |at| is_beside(turned(at)).into(), |_, _| false);
        let regions = Regions::find(&terrain);
        assert_sound(&terrain, &regions);
        let chokes: Vec<_> =
            regions.chokes().map(|it| (turned(it.center())[0], it.width())).collect();
        assert!(
            matches!(chokes[..], [(17..=19, found)] if found == width as f32),
            "{chokes:?}\n{}",
            picture(&terrain, &regions)
        );
    }
}

#[test]
fn stairs_are_chokes_between_floors() {
    let grid = Grid::squares(9, 9).unwrap().with_floors(3).unwrap();
    let [ground, first, roof] = [0, 1, 2].map(|floor| grid.on_floor([4, 4], floor));
    let mut terrain = Terrain::new(grid.clone());
    terrain.set_stairs(first, ground, 2.0).unwrap();
    terrain.set_ladder(first, roof, 2.0).unwrap();
    terrain.set_portal([0, 0], [8, 8], 1.0).unwrap();
    let regions = Regions::find(&terrain);
    assert_sound(&terrain, &regions);
    let [low, high] = [ground, roof].map(|at| regions.region_at(at).unwrap());
    let way = regions.bridges_between(high, low).unwrap();
    let ends: Vec<_> = way.iter().map(|&choke| regions.graph()[choke].positions()).collect();
    assert_eq!(ends, [[first, roof], [ground, first]]);
    assert_eq!(regions.chokes_along([roof, first, ground, [5, 4]]), way);
    assert!(regions.chokes().all(|choke| choke.is_stairs()));
    assert_eq!(Regions::find_for(&terrain, Class::TRACKED).bridges_between(high, low), None);

    terrain.set_portal(grid.on_floor([0, 0], 2), [0, 0], 1.0).unwrap();
    assert!(regions.is_stale(&terrain));
    assert_eq!(Regions::find(&terrain).bridges_between(high, low), Some(Vec::new()));
}

#[test]
fn a_ramp_may_run_between_thin_walls() {
    for kind in KINDS {
        let tile = |[x, _]: [i32; 2]| Tile::OPEN.with_height((4 * (x - 8)).clamp(0, 16) as i16);
        let mut terrain = Terrain::from_fn(Grid::new(kind, 24, 12).unwrap(), tile).unwrap();
        partition(&mut terrain, |[_, y]| y / 6, |_, _| false);
        let regions = Regions::find_with(&terrain, &RegionOptions::new().with_level_height(16));
        assert_sound(&terrain, &regions);
        assert_ramps_climb(&terrain, &regions);
        assert_eq!(
            regions.chokes().filter_map(|it| it.ramp()).count(),
            2,
            "{}",
            picture(&terrain, &regions)
        );
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn closing_the_chokes_leaves_the_regions(
        mut terrain in prop_oneof![any_terrain(20), any_terrain(24).prop_map(|it| Terrain::new(it.grid().clone()))],
        size in [1..9, 1..9],
        doors in vec(proptest::bool::weighted(0.2), 101),
    ) {
        let mut doors = doors.into_iter().cycle();
        partition(&mut terrain, |[x, y]| x / size[0] * 99 + y / size[1], |_, _| doors.next() == Some(true));
        assert_sound(&terrain, &Regions::find(&terrain));
    }
}
