//! Passages of known width between two halls.

use std::collections::BTreeSet;

use defilade_graph::Regions;
use defilade_grid::{Corners, Grid, Kind, Terrain, Tile, Topology, Wrap};
use defilade_testkit::{KINDS, config, drawn_on};
use proptest::bool::weighted;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::regions::{assert_sound, picture};

fn carved(grid: Grid, open: impl Fn([i32; 2]) -> bool) -> Terrain {
    Terrain::from_fn(grid, |at| if open(at) { Tile::OPEN } else { Tile::WALL }).unwrap()
}

/// The width of a map's one choke.
#[track_caller]
fn only_width(terrain: &Terrain) -> f32 {
    let regions = Regions::find(terrain);
    assert_sound(terrain, &regions);
    let widths: Vec<_> = regions.chokes().map(|choke| choke.width()).collect();
    assert_eq!(widths.len(), 1, "{:?}\n{}", terrain.grid(), picture(terrain, &regions));
    widths[0]
}

#[test]
fn a_straight_passage_has_exactly_its_width() {
    for (kind, width) in KINDS.into_iter().flat_map(|kind| (1..=20).map(move |it| (kind, it))) {
        // Hexes have straight walls along one axis only.
        let along = usize::from(kind.stagger().is_some_and(|stagger| !stagger.is_pointy()));
        for (length, margin) in [(1, 8), (4, 0), (30, 11)] {
            let mut size = [36; 2];
            size[along] = 72 + length as u32;
            let terrain = carved(Grid::new(kind, size[0], size[1]).unwrap(), |at| {
                !(36..36 + length).contains(&at[along])
                    || (margin..margin + width).contains(&at[1 - along])
            });
            assert_eq!(only_width(&terrain), width as f32, "{kind:?}, {length} long");
        }
    }
}

