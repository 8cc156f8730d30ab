//! The pictures on the front page are what the crate sees.

use defilade_grid::{Hex, Kind, Opacity, Stagger, Terrain, Topology};
use defilade_testkit::drawn;
use defilade_vision::{Method, Sight, field_of_view};

use crate::maps::hexagon;

fn picture(terrain: &Terrain, from: [i32; 2], sight: Sight) -> Vec<String> {
    let (grid, seen) = (terrain.grid(), field_of_view(terrain, from, sight).unwrap());
    let mut rows = vec![vec![' '; 2 * grid.width() as usize]; grid.height() as usize];
    for at in grid.positions() {
        let [column, row] = [0, 1].map(|axis| (at[axis] - grid.first()[axis]) as usize);
        let shift = grid.kind().stagger().is_some_and(|stagger| stagger.is_shifted(at));
        rows[row][2 * column + usize::from(shift)] = match terrain.get(at).unwrap().opacity() {
            _ if at == from => '@',
            _ if !seen.contains(&at) => '-',
            Opacity::OPAQUE => '#',
            _ => 'o',
        };
    }
    rows.into_iter().map(String::from_iter).collect()
}

fn assert_on_front_page([left, right]: [Vec<String>; 2]) {
    let line = |(left, right)| format!("{left}      {right}").trim_end().to_owned();
    let lines: Vec<_> = left.into_iter().zip(right).map(line).collect();
    let page: Vec<_> = include_str!("../../README.md").lines().collect();
    assert!(page.windows(lines.len()).any(|shown| shown == lines), "\n{}\n", lines.join("\n"));
}

#[test]
fn pillars_all_round_and_in_a_cone() {
    let rows = "#############
                #...........#
                #.....#.....#
                #...........#
                #...........#
                #......#....#
                #...........#
                #...........#
                #############";
    let sights = [Sight::new(20.0), Sight::new(20.0).with_cone(0.0, 90.0)];
    let room = drawn(Kind::Square8, rows);
    assert_on_front_page(sights.map(|sight| picture(&room, [4, 4], sight)));
}

#[test]
fn exact_sight_beside_the_ring_method() {
    let terrain = hexagon(5, Stagger::OddR, &[Hex::new(1, 1), Hex::new(-1, 0)]);
    let sights = [Method::Exact, Method::Ring].map(|method| Sight::new(5.0).with_method(method));
    assert_on_front_page(sights.map(|sight| picture(&terrain, [0, 0], sight)));
}

#[test]
fn a_hex_corridor_without_and_with_wall_faces() {
    let corridor = drawn(Kind::Hex(Stagger::OddR), "########## .........# ##########");
    let sights = [false, true].map(|faces| Sight::new(12.0).with_wall_faces(faces));
    assert_on_front_page(sights.map(|sight| picture(&corridor, [0, 1], sight)));
}
