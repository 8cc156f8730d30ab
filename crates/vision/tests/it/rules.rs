//! The documented rules, each on a map small enough to work out by hand.

use defilade_grid::{Frame, Grid, Hex, Kind, Opacity, Stagger, Terrain, Tile, Wrap};
use defilade_testkit::{KINDS, drawn, drawn_on};
use defilade_vision::{Sight, Vision, field_of_view, line_of_sight};

use crate::maps::{corridor, hexagon};

const FAR: Sight = Sight::new(f32::INFINITY);

fn cells_seen(terrain: &Terrain, sight: Sight) -> usize {
    field_of_view(terrain, [0, 0], sight).unwrap().len()
}

#[test]
fn cover_adds_up_between_the_ends() {
    for (percent, cells) in [(100, 2), (50, 3), (34, 4), (33, 5), (0, 8)] {
        let forest = Tile::OPEN.with_opacity(Opacity::from_percent(percent));
        assert_eq!(cells_seen(&corridor(&[forest; 8]), FAR), cells, "at {percent}%");
    }
}

#[test]
fn a_higher_eye_sees_over_a_ridge_but_not_over_a_wall() {
    let ridge = corridor(&[0, 0, 4, 0, 0].map(|height| Tile::OPEN.with_height(height)));
    let seen = [6, 7, 9, 10].map(|eye| cells_seen(&ridge, FAR.with_eye_height(eye)));
    assert_eq!(seen, [3, 4, 4, 5]);
    let wall = corridor(&[Tile::OPEN, Tile::WALL, Tile::OPEN]);
    assert_eq!(cells_seen(&wall, FAR.with_eye_height(u16::MAX)), 2);
}

#[test]
fn a_line_along_a_hexside_needs_one_clear_side() {
    let (sides, target) =
        ([Hex::new(1, 0), Hex::new(0, 1)], Stagger::OddR.position(Hex::new(1, 1)));
    let seen = [&sides[..1], &sides[1..], &sides]
        .map(|walls| line_of_sight(&hexagon(2, Stagger::OddR, walls), [0, 0], target, FAR));
    assert_eq!(seen, [true, true, false].map(Ok));
}

#[test]
fn sight_passes_between_squares_that_touch_at_a_corner() {
    assert_eq!(cells_seen(&drawn(Kind::Square8, ".# #."), FAR), 4);
}

#[test]
fn sight_goes_round_the_long_way_only_in_a_tie() {
    for (row, is_seen) in [(".#...", false), (".#..", true), (".#.#", false)] {
        let grid = Grid::squares(row.len() as u32, 1).unwrap().with_wrap(Wrap::X).unwrap();
        assert_eq!(line_of_sight(&drawn_on(grid, row), [0, 0], [2, 0], FAR), Ok(is_seen), "{row}");
    }
}

#[test]
fn sight_reaches_along_the_longest_map() {
    for kind in KINDS {
        let terrain = Terrain::new(Grid::new(kind, Frame::MAX_SIDE, 3).unwrap());
        let end = [Frame::MAX_SIDE as i32 - 1, 2];
        assert_eq!(cells_seen(&terrain, FAR), 3 * Frame::MAX_SIDE as usize);
        assert_eq!(line_of_sight(&terrain, end, [0, 0], FAR), Ok(true));
    }
}

#[test]
fn many_tied_ways_round_report_a_hex_once() {
    let tube = Grid::hexes(2, 500, Stagger::OddR).unwrap().with_wrap(Wrap::X).unwrap();
    assert_eq!(cells_seen(&Terrain::new(tube), FAR), 1000);
}

#[test]
fn the_greatest_heights_are_compared_exactly() {
    // The line falls from 98,302 to −32,768, so half way along it grazes the highest ground.
    for half in [1, 16, 40] {
        let mut tiles = vec![Tile::OPEN.with_height(i16::MIN); 2 * half + 1];
        [tiles[0], tiles[half]] = [Tile::OPEN.with_height(i16::MAX); 2];
        let (terrain, end) = (corridor(&tiles), [2 * half as i32, 0]);
        let sees_end = [u16::MAX, u16::MAX - 1].map(|eye| {
            let sight = Sight::new(end[0] as f32).with_eye_height(eye).with_target_height(0);
            field_of_view(&terrain, [0, 0], sight).unwrap().contains(&end)
        });
        assert_eq!(sees_end, [true, false]);
    }
}

#[test]
fn the_outline_goes_round_what_is_seen() {
    let (terrain, mut vision) = (drawn(Kind::Square8, "..#."), Vision::new());
    let outline = vision.look(&terrain, [0, 0], FAR).unwrap().border();
    let corners = [[0u8, 0], [0, 1], [1, 0], [1, 1], [2, 0], [2, 1], [3, 0], [3, 1]];
    let [mut only] = Vec::from_iter(outline.loops()).try_into().unwrap();
    only.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(only, corners.map(|corner| corner.map(f32::from)));
    assert_eq!(outline.edges().iter().filter(|edge| edge.outside == [3, 0]).count(), 1);
}