#[test]
fn a_slanting_passage_has_its_width_to_within_a_cell() {
    for kind in [Kind::Square4, Kind::Square8, KINDS[2], KINDS[5]] {
        for (width, degrees) in (2..=20u8).flat_map(|it| [10, 30, 45, 70u8].map(|by| (it, by))) {
            let grid = Grid::new(kind, 130, 130).unwrap();
            let (sin, cos) = f32::from(degrees).to_radians().sin_cos();
            let terrain = carved(grid.clone(), |at| {
                let [x, y] = grid.center_of(at).map(|coordinate| coordinate - 56.2);
                let (along, across) = (x * cos + y * sin, y * cos - x * sin);
                (along.abs() - 35.0).hypot(across) < 19.0
                    || along.abs() < 35.0 && across.abs() < f32::from(width) / 2.0
            });
            let (found, width) = (only_width(&terrain), f32::from(width));
            // Steps on hexes are up to 2/√3 times the straight line.
            let most = if kind.stagger().is_some() { (width + 1.0) * 1.155 } else { width + 1.0 };
            assert!((width - 1.0..=most).contains(&found), "{found} for {width} at {degrees}°");
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_ragged_passage_has_one_choke_at_its_narrowest(
        kind in select(&KINDS[..2]),
        width in 2..=20,
        tooth in 1..=4usize,
        bites in vec([0..=2, 0..=2], 40),
    ) {
        let terrain = carved(Grid::new(kind, 120, 40)?, |[x, y]| {
            !(40..80).contains(&x) || {
                let [above, below] = bites[(x as usize - 40) / tooth];
                (9 - above..9 + width + below).contains(&y)
            }
        });
        let walls = terrain.grid().positions().into_iter();
        let (above, below): (Vec<_>, Vec<_>) =
            walls.filter(|&at| terrain.get(at) == Some(Tile::WALL)).partition(|at| at[1] < 9);
        let squares = above.iter().flat_map(|a| {
            below.iter().map(move |b| (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2))
        });
        prop_assert_eq!(only_width(&terrain), (squares.min().unwrap() as f32).sqrt() - 1.0);
    }
}

#[test]
fn a_passage_may_lie_across_a_seam() {
    for kind in KINDS {
        let grid = Grid::new(kind, 30, 16).unwrap().with_wrap(Wrap::Both).unwrap();
        let terrain = carved(grid, |[x, y]| x != 15 && (x != 0 || !(2..15).contains(&y)));
        assert_eq!(only_width(&terrain), 3.0, "{kind:?}");
    }
}

#[test]
fn walls_that_meet_at_a_corner_leave_a_choke_only_if_one_can_slip_through() {
    let rows = "....##### ....##### ....##### ....##### ####..... ####..... ####..... ####.....";
    let chokes = [Corners::BothOpen, Corners::OneOpen, Corners::Ignore].map(|corners| {
        let grid = Grid::squares(9, 8).unwrap().with_corners(corners);
        Regions::find(&drawn_on(grid, rows)).chokes().len()
    });
    assert_eq!(chokes, [0, 0, 1]);
}

#[test]
fn notches_and_pillars_are_no_chokes() {
    for kind in KINDS {
        let terrain = carved(Grid::new(kind, 60, 40).unwrap(), |[x, y]| {
            let in_notch = x % 10 < 1 + x / 20 && y > 0;
            (y > 3 || in_notch) && ![[3, 20], [30, 22], [55, 36]].contains(&[x, y])
        });
        let regions = Regions::find(&terrain);
        assert_eq!(regions.chokes().len(), 0, "{}", picture(&terrain, &regions));
    }
}

#[test]
fn a_hut_on_a_plain_has_a_door_but_a_cranny_has_none() {
    let terrain = carved(Grid::squares(110, 100).unwrap(), |at| {
        matches!(at, [10..110, _] | [9, 12 | 52] | [4..9, 10..15] | [6..9, 40..70])
    });
    let regions = Regions::find(&terrain);
    assert_eq!(regions.chokes().map(|choke| choke.center()).collect::<Vec<_>>(), [[9, 12]]);
}

#[test]
fn a_post_in_a_gateway_makes_two_chokes_but_a_row_of_posts_makes_none() {
    let chokes = |open: fn(i32) -> bool| {
        let terrain = carved(Grid::squares(61, 30).unwrap(), |[x, y]| x != 30 || open(y));
        Regions::find(&terrain).chokes().map(|choke| choke.width()).collect::<Vec<_>>()
    };
    assert_eq!(chokes(|y| matches!(y, 10..=13 | 15..=19)), [4.0, 5.0]);
    assert_eq!(chokes(|y| y % 6 != 0).len(), 0);
}

proptest! {
    #![proptest_config(config(300))]

    /// Each crossing of a lattice of corridors is a room, a bend, a fork or a dead end.
    #[test]
    fn corridors_that_meet_still_part_their_rooms(
        kind in select(&KINDS[..]),
        width in 1..=3,
        pitch in 13..=20,
        crossings in vec([weighted(0.5), weighted(0.7), weighted(0.7)], 16),
    ) {
        let grid = Grid::new(kind, 4 * pitch as u32, 4 * pitch as u32)?;
        let crossing = |[x, y]: [i32; 2]| crossings[(x / pitch + y / pitch * 4) as usize];
        let terrain = carved(grid, |at| {
            let ([is_room, east, south], [x, y]) = (crossing(at), at.map(|it| it % pitch));
            let in_lane = |across| (0..width).contains(&across);
            is_room && x < 11 && y < 11 || east && in_lane(y) || south && in_lane(x)
        });
        let regions = Regions::find(&terrain);
        let centers = (0..16).map(|it| [it % 4 * pitch + 5, it / 4 * pitch + 5]);
        let rooms: Vec<_> =
            centers.filter(|&at| crossing(at)[0]).filter_map(|at| regions.region_at(at)).collect();
        let expected = crossings.iter().filter(|it| it[0]).count();
        prop_assert_eq!(BTreeSet::from_iter(rooms).len(), expected, "{}", picture(&terrain, &regions));
    }
}
